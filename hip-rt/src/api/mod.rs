//! The API: one public type a file, with all of its methods.

mod device;
mod error;
mod event;
mod graph;
mod kernel;
mod memory;
mod profiler;
mod stream;
mod submit;

pub use device::{Device, MemoryInfo};
pub use error::{Error, Result};
pub use event::Event;
pub use graph::Graph;
pub use kernel::*;
pub use memory::*;
pub use profiler::{ProfilerRange, profiler_mark};
pub use stream::{Priority, Stream};
pub use submit::*;

const _: () = {
    const fn threads_can_share<T: Send + Sync>() {}
    threads_can_share::<(Device, Stream, Event, Graph, Kernel, Module, Error, Workspace)>();
    threads_can_share::<(Buffer<u8>, HostBuffer<u8>, SharedBuffer<u8>, ViewMut<'_, u8>)>();
};
