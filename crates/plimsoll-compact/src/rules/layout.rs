//! Identities of the ops that only move elements. The result is never empty here.

use plimsoll_ir::op::{Literal, PadAxis, SliceAxis};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::Dims;

use super::{Replacement, Site};

/// Past this many parts, looking through a concatenation for each slice of it would be quadratic.
const MAX_PARTS: usize = 64;

pub(super) fn simplify(op: &Op, site: &Site<'_>) -> Option<Replacement> {
    let &x = site.operands.first()?;
    if is_identity(op, x, site) {
        return Some(Replacement::Value(x));
    }
    of_constant(op, x, site).or_else(|| match op {
        Op::Concatenate { .. } => without_empty_parts(op, site),
        Op::DynamicSlice(sizes) => at_constant_starts(sizes, x, site),
        Op::DynamicUpdateSlice => {
            let update = site.operands[1];
            (site.module.ty(update) == site.ty).then_some(Replacement::Value(update))
        }
        Op::Slice(axes) => part_of_concatenation(axes, x, site).or_else(|| compose(op, x, site)),
        _ => compose(op, x, site),
    })
}

fn is_identity(op: &Op, x: ValueId, site: &Site<'_>) -> bool {
    let keeps_type = site.module.ty(x) == site.ty;
    match op {
        Op::Reshape(_)
        | Op::Bitcast(_)
        | Op::Slice(_)
        | Op::DynamicSlice(_)
        | Op::Concatenate { .. } => keeps_type,
        Op::Broadcast { axes, .. } => keeps_type && axes.is_sorted(),
        Op::Transpose(permutation) => permutation.is_sorted(),
        Op::Reverse(axes) => axes.iter().all(|&axis| site.ty.shape()[axis] == 1),
        Op::Pad(axes) => axes.iter().all(|axis| *axis == PadAxis::default()),
        _ => false,
    }
}

/// The result, if it is a constant that takes no new memory.
fn of_constant(op: &Op, x: ValueId, site: &Site<'_>) -> Option<Replacement> {
    let literal = site.module.literal(x)?;
    if let Some(blob) = literal.blob() {
        let is_same_size = literal.ty().bytes() == site.ty.bytes();
        let keeps_bytes = matches!(op, Op::Reshape(_) | Op::Bitcast(_)) && is_same_size;
        let shared = keeps_bytes.then(|| blob.clone())?;
        return Literal::dense(site.ty.clone(), shared).ok().map(Replacement::Constant);
    }
    let sources = match op {
        Op::Broadcast { .. }
        | Op::Reshape(_)
        | Op::Transpose(_)
        | Op::Reverse(_)
        | Op::Slice(_)
        | Op::DynamicSlice(_) => &site.operands[..1],
        Op::Bitcast(to) if to.bits() == literal.ty().dtype().bits() => site.operands,
        Op::Pad(_) | Op::Concatenate { .. } => site.operands,
        Op::DynamicUpdateSlice => &site.operands[..2],
        _ => return None,
    };
    let element = literal.element(0);
    let is_uniform = sources.iter().all(|&source| site.splat(source) == Some(element));
    is_uniform.then(|| Replacement::splat(site.ty.clone(), element))?
}

/// One op that does the work of `op` and of the op before it.
fn compose(op: &Op, operand: ValueId, site: &Site<'_>) -> Option<Replacement> {
    let (first, x) = site.unary_producer(operand)?;
    let broadcast = |axes: Box<[usize]>| Op::Broadcast { shape: site.ty.shape().into(), axes };
    let both = match (first, op) {
        (Op::Reshape(_), Op::Reshape(_)) => op.clone(),
        (Op::Broadcast { axes, .. }, Op::Reshape(_))
            if axes.is_sorted() && site.module.ty(x).elements() == site.ty.elements() =>
        {
            op.clone()
        }
        (Op::Broadcast { axes, .. }, Op::Reshape(_) | Op::Slice(_) | Op::DynamicSlice(_))
            if axes.is_empty() =>
        {
            broadcast(Box::default())
        }
        (Op::Broadcast { axes: inner, .. }, Op::Broadcast { axes: outer, .. }) => {
            broadcast(inner.iter().map(|&axis| outer[axis]).collect())
        }
        (Op::Broadcast { axes, .. }, Op::Transpose(permutation)) => {
            let moved = axes.iter().map(|axis| permutation.iter().position(|from| from == axis));
            broadcast(moved.collect::<Option<Box<_>>>().filter(|axes| axes.is_sorted())?)
        }
        (Op::Transpose(inner), Op::Transpose(outer)) => {
            Op::Transpose(outer.iter().map(|&axis| inner[axis]).collect())
        }
        (Op::Reverse(inner), Op::Reverse(outer)) => {
            let is_reversed = |axis: &usize| inner.contains(axis) != outer.contains(axis);
            Op::Reverse((0..site.ty.rank()).filter(is_reversed).collect())
        }
        (Op::Slice(inner), Op::Slice(outer)) => {
            Op::Slice(inner.iter().zip(outer).map(|(a, b)| slice_of_slice(a, b)).collect())
        }
        _ => return None,
    };
    Some(Replacement::apply(both, &[x]))
}

fn slice_of_slice(inner: &SliceAxis, outer: &SliceAxis) -> SliceAxis {
    let steps = (outer.limit - outer.start - 1) / outer.stride;
    let start = inner.start + outer.start * inner.stride;
    // With one element left the strides mean nothing, and their product could overflow.
    let stride = if steps == 0 { 1 } else { inner.stride * outer.stride };
    SliceAxis { start, limit: start + steps * stride + 1, stride }
}

fn part_of_concatenation(
    axes: &[SliceAxis],
    whole: ValueId,
    site: &Site<'_>,
) -> Option<Replacement> {
    let node = site.module.producer(whole).filter(|node| node.operands().len() <= MAX_PARTS)?;
    let &Op::Concatenate { axis } = node.op() else { return None };
    let is_dense = axes.iter().all(|axis| axis.stride == 1);
    let mut start = 0;
    node.operands().iter().find_map(|&part| {
        let ty = site.module.ty(part);
        let is_part = is_dense && start == axes[axis].start && ty == site.ty;
        start += ty.shape()[axis];
        is_part.then_some(Replacement::Value(part))
    })
}

fn without_empty_parts(op: &Op, site: &Site<'_>) -> Option<Replacement> {
    let is_empty = |&part: &ValueId| site.module.ty(part).elements() == 0;
    site.operands.iter().any(is_empty).then(|| {
        let parts = site.operands.iter().filter(|part| !is_empty(part));
        Replacement::Apply(op.clone(), parts.copied().map(Replacement::Value).collect())
    })
}

fn at_constant_starts(sizes: &Dims, x: ValueId, site: &Site<'_>) -> Option<Replacement> {
    let axis = |((&start, &size), &whole): ((&ValueId, &usize), &usize)| {
        let start = site.module.literal(start)?.integer(0)?.clamp(0, (whole - size) as i128);
        Some(SliceAxis { start: start as usize, limit: start as usize + size, stride: 1 })
    };
    let axes = site.operands[1..].iter().zip(sizes).zip(site.module.ty(x).shape()).map(axis);
    match axes.collect() {
        Some(axes) => Some(Replacement::apply(Op::Slice(axes), &[x])),
        None => compose(&Op::DynamicSlice(sizes.clone()), x, site),
    }
}
