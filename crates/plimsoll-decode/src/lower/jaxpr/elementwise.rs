//! Elementwise primitives. Their operands may be scalars, or have axes of size 1.

use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise, UnaryOp};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Dims, Error, Result};

use super::is_on_keys;
use crate::lower::{Ids, Lowering, elementwise_named, exactly, result_type};
use crate::{Node, Parameter};

impl Lowering {
    pub(super) fn elementwise_primitive(
        &mut self,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<ValueId> {
        let given = node.parameters;
        let dtype = || result_type(node, 0).map(|ty| ty.dtype());
        let op = match node.op {
            "convert_element_type" => {
                let ([mut x], dtype) = (exactly(operands)?, dtype()?);
                if self.dtype(x).is_complex() && !dtype.is_complex() {
                    x = self.unary(UnaryOp::Real, x)?;
                }
                return self.convert(x, dtype);
            }
            "bitcast_convert_type" => return self.apply(Op::Bitcast(dtype()?), operands),
            "select_n" => return self.select_n(operands),
            "integer_pow" => return self.integer_power(exactly(operands)?, given.required("y")?),
            "polynomial" => return self.polynomial(operands),
            "conj" => {
                let [x] = exactly(operands)?;
                let conjugate = self.conjugate(x)?;
                return self.convert(conjugate, dtype()?);
            }
            "eq" | "ne" if is_on_keys(node) => {
                let is_same = self.elementwise(Direction::Eq, operands)?;
                let words = self.rank(is_same).saturating_sub(1);
                let is_same = self.reduce(BinaryOp::And, is_same, &[words])?;
                return if node.op == "eq" {
                    Ok(is_same)
                } else {
                    self.unary(UnaryOp::Not, is_same)
                };
            }
            "eq_to" | "lt_to" | "le_to" => {
                let direction = direction_named(&node.op[..2]).unwrap_or(Direction::Eq);
                let total_order = operands.iter().all(|&x| self.dtype(x).is_float());
                Elementwise::Compare(Comparison { direction, total_order })
            }
            // An exponent may be an integer, and a product wider than its factors.
            "pow" | "mul" => {
                let ([a, b], dtype) = (exactly(operands)?, dtype()?);
                let operands = [self.convert(a, dtype)?, self.convert(b, dtype)?];
                let op = if node.op == "pow" { BinaryOp::Power } else { BinaryOp::Multiply };
                return self.elementwise(op, &operands);
            }
            "round" => match given.get("rounding_method") {
                Some(Parameter::Integer(0)) => UnaryOp::RoundHalfAway.into(),
                Some(Parameter::Integer(1)) => UnaryOp::RoundHalfEven.into(),
                Some(Parameter::Text(name)) if name.ends_with("ZERO") => {
                    UnaryOp::RoundHalfAway.into()
                }
                Some(Parameter::Text(name)) if name.ends_with("EVEN") => {
                    UnaryOp::RoundHalfEven.into()
                }
                _ => return Err(Error::invalid("`rounding_method` must be 0 or 1")),
            },
            "reduce_precision" => Elementwise::ReducePrecision {
                exponent_bits: given.required("exponent_bits")?,
                mantissa_bits: given.required("mantissa_bits")?,
            },
            // StableHLO has no sign of an unsigned integer.
            "sign" if dtype()?.is_unsigned() => {
                let [x] = exactly(operands)?;
                return self.binary(BinaryOp::Minimum, x, 1);
            }
            "clamp" => Elementwise::Clamp,
            name => match op_named(name) {
                Some(op) => op,
                None => {
                    let derived = self.derived_op(name, operands)?;
                    return derived.ok_or_else(|| Error::unsupported("it is not supported"));
                }
            },
        };
        self.elementwise(op, operands)
    }

    /// The case that `which` numbers. Out of range, it takes the nearer end.
    fn select_n(&mut self, operands: &[ValueId]) -> Result<ValueId> {
        let &[which, first, ref others @ ..] = operands else {
            return Err(Error::invalid("it takes a selector and at least one case"));
        };
        // Keys have one more axis than their selector.
        let which = match self.rank(which) {
            0 => which,
            rank => self.broadcast_like(which, first, &Dims::from_iter(0..rank))?,
        };
        others.iter().zip(1_usize..).try_fold(first, |earlier, (&case, number)| {
            let is_chosen = match self.dtype(which) {
                DType::Bool => which,
                _ => self.binary(Direction::Ge, which, number)?,
            };
            self.apply(Elementwise::Select, &[is_chosen, case, earlier])
        })
    }

    /// By repeated squaring, in the order that JAX multiplies.
    fn integer_power(&mut self, x: [ValueId; 1], exponent: i64) -> Result<ValueId> {
        self.formula(x, |[x]| {
            let (mut product, mut square, mut bits) = (None, x, exponent.unsigned_abs());
            while bits > 0 {
                if bits & 1 == 1 {
                    product = Some(product.map_or(square, |product| product * square));
                }
                bits >>= 1;
                if bits > 0 {
                    square = square * square;
                }
            }
            let product = product.unwrap_or_else(|| x.filled(1));
            if exponent < 0 { 1.0 / product } else { product }
        })
    }

    /// `(x, c₀, c₁, …)`, by Horner's rule.
    fn polynomial(&mut self, operands: &[ValueId]) -> Result<ValueId> {
        let mut operands = Ids::from_slice(operands);
        self.align(&mut operands)?;
        let &[x, ref lower @ .., highest] = &operands[..] else {
            return Err(Error::invalid("it takes a variable and at least one coefficient"));
        };
        lower.iter().rev().try_fold(highest, |sum, &coefficient| {
            self.formula([sum, x, coefficient], |[sum, x, coefficient]| sum * x + coefficient)
        })
    }
}

pub(super) fn direction_named(name: &str) -> Option<Direction> {
    use Direction::{Eq, Ge, Gt, Le, Lt, Ne};
    let directions = [("eq", Eq), ("ne", Ne), ("lt", Lt), ("le", Le), ("gt", Gt), ("ge", Ge)];
    directions.into_iter().find_map(|(other, direction)| (other == name).then_some(direction))
}

/// The op that a primitive is, under JAX's name or StableHLO's.
fn op_named(name: &str) -> Option<Elementwise> {
    Some(match name {
        "add_any" => BinaryOp::Add.into(),
        "sub" => BinaryOp::Subtract.into(),
        "div" => BinaryOp::Divide.into(),
        "rem" => BinaryOp::Remainder.into(),
        "max" => BinaryOp::Maximum.into(),
        "min" => BinaryOp::Minimum.into(),
        "nextafter" => BinaryOp::NextAfter.into(),
        "neg" => UnaryOp::Negate.into(),
        "exp" => UnaryOp::Exp.into(),
        "expm1" => UnaryOp::Expm1.into(),
        "log1p" => UnaryOp::Log1p.into(),
        "sin" => UnaryOp::Sin.into(),
        "cos" => UnaryOp::Cos.into(),
        "population_count" => UnaryOp::Popcount.into(),
        "clz" => UnaryOp::CountLeadingZeros.into(),
        _ => {
            return direction_named(name).map(Into::into).or(elementwise_named(name));
        }
    })
}
