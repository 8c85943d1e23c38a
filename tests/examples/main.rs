//! Runs the examples as a user does.
//!
//! Plain `cargo test` builds them first. `cargo test --test examples` does not, so put
//! `cargo build --examples` before it.

mod hello_grid;
#[allow(dead_code)]
mod run;
mod stress;
mod symbols;
