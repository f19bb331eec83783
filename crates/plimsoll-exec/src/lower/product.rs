//! `dot_general`, as a product task.
//!
//! A product runs over one index space, in which each of its three tensors has strides. Those say
//! what part an index plays. In `c[b, i, j] += x[b, i, k] * y[b, k, j]`, `b` moves all three, `i` and
//! `j` leave one factor still, and `k` leaves the result still and so is summed over.

use plimsoll_ir::op::{BinaryOp, DotGeneral, Elementwise, free_axes};
use plimsoll_ir::{Node, Op, ValueId};
use plimsoll_kernels::{Axis, Expr, Loop, Sink};
use plimsoll_tensor::{DType, Dims, Result};

use super::Lowering;
use super::reduction::sum;
use crate::graph::{ProductTask, StorageClass, View, Work};

/// The type in which tuned kernels sum products of `operands` for `result`, if they do.
pub(super) fn working_dtype(operands: DType, result: DType) -> Option<DType> {
    match (operands, result) {
        // Sums wrap around, so the low bits of a wider one are those of a narrower, signed or not.
        _ if operands.is_integer() && result.is_integer() && result.width() <= 4 => {
            Some(DType::I32)
        }
        (DType::C64, DType::C64) | (DType::C128, DType::C128) => Some(result),
        _ if !operands.is_float() || !result.is_float() => None,
        (DType::F64, _) | (_, DType::F64) => Some(DType::F64),
        _ => Some(DType::F32),
    }
}

/// Whether a product in `f32` can read a factor of this type, and widen it as it goes. Any other
/// type is converted first.
pub(super) fn is_widened_by_products(dtype: DType) -> bool {
    matches!(dtype, DType::F16 | DType::BF16 | DType::I8 | DType::U8)
}

/// Two factors and a result, each from its first element, as views of one index space.
pub(super) fn over_axes(mut axes: Vec<Axis>, tensors: [&View; 3]) -> ProductTask {
    axes.retain(|axis| axis.size > 1);
    let view =
        |at: usize| tensors[at].with_axes(axes.iter().map(|axis| (axis.size, axis.strides[at])));
    ProductTask::new([0, 1].map(view), view(2))
}

impl Lowering<'_, '_> {
    pub(super) fn dot(
        &mut self,
        node: &Node,
        dot: &DotGeneral,
        operands: &[View],
    ) -> Result<Option<View>> {
        let value = node.results().at(0);
        let ty = self.module.ty(value);
        let Some(dtype) = working_dtype(operands[0].dtype(), ty.dtype()) else { return Ok(None) };
        let quantised = (0..2).filter(|_| dtype == DType::F32).find_map(|side| {
            Some((side, self.quantised(node.operands()[side], &dot.contracting[side])?))
        });
        let mut factor = |side: usize| match &quantised {
            Some((of, [codes, _])) if *of == side => self.factor(codes, dtype),
            _ => self.factor(&operands[side], dtype),
        };
        let (left, right) = (factor(0)?, factor(1)?);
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
        let (axes, tensors) = (axes.collect(), [&left, &right, &result]);
        if !dtype.is_complex() {
            self.contract(axes, tensors)?;
        } else if !self.contract_complex(axes, tensors)? {
            return Ok(None);
        }
        let Some((side, [_, scales])) = quantised else {
            return self.convert(&result, ty.dtype()).map(Some);
        };

        // The scales are the same all along the depth, so they multiply the sums instead.
        let (batch, own) = (&dot.batch[side], free(side, &scales));
        let first = if side == 0 { batch.len() } else { ty.rank() - own.len() };
        let places: Dims = (0..batch.len()).chain(first..first + own.len()).collect();
        let scales =
            scales.transpose(&[&batch[..], &own[..]].concat()).broadcast(ty.shape(), &places);
        let wide = result.ty.clone();
        let scaled = self.elementwise(BinaryOp::Multiply.into(), &[result, scales], &wide)?;
        // A sum starts from +0, and so is never -0, even with a negative scale.
        let zero = self.zero(dtype);
        let scaled = self.add(&scaled, &zero)?;
        self.convert(&scaled, ty.dtype()).map(Some)
    }

    /// The codes and the scales of a factor that is a widened weight times frozen scales, with one
    /// scale for each sum over `depth`. This is how int8 weights are stored.
    fn quantised(&mut self, factor: ValueId, depth: &[usize]) -> Option<[View; 2]> {
        let mut node = self.module.producer(factor)?;
        let mut order: Dims = (0..self.module.ty(factor).rank()).collect();
        if let Op::Transpose(permutation) = node.op() {
            (node, order) = (self.module.producer(node.operands()[0])?, permutation.clone());
        }
        let Op::Elementwise(Elementwise::Binary(BinaryOp::Multiply)) = node.op() else {
            return None;
        };
        let mut pair = [0, 1].map(|at| self.view_of(node.operands()[at]).transpose(&order));
        let is_codes = |view: &View| {
            self.narrow_twins.get(&view.buffer).is_some_and(|(_, narrow)| !narrow.is_float())
        };
        if !is_codes(&pair[0]) {
            pair.reverse();
        }
        let [codes, scales] = &pair;
        let suits = is_codes(codes)
            && codes.dtype() == DType::F32
            && depth.iter().all(|&axis| scales.stride(axis) == 0);
        // Zero times an infinite scale is NaN, which a sum of the codes would hide.
        (suits && self.is_known_to_be_finite(scales)).then_some(pair)
    }

    /// Whether `view` is of a constant or an argument, and so is in memory whatever the plan does.
    pub(super) fn is_weight(&self, view: &View) -> bool {
        let class = &self.graph.buffers[view.buffer].class;
        matches!(class, StorageClass::Constant(_) | StorageClass::Argument { .. })
    }

    /// An operand in a type that a product in `dtype` reads. A narrow weight stays as it is,
    /// since a widened copy would take two or four times its memory again.
    pub(super) fn factor(&mut self, view: &View, dtype: DType) -> Result<View> {
        let is_external = self.graph.buffers[view.buffer].class.is_external();
        match (self.narrow_twins.get(&view.buffer), view.dtype(), dtype) {
            (Some(&(buffer, narrow)), DType::F32, DType::F32) => {
                Ok(View { buffer, layout: view.layout.clone(), ty: view.ty.with_dtype(narrow) })
            }
            (_, narrow, DType::F32) if is_external && is_widened_by_products(narrow) => {
                Ok(view.clone())
            }
            // Integers are converted as they are loaded, by a product or by a fused loop.
            (_, _, DType::I32) => Ok(view.clone()),
            _ => self.convert(view, dtype),
        }
    }

    /// Emits the sums of products of two factors into a result, from the first element of each.
    pub(super) fn contract(&mut self, axes: Vec<Axis>, tensors: [&View; 3]) -> Result<()> {
        let product = over_axes(axes, tensors);
        if self.contract_bytes(&product)? {
            return Ok(());
        }
        if !product.contraction().suits_product() {
            self.multiply_and_reduce(&product);
        } else if product.result.dtype() == DType::I32 {
            let factors = [self.as_i32(&product.factors[0])?, self.as_i32(&product.factors[1])?];
            self.emit(Work::Product(Box::new(ProductTask::new(factors, product.result))));
        } else {
            self.emit(Work::Product(Box::new(product)));
        }
        Ok(())
    }

    /// The same view of a copy in `i32` of all that `view` spans. Converting the view itself would
    /// store each element of a convolution's input once for each tap.
    fn as_i32(&mut self, view: &View) -> Result<View> {
        let ty = view.ty.with_dtype(DType::I32);
        if view.dtype().width() == DType::I32.width() {
            return Ok(View { ty, ..view.clone() });
        }
        let len = self.graph.bytes(view.buffer) / view.dtype().width();
        if view.distinct() <= len {
            return self.convert(view, DType::I32);
        }
        let whole = View::row_major(view.buffer, view.ty.with_shape([len]));
        Ok(View {
            buffer: self.convert(&whole, DType::I32)?.buffer,
            layout: view.layout.clone(),
            ty,
        })
    }

    /// The same sums by a fused loop, for batches of tiny matrices and for integer vectors.
    pub(super) fn multiply_and_reduce(
        &mut self,
        ProductTask { factors, result, .. }: &ProductTask,
    ) {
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
