//! `cargo xtask heap`: runs the heap tests, and draws or reviews what they saw.
//!
//! When `GAUGE_RECORD_DIR` names a folder, the gauge writes a JSON file there for each run that
//! passes its assertion. This command sets the variable, reads the files and makes a page of them.

mod page;
mod plot;
mod review;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::cargo::{self, Executable, PROFILE};
use crate::workspace::{CENTRAL_CRATES, Workspace};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// The crates to run [default: all, which also redraws docs/heap.svg]
    crates: Vec<String>,
    /// Show each changed snapshot, and ask whether to accept it
    #[arg(long)]
    review: bool,
}

/// One run of the gauge, as it records itself.
#[derive(Deserialize)]
struct Record {
    name: String,
    /// `twin` for a deliberate leak, and `dhat` for shipped code.
    kind: String,
    verdict: String,
    /// The live bytes after each cycle.
    samples: Vec<u64>,
    /// What the sites are ranked by, such as "live bytes grew at".
    heading: String,
    sites: Vec<Site>,
}

/// A line that allocated, with what it allocated when reached from one caller.
#[derive(Deserialize)]
struct Site {
    /// The line and then its caller. Lines outside the workspace are left out.
    frames: Vec<Frame>,
    live_bytes: u64,
    total_bytes: u64,
    blocks: u64,
}

#[derive(Deserialize)]
struct Frame {
    function: String,
    /// Such as `crates/plimsoll-cache/src/table.rs:31`.
    location: String,
}

/// The records of one crate.
struct Section {
    name: String,
    passed: bool,
    /// The names of the tests that failed. They leave no record.
    failed_tests: Vec<String>,
    records: Vec<Record>,
}

pub(crate) fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let packages = workspace.select(&options.crates)?;
    ensure!(packages.iter().any(|package| package.has_test("heap")), "there is no tests/heap.rs");
    let build = cargo::command(workspace, "build: heap tests", "build");
    let (outcome, mut tests) = cargo::build(workspace, build.args([PROFILE, "--test", "heap"]))?;
    ensure!(outcome.passed, "the heap tests do not build");
    tests.retain(|test| test.is_check && packages.iter().any(|p| p.id == test.package.id));
    if options.review {
        return review::run(&tests);
    }

    let folder = workspace.target.join("heap");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let mut sections =
        tests.iter().map(|test| record(test, &folder)).collect::<Result<Vec<_>>>()?;
    let row = |section: &Section| CENTRAL_CRATES.iter().position(|&row| row == section.name);
    sections.sort_by_key(|section| row(section).unwrap_or(CENTRAL_CRATES.len()));
    write(&folder.join("index.html"), &page::render(&sections))?;
    ensure!(sections.iter().all(|section| section.passed), "a heap test failed");
    if options.crates.is_empty() {
        // The manual's picture has the first plot of each central crate: the one with its twin.
        let central = sections.iter().filter(|section| row(section).is_some());
        let panels = central.filter_map(|section| {
            let runs = section.comparisons().into_iter().next()?;
            Some((format!("{}: {}", section.name, runs[0].name), runs))
        });
        write(&workspace.root.join("docs/heap.svg"), &plot::draw(&panels.collect::<Vec<_>>()))?;
    }
    Ok(())
}

/// Runs one crate's heap tests, and reads what they recorded.
fn record(test: &Executable<'_>, folder: &Path) -> Result<Section> {
    let name = test.package.short_name().to_owned();
    let folder = folder.join(&name);
    fs::create_dir_all(&folder)?;
    let outcome = test.step("heap").env("GAUGE_RECORD_DIR", &folder).run()?;
    let failed = |line: &str| Some(line.strip_prefix("test ")?.strip_suffix(" ... FAILED")?.into());
    let failed_tests = outcome.output.lines().filter_map(failed).collect();
    let mut records = Vec::<Record>::new();
    for entry in fs::read_dir(&folder)? {
        let path = entry?.path();
        let record = serde_json::from_slice(&fs::read(&path)?);
        records.push(record.with_context(|| format!("cannot read {}", path.display()))?);
    }
    records.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Section { name, passed: outcome.passed, failed_tests, records })
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
    println!("Wrote {}", path.display());
    Ok(())
}

impl Record {
    fn is_twin(&self) -> bool {
        self.kind == "twin"
    }
}

impl Section {
    /// The runs that share a plot: `NAME` with `NAME twin`, and then each of the others alone.
    fn comparisons(&self) -> Vec<Vec<&Record>> {
        let mut groups = Vec::<Vec<&Record>>::new();
        for record in &self.records {
            let original = record.name.strip_suffix(" twin");
            match groups.iter_mut().find(|group| original == Some(&group[0].name)) {
                Some(group) => group.push(record),
                None => groups.push(vec![record]),
            }
        }
        groups.sort_by_key(|group| group.len() == 1);
        groups
    }
}
