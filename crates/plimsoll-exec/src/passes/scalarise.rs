//! Scalarisation: inside a `while`, a loop over a handful of elements becomes one scalar
//! instruction for each op and element.
//!
//! ```text
//! loop [2] { y = x * h + v }      ──▶      t = x[0] * h;  y[0] = t + v[0]
//!                                          u = x[1] * h;  y[1] = u + v[1]
//! ```
//!
//! Starting a fused loop costs as much as dozens of instructions, and an ODE solver's step is made
//! of loops over three elements. Neighbouring instructions run as one step, with no set-up between
//! them, and so the whole body of a `while` may become one stream. Outside a `while` each loop runs
//! once, and its instructions would cost more to plan than they could save.

use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_kernels::{Access, Expr, Loop, ScalarOp};
use plimsoll_tensor::{DType, Dims, Result, TensorType};
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::graph::{
    BlockId, BufferId, Dense, Graph, Id, Provenance, ScalarTask, StorageClass, Task, Work,
};

/// Costs are in quick scalar instructions, of about 2 ns. This is what starting a fused loop costs.
const LOOP_COST: usize = 50;
/// What each load, op and store adds to a fused loop over a few elements.
const LOOP_PART_COST: usize = 6;
/// What an instruction costs that goes through a general kernel.
const SLOW_INSTRUCTION_COST: usize = 8;
/// More elements than this fill a vector, and their instructions would only swell the plan.
const MOST_ELEMENTS: usize = 16;

pub(crate) fn scalarise(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    budget.begin(graph)?;
    scalarise_block(graph, BlockId::MAIN, false, budget)
}

fn scalarise_block(
    graph: &mut Graph,
    block: BlockId,
    repeats: bool,
    budget: &mut Budget<'_>,
) -> Result<()> {
    for index in 0..graph.blocks[block].tasks.len() {
        let task = &graph.blocks[block].tasks[index];
        let inner_repeats = repeats || matches!(task.work, Work::While { .. });
        for inner in task.blocks() {
            scalarise_block(graph, inner, inner_repeats, budget)?;
        }
    }
    if !repeats {
        return Ok(());
    }
    let mut tasks = Vec::new();
    for task in std::mem::take(&mut graph.blocks[block].tasks) {
        budget.poll()?;
        match &task.work {
            Work::Loop(body) if is_cheaper_as_scalars(body) => {
                let provenance = task.provenance[task.provenance.len() - 1];
                Expansion { graph, budget, tasks: &mut tasks, provenance }.expand(body)?;
            }
            _ => {
                budget.allowance.make_room(&mut tasks, 1)?;
                tasks.push(task);
            }
        }
    }
    graph.blocks[block].tasks = tasks;
    Ok(())
}

fn is_cheaper_as_scalars(body: &Loop) -> bool {
    let cost = |op, dtype| if ScalarOp::is_quick(op, dtype) { 1 } else { SLOW_INSTRUCTION_COST };
    let ops = body.exprs.iter().map(|expr| match *expr {
        Expr::Load(_) => 0,
        Expr::Apply { op, dtype, .. } => cost(op, dtype),
    });
    let stores = body.sinks.iter().map(|sink| match (sink.reduction, &body.exprs[sink.value]) {
        (Some(reduction), _) => cost(reduction.op().into(), sink.to.dtype),
        (None, Expr::Load(_)) => 1,
        (None, Expr::Apply { .. }) => 0,
    });
    let as_scalars = body.elements().saturating_mul(ops.chain(stores).sum());
    let as_a_loop = LOOP_COST + LOOP_PART_COST * (body.exprs.len() + body.sinks.len());
    let can_move = body.sinks.iter().all(|sink| mover(sink.to.dtype).is_some());
    can_move && body.elements() <= MOST_ELEMENTS && as_scalars <= as_a_loop
}

/// The op that moves an element of this type unchanged, and the type that it must see it as.
fn mover(dtype: DType) -> Option<(Elementwise, DType)> {
    let bits = [DType::U32, DType::U64].into_iter().find(|bits| bits.width() == dtype.width());
    match bits.filter(|_| !dtype.is_complex()) {
        Some(bits) => Some((Elementwise::Convert(bits), bits)),
        None => (dtype == DType::Bool).then_some((BinaryOp::Or.into(), dtype)),
    }
}

/// Writes the instructions of one loop.
struct Expansion<'a, 'w> {
    graph: &'a mut Graph,
    budget: &'a mut Budget<'w>,
    tasks: &'a mut Vec<Task>,
    provenance: Provenance,
}

impl Expansion<'_, '_> {
    fn expand(&mut self, body: &Loop) -> Result<()> {
        let mut index = Dims::from_elem(0, body.shape.len());
        for _ in 0..body.elements() {
            self.at_index(body, &index)?;
            // The next index in row-major order, as an odometer counts.
            for (at, &size) in index.iter_mut().zip(&body.shape).rev() {
                *at = (*at + 1) % size;
                if *at != 0 {
                    break;
                }
            }
        }
        Ok(())
    }

    fn at_index(&mut self, body: &Loop, index: &[usize]) -> Result<()> {
        let mut values = Vec::<Dense>::with_capacity(body.exprs.len());
        for (number, expr) in body.exprs.iter().enumerate() {
            values.push(match expr {
                Expr::Load(load) => element(load, index),
                Expr::Apply { op, dtype, operands } => {
                    // A value that is stored is made in its place, and read from there.
                    let mut sinks = body.sinks.iter();
                    let result = match sinks.find(|it| it.value == number && it.reduction.is_none())
                    {
                        Some(sink) => element(&sink.to, index),
                        None => self.temporary(op.result_dtype(*dtype)?)?,
                    };
                    self.emit(
                        *op,
                        operands.iter().map(|&operand| values[operand]).collect(),
                        result,
                    )?;
                    result
                }
            });
        }
        for sink in &body.sinks {
            let (value, to) = (values[sink.value], element(&sink.to, index));
            if let Some(reduction) = sink.reduction {
                let mut axes = index.iter().zip(&sink.to.layout.strides);
                let is_first = axes.all(|(&at, &stride)| at == 0 || stride != 0);
                let so_far =
                    if is_first { self.immediate(to.dtype, &reduction.initial())? } else { to };
                self.emit(reduction.op().into(), [so_far, value].into_iter().collect(), to)?;
            } else if value != to {
                let (op, dtype) = mover(to.dtype).expect("the loop was chosen for its types");
                let operands = std::iter::repeat_n(Dense { dtype, ..value }, op.arity());
                self.emit(op, operands.collect(), Dense { dtype, ..to })?;
            }
        }
        Ok(())
    }

    fn temporary(&mut self, dtype: DType) -> Result<Dense> {
        let buffer = self.graph.add_buffer(
            TensorType::scalar(dtype),
            StorageClass::Temporary,
            self.provenance,
        );
        self.budget.charge(self.graph.buffers[buffer].bytes())?;
        Ok(self.graph.whole(buffer))
    }

    /// The element whose bytes start `bytes`.
    fn immediate(&mut self, dtype: DType, bytes: &[u8]) -> Result<Dense> {
        self.budget.charge(Graph::IMMEDIATE_BYTES)?;
        Ok(self.graph.splat(&TensorType::scalar(dtype), &bytes[..dtype.width()]).first_element())
    }

    fn emit(
        &mut self,
        op: Elementwise,
        operands: SmallVec<[Dense; 3]>,
        result: Dense,
    ) -> Result<()> {
        let task =
            Task::new(Work::Scalar(Box::new(ScalarTask { op, operands, result })), self.provenance);
        self.budget.add_task(&task, 0)?;
        self.budget.allowance.make_room(self.tasks, 1)?;
        self.tasks.push(task);
        Ok(())
    }
}

fn element(access: &Access, index: &[usize]) -> Dense {
    let steps = index.iter().zip(&access.layout.strides).map(|(&at, &stride)| at as isize * stride);
    let start = access.layout.offset.wrapping_add_signed(steps.sum());
    Dense { buffer: BufferId::new(access.buffer), dtype: access.dtype, start, len: 1 }
}
