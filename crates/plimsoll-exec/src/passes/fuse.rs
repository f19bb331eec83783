//! Loop fusion: joins a loop to the loops that produce its operands, so that a value goes from one
//! op to the next in a register, and not through memory.
//!
//! ```text
//! loop { a = exp(x) }                      product { p = … }
//! product { p = … }               ──▶      loop { a = exp(x); b = a + p }
//! loop { b = a + p }
//! ```
//!
//! The tasks are visited in order, and a producer always moves down to its consumer. It may do so
//! only while it is *open*: no other task has read any of its results, and no barrier has come
//! since. Then nothing between the two depends on it, so the move can make no cycle.
//!
//! The joined loop still stores `a`, since a later task may read it. [`prune`](super::prune) drops
//! the store if none does.

use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_kernels::{Access, Expr, Loop, Sink};
use plimsoll_tensor::Result;
use smallvec::SmallVec;

use super::loops::{append, copy_value, permuted, reshaped};
use super::prune;
use super::unroll::{has_short_reduction, unroll};
use crate::budget::Budget;
use crate::graph::{BlockId, BufferId, Graph, Id, Provenance, Table, Task, Work};

/// The most expressions, and the most sinks, in one loop. Joining searches the loop, so this keeps
/// the pass linear. It also bounds the tile registers that the loop needs.
pub(super) const LARGEST_LOOP: usize = 256;
/// A value with fewer elements stays in the first cache, where loading it costs next to nothing.
const RECOMPUTE_FROM_ELEMENTS: usize = 4096;
/// As many cheap ops as take about the time of storing an element and loading it again.
const MOST_RECOMPUTED_OPS: usize = 4;
/// A load counts as small if it repeats each of its elements at least this many times.
const REPEATS_OF_A_SMALL_LOAD: usize = 16;

pub(crate) fn fuse(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    join(graph, budget)?;
    if has_short_reduction(graph) {
        // Only a loop that has taken in its producers, and lost their stores, is worth unrolling.
        prune(graph, budget)?;
        unroll(graph, budget)?;
        join(graph, budget)?;
    }
    Ok(())
}

fn join(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    let census = budget.begin(graph)?;
    budget
        .charge(census.buffers * size_of::<Writers>() + census.blocks * size_of::<Vec<Task>>())?;
    // Any task may be in a list of unread writers, which may be half empty.
    budget.charge(census.tasks * (size_of::<Visited>() + 2 * size_of::<u32>()))?;
    let mut fusion = Fusion {
        tasks: graph.blocks.map(|_, _| Vec::new()),
        visited: Vec::with_capacity(census.tasks),
        writers: graph.buffers.map(|_, _| Writers::default()),
        last_barrier: 0,
    };
    fusion.block(graph, BlockId::MAIN, budget)?;
    for (block, mut tasks) in fusion.tasks.into_iter() {
        tasks.retain(Option::is_some);
        graph.blocks[block].tasks = tasks.into_iter().map(Option::unwrap).collect();
        graph.blocks[block].tasks.shrink_to_fit();
    }
    Ok(())
}

struct Fusion {
    /// Each block's tasks, in the memory that they had in the graph. One that has moved into a
    /// later loop leaves a `None`.
    tasks: Table<BlockId, Vec<Option<Task>>>,
    /// Every task so far, in order. A task's *position* is its place in this list.
    visited: Vec<Visited>,
    writers: Table<BufferId, Writers>,
    /// No task before this position is open.
    last_barrier: usize,
}

#[derive(Clone, Copy)]
struct Visited {
    block: BlockId,
    /// Its place in the block.
    index: u32,
    has_been_read: bool,
}

/// The tasks that write one buffer, by their positions. A concatenation may have tens of thousands,
/// so nothing here is searched or visited twice.
#[derive(Default)]
struct Writers {
    /// How many there were before any was joined.
    count: u32,
    latest: u32,
    /// Those that have come since the buffer was last read.
    unread: SmallVec<[u32; 4]>,
}

impl Fusion {
    fn block(&mut self, graph: &mut Graph, block: BlockId, budget: &mut Budget<'_>) -> Result<()> {
        let tasks = std::mem::take(&mut graph.blocks[block].tasks);
        self.tasks[block] = tasks.into_iter().map(Some).collect();
        for index in 0..self.tasks[block].len() {
            budget.poll()?;
            let mut task = self.tasks[block][index].take().expect("only earlier tasks have moved");
            for used in task.uses().iter().filter(|used| used.writes()) {
                self.writers[used.buffer].count += 1;
            }
            let mut replaced_bytes = task.heap_bytes();
            if let Work::Loop(body) = &mut task.work {
                self.recompute_cheap_operands(body);
                replaced_bytes += self.take_in_producers(body, &mut task.provenance);
                budget.add_task(&task, replaced_bytes)?;
            }
            let (is_barrier, inner_blocks) = (task.is_barrier(), task.blocks());
            self.add(task, Visited { block, index: index as u32, has_been_read: false });
            if is_barrier {
                self.last_barrier = self.visited.len();
            }
            for inner in inner_blocks {
                self.block(graph, inner, budget)?;
                self.last_barrier = self.visited.len();
            }
        }
        Ok(())
    }

    fn add(&mut self, task: Task, visited: Visited) {
        for used in task.uses() {
            let writers = &mut self.writers[used.buffer];
            if used.reads() {
                for writer in writers.unread.drain(..) {
                    self.visited[writer as usize].has_been_read = true;
                }
            }
            if used.writes() {
                // A loop that has moved into this one wrote the buffer too. It is struck off, or a
                // long chain would list a buffer once for every link.
                if let Some(&Visited { block, index, .. }) =
                    writers.unread.last().and_then(|&at| self.visited.get(at as usize))
                    && self.tasks[block][index as usize].is_none()
                {
                    writers.unread.pop();
                }
                writers.latest = self.visited.len() as u32;
                writers.unread.push(writers.latest);
            }
        }
        self.tasks[visited.block][visited.index as usize] = Some(task);
        self.visited.push(visited);
    }

    /// The loop that alone writes what `load` reads: its position, its body, and the sink that does.
    fn producer(&self, load: &Access) -> Option<(usize, &Loop, &Sink)> {
        let Writers { count: 1, latest, .. } = self.writers[BufferId::new(load.buffer)] else {
            return None;
        };
        let Visited { block, index, .. } = *self.visited.get(latest as usize)?;
        let Work::Loop(body) = &self.tasks[block][index as usize].as_ref()?.work else {
            return None;
        };
        Some((latest as usize, body, body.sinks.iter().find(|sink| sink.to.buffer == load.buffer)?))
    }

    /// Rematerialisation: replaces a load of a large value that a few cheap ops make from small
    /// ones, such as `x[:, None] - x[None, :]`, with those ops. If every reader does so, the value
    /// is never stored. The producer need not be open, since it does not move.
    fn recompute_cheap_operands(&self, body: &mut Loop) {
        let recipe = |load: &Access| {
            let (_, producer, sink) = self.producer(load)?;
            let is_same =
                sink.reduction.is_none() && sink.to == *load && producer.shape == body.shape;
            let mut budget = MOST_RECOMPUTED_OPS;
            (is_same && is_cheap(producer, sink.value, &mut budget))
                .then_some((producer, sink.value))
        };
        if body.elements() < RECOMPUTE_FROM_ELEMENTS
            || body.loads().all(|load| recipe(load).is_none())
        {
            return;
        }
        let mut rewritten = Loop { shape: body.shape.clone(), ..Loop::default() };
        append(&mut rewritten, body, &|into, load| {
            recipe(load).map(|(producer, value)| copy_value(into, producer, value))
        });
        *body = rewritten;
    }

    /// Joins to `body` every open loop whose results it reads element by element, and returns the
    /// heap bytes that they had.
    fn take_in_producers(
        &mut self,
        body: &mut Loop,
        provenance: &mut SmallVec<[Provenance; 1]>,
    ) -> usize {
        let mut moved_bytes = 0;
        for load in body.loads().cloned().collect::<SmallVec<[_; 4]>>() {
            let Some((position, producer, sink)) = self.producer(&load) else { continue };
            let Visited { block, index, has_been_read } = self.visited[position];
            let fits = producer.exprs.len() + body.exprs.len() <= LARGEST_LOOP
                && producer.sinks.len() + body.sinks.len() <= LARGEST_LOOP;
            if has_been_read || position < self.last_barrier || !fits {
                continue;
            }
            let Some((changed, consumer)) = align(producer, sink, body) else { continue };
            if !self.can_join(changed.as_ref().unwrap_or(producer), &consumer) {
                continue;
            }
            let moved =
                self.tasks[block][index as usize].take().expect("the producer was just found");
            moved_bytes += moved.heap_bytes();
            let Work::Loop(producer) = moved.work else { unreachable!("a producer is a loop") };
            *body = changed.unwrap_or(*producer);
            append(body, &consumer, &|into, load| {
                into.sinks.iter().find(|sink| sink.to == *load).map(|sink| sink.value)
            });
            provenance.insert_many(0, moved.provenance);
        }
        moved_bytes
    }

    /// Whether two loops over one shape can be one.
    fn can_join(&self, producer: &Loop, consumer: &Loop) -> bool {
        let sink_to = |buffer| producer.sinks.iter().find(|sink| sink.to.buffer == buffer);
        // At each index, the consumer may read only what the producer has made at that same index.
        // So not a transpose of it, a sum that is still being added up, or a buffer with more parts.
        let is_at_hand = |load: &Access| {
            sink_to(load.buffer).is_none_or(|sink| {
                let is_only_part = self.writers[BufferId::new(load.buffer)].count == 1;
                is_only_part && sink.reduction.is_none() && sink.to == *load
            })
        };
        // Two parts of one buffer may overlap, as a pad's do, and then their order matters.
        let is_apart = |sink: &Sink| sink_to(sink.to.buffer).is_none();
        let reductions = producer.reduced_axes().zip(consumer.reduced_axes());
        consumer.loads().all(is_at_hand)
            && consumer.sinks.iter().all(is_apart)
            && reductions.is_none_or(|(first, second)| first == second)
    }
}

/// The two loops over one shape, such that the consumer reads `sink` where the producer writes it.
/// The producer is returned only if it had to change.
fn align(producer: &Loop, sink: &Sink, consumer: &Loop) -> Option<(Option<Loop>, Loop)> {
    let load = consumer.loads().find(|load| load.buffer == sink.to.buffer)?;
    if sink.reduction.is_some() || producer.elements() != consumer.elements() {
        return None;
    }
    if producer.shape == consumer.shape && *load == sink.to {
        return Some((None, consumer.clone()));
    }
    // A transpose or a reshape lies between them. Once each has its axes in the order of the
    // buffer's memory, both walk it from start to end, and only a reshape is left.
    let (write_order, read_order) = (sink.to.layout.order(), load.layout.order());
    let (producer, consumer) = (permuted(producer, &write_order), permuted(consumer, &read_order));
    match reshaped(&consumer, &producer.shape) {
        Some(consumer) => Some((Some(producer), consumer)),
        None => Some((Some(reshaped(&producer, &consumer.shape)?), consumer)),
    }
}

/// Whether `value` takes at most `budget` ops of one instruction each, on small loads.
fn is_cheap(body: &Loop, value: usize, budget: &mut usize) -> bool {
    use BinaryOp::{Add, And, Multiply, Or, Subtract};
    use Elementwise::{Binary, Compare, Convert, Select};
    match &body.exprs[value] {
        Expr::Load(load) => {
            load.layout.distinct(&body.shape) <= body.elements() / REPEATS_OF_A_SMALL_LOAD
        }
        Expr::Apply {
            op: Binary(Add | Subtract | Multiply | And | Or) | Compare(_) | Convert(_) | Select,
            operands,
            ..
        } if *budget > 0 => {
            *budget -= 1;
            operands.iter().all(|&operand| is_cheap(body, operand, budget))
        }
        Expr::Apply { .. } => false,
    }
}
