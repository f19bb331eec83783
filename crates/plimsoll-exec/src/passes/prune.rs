//! Dead code elimination: drops the tasks, and the stores of fused loops, that nothing reads.

use plimsoll_tensor::{Result, Watch};

use super::loops::drop_unused_exprs;
use crate::budget::Budget;
use crate::graph::{BlockId, BufferId, Graph, Id, Table, Work};

pub(crate) fn prune(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    prune_graph(graph, false, budget)
}

/// As [`prune`], but a loop that reduces goes whole or stays whole. Its stores decide the size of
/// its tiles, and so the order of its sums.
pub(crate) fn prune_keeping_sums(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    prune_graph(graph, true, budget)
}

fn prune_graph(graph: &mut Graph, keeps_sums: bool, budget: &mut Budget<'_>) -> Result<()> {
    let census = budget.begin(graph)?;
    budget.charge(census.buffers + census.tasks)?;
    let mut is_wanted = graph.buffers.map(|_, buffer| buffer.class.is_external());
    prune_block(graph, BlockId::MAIN, keeps_sums, &mut is_wanted, budget.watch)
}

/// Goes backwards, so that a buffer's readers are seen before its writers. A loop needs no second
/// pass: the only values that reach its next iteration are its carries, which the body yields.
fn prune_block(
    graph: &mut Graph,
    block: BlockId,
    keeps_sums: bool,
    is_wanted: &mut Table<BufferId, bool>,
    watch: &Watch,
) -> Result<()> {
    graph.blocks[block].yields.iter().for_each(|yielded| is_wanted[yielded.buffer] = true);
    let mut tasks = std::mem::take(&mut graph.blocks[block].tasks);
    let mut is_kept = vec![false; tasks.len()];
    for (task, is_kept) in tasks.iter_mut().zip(&mut is_kept).rev() {
        watch.check()?;
        let writes_wanted = task.uses().iter().any(|used| used.writes() && is_wanted[used.buffer]);
        if !writes_wanted && !task.is_barrier() {
            continue;
        }
        if let Work::Loop(body) = &mut task.work
            && !(keeps_sums && body.reduced_axes().is_some())
        {
            body.sinks.retain(|sink| is_wanted[BufferId::new(sink.to.buffer)]);
            drop_unused_exprs(body);
            body.shrink_to_fit();
        }
        for inner in task.blocks().into_iter().rev() {
            prune_block(graph, inner, keeps_sums, is_wanted, watch)?;
        }
        task.uses()
            .iter()
            .filter(|used| used.reads())
            .for_each(|used| is_wanted[used.buffer] = true);
        *is_kept = true;
    }
    let mut is_kept = is_kept.into_iter();
    tasks.retain(|_| is_kept.next() == Some(true));
    tasks.shrink_to_fit();
    graph.blocks[block].tasks = tasks;
    Ok(())
}
