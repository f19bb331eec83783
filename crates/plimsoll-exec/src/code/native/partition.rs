//! Picks the runs of tasks that become functions.

use plimsoll_ir::op::Elementwise;
use plimsoll_tensor::Result;

use crate::budget::Budget;
use crate::graph::{BlockId, Dense, Graph, Task, Work};

/// A copy of up to this many elements is made one at a time. `memcpy` is faster for more.
pub(super) const MOST_COPIED: usize = 32;
/// This keeps every jump, and every count of work, far inside 32 bits.
const HEAVIEST_RUN: usize = 1 << 20;
/// The interpreter runs fewer instructions than this in the time that a call would take.
const LIGHTEST_RUN: usize = 4;
/// What a block's test and jump count for.
const BLOCK_WEIGHT: usize = 2;

/// Consecutive tasks of one block, with all that is nested in them.
pub(super) struct Run {
    pub(super) block: BlockId,
    pub(super) start: usize,
    pub(super) len: usize,
    /// About how many instructions they are.
    pub(super) weight: usize,
}

pub(super) fn runs(graph: &Graph, budget: &mut Budget<'_>) -> Result<Vec<Run>> {
    let mut partition = Partition { graph, budget, runs: Vec::new() };
    partition.block(BlockId::MAIN, false)?;
    Ok(partition.runs)
}

struct Partition<'a, 'w> {
    graph: &'a Graph,
    budget: &'a mut Budget<'w>,
    runs: Vec<Run>,
}

impl Partition<'_, '_> {
    /// Only what `repeats` is worth compiling: a loop, and what is in a loop or a kernel's region.
    fn block(&mut self, block: BlockId, repeats: bool) -> Result<()> {
        let graph = self.graph;
        let mut run = Run { block, start: 0, len: 0, weight: 0 };
        for (position, task) in graph.blocks[block].tasks.iter().enumerate() {
            self.budget.poll()?;
            let is_loop = matches!(task.work, Work::While { .. });
            let Some(weight) = (repeats || is_loop).then(|| weight(graph, task)).flatten() else {
                self.finish(&mut run, position + 1)?;
                let inner_repeats = repeats || !matches!(task.work, Work::Case { .. });
                task.blocks().into_iter().try_for_each(|inner| self.block(inner, inner_repeats))?;
                continue;
            };
            if run.weight + weight > HEAVIEST_RUN {
                self.finish(&mut run, position)?;
            }
            (run.len, run.weight) = (run.len + 1, run.weight + weight);
        }
        self.finish(&mut run, 0)
    }

    /// Lists `run` if it is worth it, and starts the next one at `start`.
    fn finish(&mut self, run: &mut Run, start: usize) -> Result<()> {
        let run = std::mem::replace(run, Run { block: run.block, start, len: 0, weight: 0 });
        if run.weight >= LIGHTEST_RUN {
            self.budget.allowance.make_room(&mut self.runs, 1)?;
            self.runs.push(run);
        }
        Ok(())
    }
}

/// Whether these can be moved an element at a time, in one register each.
pub(super) fn is_few(elements: &Dense) -> bool {
    elements.len <= MOST_COPIED && elements.dtype.width() <= size_of::<u64>()
}

/// How many instructions the task is, with all that is in it, if it can be a part of a function.
pub(super) fn weight(graph: &Graph, task: &Task) -> Option<usize> {
    let mut total = match &task.work {
        // A call passes two operands at most. Scalarisation has split the clamps that are in loops.
        Work::Scalar(scalar) if scalar.op == Elementwise::Clamp => return None,
        Work::Scalar(scalar) => scalar.operands.iter().chain([&scalar.result]).all(is_few).then_some(1)?,
        Work::Indexed(indexed) => is_few(&indexed.element).then_some(1)?,
        Work::Copy { .. } if graph.is_idle_copy(task) => 1,
        Work::Copy { to, .. } => is_few(to).then_some(to.len)?,
        Work::While { .. } | Work::Case { .. } => 0,
        Work::Loop(_) | Work::Product(_) | Work::Call(_) | Work::Assert { .. } => return None,
    };
    for block in task.blocks() {
        total += BLOCK_WEIGHT;
        for inner in &graph.blocks[block].tasks {
            total += weight(graph, inner)?;
        }
    }
    Some(total).filter(|&total| total <= HEAVIEST_RUN)
}
