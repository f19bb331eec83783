//! Ops that read or write windows at indices that are operands.

use plimsoll_ir::op::{Gather, IndexMap, free_axes};
use plimsoll_tensor::TensorType;

use super::Regions;
use super::array::{Array, assemble, indices, pick};

/// `offsets` from `starts`, once those are clamped so that a window of `sizes` fits `shape`.
fn clamped(starts: &[i128], offsets: &[usize], sizes: &[usize], shape: &[usize]) -> Vec<usize> {
    let start = |axis: usize| starts[axis].clamp(0, (shape[axis] - sizes[axis]) as i128) as usize;
    (0..shape.len()).map(|axis| start(axis) + offsets[axis]).collect()
}

fn scalars(starts: &[&Array]) -> Vec<i128> {
    starts.iter().map(|start| start.value(&[]).integer()).collect()
}

pub(super) fn dynamic_slice(x: &Array, starts: &[&Array], ty: &TensorType) -> Array {
    Array::from_fn(ty, |at| x.get(&clamped(&scalars(starts), at, ty.shape(), x.shape())))
}

pub(super) fn dynamic_update_slice(x: &Array, update: &Array, starts: &[&Array]) -> Array {
    let mut result = x.clone();
    for at in indices(update.shape()) {
        result.set(&clamped(&scalars(starts), &at, update.shape(), x.shape()), update.get(&at));
    }
    result
}

/// Where the window at index `batch` starts, along each axis of an operand of `rank`.
fn window_start(map: &IndexMap, index_array: &Array, batch: &[usize], rank: usize) -> Vec<i128> {
    let (mut start, index_rank) = (vec![0; rank], index_array.ty.rank());
    let batch_axes = free_axes(index_rank, &[&[map.index_vector_axis]]);
    let mut at = assemble(index_rank, &[(&batch_axes, batch)]);
    for (&axis, &paired) in map.operand_batch_axes.iter().zip(&map.indices_batch_axes) {
        start[axis] = at[paired] as i128;
    }
    for (component, &axis) in map.indexed_axes.iter().enumerate() {
        if let Some(entry) = at.get_mut(map.index_vector_axis) {
            *entry = component;
        }
        start[axis] = index_array.value(&at).integer();
    }
    start
}

/// An index within a window, as offsets along each axis of an operand of `rank`.
fn offsets(map: &IndexMap, within: &[usize], rank: usize) -> Vec<usize> {
    assemble(rank, &[(&free_axes(rank, &[&map.collapsed_axes, &map.operand_batch_axes]), within)])
}

pub(super) fn gather(gather: &Gather, x: &Array, index_array: &Array, ty: &TensorType) -> Array {
    let (map, rank) = (&gather.map, x.ty.rank());
    let batch_axes = free_axes(ty.rank(), &[&map.window_axes]);
    let sizes = Vec::from_iter(gather.slice_sizes.iter().map(|&size| size.max(1)));
    Array::from_fn(ty, |at| {
        if x.elements.is_empty() {
            return 0;
        }
        let start = window_start(map, index_array, &pick(at, &batch_axes), rank);
        x.get(&clamped(&start, &offsets(map, &pick(at, &map.window_axes), rank), &sizes, x.shape()))
    })
}

/// Windows are taken in order, and one that is partly outside is dropped whole.
pub(super) fn scatter(
    map: &IndexMap,
    operands: &[&Array],
    regions: &mut dyn Regions,
) -> Vec<Array> {
    let (inputs, rest) = operands.split_at(operands.len() / 2);
    let (index_array, updates, shape) = (rest[0], &rest[1..], inputs[0].shape());
    let mut results = Vec::from_iter(inputs.iter().map(|&input| input.clone()));
    let (rank, window) = (updates[0].ty.rank(), pick(updates[0].shape(), &map.window_axes));
    let batch_axes = free_axes(rank, &[&map.window_axes]);
    for batch in indices(&pick(updates[0].shape(), &batch_axes)) {
        let start = window_start(map, index_array, &batch, shape.len());
        let target = |within: Vec<usize>| -> Option<Vec<usize>> {
            let offsets = offsets(map, &within, shape.len());
            let place = |axis: usize| usize::try_from(start[axis] + offsets[axis] as i128).ok();
            (0..shape.len()).map(|axis| place(axis).filter(|&place| place < shape[axis])).collect()
        };
        let Some(targets) = indices(&window).map(target).collect::<Option<Vec<_>>>() else {
            continue;
        };
        for (within, target) in indices(&window).zip(targets) {
            let source = assemble(rank, &[(&batch_axes, &batch), (&map.window_axes, &within)]);
            let old = results.iter().map(|result| result.get(&target));
            let arguments =
                Vec::from_iter(old.chain(updates.iter().map(|update| update.get(&source))));
            for (result, bits) in results.iter_mut().zip(regions.call(0, &arguments)) {
                result.set(&target, bits);
            }
        }
    }
    results
}
