//! How much memory a plan may take: the binder's budget, and what the runtime's limit leaves.
//!
//! A plan that is fitted may sum in another order, so its bits depend on the room. For them to be
//! reproducible, the room is worked out from the limit and from what the bind itself holds. What
//! else is in the runtime plays no part: it can have a bind refused, but never change its plan.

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

/// All that decides which plan a bind gets, beside the plans themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Room {
    pub(crate) fitting: Fitting,
    pub(crate) limit: usize,
    /// What is held whatever the plan: the idle runtime, open files, and what the binder was given.
    pub(crate) fixed: usize,
}

/// What one plan asks of a [`Room`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    /// Of the budget.
    pub(crate) bound: usize,
    /// Of the limit, once it is bound.
    pub(crate) held: usize,
}

impl Room {
    pub(crate) fn is_boundless(&self) -> bool {
        self.limit == usize::MAX && self.fitting.budget == usize::MAX
    }

    pub(crate) fn admits(&self, need: Need) -> bool {
        need.bound <= self.fitting.budget && need.held <= self.limit
    }
}
