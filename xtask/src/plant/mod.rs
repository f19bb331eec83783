//! `cargo xtask plant`: puts leaks into shipped functions, and sees which the heap tests catch.
//!
//! The leaks go into a [`scratch`] copy of the workspace, each behind a switch, so one build serves
//! them all. Every heap test first runs alone with the switches off. It must pass, and it says which
//! planted functions it entered. Then each leak is switched on in turn, and the tests that entered
//! its function run again, the quickest first, until one fails.

mod scratch;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::cargo::{self, Executable, PROFILE};
use crate::shipped;
use crate::step::Step;
use crate::workspace::Workspace;

/// The share of the leaks that must be caught, in percent.
const REQUIRED_PERCENT: usize = 95;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// How many leaks to plant, each in a function of its own
    #[arg(long, default_value_t = 100)]
    count: usize,
    /// Chooses the functions
    #[arg(long)]
    seed: u64,
}

/// One heap test, and what it did with every switch off.
struct Proof<'a> {
    program: &'a Executable<'a>,
    name: String,
    time: Duration,
    entered: BTreeSet<usize>,
}

pub(crate) fn run(workspace: &Workspace, &Options { count, seed }: &Options) -> Result<()> {
    let mut chosen = shipped::functions(workspace)?;
    // A `const fn` cannot allocate.
    chosen.retain(|function| !function.is_const);
    let candidates = chosen.len();
    ensure!((1..=candidates).contains(&count), "the count must be from 1 to {candidates}");
    fastrand::Rng::with_seed(seed).shuffle(&mut chosen);
    chosen.truncate(count);

    let folder = workspace.target.join("plant");
    scratch::write(workspace, &folder.join("workspace"), &chosen)?;
    let mut copy = Workspace::read(&folder.join("workspace"))?;
    // Never the real workspace's folder, where cargo could take a leaky crate for a fresh one.
    copy.target = folder.join("target");
    let build = cargo::command(&copy, "build: heap tests with leaks", "build")
        .args([PROFILE, "--test", "heap", "--target-dir"])
        .arg(&copy.target);
    let (outcome, mut programs) = cargo::build(&copy, build)?;
    ensure!(outcome.passed, "the copy with the leaks does not build");
    programs.retain(Executable::is_memory_proof);

    let mut proofs = Vec::new();
    for program in &programs {
        let list = program.step("list").arg("--list").run_quietly()?;
        for name in list.output.lines().filter_map(|line| line.strip_suffix(": test")) {
            proofs.extend(Proof::without_leaks(program, name)?);
        }
    }
    proofs.sort_by_key(|proof| proof.time);

    let mut missed = Vec::new();
    for (number, function) in chosen.iter().enumerate() {
        let entering =
            Vec::from_iter(proofs.iter().filter(|proof| proof.entered.contains(&number)));
        match entering.iter().find_map(|proof| proof.catches(number).transpose()).transpose()? {
            Some(failure) => println!("caught {function}\n         {failure}"),
            None => {
                println!("MISSED {function}");
                missed.push(format!("  {function}, which {} tests enter\n", entering.len()));
            }
        }
    }
    let caught = count - missed.len();
    println!(
        "\nCaught {caught} of {count} leaks, drawn from {candidates} functions by seed {seed}."
    );
    if !missed.is_empty() {
        print!("Missed:\n{}", missed.concat());
    }
    ensure!(100 * caught >= REQUIRED_PERCENT * count, "under {REQUIRED_PERCENT}% were caught");
    Ok(())
}

impl<'a> Proof<'a> {
    /// None for a leaky twin. A second leak can change its snapshot, but only by chance.
    fn without_leaks(program: &'a Executable<'a>, name: &str) -> Result<Option<Self>> {
        let start = Instant::now();
        let outcome = step(program, name).env("PLANTED_LEAK", "none").run()?;
        ensure!(outcome.passed, "`{name}` fails with no leak switched on");
        // Threads may print at once, so a report need not start its line.
        let reports = outcome.output.split("entered: ").skip(1);
        let entered = reports.filter_map(|rest| rest.split_once(';')?.0.parse().ok()).collect();
        let proof = Self { program, name: name.to_owned(), time: start.elapsed(), entered };
        Ok((!outcome.output.contains("proof: twin")).then_some(proof))
    }

    /// The test's name and message, if it fails with this leak on. A crash or a hang is no verdict.
    fn catches(&self, number: usize) -> Result<Option<String>> {
        let step = step(self.program, &self.name).env("PLANTED_LEAK", number.to_string());
        let outcome = step.run_quietly()?;
        let has_failed = outcome.output.contains(&format!("test {} ... FAILED", self.name));
        let mut lines = outcome.output.lines().skip_while(|line| !line.contains(" panicked at "));
        let (package, message) = (self.program.package.short_name(), lines.nth(1).unwrap_or(""));
        Ok(has_failed.then(|| format!("{package}, {}: {message:.100}", self.name)))
    }
}

fn step(program: &Executable<'_>, test: &str) -> Step {
    program.step_without_dhat(test).args(["--exact", test])
}
