use super::device::require_linked_code;
use super::{Out, give};
use crate::call::call;
use crate::handles::Handle;
use crate::kernel::abi::{Dim3, KernelRecord};
use crate::kernel::{Arguments, Kernel, Launch, Shape};
use crate::status::{Result, Status};
use crate::thread::DEVICE;
use crate::work::{Stream, Task};
use std::sync::Arc;

/// The values of `hipFuncAttribute`.
const MAX_DYNAMIC_SHARED: u32 = 8;
const SHARED_CARVEOUT: u32 = 9;

/// A `hipFuncAttributes`. Registers and local memory are the host compiler's business, and read 0.
#[repr(C)]
pub struct Attributes {
    pub static_shared: usize,
    pub local_memory: usize,
    pub max_dynamic_shared: u32,
    pub max_threads: u32,
    pub registers: u32,
}

impl Attributes {
    pub fn of(kernel: &Kernel) -> Self {
        Self {
            static_shared: kernel.record().static_shared,
            local_memory: 0,
            max_dynamic_shared: kernel.max_dynamic_shared() as u32,
            max_threads: kernel.record().launch_bound,
            registers: 0,
        }
    }
}

/// # Safety
/// The arguments must be those that the kernel takes.
pub unsafe fn launch(kernel: Kernel, shape: Shape, arguments: Arguments, stream: Handle) -> Result {
    let stream = Stream::get(stream)?;
    Status::INVALID_HANDLE.unless(stream.device == DEVICE.get())?;
    // SAFETY: the caller vouches for the arguments.
    let launch = unsafe { Launch::new(kernel, shape, arguments, stream.device) }?;
    stream.submit(Task::Kernel(Arc::new(launch), stream.device)).map(drop)
}

fn linked(handle: usize) -> Result<Kernel> {
    require_linked_code()?;
    Kernel::linked(handle)
}

pub fn occupancy(kernel: &Kernel, threads: i32, shared: usize) -> Result<u32> {
    Status::INVALID_VALUE.unless(threads > 0)?;
    Ok(kernel.occupancy(threads as u32, shared))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipCpuRegisterKernel(record: *const KernelRecord) {
    // SAFETY: a linked kernel's record is a static.
    unsafe { Kernel::new(record, None) }.register();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hipLaunchKernel(
    kernel: usize,
    grid: Dim3,
    block: Dim3,
    arguments: *const *const u8,
    shared: usize,
    stream: Handle,
) -> Status {
    call("hipLaunchKernel", || {
        let shape = Shape { grid, block, shared };
        // SAFETY: HIP's caller vouches for the arguments.
        unsafe { launch(linked(kernel)?, shape, Arguments::Pointers(arguments), stream) }
    })
}

/// Nothing makes sure that two blocks run at the same time.
#[unsafe(no_mangle)]
unsafe extern "C" fn hipLaunchCooperativeKernel(
    kernel: usize,
    grid: Dim3,
    block: Dim3,
    arguments: *const *const u8,
    shared: u32,
    stream: Handle,
) -> Status {
    call("hipLaunchCooperativeKernel", || {
        Status::COOPERATIVE_TOO_LARGE.unless(grid.x <= 1 && grid.y <= 1 && grid.z <= 1)?;
        let shape = Shape { grid, block, shared: shared as usize };
        // SAFETY: HIP's caller vouches for the arguments.
        unsafe { launch(linked(kernel)?, shape, Arguments::Pointers(arguments), stream) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipFuncGetAttributes(attributes: Out<Attributes>, kernel: usize) -> Status {
    call("hipFuncGetAttributes", || give(attributes, || Ok(Attributes::of(&linked(kernel)?))))
}

/// As on AMD's cards, all shared memory is open to every kernel, so there is only a value to check.
#[unsafe(no_mangle)]
extern "C" fn hipFuncSetAttribute(kernel: usize, attribute: u32, value: i32) -> Status {
    call("hipFuncSetAttribute", || {
        let allowed = match attribute {
            MAX_DYNAMIC_SHARED => 0..=linked(kernel)?.max_dynamic_shared() as i32,
            SHARED_CARVEOUT => linked(kernel).map(|_| -1..=100)?,
            _ => return Err(Status::INVALID_VALUE),
        };
        Status::INVALID_VALUE.unless(allowed.contains(&value))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<u32>,
    kernel: usize,
    threads: i32,
    shared: usize,
) -> Status {
    call("hipOccupancyMaxActiveBlocksPerMultiprocessor", || {
        give(blocks, || occupancy(&linked(kernel)?, threads, shared))
    })
}
