//! plimsoll behind the PJRT C API: a backend for JAX, and an interface for C.
//!
//! The shared library exports one function, `GetPjrtApi`, which returns a table of all the others.
//! `docs/python.md` says which of them work. This crate offers no Rust API.
//!
//! Every call does its work before it returns, on the caller's thread, so every event is complete
//! when it is made. Any call may be made from any thread.

// How it is arranged
//
// - `backend`, `array` and `executable` do the work, in safe code over the `plimsoll` library.
// - `ffi` has the types that C's arguments are read through, and the one guard of the boundary.
// - `entries` has the table, and for each function in it the struct that C passes.

mod arenas;
mod array;
mod backend;
mod element_types;
mod entries;
mod executable;
mod failure;
mod ffi;
mod host;
mod options;
mod strides;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[doc(hidden)]
pub use entries::Api;
#[doc(hidden)]
pub use host::Host;

/// The table of PJRT's functions, which lasts as long as the library.
#[allow(unsafe_code, reason = "PJRT's callers look this name up")]
#[unsafe(no_mangle)]
pub extern "C" fn GetPjrtApi() -> &'static Api {
    static API: Api = Api::new::<host::Plain>();
    &API
}

/// No lock here guards a change that a panic could leave half made, so poison means nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
