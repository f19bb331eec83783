//! `cargo xtask conformance`: runs a folder of StableHLO's self-checking files on both backends.

use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cargo::{self, PROFILE};
use crate::step::Step;
use crate::workspace::Workspace;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// A folder such as stablehlo/testdata in the StableHLO project's repository
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(crate) fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    ensure!(options.folder.is_dir(), "{} is not a folder", options.folder.display());
    // Naming a test brings in the features of the dev-dependencies, and so `verify`'s build.
    let build = cargo::command(workspace, "build: conformance", "build");
    let build = build.args([PROFILE, "--bin=conformance", "--test=conformance"]);
    let (_, executables) = cargo::build(workspace, build)?;
    let runner = executables.iter().find(|e| !e.is_check && e.target.name == "conformance");
    let runner = runner.context("the conformance runner does not build")?;
    let outcome = Step::new(workspace, "conformance", &runner.path)
        .arg(path::absolute(&options.folder)?)
        .run()?;
    ensure!(outcome.passed, "the conformance check failed");
    print!("{}", outcome.output);
    Ok(())
}
