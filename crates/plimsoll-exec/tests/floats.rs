//! The edges of floating point: subnormals, the thread's mode, and weights that are not finite.

mod support;

use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytemuck::cast_slice;
use plimsoll_exec::{Backend, CallSite, CustomCall, Subnormals, evaluate};
use plimsoll_sync::FloatMode;
use plimsoll_tensor::{Error, Limits, Result};
use support::{bind, decode, floats, options, run, store};

const BACKENDS: [Backend; 2] = [Backend::Fused, Backend::Plain];
const SUBNORMAL: f32 = 1e-40;

fn keeps_subnormals() -> bool {
    (black_box(SUBNORMAL) * black_box(2.0)).to_bits() != 0
}

#[test]
fn subnormals_are_zero_on_every_worker_unless_they_are_kept() {
    // The largest is shared between threads, and the smallest is scalar instructions.
    for len in [1, 100, 400_000] {
        let text = "func.func @main(%p: $) -> ($, $) {
          %zero = stablehlo.constant dense<0.0> : $
          %one = stablehlo.constant dense<1.0> : $
          %tiny = stablehlo.constant dense<1.0e-20> : $
          %is_positive = stablehlo.compare GT, %p, %zero, FLOAT : ($, $) -> tensor<#xi1>
          %inverse = stablehlo.divide %one, %p : $
          %guarded = stablehlo.select %is_positive, %inverse, %zero : tensor<#xi1>, $
          %nearly_tiny = stablehlo.add %tiny, %p : $
          %square = stablehlo.multiply %nearly_tiny, %tiny : $
          return %guarded, %square : $, $
        }";
        let module = decode(&text.replace('$', "tensor<#xf32>").replace('#', &len.to_string()));
        let inputs = [floats(&[len], &vec![SUBNORMAL; len])];
        let cases =
            [(Subnormals::Flush, [0.0, 0.0]), (Subnormals::Keep, [f32::INFINITY, 1e-20 * 1e-20])];
        for (backend, (subnormals, expected)) in
            BACKENDS.into_iter().flat_map(|b| cases.map(|c| (b, c)))
        {
            let mut options = options(backend, 3, None);
            options.subnormals = subnormals;
            for (result, expected) in run(&module, &inputs, &options).iter().zip(expected) {
                let is_right = cast_slice::<_, f32>(result.bytes()).iter().all(|&x| x == expected);
                assert!(is_right, "{backend}, {subnormals}, {len} elements");
            }
        }
    }
}

#[test]
fn folding_flushes_too() {
    let module = decode(
        "func.func @main() -> tensor<f32> {
           %tiny = stablehlo.constant dense<1.0e-20> : tensor<f32>
           %square = stablehlo.multiply %tiny, %tiny : tensor<f32>
           return %square : tensor<f32>
         }",
    );
    assert_eq!(evaluate(&module, &store(), &Limits::default()).unwrap()[0].bytes(), [0; 4]);
}

/// Says whether it keeps subnormals. An argument of 1 then fails, and of 2 panics.
struct Probe;

impl CustomCall for Probe {
    fn run(
        &self,
        _: &CallSite,
        arguments: &[&[u8]],
        results: &mut [&mut [u8]],
        _: &mut [u8],
    ) -> Result<()> {
        results[0][0] = keeps_subnormals().into();
        assert_ne!(arguments[0][0], 2, "asked to panic");
        if arguments[0][0] == 1 { Err(Error::invalid("asked to fail")) } else { Ok(()) }
    }
}

#[test]
fn the_caller_has_its_own_mode_in_a_custom_call_and_after_any_run() {
    let module = decode(
        "func.func @main(%ending: tensor<ui8>, %x: tensor<f32>) -> (tensor<ui8>, tensor<f32>) {
           %keeps = stablehlo.custom_call @probe(%ending) {has_side_effect = true} : (tensor<ui8>) -> tensor<ui8>
           %twice = stablehlo.add %x, %x : tensor<f32>
           return %keeps, %twice : tensor<ui8>, tensor<f32>
         }",
    );
    for (callers, runs) in
        [(Subnormals::Keep, Subnormals::Flush), (Subnormals::Flush, Subnormals::Keep)]
    {
        let mut options = options(Backend::Fused, 2, None);
        options.custom_calls.register("probe", Probe);
        options.subnormals = runs;
        let mut executor = bind(&module, &[], &options);
        executor.argument_mut(1).unwrap().copy_from_slice(&SUBNORMAL.to_le_bytes());
        callers.during(|| {
            for ending in [2, 1, 0] {
                executor.argument_mut(0).unwrap()[0] = ending;
                let before = FloatMode::current();
                let outcome = catch_unwind(AssertUnwindSafe(|| executor.run()));
                assert_eq!(FloatMode::current(), before);
                assert_eq!(matches!(outcome, Ok(Ok(()))), ending == 0);
            }
        });
        assert_eq!(executor.result(0), [u8::from(callers == Subnormals::Keep)]);
        assert_eq!(
            executor.result(1) != [0; 4],
            runs == Subnormals::Keep,
            "the run went on in its own mode"
        );
    }
}

/// Each output of a convolution of ones with `[first, 1, 1]`, whose weights are frozen or not.
fn convolve(
    len: usize,
    dilation: usize,
    first: f32,
    is_frozen: bool,
    backend: Backend,
) -> Vec<f32> {
    let outputs = (len - 1) * dilation + 1;
    let weights = if is_frozen { "%frozen" } else { "%w" };
    let module = decode(&format!(
        "func.func @main(%x: tensor<1x1x{len}xf32>, %w: tensor<1x1x3xf32>) -> tensor<1x1x{outputs}xf32> {{
           %frozen = stablehlo.constant dense<[[[{:#010X}, 1.0, 1.0]]]> : tensor<1x1x3xf32>
           %0 = stablehlo.convolution(%x, {weights}) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
             window = {{pad = [[1, 1]], lhs_dilate = [{dilation}]}}
             {{batch_group_count = 1 : i64, feature_group_count = 1 : i64}}
             : (tensor<1x1x{len}xf32>, tensor<1x1x3xf32>) -> tensor<1x1x{outputs}xf32>
           return %0 : tensor<1x1x{outputs}xf32>
         }}",
        first.to_bits()
    ));
    let inputs = [floats(&[1, 1, len], &vec![1.0; len]), floats(&[1, 1, 3], &[first, 1.0, 1.0])];
    cast_slice(run(&module, &inputs, &options(backend, 1, None))[0].bytes()).to_vec()
}

#[test]
fn padding_and_holes_are_zeros_that_an_infinite_weight_turns_to_nan() {
    for (len, dilation) in [(8, 1), (400, 1), (8, 2), (400, 2), (400, 3)] {
        let input = |at: usize| {
            f32::from(
                (1..=(len - 1) * dilation + 1).contains(&at) && (at - 1).is_multiple_of(dilation),
            )
        };
        for first in [f32::INFINITY, 5.0] {
            for (backend, is_frozen) in
                BACKENDS.into_iter().flat_map(|it| [(it, false), (it, true)])
            {
                for (at, got) in
                    convolve(len, dilation, first, is_frozen, backend).into_iter().enumerate()
                {
                    let expected = first * input(at) + input(at + 1) + input(at + 2);
                    let is_right = got == expected || (got.is_nan() && expected.is_nan());
                    assert!(
                        is_right,
                        "{backend}, {len} by {dilation}: {got} at {at}, not {expected}"
                    );
                }
            }
        }
    }
}
