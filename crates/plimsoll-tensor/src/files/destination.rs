//! What an output path leads to, which decides whether it may be replaced.
//!
//! `/dev/stdout` is a link to `/proc/self/fd/1`, which in turn links to whatever the shell opened.
//! To follow both and replace the file at the end would destroy the log in `… >> log`. So links
//! are followed one at a time, and the walk stops at the name of a file descriptor.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Linux gives up after as many.
const MAX_LINKS: usize = 40;

pub(super) enum Destination {
    /// A regular file, or a name that is not taken yet, with every link to it followed.
    File(PathBuf),
    /// Standard output, under any of its names.
    StandardOutput,
    /// Standard error, likewise.
    StandardError,
    /// Any other file descriptor, such as `/dev/fd/3`.
    Descriptor(PathBuf),
    /// A named pipe or a device. A folder counts too, and then fails to open.
    Special(PathBuf),
}

impl Destination {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            if let Some(descriptor) = Self::descriptor(&path) {
                return Ok(descriptor);
            }
            match fs::symlink_metadata(&path) {
                Ok(found) if found.is_symlink() => path = folder_of(&path).join(path.read_link()?),
                Ok(found) if !found.is_file() => return Ok(Self::Special(path)),
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("it is a loop of symbolic links"))
    }

    fn descriptor(path: &Path) -> Option<Self> {
        let number: u32 = path.file_name()?.to_str()?.parse().ok()?;
        let folder = fs::canonicalize(folder_of(path)).ok()?;
        let is_own = folder == Path::new("/dev/fd")
            || fs::canonicalize("/proc/self").is_ok_and(|own| folder.starts_with(own));
        if !folder.ends_with("fd") || !(is_own || folder.starts_with("/proc")) {
            return None;
        }
        Some(match number {
            1 if is_own => Self::StandardOutput,
            2 if is_own => Self::StandardError,
            _ => Self::Descriptor(path.to_owned()),
        })
    }

    /// Opens it to be written where it is, after anything that it holds already.
    pub(super) fn open_in_place(&self) -> io::Result<File> {
        match self {
            // A duplicate shares the original's position, so what is printed later follows it.
            Self::StandardOutput => duplicate(io::stdout()),
            Self::StandardError => duplicate(io::stderr()),
            // Linux opens the file anew, even one that this process was given only to read. The
            // link's own permissions are those of the descriptor.
            Self::Descriptor(path) if fs::symlink_metadata(path)?.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is open only for reading"))
            }
            Self::Descriptor(path) | Self::File(path) => File::options().append(true).open(path),
            Self::Special(path) => File::options().write(true).open(path),
        }
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(not(unix))]
fn duplicate<T>(_: T) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}
