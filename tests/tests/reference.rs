//! Holds both backends to the reference ops, which share no code with them.

use plimsoll_exec::{Backend, Isa};
use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_ir::{Builder, Module, Op};
use plimsoll_kernels::reference::{Array, Value};
use plimsoll_sync::Subnormals;
use plimsoll_tensor::{BlobStore, Complex64, DType, Kind, Ledger, Limits, Tensor, TensorType};
use plimsoll_tests::{
    Sample, assert_same_bits, bind, elementwise_ops, interpret, is_exact, options, recipes, result,
    to_tensor,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;

const MODES: [Subnormals; 2] = [Subnormals::Flush, Subnormals::Keep];

fn store() -> BlobStore {
    BlobStore::new(Ledger::unlimited())
}

/// The results on the plain backend, and on the fused one with each instruction set.
fn runs(module: &Module, inputs: &[Tensor], subnormals: Subnormals) -> Vec<(String, Vec<Tensor>)> {
    let run = |(backend, isa): (Backend, Option<Isa>)| {
        let mut options = options(backend, 1, isa);
        options.subnormals = subnormals;
        let mut executor = bind(module, inputs, &options).unwrap();
        executor.run().unwrap();
        let results = (0..module.results().len()).map(|index| result(&executor, index).unwrap());
        (format!("{backend} {:?} {subnormals}", isa.map(Isa::name)), results.collect())
    };
    let fused = Isa::available().map(|isa| (Backend::Fused, Some(isa)));
    fused.chain([(Backend::Plain, None)]).map(run).collect()
}

fn module_of(op: &Op, inputs: &[Tensor]) -> Module {
    let mut builder = Builder::new(&store(), &Limits::default()).unwrap();
    let types = Vec::from_iter(inputs.iter().map(|input| input.ty().clone()));
    let parameters = Vec::from_iter(builder.begin_region(&types).unwrap().iter());
    let results = Vec::from_iter(builder.push(op.clone(), &parameters, &[]).unwrap().iter());
    let body = builder.end_region(&results).unwrap();
    builder.finish_main(body).unwrap()
}

fn numbers(tensor: &Tensor) -> Vec<Complex64> {
    let (dtype, bytes) = (tensor.ty().dtype(), tensor.bytes());
    let array = Array::from_bytes(tensor.ty(), |at| &bytes[at * dtype.width()..][..dtype.width()]);
    array.elements.iter().map(|&bits| Value::of(dtype, bits).complex()).collect()
}

/// The gap between 1 and the next number, or 0 for integers.
fn epsilon(dtype: DType) -> f64 {
    let Kind::Float(format) = dtype.real_part().kind() else { return 0.0 };
    0.5_f64.powi(format.mantissa_bits as i32)
}

/// The least normal number of a float type.
fn least_normal(dtype: DType) -> f64 {
    let Kind::Float(format) = dtype.real_part().kind() else { return 0.0 };
    0.5_f64.powi(format.bias() as i32 - 1)
}

/// Numbers between −1 and 1 with no pattern, so that no two tie.
fn noise(ty: &TensorType, seed: &mut u64, diagonal: f64) -> Tensor {
    let mut next = || {
        *seed =
            seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (*seed as i64) as f64 / i64::MAX as f64
    };
    to_tensor(&Array::from_values(ty, |at| match *at {
        [.., i, j] if i == j && diagonal != 0.0 => Value::Real(diagonal + next()),
        _ => Value::Complex(Complex64::new(next(), next())),
    }))
}

proptest! {
    /// Every op but the inexact ones below, with regions, loops and calls.
    #[test]
    fn exact_programs_give_the_bits_of_the_reference(recipe in recipes(), mode in select(&MODES[..])) {
        let Sample { module, inputs } = recipe.order_free().max_elements(128).cook(&store());
        let expected = interpret(&module, &inputs, mode);
        for (_, found) in runs(&module, &inputs, mode) {
            assert_same_bits(&found, &expected);
        }
    }

    /// Each such op is taken from its program and given noise, since a program's own values may be
    /// singular, and would magnify the errors of the ops before.
    #[test]
    fn products_transforms_and_solves_are_near_the_reference(recipe in recipes(), mut seed: u64) {
        let program = recipe.max_elements(128).cook(&store()).module;
        for (_, node) in program.nodes() {
            let diagonal = match node.op() {
                Op::Cholesky { .. } | Op::TriangularSolve(_) => 12.0,
                Op::DotGeneral(_) | Op::Convolution(_) | Op::Fft(_) | Op::Lu => 0.0,
                _ => continue,
            };
            let types = node.operands().iter().map(|&operand| program.ty(operand));
            let inputs = Vec::from_iter(types.map(|ty| noise(ty, &mut seed, diagonal)));
            let module = module_of(node.op(), &inputs);
            let expected = interpret(&module, &inputs, Subnormals::Flush);
            for (run, found) in runs(&module, &inputs, Subnormals::Flush) {
                for (found, expected) in found.iter().zip(&expected) {
                    let (dtype, expected) = (found.ty().dtype(), numbers(expected));
                    let largest = expected.iter().fold(1.0, |most, z| z.norm().max(most));
                    let errors = epsilon(dtype) + 64.0 * epsilon(dtype.compute_type());
                    for (found, expected) in numbers(found).into_iter().zip(expected) {
                        let is_near = (found - expected).norm() <= errors * largest;
                        prop_assert!(is_near, "{run}: {found}, not {expected}, from {module}");
                    }
                }
            }
        }
    }
}

#[test]
fn an_infinite_weight_over_padding_or_a_hole_gives_nan() {
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let mut nans = 0;
    for _ in 0..128 {
        let recipe = recipes().new_tree(&mut runner).unwrap().current();
        let program = recipe.max_elements(128).cook(&store()).module;
        for (_, node) in program.nodes().filter(|(_, node)| matches!(node.op(), Op::Convolution(_)))
        {
            let [x, weights] = [0, 1].map(|operand| program.ty(node.operands()[operand]));
            if !x.dtype().is_float() {
                continue;
            }
            // With ones for all else, a NaN can only be the first weight times a zero.
            let first = |at: &[usize]| if at.iter().all(|&i| i == 0) { f64::INFINITY } else { 1.0 };
            let ones = Array::from_values(x, |_| Value::Real(1.0));
            let inputs = [ones, Array::from_values(weights, |at| Value::Real(first(at)))];
            let inputs = inputs.each_ref().map(to_tensor);
            let module = module_of(node.op(), &inputs);
            let expected = interpret(&module, &inputs, Subnormals::Flush);
            nans += numbers(&expected[0]).iter().filter(|z| z.is_nan()).count();
            for (_, found) in runs(&module, &inputs, Subnormals::Flush) {
                assert_same_bits(&found, &expected);
            }
        }
    }
    assert!(nans > 0);
}

/// Operands for `op`. The edges are left out for approximations, whose references do not cover
/// them.
fn samples(op: Elementwise, dtype: DType) -> Vec<Value> {
    let tiny = least_normal(dtype);
    let near_zero = [0.0, -0.0, tiny / 4.0, -tiny / 4.0, tiny / 2.0, 1.5 * tiny, -tiny];
    let ordinary = [0.3, -0.7, 1.25, 2.0, -2.5, 3.0];
    let edges = [1.0, -1.0, 6e-8, 65504.0, 3e9, -1e30, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let is_series = matches!(op, Elementwise::Binary(BinaryOp::Zeta | BinaryOp::Polygamma));
    let reals = match (is_exact(op, dtype), is_series) {
        (true, _) => [&near_zero[..], &ordinary, &edges].concat(),
        (false, true) => vec![0.3, 1.25, 2.0, 3.0],
        (false, false) => [&near_zero[..], &ordinary].concat(),
    };
    match dtype.kind() {
        Kind::StorageOnly(_) => (0..1 << dtype.bits()).map(|bits| Value::of(dtype, bits)).collect(),
        Kind::Float(_) => reals.into_iter().map(Value::Real).collect(),
        // Off the axes, where the branch cuts are, but for a subnormal part.
        Kind::Complex(_) => {
            [(0.3, -0.7), (-1.25, 0.4), (2.0, 1.5), (-0.2, -0.6), (0.5, tiny / 4.0)]
                .map(|(re, im)| Value::Complex(Complex64::new(re, im)))
                .into()
        }
        Kind::Bool | Kind::Signed | Kind::Unsigned => {
            let top = 1 << (dtype.bits() - 1);
            [0, 1, -1, 2, -3, 7, 8, 31, 64, 100, 257, (1 << 40) + (1 << 32) + 1, top, top - 1]
                .map(Value::Integer)
                .into()
        }
    }
}

#[test]
fn every_elementwise_op_matches_on_every_type_in_both_modes() {
    let mut faults = Vec::new();
    for (op, &dtype) in
        elementwise_ops().into_iter().flat_map(|op| DType::ALL.iter().map(move |dtype| (op, dtype)))
    {
        if op.result_dtype(dtype).is_err() {
            continue;
        }
        // All the pairs as vectors, and a few as scalars, which have instructions of their own.
        let samples = samples(op, dtype);
        let count = samples.len();
        let vectors = (TensorType::new(dtype, [count.pow(op.arity().min(2) as u32)]), 0);
        let scalars =
            [2, 3, 2 * count + 3, 8 * count + 2].map(|at| (TensorType::scalar(dtype), at));
        for (ty, first) in scalars.into_iter().filter(|_| dtype.is_float()).chain([vectors]) {
            let operand = |position: usize| {
                let at = |index: &[usize]| first + index.iter().sum::<usize>();
                let sample = |at: usize| samples[[at, at / count, at / 3][position] % count];
                to_tensor(&Array::from_values(&ty, |index| sample(at(index))))
            };
            let inputs = Vec::from_iter((0..op.arity()).map(operand));
            let module = module_of(&op.into(), &inputs);
            for mode in MODES {
                let expected = interpret(&module, &inputs, mode).remove(0);
                for (run, found) in runs(&module, &inputs, mode) {
                    if let Some(at) = first_difference(&found[0], &expected, is_exact(op, dtype)) {
                        let operands =
                            Vec::from_iter(inputs.iter().map(|input| numbers(input)[at]));
                        let (found, expected) = (numbers(&found[0])[at], numbers(&expected)[at]);
                        faults.push(format!(
                            "{op:?} of {dtype} {operands:?}, {run}: {found:e}, not {expected:e}"
                        ));
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// An approximation may be a few roundings out, or a few of the least subnormal number if it is
/// that small. But it must be zero where the reference is, so that a missed flush is seen.
fn first_difference(found: &Tensor, expected: &Tensor, is_exact: bool) -> Option<usize> {
    let dtype = found.ty().dtype();
    // The reference's series are good to about 1e-13.
    let errors = (epsilon(dtype) + 8.0 * epsilon(dtype.compute_type())).max(1e-12);
    let least = 2.0 * least_normal(dtype) * epsilon(dtype);
    let bytes = found.bytes().chunks(dtype.width()).zip(expected.bytes().chunks(dtype.width()));
    numbers(found).into_iter().zip(numbers(expected)).zip(bytes).position(|((a, b), (x, y))| {
        let is_near =
            !is_exact && b != Complex64::ZERO && (a - b).norm() <= errors * b.norm() + least;
        !(x == y || is_near || (a.is_nan() && b.is_nan()))
    })
}
