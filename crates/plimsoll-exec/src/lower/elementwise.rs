//! Elementwise ops, as loops of one op or as scalar instructions.

use plimsoll_ir::Op;
use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_kernels::{Expr, Loop, Sink};
use plimsoll_tensor::{Allowance, DType, Dims, Result, TensorType};
use smallvec::SmallVec;

use super::Lowering;
use super::product::is_widened_by_products;
use crate::graph::{BufferId, ScalarTask, View, Work};

impl Lowering<'_, '_> {
    pub(super) fn elementwise(
        &mut self,
        op: Elementwise,
        operands: &[View],
        ty: &TensorType,
    ) -> Result<View> {
        if let (Elementwise::Binary(BinaryOp::Power), [x, exponent]) = (op, operands)
            && ty.dtype().is_float()
            && self.known_element(exponent).is_some_and(|bytes| ty.dtype().read_float(bytes) == 2.0)
        {
            // `x ** 2.0` is correctly rounded as a product, which has a vector form.
            return self.elementwise(BinaryOp::Multiply.into(), &[x.clone(), x.clone()], ty);
        }
        // Along an axis where every operand repeats one element, so does the result. It is computed
        // once, and the view that is returned repeats it: `exp` of a broadcast row costs one row.
        let operands: SmallVec<[_; 3]> =
            operands.iter().map(|view| view.resized(ty.shape())).collect();
        let varies = |axis| operands.iter().any(|operand| operand.stride(axis) != 0);
        let shape: Dims =
            (0..ty.rank()).map(|axis| if varies(axis) { ty.shape()[axis] } else { 1 }).collect();
        let operands: SmallVec<[_; 3]> = operands.iter().map(|view| view.resized(&shape)).collect();

        // The result is laid out as the largest operand is, so that the loop walks both in order.
        let leader = operands.iter().rev().max_by_key(|operand| operand.distinct());
        let order = leader.expect("an elementwise op has operands").layout.order();
        let result = self.ordered_temporary(ty.with_shape(&shape), &order);
        // One element of a slice takes the vector form of a function, as the whole would have.
        let is_slice = self.loops.last().is_some_and(|open| open.is_over_slices);
        if result.ty.elements() == 1 && !(is_slice && ty.dtype().is_float() && ty.rank() > 0) {
            let operands = operands.iter().map(View::first_element).collect();
            self.emit(Work::Scalar(Box::new(ScalarTask {
                op,
                operands,
                result: result.elements(),
            })));
        } else {
            let mut body = Loop { shape, ..Loop::default() };
            let loads: SmallVec<[_; 3]> =
                operands.iter().map(|view| body.push(Expr::Load(view.access()))).collect();
            let value = body.apply(op, operands[operands.len() - 1].dtype(), &loads);
            self.store(body, value, &result);
        }
        if op == Elementwise::Convert(DType::F32) {
            self.note_widening(&operands[0], &result);
        }
        Ok(result.resized(ty.shape()))
    }

    /// Lets products read a narrow weight itself, so that its widened form is never made.
    fn note_widening(&mut self, narrow: &View, wide: &View) {
        if self.is_weight(narrow)
            && is_widened_by_products(narrow.dtype())
            && narrow.layout == wide.layout
        {
            self.spend(Allowance::hashed::<(BufferId, BufferId, DType)>());
            self.narrow_twins.insert(wide.buffer, (narrow.buffer, narrow.dtype()));
        }
    }

    pub(super) fn convert(&mut self, view: &View, dtype: DType) -> Result<View> {
        if view.dtype() == dtype {
            return Ok(view.clone());
        }
        self.elementwise(
            Elementwise::Convert(dtype),
            std::slice::from_ref(view),
            &view.ty.with_dtype(dtype),
        )
    }

    /// Many indices into `table` as `i32`, which is what the fast gathers and scatters take. This
    /// joins the loop that makes them. One that was out of range still is, and on the same side.
    pub(super) fn narrow_indices(&mut self, mut indices: View, table: &View) -> Result<View> {
        /// Fewer do not repay starting a loop.
        const FEWEST: usize = 256;
        let (ty, dtype) = (indices.ty.clone(), indices.dtype());
        if dtype == DType::I32 || ty.elements() < FEWEST || table.ty.elements() >= i32::MAX as usize
        {
            return Ok(indices);
        }
        let bounds = [(BinaryOp::Minimum, i64::from(i32::MAX)), (BinaryOp::Maximum, -1)];
        let needed = if dtype.bits() < 32 { 0 } else { 1 + usize::from(dtype.is_signed()) };
        for (op, bound) in bounds.into_iter().take(needed) {
            let bound = self.graph.splat(&ty, &bound.to_le_bytes()[..dtype.width()]);
            indices = self.elementwise(op.into(), &[indices, bound], &ty)?;
        }
        self.convert(&indices, DType::I32)
    }

    /// A bitcast of bytes to a type of fewer bits, as a shift for each field. That is how a frozen
    /// 4-bit weight is unpacked, and as loops it can become a product's recipe.
    pub(super) fn bit_fields(&mut self, bytes: &View, ty: &TensorType) -> Result<View> {
        let (axis, dtype) = (ty.rank() - 1, ty.dtype());
        let bytes = View { ty: bytes.ty.with_dtype(DType::U8), ..bytes.clone() };
        let mut shape = Dims::from_slice(ty.shape());
        shape[axis] = 1;
        let result = self.temporary(ty.clone());
        for field in 0..ty.shape()[axis] {
            let distance = self.graph.splat(&bytes.ty, &[field as u8 * dtype.bits() as u8]);
            let shift = BinaryOp::ShiftRightLogical.into();
            let shifted = self.elementwise(shift, &[bytes.clone(), distance], &bytes.ty)?;
            // A conversion between integers keeps the low bits.
            let part = self.convert(&shifted, dtype)?.broadcast(&shape, &Dims::from_iter(0..axis));
            self.transfer(&part, &result.clone().along(axis, field, 1, 1));
        }
        Ok(result)
    }

    /// Only one line of it is stored.
    pub(super) fn iota(&mut self, ty: &TensorType, axis: usize) -> Result<View> {
        let line = ty.with_shape([ty.shape()[axis]]);
        let op = Op::Iota { ty: Box::new(line.clone()), axis: 0 };
        Ok(self.general(&op, &[], &[], &[&line])?[0].broadcast(ty.shape(), &[axis]))
    }

    /// Emits `body`, with `value` going to `target`.
    pub(super) fn store(&mut self, mut body: Loop, value: usize, target: &View) {
        body.sinks.push(Sink { value, to: target.access(), reduction: None });
        self.emit(Work::Loop(Box::new(body)));
    }
}
