//! The section `algorithms`: each family of hip-kernels beside its peers.
//!
//! A family has a file here, and a line in [`run`]. It asks [`Trials`] for the shapes of a work,
//! checks and times this project on each, and records the time. PyTorch's times are added if
//! `WORK` in torch_peer.py has the work's name.

mod indexed;
mod primitives;
mod reductions;
mod scan;
#[cfg(feature = "sort")]
mod sort;
mod transpose;
mod trials;

use anyhow::Result;

use crate::{Bench, Options};
use trials::{Element, Trials, samples, value_at};

pub fn run(bench: &mut Bench, options: &Options, widths: &[usize]) -> Result<()> {
    let trials = &mut Trials::new(bench, options, widths)?;
    reductions::run(trials)?;
    scan::run(trials)?;
    transpose::run(trials)?;
    indexed::run(trials)?;
    #[cfg(feature = "sort")]
    sort::run(trials)?;
    trials.finish()
}
