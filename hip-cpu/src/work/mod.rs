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

use crate::kernel::Launch;
use crate::memory::{self, Allocation, Kind, Written};
use crate::{fault, variables};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub enum Task {
    /// Only holds up its stream until its dependencies are done.
    Wait,
    Stamp(Arc<OnceLock<Instant>>),
    Transfer(Box<Transfer>),
    /// With its device.
    Kernel(Arc<Launch>, usize),
    Free(Arc<Allocation>),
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
            Self::Transfer(transfer) => {
                // Other devices' variables have addresses of their own, and never move.
                match transfer.kinds().contains(&Some(Kind::Variable { writable: true })) {
                    true => variables::with_values_of(0, || transfer.run()),
                    false => transfer.run(),
                }
            }
            Self::Kernel(launch, device) => variables::with_values_of(*device, || launch.run()),
            // It reports its own errors.
            Self::Free(allocation) => _ = memory::free(allocation),
            Self::Host(function, data) => {
                Written::anywhere();
                function(*data);
            }
            Self::Graph(graph) => graph.tasks.iter().for_each(Self::run),
        }
    }
}
