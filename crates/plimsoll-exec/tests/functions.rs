//! The accuracy of the vector functions and conversions, on every instruction set that is here.

mod support;

use std::f64::consts::FRAC_PI_2;

use plimsoll_exec::{Backend, Isa, PlanOptions};
use plimsoll_sync::Subnormals;
use plimsoll_tensor::{Complex32, Complex64, DType, Element, Tensor};
use plimsoll_tests::assert_same_bits;
use support::{decode, floats, run};

const MOST_ULPS: u32 = 3;
/// Doubles have no wider type to be held to, and the C library's `tanh` is this far out itself.
const LIBRARY_ULPS: u32 = 2;

const CHLO: [&str; 7] =
    ["chlo.erf", "chlo.erfc", "chlo.asin", "chlo.acos", "chlo.atan", "chlo.sinh", "chlo.cosh"];

/// With subnormal numbers kept, since the functions must hold for them too.
fn options(backend: Backend, threads: usize, isa: Option<Isa>) -> PlanOptions {
    let mut options = support::options(backend, threads, isa);
    options.subnormals = Subnormals::Keep;
    options
}

/// Floats spread over every exponent, more of them near 1, and the special ones.
fn samples() -> Tensor {
    let everywhere = (0..=u32::MAX).step_by(65_521).map(f32::from_bits);
    let near_one = (-30_000..30_000).map(|step| step as f32 * 0.000_731);
    let ties = (0..8192_u32).map(|step| f32::from_bits(0x3300_0000 + (step << 12) * 13));
    let edges = [
        0.0,
        1.0,
        88.72,
        88.73,
        103.9,
        104.1,
        65_519.0,
        65_520.0,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    let all: Vec<_> =
        everywhere.chain(near_one).chain(ties).chain(edges).chain(edges.map(|x| -x)).collect();
    floats(&[all.len()], &all)
}

fn program(len: usize, body: &str) -> plimsoll_ir::Module {
    let text = format!("func.func @main(%x: $f32>) -> $f32> {{\n{body}\nreturn %y : $f32>\n}}");
    decode(&text.replace('$', &format!("tensor<{len}x")))
}

#[test]
fn vector_functions_are_within_three_units_in_the_last_place() {
    let inputs = [samples()];
    let ops = [
        "exponential",
        "exponential_minus_one",
        "log",
        "log_plus_one",
        "tanh",
        "logistic",
        "sine",
        "cosine",
        "rsqrt",
        "tan",
    ];
    let ops = ops.map(|op| format!("stablehlo.{op}"));
    for op in ops.iter().map(String::as_str).chain(CHLO) {
        let len = inputs[0].ty().elements();
        let single = program(len, &format!("%y = \"{op}\"(%x) : ($f32>) -> $f32>"));
        let double = format!(
            "%0 = stablehlo.convert %x : ($f32>) -> $f64>
             %1 = \"{op}\"(%0) : ($f64>) -> $f64>
             %y = stablehlo.convert %1 : ($f64>) -> $f32>"
        );
        let exact = run(&program(len, &double), &inputs, &options(Backend::Plain, 1, None));
        for isa in Isa::available() {
            let found = run(&single, &inputs, &options(Backend::Fused, 1, Some(isa)));
            let [x, found, exact] =
                [&inputs[0], &found[0], &exact[0]].map(|all| all.as_slice::<f32>().unwrap());
            for ((x, found), exact) in x.iter().zip(found).zip(exact) {
                let is_close = found.to_bits().abs_diff(exact.to_bits()) <= MOST_ULPS;
                assert!(
                    is_close || (found.is_nan() && exact.is_nan()),
                    "{op}({x:e}) is {found:e} with {isa:?}, not {exact:e}"
                );
            }
        }
    }
}

fn tensor<T: Element>(elements: &[T]) -> Tensor {
    Tensor::from_slice([elements.len()], elements, support::store().ledger()).unwrap()
}

/// Holds each real number that `op` gives to within `ulps` of the general kernel's, which is the C
/// library's. A zero, an infinity or a NaN must be the same.
fn assert_near_plain(op: &str, inputs: &[Tensor], ulps: u32) {
    let ty = inputs[0].ty();
    let name = |dtype: DType| format!("tensor<{}x{}>", ty.elements(), dtype.spellings().mlir);
    let part = ty.dtype().real_part();
    let result = name(if op == "stablehlo.abs" { part } else { ty.dtype() });
    let names = &["%x", "%y"][..inputs.len()];
    let parameters = Vec::from_iter(names.iter().map(|x| format!("{x}: {}", name(ty.dtype()))));
    let module = decode(&format!(
        "func.func @main({}) -> {result} {{ %r = \"{op}\"({}) : ({}) -> {result}\n return %r : {result} }}",
        parameters.join(", "),
        names.join(", "),
        vec![name(ty.dtype()); inputs.len()].join(", "),
    ));
    let exact = run(&module, inputs, &options(Backend::Plain, 1, None)).remove(0);
    for isa in Isa::available() {
        let found = run(&module, inputs, &options(Backend::Fused, 1, Some(isa))).remove(0);
        let pairs = found.bytes().chunks(part.width()).zip(exact.bytes().chunks(part.width()));
        for (at, (found, exact)) in pairs.enumerate() {
            let (found, exact) = (part.read_float(found), part.read_float(exact));
            let is_special = exact.is_infinite() || (exact == 0.0 && found.abs() > 1e-320);
            let apart = part.float_bits(found).abs_diff(part.float_bits(exact));
            assert!(
                apart <= if is_special { 0 } else { ulps.into() }
                    || (found.is_nan() && exact.is_nan()),
                "number {at} of {op} on {ty} is {found:e} with {isa:?}, not {exact:e}"
            );
        }
    }
}

#[test]
fn so_are_those_of_doubles() {
    let everywhere = (0..=u64::MAX).step_by((1 << 48) - 59).map(f64::from_bits);
    let near_one = (-30_000..30_000)
        .flat_map(|step| [0.000_073_1, 0.025_1, FRAC_PI_2].map(|by| f64::from(step) * by));
    let edges = [0.0, 1.0, 709.9, 710.4, f64::INFINITY].into_iter().flat_map(|x| [x, -x]);
    let inputs = [tensor(&Vec::from_iter(everywhere.chain(near_one).chain(edges)))];
    let ops = "exponential exponential_minus_one log log_plus_one tanh sine cosine tan logistic";
    for op in ops.split(' ').map(|op| format!("stablehlo.{op}")).chain(CHLO.map(String::from)) {
        assert_near_plain(&op, &inputs, MOST_ULPS + LIBRARY_ULPS);
    }
}

/// Every pair from a list that has whole numbers, odd and even, and every sort of edge.
fn pairs() -> [Vec<f64>; 2] {
    let edges =
        [0.0, 1e-310, 1e-40, 0.5, 1.0, 2.0, 3.0, 1e9 + 1.0, 3e38, 1e308, f64::INFINITY, f64::NAN];
    let spread = (-60..60).map(|step| 1.173_f64.powi(step));
    let near_one =
        (1..30).flat_map(|step| [1.0, -1.0].map(|side| 1.0 + side * 0.61_f64.powi(step)));
    let all = Vec::from_iter(edges.into_iter().chain(spread).chain(near_one).flat_map(|x| [x, -x]));
    let first = all.iter().flat_map(|&x| std::iter::repeat_n(x, all.len()));
    [first.collect(), all.repeat(all.len())]
}

fn singles(doubles: &[f64]) -> Vec<f32> {
    doubles.iter().map(|&x| x as f32).collect()
}

#[test]
fn so_are_powers_and_angles() {
    for (op, ulps) in [("stablehlo.power", 1), ("stablehlo.atan2", MOST_ULPS)] {
        assert_near_plain(op, &pairs().map(|all| tensor(&all)), ulps);
        assert_near_plain(op, &pairs().map(|all| tensor(&singles(&all))), ulps);
    }
}

#[test]
fn a_power_that_a_type_can_hold_is_exact() {
    let powers = (2..200_u32)
        .flat_map(|base| (0..=(1_u64 << 53).ilog(base.into())).map(move |to| (base, to)));
    let (bases, exponents): (Vec<f64>, Vec<f64>) =
        powers.map(|(base, to)| (f64::from(base), f64::from(to))).unzip();
    assert_near_plain("stablehlo.power", &[tensor(&bases), tensor(&exponents)], 0);
}

#[test]
fn complex_functions_are_accurate_in_each_part() {
    let [re, im] = pairs();
    let doubles = Vec::from_iter(re.iter().zip(&im).map(|(&re, &im)| Complex64::new(re, im)));
    let singles = Vec::from_iter(doubles.iter().map(|z| Complex32::new(z.re as f32, z.im as f32)));
    fn check<T: Element>(all: &[T], ulps: u32) {
        for op in ["abs", "sqrt", "exponential", "log"] {
            assert_near_plain(&format!("stablehlo.{op}"), &[tensor(all)], ulps);
        }
        let others = Vec::from_iter((0..all.len()).map(|at| all[at * 7919 % all.len()]));
        assert_near_plain("stablehlo.divide", &[tensor(all), tensor(&others)], 0);
    }
    check(&doubles, MOST_ULPS + LIBRARY_ULPS);
    check(&singles, MOST_ULPS);
}

#[test]
fn the_inverse_error_function_is_that_of_the_general_kernel() {
    assert_near_plain("chlo.erf_inv", &[samples()], MOST_ULPS);
}

#[test]
fn halves_round_as_the_general_kernels_do() {
    let inputs = [samples()];
    for half in ["f16", "bf16"] {
        let body = format!(
            "%0 = stablehlo.convert %x : ($f32>) -> ${half}>\n%y = stablehlo.convert %0 : (${half}>) -> $f32>"
        );
        let module = program(inputs[0].ty().elements(), &body);
        let plain = run(&module, &inputs, &options(Backend::Plain, 1, None));
        for isa in Isa::available() {
            assert_same_bits(
                &run(&module, &inputs, &options(Backend::Fused, 1, Some(isa))),
                &plain,
            );
        }
    }
}
