//! The code on the page is the code that is compiled.

const PAGE: &str = include_str!("../../../docs/guide.md");
const SOURCES: [&str; 5] = [
    include_str!("../../build.rs"),
    include_str!("../../kernels/guide.cpp"),
    include_str!("../../kernels/guide.rs"),
    include_str!("../../src/lib.rs"),
    include_str!("../../src/main.rs"),
];

/// The lines of some code, without their indentation.
fn lines(code: &str) -> Vec<&str> {
    code.lines().map(str::trim).collect()
}

#[test]
fn each_block_of_code_is_in_the_program() {
    let blocks = PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let blocks: Vec<_> = blocks.filter(|(kind, _)| ["rust", "cpp"].contains(kind)).collect();
    assert!(blocks.len() > 10);
    for (_, code) in blocks {
        let block = lines(code);
        let holds = |source: &&str| lines(source).windows(block.len()).any(|run| run == block);
        assert!(SOURCES.iter().any(holds), "no source holds this block:\n{code}");
    }
}
