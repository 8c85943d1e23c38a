//! Runs any map: checks its arguments, plans it and launches it.

mod macros;
mod plan;

use hip_rt::{Arg, Cause, DeviceArray, Error, Kernel, Pod, Result};

use crate::grid::{BLOCK, blocks};
use crate::operand::{Input, RawOperand};
use plan::Target;

/// The kernel of one element function. `linked_map!` makes it.
#[doc(hidden)]
pub struct Map {
    kernel: Kernel,
    /// Gives the elements of a thread.
    pack: unsafe extern "C" fn() -> u32,
}

impl Map {
    /// # Safety
    ///
    /// Both are what one `HIP_KERNELS_MAP` exports.
    pub const unsafe fn new(kernel: Kernel, pack: unsafe extern "C" fn() -> u32) -> Self {
        Self { kernel, pack }
    }

    /// # Safety
    ///
    /// The element function is sound for all arguments.
    pub unsafe fn vouched(&self) -> &Self {
        self
    }

    /// Queues the map on the stream of `out`. If `in_place` has a name, `out` has that name and is
    /// the first input, whatever `inputs` has there.
    ///
    /// # Safety
    ///
    /// The inputs and `R` are the element function's types.
    #[track_caller]
    pub unsafe fn run<const N: usize, R: Pod, const D: usize>(
        &self,
        inputs: [Input<'_>; N],
        out: &mut DeviceArray<R, D>,
        in_place: Option<&'static str>,
    ) -> Result<()> {
        let (size, name, bytes) = (size_of::<R>(), in_place.unwrap_or("out"), out.as_bytes());
        let (rows, cols, pitch) = (bytes.rows(), bytes.cols() / size, bytes.pitch() / size);
        let address = out.as_ptr().cast();
        check_alignment(name, address, size)?;
        let mut operands = inputs.each_ref().map(|input| input.raw);
        if in_place.is_some() {
            operands[0] = RawOperand { data: address, row_step: pitch, value: 0, column_step: 1 };
        }
        for input in &inputs {
            input.check(rows, cols)?;
            check_alignment(input.name, input.raw.data, input.size)?;
        }

        // SAFETY: the function only returns a constant.
        let pack = unsafe { (self.pack)() } as usize;
        let target = Target { address: address.addr(), size, rows, cols, pitch };
        let (plan, threads) = plan::plan(target, &mut operands, pack);
        let arguments = [Arg::value(&operands), Arg::output(out).named(name), Arg::value(&plan)];
        let stream = Arg::owner(&arguments).expect("the output is an array");
        let (launch, arrays) = (blocks(threads.div_ceil(BLOCK)), inputs.map(|input| input.arg));
        // SAFETY: the caller's promise. Each operand has an element for each of the output's.
        unsafe { self.kernel.launch_with(stream, launch, arguments, arrays) }
    }
}

/// The kernel, and C++'s vector types, take an element of such a size to be aligned to it. Only a
/// view that was cast from another type can lie otherwise.
#[track_caller]
fn check_alignment(
    name: &'static str,
    address: *const std::ffi::c_void,
    size: usize,
) -> Result<()> {
    const LARGEST_VECTOR: usize = 32;
    if !size.is_power_of_two() || size > LARGEST_VECTOR || address.addr() % size == 0 {
        return Ok(());
    }
    let problem = format!("its elements of {size} bytes do not start at a multiple of that size");
    Err(Error::from(Cause::Shape(problem)).in_argument(name))
}
