//! The values of one block: who makes each, who reads it, and whether it can be made again.

use std::collections::HashMap;

use plimsoll_ir::Op;
use plimsoll_tensor::{Allowance, Result};
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::graph::{BlockId, BufferId, Graph, Mode, Task, Work};

/// A value of less than this part of the target is not worth dropping.
const SMALLEST_PART: usize = 4096;
/// A pad has a few writers. A long concatenation is left alone, so that no step takes long.
const MOST_WRITERS: usize = 12;
/// A value whose uses are all within this many tasks is never worth dropping.
const SHORT_LIFE: usize = 8;
/// How far a value's horizon looks through short-lived values.
const MOST_HOPS: u32 = 6;

/// A value with its entry in the map, and its state and its places in the lists of a trial.
const VALUE_BYTES: usize = 2 * size_of::<Value>() + Allowance::hashed::<(BufferId, usize)>() + 96;
/// A use is in a value's lists and in a step's, which may be half empty.
const USE_BYTES: usize = 10 * size_of::<usize>();

pub(super) struct Values {
    /// In the order of their first uses.
    pub(super) all: Vec<Value>,
    /// One for each task.
    pub(super) steps: Vec<Step>,
    /// The value that each buffer holds, or held.
    numbers: HashMap<BufferId, usize>,
    pub(super) table_bytes: usize,
}

pub(super) struct Value {
    /// The latest buffer to hold it.
    pub(super) buffer: BufferId,
    /// What it adds to the arena while this block runs.
    pub(super) bytes: usize,
    pub(super) writers: SmallVec<[usize; 2]>,
    /// The positions of the tasks that touch it, in order.
    pub(super) uses: SmallVec<[usize; 2]>,
    /// What its writers read.
    pub(super) operands: SmallVec<[usize; 2]>,
    pub(super) can_be_remade: bool,
    /// The time of its writers.
    pub(super) cycles: f64,
    /// The last position at which it may be of use: to a task, or to make another value again.
    pub(super) horizon: usize,
    /// From this position it cannot be had, since it or something that it is made from has changed.
    spoils_at: usize,
}

#[derive(Default)]
pub(super) struct Step {
    /// These include what the task's blocks touch.
    pub(super) reads: SmallVec<[usize; 2]>,
    pub(super) writes: SmallVec<[usize; 2]>,
    /// The peak of its blocks' own values.
    pub(super) inner_bytes: usize,
}

impl Values {
    /// `is_own` says whether a buffer lives and dies in this block.
    pub(super) fn new(
        graph: &Graph,
        block: BlockId,
        is_own: &dyn Fn(BufferId) -> bool,
        target: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Self> {
        let (tasks, before) = (&graph.blocks[block].tasks, budget.allowance.bytes());
        budget.charge(tasks.len() * (size_of::<Step>() + 3 * size_of::<usize>()))?;
        let steps = tasks.iter().map(|_| Step::default()).collect();
        let mut values = Self { all: Vec::new(), steps, numbers: HashMap::new(), table_bytes: 0 };
        for (position, task) in tasks.iter().enumerate() {
            budget.poll()?;
            each_use(graph, task, &mut |buffer, mode| values.note(position, buffer, mode, budget))?;
        }
        values.table_bytes = budget.allowance.bytes() - before;

        let is_in_arena = |buffer| is_own(buffer) && !graph.buffers[buffer].class.is_external();
        for value in values.all.iter_mut().filter(|value| is_in_arena(value.buffer)) {
            value.bytes = graph.bytes(value.buffer);
        }
        for task in tasks {
            // What is copied to a result, or to a carry, will most likely be made there.
            if let Work::Copy { from, to } = &task.work
                && !is_in_arena(to.buffer)
                && graph.is_whole(from)
                && let Some(&number) = values.numbers.get(&from.buffer)
            {
                values.all[number].bytes = 0;
            }
        }
        for yielded in &graph.blocks[block].yields {
            if let Some(&number) = values.numbers.get(&yielded.buffer) {
                values.all[number].spoils_at = 0;
            }
        }
        values.find_recipes(graph, tasks, (target / SMALLEST_PART).max(1));
        values.find_horizons();
        Ok(values)
    }

    fn note(
        &mut self,
        position: usize,
        buffer: BufferId,
        mode: Mode,
        budget: &mut Budget<'_>,
    ) -> Result<()> {
        budget
            .charge(USE_BYTES + if self.numbers.contains_key(&buffer) { 0 } else { VALUE_BYTES })?;
        let number = *self.numbers.entry(buffer).or_insert(self.all.len());
        if number == self.all.len() {
            self.all.push(Value {
                buffer,
                bytes: 0,
                writers: SmallVec::new(),
                uses: SmallVec::new(),
                operands: SmallVec::new(),
                can_be_remade: false,
                cycles: 0.0,
                horizon: 0,
                spoils_at: usize::MAX,
            });
        }
        let (value, step) = (&mut self.all[number], &mut self.steps[position]);
        let is_new = value.uses.last() != Some(&position);
        if mode != Mode::Read && value.writers.last() != Some(&position) {
            // A write that follows a read gives the buffer another value.
            if value.uses.len() - usize::from(!is_new) > value.writers.len() {
                value.spoils_at = value.spoils_at.min(position);
            }
            value.writers.push(position);
            step.writes.push(number);
        }
        if is_new {
            value.uses.push(position);
            step.reads.extend((mode != Mode::Write).then_some(number));
        }
        Ok(())
    }

    /// Decides which values can be made again, as long as they are needed.
    fn find_recipes(&mut self, graph: &Graph, tasks: &[Task], fewest_bytes: usize) {
        // In the order in which they are finished, so that operands come first.
        for (position, step) in self.steps.iter().enumerate() {
            for &number in &step.writes {
                let value = &self.all[number];
                let repeats = |&at: &usize| can_repeat(&tasks[at], value.buffer);
                if value.writers.last() != Some(&position)
                    || value.bytes < fewest_bytes
                    || value.spoils_at != usize::MAX
                    || value.writers.len() > MOST_WRITERS
                    || !value.writers.iter().all(repeats)
                {
                    continue;
                }
                let reads = value.writers.iter().flat_map(|&at| &self.steps[at].reads);
                let operands: SmallVec<[usize; 2]> =
                    reads.copied().filter(|&it| it != number).collect();
                let spoils_at = operands.iter().map(|&it| self.all[it].spoils_at).min();
                let spoils_at = spoils_at.unwrap_or(usize::MAX);
                if value.last_use() < spoils_at {
                    let cycles =
                        value.writers.iter().map(|&at| graph.task_cycles(&tasks[at])).sum();
                    let value = &mut self.all[number];
                    (value.operands, value.cycles) = (operands, cycles);
                    (value.can_be_remade, value.spoils_at) = (true, spoils_at);
                }
            }
        }
    }

    /// A value that no task reads again may still be the best place to start from, as the input of
    /// a layer is. So it stays of use for as long as the long-lived values just after it are needed.
    fn find_horizons(&mut self) {
        let mut hops = vec![0; self.all.len()];
        self.all.iter_mut().for_each(|value| value.horizon = value.last_use());
        for &number in self.steps.iter().rev().flat_map(|step| &step.writes) {
            let value = &self.all[number];
            let (horizon, hop) = match value.last_use() - value.uses[0] > SHORT_LIFE {
                true => (value.last_use(), 1),
                false => (value.horizon, hops[number] + 1),
            };
            if hop == 1 && horizon - value.uses[0] <= SHORT_LIFE || hop > MOST_HOPS {
                continue;
            }
            for operand in value.operands.clone() {
                if self.all[operand].horizon < horizon {
                    (self.all[operand].horizon, hops[operand]) = (horizon, hop);
                }
            }
        }
    }

    /// The bytes that are alive during each task, if nothing is dropped.
    pub(super) fn live_bytes(&self) -> Vec<usize> {
        let mut changes = vec![0_usize; self.steps.len() + 1];
        for value in &self.all {
            let [first, after] = [value.uses[0], value.last_use() + 1];
            changes[first] = changes[first].wrapping_add(value.bytes);
            changes[after] = changes[after].wrapping_sub(value.bytes);
        }
        changes.pop();
        (1..changes.len()).for_each(|at| changes[at] = changes[at].wrapping_add(changes[at - 1]));
        changes
    }

    /// The buffer that now holds what `buffer` once did.
    pub(super) fn latest(&self, buffer: BufferId) -> BufferId {
        self.numbers.get(&buffer).map_or(buffer, |&number| self.all[number].buffer)
    }

    pub(super) fn move_to(
        &mut self,
        value: usize,
        buffer: BufferId,
        budget: &mut Budget<'_>,
    ) -> Result<()> {
        budget.charge(Allowance::hashed::<(BufferId, usize)>())?;
        self.numbers.insert(buffer, value);
        self.all[value].buffer = buffer;
        Ok(())
    }
}

impl Value {
    pub(super) fn last_use(&self) -> usize {
        self.uses[self.uses.len() - 1]
    }
}

/// Whether `task` can be run again for the sake of `wanted`, with no other task before it.
fn can_repeat(task: &Task, wanted: BufferId) -> bool {
    let is_custom = matches!(&task.work, Work::Call(call) if matches!(call.op, Op::CustomCall(_)));
    let updates_another =
        task.uses().iter().any(|it| it.mode == Mode::Update && it.buffer != wanted);
    !(task.is_barrier() || is_custom || updates_another)
}

/// Visits what `task` touches, and what the blocks in it do.
fn each_use(
    graph: &Graph,
    task: &Task,
    visit: &mut dyn FnMut(BufferId, Mode) -> Result<()>,
) -> Result<()> {
    task.uses().iter().try_for_each(|used| visit(used.buffer, used.mode))?;
    for block in task.blocks().into_iter().map(|block| &graph.blocks[block]) {
        block.tasks.iter().try_for_each(|inner| each_use(graph, inner, visit))?;
        block.yields.iter().try_for_each(|yielded| visit(yielded.buffer, Mode::Read))?;
    }
    Ok(())
}
