//! Factorisations and solves, multiplied back out.

use plimsoll_ir::op::{Transposition, TriangularSolve};
use plimsoll_ir::{Idiom, Op};
use plimsoll_tensor::{Complex64, DType, Tensor, TensorType};
use proptest::prelude::*;

use crate::matrix::Matrix;
use crate::{apply, run, tensor};

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn cholesky_recovers_a_factor_from_one_triangle(n in 1..50_usize, lower: bool, seed: u32) {
        let factor = Matrix::random([n, n], seed).triangle(lower, |x| (x.re + 6.0).into(), 0.0);
        let a = if lower { factor.times(&factor.adjoint()) } else { factor.adjoint().times(&factor) };
        let a = a.triangle(lower, |x| x, f64::NAN);
        let elements = apply(Op::Cholesky { lower }, Idiom::Opaque, &[&a.tensor()], &a.shape);
        Matrix { elements, ..a }.assert_near(&factor);
    }

    #[test]
    fn a_solve_undoes_a_product(
        (n, other) in (1..25_usize, 1..50_usize),
        [left_side, lower, unit_diagonal]: [bool; 3],
        transposition in prop_oneof![
            Just(Transposition::None), Just(Transposition::Transpose), Just(Transposition::Adjoint)
        ],
        seed: u32,
    ) {
        let stored = Matrix::random([n, n], seed).triangle(lower, |x| x + 4.0, f64::NAN);
        let a = stored.triangle(lower, |x| if unit_diagonal { Complex64::ONE } else { x }, 0.0);
        let a = match transposition {
            Transposition::None => a,
            Transposition::Transpose => Matrix::new([n, n], |i, j| a.at(j, i)),
            Transposition::Adjoint => a.adjoint(),
        };
        let x = Matrix::random(if left_side { [n, other] } else { [other, n] }, !seed);
        let b = if left_side { a.times(&x) } else { x.times(&a) };
        let op = Op::TriangularSolve(TriangularSolve { left_side, lower, unit_diagonal, transposition });
        let elements = apply(op, Idiom::Opaque, &[&stored.tensor(), &b.tensor()], &b.shape);
        Matrix { elements, ..b }.assert_near(&x);
    }

    #[test]
    fn lu_factors_the_matrix_with_its_rows_swapped(shape in [1..60_usize, 1..60], seed: u32) {
        let (a, steps) = (Matrix::random(shape, seed), shape[0].min(shape[1]));
        let results = [a.tensor().ty().clone(), TensorType::new(DType::I32, [steps]), TensorType::scalar(DType::I32)];
        let results = run(Op::Lu, Idiom::Opaque, &[&a.tensor()], &results);
        let packed = Matrix { shape, elements: results[0].as_slice()?.to_vec() };
        let part = |shape| Matrix::new(shape, |i, j| packed.at(i, j));
        let l = part([shape[0], steps]).triangle(true, |_| Complex64::ONE, 0.0);
        let u = part([steps, shape[1]]).triangle(false, |x| x, 0.0);
        let mut order = Vec::from_iter(0..shape[0]);
        for (row, &pivot) in results[1].as_slice::<i32>()?.iter().enumerate() {
            order.swap(row, pivot as usize - 1);
        }
        l.times(&u).assert_near(&Matrix::new(shape, |i, j| a.at(order[i], j)));
        prop_assert!(l.elements.iter().all(|x| x.norm() < 1.5), "the pivots are the largest");
        prop_assert_eq!(results[2].as_slice::<i32>()?, [0]);
    }
}

/// Real matrices: stacks of small ones, which go abreast, and ones of many strips.
#[test]
fn real_stacks_and_large_matrices_multiply_back_out() {
    for (count, n, sides) in
        [(37, 5, 3), (300, 9, 1), (9, 20, 20), (14, 30, 2), (1, 150, 70), (2, 67, 1)]
    {
        let real = |shape, seed| {
            let complex = Matrix::random(shape, seed);
            Matrix::new(shape, |i, j| complex.at(i, j).re.into())
        };
        let stack = |matrices: &[Matrix]| {
            let elements =
                Vec::from_iter(matrices.iter().flat_map(|it| &it.elements).map(|z| z.re));
            tensor(&[count, matrices[0].shape[0], matrices[0].shape[1]], &elements)
        };
        let unstack = |stack: &Tensor| {
            let shape = [stack.ty().shape()[1], stack.ty().shape()[2]];
            let matrices = stack.as_slice::<f64>().unwrap().chunks(shape[0] * shape[1]);
            Vec::from_iter(matrices.map(|x| Matrix::new(shape, |i, j| x[i * shape[1] + j].into())))
        };
        let each = |make: &dyn Fn(usize) -> Matrix| Vec::from_iter((0..count).map(make));
        let check = |op, operands: &[&Tensor], expected: &[Matrix]| {
            let found = run(op, Idiom::Opaque, operands, &[stack(expected).ty().clone()]);
            unstack(&found[0]).iter().zip(expected).for_each(|(a, b)| a.assert_near(b));
        };
        for lower in [false, true] {
            let factors = each(&|at| real([n, n], at as u32).triangle(lower, |x| x + 12.0, 0.0));
            let square =
                |f: &Matrix| if lower { f.times(&f.adjoint()) } else { f.adjoint().times(f) };
            let a = each(&|at| square(&factors[at]).triangle(lower, |x| x, f64::NAN));
            check(Op::Cholesky { lower }, &[&stack(&a)], &factors);
            for left_side in [false, true] {
                let x =
                    each(&|at| real(if left_side { [n, sides] } else { [sides, n] }, !at as u32));
                let b = each(&|at| {
                    if left_side { factors[at].times(&x[at]) } else { x[at].times(&factors[at]) }
                });
                let how = TriangularSolve {
                    left_side,
                    lower,
                    unit_diagonal: false,
                    transposition: Transposition::None,
                };
                check(Op::TriangularSolve(how), &[&stack(&factors), &stack(&b)], &x);
            }
        }

        let a = each(&|at| real([n, n], at as u32));
        let integers = |shape: &[usize]| TensorType::new(DType::I32, shape);
        let results = [stack(&a).ty().clone(), integers(&[count, n]), integers(&[count])];
        let results = run(Op::Lu, Idiom::Opaque, &[&stack(&a)], &results);
        let pivots = results[1].as_slice::<i32>().unwrap().chunks(n);
        for ((packed, pivots), a) in unstack(&results[0]).iter().zip(pivots).zip(&a) {
            let mut order = Vec::from_iter(0..n);
            pivots.iter().enumerate().for_each(|(row, &pivot)| order.swap(row, pivot as usize - 1));
            let l = packed.triangle(true, |_| Complex64::ONE, 0.0);
            l.times(&packed.triangle(false, |x| x, 0.0))
                .assert_near(&Matrix::new([n, n], |i, j| a.at(order[i], j)));
            assert!(l.elements.iter().all(|x| x.norm() <= 1.0), "the pivots are the largest");
        }
        assert_eq!(results[2].as_slice::<i32>().unwrap(), vec![0; count]);
    }
}

#[test]
fn only_the_matrix_that_is_not_positive_definite_becomes_nan() {
    let a = tensor::<f32>(&[2, 2, 2], &[1.0, 2.0, 2.0, 1.0, 4.0, 2.0, 2.0, 10.0]);
    let l: Vec<f32> = apply(Op::Cholesky { lower: true }, Idiom::Opaque, &[&a], &[2, 2, 2]);
    assert_eq!(format!("{l:?}"), "[NaN, 0.0, NaN, NaN, 2.0, 0.0, 1.0, 3.0]");

    // So too among enough to go abreast.
    let a = tensor(&[6, 2, 2], &a.as_slice::<f32>().unwrap().repeat(3));
    let all: Vec<f32> = apply(Op::Cholesky { lower: true }, Idiom::Opaque, &[&a], &[6, 2, 2]);
    assert_eq!(format!("{all:?}"), format!("{:?}", l.repeat(3)));
}
