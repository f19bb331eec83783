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

const FUZZ_TIME: Duration = Duration::from_secs(5);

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
        let step = cargo::command(self.workspace, "clippy", "clippy", &self.packages);
        self.check(step.args(["--all-targets"]).args(deny))?;
        if self.is_whole() {
            let step = self.on_fuzz_targets("clippy", "clippy");
            self.check(step.args(["--locked", "--target-dir=target"]).args(deny))?;
        }
        match self.under_loom("clippy: loom models", "clippy") {
            Some(step) => self.check(step.args(deny)),
            None => Ok(()),
        }
    }

    fn docs(&mut self) -> Result<()> {
        let libraries = self.packages_that(|package| package.targets_of("lib").next().is_some());
        if libraries.is_empty() {
            return Ok(());
        }
        let pages = cargo::command(self.workspace, "docs", "doc", &libraries);
        self.check(pages.args(["--no-deps", "--lib"]).setting("RUSTDOCFLAGS", "-D warnings"))?;
        let examples = cargo::command(self.workspace, "docs: examples", "test", &self.packages);
        self.check(examples.args([PROFILE, "--doc", "--no-fail-fast"]))
    }

    fn tests(&mut self) -> Result<()> {
        let seed = env::var("PROPTEST_RNG_SEED").unwrap_or_else(|_| "1".to_owned());
        for test in
            self.build("tests and examples", &self.packages.clone(), &["--tests", "--examples"])?
        {
            let step = test.step("test");
            let step = match (test.target.kind(), test.target.name.as_str()) {
                ("test", "heap" | "loom") => continue,
                ("example", _) => step,
                _ => with_output(step)
                    .setting("PROPTEST_RNG_SEED", &seed)
                    .env("PROPTEST_VERBOSE", "2"),
            };
            let is_properties = test.target.name == "properties";
            self.prove(test.package.short_name(), is_properties.then_some(Column::Proptest), step)?;
        }
        Ok(())
    }

    fn heap_tests(&mut self) -> Result<()> {
        if self.packages_that(|package| package.has_test("heap")).is_empty() {
            return Ok(());
        }
        for test in self.build("heap tests", &self.packages.clone(), &["--test", "heap"])? {
            self.prove(test.package.short_name(), Some(Column::Dhat), test.step("heap"))?;
        }
        Ok(())
    }

    fn loom_models(&mut self) -> Result<()> {
        let Some(build) = self.under_loom("build: loom models", "build") else { return Ok(()) };
        let preemptions = env::var("LOOM_MAX_PREEMPTIONS").unwrap_or_else(|_| "3".to_owned());
        for test in self.built(build.args([PROFILE]))? {
            let step = self
                .with_loom_cfg(with_output(test.step("loom")))
                .setting("LOOM_MAX_PREEMPTIONS", &preemptions)
                .env("LOOM_LOG", "loom::model=info");
            self.prove(test.package.short_name(), Some(Column::Loom), step)?;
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
            let mut outcome = fuzzer.build(&target.name)?;
            if outcome.passed {
                let corpus = scratch.join(&target.name);
                outcome = fuzzer.explore(&target.name, &corpus, FUZZ_TIME, &["-seed=1"])?;
            }
            self.matrix.add(target.subject(), Column::Fuzz, fuzz::executions(&outcome));
            if !self.judge(&outcome) {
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
        let packages = if self.is_whole() { self.packages.clone() } else { vec![package] };
        // Without `--bench` on its command line, criterion runs each benchmark once.
        for bench in self.build("benchmarks", &packages, &selectors)? {
            self.prove(bench.target.subject(), Some(Column::Criterion), bench.step("bench"))?;
        }
        Ok(())
    }

    fn check(&mut self, step: Step) -> Result<()> {
        self.judge(&step.run()?);
        Ok(())
    }

    /// Runs a check, and enters in `row` what its output shows. A failure marks `column`.
    fn prove(&mut self, row: &str, column: Option<Column>, step: Step) -> Result<()> {
        let outcome = step.run()?;
        for (column, count) in outcome.output.lines().filter_map(evidence::in_line) {
            self.matrix.add(row, column, count);
        }
        if !self.judge(&outcome)
            && let Some(column) = column
        {
            self.matrix.fail(row, column);
        }
        Ok(())
    }

    fn build(
        &mut self,
        what: &str,
        packages: &[&Package],
        selectors: &[&str],
    ) -> Result<Vec<Executable<'a>>> {
        let label = format!("build: {what}");
        let step = cargo::command(self.workspace, &label, "build", packages);
        self.built(step.args([PROFILE]).args(selectors))
    }

    fn built(&mut self, build: Step) -> Result<Vec<Executable<'a>>> {
        let (outcome, executables) = cargo::build(self.workspace, build)?;
        self.judge(&outcome);
        Ok(executables)
    }

    fn on_fuzz_targets(&self, stage: &str, verb: &str) -> Step {
        let step = Step::new(self.workspace, &format!("{stage}: fuzz targets"), "cargo");
        step.args([verb, "--manifest-path", FUZZ_MANIFEST])
    }

    /// A cargo command over the loom models, if there are any.
    fn under_loom(&self, label: &str, verb: &str) -> Option<Step> {
        let packages = self.packages_that(|package| package.has_test("loom"));
        let step = cargo::command(self.workspace, label, verb, &packages).args(["--test", "loom"]);
        (!packages.is_empty()).then(|| self.with_loom_cfg(step))
    }

    /// The flag changes every crate, so its builds are kept apart from the others.
    fn with_loom_cfg(&self, step: Step) -> Step {
        let folder = self.workspace.target.join("loom");
        let folder = folder.strip_prefix(&self.workspace.root).unwrap_or(&folder);
        step.setting("RUSTFLAGS", "--cfg plimsoll_loom")
            .setting("CARGO_TARGET_DIR", &folder.to_string_lossy())
    }

    fn packages_that(&self, wanted: impl Fn(&Package) -> bool) -> Vec<&'a Package> {
        self.packages.iter().copied().filter(|package| wanted(package)).collect()
    }
}

/// Has the test harness print what passing tests printed, since that is the evidence.
fn with_output(step: Step) -> Step {
    let repeat = step.repeat().to_owned();
    step.args(["--show-output"]).repeat_with(repeat)
}
