//! `cargo xtask fuzz`, and the short runs that `verify` makes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::step::{Outcome, Step};
use crate::tools;
use crate::units::parse_duration;
use crate::workspace::{Target, Workspace};

const CARGO_FUZZ_VERSION: &str = "0.13.2";

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// A target, or a crate for all of its targets [default: all]
    target: Option<String>,
    /// How long to run each target, such as 30s, 10m or 2h
    #[arg(long, default_value = "1m", value_parser = parse_duration)]
    time: Duration,
    /// Run the target on this one input instead
    #[arg(long, requires = "target", value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Use the stable toolchain, without a sanitizer, even if a nightly is installed
    #[arg(long)]
    stable: bool,
}

pub(crate) fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let all = || workspace.fuzz_targets.iter();
    let wanted = |target: &&Target| {
        options.target.as_ref().is_none_or(|name| *name == target.name || name == target.subject())
    };
    if !all().any(|target| wanted(&target)) {
        let names: Vec<_> = all().map(|target| target.name.as_str()).collect();
        bail!("there is no such fuzz target; the targets are {}", names.join(", "));
    }
    let sanitize = !options.stable && has_nightly();
    println!(
        "AddressSanitizer is {}.",
        if sanitize { "on" } else { "off, on the stable toolchain" }
    );
    let fuzzer = Fuzzer::find(workspace, sanitize)?;
    let mut failed = 0;
    for Target { name, .. } in all().filter(wanted) {
        ensure!(fuzzer.build(name)?.passed, "`{name}` does not build");
        let outcome = if let Some(input) = &options.replay {
            ensure!(input.is_file(), "there is no file {}", input.display());
            let step = fuzzer.step(&format!("fuzz: {name}"), "run", name);
            step.arg(input.canonicalize()?).run()?
        } else {
            let corpus = Path::new("fuzz/corpus").join(name);
            let outcome = fuzzer.explore(name, &corpus, options.time, &[])?;
            println!("  {} executions; corpus kept in {}", executions(&outcome), corpus.display());
            outcome
        };
        failed += usize::from(!outcome.passed);
    }
    ensure!(failed == 0, "{failed} of the fuzz targets failed");
    Ok(())
}

/// How many inputs libFuzzer says it ran.
pub(crate) fn executions(outcome: &Outcome) -> u64 {
    let count =
        |line: &str| line.strip_prefix("stat::number_of_executed_units:")?.trim().parse().ok();
    outcome.output.lines().find_map(count).unwrap_or(0)
}

/// cargo-fuzz, set up to build with or without AddressSanitizer.
pub(crate) struct Fuzzer<'a> {
    workspace: &'a Workspace,
    program: PathBuf,
    sanitize: bool,
}

impl<'a> Fuzzer<'a> {
    /// Takes the user's cargo-fuzz, or else installs one under `target/`.
    pub(crate) fn find(workspace: &'a Workspace, sanitize: bool) -> Result<Self> {
        let program = match tools::version_of("cargo-fuzz") {
            Some(_) => "cargo-fuzz".into(),
            None => tools::pinned(workspace, "cargo-fuzz", CARGO_FUZZ_VERSION)?,
        };
        Ok(Self { workspace, program, sanitize })
    }

    pub(crate) fn build(&self, target: &str) -> Result<Outcome> {
        self.step(&format!("build: fuzz target {target}"), "build", target).run()
    }

    /// Fuzzes from the target's seeds and from `corpus`, which receives the new inputs.
    pub(crate) fn explore(
        &self,
        target: &str,
        corpus: &Path,
        time: Duration,
        flags: &[&str],
    ) -> Result<Outcome> {
        let seeds = format!("fuzz/seeds/{target}");
        fs::create_dir_all(self.workspace.root.join(corpus))?;
        let stable = if self.sanitize { "" } else { " --stable" };
        let (again, seconds) = (format!("cargo xtask fuzz {target}{stable}"), time.as_secs());
        let mut outcome = self
            .step(&format!("fuzz: {target}"), "run", target)
            .arg(corpus)
            .args(self.workspace.root.join(&seeds).exists().then_some(&seeds))
            .args(["--", &format!("-max_total_time={seconds}"), "-timeout=60"])
            // An input that is quick is mutated more often than one that is slow.
            .arg("-entropic_scale_per_exec_time=1")
            .args(["-print_final_stats=1", "-verbosity=0"])
            .args(flags)
            .repeat_with(format!("{again} --time {seconds}s"))
            .run()?;
        // When an input fails, libFuzzer saves it and prints where.
        let written =
            outcome.output.lines().find_map(|line| line.split_once("Test unit written to "));
        if let Some((_, finding)) = written {
            let finding = Path::new(finding);
            let finding = finding.strip_prefix(&self.workspace.root).unwrap_or(finding).display();
            outcome.repeat = format!("{again} --replay {finding}");
            println!("  To run just this input:\n    {}", outcome.repeat);
            println!("  To make it a regression test, which `verify` runs, name it and commit it:");
            println!("    mkdir -p {seeds} && cp {finding} {seeds}/NAME\n");
        }
        Ok(outcome)
    }

    fn step(&self, label: &str, verb: &str, target: &str) -> Step {
        let (sanitizer, folder) =
            if self.sanitize { ("address", "asan") } else { ("none", "fuzz") };
        let step = Step::new(self.workspace, label, &self.program)
            .args([verb, "--sanitizer", sanitizer, "--codegen-units=16", "--target-dir"])
            .arg(self.workspace.target.join(folder))
            .arg(target)
            // Link-time optimisation is slow, and can lose the symbols that coverage needs.
            .env("CARGO_PROFILE_RELEASE_LTO", "off");
        if self.sanitize { step.setting("RUSTUP_TOOLCHAIN", "nightly") } else { step }
    }
}

fn has_nightly() -> bool {
    let rustc = Command::new("rustup").args(["run", "nightly", "rustc", "--version"]).output();
    rustc.is_ok_and(|output| output.status.success())
}
