//! What an executor would hold, and where it goes.

use plimsoll_exec::Summary;
use plimsoll_tensor::{Allowance, Demand, Error, Result, TensorType};

use crate::executor::Placement;
use crate::fitting::{Candidate, Purpose};
use crate::ladder::{Ladder, Rung};
use crate::planning::Planning;
use crate::signature::Signature;

/// How many of the largest values an inspection lists.
const LISTED_VALUES: usize = 8;

/// What [`Binder::inspect`](crate::Binder::inspect) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// The arguments that were not frozen.
    pub arguments: Signature,
    /// The results.
    pub results: Signature,
    /// The most bytes that the executor would hold: the sum of the next five fields.
    pub bound_bytes: usize,
    /// Weights and other constants, in the layouts that the kernels read.
    pub constant_bytes: usize,
    /// The buffers of the arguments.
    pub argument_bytes: usize,
    /// The buffers of the results.
    pub result_bytes: usize,
    /// Intermediate values, and each thread's scratch.
    pub arena_bytes: usize,
    /// The plan, the names and the executor's own tables.
    pub plan_bytes: usize,
    /// The most bytes of the arena that are in use at once, below which no layout could go.
    pub peak_live_bytes: usize,
    /// The least memory limit under which a new runtime loads this program and these weights, and
    /// binds and runs the executor. It is never less than the bound and the idle runtime together.
    ///
    /// A handle of the program or of the weights that the caller has kept is taken to stay.
    pub load_bytes: usize,
    /// The same for the smallest plan that can be found.
    pub least_bytes: usize,
    /// Whether it is within the limit and the budget. If no plan is, this describes the fastest.
    pub fits: bool,
    /// What it pays to fit, as in [`Tradeoff::extra_work`].
    pub extra_work: f64,
    /// Plans that need less and less memory, from the fastest on: less of the limit, or if a budget
    /// was given, less of that. With [fitting](crate::Binder::fit) turned off there is only that one.
    pub tradeoffs: Vec<Tradeoff>,
    /// The kernels that the ops were partitioned into, in the order that they run.
    pub steps: Vec<PlanStep>,
    /// The few largest values in the arena, the largest first.
    pub largest_values: Vec<PlanValue>,
}

/// One of the plans that a memory limit, or a [budget](crate::Binder::memory_budget), can get.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tradeoff {
    /// The least memory limit that it needs, as in [`Inspection::load_bytes`].
    pub load_bytes: usize,
    /// The least budget that it needs.
    pub bound_bytes: usize,
    /// Its intermediate values and scratch.
    pub arena_bytes: usize,
    /// An estimate of the work that it adds, as a part of the fastest plan's: 0.25 is a quarter more.
    pub extra_work: f64,
    /// Whether it is sure to give the bits of the fastest plan. If not, it may add up
    /// floating-point sums in another order.
    pub same_bits: bool,
}

/// The ops that one kernel of a plan runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlanStep {
    /// The kind of kernel, such as `loop` or `product`. The kinds may change between releases.
    pub kernel: &'static str,
    /// The ops' names, in order. Those that only change strides belong to no step.
    pub ops: Vec<&'static str>,
    /// Where the last of them came from, such as `add at line 7 (model.py:12:8)`.
    pub place: String,
    /// The bytes of the arena that are in use while it runs.
    pub live_bytes: usize,
}

/// An intermediate value of a plan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlanValue {
    /// Its type. A kernel's scratch is a vector of bytes.
    pub ty: TensorType,
    /// The op that makes it, as in [`PlanStep::place`].
    pub place: String,
}

impl Inspection {
    /// Goes the way of a bind as far as the draft, and works out the rest.
    pub(crate) fn new(planning: Planning, placement: &Placement<'_>) -> Result<Self> {
        let drafter = planning.into_drafter(placement)?;
        let (chosen, ladder) = drafter.fit(placement, Purpose::Inspecting)?;
        let (rung, drafted) =
            (ladder.chosen.unwrap_or(ladder.rungs[0]), drafter.before.then(chosen.drafting));
        let (described, describing) = Demand::of(|| {
            let (mut inspection, mut counted) = Self::describe(chosen)?;
            counted.charge(3 * ladder.rungs.len() * size_of::<Tradeoff>())?;
            inspection.tradeoffs = tradeoffs(&ladder, drafter.room.fitting.budget != usize::MAX);
            Ok::<_, Error>((inspection, counted))
        });
        let (mut inspection, _counted) = described?;
        // Inspecting counts too, so that under a limit of `load_bytes` it can say that this fits.
        let bound = inspection.bound_bytes.saturating_add(placement.runtime.idle_bytes());
        inspection.load_bytes = rung.load_bytes.max(drafted.then(describing).peak());
        if rung.squeeze.is_none() {
            inspection.load_bytes = inspection.load_bytes.max(bound);
            inspection.tradeoffs[0].load_bytes = inspection.load_bytes;
        }
        let smaller = ladder.rungs[1..].iter().map(|rung| rung.load_bytes);
        inspection.least_bytes = smaller.fold(inspection.tradeoffs[0].load_bytes, usize::min);
        inspection.extra_work = extra_work(&rung, &ladder);
        inspection.fits = ladder.chosen.is_some() && inspection.load_bytes <= drafter.room.limit;
        Ok(inspection)
    }

    /// All but what comes from the ladder, and what counts its lists.
    fn describe(Candidate { draft, signatures, .. }: Candidate) -> Result<(Self, Allowance)> {
        let summary = draft.summary();
        let &Summary {
            constant_bytes,
            argument_bytes,
            result_bytes,
            arena_bytes,
            peak_live_bytes,
            ..
        } = summary;
        let plan_bytes = summary.plan_bytes + summary.executor_bytes + signatures.executor_bytes();
        let bound_bytes = signatures.bound_bytes(summary);
        let mut report = draft.into_report(LISTED_VALUES)?;
        report.allowance.charge(signatures.bytes())?;
        let steps = report.parts.into_iter().zip(report.live_bytes).map(|(part, live_bytes)| {
            PlanStep { kernel: part.kernel, ops: part.ops, place: part.place, live_bytes }
        });
        let largest = report.values.into_iter().map(|value| PlanValue {
            place: if value.is_scratch {
                format!("scratch of {}", value.place)
            } else {
                value.place
            },
            ty: value.ty,
        });
        let inspection = Self {
            load_bytes: 0,
            least_bytes: 0,
            fits: false,
            extra_work: 0.0,
            tradeoffs: Vec::new(),
            bound_bytes,
            constant_bytes,
            argument_bytes,
            result_bytes,
            arena_bytes,
            plan_bytes,
            peak_live_bytes,
            steps: steps.collect(),
            largest_values: largest.collect(),
            arguments: signatures.arguments,
            results: signatures.results,
        };
        Ok((inspection, report.allowance))
    }
}

fn extra_work(rung: &Rung, ladder: &Ladder) -> f64 {
    (rung.cycles / ladder.rungs[0].cycles.max(1.0) - 1.0).max(0.0)
}

/// The fastest plan, and each smaller one that is not beaten by a yet smaller, or nearly as large.
fn tradeoffs(ladder: &Ladder, has_budget: bool) -> Vec<Tradeoff> {
    let size = |it: &Tradeoff| if has_budget { it.bound_bytes } else { it.load_bytes };
    let describe = |rung: &Rung| Tradeoff {
        load_bytes: rung.load_bytes,
        bound_bytes: rung.need.bound,
        arena_bytes: rung.arena_bytes,
        extra_work: extra_work(rung, ladder),
        same_bits: !rung.may_reorder_sums,
    };
    let fastest = describe(&ladder.rungs[0]);
    let others = ladder.rungs[1..].iter().map(describe);
    let mut listed: Vec<_> = others.filter(|it| size(it) < size(&fastest)).collect();
    listed.sort_by(|one, other| {
        size(one).cmp(&size(other)).then(one.extra_work.total_cmp(&other.extra_work))
    });
    listed.dedup_by(|larger, kept| {
        larger.extra_work > kept.extra_work || size(larger) - size(kept) <= size(kept) / 50
    });
    listed.push(fastest);
    listed.reverse();
    listed
}
