use std::borrow::Cow;
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{fmt, ptr};

use hip_sys::{dim3, hipError_t};

use crate::error::{Step, check};
use crate::module::Function;
use crate::properties::count;
use crate::{Arg, Cause, Device, Error, Launch, Result, Status, Stream};

/// A `__global__` function: one linked into the program, or one of a [`Module`](crate::Module).
///
/// For a linked kernel, hip-build generates a typed launch function, and `NAME::kernel()` gives
/// this type for its queries.
pub struct Kernel {
    name: Cow<'static, str>,
    entry: Entry,
    /// For each card, once the kernel is known to run there.
    info: OnceLock<Box<[OnceLock<KernelInfo>]>>,
}

enum Entry {
    Linked(unsafe extern "C" fn() -> *const c_void),
    Module(Function),
}

/// What a kernel needs of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelInfo {
    /// The largest block: its `__launch_bounds__`, or else the compiler's default.
    pub max_threads_per_block: usize,
    /// The bytes of its `__shared__` variables.
    pub static_shared: usize,
    /// The bytes of scratch memory of a thread.
    pub local_memory: usize,
    /// The registers of a thread.
    pub registers: usize,
}

impl Kernel {
    /// A kernel that is linked into the program. Generated code calls this.
    ///
    /// # Safety
    ///
    /// `handle` is safe to call, and returns what `hipLaunchKernel` takes for a kernel that was
    /// built for [`sys::TARGETS`](hip_sys::TARGETS).
    pub const unsafe fn linked(
        name: &'static str,
        handle: unsafe extern "C" fn() -> *const c_void,
    ) -> Self {
        Self { name: Cow::Borrowed(name), entry: Entry::Linked(handle), info: OnceLock::new() }
    }

    pub(crate) fn loaded(name: &str, function: Function) -> Self {
        Self { name: name.to_owned().into(), entry: Entry::Module(function), info: OnceLock::new() }
    }

    /// The name that errors give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the kernel needs of `device`.
    #[track_caller]
    pub fn info(&self, device: Device) -> Result<KernelInfo> {
        self.blame(self.info_on(device).copied())
    }

    /// How many blocks of `threads` threads and `shared_bytes` of dynamic shared memory fit on
    /// one compute unit at once.
    #[track_caller]
    pub fn occupancy(&self, device: Device, threads: usize, shared_bytes: usize) -> Result<usize> {
        let mut blocks = 0;
        let asked = self.prepare(device, &Launch::new(1, threads).shared::<u8>(shared_bytes));
        let threads = threads as c_int;
        // SAFETY: the kernel is valid on this device, and `blocks` is writable.
        let query = || unsafe {
            match &self.entry {
                Entry::Linked(handle) => call!(hipOccupancyMaxActiveBlocksPerMultiprocessor(
                    &mut blocks,
                    handle(),
                    threads,
                    shared_bytes
                )),
                Entry::Module(function) => {
                    call!(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
                        &mut blocks,
                        function.raw,
                        threads,
                        shared_bytes
                    ))
                }
            }
        };
        self.blame(asked.and_then(|()| device.run(query)))?;
        Ok(count(blocks))
    }

    /// Queues the kernel, after checking the launch against the device and the kernel, and each
    /// array against the stream. With `HIP_RT_SYNC=1` it also waits for the kernel.
    ///
    /// # Safety
    ///
    /// The arguments match the kernel's parameters in number and type. With them and this launch,
    /// the kernel stays within its arrays, writes only those passed as [`Arg::output`], and has no
    /// data race. Memory that it reaches in another way, by a raw pointer or as a `__device__`
    /// variable, stays valid and is used by nothing out of this stream's order.
    #[inline]
    #[track_caller]
    pub unsafe fn launch<const N: usize>(
        &self,
        stream: &Stream,
        launch: Launch,
        args: [Arg<'_>; N],
    ) -> Result<()> {
        let mut values = args.each_ref().map(|arg| arg.value);
        // SAFETY: the caller's promise.
        self.blame(unsafe { self.queue(stream, &launch, &args, &mut values) })
    }

    /// # Safety
    ///
    /// As for [`Self::launch`], and `values` are those of `args`.
    #[inline]
    unsafe fn queue(
        &self,
        stream: &Stream,
        launch: &Launch,
        args: &[Arg<'_>],
        values: &mut [*mut c_void],
    ) -> Step {
        let device = stream.device();
        self.prepare(device, launch)?;
        let _selected = device.select()?;
        let mut queue = stream.queue()?;
        if let (Some(capture), Entry::Module(function)) = (&mut queue.capture, &self.entry) {
            capture.keep_module(function.capturable()?);
        }
        let wait = device.0.settings.sync && queue.capture.is_none();
        stream.submit_to(&mut queue, args.iter().filter_map(|arg| arg.memory), |lane| {
            if launch.grid.0.contains(&0) {
                return Ok(());
            }
            // SAFETY: the caller's promise, and the launch is within the limits.
            unsafe { self.start(launch, values.as_mut_ptr(), lane.handle.raw) }?;
            if wait { lane.handle.finish_selected() } else { Ok(()) }
        })
    }

    /// # Safety
    ///
    /// As for [`Self::launch`], with the launch checked and the stream's device selected.
    #[inline]
    unsafe fn start(
        &self,
        launch: &Launch,
        values: *mut *mut c_void,
        stream: hip_sys::hipStream_t,
    ) -> Step {
        let (grid, block, shared) = (launch.grid.raw(), launch.block.raw(), launch.shared_bytes);
        // SAFETY: the caller's promise.
        unsafe {
            match &self.entry {
                Entry::Linked(handle) => {
                    call!(hipLaunchKernel(handle(), grid, block, values, shared, stream))
                }
                Entry::Module(Function { raw, .. }) => {
                    let (dim3 { x, y, z }, shared, extra) = (grid, shared as u32, ptr::null_mut());
                    call!(hipModuleLaunchKernel(
                        *raw, x, y, z, block.x, block.y, block.z, shared, stream, values, extra
                    ))
                }
            }
        }
    }

    /// Checks a launch, and opts in to the shared memory that it needs.
    #[inline]
    fn prepare(&self, device: Device, launch: &Launch) -> Step {
        let (info, properties) = (self.info_on(device)?, device.properties());
        launch.check(properties, info)?;
        match self.entry {
            Entry::Linked(handle)
                if launch.shared_bytes + info.static_shared > properties.shared_per_block =>
            {
                // Always the most, so that one thread does not lower it under another's launch.
                let most = (properties.max_shared_per_block - info.static_shared) as c_int;
                // SAFETY: the handle is valid.
                let allow = || unsafe { hip_sys::hipShimAllowDynamicShared(handle(), most) };
                device.run(|| check("hipFuncSetAttribute", allow()))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn info_on(&self, device: Device) -> Step<&KernelInfo> {
        let cards = self.info.get_or_init(|| vec![OnceLock::new(); device.0.cards].into());
        let known = &cards[device.index()];
        if let Some(info) = known.get() {
            return Ok(info);
        }
        let info = device.run(|| self.ask(device))?;
        Ok(known.get_or_init(|| info))
    }

    #[cold]
    fn ask(&self, device: Device) -> Step<KernelInfo> {
        let mut info = hip_sys::hipShimKernelInfo::default();
        match &self.entry {
            Entry::Linked(handle) => with_code_for(device, || {
                // SAFETY: the handle is valid, and `info` is writable.
                let status = unsafe { hip_sys::hipShimGetKernelInfo(&mut info, handle()) };
                check("hipFuncGetAttributes", status)
            })?,
            Entry::Module(function) => {
                function.device().must_be(device)?;
                // SAFETY: the function's module is loaded, and `info` is writable.
                let status = unsafe { hip_sys::hipShimGetFunctionInfo(&mut info, function.raw) };
                check("hipFuncGetAttribute", status)?;
            }
        }
        Ok(KernelInfo {
            max_threads_per_block: count(info.max_threads_per_block),
            static_shared: info.static_shared,
            local_memory: info.local_memory,
            registers: count(info.registers),
        })
    }

    #[inline]
    #[track_caller]
    fn blame<T>(&self, step: Step<T>) -> Result<T> {
        match step {
            Ok(value) => Ok(value),
            Err(cause) => Err(Error::from(cause).in_kernel(&self.name)),
        }
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.name).finish()
    }
}

/// Makes a call that needs the program's linked code on `device`. An AMD runtime can abort or
/// crash when that is missing, so the card's target is compared first.
pub(crate) fn with_code_for(device: Device, call: impl FnOnce() -> Step) -> Step {
    let card = device.properties();
    let no_code = || Cause::NoCode { card: card.target().to_owned() };
    if !hip_sys::has_code_for(&card.arch) {
        return Err(no_code());
    }
    call().map_err(|cause| match cause.status() {
        Some(Status(hipError_t::hipErrorNoBinaryForGpu)) => no_code(),
        _ => cause,
    })
}
