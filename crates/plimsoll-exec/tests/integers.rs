//! The vector instructions that work on integers through floats, held to `plain` at every edge.

mod support;

use plimsoll_exec::{Backend, Isa};
use plimsoll_tensor::{Element, Ledger, Tensor};
use plimsoll_tests::assert_same_bits;
use support::{decode, options, run};

/// Runs `line`, which makes `%r` of the element type `result`, on every pair of `edges`.
fn check<T: Element>(edges: &[T], line: &str, result: &str) {
    let pairs = || edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b]));
    let len = pairs().count();
    let inputs = [0, 1].map(|side| {
        let elements: Vec<T> = pairs().map(|pair| pair[side]).collect();
        Tensor::from_slice([len], &elements, &Ledger::unlimited()).unwrap()
    });
    let (operand, result) =
        (format!("tensor<{len}x{}>", T::DTYPE.spellings().mlir), format!("tensor<{len}x{result}>"));
    let line = line.replace("$a", &operand).replace("$r", &result);
    let module = decode(&format!(
        "func.func @main(%a: {operand}, %b: {operand}) -> {result} {{
           %r = {line}
           return %r : {result}
         }}"
    ));
    let expected = run(&module, &inputs, &options(Backend::Plain, 1, None));
    for isa in Isa::available() {
        assert_same_bits(&run(&module, &inputs, &options(Backend::Fused, 1, Some(isa))), &expected);
    }
}

#[test]
fn division_shifts_and_comparisons() {
    let sizes =
        [0, 1, 2, 3, 7, 31, 32, 33, 65_537, 16_777_217, 715_827_883, i32::MAX - 1, i32::MAX];
    let signed: Vec<i32> = sizes.iter().flat_map(|&size| [size, -size, !size]).collect();
    let unsigned: &[u32] = bytemuck::cast_slice(&signed);
    for op in ["divide", "remainder", "shift_right_arithmetic"] {
        let line = format!("stablehlo.{op} %a, %b : $a");
        check(&signed, &line, "i32");
        check(unsigned, &line, "ui32");
    }
    for direction in ["EQ", "NE", "LT", "LE", "GT", "GE"] {
        check(unsigned, &format!("stablehlo.compare {direction}, %a, %b : ($a, $a) -> $r"), "i1");
    }
    for op in ["and", "shift_right_logical"] {
        let bytes: [u8; 9] = [0, 1, 4, 7, 8, 15, 32, 128, 255];
        check(&bytes, &format!("stablehlo.{op} %a, %b : $a"), "ui8");
    }
}

#[test]
fn floats_are_truncated_and_saturate() {
    let sizes =
        [0.0, 1e-40, 0.5, 0.999, 1.5, 127.5, 128.5, 129.0, 2_147_483_520.0, 2_147_483_648.0];
    let sizes = sizes.into_iter().chain([1e30, f32::INFINITY, f32::NAN]);
    let edges: Vec<f32> = sizes.flat_map(|size| [size, -size]).collect();
    for result in ["i32", "i8"] {
        check(&edges, "stablehlo.convert %a : ($a) -> $r", result);
    }
}
