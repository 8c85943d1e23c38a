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
