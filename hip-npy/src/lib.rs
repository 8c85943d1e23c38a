#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod destination;
mod dtype;
mod element;
mod error;
mod header;
mod piece;
mod reader;
mod whole;
mod writer;

pub use dtype::Dtype;
pub use element::Element;
pub use piece::{Order, Piece};
pub use reader::Reader;
pub use whole::{load, load_matrix, save, save_matrix};
pub use writer::Writer;
