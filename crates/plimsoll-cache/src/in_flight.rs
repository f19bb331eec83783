//! A computation that other threads can wait for, and the detection of deadlocks among such waits.
//!
//! When several threads miss the same key, one of them, the *owner*, computes the value, and the rest
//! wait for it. This is known as single-flight, or request coalescing.
//!
//! A computation may itself ask a cache for a value, so waits can form a cycle:
//!
//! ```text
//! thread 1 owns A and waits for B ──▶ thread 2 owns B and wants to wait for A
//! ```
//!
//! So we keep the *wait-for graph*, as a database does for its locks. A thread waits for at most one
//! computation, and a computation has one owner, so only one path leads on from any computation.
//! Before it blocks, a thread follows that path. If it comes to itself, it gets a [`Cycle`] error.

use std::sync::Arc;

use crate::Cycle;
use crate::sync::{Condvar, Mutex, lock, thread_token, wait};

/// The edges of the wait-for graph: a thread's token, and the computation that it waits for. A
/// cycle may run through several caches, so there is one graph for the whole process.
type Waits = Vec<(usize, Arc<InFlight>)>;

#[cfg(not(plimsoll_loom))]
static WAITS: Mutex<Waits> = Mutex::new(Vec::new());
#[cfg(plimsoll_loom)]
loom::lazy_static!(static ref WAITS: Mutex<Waits> = Mutex::new(Vec::new()););

/// A computation in progress, as its waiters see it.
pub(crate) struct InFlight {
    /// The token of the thread that computes.
    owner: usize,
    is_complete: Mutex<bool>,
    completed: Condvar,
}

impl InFlight {
    /// A computation by the calling thread.
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self {
            owner: thread_token(),
            is_complete: Mutex::new(false),
            completed: Condvar::new(),
        })
    }

    /// Marks the computation as over, whether or not it succeeded, and wakes its waiters.
    pub(crate) fn complete(&self) {
        *lock(&self.is_complete) = true;
        self.completed.notify_all();
    }

    /// Blocks until the computation is over, unless that would be a deadlock.
    pub(crate) fn wait(self: &Arc<Self>) -> Result<(), Cycle> {
        let me = thread_token();
        {
            // The check and the new edge are under one lock, so the graph never has a cycle.
            // Otherwise two threads could each pass the check and then wait for each other.
            let mut waits = lock(&WAITS);
            if self.depends_on(me, &waits) {
                return Err(if self.owner == me {
                    Cycle::SameThread
                } else {
                    Cycle::AcrossThreads
                });
            }
            waits.push((me, Arc::clone(self)));
        }
        let mut is_complete = lock(&self.is_complete);
        while !*is_complete {
            is_complete = wait(&self.completed, is_complete);
        }
        drop(is_complete);
        let mut waits = lock(&WAITS);
        waits.retain(|&(waiter, _)| waiter != me);
        if waits.is_empty() {
            // Frees the capacity, which a heap test would otherwise see as a leak.
            *waits = Vec::new();
        }
        Ok(())
    }

    /// Whether this computation cannot end until `thread` goes on.
    fn depends_on(&self, thread: usize, waits: &Waits) -> bool {
        let mut in_flight = self;
        // The path ends at a complete computation: its waiters may still be listed, but they are
        // about to wake.
        while !*lock(&in_flight.is_complete) {
            if in_flight.owner == thread {
                return true;
            }
            match waits.iter().find(|&&(waiter, _)| waiter == in_flight.owner) {
                Some((_, awaited)) => in_flight = awaited,
                None => break,
            }
        }
        false
    }
}

#[cfg(all(test, not(plimsoll_loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_computation_depends_only_on_its_owner_and_those_its_owner_waits_for() {
        let [first, second, third] = [1, 2, 3].map(|owner| {
            Arc::new(InFlight { owner, is_complete: Mutex::new(false), completed: Condvar::new() })
        });
        let waits = vec![(4, third), (1, second)];
        let depends = || [1, 2, 3, 4].map(|thread| first.depends_on(thread, &waits));
        assert_eq!(depends(), [true, true, false, false]);
        waits[1].1.complete();
        assert_eq!(depends(), [true, false, false, false]);
    }

    #[test]
    fn a_wait_leaves_nothing_listed() {
        let in_flight = InFlight::new();
        in_flight.complete();
        assert_eq!((in_flight.wait(), Arc::strong_count(&in_flight)), (Ok(()), 1));
    }
}
