//! Which card a rank of a parallel job takes.

use crate::error::Step;
use crate::{Cause, Device, Result, settings};

/// Slurm comes last: under `mpirun` in a batch job, every rank of a node inherits one
/// `SLURM_LOCALID`.
const LOCAL_RANK: [&str; 4] =
    ["OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"];

impl Device {
    /// Opens the card for this rank of a parallel job: the rank's number on its node, modulo the
    /// cards that it sees.
    ///
    /// It knows Open MPI, MPICH, MVAPICH, Intel MPI and Slurm. A rank that the scheduler shows
    /// one card takes that card, and a program started alone takes the first.
    #[track_caller]
    pub fn for_local_rank() -> Result<Self> {
        let rank = local_rank(settings::variable)?;
        Self::new(rank % Self::count()?.max(1))
    }
}

fn local_rank(variable: impl Fn(&str) -> Option<String>) -> Step<usize> {
    let Some((name, value)) = LOCAL_RANK.iter().find_map(|name| Some((name, variable(name)?)))
    else {
        return Ok(0);
    };
    value.parse().map_err(|_| Cause::Invalid(format!("{name} is {value:?}, which is not a rank")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(environment: &[(&str, &str)]) -> Step<usize> {
        local_rank(|name| Some(environment.iter().find(|(key, _)| *key == name)?.1.to_owned()))
    }

    #[test]
    fn the_launcher_outranks_the_batch_job_around_it() {
        for name in ["OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK"] {
            assert_eq!(rank(&[("SLURM_LOCALID", "0"), (name, "3")]).unwrap(), 3);
        }
        assert_eq!(rank(&[("SLURM_LOCALID", "2")]).unwrap(), 2);
        assert_eq!(rank(&[]).unwrap(), 0);
    }

    #[test]
    fn a_bad_rank_names_its_variable() {
        let error = rank(&[("SLURM_LOCALID", "-1")]).unwrap_err();
        assert_eq!(error.to_string(), "SLURM_LOCALID is \"-1\", which is not a rank");
    }
}
