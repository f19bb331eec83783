//! What changes a program's fingerprint, and what must not.

use std::collections::HashSet;

use plimsoll_decode::{Decoder, Fingerprint};
use plimsoll_tensor::{BlobStore, Ledger, Limits};

/// It has each kind of attribute, nested regions, calls before their definitions and a resource.
const STABLEHLO: &str = r#"module @jit_f {
  func.func public @main(%x: tensor<2x2xf32> loc("x"), %n: tensor<i32>) -> tensor<2xf32> {
    %table = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
    %stored = stablehlo.constant dense_resource<blob> : tensor<2xf32>
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %a = call @first(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32> loc("model.py":3:4)
    %b = call @second(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
    %c = stablehlo.subtract %a, %b : tensor<2x2xf32>
    %loop:2 = stablehlo.while(%carry = %c, %i = %n) : tensor<2x2xf32>, tensor<i32>
    cond {
      %more = stablehlo.compare LT, %i, %n, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %d = stablehlo.dot_general %carry, %table, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
      stablehlo.return %d, %i : tensor<2x2xf32>, tensor<i32>
    }
    %sum = stablehlo.reduce(%loop#0 init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<2xf32>
    %own = stablehlo.custom_call @scale(%sum) {backend_config = {by = 0.5 : f32, twice = true}} : (tensor<2xf32>) -> tensor<2xf32>
    %y = stablehlo.multiply %own, %stored : tensor<2xf32>
    return %y : tensor<2xf32>
  }
  func.func private @first(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
    %y = stablehlo.sine %x : tensor<2x2xf32>
    return %y : tensor<2x2xf32>
  }
  func.func private @second(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
    %y = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
    return %y : tensor<2x2xf32>
  }
}
{-# dialect_resources: { builtin: { blob: "0x040000000000803F00000040" } } #-}
"#;

const JAXPR: &str = "let act = { lambda ; p:f32[2,2]. let q:f32[2,2] = tanh p in (q,) } in
{ lambda k:f32[2,2] l:f32[2,2]; x:f32[2,2]. let
    a:f32[2,2] = jit[name=act jaxpr=act] x
    b:f32[2,2] = mul k 0.5:f32[]
    c:f32[2,2] = dot_general[
      dimension_numbers=(([1], [0]), ([], []))
      preferred_element_type=float32
    ] a b
    d:f32[2,2] = custom_jvp_call[
      name=square
      call_jaxpr={ lambda ; r:f32[2,2]. let s:f32[2,2] = integer_pow[y=2] r in (s,) }
      jvp=square_jvp
      symbolic_zeros=False
    ] c
    e:f32[2,2] = sub d l
    f:f32[2] = reduce_sum[axes=(0,) out_sharding=None] e
  in (f,) }
";

fn of(bytes: impl AsRef<[u8]>) -> String {
    let decoder = Decoder::new(&BlobStore::new(Ledger::unlimited()), &Limits::default());
    decoder.decode_with_fingerprint("program", &mut bytes.as_ref()).unwrap().1.to_string()
}

fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no `{from}`");
    text.replace(from, to)
}

fn with_lines_swapped(text: &str, first: &str) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    let at = lines.iter().position(|line| line.contains(first)).unwrap();
    lines.swap(at, at + 1);
    lines.join("\n")
}

/// Users' checkpoints hold such values. If this fails, read the header of `src/fingerprint`.
#[test]
fn the_values_of_scheme_1_never_change() {
    assert_eq!(Fingerprint::SCHEME, 1);
    assert_eq!([of(STABLEHLO), of(JAXPR)], ["6eca7abb1be03c1c", "cf208455c7f46893"]);
}

#[test]
fn the_encoding_has_no_bearing() {
    for text in [STABLEHLO, JAXPR] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!([of(windows), of(utf16)], [of(text), of(text)]);
    }
}

#[test]
fn names_places_dead_code_and_the_order_of_independent_lines_have_no_bearing() {
    let same = [
        edited(STABLEHLO, "\"model.py\":3:4", "\"elsewhere/other.py\":70:1"),
        edited(STABLEHLO, "%x", "%input"),
        edited(STABLEHLO, "@first", "@renamed"),
        edited(STABLEHLO, "blob", "data"),
        edited(STABLEHLO, "@jit_f", "@jit_g"),
        edited(
            STABLEHLO,
            "    %c =",
            "    %dead = stablehlo.negate %a : tensor<2x2xf32>\n    %c =",
        ),
        with_lines_swapped(STABLEHLO, "%a = call"),
    ];
    same.iter().for_each(|text| assert_eq!(of(text), of(STABLEHLO), "{text}"));
    let same = [
        edited(JAXPR, "act", "activation"),
        edited(JAXPR, "square", "power"),
        edited(JAXPR, " x", " z"),
        edited(JAXPR, " out_sharding=None", ""),
        with_lines_swapped(JAXPR, "= jit["),
    ];
    same.iter().for_each(|text| assert_eq!(of(text), of(JAXPR), "{text}"));
}

#[test]
fn every_op_operand_attribute_and_constant_has_a_bearing() {
    let edits = [
        (STABLEHLO, "stablehlo.sine", "stablehlo.cosine"),
        (STABLEHLO, "applies stablehlo.add", "applies stablehlo.maximum"),
        (STABLEHLO, "subtract %a, %b", "subtract %b, %a"),
        // A region's own parameter, or that of the function around it in the same position.
        (STABLEHLO, "dot_general %carry", "dot_general %x"),
        (STABLEHLO, "%i, %n, SIGNED", "%n, %i, SIGNED"),
        (STABLEHLO, "compare LT", "compare GT"),
        (STABLEHLO, "[1] x [0]", "[0] x [0]"),
        (STABLEHLO, "dims = [1, 0]", "dims = [0, 1]"),
        (STABLEHLO, "@scale", "@shift"),
        (STABLEHLO, "by = 0.5", "by = 0.25"),
        (STABLEHLO, "twice = true", "twice = false"),
        (STABLEHLO, "[3.0, 4.0]", "[3.0, 5.0]"),
        (STABLEHLO, "dense<0.0>", "dense<-0.0>"),
        (STABLEHLO, "00000040\"", "00004040\""),
        (STABLEHLO, "tensor<i32>", "tensor<i64>"),
        (JAXPR, "tanh", "sin"),
        (JAXPR, "0.5", "0.25"),
        (JAXPR, "mul k", "mul l"),
        (JAXPR, "] a b", "] b a"),
        (JAXPR, "y=2", "y=3"),
        (JAXPR, "axes=(0,)", "axes=(1,)"),
    ];
    let mut seen = HashSet::from([of(STABLEHLO), of(JAXPR)]);
    for (text, from, to) in edits {
        assert!(seen.insert(of(edited(text, from, to))), "`{from}` to `{to}`");
    }
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let chain = |length: usize| {
        let ops: String = (0..length).map(|i| format!("v{}:f32[] = sin v{i}\n", i + 1)).collect();
        of(format!("{{ lambda ; v0:f32[]. let {ops} in (v{length},) }}"))
    };
    assert_ne!(chain(30_000), chain(30_001));
}
