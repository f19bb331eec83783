//! `cargo xtask verify`: runs the stages, and prints the proof matrix.
//!
//! A test suite can pass because nothing ran: a `cfg` hid a file, or a filter matched no test. So
//! `verify` does not stop at exit statuses. It reads from each tool's output how much work was done
//! ([`evidence`]), adds that up by crate and kind of proof ([`matrix`]), and fails on an empty cell.

mod evidence;
mod imports;
mod layout;
mod matrix;
mod stages;

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use self::matrix::Matrix;
use crate::step::Outcome;
use crate::workspace::{CENTRAL_CRATES, Package, Workspace};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Crates (such as cache) and stages to run: format, layout, clippy, docs, test, heap,
    /// loom, fuzz, bench
    #[arg(value_name = "CRATE|STAGE")]
    only: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Stage {
    Format,
    Layout,
    Clippy,
    Docs,
    Test,
    Heap,
    Loom,
    Fuzz,
    Bench,
}

/// A run in progress.
struct Run<'a> {
    workspace: &'a Workspace,
    /// The crates that the user chose, or else all.
    packages: Vec<&'a Package>,
    matrix: Matrix,
    /// For each failed check, the command that repeats it.
    failures: Vec<String>,
}

pub(crate) fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let start = Instant::now();
    let (mut stages, mut crates) = (Vec::new(), Vec::new());
    for word in &options.only {
        match Stage::from_str(word, false) {
            Ok(stage) => stages.push(stage),
            Err(_) => crates.push(word),
        }
    }
    if stages.is_empty() {
        stages = Stage::value_variants().to_vec();
    }
    let packages = workspace.select(&crates).context("not a stage (see --help) or a crate")?;
    // A whole run shows every row, so that a crate that was renamed is missed and not forgotten.
    let rows = CENTRAL_CRATES.into_iter().filter(|&row| {
        crates.is_empty() || packages.iter().any(|package| package.short_name() == row)
    });
    let matrix = Matrix::new(rows, &stages);
    let mut run = Run { workspace, packages, matrix, failures: Vec::new() };
    stages.iter().try_for_each(|&stage| run.stage(stage))?;

    print!("{}", run.matrix);
    let (failures, gaps) = (run.failures, run.matrix.gaps());
    if !failures.is_empty() {
        println!("\nTo repeat what failed:\n  {}", failures.join("\n  "));
    }
    if !gaps.is_empty() {
        println!("\nNothing ran for {}. See docs/verification.md.", gaps.join(", "));
    }
    ensure!(
        failures.is_empty() && gaps.is_empty(),
        "failed checks: {}, missing cells: {}",
        failures.len(),
        gaps.len()
    );
    println!("\nVerified in {} s.", start.elapsed().as_secs());
    Ok(())
}

impl Run<'_> {
    /// Notes a failure, and says whether the check passed.
    fn record(&mut self, outcome: &Outcome) -> bool {
        if !outcome.passed {
            self.failures.push(outcome.repeat.clone());
        }
        outcome.passed
    }

    /// Whether every crate was chosen.
    fn is_whole(&self) -> bool {
        self.packages.len() == self.workspace.packages.len()
    }

    /// Whether the crate with this short name was chosen.
    fn covers(&self, name: &str) -> bool {
        self.is_whole() || self.packages.iter().any(|package| package.short_name() == name)
    }
}
