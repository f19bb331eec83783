//! Trades time for memory, by [slicing](slice) and by [recomputation](crate::passes::recompute()).
//!
//! Both only estimate. What a plan really needs is found by placing it, so slicing goes in rounds:
//!
//! ```text
//! module ─place─▶ survey ─slice─▶ module ─place─▶ survey ─ … ─▶ module ─place, recomputing─▶ draft
//! ```
//!
//! A later round may slice inside the loops of an earlier one: the rows of one head, within one
//! example. There are a fixed number of rounds, and each takes near-linear time.

mod slice;
mod survey;

use plimsoll_ir::Module;
use plimsoll_tensor::{Result, Watch};

use self::slice::{Aim, Choices, Reach, Sliced};
use self::survey::Survey;
use crate::stages::{Observer, Placed, Stages};
use crate::{Backend, Method, PlanOptions, Request};

/// Rounds of slicing for each aim. Three axes are as many as a batch of attention has.
const ROUNDS: usize = 3;
/// Scratch is made smaller if it would take more than this part of what the values may.
const SCRATCH_PART: usize = 4;

/// Takes `module` as far as its addresses, within the squeeze of `options` if it can.
pub(crate) fn place<'w>(
    module: &Module,
    options: &PlanOptions,
    requests: &[Request],
    watch: &'w Watch,
    observe: &mut Observer<'_>,
) -> Result<Placed<'w>> {
    let most_scratch = options.squeeze.map_or(usize::MAX, |it| it.bytes / SCRATCH_PART);
    let mut stages = Stages { options, requests, watch, most_scratch, observe };
    let mut place = |sliced: &Option<Sliced>, target| match sliced {
        Some(Sliced { module, loops, .. }) => stages.place(module, loops, target),
        None => stages.place(module, &[], target),
    };
    let mut sliced = None;
    let mut placed = place(&sliced, None)?;
    let target = options.squeeze.map(|it| it.bytes);

    let (mut fruitless, mut is_sliced_to_fit) = (None, false);
    for aim in aims(options, target) {
        let peak = placed.peak_of_values;
        if fruitless == Some(aim) || !aim.applies_to(peak) {
            continue;
        }
        let (current, loops) =
            sliced.as_ref().map_or((module, &[][..]), |it: &Sliced| (&it.module, &it.loops[..]));
        let survey = Survey::new(current, &placed)?;
        let Some(choices) = Choices::find(current, requests, &survey, aim, watch)? else {
            fruitless = Some(aim);
            continue;
        };
        drop((placed, survey));
        let next = Some(choices.apply(loops, options)?);
        placed = place(&next, None)?;
        if placed.peak_of_values <= peak {
            sliced = next;
            is_sliced_to_fit |= aim != Aim::Cache;
        } else {
            drop((placed, next));
            (placed, fruitless) = (place(&sliced, None)?, Some(aim));
        }
    }

    if target.is_some_and(|target| placed.peak_of_values > target) {
        drop(placed);
        placed = place(&sliced, target)?;
    }
    placed.is_sliced_to_fit = is_sliced_to_fit;
    Ok(placed)
}

/// What each round of slicing is for.
fn aims(options: &PlanOptions, target: Option<usize>) -> impl Iterator<Item = Aim> + use<> {
    let reaches: &[Reach] = match options.squeeze.map(|it| it.method) {
        None | Some(Method::Recompute) => &[],
        Some(Method::SliceLocally) => &[Reach::Near; ROUNDS],
        Some(Method::SliceWidely) => &[Reach::Far, Reach::Near, Reach::Near],
    };
    let to_fit = reaches.iter().filter_map(move |&reach| Some(Aim::Fit { target: target?, reach }));
    let to_cache = if options.backend == Backend::Fused { ROUNDS } else { 0 };
    to_fit.chain(std::iter::repeat_n(Aim::Cache, to_cache))
}
