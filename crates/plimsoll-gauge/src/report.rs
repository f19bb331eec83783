//! The outcome of a run: text for review, and the assertions on it.

use std::fmt;

use crate::Verdict;
use crate::promises::{Fault, Promises};

/// What a [`Gauge`](crate::Gauge) saw.
///
/// It displays as a few lines, which are meant to be kept as a snapshot. Exact byte counts differ with the CPU, the
/// number of cores and the length of paths, so those lines leave them out; failures give them.
#[derive(Clone, Debug)]
#[must_use = "a report checks nothing until it is asserted on"]
pub struct Report {
    pub(crate) name: String,
    /// The cycles that were asked for. There are more samples if the run was extended.
    pub(crate) cycles: usize,
    pub(crate) promises: Promises,
    pub(crate) samples: Vec<usize>,
    pub(crate) verdict: Verdict,
    pub(crate) warm_allocations: u64,
    pub(crate) unreturned_bytes: usize,
    pub(crate) notes: Vec<String>,
    #[cfg(feature = "profile")]
    pub(crate) profile: Option<crate::profile::Profile>,
}

impl Report {
    /// The name given to the gauge.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What live bytes did.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The live bytes after each cycle, counted from before the set-up.
    pub fn samples(&self) -> &[usize] {
        &self.samples
    }

    /// Adds a line to the text, for a fact that is the same on every machine.
    pub fn note(mut self, label: &str, value: impl fmt::Display) -> Self {
        self.notes.push(format!("{label}: {value}"));
        self
    }

    /// Says which promise the run broke and, under dhat, at which source lines.
    pub fn failure(&self) -> Option<String> {
        let (name, cycles, highest) = (self.name(), self.samples.len(), self.highest_bytes());
        let cause = match self.fault()? {
            Fault::Growing { bytes_per_cycle } => {
                format!("growing by {bytes_per_cycle:.2} bytes a cycle, to {highest} bytes")
            }
            Fault::OverBound { bound } => format!("{highest} bytes live, over a bound of {bound}"),
            Fault::NotFlat => format!("a plateau at {highest} bytes, not a flat line"),
            Fault::NotReturned => {
                format!("{} bytes were not returned after the drop", self.unreturned_bytes)
            }
            Fault::NotQuiet => {
                format!("{} allocations where there must be none", self.warm_allocations)
            }
        };
        let message = format!("`{name}` after {cycles} cycles: {cause}");
        #[cfg(feature = "profile")]
        if let Some(profile) = &self.profile {
            return Some(format!("{message}\n{profile}"));
        }
        Some(message)
    }

    /// Panics with the [`failure`](Self::failure), if there is one.
    #[track_caller]
    pub fn assert_bounded(&self) -> &Self {
        if let Some(failure) = self.failure() {
            panic!("{failure}");
        }
        #[cfg(feature = "profile")]
        self.record("dhat");
        self
    }

    /// Panics unless live bytes were growing. This is for a leaky twin: code with a deliberate
    /// leak, which shows that the test of the real code can fail.
    #[track_caller]
    pub fn assert_leaks(&self) -> &Self {
        assert!(matches!(self.verdict, Verdict::Growing { .. }), "no leak was caught:\n{self}");
        #[cfg(feature = "profile")]
        self.record("twin");
        self
    }

    /// The name, as it appears in the names of files.
    #[cfg(feature = "profile")]
    #[doc(hidden)]
    pub fn file_stem(&self) -> String {
        let words = self.name().split(|c: char| !c.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
    }

    /// Under dhat, prints a line such as `proof: twin 1000 reload`, by which a test runner can
    /// count the cycles that were really checked. Also saves the run for plotting, if asked to.
    #[cfg(feature = "profile")]
    fn record(&self, kind: &str) {
        if crate::profile::is_installed() {
            println!("proof: {kind} {} {}", self.samples.len(), self.name);
        }
        if let Some(profile) = &self.profile {
            profile.save(&self.file_stem(), &self.name, kind, &self.summary(), &self.samples);
        }
    }

    fn highest_bytes(&self) -> usize {
        self.samples.iter().copied().max().unwrap_or(0)
    }

    /// The first promise that was broken, the most serious first.
    pub(crate) fn fault(&self) -> Option<Fault> {
        Some(match (self.verdict, self.promises.bound) {
            (Verdict::Growing { bytes_per_cycle }, _) => Fault::Growing { bytes_per_cycle },
            (_, Some(bound)) if self.highest_bytes() > bound => Fault::OverBound { bound },
            (Verdict::Plateau { .. }, None) => Fault::NotFlat,
            _ if self.unreturned_bytes > 0 => Fault::NotReturned,
            _ if self.promises.quiet && self.warm_allocations > 0 => Fault::NotQuiet,
            _ => return None,
        })
    }

    /// The verdict in words that are the same on every machine.
    fn summary(&self) -> String {
        match (self.verdict, self.promises.bound) {
            (Verdict::Growing { bytes_per_cycle }, _) if bytes_per_cycle < 1.0 => {
                "growing by less than 1 B a cycle".to_owned()
            }
            (Verdict::Growing { bytes_per_cycle }, _) => {
                // Only the powers of two around the rate are shown: 300 is "256 B to 512 B".
                let low = 1 << (bytes_per_cycle as usize).ilog2();
                format!("growing by {} to {} a cycle", Bytes(low), Bytes(2 * low))
            }
            (_, Some(bound)) if self.highest_bytes() > bound => format!("over {}", Bytes(bound)),
            // Whether a bounded level is also flat can depend on a hash seed or a thread's timing.
            (_, Some(bound)) => format!("a plateau under {}", Bytes(bound)),
            (Verdict::Plateau { .. }, None) => "a plateau, with no stated bound".to_owned(),
            (Verdict::Flat, None) => "flat".to_owned(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, {} cycles", self.name(), self.cycles)?;
        writeln!(f, "live bytes: {}", self.summary())?;
        let allocates = if self.warm_allocations == 0 { "nothing" } else { "yes" };
        writeln!(f, "a warm cycle allocates: {allocates}")?;
        let returned = if self.unreturned_bytes == 0 { "all returned" } else { "bytes remain" };
        write!(f, "after the drop: {returned}")?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

/// An exact size, in the largest unit that divides it.
struct Bytes(usize);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = if self.0 == 0 { 0 } else { (self.0.trailing_zeros() as usize / 10).min(3) };
        write!(f, "{} {}", self.0 >> (10 * power), ["B", "KiB", "MiB", "GiB"][power])
    }
}
