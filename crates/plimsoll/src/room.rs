//! How much memory a plan may take: the binder's budget, and what the runtime's limit leaves.
//!
//! A plan that is fitted may sum in another order, so its bits depend on the room. For them to be
//! reproducible, the room is worked out from the limit and from what the bind itself holds. What
//! else is in the runtime plays no part: it can have a bind refused, but never change its plan.

use std::collections::HashSet;

use plimsoll_exec::{Draft, Summary};
use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Allowance, Blob, BlobId, Owner, Result};

use crate::binder::Binder;
use crate::executor::Placement;
use crate::planning::Planning;
use crate::prepared::Signatures;
use crate::program::{blob_table, blobs};

/// For what a bind reserves beside the plan and the executor, such as an entry in the cache.
const SPARE_BYTES: usize = 2 << 10;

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

/// All that decides which plan a bind gets, beside the plans themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Room {
    pub(crate) fitting: Fitting,
    pub(crate) limit: usize,
    /// What is held whatever the plan: the idle runtime, open files, and what the binder was given.
    fixed: usize,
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
    pub(crate) fn new(planning: &Planning, placement: &Placement<'_>) -> Self {
        let (runtime, fitting) = (&placement.runtime, planning.fitting);
        let given = placement.tables.reserved_bytes() + placement.bindings.owned_bytes();
        let fixed = runtime.idle_bytes() + planning.open_files.kept() + given + SPARE_BYTES;
        Self { fitting, limit: runtime.limits().memory_bytes, fixed }
    }

    pub(crate) fn is_boundless(&self) -> bool {
        self.limit == usize::MAX && self.fitting.budget == usize::MAX
    }

    /// `plan_bytes` is what [`Handles::with_plan`] gave.
    pub(crate) fn need(
        &self,
        summary: &Summary,
        signatures: &Signatures,
        plan_bytes: usize,
        placement: &Placement<'_>,
    ) -> Result<Need> {
        // An arena that executors share is in the same runtime.
        let shared_arena = if placement.bindings.shares_arena() { summary.arena_bytes } else { 0 };
        let held = [self.fixed, plan_bytes, placement.bytes_needed(summary)?, shared_arena];
        Ok(Need {
            bound: signatures.bound_bytes(summary).saturating_add(self.fitting.beside),
            held: held.into_iter().fold(self.fitting.beside, usize::saturating_add),
        })
    }

    pub(crate) fn admits(&self, need: Need) -> bool {
        need.bound <= self.fitting.budget && need.held <= self.limit
    }
}

/// The program and the weights, as far as the caller keeps them beyond the bind.
pub(crate) struct Handles {
    bytes: usize,
    /// Their constants. A plan that reads one as it is needs no room for it.
    blobs: HashSet<BlobId>,
    _allowance: Allowance,
}

impl Handles {
    pub(crate) fn new(planning: &Planning) -> Result<Self> {
        let program = Some(&planning.program).filter(|program| !program.is_last_handle());
        let weights = || planning.weights.iter().filter(|weights| !weights.is_last_handle());
        let _table = program.map(|program| blob_table(program.module())).transpose()?;
        let mut allowance = Allowance::new(planning.program.runtime().ledger(), Owner::Plans);
        let tensors = weights().flat_map(|set| set.literals().iter().map(|(_, tensor)| tensor));
        let of_program =
            program.into_iter().flat_map(|program| blobs(program.module()).into_keys());
        let mut ids = HashSet::new();
        for id in of_program.chain(tensors.filter_map(Literal::blob).map(Blob::id)) {
            allowance
                .charge(Allowance::hashed::<BlobId>() + if ids.is_empty() { 64 } else { 0 })?;
            ids.insert(id);
        }
        let loaded =
            program.map(|it| it.loading()).into_iter().chain(weights().map(|it| it.loading()));
        Ok(Self {
            bytes: loaded.map(|demand| demand.kept()).sum(),
            blobs: ids,
            _allowance: allowance,
        })
    }

    /// What they and the finished `draft` hold together.
    pub(crate) fn with_plan(&self, draft: &Draft, signatures: &Signatures) -> usize {
        let shared = draft.plain_constants().filter(|blob| self.blobs.contains(&blob.id()));
        let shared: usize = shared.map(|blob| Blob::footprint(blob.len())).sum();
        let Summary { plan_bytes, constant_bytes, .. } = *draft.summary();
        (self.bytes + plan_bytes + signatures.bytes()).saturating_add(constant_bytes - shared)
    }
}
