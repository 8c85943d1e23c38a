use std::fmt;

use crate::{Result, Stream, engine};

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
pub struct Graph(pub(crate) engine::graph::Graph);

impl Graph {
    /// Queues the captured work on its stream.
    ///
    /// The graph has not borrowed its buffers, so a replay can change them between two calls of
    /// another thread, or during its copy of a plain slice. It waits for a fill, a copy on the
    /// device or a [`submit`](Stream::submit) that uses them.
    ///
    /// # Errors
    ///
    /// The host holds a guard of a [`HostBuffer`](crate::HostBuffer) that the work would race
    /// with, or the stream is capturing. Or a `submit` holds one of the buffers, on this thread or
    /// for ten seconds on another.
    #[track_caller]
    #[doc(alias = "hipGraphLaunch")]
    pub fn replay(&self) -> Result<()> {
        Ok(self.0.replay()?)
    }

    /// The stream that the graph replays on.
    pub fn stream(&self) -> &Stream {
        Stream::wrap(&self.0.stream)
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph").field("stream", self.stream()).finish_non_exhaustive()
    }
}
