/// The threads of a block.
const BLOCK: usize = 256;
/// Each piece of work starts from one of this many seeds, so the host can know every result.
const SEEDS: u32 = 251;
/// The length of a piece of work.
const STEPS: u32 = 1024;
/// The odd multiplier that folds each intermediate value into a result.
const MIX: u32 = 0x9e37_79b1;
/// The values that the register-pressure test keeps live.
const LIVE: u32 = 96;
/// How often it updates each of them.
const SWEEPS: u32 = 12;
/// The words that the L1 test reads: 8 KiB, half the L1 cache of a gfx906.
const TABLE: u32 = 2048;
/// Each thread's words of shared memory: 32 KiB a block.
const SLOTS: u32 = 32;

/// The threads do `repeats` pieces of work each. Thread `i` begins with seed `first + i`.
#[repr(C)]
struct Work {
    first: u32,
    repeats: u32,
}

/// Dependent floating-point and integer arithmetic. Writes each thread's total.
#[cpp = "stress::registers"]
#[blocks(out.len() / BLOCK)]
#[block_size(BLOCK)]
safe fn registers(work: Work, out: &mut [u32]);

/// Arithmetic on `LIVE` values at once. Adds each thread's total to its block's element.
#[cpp = "stress::pressure"]
#[blocks(out.len())]
#[block_size(BLOCK)]
safe fn pressure(work: Work, out: &mut [u32]);

/// Reads `TABLE` words over and over. Writes each thread's total.
#[cpp = "stress::l1_cache"]
#[blocks(out.len() / BLOCK)]
#[block_size(BLOCK)]
safe fn l1_cache(work: Work, #[len = TABLE] table: &[u32], out: &mut [u32]);

/// Reads and writes shared memory. Writes each thread's total.
#[cpp = "stress::shared_memory"]
#[blocks(out.len() / BLOCK)]
#[block_size(BLOCK)]
safe fn shared_memory(work: Work, out: &mut [u32]);

/// The number of wrong words, and one of them.
#[repr(C)]
struct Faults {
    count: u64,
    index: u64,
    found: u64,
    expected: u64,
}

/// Gives each word a hash of its index.
#[cpp = "stress::write_pattern"]
fn write_pattern(pairs: &mut [[u64; 2]], #[len(pairs)] n: usize);

/// Checks that each word is its hash with the bits of `flipped` inverted. With `WRITE`, it then
/// inverts the bits of `flip` in the word that it read.
#[cpp = "stress::device_memory"]
#[instances(<true>, <false>)]
fn device_memory<const WRITE: bool>(
    pairs: &mut [[u64; 2]],
    #[len(pairs)] n: usize,
    flipped: u64,
    flip: u64,
    #[len = 1] faults: &mut [Faults],
);
