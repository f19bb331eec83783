//! What a user is told of a program that cannot be run.
#![cfg(not(plimsoll_loom))]

mod support;

use std::io::{self, Read};

use plimsoll_decode::Decoder;
use plimsoll_tensor::ErrorKind::{self, Invalid, Io, OverLimit, Unsupported};
use plimsoll_tensor::{BlobStore, Ledger, Limits};
use support::{decode, decoder};

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, kind: ErrorKind, phrases: &[&str]) {
    let error = decode(text).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    for phrase in phrases {
        assert!(error.to_string().contains(phrase), "no {phrase:?} in:\n{error}");
    }
}

/// A function of `%x` with these ops, from line 2 on.
fn function(ops: &str) -> String {
    format!("func.func @main(%x: tensor<2xf32>) {{\n{ops}\nreturn\n}}")
}

/// A jaxpr of `a` with these equations, from line 2 on.
fn jaxpr(equations: &str) -> String {
    format!("{{ lambda ; a:f32[2]. let\n{equations}\nin () }}")
}

#[test]
fn an_error_shows_the_line_a_caret_and_the_python() {
    let text = function("  %y = stablehlo.not %x : tensor<2xf32> loc(#loc2)")
        + "\n#loc1 = loc(\"model.py\":12:8 to :20)\n#loc2 = loc(\"jit(f)/not\"(#loc1))";
    let expected = "\
program:2:8: stablehlo.not: it is not defined on f32
 2 | %y = stablehlo.not %x : tensor<2xf32> loc(#loc2)
   |      ^
   = from model.py:12:8";
    assert_eq!(decode(text).unwrap_err().to_string(), expected);

    let expected = "\
program:2:14: add: its result is f32[2], not f32[3]
 2 | b:f32[3] = add a a
   |            ^";
    assert_eq!(decode(jaxpr("  b:f32[3] = add a a")).unwrap_err().to_string(), expected);
}

#[test]
fn all_that_is_unsupported_is_listed_at_once() {
    let ops = "%a = stablehlo.custom_call @lapack_sgelsd_ffi(%x) : (tensor<2xf32>) -> tensor<2xf32>
        %b = stablehlo.convert %a : (tensor<2xf32>) -> tensor<2xf6E2M3FN>
        %c = \"stablehlo.collective_permute\"(%x) : (tensor<2xf32>) -> tensor<2xf32>
        %d = stablehlo.custom_call @xla_ffi_python_gpu_callback(%c) : (tensor<2xf32>) -> tensor<2xf32>
        %e = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>";
    let phrases =
        ["lapack_sgelsd_ffi", "f6E2M3FN", "collective_permute", "another device", "quantised"];
    assert_refused(function(ops), Unsupported, &phrases);

    let equations = "b:f32[2] = bcoo_extract a
        c:f32[2] = bcoo_extract b
        debug_print[\n fmt=a {x} ] '\n ordered=False\n ] c
        outfeed c
        d:f6_e2m3fn[2] = convert_element_type[new_dtype=float6_e2m3fn] c
        e:f32[2] = psum[axes=('i',)] a";
    let phrases =
        ["4 things", "bcoo_extract", "(2 uses)", "outfeed: transfers", "f6_e2m3fn", "psum: coll"];
    assert_refused(jaxpr(equations), Unsupported, &phrases);
}

#[test]
fn other_kinds_of_file_are_recognised() {
    let files: [(&[u8], _); 4] = [
        (b"HloModule jit_f, entry_computation_layout={()->f32[]}", "HLO text"),
        (b"\x08\x09\x12\x07pytorch", "ONNX"),
        (b"\x93NUMPY\x01\0", "NumPy"),
        (b"\x40\0\0\0\0\0\0\0{\"w\":", "safetensors"),
    ];
    files.into_iter().for_each(|(bytes, name)| assert_refused(bytes, Unsupported, &[name]));
    assert_refused(" \n", Invalid, &["empty"]);
    assert_refused("import jax", Invalid, &["expected a StableHLO `module`"]);
}

#[test]
fn data_that_the_text_leaves_out_is_not_made_up() {
    let constant = |value| function(&format!("%c = stablehlo.constant {value} : tensor<9xf32>"));
    assert_refused(constant("dense_resource<__elided__>"), Invalid, &["elided", "mlir_module()"]);
    assert_refused(constant("dense_resource<weights>"), Invalid, &["weights", "missing"]);
    assert_refused(constant("dense<[1.0, 2.0]>"), Invalid, &["9 items"]);
    assert_refused(constant("dense<\"0x0000803F0000\">"), Invalid, &["36 bytes"]);
    assert_refused(jaxpr("b:f32[2] = add a [...]:f32[2]"), Invalid, &["left out", "mlir_module()"]);
}

#[test]
fn what_only_stablehlo_can_say_is_pointed_there() {
    assert_refused("{ lambda ; a:f32[b,3]. let in (a,) }", Unsupported, &["symbolic", "export"]);
    let bits =
        "b:key<fry>[] = random_seed[impl=fry] 7\nc:u32[] = random_bits[bit_width=32 shape=()] b";
    assert_refused(jaxpr(bits), Unsupported, &["random_bits: JAX 0.5 changed", "export"]);
    assert_refused(jaxpr("b:Ref{f32[2]} = new_ref a"), Unsupported, &["Ref", "export"]);
}

#[test]
fn an_unknown_name_is_an_error() {
    assert_refused(
        function("%y = stablehlo.abs %z : tensor<2xf32>"),
        Invalid,
        &[":2:20: %z is not"],
    );
    assert_refused(jaxpr("b:f32[2] = abs z"), Invalid, &[":2:12: `z` is not defined"]);
    assert_refused(jaxpr("b:f32[2] = jit[name=f jaxpr=f] a"), Invalid, &["calls is not defined"]);
}

#[test]
fn an_underscore_is_refused_only_where_it_could_change_a_result() {
    let program = |second: &str, result: &str| {
        format!(
            "{{ lambda ; a:f32[2]. let
                _:f32[2] _:{second} b:f32[2] = jit[name=f jaxpr={{ lambda ; a:f32[2]. let
                    _:f32[2] = sin a
                    _:{second} = broadcast_in_dim 1.0:f32[]
                    b:f32[2] = neg _
                  in (_, _, b) }}] a
              in ({result},) }}"
        )
    };
    let negated = decode(program("f32[]", "b")).unwrap().to_string();
    assert!(negated.contains("%1 = stablehlo.sine") && negated.contains("negate %1"), "{negated}");
    assert_refused(program("f32[2]", "b"), Invalid, &[":5:32:", "several values as `_`"]);
    decode(program("f32[2]", "a")).unwrap();
}

/// A jaxpr of `x: f32[2]`, `y: f32[2]` and `s: f32[]` whose result is that of one call.
fn calling(parameters: &str, equations: &str, operands: &str) -> String {
    format!(
        "{{ lambda ; x:f32[2] y:f32[2] s:f32[]. let
            r:f32[2] = jit[name=f jaxpr={{ lambda ; {parameters}. let
                {equations}
              in (r,) }}] {operands}
          in (r,) }}"
    )
}

#[test]
fn a_repeated_name_is_refused_where_it_could_change_a_result() {
    let ambiguous = [
        calling("a:f32[2] a:f32[2]", "r:f32[2] = sub a a", "x y"),
        // The later one does not hide the earlier.
        calling("a:f32[2]", "a:f32[2] = sin a; r:f32[2] = neg a", "x"),
        calling("a:f32[2]", "b:f32[2] = sin a; b:f32[2] = cos a; r:f32[2] = neg b", "x"),
        calling("r:f32[2]", "r:f32[2] = sin r", "x"),
        // Either could be the scalar that is broadcast.
        calling("a:f32[2] a:f32[]", "r:f32[2] = sub a a", "x s"),
        calling(
            "a:f32[2] a:f32[2] r:f32[2]",
            "ffi_call[has_side_effect=True target_name=log] a",
            "x y y",
        ),
        "{ lambda a:f32[2]; a:f32[2]. let b:f32[2] = neg a in (b,) }".into(),
    ];
    for text in ambiguous {
        assert_refused(text, Invalid, &["JAX printed several values as", "keep_unused=True"]);
    }
}

#[test]
fn a_repeated_name_is_resolved_where_only_one_variable_fits() {
    // Each is the same program when its `A` is printed as `a`.
    let resolved = [
        calling("A:f32[2] a:f32[]", "r:f32[2] = sin A", "x s"),
        calling("A:f32[] a:f32[2]", "r:f32[2] = broadcast_in_dim A", "s x"),
        calling("A:f32[2]", "a:f32[] = reduce_sum[axes=(0,)] A; r:f32[2] = mul A 2.0:f32[]", "x"),
        calling("A:f32[2]", "r:f32[2] = sin A; a:f32[2] = cos r", "x"),
        calling("a:f32[2] A:f32[2]", "r:f32[2] = mul A A", "x x"),
        calling("A:f32[2]", "a:i32[2] = iota[dimension=0]; r:f32[2] = add A A", "x"),
    ];
    for text in resolved {
        let [repeated, distinct] = ["a", "z"].map(|name| decode(text.replace('A', name)).unwrap());
        assert_eq!(repeated.to_string(), distinct.to_string());
    }
}

#[test]
fn a_precision_or_a_check_that_cannot_be_honoured_is_refused_by_name() {
    let dot = |precision: &str| {
        let numbers = "dimension_numbers=(([0], [0]), ([], []))";
        jaxpr(&format!("b:f32[] = dot_general[{numbers} precision={precision}] a a"))
    };
    let custom = "DotAlgorithm(lhs_precision_type=<class 'numpy.float16'>, lhs_component_count=1)";
    assert_refused(dot(custom), Unsupported, &["DotAlgorithm"]);
    assert_refused(dot("ANY_F8_ANY_F8_F32"), Unsupported, &["ANY_F8_ANY_F8_F32"]);
    assert_refused(jaxpr("check[debug=False] a"), Unsupported, &["check: ", "checkify"]);
}

#[test]
fn an_op_of_the_ir_is_named_only_if_the_text_calls_it_something_else() {
    assert_refused(jaxpr("b:f32[3] = reshape a"), Invalid, &["12: reshape: f32[2] cannot"]);
    assert_refused(
        jaxpr("b:f32[3] = squeeze a"),
        Invalid,
        &["12: squeeze: reshape: f32[2] cannot"],
    );
}

#[test]
fn deep_nesting_is_refused_within_a_small_stack() {
    let branch = "b:f32[2] = cond[branches=({ lambda ; a:f32[2]. let ";
    let texts = [
        function(&"\"stablehlo.case\"() ({".repeat(9999)),
        function(&format!("%y = stablehlo.abs %x {{a = {}", "[".repeat(9999))),
        jaxpr(&branch.repeat(9999)),
        jaxpr(&"b:f32[2] = jit[jaxpr={ lambda ; a:f32[2]. let ".repeat(9999)),
        jaxpr(&format!("b:f32[2] = abs[x={}", "(".repeat(9999))),
        "let f = { lambda ; . let jit[jaxpr=f] in () } in { lambda ; . let jit[jaxpr=f] in () }"
            .replace("jit", "closed_call"),
    ];
    let refuse_all =
        move || texts.iter().for_each(|text| assert_refused(text, OverLimit, &["nest"]));
    std::thread::Builder::new().stack_size(2 << 20).spawn(refuse_all).unwrap().join().unwrap();
}

#[test]
fn a_constant_over_the_memory_limit_is_refused() {
    let ledger = Ledger::new(100_000);
    let decoder = Decoder::new(&BlobStore::new(ledger.clone()), &Limits::default());
    let digits = "01".repeat(200_000);
    let text =
        function(&format!("%c = stablehlo.constant dense<\"0x{digits}\"> : tensor<200000xi8>"));
    assert_eq!(decoder.decode("program", text.as_bytes()).unwrap_err().kind(), OverLimit);
    assert_eq!(ledger.usage().total(), 0);
}

#[test]
fn a_failed_read_is_not_taken_for_bad_text() {
    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }

    let error = decoder().0.decode("program", "module {".as_bytes().chain(Broken)).unwrap_err();
    assert_eq!((error.kind(), &*error.to_string()), (Io, "program: the disk is gone"));
}
