//! Has a product in a loop over slices add its sums straight into the loop's carry.
//!
//! ```text
//! product { %part += x * dy }                    copy %carry -> %next
//! loop { %next = %carry + %part }      ──▶       product { %next += x * dy }      from what it holds
//! ```
//!
//! Coalescing then removes the copy. So the gradient of a weight takes no memory beside its result,
//! and each slice passes over it once and not three times.

use std::collections::HashMap;

use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_kernels::{Expr, Loop};
use plimsoll_tensor::{Allowance, DType, Result};

use crate::budget::Budget;
use crate::graph::{BlockId, BufferId, Graph, Id, Task, Work};

/// A smaller product may have a better kernel than the one that can add.
const FEWEST_BYTES: usize = 16 << 10;

pub(crate) fn accumulate(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    if graph.blocks.iter().all(|(_, block)| block.slices == 0) {
        return Ok(());
    }
    let census = budget.begin(graph)?;
    budget.charge(census.tasks * (Allowance::hashed::<[usize; 2]>() + size_of::<Task>()))?;
    budget.charge(census.buffers * size_of::<u32>())?;
    let mut uses = graph.buffers.map(|_, _| 0_u32);
    for (_, block) in graph.blocks.iter() {
        block.tasks.iter().flat_map(Task::uses).for_each(|used| uses[used.buffer] += 1);
    }
    for block in graph.blocks.ids() {
        if graph.blocks[block].slices > 0 {
            // One product writes it, and one loop reads it.
            accumulate_in(graph, block, &|buffer| uses[buffer] == 2, budget)?;
        }
    }
    Ok(())
}

fn accumulate_in(
    graph: &mut Graph,
    block: BlockId,
    is_private: &dyn Fn(BufferId) -> bool,
    budget: &Budget<'_>,
) -> Result<()> {
    let mut tasks = std::mem::take(&mut graph.blocks[block].tasks);
    let mut carries: Vec<_> = graph.blocks[block].yields.iter().map(|carry| carry.buffer).collect();
    carries.sort_unstable();
    // By their results.
    let mut products = HashMap::new();
    for position in 0..tasks.len() {
        budget.poll()?;
        match &tasks[position].work {
            Work::Product(product) => {
                let (result, bytes) = (&product.result, graph.bytes(product.result.buffer));
                let suits = product.recipe.is_none()
                    && matches!(result.dtype(), DType::F32 | DType::F64)
                    && bytes == result.distinct() * result.dtype().width()
                    && bytes >= FEWEST_BYTES;
                products.extend(
                    (suits && is_private(result.buffer)).then_some((result.buffer, position)),
                );
            }
            Work::Loop(body) => {
                let Some([carry, part, next]) = plain_sum(body, graph) else { continue };
                let (Some(&at), Ok(_)) = (products.get(&part), carries.binary_search(&carry))
                else {
                    continue;
                };
                // The copy takes the product's place, and the product that of the loop.
                let copy = Work::Copy { from: graph.whole(carry), to: graph.whole(next) };
                let mut work = std::mem::replace(&mut tasks[at].work, copy);
                if let Work::Product(product) = &mut work {
                    (product.result.buffer, product.adds) = (next, true);
                }
                tasks[position] = Task::new(work, tasks[at].provenance[0]);
            }
            _ => {}
        }
    }
    graph.blocks[block].tasks = tasks;
    Ok(())
}

/// The two terms and the result, if the loop only adds whole buffers that are laid out alike.
fn plain_sum(body: &Loop, graph: &Graph) -> Option<[BufferId; 3]> {
    let ([Expr::Load(left), Expr::Load(right), Expr::Apply { op, operands, .. }], [sink]) =
        (&body.exprs[..], &body.sinks[..])
    else {
        return None;
    };
    let accesses = [left, right, &sink.to];
    let is_alike = |access: &&plimsoll_kernels::Access| {
        let bytes = graph.bytes(BufferId::new(access.buffer));
        access.layout == sink.to.layout && bytes == body.elements() * access.dtype.width()
    };
    let adds =
        *op == Elementwise::Binary(BinaryOp::Add) && operands[..] == [0, 1] && sink.value == 2;
    (adds && sink.reduction.is_none() && accesses.iter().all(is_alike))
        .then(|| accesses.map(|it| BufferId::new(it.buffer)))
}
