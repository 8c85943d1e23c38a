//! Which thresholds are in force: the table's, a file's, or a caller's.

mod file;
mod table;

use std::cell::Cell;
use std::ops::RangeInclusive;

use hip_rt::{Cause, Device, PLATFORM, Result};

pub use table::Tuning;

/// One value of a [`Tuning`].
#[derive(Debug)]
pub struct Threshold {
    /// Its key in a tuning file.
    pub name: &'static str,
    /// The values that it may have.
    pub range: RangeInclusive<usize>,
    /// The work by which to judge a value.
    pub work: Work,
    /// The values that a search should try.
    pub worth_trying: &'static [usize],
    field: fn(&mut Tuning) -> &mut usize,
}

/// The reductions whose speed a [`Threshold`] mostly sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// Those over the rows of a large matrix.
    Rows,
    /// Those over its columns.
    Columns,
    /// Those over the rows of a matrix that fits in the cache.
    CachedRows,
    /// Those over its columns.
    CachedColumns,
}

thread_local! {
    static CHOSEN: Cell<Option<Tuning>> = const { Cell::new(None) };
}

impl Tuning {
    /// What calls on `device` use: the built-in values for its architecture, overridden by the
    /// file that `HIP_KERNELS_TUNING` names. The file is read once.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is malformed, or is for another architecture. Every reduction
    /// then fails in the same way.
    #[track_caller]
    pub fn of(device: Device) -> Result<Self> {
        if let Some(chosen) = CHOSEN.get() {
            return Ok(chosen);
        }
        let architecture = architecture(device);
        match file::selected(architecture) {
            Ok(stored) => Ok(stored.unwrap_or_else(|| Self::built_in(architecture))),
            Err(problem) => Err(Cause::Invalid(problem).into()),
        }
    }

    /// The value of a threshold.
    pub fn get(mut self, threshold: &Threshold) -> usize {
        *(threshold.field)(&mut self)
    }

    /// These values, with one changed.
    ///
    /// # Errors
    ///
    /// If `value` is outside the threshold's range.
    #[track_caller]
    pub fn with(self, threshold: &Threshold, value: usize) -> Result<Self> {
        Ok(self.checked(threshold, value).map_err(Cause::Invalid)?)
    }

    fn checked(mut self, threshold: &Threshold, value: usize) -> Result<Self, String> {
        let Threshold { name, range, field, .. } = threshold;
        if !range.contains(&value) {
            let (least, most) = (range.start(), range.end());
            return Err(format!("{name} is {value}, but must be from {least} to {most}"));
        }
        *field(&mut self) = value;
        Ok(self)
    }

    /// Runs `work`, with these values in force for this thread's calls on any device.
    pub fn during<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Option<Tuning>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CHOSEN.set(self.0);
            }
        }
        let _restore = Restore(CHOSEN.replace(Some(self)));
        work()
    }

    /// The text of a tuning file with these values, for devices of the architecture of `device`.
    pub fn to_file(self, device: Device) -> String {
        file::write(self, architecture(device))
    }
}

/// The `cpu` platform poses as a card, but is not tuned like one.
fn architecture(device: Device) -> &'static str {
    if PLATFORM == "cpu" { "cpu" } else { device.properties().target() }
}
