//! Types of the ops that only rearrange elements.

use std::cmp::Ordering;

use plimsoll_tensor::{DType, DYNAMIC, Dims, Result, TensorType};

use super::{check_axes, check_one_per_axis, pick, require, resize, same_dims, same_size};
use crate::op::{PadAxis, SliceAxis};

pub(super) fn iota(ty: &TensorType, axis: usize, []: [&TensorType; 0]) -> Result<TensorType> {
    require!(ty.is_static() && ty.dtype() != DType::Bool, "it cannot make {ty}");
    check_axes("the iota dimension", &[axis], ty.rank())?;
    Ok(ty.clone())
}

pub(super) fn bitcast(to: DType, [x]: [&TensorType; 1]) -> Result<TensorType> {
    let from = x.dtype();
    let is_allowed = from == to || (from != DType::Bool && to != DType::Bool);
    require!(is_allowed && from.is_complex() == to.is_complex(), "{from} cannot be read as {to}");
    let mut shape = Dims::from_slice(x.shape());
    match from.bits().cmp(&to.bits()) {
        Ordering::Equal => {}
        Ordering::Greater => shape.push((from.bits() / to.bits()) as usize),
        Ordering::Less => {
            let parts = (to.bits() / from.bits()) as usize;
            let last = shape.pop().and_then(|last| same_size(last, parts));
            require!(last.is_some(), "{x} needs a last dimension of {parts} to be read as {to}");
        }
    }
    Ok(TensorType::new(to, shape))
}

pub(super) fn broadcast(
    shape: &[usize],
    axes: &[usize],
    [x]: [&TensorType; 1],
) -> Result<TensorType> {
    check_one_per_axis("dims", axes.len(), x)?;
    check_axes("dims", axes, shape.len())?;
    let result = x.with_shape(shape);
    let stretches = |(&size, &axis): (&usize, &usize)| [1, DYNAMIC, shape[axis]].contains(&size);
    let is_valid = result.is_static() && x.shape().iter().zip(axes).all(stretches);
    require!(is_valid, "{x} cannot be broadcast to {result} along {axes:?}");
    Ok(result)
}

pub(super) fn reshape(shape: &[usize], [x]: [&TensorType; 1]) -> Result<TensorType> {
    let result = x.with_shape(shape);
    let is_valid = result.is_static() && (!x.is_static() || x.elements() == result.elements());
    require!(is_valid, "{x} cannot be reshaped to {result}");
    Ok(result)
}

pub(super) fn transpose(permutation: &[usize], [x]: [&TensorType; 1]) -> Result<TensorType> {
    check_one_per_axis("the permutation", permutation.len(), x)?;
    check_axes("the permutation", permutation, x.rank())?;
    Ok(x.with_shape(pick(x.shape(), permutation)))
}

pub(super) fn reverse(axes: &[usize], [x]: [&TensorType; 1]) -> Result<TensorType> {
    check_axes("dims", axes, x.rank())?;
    Ok(x.clone())
}

pub(super) fn slice(axes: &[SliceAxis], [x]: [&TensorType; 1]) -> Result<TensorType> {
    check_one_per_axis("the slice", axes.len(), x)?;
    let size = |(&SliceAxis { start, limit, stride }, &size): (&SliceAxis, &usize)| {
        let is_valid = start <= limit && limit <= size && limit != DYNAMIC && stride > 0;
        require!(is_valid, "{start}:{limit}:{stride} is not a slice of {x}");
        Ok((limit - start).div_ceil(stride))
    };
    Ok(x.with_shape(axes.iter().zip(x.shape()).map(size).collect::<Result<Dims>>()?))
}

pub(super) fn pad(axes: &[PadAxis], [x, value]: [&TensorType; 2]) -> Result<TensorType> {
    check_one_per_axis("the padding", axes.len(), x)?;
    require!(*value == TensorType::scalar(x.dtype()), "{x} cannot be padded with {value}");
    let sizes = axes.iter().zip(x.shape()).map(|(pad, &size)| resize(size, |n| pad.padded(n)));
    Ok(x.with_shape(sizes.collect::<Result<Dims>>()?))
}

pub(super) fn concatenate(axis: usize, parts: &[&TensorType]) -> Result<TensorType> {
    require!(!parts.is_empty(), "it takes at least one operand");
    let first = parts[0];
    check_axes("dim", &[axis], first.rank())?;
    let mut shape = Dims::from_slice(first.shape());
    for part in &parts[1..] {
        // The parts may differ along `axis`, so it is made symbolic while the others are compared.
        let so_far = std::mem::replace(&mut shape[axis], DYNAMIC);
        let shared = same_dims(&shape, part.shape()).filter(|_| part.dtype() == first.dtype());
        require!(shared.is_some(), "{first} and {part} cannot be joined along axis {axis}");
        shape = shared.unwrap_or_default();
        shape[axis] = match shape[axis] {
            DYNAMIC => DYNAMIC,
            more => resize(so_far, |size| size as i128 + more as i128)?,
        };
    }
    Ok(first.with_shape(shape))
}
