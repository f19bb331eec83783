//! Types of products, convolutions, transforms and factorisations.

use plimsoll_tensor::{DType, DYNAMIC, Dims, Error, Result, TensorType};
use smallvec::smallvec;

use super::regions::window_positions;
use super::{Types, check_axes, pick, require, resize, same_dims, same_size};
use crate::op::{
    ConvAxes, Convolution, DotGeneral, Fft, FftKind, TriangularSolve, WindowAxis, free_axes,
};

pub(super) fn dot_general(dot: &DotGeneral, operands: [&TensorType; 2]) -> Result<TensorType> {
    let [lhs, rhs] = operands;
    require!(lhs.dtype() == rhs.dtype(), "{lhs} and {rhs} differ in element type");
    let mut free = Dims::new();
    for (side, operand) in operands.into_iter().enumerate() {
        let named = [&dot.batch[side][..], &dot.contracting[side][..]];
        check_axes("batching and contracting dims", &named.concat(), operand.rank())?;
        free.extend(pick(operand.shape(), &free_axes(operand.rank(), &named)));
    }
    let paired = |what: &str, [left, right]: &[Dims; 2]| {
        same_dims(&pick(lhs.shape(), left), &pick(rhs.shape(), right)).ok_or_else(|| {
            Error::invalid(format!(
                "the {what} dims {left:?} of {lhs} and {right:?} of {rhs} differ"
            ))
        })
    };
    paired("contracting", &dot.contracting)?;
    let mut shape = paired("batching", &dot.batch)?;
    shape.extend(free);
    Ok(TensorType::new(dot.dtype, shape))
}

pub(super) fn convolution(conv: &Convolution, [x, kernel]: [&TensorType; 2]) -> Result<TensorType> {
    require!(x.dtype() == kernel.dtype(), "{x} and {kernel} differ in element type");
    let rank = conv.window.len() + 2;
    let is_ranked = x.rank() == rank && kernel.rank() == rank;
    require!(is_ranked, "{x} and {kernel} must have rank {rank}, to match the window");
    for ConvAxes { batch, feature, spatial } in [&conv.input, &conv.kernel, &conv.output] {
        require!(spatial.len() + 2 == rank, "the dimension numbers must name {rank} axes each");
        check_axes("the dimension numbers", &[&[*batch, *feature], &spatial[..]].concat(), rank)?;
    }

    let Convolution { feature_groups, batch_groups, .. } = *conv;
    let is_grouped_once = feature_groups.min(batch_groups) == 1;
    require!(is_grouped_once, "one group count must be 1 and the other at least 1");
    let per_group = |size: usize, groups: usize| {
        let divides = size == DYNAMIC || size.is_multiple_of(groups);
        require!(divides, "a dimension of {size} does not divide into {groups} groups");
        resize(size, |size| (size / groups) as i128)
    };
    let features = per_group(x.shape()[conv.input.feature], feature_groups)?;
    let is_matched = same_size(features, kernel.shape()[conv.kernel.feature]).is_some();
    require!(is_matched, "the input features of {x} and {kernel} differ");
    let outputs = kernel.shape()[conv.kernel.batch];
    per_group(outputs, feature_groups.max(batch_groups))?;

    let mut shape: Dims = smallvec![0; rank];
    shape[conv.output.batch] = per_group(x.shape()[conv.input.batch], batch_groups)?;
    shape[conv.output.feature] = outputs;
    for (i, window) in conv.window.iter().enumerate() {
        shape[conv.output.spatial[i]] = match kernel.shape()[conv.kernel.spatial[i]] {
            DYNAMIC => DYNAMIC,
            size => {
                window_positions(&WindowAxis { size, ..*window }, x.shape()[conv.input.spatial[i]])?
            }
        };
    }
    Ok(TensorType::new(conv.dtype, shape))
}

pub(super) fn fft(fft: &Fft, [x]: [&TensorType; 1]) -> Result<TensorType> {
    let lengths = &fft.lengths;
    let is_ranked = (1..=x.rank()).contains(&lengths.len()) && !lengths.contains(&DYNAMIC);
    require!(is_ranked, "{x} cannot have a transform of length {lengths:?}");
    // The spectrum of a real signal is symmetric, so only half of its last axis is stored.
    let mut half = lengths.clone();
    if let Some(last) = half.last_mut().filter(|last| **last > 0) {
        *last = *last / 2 + 1;
    }
    let complex = x.dtype().is_complex().then_some(x.dtype());
    let (from, to, dtype) = match fft.kind {
        FftKind::Forward | FftKind::Inverse => (lengths, lengths, complex),
        FftKind::RealForward => (lengths, &half, x.dtype().complex()),
        FftKind::RealInverse => (&half, lengths, complex.map(DType::real_part)),
    };
    let dtype =
        dtype.ok_or_else(|| Error::invalid(format!("it is not defined on {}", x.dtype())))?;
    let (batch, signal) = x.shape().split_at(x.rank() - lengths.len());
    require!(same_dims(signal, from).is_some(), "{x} does not end in the dimensions {from:?}");
    Ok(TensorType::new(dtype, [batch, to].concat()))
}

/// Splits a stack of float or complex matrices into its batch, rows and columns.
pub(super) fn matrices(a: &TensorType) -> Result<(&[usize], usize, usize)> {
    match a.shape() {
        [batch @ .., rows, columns] if a.dtype().real_part().is_float() => {
            Ok((batch, *rows, *columns))
        }
        _ => Err(Error::invalid(format!("{a} does not hold matrices of floats"))),
    }
}

pub(super) fn cholesky([a]: [&TensorType; 1]) -> Result<TensorType> {
    let (_, rows, columns) = matrices(a)?;
    require!(same_size(rows, columns).is_some(), "{a} is not square");
    Ok(a.clone())
}

pub(super) fn triangular_solve(
    solve: &TriangularSolve,
    [a, b]: [&TensorType; 2],
) -> Result<TensorType> {
    let ((a_batch, size, columns), (b_batch, b_rows, b_columns)) = (matrices(a)?, matrices(b)?);
    require!(same_size(size, columns).is_some(), "{a} is not square");
    let shared = if solve.left_side { b_rows } else { b_columns };
    let is_matched = same_dims(a_batch, b_batch).is_some() && same_size(size, shared).is_some();
    require!(is_matched && a.dtype() == b.dtype(), "{a} and {b} do not form a system");
    Ok(b.clone())
}

pub(super) fn lu([a]: [&TensorType; 1]) -> Result<Types> {
    let (batch, rows, columns) = matrices(a)?;
    let pivots = if rows.max(columns) == DYNAMIC { DYNAMIC } else { rows.min(columns) };
    let pivots = TensorType::new(DType::I32, [batch, &[pivots]].concat());
    Ok(smallvec![a.clone(), pivots, TensorType::new(DType::I32, batch)])
}
