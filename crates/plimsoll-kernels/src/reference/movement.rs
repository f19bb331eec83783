//! Ops that rearrange elements, each as the operand's index for an index of the result.

use plimsoll_ir::op::{PadAxis, SliceAxis};
use plimsoll_tensor::TensorType;

use super::array::{Array, assemble};

pub(super) fn reinterpret(x: &Array, ty: &TensorType) -> Array {
    let (from, to) = (x.ty.dtype().bits() as usize, ty.dtype().bits() as usize);
    if from == to {
        return Array { ty: ty.clone(), elements: x.elements.clone() };
    }
    // All the elements are one stream of bits, from the lowest bit of the first.
    let bit = |at: usize| x.elements[at / from] >> (at % from) & 1;
    let element = |index: usize| (0..to).map(|place| bit(index * to + place) << place).sum();
    Array { ty: ty.clone(), elements: (0..ty.elements()).map(element).collect() }
}

/// Builds a result whose element at an index is that of `x` at `source(axis, index)` on each axis.
fn read(x: &Array, ty: &TensorType, source: impl Fn(usize, &[usize]) -> usize) -> Array {
    Array::from_fn(ty, |at| x.get(&Vec::from_iter((0..x.ty.rank()).map(|axis| source(axis, at)))))
}

pub(super) fn broadcast(x: &Array, axes: &[usize], ty: &TensorType) -> Array {
    read(x, ty, |axis, at| if x.shape()[axis] == 1 { 0 } else { at[axes[axis]] })
}

pub(super) fn transpose(x: &Array, order: &[usize], ty: &TensorType) -> Array {
    Array::from_fn(ty, |at| x.get(&assemble(at.len(), &[(order, at)])))
}

pub(super) fn reverse(x: &Array, axes: &[usize]) -> Array {
    let mirrored = |axis: usize, at: &[usize]| x.shape()[axis] - 1 - at[axis];
    read(x, &x.ty, |axis, at| if axes.contains(&axis) { mirrored(axis, at) } else { at[axis] })
}

pub(super) fn slice(x: &Array, axes: &[SliceAxis], ty: &TensorType) -> Array {
    read(x, ty, |axis, at| axes[axis].start + at[axis] * axes[axis].stride)
}

/// The index in an axis of `size` that ends up at `place` once it is padded, if one does.
pub(super) fn unpadded(place: usize, pad: PadAxis, size: usize) -> Option<usize> {
    let (offset, gap) = (usize::try_from(place as i64 - pad.low).ok()?, pad.interior + 1);
    (offset.is_multiple_of(gap) && offset / gap < size).then_some(offset / gap)
}

pub(super) fn pad(x: &Array, value: &Array, axes: &[PadAxis], ty: &TensorType) -> Array {
    Array::from_fn(ty, |at| {
        let source = (0..at.len()).map(|axis| unpadded(at[axis], axes[axis], x.shape()[axis]));
        source.collect::<Option<Vec<_>>>().map_or(value.get(&[]), |source| x.get(&source))
    })
}

pub(super) fn concatenate(parts: &[&Array], axis: usize, ty: &TensorType) -> Array {
    Array::from_fn(ty, |at| {
        let (mut at, mut part) = (at.to_vec(), 0);
        while at[axis] >= parts[part].shape()[axis] {
            at[axis] -= parts[part].shape()[axis];
            part += 1;
        }
        parts[part].get(&at)
    })
}
