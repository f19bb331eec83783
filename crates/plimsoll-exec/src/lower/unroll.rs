//! Unrolls short counted loops, such as the five double rounds that JAX writes Threefry as.
//!
//! The body is lowered once for each iteration, with a constant for the counter. There are then no
//! carries, so values that only change places cost nothing, indices become constants, and
//! elementwise ops fuse from one iteration into the next.

use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise};
use plimsoll_ir::{Node, Op, Region, ValueId};
use plimsoll_tensor::Result;

use super::{Lowering, Views};
use crate::graph::View;

/// Past these, the plan would grow by more than the saved copies and tests are worth.
const MOST_ITERATIONS: i128 = 12;
const MOST_OPS: usize = 600;
/// A tensor of up to this many elements will most likely become scalars.
const SMALL_ELEMENTS: usize = 32;

/// `for counter in first..first + iterations`.
struct Counted {
    /// Which carry the counter is.
    position: usize,
    first: i128,
    iterations: i128,
}

impl Lowering<'_, '_> {
    /// The loop's results, if it has been unrolled.
    pub(super) fn unroll(&mut self, node: &Node, operands: &[View]) -> Result<Option<Views>> {
        // An unrolled iteration could not be counted against a limit.
        if !self.is_fused() || self.options.limits.loop_iterations != u64::MAX {
            return Ok(None);
        }
        let body = node.regions()[1];
        let counted = self.counted(node, operands);
        let Some(counted) =
            counted.filter(|it| self.is_worth_unrolling(self.module.region(body), it))
        else {
            return Ok(None);
        };
        let (mut state, ty) = (operands.to_vec(), &operands[counted.position].ty);
        for iteration in 1..=counted.iterations {
            state = self.region(body, &state)?;
            let count = counted.first + iteration;
            state[counted.position] = self.splat(ty, &count.to_le_bytes()[..ty.dtype().width()]);
        }
        Ok(Some(state.into()))
    }

    /// Recognises `while counter < limit { …; counter += 1 }`, where the start and the limit are known.
    fn counted(&self, node: &Node, operands: &[View]) -> Option<Counted> {
        let module = self.module;
        let [condition, body] = [0, 1].map(|at| module.region(node.regions()[at]));
        let position_in =
            |region: &Region, value| region.parameters().iter().position(|it| it == value);
        // An integer that is a constant, or a carry that starts as one and never changes.
        let known = |region: &Region, value: ValueId| {
            let bytes = match position_in(region, value) {
                Some(at) if body.results()[at] != body.parameters().at(at) => None,
                Some(at) => self.known_element(&operands[at]),
                None => module.literal(value).map(|literal| literal.element(0)),
            };
            Some(module.ty(value).dtype().read_integer(bytes?))
        };

        let test = module.producer(condition.results()[0])?;
        let (Op::Elementwise(Elementwise::Compare(how)), &[counter, limit]) =
            (test.op(), test.operands())
        else {
            return None;
        };
        let (position, dtype) = (position_in(condition, counter)?, module.ty(counter).dtype());
        let is_only_a_test = condition
            .nodes()
            .iter()
            .map(|&id| module.node(id))
            .all(|it| matches!(it.op(), Op::Constant(_) | Op::Elementwise(_)));
        let is_less = matches!(how, Comparison { direction: Direction::Lt, .. });
        if !(is_less && is_only_a_test && dtype.is_integer()) {
            return None;
        }
        let next = module.producer(body.results()[position])?;
        let (Op::Elementwise(Elementwise::Binary(BinaryOp::Add)), &[left, right]) =
            (next.op(), next.operands())
        else {
            return None;
        };
        let own = body.parameters().at(position);
        let step =
            known(body, if left == own { right } else { Some(left).filter(|_| right == own)? })?;
        let (first, limit) = (
            dtype.read_integer(self.known_element(&operands[position])?),
            known(condition, limit)?,
        );
        (step == 1).then(|| Counted { position, first, iterations: (limit - first).max(0) })
    }

    fn is_worth_unrolling(&self, body: &Region, counted: &Counted) -> bool {
        let nodes = || body.nodes().iter().map(|&id| self.module.node(id));
        let is_short = counted.iterations <= MOST_ITERATIONS
            && counted.iterations as usize * body.nodes().len() <= MOST_OPS;
        let fuses = |node: &Node| {
            use Op::*;
            matches!(
                node.op(),
                Constant(_)
                    | Elementwise(_)
                    | Bitcast(_)
                    | Broadcast { .. }
                    | Reshape(_)
                    | Slice(_)
            )
        };
        // Only what is inside some other loop becomes scalars.
        let becomes_scalars = |node: &Node| {
            let is_small = |value| {
                self.module.ty(value).is_static()
                    && self.module.ty(value).elements() <= SMALL_ELEMENTS
            };
            let is_leaf = !matches!(node.op(), Op::While | Op::Case | Op::Call { .. });
            self.loops.iter().any(|open| !open.is_over_slices)
                && is_leaf
                && node.results().iter().all(is_small)
        };
        is_short && (nodes().all(fuses) || nodes().all(becomes_scalars))
    }
}
