//! Long sums, in every type and layout and on both backends.
//!
//! Equal terms are the hard case, since every addition then rounds the same way. One chain of the
//! 2¹⁸ terms here would be some 10,000 roundings out in `f32` and `f64`, and would stall in a half.

use plimsoll_decode::Decoder;
use plimsoll_exec::Backend;
use plimsoll_ir::Module;
use plimsoll_kernels::reference::{Array, Value};
use plimsoll_tensor::{BlobStore, DType, Kind, Ledger, Limits, Tensor, TensorType};
use plimsoll_tests::{assert_same_bits, run, to_tensor};

const TERMS: usize = 1 << 18;

fn decode(text: &str, dtype: DType) -> Module {
    let text = text
        .replace('$', dtype.spellings().mlir)
        .replace('@', "@main")
        .replace("#x", &format!("{TERMS}x"));
    let text = text.replace("ZERO", if dtype.is_complex() { "(0.0, 0.0)" } else { "0.0" });
    let store = BlobStore::new(Ledger::unlimited());
    Decoder::new(&store, &Limits::default()).decode("test", text.as_bytes()).unwrap()
}

/// Runs a program whose `%x` is all 0.1 and whose other arguments are all `other`, in each float
/// and complex type. Its last number must be within `roundings` of `terms` times 0.1.
fn check(text: &str, other: f64, terms: usize, roundings: f64) {
    for &dtype in DType::ALL {
        let Kind::Float(format) = dtype.real_part().kind() else { continue };
        let module = decode(text, dtype);
        let input = |(index, (_, ty)): (usize, (_, &TensorType))| {
            let bits = Value::Real(if index == 0 { 0.1 } else { other }).to_bits(dtype);
            to_tensor(&Array { ty: ty.clone(), elements: vec![bits; ty.elements()] })
        };
        let inputs: Vec<Tensor> = module.arguments().enumerate().map(input).collect();
        let last = |tensor: &Tensor| {
            let element = &tensor.bytes()[tensor.bytes().len() - dtype.width()..];
            dtype.real_part().read_float(&element[..dtype.real_part().width()])
        };
        let exact = last(&inputs[0]) * terms as f64;
        for backend in [Backend::Fused, Backend::Plain] {
            let found = run(&module, &inputs, backend, 1).unwrap();
            let error = (last(&found[0]) / exact - 1.0).abs()
                * 2.0_f64.powi(format.mantissa_bits as i32 + 1);
            assert!(error <= roundings, "{dtype} on {backend} is {error} roundings out:\n{text}");
            if backend == Backend::Fused {
                assert_same_bits(&run(&module, &inputs, backend, 3).unwrap(), &found);
            }
        }
    }
}

#[test]
fn sums_along_any_axes() {
    for (shape, axes, result, terms) in [
        ("#x", "0", "", TERMS),
        ("#x3x", "0", "3x", TERMS),
        ("16384x48x", "0", "48x", 16384),
        ("2048x1040x", "0", "1040x", 2048),
        ("16384x2x16x", "0, 2", "2x", TERMS),
        ("8192x2x20x", "0, 2", "2x", 8192 * 20),
    ] {
        let text = format!(
            "func.func @(%x: tensor<{shape}$>) -> tensor<{result}$> {{
               %z = stablehlo.constant dense<ZERO> : tensor<$>
               %y = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [{axes}]
                 : (tensor<{shape}$>, tensor<$>) -> tensor<{result}$>
               return %y : tensor<{result}$>
             }}"
        );
        check(&text, 0.0, terms, 32.0);
    }
}

#[test]
fn dot_products() {
    for (left, right, axis, result, roundings) in
        [("#x", "#x", 0, "", 64.0), ("2x#x", "#x", 1, "2x", 64.0), ("#x4x", "#x", 0, "4x", 256.0)]
    {
        let text = format!(
            "func.func @(%x: tensor<{left}$>, %y: tensor<{right}$>) -> tensor<{result}$> {{
               %0 = stablehlo.dot_general %x, %y, contracting_dims = [{axis}] x [0]
                 : (tensor<{left}$>, tensor<{right}$>) -> tensor<{result}$>
               return %0 : tensor<{result}$>
             }}"
        );
        check(&text, 1.0, TERMS, roundings);
    }
}

/// A window of `size` with `padding`, whose region is a sum, in disguise if it `is_opaque`.
fn window(size: usize, padding: usize, is_opaque: bool) -> String {
    let (len, disguise) = (
        padding + 1,
        if is_opaque {
            "stablehlo.select %ok, %s, %a : tensor<i1>, tensor<$>"
        } else {
            "stablehlo.add %a, %b : tensor<$>"
        },
    );
    format!(
        r#"func.func @(%x: tensor<{size}x$>, %z: tensor<$>) -> tensor<{len}x$> {{
             %y = "stablehlo.reduce_window"(%x, %z) <{{padding = dense<[[{padding}, 0]]> : tensor<1x2xi64>,
                 window_dimensions = array<i64: {size}>}}> ({{
             ^bb0(%a: tensor<$>, %b: tensor<$>):
               %s = stablehlo.add %a, %b : tensor<$>
               %ok = stablehlo.compare EQ, %a, %a : (tensor<$>, tensor<$>) -> tensor<i1>
               %r = {disguise}
               stablehlo.return %r : tensor<$>
             }}) : (tensor<{size}x$>, tensor<$>) -> tensor<{len}x$>
             return %y : tensor<{len}x$>
           }}"#
    )
}

#[test]
fn windows_and_cumulative_sums() {
    check(&window(TERMS / 4, 0, false), 0.0, TERMS / 4, 2.0);
    check(&window(TERMS, TERMS - 1, false), 0.0, TERMS, 2.0);
    // Three levels of blocks of 16, and a fourth that is not full.
    check(&window(4999, 4998, true), 0.0, 4999, 16.0);
}

#[test]
fn sums_of_several_inputs_whose_region_is_run() {
    let text = r#"func.func @(%x: tensor<5000x$>, %z: tensor<$>) -> tensor<$> {
        %y:2 = "stablehlo.reduce"(%x, %x, %z, %z) <{dimensions = array<i64: 0>}> ({
        ^bb0(%a: tensor<$>, %b: tensor<$>, %c: tensor<$>, %d: tensor<$>):
          %0 = stablehlo.add %a, %c : tensor<$>
          %1 = stablehlo.add %b, %d : tensor<$>
          stablehlo.return %0, %1 : tensor<$>, tensor<$>
        }) : (tensor<5000x$>, tensor<5000x$>, tensor<$>, tensor<$>) -> (tensor<$>, tensor<$>)
        return %y#1 : tensor<$>
    }"#;
    check(text, 0.0, 5000, 32.0);
}
