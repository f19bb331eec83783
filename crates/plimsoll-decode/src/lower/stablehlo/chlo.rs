//! CHLO, the dialect of functions that StableHLO leaves out.

use plimsoll_ir::op::{BinaryOp, Direction, Elementwise, UnaryOp};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Dims, Error, Result};

use super::attributes;
use crate::lower::{Ids, Lowering, elementwise_named, one, result_type};
use crate::number::Number;
use crate::{Node, Parameter, Parameters};

impl Lowering {
    /// A CHLO op, which may have come as a composite or a custom call with attributes of its own.
    pub(super) fn chlo_op(
        &mut self,
        name: &str,
        node: &Node<'_>,
        given: &Parameters,
        operands: &[ValueId],
    ) -> Result<Ids> {
        if let Some(op) = elementwise_named(name) {
            return self.apply(op, operands).map(one);
        }
        if let Some(result) = self.derived_op(name, operands)? {
            return Ok(one(result));
        }
        let result = match (name, operands) {
            ("top_k", _) => return self.push(Op::TopK { k: given.required("k")? }, operands, &[]),
            ("constant", []) => self.constant(node),
            ("conj", &[x]) => self.conjugate(x),
            ("is_pos_inf", &[x]) => self.eq(x, f64::INFINITY),
            ("is_neg_inf", &[x]) => self.eq(x, f64::NEG_INFINITY),
            ("is_inf", &[x]) => {
                let magnitude = self.unary(UnaryOp::Abs, x)?;
                self.binary(Direction::Eq, magnitude, f64::INFINITY)
            }
            ("constant_like", &[like]) => {
                let scalar = self.number_parameter(given, "value", self.dtype(like))?;
                self.broadcast_like(scalar, like, &[])
            }
            _ => {
                let op = match name.strip_prefix("broadcast_") {
                    Some("compare") => Some(attributes::comparison(given)?),
                    Some("select") => Some(Elementwise::Select),
                    other => other.and_then(elementwise_named),
                };
                let op = op.ok_or_else(|| Error::unsupported("it is not supported"))?;
                let mut operands = Ids::from_slice(operands);
                let axes = given.optional::<Dims>("broadcast_dimensions")?;
                if let (Some(axes), [a, b]) = (axes, &mut operands[..]) {
                    let (low, high) = if self.rank(*a) < self.rank(*b) { (a, b) } else { (b, a) };
                    if self.rank(*low) < self.rank(*high) {
                        *low = self.broadcast(*low, result_type(node, 0)?.shape(), &axes)?;
                    }
                }
                self.elementwise(op, &operands)
            }
        };
        result.map(one)
    }

    /// The parameter called `name`, as a scalar of type `dtype`.
    fn number_parameter(
        &mut self,
        given: &Parameters,
        name: &str,
        dtype: DType,
    ) -> Result<ValueId> {
        match given.get(name) {
            Some(&Parameter::Bool(value)) => self.scalar(dtype, i32::from(value)),
            Some(&Parameter::Integer(value)) => self.scalar(dtype, Number::Integer(value)),
            Some(Parameter::List(_)) => {
                let [real, imaginary]: [f64; 2] = given.required(name)?;
                let part = dtype.real_part();
                let parts = [self.scalar(part, real)?, self.scalar(part, imaginary)?];
                self.apply(BinaryOp::Complex, &parts)
            }
            _ => self.scalar(dtype, given.required::<f64>(name)?),
        }
    }
}
