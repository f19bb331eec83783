//! Measures what a piece of work asks of the ledger, whatever other threads do meanwhile.

use std::cell::Cell;

/// The bytes that some work reserves, on top of what was reserved before it. Stages are joined with
/// [`then`](Self::then), so that the peak of a whole load can be worked out from its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    /// The most at any moment.
    peak: i128,
    /// At its end. It is negative if the work frees more than it keeps.
    kept: i128,
}

thread_local! {
    /// This thread's demand since a measurement began.
    static TALLY: Cell<Option<Demand>> = const { Cell::new(None) };
}

impl Demand {
    /// Of work that reserves `bytes` and keeps them.
    pub fn keeping(bytes: usize) -> Self {
        Self { peak: bytes as i128, kept: bytes as i128 }
    }

    /// Of work that frees `bytes`.
    pub fn freeing(bytes: usize) -> Self {
        Self { peak: 0, kept: -(bytes as i128) }
    }

    /// Of work that reserves `bytes` and frees them again.
    pub fn passing(bytes: usize) -> Self {
        Self { peak: bytes as i128, kept: 0 }
    }

    /// Runs `work`, and measures the reservations that it makes on this thread.
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let scope = Scope(TALLY.replace(Some(Self::default())));
        let result = work();
        let demand = TALLY.get().unwrap_or_default();
        drop(scope);
        // A measurement around this one saw none of it, and is told now.
        note(demand);
        (result, demand)
    }

    /// The most at any moment.
    pub fn peak(self) -> usize {
        self.peak.try_into().unwrap_or(usize::MAX)
    }

    /// What is still reserved at its end.
    pub fn kept(self) -> usize {
        self.kept.max(0).try_into().unwrap_or(usize::MAX)
    }

    /// Of this work and then `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self { peak: self.peak.max(self.kept + next.peak), kept: self.kept + next.kept }
    }

    /// The same work in a runtime where it has to keep `bytes`. A measured figure is lower where
    /// the work found its constants loaded already.
    #[must_use]
    pub fn as_if_keeping(self, bytes: usize) -> Self {
        Self::keeping((bytes as i128 - self.kept).try_into().unwrap_or(0)).then(self)
    }
}

/// Puts the outer tally back, also if the work panics.
struct Scope(Option<Demand>);

impl Drop for Scope {
    fn drop(&mut self) {
        TALLY.set(self.0);
    }
}

/// Records what this thread has just reserved or returned.
pub(crate) fn note(change: Demand) {
    TALLY.set(TALLY.get().map(|tally| tally.then(change)));
}

/// Runs `work` outside any measurement. What a cache gives up was never part of the measured work.
pub(crate) fn unmeasured<T>(work: impl FnOnce() -> T) -> T {
    let _scope = Scope(TALLY.take());
    work()
}

#[cfg(all(test, not(plimsoll_loom)))]
mod tests {
    use super::*;
    use crate::{Ledger, Owner};

    #[test]
    fn only_this_threads_work_is_measured_and_measurements_nest() {
        let ledger = Ledger::unlimited();
        let reserve = |bytes| ledger.reserve(Owner::Data, bytes).unwrap();
        let _before = reserve(1000);
        let ((_kept, inner), outer) = Demand::of(|| {
            let _first = reserve(5);
            std::thread::scope(|scope| drop(scope.spawn(|| drop(reserve(7000)))));
            Demand::of(|| (reserve(30), reserve(200)).0)
        });
        assert_eq!(inner, Demand { peak: 230, kept: 30 });
        assert_eq!(outer, Demand { peak: 235, kept: 30 });
        assert_eq!(inner.then(outer), Demand { peak: 265, kept: 60 });
    }
}
