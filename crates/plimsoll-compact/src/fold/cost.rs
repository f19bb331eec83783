//! The fuel that folding a node burns: about its number of arithmetic operations.

use plimsoll_ir::op::WindowAxis;
use plimsoll_ir::{Idiom, Module, Node, Op};

use crate::region_key::RegionKey;

/// A region that no kernel recognises is interpreted for each element. One of its ops then costs
/// roughly this many operations of a kernel.
const INTERPRETED_OP: usize = 32;

pub(super) fn cost(module: &Module, node: &Node) -> usize {
    let operand = |index: usize| module.ty(node.operands()[index]);
    let made = sum(node.results().iter().map(|value| module.ty(value).elements()));
    let read = sum(node.operands().iter().map(|&value| module.ty(value).elements()));
    let window = |axes: &[WindowAxis]| product(axes.iter().map(|axis| axis.size));
    let steps = match node.op() {
        Op::Slice(_) | Op::DynamicSlice(_) | Op::Gather(_) => made,
        Op::DotGeneral(dot) => {
            let depth = product(dot.contracting[0].iter().map(|&axis| operand(0).shape()[axis]));
            made.saturating_mul(depth.max(1))
        }
        Op::Convolution(conv) => {
            let taps = operand(1).elements() / operand(1).shape()[conv.kernel.batch].max(1);
            made.saturating_mul(taps.max(1))
        }
        Op::ReduceWindow(axes) => made.saturating_mul(window(axes)),
        Op::SelectAndScatter(axes) => read.saturating_mul(window(axes)),
        Op::Cholesky { .. } | Op::TriangularSolve(_) | Op::Lu => {
            read.saturating_mul(operand(0).shape().last().copied().unwrap_or(1))
        }
        // An iteration takes some ten times the operations of a factorisation.
        Op::Routine(routine) => {
            let columns = operand(routine.subject()).shape().last().copied().unwrap_or(1);
            made.max(read).saturating_mul(columns.max(1)).saturating_mul(10)
        }
        Op::Sort { .. } | Op::TopK { .. } | Op::Fft(_) => {
            made.max(read).saturating_mul(4 * made.max(read).max(2).ilog2() as usize)
        }
        Op::Constant(_)
        | Op::Iota { .. }
        | Op::Elementwise(_)
        | Op::Bitcast(_)
        | Op::Broadcast { .. }
        | Op::Reshape(_)
        | Op::Transpose(_)
        | Op::Reverse(_)
        | Op::Pad(_)
        | Op::Concatenate { .. }
        | Op::DynamicUpdateSlice
        | Op::Scatter(_)
        | Op::Reduce(_)
        | Op::RandomBits { .. }
        | Op::Case => made.max(read),
        // These are never folded, and no fuel would be enough.
        Op::While
        | Op::Barrier
        | Op::Call { .. }
        | Op::CustomCall(_)
        | Op::DimensionSize { .. }
        | Op::Dynamic(_)
        | Op::ShapeAssertion(_) => usize::MAX,
    };
    let is_interpreted = node.regions().iter().any(|&id| module.idiom(id) == Idiom::Opaque);
    let inner = || sum(RegionKey::of(module, node.regions()).types().map(|ty| ty.elements()));
    steps.saturating_mul(if is_interpreted { inner().saturating_mul(INTERPRETED_OP) } else { 1 })
}

pub(super) fn sum(terms: impl IntoIterator<Item = usize>) -> usize {
    terms.into_iter().fold(0, usize::saturating_add)
}

fn product(factors: impl IntoIterator<Item = usize>) -> usize {
    factors.into_iter().fold(1, usize::saturating_mul)
}
