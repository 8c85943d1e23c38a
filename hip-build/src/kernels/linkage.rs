//! The names by which generated Rust finds generated C++.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

pub struct Linkage {
    /// The name of the static library, which also begins each exported name.
    pub library: String,
}

impl Linkage {
    /// Names for the unit that is generated into `rust_file`. That path lies in `OUT_DIR`, which
    /// cargo never shares between crates, or between two versions of one.
    pub fn new(rust_file: &Path) -> Self {
        let mut hasher = DefaultHasher::new();
        rust_file.hash(&mut hasher);
        let stem = rust_file.file_stem().unwrap_or_default().to_string_lossy();
        let readable: String = stem.chars().filter(char::is_ascii_alphanumeric).collect();
        Self { library: format!("hip_{readable}_{:016x}", hasher.finish()) }
    }

    pub fn kernel(&self, index: usize, instance: usize) -> String {
        format!("{}_kernel_{index}_{instance}", self.library)
    }

    /// The C++ struct that stands for a function's instance in hip-kernels' templates.
    pub fn function(&self, name: &str, instance: usize) -> String {
        format!("{}_{}_{instance}", self.library, super::declarations::unraw(name))
    }

    pub fn operation(&self, index: usize, instance: usize, operation: usize) -> String {
        format!("{}_operation_{index}_{instance}_{operation}", self.library)
    }

    pub fn symbol(&self, index: usize) -> String {
        format!("{}_symbol_{index}", self.library)
    }
}
