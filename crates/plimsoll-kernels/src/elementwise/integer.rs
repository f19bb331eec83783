//! Elementwise ops on integers and booleans. None of them traps.

use plimsoll_ir::op::{BinaryOp::*, Elementwise, Elementwise::*, UnaryOp::*};
use plimsoll_tensor::Bool;

use super::{Function, compare, each, maximum, minimum};
use crate::number::Number;

/// The pattern of the ops that are for floats or complex numbers alone.
#[rustfmt::skip]
macro_rules! inexact {
    () => {
        Unary(
            Ceil | Floor | RoundHalfAway | RoundHalfEven | IsFinite | Real | Imag | Sqrt | Rsqrt
            | Cbrt | Exp | Expm1 | Log | Log1p | Logistic | Sin | Cos | Tan | Tanh | Asin | Acos
            | Atan | Sinh | Cosh | Asinh | Acosh | Atanh | Erf | Erfc | ErfInv | Lgamma | Digamma
            | BesselI1e
        ) | Binary(Atan2 | Complex | NextAfter | Zeta | Polygamma) | ReducePrecision { .. }
    };
}

pub(super) fn of_bool(op: Elementwise) -> Option<Function> {
    Some(match op {
        Unary(Not) => each!(|a: u8| Bool::from(a == 0)),
        Binary(And | Multiply | Minimum) => each!(|a: Bool, b| a.times(b)),
        Binary(Or | Add | Maximum) => each!(|a: Bool, b| a.plus(b)),
        Binary(Xor) => each!(|a: u8, b| Bool::from((a == 0) != (b == 0))),
        Compare(_) => |kernel, inputs, output| compare(kernel, inputs, output, |a: u8| a != 0),
        Unary(Abs | Negate | Sign | Popcount | CountLeadingZeros)
        | Binary(Subtract | Divide | Remainder | Power)
        | Binary(ShiftLeft | ShiftRightArithmetic | ShiftRightLogical)
        | inexact!()
        | Select
        | Clamp
        | Convert(_) => return None,
    })
}

/// The ops whose results depend on whether the type is signed.
macro_rules! signed_ops {
    ($op:expr, $ty:ty, $abs:expr, $sign:expr, $others:expr) => {
        match $op {
            Unary(Abs) => $abs,
            Unary(Sign) => $sign,
            // XLA's answers for a zero divisor: all ones, and the dividend.
            Binary(Divide) => each!(|a: $ty, b| if b == 0 { !0 } else { a.wrapping_div(b) }),
            Binary(Remainder) => each!(|a: $ty, b| if b == 0 { a } else { a.wrapping_rem(b) }),
            Binary(Power) => each!(|a: $ty, b| power(a.into(), b.into()) as $ty),
            Binary(Maximum) => maximum::<$ty>,
            Binary(Minimum) => minimum::<$ty>,
            Compare(_) => |kernel, inputs, output| compare(kernel, inputs, output, |a: $ty| a),
            _ => $others,
        }
    };
}

macro_rules! widths {
    ($($of_signed:ident $signed:ty, $of_unsigned:ident $unsigned:ty, $of_bits:ident;)*) => {$(
        pub(super) fn $of_signed(op: Elementwise) -> Option<Function> {
            let abs: Function = each!(|a: $signed| a.wrapping_abs());
            Some(signed_ops!(op, $signed, abs, each!(|a: $signed| a.signum()), $of_bits(op)?))
        }

        pub(super) fn $of_unsigned(op: Elementwise) -> Option<Function> {
            let abs: Function =
                |_, inputs, output| output.copy_from_slice(&inputs[0][..output.len()]);
            Some(signed_ops!(op, $unsigned, abs, each!(|a: $unsigned| a.min(1)), $of_bits(op)?))
        }

        /// The ops that read bits alike whatever the sign.
        fn $of_bits(op: Elementwise) -> Option<Function> {
            type T = $unsigned;
            const BITS: T = T::BITS as T;
            Some(match op {
                Unary(Negate) => each!(|a: T| a.wrapping_neg()),
                Unary(Not) => each!(|a: T| !a),
                Unary(Popcount) => each!(|a: T| a.count_ones() as T),
                Unary(CountLeadingZeros) => each!(|a: T| a.leading_zeros() as T),
                Binary(Add) => each!(|a: T, b| a.wrapping_add(b)),
                Binary(Subtract) => each!(|a: T, b| a.wrapping_sub(b)),
                Binary(Multiply) => each!(|a: T, b| a.wrapping_mul(b)),
                Binary(op @ (And | Or | Xor)) => of_bytes(op),
                Binary(ShiftLeft) => each!(|a: T, b| if b < BITS { a << b } else { 0 }),
                Binary(ShiftRightLogical) => each!(|a: T, b| if b < BITS { a >> b } else { 0 }),
                Binary(ShiftRightArithmetic) => each!(|a: T, b| a as $signed >> b.min(BITS - 1)),
                // `signed_ops` has taken these.
                Unary(Abs | Sign) | Compare(_) => return None,
                Binary(Divide | Remainder | Power | Maximum | Minimum) => return None,
                inexact!() | Select | Clamp | Convert(_) => return None,
            })
        }
    )*};
}

widths! {
    of_i8 i8, of_u8 u8, of_8_bits;
    of_i16 i16, of_u16 u16, of_16_bits;
    of_i32 i32, of_u32 u32, of_32_bits;
    of_i64 i64, of_u64 u64, of_64_bits;
}

/// `and`, `or` or `xor`, which do not even depend on the width.
fn of_bytes(op: plimsoll_ir::op::BinaryOp) -> Function {
    match op {
        And => each!(|a: u8, b| a & b),
        Or => each!(|a: u8, b| a | b),
        _ => each!(|a: u8, b| a ^ b),
    }
}

/// The low bits of the power, by repeated squaring. A negative exponent truncates towards zero.
#[inline(never)]
fn power(base: i128, exponent: i128) -> u64 {
    if exponent < 0 && base.abs() != 1 {
        return 0;
    }
    let (mut result, mut square, mut bits) = (1_u64, base as u64, exponent.unsigned_abs());
    while bits != 0 {
        if bits & 1 == 1 {
            result = result.wrapping_mul(square);
        }
        (square, bits) = (square.wrapping_mul(square), bits >> 1);
    }
    result
}
