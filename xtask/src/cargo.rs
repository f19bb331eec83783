//! Builds tests, examples and benchmarks, and runs each executable as cargo would.
//!
//! Cargo unifies features over the packages of one command, so a command for each test would
//! rebuild shared crates again and again. All packages are built together instead.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use crate::step::{Outcome, Step};
use crate::workspace::{Package, Target, Workspace};

/// Lightly optimised, with debug assertions and line tables.
pub(crate) const PROFILE: &str = "--profile=quick";
const TEST_TIME_LIMIT: Duration = Duration::from_secs(15 * 60);

/// A cargo command over `packages`.
pub(crate) fn command(
    workspace: &Workspace,
    label: &str,
    verb: &str,
    packages: &[&Package],
) -> Step {
    let step = Step::new(workspace, label, "cargo").args([verb, "--all-features"]);
    if packages.len() == workspace.packages.len() {
        return step.args(["--workspace"]);
    }
    step.args(packages.iter().flat_map(|package| ["-p", &package.name]))
}

pub(crate) struct Executable<'a> {
    workspace: &'a Workspace,
    pub(crate) package: &'a Package,
    pub(crate) target: Target,
    path: PathBuf,
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    profile: ArtifactProfile,
    executable: PathBuf,
}

#[derive(Deserialize)]
struct ArtifactProfile {
    test: bool,
}

/// Runs a `cargo build` and lists the tests, examples and benchmarks it made; none if it failed.
pub(crate) fn build(workspace: &Workspace, step: Step) -> Result<(Outcome, Vec<Executable<'_>>)> {
    let repeat = step.repeat().to_owned();
    let outcome =
        step.args(["--message-format=json-render-diagnostics"]).repeat_with(repeat).run()?;
    let artifacts = outcome.output.lines().filter_map(|line| serde_json::from_str(line).ok());
    let executable = |Artifact { package_id, target, profile, executable: path }| {
        let package = workspace.packages.iter().find(|package| package.id == package_id)?;
        let is_check = profile.test || matches!(target.kind(), "test" | "example" | "bench");
        (outcome.passed && is_check).then_some(Executable { workspace, package, target, path })
    };
    let mut executables: Vec<_> = artifacts.filter_map(executable).collect();
    executables.sort_by_key(|e| (&e.package.name, e.target.src_path.clone()));
    Ok((outcome, executables))
}

impl Executable<'_> {
    pub(crate) fn step(&self, stage: &str) -> Step {
        let (name, kind) = (&self.target.name, self.target.kind());
        let selector = if kind == "lib" { "--lib".to_owned() } else { format!("--{kind} {name}") };
        let verb = if kind == "example" { "run" } else { "test" };
        let file = self.target.src_path.strip_prefix(&self.workspace.root);
        let label = format!("{stage}: {}", file.unwrap_or(&self.target.src_path).display());
        let package = &self.package.name;
        Step::new(self.workspace, &label, &self.path)
            .repeat_with(format!("cargo {verb} {PROFILE} --all-features -p {package} {selector}"))
            .in_folder(self.package.folder())
            .env("CARGO_MANIFEST_DIR", self.package.folder())
            .env("CARGO_PKG_NAME", package)
            .env("INSTA_WORKSPACE_ROOT", &self.workspace.root)
            .env("INSTA_UPDATE", "no")
            .time_limit(TEST_TIME_LIMIT)
    }
}
