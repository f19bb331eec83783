//! One run, with the buffers that are lent to it.

use plimsoll_sync::{Pool, Watch};
use plimsoll_tensor::{Error, Result};

use crate::code::Memory;
use crate::storage::{BoundStorage, check_bytes};
use crate::{Arena, Plan};

/// One run of an [`Executor`](crate::Executor), from [`lend`](crate::Executor::lend). What is lent
/// here stands in for the executor's own buffers. Only an error allocates.
///
/// Its methods panic if an index is out of range.
#[derive(Debug)]
pub struct Loan<'r, 'a> {
    pub(crate) plan: &'r Plan,
    pub(crate) pool: &'r Pool,
    pub(crate) memory: Memory<'r, 'a>,
    pub(crate) watch: Watch,
}

impl<'r> Loan<'r, '_> {
    /// Lends an argument that the run only reads.
    pub fn argument(&mut self, index: usize, bytes: &'r [u8]) -> Result<()> {
        self.check_argument(index, bytes, false)?;
        self.memory.lent.put_shared(index, bytes);
        Ok(())
    }

    /// Lends an argument that a result may replace.
    pub fn argument_mut(&mut self, index: usize, bytes: &'r mut [u8]) -> Result<()> {
        self.check_argument(index, bytes, true)?;
        self.memory.lent.put_exclusive(index, bytes);
        Ok(())
    }

    /// Lends the bytes that a result is written to.
    pub fn result(&mut self, index: usize, bytes: &'r mut [u8]) -> Result<()> {
        let summary = self.plan.summary();
        let ((port, ty), slot) = (&summary.results[index], summary.arguments.len() + index);
        let len = if summary.requests[index].has_buffer() { ty.bytes() } else { 0 };
        let checked = self.check_free(slot).and_then(|()| check_bytes(bytes, ty, len));
        checked.map_err(|error| error.at(format_args!("`{}`", port.name)))?;
        self.memory.lent.put_exclusive(slot, bytes);
        Ok(())
    }

    /// Lends an arena that has been [fitted](Arena::fit) to the plan.
    pub fn arena(&mut self, arena: &'r mut Arena) {
        self.memory.arena = arena.memory();
    }

    /// Whether an argument has been lent.
    pub fn has_argument(&self, index: usize) -> bool {
        self.memory.lent.span(index).is_some()
    }

    /// Runs the plan once, as [`Executor::run`](crate::Executor::run) does.
    pub fn run(self) -> Result<()> {
        let Self { plan, pool, memory, watch } = self;
        run(plan, pool, memory, &watch)
    }

    fn check_argument(&self, index: usize, bytes: &[u8], is_exclusive: bool) -> Result<()> {
        let (port, ty) = &self.plan.summary().arguments[index];
        let checked = if self.memory.lent.is_exclusive(index) && !is_exclusive {
            Err(Error::invalid("a run writes it, so it cannot be a shared borrow"))
        } else {
            self.check_free(index).and_then(|()| check_bytes(bytes, ty, ty.bytes()))
        };
        checked.map_err(|error| error.at(format_args!("`{}`", port.name)))
    }

    fn check_free(&self, slot: usize) -> Result<()> {
        match self.memory.lent.span(slot) {
            Some(_) => Err(Error::invalid("it is lent twice")),
            None => Ok(()),
        }
    }
}

/// Checks that nothing is missing from `memory`, and runs `plan` in it.
pub(crate) fn run(plan: &Plan, pool: &Pool, memory: Memory<'_, '_>, watch: &Watch) -> Result<()> {
    let summary = plan.summary();
    let (needed, given) = (summary.arena_bytes, memory.arena.len());
    if given < needed {
        return Err(Error::invalid(format!(
            "the run needs an arena of {needed} bytes, and has one of {given}; fit an arena to the \
             executor, and run in that"
        )));
    }
    let is_missing = |(slot, storage): (usize, &BoundStorage<'_>)| {
        storage.is_absent() && memory.lent.span(slot).is_none()
    };
    if let Some(slot) = memory.storage.iter().enumerate().position(is_missing) {
        let mut ports = summary.arguments.iter().chain(&summary.results);
        let (port, _) = ports.nth(slot).expect("each slot is a port's");
        let message = format!("`{}` has no buffer of its own, and none was lent", port.name);
        return Err(Error::invalid(message));
    }
    plan.0.code.run(memory, plan.0.settings, pool, watch)
}
