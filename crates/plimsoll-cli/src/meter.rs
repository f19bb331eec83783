//! Measuring the heap and the time of repeated steps, without using the heap.

use std::time::Duration;

use plimsoll_gauge::{allocations, live_bytes, peak_bytes, reset_peak};

use crate::report::Report;

/// Watches the heap from before a program is opened until its last step.
#[derive(Debug)]
pub(crate) struct HeapMeter {
    baseline: usize,
    /// The live bytes and the allocations so far, at the end of the first step.
    warm: (usize, u64),
    steps: u64,
}

/// What a [`HeapMeter`] saw.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeapFigures {
    peak_bytes: usize,
    /// Growth in bytes, and allocations a step. One step is too few to tell.
    drift: Option<(isize, f64)>,
}

impl HeapMeter {
    /// What the process holds now is left out of every figure.
    pub(crate) fn new() -> Self {
        Self { baseline: live_bytes(), warm: (0, 0), steps: 0 }
    }

    /// Call this just before the first step.
    pub(crate) fn start(&mut self) {
        reset_peak();
    }

    /// Call this after each step.
    pub(crate) fn step(&mut self) {
        self.steps += 1;
        if self.steps == 1 {
            self.warm = (live_bytes(), allocations());
        }
    }

    /// The live bytes now.
    pub(crate) fn held(&self) -> usize {
        live_bytes().saturating_sub(self.baseline)
    }

    /// Call this just after the last step.
    pub(crate) fn finish(self) -> HeapFigures {
        let growth = live_bytes().wrapping_sub(self.warm.0).cast_signed();
        let rate = || (allocations() - self.warm.1) as f64 / (self.steps - 1) as f64;
        HeapFigures {
            peak_bytes: peak_bytes().saturating_sub(self.baseline),
            drift: (self.steps > 1).then(|| (growth, rate())),
        }
    }
}

impl HeapFigures {
    /// Adds a table that sets these figures beside the bound that was stated for them.
    pub(crate) fn report(self, bound_bytes: usize, report: &mut Report) {
        report
            .table("Memory")
            .bytes("bound_bytes", "bound, stated before the first step", bound_bytes)
            .bytes("peak_heap_bytes", "peak heap, measured", self.peak_bytes)
            .field("heap_growth_bytes", self.drift.map(|(growth, _)| growth))
            .field("allocations_per_step", self.drift.map(|(_, rate)| rate));
        if let Some((growth, rate)) = self.drift {
            report.row(&[&"growth after the first step", &format!("{growth} B")]);
            report.row(&[&"allocations a step", &rate]);
        }
    }
}

/// Enough for a median within about 1% of the true rank, in 32 KiB of stack.
const SAMPLES: usize = 2048;

/// The times of any number of steps, thinned evenly to a fixed number. When the samples fill up,
/// every other one is dropped, and from then on half as many steps are sampled.
#[derive(Debug)]
pub(crate) struct StepTimes {
    samples: [Duration; SAMPLES],
    kept: usize,
    seen: u64,
    stride: u64,
}

impl StepTimes {
    pub(crate) fn new() -> Self {
        Self { samples: [Duration::ZERO; SAMPLES], kept: 0, seen: 0, stride: 1 }
    }

    pub(crate) fn record(&mut self, time: Duration) {
        if self.seen.is_multiple_of(self.stride) {
            if self.kept == SAMPLES {
                (0..SAMPLES / 2).for_each(|index| self.samples[index] = self.samples[2 * index]);
                (self.kept, self.stride) = (SAMPLES / 2, 2 * self.stride);
            }
            self.samples[self.kept] = time;
            self.kept += 1;
        }
        self.seen += 1;
    }

    pub(crate) fn median(mut self) -> Option<Duration> {
        let samples = &mut self.samples[..self.kept];
        samples.sort_unstable();
        let upper = *samples.get(samples.len() / 2)?;
        Some((samples[(samples.len() - 1) / 2] + upper) / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_covers_the_whole_run() {
        let median = |steps: u64| {
            let mut times = StepTimes::new();
            (0..steps).for_each(|step| times.record(Duration::from_micros(step)));
            times.median().map(|median| median.as_micros())
        };
        assert_eq!([0, 1, 5].map(median), [None, Some(0), Some(2)]);
        assert!(median(1_000_000).unwrap().abs_diff(500_000) < 1000);
    }
}
