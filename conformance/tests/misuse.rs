//! Each program in `misuse/` must not compile, for the reason in its `.stderr` file.
//! `TRYBUILD=overwrite` writes those files again.

#[test]
#[cfg(hip_cpu)]
#[rustversion::attr(not(stable(1.95)), ignore = "the expected messages are Rust 1.95's")]
fn misuses_do_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/misuse/*.rs");
}
