//! The counting allocator and its process-wide counters.
//!
//! Safety argument: every method hands its arguments, unchanged, to the same method of another
//! `GlobalAlloc` and returns that result. Counting touches only atomics and cannot unwind.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

// Each counter stands alone and guards no other data, so relaxed ordering is enough.
static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
/// The part of `LIVE` that is in mappings.
static MAPPED: AtomicUsize = AtomicUsize::new(0);

/// The heap at one moment of a run.
pub(crate) struct Reading {
    /// Counted from the start of the run.
    pub(crate) live_bytes: usize,
    /// Only the difference between two readings has a meaning.
    pub(crate) allocations: u64,
}

/// The system allocator, counted. Install it with `#[global_allocator]`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counting;

/// Has the gauge count some bytes as one live allocation, until this drops.
///
/// Keep one beside each block that you get from `mmap`, or from a C library. No global allocator
/// sees those, so without it the largest blocks could leak unnoticed.
#[derive(Debug)]
#[must_use = "the bytes count only while it lives"]
pub struct Mapping {
    /// One of the bytes is a real allocation. Through it the mapping counts as an allocation, and a
    /// profile can name the line that made it.
    _first_byte: Box<u8>,
    other_bytes: usize,
}

impl Mapping {
    /// Counts `bytes`, or one if that is 0.
    pub fn new(bytes: usize) -> Self {
        let other_bytes = bytes.saturating_sub(1);
        MAPPED.fetch_add(other_bytes, Relaxed);
        count_change(0, other_bytes);
        Self { _first_byte: black_box(Box::new(0)), other_bytes }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        MAPPED.fetch_sub(self.other_bytes, Relaxed);
        count_free(self.other_bytes);
    }
}

#[cfg(feature = "profile")]
pub(crate) fn mapped_bytes() -> usize {
    MAPPED.load(Relaxed)
}

/// The bytes that all threads have allocated and not freed, and those of every [`Mapping`].
pub fn live_bytes() -> usize {
    LIVE.load(Relaxed)
}

/// The most that [`live_bytes`] has been since the start or the last [`reset_peak`].
pub fn peak_bytes() -> usize {
    PEAK.load(Relaxed)
}

/// Lowers [`peak_bytes`] to the bytes that are live now.
pub fn reset_peak() {
    PEAK.store(live_bytes(), Relaxed);
}

/// How often any thread has allocated or reallocated.
pub fn allocations() -> u64 {
    ALLOCATIONS.load(Relaxed)
}

/// Panics unless one of our allocators is installed. Without one every count is zero, and every
/// check would pass.
#[track_caller]
pub(crate) fn assert_installed() {
    if allocations() == 0 {
        // Perhaps nothing has allocated yet, so allocate and look again.
        drop(black_box(Box::new(0_u8)));
    }
    assert!(
        allocations() > 0,
        "nothing counts the heap: add `#[global_allocator] static HEAP: Counting = Counting;`"
    );
}

/// Counts `block`, which replaces `old` bytes with `new`, unless the allocation failed.
pub(crate) fn count_block(block: *mut u8, old: usize, new: usize) -> *mut u8 {
    if !block.is_null() {
        ALLOCATIONS.fetch_add(1, Relaxed);
        count_change(old, new);
    }
    block
}

fn count_change(old: usize, new: usize) {
    // A block that shrinks makes this wrap, and adding it then subtracts.
    let change = new.wrapping_sub(old);
    let live = LIVE.fetch_add(change, Relaxed).wrapping_add(change);
    // A load is cheaper than `fetch_max`, and a new peak is rare.
    if live > PEAK.load(Relaxed) {
        PEAK.fetch_max(live, Relaxed);
    }
}

pub(crate) fn count_free(bytes: usize) {
    LIVE.fetch_sub(bytes, Relaxed);
}

// SAFETY: see the module's argument. The contract of each method is that of `GlobalAlloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is `System`'s.
        count_block(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is `System`'s.
        count_block(unsafe { System.alloc_zeroed(layout) }, 0, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: `block` came from `System`, through this allocator.
        count_block(unsafe { System.realloc(block, layout, size) }, layout.size(), size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count_free(layout.size());
        // SAFETY: `block` came from `System`, through this allocator.
        unsafe { System.dealloc(block, layout) }
    }
}
