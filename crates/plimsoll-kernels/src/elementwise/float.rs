//! Elementwise ops on real floats. Halves are computed in `f32`, and rounded after each op.

use plimsoll_ir::op::{BinaryOp::*, Elementwise, Elementwise::*, UnaryOp::*};
use plimsoll_tensor::{Bool, DType};

use super::float_bits::{next_after, reduce_precision};
use super::{
    ElementKernel, Function, binary, compare, convert, each, maximum, minimum, special, unary,
};
use crate::flush::Flush;
use crate::number::Number;

/// Turns the bits of a float into a signed integer with IEEE's total order. A negative float's
/// magnitude counts downwards, so its bits, but for the sign, are flipped.
macro_rules! total_order {
    ($signed:ty) => {
        |kernel, inputs, output| {
            let key = |a: $signed| a ^ (a >> (<$signed>::BITS - 1) & <$signed>::MAX);
            compare(kernel, inputs, output, key);
        }
    };
}

macro_rules! floats {
    ($($name:ident: $rust:ty, $signed:ty, $erf_inv:path;)*) => {$(
        pub(super) fn $name(op: Elementwise) -> Option<Function> {
            type T = $rust;
            /// A library function of this precision.
            macro_rules! own {
                ($function:expr) => {
                    |_, inputs, output| of_one::<T, T>(inputs, output, $function)
                };
            }
            /// One of `f64`, which for `f32` gives a result that is all but correctly rounded.
            macro_rules! double {
                ($function:expr) => {
                    |_, inputs, output| of_one::<T, f64>(inputs, output, $function)
                };
            }
            Some(match op {
                Unary(Abs) => each!(|a: T| a.abs()),
                Unary(Negate) => each!(|a: T| -a),
                Unary(IsFinite) => each!(|a: T| Bool::from(a.is_finite())),
                Unary(Real) => {
                    |_, inputs, output| output.copy_from_slice(&inputs[0][..output.len()])
                }
                Unary(Imag) => |_, _, output| output.fill(0),
                Unary(Sqrt) => each!(|a: T| a.sqrt()),
                Unary(Sign) => |_, inputs, output| {
                    let flush = Flush::new();
                    let sign = |a: T| if a == 0.0 { a } else { a.signum() };
                    unary(inputs, output, |a: T| sign(a.flushed(flush)));
                },
                Unary(Ceil) => own!(T::ceil),
                Unary(Floor) => own!(T::floor),
                Unary(RoundHalfAway) => own!(T::round),
                Unary(RoundHalfEven) => own!(T::round_ties_even),
                Unary(Exp) => own!(T::exp),
                Unary(Log) => own!(T::ln),
                Unary(Sin) => own!(T::sin),
                Unary(Cos) => own!(T::cos),
                Unary(ErfInv) => own!($erf_inv),
                Unary(Rsqrt) => double!(|x| x.sqrt().recip()),
                Unary(Cbrt) => double!(libm::cbrt),
                Unary(Expm1) => double!(f64::exp_m1),
                Unary(Log1p) => double!(f64::ln_1p),
                Unary(Logistic) => double!(special::logistic),
                Unary(Tan) => double!(f64::tan),
                Unary(Tanh) => double!(f64::tanh),
                Unary(Asin) => double!(f64::asin),
                Unary(Acos) => double!(f64::acos),
                Unary(Atan) => double!(f64::atan),
                Unary(Sinh) => double!(f64::sinh),
                Unary(Cosh) => double!(f64::cosh),
                Unary(Asinh) => double!(libm::asinh),
                Unary(Acosh) => double!(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
                Unary(Atanh) => double!(libm::atanh),
                Unary(Erf) => double!(libm::erf),
                Unary(Erfc) => double!(libm::erfc),
                Unary(Lgamma) => double!(libm::lgamma),
                Unary(Digamma) => double!(special::digamma),
                Unary(BesselI1e) => double!(special::bessel_i1e),
                Binary(Add) => each!(|a: T, b| a + b),
                Binary(Subtract) => each!(|a: T, b| a - b),
                Binary(Multiply) => each!(|a: T, b| a * b),
                Binary(Divide) => each!(|a: T, b| a / b),
                Binary(Maximum) => maximum::<T>,
                Binary(Minimum) => minimum::<T>,
                Binary(Complex) => each!(|a: T, b| [a, b]),
                Binary(Remainder) => {
                    |_, inputs, output| of_two::<T, T>(inputs, output, |a, b| a % b)
                }
                Binary(Power) => |_, inputs, output| of_two::<T, T>(inputs, output, T::powf),
                Binary(Atan2) => |_, inputs, output| of_two::<T, T>(inputs, output, T::atan2),
                Binary(Zeta) => |_, inputs, output| of_two::<T, f64>(inputs, output, special::zeta),
                Binary(Polygamma) => {
                    |_, inputs, output| of_two::<T, f64>(inputs, output, special::polygamma)
                }
                Binary(NextAfter) => next_after,
                ReducePrecision { .. } => reduce_precision,
                Compare(how) if how.total_order => total_order!($signed),
                Compare(_) => |kernel, inputs, output| compare(kernel, inputs, output, |a: T| a),
                Unary(Not | Popcount | CountLeadingZeros)
                | Binary(And | Or | Xor | ShiftLeft | ShiftRightArithmetic | ShiftRightLogical)
                | Select | Clamp | Convert(_) => return None,
            })
        }
    )*};
}

floats! {
    of_f32: f32, i32, special::erf_inv_single;
    of_f64: f64, i64, special::erf_inv;
}

/// Applies a library function of `W`, which sees no subnormal if the thread flushes them.
#[inline(never)]
fn of_one<T: Number, W: Number>(inputs: &[&[u8]], output: &mut [u8], function: fn(W) -> W) {
    let flush = Flush::new();
    unary(inputs, output, |a: T| function(a.flushed(flush).to()).flushed(flush).to::<T>());
}

#[inline(never)]
fn of_two<T: Number, W: Number>(inputs: &[&[u8]], output: &mut [u8], function: fn(W, W) -> W) {
    let flush = Flush::new();
    let wide = |a: T| a.flushed(flush).to();
    binary(inputs, output, |a: T, b| function(wide(a), wide(b)).flushed(flush).to::<T>());
}

pub(super) fn of_half(op: Elementwise) -> Option<Function> {
    Some(match op {
        // These are defined on the bits, which a trip through `f32` could change for a NaN.
        Binary(NextAfter) => next_after,
        ReducePrecision { .. } => reduce_precision,
        Compare(how) if how.total_order => total_order!(i16),
        Unary(Negate) => each!(|a: u16| a ^ 0x8000),
        Unary(Abs) => each!(|a: u16| a & 0x7FFF),
        _ => return of_f32(op).and(Some(through_f32)),
    })
}

/// Widens a tile of each operand, runs the op of `f32`, and rounds the result if it is a float.
fn through_f32(kernel: &ElementKernel, inputs: &[&[u8]], output: &mut [u8]) {
    const TILE: usize = 64;
    let ElementKernel { op, dtype, .. } = *kernel;
    let wide_kernel = ElementKernel::find(op, DType::F32).expect("`of_half` found it");
    let is_predicate = op.result_dtype(dtype).is_ok_and(|result| result == DType::Bool);
    let width = if is_predicate { 1 } else { dtype.width() };
    let (mut operands, mut result) = ([[0.0_f32; TILE]; 2], [0.0_f32; TILE]);
    for (tile, output) in output.chunks_mut(TILE * width).enumerate() {
        let len = output.len() / width;
        for (wide, input) in operands.iter_mut().zip(inputs) {
            let wide = bytemuck::cast_slice_mut(&mut wide[..len]);
            convert(dtype, &input[dtype.width() * TILE * tile..], DType::F32, wide);
        }
        let wide = operands.each_ref().map(|wide| bytemuck::cast_slice(&wide[..len]));
        if is_predicate {
            wide_kernel.run(&wide, output);
        } else {
            let result = bytemuck::cast_slice_mut(&mut result[..len]);
            wide_kernel.run(&wide, result);
            convert(DType::F32, result, dtype, output);
        }
    }
}
