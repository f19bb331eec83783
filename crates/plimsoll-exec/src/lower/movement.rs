//! The rearrangements that have to move elements.

use plimsoll_ir::Op;
use plimsoll_ir::op::PadAxis;
use plimsoll_kernels::{Expr, Layout, Loop};
use plimsoll_tensor::{Dims, Result, TensorType};

use super::Lowering;
use crate::graph::View;

/// Below this many bytes, filling all of a padded tensor costs less than a task for each border.
const BORDERS_FROM_BYTES: usize = 32 << 10;

impl Lowering<'_, '_> {
    /// The same elements, row-major with no gaps.
    pub(super) fn dense(&mut self, view: &View) -> Result<View> {
        if view.is_dense() {
            return Ok(view.clone());
        }
        if !self.is_fused() {
            // Only a constant that repeats one element is not dense here.
            let op = Op::Broadcast { shape: view.shape().into(), axes: Box::default() };
            return Ok(self.general(&op, &[], &[view.with_axes([])], &[&view.ty])?.remove(0));
        }
        let dense = self.temporary(view.ty.clone());
        self.transfer(view, &dense);
        Ok(dense)
    }

    /// Free if strides can express it, which they cannot where it joins axes that are apart in memory.
    pub(super) fn reshape(&mut self, view: &View, shape: &[usize]) -> Result<View> {
        let ty = view.ty.with_shape(shape);
        if let Some(layout) = view.layout.reshaped(view.shape(), shape) {
            return Ok(View { buffer: view.buffer, layout, ty });
        }
        Ok(View { buffer: self.dense_operand(view)?.buffer, layout: Layout::dense(shape), ty })
    }

    /// One loop for each part, which fusion may join to the loop that makes the part.
    pub(super) fn concatenate(&mut self, parts: &[View], axis: usize, ty: &TensorType) -> View {
        let largest = parts.iter().max_by_key(|part| part.distinct()).expect("there is a part");
        let result = self.ordered_temporary(ty.clone(), &largest.layout.order());
        let mut start = 0;
        for part in parts {
            self.transfer(part, &result.clone().along(axis, start, part.shape()[axis], 1));
            start += part.shape()[axis];
        }
        result
    }

    /// Writes `value` around `view`, and between its elements. The result must not be empty.
    ///
    /// A small result is filled whole, and `view` is written over it. A large one gets only its
    /// borders filled, one axis after another, so that no element is written twice:
    ///
    /// ```text
    /// 1 1 1 1 1
    /// 3 x x x 4
    /// 3 x x x 4
    /// 2 2 2 2 2
    /// ```
    pub(super) fn pad(&mut self, view: &View, value: &View, axes: &[PadAxis]) -> View {
        let shape: Dims =
            axes.iter().zip(view.shape()).map(|(pad, &size)| pad.padded(size) as usize).collect();
        let kept = axes.iter().zip(view.shape()).map(|(pad, &size)| Kept::new(pad, size));
        let Some(kept) = kept.collect::<Option<Vec<_>>>() else { return value.resized(&shape) };
        let crop =
            |view: View, (axis, kept): (usize, &Kept)| view.along(axis, kept.first, kept.count, 1);
        let cropped = kept.iter().enumerate().fold(view.clone(), crop);
        if cropped.shape() == &shape[..] {
            return cropped;
        }

        let order = view.layout.order();
        let result = self.ordered_temporary(view.ty.with_shape(&shape), &order);
        let by_borders =
            result.ty.bytes() >= BORDERS_FROM_BYTES && axes.iter().all(|pad| pad.interior == 0);
        if !by_borders {
            self.transfer(value, &result);
        }
        let mut inside = result.clone();
        for axis in order {
            let Kept { place, count, step, .. } = kept[axis];
            for (start, len) in [(0, place), (place + count, shape[axis] - place - count)] {
                if by_borders && len > 0 {
                    self.transfer(value, &inside.clone().along(axis, start, len, 1));
                }
            }
            inside = inside.along(axis, place, count, step);
        }
        self.transfer(&cropped, &inside);
        result
    }

    /// Writes `from`, which may be a scalar, to `to`.
    pub(super) fn transfer(&mut self, from: &View, to: &View) {
        let mut body = Loop { shape: to.shape().into(), ..Loop::default() };
        let value = body.push(Expr::Load(from.resized(to.shape()).access()));
        self.store(body, value, to);
    }
}

/// The elements along one axis that a pad does not crop, and where they go.
#[derive(Clone, Copy)]
struct Kept {
    /// The first of them, in the operand.
    first: usize,
    count: usize,
    /// Where that one goes in the result, and how far apart they are there.
    place: usize,
    step: usize,
}

impl Kept {
    /// `None` if all are cropped.
    fn new(pad: &PadAxis, size: usize) -> Option<Self> {
        let (low, step) = (i128::from(pad.low), pad.interior as i128 + 1);
        // Element `i` goes to `low + i * step`. This is the first that goes to `place` or beyond.
        let first_at =
            |place: i128| (place - low + step - 1).div_euclid(step).clamp(0, size as i128);
        let (first, end) = (first_at(0), first_at(pad.padded(size)));
        (first < end).then_some(Self {
            first: first as usize,
            count: (end - first) as usize,
            place: (low + first * step) as usize,
            step: step as usize,
        })
    }
}
