//! Partitions the one-op loops into convex groups, each of which becomes one loop.
//!
//! A group stays open until a task outside it reads one of its results. An open group can move
//! down to a loop that reads its results element by element, and take that loop in. Nothing between
//! them depends on the group, so no cycle can form.

use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_kernels::{Access, Expr, Loop, Sink};
use plimsoll_tensor::Dims;
use smallvec::SmallVec;

use crate::graph::{BufferId, Graph, Source, Task, Work};

/// Bounds the time to plan a group, and the registers that it needs.
const MOST_EXPRS: usize = 256;

struct Group {
    task: Task,
    /// The place of its last member among the tasks.
    position: usize,
    is_open: bool,
}

struct Partition {
    /// Absent once merged into another.
    groups: Vec<Option<Group>>,
    /// For each buffer, the groups that write it.
    writers: Vec<SmallVec<[usize; 1]>>,
    /// Groups before this position are closed.
    barrier: usize,
}

pub(super) fn fuse(graph: &mut Graph) {
    let writers = vec![SmallVec::new(); graph.buffers.len()];
    let mut partition = Partition { groups: Vec::new(), writers, barrier: 0 };
    for (position, task) in std::mem::take(&mut graph.tasks).into_iter().enumerate() {
        if task.is_barrier() {
            partition.barrier = position;
        }
        let task = match task.work {
            Work::Loop(body) => {
                let mut sources = task.sources;
                let body = partition.merge(partition.recompute(*body), &mut sources);
                graph.loop_task(Box::new(body), sources)
            }
            _ => task,
        };
        partition.add(task, position);
    }
    let mut groups: Vec<_> = partition.groups.into_iter().flatten().collect();
    groups.sort_by_key(|group| group.position);
    graph.tasks = groups.into_iter().map(|group| group.task).collect();
}

impl Partition {
    fn add(&mut self, task: Task, position: usize) {
        for buffer in task.reads() {
            for &writer in &self.writers[buffer] {
                self.groups[writer].iter_mut().for_each(|group| group.is_open = false);
            }
        }
        task.writes().for_each(|buffer| self.writers[buffer].push(self.groups.len()));
        self.groups.push(Some(Group { task, position, is_open: true }));
    }

    /// The group that alone writes `buffer`, if it is a loop, with the sink that does.
    fn producer(&self, buffer: BufferId) -> Option<(usize, &Loop, &Sink)> {
        let &[writer] = &self.writers[buffer][..] else { return None };
        let Work::Loop(body) = &self.groups[writer].as_ref()?.task.work else { return None };
        Some((writer, body, body.sinks.iter().find(|sink| sink.to.buffer == buffer)?))
    }

    /// Replaces loads of large values that a few cheap ops make from small ones, such as all the
    /// differences between two vectors, with those ops. Such a value is then never stored.
    fn recompute(&self, body: Loop) -> Loop {
        let recipe = |load: &Access| {
            let (_, producer, sink) = self.producer(load.buffer)?;
            let is_same =
                sink.reduction.is_none() && sink.to == *load && producer.shape == body.shape;
            (is_same && is_light(producer, sink.value, &mut 4)).then_some((producer, sink.value))
        };
        if body.elements() < 4096 || body.loads().all(|load| recipe(load).is_none()) {
            return body;
        }
        let mut rewritten = Loop { shape: body.shape.clone(), ..Loop::default() };
        append(&mut rewritten, &body, |into, load| {
            recipe(load).map(|(producer, value)| copy_cone(into, producer, value))
        });
        rewritten
    }

    /// `body`, with every open group that feeds it element by element taken in.
    fn merge(&mut self, mut body: Loop, sources: &mut SmallVec<[Source; 1]>) -> Loop {
        let loads: SmallVec<[_; 4]> = body.loads().map(|load| load.buffer).collect();
        for buffer in loads {
            let Some((writer, producer, sink)) = self.producer(buffer) else { continue };
            let group = self.groups[writer].as_ref().expect("a producer is a live group");
            let fits = producer.exprs.len() + body.exprs.len() <= MOST_EXPRS;
            if !group.is_open || group.position < self.barrier || !fits {
                continue;
            }
            let Some((changed, consumer)) = align(producer, sink, &body) else { continue };
            if !self.can_merge(writer, changed.as_ref().unwrap_or(producer), &consumer) {
                continue;
            }
            let task = self.groups[writer].take().expect("a producer is a live group").task;
            task.writes()
                .for_each(|buffer| self.writers[buffer].retain(|&mut group| group != writer));
            let Work::Loop(producer) = task.work else { unreachable!("a producer is a loop") };
            body = changed.unwrap_or(*producer);
            append(&mut body, &consumer, |into, load| {
                into.sinks.iter().find(|sink| sink.to == *load).map(|sink| sink.value)
            });
            let later = std::mem::replace(sources, task.sources);
            sources.extend(later);
        }
        body
    }

    fn can_merge(&self, writer: usize, producer: &Loop, consumer: &Loop) -> bool {
        let is_at_hand = |load: &Access| match &self.writers[load.buffer][..] {
            &[only] if only == writer => {
                producer.sinks.iter().any(|sink| sink.reduction.is_none() && sink.to == *load)
            }
            writers => !writers.contains(&writer),
        };
        // Parts of one buffer may overlap, and are written in order.
        let is_apart = |sink: &Sink| !self.writers[sink.to.buffer].contains(&writer);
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
    // In the order of the buffer's memory, the two shapes differ by a reshape.
    let (write_order, read_order) = (sink.to.layout.order(), load.layout.order());
    let (producer, consumer) = (permuted(producer, &write_order), permuted(consumer, &read_order));
    match reshaped(&consumer, &producer.shape) {
        Some(consumer) => Some((Some(producer), consumer)),
        None => Some((Some(reshaped(&producer, &consumer.shape)?), consumer)),
    }
}

fn accesses_mut(body: &mut Loop) -> impl Iterator<Item = &mut Access> {
    let loads = body.exprs.iter_mut().filter_map(|expr| match expr {
        Expr::Load(access) => Some(access),
        Expr::Apply { .. } => None,
    });
    loads.chain(body.sinks.iter_mut().map(|sink| &mut sink.to))
}

fn permuted(body: &Loop, order: &Dims) -> Loop {
    let mut permuted =
        Loop { shape: order.iter().map(|&axis| body.shape[axis]).collect(), ..body.clone() };
    for Access { layout, .. } in accesses_mut(&mut permuted) {
        layout.strides = order.iter().map(|&axis| layout.strides[axis]).collect();
    }
    permuted
}

fn reshaped(body: &Loop, shape: &Dims) -> Option<Loop> {
    let mut reshaped = Loop { shape: shape.clone(), ..body.clone() };
    for Access { layout, .. } in accesses_mut(&mut reshaped) {
        *layout = layout.reshaped(&body.shape, shape)?;
    }
    Some(reshaped)
}

/// Adds all of `from` to `into`. `provide` may answer for a load with an expression of `into`.
fn append(into: &mut Loop, from: &Loop, provide: impl Fn(&mut Loop, &Access) -> Option<usize>) {
    let mut renumbered = Vec::<usize>::with_capacity(from.exprs.len());
    for expr in &from.exprs {
        renumbered.push(match expr {
            Expr::Load(load) => provide(into, load).unwrap_or_else(|| into.push(expr.clone())),
            Expr::Apply { op, dtype, operands } => {
                let operands = operands.iter().map(|&operand| renumbered[operand]).collect();
                into.push(Expr::Apply { op: *op, dtype: *dtype, operands })
            }
        });
    }
    into.sinks.extend(
        from.sinks.iter().map(|sink| Sink { value: renumbered[sink.value], ..sink.clone() }),
    );
}

/// Whether `value` takes at most `budget` cheap ops, on loads that mostly repeat their elements.
fn is_light(body: &Loop, value: usize, budget: &mut usize) -> bool {
    use BinaryOp::{Add, And, Multiply, Or, Subtract};
    use Elementwise::{Binary, Compare, Convert, Select};
    match &body.exprs[value] {
        Expr::Load(load) => load.layout.distinct(&body.shape) <= body.elements() / 16,
        Expr::Apply {
            op: Binary(Add | Subtract | Multiply | And | Or) | Compare(_) | Convert(_) | Select,
            operands,
            ..
        } if *budget > 0 => {
            *budget -= 1;
            operands.iter().all(|&operand| is_light(body, operand, budget))
        }
        Expr::Apply { .. } => false,
    }
}

/// Copies a light value, and all that it is made from.
fn copy_cone(into: &mut Loop, from: &Loop, value: usize) -> usize {
    let mut expr = from.exprs[value].clone();
    if let Expr::Apply { operands, .. } = &mut expr {
        operands.iter_mut().for_each(|operand| *operand = copy_cone(into, from, *operand));
    }
    into.push(expr)
}
