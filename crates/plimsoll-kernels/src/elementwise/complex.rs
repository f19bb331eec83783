//! Elementwise ops on complex numbers. Their functions are computed in double precision.

use plimsoll_ir::op::{BinaryOp::*, Elementwise, Elementwise::*, UnaryOp::*};
use plimsoll_tensor::{Complex32, Complex64};

use super::complex_functions::{self as functions, from_rotated, rotated};
use super::{Function, binary, compare, each, maximum, minimum, unary};
use crate::flush::Flush;
use crate::number::Number;

macro_rules! complexes {
    ($($name:ident: $rust:ty;)*) => {$(
        pub(super) fn $name(op: Elementwise) -> Option<Function> {
            type T = $rust;
            macro_rules! function {
                ($function:expr) => { |_, inputs, output| of_one::<T>(inputs, output, $function) };
            }
            Some(match op {
                Unary(Abs) => |_, inputs, output| {
                    let flush = Flush::new();
                    unary(inputs, output, |a: T| a.flushed(flush).norm().flushed(flush));
                },
                Unary(Negate) => each!(|a: T| -a),
                Unary(Real) => each!(|a: T| a.re),
                Unary(Imag) => each!(|a: T| a.im),
                Unary(Sign) => function!(functions::sign),
                Unary(Sqrt) => function!(functions::sqrt),
                Unary(Rsqrt) => function!(functions::rsqrt),
                Unary(Cbrt) => function!(|z| Complex64::from_polar(z.norm().cbrt(), z.arg() / 3.0)),
                Unary(Exp) => function!(functions::exp),
                Unary(Expm1) => function!(functions::expm1),
                Unary(Log) => function!(functions::log),
                Unary(Log1p) => function!(functions::log1p),
                Unary(Logistic) => {
                    function!(|z| functions::divide(Complex64::ONE, functions::exp(-z) + 1.0))
                }
                Unary(Sinh) => function!(functions::sinh),
                Unary(Cosh) => function!(functions::cosh),
                Unary(Tanh) => function!(functions::tanh),
                Unary(Sin) => function!(|z| from_rotated(functions::sinh(rotated(z)))),
                Unary(Cos) => function!(|z| functions::cosh(rotated(z))),
                Unary(Tan) => function!(|z| from_rotated(functions::tanh(rotated(z)))),
                Unary(Asin) => function!(functions::asin),
                Unary(Acos) => function!(functions::acos),
                Unary(Atan) => function!(|z| from_rotated(functions::atanh(rotated(z)))),
                Unary(Asinh) => function!(|z| from_rotated(functions::asin(rotated(z)))),
                Unary(Acosh) => function!(functions::acosh),
                Unary(Atanh) => function!(functions::atanh),
                Binary(Add) => each!(|a: T, b| a + b),
                Binary(Subtract) => each!(|a: T, b| a - b),
                Binary(Multiply) => each!(|a: T, b| a * b),
                Binary(Maximum) => maximum::<T>,
                Binary(Minimum) => minimum::<T>,
                Binary(Divide) => {
                    |_, inputs, output| of_two::<T>(inputs, output, functions::divide)
                }
                Binary(Power) => |_, inputs, output| of_two::<T>(inputs, output, functions::power),
                Binary(Atan2) => |_, inputs, output| of_two::<T>(inputs, output, functions::atan2),
                Compare(_) => {
                    |kernel, inputs, output| compare(kernel, inputs, output, |a: T| (a.re, a.im))
                }
                Unary(Not | Popcount | CountLeadingZeros | Ceil | Floor | RoundHalfAway)
                | Unary(RoundHalfEven | IsFinite | Erf | Erfc | ErfInv)
                | Unary(Lgamma | Digamma | BesselI1e)
                | Binary(Remainder | And | Or | Xor | ShiftLeft | ShiftRightArithmetic)
                | Binary(ShiftRightLogical | Complex | NextAfter | Zeta | Polygamma)
                | ReducePrecision { .. } | Select | Clamp | Convert(_) => return None,
            })
        }
    )*};
}

complexes! {
    of_c64: Complex32;
    of_c128: Complex64;
}

#[inline(never)]
fn of_one<T: Number>(inputs: &[&[u8]], output: &mut [u8], function: fn(Complex64) -> Complex64) {
    let flush = Flush::new();
    unary(inputs, output, |a: T| function(a.flushed(flush).to()).flushed(flush).to::<T>());
}

#[inline(never)]
fn of_two<T: Number>(
    inputs: &[&[u8]],
    output: &mut [u8],
    function: fn(Complex64, Complex64) -> Complex64,
) {
    let flush = Flush::new();
    let wide = |a: T| a.flushed(flush).to();
    binary(inputs, output, |a: T, b| function(wide(a), wide(b)).flushed(flush).to::<T>());
}
