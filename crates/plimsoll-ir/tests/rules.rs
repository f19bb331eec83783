//! Every type rule has a program that it rejects.
//!
//! A case in `rejected` is one StableHLO op, and under it the message that it must be refused with:
//!
//! ```text
//! reduce(2xf32, f32) {dimensions = [0]} [f32, f32 -> f64] -> f32
//!     region 0 must return f32[], not f64[]
//! ```
//!
//! In order, that is the op, its operands' types, its attributes, the signature of each region, and
//! its results' types. What no text can express is built in Rust below.
#![cfg(not(plimsoll_loom))]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use plimsoll_decode::Decoder;
use plimsoll_ir::op::{ConvAxes, Convolution, DotGeneral, Gather, IndexMap, UnaryOp};
use plimsoll_ir::{Builder, Literal, Module, Op, Port, RegionId, ValueId};
use plimsoll_tensor::{BlobStore, DType, DYNAMIC, ErrorKind, Ledger, Limits, Result, TensorType};

fn store() -> BlobStore {
    BlobStore::new(Ledger::unlimited())
}

/// The text of each file in a folder of this crate, or of one file.
fn texts(path: &str) -> Vec<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let files = match fs::read_dir(&path) {
        Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => vec![path],
    };
    files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}

/// From `2xf32, i1`: the names `%a0, %a1`, the types in full, and the two together.
fn values(prefix: &str, types: &str) -> [String; 3] {
    let types = types.split(',').map(str::trim).filter(|ty| !ty.is_empty()).enumerate();
    let pairs = types.map(|(i, ty)| (format!("%{prefix}{i}"), format!("tensor<{ty}>")));
    let (names, types): (Vec<_>, Vec<_>) = pairs.unzip();
    let typed = names.iter().zip(&types).map(|(name, ty)| format!("{name}: {ty}"));
    [names.join(", "), types.join(", "), Vec::from_iter(typed).join(", ")]
}

/// A region with this signature, whose results come from nowhere.
fn region(signature: &str) -> String {
    let (parameters, results) = signature.split_once("->").unwrap();
    let ([.., parameters], [names, types, _]) = (values("p", parameters), values("r", results));
    let binding = if names.is_empty() { String::new() } else { format!("{names} =") };
    format!(
        "{{ ^bb0({parameters}): {binding} stablehlo.custom_call @anything() : () -> ({types})
            \"stablehlo.return\"({names}) : ({types}) -> () }}"
    )
}

/// The program that a case stands for.
fn program(case: &str) -> String {
    let (op, rest) = case.split_once('(').unwrap();
    let (operands, rest) = rest.split_once(')').unwrap();
    let (rest, results) = rest.rsplit_once("->").unwrap();
    let (attributes, regions) = rest.split_at(rest.rfind('}').map_or(0, |end| end + 1));
    let regions = regions.split(['[', ']']).skip(1).step_by(2).map(region);
    let regions = Vec::from_iter(regions).join(", ");
    let ([names, types, parameters], [_, results, _]) =
        (values("a", operands), values("", results));
    let dialect = if op.contains('.') { "" } else { "stablehlo." };
    format!(
        "func.func @main({parameters}) {{
            \"{dialect}{op}\"({names}) ({regions}) {attributes} : ({types}) -> ({results})
            return
        }}
        func.func private @identity(%x: tensor<f32>) -> tensor<f32> {{ return %x : tensor<f32> }}"
    )
}

/// What was refused, such as `add`, and the message.
type Rejection = (String, String);

fn check(subject: &str, outcome: Result<Module>, message: &str) -> Rejection {
    let error = outcome.expect_err(message);
    let found = error.to_string().lines().next().unwrap().to_owned();
    assert!(found == message || found.ends_with(&format!(": {message}")), "{subject}: {found}");
    (subject.into(), message.into())
}

fn rejected_texts() -> Vec<Rejection> {
    let decoder = Decoder::new(&store(), &Limits::default());
    let reject = |case: &str| {
        let (case, message) = case.split_once('\n').unwrap();
        let outcome = decoder.decode("case", program(case).as_bytes());
        check(case.split('(').next().unwrap(), outcome, message.trim())
    };
    texts("tests/rejected").iter().flat_map(|file| file.split("\n\n")).map(reject).collect()
}

/// A module whose entry function takes `f32[2,2]` and `i32[2,2]`, and has the body that `fill`
/// adds.
fn build(fill: impl FnOnce(&mut Builder, [ValueId; 2]) -> Result<()>) -> Result<Module> {
    let mut builder = Builder::new(&store(), &Limits::default())?;
    let types = [DType::F32, DType::I32].map(|dtype| TensorType::new(dtype, [2, 2]));
    let parameters = builder.begin_region(&types)?;
    fill(&mut builder, [parameters.at(0), parameters.at(1)])?;
    let body = builder.end_region(&[])?;
    builder.finish_main(body)
}

fn branch(builder: &mut Builder, regions: &[RegionId]) -> Result<()> {
    let index = builder.constant_of(&[], &[0_i32])?;
    builder.push(Op::Case, &[index], regions).map(drop)
}

fn with_ports(ports: &[&str]) -> Result<Module> {
    let mut builder = Builder::new(&store(), &Limits::default())?;
    builder.begin_region([&TensorType::scalar(DType::F32); 2])?;
    let (body, main) = (builder.end_region(&[])?, builder.declare_function("main")?);
    builder.define_function(main, body)?;
    builder.finish(main, ports.iter().map(|&name| Port::new(name, None)).collect(), Vec::new())
}

fn rejected_builds() -> Vec<Rejection> {
    let on_both = |op: Op, message| {
        check(op.name(), build(|builder, operands| builder.apply(op, &operands).map(drop)), message)
    };
    let (batch, contracting, dtype) = (Default::default(), Default::default(), DType::F32);
    let axes = ConvAxes { batch: 0, feature: 1, spatial: Default::default() };
    let convolution = Convolution {
        input: axes.clone(),
        kernel: axes.clone(),
        output: axes,
        window: Box::default(),
        feature_groups: 1,
        batch_groups: 1,
        dtype,
    };
    let both_axes = || [0, 1][..].into();
    let map =
        IndexMap { collapsed_axes: both_axes(), indexed_axes: both_axes(), ..IndexMap::default() };
    let symbolic = || [DYNAMIC, 1][..].into();
    let mixed = "f32[2,2] and i32[2,2] differ in element type";

    let shared_region = build(|builder, _| {
        builder.begin_region([])?;
        let region = builder.end_region(&[])?;
        branch(builder, &[region, region])
    });
    let escaped_value = build(|builder, [x, _]| {
        builder.begin_region([])?;
        let inner = builder.apply(UnaryOp::Negate, &[x])?;
        builder.end_region(&[])?;
        builder.apply(UnaryOp::Negate, &[inner]).map(drop)
    });
    let deep = build(|builder, _| {
        builder.begin_region([])?;
        let mut inner = builder.end_region(&[])?;
        for _ in 0..100_000 {
            builder.begin_region([])?;
            branch(builder, &[inner])?;
            inner = builder.end_region(&[])?;
        }
        branch(builder, &[inner])
    });
    let splat = |shape: usize, bytes: &[u8]| {
        let literal = Literal::splat(TensorType::new(DType::F32, [shape]), bytes);
        build(|builder, _| builder.constant(literal?).map(drop))
    };
    let four_bits = TensorType::new(DType::I4, [5000]);
    let packed = Literal::packed(&four_bits, &[1; 5000], &store()).unwrap().unwrap();
    let on_none = |op: Op, message| {
        check(op.name(), build(|builder, _| builder.apply(op, &[]).map(drop)), message)
    };
    vec![
        on_none(
            Op::Constant(Box::new(packed)),
            "a packed literal must be written out as its unpacking",
        ),
        on_none(
            Op::Iota { ty: Box::new(four_bits), axis: 0 },
            "it cannot compute with i4, which is only stored",
        ),
        on_both(Op::DotGeneral(Box::new(DotGeneral { batch, contracting, dtype })), mixed),
        on_both(Op::Convolution(Box::new(convolution)), mixed),
        on_both(Op::DynamicSlice(symbolic()), "its sizes must be static"),
        on_both(
            Op::Gather(Box::new(Gather { map, slice_sizes: symbolic() })),
            "its slice sizes must be static",
        ),
        check("module", shared_region, "a region is used twice"),
        check("module", escaped_value, "a value is used outside the region that defines it"),
        check("module", deep, "regions nest deeper than the limit of 64"),
        check("module", with_ports(&["x"]), "there are 2 arguments but 1 names"),
        check("module", with_ports(&["x", "x"]), "two arguments are named \"x\""),
        check(
            "constant",
            splat(DYNAMIC, &[0; 4]),
            "a constant cannot have the symbolic type f32[?]",
        ),
        check("constant", splat(2, &[0; 8]), "f32[2] needs 4 bytes of data, not 8"),
    ]
}

/// The message of each rule in the source, split at its `{…}`, and how many rules have it.
fn rules() -> BTreeMap<Vec<String>, usize> {
    let files = ["src/infer", "src/op", "src/verify.rs"];
    let mut rules = BTreeMap::new();
    for source in files.into_iter().flat_map(texts) {
        for opening in ["require!(", "Error::invalid(", "Error::over_limit("] {
            for rest in source.split(opening).skip(1) {
                let Some((before, quoted)) = rest.split_once('"') else { continue };
                if before.contains("\n}") {
                    continue;
                }
                let message = quoted.split('"').next().unwrap();
                let pieces = message.split(['{', '}']).step_by(2).map(String::from).collect();
                *rules.entry(pieces).or_default() += 1;
            }
        }
    }
    rules
}

/// Whether `message` is `pieces` with anything between them.
fn fits(pieces: &[String], message: &str) -> bool {
    let [first, between @ .., last] = pieces else { return pieces[0] == message };
    let middle = message.strip_prefix(&**first).and_then(|rest| rest.strip_suffix(&**last));
    let find =
        |rest| between.iter().try_fold(rest, |x: &str, piece| Some(x.split_once(&**piece)?.1));
    middle.and_then(find).is_some()
}

#[test]
fn every_rule_rejects_some_program() {
    let mut rules = rules();
    // `verify` infers the types again to test the builder, so no module can be built that fails
    // this.
    rules.remove(&vec!["its results should be ".to_owned(), String::new()]).unwrap();
    assert!(rules.len() > 70, "only {} rules were found in the source", rules.len());

    // A message counts for the most specific rule that it fits. Where two rules have one message,
    // they belong to different ops, and each op must be seen to give it.
    let mut subjects = BTreeMap::<_, BTreeSet<_>>::new();
    for (subject, message) in rejected_texts().into_iter().chain(rejected_builds()) {
        let candidates = rules.keys().filter(|pieces| fits(pieces, &message));
        let rule = candidates.max_by_key(|pieces| pieces.concat().len()).expect(&message);
        subjects.entry(rule).or_default().insert(subject);
    }
    let untested =
        rules.iter().filter(|(rule, count)| subjects.get(rule).map_or(0, BTreeSet::len) < **count);
    assert_eq!(Vec::from_iter(untested.map(|(pieces, _)| pieces.join("…"))), [""; 0]);
}

#[test]
fn a_module_cannot_be_used_before_it_has_been_verified() {
    let mut builder = Builder::new(&store(), &Limits::default()).unwrap();
    builder.begin_region([]).unwrap();
    let (body, main) =
        (builder.end_region(&[]).unwrap(), builder.declare_function("main").unwrap());
    builder.define_function(main, body).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| builder.module().entry())).is_err());

    builder.begin_region([]).unwrap();
    let error = builder.finish(main, Vec::new(), Vec::new()).unwrap_err();
    assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Invalid, "a region is still open"));
}

/// A symbolic dimension fits any size, so this hides a branch of the wrong type.
#[test]
fn a_symbolic_type_anywhere_keeps_a_module_from_being_static() {
    let is_static = |ty: &str| {
        let text = program(&format!("case(i32) [ -> {ty}] [ -> 1xf32] -> 1xf32"));
        Decoder::new(&store(), &Limits::default())
            .decode("case", text.as_bytes())
            .unwrap()
            .is_static()
    };
    assert_eq!([is_static("1xf32"), is_static("?xf32")], [true, false]);
}
