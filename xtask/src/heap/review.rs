//! Goes through the heap snapshots that have changed.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use similar::TextDiff;

use crate::cargo::Executable;

pub(super) fn run(tests: &[Executable<'_>]) -> Result<()> {
    let (mut passed, mut changed) = (true, Vec::new());
    for test in tests {
        let folder = test.target.src_path.with_file_name("snapshots");
        pending_snapshots(&folder).iter().try_for_each(fs::remove_file)?;
        // A changed snapshot is written beside the old one, and does not end its test.
        let step = test.step("heap").env("INSTA_UPDATE", "new").env("INSTA_FORCE_PASS", "1");
        passed &= step.run()?.passed;
        changed.extend(pending_snapshots(&folder));
    }
    let mut refused = 0;
    for pending in &changed {
        refused += usize::from(!decide(pending)?);
    }
    println!("\nChanged snapshots: {}. Accepted: {}.", changed.len(), changed.len() - refused);
    ensure!(passed, "a heap test failed, which no snapshot can excuse");
    ensure!(refused == 0, "the code and its snapshots still differ");
    Ok(())
}

/// The `.snap.new` files in which insta offers a changed snapshot.
fn pending_snapshots(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_pending = |name: &str| name.starts_with("heap__") && name.ends_with(".snap.new");
    let found = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_pending));
    let mut paths: Vec<_> = found.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Shows one change, and says whether it was accepted.
fn decide(pending: &Path) -> Result<bool> {
    let snapshot = pending.with_extension("");
    let old = fs::read_to_string(&snapshot).unwrap_or_default();
    // insta drops this line on accepting too, since it changes with every edit of the test.
    let new = fs::read_to_string(pending)?;
    let new: String =
        new.split_inclusive('\n').filter(|line| !line.starts_with("assertion_line:")).collect();
    println!("\n{}\n{}", snapshot.display(), TextDiff::from_lines(&old, &new).unified_diff());
    print!("Accept? [y/N] ");
    io::stdout().flush()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let accepted = matches!(answer.trim(), "y" | "Y" | "yes");
    if accepted {
        fs::write(&snapshot, new)?;
    }
    fs::remove_file(pending)?;
    Ok(accepted)
}
