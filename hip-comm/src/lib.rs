#![doc = include_str!("../README.md")]

mod agreement;
mod arrays;
mod call;
mod cards;
mod communicator;
mod host;
mod id;
mod link;
mod message;
mod options;
mod plan;
mod rccl;
mod reduction;
#[allow(dead_code, nonstandard_style, clippy::all, clippy::undocumented_unsafe_blocks)]
#[path = "sys/rccl.rs"]
mod sys;

pub use call::Call;
pub use cards::Cards;
pub use communicator::Communicator;
pub use id::Id;
pub use message::Message;
pub use options::{Backend, Options};
pub use reduction::{Number, Op};

#[cfg(feature = "mpi")]
pub use mpi;
