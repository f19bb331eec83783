//! Reads a series of live bytes, one sample a cycle, as flat, a plateau or growth.
//!
//! Flat is easy: every warm sample is the same. The work is in telling a leak from a level that only
//! moves about. Fitting a line does that badly, since a leak may be 8 bytes under a sawtooth of
//! kilobytes, or a vector that stays level for half the run and then doubles. So there are two tests
//! on the lowest and highest samples of parts of the run, and either one means growth:
//!
//! ```text
//!                0                 1/4   1/3                                     11/12   1
//! has_risen                         [early]                                        [late ]
//! keeps_rising                            [   1  ][   2  ][   3  ][   4  ][   5  ][   6  ]
//! ```

/// What live heap bytes did as the cycle was repeated.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// The same after every cycle, once warm.
    Flat,
    /// They moved, but stopped rising.
    #[non_exhaustive]
    Plateau {
        /// The most that was live after a cycle.
        highest_bytes: usize,
    },
    /// They were still rising at the end.
    #[non_exhaustive]
    Growing {
        /// The average over the last two thirds of the run.
        bytes_per_cycle: f64,
    },
}

/// The fewest samples that give each window of the two tests at least two.
pub(crate) const MIN_CYCLES: usize = 24;
/// Into how many parts [`keeps_rising`] divides its samples. Independent noise puts the minima of
/// six parts in rising order once in 6! = 720 runs, and their maxima too about twice in a million.
const PARTS: usize = 6;

/// The lowest and the highest of some samples.
#[derive(Clone, Copy)]
struct Extremes {
    min: usize,
    max: usize,
}

impl Extremes {
    fn of(samples: &[usize]) -> Self {
        samples.iter().fold(Self { min: usize::MAX, max: 0 }, |so_far, &bytes| Self {
            min: so_far.min.min(bytes),
            max: so_far.max.max(bytes),
        })
    }
}

impl Verdict {
    pub(crate) fn of(samples: &[usize], warm_up: usize) -> Self {
        let warm = Extremes::of(&samples[warm_up..]);
        if warm.min == warm.max {
            return Self::Flat;
        }
        // Of 1,200 samples, `early` is 300..400 and `late` is 1100..1200. The late window starts
        // more than twice as far in as the early one ends, so a vector that grows by doubling must
        // double between them, wherever the run stops.
        let (third, window) = (samples.len() / 3, samples.len() / 12);
        let early = &samples[third - window..third];
        let late = &samples[samples.len() - window..];
        let warm_start = &samples[warm_up.min(third - 1)..third];
        if has_risen(warm_start, early, late) || keeps_rising(&samples[third..]) {
            let mean = |samples: &[usize]| samples.iter().sum::<usize>() as f64 / window as f64;
            let bytes_per_cycle = (mean(late) - mean(early)) / (samples.len() - third) as f64;
            return Self::Growing { bytes_per_cycle };
        }
        Self::Plateau { highest_bytes: Extremes::of(samples).max }
    }

    /// For a few cycles that each did the same work. There is no noise, so any rise is growth.
    pub(crate) fn of_equal_cycles(samples: &[usize]) -> Self {
        let (all, steps) = (Extremes::of(samples), samples.len() - 1);
        match samples[steps].saturating_sub(samples[0]) {
            0 if all.min == all.max => Self::Flat,
            0 => Self::Plateau { highest_bytes: all.max },
            rise => Self::Growing { bytes_per_cycle: rise as f64 / steps as f64 },
        }
    }
}

/// Finds a leak that is larger than the noise around it: all of `late` is above all of `early`.
///
/// A slow sawtooth can do that too, if `early` falls in a trough and `late` on a crest. So `late`
/// must also go higher than anything in `warm_start`, the warm part of the run's first third.
fn has_risen(warm_start: &[usize], early: &[usize], late: &[usize]) -> bool {
    let late = Extremes::of(late);
    late.min > Extremes::of(early).max && late.max > Extremes::of(warm_start).max
}

/// Finds a leak that is smaller than the noise around it: the minimum and the maximum both rise
/// from each part of the samples to the next.
fn keeps_rising(samples: &[usize]) -> bool {
    let parts = samples.chunks_exact(samples.len() / PARTS).map(Extremes::of);
    parts.clone().zip(parts.skip(1)).all(|(a, b)| b.min > a.min && b.max > a.max)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(cycles: usize, bytes: impl FnMut(usize) -> usize) -> Verdict {
        Verdict::of(&(0..cycles).map(bytes).collect::<Vec<_>>(), cycles / 10)
    }

    #[test]
    fn a_steady_leak_has_its_rate() {
        assert_eq!(judge(1200, |cycle| 40 * cycle), Verdict::Growing { bytes_per_cycle: 40.0 });
    }

    #[test]
    fn doubling_is_growth_wherever_the_run_ends() {
        for cycles in MIN_CYCLES..1100 {
            let verdict = judge(cycles, |cycle| (cycle + 1).next_power_of_two());
            assert!(matches!(verdict, Verdict::Growing { .. }), "{cycles} cycles: {verdict:?}");
        }
    }

    #[test]
    fn a_slow_leak_shows_through_a_sawtooth() {
        let verdict = judge(1000, |cycle| cycle % 7 * 4096 + cycle / 100 * 8);
        assert!(matches!(verdict, Verdict::Growing { .. }), "{verdict:?}");
    }

    #[test]
    fn noise_and_long_sawtooths_are_plateaus() {
        let mut state = 1_u64;
        for period in 2..230 {
            let noise = judge(1000, |_| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                (state >> 44) as usize
            });
            assert!(matches!(noise, Verdict::Plateau { .. }), "{noise:?}");
            let sawtooth = judge(1000, |cycle| cycle % period);
            assert_eq!(sawtooth, Verdict::Plateau { highest_bytes: period - 1 });
        }
    }
}
