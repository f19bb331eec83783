//! The choices that a plan is made for.

use std::fmt;
use std::str::FromStr;

use plimsoll_kernels::Isa;
use plimsoll_tensor::{Error, Limits};

use crate::{CustomCalls, Request, Subnormals};

/// Which kernels run a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Tuned products, convolutions and fused loops, on every thread.
    #[default]
    Fused,
    /// One general kernel for each op, on one thread, with nothing fused.
    Plain,
}

impl Backend {
    const ALL: [Self; 2] = [Self::Fused, Self::Plain];

    fn name(self) -> &'static str {
        match self {
            Self::Fused => "fused",
            Self::Plain => "plain",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|backend| backend.name() == name).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            Error::invalid(format!("there is no backend `{name}`; the backends are {known}"))
        })
    }
}

/// All that a plan depends on, beside its module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlanOptions {
    /// Which kernels to use.
    pub backend: Backend,
    /// The most threads that will run it, each of which needs scratch. 0 counts as 1.
    pub threads: usize,
    /// One for each result, or none to write them all.
    pub requests: Vec<Request>,
    /// The functions that `custom_call` ops may name.
    pub custom_calls: CustomCalls,
    /// The limits on nesting, on ops after inlining, and on a run's loop iterations.
    pub limits: Limits,
    /// Whether a run flushes subnormal numbers to zero, as it does by default.
    pub subnormals: Subnormals,
    /// Whether each kernel is timed, for [`Executor::profile`](crate::Executor::profile).
    pub is_profiled: bool,
    /// The instruction set, if not the one that [`Isa::detect`] picks.
    #[doc(hidden)]
    pub isa: Option<Isa>,
    /// If given, only weights of fewer bytes than this are packed.
    #[doc(hidden)]
    pub pack_below: Option<usize>,
    /// If given, time is traded for memory.
    #[doc(hidden)]
    pub squeeze: Option<Squeeze>,
    /// Leaves scalar instructions to the interpreter, even in a build that could compile them.
    #[doc(hidden)]
    pub interprets: bool,
    /// Leaves out the check of a plan's flow that debug assertions add. No limit counts its tables.
    #[doc(hidden)]
    pub skips_flow_check: bool,
    /// For tests: whether a run looks for kernels that stray outside their operands. That is slow,
    /// and makes the plan larger. Without debug assertions it does nothing.
    #[doc(hidden)]
    pub poison: bool,
}

impl PlanOptions {
    pub(crate) fn thread_count(&self) -> usize {
        if self.backend == Backend::Plain { 1 } else { self.threads.max(1) }
    }

    pub(crate) fn checks_flow(&self) -> bool {
        cfg!(debug_assertions) && !self.skips_flow_check
    }
}

/// A request for a plan with a smaller arena than the fastest has. It may not be met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Squeeze {
    /// The most that its values should take at once. Scratch may add a quarter.
    pub bytes: usize,
    /// What to try first. Each method goes on to those before it, as far as it must.
    pub method: Method,
}

/// A way to need less memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Recomputation and less scratch, which change no bit of any result.
    Recompute,
    /// Slicing the ops around each of the largest values.
    SliceLocally,
    /// Slicing as much of the program as shares an axis with them.
    SliceWidely,
}

impl Method {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Recompute, Self::SliceLocally, Self::SliceWidely];
}
