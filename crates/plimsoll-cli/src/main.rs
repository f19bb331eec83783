//! The `plimsoll` binary.

use std::env;
use std::process::ExitCode;

#[global_allocator]
static HEAP: plimsoll_gauge::Counting = plimsoll_gauge::Counting;

fn main() -> ExitCode {
    plimsoll_cli::run(&Vec::from_iter(env::args_os()))
}
