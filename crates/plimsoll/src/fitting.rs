//! Chooses a plan that there is room to finish and bind.
//!
//! There are two choices. The first is a rung of the [`Ladder`]: how much to recompute and to slice.
//! It may change the order of sums, and so it goes only by the [`Room`].
//!
//! The second is how much to pack. The fastest plan packs its weights, and so for a moment holds one
//! of them twice, or all of them for good if the caller keeps its handle. Where there is no room for
//! that, the largest weights stay as they are, and the kernels pack a block at a time on each run.
//! That is slower and gives the same bits, so it can go by what the ledger has free.

use std::sync::Arc;

use plimsoll_exec::{Draft, PlanOptions, Squeeze};
use plimsoll_ir::Module;
use plimsoll_tensor::{BlobStore, Demand, Error, Owner, Result};

use crate::deadline::{self, Deadline};
use crate::executor::Placement;
use crate::ladder::{Ladder, Rung};
use crate::needs::Handles;
use crate::prepared::{Prepared, Signatures};
use crate::room::{Need, Room};

/// A specialised module, and all that drafting a plan for it takes.
pub(crate) struct Drafter {
    pub(crate) module: Arc<Module>,
    pub(crate) options: PlanOptions,
    pub(crate) room: Room,
    pub(crate) handles: Handles,
    /// What a new runtime is asked for, up to here.
    pub(crate) before: Demand,
    /// The program's, for messages.
    pub(crate) name: Box<str>,
    pub(crate) deadline: Option<Deadline>,
}

/// A draft, and what each part of the way to an executor asks of the ledger.
pub(crate) struct Candidate {
    pub(crate) draft: Draft,
    pub(crate) signatures: Signatures,
    /// Making the two above, which has been done.
    pub(crate) drafting: Demand,
    /// Dropping the drafter and finishing the plan, which has not.
    finishing: Demand,
    /// That, and binding it.
    rest: Demand,
    need: Need,
    choice: Choice,
}

/// How a draft differs from the fastest.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Choice {
    pub(crate) squeeze: Option<Squeeze>,
    /// If given, only weights of fewer bytes than this are packed.
    pub(crate) pack_below: Option<usize>,
}

/// What a search is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// The plan will be finished in this store. The layouts that it has already cost nothing.
    Binding(&'a BlobStore),
    /// The whole ladder is wanted, and figures for a new runtime.
    Inspecting,
}

impl Drafter {
    /// The finished plan, and how it differs from the one that would be made with no limit.
    pub(crate) fn prepare(self, placement: &Placement<'_>) -> Result<(Prepared, Choice)> {
        let store = &placement.runtime.0.store;
        let (candidate, ladder) = self.fit(placement, Purpose::Binding(store))?;
        if ladder.chosen.is_none() || candidate.need.bound > self.room.fitting.budget {
            self.refuse(&candidate, &ladder)?;
        }
        let Candidate { draft, signatures, choice, need, .. } = candidate;
        let held_bytes = self.handles.with_plan(&draft, &signatures);
        let Self { module, deadline, handles, options, .. } = self;
        drop((module, handles, options, ladder));
        let plan = draft.finish_watched(store, deadline::watch(deadline.as_ref()))?;
        Ok((Prepared { plan, signatures, held_bytes, needed_bytes: need.held }, choice))
    }

    /// The best draft that fits, or else the fastest, and the rungs that were tried to find it.
    pub(crate) fn fit(
        &self,
        placement: &Placement<'_>,
        purpose: Purpose<'_>,
    ) -> Result<(Candidate, Ladder)> {
        let (room, is_inspecting) = (&self.room, matches!(purpose, Purpose::Inspecting));
        let draft = |choice| self.draft(choice, placement, purpose);
        let unpacked = |squeeze| Ok(self.rung(&draft(Choice { squeeze, pack_below: Some(0) })?));

        // It is kept unless another must be drafted, since there may be no room for two.
        let first = draft(Choice::default())?;
        let mut fastest = self.rung(&first);
        // Packing holds a weight twice for a moment, and there must be room for that too.
        let packs = first.draft.largest_packed().is_some();
        let mut fits = room.admits(first.need) && !(packs && fastest.planning_bytes > room.limit);
        let summary = first.draft.summary();
        let buffers = summary.argument_bytes.saturating_add(summary.result_bytes);
        let has_budget = room.fitting.budget != usize::MAX;
        let table_bytes =
            if has_budget { 0 } else { first.drafting.peak().saturating_sub(buffers) };
        let may_pack_less = packs && (is_inspecting || !fits);
        let first_tables = self.before.then(first.drafting).peak();
        let mut first = Some(first);
        if may_pack_less {
            first = None;
            let other: Rung = unpacked(None)?;
            fits |= room.admits(other.need);
            fastest.load_bytes = fastest.load_bytes.min(other.load_bytes.max(first_tables));
            fastest.planning_bytes = other.planning_bytes.max(first_tables);
            fastest.need.bound = fastest.need.bound.min(other.need.bound);
        }

        let mut ladder = Ladder::new(fastest, fits, table_bytes, self.module.ledger())?;
        if room.fitting.is_on && (is_inspecting || !fits) && ladder.goes_on() {
            first = None;
            let fits = |rung: &Rung| room.admits(rung.need) && rung.planning_bytes <= room.limit;
            ladder.descend(self.module.op_count(), is_inspecting, &fits, &|squeeze| {
                match Demand::of(|| unpacked(Some(squeeze))) {
                    (Err(error), asked) if self.is_own_refusal(&error, asked) => Ok(None),
                    (drafted, _) => drafted.map(Some),
                }
            })?;
        }
        let squeeze = ladder.chosen.and_then(|rung| rung.squeeze);
        let mut candidate =
            first.map_or_else(|| draft(Choice { squeeze, pack_below: None }), Ok)?;
        while ladder.chosen.is_some()
            && let Some(pack_below) = self.less_packing(&candidate, placement, purpose)?
        {
            drop(candidate);
            candidate = draft(Choice { squeeze, pack_below: Some(pack_below) })?;
        }
        Ok((candidate, ladder))
    }

    /// Whether work that `asked` for so much was refused for its own size. If much else was held,
    /// a new runtime might have had room, and to pass over the draft would change the plan.
    fn is_own_refusal(&self, error: &Error, asked: Demand) -> bool {
        let own = self.before.kept().saturating_add(asked.peak());
        error
            .refusal()
            .is_some_and(|it| it.usage().total().saturating_sub(own) <= self.room.limit / 32)
    }

    /// The next `pack_below` to try, unless there is room for `candidate`, or none even unpacked.
    fn less_packing(
        &self,
        candidate: &Candidate,
        placement: &Placement<'_>,
        purpose: Purpose<'_>,
    ) -> Result<Option<usize>> {
        let Some(largest) = candidate.draft.largest_packed() else { return Ok(None) };
        let has_room = |rest: Demand| match purpose {
            Purpose::Binding(store) => store.ledger().has_room_for(rest.peak()),
            Purpose::Inspecting => {
                self.before.then(candidate.drafting).then(rest).peak() <= self.room.limit
            }
        };
        // With nothing packed, the executor would still need all but its scratch.
        let summary = candidate.draft.summary();
        let scratch = summary.arena_bytes - summary.peak_live_bytes + summary.scratch_bytes;
        let least = placement.bytes_needed(summary)?.saturating_sub(scratch);
        let at_best = self.dropping().then(Demand::freeing(candidate.draft.table_bytes()));
        let is_settled = self.room.admits(candidate.need)
            && (has_room(candidate.rest) || !has_room(at_best.then(Demand::keeping(least))));
        // Halving bounds the number of drafts, however many sizes the weights have.
        Ok((!is_settled).then_some(largest / 2 + 1))
    }

    /// Says why no plan fits, and what would. The room is worked out with some to spare, so a plan
    /// that is only just over the limit may still be let through.
    fn refuse(&self, fastest: &Candidate, ladder: &Ladder) -> Result<()> {
        let (fitting, name) = (self.room.fitting, &self.name);
        let (least_bound, least_load) =
            (ladder.least(|rung| rung.need.bound), ladder.least(|rung| rung.load_bytes));
        let plan = if fitting.is_on { "its smallest plan" } else { "with fitting turned off, it" };
        let ledger = self.module.ledger();
        if fastest.need.bound > fitting.budget {
            let fault = match least_bound > fitting.budget {
                true => format!(
                    "holds {least_bound} bytes, but the memory budget is {}",
                    fitting.budget
                ),
                false => {
                    format!("needs a limit of {least_load} bytes, but that is {}", ledger.limit())
                }
            };
            return Err(Error::over_limit(format!("{name}: {plan} {fault}")));
        }
        if ledger.has_room_for(fastest.rest.peak()) {
            return Ok(());
        }
        ledger.reserve(Owner::Executors, fastest.rest.peak()).map(drop).map_err(|refusal| {
            let least = format!("{plan} needs a limit of {least_load} bytes");
            Error::from(refusal).reworded(format_args!("{name}: {refusal}; {least}"))
        })
    }

    fn draft(
        &self,
        choice: Choice,
        placement: &Placement<'_>,
        purpose: Purpose<'_>,
    ) -> Result<Candidate> {
        let store = if let Purpose::Binding(store) = purpose { Some(store) } else { None };
        let (made, drafting) = Demand::of(|| {
            let (watch, ledger) =
                (deadline::watch(self.deadline.as_ref()), placement.runtime.ledger());
            let _copy = ledger.reserve(Owner::Plans, size_of_val(&*self.options.requests))?;
            let mut options = self.options.clone();
            (options.squeeze, options.pack_below) = (choice.squeeze, choice.pack_below);
            let draft = Draft::watched(&self.module, &options, watch)?;
            let signatures = Signatures::new(ledger, draft.summary())?;
            let finishing = draft.finishing(self.own_module(), store)?;
            Ok::<_, Error>((draft, signatures, finishing))
        });
        let (draft, signatures, finishing) = made.map_err(|error| error.at(&self.name))?;
        let finishing = self.dropping().then(finishing);
        let binding =
            placement.bytes_needed(draft.summary())?.saturating_add(self.room.fitting.beside);
        let plan_bytes = self.handles.with_plan(&draft, &signatures);
        let need = self.room.need(draft.summary(), &signatures, plan_bytes, placement)?;
        let rest = finishing.then(Demand::keeping(binding));
        Ok(Candidate { draft, signatures, drafting, finishing, rest, need, choice })
    }

    fn rung(
        &self,
        Candidate { draft, drafting, finishing, rest, need, choice, .. }: &Candidate,
    ) -> Rung {
        // A bind drafts a rung again with its weights packed, which takes a few more tables.
        let again = if choice.squeeze.is_some() { drafting.peak() / 16 } else { 0 };
        let drafted = self.before.then(Demand::passing(drafting.peak() + again)).then(*drafting);
        let planning_bytes = drafted.then(*finishing).peak();
        Rung {
            squeeze: choice.squeeze,
            need: *need,
            load_bytes: drafted.then(*rest).peak().max(need.held).max(planning_bytes),
            planning_bytes,
            arena_bytes: draft.summary().arena_bytes,
            cycles: draft.cycles(),
            may_reorder_sums: draft.may_reorder_sums(),
        }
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
