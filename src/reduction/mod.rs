//! Runs any reduction: checks its arguments, plans it and launches it.

mod built_in;
mod columns;
mod macros;
mod plan;
mod request;
mod rows;
#[cfg(test)]
mod tests;

pub mod declared {
    hip_rt::include_kernels!("sums");
}

use std::array;
use std::sync::atomic::{AtomicUsize, Ordering};

use hip_rt::bytemuck::bytes_of_mut;
use hip_rt::{Arg, Cause, Device, DeviceSlice, Kernel, Pod, Result, Stream};

use crate::card::Card;
use crate::grid::{BLOCK, PACK_BYTES, blocks};
use crate::layout::Layout;
use crate::operand::{Input, RawOperand};
pub use built_in::{Fractional, Reduced};
use declared::{MOST_INPUTS, Output, Sizes};
use plan::{Job, Plan};
pub use request::{Over, Statistic};

/// The kernels of one operator and one element function. `linked_reduction!` makes it.
#[doc(hidden)]
pub struct Reduction {
    short_rows: Kernel,
    long_rows: Kernel,
    short_columns: Kernel,
    long_columns: Kernel,
    sizes: unsafe extern "C" fn() -> Sizes,
    /// The last device's index above the low byte, and in that its blocks of long columns a unit.
    occupancy: AtomicUsize,
}

/// A call with its types forgotten, and its shapes checked.
struct Call<'a> {
    over: Over,
    rows: usize,
    cols: usize,
    /// The first `count` are the inputs. A kernel reads no more.
    operands: [RawOperand; MOST_INPUTS],
    sizes: [usize; MOST_INPUTS],
    count: usize,
    output: Output,
    result_size: usize,
    /// The inputs' arrays, and last the results.
    arrays: [Arg<'a>; MOST_INPUTS + 1],
}

impl Reduction {
    /// # Safety
    ///
    /// All five are what one `HIP_KERNELS_REDUCTION` exports.
    pub const unsafe fn new(
        short_rows: Kernel,
        long_rows: Kernel,
        short_columns: Kernel,
        long_columns: Kernel,
        sizes: unsafe extern "C" fn() -> Sizes,
    ) -> Self {
        let occupancy = AtomicUsize::new(usize::MAX);
        Self { short_rows, long_rows, short_columns, long_columns, sizes, occupancy }
    }

    /// # Safety
    ///
    /// The element function, and any operator of the user's, is sound for all arguments.
    pub unsafe fn vouched(&self) -> &Self {
        self
    }

    /// Queues the reduction on the stream of `out`.
    ///
    /// # Safety
    ///
    /// `inputs` have the element function's types. The operator gives `statistic`, as an `R`.
    #[track_caller]
    pub unsafe fn run<const N: usize, R: Pod>(
        &self,
        over: Over,
        statistic: Statistic,
        inputs: [Input<'_>; N],
        out: &mut DeviceSlice<R>,
    ) -> Result<()> {
        const { assert!(N > 0 && N <= MOST_INPUTS) };
        let (rows, cols) = shape(&inputs)?;
        let (results, terms) = over.counts(rows, cols);
        over.check(statistic, results, out.len())?;
        check_alignment("out", out.as_ptr().addr(), size_of::<R>())?;
        let filler = if terms == 0 { Some(statistic.of_nothing()?) } else { None };

        let stream = out.stream().clone();
        let padded = |index: usize| &inputs[index.min(N - 1)];
        let mut call = Call {
            over,
            rows,
            cols,
            operands: array::from_fn(|index| padded(index).raw),
            sizes: array::from_fn(|index| padded(index).size),
            count: N,
            output: statistic.output(out.as_mut_ptr().cast(), terms),
            result_size: size_of::<R>(),
            arrays: array::from_fn(|_| Arg::null()),
        };
        call.arrays[MOST_INPUTS] = Arg::output(out).named("out");
        call.arrays.iter_mut().zip(inputs).for_each(|(array, input)| *array = input.arg);
        // SAFETY: the caller's promise, and the shapes are checked.
        unsafe { self.launch(&stream, call) }?;

        let Some(byte) = filler else { return Ok(()) };
        let mut result = R::zeroed();
        bytes_of_mut(&mut result).fill(byte);
        out.fill(result)
    }

    /// # Safety
    ///
    /// The call has this reduction's types, and its arrays hold its operands and results.
    #[track_caller]
    unsafe fn launch(&self, stream: &Stream, mut call: Call<'_>) -> Result<()> {
        let card = Card::of(stream)?;
        if call.rows == 0 || call.cols == 0 {
            // SAFETY: an empty launch only checks that the arrays belong to the stream.
            return unsafe { self.long_rows.launch_with(stream, blocks(0), [], call.arrays) };
        }
        call.simplify();
        // SAFETY: the function only returns constants.
        let Sizes { total_bytes, neighbours, is_light } = unsafe { (self.sizes)() };
        let plan = self.plan(&call, is_light, card, stream.device())?;
        let count = plan.blocks(neighbours as usize);
        if u32::try_from(count).is_err() {
            let (rows, cols) = (call.rows, call.cols);
            let problem = format!("{rows} x {cols} elements are too many for one reduction");
            return Err(Cause::Invalid(problem).into());
        }

        // Blocks that share results meet here. hip-rt's cache takes it back in stream order.
        let (mut partials, mut tickets) = (None, None);
        if let Some(totals) = plan.shared_totals() {
            let packs = (count * totals * total_bytes as usize).div_ceil(size_of::<u128>());
            // SAFETY: `join_pieces` reads only the partials that it wrote, and resets each ticket.
            unsafe {
                partials = Some(stream.uninit::<u128>(packs)?);
                tickets = Some(stream.counters(count)?);
            }
        }
        let (kernel, parameter) = match &plan {
            Plan::ShortRows(plan) => (&self.short_rows, Arg::value(plan)),
            Plan::LongRows(plan) => (&self.long_rows, Arg::value(plan)),
            Plan::ShortColumns(plan) => (&self.short_columns, Arg::value(plan)),
            Plan::LongColumns(plan) => (&self.long_columns, Arg::value(plan)),
        };
        let arguments = [
            Arg::value(&call.operands),
            Arg::value(&call.output),
            parameter,
            partials.as_deref_mut().map_or_else(Arg::null, Arg::output),
            tickets.as_deref_mut().map_or_else(Arg::null, Arg::output),
        ];
        // SAFETY: the caller's promise. The plan is for these operands, and fits its kernel.
        unsafe { kernel.launch_with(stream, blocks(count), arguments, call.arrays) }
    }

    #[track_caller]
    fn plan(
        &self,
        call: &Call<'_>,
        is_light: bool,
        mut card: Card,
        device: Device,
    ) -> Result<Plan> {
        if call.over == Over::Columns {
            card.blocks_per_unit = card.blocks_per_unit.min(self.column_blocks(device)?);
        }
        let layouts: [Layout; MOST_INPUTS] = array::from_fn(|index| call.layout(index));
        let job = Job { is_light, ..Job::new(&layouts[..call.count], call.result_size, card) };
        Ok(match call.over {
            Over::Rows => rows::plan(&job),
            Over::Columns => columns::plan(&job, call.output.results.addr()),
            Over::All => rows::plan_whole(&job),
        })
    }

    /// The blocks of long columns that fit on a unit. Their plan wants all to run at once, and
    /// only the compiled code knows its registers and shared memory.
    #[track_caller]
    fn column_blocks(&self, device: Device) -> Result<usize> {
        let known = self.occupancy.load(Ordering::Relaxed);
        if known >> 8 == device.index() {
            return Ok(known & 0xff);
        }
        let blocks = self.long_columns.occupancy(device, BLOCK, 0)?.clamp(1, 0xff);
        self.occupancy.store((device.index() << 8) | blocks, Ordering::Relaxed);
        Ok(blocks)
    }
}

/// The shape of the first input, which the others must fit.
#[track_caller]
fn shape(inputs: &[Input<'_>]) -> Result<(usize, usize)> {
    let Some((rows, cols)) = inputs[0].shape() else {
        let problem =
            format!("`{}` gives a reduction its shape, so it must be an array", inputs[0].name);
        return Err(Cause::Shape(problem).into());
    };
    for input @ Input { name, raw, size, .. } in inputs {
        input.check(rows, cols)?;
        check_alignment(name, raw.data.addr(), *size)?;
    }
    Ok((rows, cols))
}

/// The kernels move whole vectors. Only a view that was cast to a struct can lie otherwise.
#[track_caller]
fn check_alignment(name: &str, address: usize, size: usize) -> Result<()> {
    if address % size == 0 {
        return Ok(());
    }
    let problem = format!("cannot reduce with `{name}`: its address is no multiple of {size}");
    Err(Cause::Invalid(problem).into())
}

impl Call<'_> {
    /// Turns it into a reduction over rows, if its operands lie that way in memory.
    fn simplify(&mut self) {
        let Self { over, rows, cols, .. } = *self;
        if over == Over::Columns && rows == 1 {
            self.operands = self.operands.map(RawOperand::upright);
            (self.over, self.rows, self.cols) = (Over::Rows, cols, 1);
        } else if over == Over::All || (over == Over::Columns && cols == 1) {
            let flat = self.operands.map(|operand| operand.flattened(rows, cols));
            if flat.iter().all(Option::is_some) {
                self.operands = flat.map(|operand| operand.expect("all are flat"));
                (self.over, self.rows, self.cols) = (Over::Rows, 1, rows * cols);
            }
        }
    }

    fn layout(&self, index: usize) -> Layout {
        let RawOperand { data, row_step, column_step, .. } = self.operands[index];
        Layout {
            rows: self.rows,
            cols: if column_step == 1 { self.cols } else { 1 },
            pitch: row_step,
            size: self.sizes[index],
            aligned: data.addr() % PACK_BYTES == 0,
        }
    }
}
