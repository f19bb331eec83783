//! The plans of one program, from the fastest down to the smallest.
//!
//! Each level aims at a fixed part of the arena of the level above, by each of the planner's methods.
//! The levels do not depend on the limit, which only says how far down to go. So the same limit gets
//! the same plan, and the least limit that `inspect` reports is one under which a bind finds a plan.

use plimsoll_exec::{Method, Squeeze};
use plimsoll_tensor::{Allowance, Ledger, Owner, Result};

use crate::room::Need;

/// From this many ops, each level aims at this many tenths of what the one above did. A large
/// program takes longer to draft, and so has fewer levels.
const TENTHS: [(usize, usize); 3] = [(0, 7), (4_000, 5), (20_000, 3)];
/// The search ends once the arena is less than this part of the bound,
const NEGLIGIBLE_PART: usize = 128;
/// or less than this.
const NEGLIGIBLE_BYTES: usize = 256;
/// A method is given up when it has done no good at this many levels in a row,
const MOST_FAILURES: u32 = 2;
/// or when this many of its drafts have had no room for their tables.
const MOST_REFUSALS: u32 = 12;

/// What is remembered of a draft.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rung {
    /// `None` for the fastest plan.
    pub(crate) squeeze: Option<Squeeze>,
    /// With as much packing as makes it least.
    pub(crate) need: Need,
    /// The least limit under which it is loaded, found and bound.
    pub(crate) load_bytes: usize,
    /// The part of that which is not the executor: the peak of loading and of planning.
    pub(crate) planning_bytes: usize,
    pub(crate) arena_bytes: usize,
    pub(crate) cycles: f64,
    pub(crate) may_reorder_sums: bool,
}

pub(crate) struct Ladder {
    /// In the order that they were tried, from the fastest.
    pub(crate) rungs: Vec<Rung>,
    /// The rung that is cheapest, at the first level that has one which fits.
    pub(crate) chosen: Option<Rung>,
    /// A plan with a smaller arena is not looked for.
    floor: usize,
    allowance: Allowance,
}

/// How one method has fared.
struct Progress {
    method: Method,
    least_bytes: usize,
    failures: u32,
    refusals: u32,
}

impl Progress {
    /// A method that has overshot an earlier level may have met the level of `bytes` already.
    fn is_due(&self, bytes: usize) -> bool {
        self.failures < MOST_FAILURES && self.refusals < MOST_REFUSALS && self.least_bytes > bytes
    }

    /// Slicing widely goes on to the other methods where it must. So those are followed only while
    /// none of the `others`, which start with the fastest, is sliced to be as small and as fast.
    fn note(&mut self, rung: &Rung, others: &[Rung]) {
        let has_saved = rung.arena_bytes < self.least_bytes - self.least_bytes / 32;
        let beats = |other: &Rung| {
            other.may_reorder_sums
                && other.arena_bytes <= rung.arena_bytes
                && other.price() <= rung.price()
        };
        let has_only_recomputed = !rung.may_reorder_sums && rung.cycles > others[0].cycles;
        self.failures = match self.method {
            Method::SliceLocally | Method::SliceWidely if has_only_recomputed => MOST_FAILURES,
            Method::SliceLocally | Method::Recompute if has_saved && others.iter().any(beats) => {
                self.failures + 1
            }
            _ if has_saved => 0,
            _ => self.failures + 1,
        };
        self.least_bytes = self.least_bytes.min(rung.arena_bytes);
    }
}

impl Ladder {
    /// The tables of planning need `table_bytes` of the limit, so an arena that takes less does not
    /// matter.
    pub(crate) fn new(
        fastest: Rung,
        fits: bool,
        table_bytes: usize,
        ledger: &Ledger,
    ) -> Result<Self> {
        let floor = NEGLIGIBLE_BYTES.max(table_bytes);
        let allowance = Allowance::of(ledger, Owner::Plans, size_of::<Rung>())?;
        Ok(Self { rungs: vec![fastest], chosen: fits.then_some(fastest), floor, allowance })
    }

    /// Whether there may be a smaller plan that is worth having.
    pub(crate) fn goes_on(&self) -> bool {
        let smallest =
            self.rungs.iter().min_by_key(|rung| rung.arena_bytes).expect("it has the fastest");
        smallest.arena_bytes > self.floor.max(smallest.need.bound / NEGLIGIBLE_PART)
    }

    /// Drafts level after level, until one `fits` or, if it is to go `to_the_end`, none is smaller.
    /// `draft` gives `None` where the limit has no room for the tables of planning.
    pub(crate) fn descend(
        &mut self,
        ops: usize,
        to_the_end: bool,
        fits: &dyn Fn(&Rung) -> bool,
        draft: &dyn Fn(Squeeze) -> Result<Option<Rung>>,
    ) -> Result<()> {
        let tenths = TENTHS.iter().rfind(|(from, _)| ops >= *from).map_or(1, |it| it.1);
        let fastest = self.rungs[0];
        let mut bytes = fastest.arena_bytes;
        let mut methods = Method::ALL.map(|method| Progress {
            method,
            least_bytes: bytes,
            failures: 0,
            refusals: 0,
        });
        while (to_the_end || self.chosen.is_none()) && self.goes_on() && bytes > NEGLIGIBLE_BYTES {
            bytes = bytes / 10 * tenths;
            let level = self.rungs.len();
            for progress in methods.iter_mut().rev().filter(|progress| progress.is_due(bytes)) {
                let Some(mut rung) = draft(Squeeze { bytes, method: progress.method })? else {
                    progress.refusals += 1;
                    continue;
                };
                progress.note(&rung, &self.rungs);
                // A bind drafts the fastest plan before any other.
                rung.load_bytes = rung.load_bytes.max(fastest.planning_bytes);
                self.allowance.make_room(&mut self.rungs, 1)?;
                self.rungs.push(rung);
            }
            let fitting = self.rungs[level..].iter().copied().filter(fits);
            self.chosen =
                self.chosen.or(fitting.min_by(|one, other| one.price().total_cmp(&other.price())));
        }
        Ok(())
    }

    pub(crate) fn least(&self, bytes: impl Fn(&Rung) -> usize) -> usize {
        self.rungs.iter().map(bytes).min().expect("it has the fastest")
    }
}

impl Rung {
    /// Where two plans take about as long, the one that changes no bit is better.
    fn price(&self) -> f64 {
        self.cycles * if self.may_reorder_sums { 1.02 } else { 1.0 }
    }
}
