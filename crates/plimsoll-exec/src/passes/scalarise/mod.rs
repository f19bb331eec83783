//! Scalarisation: inside a `while`, work on small tensors becomes one scalar instruction for each
//! op and element. Compilers call this scalar replacement of aggregates.
//!
//! ```text
//! loop [2] { y = x * h }                  t = x[0] * h
//! z = concatenate(y[1], y[0])     ──▶     u = x[1] * h
//! loop [2] { w = z + v }                  w[0] = u + v[0];  w[1] = t + v[1]
//! ```
//!
//! Starting a kernel costs as much as a hundred instructions, and an ODE solver's step is made of
//! ops on three elements. Neighbouring instructions run as one step, with no set-up between them,
//! and so the whole body of a `while` may become one stream. Outside a `while` each op runs once,
//! and its instructions would cost more to plan than they could save.
//!
//! [`cost`] says which tasks are worth it. [`arithmetic`] and [`indexing`] write their instructions
//! to a [`Stream`], which knows what each element holds, so that slices and concatenations cost
//! nothing.

mod arithmetic;
mod cost;
mod indexing;
mod stream;

use plimsoll_sync::Subnormals;
use plimsoll_tensor::Result;

use self::stream::Stream;
use crate::budget::Budget;
use crate::graph::{BlockId, Graph, Task, Work};

/// The most instructions that a plan gains. Each takes about 2 µs and 500 bytes to plan.
const MOST_INSTRUCTIONS: usize = 50_000;

/// Constants are folded as the run would compute them, and so under its `subnormals`.
pub(crate) fn scalarise(
    graph: &mut Graph,
    subnormals: Subnormals,
    budget: &mut Budget<'_>,
) -> Result<()> {
    let is_loop = |task: &Task| matches!(task.work, Work::While { .. });
    if !graph.blocks.iter().any(|(_, block)| block.tasks.iter().any(is_loop)) {
        return Ok(());
    }
    budget.begin(graph)?;
    let mut pass = Pass { stream: Stream::new(graph, budget)?, room: MOST_INSTRUCTIONS };
    subnormals.during(|| pass.block(BlockId::MAIN, false))?;
    drop(pass);
    // The stream stores every element, in case a kernel reads it. Most of those stores now go.
    super::prune(graph, budget)
}

struct Pass<'a, 'w> {
    stream: Stream<'a, 'w>,
    /// What is left of [`MOST_INSTRUCTIONS`].
    room: usize,
}

impl Pass<'_, '_> {
    fn block(&mut self, block: BlockId, repeats: bool) -> Result<()> {
        let tasks = std::mem::take(&mut self.stream.graph.blocks[block].tasks);
        for task in tasks {
            self.stream.budget.poll()?;
            self.stream.start(block, &task);
            if repeats && self.expand(&task)? {
                continue;
            }
            for inner in task.blocks() {
                self.stream.pass_control(inner);
                // A small slice keeps its loops, whose functions round as they did for the whole.
                let is_slice = self.stream.graph.blocks[inner].slices > 0;
                let repeats = repeats || matches!(task.work, Work::While { .. });
                self.block(inner, repeats && !is_slice)?;
                self.stream.pass_control(inner);
            }
            self.stream.start(block, &task);
            self.stream.keep(task)?;
        }
        Ok(())
    }

    /// Writes `task` as instructions if that is cheaper, and says whether it was.
    fn expand(&mut self, task: &Task) -> Result<bool> {
        let instructions = cost::instructions(self.stream.graph, task);
        let Some(room) = instructions.and_then(|count| self.room.checked_sub(count)) else {
            return Ok(false);
        };
        self.room = room;
        match &task.work {
            Work::Scalar(scalar) => self.stream.scalar(scalar)?,
            Work::Loop(body) => self.stream.fused_loop(body)?,
            Work::Product(product) => self.stream.product(product)?,
            Work::Call(call) => self.stream.call(call)?,
            Work::Copy { from, to } => self.stream.copy(*from, *to)?,
            Work::Indexed(_) | Work::Assert { .. } | Work::While { .. } | Work::Case { .. } => {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
