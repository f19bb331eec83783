//! A request, from any thread, that a run should stop.

use crate::primitives::Arc;
use crate::primitives::atomic::{AtomicBool, Ordering};

/// Stops a run from another thread.
///
/// A request is never lost: it stops the run in progress or, if there is none, the next one.
#[derive(Clone, Debug)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Asks the run to stop at its next check.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Release);
    }

    /// Whether a request was pending. The runner calls this, and so consumes the request.
    #[doc(hidden)]
    #[inline]
    pub fn take(&self) -> bool {
        self.0.load(Ordering::Relaxed) && self.0.swap(false, Ordering::Acquire)
    }
}

#[doc(hidden)]
impl Default for Canceller {
    fn default() -> Self {
        Self(Arc::new(AtomicBool::new(false)))
    }
}
