//! Gathers and scatters whose operands are views. Their kernel takes dense tensors, so the op is
//! restated in terms of the tensor beneath each view, which then needs no copy.

use plimsoll_ir::op::{Gather, IndexMap, free_axes};
use plimsoll_ir::{Node, Op};
use plimsoll_tensor::{Dims, Result, TensorType};

use super::Lowering;
use crate::graph::View;

/// Windows of a transposed table are read an element at a time. A copy of the table reads it
/// better, and pays once the result is this part of it.
const PART_WORTH_A_COPY: usize = 4;
/// Fewer updates than this cost nothing to store, and so stay in the form that the IR gives them.
const FEWEST_REPEATED_UPDATES: usize = 1024;

impl Lowering<'_, '_> {
    pub(super) fn gather(
        &mut self,
        gather: &Gather,
        operands: &[View],
        ty: &TensorType,
    ) -> Result<View> {
        let (mut gather, mut shape) = (gather.clone(), Dims::from_slice(ty.shape()));
        let (mut x, mut indices) = (operands[0].clone(), operands[1].clone());
        let Gather { map, slice_sizes } = &mut gather;
        let window = free_axes(x.ty.rank(), &[&map.collapsed_axes, &map.operand_batch_axes]);

        // Along an axis where the table or the indices repeat, so does the result.
        for axis in 0..x.ty.rank() {
            if x.stride(axis) != 0 {
                continue;
            }
            x = x.along(axis, 0, 1, 1);
            slice_sizes[axis] = 1;
            if let Some(at) = map.operand_batch_axes.iter().position(|&batched| batched == axis) {
                map.collapsed_axes.push(map.operand_batch_axes.remove(at));
                map.indices_batch_axes.remove(at);
            }
        }
        map.window_axes.iter().zip(&window).for_each(|(&at, &axis)| shape[at] = slice_sizes[axis]);
        for (axis, at) in counting_axes(map, &indices, ty) {
            if indices.stride(axis) == 0 && !map.indices_batch_axes.contains(&axis) {
                (indices, shape[at]) = (indices.along(axis, 0, 1, 1), 1);
            }
        }

        // A transposed table gives transposed windows.
        let (order, mut back) = (x.layout.order(), Dims::from_iter(0..ty.rank()));
        let is_cheaper = slice_sizes.iter().all(|&size| size == 1)
            || shape.iter().product::<usize>() < x.ty.elements() / PART_WORTH_A_COPY;
        if is_cheaper && x.transpose(&order).is_dense() {
            x = x.transpose(&order);
            let stored = order.iter().filter_map(|axis| window.iter().position(|it| it == axis));
            for (&at, from) in map.window_axes.iter().zip(stored) {
                (shape[at], back[map.window_axes[from]]) = (slice_sizes[window[from]], at);
            }
            *slice_sizes = order.iter().map(|&axis| slice_sizes[axis]).collect();
            let lists =
                [&mut map.collapsed_axes, &mut map.operand_batch_axes, &mut map.indexed_axes];
            for axis in lists.into_iter().flatten() {
                *axis = order.iter().position(|it| it == axis).expect("it is a permutation");
            }
        }
        map.collapsed_axes.sort_unstable();
        let op = Op::Gather(Box::new(gather));
        let indices = self.narrow_indices(indices, &x)?;
        let result = self.general(&op, &[], &[x, indices], &[&ty.with_shape(shape)])?;
        Ok(result[0].transpose(&back).resized(ty.shape()))
    }

    /// Updates that repeat from window to window, as the ones of `bincount` do, are stored once.
    pub(super) fn scatter(
        &mut self,
        node: &Node,
        map: &IndexMap,
        operands: &[View],
    ) -> Result<Option<View>> {
        let [x, indices, updates] = operands else { return Ok(None) };
        let axes = counting_axes(map, indices, &updates.ty);
        if axes.iter().map(|&(_, at)| updates.shape()[at]).product::<usize>()
            < FEWEST_REPEATED_UPDATES
        {
            return Ok(None);
        }
        let repeating = axes.into_iter().filter(|&(_, at)| updates.stride(at) == 0);
        let updates =
            repeating.fold(updates.clone(), |updates, (_, at)| updates.along(at, 0, 1, 1));
        let operands = [x.clone(), self.narrow_indices(indices.clone(), x)?, updates];
        Ok(self.general(node.op(), node.regions(), &operands, &[&x.ty])?.pop())
    }
}

/// The axes that count windows: each one of the indices, with that of the result or the updates.
fn counting_axes(map: &IndexMap, indices: &View, dense: &TensorType) -> Vec<(usize, usize)> {
    let of_indices = free_axes(indices.ty.rank(), &[&[map.index_vector_axis]]);
    of_indices.into_iter().zip(free_axes(dense.rank(), &[&map.window_axes])).collect()
}
