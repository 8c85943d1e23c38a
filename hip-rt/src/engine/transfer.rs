//! Copies between device arrays and ordinary host memory. Each is over when it returns, so
//! nothing can touch or free the host's side in flight.

use std::mem::MaybeUninit;

use bytemuck::Pod;

use super::pieces::Pieces;
use super::region::{Access, Region};
use super::staging::{CHUNK, Transfer};
use super::submit::{Mode, Target, submit};
use crate::raw::Result;
use crate::raw::copy::End;
use crate::raw::span::Span;

/// Below these sizes, waking the threads costs more than they gain. The driver uploads quickly
/// for as long as the source fits the host's cache.
const LONG_UPLOAD: usize = 24 << 20;
const LONG_DOWNLOAD: usize = 4 << 20;
/// Up to this size, a download is quicker through one pinned chunk than through the driver's own.
const SHORT_DOWNLOAD: usize = 1 << 20;

/// `host` must have the region's size.
pub fn upload<T: Pod>(region: &Region, host: &[T]) -> Result {
    let bytes: &[u8] = bytemuck::cast_slice(host);
    assert_eq!(bytes.len(), region.span.bytes());
    // SAFETY: the region is submitted, the sizes match, and both ways wait for the copy.
    with(region, Access::Write, |target| unsafe {
        match staged_from::<T>(LONG_UPLOAD, target, region) {
            Some(transfer) => transfer.upload(|offset, chunk| {
                chunk.copy_from_slice(&bytes[offset..][..chunk.len()]);
                Ok(())
            }),
            None => direct(target, region.end(), packed(region.span, host.as_ptr())),
        }
    })
}

/// Uploads what `fill` writes into chunks of zeros, given the index of their first element.
pub fn upload_with<T: Pod>(
    region: &Region,
    fill: impl Fn(usize, &mut [T]) -> Result + Sync,
) -> Result {
    let fill = |offset: usize, chunk: &mut [u8]| {
        // The chunk holds another transfer's data, or another piece's.
        chunk.fill(0);
        fill(offset / size_of::<T>(), bytemuck::cast_slice_mut(chunk))
    };
    with(region, Access::Write, |target| {
        if let Some(transfer) = staged::<T>(target, region) {
            // SAFETY: the region is submitted.
            return unsafe { transfer.upload(fill) };
        }
        let pieces = Pieces::new(region.span, size_of::<T>(), CHUNK);
        let longest = region.span.bytes().min(CHUNK.max(size_of::<T>()));
        let mut chunk = bytemuck::zeroed_vec::<T>(longest / size_of::<T>());
        (0..pieces.count()).map(|index| pieces.get(index)).try_for_each(|(offset, piece)| {
            fill(offset, &mut bytemuck::cast_slice_mut(&mut chunk)[..piece.bytes()])?;
            // SAFETY: the piece is in the submitted region, and the chunk holds as much.
            unsafe { direct(target, region.end().with(piece), packed(piece, chunk.as_ptr())) }
        })
    })
}

/// Writes every element of `host`, which must have the region's size, or fails.
pub fn download<T: Pod>(region: &Region, host: &mut [MaybeUninit<T>]) -> Result {
    let (span, device, bytes) = (region.span, region.stream().device, region.span.bytes());
    assert_eq!(size_of_val(host), bytes);
    let host = packed(span, host.as_mut_ptr());
    let deliver = |offset: usize, chunk: &[u8]| {
        let Span { address, .. } = { host }.span;
        // SAFETY: the pieces lie apart, and inside the slice.
        unsafe {
            address.byte_add(offset).copy_from_nonoverlapping(chunk.as_ptr().cast(), chunk.len())
        }
    };
    // SAFETY: the region is submitted, each destination has room, and each way waits for the copy.
    with(region, Access::Read, |target| unsafe {
        if (1..=SHORT_DOWNLOAD).contains(&bytes) && device.staging.is_enabled() {
            if let Some(mut slot) = device.staging.idle().next() {
                let chunk = slot.chunk(device.ordinal)?;
                direct(target, packed(span, chunk.address), region.end())?;
                deliver(0, chunk.head(bytes).as_ref());
                return Ok(());
            }
        }
        match staged_from::<T>(LONG_DOWNLOAD, target, region) {
            Some(transfer) => transfer.download(deliver),
            None => direct(target, host, region.end()),
        }
    })
}

fn with(region: &Region, access: Access, copy: impl FnOnce(&Target<'_>) -> Result) -> Result {
    submit(region.stream(), Mode::Transfer, [region.used(access)], copy)?
}

fn staged<'a, T>(target: &'a Target<'_>, region: &Region) -> Option<Transfer<'a>> {
    let device = target.stream.device;
    device.staging.begin(&target.raw().hip, &device.events, region.end(), size_of::<T>())
}

/// The threads for a plain copy of at least `bytes`.
fn staged_from<'a, T>(
    bytes: usize,
    target: &'a Target<'_>,
    region: &Region,
) -> Option<Transfer<'a>> {
    if region.span.bytes() < bytes || !target.stream.device.staging.suits_long_copies() {
        return None;
    }
    staged::<T>(target, region)
}

fn packed<T>(shape: Span, first: *const T) -> End {
    End::host(shape.packed_at(first.cast_mut().cast()))
}

/// Copies by the vendor's path. It may return early, for a slice that is pinned or small, so this
/// waits.
///
/// # Safety
///
/// As for [`Queue::copy`](crate::raw::copy::Queue::copy), until this returns.
unsafe fn direct(target: &Target<'_>, to: End, from: End) -> Result {
    // SAFETY: the caller's promise.
    unsafe { target.queue().copy(to, from) }.and(target.raw().hip.finish())
}

/// A download into fresh memory is otherwise spent on one page fault for each 4 KiB.
pub fn ask_for_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skip = start.align_offset(HUGE_PAGE);
    let bytes = size_of_val(memory).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies inside `memory`, and the advice changes no contents.
        unsafe { libc::madvise(start.add(skip).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}
