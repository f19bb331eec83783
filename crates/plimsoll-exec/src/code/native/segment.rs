//! Segments: instructions with no loop or branch among them, and when each value is next read.

use std::collections::HashMap;

use plimsoll_ir::op::Elementwise;
use plimsoll_tensor::{Allowance, Result};
use smallvec::{SmallVec, smallvec};

use super::cache::{Access, NEVER};
use crate::budget::Budget;
use crate::graph::{BufferId, Dense, Graph, Point, StorageClass, Table, Task, Work};

/// What a segment's tables take for each instruction. It has up to four accesses.
pub(super) const INSTRUCTION_BYTES: usize = size_of::<Instruction>()
    + 4 * (Allowance::hashed::<(Key, u32)>() + Allowance::hashed::<(BufferId, Option<u32>)>());

#[derive(Debug)]
pub(super) struct Instruction {
    pub(super) action: Action,
    pub(super) operands: SmallVec<[Access; 3]>,
    pub(super) result: Option<Access>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Apply(Elementwise),
    /// From this table, at the index that is the operand.
    Load(Dense),
    /// To this table. The operands are the index and the element.
    Store(Dense),
    /// A copy between two buffers that have one address.
    Rename { from: Dense, to: Dense },
}

/// An element's buffer, and its first byte there.
type Key = (BufferId, usize);

fn key(element: Dense) -> Key {
    (element.buffer, element.bytes().start)
}

/// How many uses each buffer has in the whole graph.
pub(super) struct UseCounts(Table<BufferId, u32>);

impl UseCounts {
    pub(super) fn new(graph: &Graph, budget: &mut Budget<'_>) -> Result<Self> {
        let census = graph.census();
        budget.charge(census.buffers * size_of::<u32>() + census.points() * size_of::<Point<'_>>())?;
        let mut counts = graph.buffers.map(|_, _| 0);
        for point in graph.points() {
            graph.uses_at(point).iter().for_each(|used| counts[used.buffer] += 1);
        }
        Ok(Self(counts))
    }
}

pub(super) struct Segment {
    pub(super) instructions: Vec<Instruction>,
    first_uses: HashMap<Key, u32>,
}

impl Segment {
    /// `tasks` are scalar ops, loads, stores and copies, and make at most `len` instructions.
    pub(super) fn new(graph: &Graph, counts: &UseCounts, tasks: &[Task], len: usize) -> Self {
        let own_uses = own_uses(graph, tasks);
        let access = |element: Dense| {
            let is_local = own_uses[&element.buffer] == Some(counts.0[element.buffer]);
            Access { element, next_use: NEVER, is_local }
        };
        let mut instructions = Vec::with_capacity(len);
        let mut add = |action, operands: &[Dense], result: Option<Dense>| {
            let operands = operands.iter().copied().map(access).collect();
            instructions.push(Instruction { action, operands, result: result.map(access) });
        };
        for task in tasks {
            match &task.work {
                Work::Scalar(it) => add(Action::Apply(it.op), &it.operands, Some(it.result)),
                Work::Indexed(it) if it.is_store => add(Action::Store(it.table), &[it.index, it.element], None),
                Work::Indexed(it) => add(Action::Load(it.table), &[it.index], Some(it.element)),
                &Work::Copy { from, to } if graph.is_idle_copy(task) => add(Action::Rename { from, to }, &[], None),
                Work::Copy { from, to } => {
                    let unchanged = Action::Apply(Elementwise::Convert(to.dtype));
                    (0..to.len).for_each(|at| add(unchanged, &[from.element(at)], Some(to.element(at))));
                }
                _ => unreachable!("a segment has no kernel and no control flow"),
            }
        }

        // Backwards, so that the table has the nearest later read of each element.
        let mut next_uses = HashMap::new();
        for (position, Instruction { operands, result, .. }) in instructions.iter_mut().enumerate().rev() {
            if let Some(result) = result {
                result.next_use = next_uses.remove(&key(result.element)).unwrap_or(NEVER);
            }
            for operand in operands.iter_mut() {
                operand.next_use = next_uses.get(&key(operand.element)).copied().unwrap_or(NEVER);
            }
            next_uses.extend(operands.iter().map(|operand| (key(operand.element), position as u32)));
        }
        Self { instructions, first_uses: next_uses }
    }

    pub(super) fn first_use(&self, element: Dense) -> u32 {
        self.first_uses.get(&key(element)).copied().unwrap_or(NEVER)
    }
}

/// How many uses `tasks` make of each buffer, or `None` if one of them needs it to be in memory.
fn own_uses(graph: &Graph, tasks: &[Task]) -> HashMap<BufferId, Option<u32>> {
    let mut counts = HashMap::new();
    for task in tasks {
        let in_memory: SmallVec<[_; 2]> = match &task.work {
            Work::Indexed(indexed) => smallvec![indexed.table.buffer],
            Work::Copy { from, to } if graph.is_idle_copy(task) => smallvec![from.buffer, to.buffer],
            _ => smallvec![],
        };
        for used in task.uses() {
            let buffer = &graph.buffers[used.buffer];
            let is_by_element = matches!(buffer.class, StorageClass::Temporary)
                && buffer.ty.dtype().width() == used.dtype.width()
                && !in_memory.contains(&used.buffer);
            let count = counts.entry(used.buffer).or_insert(Some(0));
            *count = count.filter(|_| is_by_element).map(|count| count + 1);
        }
    }
    counts
}
