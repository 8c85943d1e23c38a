//! The results, printed as they come and kept for the JSON file.

use std::collections::BTreeMap;
use std::io::{Write, stdout};

use anyhow::Result;
use hip_rt::{Device, PLATFORM};
use serde::Serialize;

use crate::Section;
use crate::shapes::Shape;

/// The name of this project among the contenders.
pub const OURS: &str = "hip-rt";

/// Each contender's median, in microseconds.
pub type Times = BTreeMap<&'static str, f64>;

#[derive(Serialize)]
pub struct Report {
    platform: &'static str,
    device: &'static str,
    host_threads: usize,
    staging_by_default: bool,
    sections: Vec<Table>,
}

#[derive(Serialize)]
struct Table {
    name: Section,
    cases: Vec<Case>,
}

#[derive(Default, Serialize)]
pub struct Case {
    pub name: String,
    /// The name without the shape, in a section of several kinds of work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    /// What has to be read and written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<usize>,
    /// The time of a pass that only moves that much.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor_us: Option<f64>,
    pub us: Times,
}

impl Case {
    pub fn new(name: impl Into<String>, us: Times) -> Self {
        let name = name.into();
        Self { name, us, ..Self::default() }
    }

    fn share_of_floor(&self) -> Option<f64> {
        Some(self.floor_us? / self.us.get(OURS)?)
    }
}

impl Report {
    pub fn new(device: Device) -> Result<Self> {
        let name = &device.properties().name;
        writeln!(stdout(), "{name} on {PLATFORM}: medians in microseconds")?;
        Ok(Self {
            platform: PLATFORM,
            device: name,
            host_threads: std::thread::available_parallelism()?.get(),
            staging_by_default: device.staging(),
            sections: Vec::new(),
        })
    }

    pub fn begin(&mut self, name: Section) -> Result<()> {
        let (title, cases) = (serde_json::to_string(&name)?, Vec::new());
        self.sections.push(Table { name, cases });
        let title = title.trim_matches('"');
        Ok(writeln!(stdout(), "\n{title:<46}{OURS:>10}  floor/time  others")?)
    }

    pub fn add(&mut self, case: Case) -> Result<()> {
        let share = (case.share_of_floor()).map_or(String::new(), |share| format!("{share:.3}"));
        let others = case.us.iter().filter(|(name, _)| **name != OURS);
        let others = Vec::from_iter(others.map(|(name, us)| format!("{name} {us:.2}"))).join(", ");
        let (name, ours) = (&case.name, case.us[OURS]);
        writeln!(stdout(), "{name:<46}{ours:>10.2}{share:>12}  {others}")?;
        let table = self.sections.last_mut().expect("a section has begun");
        table.cases.push(case);
        Ok(())
    }

    pub fn end(&self) -> Result<()> {
        let cases = self.sections.last().into_iter().flat_map(|table| &table.cases);
        let mut by_work = BTreeMap::<_, Vec<_>>::new();
        for case in cases {
            by_work.entry(&case.work).or_default().extend(case.share_of_floor());
        }
        for (work, shares) in by_work.into_iter().filter(|(_, shares)| shares.len() > 1) {
            let work = work.as_ref().map_or(String::new(), |work| format!("{work}, "));
            let mean = (shares.iter().map(|s| s.ln()).sum::<f64>() / shares.len() as f64).exp();
            let worst = shares.into_iter().fold(f64::INFINITY, f64::min);
            writeln!(stdout(), "{work}floor/time: geometric mean {mean:.3}, worst {worst:.3}")?;
        }
        Ok(())
    }
}
