//! Rough estimates of time, in cycles of one core, by which the planner weighs time against memory.
//!
//! They are the same on every CPU and for any number of threads, so that those change no choice.

use plimsoll_ir::Op;
use plimsoll_ir::op::{BinaryOp, Elementwise, UnaryOp};
use plimsoll_kernels::{Expr, Loop};
use plimsoll_tensor::DType;

use super::{BlockId, Graph, Task, Work};

/// The elements of `f32` that one instruction handles, or that are multiplied and added in a cycle.
pub(crate) const LANES: f64 = 16.0;
/// Setting up a kernel, and handing its work to other threads.
pub(crate) const KERNEL_CYCLES: f64 = 2000.0;

/// What it takes to read or write one byte, out of `bytes` that are in use at about the same time.
pub(crate) fn cycles_per_byte(bytes: usize) -> f64 {
    const SECOND_CACHE: usize = 3 << 19;
    const THIRD_CACHE: usize = 6 << 20;
    match bytes {
        ..=SECOND_CACHE => 0.06,
        _ if bytes <= THIRD_CACHE => 0.15,
        _ => 0.3,
    }
}

/// For one pass over `bytes`.
pub(crate) fn traffic(bytes: usize) -> f64 {
    bytes as f64 * cycles_per_byte(bytes)
}

/// For one element that is in a register.
pub(crate) fn op_cycles(op: Elementwise, dtype: DType) -> f64 {
    use BinaryOp::{Atan2, Divide, NextAfter, Polygamma, Power, Remainder, Zeta};
    use UnaryOp::*;
    let instructions = match op {
        Elementwise::Unary(Abs | Negate | Sign | Not | IsFinite | Real | Imag) => 1.0,
        Elementwise::Unary(Ceil | Floor | RoundHalfAway | RoundHalfEven) => 2.0,
        Elementwise::Binary(Divide) if dtype.is_integer() => 100.0,
        Elementwise::Unary(Sqrt | Rsqrt | Exp | Log | Tanh | Logistic | Erf)
        | Elementwise::Binary(Divide) => 14.0,
        Elementwise::Unary(_)
        | Elementwise::Binary(Remainder | Power | Atan2 | NextAfter | Zeta | Polygamma) => 100.0,
        _ => 1.0,
    };
    let complex = if dtype.is_complex() { 4.0 } else { 1.0 };
    instructions * complex * dtype.width().div_ceil(4) as f64 / LANES
}

/// For a fused loop whose memory costs `per_byte`.
pub(crate) fn loop_cycles(body: &Loop, per_byte: f64) -> f64 {
    let by_element = body.exprs.iter().map(|expr| match expr {
        Expr::Apply { op, dtype, .. } => op_cycles(*op, *dtype),
        Expr::Load(_) => 1.0 / LANES,
    });
    let bytes = body.accesses().map(|access| {
        let distinct = access.layout.distinct(&body.shape);
        let is_gathered = access.layout.strides.iter().all(|stride| stride.unsigned_abs() != 1);
        distinct as f64 * access.dtype.width() as f64 * if is_gathered { 4.0 } else { 1.0 }
    });
    by_element.sum::<f64>() * body.elements() as f64 + bytes.sum::<f64>() * per_byte
}

impl Graph {
    /// For one run of `block`. A loop of the program's own counts as one iteration.
    pub(crate) fn block_cycles(&self, block: BlockId) -> f64 {
        self.blocks[block].tasks.iter().map(|task| self.task_cycles(task)).sum()
    }

    pub(crate) fn task_cycles(&self, task: &Task) -> f64 {
        // Of one operand, what is touched is no more than its buffer, whatever its strides.
        let touched = task.uses().into_iter().map(|used| {
            let elements = used.moving_axes().map(|(size, _)| size).fold(1, usize::saturating_mul);
            elements.saturating_mul(used.dtype.width()).min(self.bytes(used.buffer))
        });
        let touched = touched.fold(0, usize::saturating_add);
        let own = match &task.work {
            Work::Loop(body) => KERNEL_CYCLES + loop_cycles(body, cycles_per_byte(touched)),
            Work::Product(product) => {
                let terms: f64 = product.result.shape().iter().map(|&size| size as f64).product();
                let width = product.result.dtype().width() as f64 / 4.0;
                // Weights, and sums that are added to, have left the cache since their last use.
                let weights =
                    product.factors.iter().filter(|it| self.buffers[it.buffer].class.is_external());
                let cold = weights.chain(product.adds.then_some(&product.result));
                let cold: f64 = cold
                    .map(|it| it.distinct().min(self.bytes(it.buffer)) as f64 * 4.0 * width)
                    .sum();
                KERNEL_CYCLES
                    + terms * width / LANES
                    + traffic(touched)
                    + cold * cycles_per_byte(usize::MAX)
            }
            Work::Call(call) => {
                // An update touches only what its inputs name, and indexing only what it picks.
                let moved = if call.updated > 0 { &call.inputs } else { &call.outputs };
                let moved = moved.iter().map(|view| view.ty.bytes()).fold(0, usize::saturating_add);
                KERNEL_CYCLES
                    + match call.op {
                        Op::DynamicSlice(_) | Op::DynamicUpdateSlice => 2.0 * traffic(moved),
                        Op::Gather(_) | Op::Scatter(_) => 4.0 * traffic(moved),
                        _ => 2.0 * touched as f64,
                    }
            }
            Work::Copy { .. } if !self.is_idle_copy(task) => traffic(touched),
            _ => 1.0,
        };
        let inner =
            |&block: &BlockId| self.block_cycles(block) * self.blocks[block].slices.max(1) as f64;
        own + task.blocks().iter().map(inner).sum::<f64>()
    }
}
