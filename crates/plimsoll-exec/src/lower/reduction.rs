//! Reductions and pooling, as loops whose sink combines the elements that go to one place.
//!
//! Pooling is a reduction of a sliding view. That view has an axis for the window's position and
//! one for the element within it, and both move along the same axis of the input.

use std::ops::Range;

use plimsoll_ir::op::{BinaryOp, Direction, Elementwise, PadAxis, WindowAxis, free_axes};
use plimsoll_ir::{Idiom, Node};
use plimsoll_kernels::{Expr, Loop, Reduction, Sink};
use plimsoll_tensor::{DType, Dims, Result, TensorType};

use super::Lowering;
use crate::graph::{View, Work};

/// A reduction's op and initial value, and the type that it accumulates in.
type Combiner = (Reduction, DType);

/// A padded copy of a smaller input costs less than the tasks that would avoid it.
const BORDERS_APART_FROM_BYTES: usize = 1 << 20;

/// Windows over an input that is not dilated, and where their results go.
struct Pooling {
    input: View,
    window: Vec<WindowAxis>,
    result: View,
}

impl Pooling {
    /// Those at some `positions` along `axis`, if there are any. Negative padding crops the input.
    fn part(&self, axis: usize, positions: Range<usize>) -> Option<Self> {
        let (mut window, all) = (self.window.clone(), self.result.shape()[axis]);
        let own = &mut window[axis];
        let span = (own.size - 1) * own.window_dilation + 1;
        let spare = own.padding().padded(self.input.shape()[axis]) as usize
            - ((all - 1) * own.stride + span);
        own.pad_low -= (positions.start * own.stride) as i64;
        own.pad_high -= ((all - positions.end) * own.stride + spare) as i64;
        let result = || self.result.clone().along(axis, positions.start, positions.len(), 1);
        (!positions.is_empty()).then(|| Self {
            input: self.input.clone(),
            window,
            result: result(),
        })
    }
}

impl Lowering<'_, '_> {
    pub(super) fn reduce(
        &mut self,
        axes: &[usize],
        idiom: Idiom,
        operands: &[View],
        ty: &TensorType,
    ) -> Result<Option<View>> {
        let Some(combiner) = self.combiner(idiom, operands, ty) else { return Ok(None) };
        let input = &operands[0];
        self.reduce_to(input, combiner, &free_axes(input.ty.rank(), &[axes]), ty).map(Some)
    }

    /// Whether a reduction of values and indices is wanted only for the indices, of many rows. The
    /// general kernel is as good for one row, and it alone keeps the sign of a zero that ties.
    pub(super) fn is_search(&self, node: &Node, operands: &[View]) -> bool {
        let [values, _, _, _] = operands else { return false };
        let best = node.results().at(0);
        let has_rows = !values.is_empty() && self.module.ty(best).elements() > 1;
        self.is_fused() && has_rows && !self.needed.value(best)
    }

    /// `argmax` or `argmin`, as two plain reductions: the extreme, and then the lowest index that
    /// has it. A NaN is the extreme if there is one, and is found by being unequal to itself.
    pub(super) fn search(
        &mut self,
        axes: &[usize],
        idiom: Idiom,
        operands: &[View],
        types: &[&TensorType],
    ) -> Result<Option<[View; 2]>> {
        let (Idiom::Extreme { largest }, [values, indices, first, first_index]) = (idiom, operands)
        else {
            return Ok(None);
        };
        let index_type = types[1].dtype();
        let none: &[u8] = match index_type {
            DType::I32 => &i32::MAX.to_le_bytes(),
            DType::I64 => &i64::MAX.to_le_bytes(),
            _ => return Ok(None),
        };
        let pick = Idiom::Binary(if largest { BinaryOp::Maximum } else { BinaryOp::Minimum });
        let Some(best) = self.reduce(axes, pick, &[values.clone(), first.clone()], types[0])?
        else {
            return Ok(None);
        };
        let none = self.splat(&TensorType::scalar(index_type), none);
        let index_if_best = |this: &mut Self, value: &View, index: &View, best: View| {
            let (flags, ty) = (best.ty.with_dtype(DType::Bool), best.ty.with_dtype(index_type));
            let mut is_best =
                this.elementwise(Direction::Eq.into(), &[value.clone(), best], &flags)?;
            if value.dtype().is_float() {
                let twice = [value.clone(), value.clone()];
                let is_nan = this.elementwise(Direction::Ne.into(), &twice, &flags)?;
                is_best = this.elementwise(BinaryOp::Or.into(), &[is_best, is_nan], &flags)?;
            }
            this.elementwise(Elementwise::Select, &[is_best, index.clone(), none.clone()], &ty)
        };
        let kept = free_axes(values.ty.rank(), &[axes]);
        let found = index_if_best(self, values, indices, best.broadcast(values.shape(), &kept))?;
        let lowest = Idiom::Binary(BinaryOp::Minimum);
        let Some(found) = self.reduce(axes, lowest, &[found, none.clone()], types[1])? else {
            return Ok(None);
        };
        // The initial pair takes part too, and wins in a row of infinities.
        let initial = index_if_best(self, first, first_index, best.clone())?;
        let found = self.elementwise(BinaryOp::Minimum.into(), &[found, initial], types[1])?;
        Ok(Some([best, found]))
    }

    pub(super) fn reduce_window(
        &mut self,
        window: &[WindowAxis],
        idiom: Idiom,
        operands: &[View],
        ty: &TensorType,
    ) -> Result<Option<View>> {
        let input = &operands[0];
        let padded =
            || window.iter().zip(input.shape()).map(|(axis, &size)| axis.padding().padded(size));
        // JAX writes `cumsum` as a window as long as its axis. A loop would take quadratic time over
        // that, and the general kernel takes linear time. It also stores no padding, which matters
        // where the padded input would be many times the size of the real one.
        let is_cumulative = |(axis, &size): (&WindowAxis, &usize)| {
            size > 4 && axis.size >= size && axis.positions(size) >= size as i128
        };
        let is_sparse = padded().fold(1, i128::saturating_mul) > 16 * input.ty.elements() as i128;
        if is_sparse || window.iter().zip(input.shape()).any(is_cumulative) {
            return Ok(None);
        }
        let Some(combiner) = self.combiner(idiom, operands, ty) else { return Ok(None) };
        // The loop pads with the initial value, and a window must take no notice of its padding.
        let is_padded = window.iter().any(|axis| axis.padding() != PadAxis::default());
        if is_padded && !self.is_harmless_twice(combiner.0.op(), &operands[1]) {
            return Ok(None);
        }
        let is_plain =
            |axis: &WindowAxis| axis.base_dilation == 1 && axis.pad_low.min(axis.pad_high) >= 0;
        if input.ty.bytes() < BORDERS_APART_FROM_BYTES || !is_padded || !window.iter().all(is_plain)
        {
            return self.reduce_windows(input, &operands[1], window, combiner, ty).map(Some);
        }

        // Only the windows at the borders reach into the padding. They are done by themselves, an
        // axis at a time, so that no padded copy of the whole input is made.
        let result = self.ordered_temporary(ty.clone(), &input.layout.order());
        let mut inside =
            Pooling { input: input.clone(), window: window.into(), result: result.clone() };
        let mut parts = Vec::new();
        for (at, axis) in window.iter().enumerate() {
            let positions = ty.shape()[at];
            let first = (axis.pad_low as usize).div_ceil(axis.stride).min(positions);
            let end = WindowAxis { pad_high: 0, ..*axis }.positions(input.shape()[at]) as usize;
            if first < end {
                parts.extend([inside.part(at, 0..first), inside.part(at, end..positions)]);
                inside = inside.part(at, first..end).expect("it has positions");
            }
        }
        for Pooling { input, window, result } in parts.into_iter().flatten().chain([inside]) {
            let part = self.reduce_windows(&input, &operands[1], &window, combiner, &result.ty)?;
            self.transfer(&part, &result);
        }
        Ok(Some(result))
    }

    /// Whether a reduction by `op` gives the same, however often it takes in `initial`.
    fn is_harmless_twice(&self, op: BinaryOp, initial: &View) -> bool {
        let (Some(bytes), dtype) = (self.known_element(initial), initial.dtype()) else {
            return false;
        };
        match op {
            BinaryOp::Maximum | BinaryOp::Minimum | BinaryOp::And | BinaryOp::Or => true,
            BinaryOp::Add | BinaryOp::Xor => bytes.iter().all(|&byte| byte == 0),
            BinaryOp::Multiply => dtype.is_float() && dtype.read_float(bytes) == 1.0,
            _ => false,
        }
    }

    /// Reduces the windows of `input`, once that is padded with `initial`.
    fn reduce_windows(
        &mut self,
        input: &View,
        initial: &View,
        window: &[WindowAxis],
        combiner: Combiner,
        ty: &TensorType,
    ) -> Result<View> {
        let padding: Vec<_> = window.iter().map(WindowAxis::padding).collect();
        let padded = self.pad(input, initial, &padding);
        let step = |axis: usize, by: usize| padded.stride(axis).wrapping_mul(by as isize);
        let axes = window.iter().enumerate();
        let positions = axes.clone().map(|(at, axis)| (ty.shape()[at], step(at, axis.stride)));
        let taps = axes.map(|(at, axis)| (axis.size, step(at, axis.window_dilation)));
        let windows = padded.with_axes(positions.chain(taps));
        self.reduce_to(&windows, combiner, &(0..ty.rank()).collect::<Dims>(), ty)
    }

    /// The sum of all the elements of `view`, which are `f32` or `f64`.
    pub(super) fn sum_all(&mut self, view: &View) -> Result<View> {
        let reduction = sum(view.dtype()).expect("floats have a fused sum");
        self.reduce_to(view, (reduction, view.dtype()), &[], &TensorType::scalar(view.dtype()))
    }

    /// `None` unless the region is one op that a fused loop can reduce by, from a known value.
    fn combiner(&self, idiom: Idiom, operands: &[View], ty: &TensorType) -> Option<Combiner> {
        let (Idiom::Binary(op), [input, initial]) = (idiom, operands) else { return None };
        let initial = self.known_element(initial).filter(|_| input.dtype() == ty.dtype())?;
        let (dtype, wide) = (ty.dtype(), ty.dtype().compute_type());
        if let Some(reduction) = Reduction::new(op, dtype, initial) {
            return Some((reduction, dtype));
        }
        if dtype.is_integer() && dtype.width() < 8 {
            // A wider integer keeps the order of these, and the low bits of their sum.
            let wide = if dtype.width() < 4 { DType::I32 } else { DType::I64 };
            let is_negative = dtype.is_signed() && initial[dtype.width() - 1] >= 0x80;
            let mut widened = [if is_negative { 0xFF } else { 0 }; 8];
            widened[..dtype.width()].copy_from_slice(initial);
            return Some((Reduction::new(op, wide, &widened[..wide.width()])?, wide));
        }
        if dtype == wide {
            return None;
        }
        // A narrow float accumulates in a wide one, and is rounded once at the end.
        let widened = wide.float_bits(dtype.read_float(initial)).to_le_bytes();
        Some((Reduction::new(op, wide, &widened[..wide.width()])?, wide))
    }

    /// Reduces all the axes of `input` but `kept`.
    fn reduce_to(
        &mut self,
        input: &View,
        (reduction, dtype): Combiner,
        kept: &[usize],
        ty: &TensorType,
    ) -> Result<View> {
        let order = input.transpose(kept).layout.order();
        let result = self.ordered_temporary(ty.with_dtype(dtype), &order);
        let mut body = Loop { shape: input.shape().into(), ..Loop::default() };
        let element = body.push(Expr::Load(input.access()));
        let value = body.convert(element, input.dtype(), dtype);
        let to = result.broadcast(input.shape(), kept).access();
        body.sinks.push(Sink { value, to, reduction: Some(reduction) });
        self.emit(Work::Loop(Box::new(body)));
        self.convert(&result, ty.dtype())
    }
}

/// The reduction that sums `dtype` from zero.
pub(super) fn sum(dtype: DType) -> Option<Reduction> {
    Reduction::new(BinaryOp::Add, dtype, &[0; 16][..dtype.width()])
}
