//! `vector_add`.

use crate::run::{example, succeeds};

#[test]
fn prints_the_three_results() {
    let text = succeeds(example("vector_add").args(["--len", "100003"]));
    let terms = (0..10)
        .map(|i| (i, i + 1))
        .chain((0..32).map(|i| (i, i)))
        .chain((0..5).map(|i| (i, 2 * i)));
    let expected = terms.map(|(a, b)| format!("{a} + {b} = {}", a + b));
    assert!(text.lines().filter(|line| line.contains(" = ")).eq(expected), "{text}");
    assert!(text.contains("GB/s") && text.contains("all 100003 sums are right"), "{text}");
}
