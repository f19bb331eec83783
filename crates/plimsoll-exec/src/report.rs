//! A draft's partition and arena, for people to read.

use std::ops::RangeInclusive;

use plimsoll_ir::Op;
use plimsoll_tensor::TensorType;

use crate::graph::{Graph, Origins, Point, StorageClass, Task, Work};
use crate::memory::Timeline;

/// How a program will run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The partition: one entry for each step, in order.
    pub parts: Vec<Part>,
    /// What the arena holds, the largest first.
    pub values: Vec<Value>,
    /// The bytes of the arena that are alive during each of the parts.
    pub live_bytes: Vec<usize>,
}

/// The ops that one kernel runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// `loop`, `product`, `scalar`, `general`, `custom`, `copy` or `control`.
    pub kernel: &'static str,
    /// The ops' names, in order. Those that only change strides belong to no part.
    pub ops: Vec<&'static str>,
    /// Where the last of them came from, such as `add at line 7 (model.py:12:8)`.
    pub place: String,
}

/// An intermediate value, or a kernel's scratch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Value {
    /// Scratch is a vector of bytes.
    pub ty: TensorType,
    /// Whether it is scratch.
    pub is_scratch: bool,
    /// The op that makes it, as in [`Part::place`].
    pub place: String,
    /// Where it is in the arena.
    pub offset: usize,
    /// The parts during which it is alive.
    pub parts: RangeInclusive<usize>,
}

impl Report {
    pub(crate) fn new(graph: &Graph, timeline: &Timeline, origins: &Origins) -> Self {
        let (mut parts, mut live_bytes, mut part_at) = (Vec::new(), Vec::new(), Vec::new());
        for (point, live) in graph.points().into_iter().zip(timeline.live_bytes()) {
            part_at.push(parts.len());
            let Some((kernel, task)) = kernel_at(graph, point) else { continue };
            let ops = task.provenance.iter().map(|provenance| provenance.op).collect();
            let place = origins.describe(task.provenance[task.provenance.len() - 1]);
            parts.push(Part { kernel, ops, place });
            live_bytes.push(live);
        }

        let part_at = |point: usize| part_at[point].min(parts.len().saturating_sub(1));
        let mut values = Vec::new();
        for allocation in &timeline.allocations {
            values.extend(allocation.ranges.iter().map(|range| {
                let buffer = &graph.buffers[range.buffer];
                Value {
                    ty: buffer.ty.clone(),
                    is_scratch: matches!(buffer.class, StorageClass::Scratch),
                    place: origins.describe(buffer.provenance),
                    offset: allocation.offset,
                    parts: part_at(range.first)..=part_at(range.last),
                }
            }));
        }
        values.sort_by_key(|value| std::cmp::Reverse(value.ty.bytes()));
        Self { parts, values, live_bytes }
    }
}

/// What runs at `point`, if anything does, and the task that it belongs to.
fn kernel_at<'g>(graph: &Graph, point: Point<'g>) -> Option<(&'static str, &'g Task)> {
    let task = match point {
        Point::Start(task) if !graph.is_idle_copy(task) => task,
        Point::Leave(Some(task), _) => return Some(("control", task)),
        _ => return None,
    };
    let kernel = match &task.work {
        Work::Loop(_) => "loop",
        Work::Product(_) => "product",
        Work::Scalar(_) => "scalar",
        Work::Call(call) if matches!(call.op, Op::CustomCall(_)) => "custom",
        Work::Call(_) => "general",
        Work::Copy { .. } => "copy",
        Work::Assert { .. } | Work::Case { .. } => "control",
        // Its test and its jump back are at the ends of its two blocks.
        Work::While { .. } => return None,
    };
    Some((kernel, task))
}
