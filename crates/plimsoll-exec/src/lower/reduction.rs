//! Reductions and pooling, as loops that fold.

use plimsoll_ir::Idiom;
use plimsoll_ir::op::{BinaryOp, WindowAxis, free_axes};
use plimsoll_kernels::{Expr, Loop, Reduction, Sink};
use plimsoll_tensor::{DType, Dims, Result, TensorType, bf16, f16};

use super::{Lowering, View};

impl Lowering<'_> {
    pub(super) fn reduce(
        &mut self,
        axes: &[usize],
        idiom: Idiom,
        operands: &[View],
        ty: &TensorType,
    ) -> Result<Option<View>> {
        let Some(fold) = self.fold_of(idiom, operands, ty) else { return Ok(None) };
        let input = &operands[0];
        self.fold(input, fold, &free_axes(input.ty.rank(), &[axes]), ty).map(Some)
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
        // A general kernel runs a cumulative window in linear time, and pads without copying.
        let is_cumulative = |(axis, &size): (&WindowAxis, &usize)| {
            size > 4 && axis.size >= size && axis.positions(size) >= size as i128
        };
        let is_sparse = padded().fold(1, i128::saturating_mul) > 16 * input.ty.elements() as i128;
        if is_sparse || window.iter().zip(input.shape()).any(is_cumulative) {
            return Ok(None);
        }
        let Some(fold) = self.fold_of(idiom, operands, ty) else { return Ok(None) };
        let padding: Vec<_> = window.iter().map(WindowAxis::padding).collect();
        let padded = self.pad(input, &operands[1], &padding);
        let step = |axis: usize, by: usize| padded.stride(axis).wrapping_mul(by as isize);
        let axes = window.iter().enumerate();
        let positions = axes.clone().map(|(at, axis)| (ty.shape()[at], step(at, axis.stride)));
        let taps = axes.map(|(at, axis)| (axis.size, step(at, axis.window_dilation)));
        let windows = padded.with_axes(positions.chain(taps));
        self.fold(&windows, fold, &(0..ty.rank()).collect::<Dims>(), ty).map(Some)
    }

    /// The fold, and the type that it works in.
    fn fold_of(
        &self,
        idiom: Idiom,
        operands: &[View],
        ty: &TensorType,
    ) -> Option<(Reduction, DType)> {
        let (Idiom::Binary(op), [input, initial]) = (idiom, operands) else { return None };
        let initial = self.known_element(initial).filter(|_| input.dtype() == ty.dtype())?;
        let widened = match ty.dtype() {
            DType::F16 => bytemuck::pod_read_unaligned::<f16>(initial).to_f32(),
            DType::BF16 => bytemuck::pod_read_unaligned::<bf16>(initial).to_f32(),
            dtype => return Some((Reduction::new(op, dtype, initial)?, dtype)),
        };
        Some((Reduction::new(op, DType::F32, &widened.to_ne_bytes())?, DType::F32))
    }

    /// Folds all the axes of `input` but `kept`.
    fn fold(
        &mut self,
        input: &View,
        (fold, dtype): (Reduction, DType),
        kept: &[usize],
        ty: &TensorType,
    ) -> Result<View> {
        let order = input.transpose(kept).layout.order();
        let result = self.ordered_buffer(ty.with_dtype(dtype), &order);
        let mut body = Loop { shape: input.shape().into(), ..Loop::default() };
        let element = body.push(Expr::Load(input.access()));
        let value = body.convert(element, input.dtype(), dtype);
        let to = result.broadcast(input.shape(), kept).access();
        body.sinks.push(Sink { value, to, reduction: Some(fold) });
        self.emit_loop(body);
        self.convert(&result, ty.dtype())
    }
}

/// The fold that sums `dtype` from zero.
pub(super) fn sum(dtype: DType) -> Option<Reduction> {
    Reduction::new(BinaryOp::Add, dtype, &[0; 16][..dtype.width()])
}
