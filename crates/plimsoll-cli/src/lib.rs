//! The `plimsoll` command. This crate offers no API: programs use the `plimsoll` library.

mod arguments;
mod chart;
mod commands;
mod console;
mod duration;
mod meter;
mod options;
mod paths;
mod preview;
mod profile;
mod report;
mod training;
mod units;
mod watchdog;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::options::Common;

/// Run and train JAX programs on the CPU, in memory that is known in advance and stays flat.
#[derive(Debug, Parser)]
#[command(name = "plimsoll", version, propagate_version = true, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

const AFTER_HELP: &str = "\
Examples:
  plimsoll demo
  plimsoll inspect model.mlir
  plimsoll run model.mlir --weights model.safetensors --inputs x.npy --output y.npz

A program is what this writes in Python, or a printed jaxpr:
  exported = jax.export.export(jax.jit(f, keep_unused=True))(*args)
  Path(\"model.mlir\").write_text(exported.mlir_module())

Exit status: 0 success, 1 bad input or an I/O failure, 2 wrong usage, 3 over a limit or a timeout.";

/// Runs the command with these words, of which the first is its name. The Python wheel calls this too.
///
/// The heap figures that it reports need [`plimsoll_gauge::Counting`] as the global allocator.
#[doc(hidden)]
pub fn run(words: &[OsString]) -> ExitCode {
    match Cli::try_parse_from(words).and_then(|cli| cli.command.check_usage().map(|()| cli)) {
        Ok(Cli { command, common }) => {
            let outcome = command.execute(&common);
            console::finish(outcome.and_then(|report| report.print(common.json)), common.json)
        }
        Err(usage) => console::finish_usage(&usage, words.iter().any(|word| word == "--json")),
    }
}
