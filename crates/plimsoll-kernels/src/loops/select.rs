//! Picks each expression's instruction. An instruction costs a pass over a tile whatever it
//! computes, so one that covers several cheap ops is taken wherever it fits.

use plimsoll_ir::op::BinaryOp::{self, Add, Multiply, Or, ShiftLeft, ShiftRightLogical, Xor};
use plimsoll_ir::op::{Comparison, Direction, Elementwise};
use plimsoll_tensor::{DType, Result};
use smallvec::{SmallVec, smallvec};

use super::vector::{self, VectorOp};
use super::{Expr, Loop};
use crate::elementwise::ElementKernel;
use crate::isa::Isa;

type Operands = SmallVec<[usize; 4]>;

/// How an expression is computed.
pub(super) enum Selected {
    /// As part of its only user.
    Absorbed,
    Load {
        access: usize,
    },
    Vector(VectorOp, Operands),
    General(ElementKernel, Operands),
}

impl Selected {
    pub(super) fn operands(&self) -> &[usize] {
        match self {
            Self::Absorbed | Self::Load { .. } => &[],
            Self::Vector(_, operands) | Self::General(_, operands) => operands,
        }
    }
}

/// One for each expression. It goes backwards from the sinks, so that a user absorbs its operands
/// before they are given instructions of their own.
pub(super) fn select(source: &Loop, isa: Isa) -> Result<Vec<Selected>> {
    let mut users = vec![0; source.exprs.len()];
    let sunk = source.sinks.iter().map(|sink| &sink.value);
    source
        .exprs
        .iter()
        .flat_map(Expr::operands)
        .chain(sunk.clone())
        .for_each(|&used| users[used] += 1);
    let mut is_wanted = vec![false; users.len()];
    sunk.for_each(|&value| is_wanted[value] = true);

    let matcher = Matcher { exprs: &source.exprs, users, isa };
    let (mut selected, mut loads) = (Vec::with_capacity(is_wanted.len()), source.loads().count());
    for (index, expr) in source.exprs.iter().enumerate().rev() {
        let choice = match *expr {
            Expr::Load(_) => {
                loads -= 1;
                Selected::Load { access: loads }
            }
            Expr::Apply { .. } if !is_wanted[index] => Selected::Absorbed,
            Expr::Apply { op, dtype, ref operands } => {
                let single = || {
                    let (op, operands) = turned_round(op, operands);
                    Some((vector::single(isa, op, dtype)?, operands))
                };
                match matcher.combined(op, dtype, operands).or_else(single) {
                    Some((instruction, operands)) => Selected::Vector(instruction, operands),
                    None => Selected::General(ElementKernel::new(op, dtype)?, operands[..].into()),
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

/// Finds the patterns that have one instruction. An op is absorbed only if it has no other user.
struct Matcher<'a> {
    exprs: &'a [Expr],
    users: Vec<usize>,
    isa: Isa,
}

impl Matcher<'_> {
    fn combined(
        &self,
        op: Elementwise,
        dtype: DType,
        operands: &[usize],
    ) -> Option<(VectorOp, Operands)> {
        let either_way = |a, b| [(a, b, false), (b, a, true)].into_iter();
        match (op, dtype, operands) {
            (Elementwise::Select, DType::F32, &[test, yes, no]) => self.choice(test, yes, no),
            (Elementwise::Binary(Xor), DType::U32, &[a, b]) => {
                either_way(a, b).find_map(|(rotated, other, _)| self.rotation(rotated, other))
            }
            (Elementwise::Binary(op), DType::F32 | DType::F64, &[a, b]) => {
                let horner =
                    || either_way(a, b).find_map(|(product, term, _)| self.horner(product, term));
                (if (op, dtype) == (Add, DType::F32) { horner() } else { None })
                    .or_else(|| self.products(op, dtype, a, b))
                    .or_else(|| {
                        either_way(a, b).find_map(|(inner, other, swapped)| {
                            self.pair(inner, op, dtype, other, swapped)
                        })
                    })
            }
            _ => None,
        }
    }

    /// The op of an expression that has one user, with its operands' type and its two operands.
    fn absorbable(&self, index: usize) -> Option<(Elementwise, DType, [usize; 2])> {
        let Expr::Apply { op, dtype, operands } = &self.exprs[index] else { return None };
        Some((*op, *dtype, operands[..].try_into().ok().filter(|_| self.users[index] == 1)?))
    }

    fn operands_of(&self, op: BinaryOp, index: usize) -> Option<[usize; 2]> {
        self.absorbable(index)
            .filter(|(found, ..)| *found == op.into())
            .map(|(.., operands)| operands)
    }

    fn choice(&self, test: usize, yes: usize, no: usize) -> Option<(VectorOp, Operands)> {
        let (op, dtype, pair) = self.absorbable(test)?;
        let (Elementwise::Compare(how), mut operands) = turned_round(op, &pair) else {
            return None;
        };
        if dtype != DType::F32 || how.total_order {
            return None;
        }
        operands.extend([yes, no]);
        Some((vector::choice(self.isa, how.direction)?, operands))
    }

    /// `(x << left | x >> right) ^ other`: a round of threefry, and of most hashes.
    fn rotation(&self, rotated: usize, other: usize) -> Option<(VectorOp, Operands)> {
        let [high, low] = self.operands_of(Or, rotated)?;
        let ([x, left], [same, right]) =
            (self.operands_of(ShiftLeft, high)?, self.operands_of(ShiftRightLogical, low)?);
        Some((vector::rotation(self.isa).filter(|_| x == same)?, smallvec![x, left, right, other]))
    }

    /// `(a · x + b) · x + c`: two terms of a polynomial.
    fn horner(&self, product: usize, c: usize) -> Option<(VectorOp, Operands)> {
        let both_orders = |[first, second]: [usize; 2]| [[first, second], [second, first]];
        for [sum, x] in both_orders(self.operands_of(Multiply, product)?) {
            for [inner, b] in self.operands_of(Add, sum).into_iter().flat_map(both_orders) {
                let mut factors =
                    self.operands_of(Multiply, inner).into_iter().flat_map(both_orders);
                if let Some([a, _]) = factors.find(|&[_, factor]| factor == x) {
                    return Some((vector::horner(self.isa)?, smallvec![a, x, b, c]));
                }
            }
        }
        None
    }

    fn products(
        &self,
        op: BinaryOp,
        dtype: DType,
        first: usize,
        second: usize,
    ) -> Option<(VectorOp, Operands)> {
        let ([a, b], [c, d]) =
            (self.operands_of(Multiply, first)?, self.operands_of(Multiply, second)?);
        Some((vector::products(self.isa, op, dtype)?, smallvec![a, b, c, d]))
    }

    fn pair(
        &self,
        inner: usize,
        op: BinaryOp,
        dtype: DType,
        c: usize,
        swapped: bool,
    ) -> Option<(VectorOp, Operands)> {
        let (Elementwise::Binary(first), _, [a, b]) = self.absorbable(inner)? else { return None };
        Some((vector::pair(self.isa, [first, op], dtype, swapped)?, smallvec![a, b, c]))
    }
}
