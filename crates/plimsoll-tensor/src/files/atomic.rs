//! Output files that appear whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// How many writers may work on one path at once.
const DRAFTS: usize = 64;
/// The characters of a name that its draft repeats: few enough for any file system.
const NAME_PREFIX: usize = 48;

/// A file that takes the place of its path on [`commit`](Self::commit). Dropped before that, it
/// leaves the path as it was.
///
/// The bytes go to a hidden draft in the same folder. If the process is killed, the next writer of
/// the same path takes that draft over, so drafts do not pile up. A device or a pipe cannot be
/// replaced, and is written directly.
#[derive(Debug)]
#[must_use = "a draft is thrown away unless it is committed"]
pub struct AtomicFile {
    file: BufWriter<File>,
    path: PathBuf,
    draft: Option<PathBuf>,
}

impl AtomicFile {
    /// Starts a file for `path`. This fails if its folder cannot be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::start(path.as_ref()).map_err(|error| cannot_write(path.as_ref(), error))
    }

    /// Fails as [`create`](Self::create) would, so that long work need not end in that failure.
    pub fn probe(path: impl AsRef<Path>) -> Result<()> {
        // Opening and closing a pipe would end its reader.
        let is_stream = fs::metadata(&path).is_ok_and(|at| !at.is_file() && !at.is_dir());
        if is_stream { Ok(()) } else { Self::create(path).map(drop) }
    }

    /// Makes `path` hold what `fill` writes.
    pub fn write_with(
        path: impl AsRef<Path>,
        fill: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> Result<()> {
        let mut file = Self::create(&path)?;
        fill(&mut file).map_err(|error| cannot_write(path.as_ref(), error))?;
        file.commit()
    }

    /// Puts the bytes on the disk, then puts the file in its place.
    pub fn commit(mut self) -> Result<()> {
        self.finish().map_err(|error| cannot_write(&self.path, error))
    }

    fn start(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            let file = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(Self { file, path: path.to_owned(), draft: None });
        }
        // A symbolic link stays, and what it points to is replaced.
        let path = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
        let (file, draft) = claim_draft(&path)?;
        let this = Self { file: BufWriter::new(file), path, draft: Some(draft) };
        if let Some(existing) = existing {
            // Some file systems have no permissions to keep.
            let _ = this.file.get_ref().set_permissions(existing.permissions());
        }
        Ok(this)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.file.flush()?;
        if let Some(draft) = &self.draft {
            self.file.get_ref().sync_all()?;
            fs::rename(draft, &self.path)?;
            self.draft = None;
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(draft) = &self.draft {
            let _ = fs::remove_file(draft);
        }
    }
}

pub(super) fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::from(error).at(format_args!("cannot write {}", path.display()))
}

/// Takes the first draft of `path` that no living writer has locked.
fn claim_draft(path: &Path) -> io::Result<(File, PathBuf)> {
    let name = path.file_name().ok_or_else(|| io::Error::other("the path names no file"))?;
    let name: String = name.to_string_lossy().chars().take(NAME_PREFIX).collect();
    for number in 0..DRAFTS {
        let draft = path.with_file_name(OsString::from(format!(".{name}.{number}.partial")));
        let (file, is_new) = match File::create_new(&draft) {
            Ok(file) => (file, true),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) => match File::options().write(true).open(&draft) {
                Ok(file) => (file, false),
                Err(_) => continue,
            },
        };
        let is_ours = match file.try_lock() {
            // Its last holder may have renamed it between the opening and the lock.
            Ok(()) => is_at(&file, &draft).unwrap_or(is_new),
            Err(TryLockError::WouldBlock) => false,
            Err(TryLockError::Error(_)) => is_new,
        };
        if is_ours {
            file.set_len(0)?;
            return Ok((file, draft));
        }
    }
    Err(io::Error::other("too many other writers are at work on it"))
}

/// Whether `path` is the one name of `file`, where the system can tell.
#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> Option<bool> {
    use std::os::unix::fs::MetadataExt;
    let open = file.metadata().ok()?;
    let named = fs::symlink_metadata(path);
    Some(named.is_ok_and(|at| (at.dev(), at.ino(), at.nlink()) == (open.dev(), open.ino(), 1)))
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> Option<bool> {
    None
}
