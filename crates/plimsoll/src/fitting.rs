//! Chooses a plan that there is room to finish and bind.
//!
//! The fastest plan packs its weights, and so for a moment holds one of them twice, or all of them
//! for good if the caller keeps its handle. Where the limit has no room for that, the largest
//! weights stay as they are, and the kernels pack a block at a time on each run. That is slower, and
//! gives the same bits.

use std::sync::Arc;

use plimsoll_exec::{Draft, PlanOptions};
use plimsoll_ir::Module;
use plimsoll_tensor::{BlobStore, Demand, Error, Result};

use crate::deadline::{self, Deadline};
use crate::executor::Placement;
use crate::prepared::{Prepared, Signatures};

/// A specialised module, and all that drafting a plan for it takes.
pub(crate) struct Drafter {
    pub(crate) module: Arc<Module>,
    pub(crate) options: PlanOptions,
    /// The program's, for messages.
    pub(crate) name: Box<str>,
    pub(crate) deadline: Option<Deadline>,
}

/// A draft, and what each half of the way to an executor asks of the ledger.
pub(crate) struct Candidate {
    pub(crate) draft: Draft,
    pub(crate) signatures: Signatures,
    /// Making the two above, which has been done.
    pub(crate) drafting: Demand,
    /// Dropping the drafter, finishing the plan and binding it, which have not.
    pub(crate) rest: Demand,
}

impl Drafter {
    /// The finished plan, and whether it is the one that would be made with no limit.
    pub(crate) fn prepare(mut self, placement: &Placement<'_>) -> Result<(Prepared, bool)> {
        let store = &placement.runtime.0.store;
        let has_room = |_: Demand, rest: Demand| store.ledger().has_room_for(rest.peak());
        let Candidate { draft, signatures, .. } = self.fit(placement, Some(store), &has_room)?;
        let Self { module, options, deadline, .. } = self;
        drop(module);
        let plan = draft.finish_watched(store, deadline::watch(deadline.as_ref()))?;
        Ok((Prepared { plan, signatures }, options.pack_below.is_none()))
    }

    /// The candidate that packs most of those that `has_room` accepts, given its `drafting` and its
    /// `rest`. If none can fit, it is left to the ledger to refuse whichever is returned. Layouts
    /// that are in `store` cost nothing.
    pub(crate) fn fit(
        &mut self,
        placement: &Placement<'_>,
        store: Option<&BlobStore>,
        has_room: &dyn Fn(Demand, Demand) -> bool,
    ) -> Result<Candidate> {
        loop {
            let candidate = self.draft(placement, store)?;
            let Some(largest) = candidate.draft.largest_packed() else { return Ok(candidate) };
            // With nothing packed, the executor would still need all but its scratch.
            let summary = candidate.draft.summary();
            let scratch = summary.arena_bytes - summary.peak_live_bytes + summary.scratch_bytes;
            let least = placement.bytes_needed(summary)?.saturating_sub(scratch);
            let at_best = self.dropping().then(Demand::freeing(candidate.draft.table_bytes()));
            let is_hopeless =
                || !has_room(candidate.drafting, at_best.then(Demand::keeping(least)));
            if has_room(candidate.drafting, candidate.rest) || is_hopeless() {
                return Ok(candidate);
            }
            // Halving bounds the number of drafts, however many sizes the weights have.
            self.options.pack_below = Some(largest / 2 + 1);
        }
    }

    /// Plans the module with the options as they are now.
    pub(crate) fn draft(
        &self,
        placement: &Placement<'_>,
        store: Option<&BlobStore>,
    ) -> Result<Candidate> {
        let (made, drafting) = Demand::of(|| {
            let watch = deadline::watch(self.deadline.as_ref());
            let draft = Draft::watched(&self.module, &self.options, watch)?;
            let signatures = Signatures::new(placement.runtime.ledger(), draft.summary())?;
            let finishing = draft.finishing(self.own_module(), store)?;
            Ok::<_, Error>((draft, signatures, finishing))
        });
        let (draft, signatures, finishing) = made.map_err(|error| error.at(&self.name))?;
        let binding = Demand::keeping(placement.bytes_needed(draft.summary())?);
        let rest = self.dropping().then(finishing).then(binding);
        Ok(Candidate { draft, signatures, drafting, rest })
    }

    /// The module, unless a program or a cache keeps it too.
    fn own_module(&self) -> Option<&Module> {
        (Arc::strong_count(&self.module) == 1).then_some(&self.module)
    }

    /// What dropping it frees, constants aside.
    fn dropping(&self) -> Demand {
        Demand::freeing(self.own_module().map_or(0, Module::bytes))
    }
}
