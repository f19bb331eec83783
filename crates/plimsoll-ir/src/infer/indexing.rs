//! Types of the ops that take or give indices.

use plimsoll_tensor::{DType, DYNAMIC, Dims, Error, Result, TensorType};
use smallvec::smallvec;

use super::regions::{Signatures, common_shape};
use super::{Types, check_axes, check_one_per_axis, fits, pick, require, same_dims, same_size};
use crate::op::{Gather, IndexMap, free_axes};

pub(super) fn dynamic_slice(sizes: &[usize], operands: &[&TensorType]) -> Result<TensorType> {
    let [x, starts @ ..] = operands else { return Err(Error::invalid("it has no operand")) };
    require!(!sizes.contains(&DYNAMIC), "its sizes must be static");
    check_window(x, sizes)?;
    check_starts(x, starts)?;
    Ok(x.with_shape(sizes))
}

pub(super) fn dynamic_update_slice(operands: &[&TensorType]) -> Result<TensorType> {
    let [x, update, starts @ ..] = operands else {
        return Err(Error::invalid("it takes an operand and an update"));
    };
    require!(x.dtype() == update.dtype(), "{x} cannot be updated with {update}");
    check_window(x, update.shape())?;
    check_starts(x, starts)?;
    Ok((*x).clone())
}

fn check_window(x: &TensorType, sizes: &[usize]) -> Result<()> {
    check_one_per_axis("the window", sizes.len(), x)?;
    let is_inside = sizes.iter().zip(x.shape()).all(|(&window, &size)| fits(window, size));
    require!(is_inside, "a window of {} does not fit in {x}", x.with_shape(sizes));
    Ok(())
}

fn check_starts(x: &TensorType, starts: &[&TensorType]) -> Result<()> {
    check_one_per_axis("the list of starts", starts.len(), x)?;
    for start in starts {
        let is_index = start.rank() == 0 && start.dtype().is_integer() && *start == starts[0];
        require!(is_index, "the starts must be integer scalars of one type, but one is {start}");
    }
    Ok(())
}

pub(super) fn gather(gather: &Gather, [x, indices]: [&TensorType; 2]) -> Result<TensorType> {
    let Gather { map, slice_sizes } = gather;
    let (batch, window_axes) = check_map(map, x, indices)?;
    require!(!slice_sizes.contains(&DYNAMIC), "its slice sizes must be static");
    check_window(x, slice_sizes)?;
    for &axis in map.collapsed_axes.iter().chain(&map.operand_batch_axes) {
        require!(slice_sizes[axis] <= 1, "axis {axis} is collapsed, so its slice size must be 1");
    }
    // The result has the batch axes, with the window's axes put in where `window_axes` says.
    let mut shape = batch;
    for (&position, &axis) in map.window_axes.iter().zip(&window_axes) {
        shape.insert(position, slice_sizes[axis]);
    }
    Ok(x.with_shape(shape))
}

pub(super) fn scatter(
    map: &IndexMap,
    operands: &[&TensorType],
    regions: &Signatures<'_>,
) -> Result<Types> {
    let count = operands.len() / 2;
    let is_paired = count > 0 && operands.len() % 2 == 1;
    require!(is_paired, "it takes inputs, indices, and an update for each input");
    let (inputs, indices, updates) = (&operands[..count], operands[count], &operands[count + 1..]);
    let (x, update) = (common_shape(inputs)?, common_shape(updates)?);
    for (input, update) in inputs.iter().zip(updates) {
        require!(input.dtype() == update.dtype(), "{input} cannot be updated with {update}");
    }
    let (batch, window_axes) = check_map(map, &x, indices)?;
    let rank = batch.len() + window_axes.len();
    require!(update.rank() == rank, "the updates are {update}, but need rank {rank}");
    let update_batch = pick(update.shape(), &free_axes(rank, &[&map.window_axes]));
    let is_aligned = same_dims(&update_batch, &batch).is_some();
    require!(is_aligned, "the updates {update} do not match the indices {indices}");
    for (&position, &axis) in map.window_axes.iter().zip(&window_axes) {
        let is_inside = fits(update.shape()[position], x.shape()[axis]);
        require!(is_inside, "the windows of the updates {update} do not fit in {x}");
    }
    regions.check_combiner(0, inputs)?;
    Ok(inputs.iter().map(|&ty| ty.clone()).collect())
}

/// Checks what gather and scatter share. Returns the shape of the indices without their vector
/// axis, and the axes of the operand that a window keeps.
///
/// For `x[rows]` with `x: f32[5,3]` and `rows: i32[4,1]`, each of 4 indices has one component, for
/// axis 0. That axis is collapsed, so a window keeps axis 1, and this returns `([4], [1])`.
fn check_map(map: &IndexMap, x: &TensorType, indices: &TensorType) -> Result<(Dims, Dims)> {
    require!(indices.dtype().is_integer(), "the indices are {indices}, not integers");
    let vector_axis = map.index_vector_axis;
    require!(vector_axis <= indices.rank(), "{indices} has no index vector axis {vector_axis}");
    let components = indices.shape().get(vector_axis).copied().unwrap_or(1);
    let indexed = map.indexed_axes.len();
    let is_mapped = same_size(components, indexed).is_some();
    require!(is_mapped, "each index has {components} components, but {indexed} are mapped");

    let batching = &map.operand_batch_axes[..];
    let joined = |axes: &[usize], more: &[usize]| [axes, more].concat();
    check_axes("collapsed and batching dims", &joined(&map.collapsed_axes, batching), x.rank())?;
    check_axes("indexed and batching dims", &joined(&map.indexed_axes, batching), x.rank())?;
    check_axes("the indices' batching dims", &map.indices_batch_axes, indices.rank())?;
    require!(!map.indices_batch_axes.contains(&vector_axis), "the index vector axis is batched");
    let indices_batch = pick(indices.shape(), &map.indices_batch_axes);
    let is_batched_alike = same_dims(&pick(x.shape(), batching), &indices_batch).is_some();
    require!(is_batched_alike, "the batching dims of {x} and {indices} differ in size");

    let batch = pick(indices.shape(), &free_axes(indices.rank(), &[&[vector_axis]]));
    let window_axes = free_axes(x.rank(), &[&map.collapsed_axes, batching]);
    let (needed, given) = (window_axes.len(), map.window_axes.len());
    require!(needed == given, "a window of {x} has {needed} axes, but {given} are named");
    check_axes("the window dims", &map.window_axes, batch.len() + needed)?;
    require!(map.window_axes.is_sorted(), "the window dims are not in order");
    Ok((batch, window_axes))
}

pub(super) fn top_k(k: usize, [x]: [&TensorType; 1]) -> Result<Types> {
    let mut shape = Dims::from_slice(x.shape());
    let has_k = shape.pop().is_some_and(|size| k <= size && k != DYNAMIC);
    require!(has_k && !x.dtype().is_complex(), "{x} has no {k} largest along its last axis");
    shape.push(k);
    Ok(smallvec![x.with_shape(&shape), TensorType::new(DType::I32, &shape)])
}
