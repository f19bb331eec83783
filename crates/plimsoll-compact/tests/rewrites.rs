//! Small programs in `cases`, each with the ops that compaction must leave of it.
//!
//! A case starts with `// == NAME`. Its `// leaves:` line lists the ops in order, regions in
//! braces, and its `// fails:` line gives part of an error. `// given:` has the shape of the first
//! argument.

mod common;

use std::fmt::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use common::{evaluate_exactly, run_with};
use plimsoll_compact::Compactor;
use plimsoll_decode::Decoder;
use plimsoll_exec::Backend;
use plimsoll_ir::{Idiom, Module, Op, Region};
use plimsoll_sync::{Canceller, Subnormals, Watch};
use plimsoll_tensor::{BlobStore, ErrorKind, Ledger, Limits, Result};
use plimsoll_tests::{assert_same_bits, awkward_inputs, run};

fn compact(text: &str, shape: Option<Vec<usize>>) -> Result<(Module, Module)> {
    let (store, limits) = (BlobStore::new(Ledger::unlimited()), Limits::default());
    let module = Decoder::new(&store, &limits).decode("case", text.as_bytes())?;
    let compactor = Compactor::new(&store, &limits, &evaluate_exactly);
    let mut compacted = compactor.compact(&module)?;
    if let Some((shape, (_, ty))) = shape.zip(module.arguments().next()) {
        compacted = compactor.clone().specialize(0, ty.with_shape(shape)).compact(&compacted)?;
    }
    assert_eq!(compactor.compact(&compacted)?.to_string(), compacted.to_string());
    Ok((module, compacted))
}

/// Scalar constants are left out. A loop shows its number of carries, and a branch of results.
fn list(module: &Module, region: &Region) -> String {
    let words = region.nodes().iter().map(|&id| module.node(id)).filter_map(|node| {
        let name = match node.op() {
            Op::Constant(literal) if literal.ty().rank() == 0 => return None,
            Op::Constant(literal) if literal.blob().is_none() => "splat".into(),
            Op::Constant(literal) => literal.ty().to_string(),
            op @ (Op::While | Op::Case) => format!("{}:{}", op.name(), node.results().len()),
            op => op.name().into(),
        };
        let regions = node.regions().iter().map(|&id| list(module, module.region(id)));
        Some(regions.fold(name, |text, inner| format!("{text}{{{inner}}}")))
    });
    Vec::from_iter(words).join(" ")
}

fn check(cases: &str) {
    for case in cases.split("// == ").skip(1) {
        let (name, text) = case.split_once('\n').unwrap();
        let field = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
        let sizes = |shape: &str| shape.split('x').map(|size| size.parse().unwrap()).collect();
        let outcome = compact(text, field("// given:").map(sizes));
        if let Some(expected) = field("// fails:") {
            let message = outcome.expect_err(name).to_string();
            assert!(message.contains(expected), "{name}: {message}");
            continue;
        }
        let (module, compacted) = outcome.unwrap_or_else(|error| panic!("{name}: {error}"));
        let left = list(&compacted, compacted.main());
        assert_eq!(Some(&*left), field("// leaves:"), "{name}:\n{compacted}");
        if !text.contains("custom_call") && !text.contains('?') {
            let inputs = awkward_inputs(&module);
            let [before, after] =
                [&module, &compacted].map(|module| run_with(module, &inputs, Subnormals::Keep));
            assert_same_bits(&after, &before);
        }
    }
}

#[test]
fn algebra_and_layout() {
    check(include_str!("cases/algebra.mlir"));
}

#[test]
fn folding() {
    let weight = Vec::from_iter((0..8000).map(|index| index * 37 % 113));
    check(&include_str!("cases/folding.mlir").replace("WEIGHT", &format!("{weight:?}")));
}

#[test]
fn control_flow() {
    check(include_str!("cases/control.mlir"));
}

#[test]
fn symbolic_shapes() {
    check(include_str!("cases/symbolic.mlir"));
}

#[test]
fn a_comparator_is_still_recognised_and_means_what_its_ops_do() {
    let text = include_str!("cases/lexsort.mlir");
    let [(known, recognised), (opaque, interpreted)] =
        [text, &text.replace("LT, %i, %j", "GT, %j, %i")].map(|text| {
            let (_, module) = compact(text, None).unwrap();
            let sort = module.producer(module.main().results()[0]).unwrap();
            let results = run(&module, &awkward_inputs(&module), Backend::Plain, 1).unwrap();
            (module.idiom(sort.regions()[0]), results)
        });
    assert_eq!([known, opaque], [Idiom::Lexicographic { keys: 2 }, Idiom::Opaque]);
    assert_same_bits(&recognised, &interpreted);
}

/// `levels` functions, each of which calls the next `calls` times.
fn call_graph(levels: usize, calls: usize) -> String {
    let signature = "(%x0: tensor<f32>) -> tensor<f32>";
    let mut text = String::new();
    for level in 0..=levels {
        let name = if level == 0 { "main".into() } else { format!("f{level}") };
        writeln!(text, "func.func @{name}{signature} {{").unwrap();
        let calls = if level == levels { 0 } else { calls };
        for call in 0..calls {
            let (result, callee) = (call + 1, level + 1);
            writeln!(text, "%x{result} = call @f{callee}(%x{call}) : (tensor<f32>) -> tensor<f32>")
                .unwrap();
        }
        writeln!(text, "return %x{calls} : tensor<f32>\n}}").unwrap();
    }
    text
}

#[test]
fn call_graphs_that_explode_are_refused_without_being_walked() {
    assert_eq!(compact(&call_graph(10, 2), None).unwrap().1.nodes().len(), 0);
    for (text, cause) in [(call_graph(40, 2), "2000000 ops"), (call_graph(5000, 1), "limit of 64")]
    {
        let error = compact(&text, None).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OverLimit);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn wrong_requests_are_refused() {
    let (store, limits) = (BlobStore::new(Ledger::unlimited()), Limits::default());
    let (module, _) = compact(&call_graph(0, 0), None).unwrap();
    let compactor = || Compactor::new(&store, &limits, &plimsoll_exec::evaluate);
    let vector = module.ty(module.main().results()[0]).with_shape([3]);
    for (compactor, message) in [
        (compactor().keep_results(&[1]), "there is no result 1: the program has 1"),
        (compactor().specialize(1, vector.clone()), "there is no argument 1: the program has 1"),
        (compactor().specialize(0, vector), "the argument `arg0` is f32[], not f32[3]"),
    ] {
        assert_eq!(compactor.compact(&module).unwrap_err().to_string(), message);
    }
}

#[test]
fn no_op_is_folded_after_a_request_to_stop() {
    let ops = (0..100).map(|i| format!("v{}:f32[] = sin v{i}\n", i + 1)).collect::<String>();
    let text = format!("{{ lambda ; . let v0:f32[] = cos 1.0:f32[]\n{ops} in (v100,) }}");
    let (store, limits) = (BlobStore::new(Ledger::unlimited()), Limits::default());
    let module = Decoder::new(&store, &limits).decode("case", text.as_bytes()).unwrap();
    let (held, canceller, folds) =
        (store.ledger().usage().total(), Canceller::default(), AtomicUsize::new(0));
    let evaluator = |module: &Module, store: &BlobStore, limits: &Limits| {
        folds.fetch_add(1, Ordering::Relaxed);
        canceller.cancel();
        plimsoll_exec::evaluate(module, store, limits)
    };
    let watch = Watch::start(Some(&canceller), None);
    let compactor = Compactor::new(&store, &limits, &evaluator).watch(&watch);
    assert_eq!(compactor.compact(&module).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!((folds.load(Ordering::Relaxed), store.ledger().usage().total()), (1, held));

    // The watch is polled where there is nothing to fold, too.
    let (calls, _) = compact(&call_graph(3, 2), None).unwrap();
    assert_eq!(compactor.compact(&calls).unwrap_err().kind(), ErrorKind::Cancelled);
}
