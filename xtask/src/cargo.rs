//! Builds tests, examples and benchmarks, and runs each executable as cargo would.
//!
//! Cargo turns on the features that any package of one command asks for. So `cargo test -p a` and
//! `cargo test --workspace` give shared dependencies different features, and each compiles them, and
//! all that is above them, again. To have one build for all commands, we always build the whole
//! workspace, and then run only the executables that are wanted.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::step::{Outcome, Step};
use crate::workspace::{Package, Target, Workspace};

/// Lightly optimised, with debug assertions and line tables.
pub(crate) const PROFILE: &str = "--profile=quick";
/// Far more than any test takes, so that only a hang reaches it.
const TEST_TIME_LIMIT: Duration = Duration::from_secs(15 * 60);

/// A cargo command over the whole workspace.
pub(crate) fn command(workspace: &Workspace, label: &str, verb: &str) -> Step {
    Step::new(workspace, label, "cargo").args([verb, "--all-features", "--workspace"])
}

/// A cargo command over every package that `wanted` accepts. For the sake of sharing its build,
/// the choice must not depend on which crates the user has named.
pub(crate) fn command_on(
    workspace: &Workspace,
    label: &str,
    verb: &str,
    wanted: impl Fn(&Package) -> bool,
) -> Step {
    let packages = workspace.packages.iter().filter(|package| wanted(package));
    let step = Step::new(workspace, label, "cargo").args([verb, "--all-features"]);
    step.args(packages.flat_map(|package| ["-p", &package.name]))
}

/// The name of every crate that is compiled for a user who depends on `package` alone.
pub(crate) fn all_dependencies(
    workspace: &Workspace,
    package: &Package,
) -> Result<BTreeSet<String>> {
    let output = Command::new("cargo")
        .current_dir(&workspace.root)
        .args(["tree", "--edges=no-dev", "--prefix=none", "--package", &package.name])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "cargo cannot list the dependencies of {}", package.name);
    // A line reads `zip v8.1.0`.
    let tree = String::from_utf8(output.stdout)?;
    Ok(tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect())
}

/// A program that cargo has built.
pub(crate) struct Executable<'a> {
    workspace: &'a Workspace,
    pub(crate) package: &'a Package,
    pub(crate) target: Target,
    /// False for an ordinary binary, which cargo builds so that integration tests can start it.
    pub(crate) is_check: bool,
    pub(crate) path: PathBuf,
}

/// The line of JSON in which cargo reports an executable.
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

/// Runs a `cargo build` and lists the executables that it made; none if it failed.
pub(crate) fn build(workspace: &Workspace, step: Step) -> Result<(Outcome, Vec<Executable<'_>>)> {
    let repeat = step.repeat().to_owned();
    let outcome =
        step.args(["--message-format=json-render-diagnostics"]).repeat_with(repeat).run()?;
    let artifacts = outcome.output.lines().filter_map(|line| serde_json::from_str(line).ok());
    let executable = |Artifact { package_id, target, profile, executable: path }| {
        let package = workspace.packages.iter().find(|package| package.id == package_id)?;
        let is_check = profile.test || matches!(target.kind(), "test" | "example" | "bench");
        outcome.passed.then_some(Executable { workspace, package, target, is_check, path })
    };
    let mut executables: Vec<_> = artifacts.filter_map(executable).collect();
    executables.sort_by_key(|e| (&e.package.name, e.target.src_path.clone()));
    Ok((outcome, executables))
}

impl Executable<'_> {
    /// Whether it is a heap test of the product. The gauge's own leak on purpose, and need dhat.
    pub(crate) fn is_memory_proof(&self) -> bool {
        self.target.name == "heap" && self.package.short_name() != "gauge"
    }

    /// Runs a heap test by the allocator's counters, which give dhat's verdicts several times sooner.
    pub(crate) fn step_without_dhat(&self, stage: &str) -> Step {
        self.step(stage).setting("GAUGE_NO_DHAT", "1")
    }

    /// Runs the check in the folder and with the variables that `cargo test` would give it.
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
