//! dhat's allocator with our counters in front of it.
//!
//! Safety argument: every method hands its arguments, unchanged, to the same method of
//! `dhat::Alloc` and returns that result. The thread-local flag has no destructor, so reading it
//! neither allocates nor fails.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::counting::{count_block, count_free};

static INSTALLED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Set while this thread is inside dhat. dhat allocates for its own tables, and those calls
    /// come back through this allocator.
    static IN_DHAT: Cell<bool> = const { Cell::new(false) };
}

/// An allocator that counts as [`Counting`](crate::Counting) does, and lets dhat see where each
/// block comes from. [`heap_tests!`](crate::heap_tests) installs it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Profiled;

/// Whether [`Profiled`] is the global allocator. It says so itself, on every allocation.
pub(crate) fn is_installed() -> bool {
    INSTALLED.load(Relaxed)
}

/// Runs a call into dhat, whose own tables must stay out of the counts.
pub(super) fn uncounted<T>(call: impl FnOnce() -> T) -> T {
    let outer = IN_DHAT.replace(true);
    let result = call();
    IN_DHAT.set(outer);
    result
}

// SAFETY: see the module's argument. The contract of each method is that of `GlobalAlloc`.
unsafe impl GlobalAlloc for Profiled {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        INSTALLED.store(true, Relaxed);
        // SAFETY: the caller's contract is `dhat::Alloc`'s.
        let block = uncounted(|| unsafe { dhat::Alloc.alloc(layout) });
        if IN_DHAT.get() { block } else { count_block(block, 0, layout.size()) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: `block` came from `dhat::Alloc`, through this allocator.
        let block = uncounted(|| unsafe { dhat::Alloc.realloc(block, layout, size) });
        if IN_DHAT.get() { block } else { count_block(block, layout.size(), size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !IN_DHAT.get() {
            count_free(layout.size());
        }
        // SAFETY: `block` came from `dhat::Alloc`, through this allocator.
        uncounted(|| unsafe { dhat::Alloc.dealloc(block, layout) });
    }
}
