//! Rewrites the ops that have no vector instruction in terms of those that have one.
//!
//! Every instruction costs time to build, so a rare op has one only for its widest type, and
//! conversions only to and from a few. `atan2` of `f32` becomes this:
//!
//! ```text
//! convert(atan2(convert(y, f64), convert(x, f64)), f32)
//! ```
//!
//! An exact op keeps every bit. An op that cannot be rewritten is left for a general kernel.

use plimsoll_ir::op::{BinaryOp, Direction, Elementwise};
use plimsoll_tensor::DType;

use super::vector::combined;
use super::{Expr, Loop, vector};
use crate::isa::Isa;

/// An [`Expr`], in less room.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Node {
    Load {
        access: usize,
    },
    /// Only as many operands count as the op takes.
    Apply {
        op: Elementwise,
        dtype: DType,
        operands: [usize; 3],
    },
}

impl Node {
    pub(super) fn operands(&self) -> &[usize] {
        match self {
            Self::Load { .. } => &[],
            Self::Apply { op, operands, .. } => &operands[..op.arity()],
        }
    }
}

/// A loop's expressions, rewritten.
pub(super) struct Legal {
    isa: Isa,
    /// Each comes after its operands.
    pub(super) nodes: Vec<Node>,
    /// The type of each node's result.
    pub(super) dtypes: Vec<DType>,
    /// The node that goes to each sink.
    pub(super) sunk: Vec<usize>,
}

impl Legal {
    /// `source` must have been checked.
    pub(super) fn new(source: &Loop, isa: Isa) -> Self {
        let count = source.exprs.len();
        let (nodes, dtypes) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut legal = Self { isa, nodes, dtypes, sunk: Vec::new() };
        let (mut renumbered, mut loads) = (Vec::with_capacity(count), 0);
        for expr in &source.exprs {
            let node = match expr {
                Expr::Load(load) => {
                    loads += 1;
                    legal.push(Node::Load { access: loads - 1 }, load.dtype)
                }
                Expr::Apply { op, dtype, operands } => {
                    let operand = |at: usize| operands.get(at).map_or(0, |&old| renumbered[old]);
                    legal.apply(*op, *dtype, [operand(0), operand(1), operand(2)])
                }
            };
            renumbered.push(node);
        }
        legal.sunk = source.sinks.iter().map(|sink| renumbered[sink.value]).collect();
        legal
    }

    /// Adds `node` unless it is there. It could only be after its operands.
    fn push(&mut self, node: Node, dtype: DType) -> usize {
        let first = node.operands().iter().max().map_or(self.nodes.len(), |last| last + 1);
        (first..self.nodes.len()).find(|&known| self.nodes[known] == node).unwrap_or_else(|| {
            self.nodes.push(node);
            self.dtypes.push(dtype);
            self.nodes.len() - 1
        })
    }

    fn has(&self, op: Elementwise, dtype: DType) -> bool {
        vector::single(self.isa, op, dtype).is_some()
    }

    fn apply(&mut self, op: Elementwise, dtype: DType, operands: [usize; 3]) -> usize {
        let result = op.result_dtype(dtype).expect("the loop was checked");
        let rewritten = match op {
            Elementwise::Select => self.nested_selects(dtype, operands),
            _ if self.has(op, dtype) => None,
            Elementwise::Convert(to) => self.chained(operands[0], dtype, to),
            Elementwise::Binary(BinaryOp::Remainder) => self.remainder(dtype, operands),
            _ => self.widened(op, dtype, operands, result),
        };
        rewritten.unwrap_or_else(|| self.push(Node::Apply { op, dtype, operands }, result))
    }

    fn convert(&mut self, value: usize, from: DType, to: DType) -> usize {
        if from == to { value } else { self.apply(Elementwise::Convert(to), from, [value, 0, 0]) }
    }

    /// A conversion by way of a type that loses nothing of what the result depends on.
    fn chained(&mut self, value: usize, from: DType, to: DType) -> Option<usize> {
        let is_small = from.width() <= 2;
        let via = match () {
            () if from.is_storage_only() || to.is_storage_only() => return None,
            () if from.is_integer() && to.is_integer() && from.width() == to.width() => {
                return Some(value);
            }
            () if from.is_narrow_float() || (is_small && to.is_narrow_float()) => DType::F32,
            () if is_small || (from.is_integer() && to.is_integer() && to.width() < 4) => {
                DType::I32
            }
            () => return None,
        };
        let is_quicker = self.has(Elementwise::Convert(to), via) && from != to;
        is_quicker.then(|| {
            let halfway = self.convert(value, from, via);
            self.convert(halfway, via, to)
        })
    }

    /// A select on `p & q` or `p | q` as one on each, if both are comparisons that a select's
    /// instruction can make itself. No boolean is then packed into a byte and widened again. JAX
    /// writes its integer `//` and `%` so.
    fn nested_selects(&mut self, dtype: DType, [test, yes, no]: [usize; 3]) -> Option<usize> {
        let Node::Apply { op: Elementwise::Binary(join), operands: [p, q, _], .. } =
            self.nodes[test]
        else {
            return None;
        };
        // `a != a` is left for the instruction that finds an extreme.
        let is_choice = |node: usize| match self.nodes[node] {
            Node::Apply { op: Elementwise::Compare(how), dtype: of, operands: [a, b, _] } => {
                let has_instruction = combined::choice(self.isa, Direction::Eq, of).is_some();
                has_instruction && of.width() == dtype.width() && !how.total_order && a != b
            }
            _ => false,
        };
        if !(matches!(join, BinaryOp::And | BinaryOp::Or) && is_choice(p) && is_choice(q)) {
            return None;
        }
        let inner = self.apply(Elementwise::Select, dtype, [q, yes, no]);
        let outer = if join == BinaryOp::And { [p, inner, no] } else { [p, yes, inner] };
        Some(self.apply(Elementwise::Select, dtype, outer))
    }

    /// `a - a / b * b` for integers, which leaves `a` if `b` is zero, as it should. JAX's `//` takes
    /// both the quotient and the remainder, and so divides only once.
    fn remainder(&mut self, dtype: DType, [a, b, _]: [usize; 3]) -> Option<usize> {
        (dtype.is_integer() && self.has(BinaryOp::Multiply.into(), dtype)).then(|| {
            let quotient = self.apply(BinaryOp::Divide.into(), dtype, [a, b, 0]);
            let whole = self.apply(BinaryOp::Multiply.into(), dtype, [quotient, b, 0]);
            self.apply(BinaryOp::Subtract.into(), dtype, [a, whole, 0])
        })
    }

    /// The op in a wider type. The ops that this would change, such as a shift or a sum of floats,
    /// have an instruction for both types or for neither.
    fn widened(
        &mut self,
        op: Elementwise,
        dtype: DType,
        mut operands: [usize; 3],
        result: DType,
    ) -> Option<usize> {
        let wide = match dtype {
            DType::F32 => DType::F64,
            DType::C64 => DType::C128,
            _ if dtype.is_integer() && op == BinaryOp::Divide.into() && dtype.width() < 4 => {
                DType::I32
            }
            _ => return None,
        };
        (result == dtype && self.has(op, wide)).then(|| {
            for operand in &mut operands[..op.arity()] {
                *operand = self.convert(*operand, dtype, wide);
            }
            let value = self.apply(op, wide, operands);
            self.convert(value, wide, dtype)
        })
    }
}
