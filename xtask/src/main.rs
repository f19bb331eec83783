//! `cargo xtask`: the commands that check the project's promises. See `docs/verification.md`.
//!
//! This is an ordinary program, which `.cargo/config.toml` gives an alias. Each command has a module
//! of its name. They share [`workspace`] (what cargo knows of the crates), [`step`] (running one
//! command as a check), [`cargo`] (building tests), [`tools`] (installing cargo subcommands) and
//! [`shipped`] (the product's functions).
#![forbid(unsafe_code)]

mod api;
mod bench;
mod cargo;
mod conformance;
mod fuzz;
mod heap;
mod plant;
mod reach;
mod shipped;
mod soak;
mod step;
mod svg;
mod tools;
mod units;
mod verify;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

use crate::workspace::Workspace;

/// Proves that plimsoll's memory is bounded.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the lints and all tests, and end with the proof matrix
    Verify(verify::Options),
    /// Check that the last release's API is intact. Builds cargo-semver-checks the first time
    Api,
    /// Run the fuzzers, with AddressSanitizer if a nightly toolchain is installed
    Fuzz(fuzz::Options),
    /// Plot live bytes by cycle on one HTML page, or review changed snapshots
    Heap(heap::Options),
    /// List the shipped functions that no heap test enters in a warm cycle. Needs LLVM's tools
    Reach,
    /// Put leaks into a copy of the shipped code, and see which of them the heap tests catch
    Plant(plant::Options),
    /// Time plimsoll beside XLA on the CPU. Needs Linux and Python 3
    Bench(bench::Options),
    /// Run a folder of StableHLO's self-checking files on both backends
    Conformance(conformance::Options),
    /// Mix every use of the library on several threads for a long time, and plot what it holds
    Soak(soak::Options),
}

fn main() -> ExitCode {
    if let Some(code) = reach::wrap_rustc() {
        return code;
    }
    let task = Task::parse();
    let outcome = Workspace::load().and_then(|workspace| match task {
        Task::Verify(options) => verify::run(&workspace, &options),
        Task::Api => api::run(&workspace),
        Task::Fuzz(options) => fuzz::run(&workspace, &options),
        Task::Bench(options) => bench::run(&workspace, &options),
        Task::Heap(options) => heap::run(&workspace, &options),
        Task::Reach => reach::run(&workspace),
        Task::Plant(options) => plant::run(&workspace, &options),
        Task::Soak(options) => soak::run(&workspace, &options),
        Task::Conformance(options) => conformance::run(&workspace, &options),
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
