//! `cargo xtask api`: checks with cargo-semver-checks that the last release's API is still there.
//!
//! The tool compares two descriptions of a crate in rustdoc's JSON. Left to itself it makes each
//! one in a build of its own, with the newest version of every dependency. We make them instead,
//! in one build for the release and one for the working tree, each from its `Cargo.lock`.
//!
//! `docs/stability.md` lists what the tool cannot see, and `tests/tests/api.rs` covers some of it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::step::Step;
use crate::tools;
use crate::workspace::Workspace;

/// The commit of the last release.
const RELEASE: &str = "9684592ecf07ef2891d8c1db13b7d27e6e5969b9";
/// Each version reads the JSON of only a few versions of Rust, so raise this along with Rust.
const SEMVER_CHECKS_VERSION: &str = "0.51.0";

/// The crates that offer an API, as `docs/stability.md` lists them.
const CRATES: [&str; 9] = [
    "plimsoll",
    "plimsoll-cache",
    "plimsoll-compact",
    "plimsoll-decode",
    "plimsoll-exec",
    "plimsoll-gauge",
    "plimsoll-ir",
    "plimsoll-optim",
    "plimsoll-tensor",
];

/// The tool needs private and hidden items too, to tell whether a trait is sealed or a struct can
/// be built from outside. It does not take them for API.
const RUSTDOC_FLAGS: &str = "-Z unstable-options --output-format=json --cap-lints=allow \
                             --document-private-items --document-hidden-items";

pub(crate) fn run(workspace: &Workspace) -> Result<()> {
    let released_source = export_release(workspace)?;
    let tool = tools::pinned(workspace, "cargo-semver-checks", SEMVER_CHECKS_VERSION)?;
    let released = describe(workspace, "release", &released_source)?;
    let current = describe(workspace, "working tree", &workspace.root)?;
    let mut broken = Vec::new();
    for name in CRATES {
        let file = format!("{}.json", name.replace('-', "_"));
        let check = Step::new(workspace, &format!("api: {name}"), &tool)
            // The version number does not say what may change. "minor" allows only additions.
            .args(["semver-checks", "--release-type=minor", "--baseline-rustdoc"])
            .arg(released.join(&file))
            .arg("--current-rustdoc")
            .arg(current.join(&file))
            .repeat_with("cargo xtask api".to_owned());
        if !check.run()?.passed {
            broken.push(name);
        }
    }
    ensure!(broken.is_empty(), "the check against {RELEASE:.7} failed for {}", broken.join(", "));
    Ok(())
}

/// Unpacks the release's source from the repository's history, and returns its folder.
fn export_release(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.target.join("api").join(format!("{RELEASE:.7}"));
    let archive = folder.with_extension("tar");
    fs::create_dir_all(&folder)?;
    let export = Step::new(workspace, "api: find the release", "git")
        .args(["archive", RELEASE, "--output"])
        .arg(&archive);
    ensure!(
        export.run()?.passed,
        "this needs commit {RELEASE:.7}; in a shallow clone, run `git fetch --unshallow`"
    );
    // The files get the commit's time, so unpacking them again causes no rebuild.
    let unpack = Step::new(workspace, "api: unpack the release", "tar").arg("-xf").arg(&archive);
    ensure!(unpack.arg("-C").arg(&folder).run()?.passed, "cannot unpack the release");
    Ok(folder)
}

/// Has rustdoc describe the crates under `source`, and returns the folder of its JSON files.
fn describe(workspace: &Workspace, side: &str, source: &Path) -> Result<PathBuf> {
    // The two sides must not share a build folder. Their crates have the same names and versions,
    // so cargo could take one side's build for the other's, and then nothing would ever differ.
    let folder = workspace.target.join("api").join(side.replace(' ', "-"));
    let build = Step::new(workspace, &format!("api: describe the {side}"), "cargo")
        .args(["doc", "--locked", "--lib", "--no-deps", "--all-features"])
        .args(CRATES.into_iter().flat_map(|name| ["-p", name]))
        .arg("--manifest-path")
        .arg(source.join("Cargo.toml"))
        .arg("--target-dir")
        .arg(&folder)
        // JSON output is unstable. This enables it on a stable toolchain, as the tool itself does.
        .setting("RUSTC_BOOTSTRAP", "1")
        .setting("RUSTDOCFLAGS", RUSTDOC_FLAGS);
    ensure!(build.run()?.passed, "the {side} does not build");
    Ok(folder.join("doc"))
}
