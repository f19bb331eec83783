//! The switchable leaks. This is not part of xtask: `plant` makes it a crate of the scratch copy.
//!
//! Nothing here allocates but the leak itself, so with every switch off a quiet cycle stays quiet.

use std::ffi::{CStr, c_char};
use std::hint::black_box;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

const COUNT: usize = include!("count");

// `std::env::var` would allocate.
unsafe extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
}

/// The one leak that is on.
static SWITCH: LazyLock<Option<usize>> = LazyLock::new(|| {
    // SAFETY: the name ends in a zero, as the value does, and no heap test sets a variable.
    let value = unsafe { getenv(c"PLANTED_LEAK".as_ptr()).as_ref().map(|at| CStr::from_ptr(at)) };
    value?.to_str().ok()?.parse().ok()
});
static IS_ENTERED: [AtomicBool; COUNT] = [const { AtomicBool::new(false) }; COUNT];
static CALLS: AtomicU64 = AtomicU64::new(0);

/// Says once that the function was entered, and loses 8 bytes if its switch is on.
#[inline(never)]
pub fn leak(number: usize) {
    if !IS_ENTERED[number].load(Relaxed) && !IS_ENTERED[number].swap(true, Relaxed) {
        eprintln!("entered: {number};");
    }
    if *SWITCH == Some(number) {
        // A function may be called for each element, and must not fill the machine. So after the
        // first thousand calls the leak thins out, to 512 blocks each time that the calls double.
        let calls = CALLS.fetch_add(1, Relaxed);
        if calls % (calls.next_power_of_two() >> 10).max(1) == 0 {
            black_box(Box::leak(Box::new(0_u64)));
        }
    }
}
