//! What a run found, for people and as JSON.

use super::{Dtype, Job, Sum, common};
use serde_json::{Value, json};
use std::time::Duration;

/// Each time is for all pieces together. Work that was not done has none.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Report {
    pub devices: Vec<String>,
    pub pieces: usize,
    pub fill: Option<Duration>,
    pub sum: Duration,
    pub in_place: Option<Duration>,
    pub open_to_sums: Option<Duration>,
    pub plain_loop: Duration,
    pub first_sums: Vec<Value>,
    pub first_elements: Vec<Value>,
    /// How many results failed the check, and the first of them.
    pub failures: Option<(usize, String)>,
}

/// Shows the first five sums. JSON has no number for NaN and infinity, and gets a string.
pub fn show(job: &Job, sums: &[impl Sum], shown: &mut Vec<Value>) {
    shown.extend(sums.iter().take(5 - shown.len()).map(|&sum| match sum.into() {
        Value::Null => format!("{sum:?}").replace("inf", "Infinity").into(),
        value if job.sum_dtype == Dtype::U64 => value.as_i64().map(|bits| bits as u64).into(),
        value => value,
    }));
}

impl Report {
    /// Prints the report, fails if a result was wrong, and only then saves the sums.
    pub fn finish(self, job: &Job, output: Option<hip_npy::Writer>) -> anyhow::Result<()> {
        let (rows, cols, dtype) = (job.matrix.rows().len(), job.matrix.cols().len(), job.dtype);
        let (platform, device, ranks) = (hip_rt::PLATFORM, &self.devices[0], self.devices.len());
        let (order, pieces, verified) = (job.matrix.order(), self.pieces, self.failures.is_none());
        let mut json = json!({
            "platform": platform, "device": device, "ranks": ranks, "verified": verified,
            "rows": rows, "cols": cols, "dtype": dtype.to_string(), "order": order.to_string(),
            "pieces": pieces, "first_sums": self.first_sums, "first_elements": self.first_elements,
        });
        let mut text = format!("platform  {platform}\ndevice    {device}\nranks     {ranks}\n");
        text += &format!("matrix    {rows} x {cols} {dtype}, {order} order, {pieces} piece(s)\n\n");
        for (key, work, time) in [
            ("fill_us", "fill", self.fill),
            ("sum_us", "sum into a vector", Some(self.sum)),
            ("in_place_us", "sum into A[i][0] too", self.in_place),
            ("open_to_sums_us", "from open to sums on the host", self.open_to_sums),
            ("plain_loop_us", "plain Rust loop, one thread", Some(self.plain_loop)),
        ] {
            json[key] = time.map(|time| time.as_nanos() as f64 / 1e3).into();
            text.extend(time.map(|time| common::rate(work, job.matrix.len() * dtype.size(), time)));
        }
        let plain = |value: &Value| match (value.as_f64(), job.sum_dtype) {
            (Some(float), Dtype::F32) => format!("{:?}", float as f32),
            _ => value.to_string().replace('"', ""),
        };
        text += &format!("{}\nrow {:>24} {:>24}\n", common::BUILD_NOTE, "sum", "A[i][0]");
        for (row, sum) in self.first_sums.iter().map(plain).enumerate() {
            let element = self.first_elements.get(row).map_or("not written".into(), plain);
            text += &format!("{row:>3} {sum:>24} {element:>24}\n");
        }
        text += if verified { "\nverified: the host's sums agree" } else { "\nNOT verified" };
        common::print_beside(output.as_ref(), if job.args.json { json.to_string() } else { text })?;
        let (count, first) = self.failures.unwrap_or_default();
        anyhow::ensure!(verified, "{count} of the results failed the check, first {first}");
        Ok(output.map_or(Ok(()), hip_npy::Writer::finish)?)
    }
}
