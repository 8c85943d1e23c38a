//! Sums of rows by label, by the kernels of kernels/labels.cpp.

use hip_rt::{Arg, Buffer, Cause, DeviceMatrix, DeviceSlice, Launch, Result, Stream};

use crate::card::Card;
use crate::grid::{BATCH, BLOCK, PACK_BYTES, blocks};
use crate::instance::{choose, instance};
use crate::{Index, Scan, Summable, scan};

mod kernels {
    hip_rt::include_kernels!("labels");
}

use kernels::{CHUNK, DIGIT_BITS, LabelPlan, PARTIAL_WORDS, SortPass, sum_labels};

/// Queues setting row `k` of `sums` to the sum of the rows of `matrix` whose label is `k`, and
/// `counts[k]` to their number. Rows whose label is negative or has no row in `sums` are left out.
///
/// The sums have the same bits on every run, and the [accuracy](crate#accuracy) of any other,
/// except that the bound for `f64` is 1e-12 × Σ|x|.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let points = stream.upload(&[1.0, 2.0, 10.0, 20.0, 3.0, 4.0])?;
/// let labels = stream.upload(&[0, 1, 0])?;
/// let (mut sums, mut counts) = (stream.zeros_2d::<f64>(2, 2)?, stream.zeros(2)?);
/// hip_kernels::sums_by_label(&*points.matrix(3, 2)?, &labels, &mut sums, &mut counts)?;
/// assert_eq!(sums.to_vec()?, [4.0, 6.0, 10.0, 20.0]);
/// assert_eq!(counts.to_vec()?, [2, 1]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If there is not one label for each row of `matrix` and one count for each row of `sums`, the
/// widths or the streams differ, or there are 2^32 rows or 2^31 labels or more.
#[track_caller]
pub fn sums_by_label<T: Summable, L: Index>(
    matrix: &DeviceMatrix<T>,
    labels: &DeviceSlice<L>,
    sums: &mut DeviceMatrix<T::Sum>,
    counts: &mut DeviceSlice<u64>,
) -> Result<()> {
    let (rows, cols, kinds) = (matrix.rows(), matrix.cols(), sums.rows());
    check(matrix, labels.len(), sums, counts.len())?;
    let stream = sums.stream().clone();
    let batches = Card::of(&stream)?.tuning.label_batches;
    // The sort reads the labels twice, and would write out of bounds if they changed between.
    // While this submission is open, no other thread can replay a graph that writes them.
    let order = stream.submit(labels, |_, _| Order::new(&stream, labels, kinds))?;

    let pack = PACK_BYTES / size_of::<T::Sum>();
    let (lanes, piece_rows) = cut(rows, cols.div_ceil(pack), kinds, batches);
    let (places, strips) = (rows / piece_rows + kinds, cols.div_ceil(pack * lanes).max(1));
    let start = matrix.as_ptr().addr() / size_of::<T>();
    let plan = LabelPlan {
        cols,
        pitch: matrix.pitch(),
        sums_pitch: sums.pitch(),
        starts_step: order.starts_step,
        labels: kinds as u32,
        piece_rows: piece_rows as u32,
        places: places as u32,
        strips: strips as u32,
        lane_bits: lanes.ilog2(),
        packed: (start | cols | matrix.pitch()) % pack == 0,
    };
    // SAFETY: `sum_labels` reads only the pieces that `sum_pieces` wrote.
    let mut partials =
        unsafe { stream.uninit::<u64>(places * cols.div_ceil(pack) * PARTIAL_WORDS as usize) }?;
    let (sorted, starts, plan) = (&order.sorted, &order.starts, &plan);

    let grid = blocks(if kinds > 0 { places * strips } else { 0 });
    let args = [
        Arg::input(matrix),
        Arg::input(sorted),
        Arg::input(starts),
        Arg::output(&mut partials),
        Arg::value(plan),
    ];
    // SAFETY: the entries name rows of the matrix, and there are partials for each place.
    unsafe { instance!(sum_pieces, T, Sum).launch(&stream, grid, args) }?;

    let (float, integer) = (sum_labels::kernel::<f32>(), sum_labels::kernel::<i64>());
    let kernel = choose::<T>([float, sum_labels::kernel::<f64>(), integer, integer, float, float]);
    let args = [
        Arg::input(&partials),
        Arg::input(starts),
        Arg::output(sums),
        Arg::output(counts),
        Arg::value(plan),
    ];
    // SAFETY: the kernel is that for `T::Sum`, and there are sums and a count for each label.
    unsafe { kernel.launch(&stream, blocks(kinds * strips), args) }
}

/// The threads across a strip of rows of so many `packs`, and the rows in a piece.
fn cut(rows: usize, packs: usize, kinds: usize, batches: usize) -> (usize, usize) {
    /// The most additions in a chain, in either kernel. The error bound rests on it.
    const CHAIN: usize = 4096;
    // A block stands 16 rows high, or less if a label has too few rows for that.
    let height = (rows / kinds.max(1) / BATCH).max(rows.isqrt() / CHAIN + 1).min(16);
    let lanes = packs.next_power_of_two().min(BLOCK / height.next_power_of_two());
    let height = BLOCK / lanes;
    (lanes, (height * BATCH * batches).max(rows.div_ceil(height * CHAIN)))
}

#[track_caller]
fn check<T: Summable>(
    matrix: &DeviceMatrix<T>,
    labels: usize,
    sums: &DeviceMatrix<T::Sum>,
    counts: usize,
) -> Result<()> {
    let (rows, cols, kinds, width) = (matrix.rows(), matrix.cols(), sums.rows(), sums.cols());
    let job = || format!("cannot sum {rows} x {cols} elements by label into {kinds} x {width}");
    let cause = if labels != rows {
        Cause::Shape(format!("{}: there are {labels} labels, not one for each row", job()))
    } else if width != cols {
        Cause::Shape(format!("{}: the widths differ", job()))
    } else if counts != kinds {
        Cause::Shape(format!("{}: there are {counts} counts, not one for each row of sums", job()))
    } else if rows >= 1 << 32 || kinds >= 1 << 31 {
        Cause::Invalid(format!("{}: the limits are 2^32 - 1 rows and 2^31 - 1 labels", job()))
    } else {
        return Ok(());
    };
    Err(cause.into())
}

/// The rows in order of their labels, as the entries of kernels/label_order.hpp.
struct Order {
    sorted: Buffer<u64>,
    /// Label `k` starts at entry `starts[k * starts_step]`, and the rows left out follow the last.
    starts: Buffer<i64>,
    starts_step: usize,
}

impl Order {
    #[track_caller]
    fn new<L: Index>(stream: &Stream, labels: &DeviceSlice<L>, kinds: usize) -> Result<Self> {
        let mut order = Self::by_digit(stream, labels, kinds, 0)?;
        if kinds >> DIGIT_BITS == 0 || labels.is_empty() {
            return Ok(order);
        }
        for shift in (DIGIT_BITS..=kinds.ilog2()).step_by(DIGIT_BITS as usize) {
            order = Self::by_digit(stream, &order.sorted, kinds, shift)?;
        }
        let (sorted, grid) = (order.sorted, Launch::new((kinds + 1).div_ceil(BLOCK), BLOCK));
        // SAFETY: the kernel reads the entries, and writes a start for each label and one more.
        unsafe {
            let mut starts = stream.uninit(kinds + 1)?;
            let rows = sorted.len() as u32;
            kernels::find_starts(stream, grid, &sorted, &mut starts, rows, kinds as u32)?;
            Ok(Self { sorted, starts, starts_step: 1 })
        }
    }

    /// Sorts labels, or the entries of the pass before, by the digit at `shift`.
    #[track_caller]
    fn by_digit<L: Index>(
        stream: &Stream,
        source: &DeviceSlice<L>,
        kinds: usize,
        shift: u32,
    ) -> Result<Self> {
        let (rows, source) = (source.len(), source.cast::<u32>()?);
        let chunks = rows.div_ceil(CHUNK as usize);
        let digits = ((kinds >> shift) + 1).min(1 << DIGIT_BITS);
        let pass = SortPass {
            rows: rows as u32,
            labels: kinds as u32,
            shift,
            digits: digits as u32,
            chunks: chunks as u32,
            wide: L::WIDE,
        };
        let grid = Launch::new(chunks, BLOCK);
        // SAFETY: each step writes all of an array that the next reads. The offsets count the same
        // digits that `place_entries` finds, so each entry gets a place of its own.
        unsafe {
            let mut counts = stream.uninit::<i32>(digits * chunks)?;
            kernels::count_digits(stream, grid, &source, &mut counts, pass)?;
            // With no rows, every label starts at one zero.
            let mut starts = if rows > 0 { stream.uninit(counts.len()) } else { stream.zeros(1) }?;
            scan(&counts, Scan::Exclusive, &mut *starts.slice_mut(..counts.len())?)?;
            let mut sorted = stream.uninit(rows)?;
            kernels::place_entries(stream, grid, &source, &starts, &mut sorted, pass)?;
            Ok(Self { sorted, starts, starts_step: chunks })
        }
    }
}
