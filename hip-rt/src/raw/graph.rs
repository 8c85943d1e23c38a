use std::ptr;

use hip_sys::{hipGraph_t, hipGraphExec_t, hipStreamCaptureMode};

use super::call::{Ordinal, in_drop};
use super::cause::Result;
use super::stream::Stream;

/// Puts a stream into capture. The mode is relaxed, so that this thread and others can still
/// allocate, free and wait.
///
/// # Safety
///
/// `stream` is not closed.
pub unsafe fn begin_capture(stream: &Stream) -> Result {
    let mode = hipStreamCaptureMode::hipStreamCaptureModeRelaxed;
    // SAFETY: the stream is alive.
    unsafe { call!(stream.device, hipStreamBeginCapture(stream.handle, mode)) }
}

/// A captured graph, and once it is instantiated its executable form, which may refer to it.
pub struct Graph {
    graph: hipGraph_t,
    executable: hipGraphExec_t,
    device: Ordinal,
}

// SAFETY: the handles are not tied to a thread.
unsafe impl Send for Graph {}
// SAFETY: the one `&self` method that uses them is unsafe, and asks for one thread at a time.
unsafe impl Sync for Graph {}

impl Graph {
    /// Ends a stream's capture.
    ///
    /// # Safety
    ///
    /// `stream` is not closed.
    pub unsafe fn end_capture(stream: &Stream) -> Result<Self> {
        let device = stream.device;
        let mut this = Self { graph: ptr::null_mut(), executable: ptr::null_mut(), device };
        // SAFETY: the stream is alive, and the handle is writable.
        unsafe {
            device.run_regardless(|| checked!(hipStreamEndCapture(stream.handle, &mut this.graph)))
        }?;
        Ok(this)
    }

    pub fn instantiate(&mut self) -> Result {
        let (mut made, no_node, no_log) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
        // SAFETY: the graph is alive and `made` is writable; the node and the log are optional.
        unsafe {
            call!(self.device, hipGraphInstantiate(&mut made, self.graph, no_node, no_log, 0))
        }?;
        self.executable = made;
        Ok(())
    }

    /// # Safety
    ///
    /// The graph is instantiated, and no other thread is launching it. It and all that it touches
    /// stay alive until it has run, and are in the order of `stream`, which is not closed.
    pub unsafe fn launch(&self, stream: &Stream) -> Result {
        // SAFETY: the caller's promise.
        unsafe { call!(self.device, hipGraphLaunch(self.executable, stream.handle)) }
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        let (device, executable) = (self.device, self.executable);
        // SAFETY: both are ours, no launch is running, and the graph outlives its executable.
        unsafe {
            let gone =
                executable.is_null() || in_drop(call!(device, hipGraphExecDestroy(executable)));
            if gone && !self.graph.is_null() {
                in_drop(call!(device, hipGraphDestroy(self.graph)));
            }
        }
    }
}
