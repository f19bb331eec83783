//! `dot_general`, as a product task.
//!
//! A product runs over one index space, in which each of its three tensors has strides. Those say
//! what part an index plays. In `c[b, i, j] += x[b, i, k] * y[b, k, j]`, `b` moves all three, `i` and
//! `j` leave one factor still, and `k` leaves the result still and so is summed over.

use plimsoll_ir::ValueId;
use plimsoll_ir::op::{BinaryOp, DotGeneral, free_axes};
use plimsoll_kernels::{Axis, Expr, Loop, Sink};
use plimsoll_tensor::{DType, Dims, Result};

use super::Lowering;
use super::reduction::sum;
use crate::graph::{ProductTask, StorageClass, View, Work};

/// The type in which tuned kernels sum products of `operands` for `result`, if they do.
pub(super) fn working_dtype(operands: DType, result: DType) -> Option<DType> {
    match (operands, result) {
        (DType::I8 | DType::U8 | DType::I16 | DType::I32, DType::I32) => Some(DType::I32),
        _ if !operands.is_float() || !result.is_float() => None,
        (DType::F64, _) | (_, DType::F64) => Some(DType::F64),
        _ => Some(DType::F32),
    }
}

/// Whether a product in `f32` can read a factor of this type, and widen it as it goes. Any other
/// type is converted first.
pub(super) fn is_widened_by_products(dtype: DType) -> bool {
    matches!(dtype, DType::F16 | DType::BF16)
}

impl Lowering<'_, '_> {
    pub(super) fn dot(
        &mut self,
        dot: &DotGeneral,
        operands: &[View],
        value: ValueId,
    ) -> Result<Option<View>> {
        let ty = self.module.ty(value);
        let Some(dtype) = working_dtype(operands[0].dtype(), ty.dtype()) else { return Ok(None) };
        let (left, right) = (self.factor(&operands[0], dtype)?, self.factor(&operands[1], dtype)?);
        // If the result is only transposed, it is written in that order and the transpose is free.
        // But not if that puts a batch axis innermost, where the kernel cannot use vectors.
        let ends_in_matrix = |order: &&Dims| {
            let last = order.iter().rev().find(|&&axis| ty.shape()[axis] > 1);
            last.is_none_or(|&axis| axis >= dot.batch[0].len())
        };
        let order = self.needed.order(value).filter(ends_in_matrix).cloned();
        let order = order.unwrap_or_else(|| (0..ty.rank()).collect());
        let result = self.ordered_temporary(ty.with_dtype(dtype), &order);

        // The indices, in the order of the result: batch, rows, columns, and then those summed over.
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

    /// Whether `view` is of a constant or an argument, and so is in memory whatever the plan does.
    pub(super) fn is_weight(&self, view: &View) -> bool {
        let class = &self.graph.buffers[view.buffer].class;
        matches!(class, StorageClass::Constant(_) | StorageClass::Argument { .. })
    }

    /// An operand in a type that a product in `dtype` reads. A half-width weight stays as it is,
    /// since a widened copy would take twice its memory again.
    pub(super) fn factor(&mut self, view: &View, dtype: DType) -> Result<View> {
        let is_external = self.graph.buffers[view.buffer].class.is_external();
        match (self.narrow_twins.get(&view.buffer), view.dtype(), dtype) {
            (Some(&(buffer, narrow)), DType::F32, DType::F32) => {
                Ok(View { buffer, layout: view.layout.clone(), ty: view.ty.with_dtype(narrow) })
            }
            (_, narrow, DType::F32) if is_external && is_widened_by_products(narrow) => {
                Ok(view.clone())
            }
            // Integers are multiplied in a fused loop, which converts them as it loads them.
            (_, _, DType::I32) => Ok(view.clone()),
            _ => self.convert(view, dtype),
        }
    }

    /// Emits the sums of products of two factors into a result, from the first element of each.
    pub(super) fn contract(&mut self, mut axes: Vec<Axis>, tensors: [&View; 3]) {
        axes.retain(|axis| axis.size > 1);
        let over_axes = |at: usize| {
            tensors[at].with_axes(axes.iter().map(|axis| (axis.size, axis.strides[at])))
        };
        let product =
            ProductTask { factors: [0, 1].map(over_axes), result: over_axes(2), packed: None };
        if product.result.dtype().is_float() && product.contraction().suits_product() {
            self.emit(Work::Product(Box::new(product)));
        } else {
            self.multiply_and_reduce(&product);
        }
    }

    /// The same sums by a fused loop, for integers and for batches of tiny matrices.
    fn multiply_and_reduce(&mut self, ProductTask { factors, result, .. }: &ProductTask) {
        let mut body = Loop { shape: result.shape().into(), ..Loop::default() };
        let factors = factors.each_ref().map(|factor| {
            let element = body.push(Expr::Load(factor.access()));
            body.convert(element, factor.dtype(), result.dtype())
        });
        let value = body.apply(BinaryOp::Multiply.into(), result.dtype(), &factors);
        let kept: Dims = (0..body.shape.len()).filter(|&axis| result.stride(axis) != 0).collect();
        if kept.len() == body.shape.len() {
            // Even a sum of one term starts from +0, and so is never -0.
            let zero = self.zero(result.dtype()).resized(&body.shape);
            let zero = body.push(Expr::Load(zero.access()));
            let sum = body.apply(BinaryOp::Add.into(), result.dtype(), &[value, zero]);
            return self.store(body, sum, result);
        }
        // A reduction must fill a whole buffer, and one phase of a convolution does not.
        let part = result.transpose(&kept);
        let is_whole = part.ty.bytes() == self.graph.bytes(part.buffer);
        let sums = if is_whole { part.clone() } else { self.temporary(part.ty.clone()) };
        let to = sums.broadcast(&body.shape, &kept).access();
        body.sinks.push(Sink { value, to, reduction: sum(result.dtype()) });
        self.emit(Work::Loop(Box::new(body)));
        if !is_whole {
            self.transfer(&sums, &part);
        }
    }
}
