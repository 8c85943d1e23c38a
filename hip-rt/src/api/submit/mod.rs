//! What [`Stream::submit`](crate::Stream::submit) takes and gives.

mod arrays;
mod submission;
mod workspace;

pub use arrays::{Arrays, Named};
pub use submission::{StateGuard, Submission};
pub use workspace::Workspace;
