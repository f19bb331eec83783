//! `xʸ`, as `exp(y log |x|)`.
//!
//! The exponential magnifies the logarithm's error by as much as its operand, which may be in the
//! hundreds. So the logarithm is taken in more precision than the result has: in `f64` for an
//! `f32`, and as a sum of two `f64` for an `f64`. A power that the type can hold is then exact.

use std::f64::consts::{self, LOG2_E};
use std::hint::select_unpredictable as select;

use super::double::{LN_2, ROUNDER, atanh_terms, fma, polynomial, power_of_two, split_log, taylor};
use crate::isa::Target;

/// Gives `$size`, which is `|x|ʸ`, the sign of `xʸ`. A negative `x` has only whole powers.
macro_rules! signed {
    ($size:expr, $x:ident, $y:ident, $ty:ty) => {{
        let (size, is_whole) = ($size, $y.trunc() == $y);
        let is_odd = is_whole & ((0.5 * $y).trunc() != 0.5 * $y);
        select(($x < 0.0) & !is_whole, <$ty>::NAN, select(is_odd, size.copysign($x), size))
    }};
}

/// Declines an `x` that is not finite, `0⁰` and `1^∞`.
#[inline(always)]
pub(crate) fn single<S: Target>(x: f32, y: f32) -> f32 {
    let size = f64::from(x.abs());
    let (n, m) = split_log(size);
    let s = m / (2.0 + m);
    let log = fma::<S>(n, consts::LN_2, s * polynomial::<S, 7>(s * s, const { atanh_terms(1) }));
    let t = f64::from(y) * select(size == 0.0, f64::NEG_INFINITY, log);
    // Far beyond the range of `f32`, and well within that of `f64`.
    let t = if t < -200.0 { -200.0 } else { t };
    let t = if t > 200.0 { 200.0 } else { t };
    let n = fma::<S>(t, LOG2_E, ROUNDER) - ROUNDER;
    let exp = polynomial::<S, 9>(fma::<S>(n, -consts::LN_2, t), const { taylor(0, 1, 1.0) });
    signed!(select(x.abs() < f32::INFINITY, (exp * power_of_two(n)) as f32, f32::NAN), x, y, f32)
}

/// Declines unless `x` and the result are normal numbers, but for a positive power of zero.
#[inline(always)]
pub(crate) fn double<S: Target>(x: f64, y: f64) -> f64 {
    let [log, log_low] = long_log::<S>(x.abs());
    let t = y * log;
    let n = fma::<S>(t, LOG2_E, ROUNDER) - ROUNDER;
    let low = fma::<S>(n, -LN_2[1], fma::<S>(y, log_low, fma::<S>(y, log, -t)));
    let [r, r_low] = long_sum(fma::<S>(n, -LN_2[0], t), low);
    let [head, head_low] = long_sum(1.0, r);
    let curve = polynomial::<S, 13>(r, const { taylor(2, 1, 1.0) });
    let exp = head + fma::<S>(curve, r * r, fma::<S>(r_low, head, head_low));
    let is_usual = (t.abs() < 708.0) & (x.abs() >= f64::MIN_POSITIVE) & (x.abs() < f64::INFINITY);
    let otherwise = select((x == 0.0) & (y > 0.0), 0.0, f64::NAN);
    signed!(select(is_usual, exp * power_of_two(n), otherwise), x, y, f64)
}

/// `a + b`, and what rounding that lost. `a` must be zero, or the larger in size.
#[inline(always)]
fn long_sum(a: f64, b: f64) -> [f64; 2] {
    [a + b, (a - (a + b)) + b]
}

/// The product of two sums, as a sum.
#[inline(always)]
fn long_product<S: Target>([a, a_low]: [f64; 2], [b, b_low]: [f64; 2]) -> [f64; 2] {
    [a * b, fma::<S>(a, b_low, fma::<S>(a_low, b, fma::<S>(a, b, -(a * b))))]
}

/// `log x` to about 64 bits, as `n ln 2 + 2s + s³ (⅔ + ⅖ s² + …)` with `s = m / (2 + m)`.
#[inline(always)]
fn long_log<S: Target>(x: f64) -> [f64; 2] {
    const TWO_THIRDS: [f64; 2] = [2.0 / 3.0, 3.700_743_415_417_188e-17];
    let (n, m) = split_log(x);
    let [divisor, divisor_low] = long_sum(2.0, m);
    let inverse = 1.0 / divisor;
    let s = m * inverse;
    let s = [s, fma::<S>(-s, divisor_low, fma::<S>(-s, divisor, m)) * inverse];
    let square = long_product::<S>(s, s);
    let tail = square[0] * polynomial::<S, 11>(square[0], const { atanh_terms(5) });
    let [factor, factor_low] = long_sum(TWO_THIRDS[0], tail);
    let cube = long_product::<S>(square, s);
    let [curve, curve_low] = long_product::<S>(cube, [factor, factor_low + TWO_THIRDS[1]]);
    let [near, near_low] = long_sum(2.0 * s[0], curve);
    let [log, log_low] = long_sum(n * LN_2[0], near);
    [log, fma::<S>(n, LN_2[1], log_low + (near_low + fma::<S>(2.0, s[1], curve_low)))]
}
