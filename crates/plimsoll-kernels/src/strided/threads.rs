//! How a kernel shares its work among threads, and how it polls.

use std::fmt;

use plimsoll_sync::Team;

/// The threads of one run.
#[derive(Clone, Copy)]
pub struct RunContext<'a> {
    /// Must have no more workers than the kernel was prepared for.
    pub team: &'a Team<'a>,
    /// Whether to give up. A kernel asks about once a millisecond, and if so leaves their results
    /// unspecified.
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl RunContext<'_> {
    /// Calls `work(worker, units)` on `tasks` ranges that together cover `0..units`.
    pub(crate) fn share(
        &self,
        units: usize,
        tasks: usize,
        work: &(dyn Fn(usize, std::ops::Range<usize>) + Sync),
    ) {
        if tasks == 1 {
            return work(0, 0..units);
        }
        let start = |task: usize| task * (units / tasks) + task.min(units % tasks);
        self.team.run(tasks, &|worker, task| work(worker, start(task)..start(task + 1)));
    }
}

impl fmt::Debug for RunContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunContext").field("team", self.team).finish_non_exhaustive()
    }
}

/// Counts one task's work, and asks whether to stop in proportion to it.
pub(crate) struct Poller<'a> {
    is_stopped: &'a dyn Fn() -> bool,
    cycles: usize,
}

impl<'a> Poller<'a> {
    /// A third of a millisecond if the estimates hold, and a few if memory is slow.
    const CYCLES_PER_POLL: usize = 1 << 20;

    pub(crate) fn new(is_stopped: &'a dyn Fn() -> bool) -> Self {
        Self { is_stopped, cycles: 0 }
    }

    /// Notes work of about this many cycles, and says whether to stop.
    #[inline]
    pub(crate) fn stops_after(&mut self, cycles: usize) -> bool {
        self.cycles += cycles;
        if self.cycles < Self::CYCLES_PER_POLL {
            return false;
        }
        self.cycles = 0;
        (self.is_stopped)()
    }
}

/// Less work than this, some 5 µs, is done sooner by one thread than it is handed to another.
pub(crate) const CYCLES_WORTH_SHARING: usize = 16_000;

/// Into how many tasks to cut `units` that cost `cycles` in all.
pub(crate) fn task_count(cycles: usize, units: usize, threads: usize) -> usize {
    if threads <= 1 || cycles < CYCLES_WORTH_SHARING {
        return 1;
    }
    // Several tasks a thread even out one that starts late.
    let rounds = (cycles / (CYCLES_WORTH_SHARING * threads)).clamp(1, 8);
    (rounds * threads).min(cycles / (CYCLES_WORTH_SHARING / 2)).min(units)
}
