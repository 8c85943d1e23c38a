//! Safe functions over the kernels that test the host side.

use hip_rt::{Device, DeviceMatrix, DeviceSlice, Launch, Result, Stream};

/// The launch functions themselves.
pub mod kernels {
    hip_rt::include_kernels!("runtime");
}

/// A new stream of the first device.
#[track_caller]
pub fn stream() -> Result<Stream> {
    Device::new(0)?.stream()
}

/// Queues some tens of milliseconds of work, so that what follows is still pending.
#[track_caller]
pub fn dawdle(stream: &Stream) -> Result<()> {
    // SAFETY: it touches no buffer, and nothing reads the variable that it writes.
    unsafe { kernels::dawdle(stream, Launch::new(1, 1), 8_000_000) }
}

/// Queues `to = 3 * to + from + term`, which shows any step that is lost, repeated or out of order.
#[track_caller]
pub fn mix(to: &mut DeviceMatrix<u32>, from: &DeviceMatrix<u32>, term: u32) -> Result<()> {
    assert_eq!((to.rows(), to.cols()), (from.rows(), from.cols()));
    let (stream, pitch, launch) = (to.stream().clone(), to.pitch(), Launch::new(to.rows(), 4));
    // SAFETY: the shapes match, and each thread writes its own elements.
    unsafe { kernels::mix(&stream, launch, to, pitch, from, from.pitch(), from.cols(), term) }
}

/// [`mix`] for slices.
#[track_caller]
pub fn mix_slices(to: &mut DeviceSlice<u32>, from: &DeviceSlice<u32>, term: u32) -> Result<()> {
    let len = to.len();
    mix(&mut to.matrix_mut(1, len)?, &from.matrix(1, len)?, term)
}

/// Runs `work` while a kernel on `stream` spins, and panics if `work` waited for that kernel.
#[track_caller]
pub fn behind_a_gate(stream: &Stream, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let (mut gate, mut opened) = (stream.pinned::<u32>(1)?, stream.zeros::<u32>(1)?);
    let flag = gate.as_mut_ptr();
    // SAFETY: the gate outlives the kernel, which reads it as volatile.
    unsafe { kernels::wait_at_gate(stream, Launch::new(1, 1), flag, &mut opened) }?;
    let outcome = work();
    // SAFETY: as above.
    unsafe { flag.write_volatile(1) };
    assert_eq!(opened.to_vec()?, [1], "the kernel gave up before the work ended");
    outcome
}
