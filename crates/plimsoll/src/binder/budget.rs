//! What a binder is told of the memory that its plan may take.

use super::Binder;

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
