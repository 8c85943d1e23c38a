//! NumPy's `.npy` files.

mod dtype;
mod header;
mod input;
mod output;

pub use dtype::{DeviceType, Dtype, SumType};
pub use input::Input;
pub use output::Output;
