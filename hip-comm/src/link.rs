use std::any::Any;
use std::time::Duration;

use hip_rt::Result;

use crate::arrays::Dense;
use crate::plan::Plan;

/// What ranks tell each other beside the data: a header, or an id.
pub(crate) type Note = [u8; NOTE];

pub(crate) const NOTE: usize = 128;

/// One rank's way to the others, on either back end.
pub(crate) trait Link: Send {
    /// Refuses a call that cannot be made here and now, before the peers hear of it.
    #[track_caller]
    fn admit(&self, capturing: bool) -> Result<()>;

    /// Waits for the note of every rank.
    #[track_caller]
    fn gather(&mut self, note: Note) -> Result<Vec<Note>>;

    /// Gives each of these peers its note, and waits for theirs.
    #[track_caller]
    fn swap(&mut self, notes: &[(usize, Note)]) -> Result<Vec<Note>>;

    /// # Safety
    ///
    /// The plan is that of these arrays, and no peer runs one that disagrees with it.
    #[track_caller]
    unsafe fn run(&mut self, plan: &Plan, arrays: Dense<'_>, capturing: bool) -> Result<()>;

    /// Refuses a capture that this back end cannot make.
    #[track_caller]
    fn admit_capture(&self) -> Result<()>;

    /// On all ranks together: admits the calls of one capture, until the result is dropped.
    #[track_caller]
    fn begin_capture(&mut self) -> Result<Box<dyn Any>>;

    fn set_timeout(&mut self, timeout: Duration);
}
