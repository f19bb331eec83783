//! The decoder's heap over repeated use, beside the leak that it exists to rule out.

mod support;

use std::io::{self, Read};

use plimsoll_decode::{Decoder, Node, Parameters, Value, Visitor};
use plimsoll_gauge::{Gauge, Report, measure, review};
use plimsoll_tensor::{Owner, Result};
use support::{Ignore, decoder, for_platforms};

plimsoll_gauge::heap_tests![
    visiting_again_costs_nothing,
    the_twin_keeps_every_node,
    ever_new_constants_leave_nothing,
    refused_programs_leave_nothing,
    dropped_platforms_leave_nothing,
    equal_constants_are_held_once,
    a_constant_is_streamed_into_its_blob,
];

const JAXPR: &str = "{ lambda a:f32[4]; b:f32[4]. let
    c:f32[4] = mul b 0.5:f32[]
    d:f32[4] = jit[name=act jaxpr={ lambda ; e:f32[4]. let f:f32[4] = tanh e in (f,) }] c
    g:f32[4] = add d a
  in (g,) }";

/// A program whose constant is `[first, 1, 2, 3]`.
fn stablehlo(first: usize) -> String {
    format!(
        "func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {{
            %c = stablehlo.constant dense<[{first}.0, 1.0, 2.0, 3.0]> : tensor<4xf32>
            %y = stablehlo.add %x, %c : tensor<4xf32> loc(\"model.py\":3:4)
            return %y : tensor<4xf32>
        }}"
    )
}

/// Visits a program of each format again and again, with one decoder and one visitor.
fn revisit<V: Visitor>(name: &str, visitor: fn() -> V) -> Report {
    Gauge::new(name).run(
        || (decoder().0, visitor(), stablehlo(0)),
        |(decoder, visitor, stablehlo), _| {
            decoder.visit("jaxpr", JAXPR.as_bytes(), visitor).unwrap();
            decoder.visit("stablehlo", stablehlo.as_bytes(), visitor).unwrap();
        },
    )
}

fn visiting_again_costs_nothing() {
    review!(revisit("repeated visits", || Ignore).assert_bounded());
}

/// OpenVINO's decoder tells values apart by address, so it keeps a decoder for each node it visits.
#[derive(Default)]
struct KeepAlive(Vec<(String, Vec<Value>, Parameters)>);

impl Visitor for KeepAlive {
    fn node(&mut self, node: &Node<'_>) -> Result<()> {
        self.0.push((node.op.into(), node.operands.into(), node.parameters.clone()));
        Ok(())
    }
}

fn the_twin_keeps_every_node() {
    review!(revisit("repeated visits twin", KeepAlive::default).assert_leaks());
}

fn ever_new_constants_leave_nothing() {
    let report = Gauge::new("ever new constants").run(decoder, |(decoder, ledger), cycle| {
        let modules = [stablehlo(cycle), JAXPR.into()]
            .map(|text| decoder.decode("program", text.as_bytes()).unwrap());
        assert!(ledger.usage().of(Owner::Constants) > 0);
        drop(modules);
        assert_eq!(ledger.usage().total(), 0);
    });
    review!(report.assert_bounded());
}

fn refused_programs_leave_nothing() {
    let report = Gauge::new("refused programs").run(decoder, |(decoder, ledger), cycle| {
        for text in [stablehlo(cycle), JAXPR.into()] {
            let cut_short = &text[..cycle % text.len()];
            let mistyped = text.replace("add", "and");
            let unsupported = text.replace("add", "frobnicate");
            for text in [cut_short, &mistyped, &unsupported] {
                decoder.decode("program", text.as_bytes()).unwrap_err();
            }
        }
        assert_eq!(ledger.usage().total(), 0);
    });
    review!(report.assert_bounded());
}

fn dropped_platforms_leave_nothing() {
    let report = Gauge::new("dropped platforms").run(decoder, |(decoder, ledger), cycle| {
        let foreign = format!("stablehlo.custom_call @cusolver_{cycle}(%x)");
        let text = for_platforms([&foreign, "stablehlo.abs %x", "stablehlo.sine %x"]);
        decoder.decode_with_fingerprint("program", &mut text.as_bytes()).unwrap();
        decoder.decode("program", for_platforms([&foreign; 3]).as_bytes()).unwrap_err();
        assert_eq!(ledger.usage().total(), 0);
    });
    review!(report.assert_bounded());
}

const CONSTANT_BYTES: usize = 8 << 20;

/// Decodes a program with one large constant, whose text exists only as it is read.
fn decode_large(decoder: &Decoder) -> plimsoll_ir::Module {
    let ty = format!("tensor<{CONSTANT_BYTES}xi8>");
    let head = format!("func.func @main() -> {ty} {{ %c = stablehlo.constant dense<\"0x");
    let tail = format!("\"> : {ty}\n return %c : {ty} }}");
    let digits = io::repeat(b'7').take(2 * CONSTANT_BYTES as u64);
    decoder.decode("large", head.as_bytes().chain(digits).chain(tail.as_bytes())).unwrap()
}

fn equal_constants_are_held_once() {
    let (decoder, _) = decoder();
    let _first = decode_large(&decoder);
    let (_second, usage) = measure(|| decode_large(&decoder));
    assert!(usage.retained_bytes < 4096, "a second copy keeps {} bytes", usage.retained_bytes);
}

fn a_constant_is_streamed_into_its_blob() {
    let (decoder, _) = decoder();
    let (_module, usage) = measure(|| decode_large(&decoder));
    let spare = usage.peak_bytes - CONSTANT_BYTES;
    assert!(spare < CONSTANT_BYTES / 7, "{spare} bytes were held beside the constant");
}
