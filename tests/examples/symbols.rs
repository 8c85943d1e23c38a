use crate::run::{closed_pipe, example, succeeds};

#[test]
fn both_copies_are_checked_and_the_overrun_is_shown() {
    let printed = succeeds(&mut example("symbols"));
    let [whole, pieces, overrun] = Vec::from_iter(printed.lines())[..] else {
        panic!("not three lines:\n{printed}");
    };
    assert!(whole.contains("1000000 floats whole"), "{whole}");
    assert!(pieces.contains("1000000 floats in 4 pieces"), "{pieces}");
    assert!(overrun.contains("refused") && overrun.contains("1000005"), "{overrun}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    succeeds(example("symbols").stdout(closed_pipe()));
}
