//! What an executor would hold, and where it goes.

use plimsoll_exec::Summary;
use plimsoll_tensor::{Allowance, Demand, Result, TensorType};

use crate::executor::Placement;
use crate::fitting::Candidate;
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
    /// The kernels that the ops were partitioned into, in the order that they run.
    pub steps: Vec<PlanStep>,
    /// The few largest values in the arena, the largest first.
    pub largest_values: Vec<PlanValue>,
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
    pub(crate) fn new(
        planning: Planning,
        placement: &Placement<'_>,
        open_files: Demand,
    ) -> Result<Self> {
        let runtime = &placement.runtime;
        let given = placement.tables.reserved_bytes() + placement.bindings.owned_bytes();
        let before = Demand::keeping(runtime.idle_bytes()).then(planning.loading(open_files));
        let (drafter, specialising) = Demand::of(|| {
            let drafter = planning.uncached_module().map(|module| planning.drafter(module));
            drop(planning);
            drafter
        });
        let (mut drafter, before) =
            (drafter?, before.then(Demand::keeping(given)).then(specialising));
        let peak = |drafting: Demand, rest: Demand| before.then(drafting).then(rest).peak();

        let limit = runtime.limits().memory_bytes;
        let chosen =
            drafter.fit(placement, None, &|drafting, rest| peak(drafting, rest) <= limit)?;
        let (drafted, mut least) =
            (before.then(chosen.drafting), peak(chosen.drafting, chosen.rest));
        let may_pack_less = least > drafted.peak() && chosen.draft.largest_packed().is_some();
        let (described, describing) = Demand::of(|| Self::describe(chosen));
        let (mut inspection, _counted) = described?;
        if may_pack_less {
            drafter.options.pack_below = Some(0);
            let Candidate { drafting, rest, .. } = drafter.draft(placement, None)?;
            least = least.min(peak(drafting, rest));
        }
        // Inspecting counts too, so that under a limit of `load_bytes` it can say that this fits.
        let bound = inspection.bound_bytes.saturating_add(runtime.idle_bytes());
        inspection.load_bytes = least.max(drafted.then(describing).peak()).max(bound);
        Ok(inspection)
    }

    /// All but `load_bytes`, and what counts its lists.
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
