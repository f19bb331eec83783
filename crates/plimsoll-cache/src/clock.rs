//! Stamps each use of an entry, with no write that threads share.
//!
//! Each thread ticks on a stripe of its own, so its stamps always rise. A stripe catches up with
//! the shared time on every tick, and moves that on once it is [`MAX_LEAD`] ticks ahead, which
//! bounds how far uses by different threads can be misordered.

use std::sync::atomic::Ordering::Relaxed;

use crate::sync::{AtomicU64, Padded, STRIPES, stripe, thread_token};

const MAX_LEAD: u64 = 64;

#[derive(Default)]
pub(crate) struct Clock {
    shared_time: Padded<AtomicU64>,
    stripes: [Padded<AtomicU64>; STRIPES],
}

#[inline]
fn own_stripe() -> usize {
    stripe(((thread_token() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16)
}

impl Clock {
    /// The stamp of a hit.
    #[inline]
    pub(crate) fn hit(&self) -> u64 {
        self.tick(MAX_LEAD)
    }

    /// The stamp of an insertion: after every use so far and before every later one, on any thread.
    pub(crate) fn insertion(&self) -> u64 {
        let latest = self.stripes.iter().map(|stripe| stripe.0.load(Relaxed)).max();
        self.shared_time.0.fetch_max(latest.unwrap_or(0), Relaxed);
        self.tick(0)
    }

    #[inline]
    fn tick(&self, max_lead: u64) -> u64 {
        let stripe = own_stripe();
        let (own_time, shared) = (&self.stripes[stripe].0, self.shared_time.0.load(Relaxed));
        let time = own_time.load(Relaxed).max(shared) + 1;
        own_time.store(time, Relaxed);
        if time - shared > max_lead {
            self.shared_time.0.fetch_max(time, Relaxed);
        }
        // The stripe breaks ties between threads.
        time * STRIPES as u64 + stripe as u64
    }
}

#[cfg(all(test, not(plimsoll_loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_the_time_and_then_the_stripe() {
        let (clock, stripes) = (Clock::default(), STRIPES as u64);
        for time in 1..200 {
            let stamp = if time % 90 == 0 { clock.insertion() } else { clock.hit() };
            assert_eq!((stamp / stripes, stamp % stripes), (time, own_stripe() as u64));
        }
    }

    #[test]
    fn hits_move_the_shared_time_only_when_they_are_far_ahead() {
        let clock = Clock::default();
        for time in 1..4 * MAX_LEAD {
            clock.hit();
            assert_eq!(clock.shared_time.0.load(Relaxed), time - time % (MAX_LEAD + 1));
        }
    }
}
