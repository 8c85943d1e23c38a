use std::ffi::c_int;
use std::hash::{Hash, Hasher};
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, ptr};

use hip_sys::hipStream_t;

use crate::engine::graph::Capturing;
use crate::engine::overlap::Fork;
use crate::engine::polling::Reached;
use crate::engine::raw_stream::RawStream;
use crate::engine::submit::{Mode, Target, submit, submit_all};
use crate::raw::memory::Kind;
use crate::{
    Arg, Arrays, Buffer, Device, Error, Event, Graph, HostBuffer, Pod, Result, Submission, engine,
    raw,
};

/// A queue of work on one device. Work runs in the order queued, while the host goes on.
///
/// Each buffer belongs to one stream, and all work on it queues there, so the device sees the
/// order that the borrow checker saw. To hand a buffer over, [move](crate::Buffer::move_to) it;
/// to run two things at once, [overlap](Stream::overlap) them.
///
/// Clones are the same stream, and threads can share it. It lives as long as its buffers, events
/// and graphs do, and waits for its work when the last of them goes.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let source = stream.upload(&[1.0f32, 2.0, 3.0])?;
/// let mut target = stream.zeros::<f32>(3)?;
/// target.copy_from(&source)?;
/// assert_eq!(target.to_vec()?, [1.0, 2.0, 3.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[derive(Clone)]
#[repr(transparent)]
pub struct Stream(pub(crate) engine::stream::Stream);

/// Which stream's kernels a busy device starts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Priority {
    /// The device's lowest, which on some cards is the normal one.
    Low,
    /// HIP's default.
    #[default]
    Normal,
    /// The device's highest.
    High,
}

impl Stream {
    pub(crate) fn new(device: Device, priority: c_int) -> raw::Result<Self> {
        Ok(Self(engine::stream::Stream::new(RawStream::new(device.0, priority)?, priority)))
    }

    #[inline]
    pub(crate) fn wrap(stream: &engine::stream::Stream) -> &Self {
        // SAFETY: `Self` is a transparent wrapper.
        unsafe { &*ptr::from_ref(stream).cast() }
    }

    /// The device that the stream runs on.
    #[inline]
    pub fn device(&self) -> Device {
        Device(self.0.device)
    }
}

/// # New buffers
///
/// Each fails if its size overflows, or if the memory is not there even with the cache emptied.
/// They wait for the device only to empty it, or when 2 GiB of dropped host buffers are in use.
impl Stream {
    /// A new buffer of zeros.
    #[track_caller]
    #[doc(alias = "hipMalloc")]
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        Ok(Buffer::zeros(self, len)?)
    }

    /// A new matrix of zeros, with no gaps between its rows.
    #[track_caller]
    pub fn zeros_dense<T: Pod>(&self, rows: usize, cols: usize) -> Result<Buffer<T, 2>> {
        Ok(Buffer::zeros_pitched(self, rows, cols, 1)?)
    }

    /// A new matrix of zeros, with a pitch that aligns each row to 256 bytes. Short rows then take
    /// far more memory than with [`zeros_dense`](Self::zeros_dense).
    #[track_caller]
    #[doc(alias = "hipMallocPitch")]
    pub fn zeros_2d<T: Pod>(&self, rows: usize, cols: usize) -> Result<Buffer<T, 2>> {
        Ok(Buffer::zeros_pitched(self, rows, cols, 256)?)
    }

    /// A new buffer with a copy of `host`, which is free again on return.
    #[track_caller]
    pub fn upload<T: Pod>(&self, host: &[T]) -> Result<Buffer<T>> {
        // SAFETY: the copy comes before any read.
        let mut buffer = unsafe { self.uninit(host.len()) }?;
        buffer.copy_from_host(host)?;
        Ok(buffer)
    }

    /// A new buffer with a copy of an ndarray array or view, whatever its strides. Two axes give a
    /// dense matrix, and any other number a vector in row-major order.
    ///
    /// ```
    /// let stream = hip_rt::Device::new(0)?.stream()?;
    /// let host = hip_rt::ndarray::array![[1, 2, 3], [4, 5, 6]];
    /// let matrix = stream.upload_array(&host.t())?;
    /// assert_eq!(matrix.row(0)?.to_vec()?, [1, 4]);
    /// assert_eq!(matrix.to_array()?, host.t());
    /// # Ok::<(), hip_rt::Error>(())
    /// ```
    #[cfg(feature = "ndarray")]
    #[track_caller]
    pub fn upload_array<T: Pod + Sync, D: crate::ArrayShape>(
        &self,
        host: &ndarray::ArrayRef<T, D>,
    ) -> Result<D::Buffer<T>> {
        // SAFETY: the copy comes before any read.
        let mut buffer = unsafe { self.uninit(host.len()) }?;
        buffer.copy_from_array(host)?;
        host.raw_dim().reshape(buffer)
    }

    /// A new buffer with unspecified contents. If the cache has a block for it, this makes no call
    /// to the driver, so it suits a kernel's scratch space.
    ///
    /// # Safety
    ///
    /// Each element must be written before it is read. If the buffer is made in a capture, each
    /// replay makes its contents unspecified again.
    #[track_caller]
    pub unsafe fn uninit<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        Ok(Buffer::allocate(self, len, false)?)
    }

    /// A new buffer of zeros for kernels that count in it and reset it, as when the last block to
    /// finish completes a reduction. If the cache has one, this queues no fill.
    ///
    /// # Safety
    ///
    /// When the buffer is dropped, the work queued on it must leave every element zero.
    #[track_caller]
    pub unsafe fn counters(&self, len: usize) -> Result<Buffer<u32>> {
        Ok(Buffer::allocate(self, len, true)?)
    }

    /// New page-locked host memory, all zeros. Copies to and from it run at the speed of the bus
    /// while the host goes on. Pinning is slow, so dropped buffers are cached.
    #[track_caller]
    #[doc(alias = "hipHostMalloc")]
    pub fn pinned<T: Pod>(&self, len: usize) -> Result<HostBuffer<T>> {
        Ok(HostBuffer::new(self, Kind::Host, len)?)
    }

    /// New managed memory, all zeros. Cards that can, migrate it to whoever touches it; AMD cards
    /// without XNACK leave it on the host.
    #[track_caller]
    #[doc(alias = "hipMallocManaged")]
    pub fn managed<T: Pod>(&self, len: usize) -> Result<HostBuffer<T>> {
        Ok(HostBuffer::new(self, Kind::Managed, len)?)
    }
}

/// # Waiting and timing
///
/// Each fails during a capture. A kernel's fault shows in whichever waits for it.
impl Stream {
    /// Waits for the work queued so far.
    #[track_caller]
    #[doc(alias = "hipStreamSynchronize")]
    pub fn synchronize(&self) -> Result<()> {
        // An open submission would put other threads' overlaps in sequence during the wait.
        Ok(self.live(|target| Ok(Arc::clone(&target.raw().hip)))?.finish()?)
    }

    /// Whether the work queued so far has finished.
    #[track_caller]
    #[doc(alias = "hipStreamQuery")]
    pub fn is_idle(&self) -> Result<bool> {
        Ok(self.live(|target| target.raw().hip.is_idle())?)
    }

    /// A future that is ready when the work queued before this call has finished. It runs on any
    /// executor, and dropping it cancels nothing.
    ///
    /// ```
    /// # pollster::block_on(async {
    /// let stream = hip_rt::Device::new(0)?.stream()?;
    /// let mut pinned = stream.pinned::<u32>(4)?;
    /// pinned.copy_from(&*stream.upload(&[1, 2, 3, 4])?)?;
    /// stream.done().await?;
    /// assert_eq!(*pinned.read()?, [1, 2, 3, 4]);
    /// # Ok::<(), hip_rt::Error>(())
    /// # }).unwrap();
    /// ```
    #[track_caller]
    pub fn done(&self) -> impl Future<Output = Result<()>> + Send + use<> {
        let caller = Location::caller();
        let event = self.event(false);
        async move {
            let wait = async {
                let Event { marker, stream: _alive } = event?;
                Reached::new(marker).await
            };
            wait.await.map_err(|cause| Error::at(cause, caller))
        }
    }

    /// Marks the end of the work queued so far, with the device's time. To order work or to wait
    /// for it, [`mark`](Self::mark) is cheaper.
    #[track_caller]
    #[doc(alias = "hipEventRecord")]
    pub fn record(&self) -> Result<Event> {
        Ok(self.event(true)?)
    }

    /// Marks the end of the work queued so far, with an event that cannot measure time.
    #[track_caller]
    #[doc(alias = "hipEventDisableTiming")]
    pub fn mark(&self) -> Result<Event> {
        Ok(self.event(false)?)
    }

    /// Makes this stream's later work wait for an event of any stream or device. The host does
    /// not wait.
    #[track_caller]
    #[doc(alias = "hipStreamWaitEvent")]
    pub fn wait(&self, event: &Event) -> Result<()> {
        Ok(self.live(|target| target.raw().wait(&event.marker))?)
    }

    /// Waits for the work that `queue` puts on this stream, and gives the device's time for it.
    #[track_caller]
    pub fn time(&self, queue: impl FnOnce() -> Result<()>) -> Result<Duration> {
        self.try_time(queue)
    }

    /// [`time`](Self::time), with the caller's own error type.
    #[track_caller]
    pub fn try_time<E: From<Error>>(
        &self,
        queue: impl FnOnce() -> Result<(), E>,
    ) -> Result<Duration, E> {
        let start = self.record()?;
        queue()?;
        Ok(self.record()?.since(&start)?)
    }

    fn event(&self, timed: bool) -> raw::Result<Event> {
        Ok(Event { marker: self.live(|target| target.raw().record(timed))?, stream: self.clone() })
    }

    fn live<R>(&self, work: impl FnOnce(&Target<'_>) -> raw::Result<R>) -> raw::Result<R> {
        submit(&self.0, Mode::Live, [], work)?
    }
}

/// # Overlaps and graphs
///
/// The closures return hip-rt's [`Result`], so they need no annotation. Each method has a `try_`
/// twin whose closures return any error type that an [`Error`] converts to.
impl Stream {
    /// Lets the device run two sequences of work at once: a copy beside a kernel, say.
    ///
    /// The closures run one after the other on this thread, and each gets this same stream. Their
    /// work starts after all that was queued before, and all that is queued afterwards waits for
    /// both, also after an error or a panic. Waiting inside the second closure does not wait for
    /// the first, so put the long kernel first. If the first closure fails, the second is not run.
    ///
    /// Overlaps nest. The second side waits for the first where both use one
    /// [`HostBuffer`](crate::HostBuffer) or reach the same bytes past the borrow checker, and in a
    /// [capture](Self::capture).
    ///
    /// ```
    /// let stream = hip_rt::Device::new(0)?.stream()?;
    /// let mut buffer = stream.zeros::<u32>(4)?;
    /// let (mut left, mut right) = buffer.split_at_mut(2)?;
    /// stream.overlap(|_| left.fill(1), |_| right.fill(2))?;
    /// assert_eq!(buffer.to_vec()?, [1, 1, 2, 2]);
    /// # Ok::<(), hip_rt::Error>(())
    /// ```
    #[track_caller]
    pub fn overlap<A, B>(
        &self,
        first: impl FnOnce(&Stream) -> Result<A>,
        second: impl FnOnce(&Stream) -> Result<B>,
    ) -> Result<(A, B)> {
        self.try_overlap(first, second)
    }

    /// [`overlap`](Self::overlap), with the caller's own error type.
    #[track_caller]
    pub fn try_overlap<A, B, E: From<Error>>(
        &self,
        first: impl FnOnce(&Stream) -> Result<A, E>,
        second: impl FnOnce(&Stream) -> Result<B, E>,
    ) -> Result<(A, B), E> {
        let mut fork = Error::of(Fork::begin(&self.0))?;
        let a = first(self)?;
        Error::of(fork.turn())?;
        let b = second(self)?;
        Error::of(fork.join())?;
        Ok((a, b))
    }

    /// An [`overlap`](Self::overlap) with a side for each item. Up to eight run at once, and further
    /// ones queue behind those. It stops at the first error.
    ///
    /// ```
    /// let stream = hip_rt::Device::new(0)?.stream()?;
    /// let mut buffer = stream.zeros::<u32>(5)?;
    /// stream.overlap_each(buffer.chunks_mut(2)?.zip(1..), |(mut part, value)| part.fill(value))?;
    /// assert_eq!(buffer.to_vec()?, [1, 1, 2, 2, 3]);
    /// # Ok::<(), hip_rt::Error>(())
    /// ```
    #[track_caller]
    pub fn overlap_each<I: IntoIterator, R>(
        &self,
        items: I,
        side: impl FnMut(I::Item) -> Result<R>,
    ) -> Result<Vec<R>> {
        self.try_overlap_each(items, side)
    }

    /// [`overlap_each`](Self::overlap_each), with the caller's own error type.
    #[track_caller]
    pub fn try_overlap_each<I: IntoIterator, R, E: From<Error>>(
        &self,
        items: I,
        mut side: impl FnMut(I::Item) -> Result<R, E>,
    ) -> Result<Vec<R>, E> {
        let (mut fork, mut results) = (Error::of(Fork::begin(&self.0))?, Vec::new());
        for item in items {
            if !results.is_empty() {
                Error::of(fork.turn())?;
            }
            results.push(side(item)?);
        }
        Error::of(fork.join())?;
        Ok(results)
    }

    /// Captures the work that `queue` puts on this stream, without running it.
    ///
    /// Launches, fills and copies between this stream's buffers, pinned ones included, can be
    /// captured, and buffers can be made and dropped.
    ///
    /// **Addresses and scalars are frozen.** A replay repeats the captured calls and not the
    /// closure, so it does not see a later `mem::swap` of two buffers, nor a new value of a
    /// variable. Keep a value that changes in a buffer of one element. For a loop that swaps two
    /// buffers, capture two steps, after which each is back in its role:
    ///
    /// ```
    /// # use hip_rt::{DeviceSlice, Result};
    /// fn shift(new: &mut DeviceSlice<u8>, old: &DeviceSlice<u8>) -> Result<()> {
    ///     new.slice_mut(..1)?.fill(0)?;
    ///     new.slice_mut(1..)?.copy_from(&*old.slice(..5)?)
    /// }
    ///
    /// let stream = hip_rt::Device::new(0)?.stream()?;
    /// let (mut a, mut b) = (stream.upload(&[1, 0, 0, 0, 0, 0])?, stream.zeros(6)?);
    /// let two_steps = stream.capture(|_| {
    ///     shift(&mut b, &a)?;
    ///     shift(&mut a, &b)
    /// })?;
    /// two_steps.replay()?;
    /// two_steps.replay()?;
    /// assert_eq!(a.to_vec()?, [0, 0, 0, 0, 1, 0]);
    /// # Ok::<(), hip_rt::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Inside `queue`, what needs the host's part fails, such as a wait or a copy to a plain
    /// slice. So does any use of the stream by another thread meanwhile.
    #[track_caller]
    #[doc(alias = "hipStreamBeginCapture")]
    pub fn capture(&self, queue: impl FnOnce(&Stream) -> Result<()>) -> Result<Graph> {
        self.try_capture(queue)
    }

    /// [`capture`](Self::capture), with the caller's own error type.
    #[track_caller]
    pub fn try_capture<E: From<Error>>(
        &self,
        queue: impl FnOnce(&Stream) -> Result<(), E>,
    ) -> Result<Graph, E> {
        let capturing = Error::of(Capturing::begin(&self.0))?;
        queue(self)?;
        Ok(Graph(Error::of(capturing.finish())?))
    }
}

/// # Other libraries' work
impl Stream {
    /// Lets `work` queue anything on this stream, by raw HIP calls or through a library, as safely
    /// ordered as a launch with these [arrays](Arrays). It is right inside overlaps and captures.
    ///
    /// `work` gets the [`Submission`], which has the `hipStream_t`, and the arrays' pointers. The
    /// device is selected and nothing is locked, so it may call hip-rt. Whatever it has queued is
    /// taken into account, even if it fails or panics. No other thread's graph changes the arrays
    /// meanwhile, so several launches that must see the same input can go inside it.
    ///
    /// ```
    /// use hip_rt::{Device, Status, sys};
    ///
    /// let stream = Device::new(0)?.stream()?;
    /// let mut bytes = stream.zeros::<u8>(8)?;
    /// stream.submit(&mut bytes, |submission, bytes| {
    ///     // SAFETY: the buffer has eight bytes, and is submitted for writing.
    ///     let status = unsafe { sys::hipMemsetAsync(bytes.cast(), 7, 8, submission.raw()) };
    ///     Status(status).check("hipMemsetAsync")
    /// })?;
    /// assert_eq!(bytes.to_vec()?, [7; 8]);
    /// # Ok::<(), hip_rt::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `work`. It is not run if an array belongs to another stream or the host holds it,
    /// or if another thread is capturing.
    #[track_caller]
    pub fn submit<'a, A: Arrays<'a>, R, E: From<Error>>(
        &self,
        arrays: A,
        work: impl FnOnce(&Submission<'_>, A::Pointers) -> Result<R, E>,
    ) -> Result<R, E> {
        let mut args = Vec::new();
        let pointers = arrays.declare(&mut args);
        self.submit_args(&args, |submission| work(submission, pointers))?
    }

    /// [`submit`](Self::submit) on several streams as one step, as a group of collectives needs.
    /// The streams may be of any devices, none of which is [selected](Submission::select), and one
    /// may appear twice. `work` gets a submission and pointers for each part, in order.
    ///
    /// # Errors
    ///
    /// As for `submit`. If one stream refuses, nothing happens on any.
    #[track_caller]
    pub fn submit_all<'a, 's, A: Arrays<'a>, R, E: From<Error>>(
        parts: impl IntoIterator<Item = (&'s Stream, A)>,
        work: impl FnOnce(Vec<(&Submission<'_>, A::Pointers)>) -> Result<R, E>,
    ) -> Result<R, E> {
        let (mut args, mut ranges, mut pointers) = (Vec::new(), Vec::new(), Vec::new());
        for (stream, arrays) in parts {
            let start = args.len();
            pointers.push(arrays.declare(&mut args));
            ranges.push((&stream.0, start..args.len()));
        }
        let parts = ranges.into_iter().map(|(stream, range)| (stream, Arg::uses(&args[range])));
        let submitted = submit_all(Mode::Capturable, parts, |targets| {
            let submissions = Vec::from_iter(targets.iter().map(|target| Submission::new(target)));
            work(submissions.iter().zip(pointers).collect())
        });
        Arg::blame(&args, submitted)?
    }

    /// [`submit`](Self::submit), for a closure that takes only the `hipStream_t`, and has the
    /// addresses of `args` from [`as_ptr`](crate::DeviceArray::as_ptr).
    #[track_caller]
    pub fn with_raw<R>(&self, args: &[Arg<'_>], queue: impl FnOnce(hipStream_t) -> R) -> Result<R> {
        self.submit_args(args, |submission| queue(submission.raw()))
    }

    #[track_caller]
    fn submit_args<R>(
        &self,
        args: &[Arg<'_>],
        work: impl FnOnce(&Submission<'_>) -> R,
    ) -> Result<R> {
        let _selected = self.0.device.ordinal.select()?;
        let work = |target: &Target<'_>| work(&Submission::new(target));
        Arg::blame(args, submit(&self.0, Mode::Capturable, Arg::uses(args), work))
    }

    /// Declares that work on this stream has gone wrong in a way that the runtime cannot see, as
    /// when a collective is aborted. From now on its waits and its new work fail with
    /// [`Cause::Unavailable`](crate::Cause::Unavailable) and the first such `reason`. It never
    /// blocks, so a watchdog's thread can call it.
    pub fn fail(&self, reason: impl AsRef<str>) {
        self.0.fail(reason.as_ref());
    }

    /// The `hipStream_t` of the work outside overlaps and captures, valid while the stream lives.
    ///
    /// It is for asking about the stream, or for naming it to a profiler. Do not queue work on it
    /// or bind a library's handle to it: the sides of an overlap and captures use others, so that
    /// work would race or be missing from a graph. Use [`submit`](Self::submit), and keep the
    /// handle as a [state](Submission::state).
    pub fn as_raw(&self) -> hipStream_t {
        self.0.raw(0).hip.handle
    }

    /// Uses another library's stream. hip-rt waits for it at the end, and does not destroy it.
    /// Overlaps and captures still have streams of their own, which [`submit`](Self::submit) gives.
    ///
    /// # Safety
    ///
    /// `raw` is a stream of `device` and not a per-thread one. Until this stream and all its
    /// buffers, events and graphs are gone, `raw` is neither destroyed nor put into capture.
    #[track_caller]
    pub unsafe fn from_raw(device: Device, raw: hipStream_t) -> Result<Self> {
        // SAFETY: the caller's promise.
        let (hip, priority) = unsafe { raw::stream::Stream::borrow(device.0.ordinal, raw) }?;
        Ok(Self(engine::stream::Stream::new(RawStream::of(device.0, hip), priority)))
    }
}

impl PartialEq for Stream {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Stream {}

impl Hash for Stream {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id().hash(state);
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("device", &self.device()).finish_non_exhaustive()
    }
}
