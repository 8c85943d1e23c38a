//! Copies and memsets, in the forms that every release gets right.

use std::ffi::c_int;

use hip_sys::hipMemcpyKind;

use super::call::Ordinal;
use super::cause::Result;
use super::memory::Kind;
use super::span::Span;
use super::stream::Stream;

/// The largest pitch that the 2-D calls take on every platform.
const MAX_PITCH: usize = i32::MAX as usize;

/// One end of a copy.
#[derive(Clone, Copy)]
pub struct End {
    pub span: Span,
    pub kind: Kind,
}

impl End {
    pub fn host(span: Span) -> Self {
        Self { span, kind: Kind::Host }
    }

    pub fn with(self, span: Span) -> Self {
        Self { span, ..self }
    }
}

/// The stream that a copy goes to.
#[derive(Clone, Copy)]
pub struct Queue<'a> {
    pub stream: &'a Stream,
    pub capturing: bool,
}

/// Whether the faults of AMD's runtime must be avoided. hip-cpu can imitate them.
fn like_amd() -> bool {
    hip_sys::PLATFORM != "nvidia"
}

impl Queue<'_> {
    /// Queues a copy.
    ///
    /// # Safety
    ///
    /// The stream is not closed. The ends have one shape and share no byte. Until the copy has
    /// run, they stay valid, and nothing out of the stream's order writes either or reads `to`.
    pub unsafe fn copy(self, to: End, from: End) -> Result {
        // Never `hipMemcpyDefault`, under which HIP 5.7 adds a 2-D copy's offset twice.
        let kind = match (from.kind, to.kind) {
            (Kind::Host, Kind::Host) => hipMemcpyKind::hipMemcpyHostToHost,
            (Kind::Host, _) => hipMemcpyKind::hipMemcpyHostToDevice,
            (_, Kind::Host) => hipMemcpyKind::hipMemcpyDeviceToHost,
            _ => hipMemcpyKind::hipMemcpyDeviceToDevice,
        };
        let (device, stream) = (self.stream.device, self.stream.handle);
        let line = |to: Span, from: Span| {
            // SAFETY: the caller's promise.
            unsafe {
                call!(device, hipMemcpyAsync(to.address, from.address, to.bytes(), kind, stream))
            }
        };
        // Late releases may run a captured 2-D copy of managed memory once, and not on replay.
        let lost = self.capturing && like_amd() && [to.kind, from.kind].contains(&Kind::Managed);
        let (to, from) = (to.span, from.span);
        if to.bytes() == 0 {
            Ok(())
        } else if to.as_line().and(from.as_line()).is_some() {
            line(to, from)
        } else if lost || to.pitch.max(from.pitch) > MAX_PITCH {
            (0..to.rows).try_for_each(|i| line(to.row_block(i..i + 1), from.row_block(i..i + 1)))
        } else {
            let (Span { address, width, rows, pitch }, source) = (to, from.address);
            // SAFETY: the caller's promise.
            unsafe {
                call!(
                    device,
                    hipMemcpy2DAsync(address, pitch, source, from.pitch, width, rows, kind, stream)
                )
            }
        }
    }

    /// Queues a copy of one line from the memory of `source`.
    ///
    /// # Safety
    ///
    /// As for [`Self::copy`].
    pub unsafe fn copy_from_peer(self, to: End, from: End, source: Ordinal) -> Result {
        let (device, stream, bytes) = (self.stream.device, self.stream.handle, to.span.bytes());
        // SAFETY: the caller's promise.
        unsafe {
            if device == source || bytes == 0 {
                return self.copy(to, from);
            }
            let (to, from) = (to.span.address, from.span.address);
            call!(device, hipMemcpyPeerAsync(to, device.0, from, source.0, bytes, stream))
        }
    }

    /// Queues a memset of one line to repeats of `pattern`, or gives `false` if no memset is both
    /// able and safe. Rows are the caller's to repeat: ROCm's `hipMemset2DAsync` sets only one row
    /// of pinned memory, and fails in captures.
    ///
    /// # Safety
    ///
    /// As for the `to` of [`Self::copy`], and the line is a whole number of patterns.
    pub unsafe fn try_memset(self, line: End, pattern: &[u8]) -> Result<bool> {
        let Span { address, width, .. } = line.span;
        // HIP 5.2 then writes 2^64 - 8 bytes.
        let ends_before_a_boundary = width < address.addr().wrapping_neg() % 8;
        // HIP 7.0 keeps a captured pattern where other work overwrites it. Up to 6.2, a memset of
        // pinned memory blocks the host.
        if like_amd() && (ends_before_a_boundary || self.capturing || line.kind == Kind::Host) {
            return Ok(false);
        }
        let (device, stream) = (self.stream.device, self.stream.handle);
        let repeats_every = |period| pattern[period..] == pattern[..pattern.len() - period];
        // SAFETY: the caller's promise.
        unsafe {
            match pattern.first_chunk() {
                _ if repeats_every(1) => {
                    call!(device, hipMemsetAsync(address, pattern[0].into(), width, stream))?;
                }
                Some(&word) if (pattern.len() | address.addr()) % 4 == 0 && repeats_every(4) => {
                    let word = c_int::from_ne_bytes(word);
                    call!(device, hipMemsetD32Async(address, word, width / 4, stream))?;
                }
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}
