//! Runs the cases that the scripts in `conformance` write, in each form and on each backend, against
//! what JAX computed. `PLIMSOLL_CASES` names another folder of them.

use std::fs;
use std::path::{Path, PathBuf};

use plimsoll_compact::Compactor;
use plimsoll_decode::Decoder;
use plimsoll_exec::{Backend, evaluate};
use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{BlobStore, Error, Ledger, Limits, Result, Tensor};
use plimsoll_tests::{real_value, run};

/// Every program under `folder`.
fn programs(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| match path.is_dir() {
        true => programs(&path),
        false => {
            Vec::from_iter(path.file_prefix().is_some_and(|stem| stem == "program").then_some(path))
        }
    };
    paths.flat_map(within).collect()
}

fn read(path: &Path, keys: impl Iterator<Item = String>) -> Result<Vec<Tensor>> {
    let mut file = TensorFile::open(path, &Ledger::unlimited(), &Limits::default())?;
    keys.map(|key| file.read(file.find(&key).ok_or_else(|| Error::invalid(key))?)).collect()
}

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

    let keys = module.arguments().map(|(port, _)| match port.position {
        Some(position) => format!("arg{position}"),
        None => port.name.to_string(),
    });
    let inputs = read(&program.with_file_name("inputs.safetensors"), keys)?;
    let keys = (0..module.results().len()).map(|position| format!("result{position}"));
    let expected = read(&program.with_file_name("expected.safetensors"), keys)?;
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
    let own = || Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/cases");
    let programs = programs(&std::env::var_os("PLIMSOLL_CASES").map_or_else(own, PathBuf::from));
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
