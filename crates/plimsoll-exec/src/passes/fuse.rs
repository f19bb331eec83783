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
use plimsoll_tensor::{Result, Watch};
use smallvec::SmallVec;

use super::loops::{append, copy_value, permuted, reshaped};
use crate::graph::{BlockId, BufferId, Graph, Id, Provenance, Table, Task, Work};

/// The most expressions, and the most sinks, in one loop. Joining searches the loop, so this keeps
/// the pass linear. It also bounds the tile registers that the loop needs.
const LARGEST_LOOP: usize = 256;
/// A value with fewer elements stays in the first cache, where loading it costs next to nothing.
const RECOMPUTE_FROM_ELEMENTS: usize = 4096;
/// As many cheap ops as take about the time of storing an element and loading it again.
const MOST_RECOMPUTED_OPS: usize = 4;
/// A load counts as small if it repeats each of its elements at least this many times.
const REPEATS_OF_A_SMALL_LOAD: usize = 16;

pub(crate) fn fuse(graph: &mut Graph, watch: &Watch) -> Result<()> {
    let writers = graph.buffers.map(|_, _| Writers::default());
    let mut fusion = Fusion { visited: Vec::new(), writers, last_barrier: 0 };
    fusion.block(graph, BlockId::MAIN, watch)?;
    for Visited { task, block, .. } in fusion.visited.into_iter().flatten() {
        graph.blocks[block].tasks.push(task);
    }
    Ok(())
}

struct Fusion {
    /// Every task so far, in order. One that has moved into a later loop leaves a `None`.
    visited: Vec<Option<Visited>>,
    writers: Table<BufferId, Writers>,
    /// No task before this position is open.
    last_barrier: usize,
}

struct Visited {
    task: Task,
    block: BlockId,
    has_been_read: bool,
}

/// The tasks that write one buffer, by their positions in [`Fusion::visited`]. A concatenation may
/// have tens of thousands, so nothing here is searched or visited twice.
#[derive(Default)]
struct Writers {
    /// How many there were before any was joined.
    count: usize,
    latest: usize,
    /// Those that have come since the buffer was last read.
    unread: SmallVec<[usize; 2]>,
}

impl Fusion {
    fn block(&mut self, graph: &mut Graph, block: BlockId, watch: &Watch) -> Result<()> {
        for mut task in std::mem::take(&mut graph.blocks[block].tasks) {
            watch.check()?;
            for used in task.uses().iter().filter(|used| used.writes()) {
                self.writers[used.buffer].count += 1;
            }
            if let Work::Loop(body) = &mut task.work {
                self.recompute_cheap_operands(body);
                self.take_in_producers(body, &mut task.provenance);
            }
            let (is_barrier, inner_blocks) = (task.is_barrier(), task.blocks());
            self.add(task, block);
            if is_barrier {
                self.last_barrier = self.visited.len();
            }
            for inner in inner_blocks {
                self.block(graph, inner, watch)?;
                self.last_barrier = self.visited.len();
            }
        }
        Ok(())
    }

    fn add(&mut self, task: Task, block: BlockId) {
        for used in task.uses() {
            let writers = &mut self.writers[used.buffer];
            if used.reads() {
                for writer in writers.unread.drain(..) {
                    self.visited[writer].iter_mut().for_each(|writer| writer.has_been_read = true);
                }
            }
            if used.writes() {
                writers.latest = self.visited.len();
                writers.unread.push(writers.latest);
            }
        }
        self.visited.push(Some(Visited { task, block, has_been_read: false }));
    }

    /// The loop that alone writes what `load` reads: its position, its body, and the sink that does.
    fn producer(&self, load: &Access) -> Option<(usize, &Loop, &Sink)> {
        let Writers { count: 1, latest, .. } = self.writers[BufferId::new(load.buffer)] else {
            return None;
        };
        let Work::Loop(body) = &self.visited[latest].as_ref()?.task.work else { return None };
        Some((latest, body, body.sinks.iter().find(|sink| sink.to.buffer == load.buffer)?))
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

    /// Joins to `body` every open loop whose results it reads element by element.
    fn take_in_producers(&mut self, body: &mut Loop, provenance: &mut SmallVec<[Provenance; 1]>) {
        for load in body.loads().cloned().collect::<SmallVec<[_; 4]>>() {
            let Some((position, producer, sink)) = self.producer(&load) else { continue };
            let is_unread = self.visited[position].as_ref().is_some_and(|it| !it.has_been_read);
            let fits = producer.exprs.len() + body.exprs.len() <= LARGEST_LOOP
                && producer.sinks.len() + body.sinks.len() <= LARGEST_LOOP;
            if !(is_unread && position >= self.last_barrier && fits) {
                continue;
            }
            let Some((changed, consumer)) = align(producer, sink, body) else { continue };
            if !self.can_join(changed.as_ref().unwrap_or(producer), &consumer) {
                continue;
            }
            let moved = self.visited[position].take().expect("the producer was just found").task;
            let Work::Loop(producer) = moved.work else { unreachable!("a producer is a loop") };
            *body = changed.unwrap_or(*producer);
            append(body, &consumer, &|into, load| {
                into.sinks.iter().find(|sink| sink.to == *load).map(|sink| sink.value)
            });
            provenance.insert_many(0, moved.provenance);
        }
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
