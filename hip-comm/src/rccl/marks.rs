//! How the watchdog learns that a call is stuck, also in a graph's replay, with no call to HIP.
//!
//! The stream sets a word of pinned memory to `BEGUN` before each call, and clears it after. The
//! watchdog turns `BEGUN` into `SEEN`, so a word that stays `SEEN` is one call that has not ended.

use std::mem::ManuallyDrop;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use hip_rt::{Buffer, Device, HostBuffer, Result, Status, Submission, sys};

use super::lock;

pub(super) const ENDED: u32 = 0;
pub(super) const BEGUN: u32 = 1;
const SEEN: u32 = 2;

/// More than a stream has raw streams running at once.
const WORDS: usize = 64;

/// Whether the call that was running at the last look still is.
pub(super) fn is_unchanged(word: &AtomicU32) -> bool {
    word.compare_exchange(BEGUN, SEEN, Ordering::Relaxed, Ordering::Relaxed) == Err(SEEN)
}

/// One card's words: one for each raw stream, since those of an overlap run at once.
pub(super) struct Marks {
    /// The words, and on the device the values that a stream writes to them.
    memory: ManuallyDrop<(HostBuffer<u32>, Buffer<u32>)>,
    raw_streams: Mutex<Vec<usize>>,
}

impl Marks {
    pub fn new(device: Device) -> Result<Self> {
        let stream = device.stream()?;
        let memory = ManuallyDrop::new((stream.pinned(WORDS)?, stream.upload(&[ENDED, BEGUN])?));
        stream.synchronize()?;
        Ok(Self { memory, raw_streams: Mutex::default() })
    }

    pub fn words(&self) -> &[AtomicU32] {
        // SAFETY: pinned memory has one address on the host and the device, and the host uses this
        // only through atomics.
        unsafe { std::slice::from_raw_parts(self.memory.0.as_ptr().cast(), WORDS) }
    }

    /// Queues a write of `BEGUN` or `ENDED` to the submission's word. Its device must be selected.
    pub fn set(&self, submission: &Submission<'_>, value: u32) -> Result<()> {
        let (raw, to_host) = (submission.raw(), sys::hipMemcpyKind::hipMemcpyDeviceToHost);
        let word = self.words()[self.index(raw.addr())].as_ptr().cast();
        // SAFETY: both arrays outlive the device's work, and graphs keep the watchdog alive.
        unsafe {
            // Several releases of HIP get a captured memset wrong.
            if submission.is_capturing() {
                let source = self.memory.1.as_ptr().add(value as usize).cast();
                Status(sys::hipMemcpyAsync(word, source, 4, to_host, raw)).check("hipMemcpyAsync")
            } else {
                Status(sys::hipMemsetD32Async(word, value as _, 1, raw)).check("hipMemsetD32Async")
            }
        }
    }

    fn index(&self, raw: usize) -> usize {
        let mut known = lock(&self.raw_streams);
        known.iter().position(|known| *known == raw).unwrap_or_else(|| {
            if known.len() == WORDS {
                known.clear();
            }
            known.push(raw);
            known.len() - 1
        })
    }
}

impl Drop for Marks {
    fn drop(&mut self) {
        if self.memory.0.stream().device().synchronize().is_ok() {
            // SAFETY: no write is queued, and this is the last use.
            unsafe { ManuallyDrop::drop(&mut self.memory) };
        }
    }
}
