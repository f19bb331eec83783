//! Output files that appear whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::destination::{Destination, folder_of};
use crate::{Error, Result};

/// How many writers may work on one path at once.
const MAX_WRITERS: usize = 64;
/// The characters of a name that its temporary file repeats. At four bytes each, they and the
/// suffix fit the 255 bytes that file systems allow.
const NAME_PREFIX: usize = 48;

/// A file that takes the place of its path on [`commit`](Self::commit). Dropped before that, it
/// leaves the path as it was.
///
/// The bytes go to a hidden temporary file in the same folder, which is synced and renamed. If the
/// process is killed, the next writer of the same path takes that file over, so they do not pile
/// up. A symbolic link stays, and what it points to is replaced. A device, a pipe or a file
/// descriptor, such as `/dev/stdout`, cannot be replaced, and is written directly.
#[derive(Debug)]
#[must_use = "what was written is thrown away unless it is committed"]
pub struct AtomicFile {
    file: BufWriter<File>,
    path: PathBuf,
    /// Absent if the path is written directly, and after the commit.
    temporary: Option<PathBuf>,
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

    /// Whether `path` is a name of standard output, such as `/dev/stdout`.
    pub fn is_standard_output(path: &Path) -> bool {
        matches!(Destination::of(path), Ok(Destination::StandardOutput))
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

    /// Whether a writer may go back over what it has written.
    pub(super) fn can_seek(&self) -> bool {
        self.temporary.is_some()
    }

    /// Opens what has been written so far, which only a file that can seek has kept.
    pub(super) fn read_back(&mut self) -> io::Result<File> {
        self.file.flush()?;
        File::open(self.temporary.as_ref().ok_or(io::ErrorKind::Unsupported)?)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let temporary = self.temporary.as_ref().map_or(0, PathBuf::capacity);
        self.file.capacity() + self.path.capacity() + temporary
    }

    fn start(path: &Path) -> io::Result<Self> {
        let path = match Destination::of(path)? {
            Destination::File(path) => path,
            other => {
                let file = BufWriter::new(other.open_in_place()?);
                return Ok(Self { file, path: path.to_owned(), temporary: None });
            }
        };
        let (file, temporary) = claim_temporary(&path)?;
        if let Ok(existing) = fs::metadata(&path) {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(existing.permissions());
        }
        Ok(Self { file: BufWriter::new(file), path, temporary: Some(temporary) })
    }

    fn finish(&mut self) -> io::Result<()> {
        self.file.flush()?;
        if let Some(temporary) = &self.temporary {
            self.file.get_ref().sync_all()?;
            fs::rename(temporary, &self.path)?;
            self.temporary = None;
            sync_folder(folder_of(&self.path))?;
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
        if let Some(temporary) = &self.temporary {
            let _ = fs::remove_file(temporary);
        }
    }
}

pub(super) fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::from(error).at(format_args!("cannot write {}", path.display()))
}

/// A rename is a change to the folder, and a power cut can undo it until the folder is synced.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Windows, a folder that may be written but not read, and some network file systems.
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput | Unsupported) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// Takes the first temporary file of `path` that no living writer has locked.
fn claim_temporary(path: &Path) -> io::Result<(File, PathBuf)> {
    let name = path.file_name().ok_or_else(|| io::Error::other("the path names no file"))?;
    let name: String = name.to_string_lossy().chars().take(NAME_PREFIX).collect();
    for number in 0..MAX_WRITERS {
        let temporary = path.with_file_name(OsString::from(format!(".{name}.{number}.partial")));
        let (file, is_new) = match File::create_new(&temporary) {
            Ok(file) => (file, true),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) => match File::options().write(true).open(&temporary) {
                Ok(file) => (file, false),
                Err(_) => continue,
            },
        };
        let is_ours = match file.try_lock() {
            // Its last holder may have renamed it between the opening and the lock.
            Ok(()) => is_at(&file, &temporary).unwrap_or(is_new),
            Err(TryLockError::WouldBlock) => false,
            Err(TryLockError::Error(_)) => is_new,
        };
        if is_ours {
            file.set_len(0)?;
            return Ok((file, temporary));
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
