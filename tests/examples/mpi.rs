//! `rowsum_mpi` and `halo` under Open MPI's `mpirun`.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::npy::{self, Files};
use crate::run::{example, fails, json};

/// `mpirun` with a time limit, so that a hang fails the test.
fn launcher() -> Command {
    let mut command = Command::new("mpirun");
    command.args(["--oversubscribe", "--bind-to", "none", "--timeout", "120"]);
    command
}

pub fn mpirun(ranks: usize, name: &str) -> Command {
    let mut command = launcher();
    command.args(["-n", &ranks.to_string()]).arg(example(name).get_program());
    command
}

#[test]
fn any_number_of_ranks_sums_the_matrix_of_rowsum() {
    let files = Files::with_input(b"");
    let run = |mut command: Command| {
        command
            .args(["--rows", "3", "--cols", "1001", "--seed", "5", "--output"])
            .arg(&files.output);
        (json(&mut command), npy::sums::<f32>("<f4", &files.output))
    };
    let (_, expected) = run(example("rowsum"));
    for ranks in [1, 2, 5] {
        let (report, sums) = run(mpirun(ranks, "rowsum_mpi"));
        assert_eq!((&report["ranks"], &report["verified"]), (&ranks.into(), &true.into()));
        assert_eq!(report["first_sums"], Value::from(&sums[..]));
        assert_eq!(report["first_elements"], report["first_sums"]);
        assert_eq!(sums.len(), 3);
        assert!(sums.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 2e-6 * b), "{sums:?}");
    }
}

#[test]
fn ranks_read_their_rows_in_pieces() {
    let (matrix, expected) = npy::whole_numbers(11, 300);
    for fortran in [false, true] {
        let files = Files::with_input(&npy::matrix(">f4", fortran, &matrix));
        let report = json(mpirun(3, "rowsum_mpi").args(files.args()).args(["--memory", "1000"]));
        assert!(report["pieces"].as_u64().unwrap() > 20);
        assert_eq!(npy::sums::<f32>("<f4", &files.output), expected);
    }
}

#[test]
fn sums_that_need_several_messages_arrive_in_order() {
    let data: Vec<u8> = (0..1_200_001).map(|index| (index % 251) as u8).collect();
    let files = Files::with_input(&npy::file(1, "'|u1'", false, "(1200001, 1)", &data));
    json(mpirun(2, "rowsum_mpi").args(files.args()));
    assert!(npy::sums::<u64>("<u8", &files.output).into_iter().eq(data.into_iter().map(u64::from)));
}

#[test]
fn one_failing_rank_ends_the_job_with_its_message() {
    let files = Files::with_input(&npy::matrix("<f4", false, &npy::whole_numbers(4, 4).0));
    fs::write(&files.output, "old").unwrap();
    let program = example("rowsum_mpi");
    for bad_rank in [0, 2] {
        // A colon gives the next rank its own command line.
        let mut command = launcher();
        for rank in 0..3 {
            let input =
                if rank == bad_rank { "missing.npy".as_ref() } else { files.input.as_path() };
            command.args((rank > 0).then_some(":")).args(["-n", "1"]).arg(program.get_program());
            command.arg("--input").arg(input).arg("--output").arg(&files.output);
        }
        fails(&mut command, &format!("rank {bad_rank}: cannot read missing.npy"));
    }
    fails(mpirun(3, "rowsum_mpi").args(files.args()).args(["--spoil", "3"]), "row 3");
    assert_eq!((fs::read(&files.output).unwrap(), files.count()), (b"old".into(), 2));
}

#[test]
fn lone_ranks_are_refused() {
    let mut lone = example("rowsum_mpi");
    lone.env_remove("OMPI_COMM_WORLD_SIZE").env_remove("PMI_SIZE").env("SLURM_STEP_NUM_TASKS", "4");
    fails(lone.args(["--rows", "1"]), "started 4 ranks");
}

#[test]
fn halo_matches_one_rank_at_every_strip_width() {
    // The strips are 7, then 3 and 2, then 1 and 0 columns wide.
    for (ranks, cols) in [(1, "7"), (3, "7"), (4, "3")] {
        let report =
            json(mpirun(ranks, "halo").args(["--rows", "70", "--cols", cols, "--steps", "9"]));
        assert_eq!((&report["ranks"], &report["verified"]), (&ranks.into(), &true.into()));
    }
}

#[test]
fn halo_fails_its_check_without_the_exchange() {
    fails(
        mpirun(2, "halo").args(["--rows", "9", "--cols", "9", "--steps", "2", "--no-exchange"]),
        "one rank gives",
    );
}
