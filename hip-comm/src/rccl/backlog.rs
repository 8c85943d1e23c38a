use hip_rt::{Event, Result, Stream};

/// The calls between two events.
const STRETCH: usize = 32;

/// Keeps a stream's unfinished calls to twice [`STRETCH`].
///
/// Behind a dead peer, a loop would otherwise fill the library's queues. NCCL then waits for room
/// in a way that no abort ends, and each queued kernel takes its own time to notice one.
#[derive(Default)]
pub(crate) struct Backlog {
    calls: usize,
    last: Option<Event>,
}

impl Backlog {
    /// Counts a call that is about to be queued, outside a capture.
    #[track_caller]
    pub fn make_room(&mut self, stream: &Stream) -> Result<()> {
        self.calls += 1;
        if self.calls % STRETCH == 0 {
            if let Some(earlier) = self.last.replace(stream.mark()?) {
                earlier.synchronize()?;
            }
        }
        Ok(())
    }
}
