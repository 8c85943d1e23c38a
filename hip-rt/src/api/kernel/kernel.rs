use std::borrow::Cow;
use std::ffi::{c_int, c_void};
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::engine::submit::{Mode, Refusal, Target, submit};
use crate::raw::kernel::Function;
use crate::raw::span::Span;
use crate::{Arg, Device, Error, KernelInfo, Launch, Result, Stream, engine, raw};

/// A `__global__` function: one linked into the program, or one of a [`Module`](crate::Module).
///
/// For a linked kernel, hip-build generates a typed launch function, and `NAME::kernel()` gives
/// this type for its queries.
pub struct Kernel {
    name: Cow<'static, str>,
    function: Function,
    /// Keeps a loaded function valid.
    module: Option<Arc<engine::module::Module>>,
    /// For each card, once the kernel is known to run there.
    info: OnceLock<Box<[OnceLock<KernelInfo>]>>,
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
        let (name, function) = (Cow::Borrowed(name), Function::Linked(handle));
        Self { name, function, module: None, info: OnceLock::new() }
    }

    pub(crate) fn loaded(module: &Arc<engine::module::Module>, name: &str) -> raw::Result<Self> {
        let (function, module) = (module.raw.function(name)?, Some(Arc::clone(module)));
        Ok(Self { name: name.to_owned().into(), function, module, info: OnceLock::new() })
    }

    /// The name that errors give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the kernel needs of `device`.
    #[track_caller]
    pub fn info(&self, device: Device) -> Result<KernelInfo> {
        self.blame(Error::of(self.info_on(device).copied()))
    }

    /// How many blocks of `threads` threads and `shared_bytes` of dynamic shared memory fit on
    /// one compute unit at once.
    #[track_caller]
    pub fn occupancy(&self, device: Device, threads: usize, shared_bytes: usize) -> Result<usize> {
        let prepared = self.prepare(device, &Launch::new(1, threads).shared::<u8>(shared_bytes));
        // SAFETY: the kernel is valid on this device.
        let ask = |()| unsafe {
            self.function.occupancy(device.0.ordinal, threads as c_int, shared_bytes)
        };
        self.blame(Error::of(prepared.and_then(ask)))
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
    #[doc(alias = "hipLaunchKernel")]
    #[track_caller]
    pub unsafe fn launch<const N: usize>(
        &self,
        stream: &Stream,
        launch: Launch,
        args: [Arg<'_>; N],
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.launch_with(stream, launch, args, []) }
    }

    /// [`launch`](Self::launch), for a kernel that also reaches the arrays `inner` through pointers
    /// in a struct. They are checked and kept alive like the others, but not passed.
    ///
    /// # Safety
    ///
    /// As for `launch`, with the arrays of `inner` counted among the kernel's.
    #[inline]
    #[track_caller]
    pub unsafe fn launch_with<'a, const N: usize, const M: usize>(
        &self,
        stream: &Stream,
        launch: Launch,
        args: [Arg<'a>; N],
        inner: [Arg<'a>; M],
    ) -> Result<()> {
        let mut values = args.each_ref().map(|arg| arg.value);
        // SAFETY: the caller's promise.
        let queued = unsafe { self.queue(stream, &launch, [&args, &inner], &mut values) };
        self.blame(Arg::blame(args.iter().chain(&inner), queued))
    }

    /// # Safety
    ///
    /// As for [`Self::launch_with`], and `values` are those of `args`.
    unsafe fn queue(
        &self,
        stream: &Stream,
        launch: &Launch,
        [args, inner]: [&[Arg<'_>]; 2],
        values: &mut [*mut c_void],
    ) -> Result<(), Refusal> {
        self.prepare(stream.device(), launch)?;
        if self.module.is_some() && stream.0.lock()?.capture.is_some() {
            self.function.check_capturable()?;
        }
        let uses = Arg::uses(args.iter().chain(inner));
        let arrays = uses.clone().map(|used| (used.region.span, used.writes()));
        // SAFETY: the caller's promise, and the launch is within the limits.
        Ok(submit(&stream.0, Mode::Launch, uses, |target| unsafe {
            self.start(target, launch, values, arrays)
        })??)
    }

    /// # Safety
    ///
    /// As for [`Self::queue`], with the launch prepared and its arrays submitted.
    #[inline]
    unsafe fn start(
        &self,
        target: &Target<'_>,
        launch: &Launch,
        values: &mut [*mut c_void],
        arrays: impl Iterator<Item = (Span, bool)>,
    ) -> raw::Result {
        if let Some(module) = self.module.as_ref().filter(|_| target.is_capturing()) {
            target.keep_alive(&(Arc::clone(module) as _))?;
        }
        if launch.grid.0.contains(&0) {
            return Ok(());
        }
        let (stream, sizes) =
            (&target.raw().hip, (launch.grid.raw(), launch.block.raw(), launch.shared_bytes));
        // SAFETY: the caller's promise.
        unsafe { self.function.launch(stream, sizes, values.as_mut_ptr(), arrays) }?;
        if target.stream.device.settings.sync && !target.is_capturing() {
            stream.finish()
        } else {
            Ok(())
        }
    }

    /// Checks a launch, and opts in to the shared memory that it needs.
    #[inline]
    fn prepare(&self, device: Device, launch: &Launch) -> raw::Result {
        let (info, properties) = (self.info_on(device)?, device.properties());
        launch.check(properties, info)?;
        if launch.shared_bytes + info.static_shared <= properties.shared_per_block {
            return Ok(());
        }
        // Always the most, so that one thread does not lower it under another's launch.
        let most = (properties.max_shared_per_block - info.static_shared) as c_int;
        // SAFETY: the kernel is valid on this device.
        unsafe { self.function.allow_shared(device.0.ordinal, most) }
    }

    #[inline]
    fn info_on(&self, Device(device): Device) -> raw::Result<&KernelInfo> {
        let cards = self.info.get_or_init(|| vec![OnceLock::new(); device.cards].into());
        let known = &cards[device.index()];
        if let Some(info) = known.get() {
            return Ok(info);
        }
        self.module.iter().try_for_each(|module| module.device.must_be(device))?;
        // SAFETY: a module's function is loaded on this device, and a linked one is valid on any.
        let info = unsafe { self.function.info(device.ordinal, &device.properties) }?;
        Ok(known.get_or_init(|| info))
    }

    #[inline]
    fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.in_kernel(&self.name))
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.name).finish()
    }
}
