//! Elementwise ops, on one element at a time.

use std::cmp::Ordering;

use plimsoll_ir::op::{BinaryOp, Direction, Elementwise, UnaryOp};
use plimsoll_sync::Subnormals;
use plimsoll_tensor::{Complex64, DType, FloatFormat, Kind, TensorType};

use super::array::{Array, Bits, Value};
use super::functions;

pub(super) fn map(
    op: Elementwise,
    operands: &[&Array],
    ty: &TensorType,
    subnormals: Subnormals,
) -> Array {
    let dtype = operands[operands.len() - 1].ty.dtype();
    let arithmetic =
        Arithmetic { dtype, result: ty.dtype(), flushes: subnormals == Subnormals::Flush };
    let element = |at: usize| {
        let of = |operand: &&Array| operand.elements[if operand.ty.rank() == 0 { 0 } else { at }];
        arithmetic.apply(op, &Vec::from_iter(operands.iter().map(of)))
    };
    Array { ty: ty.clone(), elements: (0..ty.elements()).map(element).collect() }
}

struct Arithmetic {
    dtype: DType,
    result: DType,
    flushes: bool,
}

impl Arithmetic {
    fn apply(&self, op: Elementwise, bits: &[Bits]) -> Bits {
        use Elementwise::*;
        let raw = |position: usize| Value::of(self.dtype, bits[position]);
        let operand = |position: usize| self.flushed(raw(position), self.dtype);
        let value = match op {
            // These move bits or change a sign, and so keep a subnormal number.
            Select => return if bits[0] != 0 { bits[1] } else { bits[2] },
            Unary(op @ (UnaryOp::Negate | UnaryOp::Real | UnaryOp::Imag)) => {
                return self.unary(op, raw(0)).to_bits(self.result);
            }
            Unary(UnaryOp::Abs) if self.dtype.is_float() => return bits[0] & !self.sign_bit(),
            Binary(BinaryOp::Complex) => return bits[0] | bits[1] << self.dtype.bits(),
            Binary(BinaryOp::NextAfter) => return self.next_after(bits, [operand(0), operand(1)]),
            Convert(to) if computed_in(to) == computed_in(self.dtype) => return raw(0).to_bits(to),
            ReducePrecision { exponent_bits, mantissa_bits } => {
                let narrow = FloatFormat::new(exponent_bits, mantissa_bits);
                let reduced = reduce_precision(raw(0).complex().re, self.format(), narrow);
                return Value::Real(reduced).to_bits(self.dtype);
            }
            Compare(how) if how.total_order => {
                let [a, b] = [bits[0], bits[1]].map(|bits| total_order_key(self.dtype, bits));
                return holds(how.direction, Some(a.cmp(&b))).into();
            }
            Compare(how) => return holds(how.direction, order(operand(0), operand(1))).into(),
            Clamp => {
                let raised = self.apply(BinaryOp::Maximum.into(), &bits[..2]);
                return self.apply(BinaryOp::Minimum.into(), &[raised, bits[2]]);
            }
            Convert(_) => operand(0),
            Unary(op) => self.unary(op, operand(0)),
            Binary(op) => self.binary(op, operand(0), operand(1)),
        };
        self.flushed(value, self.result).to_bits(self.result)
    }

    /// Zero for a part that is subnormal in the type that `dtype` is computed in.
    fn flushed(&self, value: Value, dtype: DType) -> Value {
        let flush = |x: f64| {
            let is_subnormal = match computed_in(dtype) {
                DType::F32 => (x as f32).is_subnormal(),
                _ => x.is_subnormal(),
            };
            if self.flushes && is_subnormal { 0.0_f64.copysign(x) } else { x }
        };
        match value {
            Value::Integer(_) => value,
            Value::Real(x) => Value::Real(flush(x)),
            Value::Complex(z) => Value::Complex(Complex64::new(flush(z.re), flush(z.im))),
        }
    }

    fn format(&self) -> FloatFormat {
        let Kind::Float(format) = self.dtype.kind() else { panic!("{} is no float", self.dtype) };
        format
    }

    fn sign_bit(&self) -> Bits {
        self.format().sign_bit().into()
    }

    fn next_after(&self, bits: &[Bits], [from, to]: [Value; 2]) -> Bits {
        let goes_up = match order(from, to) {
            None => return Value::Real(f64::NAN).to_bits(self.dtype),
            Some(Ordering::Equal) => return bits[1],
            Some(order) => order == Ordering::Less,
        };
        match (bits[0] & !self.sign_bit(), bits[0] & self.sign_bit() == 0) {
            (0, _) if goes_up => 1,
            (0, _) => self.sign_bit() | 1,
            (_, is_positive) if is_positive == goes_up => bits[0] + 1,
            _ => bits[0] - 1,
        }
    }

    fn unary(&self, op: UnaryOp, x: Value) -> Value {
        let unsigned = x.to_bits(self.dtype);
        match (op, x) {
            (_, Value::Real(x)) => Value::Real(functions::real(op, x)),
            (_, Value::Complex(z)) => Value::Complex(functions::complex(op, z)),
            (UnaryOp::Abs, Value::Integer(x)) => Value::Integer(x.abs()),
            (UnaryOp::Negate, Value::Integer(x)) => Value::Integer(-x),
            (UnaryOp::Sign, Value::Integer(x)) => Value::Integer(x.signum()),
            (UnaryOp::Not, Value::Integer(x)) if self.dtype == DType::Bool => Value::Integer(1 - x),
            (UnaryOp::Not, Value::Integer(x)) => Value::Integer(!x),
            (UnaryOp::Popcount, _) => Value::Integer(unsigned.count_ones().into()),
            (UnaryOp::CountLeadingZeros, _) => {
                Value::Integer((unsigned.leading_zeros() - (128 - self.dtype.bits())).into())
            }
            _ => panic!("{} is not defined on integers", op.name()),
        }
    }

    fn binary(&self, op: BinaryOp, a: Value, b: Value) -> Value {
        match (a, b) {
            _ if matches!(op, BinaryOp::Maximum | BinaryOp::Minimum) => {
                extreme(a, b, op == BinaryOp::Maximum)
            }
            (Value::Integer(a), Value::Integer(b)) => Value::Integer(self.integers(op, a, b)),
            (Value::Real(a), Value::Real(b)) => Value::Real(functions::reals(op, a, b)),
            _ => Value::Complex(functions::complexes(op, a.complex(), b.complex())),
        }
    }

    fn integers(&self, op: BinaryOp, a: i128, b: i128) -> i128 {
        use BinaryOp::*;
        let width = self.dtype.bits();
        let unsigned = |x: i128| x.rem_euclid(1 << width);
        let shift = unsigned(b).min(width.into());
        match op {
            Add => a + b,
            Subtract => a - b,
            Multiply => a.wrapping_mul(b),
            Divide => a.checked_div(b).unwrap_or(-1),
            Remainder => a.checked_rem(b).unwrap_or(a),
            Power if b < 0 && a.abs() != 1 => 0,
            Power => (0..64).rev().fold(1_i128, |power, digit| {
                let factor = if b.unsigned_abs() >> digit & 1 == 1 { a } else { 1 };
                power.wrapping_mul(power).wrapping_mul(factor)
            }),
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            ShiftLeft => a << shift,
            ShiftRightLogical => unsigned(a) >> shift,
            ShiftRightArithmetic => (a << (128 - width) >> (128 - width)) >> shift,
            Maximum | Minimum | Atan2 | Complex | NextAfter | Zeta | Polygamma => {
                panic!("{} does not come here", op.name())
            }
        }
    }
}

/// The real type that holds the parts of `dtype` while they are worked on.
fn computed_in(dtype: DType) -> DType {
    dtype.real_part().compute_type()
}

/// Complex numbers are ordered by their real parts, and then by their imaginary ones.
fn order(a: Value, b: Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => Some(a.cmp(&b)),
        _ => (a.complex().re, a.complex().im).partial_cmp(&(b.complex().re, b.complex().im)),
    }
}

fn holds(direction: Direction, order: Option<Ordering>) -> bool {
    match direction {
        Direction::Eq => order.is_some_and(Ordering::is_eq),
        Direction::Ne => !order.is_some_and(Ordering::is_eq),
        Direction::Lt => order.is_some_and(Ordering::is_lt),
        Direction::Le => order.is_some_and(Ordering::is_le),
        Direction::Gt => order.is_some_and(Ordering::is_gt),
        Direction::Ge => order.is_some_and(Ordering::is_ge),
    }
}

/// NaN wins, and among real numbers +0 is above -0.
fn extreme(a: Value, b: Value, largest: bool) -> Value {
    let order = match (a, b) {
        _ if a.complex().is_nan() => return a,
        _ if b.complex().is_nan() => return b,
        (Value::Real(a), Value::Real(b)) => a.total_cmp(&b),
        _ => order(a, b).expect("neither is NaN"),
    };
    if order.is_eq() || order.is_gt() == largest { a } else { b }
}

/// An integer that is ordered as the element is. For floats that is IEEE's total order.
pub(super) fn total_order_key(dtype: DType, bits: Bits) -> i128 {
    let Kind::Float(format) = dtype.kind() else { return Value::of(dtype, bits).integer() };
    let size = (bits & !Bits::from(format.sign_bit())) as i128;
    if size as Bits == bits { size } else { -size - 1 }
}

fn reduce_precision(x: f64, format: FloatFormat, narrow: FloatFormat) -> f64 {
    if !x.is_finite() || x == 0.0 {
        return x;
    }
    let mut x = x;
    if narrow.mantissa_bits < format.mantissa_bits {
        let exponent = libm::ilogb(x).max(1 - format.bias() as i32);
        let last_place = exponent - narrow.mantissa_bits as i32;
        x = libm::scalbn(libm::scalbn(x, -last_place).round_ties_even(), last_place);
    }
    match libm::ilogb(x) {
        _ if narrow.exponent_bits >= format.exponent_bits => x,
        exponent if exponent > narrow.bias() as i32 => f64::INFINITY.copysign(x),
        exponent if exponent <= -(narrow.bias() as i32) => 0.0_f64.copysign(x),
        _ => x,
    }
}
