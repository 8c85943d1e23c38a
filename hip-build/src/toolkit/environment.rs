use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The surroundings that discovery reads.
///
/// It records each variable asked for, since exactly those can change the outcome.
pub(super) struct Environment {
    variables: HashMap<OsString, OsString>,
    /// The folder under which `opt` and `usr/local` are searched.
    top: PathBuf,
    consulted: RefCell<Vec<&'static str>>,
}

impl Environment {
    pub fn new(variables: impl IntoIterator<Item = (OsString, OsString)>, top: &Path) -> Self {
        Self {
            variables: variables.into_iter().filter(|(_, value)| !value.is_empty()).collect(),
            top: top.to_owned(),
            consulted: RefCell::default(),
        }
    }

    /// The value of a variable. An empty one counts as unset.
    pub fn get(&self, name: &'static str) -> Option<&OsStr> {
        self.consulted.borrow_mut().push(name);
        self.variables.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    /// The first of `names` that is set, and the folder that it names.
    pub fn first_path(&self, names: &[&'static str]) -> Option<(&'static str, PathBuf)> {
        names.iter().find_map(|&name| Some((name, resolve(Path::new(self.get(name)?)))))
    }

    /// Each file called `program` on `PATH`. A link keeps its own name.
    pub fn programs(&self, program: &str) -> Vec<PathBuf> {
        std::env::split_paths(self.get("PATH").unwrap_or_default())
            .map(|folder| resolve(&folder).join(program))
            .filter(|path| path.is_file())
            .collect()
    }

    /// `parent/name` if it exists, and then each `parent/name-<version>`, newest first.
    pub fn installed(&self, parent: &str, name: &str) -> Vec<PathBuf> {
        let entries = self.top.join(parent).read_dir().into_iter().flatten().flatten();
        let mut found: Vec<_> = entries
            .filter_map(|entry| Some((rank(entry.file_name().to_str()?, name)?, entry.path())))
            .collect();
        found.sort();
        found.iter().rev().map(|(_, path)| resolve(path)).collect()
    }

    pub fn consulted(self) -> Vec<&'static str> {
        self.consulted.into_inner()
    }
}

/// Orders the folders `name` and `name-<version>`: the plain name ranks above every version.
fn rank(folder: &str, name: &str) -> Option<Vec<u64>> {
    match folder.strip_prefix(name)? {
        "" => Some(vec![u64::MAX]),
        rest => {
            let parts = rest.strip_prefix('-')?.split(['.', '-']);
            Some(parts.map_while(|part| part.parse().ok()).collect())
        }
    }
}

/// Follows links, so that a binary keeps its toolkit when `/opt/dtk` is pointed at another.
pub(super) fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
