//! Telling whether one output would overwrite another file.

use std::fs;
use std::path::{self, Path, PathBuf};

/// Whether two paths lead to one file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    resolve(a).is_some_and(|a| Some(a) == resolve(b))
}

fn resolve(path: &Path) -> Option<PathBuf> {
    let path = path::absolute(path).ok()?;
    let by_folder = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    fs::canonicalize(&path).ok().or_else(by_folder).or(Some(path))
}
