//! Elementwise ops, as loops of one op or as scalar instructions.

use plimsoll_ir::Op;
use plimsoll_ir::op::Elementwise;
use plimsoll_kernels::{Expr, Loop, ScalarOp, Sink};
use plimsoll_tensor::{DType, Dims, Result, TensorType};
use smallvec::{SmallVec, smallvec};

use super::{Lowering, View};
use crate::graph::{Home, Mode, Work};

impl Lowering<'_> {
    pub(super) fn elementwise(
        &mut self,
        op: Elementwise,
        operands: &[View],
        ty: &TensorType,
    ) -> Result<View> {
        // What every operand repeats is computed once, and repeated in turn.
        let operands: SmallVec<[_; 3]> =
            operands.iter().map(|view| view.resized(ty.shape())).collect();
        let varies = |axis| operands.iter().any(|operand| operand.stride(axis) != 0);
        let shape: Dims =
            (0..ty.rank()).map(|axis| if varies(axis) { ty.shape()[axis] } else { 1 }).collect();
        let operands: SmallVec<[_; 3]> = operands.iter().map(|view| view.resized(&shape)).collect();

        let leader = operands.iter().rev().max_by_key(|operand| operand.distinct());
        let order = leader.expect("an elementwise op has operands").layout.order();
        let result = self.ordered_buffer(ty.with_shape(&shape), &order);
        let dtype = operands[operands.len() - 1].dtype();
        if result.ty.elements() == 1 {
            let uses = operands.iter().map(View::first_element).chain([result.bytes(Mode::Write)]);
            self.emit(Work::Scalar(ScalarOp::new(op, dtype)?), uses.collect());
        } else {
            let mut body = Loop { shape, ..Loop::default() };
            let loads: SmallVec<[_; 3]> =
                operands.iter().map(|view| body.push(Expr::Load(view.access()))).collect();
            let value = body.apply(op, dtype, &loads);
            self.store(body, value, &result);
        }
        if op == Elementwise::Convert(DType::F32) {
            self.note_widening(&operands[0], &result);
        }
        Ok(result.resized(ty.shape()))
    }

    /// Lets products read a half-width weight itself, so that its widened form is never made.
    fn note_widening(&mut self, narrow: &View, wide: &View) {
        let home = &self.graph.buffers[narrow.buffer].home;
        let is_weight = matches!(home, Home::Constant(..) | Home::Argument(_));
        if is_weight
            && matches!(narrow.dtype(), DType::F16 | DType::BF16)
            && narrow.layout == wide.layout
        {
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

    pub(super) fn iota(&mut self, ty: &TensorType, axis: usize) -> Result<View> {
        let line = ty.with_shape([ty.shape()[axis]]);
        let op = Op::Iota { ty: Box::new(line.clone()), axis: 0 };
        Ok(self.general(&op, &[], &[], &[&line])?[0].broadcast(ty.shape(), &[axis]))
    }

    /// Emits `body`, with `value` going to `target`.
    pub(super) fn store(&mut self, mut body: Loop, value: usize, target: &View) {
        body.sinks.push(Sink { value, to: target.access(), reduction: None });
        self.emit_loop(body);
    }

    pub(super) fn emit_loop(&mut self, body: Loop) {
        let task = self.graph.loop_task(Box::new(body), smallvec![self.source]);
        self.graph.tasks.push(task);
    }
}
