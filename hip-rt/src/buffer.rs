use std::marker::PhantomData;
use std::ptr;
use std::sync::Arc;

use crate::allocation::{Allocation, Storage};
use crate::array::derefs_to_array;
use crate::cache::Block;
use crate::error::Step;
use crate::queue::Queue;
use crate::region::{Access, Owned, Region};
use crate::span::{Span, bytes_of};
use crate::{Cause, Pod, Result, Stream, copy};

/// Rows of a pitched buffer start at multiples of this many bytes, as with `hipMallocPitch`.
const ROW_ALIGNMENT: usize = 256;

/// Device memory that belongs to one [`Stream`]: a vector, or with `D` = 2 a pitched matrix. It
/// dereferences to [`DeviceArray`](crate::DeviceArray), which has the copies and views.
///
/// Dropping it does not wait, even while work uses it: the memory goes to a cache, and only work
/// queued behind that use can have it next.
///
/// ```
/// let device = hip_rt::Device::new(0)?;
/// let (first, second) = (device.stream()?, device.stream()?);
/// let mut buffer = first.upload(&[1, 2, 3])?;
/// let mut copy = second.zeros::<i32>(3)?;
/// assert!(copy.copy_from(&buffer).is_err());
/// buffer.move_to(&second)?;
/// copy.copy_from(&buffer)?;
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct Buffer<T, const D: usize = 1> {
    pub(crate) owned: Owned,
    element: PhantomData<T>,
}

derefs_to_array!(mut [T, const D: usize] Buffer<T, D>, D, owned.region);

impl<T, const D: usize> Buffer<T, D> {
    pub(crate) fn new(allocation: Arc<Allocation>) -> Self {
        Self { owned: Owned::new(allocation), element: PhantomData }
    }

    /// Frees a new buffer's block, where the cache would take its contents on trust.
    fn discard(mut self) {
        if let Some(allocation) = Arc::get_mut(&mut self.owned.allocation) {
            allocation.storage = Storage::Device(None);
        }
    }

    /// Hands the buffer to another stream of its device. That stream's later work waits for all
    /// that the old one has queued; the host does not wait.
    #[track_caller]
    pub fn move_to(&mut self, stream: &Stream) -> Result<()> {
        let Owned { allocation, region } = &mut self.owned;
        if allocation.stream == *stream {
            return Ok(());
        }
        allocation.stream.device().must_be(stream.device())?;
        // The whole allocation moves, with the gaps of a matrix and the spare end of a block.
        let whole = region.with(allocation.span);
        let sides =
            [(whole.stream(), [whole.used(Access::Write)]), (stream, [whole.used(Access::Arrive)])];
        Stream::submit_pair(sides, |old, new| new.follow(old))?;
        let held = Cause::InUse("a graph holds the buffer, so it cannot move; drop the graph");
        Arc::get_mut(allocation).ok_or(held)?.stream = stream.clone();
        Ok(())
    }
}

impl Stream {
    /// A new buffer of zeros.
    #[track_caller]
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        // SAFETY: the fill comes before any read.
        let mut buffer = unsafe { self.uninit(len) }?;
        buffer.fill(T::zeroed())?;
        Ok(buffer)
    }

    /// A new buffer with a copy of `host`, which is free again on return.
    #[track_caller]
    pub fn upload<T: Pod>(&self, host: &[T]) -> Result<Buffer<T>> {
        // SAFETY: the copy comes before any read.
        let mut buffer = unsafe { self.uninit(host.len()) }?;
        buffer.copy_from_host(host)?;
        Ok(buffer)
    }

    /// A new matrix of zeros, with a pitch that aligns each row to 256 bytes.
    #[track_caller]
    pub fn zeros_2d<T: Pod>(&self, rows: usize, cols: usize) -> Result<Buffer<T, 2>> {
        let step = ROW_ALIGNMENT >> size_of::<T>().trailing_zeros().min(ROW_ALIGNMENT.ilog2());
        let pitch = cols.checked_next_multiple_of(step).ok_or(Cause::TooLarge)?;
        let (width, pitch_bytes) = (bytes_of::<T>(cols)?, bytes_of::<T>(pitch)?);
        let mut owned = self.zeros::<T>(rows.checked_mul(pitch).ok_or(Cause::TooLarge)?)?.owned;
        owned.region.span = Span { width, rows, pitch: pitch_bytes, ..owned.region.span };
        Ok(Buffer { owned, element: PhantomData })
    }

    /// A new buffer with unspecified contents. If the cache has a block for it, this makes no call
    /// to the driver, so it suits a kernel's scratch space.
    ///
    /// # Safety
    ///
    /// Each element must be written before it is read.
    #[track_caller]
    pub unsafe fn uninit<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        Ok(self.allocate(len, false)?)
    }

    /// A new buffer of zeros for kernels that count in it and reset it, as when the last block to
    /// finish completes a reduction. If the cache has one, this queues no fill.
    ///
    /// # Safety
    ///
    /// When the buffer is dropped, the work queued on it must leave every element zero.
    #[track_caller]
    pub unsafe fn counters(&self, len: usize) -> Result<Buffer<u32>> {
        Ok(self.allocate(len, true)?)
    }

    fn allocate<T>(&self, len: usize, counters: bool) -> Step<Buffer<T>> {
        let (bytes, device) = (bytes_of::<T>(len)?, self.device());
        if bytes == 0 {
            return Ok(Buffer::new(Allocation::new(
                self,
                ptr::null_mut(),
                0,
                Storage::Device(None),
            )));
        }
        let cached = device.0.cache.take(bytes, counters, self.place());
        let fresh = cached.is_none();
        let block = cached.map_or_else(|| Block::new(device, bytes, counters), Ok)?;
        let Block { address, bytes: all, .. } = block;
        let mut buffer =
            Buffer::new(Allocation::new(self, address, all, Storage::Device(Some(block))));
        buffer.owned.region.span = Span::line(address, bytes);
        match self.zero_at_once(buffer.region(), counters && fresh) {
            Ok(()) => Ok(buffer),
            Err(cause) => {
                buffer.discard();
                Err(cause)
            }
        }
    }

    /// Zeroes a new buffer if that is `needed`, and in a capture: a captured fill runs only on
    /// replay, and the buffer can be read before that.
    fn zero_at_once(&self, region: &Region, needed: bool) -> Step {
        let Queue { lanes, forks, capture } = &mut *self.lock_queue()?;
        if !needed && capture.is_none() {
            return Ok(());
        }
        let lane = forks.admit(lanes, [region.used(Access::Write)])?.handle;
        // SAFETY: the block is ours, and this stream's order covers its earlier uses.
        lane.device.run(|| unsafe { copy::fill(lane, region.into(), &[0]) })
    }
}
