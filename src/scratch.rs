//! Where the blocks that share a sum meet.

use hip_rt::{Buffer, DeviceSlice, Result, Stream};

use crate::Summable;

/// The `partials` and `tickets` of `reduce_pieces` in kernels/reduce.hpp, or nothing if no sum
/// has several pieces. They come from hip-rt's cache, and return to it in stream order.
pub struct Scratch(Option<(Buffer<u64>, Buffer<u32>)>);

impl Scratch {
    /// Room for `jobs` sets of `width` sums, each set in `pieces` pieces.
    #[track_caller]
    pub fn new<T: Summable>(
        stream: &Stream,
        jobs: usize,
        pieces: usize,
        width: usize,
    ) -> Result<Self> {
        if pieces == 1 {
            return Ok(Self(None));
        }
        let blocks = jobs * pieces;
        // SAFETY: `reduce_pieces` reads only the partials that it wrote, and resets each ticket.
        let buffers =
            unsafe { (stream.uninit(blocks * width * T::TOTAL_WORDS)?, stream.counters(blocks)?) };
        Ok(Self(Some(buffers)))
    }

    /// A kernel's `partials` and `tickets`.
    pub fn arguments(&mut self) -> (Option<&mut DeviceSlice<u64>>, Option<&mut DeviceSlice<u32>>) {
        self.0.as_mut().map(|(partials, tickets)| (&mut **partials, &mut **tickets)).unzip()
    }
}
