//! Repeats a cycle and samples the heap after each one.

use crate::counting::{self, Reading};
use crate::coverage;
use crate::promises::Promises;
use crate::report::Report;
use crate::verdict::{MIN_CYCLES, Verdict};

/// A cache that is still filling looks like a leak. So a run that grows below its bound is doubled
/// in length, up to this many times what was asked for, to see whether it levels off.
const MAX_EXTENSION: usize = 8;
/// Cycles that are run and thrown away first, so that lazy statics and the like are set up before
/// the measuring starts. There are several, since a first cycle often takes a path of its own.
const REHEARSAL_CYCLES: usize = 3;
/// The length of a deterministic run. From the first sample to the third the work triples, so even
/// a vector that grows by doubling must grow.
const DETERMINISTIC_CYCLES: usize = 3;
/// If this is set, every run is measured by the counters, and a failure does not name its lines.
#[cfg(feature = "profile")]
const NO_DHAT_VARIABLE: &str = "GAUGE_NO_DHAT";

/// One experiment: how long to repeat a cycle, and what it promises.
///
/// By default the promise is that live bytes are flat, and that the drop returns them all.
#[derive(Clone, Debug)]
#[must_use]
pub struct Gauge {
    name: String,
    cycles: usize,
    warm_up: Option<usize>,
    is_deterministic: bool,
    #[cfg_attr(not(feature = "profile"), allow(dead_code, reason = "there is no dhat to avoid"))]
    is_by_counters: bool,
    promises: Promises,
}

impl Gauge {
    /// An experiment of 1,000 cycles. The name heads its report and names its files.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            cycles: 1000,
            warm_up: None,
            is_deterministic: false,
            is_by_counters: false,
            promises: Promises::default(),
        }
    }

    /// Sets the number of cycles; fewer than 24 are raised to that. A leak that happens less
    /// often than once in half that many cycles can be missed.
    pub fn cycles(mut self, cycles: usize) -> Self {
        self.cycles = cycles.max(MIN_CYCLES);
        self
    }

    /// Sets how many cycles at the start may allocate and grow freely: a tenth of the run by
    /// default, and at most a quarter. The cycles after them are called warm.
    pub fn warm_up(mut self, cycles: usize) -> Self {
        self.warm_up = Some(cycles);
        self
    }

    /// Says that every cycle does the same work, so that a leak must show at once. The run then has
    /// three cycles, and live bytes must be the same after each. This suits a long cycle that
    /// visits much code.
    ///
    /// It implies [`by_counters`](Self::by_counters).
    pub fn deterministic(self) -> Self {
        Self { cycles: DETERMINISTIC_CYCLES, is_deterministic: true, ..self.by_counters() }
    }

    /// In a heap test, measures with the allocator's own counters, and asks dhat only for the lines
    /// behind a failure. dhat walks the stack at each allocation, which can be most of a long run.
    pub fn by_counters(self) -> Self {
        Self { is_by_counters: true, ..self }
    }

    /// Promises a plateau instead of a flat line: live bytes, the set-up's included, stop rising
    /// and are at most `bytes` after every cycle.
    ///
    /// While they rise below the bound the run goes on, for up to eight times its length.
    pub fn plateau_under(mut self, bytes: usize) -> Self {
        self.promises.bound = Some(bytes);
        self
    }

    /// Also promises that a warm cycle allocates nothing, on any thread.
    pub fn quiet(mut self) -> Self {
        self.promises.quiet = true;
        self
    }

    /// Makes a state with `set_up`, calls `cycle` on it with 0, 1, 2 and so on, and drops it.
    ///
    /// `set_up` is called more than once. A short rehearsal comes first, so that what a process
    /// sets up on first use is not taken for a leak, and dhat repeats a run to find its sites.
    ///
    /// # Panics
    /// If no allocator of this crate is installed.
    #[track_caller]
    pub fn run<S>(
        self,
        mut set_up: impl FnMut() -> S,
        mut cycle: impl FnMut(&mut S, usize),
    ) -> Report {
        counting::assert_installed();
        let rehearsal = if self.is_deterministic { 1 } else { REHEARSAL_CYCLES };
        drop(repeat(&mut set_up, &mut cycle, rehearsal));
        #[cfg(feature = "profile")]
        if crate::profile::is_installed() && std::env::var_os(NO_DHAT_VARIABLE).is_none() {
            return self.run_with_dhat(set_up, cycle);
        }
        self.sample_by_counters(&mut set_up, &mut cycle)
    }

    /// Measures as `run` does. If a promise was broken, it then finds the lines responsible.
    #[cfg(feature = "profile")]
    fn run_with_dhat<S>(
        self,
        mut set_up: impl FnMut() -> S,
        mut cycle: impl FnMut(&mut S, usize),
    ) -> Report {
        use crate::profile::{self, Profile};

        let warm_up = self.warm_up_cycles();
        let is_plotted = profile::is_recording() && !self.is_deterministic;
        let mut report = if self.is_by_counters {
            self.sample_by_counters(&mut set_up, &mut cycle)
        } else {
            let samples = self.room_for_samples();
            profile::measure(|| self.sample(samples, profile::read, &mut set_up, &mut cycle))
        };
        let fault = report.fault();
        if fault.is_some() || is_plotted {
            let (stem, cycles) = (report.file_stem(), report.samples.len());
            let run = |cycles| repeat(&mut set_up, &mut cycle, cycles);
            report.profile = Some(Profile::find(&stem, fault, warm_up, cycles, run));
        }
        report
    }

    fn sample_by_counters<S>(
        self,
        set_up: &mut impl FnMut() -> S,
        cycle: &mut impl FnMut(&mut S, usize),
    ) -> Report {
        let samples = self.room_for_samples();
        let start = counting::live_bytes();
        let read = || Reading {
            live_bytes: counting::live_bytes().saturating_sub(start),
            allocations: counting::allocations(),
        };
        self.sample(samples, read, set_up, cycle)
    }

    fn warm_up_cycles(&self) -> usize {
        if self.is_deterministic {
            return 1;
        }
        self.warm_up.unwrap_or(self.cycles / 10).min(self.cycles / 4)
    }

    /// Allocated in full before the measuring starts, or the gauge would measure its own growth.
    fn room_for_samples(&self) -> Vec<usize> {
        Vec::with_capacity(
            self.cycles * if self.promises.bound.is_some() { MAX_EXTENSION } else { 1 },
        )
    }

    /// The measured run: sets up, repeats the cycle, drops the state, and calls `read` throughout.
    fn sample<S>(
        self,
        mut samples: Vec<usize>,
        read: impl Fn() -> Reading,
        set_up: &mut impl FnMut() -> S,
        cycle: &mut impl FnMut(&mut S, usize),
    ) -> Report {
        let warm_up = self.warm_up_cycles();
        let mut state = set_up();
        let mut allocations_when_warm = 0;
        let mut length = self.cycles;
        let verdict = loop {
            for index in samples.len()..length {
                if index == warm_up {
                    allocations_when_warm = read().allocations;
                    coverage::clear();
                }
                cycle(&mut state, index);
                samples.push(read().live_bytes);
            }
            let verdict = if self.is_deterministic {
                Verdict::of_equal_cycles(&samples)
            } else {
                Verdict::of(&samples, warm_up)
            };
            let may_settle = matches!(verdict, Verdict::Growing { .. })
                && self
                    .promises
                    .bound
                    .is_some_and(|bound| samples.iter().all(|&bytes| bytes <= bound));
            if !may_settle || length >= self.cycles * MAX_EXTENSION {
                break verdict;
            }
            length *= 2;
        };
        let warm_allocations = read().allocations - allocations_when_warm;
        // A run that leaks is a twin or a failure, and proves nothing of the code that it entered.
        if matches!(verdict, Verdict::Growing { .. }) {
            coverage::clear();
        }
        coverage::write();
        drop(state);
        Report {
            unreturned_bytes: read().live_bytes,
            name: self.name,
            cycles: self.cycles,
            promises: self.promises,
            samples,
            verdict,
            warm_allocations,
            notes: Vec::new(),
            #[cfg(feature = "profile")]
            profile: None,
        }
    }
}

/// An unmeasured run, which returns its state.
fn repeat<S>(
    set_up: &mut impl FnMut() -> S,
    cycle: &mut impl FnMut(&mut S, usize),
    cycles: usize,
) -> S {
    let mut state = set_up();
    (0..cycles).for_each(|index| cycle(&mut state, index));
    state
}
