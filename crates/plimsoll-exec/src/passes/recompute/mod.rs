//! Recomputation: drops what is large, cheap and not needed soon, and makes it again.
//!
//! ```text
//! h = x @ w            h = x @ w
//! y = f(h)             y = f(h)         `h` is freed here
//! …             ──▶    …
//! dx = g(h, dy)        h' = x @ w
//!                      dx = g(h', dy)
//! ```
//!
//! It works on the scheduled graph, where the buffers are those that will really be stored. For each
//! block, [`values`] lists them, [`trial`] plays the tasks through in a cache of the wanted size, and
//! this module writes out what the trial did. A task that is run again is an exact copy, and so no
//! bit of any result changes. Effects, custom calls, loops and branches are never run again.

mod trial;
mod values;

use plimsoll_tensor::Result;

use self::trial::{Remake, Trial};
use self::values::Values;
use crate::budget::Budget;
use crate::graph::{BlockId, BufferId, Graph, StorageClass, Table, Task};
use crate::passes;

/// Lowers the most bytes of temporaries that are alive at once to `target`, or towards it.
pub(crate) fn recompute(graph: &mut Graph, target: usize, budget: &mut Budget<'_>) -> Result<()> {
    let census = budget.begin(graph)?;
    budget.charge(census.buffers * size_of::<Home>())?;
    let mut homes = graph.buffers.map(|_, _| None);
    find_homes(graph, BlockId::MAIN, 0, &mut homes);
    fit_block(graph, BlockId::MAIN, target, &homes, budget)?;
    drop(homes);
    // A value may have been dropped before its first use, or be a by-product of a task run again.
    passes::prune_keeping_sums(graph, budget)
}

/// The outermost block that uses a buffer, and its depth.
type Home = Option<(u32, BlockId)>;

fn find_homes(graph: &Graph, block: BlockId, depth: u32, homes: &mut Table<BufferId, Home>) {
    for task in &graph.blocks[block].tasks {
        for used in task.uses() {
            let home = &mut homes[used.buffer];
            *home = home.filter(|&(other, _)| other <= depth).or(Some((depth, block)));
        }
        task.blocks().into_iter().for_each(|inner| find_homes(graph, inner, depth + 1, homes));
    }
}

/// Fits one block and those inside it, and returns about how many bytes they then need.
fn fit_block(
    graph: &mut Graph,
    block: BlockId,
    target: usize,
    homes: &Table<BufferId, Home>,
    budget: &mut Budget<'_>,
) -> Result<usize> {
    let is_own =
        |buffer| homes.get(buffer).is_some_and(|home| home.is_some_and(|it| it.1 == block));
    let mut values = Values::new(graph, block, &is_own, target, budget)?;
    let mut peak = 0;
    for (position, live) in values.live_bytes().into_iter().enumerate() {
        // What is alive around a loop may yet be dropped, so its body is always left a share.
        let share = target.saturating_sub(live).max(target / 4);
        for inner in graph.blocks[block].tasks[position].blocks() {
            let needed = fit_block(graph, inner, share, homes, budget)?;
            let step = &mut values.steps[position];
            step.inner_bytes = step.inner_bytes.max(needed);
        }
        peak = peak.max(live.saturating_add(values.steps[position].inner_bytes));
    }
    if peak > target
        && let Some(remakes) = Trial::run(&values, target, budget)?
    {
        write_out(graph, block, &mut values, &remakes, budget)?;
        peak = target;
    }
    let table_bytes = values.table_bytes;
    drop(values);
    budget.allowance.refund(table_bytes);
    Ok(peak)
}

/// Inserts the tasks that make values again. Each such value gets a new buffer, which later tasks
/// read in place of the old one.
fn write_out(
    graph: &mut Graph,
    block: BlockId,
    values: &mut Values,
    remakes: &[Remake],
    budget: &mut Budget<'_>,
) -> Result<()> {
    let mut tasks = std::mem::take(&mut graph.blocks[block].tasks);
    let (mut copies, mut remakes) = (Vec::new(), remakes.iter().peekable());
    for position in 0..tasks.len() {
        budget.poll()?;
        while let Some(remake) = remakes.next_if(|remake| remake.before == position) {
            for &value in &remake.values {
                let buffer = twin(graph, values.all[value].buffer, budget)?;
                values.move_to(value, buffer, budget)?;
            }
            for &writer in &values.all[remake.values[0]].writers {
                let Task { work, provenance, .. } = &tasks[writer];
                let (work, provenance) = (work.clone(), provenance.clone());
                let mut copy = Task { work, provenance, kernel: None, scratch: None };
                budget.add_task(&copy, 0)?;
                copy.work.rename(&|buffer| values.latest(buffer));
                // What else it writes is still there, or is not wanted, and must not be disturbed.
                for other in &values.steps[writer].writes {
                    if !remake.values.contains(other) {
                        let old = values.all[*other].buffer;
                        let new = twin(graph, old, budget)?;
                        copy.work.rename(&|buffer| if buffer == old { new } else { buffer });
                    }
                }
                budget.allowance.make_room(&mut copies, 1)?;
                copies.push((position, copy));
            }
        }
        rename_within(graph, &mut tasks[position], &|buffer| values.latest(buffer));
    }

    let mut merged = Vec::new();
    budget.allowance.make_room(&mut merged, tasks.len() + copies.len())?;
    let mut copies = copies.into_iter().peekable();
    for (position, task) in tasks.into_iter().enumerate() {
        while let Some((_, copy)) = copies.next_if(|(before, _)| *before == position) {
            merged.push(copy);
        }
        merged.push(task);
    }
    graph.blocks[block].tasks = merged;
    Ok(())
}

/// A new temporary of the same type.
fn twin(graph: &mut Graph, buffer: BufferId, budget: &mut Budget<'_>) -> Result<BufferId> {
    let old = &graph.buffers[buffer];
    budget.charge(old.bytes())?;
    Ok(graph.add_buffer(old.ty.clone(), StorageClass::Temporary, old.provenance))
}

fn rename_within(graph: &mut Graph, task: &mut Task, renamed: &dyn Fn(BufferId) -> BufferId) {
    task.work.rename(renamed);
    for inner in task.blocks() {
        let mut tasks = std::mem::take(&mut graph.blocks[inner].tasks);
        tasks.iter_mut().for_each(|task| rename_within(graph, task, renamed));
        graph.blocks[inner].tasks = tasks;
        graph.blocks[inner].yields.iter_mut().for_each(|it| it.buffer = renamed(it.buffer));
    }
}
