//! Makes again what costs less to compute than to store and load.
//!
//! A gradient keeps values of the forward pass, its *residuals*, until the backward pass reads them.
//! JAX keeps five for one GELU, and a few instructions make them all from its input:
//!
//! ```text
//! loop { t = tanh(h); d = 1 - t * t; g = h * t }        loop { g = h * tanh(h) }
//! …                                              ──▶    …
//! loop { dh = dg * (t + h * d) }                        loop { t = tanh(h); dh = dg * (t + h * (1 - t * t)) }
//! ```
//!
//! Each loop in turn, from the last, is asked whether its readers should compute its stores for
//! themselves. They do if that saves both time and memory. It changes no value.
//!
//! This runs before scheduling. Until then, the copies that give a buffer a new value come after
//! every loop of their block, so a reader finds the producer's operands as the producer did.

use plimsoll_kernels::{Access, Expr, Loop};
use plimsoll_tensor::{Dims, Result};
use smallvec::SmallVec;

use super::fuse::LARGEST_LOOP;
use super::loops::{append, drop_unused_exprs, permuted, reshaped};
use super::prune;
use crate::budget::Budget;
use crate::graph::cost::{LANES, cycles_per_byte, loop_cycles, op_cycles};
use crate::graph::{BlockId, BufferId, Graph, Id, Table, Task, Work};

/// Smaller values save too little to be worth a look.
const FEWEST_ELEMENTS: usize = 1 << 15;
/// Each reader repeats the work. This also keeps the pass linear.
const MOST_READERS: usize = 6;
/// A value that is read within this many tasks may still be in a cache.
const NEARBY_TASKS: usize = 8;

pub(crate) fn recompute_residuals(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    if !graph.blocks.iter().any(|(_, block)| block.tasks.iter().any(|it| large_loop(it).is_some()))
    {
        return Ok(());
    }
    let census = budget.begin(graph)?;
    budget.charge(census.buffers * size_of::<Traffic>())?;
    let mut traffic = graph.buffers.map(|_, _| Traffic::default());
    for (id, block) in graph.blocks.iter() {
        block.yields.iter().for_each(|yielded| traffic[yielded.buffer].must_be_stored = true);
        for (position, task) in block.tasks.iter().enumerate() {
            for used in task.uses() {
                traffic[used.buffer].note(id, position, used.writes());
            }
        }
    }
    let mut has_changed = false;
    for block in graph.blocks.ids() {
        for position in (0..graph.blocks[block].tasks.len()).rev() {
            budget.poll()?;
            has_changed |= dissolve(graph, block, position, &mut traffic, budget)?;
        }
    }
    drop(traffic);
    if has_changed { prune(graph, budget) } else { Ok(()) }
}

fn large_loop(task: &Task) -> Option<&Loop> {
    match &task.work {
        Work::Loop(body) if body.elements() >= FEWEST_ELEMENTS => Some(body),
        _ => None,
    }
}

/// Who uses one buffer.
#[derive(Default)]
struct Traffic {
    block: Option<BlockId>,
    is_written: bool,
    /// It has several writers, too many readers, or users in more than one block.
    must_be_stored: bool,
    /// By their positions in the block.
    readers: SmallVec<[u32; MOST_READERS]>,
    last_use: usize,
}

impl Traffic {
    fn note(&mut self, block: BlockId, position: usize, writes: bool) {
        self.must_be_stored |= *self.block.get_or_insert(block) != block;
        self.last_use = self.last_use.max(position);
        if writes {
            self.must_be_stored |= std::mem::replace(&mut self.is_written, true);
        } else if !self.readers.contains(&(position as u32)) {
            self.must_be_stored |= self.readers.len() == MOST_READERS;
            self.readers.extend((!self.must_be_stored).then_some(position as u32));
        }
    }
}

/// A producer without some of its stores, and its readers with the work that they take over.
struct Rewrite {
    producer: Loop,
    readers: SmallVec<[(usize, Loop); 2]>,
    /// The memory that it saves, times the tasks for which it does.
    saving: f64,
}

/// Has the readers of the loop at `position` compute some of its stores, if that is better.
fn dissolve(
    graph: &mut Graph,
    block: BlockId,
    position: usize,
    traffic: &mut Table<BufferId, Traffic>,
    budget: &mut Budget<'_>,
) -> Result<bool> {
    let tasks = &graph.blocks[block].tasks;
    let Some(producer) = large_loop(&tasks[position]) else { return Ok(false) };
    let site = Site { graph, block, position, producer, traffic };
    let all: Vec<_> = (0..producer.sinks.len()).filter(|&sink| site.may_drop(sink)).collect();
    if all.is_empty() {
        return Ok(false);
    }
    // Two rewrites at once, each of whose readers may take in all of the producer several times.
    let readers = site.readers(&all).into_iter().map(|reader| tasks[reader].heap_bytes());
    let room = 4 * readers.map(|own| own + 4 * tasks[position].heap_bytes()).sum::<usize>();
    budget.charge(room)?;
    // If making everything again takes too long, the results of the slow ops can still be stored.
    let quick: Vec<_> = all.iter().copied().filter(|&sink| is_quick(producer, sink)).collect();
    let fewer = (quick.len() < all.len() && !quick.is_empty()).then_some(&quick);
    let rewrites =
        [Some(&all), fewer].into_iter().flatten().filter_map(|sinks| site.rewrite(sinks));
    let best = rewrites.max_by(|one, other| one.saving.total_cmp(&other.saving));
    let has_changed = best.is_some();
    if let Some(Rewrite { producer, readers, .. }) = best {
        for (at, mut body) in readers.into_iter().chain([(position, producer)]) {
            body.shrink_to_fit();
            for load in body.loads() {
                traffic[BufferId::new(load.buffer)].note(block, at, false);
            }
            let task = &mut graph.blocks[block].tasks[at];
            let replaced_bytes = task.heap_bytes();
            task.work = Work::Loop(Box::new(body));
            budget.add_task(task, replaced_bytes)?;
        }
    }
    budget.allowance.refund(room);
    Ok(has_changed)
}

/// Whether a sink's value takes only single instructions, given the loads and the other sinks.
fn is_quick(body: &Loop, sink: usize) -> bool {
    let is_stored = |value: usize| body.sinks.iter().any(|other| other.value == value);
    let value = body.sinks[sink].value;
    let cone = cone(body, value, &|other| other != value && is_stored(other));
    let is_slow = |(at, expr): (usize, &Expr)| {
        let is_computed = cone[at] && (at == value || !is_stored(at));
        matches!(expr, Expr::Apply { op, dtype, .. } if is_computed && op_cycles(*op, *dtype) > 4.0 / LANES)
    };
    !body.exprs[..=value].iter().enumerate().any(is_slow)
}

/// For each expression up to `value`, whether `value` needs it. The search stops at a leaf.
fn cone(body: &Loop, value: usize, is_leaf: &dyn Fn(usize) -> bool) -> Vec<bool> {
    let mut is_needed = vec![false; value + 1];
    is_needed[value] = true;
    for at in (0..=value).rev() {
        if is_needed[at] && !is_leaf(at) {
            body.exprs[at].operands().iter().for_each(|&operand| is_needed[operand] = true);
        }
    }
    is_needed
}

/// One loop, in its place.
struct Site<'a> {
    graph: &'a Graph,
    block: BlockId,
    position: usize,
    producer: &'a Loop,
    traffic: &'a Table<BufferId, Traffic>,
}

impl Site<'_> {
    fn buffer(&self, sink: usize) -> BufferId {
        BufferId::new(self.producer.sinks[sink].to.buffer)
    }

    fn reader(&self, position: usize) -> Option<&Loop> {
        large_loop(&self.graph.blocks[self.block].tasks[position])
    }

    fn readers(&self, sinks: &[usize]) -> Vec<usize> {
        let all = sinks.iter().flat_map(|&sink| &self.traffic[self.buffer(sink)].readers);
        let mut readers: Vec<_> = all.map(|&reader| reader as usize).collect();
        readers.sort_unstable();
        readers.dedup();
        readers
    }

    /// Whether a sink is a store that only loops read, each element once.
    fn may_drop(&self, sink: usize) -> bool {
        let (buffer, to) = (self.buffer(sink), &self.producer.sinks[sink]);
        let follows = |reader: &Loop| {
            let mut loads = reader.loads().filter(|load| load.buffer == buffer.index());
            loads.all(|load| seen_from(self.producer, &to.to, &reader.shape, load).is_some())
        };
        to.reduction.is_none()
            && !self.traffic[buffer].must_be_stored
            && !self.graph.buffers[buffer].class.is_external()
            && self.readers(&[sink]).into_iter().all(|at| self.reader(at).is_some_and(follows))
    }

    /// The loops without the `dropped` sinks, if they then take no more time and less memory.
    fn rewrite(&self, dropped: &[usize]) -> Option<Rewrite> {
        let mut producer = self.producer.clone();
        dropped.iter().rev().for_each(|&sink| drop(producer.sinks.remove(sink)));
        drop_unused_exprs(&mut producer);
        let positions = self.readers(dropped);
        let end = *positions.last()?;
        let stored = dropped.iter().map(|&sink| self.graph.bytes(self.buffer(sink)));
        let is_nearby = end - self.position <= NEARBY_TASKS;
        let per_byte = cycles_per_byte(if is_nearby { stored.sum() } else { usize::MAX });
        let mut cycles = loop_cycles(&producer, per_byte) - loop_cycles(self.producer, per_byte);

        let (mut readers, mut leaves) = (SmallVec::new(), Vec::new());
        for at in positions {
            let old = self.reader(at)?;
            let mut new = Loop { shape: old.shape.clone(), ..Loop::default() };
            append(&mut new, old, &|into, load| self.recompute(into, load, dropped));
            (new.exprs.len() <= LARGEST_LOOP).then_some(())?;
            cycles += loop_cycles(&new, per_byte) - loop_cycles(old, per_byte);
            leaves.extend(new.loads().map(|load| (BufferId::new(load.buffer), at)));
            readers.push((at, new));
        }

        // The stores go, but what they are made from may have to live longer.
        let held = |buffer: BufferId, from: usize, to: usize| {
            self.graph.bytes(buffer) as f64 * to.saturating_sub(from) as f64
        };
        let buffers = dropped.iter().map(|&sink| self.buffer(sink));
        let saved: f64 = buffers.map(|it| held(it, self.position, self.traffic[it].last_use)).sum();
        leaves.sort_unstable_by(|one, other| other.cmp(one));
        leaves.dedup_by_key(|(buffer, _)| *buffer);
        leaves.retain(|&(buffer, _)| !self.graph.buffers[buffer].class.is_external());
        let added: f64 =
            leaves.iter().map(|&(it, at)| held(it, self.traffic[it].last_use, at)).sum();
        (cycles <= 0.0 && added <= 0.8 * saved).then_some(Rewrite {
            producer,
            readers,
            saving: saved - added,
        })
    }

    /// If `load` reads a dropped sink, adds to `into` what computes that, from the producer's loads
    /// and the stores that stay.
    fn recompute(&self, into: &mut Loop, load: &Access, dropped: &[usize]) -> Option<usize> {
        let sink = dropped.iter().find(|&&sink| self.buffer(sink).index() == load.buffer)?;
        let sink = &self.producer.sinks[*sink];
        let moved = seen_from(self.producer, &sink.to, &into.shape, load)?;
        let kept = |value: usize| {
            let stores = moved.sinks.iter().enumerate().filter(|(at, _)| !dropped.contains(at));
            stores.map(|(_, kept)| kept).find(|kept| {
                // One part of a buffer may be written over by the next.
                let is_whole = self.graph.bytes(BufferId::new(kept.to.buffer))
                    == moved.elements() * kept.to.dtype.width();
                let is_stable = !self.traffic[BufferId::new(kept.to.buffer)].must_be_stored;
                kept.value == value && kept.reduction.is_none() && is_whole && is_stable
            })
        };
        let is_needed = cone(&moved, sink.value, &|value| kept(value).is_some());
        let mut renumbered = vec![0; is_needed.len()];
        for at in (0..is_needed.len()).filter(|&at| is_needed[at]) {
            let mut expr =
                kept(at).map_or_else(|| moved.exprs[at].clone(), |it| Expr::Load(it.to.clone()));
            if let Expr::Apply { operands, .. } = &mut expr {
                operands.iter_mut().for_each(|operand| *operand = renumbered[*operand]);
            }
            renumbered[at] = into.push(expr);
        }
        Some(renumbered[sink.value])
    }
}

/// `producer` over the index space `shape` of a reader, so that it writes `stored` where the reader
/// has `load`. A transpose or a reshape may lie between them.
fn seen_from(producer: &Loop, stored: &Access, shape: &[usize], load: &Access) -> Option<Loop> {
    let read_order = load.layout.order();
    let in_order: Dims = read_order.iter().map(|&axis| shape[axis]).collect();
    let elements = shape.iter().fold(1_usize, |count, &size| count.saturating_mul(size));
    (elements == producer.elements()).then_some(())?;
    let moved = reshaped(&permuted(producer, &stored.layout.order()), &in_order)?;
    let mut back = read_order.clone();
    read_order.iter().enumerate().for_each(|(place, &axis)| back[axis] = place);
    let moved = permuted(&moved, &back);
    moved.sinks.iter().any(|sink| sink.to == *load).then_some(moved)
}
