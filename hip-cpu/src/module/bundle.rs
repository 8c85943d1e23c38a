//! Clang's offload bundles, as `hipcc --genco` writes them. None holds code that can run here.

use std::slice;

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// Whether `start` is a bundle, none of whose entries names the processor of `arch`.
///
/// # Safety
/// `start` must point to a whole bundle, or to anything that differs from one in its first bytes.
pub unsafe fn is_bundle_without(start: *const u8, arch: &str) -> bool {
    let processor = |name: &str| name.split(':').next().unwrap_or(name).to_owned();
    let ending = format!("-{}", processor(arch));
    // SAFETY: reading stops at the first byte that differs, and a whole bundle has a whole table.
    unsafe {
        if !(0..MAGIC.len()).all(|at| *start.add(at) == MAGIC[at]) {
            return false;
        }
        let number = |at: usize| start.add(at).cast::<u64>().read_unaligned() as usize;
        let mut entry = MAGIC.len() + 8;
        // An entry is an offset, a size, the length of its name, and the name.
        (0..number(MAGIC.len())).all(|_| {
            let name = slice::from_raw_parts(start.add(entry + 24), number(entry + 16));
            entry += 24 + name.len();
            !processor(&String::from_utf8_lossy(name)).ends_with(&ending)
        })
    }
}
