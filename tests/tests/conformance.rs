//! Runs the cases that the scripts in `conformance` write, in each form and on each backend, against
//! what JAX computed. `PLIMSOLL_CASES` names another folder of them.

use std::fs;
use std::path::{Path, PathBuf};

use plimsoll_compact::Compactor;
use plimsoll_decode::Decoder;
use plimsoll_exec::{Backend, evaluate};
use plimsoll_tensor::{BlobStore, Error, Ledger, Limits, Result, Tensor};
use plimsoll_tests::{cases, real_value, run};

/// Integers must match exactly, complex numbers part by part, and NaN matches NaN.
fn compare(found: &Tensor, expected: &Tensor, [relative, absolute]: [f64; 2]) -> Result<()> {
    if found.ty() != expected.ty() {
        return Err(Error::invalid(format!("it is {}, not {}", found.ty(), expected.ty())));
    }
    let dtype = found.ty().dtype().real_part();
    let pairs = found.bytes().chunks(dtype.width()).zip(expected.bytes().chunks(dtype.width()));
    for (index, (a, b)) in pairs.enumerate().filter(|(_, (a, b))| a != b) {
        let difference = match real_value(dtype, a).zip(real_value(dtype, b)) {
            Some((a, b)) if a.is_nan() && b.is_nan() => continue,
            Some((a, b)) if b.is_finite() && (a - b).abs() <= absolute + relative * b.abs() => {
                continue;
            }
            Some((a, b)) => format!("{a}, not {b}"),
            None => format!("{a:02x?}, not {b:02x?}"),
        };
        return Err(Error::invalid(format!("number {index} is {difference}")));
    }
    Ok(())
}

fn check(program: &Path, backend: Backend) -> Result<()> {
    let (store, limits) = (BlobStore::new(Ledger::unlimited()), Limits::default());
    let decoded = Decoder::new(&store, &limits).decode("program", fs::File::open(program)?)?;
    let module = Compactor::new(&store, &limits, &evaluate).compact(&decoded)?;

    let (inputs, expected) = (cases::inputs(program, &module)?, cases::expected(program, &module)?);
    let case: serde_json::Value =
        serde_json::from_slice(&fs::read(program.with_file_name("case.json"))?).unwrap();
    let tolerance = ["rtol", "atol"].map(|key| case[key].as_f64().unwrap());

    let results = run(&module, &inputs, backend, 2)?;
    let difference = |(position, (found, expected))| {
        let error = compare(found, expected, tolerance).err()?;
        Some(format!("\n  result{position}: {error}"))
    };
    let differences: String =
        results.iter().zip(&expected).enumerate().filter_map(difference).collect();
    if differences.is_empty() { Ok(()) } else { Err(Error::invalid(differences)) }
}

fn check_all(backend: Backend) {
    let folder = std::env::var_os("PLIMSOLL_CASES").unwrap_or_else(|| cases::FOLDER.into());
    let programs = cases::programs(Path::new(&folder));
    assert!(!programs.is_empty(), "there are no cases");
    let failure = |program: &PathBuf| {
        check(program, backend).err().map(|error| format!("{}: {error}\n", program.display()))
    };
    let failures: String = programs.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn plain_agrees_with_jax() {
    check_all(Backend::Plain);
}

#[test]
fn fused_agrees_with_jax() {
    check_all(Backend::Fused);
}
