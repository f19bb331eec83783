//! The conformance cases: programs that JAX wrote, each beside its inputs and its results.

use std::fs;
use std::path::{Path, PathBuf};

use plimsoll_ir::Module;
use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{Error, Ledger, Limits, Result, Tensor};

/// The folder of the committed cases.
pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/conformance/cases");

/// Every program under `folder`, in any format, in order.
pub fn programs(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("a folder of cases");
    let mut paths = Vec::from_iter(entries.map(|entry| entry.expect("it can be listed").path()));
    paths.sort();
    let within = |path: PathBuf| match path.is_dir() {
        true => programs(&path),
        false => {
            Vec::from_iter(path.file_prefix().is_some_and(|stem| stem == "program").then_some(path))
        }
    };
    paths.into_iter().flat_map(within).collect()
}

/// The arguments of `module`, which was made from `program`.
pub fn inputs(program: &Path, module: &Module) -> Result<Vec<Tensor>> {
    let keys = module.arguments().map(|(port, _)| match port.position {
        Some(position) => format!("arg{position}"),
        None => port.name.to_string(),
    });
    read(&program.with_file_name("inputs.safetensors"), keys)
}

/// The results that JAX computed.
pub fn expected(program: &Path, module: &Module) -> Result<Vec<Tensor>> {
    let keys = (0..module.results().len()).map(|position| format!("result{position}"));
    read(&program.with_file_name("expected.safetensors"), keys)
}

fn read(path: &Path, keys: impl Iterator<Item = String>) -> Result<Vec<Tensor>> {
    let mut file = TensorFile::open(path, &Ledger::unlimited(), &Limits::default())?;
    keys.map(|key| file.read(file.find(&key).ok_or_else(|| Error::invalid(key))?)).collect()
}
