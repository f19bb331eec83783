//! Instructions on `f32` and `f64`.

use std::hint::select_unpredictable as select;

use plimsoll_ir::op::BinaryOp::*;
use plimsoll_ir::op::Elementwise::{self, Binary, Compare, Unary};
use plimsoll_ir::op::UnaryOp::*;
use plimsoll_ir::op::{Comparison, Direction};
use plimsoll_tensor::DType;

use super::VectorOp;
use crate::isa::Isa;
use crate::math::{self, angle, double, power};
use crate::number::Number;

macro_rules! arithmetic {
    ($isa:ident.$compile:ident, $op:expr, $ty:ty, $bits:ty) => {
        Some(match $op {
            Binary(Add) => lanewise!($isa.$compile, |a: $ty, b: $ty| a + b),
            Binary(Subtract) => lanewise!($isa.$compile, |a: $ty, b: $ty| a - b),
            Binary(Multiply) => lanewise!($isa.$compile, |a: $ty, b: $ty| a * b),
            Binary(Divide) => lanewise!($isa.$compile, 8, S; |a: $ty, b: $ty| a / b),
            Binary(Maximum) => {
                lanewise!($isa.$compile, 3, S, flush; |a: $ty, b: $ty| a.larger(b).flushed(flush))
            }
            Binary(Minimum) => {
                lanewise!($isa.$compile, 3, S, flush; |a: $ty, b: $ty| a.smaller(b).flushed(flush))
            }
            Binary(Complex) => lanewise!($isa.compile_256, |a: $ty, b: $ty| [a, b]),
            // While the quotient's whole part is exact, the rounded quotient gives that or the
            // next, and a fused multiply-add the exact rest. A tiny divisor's rest may be flushed.
            Binary(Remainder) => partial!($isa.compile_256, 16, S; |a: $ty, b: $ty| {
                let whole = (a.abs() / b.abs()).trunc();
                let rest = whole.mul_add(-b.abs(), a.abs());
                let is_exact = (whole < 1.0 / <$ty>::EPSILON)
                    & (b.abs() > <$ty>::MIN_POSITIVE / <$ty>::EPSILON);
                select(is_exact, (rest + select(rest < 0.0, b.abs(), 0.0)).copysign(a), <$ty>::NAN)
            }),
            Unary(Negate) => lanewise!($isa.$compile, |a: $ty| -a),
            Unary(Abs) => lanewise!($isa.$compile, |a: $ty| a.abs()),
            Unary(Sign) => lanewise!($isa.compile_256, 3, S, flush; |a: $ty| {
                let a = a.flushed(flush);
                select(a.abs() > 0.0, <$ty>::copysign(1.0, a), a)
            }),
            Unary(IsFinite) => lanewise!($isa.compile_256, |a: $ty| a.abs() < <$ty>::INFINITY),
            Unary(Floor) => lanewise!($isa.compile_256, |a: $ty| a.floor()),
            Unary(Ceil) => lanewise!($isa.compile_256, |a: $ty| a.ceil()),
            Unary(RoundHalfAway) => lanewise!($isa.compile_256, |a: $ty| a.round()),
            Unary(RoundHalfEven) => lanewise!($isa.compile_256, |a: $ty| a.round_ties_even()),
            Unary(Sqrt) => lanewise!($isa.$compile, 12, S; |a: $ty| a.sqrt()),
            Unary(Rsqrt) => lanewise!($isa.$compile, 20, S; |a: $ty| 1.0 / a.sqrt()),
            Compare(Comparison { direction, total_order: false }) => {
                comparisons!($isa.$compile, direction, $ty)
            }
            // `searchsorted` and sorting's comparators have these. With a negative number's
            // magnitude flipped, the bits are in order as integers.
            Compare(Comparison { direction: direction @ (Direction::Lt | Direction::Le), .. }) => {
                #[inline(always)]
                fn key(bits: $bits) -> $bits {
                    bits ^ (bits >> (<$bits>::BITS - 1) & <$bits>::MAX)
                }
                match direction {
                    Direction::Lt => lanewise!($isa.compile_256, 3, S; |a: $bits, b: $bits| key(a) < key(b)),
                    _ => lanewise!($isa.compile_256, 3, S; |a: $bits, b: $bits| key(a) <= key(b)),
                }
            }
            _ => return None,
        })
    };
}

pub(super) fn single(isa: Isa, op: Elementwise, dtype: DType) -> Option<VectorOp> {
    match dtype {
        DType::F32 => function(isa, op).or_else(|| arithmetic!(isa.compile_vector, op, f32, i32)),
        DType::F64 => {
            double_function(isa, op).or_else(|| arithmetic!(isa.compile_256, op, f64, i64))
        }
        _ => None,
    }
}

/// The rarer functions have only the instruction of `f64`, which `legalise` uses for both.
fn function(isa: Isa, op: Elementwise) -> Option<VectorOp> {
    Some(match op {
        Unary(Exp) => lanewise!(isa.compile, 20, S; |x: f32| math::exp::<S>(x)),
        Unary(Expm1) => {
            lanewise!(isa.compile_vector, 20, S, flush; |x: f32| math::expm1::<S>(x).flushed(flush))
        }
        Unary(Tanh) => lanewise!(isa.compile, 24, S; |x: f32| math::tanh::<S>(x)),
        Unary(Logistic) => lanewise!(isa.compile, 26, S; |x: f32| math::logistic::<S>(x)),
        Unary(Log) => lanewise!(isa.compile, 28, S; |x: f32| math::log::<S>(x)),
        Unary(Log1p) => {
            lanewise!(isa.compile_vector, 36, S, flush; |x: f32| math::log1p::<S>(x).flushed(flush))
        }
        Unary(Erf) => lanewise!(isa.compile_vector, 36, S; |x: f32| math::erf::<S>(x)),
        Unary(Erfc) => lanewise!(isa.compile_256, 70, S; |x: f32| math::erfc::<S>(x)),
        Unary(ErfInv) => partial!(isa.compile_256, 70, S; |x: f32| math::erf_inv::<S>(x)),
        Unary(Sin) => partial!(isa.compile_vector, 20, S; |x: f32| math::sine::<S>(x, 0)),
        Unary(Cos) => partial!(isa.compile_vector, 20, S; |x: f32| math::sine::<S>(x, 1)),
        Binary(Power) => {
            partial!(isa.compile_256, 120, S; |x: f32, y: f32| power::single::<S>(x, y))
        }
        _ => return None,
    })
}

fn double_function(isa: Isa, op: Elementwise) -> Option<VectorOp> {
    Some(match op {
        Unary(Exp) => lanewise!(isa.compile_256, 60, S; |x: f64| double::exp::<S>(x)),
        Unary(Expm1) => {
            lanewise!(isa.compile_256, 60, S, flush; |x: f64| double::expm1::<S>(x).flushed(flush))
        }
        Unary(Tanh) => lanewise!(isa.compile_256, 70, S; |x: f64| double::tanh::<S>(x)),
        Unary(Logistic) => lanewise!(isa.compile_256, 80, S; |x: f64| double::logistic::<S>(x)),
        Unary(Sinh) => partial!(isa.compile_256, 80, S; |x: f64| double::sinh::<S>(x)),
        Unary(Cosh) => partial!(isa.compile_256, 80, S; |x: f64| double::cosh::<S>(x)),
        Unary(Log) => lanewise!(isa.compile_256, 80, S; |x: f64| double::log::<S>(x)),
        Unary(Log1p) => {
            lanewise!(isa.compile_256, 100, S, flush; |x: f64| double::log1p::<S>(x).flushed(flush))
        }
        Unary(Erf) => lanewise!(isa.compile_256, 200, S; |x: f64| double::erf::<S>(x)),
        Unary(Erfc) => lanewise!(isa.compile_256, 170, S; |x: f64| double::erfc::<S>(x)),
        Unary(Sin) => partial!(isa.compile_256, 70, S; |x: f64| angle::sin_cos::<S>(x).0),
        Unary(Cos) => partial!(isa.compile_256, 70, S; |x: f64| angle::sin_cos::<S>(x).1),
        Unary(Tan) => partial!(isa.compile_256, 90, S; |x: f64| {
            let (sin, cos) = angle::sin_cos::<S>(x);
            sin / cos
        }),
        Unary(Asin) => partial!(isa.compile_256, 120, S; |x: f64| {
            angle::atan2::<S>(x, angle::other_leg::<S>(x))
        }),
        Unary(Acos) => partial!(isa.compile_256, 120, S; |x: f64| {
            angle::atan2::<S>(angle::other_leg::<S>(x), x)
        }),
        Unary(Atan) => partial!(isa.compile_256, 80, S; |x: f64| angle::atan2::<S>(x, 1.0)),
        Binary(Atan2) => partial!(isa.compile_256, 90, S; |y: f64, x: f64| angle::atan2::<S>(y, x)),
        Binary(Power) => {
            partial!(isa.compile_256, 250, S; |x: f64, y: f64| power::double::<S>(x, y))
        }
        _ => return None,
    })
}
