//! `--timeout` while a program is being loaded.
//!
//! The library polls a [`Deadline`] as it works, but it cannot poll inside a system call that does
//! not return: a read of a stalled standard input, or of a dead network mount. So a second thread
//! waits a little longer, and then ends the process. Nothing has been written by then.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use plimsoll::{Deadline, Error, ErrorKind, Result};

use crate::console;

/// How long the library gets to notice the deadline, and to say where it was.
const GRACE: Duration = Duration::from_millis(100);

/// Calls `load` with a deadline `timeout` from now, if there is a timeout.
pub(crate) fn load_within<T>(
    timeout: Option<Duration>,
    json: bool,
    load: impl FnOnce(Option<&Deadline>) -> Result<T>,
) -> Result<T> {
    let Some(timeout) = timeout else { return load(None) };
    let (deadline, is_loaded) = (Deadline::after(timeout), (Mutex::new(false), Condvar::new()));
    thread::scope(|scope| {
        let watchdog = thread::Builder::new()
            .spawn_scoped(scope, || guard(timeout, json, &is_loaded))
            .map_err(|error| Error::from(error).at("cannot start a thread"))?;
        let loaded = load(Some(&deadline));
        *is_loaded.0.lock().unwrap_or_else(PoisonError::into_inner) = true;
        is_loaded.1.notify_one();
        // Unlike the end of the scope, a join waits until the thread has freed all that it held,
        // which would otherwise show in the measured heap.
        let _ = watchdog.join();
        loaded.map_err(|error| if error.is_timeout() { error.at("while loading") } else { error })
    })
}

fn guard(timeout: Duration, json: bool, (is_loaded, changed): &(Mutex<bool>, Condvar)) {
    let Ok(is_loaded) = is_loaded.lock() else { return };
    let waited =
        changed.wait_timeout_while(is_loaded, timeout.saturating_add(GRACE), |done| !*done);
    // The lock is held to the end, so the main thread cannot go on and report too.
    if let Ok((is_loaded, _)) = waited
        && !*is_loaded
    {
        let message = format!("while loading: the run passed its timeout of {timeout:?}");
        process::exit(
            console::report_failure(&Error::new(ErrorKind::Cancelled, message), json).into(),
        );
    }
}
