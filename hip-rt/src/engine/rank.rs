//! Which card a rank of a parallel job takes.

use crate::raw::{Cause, Result};

/// Launchers come before schedulers, and Slurm last, since Flux too may run inside its job: every
/// rank of a node inherits one value from the layer around it.
const LOCAL_RANK: [&str; 7] = [
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MV2_COMM_WORLD_LOCAL_RANK",
    "MVP_COMM_WORLD_LOCAL_RANK",
    "MPI_LOCALRANKID",
    "PALS_LOCAL_RANKID",
    "FLUX_TASK_LOCAL_ID",
    "SLURM_LOCALID",
];

/// This process's number on its node, by the environment that `variable` reads.
pub fn local_rank(variable: impl Fn(&str) -> Option<String>) -> Result<usize> {
    let Some((name, value)) = LOCAL_RANK.iter().find_map(|name| Some((name, variable(name)?)))
    else {
        return Ok(0);
    };
    value.parse().map_err(|_| Cause::Invalid(format!("{name} is {value:?}, which is not a rank")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(environment: &[(&str, &str)]) -> Result<usize> {
        local_rank(|name| Some(environment.iter().find(|(key, _)| *key == name)?.1.to_owned()))
    }

    #[test]
    fn the_launcher_outranks_the_batch_job_around_it() {
        let (slurm, flux) = ("SLURM_LOCALID", "FLUX_TASK_LOCAL_ID");
        let mpis = ["OMPI", "MV2", "MVP"].map(|mpi| format!("{mpi}_COMM_WORLD_LOCAL_RANK"));
        for name in mpis.iter().map(String::as_str).chain(["MPI_LOCALRANKID", "PALS_LOCAL_RANKID"])
        {
            assert_eq!(rank(&[(slurm, "0"), (flux, "0"), (name, "3")]).unwrap(), 3);
        }
        assert_eq!(rank(&[(slurm, "0"), (flux, "3")]).unwrap(), 3);
        assert_eq!(rank(&[("SLURM_LOCALID", "2")]).unwrap(), 2);
        assert_eq!(rank(&[]).unwrap(), 0);
    }

    #[test]
    fn a_bad_rank_names_its_variable() {
        let error = rank(&[("SLURM_LOCALID", "-1")]).unwrap_err();
        assert_eq!(error.to_string(), "SLURM_LOCALID is \"-1\", which is not a rank");
    }
}
