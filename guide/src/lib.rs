//! The program of docs/guide.md, which filters the frames of a detector. Each version of it builds
//! on those above.

#![deny(unsafe_code)]

pub mod host;

mod kernels {
    hip_rt::include_kernels!("guide");
}

use std::iter::zip;
use std::thread;

use hip_rt::{Buffer, Device, DeviceSlice, HostBuffer, ProfilerRange, Result, Stream};

/// The samples of a frame.
pub const FRAME: usize = 4096;
/// How often each frame is smoothed. It is even.
pub const PASSES: usize = 4;

/// A frame as the detector gives it.
pub type Raw = [u8; FRAME];
/// A frame after the filter.
pub type Signal = [f32; FRAME];
/// The value of each of the 256 raw samples.
pub type Table = DeviceSlice<f32>;

/// Queues calibrating and smoothing one frame.
pub fn filter(raw: &DeviceSlice<u8>, table: &Table, signal: &mut DeviceSlice<f32>) -> Result<()> {
    let mut spare = signal.stream().zeros(signal.len())?;
    kernels::calibrate(raw, table, signal)?;
    for _ in 0..PASSES / 2 {
        kernels::smooth(signal, &mut spare)?;
        kernels::smooth(&spare, signal)?;
    }
    Ok(())
}

/// Uploads, filters and downloads one frame after another.
pub fn plain(stream: &Stream, table: &Table, frames: &[Raw], out: &mut [Signal]) -> Result<()> {
    for (frame, out) in zip(frames, out) {
        let raw = stream.upload(frame)?;
        let mut signal = stream.zeros(FRAME)?;
        filter(&raw, table, &mut signal)?;
        signal.copy_to_host(out)?;
    }
    Ok(())
}

/// The memory for one frame on its way through the device.
struct Slot {
    input: HostBuffer<u8>,
    raw: Buffer<u8>,
    signal: Buffer<f32>,
    output: HostBuffer<f32>,
}

impl Slot {
    fn new(stream: &Stream) -> Result<Self> {
        let (raw, signal) = (stream.zeros(FRAME)?, stream.zeros(FRAME)?);
        Ok(Self { input: stream.pinned(FRAME)?, raw, signal, output: stream.pinned(FRAME)? })
    }

    /// Queues the whole way from `input` to `output`, and waits for none of it.
    fn queue(&mut self, table: &Table) -> Result<()> {
        self.raw.copy_from(&self.input)?;
        filter(&self.raw, table, &mut self.signal)?;
        self.output.copy_from(&self.signal)
    }
}

/// Queues each frame before it collects the one before.
pub fn pinned(stream: &Stream, table: &Table, frames: &[Raw], out: &mut [Signal]) -> Result<()> {
    let mut slots = [Slot::new(stream)?, Slot::new(stream)?];
    for index in 0..=frames.len() {
        let [next, previous] = &mut slots;
        if let Some(frame) = frames.get(index) {
            next.input.write()?.copy_from_slice(frame);
            next.queue(table)?;
        }
        if index > 0 {
            out[index - 1].copy_from_slice(&previous.output.read()?);
        }
        slots.swap(0, 1);
    }
    Ok(())
}

/// Has three frames on the device at once.
pub fn overlap(stream: &Stream, table: &Table, frames: &[Raw], out: &mut [Signal]) -> Result<()> {
    let mut slots = [Slot::new(stream)?, Slot::new(stream)?, Slot::new(stream)?];
    for (frames, out) in zip(frames.chunks(3), out.chunks_mut(3)) {
        stream.overlap_each(zip(&mut slots, frames), |(slot, frame)| {
            slot.input.write()?.copy_from_slice(frame);
            slot.queue(table)
        })?;
        for (slot, out) in zip(&slots, out) {
            out.copy_from_slice(&slot.output.read()?);
        }
    }
    Ok(())
}

/// Captures the work for a frame once, and replays it for each.
pub fn graph(stream: &Stream, table: &Table, frames: &[Raw], out: &mut [Signal]) -> Result<()> {
    let mut slot = Slot::new(stream)?;
    let graph = stream.capture(|_| slot.queue(table))?;
    for (frame, out) in zip(frames, out) {
        slot.input.write()?.copy_from_slice(frame);
        graph.replay()?;
        out.copy_from_slice(&slot.output.read()?);
    }
    Ok(())
}

/// Shares the frames out among workers, each with a thread and a stream of its own.
pub fn threads(workers: &[(Device, &Table)], frames: &[Raw], out: &mut [Signal]) -> Result<()> {
    let share = frames.len().div_ceil(workers.len()).max(1);
    thread::scope(|scope| {
        let mut running = Vec::new();
        let shares = zip(frames.chunks(share), out.chunks_mut(share));
        for ((device, table), (frames, out)) in zip(workers, shares) {
            running.push(scope.spawn(move || {
                let _range = ProfilerRange::new("a worker's frames");
                graph(&device.stream()?, table, frames, out)
            }));
        }
        running.into_iter().try_for_each(|thread| thread.join().expect("a worker panicked"))
    })
}

/// Two workers on one card, with one table.
pub fn shared(stream: &Stream, table: &Table, frames: &[Raw], out: &mut [Signal]) -> Result<()> {
    let table = table.to_buffer()?.into_shared()?;
    threads(&[(stream.device(), &table), (stream.device(), &table)], frames, out)
}

/// A worker and a copy of the table on each card.
pub fn cards(_: &Stream, table: &Table, frames: &[Raw], out: &mut [Signal]) -> Result<()> {
    let mut copies = Vec::new();
    for index in 0..Device::count()? {
        let mut copy = Device::new(index)?.stream()?.zeros(table.len())?;
        copy.copy_from_peer(table)?;
        copies.push(copy.into_shared()?);
    }
    let workers: Vec<_> = copies.iter().map(|copy| (copy.stream().device(), &**copy)).collect();
    threads(&workers, frames, out)
}

/// One way to filter frames.
pub type Version = fn(&Stream, &Table, &[Raw], &mut [Signal]) -> Result<()>;

/// All versions, in the guide's order.
pub const VERSIONS: [(&str, Version); 6] = [
    ("plain", plain),
    ("pinned", pinned),
    ("overlap", overlap),
    ("graph", graph),
    ("shared", shared),
    ("cards", cards),
];

/// The device's time for filtering a frame.
pub fn time_of_filter(stream: &Stream, table: &Table) -> Result<std::time::Duration> {
    let (raw, mut signal) = (stream.zeros(FRAME)?, stream.zeros(FRAME)?);
    filter(&raw, table, &mut signal)?; // The first launch of a kernel also loads it.
    stream.time(|| filter(&raw, table, &mut signal))
}

/// Empties the cache, and tells how many bytes it held.
pub fn release_memory(device: Device) -> Result<usize> {
    let cached = device.memory()?.cached;
    device.empty_cache();
    Ok(cached)
}
