//! The accuracy of the vector functions and conversions, on every instruction set that is here.

mod support;

use plimsoll_exec::{Backend, Isa, PlanOptions};
use plimsoll_sync::Subnormals;
use plimsoll_tensor::Tensor;
use plimsoll_tests::assert_same_bits;
use support::{decode, floats, run};

const MOST_ULPS: u32 = 3;
/// Doubles have no wider type to be held to, and the C library's `tanh` is this far out itself.
const LIBRARY_ULPS: u32 = 2;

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
    ];
    let ops = ops.map(|op| format!("stablehlo.{op}"));
    for op in ops.iter().map(String::as_str).chain(["chlo.erf", "chlo.erfc"]) {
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

#[test]
fn so_are_those_of_doubles() {
    let everywhere = (0..=u64::MAX).step_by((1 << 48) - 59).map(f64::from_bits);
    let near_one =
        (-30_000..30_000).flat_map(|step| [0.000_073_1, 0.025_1].map(|by| f64::from(step) * by));
    let all: Vec<_> =
        everywhere.chain(near_one).chain([-0.0, f64::INFINITY, f64::NEG_INFINITY]).collect();
    let inputs = [Tensor::from_slice([all.len()], &all, support::store().ledger()).unwrap()];
    for (op, exact) in
        [("exponential", f64::exp as fn(f64) -> f64), ("tanh", f64::tanh), ("log", f64::ln)]
    {
        let text =
            format!("func.func @main(%x: $) -> $ {{ %y = stablehlo.{op} %x : $\n return %y : $ }}");
        let module = decode(&text.replace('$', &format!("tensor<{}xf64>", all.len())));
        for isa in Isa::available() {
            let found = run(&module, &inputs, &options(Backend::Fused, 1, Some(isa)));
            for (&x, found) in all.iter().zip(found[0].as_slice::<f64>().unwrap()) {
                let is_close = found.to_bits().abs_diff(exact(x).to_bits())
                    <= u64::from(MOST_ULPS + LIBRARY_ULPS);
                assert!(
                    is_close || (found.is_nan() && exact(x).is_nan()),
                    "{op}({x:e}) is {found:e} with {isa:?}"
                );
            }
        }
    }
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
