//! The vector instructions that divide, convert or decline lanes, and are exact: held to `plain` at every edge.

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
           {line}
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
        let line = format!("%r = stablehlo.{op} %a, %b : $a");
        check(&signed, &line, "i32");
        check(unsigned, &line, "ui32");
    }
    for direction in ["EQ", "NE", "LT", "LE", "GT", "GE"] {
        check(
            unsigned,
            &format!("%r = stablehlo.compare {direction}, %a, %b : ($a, $a) -> $r"),
            "i1",
        );
    }
    for op in ["divide", "remainder"] {
        let sizes = [0, 1, 3, 7, 1 << 32, (1 << 50) - 1, 1 << 50, (1 << 53) + 1, i64::MAX];
        let long: Vec<i64> = sizes.iter().flat_map(|&size| [size, -size, !size]).collect();
        check(&long, &format!("%r = stablehlo.{op} %a, %b : $a"), "i64");
    }
    for op in ["and", "shift_right_logical", "divide", "remainder"] {
        let bytes: [u8; 9] = [0, 1, 4, 7, 8, 15, 32, 128, 255];
        check(&bytes, &format!("%r = stablehlo.{op} %a, %b : $a"), "ui8");
    }
}

#[test]
fn division_by_a_constant() {
    let sizes = [0, 1, 2, 3, 6, 7, 10, 641, 65_536, 715_827_883, i32::MAX - 1, i32::MAX];
    let signed: Vec<i32> = sizes.iter().flat_map(|&size| [size, -size, !size]).collect();
    for (&divisor, op) in signed.iter().zip(["divide", "remainder"].iter().cycle()) {
        let line = |by: &str| {
            format!("%by = stablehlo.constant dense<{by}> : $a\n%r = stablehlo.{op} %a, %by : $a")
        };
        check(&signed, &line(&divisor.to_string()), "i32");
        let unsigned: &[u32] = bytemuck::cast_slice(&signed);
        check(unsigned, &line(&divisor.cast_unsigned().to_string()), "ui32");
    }
}

#[test]
fn remainders_of_floats() {
    let sizes = [0.0, 1e-37, 1e-31, 0.1, 0.3, 1.0, 1.1, 6.3, 8_388_607.0, 1e7, 4e15, 1e30];
    let sizes = sizes.into_iter().chain([f64::INFINITY, f64::NAN]);
    let doubles: Vec<f64> = sizes.flat_map(|size| [size, -size, size.next_down()]).collect();
    let singles: Vec<f32> =
        doubles.iter().flat_map(|&x| [x as f32, (x as f32).next_up()]).collect();
    check(&doubles, "%r = stablehlo.remainder %a, %b : $a", "f64");
    check(&singles, "%r = stablehlo.remainder %a, %b : $a", "f32");
}

#[test]
fn floats_are_truncated_and_saturate() {
    let sizes =
        [0.0, 1e-40, 0.5, 0.999, 1.5, 127.5, 128.5, 129.0, 2_147_483_520.0, 2_147_483_648.0];
    let sizes = sizes.into_iter().chain([1e30, f32::INFINITY, f32::NAN]);
    let edges: Vec<f32> = sizes.flat_map(|size| [size, -size]).collect();
    for result in ["i32", "i16", "i8", "ui8"] {
        check(&edges, "%r = stablehlo.convert %a : ($a) -> $r", result);
    }
    let doubles = edges.iter().flat_map(|&x| [-1.0, -0.5, 0.0].map(|by| f64::from(x) + by));
    check(&doubles.collect::<Vec<_>>(), "%r = stablehlo.convert %a : ($a) -> $r", "i32");
}
