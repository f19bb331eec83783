//! Bytecode and `Exported`: the same programs as their texts, and what is wrong with a damaged one.
#![cfg(not(plimsoll_loom))]

mod support;

use std::fs;
use std::io::Read;
use std::path::Path;

use plimsoll_ir::{Module, Op as IrOp};
use plimsoll_tensor::ErrorKind::{self, Invalid, OverLimit, Unsupported};
use plimsoll_tests::bytecode::{self, Assembler, Op, region};
use plimsoll_tests::{cases, mutate_bytes};
use proptest::prelude::*;
use support::{check_outcome, decode, decoder};

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/serialized").join(name)).unwrap()
}

/// Each conformance case that is in bytecode, with its text.
fn twins() -> Vec<(Vec<u8>, Vec<u8>)> {
    let mut programs = cases::programs(Path::new(cases::FOLDER));
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "bc"));
    let read = |path: &Path| fs::read(path).unwrap();
    programs.iter().map(|path| (read(path), read(&path.with_file_name("program.mlir")))).collect()
}

#[track_caller]
fn assert_refused(file: &[u8], kind: ErrorKind, phrases: &[&str]) {
    let error = decode(file).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    for phrase in phrases {
        assert!(error.to_string().contains(phrase), "no `{phrase}` in: {error}");
    }
}

fn replaced(file: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = file.windows(old.len()).position(|bytes| bytes == old).unwrap();
    [&file[..at], new, &file[at + old.len()..]].concat()
}

fn arguments(module: &Module) -> Vec<String> {
    let show =
        |(port, ty): (&plimsoll_ir::Port, _)| format!("{} {:?} {ty}", port.name, port.position);
    module.arguments().map(show).collect()
}

fn origins(module: &Module) -> Vec<Option<&str>> {
    module.nodes().map(|(_, node)| node.location().origin.map(|id| module.origin(id))).collect()
}

fn fingerprint(mut file: &[u8]) -> String {
    decoder().0.decode_with_fingerprint("program", &mut file).unwrap().1.to_string()
}

#[test]
fn an_exported_is_the_program_that_its_text_is() {
    for name in ["model", "symbolic", "sharded"] {
        let [binary, text] = ["exported", "mlir"].map(|form| fixture(&format!("{name}.{form}")));
        assert_eq!(fingerprint(&binary), fingerprint(&text), "{name}");
        let (binary, text) = (decode(binary).unwrap(), decode(text).unwrap());
        assert_eq!(binary.name(), format!("jit_{}", name.replace("symbolic", "model")));
        assert_eq!(origins(&binary), origins(&text));
        assert!(origins(&binary).iter().flatten().any(|line| line.starts_with("make.py:2")));
        assert!(binary.results().eq(text.results()));
    }
}

#[test]
fn every_version_has_the_fingerprint_of_its_text() {
    let has = |text: &[u8], word: &str| str::from_utf8(text).unwrap().contains(word);
    let mut twins = twins();
    // One has a float as an attribute, which the text rounds. The other was not printed by JAX.
    twins.retain(|(_, text)| !has(text, "recall_target") && !has(text, "get_tuple_element"));
    assert_eq!(twins.len(), 9);
    twins.iter().for_each(|(binary, text)| assert_eq!(fingerprint(binary), fingerprint(text)));
}

#[test]
fn arguments_keep_their_names_and_their_places_in_the_call() {
    let of = |name| arguments(&decode(fixture(name)).unwrap());
    assert_eq!(of("model.exported"), ["params['w'] Some(0) f32[2,3]", "x Some(2) f32[2,2]"]);
    // With symbolic shapes JAX drops none.
    assert_eq!(of("symbolic.exported")[1..], ["unused Some(1) f32[2,2]", "x Some(2) f32[?,2]"]);
}

#[test]
fn a_custom_call_is_given_the_text_of_its_configuration() {
    let config = |name| {
        decode(fixture(name)).unwrap().nodes().find_map(|(_, node)| match node.op() {
            IrOp::CustomCall(call) => Some(call.config.to_string()),
            _ => None,
        })
    };
    assert!(config("sharded.mlir").unwrap().contains("by = -1.500000e+00 : f32"));
    assert_eq!(config("sharded.exported"), config("sharded.mlir"));
}

#[test]
fn a_constant_is_held_once_while_it_is_read() {
    let (file, (decoder, ledger)) = (bytecode::constants(1, 1 << 20), decoder());
    let module = decoder.decode("program", &file[..]).unwrap();
    let peak = ledger.usage().peak();
    assert!(peak < file.len() * 9 / 8, "{peak} bytes for {}", file.len());
    let literal = module.literal(module.main().results()[0]).unwrap();
    assert_eq!(literal.element(70_000), 70_000_f32.to_le_bytes());
}

#[test]
fn a_pipe_may_give_a_byte_at_a_time_and_is_read_to_its_end() {
    struct Trickle<'a>(&'a [u8]);
    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            (&mut self.0).take(1).read(buffer)
        }
    }
    let file = fixture("model.exported");
    let mut pipe = Trickle(&file);
    let module = decoder().0.decode("program", &mut pipe).unwrap();
    assert_eq!((module.to_string(), pipe.0), (decode(&file).unwrap().to_string(), &[][..]));
}

#[test]
fn what_is_unsupported_is_listed_with_its_line_of_python() {
    let phrases = ["2 things", "op ", "@cusolver_potrf_ffi", "@cusolver_getrf", "from make.py:39:"];
    assert_refused(&fixture("refused.exported"), Unsupported, &phrases);
    let newer = replaced(&bytecode::sines(1), b"sine_v1", b"sine_v9");
    assert_refused(&newer, Unsupported, &["program: op 2: vhlo.sine_v9: it is not supported"]);
    let mut file = Assembler::default();
    let tf32 = file.ty(&[34]);
    let (ty, ops) = (file.ty(&[20, 0, tf32]), [file.returning(&[])]);
    let narrow = file.finish(&[], region(1, &[(ty, 0)], &ops));
    assert_refused(&narrow, Unsupported, &["the element type tf32 is not supported"]);
    let plain = replaced(&bytecode::sines(1), b"vhlo", b"mhlo");
    assert_refused(&plain, Unsupported, &["not the portable kind", "mlir_module()"]);
}

#[test]
fn a_newer_version_is_refused_by_number() {
    let mut file = fixture("sharded.exported");
    let with = |old: &[u8], new: &[u8]| replaced(&file, old, new);
    assert_refused(&with(b"v1.15.0", b"v1.28.0"), Unsupported, &["StableHLO 1.28.0", "is 1.27"]);
    assert_refused(&with(b"R\x0DStable", b"R\x0FStable"), Unsupported, &["version 7", "is 6"]);
    // The table's first field, whose offset is the third number of the vtable.
    let version = usize::from(file[0] + file[8]);
    file[version] = 14;
    assert_refused(&file, Unsupported, &["Exported of version 14", "is 13"]);
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    let (bare, exported) = (bytecode::constants(2, 100), fixture("sharded.exported"));
    (4..bare.len()).for_each(|len| assert_refused(&bare[..len], Invalid, &["cut short"]));
    (8..1000).for_each(|len| assert_refused(&exported[..len], Invalid, &["cut short"]));
}

/// A program whose one op has the attribute that `make` gives.
fn with_attribute(make: impl FnOnce(&mut Assembler) -> usize) -> Vec<u8> {
    let mut file = Assembler::default();
    let properties = &[make(&mut file)];
    let ops = [file.op(&Op { name: "call_v1", properties, ..Op::default() }), file.returning(&[])];
    file.finish(&[], region(0, &[], &ops))
}

#[test]
fn a_short_file_cannot_stand_for_a_huge_or_endless_tree() {
    let doubling = with_attribute(|file| (0..60).fold(0, |last, _| file.array(&[last, last])));
    assert_refused(&doubling, OverLimit, &["expand to far more"]);
    let circle = with_attribute(|file| file.array(&[file.next_attribute()]));
    assert_refused(&circle, OverLimit, &["nests deeper"]);

    let mut file = Assembler::default();
    let token = file.ty(&[22]);
    let tuple = (0..60).fold(token, |last, _| file.ty(&[23, 2, last, last]));
    let ops = [file.returning(&[])];
    assert_refused(&file.finish(&[], region(1, &[(tuple, 0)], &ops)), OverLimit, &["expand"]);

    let mut file = Assembler::default();
    let end = file.returning(&[]);
    let body = (0..1000).fold(region(0, &[], std::slice::from_ref(&end)), |inner, _| {
        let op = file.op(&Op { name: "case_v1", regions: &[inner], ..Op::default() });
        region(0, &[], &[op, end.clone()])
    });
    assert_refused(&file.finish(&[], body), OverLimit, &["deeper than the limit"]);
}

#[test]
fn a_call_stack_may_be_of_any_depth() {
    let mut file = Assembler::default();
    let (ty, line) = (file.floats(&[]), file.line("model.py", 7));
    let location = (0..100_000).fold(line, |caller, _| file.call_site(line, caller));
    let sine = Op { name: "sine_v1", location, results: &[ty], operands: &[0], ..Op::default() };
    let ops = [file.op(&sine), file.returning(&[1])];
    let module = decode(file.finish(&[ty], region(2, &[(ty, 0)], &ops))).unwrap();
    assert_eq!(origins(&module), [Some("model.py:7:1")]);
}

#[test]
fn a_value_is_defined_before_it_is_used() {
    let mut file = Assembler::default();
    let ty = file.floats(&[]);
    let own = file.op(&Op { name: "sine_v1", results: &[ty], operands: &[0], ..Op::default() });
    let ops = [own, file.returning(&[0])];
    let file = file.finish(&[ty], region(1, &[], &ops));
    assert_refused(&file, Invalid, &["op 2: the bytecode is damaged: value 0 is not defined"]);
}

proptest! {
    #[test]
    fn damage_gives_an_error_or_a_valid_module(
        which in any::<prop::sample::Index>(),
        edits in prop::collection::vec(any::<[u8; 5]>(), 1..4),
    ) {
        let mut files = Vec::from_iter(twins().into_iter().map(|(binary, _)| binary));
        files.extend(["model", "symbolic", "sharded"].map(|x| fixture(&format!("{x}.exported"))));
        check_outcome(&decoder().0, &mutate_bytes(which.get::<Vec<u8>>(&files), &edits));
    }
}
