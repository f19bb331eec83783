//! Tells long work when to stop: on a request from another thread, or at a deadline.

use std::fmt;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::Canceller;

/// What a run, a decoder or a pass polls as it goes. All of its threads share one, and once it has
/// said to stop it keeps saying so. A poll costs an atomic load, and with a timeout a look at the
/// clock, which is about 25 ns.
#[derive(Debug)]
pub struct Watch {
    canceller: Option<Canceller>,
    deadline: Option<(Instant, Duration)>,
    stopped: OnceLock<Stopped>,
}

/// Why work was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    /// A [`Canceller`] asked for it.
    Cancelled,
    /// It took longer than this.
    TimedOut(Duration),
}

impl Watch {
    /// Starts the clock. Nothing is allocated.
    pub fn start(canceller: Option<&Canceller>, timeout: Option<Duration>) -> Self {
        // A timeout too long for the clock to hold is as good as none.
        let deadline =
            timeout.and_then(|timeout| Some((Instant::now().checked_add(timeout)?, timeout)));
        Self { canceller: canceller.cloned(), deadline, stopped: OnceLock::new() }
    }

    /// A watch for work that nobody can stop.
    pub fn never() -> &'static Self {
        static NEVER: Watch = Watch { canceller: None, deadline: None, stopped: OnceLock::new() };
        &NEVER
    }

    /// Fails if the work should stop.
    #[inline]
    pub fn check(&self) -> Result<(), Stopped> {
        if self.canceller.as_ref().is_some_and(Canceller::take) {
            self.stopped.get_or_init(|| Stopped::Cancelled);
        } else if let Some((_, timeout)) = self.deadline.filter(|(end, _)| Instant::now() >= *end) {
            self.stopped.get_or_init(|| Stopped::TimedOut(timeout));
        }
        self.stopped.get().map_or(Ok(()), |&stopped| Err(stopped))
    }

    /// Whether the work should stop.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.check().is_err()
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("the run was cancelled"),
            Self::TimedOut(timeout) => write!(f, "the run passed its timeout of {timeout:?}"),
        }
    }
}
