//! Keeps the tables of `docs/operations.md` true: what they list is in a conformance case in each
//! printed form, what they refuse is refused by name, and nothing that is decoded is left out.
#![cfg(not(plimsoll_loom))]

mod support;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use plimsoll_decode::{Node, Parameter, Visitor};
use plimsoll_ir::op::{BinaryOp, UnaryOp};
use plimsoll_tensor::{DType, ErrorKind, Result};
use support::{decode, decoder};

const PAGE: &str = include_str!("../../../docs/operations.md");

/// What stands between each pair of `mark`s.
fn quoted(text: &str, mark: char) -> impl Iterator<Item = &str> {
    text.split(mark).skip(1).step_by(2)
}

/// The label of each row under `heading`, with each name in its `column`.
fn table(heading: &str, column: usize) -> Vec<(&'static str, &'static str)> {
    let section = PAGE.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let rows = section.lines().filter(|line| line.starts_with("| ")).skip(1);
    let cells = rows.map(|row| row.split('|').map(str::trim).collect::<Vec<_>>());
    let names = cells.flat_map(|cells| {
        let label = cells[1];
        quoted(cells[1 + column], '`').map(move |name| (label, name))
    });
    let names: Vec<_> = names.collect();
    assert!(!names.is_empty(), "there is no table under {heading}");
    names
}

fn op(name: &str, attributes: &str) -> String {
    format!(
        "func.func @main(%x: tensor<2x2xf32>) {{
            %y = \"{name}\"(%x) {{{attributes}}} : (tensor<2x2xf32>) -> tensor<2x2xf32>
            return
        }}"
    )
}

fn primitive(name: &str) -> String {
    let jaxpr = "{ lambda ; a:f32[2]. let in (a,) }";
    let keys = ["jaxpr", "fun_jaxpr", "fwd_jaxpr", "call", "callee"];
    let parameters = keys.map(|key| format!("{key}={jaxpr}")).join(" ") + " axes=() debug=True";
    format!("{{ lambda ; a:f32[2]. let b:f32[2] = {name}[{parameters}] a in (b,) }}")
}

/// The message, if the program is refused as unsupported. A probe need not otherwise be valid.
fn refusal(program: &str) -> Option<String> {
    let error = decode(program).err().filter(|error| error.kind() == ErrorKind::Unsupported)?;
    error.to_string().lines().next().map(String::from)
}

fn check(rows: Vec<(&str, &str)>, probe: impl Fn(&str) -> String) {
    for (label, name) in rows {
        let (refusal, stem) =
            (refusal(&probe(name)), name.trim_start_matches('!').split('<').next());
        match label {
            "refused" => {
                assert!(refusal.is_some_and(|text| text.contains(stem.unwrap())), "{name}");
            }
            _ => assert_eq!(refusal, None),
        }
    }
}

#[test]
fn what_is_listed_is_decoded_or_refused_by_name() {
    check(table("Other StableHLO ops", 1), |name| op(&format!("stablehlo.{name}"), ""));
    check(table("Other CHLO ops", 1), |name| op(&format!("chlo.{name}"), ""));
    check(table("jaxpr primitives", 1), primitive);
    check(table("Custom calls", 1), |target| {
        op("stablehlo.custom_call", &format!("call_target_name = \"{target}\""))
    });
}

/// The names of the ops and custom calls' targets that a visit meets.
#[derive(Default)]
struct Names(HashSet<String>);

impl Visitor for Names {
    fn node(&mut self, node: &Node<'_>) -> Result<()> {
        self.0.insert(node.op.into());
        if let Some(Parameter::Text(target)) = node.parameters.get("call_target_name") {
            self.0.insert(format!("@{target}"));
        }
        Ok(())
    }
}

impl Names {
    /// Adds those of each file called `form` under `path`.
    fn collect(&mut self, path: &Path, form: &str) {
        if let Ok(entries) = fs::read_dir(path) {
            entries.for_each(|entry| self.collect(&entry.unwrap().path(), form));
        } else if path.ends_with(form) {
            decoder().0.visit(form, fs::File::open(path).unwrap(), self).unwrap();
        }
    }
}

/// `tests/tests/conformance.rs` runs each of these programs on both backends, against JAX's
/// results.
#[test]
fn what_is_listed_is_run_in_each_printed_form() {
    let listed = |heading: &str, prefix: &str| {
        let rows = table(heading, 1).into_iter().filter(|&(label, _)| label != "refused");
        Vec::from_iter(rows.map(|(_, name)| format!("{prefix}{name}")))
    };
    let unary = UnaryOp::ALL.iter().map(|op| format!("{}.{}", op.dialect(), op.name()));
    let binary = BinaryOp::ALL.iter().map(|op| format!("{}.{}", op.dialect(), op.name()));
    let ops = [
        unary.chain(binary).collect(),
        listed("Other StableHLO ops", "stablehlo."),
        listed("Other CHLO ops", "chlo."),
    ];
    // A custom call is printed alike in both forms, but for the place of its target.
    let (lapack, calls): (Vec<_>, Vec<_>) =
        listed("Custom calls", "@").into_iter().partition(|it| it.ends_with("_ffi"));
    let mut primitives = listed("jaxpr primitives", "");
    // It needs a Rust function. `interface.rs` shows that it is decoded as a `custom_call` is.
    primitives.retain(|name| name != "ffi_call");

    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance/cases");
    for (form, mut missing) in [
        ("operations/program.mlir", [ops.concat(), calls.clone()].concat()),
        ("operations/program.generic.mlir", [ops.concat(), calls].concat()),
        ("program.mlir", lapack),
        ("program.jaxpr", primitives),
    ] {
        let mut names = Names::default();
        names.collect(&cases, form);
        missing.retain(|name| !names.0.contains(name));
        assert_eq!(missing, [""; 0], "these are in no {form}");
    }
}

#[test]
fn the_element_types_are_all_there() {
    let stablehlo = |name: &str| format!("func.func @main(%x: tensor<{name}>) {{ return }}");
    let jaxpr = |name: &str| format!("{{ lambda ; a:{name}[]. let in () }}");
    for (column, probe) in [(1, &stablehlo as &dyn Fn(&str) -> String), (2, &jaxpr)] {
        let rows = table("Element types", column);
        let plain = rows.iter().filter(|(kind, _)| !["key", "refused"].contains(kind));
        let dtype = |name| decode(probe(name)).unwrap().arguments().next().unwrap().1.dtype();
        assert_eq!(plain.map(|(_, name)| dtype(name)).collect::<Vec<_>>(), DType::ALL);
        check(rows, probe);
    }
}

#[test]
fn each_elementwise_op_is_listed_with_its_types() {
    let rows = table("Elementwise ops by type", 1);
    let kind = |dtype: DType| match dtype {
        _ if dtype.is_integer() => "integer",
        _ if dtype.is_float() => "float",
        _ if dtype.is_complex() => "complex",
        _ => "bool",
    };
    let check = |name: &str, accepts: &dyn Fn(DType) -> bool| {
        let (kinds, _) = rows.iter().find(|row| row.1 == name).expect(name);
        for &dtype in DType::ALL.iter().filter(|dtype| !dtype.is_storage_only()) {
            let is_listed =
                kinds.split(", ").any(|word| [kind(dtype), dtype.name()].contains(&word));
            assert_eq!(is_listed, accepts(dtype), "{name} on {dtype}");
        }
    };
    UnaryOp::ALL.iter().for_each(|op| check(op.name(), &|dtype| op.accepts(dtype)));
    BinaryOp::ALL.iter().for_each(|op| check(op.name(), &|dtype| op.accepts(dtype)));
    assert_eq!(rows.len(), UnaryOp::ALL.len() + BinaryOp::ALL.len());
}

fn source_code(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_code(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// Tries every word that the decoder's source has in quotes.
#[test]
fn nothing_that_is_decoded_is_left_out() {
    let source = source_code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let is_name = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    let mut missing: Vec<_> = source.split('"').filter(is_name).collect();
    missing.sort_unstable();
    missing.dedup();
    missing.retain(|name| {
        let probes = ["stablehlo", "chlo"].map(|dialect| op(&format!("{dialect}.{name}"), ""));
        let is_decoded = probes.into_iter().chain([primitive(name)]).any(|x| refusal(&x).is_none());
        is_decoded && *name != "return" && !PAGE.contains(&format!("`{name}`"))
    });
    assert_eq!(missing, [""; 0]);
}
