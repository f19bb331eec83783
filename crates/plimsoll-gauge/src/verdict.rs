//! Reads a series of live bytes, one sample a cycle, as flat, a plateau or growth.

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

/// The fewest samples that leave each of the windows below a few of its own.
pub(crate) const MIN_CYCLES: usize = 24;
const STAIRS: usize = 6;

#[derive(Clone, Copy)]
struct Band {
    floor: usize,
    ceiling: usize,
}

impl Band {
    fn of(samples: &[usize]) -> Self {
        samples.iter().fold(Self { floor: usize::MAX, ceiling: 0 }, |band, &bytes| Self {
            floor: band.floor.min(bytes),
            ceiling: band.ceiling.max(bytes),
        })
    }
}

impl Verdict {
    pub(crate) fn of(samples: &[usize], warm_up: usize) -> Self {
        let warm = Band::of(&samples[warm_up..]);
        if warm.floor == warm.ceiling {
            return Self::Flat;
        }
        // The two windows are more than a factor of two apart in time, so a vector that grows by
        // doubling must double between them.
        let (third, window) = (samples.len() / 3, samples.len() / 12);
        let early = &samples[third - window..third];
        let late = &samples[samples.len() - window..];
        let risen = Band::of(late).floor > Band::of(early).ceiling
            && Band::of(late).ceiling > Band::of(&samples[warm_up.min(third - 1)..third]).ceiling;
        if risen || climbs(&samples[third..]) {
            let mean = |samples: &[usize]| samples.iter().sum::<usize>() as f64 / window as f64;
            let bytes_per_cycle = (mean(late) - mean(early)) / (samples.len() - third) as f64;
            return Self::Growing { bytes_per_cycle };
        }
        Self::Plateau { highest_bytes: Band::of(samples).ceiling }
    }
}

/// Finds a leak that is smaller than the noise around it: floor and ceiling both rise from each
/// stretch to the next, which independent noise does about twice in a million runs.
fn climbs(samples: &[usize]) -> bool {
    let stairs = samples.chunks_exact(samples.len() / STAIRS).map(Band::of);
    stairs.clone().zip(stairs.skip(1)).all(|(a, b)| b.floor > a.floor && b.ceiling > a.ceiling)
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
