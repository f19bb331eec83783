//! Reductions whose region is no idiom, as that region applied to whole tensors.
//!
//! A general kernel would call the region once for each element. But a region of elementwise ops
//! works as well on slices, where it becomes a fused loop. To reduce `a b c d e f g h` in groups of
//! four is to combine the slices `a e`, `b f`, `c g` and `d h`, and then the two that are left. The
//! elements keep their order, so the region must be associative, but need not be commutative.

use plimsoll_ir::op::{Elementwise, PadAxis, UnaryOp, WindowAxis, free_axes};
use plimsoll_ir::{Idiom, Node, Op, RegionId, ValueId};
use plimsoll_tensor::{DType, Dims, Result, TensorType};

use super::{Lowering, Views};
use crate::graph::View;

/// The region is written out up to a hundred times, so a larger one would take long to plan.
const MOST_NODES: usize = 48;
/// Up to this many terms are combined one after another, as the general kernels do.
const LONGEST_REDUCTION: usize = 32;
const LONGEST_SCAN: usize = 16;
/// Longer ones go in groups of these sizes. A larger group stores less, but is more to plan.
const REDUCED_TOGETHER: usize = 8;
const SCANNED_TOGETHER: usize = 4;
const MOST_TAPS: usize = 64;
/// The vector forms of exponentials and logarithms err more than the scalar ones, and a reduction
/// compounds that. On this few elements they save too little to be worth it.
const MOST_WITH_SCALAR_FUNCTIONS: usize = 128;

/// A region `(earlier…, later…) -> combined…`.
#[derive(Clone, Copy)]
struct Combiner {
    region: RegionId,
    /// Whether the later elements are its first arguments.
    is_flipped: bool,
}

impl Lowering<'_, '_> {
    /// The results of a `reduce` or a `reduce_window`, unless it is left to other kernels.
    pub(super) fn combine_slices(
        &mut self,
        node: &Node,
        operands: &[View],
        types: &[&TensorType],
    ) -> Result<Option<Views>> {
        let (module, region) = (self.module, node.regions()[0]);
        let nodes = module.region(region).nodes();
        let is_elementwise =
            |&id| matches!(module.node(id).op(), Op::Constant(_) | Op::Elementwise(_));
        let is_scalar = |&id| module.ty(module.node(id).results().at(0)).rank() == 0;
        let is_function = |&id| {
            use UnaryOp::{Exp, Expm1, Log, Log1p};
            let op = module.node(id).op();
            matches!(op, Op::Elementwise(Elementwise::Unary(Exp | Expm1 | Log | Log1p)))
        };
        let is_small = operands[0].ty.elements() <= MOST_WITH_SCALAR_FUNCTIONS;
        let suits = self.is_fused()
            && !(is_small && nodes.iter().any(is_function))
            && !operands[0].is_empty()
            && nodes.len() <= MOST_NODES
            && nodes.iter().all(|id| is_elementwise(id) && is_scalar(id))
            && module.idiom(region) == Idiom::Opaque;
        let (combiner, (inputs, initial)) =
            (Combiner { region, is_flipped: false }, operands.split_at(types.len()));
        match node.op() {
            Op::Reduce(axes) if suits => match self.reduce_apart(region, axes, operands, types)? {
                Some(results) => Ok(Some(results)),
                None => self.reduce_in_groups(combiner, axes, [inputs, initial]).map(Some),
            },
            Op::ReduceWindow(window) if suits => match cumulative_axis(window, inputs[0].shape()) {
                Some((axis, is_flipped)) => {
                    let turn = |view: &View| view.reverse(&[axis][..usize::from(is_flipped)]);
                    let (combiner, inputs) = (Combiner { region, is_flipped }, each(inputs, turn));
                    let group = inputs[0].shape()[axis];
                    let group = if group <= LONGEST_SCAN { group } else { SCANNED_TOGETHER };
                    Ok(Some(each(&self.scan(combiner, [axis, group], [&inputs, initial])?, turn)))
                }
                None => self.pool(combiner, window, [inputs, initial], types[0].shape()),
            },
            _ => Ok(None),
        }
    }

    /// A plain reduction of each input, if the region is one op on each, such as a sum and a maximum.
    fn reduce_apart(
        &mut self,
        region: RegionId,
        axes: &[usize],
        operands: &[View],
        types: &[&TensorType],
    ) -> Result<Option<Views>> {
        let (module, mut results) = (self.module, Views::new());
        let region = module.region(region);
        for (input, (&result, ty)) in region.results().iter().zip(types).enumerate() {
            let pair = [input, types.len() + input];
            let is_own =
                |node: &&Node| node.operands() == pair.map(|at| region.parameters().at(at));
            let Some(&Op::Elementwise(Elementwise::Binary(op))) =
                module.producer(result).filter(is_own).map(Node::op)
            else {
                return Ok(None);
            };
            match self.reduce(axes, Idiom::Binary(op), &pair.map(|at| operands[at].clone()), ty)? {
                Some(result) => results.push(result),
                None => return Ok(None),
            }
        }
        Ok(Some(results))
    }

    fn reduce_in_groups(
        &mut self,
        combiner: Combiner,
        axes: &[usize],
        [inputs, initial]: [&[View]; 2],
    ) -> Result<Views> {
        // The reduced axes become one, the last.
        let shape = inputs[0].shape();
        let kept = free_axes(shape.len(), &[axes]);
        let order = [&kept[..], &free_axes(shape.len(), &[&kept])].concat();
        let (axis, mut len) = (kept.len(), axes.iter().map(|&axis| shape[axis]).product());
        let mut shape: Dims = kept.iter().map(|&axis| shape[axis]).chain([len]).collect();
        let joined = inputs.iter().map(|input| self.reshape(&input.transpose(&order), &shape));
        let mut terms = joined.collect::<Result<Views>>()?;

        // What fills no group waits for the end, the last term first.
        let mut waiting = Vec::new();
        let longest = if len <= LONGEST_REDUCTION { len } else { REDUCED_TOGETHER - 1 };
        loop {
            let groups = if len <= longest { 0 } else { len / REDUCED_TOGETHER };
            let spare = (groups * REDUCED_TOGETHER..len).rev();
            waiting.extend(spare.map(|at| slices(&terms, axis, [at, 1, 1])));
            if groups == 0 {
                break;
            }
            (terms, len) =
                (self.totals(combiner, &terms, axis, [groups, REDUCED_TOGETHER])?, groups);
        }
        shape[axis] = 1;
        let mut total = each(initial, |initial| initial.resized(&shape));
        for terms in waiting.iter().rev() {
            total = self.combine(combiner, &total, terms)?;
        }
        Ok(each(&total, |total| total.resized(&shape[..axis])))
    }

    /// The combination of each of the first `count` groups along `axis`, which are `size` long.
    fn totals(
        &mut self,
        combiner: Combiner,
        terms: &[View],
        axis: usize,
        [count, size]: [usize; 2],
    ) -> Result<Views> {
        let member = |at| slices(terms, axis, [at, count, size]);
        (1..size).try_fold(member(0), |total, at| self.combine(combiner, &total, &member(at)))
    }

    /// The running results along `axis`. Each group starts from the scan of the groups' totals.
    fn scan(
        &mut self,
        combiner: Combiner,
        [axis, size]: [usize; 2],
        [inputs, initial]: [&[View]; 2],
    ) -> Result<Views> {
        let mut shape = Dims::from_slice(inputs[0].shape());
        let len = std::mem::replace(&mut shape[axis], 1);
        let (groups, mut running) = (len.div_ceil(size), each(initial, |it| it.resized(&shape)));
        if groups > 1 {
            let totals = self.totals(combiner, inputs, axis, [groups - 1, size])?;
            let later = self.scan(combiner, [axis, size], [&totals, initial])?;
            shape[axis] = groups;
            for (first, later) in running.iter_mut().zip(later) {
                let ty = first.ty.with_shape(&shape);
                *first = self.concatenate(&[first.clone(), later], axis, &ty);
            }
        }
        let like = |input: &View| self.ordered_temporary(input.ty.clone(), &input.layout.order());
        let results: Views = inputs.iter().map(like).collect();
        for at in 0..size.min(len) {
            let count = (len - at).div_ceil(size);
            let [terms, targets] =
                [inputs, &results].map(|all| slices(all, axis, [at, count, size]));
            running = self.combine(combiner, &slices(&running, axis, [0, count, 1]), &terms)?;
            running.iter().zip(&targets).for_each(|(from, to)| self.transfer(from, to));
        }
        Ok(results)
    }

    /// Combines a slice for each tap. One that is on padding leaves the result as it was.
    fn pool(
        &mut self,
        combiner: Combiner,
        window: &[WindowAxis],
        [inputs, initial]: [&[View]; 2],
        shape: &[usize],
    ) -> Result<Option<Views>> {
        let padding: Vec<_> = window.iter().map(WindowAxis::padding).collect();
        let sizes = || padding.iter().zip(inputs[0].shape());
        let padded = sizes().map(|(pad, &size)| pad.padded(size)).fold(1, i128::saturating_mul);
        let taps = window.iter().fold(1, |taps: usize, axis| taps.saturating_mul(axis.size));
        if taps > MOST_TAPS || padded > 16 * inputs[0].ty.elements() as i128 {
            return Ok(None);
        }
        let mut sources: Views = inputs
            .iter()
            .zip(initial)
            .map(|(input, fill)| self.pad(input, fill, &padding))
            .collect();
        let is_padded = |pad: &PadAxis| *pad != PadAxis::default();
        if padding.iter().any(is_padded) {
            // Which places hold elements. It repeats along the axes that have no padding.
            let sizes: Dims =
                sizes().map(|(pad, &size)| if is_padded(pad) { size } else { 1 }).collect();
            let yes = self.splat(&TensorType::new(DType::Bool, sizes), &[1]);
            let no = self.zero(DType::Bool);
            sources.push(self.pad(&yes, &no, &padding).resized(sources[0].shape()));
        }
        let mut totals = each(initial, |initial| initial.resized(shape));
        for tap in 0..taps {
            let (mut terms, mut rest) = (sources.clone(), tap);
            for (at, axis) in window.iter().enumerate().rev() {
                terms = slices(
                    &terms,
                    at,
                    [rest % axis.size * axis.window_dilation, shape[at], axis.stride],
                );
                rest /= axis.size;
            }
            let (terms, lands) = terms.split_at(inputs.len());
            let combined = self.combine(combiner, &totals, terms)?;
            for (total, combined) in totals.iter_mut().zip(combined) {
                *total = match lands {
                    [] => combined,
                    [lands, ..] => {
                        let choice = [lands.clone(), combined, total.clone()];
                        self.elementwise(Elementwise::Select, &choice, &total.ty)?
                    }
                };
            }
        }
        Ok(Some(totals))
    }

    /// The region, applied to tensors of one shape.
    fn combine(&mut self, combiner: Combiner, earlier: &[View], later: &[View]) -> Result<Views> {
        self.budget.poll()?;
        self.refusal.clone()?;
        let (module, shape) = (self.module, earlier[0].shape());
        let region = module.region(combiner.region);
        let arguments = if combiner.is_flipped { [later, earlier] } else { [earlier, later] };
        let mut known: Vec<(ValueId, View)> =
            region.parameters().iter().zip(arguments.into_iter().flatten().cloned()).collect();
        // What the region does not define, it captures.
        let find = |this: &Self, known: &[(ValueId, View)], value: ValueId| {
            let own = known.iter().find(|(id, _)| *id == value);
            own.map_or_else(|| this.view_of(value).resized(shape), |(_, view)| view.clone())
        };
        for node in region.nodes().iter().map(|&id| module.node(id)) {
            let result = node.results().at(0);
            let view = match node.op() {
                Op::Constant(literal) => self.constant(literal).resized(shape),
                &Op::Elementwise(op) => {
                    let operands: Views =
                        node.operands().iter().map(|&value| find(self, &known, value)).collect();
                    self.elementwise(op, &operands, &module.ty(result).with_shape(shape))?
                }
                _ => unreachable!("the region was looked at first"),
            };
            known.push((result, view));
        }
        Ok(region.results().iter().map(|&value| find(self, &known, value)).collect())
    }
}

fn each(views: &[View], change: impl Fn(&View) -> View) -> Views {
    views.iter().map(change).collect()
}

/// `count` elements of `axis`, `step` apart, from `start`.
fn slices(views: &[View], axis: usize, [start, count, step]: [usize; 3]) -> Views {
    each(views, |view| view.clone().along(axis, start, count, step))
}

/// The axis along which each window reaches from an element to one end, as JAX writes `cumsum`, and
/// whether that is the far end.
fn cumulative_axis(window: &[WindowAxis], shape: &[usize]) -> Option<(usize, bool)> {
    let mut moving = window.iter().enumerate().filter(|(_, axis)| **axis != WindowAxis::default());
    let (Some((at, axis)), None) = (moving.next(), moving.next()) else { return None };
    let (unpadded, reach) =
        (WindowAxis { size: axis.size, ..WindowAxis::default() }, axis.size as i64 - 1);
    let is_reversed = *axis == WindowAxis { pad_high: reach, ..unpadded };
    let is_cumulative = is_reversed || *axis == WindowAxis { pad_low: reach, ..unpadded };
    (is_cumulative && axis.size >= shape[at]).then_some((at, is_reversed))
}
