//! Which tasks are cheaper as scalar instructions.
//!
//! Costs are in simple instructions. One takes about 0.3 ns as machine code and 1.5 ns in the
//! interpreter, and the figures here take it for 0.7. They do not depend on which will run it, so
//! that the plan, and with it every bit of the results, is the same for both.

use plimsoll_ir::op::{BinaryOp, Elementwise, UnaryOp};
use plimsoll_ir::{Idiom, Op};
use plimsoll_kernels::{Expr, Loop};
use plimsoll_tensor::DType;

use super::stream::is_small;
use crate::graph::{BufferId, Call, Graph, Id, Task, View, Work};

/// What it costs to start a fused loop, a product or a general kernel.
const KERNEL_COST: usize = 100;
/// What each load, op and store adds to a fused loop over a few elements.
const LOOP_PART_COST: usize = 12;
/// What an op costs that is a call of a library function, or of a general kernel.
const CALL_COST: usize = 16;
/// What clamping one component of an index costs.
const INDEX_COST: usize = 4;
/// Up to this many elements, a tensor's neighbours are likely to be scalars too, and it is in
/// registers. A larger one has to be loaded and stored.
const ELEMENTS_IN_REGISTERS: usize = 16;
/// A product has more set-up than a loop, and takes this many multiplications to pay for it.
const MOST_MULTIPLICATIONS: usize = 160;

/// About how many instructions `task` would add to the plan, unless it is better as it is.
pub(super) fn instructions(graph: &Graph, task: &Task) -> Option<usize> {
    match &task.work {
        Work::Scalar(_) => Some(0),
        Work::Copy { to, .. } => (to.len <= ELEMENTS_IN_REGISTERS).then_some(0),
        Work::Loop(body) => of_loop(graph, body),
        Work::Product(product) => {
            let result = &product.result;
            let count = result.ty.elements();
            let is_cheap = count <= MOST_MULTIPLICATIONS
                && product.recipe.is_none()
                && is_small(graph, result.buffer)
                && product.factors.iter().all(|factor| !factor.dtype().is_narrow_float());
            is_cheap.then(|| 2 * count)
        }
        Work::Call(call) => of_call(call).filter(|&cost| cost <= KERNEL_COST),
        Work::Indexed(_) | Work::Assert { .. } | Work::While { .. } | Work::Case { .. } => None,
    }
}

fn of_loop(graph: &Graph, body: &Loop) -> Option<usize> {
    let elements = body.elements();
    let memory = usize::from(elements > ELEMENTS_IN_REGISTERS);
    let mut cost = 0;
    for expr in &body.exprs {
        cost += match *expr {
            Expr::Load(_) => memory,
            Expr::Apply { op, dtype, .. } => of_op(op, dtype),
        };
    }
    for sink in &body.sinks {
        cost += match sink.reduction {
            Some(_) if !is_small(graph, BufferId::new(sink.to.buffer)) => return None,
            Some(reduction) => of_op(reduction.op().into(), sink.to.dtype),
            None => memory,
        };
    }
    let parts = body.exprs.len() + body.sinks.len();
    let is_cheaper = elements.saturating_mul(cost) <= KERNEL_COST + LOOP_PART_COST * parts;
    is_cheaper.then(|| elements * parts)
}

fn of_op(op: Elementwise, dtype: DType) -> usize {
    use {BinaryOp::*, Elementwise::*, UnaryOp::*};
    let is_simple = match op {
        Select => true,
        _ if dtype.is_complex() || dtype.is_narrow_float() || dtype.is_storage_only() => false,
        Convert(to) if to.is_storage_only() => false,
        Convert(to) if dtype.is_float() => to.is_float() && !to.is_narrow_float(),
        Convert(to) => !to.is_complex() && !to.is_narrow_float(),
        Binary(Power | Atan2 | Complex | NextAfter | Zeta | Polygamma | Remainder) => false,
        Binary(Divide) => dtype.is_float(),
        _ if dtype.is_integer() && dtype.width() < 4 => false,
        Binary(_) | Compare(_) | Clamp => true,
        Unary(Abs | Negate | Not | IsFinite) => true,
        Unary(Sqrt | Rsqrt | Floor | Ceil | RoundHalfEven) => true,
        Unary(_) | ReducePrecision { .. } => false,
    };
    if is_simple { 1 } else { CALL_COST }
}

/// `None` for an op that [`indexing`](super::indexing) cannot write.
fn of_call(call: &Call) -> Option<usize> {
    let all = || call.inputs.iter().chain(&call.outputs);
    let is_indexable =
        |view: &View| view.is_dense() && (1..=i32::MAX as usize).contains(&view.ty.elements());
    if !all().all(is_indexable) {
        return None;
    }
    let elements = |view: &View| view.ty.elements();
    Some(match (&call.op, &call.inputs[..], &call.outputs[..], &call.idioms[..]) {
        (Op::Iota { .. }, _, [result], _) => elements(result),
        (Op::DynamicSlice(_), _, [result], _) => 2 * elements(result),
        (Op::DynamicUpdateSlice, [update, ..], ..) => 2 * elements(update),
        (Op::Gather(_), [_, indices], [result], _) => {
            2 * elements(result) + INDEX_COST * elements(indices)
        }
        (Op::Scatter(_), [indices, updates], [_], [Idiom::Binary(_) | Idiom::Second]) => {
            4 * elements(updates) + INDEX_COST * elements(indices)
        }
        _ => return None,
    })
}
