//! A draft's partition and arena, for people to read.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use plimsoll_ir::{Module, OriginId};
use plimsoll_tensor::TensorType;

use crate::graph::{Callee, Graph, Home, Source, Work};
use crate::memory::Memory;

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

/// The lines of Python that a graph refers to, so that a draft need not keep its module.
#[derive(Debug)]
pub(crate) struct Origins(HashMap<OriginId, Box<str>>);

impl Origins {
    pub(crate) fn new(module: &Module) -> Self {
        let mut lines = HashMap::new();
        for origin in module.nodes().filter_map(|(_, node)| node.location().origin) {
            lines.entry(origin).or_insert_with(|| module.origin(origin).into());
        }
        Self(lines)
    }

    fn describe(&self, Source { op, location }: Source) -> String {
        location.describe(op, |origin| &self.0[&origin])
    }
}

impl Report {
    pub(crate) fn new(graph: &Graph, memory: &Memory, origins: &Origins) -> Self {
        let live_by_task = memory.live_bytes(graph.tasks.len());
        let (mut parts, mut live_bytes, mut part_of) = (Vec::new(), Vec::new(), Vec::new());
        for (task, live) in graph.tasks.iter().zip(live_by_task) {
            part_of.push(parts.len());
            let kernel = match &task.work {
                _ if !crate::plan::is_step(task, memory) => continue,
                Work::Loop(_) | Work::Fused(_) => "loop",
                Work::Contraction(_) | Work::Product(_) => "product",
                Work::Scalar(_) => "scalar",
                Work::Call(call) if matches!(call.callee, Callee::General(_)) => "general",
                Work::Call(_) => "custom",
                Work::Copy => "copy",
                _ => "control",
            };
            let ops = task.sources.iter().map(|source| source.op).collect();
            parts.push(Part {
                kernel,
                ops,
                place: origins.describe(task.sources[task.sources.len() - 1]),
            });
            live_bytes.push(live);
        }
        let part_of = |task: usize| part_of[task].min(parts.len().saturating_sub(1));
        let lives = memory
            .tenants
            .iter()
            .flat_map(|tenant| tenant.lives.iter().map(|life| (tenant.offset, life)));
        let value = |(offset, life): (usize, &crate::memory::Life)| {
            let buffer = &graph.buffers[life.buffer];
            Value {
                ty: buffer.ty.clone(),
                is_scratch: matches!(buffer.home, Home::Scratch),
                place: origins.describe(buffer.source),
                offset,
                parts: part_of(life.first)..=part_of(life.last),
            }
        };
        let mut values: Vec<_> = lives.map(value).collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.ty.bytes()));
        Self { parts, values, live_bytes }
    }
}
