//! One arena for several executors.

use plimsoll_tensor::Result;

use crate::executor::Executor;
use crate::runtime::Runtime;

/// Room for the intermediate values of executors that take turns, from [`Runtime::arena`].
///
/// It is as large as the largest of them needs, not the sum. Bind them
/// [without an arena](crate::Binder::without_arena) and [run them in](Executor::run_in) this one.
#[derive(Debug)]
pub struct Arena(pub(crate) plimsoll_exec::Arena);

impl Runtime {
    /// An empty arena, for executors that take turns.
    pub fn arena(&self) -> Arena {
        Arena(plimsoll_exec::Arena::new(self.ledger()))
    }
}

impl Executor<'_> {
    /// As [`run`](Self::run), in an arena that has been [fitted](Arena::fit) to this executor.
    pub fn run_in(&mut self, arena: &mut Arena) -> Result<()> {
        self.check_ready()?;
        self.inner.run_in(&mut arena.0)
    }
}

impl Arena {
    /// Grows, if it must, to what `executor` needs.
    pub fn fit(&mut self, executor: &Executor<'_>) -> Result<()> {
        self.0.fit(&executor.prepared.plan)
    }

    /// Gives back what it holds beyond `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) -> Result<()> {
        self.0.shrink_to(bytes)
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}
