//! Writes a reduction of a few elements out as elementwise ops.
//!
//! ```text
//! loop i<1000 j<3 {                        loop i<1000 {
//!   y[i] = reduce add x[3i + j]    ──▶       y[i] = 0 + x[3i] + x[3i + 1] + x[3i + 2]
//! }                                        }
//! ```
//!
//! The lanes of a vector then hold different results, and none is idle. And the result is an
//! ordinary value, so fusion can join the loop to those that use it: the lengths of many small
//! vectors, say, are never stored.

use plimsoll_kernels::{Access, Expr, Loop, Sink};
use plimsoll_tensor::{Dims, Result, TensorType};
use smallvec::SmallVec;

use super::fuse::LARGEST_LOOP;
use crate::budget::Budget;
use crate::graph::{Graph, Task, Work};

/// A 3×3 window. Longer reductions fill a vector well enough as they are.
const MOST_TERMS: usize = 9;
/// Up to this many, a reduction along rows is so slow that any number of operands may be gathered.
const FEW_TERMS: usize = 4;
/// Fewer results than this would not fill a vector either.
const FEWEST_RESULTS: usize = 16;

/// Whether the graph has a reduction of so few terms that it may be unrolled.
pub(super) fn has_short_reduction(graph: &Graph) -> bool {
    let is_short = |task: &Task| matches!(&task.work, Work::Loop(body) if terms(body).is_some());
    graph.blocks.ids().any(|block| graph.blocks[block].tasks.iter().any(is_short))
}

pub(super) fn unroll(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    budget.begin(graph)?;
    for block in graph.blocks.ids() {
        let mut tasks = std::mem::take(&mut graph.blocks[block].tasks);
        for task in &mut tasks {
            budget.poll()?;
            let own_bytes = task.heap_bytes();
            let Work::Loop(body) = &mut task.work else { continue };
            let Some(terms) = terms(body).filter(|&terms| is_worth_it(body, terms)) else {
                continue;
            };
            let room = terms * own_bytes;
            budget.charge(room + body.sinks.len() * Graph::IMMEDIATE_BYTES)?;
            **body = unrolled(body, terms, graph);
            budget.add_task(task, own_bytes + room)?;
        }
        graph.blocks[block].tasks = tasks;
    }
    Ok(())
}

/// How many elements go to each result, if the loop has a short reduction.
fn terms(body: &Loop) -> Option<usize> {
    let sink = body.sinks.iter().find(|sink| sink.reduction.is_some())?;
    let results = sink.to.layout.distinct(&body.shape);
    let terms = body.elements() / results;
    (terms <= MOST_TERMS && results >= FEWEST_RESULTS).then_some(terms)
}

fn is_worth_it(body: &Loop, terms: usize) -> bool {
    let reduced = body.reduced_axes().expect("it has a reduction");
    // A large operand whose terms are neighbours has to be gathered an element at a time.
    let is_gathered = |load: &&Access| {
        let mut axes = load.layout.strides.iter().zip(&reduced);
        load.layout.distinct(&body.shape) == body.elements()
            && axes.any(|(&stride, &is_reduced)| is_reduced && stride == 1)
    };
    body.sinks.iter().all(|sink| sink.reduction.is_some())
        && terms * (body.exprs.len() + body.sinks.len()) <= LARGEST_LOOP
        && (terms <= FEW_TERMS || body.loads().filter(is_gathered).count() <= 1)
}

/// The terms are combined in row-major order.
fn unrolled(body: &Loop, terms: usize, graph: &mut Graph) -> Loop {
    let reduced = body.reduced_axes().expect("it has a reduction");
    let sizes = body.shape.iter().zip(&reduced);
    let shape: Dims = sizes.map(|(&size, &is_reduced)| if is_reduced { 1 } else { size }).collect();
    let exprs =
        Vec::with_capacity(terms * (body.exprs.len() + body.sinks.len()) + body.sinks.len());
    let mut flat = Loop { shape, exprs, ..Loop::default() };
    let reduction = |sink: &Sink| sink.reduction.expect("every sink reduces");
    let mut totals = SmallVec::<[usize; 2]>::new();
    for sink in &body.sinks {
        let initial = &reduction(sink).initial()[..sink.to.dtype.width()];
        let initial = graph.splat(&TensorType::new(sink.to.dtype, &flat.shape), initial);
        totals.push(flat.push(Expr::Load(initial.access())));
    }
    for term in 0..terms {
        let mut renumbered = Vec::with_capacity(body.exprs.len());
        for mut expr in body.exprs.iter().cloned() {
            match &mut expr {
                Expr::Load(Access { layout, .. }) => {
                    let mut rest = term;
                    for axis in (0..reduced.len()).rev().filter(|&axis| reduced[axis]) {
                        layout.advance(axis, rest % body.shape[axis]);
                        (layout.strides[axis], rest) = (0, rest / body.shape[axis]);
                    }
                }
                Expr::Apply { operands, .. } => {
                    operands.iter_mut().for_each(|operand| *operand = renumbered[*operand]);
                }
            }
            renumbered.push(flat.push(expr));
        }
        for (total, sink) in totals.iter_mut().zip(&body.sinks) {
            let operands = [*total, renumbered[sink.value]];
            *total = flat.apply(reduction(sink).op().into(), sink.to.dtype, &operands);
        }
    }
    let stores = body.sinks.iter().zip(totals);
    flat.sinks.extend(stores.map(|(sink, value)| Sink {
        value,
        to: sink.to.clone(),
        reduction: None,
    }));
    flat.shrink_to_fit();
    flat
}
