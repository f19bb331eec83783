//! What an executor would hold, and where it goes.

use plimsoll_exec::Draft;
use plimsoll_tensor::{Result, TensorType};

use crate::prepared::Signatures;
use crate::runtime::Runtime;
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
    pub(crate) fn new(runtime: &Runtime, draft: &Draft) -> Result<Self> {
        let (summary, report) = (draft.summary(), draft.report());
        let signatures = Signatures::new(runtime.ledger(), summary)?;
        let steps = report.parts.into_iter().zip(report.live_bytes).map(|(part, live_bytes)| {
            PlanStep { kernel: part.kernel, ops: part.ops, place: part.place, live_bytes }
        });
        let largest = report.values.into_iter().take(LISTED_VALUES).map(|value| PlanValue {
            place: if value.is_scratch {
                format!("scratch of {}", value.place)
            } else {
                value.place
            },
            ty: value.ty,
        });
        Ok(Self {
            bound_bytes: signatures.bound_bytes(summary),
            constant_bytes: summary.constant_bytes,
            argument_bytes: summary.argument_bytes,
            result_bytes: summary.result_bytes,
            arena_bytes: summary.arena_bytes,
            plan_bytes: summary.plan_bytes + summary.executor_bytes + signatures.executor_bytes(),
            peak_live_bytes: summary.peak_live_bytes,
            steps: steps.collect(),
            largest_values: largest.collect(),
            arguments: signatures.arguments,
            results: signatures.results,
        })
    }
}
