//! Taking Python's lock from inside a run.
#![allow(unsafe_code, reason = "PyO3 cannot know that the lock was released")]

use pyo3::{Python, ffi};

struct Held(ffi::PyGILState_STATE);

/// As [`Python::attach`], which is not enough here. When a callback starts another run, jaxlib
/// releases the lock while PyO3 still counts it as held, and PyO3 would not take it again.
pub(crate) fn with_python<T>(work: impl FnOnce(Python<'_>) -> T) -> T {
    // SAFETY: the interpreter is running, since it has started the run. The call may be nested.
    let _held = Held(unsafe { ffi::PyGILState_Ensure() });
    Python::attach(work)
}

impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: it undoes the call that gave this state, on the same thread.
        unsafe { ffi::PyGILState_Release(self.0) };
    }
}
