//! What each stage runs.

use std::time::Duration;
use std::{env, fs};

use anyhow::Result;

use super::matrix::Column;
use super::{Run, Stage, evidence, layout};
use crate::cargo::{self, Executable, PROFILE};
use crate::fuzz::{self, Fuzzer};
use crate::step::Step;
use crate::workspace::{BENCH_PACKAGE, FUZZ_MANIFEST, Package};

/// Enough to run the seeds and notice a target that is broken. `cargo xtask fuzz` is for searching.
const FUZZ_TIME: Duration = Duration::from_secs(5);
/// These take a millisecond for every few bytes of input. In so short a run they are held to this
/// many bytes, since a thousand small programs show more than a hundred large ones.
const SHORT_INPUTS: [(&str, usize); 5] = [
    ("pjrt_calls", 32),
    ("compact_cycles", 16),
    ("decode_mutants", 32),
    ("exec_programs", 24),
    ("exec_runtime", 20),
];

impl<'a> Run<'a> {
    pub(super) fn stage(&mut self, stage: Stage) -> Result<()> {
        match stage {
            Stage::Format => self.format(),
            Stage::Layout => self.layout(),
            Stage::Clippy => self.clippy(),
            Stage::Docs => self.docs(),
            Stage::Test => self.tests(),
            Stage::Heap => self.heap_tests(),
            Stage::Loom => self.loom_models(),
            Stage::Fuzz => self.fuzz_targets(),
            Stage::Bench => self.benchmarks(),
        }
    }

    fn format(&mut self) -> Result<()> {
        let step = Step::new(self.workspace, "format", "cargo").args(["fmt", "--check"]);
        if self.is_whole() {
            self.check(step.args(["--all"]))?;
            return self.check(self.on_fuzz_targets("format", "fmt").args(["--check"]));
        }
        self.check(step.args(self.packages.iter().flat_map(|package| ["-p", &package.name])))
    }

    fn layout(&mut self) -> Result<()> {
        let faults = layout::faults(self.workspace, &self.packages)?;
        println!("{:<60} {}", "layout", if faults.is_empty() { "ok" } else { "FAILED" });
        if !faults.is_empty() {
            faults.iter().for_each(|fault| println!("  | {fault}"));
            self.failures.push("cargo xtask verify layout".to_owned());
        }
        Ok(())
    }

    fn clippy(&mut self) -> Result<()> {
        let deny = ["--", "-D", "warnings"];
        let step = cargo::command(self.workspace, "clippy", "clippy");
        self.check(step.args(["--all-targets"]).args(deny))?;
        if self.is_whole() {
            let step = self.on_fuzz_targets("clippy", "clippy");
            self.check(step.args(["--locked", "--target-dir=target"]).args(deny))?;
        }
        if self.any_has_test("loom") {
            self.check(self.on_loom_models("clippy: loom models", "clippy").args(deny))?;
        }
        Ok(())
    }

    fn docs(&mut self) -> Result<()> {
        let is_library = |package: &Package| package.targets_of("lib").next().is_some();
        if !self.packages.iter().copied().any(is_library) {
            return Ok(());
        }
        let pages = cargo::command_on(self.workspace, "docs", "doc", is_library);
        self.check(pages.args(["--no-deps", "--lib"]).setting("RUSTDOCFLAGS", "-D warnings"))?;
        let examples = cargo::command(self.workspace, "docs: examples", "test");
        let examples = examples.args([PROFILE, "--doc", "--no-fail-fast"]);
        if self.is_whole() {
            return self.check(examples);
        }
        // An example's name starts with the path of its file, so a crate's folder selects it.
        let folders = self.packages.iter().filter_map(|package| {
            Some(package.folder().strip_prefix(&self.workspace.root).ok()?.join("src"))
        });
        self.check(examples.arg("--").args(folders))
    }

    fn tests(&mut self) -> Result<()> {
        let seed = env::var("PROPTEST_RNG_SEED").unwrap_or_else(|_| "1".to_owned());
        let build = self.build_command("tests and examples").args(["--tests", "--examples"]);
        for test in self.build_chosen(build)? {
            let step = test.step("test");
            let step = match (test.target.kind(), test.target.name.as_str()) {
                // These have stages of their own.
                ("test", "heap" | "loom") => continue,
                ("example", _) => step,
                _ => with_output(step)
                    .setting("PROPTEST_RNG_SEED", &seed)
                    // This prints a line for each case, which `evidence` counts.
                    .env("PROPTEST_VERBOSE", "2"),
            };
            let is_properties = test.target.name == "properties";
            self.check_and_count(
                test.package.short_name(),
                is_properties.then_some(Column::Proptest),
                step,
            )?;
        }
        Ok(())
    }

    fn heap_tests(&mut self) -> Result<()> {
        if !self.any_has_test("heap") {
            return Ok(());
        }
        for test in self.build_chosen(self.build_command("heap tests").args(["--test", "heap"]))? {
            self.check_and_count(test.package.short_name(), Some(Column::Dhat), test.step("heap"))?;
        }
        Ok(())
    }

    fn loom_models(&mut self) -> Result<()> {
        if !self.any_has_test("loom") {
            return Ok(());
        }
        let build = self.on_loom_models("build: loom models", "build");
        // Each further preemption multiplies the schedules, and few races need more than two.
        let preemptions = env::var("LOOM_MAX_PREEMPTIONS").unwrap_or_else(|_| "3".to_owned());
        for test in self.build_chosen(build.arg(PROFILE))? {
            let step = self
                .with_loom_cfg(with_output(test.step("loom")))
                .setting("LOOM_MAX_PREEMPTIONS", &preemptions)
                .env("LOOM_LOG", "loom::model=info");
            self.check_and_count(test.package.short_name(), Some(Column::Loom), step)?;
        }
        Ok(())
    }

    fn fuzz_targets(&mut self) -> Result<()> {
        let targets: Vec<_> = self
            .workspace
            .fuzz_targets
            .iter()
            .filter(|target| self.covers(target.subject()))
            .collect();
        if targets.is_empty() {
            return Ok(());
        }
        let fuzzer = Fuzzer::find(self.workspace, false)?;
        // A new corpus each time, so that a run depends only on what is committed.
        let scratch = self.workspace.target.join("fuzz/corpus");
        if scratch.exists() {
            fs::remove_dir_all(&scratch)?;
        }
        for target in targets {
            let corpus = scratch.join(&target.name);
            let explore = |flags: &[&str]| fuzzer.explore(&target.name, &corpus, FUZZ_TIME, flags);
            let short = SHORT_INPUTS.iter().find(|(name, _)| *name == target.name);
            let mut outcome = fuzzer.build(&target.name)?;
            // A limit on length would cut the seeds too, so they first run whole.
            if outcome.passed && short.is_some() {
                outcome = explore(&["-runs=0"])?;
            }
            if outcome.passed {
                // Nearly every early input is new, and weighing each would take a third of the run.
                let max_len = format!("-max_len={}", short.map_or(0, |&(_, bytes)| bytes));
                outcome = explore(&["-seed=1", "-entropic=0", &max_len])?;
            }
            self.matrix.add(target.subject(), Column::Fuzz, fuzz::executions(&outcome));
            if !self.record(&outcome) {
                self.matrix.fail(target.subject(), Column::Fuzz);
            }
        }
        Ok(())
    }

    fn benchmarks(&mut self) -> Result<()> {
        let package = self.workspace.package(BENCH_PACKAGE)?;
        let wanted = package.targets_of("bench").filter(|target| self.covers(target.subject()));
        let selectors: Vec<_> = wanted.flat_map(|target| ["--bench", &target.name]).collect();
        if selectors.is_empty() {
            return Ok(());
        }
        // Without `--bench` on its command line, criterion runs each benchmark once.
        for bench in self.build(self.build_command("benchmarks").args(selectors))? {
            self.check_and_count(
                bench.target.subject(),
                Some(Column::Criterion),
                bench.step("bench"),
            )?;
        }
        Ok(())
    }

    /// Runs a check that has no cell in the proof matrix.
    fn check(&mut self, step: Step) -> Result<()> {
        self.record(&step.run()?);
        Ok(())
    }

    /// Runs a check, and adds the work that its output shows to `row` of the proof matrix. If the
    /// check fails, so does the cell in `column`.
    fn check_and_count(&mut self, row: &str, column: Option<Column>, step: Step) -> Result<()> {
        let outcome = step.run()?;
        for (column, count) in outcome.output.lines().filter_map(evidence::in_line) {
            self.matrix.add(row, column, count);
        }
        if !self.record(&outcome)
            && let Some(column) = column
        {
            self.matrix.fail(row, column);
        }
        Ok(())
    }

    fn build_command(&self, what: &str) -> Step {
        cargo::command(self.workspace, &format!("build: {what}"), "build").arg(PROFILE)
    }

    /// Runs a build, and returns the tests, examples and benchmarks that it made.
    fn build(&mut self, command: Step) -> Result<Vec<Executable<'a>>> {
        let (outcome, mut executables) = cargo::build(self.workspace, command)?;
        self.record(&outcome);
        executables.retain(|executable| executable.is_check);
        Ok(executables)
    }

    /// Likewise, but only those of the chosen crates.
    fn build_chosen(&mut self, command: Step) -> Result<Vec<Executable<'a>>> {
        let mut executables = self.build(command)?;
        executables.retain(|executable| self.covers(executable.package.short_name()));
        Ok(executables)
    }

    fn on_fuzz_targets(&self, stage: &str, verb: &str) -> Step {
        let step = Step::new(self.workspace, &format!("{stage}: fuzz targets"), "cargo");
        step.args([verb, "--manifest-path", FUZZ_MANIFEST])
    }

    /// A cargo command over the loom models.
    fn on_loom_models(&self, label: &str, verb: &str) -> Step {
        let step = cargo::command_on(self.workspace, label, verb, |p| p.has_test("loom"));
        self.with_loom_cfg(step.args(["--test", "loom"]))
    }

    /// Swaps in loom's locks and atomics. A change of `RUSTFLAGS` recompiles every crate, so
    /// these builds have a folder of their own.
    fn with_loom_cfg(&self, step: Step) -> Step {
        let folder = self.workspace.target.join("loom");
        let folder = folder.strip_prefix(&self.workspace.root).unwrap_or(&folder);
        step.setting("RUSTFLAGS", "--cfg plimsoll_loom")
            .setting("CARGO_TARGET_DIR", &folder.to_string_lossy())
    }

    fn any_has_test(&self, name: &str) -> bool {
        self.packages.iter().any(|package| package.has_test(name))
    }
}

/// Has the test harness print what passing tests printed, since that is the evidence.
fn with_output(step: Step) -> Step {
    let repeat = step.repeat().to_owned();
    step.args(["--show-output"]).repeat_with(repeat)
}
