//! Copies and fills of spans, as HIP calls on a lane whose device is selected.

use std::ffi::c_int;
use std::iter;
use std::ops::Range;

use hip_sys::hipMemcpyKind;

use crate::Device;
use crate::error::Step;

use crate::lane::Handle;
use crate::pages::HostKind;
use crate::region::Region;
use crate::span::Span;

/// The largest pitch that the 2-D calls take on every platform.
const MAX_PITCH: usize = i32::MAX as usize;

#[derive(Clone, Copy)]
pub(crate) enum Side {
    Host,
    /// Managed memory too: under `hipMemcpyDefault`, HIP 5.7 adds a 2-D copy's offset twice.
    Device,
}

/// One end of a copy.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub span: Span,
    pub side: Side,
}

impl End {
    pub fn host(span: Span) -> Self {
        Self { span, side: Side::Host }
    }

    pub fn with(self, span: Span) -> Self {
        Self { span, ..self }
    }
}

impl From<&Region> for End {
    fn from(region: &Region) -> Self {
        let side = match region.allocation().host().map(|memory| memory.pages.kind) {
            None | Some(HostKind::Managed) => Side::Device,
            Some(HostKind::Pinned) => Side::Host,
        };
        Self { span: region.span, side }
    }
}

/// Queues a copy.
///
/// # Safety
///
/// The ends have one shape and share no byte. Until the copy has run, they stay valid, and
/// nothing out of the lane's order writes either or reads `to`.
pub(crate) unsafe fn copy(lane: Handle, to: End, from: End) -> Step {
    let kind = match (from.side, to.side) {
        (Side::Host, Side::Host) => hipMemcpyKind::hipMemcpyHostToHost,
        (Side::Host, Side::Device) => hipMemcpyKind::hipMemcpyHostToDevice,
        (Side::Device, Side::Host) => hipMemcpyKind::hipMemcpyDeviceToHost,
        (Side::Device, Side::Device) => hipMemcpyKind::hipMemcpyDeviceToDevice,
    };
    batches(to.span, from.span.pitch).try_for_each(|rows| {
        let (to, from) = (to.span.row_block(rows.clone()), from.span.row_block(rows));
        let Span { address, width, rows, pitch } = to;
        // SAFETY: the caller's promise.
        unsafe {
            if to.as_line().and(from.as_line()).is_some() {
                call!(hipMemcpyAsync(address, from.address, to.bytes(), kind, lane.raw))
            } else {
                let (source, step) = (from.address, from.pitch);
                call!(hipMemcpy2DAsync(address, pitch, source, step, width, rows, kind, lane.raw))
            }
        }
    })
}

/// Queues a copy of one line from the memory of `source`.
///
/// # Safety
///
/// As for [`copy`].
pub(crate) unsafe fn peer(lane: Handle, to: End, from: End, source: Device) -> Step {
    let (here, there, bytes) = (lane.device.0.ordinal, source.0.ordinal, to.span.bytes());
    // SAFETY: the caller's promise.
    lane.device.run(|| unsafe {
        if here == there || bytes == 0 {
            return copy(lane, to, from);
        }
        call!(hipMemcpyPeerAsync(to.span.address, here, from.span.address, there, bytes, lane.raw))
    })
}

/// Queues filling each row with repeats of `pattern`, by calls that a graph can capture.
///
/// The first row is set, and copied to the others. ROCm's `hipMemset2DAsync` sets only one row of
/// pinned memory, and fails in captures.
///
/// # Safety
///
/// As for the `to` of [`copy`], and each row is a whole number of patterns.
pub(crate) unsafe fn fill(lane: Handle, target: End, pattern: &[u8]) -> Step {
    let span = target.span.as_line().unwrap_or(target.span);
    if span.bytes() == 0 {
        return Ok(());
    }
    let repeats_every = |period| pattern.chunks(period).all(|part| part == &pattern[..period]);
    let in_first_row = |bytes| span.block(0..1, bytes);
    // SAFETY: every span below is a part of the caller's, and those of a copy are apart.
    unsafe {
        let copy = |to, from| copy(lane, target.with(to), target.with(from));
        let set = |line: Span, byte: u8| {
            call!(hipMemsetAsync(line.address, byte.into(), line.width, lane.raw))
        };
        match pattern.first_chunk() {
            _ if repeats_every(1) => set(in_first_row(0..span.width), pattern[0])?,
            Some(&word) if repeats_every(4) && span.address.cast::<u32>().is_aligned() => {
                let word = c_int::from_ne_bytes(word);
                call!(hipMemsetD32Async(span.address, word, span.width / 4, lane.raw))?;
            }
            _ => {
                let mut start = 0;
                for run in pattern.chunk_by(u8::eq) {
                    set(in_first_row(start..start + run.len()), run[0])?;
                    start += run.len();
                }
                for next in doublings(pattern.len(), span.width) {
                    copy(in_first_row(next.clone()), in_first_row(0..next.len()))?;
                }
            }
        }
        doublings(1, span.rows)
            .try_for_each(|next| copy(span.row_block(next.clone()), span.row_block(0..next.len())))
    }
}

/// The rows that one call can take: all of them, unless a pitch is too large.
fn batches(span: Span, other_pitch: usize) -> impl Iterator<Item = Range<usize>> {
    let rows = if span.width == 0 { 0 } else { span.rows };
    let step = if span.pitch.max(other_pitch) > MAX_PITCH { 1 } else { rows.max(1) };
    (0..rows).step_by(step).map(move |start| start..start + step)
}

/// The ranges that grow `0..done` to `0..total`, each no longer than all before it.
fn doublings(done: usize, total: usize) -> impl Iterator<Item = Range<usize>> {
    let after = move |done: usize| (done < total).then(|| done..total.min(2 * done));
    iter::successors(after(done), move |last| after(last.end))
}
