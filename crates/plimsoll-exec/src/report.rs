//! A draft's partition and arena, for people to read.

use std::ops::RangeInclusive;

use plimsoll_tensor::{Allowance, Result, TensorType};

use crate::graph::{Graph, Origins, Point, StorageClass, Task, Work};
use crate::memory::Timeline;

/// How a program will run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The partition: one entry for each step, in order.
    pub parts: Vec<Part>,
    /// What the arena holds, the largest first.
    pub values: Vec<Value>,
    /// The bytes of the arena that are alive during each of the parts.
    pub live_bytes: Vec<usize>,
    /// Counts the above, with room to copy the list of parts.
    pub allowance: Allowance,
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
    pub(crate) fn new(
        graph: &Graph,
        timeline: &Timeline,
        origins: &Origins,
        most_values: usize,
        mut allowance: Allowance,
    ) -> Result<Self> {
        let ranges = || {
            timeline
                .allocations
                .iter()
                .flat_map(|it| it.ranges.iter().map(move |range| (it, range)))
        };
        // The list of points, and two of numbers by point that may be half empty, take less than
        // twice what the timeline does. Sorting the ranges copies them.
        let tables = 3 * timeline.table_bytes() + 4 * ranges().count() * size_of::<[usize; 2]>();
        allowance.charge(tables)?;
        let describe = |provenance, allowance: &mut Allowance| {
            let place = origins.describe(provenance);
            allowance.charge(place.capacity()).map(|()| place)
        };

        let (mut parts, mut live_bytes, mut part_at) = (Vec::new(), Vec::new(), Vec::new());
        for (point, live) in graph.points().into_iter().zip(timeline.live_bytes()) {
            part_at.push(parts.len());
            let Some((kernel, task)) = kernel_at(graph, point) else { continue };
            allowance.charge(task.provenance.len() * size_of::<&str>() + 2 * size_of::<Part>())?;
            allowance.make_room(&mut parts, 1)?;
            let ops = task.provenance.iter().map(|provenance| provenance.op).collect();
            let place = describe(task.provenance[task.provenance.len() - 1], &mut allowance)?;
            parts.push(Part { kernel, ops, place });
            live_bytes.push(live);
        }

        let part_at = |point: usize| part_at[point].min(parts.len().saturating_sub(1));
        let mut largest: Vec<_> = ranges().collect();
        largest.sort_by_key(|(allocation, _)| std::cmp::Reverse(allocation.bytes));
        let mut values = Vec::new();
        for (allocation, range) in largest.into_iter().take(most_values) {
            let buffer = &graph.buffers[range.buffer];
            allowance.charge(2 * size_of::<Value>() + buffer.bytes())?;
            values.push(Value {
                ty: buffer.ty.clone(),
                is_scratch: matches!(buffer.class, StorageClass::Scratch),
                place: describe(buffer.provenance, &mut allowance)?,
                offset: allocation.offset,
                parts: part_at(range.first)..=part_at(range.last),
            });
        }
        Ok(Self { parts, values, live_bytes, allowance })
    }
}

/// What runs at `point`, if anything does, and the task that it belongs to.
fn kernel_at<'g>(graph: &Graph, point: Point<'g>) -> Option<(&'static str, &'g Task)> {
    match point {
        // Its test and its jump back are at the ends of its two blocks.
        Point::Start(Task { work: Work::While { .. }, .. }) => None,
        Point::Start(task) if !graph.is_idle_copy(task) => Some((task.kernel_name(), task)),
        Point::Leave(Some(task), _) => Some(("control", task)),
        _ => None,
    }
}
