//! Buffers, and the views of them.

mod array;
mod buffer;
mod host_buffer;
mod host_ref;
mod matrix;
#[cfg(feature = "ndarray")]
mod ndarray;
mod shared_buffer;
mod slice;
mod unconverted;
mod view;
mod view_mut;

#[cfg(feature = "ndarray")]
pub use self::ndarray::ArrayShape;
pub use array::DeviceArray;
pub use buffer::Buffer;
pub use host_buffer::HostBuffer;
pub use host_ref::{HostRef, HostRefMut};
pub use matrix::DeviceMatrix;
pub use shared_buffer::SharedBuffer;
pub use slice::DeviceSlice;
pub use unconverted::Unconverted;
pub use view::View;
pub use view_mut::ViewMut;
