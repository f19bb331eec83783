//! The allocator of this library, which is not Python's.
//!
//! The command line reports figures of the heap, and needs them counted. The backend does not, and
//! counting would slow each of its calls. So the count starts only when a command does.
#![allow(unsafe_code, reason = "an allocator is unsafe to write")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

use plimsoll_gauge::Counting;

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;
static IS_COUNTED: AtomicBool = AtomicBool::new(false);

/// The counts are right until a block from before this call is freed.
pub(crate) fn start_counting() {
    IS_COUNTED.store(true, Ordering::Relaxed);
}

fn current() -> &'static dyn GlobalAlloc {
    if IS_COUNTED.load(Ordering::Relaxed) { &Counting } else { &System }
}

// SAFETY: `Counting` gets its blocks from `System`, so either can free or resize the other's.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        unsafe { current().alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        unsafe { current().alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        unsafe { current().realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { current().dealloc(block, layout) }
    }
}
