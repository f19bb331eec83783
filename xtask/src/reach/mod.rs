//! `cargo xtask reach`: which shipped functions the heap tests enter in a warm cycle.
//!
//! The heap tests are built with LLVM's coverage counters. In such a build the gauge keeps only the
//! counts of warm cycles, so a set-up, a warm-up, a leaky twin and a test's own checks add nothing.

mod llvm;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Result, ensure};

use self::llvm::Llvm;
use crate::cargo::{self, Executable, PROFILE};
use crate::shipped;
use crate::workspace::Workspace;

/// The share of each crate's functions that must be reached, in percent.
const REQUIRED_PERCENT: usize = 95;
/// Set while cargo runs this program in place of rustc.
const WRAPPER_VARIABLE: &str = "XTASK_INSTRUMENT";

pub(crate) fn run(workspace: &Workspace) -> Result<()> {
    let llvm = Llvm::find()?;
    // Cargo wraps only the workspace's own crates, and keeps their builds apart from unwrapped ones.
    // So the other dependencies are shared with `verify`, and are not slowed by counters.
    let build = cargo::command(workspace, "build: heap tests with coverage", "build")
        .args([PROFILE, "--test", "heap"])
        .env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?)
        .env(WRAPPER_VARIABLE, "1")
        .repeat_with("cargo xtask reach".into());
    let (outcome, mut tests) = cargo::build(workspace, build)?;
    ensure!(outcome.passed, "the heap tests do not build");
    tests.retain(Executable::is_memory_proof);

    let folder = workspace.target.join("reach");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    for test in &tests {
        // With `%m`, each of a program's runs is added to one file.
        let outcome = test
            .step_without_dhat("heap")
            .env("LLVM_PROFILE_FILE", folder.join("%m.profraw"))
            .run()?;
        ensure!(outcome.passed, "a heap test failed");
        // Without a run of the gauge, the counts of the whole process would be written at its exit.
        ensure!(outcome.output.contains("proof: dhat"), "a heap test never ran the gauge");
    }
    let entered = llvm.entered(&folder, tests.iter().map(|test| test.path.as_path()))?;

    println!("\nNo warm cycle entered these:");
    let mut shares = BTreeMap::<_, (usize, usize)>::new();
    for function in shipped::functions(workspace)? {
        // LLVM places a function at its signature, and a closure inside the body.
        let mut lines = function.line..=function.body.line;
        let file = workspace.root.join(&function.file);
        let is_reached = lines.any(|line| entered.contains(&(file.clone(), line)));
        if !is_reached {
            println!("  {function}");
        }
        let (reached, all) = shares.entry(function.package).or_default();
        (*reached, *all) = (*reached + usize::from(is_reached), *all + 1);
    }
    println!("\n{:<10} {:>9} {:>8} {:>7}", "crate", "functions", "reached", "share");
    for (name, &(reached, all)) in &shares {
        println!("{name:<10} {all:>9} {reached:>8} {:>6.1}%", 100.0 * reached as f64 / all as f64);
    }
    shares.retain(|_, &mut (reached, all)| 100 * reached < REQUIRED_PERCENT * all);
    let short = Vec::from_iter(shares.into_keys()).join(", ");
    ensure!(short.is_empty(), "under {REQUIRED_PERCENT}% is reached of {short}");
    Ok(())
}

/// If cargo has started this program as a wrapper, runs rustc with coverage and says how it ended.
pub(crate) fn wrap_rustc() -> Option<ExitCode> {
    env::var_os(WRAPPER_VARIABLE)?;
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let (rustc, arguments) = arguments.split_first()?;
    let flags = ["-Cinstrument-coverage", "--cfg=plimsoll_reach"];
    let status = Command::new(rustc).args(arguments).args(flags).status();
    Some(if status.is_ok_and(|status| status.success()) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
