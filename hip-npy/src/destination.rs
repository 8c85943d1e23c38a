//! The place that a file is saved to, checked before there is anything to save.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use tempfile::NamedTempFile;

use crate::error::shown;

#[derive(Debug)]
pub(crate) enum Destination {
    /// Whatever standard output is, by any of its names.
    Stdout(File),
    /// A device, which must not be replaced.
    Device(File),
    /// A pipe. It is opened last, since that waits for its reader.
    Pipe(PathBuf),
    /// The regular file, old or new, at the end of any symbolic links.
    Regular(PathBuf),
}

impl Destination {
    /// Refuses a path that [`write`](Self::write) would fail on, and changes nothing there.
    pub fn find(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        if let Some(old) = &old {
            let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
            if same_file(&stdout, old) && !old.file_type().is_char_device() {
                return Ok(Self::Stdout(stdout));
            } else if old.file_type().is_fifo() {
                access(path, Access::WRITE_OK)?;
                return Ok(Self::Pipe(std::path::absolute(path)?));
            }
            // A rename would replace a write-protected file too, so this tries to open it.
            let opened = File::options().write(true).open(path)?;
            if !old.is_file() {
                return Ok(Self::Device(opened));
            } else if old.nlink() == 0 {
                return Err(io::Error::new(ErrorKind::NotFound, "it has been deleted"));
            }
        }
        let file = follow_links(path)?;
        let user = create_beside(&file, old.as_ref())?.as_file().metadata()?.uid();
        if let Some(old) = old {
            may_replace(user, &old, &fs::metadata(folder_of(&file))?)?;
        }
        Ok(Self::Regular(file))
    }

    /// A folder for contents that are not yet complete.
    pub fn scratch_folder(&self) -> PathBuf {
        match self {
            Self::Regular(file) => folder_of(file).into(),
            _ => std::env::temp_dir(),
        }
    }

    /// Lets `contents` write the file. A regular one changes only if all goes well.
    pub fn write(self, contents: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        match self {
            Self::Stdout(mut file) | Self::Device(mut file) => contents(&mut file),
            Self::Pipe(pipe) => contents(&mut File::options().write(true).open(pipe)?),
            Self::Regular(file) => {
                let old = fs::metadata(&file).ok();
                let mut draft = create_beside(&file, old.as_ref())?;
                if let Some(old) = old {
                    // Only root may keep another's ownership, and only a member the group.
                    let _ = fchown(&draft, None, Some(old.gid()));
                    let _ = fchown(&draft, Some(old.uid()), None);
                    draft.as_file().set_permissions(old.permissions())?;
                }
                contents(draft.as_file_mut())?;
                draft.as_file().sync_all()?;
                draft.persist(file)?;
                Ok(())
            }
        }
    }
}

pub(crate) fn same_file(file: &File, other: &Metadata) -> bool {
    file.metadata().is_ok_and(|own| (own.dev(), own.ino()) == (other.dev(), other.ino()))
}

/// The file that opening `path` would write. `canonicalize` fails if that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut file = path.to_owned();
    // Linux follows no more links than this, and has refused a loop already.
    for _ in 0..=40 {
        // `Path` would drop a last `/` or `/.`, and so turn a directory's name into a file's.
        let name = file.as_os_str().as_bytes().rsplit(|&byte| byte == b'/').next();
        if matches!(name, Some(b"" | b"." | b"..")) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "it names a directory"));
        }
        let Ok(target) = fs::read_link(&file) else { break };
        file.set_file_name(target);
    }
    std::path::absolute(file)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// A temporary file beside `file`, no more open to others than the `old` one.
fn create_beside(file: &Path, old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let mode = old.map_or(Permissions::from_mode(0o666), Metadata::permissions);
    let folder = folder_of(file);
    tempfile::Builder::new().prefix(".hip-npy-").permissions(mode).tempfile_in(folder).map_err(
        |cause| {
            let problem = format!("cannot create a file in {}: {cause}", shown(folder));
            io::Error::new(cause.kind(), problem)
        },
    )
}

/// In a sticky folder, such as /tmp, only root and the owners may replace a file.
fn may_replace(user: u32, file: &Metadata, folder: &Metadata) -> io::Result<()> {
    if folder.mode() & 0o1000 == 0 || [0, file.uid(), folder.uid()].contains(&user) {
        return Ok(());
    }
    let problem = "it belongs to another user, in a folder where only its owner may replace it";
    Err(io::Error::new(ErrorKind::PermissionDenied, problem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_sticky_folder_only_root_and_owners_replace_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = tempfile::tempfile_in(&folder).unwrap().metadata().unwrap();
        for (mode, others_may) in [(0o777, true), (0o1777, false)] {
            fs::set_permissions(&folder, Permissions::from_mode(mode)).unwrap();
            let may = |user| may_replace(user, &file, &fs::metadata(&folder).unwrap()).is_ok();
            assert_eq!([0, file.uid(), file.uid() + 1].map(may), [true, true, others_may]);
        }
    }
}
