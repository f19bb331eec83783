//! Checks on one section of code, across all threads.

use crate::counting::{self, allocations, live_bytes, peak_bytes, reset_peak};

/// What a section did to the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// Allocations and reallocations.
    pub allocations: u64,
    /// The most bytes that were live at once, above the level at the start.
    pub peak_bytes: usize,
    /// Live bytes at the end, the section's result included, less those at the start.
    pub retained_bytes: isize,
}

/// Runs `section` and says what it did to the heap. Resets [`peak_bytes`].
///
/// # Panics
/// If no allocator of this crate is installed.
#[track_caller]
pub fn measure<T>(section: impl FnOnce() -> T) -> (T, Usage) {
    counting::assert_installed();
    reset_peak();
    let (live_before, allocations_before) = (live_bytes(), allocations());
    let result = section();
    let usage = Usage {
        allocations: allocations() - allocations_before,
        peak_bytes: peak_bytes().saturating_sub(live_before),
        retained_bytes: live_bytes().wrapping_sub(live_before).cast_signed(),
    };
    (result, usage)
}

/// Runs `section`, and panics if any thread allocates meanwhile.
#[track_caller]
pub fn assert_quiet<T>(section: impl FnOnce() -> T) -> T {
    counting::assert_installed();
    let before = allocations();
    let result = section();
    let made = allocations() - before;
    assert!(made == 0, "{made} allocations in a section that must make none");
    result
}

/// Runs `section`, and panics unless it frees all that it allocates.
///
/// A section that keeps bytes is run once more and judged on that run, so that what a process
/// sets up on first use, such as a lazy static, is not taken for a leak.
#[track_caller]
pub fn assert_returned(mut section: impl FnMut()) {
    counting::assert_installed();
    let mut kept = || {
        let before = live_bytes();
        section();
        live_bytes().saturating_sub(before)
    };
    if kept() > 0 {
        let bytes = kept();
        assert!(bytes == 0, "{bytes} bytes were not returned");
    }
}
