//! Counts of values in bins, by the kernel of kernels/histogram.cpp.

use std::ops::RangeInclusive;

use hip_rt::{Arg, Cause, DeviceSlice, Error, Launch, Result};

use crate::card::Card;
use crate::grid::{BATCH, BLOCK, PACK_BYTES};
use crate::instance::instance;
use crate::{Index, Summable};

mod kernels {
    hip_rt::include_kernels!("histogram");
}

/// Queues counting the values in each of `counts.len()` bins of equal width, as NumPy's `histogram`
/// does for `f64`.
///
/// Bin `i` starts at `low + i * ((high - low) / bins)`, in `f64`, and holds its lower edge. The
/// last one also holds `high`. NaN and values outside the range are left out.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let values = stream.upload(&[0.0, 0.4, 0.5, 1.0, 1.5, f32::NAN])?;
/// let mut counts = stream.zeros(2)?;
/// hip_kernels::histogram(&values, 0.0..=1.0, &mut counts)?;
/// assert_eq!(counts.to_vec()?, [2, 2]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If there are no bins or more than 2^31, the range is not finite and increasing, the bins are so
/// narrow that `f64` cannot keep their edges apart, or the streams differ.
#[track_caller]
pub fn histogram<T: Summable>(
    values: &DeviceSlice<T>,
    range: RangeInclusive<f64>,
    counts: &mut DeviceSlice<u64>,
) -> Result<()> {
    let ((low, high), bins) = (range.into_inner(), counts.len());
    let width = (high - low) / bins as f64;
    // The kernel needs each edge to be within half a bin of its exact place.
    let narrowest = (low.abs().max(high.abs()) * (8.0 * f64::EPSILON)).max(f64::MIN_POSITIVE);
    let problem = if bins == 0 {
        "there must be a bin"
    } else if !(low < high && width.is_finite()) {
        "the range must be finite and increasing"
    } else if width < narrowest {
        "they are too narrow for f64"
    } else {
        return launch(values, low, high, width, counts);
    };
    Err(Cause::Invalid(format!("cannot make {bins} bins from {low:?} to {high:?}: {problem}"))
        .into())
}

/// Queues setting `counts[i]` to the number of labels that are `i`, as NumPy's `bincount`. Labels
/// that are negative or have no count are left out.
///
/// # Errors
///
/// If there are more than 2^31 counts, or the streams differ.
#[track_caller]
pub fn count_labels<L: Index>(
    labels: &DeviceSlice<L>,
    counts: &mut DeviceSlice<u64>,
) -> Result<()> {
    // Unsigned labels that turn negative are too large to count anyway.
    let last = counts.len() as f64 - 1.0;
    if L::WIDE {
        launch(&*labels.cast::<i64>()?, 0.0, last, 1.0, counts)
    } else {
        launch(&*labels.cast::<i32>()?, 0.0, last, 1.0, counts)
    }
}

#[track_caller]
fn launch<T: Summable>(
    values: &DeviceSlice<T>,
    low: f64,
    high: f64,
    width: f64,
    counts: &mut DeviceSlice<u64>,
) -> Result<()> {
    /// The counters in the 48 KiB of shared memory that any card gives a block.
    const MOST_COUNTERS: usize = 12_288;
    let (stream, len, bins) = (counts.stream().clone(), values.len(), counts.len());
    if bins > 1 << 31 {
        let problem = format!("cannot count in {bins} bins: the limit is 2^31");
        return Err(Cause::Invalid(problem).into());
    }
    let card = Card::of(&stream)?;
    let copies = match bins {
        _ if bins > MOST_COUNTERS => 0,
        _ => 1 << (card.tuning.histogram_counters / bins.max(1)).clamp(1, 32).ilog2(),
    };
    let per_width = 1.0 / width;
    let plan =
        kernels::HistogramPlan { low, high, width, per_width, len, bins: bins as u32, copies };
    let shared = bins * copies as usize * 4;
    let fitting = stream.device().properties().shared_per_unit / (shared + 1024);
    let resident = card.units * card.blocks_per_unit.min(fitting);
    // A block should count more values than it has counters to clear and add up.
    let block_len = (BLOCK * BATCH * PACK_BYTES / size_of::<T>()).max(shared / 4);
    let blocks = len.div_ceil(block_len).min(resident.max((len >> 31) + 1));
    let grid = Launch::new(blocks, BLOCK).shared::<u8>(shared);

    // The counts stay as they are if the arrays do not go together.
    stream.submit(values, |_, _| Ok::<_, Error>(()))?;
    counts.fill(0)?;
    let args = [Arg::input(values), Arg::output(counts), Arg::value(&plan)];
    // SAFETY: the plan has the arrays' lengths, and the kernel keeps each bin below `bins`.
    unsafe { instance!(histogram, T).launch(&stream, grid, args) }
}
