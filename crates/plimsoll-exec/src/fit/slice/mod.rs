//! Slicing: runs a chain of ops a slice at a time, so that their values are never whole.
//!
//! ```text
//! s = q @ k                       while i < 4096 {
//! p = softmax(s)         ──▶        p = softmax(q[i : i + 64] @ k)
//! y = p @ v                         y[i : i + 64] = p @ v
//!                                 }
//! ```
//!
//! It rewrites a module into another, whose types the builder checks and which is planned as any
//! other is. It knows no model. A [`Survey`] of a trial plan says which ops store large values.
//! From each of those, the largest first, a [`chain`] is grown along each of its [`cuts`], divided
//! into [`stages`] and given a [`price`]. The best is kept, and [`rewrite`] writes out its loops.

mod chain;
mod cuts;
mod flow;
mod loops;
mod price;
mod rewrite;
mod stages;

use std::cmp::Reverse;

use plimsoll_ir::{Module, NodeId, RegionId};
use plimsoll_tensor::{Allowance, Result, Watch};

use self::chain::Chain;
pub(crate) use self::chain::Reach;
use self::flow::Flow;
use self::price::{Offer, WORTH_CACHING};
use self::stages::Stage;
use super::survey::{Stored, Survey};
use crate::budget::Budget;
use crate::lower::SliceLoops;
use crate::{PlanOptions, Request};

/// The steps that the search may take for each op of the module, which keeps it linear.
const FUEL_PER_OP: usize = 128;
/// Chains grow only from values that are at least this part of the largest. The next round of
/// slicing sees to smaller ones, if they matter.
const SMALLEST_SEED: usize = 16;

/// What slicing is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    /// To bring the values that are alive at once down to `target` bytes.
    Fit { target: usize, reach: Reach },
    /// To save time, by keeping values in the cache.
    Cache,
}

/// A module with some chains sliced.
pub(crate) struct Sliced {
    pub(crate) module: Module,
    pub(crate) loops: Vec<(RegionId, usize)>,
    _allowance: Allowance,
}

/// A chain that will be sliced.
struct Choice {
    chain: Chain,
    stages: Vec<Stage>,
    offer: Offer,
}

/// The chains to slice, and what was found out about their module.
pub(crate) struct Choices<'a> {
    flow: Flow<'a>,
    chosen: Vec<Choice>,
    is_claimed: Vec<bool>,
    budget: Budget<'a>,
}

struct Search<'a, 'w> {
    flow: &'a Flow<'a>,
    survey: &'a Survey,
    aim: Aim,
    /// By node. What a view stores counts for the op that made its base.
    stored: Vec<Stored>,
    /// By point: at how many before it the arena is over its target.
    crowded_before: Vec<u32>,
    /// By node: whether a chosen chain has it as a member, or puts it off.
    is_claimed: Vec<bool>,
    fuel: usize,
    budget: &'a mut Budget<'w>,
}

impl Aim {
    /// Whether a plan that holds this much at its peak can gain by it.
    pub(crate) fn applies_to(self, peak_bytes: usize) -> bool {
        match self {
            Self::Fit { target, .. } => peak_bytes > target,
            Self::Cache => peak_bytes >= WORTH_CACHING[0],
        }
    }
}

impl<'a> Choices<'a> {
    /// `None` if no chain is worth slicing.
    pub(crate) fn find(
        module: &'a Module,
        requests: &[Request],
        survey: &Survey,
        aim: Aim,
        watch: &'a Watch,
    ) -> Result<Option<Self>> {
        let mut budget = Budget::new(module.ledger(), watch)?;
        let Some(flow) = Flow::new(module, requests, &mut budget)? else { return Ok(None) };
        let mut search = Search::new(&flow, survey, aim, &mut budget)?;
        let chosen = search.run()?;
        let is_claimed = search.is_claimed;
        Ok((!chosen.is_empty()).then_some(Self { flow, chosen, is_claimed, budget }))
    }

    /// The module with the chains as loops. `earlier` are the loops that it has from slicing already.
    pub(crate) fn apply(mut self, earlier: &SliceLoops, options: &PlanOptions) -> Result<Sliced> {
        rewrite::rewrite(
            &self.flow,
            &self.chosen,
            &self.is_claimed,
            earlier,
            &options.limits,
            &mut self.budget,
        )
    }
}

impl<'a, 'w> Search<'a, 'w> {
    fn new(
        flow: &'a Flow<'a>,
        survey: &'a Survey,
        aim: Aim,
        budget: &'a mut Budget<'w>,
    ) -> Result<Self> {
        let module = flow.module;
        // Beside these tables, a node may be a seed, or have been tried, or be in a chosen chain.
        let by_node = size_of::<Stored>() + 3 + 3 * size_of::<NodeId>();
        budget.charge(
            module.op_count() * by_node + (survey.live_bytes.len() + 1) * size_of::<u32>(),
        )?;
        let mut stored = vec![Stored::default(); module.op_count()];
        for (id, node) in module.nodes().filter(|(id, _)| survey.by_node[id.index()].bytes > 0) {
            if let Some(owner) =
                node.results().iter().next().and_then(|it| module.producer_id(flow.base(it)))
            {
                stored[owner.index()].join(survey.by_node[id.index()]);
            }
        }
        let target = if let Aim::Fit { target, .. } = aim { target } else { 0 };
        let mut crowded_before = Vec::with_capacity(survey.live_bytes.len() + 1);
        crowded_before.push(0);
        for (point, &live) in survey.live_bytes.iter().enumerate() {
            crowded_before.push(crowded_before[point] + u32::from(live > target));
        }
        let (is_claimed, fuel) = (vec![false; module.op_count()], FUEL_PER_OP * module.op_count());
        Ok(Self { flow, survey, aim, stored, crowded_before, is_claimed, fuel, budget })
    }

    /// Whether `node` stores something at a time when the arena is over its target.
    fn is_crowded(&self, node: NodeId) -> bool {
        let Stored { bytes, first, last } = self.stored[node.index()];
        bytes > 0 && self.crowded_before[last + 1] > self.crowded_before[first]
    }

    /// Counts one step. The search ends at the next seed, once they are used up.
    fn spend_fuel(&mut self) -> Result<()> {
        self.fuel = self.fuel.saturating_sub(1);
        self.budget.poll()
    }

    fn run(&mut self) -> Result<Vec<Choice>> {
        let module = self.flow.module;
        let mut seeds: Vec<_> =
            module.nodes().map(|(id, _)| id).filter(|&id| self.is_crowded(id)).collect();
        seeds.sort_unstable_by_key(|&id| (Reverse(self.stored[id.index()].bytes), id));
        let fewest_bytes = match self.aim {
            Aim::Fit { .. } => self.survey.largest() / SMALLEST_SEED,
            Aim::Cache => WORTH_CACHING[0] / 2,
        };
        let (mut chosen, mut is_tried) = (Vec::new(), vec![[false; 2]; module.op_count()]);
        for seed in seeds {
            if self.fuel == 0
                || (self.stored[seed.index()].bytes < fewest_bytes
                    && (self.aim == Aim::Cache || !chosen.is_empty()))
            {
                break;
            }
            if self.is_claimed[seed.index()] {
                continue;
            }
            let Some(choice) = self.best_from(seed, &mut is_tried)? else { continue };
            let put_off = choice.stages.iter().flat_map(|stage| &stage.put_off);
            choice
                .chain
                .members
                .keys()
                .chain(put_off)
                .for_each(|id| self.is_claimed[id.index()] = true);
            self.budget.allowance.make_room(&mut chosen, 1)?;
            chosen.push(choice);
        }
        Ok(chosen)
    }

    /// The best chain that grows from `seed`, if any is worth slicing. `is_tried` says, by node and
    /// by reach, whether it would only grow a chain that has been seen.
    fn best_from(&mut self, seed: NodeId, is_tried: &mut [[bool; 2]]) -> Result<Option<Choice>> {
        let reaches: &[Reach] = match self.aim {
            Aim::Fit { reach: Reach::Near, .. } => &[Reach::Near],
            Aim::Fit { reach: Reach::Far, .. } => &[Reach::Far],
            Aim::Cache => &[Reach::Near, Reach::Far],
        };
        // With the bytes that have been counted for it.
        let mut best: Option<(Choice, usize)> = None;
        let was_tried = is_tried[seed.index()];
        for &reach in reaches.iter().filter(|&&reach| !was_tried[reach as usize]) {
            for cut in self.flow.cuts(seed) {
                let before = self.budget.allowance.bytes();
                self.budget.charge(4 * chain::MEMBER_BYTES)?;
                let choice = self.try_chain(seed, cut, reach, is_tried)?;
                let mut spare = (choice, self.budget.allowance.bytes() - before);
                let is_better = |it: &mut Choice| {
                    best.as_ref().is_none_or(|(best, _)| it.offer.price < best.offer.price)
                };
                if let Some(better) = spare.0.take_if(is_better) {
                    spare.1 = best.replace((better, spare.1)).map_or(0, |(_, bytes)| bytes);
                }
                drop(spare.0);
                self.budget.allowance.refund(spare.1);
            }
        }
        Ok(best.map(|(choice, _)| choice))
    }

    fn try_chain(
        &mut self,
        seed: NodeId,
        cut: cuts::Cut,
        reach: Reach,
        is_tried: &mut [[bool; 2]],
    ) -> Result<Option<Choice>> {
        let Some(chain) = self.grow(seed, cut, reach)? else { return Ok(None) };
        // A much smaller seed counts more values as large, and so may grow further.
        let part = if reach == Reach::Near { 2 } else { SMALLEST_SEED };
        let alike = chain
            .members
            .keys()
            .filter(|id| self.stored[id.index()].bytes > self.stored[seed.index()].bytes / part);
        alike.for_each(|id| is_tried[id.index()][reach as usize] = true);
        let Some(stages) = self.stages(&chain)? else { return Ok(None) };
        Ok(self.offer(seed, &chain, &stages).map(|offer| Choice { chain, stages, offer }))
    }
}
