//! Counting what a bind holds whatever its plan, and what each plan adds to that.

use std::collections::HashSet;

use plimsoll_exec::{Draft, Summary};
use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Allowance, Blob, BlobId, Demand, Owner, Result};

use crate::executor::Placement;
use crate::prepared::{Prepared, Signatures};
use crate::program::{Program, blob_table, blobs};
use crate::room::{Fitting, Need, Room};
use crate::weights::Weights;

/// For what a bind reserves beside the plan and the executor, such as an entry in the cache.
const SPARE_BYTES: usize = 2 << 10;

impl Room {
    pub(crate) fn new(fitting: Fitting, open_files: Demand, placement: &Placement<'_>) -> Self {
        let runtime = &placement.runtime;
        let given = placement.tables.reserved_bytes() + placement.bindings.owned_bytes();
        let fixed = runtime.idle_bytes() + open_files.kept() + given + SPARE_BYTES;
        Self { fitting, limit: runtime.limits().memory_bytes, fixed }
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
}

impl Prepared {
    /// What a bind would ask of its room, if it took this plan.
    pub(crate) fn need(&self, room: &Room, placement: &Placement<'_>) -> Result<Need> {
        room.need(self.plan.summary(), &self.signatures, self.held_bytes, placement)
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
    pub(crate) fn new(given: &Program, sets: &[Weights]) -> Result<Self> {
        let program = Some(given).filter(|program| !program.is_last_handle());
        let weights = || sets.iter().filter(|weights| !weights.is_last_handle());
        let _table = program.map(|program| blob_table(program.module())).transpose()?;
        let mut allowance = Allowance::new(given.runtime().ledger(), Owner::Plans);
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
