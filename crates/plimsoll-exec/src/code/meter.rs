//! Counts a run's loop iterations against their limit, and says when to poll its watch.

use plimsoll_sync::Watch;
use plimsoll_tensor::{Error, Result};

/// The scalar instructions between two polls of the watch. A poll may read the clock, which takes
/// as long as about 100 of them.
const WORK_PER_POLL: i64 = 16_384;

/// Both counts go down, and nothing needs a look until one is negative. Machine code changes them
/// itself, and so their places are fixed.
#[repr(C)]
pub(super) struct Meter<'a> {
    /// Over all the loops of this run.
    pub(super) iterations_left: i64,
    /// Before the next poll.
    pub(super) work_left: i64,
    most_iterations: u64,
    watch: &'a Watch,
}

impl<'a> Meter<'a> {
    pub(super) fn new(most_iterations: u64, watch: &'a Watch) -> Self {
        let iterations_left = most_iterations.try_into().unwrap_or(i64::MAX);
        Self { iterations_left, work_left: WORK_PER_POLL, most_iterations, watch }
    }

    /// Counts loop iterations, and work in scalar instructions.
    #[inline(always)]
    pub(super) fn spend(&mut self, iterations: i64, work: usize) -> Result<()> {
        self.iterations_left -= iterations;
        self.work_left -= work as i64;
        if self.iterations_left | self.work_left < 0 { self.check() } else { Ok(()) }
    }

    /// Fails if the run should stop. Once it should, it always should.
    #[cold]
    fn check(&mut self) -> Result<()> {
        if !self.should_stop() {
            return Ok(());
        }
        self.watch.check()?;
        let limit = self.most_iterations;
        Err(Error::over_limit(format!("the run's loops passed the limit of {limit} iterations")))
    }

    /// The same question, in a form that machine code can ask.
    pub(super) extern "C" fn should_stop(&mut self) -> bool {
        let should_stop = self.iterations_left < 0 || self.watch.is_stopped();
        // If it should, the next to spend anything asks again, and gets the error.
        self.work_left = if should_stop { -1 } else { WORK_PER_POLL };
        should_stop
    }
}
