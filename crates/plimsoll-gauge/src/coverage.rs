//! Keeps a build's coverage to the warm cycles of runs that do not leak, for `cargo xtask reach`.
//! In any other build these functions do nothing.
//!
//! LLVM's runtime counts all that a process enters, and writes the counts at exit. Here they are
//! cleared when the warm cycles start, and written when those end. The runtime adds each writing to
//! the file, and skips its own at exit unless the counts have been cleared since.
#![cfg_attr(plimsoll_reach, allow(unsafe_code))]

// SAFETY: `-C instrument-coverage` links the runtime that defines these. They take no argument, and
// touch only its counters and its file.
#[cfg(plimsoll_reach)]
unsafe extern "C" {
    safe fn __llvm_profile_reset_counters();
    safe fn __llvm_profile_dump() -> std::ffi::c_int;
}

/// Forgets what has been entered so far.
pub(crate) fn clear() {
    #[cfg(plimsoll_reach)]
    __llvm_profile_reset_counters();
}

/// Records what has been entered since [`clear`], and nothing more until that is called again.
pub(crate) fn write() {
    #[cfg(plimsoll_reach)]
    assert_eq!(__llvm_profile_dump(), 0, "cannot write the coverage profile");
}
