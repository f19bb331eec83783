//! `cargo xtask`: the commands that prove the project's promises. See `docs/verification.md`.
#![forbid(unsafe_code)]

mod bench;
mod cargo;
mod conformance;
mod fuzz;
mod heap;
mod soak;
mod step;
mod svg;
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
    /// Run every check, and end with the proof matrix
    Verify(verify::Options),
    /// Run a fuzzing session, with AddressSanitizer if a nightly toolchain is installed
    Fuzz(fuzz::Options),
    /// Plot live bytes by cycle on one HTML page, or review changed snapshots
    Heap(heap::Options),
    /// Time plimsoll beside XLA on the CPU. Needs Linux and Python 3
    Bench(bench::Options),
    /// Run a folder of StableHLO's self-checking files on both backends
    Conformance(conformance::Options),
    /// Mix every use of the library on several threads for a long time, and plot what it holds
    Soak(soak::Options),
}

fn main() -> ExitCode {
    let task = Task::parse();
    let outcome = Workspace::load().and_then(|workspace| match task {
        Task::Verify(options) => verify::run(&workspace, &options),
        Task::Fuzz(options) => fuzz::run(&workspace, &options),
        Task::Bench(options) => bench::run(&workspace, &options),
        Task::Heap(options) => heap::run(&workspace, &options),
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
