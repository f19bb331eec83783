//! Taking the steps of `run`, and measuring their time and heap.

use std::time::{Duration, Instant};

use plimsoll::{Executor, Result};

use crate::meter::{HeapFigures, HeapMeter, StepTimes};
use crate::report::Report;

/// The steps so far. It does not use the heap.
pub(super) struct Steps {
    heap: HeapMeter,
    count: u64,
    first_time: Duration,
    later_times: StepTimes,
}

/// What [`Steps`] measured.
pub(super) struct Measured {
    heap: HeapFigures,
    first_time: Duration,
    median_time: Duration,
}

impl Steps {
    pub(super) fn start(mut heap: HeapMeter) -> Self {
        heap.start();
        Self { heap, count: 0, first_time: Duration::ZERO, later_times: StepTimes::new() }
    }

    /// Has `run` take one step with `executor`.
    pub(super) fn take<'a>(
        &mut self,
        executor: &mut Executor<'a>,
        run: impl FnOnce(&mut Executor<'a>) -> Result<()>,
    ) -> Result<()> {
        // The first step warms the caches, so a profile leaves it out if there are others.
        if self.count == 1 {
            executor.reset_profile();
        }
        let start = Instant::now();
        run(executor)?;
        match self.count {
            0 => self.first_time = start.elapsed(),
            _ => self.later_times.record(start.elapsed()),
        }
        self.count += 1;
        self.heap.step();
        Ok(())
    }

    pub(super) fn finish(self) -> Measured {
        let Self { heap, first_time, later_times, .. } = self;
        let heap = heap.finish();
        Measured { heap, first_time, median_time: later_times.median().unwrap_or(first_time) }
    }
}

impl Measured {
    pub(super) fn report(self, bound_bytes: usize, load_time: Duration, report: &mut Report) {
        self.heap.report(bound_bytes, report);
        report
            .table("Time")
            .time("load_ms", "loading and planning", load_time)
            .time("first_run_ms", "first run", self.first_time)
            .time("step_ms", "median step", self.median_time);
    }
}
