use std::collections::HashMap;
use std::sync::Arc;
use std::{fmt, mem, ptr};

use hip_sys::{hipGraph_t, hipGraphExec_t, hipStreamCaptureMode};

use crate::error::Step;
use crate::lane::Lane;
use crate::module::Loaded;
use crate::queue::ThisThread;
use crate::region::{Access, Owned, Use};
use crate::{Cause, Result, Stream, lock};

/// Work captured once by [`Stream::capture`], to be replayed at a fraction of the launch cost.
///
/// A graph keeps alive all the memory and modules that it touches. Its buffers stay usable
/// between replays, but cannot move to another stream while it lives.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let (mut input, mut output) = (stream.zeros::<u8>(2)?, stream.zeros::<u8>(2)?);
/// let graph = stream.capture(|_| output.copy_from(&input))?;
/// input.copy_from_host(&[4, 2])?;
/// graph.replay()?;
/// assert_eq!(output.to_vec()?, [4, 2]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct Graph {
    exec: hipGraphExec_t,
    template: Template,
    stream: Stream,
    kept: Kept,
}

// SAFETY: after capture the handles are used only under the stream's lock, and in `Drop`.
unsafe impl Send for Graph {}
// SAFETY: as above.
unsafe impl Sync for Graph {}

#[derive(Default)]
struct Kept {
    /// By the allocation's address in the host's memory.
    memory: HashMap<usize, (Owned, Access)>,
    modules: Vec<Arc<Loaded>>,
}

/// A capture in progress.
pub(crate) struct Capture {
    pub thread: ThisThread,
    pub lane: Lane,
    kept: Kept,
}

impl Capture {
    pub fn keep(&mut self, used: Use<'_>) {
        let key = ptr::from_ref(used.region.allocation()).addr();
        let entry =
            self.kept.memory.entry(key).or_insert_with(|| (used.region.keep(), used.access));
        entry.1 = entry.1.max(used.access);
    }

    pub fn keep_module(&mut self, module: &Arc<Loaded>) {
        if !self.kept.modules.iter().any(|kept| Arc::ptr_eq(kept, module)) {
            self.kept.modules.push(Arc::clone(module));
        }
    }
}

/// The captured `hipGraph_t`. It lives as long as the executable graph, which may refer to it.
struct Template(hipGraph_t);

impl Drop for Template {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the graph is ours, and no executable made from it remains.
            let _ = unsafe { call!(hipGraphDestroy(self.0)) };
        }
    }
}

/// Ends the capture on every way out.
struct Scope<'a>(&'a Stream);

impl<'a> Scope<'a> {
    fn begin(stream: &'a Stream) -> Step<Self> {
        let mut queue = stream.live_queue()?;
        let lane = Lane::new(stream.device(), stream.0.priority)?;
        // Relaxed, so that this thread and others can still allocate, free and wait.
        let mode = hipStreamCaptureMode::hipStreamCaptureModeRelaxed;
        // SAFETY: the stream is alive.
        stream.device().run(|| unsafe { call!(hipStreamBeginCapture(lane.handle.raw, mode)) })?;

        queue.capture = Some(Capture { thread: ThisThread::get(), lane, kept: Kept::default() });
        Ok(Self(stream))
    }

    fn end(&self) -> Step<(Template, Capture)> {
        // Taken out first: dropping what it keeps needs the lock.
        let capture = lock(&self.0.0.queue).capture.take().ok_or(Cause::Capturing)?;
        let mut template = Template(ptr::null_mut());
        let selected = self.0.device().select();
        let lane = capture.lane.handle;
        // SAFETY: the stream is alive, and the handle is writable.
        unsafe { call!(hipStreamEndCapture(lane.raw, &mut template.0)) }.and(selected)?;
        Ok((template, capture))
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

impl Stream {
    /// Captures the work that `queue` puts on this stream, without running it.
    ///
    /// Launches, fills and copies between this stream's buffers, pinned ones included,
    /// can be captured, and buffers can be made and dropped. What needs the host's part, such as a
    /// wait or a copy to a plain slice, is an error. So is any use of the stream by another thread
    /// meanwhile.
    #[track_caller]
    pub fn capture(&self, queue: impl FnOnce(&Stream) -> Result<()>) -> Result<Graph> {
        let scope = Scope::begin(self)?;
        queue(self)?;
        let (template, Capture { kept, .. }) = mem::ManuallyDrop::new(scope).end()?;
        let (mut exec, no_node, no_log) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
        // SAFETY: the graph is alive and `exec` is writable; the node and the log are optional.
        self.device().with_room(|| unsafe {
            call!(hipGraphInstantiate(&mut exec, template.0, no_node, no_log, 0))
        })?;
        Ok(Graph { exec, template, stream: self.clone(), kept })
    }
}

impl Graph {
    /// Queues the captured work on its stream. It fails while the host holds a guard of a
    /// [`HostBuffer`](crate::HostBuffer) that the work would race with. A copy of a plain slice
    /// that another thread makes meanwhile may see part of the replay.
    #[track_caller]
    pub fn replay(&self) -> Result<()> {
        let uses = self.kept.memory.values().map(|(owned, access)| owned.region.used(*access));
        Ok(self.stream.submit_live(uses, |lane| {
            // SAFETY: the graph and all that it touches are alive, and in this stream's order.
            unsafe { call!(hipGraphLaunch(self.exec, lane.handle.raw)) }
        })?)
    }

    /// The stream that the graph replays on.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // HIP does not promise to keep a graph alive while it runs.
        let destroyed = self.stream.drain().and_then(|()| {
            // SAFETY: the graph is ours, and no replay is running.
            self.stream.device().run(|| unsafe { call!(hipGraphExecDestroy(self.exec)) })
        });
        if destroyed.is_err() {
            self.template.0 = ptr::null_mut();
        }
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph").field("stream", &self.stream).finish_non_exhaustive()
    }
}
