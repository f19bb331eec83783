//! Picks each expression's instruction. An instruction costs a pass over a tile whatever it
//! computes, so one that covers several cheap ops is taken wherever it fits.

use plimsoll_ir::op::BinaryOp::{
    self, Add, Divide, Multiply, Or, ShiftLeft, ShiftRightArithmetic, ShiftRightLogical, Subtract,
    Xor,
};
use plimsoll_ir::op::{Comparison, Direction, Elementwise};
use plimsoll_tensor::{DType, Result};
use smallvec::{SmallVec, smallvec};

use super::legalise::{Legal, Node};
use super::tiling::Tiling;
use super::vector::{self, VectorOp, combined, conversion, integer};
use crate::elementwise::ElementKernel;
use crate::isa::Isa;

type Operands = SmallVec<[usize; 4]>;
type Match = Option<(VectorOp, Operands)>;

/// How an expression is computed.
pub(super) enum Selected {
    /// As part of its only user.
    Absorbed,
    Load {
        access: usize,
    },
    /// By an instruction, by a general kernel, or by both if the instruction is partial.
    Apply {
        vector: Option<VectorOp>,
        general: Option<ElementKernel>,
        operands: Operands,
    },
}

impl Selected {
    pub(super) fn operands(&self) -> &[usize] {
        match self {
            Self::Absorbed | Self::Load { .. } => &[],
            Self::Apply { operands, .. } => operands,
        }
    }
}

/// One for each node. It goes backwards from the sinks, so that a user absorbs its operands before
/// they are given instructions of their own.
pub(super) fn select(legal: &Legal, tiling: &Tiling, isa: Isa) -> Result<Vec<Selected>> {
    let nodes = &legal.nodes[..];
    let (mut users, mut is_uniform) = (vec![0; nodes.len()], Vec::with_capacity(nodes.len()));
    nodes.iter().flat_map(Node::operands).chain(&legal.sunk).for_each(|&used| users[used] += 1);
    for node in nodes {
        is_uniform.push(match *node {
            Node::Load { access } => tiling.is_uniform(access),
            Node::Apply { .. } => node.operands().iter().all(|&operand| is_uniform[operand]),
        });
    }
    let mut is_wanted = vec![false; nodes.len()];
    legal.sunk.iter().for_each(|&value| is_wanted[value] = true);

    let matcher = Matcher { nodes, users, is_uniform, isa };
    let mut selected = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate().rev() {
        let choice = match *node {
            Node::Load { access } => Selected::Load { access },
            Node::Apply { .. } if !is_wanted[index] => Selected::Absorbed,
            Node::Apply { op, dtype, .. } => {
                let single = || {
                    let (op, operands) = turned_round(op, node.operands());
                    Some((vector::single(isa, op, dtype)?, operands))
                };
                let found = matcher.combined(op, dtype, node.operands()).or_else(single);
                let (vector, operands) = found.unzip();
                let needs_general = vector.is_none_or(|vector| vector.is_partial);
                Selected::Apply {
                    vector,
                    general: needs_general.then(|| ElementKernel::new(op, dtype)).transpose()?,
                    operands: operands.unwrap_or_else(|| node.operands().into()),
                }
            }
        };
        choice.operands().iter().for_each(|&operand| is_wanted[operand] = true);
        selected.push(choice);
    }
    selected.reverse();
    Ok(selected)
}

/// `b < a` for `a > b`, and likewise for `>=`. Any other op stays as it is.
fn turned_round(op: Elementwise, operands: &[usize]) -> (Elementwise, Operands) {
    let Elementwise::Compare(how) = op else { return (op, operands.into()) };
    let direction = match how.direction {
        Direction::Gt => Direction::Lt,
        Direction::Ge => Direction::Le,
        Direction::Eq | Direction::Ne | Direction::Lt | Direction::Le => {
            return (op, operands.into());
        }
    };
    (Elementwise::Compare(Comparison { direction, ..how }), smallvec![operands[1], operands[0]])
}

fn both_orders([first, second]: [usize; 2]) -> [[usize; 2]; 2] {
    [[first, second], [second, first]]
}

/// Finds the patterns that have one instruction. An op is absorbed only if it has no other user.
struct Matcher<'a> {
    nodes: &'a [Node],
    users: Vec<usize>,
    /// Whether each node is one element throughout the loop.
    is_uniform: Vec<bool>,
    isa: Isa,
}

impl Matcher<'_> {
    fn combined(&self, op: Elementwise, dtype: DType, operands: &[usize]) -> Match {
        match (op, operands) {
            (Elementwise::Select, &[test, yes, no]) => {
                let (instruction, mut operands) =
                    self.choice(test, dtype).or_else(|| self.finding(test, dtype))?;
                operands.extend([yes, no]);
                Some((instruction, operands))
            }
            (Elementwise::Convert(DType::F32), &[half]) => self.rounding(half, dtype),
            (Elementwise::Binary(Divide), &[_, by]) if self.is_uniform[by] => {
                Some((integer::uniform_division(self.isa, dtype)?, operands.into()))
            }
            (
                Elementwise::Binary(op @ (ShiftLeft | ShiftRightLogical | ShiftRightArithmetic)),
                &[_, by],
            ) if self.is_uniform[by] => {
                Some((integer::uniform_shift(self.isa, op, dtype)?, operands.into()))
            }
            (Elementwise::Binary(op), &[a, b]) => {
                let either_way =
                    |find: &dyn Fn(usize, usize) -> Match| find(a, b).or_else(|| find(b, a));
                let longest = match op {
                    Xor => either_way(&|rotated, other| self.rotation(rotated, other, dtype)),
                    Add => either_way(&|product, term| self.horner(product, term, dtype))
                        .or_else(|| either_way(&|square, term| self.distance(square, term, dtype))),
                    _ => None,
                };
                longest
                    .or_else(|| self.products(op, dtype, a, b))
                    .or_else(|| self.pair(a, op, dtype, b, false))
                    .or_else(|| self.pair(b, op, dtype, a, true))
            }
            _ => None,
        }
    }

    /// The op of a node that is used `times` times, with its operands' type and its two operands.
    fn absorbable(&self, index: usize, times: usize) -> Option<(Elementwise, DType, [usize; 2])> {
        let Node::Apply { op, dtype, operands: [a, b, _] } = self.nodes[index] else { return None };
        (op.arity() == 2 && self.users[index] == times).then_some((op, dtype, [a, b]))
    }

    fn operands_of(&self, op: impl Into<Elementwise>, index: usize) -> Option<[usize; 2]> {
        let (found, _, operands) = self.absorbable(index, 1)?;
        (found == op.into()).then_some(operands)
    }

    /// A comparison that chooses between elements of `picked`, and what it compares. Comparing
    /// again is cheaper than unpacking booleans, so it may have other users.
    fn choice(&self, test: usize, picked: DType) -> Match {
        let (op, dtype, pair) = self.absorbable(test, self.users[test])?;
        let (Elementwise::Compare(how), operands) = turned_round(op, &pair) else { return None };
        let is_fit = dtype.width() == picked.width() && !how.total_order;
        Some((combined::choice(self.isa, how.direction, dtype).filter(|_| is_fit)?, operands))
    }

    /// Likewise for `a == b | a != a`.
    fn finding(&self, test: usize, picked: DType) -> Match {
        let [is_equal, is_nan] = self.operands_of(Or, test)?;
        let [a, b] = self.operands_of(Direction::Eq, is_equal)?;
        let (_, dtype, _) = self.absorbable(is_equal, 1)?;
        let is_fit =
            self.operands_of(Direction::Ne, is_nan)? == [a, a] && dtype.width() == picked.width();
        Some((combined::finding(self.isa, dtype).filter(|_| is_fit)?, smallvec![a, b]))
    }

    /// A `half` that is widened just after it was rounded.
    fn rounding(&self, half: usize, dtype: DType) -> Match {
        let Node::Apply { op: Elementwise::Convert(_), dtype: DType::F32, operands: [x, ..] } =
            self.nodes[half]
        else {
            return None;
        };
        Some((
            conversion::rounding(self.isa, dtype).filter(|_| dtype.is_narrow_float())?,
            smallvec![x],
        ))
    }

    /// `(x << left | x >> right) ^ other`: a round of threefry, and of most hashes.
    fn rotation(&self, rotated: usize, other: usize, dtype: DType) -> Match {
        let [high, low] = self.operands_of(Or, rotated)?;
        let ([x, left], [same, right]) =
            (self.operands_of(ShiftLeft, high)?, self.operands_of(ShiftRightLogical, low)?);
        let instruction =
            combined::rotation(self.isa).filter(|_| x == same && dtype.width() == 4)?;
        Some((instruction, smallvec![x, left, right, other]))
    }

    /// `(a · x + b) · x + c`: two terms of a polynomial.
    fn horner(&self, product: usize, c: usize, dtype: DType) -> Match {
        for [sum, x] in both_orders(self.operands_of(Multiply, product)?) {
            for [inner, b] in self.operands_of(Add, sum).into_iter().flat_map(both_orders) {
                let mut factors =
                    self.operands_of(Multiply, inner).into_iter().flat_map(both_orders);
                if let Some([a, _]) = factors.find(|&[_, factor]| factor == x) {
                    return Some((combined::horner(self.isa, dtype)?, smallvec![a, x, b, c]));
                }
            }
        }
        None
    }

    /// `(a - b)² + c`.
    fn distance(&self, square: usize, c: usize, dtype: DType) -> Match {
        let [difference, same] = self.operands_of(Multiply, square)?;
        let (op, _, [a, b]) = self.absorbable(difference, 2)?;
        let is_fit = difference == same && op == Subtract.into();
        Some((combined::distance(self.isa, dtype).filter(|_| is_fit)?, smallvec![a, b, c]))
    }

    fn products(&self, op: BinaryOp, dtype: DType, first: usize, second: usize) -> Match {
        let ([a, b], [c, d]) =
            (self.operands_of(Multiply, first)?, self.operands_of(Multiply, second)?);
        Some((combined::products(self.isa, op, dtype)?, smallvec![a, b, c, d]))
    }

    fn pair(&self, inner: usize, op: BinaryOp, dtype: DType, c: usize, swapped: bool) -> Match {
        let (Elementwise::Binary(first), _, [a, b]) = self.absorbable(inner, 1)? else {
            return None;
        };
        Some((combined::pair(self.isa, [first, op], dtype, swapped)?, smallvec![a, b, c]))
    }
}
