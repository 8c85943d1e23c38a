#![doc = include_str!("../README.md")]

#[macro_use]
mod error;

mod allocation;
mod arg;
mod array;
mod buffer;
mod cache;
mod copy;
mod device;
mod event;
mod fence;
mod future;
mod graph;
mod host_buffer;
mod interop;
mod kernel;
mod lane;
mod launch;
mod marker;
mod matrix;
mod module;
mod overlap;
mod pages;
mod pieces;
mod profiler;
mod program;
mod properties;
mod queue;
mod rank;
mod region;
mod settings;
mod slice;
mod span;
mod staging;
mod stream;
mod symbol;
mod transfer;
mod view;

pub use arg::Arg;
pub use array::DeviceArray;
pub use buffer::Buffer;
pub use device::{Device, MemoryInfo};
pub use error::{Cause, Error, Result, Status};
pub use event::Event;
pub use graph::Graph;
pub use host_buffer::{HostBuffer, HostRef, HostRefMut};
pub use kernel::{Kernel, KernelInfo};
pub use launch::{Dim3, Launch};
pub use matrix::DeviceMatrix;
pub use module::Module;
pub use profiler::{ProfilerRange, profiler_mark};
pub use program::{CodeObject, Program};
pub use properties::Properties;
pub use slice::DeviceSlice;
pub use stream::{Priority, Stream};
pub use symbol::Symbol;
pub use view::{View, ViewMut};

pub use bytemuck::{self, Pod};
#[cfg(feature = "half")]
pub use half;
pub use hip_sys::{self as sys, PLATFORM};

/// Includes the launch functions that `hip_build::Kernels` generated from the declaration file
/// with this stem: `include_kernels!("saxpy")` for `kernels/saxpy.rs`.
#[macro_export]
macro_rules! include_kernels {
    ($stem:literal) => {
        include!(concat!(
            env!("OUT_DIR", "`include_kernels!` needs a build.rs that calls `hip_build::Kernels`"),
            "/",
            $stem,
            ".rs"
        ));
    };
}

/// Locks a mutex, poisoned or not: no panic leaves this crate's state half changed, and `Drop`
/// must not panic in turn.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
