//! Tells whether an object file is up to date.
//!
//! Cargo reruns a whole build script when any of its inputs changes. A stamp beside each object
//! keeps that from recompiling the objects which did not read the input.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Error, Result};

pub(super) struct Stamp {
    path: PathBuf,
    /// Everything but files that the object depends on.
    settings: String,
}

impl Stamp {
    pub fn new(object: &Path, settings: String) -> Self {
        Self { path: object.with_extension("stamp"), settings }
    }

    /// What the compiler printed last time, if the settings and `inputs` are as they were then.
    pub fn unchanged(&self, inputs: &[PathBuf]) -> Option<String> {
        let text = fs::read_to_string(&self.path).ok()?;
        let (digest, messages) = text.split_once('\n')?;
        (digest == self.digest(inputs)?.0).then(|| messages.to_owned())
    }

    /// Voids the stamp before a compilation, and gives the time by the file system's clock.
    pub fn begin(&self) -> Result<SystemTime> {
        let voided = fs::write(&self.path, "").and_then(|()| fs::metadata(&self.path)?.modified());
        voided.map_err(Error::io(&self.path))
    }

    /// Records a compilation that began at `start`, unless an input was edited while it ran.
    pub fn finish(&self, start: SystemTime, inputs: &[PathBuf], messages: &str) -> Result<()> {
        match self.digest(inputs) {
            Some((digest, newest)) if newest <= start => {
                fs::write(&self.path, format!("{digest}\n{messages}"))
                    .map_err(Error::io(&self.path))
            }
            _ => Ok(()),
        }
    }

    /// A hash of the settings and each input's size and time, and the newest of those times.
    fn digest(&self, inputs: &[PathBuf]) -> Option<(String, SystemTime)> {
        let (mut hasher, mut newest) = (DefaultHasher::new(), SystemTime::UNIX_EPOCH);
        self.settings.hash(&mut hasher);
        for input in inputs {
            let metadata = fs::metadata(input).ok().filter(fs::Metadata::is_file)?;
            let modified = metadata.modified().ok()?;
            (input, metadata.len(), modified).hash(&mut hasher);
            newest = newest.max(modified);
        }
        Some((format!("{:016x}", hasher.finish()), newest))
    }
}
