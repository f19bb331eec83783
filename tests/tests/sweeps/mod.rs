//! Sweeps: cycles that between them enter nearly every shipped function. `cargo xtask reach` lists
//! those that they miss.
//!
//! Other heap tests repeat a small cycle a thousand times. A sweep's cycle is broad, and does the
//! same work each time, so that three of them show any leak. Each input has a run of its own, which
//! a failure names.

pub(crate) mod bytecode;
pub(crate) mod files;
pub(crate) mod library;
pub(crate) mod programs;
pub(crate) mod texts;
pub(crate) mod training;

use std::path::{Path, PathBuf};

use plimsoll_gauge::Gauge;
use plimsoll_tensor::{BlobStore, Ledger};
use plimsoll_tests::cases;

/// Asserts that `cycle` leaves the heap as it was, and that the state returns all that it held.
#[track_caller]
fn sweep<S>(name: &str, set_up: impl FnMut() -> S, mut cycle: impl FnMut(&mut S)) {
    Gauge::new(name).deterministic().run(set_up, |state, _| cycle(state)).assert_bounded();
}

fn store() -> BlobStore {
    BlobStore::new(Ledger::unlimited())
}

/// A path from the root of the repository.
fn path(from_root: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(from_root)
}

fn text(from_root: &str) -> String {
    std::fs::read_to_string(path(from_root)).unwrap()
}

/// The name and the text of each case in a file, where `// == NAME` starts one.
fn listed(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("// == ").skip(1).map(|case| case.split_once('\n').unwrap())
}

/// A conformance case in one format.
struct Case {
    /// Such as `jax-0.10.2/loops/program.jaxpr`.
    name: String,
    path: PathBuf,
    bytes: Vec<u8>,
}

fn conformance_cases() -> Vec<Case> {
    let case = |path: PathBuf| Case {
        name: path.strip_prefix(cases::FOLDER).unwrap().display().to_string(),
        bytes: std::fs::read(&path).unwrap(),
        path,
    };
    cases::programs(Path::new(cases::FOLDER)).into_iter().map(case).collect()
}
