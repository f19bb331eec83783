//! How much memory a plan may take: the binder's budget, and what the runtime's limit leaves.

use crate::binder::Binder;

/// What the caller has asked of fitting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fitting {
    /// Whether a plan may spend time to save memory.
    pub(crate) is_on: bool,
    /// The most that the executor's bound may be, with `beside`.
    pub(crate) budget: usize,
    /// What the caller will reserve once it has the executor.
    pub(crate) beside: usize,
}

impl Default for Fitting {
    fn default() -> Self {
        Self { is_on: true, budget: usize::MAX, beside: 0 }
    }
}

impl Binder<'_> {
    /// Fits the executor's [bound](crate::Executor::bound_bytes) into `bytes`, by computing some
    /// values twice and others a slice at a time. Binding fails if no plan is that small.
    ///
    /// With no budget, the executor is fitted to the runtime's memory limit as if nothing else were
    /// held there. So give each a budget where several share a limit.
    pub fn memory_budget(mut self, bytes: usize) -> Self {
        self.fitting.budget = bytes;
        self
    }

    /// Whether a program that needs too much memory gets a slower plan that needs less, as it does
    /// by default, or is refused.
    pub fn fit(mut self, fit: bool) -> Self {
        self.fitting.is_on = fit;
        self
    }

    /// Leaves `bytes` of the limit, and of the budget, for what the caller reserves afterwards.
    #[doc(hidden)]
    pub fn leave_room_for(mut self, bytes: usize) -> Self {
        self.fitting.beside = self.fitting.beside.saturating_add(bytes);
        self
    }
}
