//! The report, for people and as JSON.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use serde_json::{Value, json};

use super::job::Job;
use super::npy::SumType;
use super::outcome::Outcome;
use super::plan::Shape;
use crate::common::gigabytes_per_second;

pub struct Report<'a> {
    pub job: &'a Job,
    pub outcome: &'a Outcome,
}

impl Report<'_> {
    pub fn json(&self) -> String {
        let Self { job, outcome } = self;
        let times = &outcome.times;
        let report = json!({
            "platform": hip_rt::PLATFORM,
            "device": outcome.devices[0],
            "ranks": outcome.devices.len(),
            "rows": job.shape.rows,
            "cols": job.shape.cols,
            "dtype": job.dtype.name,
            "order": if job.shape.fortran { "F" } else { "C" },
            "pieces": outcome.pieces,
            "fill_us": times.fill.map(micros),
            "sum_us": micros(times.sum),
            "in_place_us": times.in_place.map(micros),
            "plain_loop_us": micros(times.plain_loop),
            "open_to_sums_us": times.open_to_sums.map(micros),
            "first_sums": outcome.first_sums,
            "first_elements": outcome.first_elements,
            "verified": outcome.mismatches == 0,
        });
        report.to_string()
    }

    fn number(&self, value: &Value) -> String {
        match (value.as_f64(), self.job.dtype.sum) {
            (Some(float), SumType::F32) => format!("{:?}", float as f32),
            _ => value.as_str().map_or_else(|| value.to_string(), String::from),
        }
    }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { job, outcome } = self;
        let Shape { rows, cols, fortran } = job.shape;
        let bytes = rows * cols * job.dtype.size;

        writeln!(f, "platform  {}", hip_rt::PLATFORM)?;
        write!(f, "device    {}", outcome.devices[0])?;
        if outcome.devices.len() > 1 {
            write!(
                f,
                " (first of {} ranks; each time is the slowest rank's)",
                outcome.devices.len()
            )?;
        }
        write!(f, "\nmatrix    {rows} x {cols} {}, {:.1} MB", job.dtype.name, bytes as f64 / 1e6)?;
        if fortran {
            write!(f, ", in Fortran order")?;
        }
        if outcome.pieces > 1 {
            write!(f, ", in {} pieces", outcome.pieces)?;
        }
        writeln!(f, "\n")?;

        let times = &outcome.times;
        let build = if cfg!(debug_assertions) { "  (not optimised: use --release)" } else { "" };
        for (work, time, note) in [
            ("fill", times.fill, ""),
            ("sum into a vector", Some(times.sum), ""),
            ("sum into A[i][0] too", times.in_place, ""),
            ("from open to sums on the host", times.open_to_sums, ""),
            ("plain Rust loop, one thread", Some(times.plain_loop), build),
        ] {
            if let Some(time) = time {
                let rate = gigabytes_per_second(bytes, time);
                writeln!(f, "{work:<30} {:>12.1} µs {rate:>9.1} GB/s{note}", micros(time))?;
            }
        }

        writeln!(f, "\nrow {:>24} {:>24}", "sum", "A[i][0]")?;
        for (row, sum) in outcome.first_sums.iter().enumerate() {
            let element = outcome.first_elements.get(row);
            let element = element.map_or("not written".into(), |element| self.number(element));
            writeln!(f, "{row:>3} {:>24} {element:>24}", self.number(sum))?;
        }
        match outcome.mismatches {
            0 => write!(f, "\nverified: all {rows} sums agree with the host's reference"),
            _ => write!(f, "\nNOT verified"),
        }
    }
}

fn micros(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}
