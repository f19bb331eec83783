//! Products, transforms and factorisations, by their definitions.

use std::f64::consts::TAU;

use plimsoll_ir::op::{
    ConvAxes, Convolution, DotGeneral, Fft, FftKind, Transposition, TriangularSolve, free_axes,
};
use plimsoll_tensor::{Complex64, TensorType};

use super::array::{Array, Value, assemble, indices, pick, position};
use super::reduction::under_tap;

fn sum_of_products(pairs: impl Iterator<Item = (Value, Value)>) -> Value {
    pairs.fold(Value::Integer(0), |sum, pair| match pair {
        (Value::Integer(a), Value::Integer(b)) => {
            Value::Integer(sum.integer().wrapping_add(a.wrapping_mul(b)))
        }
        (Value::Real(a), Value::Real(b)) => Value::Real(sum.complex().re + a * b),
        (a, b) => Value::Complex(sum.complex() + a.complex() * b.complex()),
    })
}

pub(super) fn dot(dot: &DotGeneral, lhs: &Array, rhs: &Array, ty: &TensorType) -> Array {
    let operands = [lhs, rhs];
    let free =
        [0, 1].map(|i| free_axes(operands[i].ty.rank(), &[&dot.batch[i], &dot.contracting[i]]));
    Array::from_values(ty, |at| {
        let (batch, rest) = at.split_at(dot.batch[0].len());
        let own: [_; 2] = rest.split_at(free[0].len()).into();
        sum_of_products(indices(&pick(lhs.shape(), &dot.contracting[0])).map(|summed| {
            let factor = |i: usize| {
                let parts =
                    [(&*dot.batch[i], batch), (&free[i], own[i]), (&dot.contracting[i], &summed)];
                operands[i].value(&assemble(operands[i].ty.rank(), &parts))
            };
            (factor(0), factor(1))
        }))
    })
}

/// Padding and the holes of dilation are zeros, which are multiplied like any other element.
pub(super) fn convolve(conv: &Convolution, x: &Array, kernel: &Array, ty: &TensorType) -> Array {
    let index = |axes: &ConvAxes, batch: usize, feature: usize, spatial: &[usize]| {
        assemble(
            ty.rank(),
            &[(&[axes.batch, axes.feature], &[batch, feature]), (&axes.spatial, spatial)],
        )
    };
    let (image, taps) =
        (pick(x.shape(), &conv.input.spatial), pick(kernel.shape(), &conv.kernel.spatial));
    let (features, filters) =
        (kernel.shape()[conv.kernel.feature], kernel.shape()[conv.kernel.batch]);
    Array::from_values(ty, |at| {
        let (filter, place) = (at[conv.output.feature], pick(at, &conv.output.spatial));
        let group = |groups: usize| filter / (filters / groups);
        let batch =
            group(conv.batch_groups) * ty.shape()[conv.output.batch] + at[conv.output.batch];
        let mut pairs = Vec::new();
        for tap in indices(&taps) {
            let turned =
                |i: usize| if conv.window[i].reversed { taps[i] - 1 - tap[i] } else { tap[i] };
            let weight_tap = Vec::from_iter((0..tap.len()).map(turned));
            for feature in 0..features {
                let channel = group(conv.feature_groups) * features + feature;
                let element = match under_tap(&conv.window, &image, &place, &tap) {
                    Some(pixel) => x.value(&index(&conv.input, batch, channel, &pixel)),
                    None => Value::of(x.ty.dtype(), 0),
                };
                pairs.push((
                    element,
                    kernel.value(&index(&conv.kernel, filter, feature, &weight_tap)),
                ));
            }
        }
        sum_of_products(pairs.into_iter())
    })
}

/// Each output is a sum over the whole signal. Half of a real signal's spectrum stands for all of
/// it: every point but the first and the middle counts twice, and only the real part of the sum is
/// kept.
pub(super) fn fft(fft: &Fft, x: &Array, ty: &TensorType) -> Array {
    let first = ty.rank() - fft.lengths.len();
    let is_inverse = matches!(fft.kind, FftKind::Inverse | FftKind::RealInverse);
    let (last, count) = (fft.lengths.len() - 1, fft.lengths.iter().product::<usize>() as f64);
    Array::from_values(ty, |at| {
        let term = |j: Vec<usize>| {
            let turn = |axis: usize| {
                (j[axis] * at[first + axis] % fft.lengths[axis]) as f64 / fft.lengths[axis] as f64
            };
            let angle = TAU * (0..=last).map(turn).sum::<f64>();
            let is_doubled = fft.kind == FftKind::RealInverse
                && !(2 * j[last]).is_multiple_of(fft.lengths[last]);
            let element = x.value(&[&at[..first], &j].concat()).complex();
            element
                * Complex64::from_polar(
                    if is_doubled { 2.0 } else { 1.0 },
                    if is_inverse { angle } else { -angle },
                )
        };
        let sum: Complex64 = indices(&x.shape()[first..]).map(term).sum();
        Value::Complex(if is_inverse { sum / count } else { sum })
    })
}

type Matrix = Vec<Vec<Complex64>>;

fn matrices(x: &Array) -> Vec<Matrix> {
    let (batch, &[rows, columns]) = x.shape().split_last_chunk().expect("it has two axes or more");
    let matrix = |at: Vec<usize>| {
        let element = |i: usize, j: usize| x.value(&[&at[..], &[i, j]].concat()).complex();
        (0..rows).map(|i| (0..columns).map(|j| element(i, j)).collect()).collect()
    };
    indices(batch).map(matrix).collect()
}

fn stack(ty: &TensorType, matrices: &[Matrix]) -> Array {
    Array::from_values(ty, |at| {
        let (batch, &[i, j]) = at.split_last_chunk().expect("it has two axes or more");
        Value::Complex(matrices[position(&ty.shape()[..batch.len()], batch)][i][j])
    })
}

fn transposed(a: &Matrix) -> Matrix {
    (0..a.first().map_or(0, Vec::len)).map(|j| a.iter().map(|row| row[j]).collect()).collect()
}

pub(super) fn cholesky(x: &Array, lower: bool) -> Array {
    let factor = |a: Matrix| {
        let (a, n) = (if lower { a.clone() } else { transposed(&a) }, a.len());
        let mut l = vec![vec![Complex64::ZERO; n]; n];
        let mut is_definite = true;
        for i in 0..n {
            for j in 0..=i {
                let rest = a[i][j] - (0..j).map(|k| l[i][k] * l[j][k].conj()).sum::<Complex64>();
                is_definite &= j < i || rest.re > 0.0;
                l[i][j] = if j == i { rest.re.sqrt().into() } else { rest / l[j][j] };
            }
        }
        for (i, row) in l.iter_mut().enumerate().filter(|_| !is_definite) {
            row[..=i].fill(Complex64::new(f64::NAN, f64::NAN));
        }
        if lower { l } else { transposed(&l) }
    };
    stack(&x.ty, &Vec::from_iter(matrices(x).into_iter().map(factor)))
}

pub(super) fn solve(how: TriangularSolve, a: &Array, b: &Array) -> Array {
    let one = |(mut a, b): (Matrix, Matrix)| {
        for (i, row) in a.iter_mut().enumerate() {
            for (j, element) in row.iter_mut().enumerate() {
                *element = match () {
                    () if i == j && how.unit_diagonal => Complex64::ONE,
                    () if i != j && (j < i) != how.lower => Complex64::ZERO,
                    () if how.transposition == Transposition::Adjoint => element.conj(),
                    () => *element,
                };
            }
        }
        let (mut is_lower, mut x) = (how.lower, b);
        if how.transposition != Transposition::None {
            (a, is_lower) = (transposed(&a), !is_lower);
        }
        // x a = b is aᵀ xᵀ = bᵀ.
        if !how.left_side {
            (a, is_lower, x) = (transposed(&a), !is_lower, transposed(&x));
        }
        for step in 0..x.len() {
            let i = if is_lower { step } else { x.len() - 1 - step };
            for column in 0..x[i].len() {
                let known = if is_lower { 0..i } else { i + 1..x.len() };
                let sum: Complex64 = known.map(|j| a[i][j] * x[j][column]).sum();
                x[i][column] = (x[i][column] - sum) / a[i][i];
            }
        }
        if how.left_side { x } else { transposed(&x) }
    };
    stack(&b.ty, &Vec::from_iter(matrices(a).into_iter().zip(matrices(b)).map(one)))
}

/// Gaussian elimination. As in LAPACK, the pivot is the first with the largest `|re| + |im|`.
pub(super) fn lu(x: &Array, types: &[TensorType]) -> Vec<Array> {
    let (mut factors, mut pivots, mut statuses) = (matrices(x), Vec::new(), Vec::new());
    for a in &mut factors {
        let (rows, columns, mut status) = (a.len(), x.shape()[x.ty.rank() - 1], 0);
        for k in 0..rows.min(columns) {
            let larger = |best: usize, i: usize| {
                if a[i][k].l1_norm() > a[best][k].l1_norm() { i } else { best }
            };
            let best = (k..rows).fold(k, larger);
            a.swap(k, best);
            pivots.push(best as u128 + 1);
            if a[k][k] == Complex64::ZERO {
                status = if status == 0 { k as u128 + 1 } else { status };
                continue;
            }
            let pivot_row = a[k].clone();
            for row in &mut a[k + 1..] {
                let factor = row[k] / pivot_row[k];
                row[k] = factor;
                (k + 1..columns).for_each(|j| row[j] -= factor * pivot_row[j]);
            }
        }
        statuses.push(status);
    }
    let integers = |position: usize, elements| Array { ty: types[position].clone(), elements };
    vec![stack(&x.ty, &factors), integers(1, pivots), integers(2, statuses)]
}
