//! Writes the sums, whole or not at all.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ndarray_npy::npy::header::{Header, Layout};
use tempfile::NamedTempFile;

use super::SumType;

/// A place that the sums can be written to. Nothing there changes before [`Output::write`].
pub struct Output {
    path: PathBuf,
    target: Target,
}

enum Target {
    /// Whatever standard output is, by any of its names.
    Stdout(File),
    /// A pipe or a device, which must not be replaced.
    Special,
    /// The regular file, old or new, at the end of any symbolic links.
    Regular(PathBuf),
}

impl Output {
    /// Finds out now, not after the work, whether `path` can be written.
    pub fn prepare(path: &Path, input: Option<&Path>) -> Result<Self> {
        let target = Target::find(path, input).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.into(), target })
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout(_))
    }

    /// Writes a 1-D array of `len` sums, whose bytes come from `sums`.
    pub fn write(self, sum_type: SumType, len: usize, sums: impl Read) -> Result<()> {
        let header = Header {
            type_descriptor: format!("'{}'", sum_type.descr()).parse()?,
            layout: Layout::Standard,
            shape: vec![len],
        };
        let header = header.to_bytes()?;
        let written = self.target.write(&self.path, &mut header.as_slice().chain(sums));
        written.with_context(|| cannot_write(&self.path))
    }
}

impl Target {
    fn find(path: &Path, input: Option<&Path>) -> Result<Self> {
        match fs::metadata(path) {
            Ok(old) => {
                let is = |other: Metadata| (other.dev(), other.ino()) == (old.dev(), old.ino());
                ensure!(!old.is_dir(), "it is a directory");
                ensure!(
                    !input.is_some_and(|input| fs::metadata(input).is_ok_and(is)),
                    "it is the input file"
                );
                let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
                if stdout.metadata().is_ok_and(is) && !old.file_type().is_char_device() {
                    return Ok(Self::Stdout(stdout));
                }
                if !old.is_file() {
                    return Ok(Self::Special);
                }
                // A rename would replace a write-protected file too.
                File::options().write(true).open(path)?;
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let ends_in_slash = path.as_os_str().as_encoded_bytes().ends_with(b"/");
                ensure!(!ends_in_slash, "it names a directory");
            }
            Err(error) => return Err(error.into()),
        }
        // `canonicalize` fails on a link whose target does not exist yet. A loop has failed above.
        let mut file = std::path::absolute(path)?;
        while let Ok(target) = fs::read_link(&file) {
            file.pop();
            file.push(target);
        }
        draft_for(&file)?;
        Ok(Self::Regular(file))
    }

    fn write(self, path: &Path, bytes: &mut impl Read) -> Result<()> {
        match self {
            Self::Stdout(mut stdout) => _ = io::copy(bytes, &mut stdout)?,
            Self::Special => _ = io::copy(bytes, &mut File::options().write(true).open(path)?)?,
            Self::Regular(file) => {
                let mut draft = draft_for(&file)?;
                io::copy(bytes, draft.as_file_mut())?;
                draft.as_file().sync_all()?;
                draft.persist(file).map_err(|failure| failure.error)?;
            }
        }
        Ok(())
    }
}

/// A temporary file beside `file`, with the permissions that writing `file` itself would give.
fn draft_for(file: &Path) -> Result<NamedTempFile> {
    let folder = file.parent().unwrap_or(file);
    let old = fs::metadata(file).ok();
    let mode = old.as_ref().map_or(Permissions::from_mode(0o666), Metadata::permissions);
    let draft = tempfile::Builder::new().prefix(".rowsum-").permissions(mode).tempfile_in(folder);
    let draft = draft.with_context(|| format!("cannot create a file in {}", folder.display()))?;
    if let Some(old) = old {
        // Only root may keep another's ownership, and only a member the group.
        let _ = fchown(&draft, None, Some(old.gid()));
        let _ = fchown(&draft, Some(old.uid()), None);
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
