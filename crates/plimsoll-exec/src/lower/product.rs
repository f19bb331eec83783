//! Dot products, as contractions.

use plimsoll_ir::ValueId;
use plimsoll_ir::op::{BinaryOp, DotGeneral, free_axes};
use plimsoll_kernels::{Axis, Contraction, Expr, Loop, Sink};
use plimsoll_tensor::{DType, Dims, Result};
use smallvec::smallvec;

use super::reduction::sum;
use super::{Lowering, View};
use crate::graph::{Home, Mode, Work};

/// The type in which tuned kernels sum products of `operands` for `result`, if they do.
pub(super) fn working_dtype(operands: DType, result: DType) -> Option<DType> {
    match (operands, result) {
        (DType::I8 | DType::U8 | DType::I16 | DType::I32, DType::I32) => Some(DType::I32),
        _ if !operands.is_float() || !result.is_float() => None,
        (DType::F64, _) | (_, DType::F64) => Some(DType::F64),
        _ => Some(DType::F32),
    }
}

impl Lowering<'_> {
    pub(super) fn dot(
        &mut self,
        dot: &DotGeneral,
        operands: &[View],
        value: ValueId,
    ) -> Result<Option<View>> {
        let ty = self.module.ty(value);
        let Some(dtype) = working_dtype(operands[0].dtype(), ty.dtype()) else { return Ok(None) };
        let (left, right) = (self.factor(&operands[0], dtype)?, self.factor(&operands[1], dtype)?);
        // A product cannot vectorise along a batch axis.
        let ends_in_matrix = |order: &&Dims| {
            let last = order.iter().rev().find(|&&axis| ty.shape()[axis] > 1);
            last.is_none_or(|&axis| axis >= dot.batch[0].len())
        };
        let order = self.needed.order(value).filter(ends_in_matrix).cloned();
        let order = order.unwrap_or_else(|| (0..ty.rank()).collect());
        let result = self.ordered_buffer(ty.with_dtype(dtype), &order);

        let paired = |[ours, theirs]: &[Dims; 2]| -> Vec<_> {
            let pairs = ours.iter().zip(theirs);
            pairs.map(|(&a, &b)| (left.shape()[a], left.stride(a), right.stride(b))).collect()
        };
        let free = |side: usize, view: &View| {
            free_axes(view.ty.rank(), &[&dot.batch[side], &dot.contracting[side]])
        };
        let rows =
            free(0, &left).into_iter().map(|axis| (left.shape()[axis], left.stride(axis), 0));
        let columns =
            free(1, &right).into_iter().map(|axis| (right.shape()[axis], 0, right.stride(axis)));
        let axes = paired(&dot.batch)
            .into_iter()
            .chain(rows)
            .chain(columns)
            .chain(paired(&dot.contracting));
        let in_result = result.layout.strides.iter().copied().chain(std::iter::repeat(0));
        let axes = axes.zip(in_result).map(|((size, a, b), c)| Axis { size, strides: [a, b, c] });
        self.contract(axes.collect(), [&left, &right, &result]);
        self.convert(&result, ty.dtype()).map(Some)
    }

    /// An operand in a type that a contraction in `dtype` reads.
    pub(super) fn factor(&mut self, view: &View, dtype: DType) -> Result<View> {
        let is_weight = !self.graph.buffers[view.buffer].home.is_in_arena();
        match (self.narrow_twins.get(&view.buffer), view.dtype(), dtype) {
            (Some(&(buffer, half)), DType::F32, DType::F32) => {
                Ok(View { buffer, layout: view.layout.clone(), ty: view.ty.with_dtype(half) })
            }
            (_, DType::F16 | DType::BF16, DType::F32) if is_weight => Ok(view.clone()),
            (_, _, DType::I32) => Ok(view.clone()),
            _ => self.convert(view, dtype),
        }
    }

    /// Emits the contraction of two factors into a result, from the first element of each.
    pub(super) fn contract(&mut self, mut axes: Vec<Axis>, tensors: [&View; 3]) {
        axes.retain(|axis| axis.size > 1);
        let contraction = Contraction {
            axes,
            buffers: tensors.map(|view| view.buffer),
            dtypes: tensors.map(View::dtype),
            offsets: tensors.map(|view| view.layout.offset),
        };
        if tensors[2].dtype().is_float() && contraction.suits_product() {
            let modes = [Mode::Read, Mode::Read, Mode::Write];
            let [a, b, c] = [0, 1, 2].map(|at| self.graph.whole(tensors[at].buffer, modes[at]));
            self.emit(Work::Contraction(Box::new(contraction)), smallvec![a, b, c]);
        } else {
            self.multiply_and_fold(&contraction, tensors[2]);
        }
    }

    fn multiply_and_fold(&mut self, contraction: &Contraction, result: &View) {
        let mut body = Loop { shape: contraction.shape(), ..Loop::default() };
        let factors = [0, 1].map(|tensor| {
            let element = body.push(Expr::Load(contraction.access(tensor)));
            body.convert(element, contraction.dtypes[tensor], result.dtype())
        });
        let value = body.apply(BinaryOp::Multiply.into(), result.dtype(), &factors);
        let axes = contraction.axes.iter();
        let result = result.with_axes(axes.map(|axis| (axis.size, axis.strides[2])));
        let kept: Dims = (0..body.shape.len()).filter(|&axis| result.stride(axis) != 0).collect();
        if kept.len() == body.shape.len() {
            // Even a sum of one term starts from zero, and so is never the negative one.
            let zero = self.zero(&result).resized(&body.shape);
            let zero = body.push(Expr::Load(zero.access()));
            let sum = body.apply(BinaryOp::Add.into(), result.dtype(), &[value, zero]);
            return self.store(body, sum, &result);
        }
        // A fold fills a whole buffer, and one phase of a convolution does not.
        let part = result.transpose(&kept);
        let is_whole = part.ty.bytes() == self.graph.bytes(part.buffer);
        let sums = if is_whole { part.clone() } else { self.buffer(part.ty.clone(), Home::Arena) };
        let to = sums.broadcast(&body.shape, &kept).access();
        body.sinks.push(Sink { value, to, reduction: sum(result.dtype()) });
        self.emit_loop(body);
        if !is_whole {
            self.transfer(&sums, &part);
        }
    }
}
