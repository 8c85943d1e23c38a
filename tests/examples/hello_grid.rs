use crate::run::{closed_pipe, example, succeeds};

#[test]
fn each_of_the_90_threads_prints_its_line() {
    let printed = succeeds(&mut example("hello_grid"));
    let mut lines = Vec::from_iter(printed.lines());
    lines.sort_unstable();
    let expected = (0..90).map(|i| {
        let (block, thread) = ((i / 30, i / 15 % 2), (i / 3 % 5, i % 3));
        format!(
            "Hello World from block-({},{}) and thread-({}, {})!",
            block.0, block.1, thread.0, thread.1
        )
    });
    assert_eq!(lines, Vec::from_iter(expected));
}

#[test]
fn a_closed_pipe_is_no_error() {
    succeeds(example("hello_grid").stdout(closed_pipe()));
}
