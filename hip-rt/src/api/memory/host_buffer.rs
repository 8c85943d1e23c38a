use super::array::derefs_to_array;
use crate::engine::allocate;
use crate::raw::memory::Kind;
use crate::raw::span::bytes_of;
use crate::{Buffer, HostRef, HostRefMut, Pod, Result, Stream, raw};

/// Memory that both the host and the device reach: [pinned](Stream::pinned) or
/// [managed](Stream::managed). It dereferences to [`DeviceSlice`](crate::DeviceSlice), so it can
/// be a side of an asynchronous copy or a kernel's argument.
///
/// The buffer owns a fence that follows the work queued on it. The host gets at the elements
/// through [`read`](Self::read) and [`write`](Self::write), which wait for that fence alone.
/// Dropping the buffer does not wait: its memory is reused or freed only after its work.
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

impl<T: Pod> HostBuffer<T> {
    pub(crate) fn new(stream: &Stream, kind: Kind, len: usize) -> raw::Result<Self> {
        Ok(Self { buffer: Buffer::new(allocate::on_host(&stream.0, kind, bytes_of::<T>(len)?)?) })
    }

    /// Waits for the work queued on the buffer, and lends its elements.
    #[track_caller]
    pub fn read(&self) -> Result<HostRef<'_, T>> {
        Ok(HostRef::new(self)?)
    }

    /// Waits for the work queued on the buffer, and lends its elements for writing.
    #[track_caller]
    pub fn write(&mut self) -> Result<HostRefMut<'_, T>> {
        Ok(HostRefMut::new(self)?)
    }

    /// Hands the buffer to another stream, as [`Buffer::move_to`] does.
    #[track_caller]
    pub fn move_to(&mut self, stream: &Stream) -> Result<()> {
        self.buffer.move_to(stream)
    }
}
