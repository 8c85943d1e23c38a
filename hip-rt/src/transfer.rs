//! Copies between device arrays and ordinary host memory. Each is over when it returns, so
//! nothing can touch or free the host's side in flight.

use std::io;
use std::mem::MaybeUninit;

use crate::array::cannot_copy;
use crate::copy::{self, End};
use crate::error::Step;
use crate::lane::Handle;
use crate::pieces::Pieces;
use crate::region::Access;
use crate::span::Span;
use crate::staging::{CHUNK, Crew, LONG_DOWNLOAD, LONG_UPLOAD};
use crate::{Cause, DeviceArray, Pod, Result};

impl<T: Pod, const D: usize> DeviceArray<T, D> {
    /// Copies a slice of the same length, row by row for a matrix, and waits for the copy.
    #[track_caller]
    pub fn copy_from_host(&mut self, host: &[T]) -> Result<()> {
        if host.len() != self.len() {
            return Err(cannot_copy(host.len(), self.len()).into());
        }
        let (lane, device) = self.begin(Access::Write)?;
        let bytes: &[u8] = bytemuck::cast_slice(host);
        // SAFETY: the array is ours to write, the sizes match, and both ways wait for the copy.
        Ok(unsafe {
            match Self::crew_from(LONG_UPLOAD, lane, device) {
                Some(crew) => crew.upload(|offset, chunk| {
                    chunk.copy_from_slice(&bytes[offset..][..chunk.len()]);
                    Ok(())
                }),
                None => direct(lane, device, host_end(device.span, host.as_ptr())),
            }
        }?)
    }

    /// Waits for the work queued so far, and copies the elements into a slice of the same length.
    #[track_caller]
    pub fn copy_to_host(&self, host: &mut [T]) -> Result<()> {
        if host.len() != self.len() {
            return Err(cannot_copy(self.len(), host.len()).into());
        }
        // SAFETY: the slice has room, and any bytes are valid elements.
        Ok(unsafe { self.download(host.as_mut_ptr()) }?)
    }

    /// Waits for the work queued so far, and copies the elements into a new vector.
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut vector = Vec::new();
        let no_memory = |error| Cause::Io(io::Error::new(io::ErrorKind::OutOfMemory, error));
        vector.try_reserve_exact(self.len()).map_err(no_memory)?;
        ask_for_huge_pages(vector.spare_capacity_mut());
        // SAFETY: the vector has room, and a download that succeeds has written every element.
        unsafe {
            self.download(vector.as_mut_ptr())?;
            vector.set_len(self.len());
        }
        Ok(vector)
    }

    /// Uploads elements that `fill` produces, with no copy of the whole on the host.
    ///
    /// `fill` gets the index of an element and a chunk to overwrite with the elements from there
    /// on. It is called from several threads, in no fixed order, while earlier chunks are on the
    /// bus. With [`read_exact_at`](std::os::unix::fs::FileExt::read_exact_at), that is the fast
    /// way to load a file. After an error, the array holds a mixture of old and new elements.
    ///
    /// ```
    /// let stream = hip_rt::Device::new(0)?.stream()?;
    /// let mut squares = stream.zeros::<usize>(4)?;
    /// squares.upload_with(|first, chunk| {
    ///     (first..).zip(chunk).for_each(|(i, square)| *square = i * i);
    ///     Ok(())
    /// })?;
    /// assert_eq!(squares.to_vec()?, [0, 1, 4, 9]);
    /// # Ok::<(), hip_rt::Error>(())
    /// ```
    #[track_caller]
    pub fn upload_with(
        &mut self,
        fill: impl Fn(usize, &mut [T]) -> io::Result<()> + Sync,
    ) -> Result<()> {
        let (lane, device) = self.begin(Access::Write)?;
        let size = size_of::<T>();
        if let Some(crew) = lane.device.0.staging.crew(lane, device, size) {
            let fill = |offset: usize, chunk: &mut [u8]| {
                Ok(fill(offset / size, bytemuck::cast_slice_mut(chunk))?)
            };
            // SAFETY: the array is ours to write.
            return Ok(unsafe { crew.upload(fill) }?);
        }
        let (pieces, mut chunk) = (Pieces::new(device.span, size, CHUNK), Vec::new());
        for (offset, piece) in (0..pieces.count()).map(|index| pieces.get(index)) {
            chunk.resize(piece.bytes() / size, T::zeroed());
            fill(offset / size, &mut chunk).map_err(Cause::Io)?;
            // SAFETY: the piece is ours to write, and the chunk has its size.
            unsafe { direct(lane, device.with(piece), host_end(piece, chunk.as_ptr())) }?;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// `host` has room for the elements, and nothing else uses it meanwhile.
    unsafe fn download(&self, host: *mut T) -> Step {
        let (lane, device) = self.begin(Access::Read)?;
        let (host, bytes) = (host_end(device.span, host), device.span.bytes());
        // SAFETY: the caller's promise; the pages have room, and this waits for the copy.
        let short = lane.device.0.staging.short_download(lane.device, bytes, |pages| unsafe {
            direct(lane, host_end(device.span, pages.address), device)?;
            host.span.address.copy_from_nonoverlapping(pages.address, bytes);
            Ok(())
        });
        if let Some(copied) = short {
            return copied;
        }
        // SAFETY: the caller's promise; the pieces are apart, and both ways wait for the copy.
        unsafe {
            match Self::crew_from(LONG_DOWNLOAD, lane, device) {
                Some(crew) => crew.download(|offset, chunk| {
                    let Span { address, .. } = { host }.span;
                    address
                        .byte_add(offset)
                        .copy_from_nonoverlapping(chunk.as_ptr().cast(), chunk.len());
                }),
                None => direct(lane, host, device),
            }
        }
    }

    fn begin(&self, access: Access) -> Step<(Handle, End)> {
        Ok((self.stream().lane_for([self.region().used(access)])?, self.region().into()))
    }

    /// The threads for a plain copy of at least `bytes`.
    fn crew_from(bytes: usize, lane: Handle, device: End) -> Option<Crew<'static>> {
        let staging = &lane.device.0.staging;
        let suits = device.span.bytes() >= bytes && staging.suits_long_copies();
        suits.then(|| staging.crew(lane, device, size_of::<T>()))?
    }
}

fn host_end<T>(shape: Span, first: *const T) -> End {
    End::host(shape.packed_at(first.cast_mut().cast()))
}

/// Copies by the vendor's path. It may return early, for a slice that is pinned or small, so this
/// waits.
///
/// # Safety
///
/// As for [`copy::copy`], until this returns.
unsafe fn direct(lane: Handle, to: End, from: End) -> Step {
    // SAFETY: the caller's promise.
    lane.device.run(|| unsafe { copy::copy(lane, to, from) }.and(lane.finish_selected()))
}

/// A download into fresh memory is otherwise spent on one page fault for each 4 KiB.
fn ask_for_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skip = start.align_offset(HUGE_PAGE);
    let bytes = size_of_val(memory).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies inside `memory`, and the advice changes no contents.
        unsafe { libc::madvise(start.add(skip).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}
