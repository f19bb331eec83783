//! Proves that every read finds its operand, from the tasks and the addresses alone.
//!
//! It follows the control flow, keeping the set of buffers whose values are intact on every path to
//! each point. A write destroys whatever else it lands on. It knows nothing of lives or of sharing.

use std::collections::BTreeSet;

use super::Address;
use crate::graph::{BufferId, Graph, Home, Label, Mode, Task, Work};

type Intact = BTreeSet<BufferId>;

struct Checker<'a> {
    graph: &'a Graph,
    addresses: &'a [Option<Address>],
    /// What is intact on every jump to each label so far.
    at_label: Vec<Option<Intact>>,
    has_changed: bool,
}

/// The first fault, if there is one.
pub(crate) fn check(
    graph: &Graph,
    addresses: &[Option<Address>],
    arena_bytes: usize,
) -> Result<(), String> {
    let mut checker =
        Checker { graph, addresses, at_label: vec![None; graph.labels], has_changed: true };
    for (position, task) in graph.tasks.iter().enumerate() {
        checker
            .check_places(task, arena_bytes)
            .map_err(|fault| describe(position, task, &fault))?;
    }
    while std::mem::take(&mut checker.has_changed) {
        checker.walk()?;
    }
    Ok(())
}

fn describe(position: usize, task: &Task, fault: &str) -> String {
    format!("task {position} ({}) {fault}", task.sources[0].op)
}

impl Checker<'_> {
    fn check_places(&self, task: &Task, arena_bytes: usize) -> Result<(), String> {
        for (index, used) in task.uses.iter().enumerate() {
            let (buffer, bytes) = (used.buffer, self.graph.bytes(used.buffer));
            let width = self.graph.buffers[buffer].ty.dtype().real_part().width();
            let is_sound = match self.addresses[buffer] {
                Some(Address::Arena(offset)) => {
                    offset + bytes <= arena_bytes && offset % width == 0
                }
                Some(Address::Outside(home)) => {
                    let is_writable = matches!(
                        self.graph.buffers[home].home,
                        Home::Argument(_) | Home::Result(_)
                    );
                    let writes = used.mode != Mode::Read && !self.is_idle_copy(task);
                    bytes == self.graph.bytes(home) && (is_writable || !writes)
                }
                None => false,
            };
            if !is_sound || used.offset + used.len > bytes {
                return Err(format!("uses buffer {buffer} out of bounds or out of line"));
            }
            for (other_index, other) in
                task.uses.iter().enumerate().filter(|_| used.mode != Mode::Read)
            {
                let is_in_place = self.addresses[other.buffer] == self.addresses[buffer]
                    && other.mode == Mode::Read
                    && other.offset == used.offset
                    && task.may_overwrite(other_index, index);
                let is_own_part = other.buffer == buffer && other.mode == used.mode;
                if self.overlap(buffer, other.buffer) && !is_in_place && !is_own_part {
                    return Err(format!(
                        "writes buffer {buffer} over its own buffer {}",
                        other.buffer
                    ));
                }
            }
        }
        Ok(())
    }

    fn walk(&mut self) -> Result<(), String> {
        let graph = self.graph;
        let given =
            (0..graph.buffers.len()).filter(|&buffer| !graph.buffers[buffer].home.is_in_arena());
        let mut state = Some(given.collect::<Intact>());
        // What the caller will look at: all that it gave, unless a copy replaced it.
        let mut promised = state.clone().unwrap_or_default();
        promised.retain(|&buffer| self.addresses[buffer].is_some());
        let mut callers = Vec::new();
        for (position, task) in graph.tasks.iter().enumerate() {
            if let Work::Label(label) = task.work {
                state.iter().for_each(|intact| self.jump(label, intact));
                state.clone_from(&self.at_label[label]);
            }
            let Some(intact) = &mut state else { continue };
            if let Some(lost) = task.reads().find(|buffer| !intact.contains(buffer)) {
                return Err(describe(
                    position,
                    task,
                    &format!("reads buffer {lost}, which is not intact"),
                ));
            }
            for written in task.writes() {
                if !self.is_idle_copy(task) {
                    intact.retain(|&other| !self.overlap(written, other));
                }
                intact.insert(written);
            }
            let mut falls_through = false;
            let targets: Vec<Label> = match &task.work {
                Work::Jump(label) | Work::Repeat(label) => vec![*label],
                Work::Switch(bounds) => bounds[..bounds.len() - 1].to_vec(),
                Work::Call(call) if call.end.is_some() => {
                    let starts = call.regions.iter().flatten().map(|region| region.start);
                    let targets: Vec<_> = starts.chain(call.end).collect();
                    callers.extend(std::iter::repeat_n(targets.clone(), targets.len() - 1));
                    targets
                }
                Work::Return => callers.pop().expect("a region has a caller"),
                other => {
                    falls_through = true;
                    if let Work::JumpUnless(label) = other { vec![*label] } else { Vec::new() }
                }
            };
            targets.into_iter().for_each(|label| self.jump(label, intact));
            state = state.filter(|_| falls_through);
        }
        match state.and_then(|intact| promised.difference(&intact).next().copied()) {
            Some(lost) => {
                Err(format!("buffer {lost} is the caller's, and is not intact at the end"))
            }
            None => Ok(()),
        }
    }

    fn jump(&mut self, label: Label, intact: &Intact) {
        let known = self.at_label[label].get_or_insert_with(|| intact.clone());
        let before = known.len();
        known.retain(|buffer| intact.contains(buffer));
        self.has_changed |= known.len() < before;
    }

    fn is_idle_copy(&self, task: &Task) -> bool {
        let address =
            |index: usize| (self.addresses[task.uses[index].buffer], task.uses[index].offset);
        matches!(task.work, Work::Copy) && address(0) == address(1)
    }

    fn overlap(&self, first: BufferId, second: BufferId) -> bool {
        match (self.addresses[first], self.addresses[second]) {
            (Some(Address::Arena(one)), Some(Address::Arena(other))) => {
                one < other + self.graph.bytes(second) && other < one + self.graph.bytes(first)
            }
            (one, other) => one == other,
        }
    }
}

#[cfg(test)]
mod tests;
