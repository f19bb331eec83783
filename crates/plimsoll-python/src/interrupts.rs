//! Ctrl-C stops the run that the main thread is in.
//!
//! Python's handler of SIGINT only sets a flag, which the interpreter reads once the run has
//! returned. So a handler of ours goes in front: it calls Python's, and then cancels the run. The
//! `KeyboardInterrupt` is still Python's own.
//!
//! A program that has set its own handler, say to finish the step and save, keeps its runs whole.
//! Setting one displaces ours, and ours comes back only over Python's default. Notebooks set that
//! again for every cell, so each run on the main thread looks.
#![allow(unsafe_code, reason = "a signal handler can use nothing but atomics and raw pointers")]

use std::ffi::c_int;
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::{mem, ptr, thread};

use plimsoll::Canceller;
use pyo3::prelude::*;

use crate::lock::with_python;

/// What is needed of Python, found once so that no run has to import anything.
struct Signals {
    main_thread: usize,
    get_handler: Py<PyAny>,
    default_handler: Py<PyAny>,
}

static SIGNALS: OnceLock<Signals> = OnceLock::new();
/// The address of the C function that CPython installs for every handler written in Python.
static PYTHONS: OnceLock<usize> = OnceLock::new();
/// The canceller of the main thread's run, or null.
static CURRENT: AtomicPtr<Canceller> = AtomicPtr::new(ptr::null_mut());
/// How many handlers may be using what they have read from `CURRENT`.
static HANDLING: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn prepare(py: Python<'_>) -> PyResult<()> {
    // `signal` wraps these in Python code, in which a pending signal would be raised and lost.
    let module = py.import("_signal")?;
    let main_thread = py.import("threading")?.call_method0("main_thread")?;
    let signals = Signals {
        main_thread: main_thread.getattr("ident")?.extract()?,
        get_handler: module.getattr("getsignal")?.unbind(),
        default_handler: module.getattr("default_int_handler")?.unbind(),
    };
    SIGNALS.get_or_init(|| signals);
    Ok(())
}

/// While it lives, Ctrl-C cancels a run.
pub(crate) struct Forwarding<'a> {
    canceller: &'a Canceller,
    /// That of the run which this one is inside, by way of a callback.
    outer: *mut Canceller,
    stays_on_its_thread: PhantomData<*const ()>,
}

/// Does nothing on any thread but the main one, which alone receives `KeyboardInterrupt`.
pub(crate) fn forward_to(canceller: &Canceller) -> Option<Forwarding<'_>> {
    // SAFETY: it has no preconditions.
    let this_thread = unsafe { libc::pthread_self() } as usize;
    let signals = SIGNALS.get().filter(|signals| signals.main_thread == this_thread)?;
    let outer = CURRENT.swap(ptr::from_ref(canceller).cast_mut(), SeqCst);
    let forwarding = Forwarding { canceller, outer, stays_on_its_thread: PhantomData };
    install(signals);
    Some(forwarding)
}

impl Drop for Forwarding<'_> {
    fn drop(&mut self) {
        CURRENT.store(self.outer, SeqCst);
        while HANDLING.load(SeqCst) > 0 {
            thread::yield_now();
        }
        // A request that came too late for this run must not stop the next.
        self.canceller.take();
    }
}

fn install(signals: &Signals) {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads the old one.
    let mut action = unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(libc::SIGINT, ptr::null(), &raw mut action);
        action
    };
    let (installed, ours) = (action.sa_sigaction, handle as *const () as usize);
    let is_plain_function = ![libc::SIG_DFL, libc::SIG_IGN].contains(&installed)
        && action.sa_flags & libc::SA_SIGINFO == 0;
    let is_default = |py: Python<'_>| {
        let handler = signals.get_handler.call1(py, (libc::SIGINT,));
        handler.is_ok_and(|handler| handler.is(&signals.default_handler))
    };
    // Another library's handler may call ours, and is left in front.
    if installed != ours
        && is_plain_function
        && with_python(is_default)
        && *PYTHONS.get_or_init(|| installed) == installed
    {
        action.sa_sigaction = ours;
        // SAFETY: `handle` does only what a signal handler may.
        unsafe { libc::sigaction(libc::SIGINT, &raw const action, ptr::null_mut()) };
    }
}

extern "C" fn handle(signal: c_int) {
    if let Some(&address) = PYTHONS.get() {
        // SAFETY: it was installed as a handler of this type.
        unsafe { mem::transmute::<usize, extern "C" fn(c_int)>(address)(signal) };
    }
    HANDLING.fetch_add(1, SeqCst);
    // SAFETY: a `Forwarding` borrows the canceller, and waits for `HANDLING` before it lets go.
    if let Some(canceller) = unsafe { CURRENT.load(SeqCst).as_ref() } {
        canceller.cancel();
    }
    HANDLING.fetch_sub(1, SeqCst);
}
