use std::path::{Path, PathBuf};

use super::Kind;
use crate::{Error, Result};

/// A folder that has been chosen as the toolkit, before its files are checked.
pub(super) struct Candidate {
    pub kind: Kind,
    pub root: PathBuf,
    pub reason: String,
}

impl Candidate {
    /// The first of the toolkit's `folders` that holds `file`.
    pub fn folder_with(&self, file: &str, folders: &[impl AsRef<Path>]) -> Result<PathBuf> {
        let searched: Vec<_> = folders.iter().map(|folder| self.root.join(folder)).collect();
        match searched.iter().find(|folder| folder.join(file).is_file()) {
            Some(folder) => Ok(folder.clone()),
            None => Err(Error::Incomplete {
                kind: self.kind,
                root: self.root.clone(),
                reason: self.reason.clone(),
                file: file.to_owned(),
                searched,
            }),
        }
    }
}

/// Where Debian keeps libraries, under `/usr`.
pub(super) fn multiarch_folder() -> String {
    format!("lib/{}-linux-gnu", std::env::consts::ARCH)
}

/// The value that `header` gives to the macro `name`.
pub(super) fn defined_number(header: &Path, name: &str) -> Option<u32> {
    std::fs::read_to_string(header).ok()?.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        let matches = words.next()? == "#define" && words.next()? == name;
        matches.then(|| words.next()?.parse().ok())?
    })
}
