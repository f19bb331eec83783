//! Timestamps for the LRU order, without a counter that every hit would have to write.
//!
//! One atomic counter would be exact, but its cache line would move between cores on every hit. This
//! is a logical clock in the manner of Lamport's instead. Each thread counts on its own *stripe*, one
//! of a few counters, so its timestamps always rise. On every tick it reads a shared time and catches
//! up with it, but it writes the shared time only when it is more than [`MAX_LEAD`] ticks ahead:
//!
//! ```text
//! thread 1      1  2  3 … 64  65  66
//! shared time   0  0  0 …  0  65  65
//! thread 2         1              66
//! ```
//!
//! So hits on different threads can be out of order, but by no more than that lead.

use std::sync::atomic::Ordering::Relaxed;

use crate::sync::{AtomicU64, Padded, STRIPES, stripe, thread_token};

/// A larger lead means fewer shared writes, and a looser order between threads. At 64 the write is
/// a small part of the cost of the hits between, and only recent hits can be misordered.
const MAX_LEAD: u64 = 64;

#[derive(Default)]
pub(crate) struct Clock {
    shared_time: Padded<AtomicU64>,
    stripes: [Padded<AtomicU64>; STRIPES],
}

/// Thread tokens are addresses, whose low bits are all alike. Multiplying by 2⁶⁴ over the golden
/// ratio (Fibonacci hashing) mixes every bit into the top 16.
#[inline]
fn own_stripe() -> usize {
    stripe(((thread_token() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16)
}

impl Clock {
    /// The timestamp of a hit.
    #[inline]
    pub(crate) fn hit(&self) -> u64 {
        self.tick(MAX_LEAD)
    }

    /// The timestamp of an insertion, which is later than every use so far, on any thread. It
    /// reads every stripe, which a miss can afford, and leaves the shared time up to date.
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
        // A plain store is cheaper than an atomic addition. If two threads share the stripe it
        // may lose a tick, which only blurs the order.
        own_time.store(time, Relaxed);
        if time - shared > max_lead {
            self.shared_time.0.fetch_max(time, Relaxed);
        }
        // The stripe goes in the low digits, so that equal times on two stripes still differ.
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
