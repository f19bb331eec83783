//! Reductions and sorts. Elements are combined one after another, in index order.

use std::cmp::Reverse;

use plimsoll_ir::op::{WindowAxis, free_axes};
use plimsoll_tensor::TensorType;

use super::Regions;
use super::array::{Array, Bits, Value, assemble, indices, pick};
use super::elementwise::total_order_key;
use super::movement::unpadded;

/// For `(inputs…, initial values…)`, where `terms` lists the indices that make up each result.
fn combine(
    operands: &[&Array],
    types: &[TensorType],
    regions: &mut dyn Regions,
    terms: impl Fn(&[usize]) -> Vec<Vec<usize>>,
) -> Vec<Array> {
    let ((inputs, initial), dtype) = (operands.split_at(types.len()), types[0].dtype());
    if regions.is_sum(0) && dtype.real_part().is_float() {
        return vec![Array::from_values(&types[0], |at| {
            let terms = terms(at).into_iter().map(|term| inputs[0].value(&term).complex());
            Value::Complex(terms.fold(initial[0].value(&[]).complex(), |sum, term| sum + term))
        })];
    }
    let mut results = Vec::from_iter(types.iter().map(|ty| Array::from_fn(ty, |_| 0)));
    for at in indices(types[0].shape()) {
        let mut so_far = Vec::from_iter(initial.iter().map(|initial| initial.get(&[])));
        for term in terms(&at) {
            so_far.extend(inputs.iter().map(|input| input.get(&term)));
            so_far = regions.call(0, &so_far);
        }
        results.iter_mut().zip(so_far).for_each(|(result, bits)| result.set(&at, bits));
    }
    results
}

pub(super) fn reduce(
    axes: &[usize],
    operands: &[&Array],
    types: &[TensorType],
    regions: &mut dyn Regions,
) -> Vec<Array> {
    let shape = operands[0].shape();
    let kept = free_axes(shape.len(), &[axes]);
    let reduced = free_axes(shape.len(), &[&kept]);
    combine(operands, types, regions, |at| {
        let term = |within: Vec<usize>| assemble(shape.len(), &[(&kept, at), (&reduced, &within)]);
        indices(&pick(shape, &reduced)).map(term).collect()
    })
}

/// The index that `tap` of window `at` is on, unless that is padding or a hole.
pub(super) fn under_tap(
    window: &[WindowAxis],
    shape: &[usize],
    at: &[usize],
    tap: &[usize],
) -> Option<Vec<usize>> {
    let along = |(axis, window): (usize, &WindowAxis)| {
        let place = at[axis] * window.stride + tap[axis] * window.window_dilation;
        unpadded(place, window.padding(), shape[axis])
    };
    window.iter().enumerate().map(along).collect()
}

fn under_window(window: &[WindowAxis], shape: &[usize], at: &[usize]) -> Vec<Vec<usize>> {
    let sizes = Vec::from_iter(window.iter().map(|axis| axis.size));
    indices(&sizes).filter_map(|tap| under_tap(window, shape, at, &tap)).collect()
}

pub(super) fn windows(
    window: &[WindowAxis],
    operands: &[&Array],
    types: &[TensorType],
    regions: &mut dyn Regions,
) -> Vec<Array> {
    combine(operands, types, regions, |at| under_window(window, operands[0].shape(), at))
}

pub(super) fn select_and_scatter(
    window: &[WindowAxis],
    operands: &[&Array],
    regions: &mut dyn Regions,
) -> Array {
    let (x, source) = (operands[0], operands[1]);
    let mut result = Array::from_fn(&x.ty, |_| operands[2].get(&[]));
    for at in indices(source.shape()) {
        let choose = |kept: Vec<usize>, next: Vec<usize>| {
            if regions.call(0, &[x.get(&kept), x.get(&next)]) == [0] { next } else { kept }
        };
        if let Some(chosen) = under_window(window, x.shape(), &at).into_iter().reduce(choose) {
            result.set(&chosen, regions.call(1, &[result.get(&chosen), source.get(&at)])[0]);
        }
    }
    result
}

/// An insertion sort, which finds each element's place by bisection, after any that tie with it.
pub(super) fn sort(axis: usize, inputs: &[&Array], regions: &mut dyn Regions) -> Vec<Array> {
    let (shape, others) = (inputs[0].shape(), free_axes(inputs[0].ty.rank(), &[&[axis]]));
    let mut results = Vec::from_iter(inputs.iter().map(|&input| input.clone()));
    for row in indices(&pick(shape, &others)) {
        let at = |i: usize| assemble(shape.len(), &[(&others, &row), (&[axis], &[i])]);
        let mut order: Vec<usize> = Vec::new();
        for next in 0..shape[axis] {
            let place = order.partition_point(|&other| {
                let pair = |input: &&Array| [input.get(&at(next)), input.get(&at(other))];
                regions.call(0, &Vec::from_iter(inputs.iter().flat_map(pair))) == [0]
            });
            order.insert(place, next);
        }
        for (result, input) in results.iter_mut().zip(inputs) {
            order
                .iter()
                .enumerate()
                .for_each(|(to, &from)| result.set(&at(to), input.get(&at(from))));
        }
    }
    results
}

pub(super) fn top_k(x: &Array, types: &[TensorType]) -> Vec<Array> {
    let (len, k) = (x.shape()[x.ty.rank() - 1], types[0].shape()[x.ty.rank() - 1]);
    let (mut values, mut places) = (Vec::new(), Vec::new());
    for row in x.elements.chunks(len.max(1)) {
        let mut order = Vec::from_iter(0..len);
        order.sort_by_key(|&i| Reverse(total_order_key(x.ty.dtype(), row[i])));
        values.extend(order[..k].iter().map(|&i| row[i]));
        places.extend(order[..k].iter().map(|&i| i as Bits));
    }
    let array = |(ty, elements): (&TensorType, _)| Array { ty: ty.clone(), elements };
    types.iter().zip([values, places]).map(array).collect()
}
