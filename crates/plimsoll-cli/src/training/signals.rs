//! Signals that ask training to stop.
//!
//! The first cancels the step, so that the last good state can be saved. The process then raises
//! it again, and dies of it: a shell leaves a loop only if its child did that, and not if it merely
//! exited with 130. A second signal ends the process at once.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Barrier};
use std::time::{Duration, Instant};
use std::{fmt, process, thread};

use plimsoll::{Canceller, Error, Result};
use plimsoll_gauge::live_bytes;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

/// One request often arrives as two signals. `timeout` sends one to its child and one to the whole
/// process group, and a closed terminal's comes from the kernel and from the shell. No person
/// presses Ctrl-C twice within this time.
const SAME_REQUEST: Duration = Duration::from_millis(100);

/// The values of [`Listener::state`] that are not a signal's number.
const LISTENING: c_int = 0;
const FINISHED: c_int = -1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Signal(c_int);

impl Signal {
    /// Ends the process as if the signal had never been caught.
    pub(super) fn raise(self) -> ! {
        let _ = low_level::emulate_default_handler(self.0);
        process::exit(128 + self.0)
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = low_level::signal_name(self.0).unwrap_or("a signal");
        f.write_str(if self.0 == SIGINT { "Ctrl-C" } else { name })
    }
}

/// A thread that waits for signals, for the rest of the process.
#[derive(Debug)]
pub(super) struct Listener {
    /// [`LISTENING`], [`FINISHED`], or the first signal.
    state: Arc<AtomicI32>,
    bytes: usize,
}

impl Listener {
    /// From now on, a signal cancels a step through `canceller`.
    pub(super) fn start(canceller: Canceller) -> Result<Self> {
        let cannot_catch = |error| Error::from(error).at("cannot catch signals");
        let (before, state) = (live_bytes(), Arc::new(AtomicI32::new(LISTENING)));
        let mut next_signal = system::catch().map_err(cannot_catch)?;
        let has_started = Arc::new(Barrier::new(2));
        let shared = (state.clone(), has_started.clone());
        let listen = move || {
            shared.1.wait();
            let (first, first_time) = (next_signal(), Instant::now());
            if shared.0.swap(first, Ordering::SeqCst) == FINISHED {
                Signal(first).raise();
            }
            canceller.cancel();
            loop {
                let next = next_signal();
                if first_time.elapsed() >= SAME_REQUEST {
                    Signal(next).raise();
                }
            }
        };
        thread::Builder::new().spawn(listen).map_err(cannot_catch)?;
        // What a thread allocates as it starts must not be measured as part of a step.
        has_started.wait();
        Ok(Self { state, bytes: live_bytes().saturating_sub(before) })
    }

    /// The heap that the handlers and the thread hold.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn received(&self) -> Option<Signal> {
        Some(Signal(self.state.load(Ordering::SeqCst))).filter(|signal| signal.0 != LISTENING)
    }

    /// Says that all is saved, so that any later signal ends the process. Returns an earlier one.
    pub(super) fn finish(self) -> Option<Signal> {
        Some(Signal(self.state.swap(FINISHED, Ordering::SeqCst))).filter(|s| s.0 != LISTENING)
    }
}

#[cfg(unix)]
mod system {
    use std::ffi::c_int;
    use std::{io, mem, ptr};

    use signal_hook::consts::SIGHUP;
    use signal_hook::iterator::Signals;

    use super::{SIGINT, SIGTERM};

    /// Catches the signals, and returns a function that waits for the next.
    pub(super) fn catch() -> io::Result<impl FnMut() -> c_int + Send> {
        // Under `nohup` the user has asked that training outlive the terminal.
        let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
        Ok(move || signals.forever().next().expect("nothing closes the iterator"))
    }

    #[allow(unsafe_code, reason = "neither std nor signal-hook can read a signal's disposition")]
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: all zeros are a valid `sigaction`. With no new action, the call changes nothing
        // and only writes the current one there.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &raw mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::ffi::c_int;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::{io, thread};

    use super::{SAME_REQUEST, SIGINT, SIGTERM};

    /// Catches the signals, and returns a function that waits for the next.
    pub(super) fn catch() -> io::Result<impl FnMut() -> c_int + Send> {
        let pending = Arc::new(AtomicUsize::new(0));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, pending.clone(), signal as usize)?;
        }
        Ok(move || {
            loop {
                match pending.swap(0, Ordering::SeqCst) {
                    0 => thread::sleep(SAME_REQUEST / 4),
                    signal => return signal as c_int,
                }
            }
        })
    }
}
