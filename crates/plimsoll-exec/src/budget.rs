//! What the planner may spend: time, by a watch, and memory, by the ledger.
//!
//! Each stage starts by having the graph measured, and then charges for its own tables before it
//! makes them. A stage that adds tasks or buffers charges for those as it goes.

use plimsoll_tensor::{Allowance, Ledger, Owner, Result, Watch};

use crate::graph::{Census, Graph, Task};

/// For the small lists that any stage makes and drops again.
const WORKING_BYTES: usize = 4 << 10;
/// Work on a single task, such as joining it to another or compiling it, takes up to this many
/// times the task's own size.
const COPIES_OF_A_TASK: usize = 6;

pub(crate) struct Budget<'a> {
    pub(crate) watch: &'a Watch,
    pub(crate) allowance: Allowance,
    /// What outlives the stage that made it, beside the graph.
    kept: usize,
    largest_task: usize,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(ledger: &Ledger, watch: &'a Watch) -> Result<Self> {
        let allowance = Allowance::of(ledger, Owner::Plans, WORKING_BYTES)?;
        Ok(Self { watch, allowance, kept: WORKING_BYTES, largest_task: 0 })
    }

    /// Fails if planning should stop.
    pub(crate) fn poll(&self) -> Result<()> {
        Ok(self.watch.check()?)
    }

    /// Starts a stage: the tables of the last one are gone, and `graph` is as it left it.
    pub(crate) fn begin(&mut self, graph: &Graph) -> Result<Census> {
        let census = graph.census();
        self.largest_task = census.largest_task;
        self.allowance.set(self.kept + census.bytes + COPIES_OF_A_TASK * self.largest_task)?;
        Ok(census)
    }

    /// Counts bytes until the stage ends.
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<()> {
        Ok(self.allowance.charge(bytes)?)
    }

    /// Counts bytes in this stage and every later one.
    pub(crate) fn keep(&mut self, bytes: usize) -> Result<()> {
        self.charge(bytes).map(|()| self.kept += bytes)
    }

    /// Counts a task that is new, or that has replaced some whose heap was `replaced_bytes`.
    pub(crate) fn add_task(&mut self, task: &Task, replaced_bytes: usize) -> Result<()> {
        let growth = task.heap_bytes().saturating_sub(self.largest_task);
        self.allowance.refund(replaced_bytes);
        self.charge(task.heap_bytes() + COPIES_OF_A_TASK * growth)?;
        self.largest_task += growth;
        Ok(())
    }

    /// Ends planning. What is left counts `graph` and all that was kept.
    pub(crate) fn finish(mut self, graph: &Graph) -> Result<Allowance> {
        self.allowance.set(self.kept + graph.census().bytes)?;
        Ok(self.allowance)
    }
}
