//! Locks, atomics and thread-locals: the standard library's, or loom's under
//! `--cfg plimsoll_loom`, so that the models explore the shipped code.
//!
//! `Arc` and `OnceLock` stay the standard ones. No decision depends on a reference count (the crate
//! has no `Weak`), and a lock always comes between the write of an entry's value and any read.

use std::sync::PoisonError;
#[cfg(not(plimsoll_loom))]
pub(crate) use std::sync::{Condvar, Mutex, MutexGuard, atomic::AtomicU64};

#[cfg(plimsoll_loom)]
pub(crate) use loom::sync::{Condvar, Mutex, MutexGuard, atomic::AtomicU64};

/// How many shards the index has, and how many counters the clock. Each takes a cache line, so 16
/// cost an empty cache 2 KiB, and make it unlikely that a few threads meet on one.
///
/// Under loom there is one. Which stripe a key or a thread gets depends on addresses, which change
/// from run to run, and loom needs every replay to take the same path.
pub(crate) const STRIPES: usize = if cfg!(plimsoll_loom) { 1 } else { 16 };

/// Maps 16 well-mixed bits evenly onto `0..STRIPES`.
#[inline]
pub(crate) fn stripe(bits: u16) -> usize {
    (usize::from(bits) * STRIPES) >> u16::BITS
}

/// Declares a thread-local with a constant initial value.
macro_rules! per_thread {
    ($name:ident: $type:ty = $value:expr) => {
        #[cfg(not(plimsoll_loom))]
        std::thread_local!(static $name: $type = const { $value });
        #[cfg(plimsoll_loom)]
        loom::thread_local!(static $name: $type = $value);
    };
}
pub(crate) use per_thread;

/// A number that no other running thread has: the address of a thread-local. Unlike
/// `thread::current`, it never allocates.
#[inline]
pub(crate) fn thread_token() -> usize {
    per_thread!(MARKER: u8 = 0);
    MARKER.with(|marker| std::ptr::from_ref(marker).addr())
}

/// Poisoning is ignored: the user's code, which may panic, never runs under a lock.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn wait<'a, T>(condition: &Condvar, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
    condition.wait(guard).unwrap_or_else(PoisonError::into_inner)
}

/// Gives a value a cache line of its own, so that writing it does not slow the threads that use
/// its neighbours (false sharing).
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Padded<T>(pub(crate) T);

#[cfg(all(test, not(plimsoll_loom)))]
mod tests {
    use super::*;

    #[test]
    fn every_stripe_gets_an_equal_share() {
        let mut shares = [0; STRIPES];
        (0..=u16::MAX).for_each(|bits| shares[stripe(bits)] += 1);
        assert_eq!(shares, [(1 << u16::BITS) / STRIPES; STRIPES]);
    }
}
