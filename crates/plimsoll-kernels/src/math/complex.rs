//! Functions of a complex number in double precision, each accurate in both parts. They decline
//! what is not finite, and sizes whose squares are near the ends of the range.

use std::hint::select_unpredictable as select;

use super::angle::{atan2, sin_cos};
use super::double::{self, fma};
use crate::isa::Target;

/// The real part, and then the imaginary one.
pub(crate) type Parts = [f64; 2];

/// Smith's method, which gives the general kernel's bits wherever those are not NaN.
#[inline(always)]
pub(crate) fn divide([a, b]: Parts, [c, d]: Parts) -> Parts {
    let is_flat = c.abs() >= d.abs();
    let (more, less) = (select(is_flat, c, d), select(is_flat, d, c));
    let ratio = less / more;
    let re = select(is_flat, a, b) + select(is_flat, b, a) * ratio;
    let im = select(is_flat, b - a * ratio, b * ratio - a);
    [re / (more + less * ratio), im / (more + less * ratio)]
}

/// `square` itself, or NaN if a part of it may have overflowed or lost digits to underflow.
#[inline(always)]
fn within_range(square: f64) -> f64 {
    select((square > 1e-280) & (square < 1e280), square, f64::NAN)
}

#[inline(always)]
pub(crate) fn abs<S: Target>([re, im]: Parts) -> f64 {
    select((re == 0.0) & (im == 0.0), 0.0, within_range(fma::<S>(re, re, im * im)).sqrt())
}

/// Declines zero too.
#[inline(always)]
pub(crate) fn sqrt<S: Target>([re, im]: Parts) -> Parts {
    let larger = (0.5 * (re.abs() + abs::<S>([re, im]))).sqrt();
    let smaller = im / (2.0 * larger);
    [select(re >= 0.0, larger, smaller.abs()), select(re >= 0.0, smaller, larger.copysign(im))]
}

#[inline(always)]
pub(crate) fn exp<S: Target>([re, im]: Parts) -> Parts {
    let (sin, cos) = sin_cos::<S>(im);
    let size = select(re < 700.0, double::exp::<S>(re), f64::NAN);
    [size * cos, size * sin]
}

/// Declines zero too. Near the unit circle the real part is all cancellation, so what rounding
/// the squared size loses is put back.
#[inline(always)]
pub(crate) fn log<S: Target>([re, im]: Parts) -> Parts {
    let is_flat = re.abs() >= im.abs();
    let (more, less) = (select(is_flat, re, im), select(is_flat, im, re));
    let square = within_range(more * more + less * less);
    let lost = fma::<S>(more, more, -(more * more)) + fma::<S>(less, less, -(less * less));
    let lost = (more * more - square) + less * less + lost;
    [0.5 * (double::log::<S>(square) + lost / square), atan2::<S>(im, re)]
}
