//! Runs the examples as a user does.
//!
//! Plain `cargo test` builds them first. `cargo test --test examples` does not, so put
//! `cargo build --examples` before it.

mod cg;
mod hello_grid;
#[cfg(feature = "kmeans")]
mod kmeans;
#[cfg(feature = "mpi")]
mod mpi;
mod npy;
mod rowsum;
mod rowsum_input;
mod rowsum_output;
mod rowsum_reference;
mod run;
mod stress;
mod symbols;
mod vector_add;
