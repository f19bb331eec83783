//! A computation that other threads can wait for, and the check that such a wait can end.

use std::sync::Arc;

use crate::Cycle;
use crate::sync::{Condvar, Mutex, lock, thread_token, wait};

/// Which thread waits for which flight. A cycle may run through several caches, so this is
/// process-wide. It holds no heap while nobody waits.
type Waits = Vec<(usize, Arc<Flight>)>;

#[cfg(not(plimsoll_loom))]
static WAITS: Mutex<Waits> = Mutex::new(Vec::new());
#[cfg(plimsoll_loom)]
loom::lazy_static!(static ref WAITS: Mutex<Waits> = Mutex::new(Vec::new()););

pub(crate) struct Flight {
    pilot: usize,
    landed: Mutex<bool>,
    landing: Condvar,
}

impl Flight {
    /// A computation by the calling thread.
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self { pilot: thread_token(), landed: Mutex::new(false), landing: Condvar::new() })
    }

    /// Ends the computation, well or badly, and wakes its waiters.
    pub(crate) fn land(&self) {
        *lock(&self.landed) = true;
        self.landing.notify_all();
    }

    /// Blocks until the flight lands, unless that depends on the calling thread.
    pub(crate) fn wait(self: &Arc<Self>) -> Result<(), Cycle> {
        let me = thread_token();
        {
            // Checking and joining under one lock leaves the list free of cycles.
            let mut waits = lock(&WAITS);
            if self.depends_on(me, &waits) {
                return Err(if self.pilot == me {
                    Cycle::SameThread
                } else {
                    Cycle::AcrossThreads
                });
            }
            waits.push((me, Arc::clone(self)));
        }
        let mut landed = lock(&self.landed);
        while !*landed {
            landed = wait(&self.landing, landed);
        }
        drop(landed);
        let mut waits = lock(&WAITS);
        waits.retain(|&(waiter, _)| waiter != me);
        if waits.is_empty() {
            *waits = Vec::new();
        }
        Ok(())
    }

    fn depends_on(&self, thread: usize, waits: &Waits) -> bool {
        let mut flight = self;
        // The waiters of a landed flight may still be listed, but they are about to go on.
        while !*lock(&flight.landed) {
            if flight.pilot == thread {
                return true;
            }
            match waits.iter().find(|&&(waiter, _)| waiter == flight.pilot) {
                Some((_, awaited)) => flight = awaited,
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
    fn a_flight_depends_on_whom_its_pilot_awaits_and_on_no_bystander() {
        let [first, second, third] = [1, 2, 3].map(|pilot| {
            Arc::new(Flight { pilot, landed: Mutex::new(false), landing: Condvar::new() })
        });
        let waits = vec![(4, third), (1, second)];
        let depends = || [1, 2, 3, 4].map(|thread| first.depends_on(thread, &waits));
        assert_eq!(depends(), [true, true, false, false]);
        waits[1].1.land();
        assert_eq!(depends(), [true, false, false, false]);
    }

    #[test]
    fn a_wait_leaves_nothing_listed() {
        let flight = Flight::new();
        flight.land();
        assert_eq!((flight.wait(), Arc::strong_count(&flight)), (Ok(()), 1));
    }
}
