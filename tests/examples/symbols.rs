use crate::run::{example, succeeds};

#[test]
fn both_copies_are_checked_and_the_overrun_is_shown() {
    let printed = succeeds(&mut example("symbols"));
    let [whole, pieces, overrun] = Vec::from_iter(printed.lines())[..] else {
        panic!("not three lines:\n{printed}");
    };
    assert!(whole.contains("1000000 floats whole"), "{whole}");
    assert!(pieces.contains("1000000 floats in 4 pieces"), "{pieces}");
    assert!(
        overrun.contains("refused") && overrun.contains("1000005"),
        "{overrun}"
    );
}
