//! Installs the cargo subcommands that the checks need under `target/tools`, at pinned versions.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::step::Step;
use crate::workspace::Workspace;

/// What `program --version` prints last, such as `0.13.2`. None if the program cannot be run.
pub(crate) fn version_of(program: impl AsRef<OsStr>) -> Option<String> {
    let output = Command::new(program).arg("--version").output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| text.split_whitespace().last().unwrap_or("").to_owned())
}

/// The program `name` at exactly `version`: the one on the `PATH`, or else one that is built now.
pub(crate) fn pinned(workspace: &Workspace, name: &str, version: &str) -> Result<PathBuf> {
    let root = workspace.target.join("tools");
    let own = root.join("bin").join(format!("{name}{}", env::consts::EXE_SUFFIX));
    let is_pinned = |program: &PathBuf| version_of(program).is_some_and(|found| found == version);
    if let Some(program) = [name.into(), own.clone()].into_iter().find(is_pinned) {
        return Ok(program);
    }
    // A tool takes minutes to build and seconds to run, so it is not optimised. `--debug` would
    // not achieve that: cargo-semver-checks optimises all its dependencies in its dev profile.
    let install = Step::new(workspace, &format!("install {name} {version}"), "cargo")
        .args(["install", name, "--locked", "--version", version, "--root"])
        .arg(&root)
        .setting("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
        .setting("CARGO_PROFILE_RELEASE_LTO", "off")
        .setting("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16");
    ensure!(install.run()?.passed, "cannot install {name}");
    Ok(own)
}
