//! An allocator that compares the heap with a runtime's ledger, at every allocation.
//!
//! A limit is kept if the ledger never counts less than the heap holds, since the ledger itself
//! never passes the limit. Checking that at each allocation is stronger than comparing two peaks:
//! it finds a table that is uncounted even where a later, larger one would hide it.
//!
//! Safety argument: every method hands its arguments, unchanged, to the same method of `Counting`,
//! and returns that result. The check in between does not unwind.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::backtrace::Backtrace;
use std::sync::Mutex;

use plimsoll::Runtime;
use plimsoll_gauge::{Counting, live_bytes, peak_bytes, reset_peak};

pub(crate) struct Auditing;

struct Audit {
    runtime: Runtime,
    /// The heap before the runtime was made.
    baseline: usize,
    /// The first allocation that the ledger did not cover, and by how many bytes.
    finding: Option<(usize, Backtrace)>,
}

static AUDIT: Mutex<Option<Audit>> = Mutex::new(None);

/// The peaks of some audited work.
pub(crate) struct Peaks {
    pub(crate) heap: usize,
    pub(crate) ledger: usize,
}

/// Has `work` use a new runtime, and fails if the heap ever holds more than its ledger counts.
pub(crate) fn audit(limit: usize, work: impl FnOnce(&Runtime)) -> Result<Peaks, String> {
    let baseline = live_bytes();
    let runtime =
        Runtime::builder().threads(2).memory_limit(limit).skip_flow_check().build().unwrap();
    *AUDIT.lock().unwrap() = Some(Audit { runtime: runtime.clone(), baseline, finding: None });
    reset_peak();
    work(&runtime);
    let audit = AUDIT.lock().unwrap().take().unwrap();
    match audit.finding {
        None => Ok(Peaks { heap: peak_bytes() - baseline, ledger: runtime.usage().peak() }),
        Some((bytes, stack)) => Err(format!("{bytes} bytes are not counted at\n{stack}")),
    }
}

fn check(block: *mut u8) -> *mut u8 {
    // Taking a backtrace allocates, and comes back here. The lock is held then, so it is let by.
    if let Ok(mut audit) = AUDIT.try_lock()
        && let Some(Audit { runtime, baseline, finding: finding @ None }) = &mut *audit
    {
        let uncounted = live_bytes().saturating_sub(*baseline + runtime.usage().total());
        *finding = (uncounted > 0).then(|| (uncounted, Backtrace::force_capture()));
    }
    block
}

// SAFETY: see the module's argument. The contract of each method is that of `GlobalAlloc`.
unsafe impl GlobalAlloc for Auditing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is `Counting`'s.
        check(unsafe { Counting.alloc(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: `block` came from `Counting`, through this allocator.
        check(unsafe { Counting.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `block` came from `Counting`, through this allocator.
        unsafe { Counting.dealloc(block, layout) }
    }
}
