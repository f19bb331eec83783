//! A copy of the workspace, in which chosen functions start with a call that may leak.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use proc_macro2::LineColumn;

use crate::shipped::Function;
use crate::workspace::Workspace;

const LEAK_MANIFEST: &str = "[package]\nname = \"planted\"\nedition = \"2024\"\n";
const LEAK_DEPENDENCY: &str = "\n[dependencies.planted]\npath = \"../../planted\"\n";

/// Fills `folder`. The leak in `chosen[n]` has the number `n`.
pub(super) fn write(workspace: &Workspace, folder: &Path, chosen: &[Function]) -> Result<()> {
    let mut files = BTreeMap::new();
    for path in source_files(workspace)?.split_terminator('\0').map(Path::new) {
        // git also lists a file that has been deleted since the last commit.
        if workspace.root.join(path).is_file() {
            files.insert(path.to_owned(), fs::read(workspace.root.join(path))?);
        }
    }
    // The last in a file goes in first, so that the places of the others stay true.
    let mut leaks = Vec::from_iter(chosen.iter().enumerate());
    leaks.sort_by_key(|(_, function)| std::cmp::Reverse(function.body));
    for (number, function) in leaks {
        let file = files.get_mut(&function.file).context("git ignores a shipped file")?;
        let call = format!(" ::planted::leak({number});");
        *file = with_insertion(str::from_utf8(file)?, function.body, &call).into();
    }
    for package in workspace.packages.iter().filter(|package| workspace.is_published(package)) {
        let manifest = files.get_mut(package.manifest_path.strip_prefix(&workspace.root)?);
        manifest.context("git ignores a manifest")?.extend(LEAK_DEPENDENCY.bytes());
    }
    files.insert("planted/Cargo.toml".into(), LEAK_MANIFEST.into());
    files.insert("planted/src/lib.rs".into(), include_str!("leak.rs").into());
    files.insert("planted/src/count".into(), chosen.len().to_string().into());

    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    for (path, bytes) in files {
        fs::create_dir_all(folder.join(&path).with_file_name(""))?;
        fs::write(folder.join(path), bytes)?;
    }
    Ok(())
}

/// The files that git tracks or would track, each followed by a zero byte.
fn source_files(workspace: &Workspace) -> Result<String> {
    let output = Command::new("git")
        .current_dir(&workspace.root)
        .args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
        .output()
        .context("cannot start git")?;
    ensure!(output.status.success(), "git cannot list the workspace's files");
    Ok(String::from_utf8(output.stdout)?)
}

/// Lines count from 1, and columns are characters from 0.
fn with_insertion(text: &str, at: LineColumn, insertion: &str) -> String {
    let start: usize = text.split_inclusive('\n').take(at.line - 1).map(str::len).sum();
    let column: usize = text[start..].chars().take(at.column).map(char::len_utf8).sum();
    let (before, after) = text.split_at(start + column);
    [before, insertion, after].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_characters() {
        let planted =
            with_insertion("// é\nfn é() {}\n", LineColumn { line: 2, column: 8 }, "leak");
        assert_eq!(planted, "// é\nfn é() {leak}\n");
    }
}
