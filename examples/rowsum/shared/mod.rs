//! All that `rowsum` and `rowsum_mpi` have in common. [`pieces`] is the part to read.

#![allow(dead_code, reason = "each of the two examples uses a part")]

pub mod args;
mod element;
pub mod job;
pub mod ledger;
mod npy;
pub mod outcome;
pub mod pieces;
mod plan;
mod progress;
mod report;
mod source;
mod total;
