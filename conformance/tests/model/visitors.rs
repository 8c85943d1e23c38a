//! Other threads that a program lends a buffer to.

use std::cell::Cell;
use std::sync::{Mutex, mpsc};
use std::thread;

use hip_rt::{Buffer, Result};

use crate::memory::Memory;

/// Has rayon jobs take turns at uploading, each under a lock.
pub fn rayon_jobs(memory: &mut Memory, seed: u32) -> Result<()> {
    let shared = &Mutex::new((memory, Ok(())));
    let job = move |value: u32| {
        let (memory, outcome) = &mut *shared.lock().unwrap();
        let uploaded = memory.upload_with(|_, chunk| {
            chunk.fill(value);
            Ok(())
        });
        memory.model.lock().unwrap().fill(value);
        if uploaded.is_err() {
            *outcome = uploaded;
        }
    };
    rayon_core::scope(|scope| (0..3).for_each(|i| scope.spawn(move |_| job(seed ^ i))));
    std::mem::replace(&mut shared.lock().unwrap().1, Ok(()))
}

/// Hands its buffer back from a thread-local's destructor, after a last fill.
struct Parting {
    buffer: Buffer<u32>,
    value: u32,
    back: mpsc::Sender<Result<Buffer<u32>>>,
}

impl Drop for Parting {
    fn drop(&mut self) {
        let stream = self.buffer.stream().clone();
        let copy = stream.zeros(self.buffer.len()).and_then(|mut copy| {
            self.buffer.fill(self.value)?;
            copy.copy_from(&self.buffer).map(|()| copy)
        });
        self.back.send(copy).unwrap();
    }
}

/// Fills the memory with what a thread queues while it ends.
pub fn ending_thread(memory: &mut Memory, value: u32) -> Result<()> {
    thread_local!(static KEPT: Cell<Option<Parting>> = const { Cell::new(None) });
    let (stream, len, (back, result)) = (memory.stream().clone(), memory.len(), mpsc::channel());
    let visit = move || {
        // Touched before the first HIP call, so that it is dropped after HIP's own state.
        KEPT.set(None);
        stream.zeros(len).map(|buffer| KEPT.set(Some(Parting { buffer, value, back })))
    };
    thread::spawn(visit).join().unwrap()?;
    let filled = result.recv().unwrap()?;
    memory.copy_from(&filled)?;
    memory.model.lock().unwrap().fill(value);
    Ok(())
}
