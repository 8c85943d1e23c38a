//! Work for the devices, and the order in which it runs.

pub mod capture;
mod event;
mod graph;
mod queues;
pub mod scheduler;
mod stream;
mod transfer;

pub use event::{EVENTS, Event};
pub use graph::{EXECUTABLES, GRAPHS, Graph};
pub use stream::{STREAMS, Stream};
pub use transfer::{Region, Source, Transfer};

use crate::fault;
use crate::kernel::Launch;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub enum Task {
    /// Only holds up its stream until its dependencies are done.
    Wait,
    Stamp(Arc<OnceLock<Instant>>),
    Transfer(Box<Transfer>),
    Kernel(Arc<Launch>),
    Graph(Arc<Graph>),
    /// A function of the caller's, and its argument.
    Host(extern "C" fn(usize), usize),
}

impl Task {
    fn run(&self) {
        match self {
            _ if fault::check().is_err() => {}
            Self::Wait => {}
            Self::Stamp(time) => _ = time.set(Instant::now()),
            Self::Transfer(transfer) => transfer.run(),
            Self::Kernel(launch) => launch.run(),
            Self::Host(function, data) => function(*data),
            Self::Graph(graph) => graph.tasks.iter().for_each(Self::run),
        }
    }
}
