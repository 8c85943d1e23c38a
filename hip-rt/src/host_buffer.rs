use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::allocation::{Allocation, Storage};
use crate::array::derefs_to_array;
use crate::error::Step;
use crate::fence::{Borrow, HostMemory};
use crate::pages::HostKind;
use crate::span::bytes_of;
use crate::{Buffer, Pod, Result, Stream};

/// Memory that both the host and the device reach: [pinned](Stream::pinned) or
/// [managed](Stream::managed). It dereferences to [`DeviceSlice`](crate::DeviceSlice), so it can
/// be a side of an asynchronous copy or a kernel's argument.
///
/// The buffer owns a fence that follows the work queued on it. The host gets at the elements
/// through [`read`](Self::read) and [`write`](Self::write), which wait for that fence alone.
/// Dropping the buffer waits for the whole device, as `hipHostFree` does.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let mut pinned = stream.pinned::<f32>(3)?;
/// let mut buffer = stream.zeros::<f32>(3)?;
/// pinned.write()?.fill(1.0);
/// buffer.copy_from(&pinned)?; // returns at once
/// pinned.write()?.fill(2.0); // waits for the copy
/// assert_eq!(buffer.to_vec()?, [1.0; 3]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct HostBuffer<T> {
    buffer: Buffer<T>,
}

derefs_to_array!(mut [T] HostBuffer<T>, 1, buffer.owned.region);

impl Stream {
    /// New page-locked host memory, all zeros. Copies to and from it run at the speed of the bus
    /// while the host goes on. It is slow to allocate and to free, so keep it.
    #[track_caller]
    pub fn pinned<T: Pod>(&self, len: usize) -> Result<HostBuffer<T>> {
        Ok(HostBuffer::new(self, HostKind::Pinned, len)?)
    }

    /// New managed memory, all zeros. Cards that can, migrate it to whoever touches it; AMD cards
    /// without XNACK leave it on the host.
    #[track_caller]
    pub fn managed<T: Pod>(&self, len: usize) -> Result<HostBuffer<T>> {
        Ok(HostBuffer::new(self, HostKind::Managed, len)?)
    }
}

impl<T: Pod> HostBuffer<T> {
    /// Waits for the work queued on the buffer, and lends its elements.
    #[track_caller]
    pub fn read(&self) -> Result<HostRef<'_, T>> {
        Ok(self.lend(false)?)
    }

    /// Waits for the work queued on the buffer, and lends its elements for writing.
    #[track_caller]
    pub fn write(&mut self) -> Result<HostRefMut<'_, T>> {
        Ok(HostRefMut(self.lend(true)?, PhantomData))
    }

    /// Hands the buffer to another stream, as [`Buffer::move_to`] does.
    #[track_caller]
    pub fn move_to(&mut self, stream: &Stream) -> Result<()> {
        self.buffer.move_to(stream)
    }

    fn new(stream: &Stream, kind: HostKind, len: usize) -> Step<Self> {
        let bytes = bytes_of::<T>(len)?;
        let memory = HostMemory::new(stream.device(), kind, bytes)?;
        let allocation =
            Allocation::new(stream, memory.pages.address, bytes, Storage::Host(memory));
        Ok(Self { buffer: Buffer::new(allocation) })
    }

    fn lend(&self, writes: bool) -> Step<HostRef<'_, T>> {
        let memory = self.region().allocation().host().expect("a host buffer has host memory");
        let queue = self.stream().live_queue()?;
        let borrow = memory.borrow(writes);
        drop(queue);
        memory.wait()?;
        Ok(HostRef { elements: memory.pages.elements(self.len()), _borrow: borrow })
    }
}

/// The elements of a [`HostBuffer`], lent to the host for reading.
pub struct HostRef<'a, T> {
    /// Not a reference, which would have to stay valid after the borrow ends in `Drop`.
    elements: NonNull<[T]>,
    _borrow: Borrow<'a>,
}

// SAFETY: it stands for a `&[T]`, or in a `HostRefMut` for the `&mut [T]` named there.
unsafe impl<T: Sync> Send for HostRef<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for HostRef<'_, T> {}

/// The elements of a [`HostBuffer`], lent to the host for writing.
pub struct HostRefMut<'a, T>(HostRef<'a, T>, PhantomData<&'a mut [T]>);

impl<T> Deref for HostRef<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the device is done, and the borrow keeps new work from writing.
        unsafe { self.elements.as_ref() }
    }
}

impl<T> Deref for HostRefMut<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for HostRefMut<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the device is done, and the borrow keeps out all new work and other guards.
        unsafe { self.0.elements.as_mut() }
    }
}

impl<T: fmt::Debug> fmt::Debug for HostRef<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: fmt::Debug> fmt::Debug for HostRefMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
