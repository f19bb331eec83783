//! The ledger covers the heap from the first byte of a program's text.

mod audit;
mod extremes;
mod fitted;
#[path = "../fitting/models.rs"]
mod models;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use audit::{Auditing, Peaks, audit};
use plimsoll::{Backend, ErrorKind, Result, Runtime};
use plimsoll_tensor::{BlobStore, Ledger};
use plimsoll_tests::{Recipe, bytecode};

#[global_allocator]
static HEAP: Auditing = Auditing;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/plimsoll/examples/models");

fn main() -> ExitCode {
    plimsoll_gauge::__private::run_tests(&[
        ("an_uncounted_table_is_found", an_uncounted_table_is_found),
        ("extreme_programs_are_counted", extreme_programs_are_counted),
        ("refusals_come_first", refusals_come_first),
        ("exported_programs_are_counted", exported_programs_are_counted),
        ("generated_programs_are_counted", generated_programs_are_counted),
        ("weights_and_files_are_counted", weights_and_files_are_counted),
        ("the_tables_of_fitting_are_counted", fitted::the_tables_of_fitting_are_counted),
        ("any_limit_is_refused_or_kept", fitted::any_limit_is_refused_or_kept),
    ])
}

/// All that can be done with a program's text, short of a run, which allocates nothing.
fn use_text(runtime: &Runtime, text: &[u8]) -> Result<()> {
    let program = runtime.load_from("program", text)?;
    drop(program.compaction().finish()?);
    drop(program.binder().backend(Backend::Plain).bind()?);
    drop(program.binder().profile().bind()?);
    drop(program.binder().inspect()?);
    program.into_binder().bind().map(drop)
}

/// Audits each named text, and lists all that fail.
fn audit_all(texts: impl IntoIterator<Item = (String, Vec<u8>)>, judge: impl Fn(&str, Peaks)) {
    let mut failures = Vec::new();
    for (name, text) in texts {
        match audit(usize::MAX, |runtime| use_text(runtime, &text).unwrap()) {
            Ok(peaks) => judge(&name, peaks),
            Err(finding) => failures.push(format!("{name}: {finding}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn an_uncounted_table_is_found() {
    let finding = audit(usize::MAX, |_| drop(std::hint::black_box(vec![1_u8; 16 << 10])));
    assert!(finding.err().expect("a finding").contains("an_uncounted_table_is_found"));
}

fn extreme_programs() -> Vec<(String, Vec<u8>)> {
    let binary = [
        ("bytecode of many ops and lines", bytecode::sines(2000)),
        ("bytecode of many constants", bytecode::constants(1500, 4)),
        ("bytecode of long constants", bytecode::constants(8, 30_000)),
        ("bytecode of many ports", bytecode::ports(1500)),
    ];
    let texts = extremes::all().into_iter().map(|(name, text)| (name, text.into_bytes()));
    texts.chain(binary).map(|(name, bytes)| (name.into(), bytes)).collect()
}

fn extreme_programs_are_counted() {
    audit_all(extreme_programs(), |name, Peaks { heap, ledger }| {
        println!("{name}: {heap} bytes of heap, {ledger} counted");
        // An upper bound that is far too high would refuse what fits.
        assert!(ledger <= 8 * heap, "{name}: {ledger} bytes are counted for {heap}");
    });
}

fn refusals_come_first() {
    for (name, text) in extreme_programs() {
        for limit in [40 << 10, 400 << 10] {
            let refused = audit(limit, |runtime| {
                let error = use_text(runtime, &text).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::OverLimit, "{name}: {error}");
            });
            refused.unwrap_or_else(|finding| panic!("{name} under {limit}: {finding}"));
        }
    }
}

fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_program = |path: &Path| path.file_prefix().is_some_and(|stem| stem == "program");
    let within = |path: PathBuf| match path.is_dir() {
        true => programs_in(&path),
        false => Vec::from_iter(is_program(&path).then_some(path)),
    };
    paths.flat_map(within).collect()
}

/// `PLIMSOLL_CASES` names another folder of them, whose shapes must be static.
fn exported_programs_are_counted() {
    let own = || Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/cases");
    let mut paths =
        programs_in(&std::env::var_os("PLIMSOLL_CASES").map_or_else(own, PathBuf::from));
    assert!(!paths.is_empty(), "there are no cases");
    let serialized = format!("{MODELS}/../../../plimsoll-decode/tests/serialized/model.exported");
    paths.push(serialized.into());
    let texts = paths.iter().map(|path| (path.display().to_string(), fs::read(path).unwrap()));
    audit_all(texts, |_, _| ());
}

fn generated_programs_are_counted() {
    let text = |seed: u32| {
        let mix = |at: u32| {
            (at.wrapping_add(seed << 12)
                .wrapping_mul(0x9E37_79B9)
                .rotate_left(15)
                .wrapping_mul(0x85EB_CA6B)
                >> 24) as u8
        };
        let recipe = Recipe::new(&Vec::from_iter((0..seed * 16).map(mix)));
        let sample = recipe.cook(&BlobStore::new(Ledger::unlimited()));
        (format!("seed {seed}"), sample.module.to_string().into_bytes())
    };
    audit_all((0..100).map(text), |_, _| ());
}

fn weights_and_files_are_counted() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let text = extremes::all().into_iter().find(|(name, _)| *name == "ports").unwrap().1;
    let files = ["limit.safetensors", "limit.npz"].map(|name| folder.join(name));
    let runtime = Runtime::new().unwrap();
    let program = runtime.load_from("ports", text.as_bytes()).unwrap();
    let tensor = |index: usize| runtime.tensor([16, 16], &[index as f32; 256]).unwrap();
    let tensors =
        program.arguments().iter().enumerate().map(|(at, port)| (port.name(), tensor(at)));
    let weights = runtime.weights(tensors).unwrap();
    files.iter().for_each(|file| weights.save(file).unwrap());

    let work = |runtime: &Runtime| -> Result<()> {
        let program = runtime.load_from("ports", text.as_bytes())?;
        for file in &files {
            drop(program.binder().inputs(runtime.open_tensors(file)?).bind()?);
            drop(program.binder().weights(runtime.load_weights(file)?).bind()?);
        }
        let encoder = runtime.load(format!("{MODELS}/encoder.mlir"))?;
        let weights = runtime.load_weights(format!("{MODELS}/encoder.safetensors"))?;
        let binder = |length| encoder.binder().weights(&weights).shape("tokens", [2, length]);
        (1..40).try_for_each(|length| binder(length).bind().map(drop))?;

        let mean = runtime.load(format!("{MODELS}/../../tests/programs/mean.mlir"))?;
        let builder = mean.trainer().param("w", runtime.tensor([4], &[0_f32; 4])?);
        builder.input("x", [4]).rng("key").bind().map(drop)
    };
    audit(usize::MAX, |runtime| work(runtime).unwrap())
        .unwrap_or_else(|finding| panic!("{finding}"));
}
