//! What the language that has loaded the plug-in adds to it.

use plimsoll::{Canceller, Result, RuntimeBuilder};

/// Python is one: it answers a program's callbacks, and stops a run on Ctrl-C.
pub trait Host: 'static {
    /// Registers the functions that programs may call.
    fn configure(builder: RuntimeBuilder) -> RuntimeBuilder;

    /// Calls `run` once, and may stop it through `canceller`. It leaves no request pending there.
    fn supervise(canceller: &Canceller, run: &mut dyn FnMut() -> Result<()>) -> Result<()>;
}

/// The type of [`Host::supervise`].
pub(crate) type Supervisor = fn(&Canceller, &mut dyn FnMut() -> Result<()>) -> Result<()>;

/// The host that adds nothing, for callers in C.
pub(crate) struct Plain;

impl Host for Plain {
    fn configure(builder: RuntimeBuilder) -> RuntimeBuilder {
        builder
    }

    fn supervise(_: &Canceller, run: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        run()
    }
}
