//! One suite for every back end. Tests of several processes start this program again for each rank.

mod cards;
mod cases;
mod failures;
mod launch;
mod ranks;

use launch::{Start, launch};

/// Checks that a call fails with an error that holds `cause`.
#[track_caller]
fn fails<T: std::fmt::Debug>(outcome: hip_rt::Result<T>, cause: &str) {
    let error = outcome.unwrap_err().to_string();
    assert!(error.contains(cause), "no {cause:?} in {error:?}");
}

/// Makes a module of tests for one way to start. Each runs a function on some ranks.
macro_rules! tests {
    ($(#[$when:meta])* $module:ident, $start:expr, $tests:tt) => {
        mod $module {
            use super::*;
            tests!(@each [$(#[$when])*] $module, $start, $tests);
        }
    };
    (@each $when:tt $module:ident, $start:expr, { $($name:ident: $size:literal, $body:path;)* }) => {
        $(tests!(@one $when $module, $start, $name, $size, $body);)*
    };
    (@one [$(#[$when:meta])*] $module:ident, $start:expr, $name:ident, $size:literal, $body:path) => {
        #[test]
        $(#[$when])*
        fn $name() {
            launch(concat!(stringify!($module), "::", stringify!($name)), $start, $size, $body);
        }
    };
}

tests!(
    #[cfg_attr(not(feature = "mpi"), ignore = "needs feature `mpi`")]
    host, Start::Mpi(hip_comm::Backend::Host), {
        one_rank: 1, ranks::everything;
        two_ranks: 2, ranks::everything;
        three_ranks: 3, ranks::everything;
        other_threads_are_refused: 1, ranks::other_threads_are_refused;
        ranks_that_disagree: 3, failures::ranks_that_disagree;
        ranks_that_choose_other_back_ends: 2, failures::ranks_that_choose_other_back_ends;
        a_rank_that_leaves_a_loop: 2, failures::a_rank_that_leaves_a_loop;
        a_missing_rank: 2, failures::a_missing_rank;
        a_silent_rank: 2, failures::a_silent_rank;
        a_killed_rank: 3, failures::a_killed_rank;
    }
);

tests!(
    #[cfg_attr(platform = "cpu", ignore = "needs a GPU")]
    rccl, Start::Id, {
        one_rank: 1, ranks::everything;
        two_ranks: 2, ranks::everything;
        four_ranks: 4, ranks::everything;
        ranks_that_disagree: 2, failures::ranks_that_disagree;
        a_rank_that_leaves_a_loop: 2, failures::a_rank_that_leaves_a_loop;
        a_missing_rank: 2, failures::a_missing_rank;
        a_silent_rank: 2, failures::a_silent_rank;
        a_killed_rank: 4, failures::a_killed_rank;
        a_rank_that_replays_another_graph: 2, failures::a_rank_that_replays_another_graph;
    }
);

tests!(
    #[cfg_attr(any(platform = "cpu", not(feature = "mpi")), ignore = "needs a GPU and `mpi`")]
    rccl_from_mpi, Start::Mpi(hip_comm::Backend::Rccl), {
        two_ranks: 2, ranks::methods;
    }
);

#[test]
fn an_id_survives_as_text() {
    let id = hip_comm::Id::from_bytes(std::array::from_fn(|at| (at * 37) as u8));
    assert_eq!(format!("{id}\n").parse::<hip_comm::Id>().unwrap(), id);
    for bad in ["".to_owned(), "0".repeat(255), "g".repeat(256), "é".repeat(128)] {
        fails(bad.parse::<hip_comm::Id>(), "256 hexadecimal digits");
    }
}

#[test]
fn a_start_with_wrong_numbers_is_refused() {
    let stream = hip_rt::Device::new(0).unwrap().stream().unwrap();
    let (id, options) = (hip_comm::Id::from_bytes([0; 128]), hip_comm::Options::new());
    let join =
        |rank, size, options| hip_comm::Communicator::join(&stream, &id, rank, size, options);
    fails(join(2, 2, options), "the rank is 2, but there are 2 ranks");
    fails(join(0, 0, options), "there are 0 ranks");
    fails(join(0, 1, options.backend(hip_comm::Backend::Host)), "from_mpi");
}
