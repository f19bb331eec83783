//! Finds the slices and updates that need no copy.
//!
//! A scan takes row `i` of its input with a `dynamic_slice`, and stores row `i` of its output with a
//! `dynamic_update_slice`. A kernel is given its operands as addresses. So if the row is one run of
//! the table's bytes, the buffer that would hold its copy can be a *window*: an address inside the
//! table, which is worked out as the program runs.
//!
//! ```text
//! call dynamic_slice %xs, %i -> %x                 point %x at row %i of %xs
//! loop { %y = exp %x }                      ──▶    point %y at row %i of %ys
//! call dynamic_update_slice %y, %i -> %ys          loop { %y = exp %x }
//! ```
//!
//! The verifier has passed the graph with its copies, so this checks for itself, by address, that
//! nothing can tell the difference. While a window is in use, no task writes its table. If it is
//! the source of an update, no other task reads the table either.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use plimsoll_ir::Op;
use plimsoll_tensor::{Allowance, Result};

use crate::budget::Budget;
use crate::graph::{BlockId, BufferId, Call, Graph, Mode, StorageClass, Task, View, Work};
use crate::verify::extent;

/// A window that is in use for more tasks than this is left as a copy, which keeps the search linear.
const MOST_TASKS: usize = 256;

/// By the buffer that each stands in for.
pub(super) type Windows<'g> = HashMap<BufferId, Window<'g>>;

pub(super) struct Window<'g> {
    pub(super) table: &'g View,
    pub(super) part: &'g View,
    /// One for each axis.
    pub(super) starts: &'g [View],
    pub(super) block: BlockId,
    /// The positions in the block of the tasks that use it. It is pointed just before the first.
    pub(super) tasks: RangeInclusive<usize>,
    /// The position of the slice or the update, which is left with nothing to do.
    pub(super) copy: usize,
    is_update: bool,
    /// False once some use of it is known to need the copy.
    is_possible: bool,
}

pub(super) fn find<'g>(graph: &'g Graph, budget: &mut Budget<'_>) -> Result<Windows<'g>> {
    let mut windows = Windows::new();
    for (block, tasks) in graph.blocks.iter().map(|(id, block)| (id, &block.tasks)) {
        for (position, task) in tasks.iter().enumerate() {
            let Work::Call(call) = &task.work else { continue };
            if let Some(window) = Window::of(graph, call, block, position) {
                budget
                    .charge(Allowance::hashed::<(BufferId, Window<'_>)>() + size_of::<usize>())?;
                windows.entry(window.part.buffer).or_insert(window);
            }
        }
    }
    if windows.is_empty() {
        return Ok(windows);
    }
    note_uses(graph, &mut windows, budget)?;
    windows.retain(|_, window| window.is_possible);
    // Each is checked as if all the others were windows and also were not, so that the verdicts do
    // not depend on one another.
    let mut refused = Vec::with_capacity(windows.len());
    for (&buffer, window) in &windows {
        budget.poll()?;
        refused.extend((!window.is_undisturbed(graph, &windows)).then_some(buffer));
    }
    refused.iter().for_each(|buffer| _ = windows.remove(buffer));
    Ok(windows)
}

/// Finds the tasks that use each window, and rules out those that are used in any other way.
fn note_uses(graph: &Graph, windows: &mut Windows<'_>, budget: &Budget<'_>) -> Result<()> {
    fn rule_out(windows: &mut Windows<'_>, buffer: BufferId) {
        windows.entry(buffer).and_modify(|window| window.is_possible = false);
    }
    for (id, block) in graph.blocks.iter() {
        block.parameters.iter().chain(&block.yields).for_each(|end| rule_out(windows, end.buffer));
        for (position, task) in block.tasks.iter().enumerate() {
            budget.poll()?;
            // A window's table and indices stay where they are.
            if let Work::Call(call) = &task.work
                && let Some(Window { table, starts, .. }) = Window::of(graph, call, id, position)
            {
                starts.iter().chain([table]).for_each(|fixed| rule_out(windows, fixed.buffer));
            }
            // Machine code has its addresses built in, and a copy may count on sharing one.
            let has_kernel = matches!(task.work, Work::Loop(_) | Work::Product(_) | Work::Call(_));
            for used in task.uses() {
                let Some(window) = windows.get_mut(&used.buffer) else { continue };
                let is_first = position < *window.tasks.start();
                let is_in_order = match window.is_update {
                    true if is_first => used.mode == Mode::Write,
                    true => !used.writes() || position < window.copy,
                    false => !is_first && (!used.writes() || position == window.copy),
                };
                window.is_possible &= has_kernel
                    && id == window.block
                    && is_in_order
                    && used.dtype.alignment() <= window.table.dtype().alignment();
                let (first, last) = window.tasks.clone().into_inner();
                window.tasks = first.min(position)..=last.max(position);
            }
        }
    }
    Ok(())
}

impl<'g> Window<'g> {
    /// `None` unless `call` copies one run of its table, to or from a whole temporary.
    fn of(graph: &Graph, call: &'g Call, block: BlockId, copy: usize) -> Option<Self> {
        let is_update = matches!(call.op, Op::DynamicUpdateSlice);
        let (table, part, starts) = match (&call.op, &call.inputs[..], &call.outputs[..]) {
            (Op::DynamicSlice(_), [table, starts @ ..], [part])
            | (Op::DynamicUpdateSlice, [part, starts @ ..], [table]) => (table, part, starts),
            _ => return None,
        };
        let sizes = part.shape().iter().zip(table.shape());
        let is_one_run = sizes.skip_while(|&(&size, _)| size == 1).skip(1).all(|(a, b)| a == b);
        let is_temporary = matches!(graph.buffers[part.buffer].class, StorageClass::Temporary);
        let is_possible = is_one_run && is_temporary && graph.is_whole(&part.elements());
        let tasks = copy..=copy;
        is_possible.then_some(Self {
            table,
            part,
            starts,
            block,
            tasks,
            copy,
            is_update,
            is_possible,
        })
    }

    /// Whether the tasks that run while it is in use leave its table and its indices alone.
    fn is_undisturbed(&self, graph: &Graph, windows: &Windows<'_>) -> bool {
        let overlap = |first, second| {
            let (first, second) = (extent(graph, first), extent(graph, second));
            first.start < second.end && second.start < first.end
        };
        let leaves_alone = |task: &Task, position: usize| {
            task.uses().iter().filter(|used| used.buffer != self.part.buffer).all(|used| {
                let beneath = windows.get(&used.buffer).map(|other| other.table.buffer);
                let reaches = |buffer| {
                    overlap(used.buffer, buffer) || beneath.is_some_and(|it| overlap(it, buffer))
                };
                // An update's indices are read earlier than they would have been.
                let moves_it = position < self.copy
                    && used.writes()
                    && self.starts.iter().any(|start| reaches(start.buffer));
                !(moves_it || ((self.is_update || used.writes()) && reaches(self.table.buffer)))
            })
        };
        let tasks = &graph.blocks[self.block].tasks[self.tasks.clone()];
        let is_made_first = !self.is_update || *self.tasks.start() < self.copy;
        is_made_first
            && tasks.len() <= MOST_TASKS
            && tasks.iter().zip(self.tasks.clone()).all(|(task, position)| {
                position == self.copy
                    || graph.is_idle_copy(task)
                    || (!task.is_barrier() && leaves_alone(task, position))
            })
    }
}
