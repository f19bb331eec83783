//! Prints the arguments and results of each program that is named on the command line.

use std::fs::File;
use std::process::ExitCode;

use plimsoll_decode::Decoder;
use plimsoll_tensor::{BlobStore, Ledger, Limits, Result};

fn describe(decoder: &Decoder, path: &str) -> Result<()> {
    let module = decoder.decode(path, File::open(path)?)?;
    println!("{path}: {} ops", module.op_count());
    module.arguments().for_each(|(port, ty)| println!("  in  {}: {ty}", port.name));
    module.results().for_each(|(port, ty)| println!("  out {}: {ty}", port.name));
    Ok(())
}

fn main() -> ExitCode {
    let decoder = Decoder::new(&BlobStore::new(Ledger::unlimited()), &Limits::default());
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args().skip(1) {
        if let Err(error) = describe(&decoder, &path) {
            eprintln!("{error}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
