//! The circular functions of an `f64`, and their inverses.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};
use std::hint::select_unpredictable as select;

use super::double::{ROUNDER, fma, polynomial, taylor};
use crate::isa::Target;

/// π/2 as a sum, to 160 bits.
const HALF_PI: [f64; 3] = [FRAC_PI_2, 6.123_233_995_736_766e-17, -1.497_384_904_859_169_8e-33];

/// The sine and the cosine, as [`super::sine`] finds them. Declines from 2³⁰.
#[inline(always)]
pub(crate) fn sin_cos<S: Target>(x: f64) -> (f64, f64) {
    let size = select(x.abs() < 1_073_741_824.0, x.abs(), f64::NAN);
    let shifted = fma::<S>(size, FRAC_2_PI, ROUNDER);
    let turns = shifted - ROUNDER;
    let r = fma::<S>(turns, -HALF_PI[0], size);
    let r = fma::<S>(turns, -HALF_PI[2], fma::<S>(turns, -HALF_PI[1], r));
    let z = r * r;
    let odd = fma::<S>(polynomial::<S, 8>(z, const { taylor(3, 2, -1.0) }), -z * r, r);
    let even = fma::<S>(polynomial::<S, 8>(z, const { taylor(2, 2, -1.0) }), -z, 1.0);
    let quadrant = shifted.to_bits();
    let signed = |value: f64, sign: u64| f64::from_bits(value.to_bits() ^ sign & 1 << 63);
    (
        signed(select(quadrant & 1 == 0, odd, even), quadrant << 62 ^ x.to_bits()),
        signed(select(quadrant & 1 == 0, even, odd), quadrant.wrapping_add(1) << 62),
    )
}

/// The angle of the point `(x, y)`. Declines where `|x| + |y|` is not finite, or nearly subnormal.
///
/// Reflections bring the point into the first octant, and a turn by π/4 brings its tangent within
/// ±½, so that one division serves. Undoing those adds a multiple of π/4, and may flip the sign.
#[inline(always)]
pub(crate) fn atan2<S: Target>(y: f64, x: f64) -> f64 {
    // A Chebyshev fit of `(atan(t) / t - 1) / t²` in `t²`, up to ¼.
    #[rustfmt::skip]
    const FIT: [f64; 13] = [
        -0.009215792047089858, 0.025006503566489507, -0.03806653672057366, 0.04628024868570153,
        -0.05240099507994713, 0.05879578429582425, -0.06666435677235948, 0.07692294712540285,
        -0.09090908620322523, 0.11111111100917376, -0.14285714285599188, 0.19999999999999488,
        -0.3333333333333333,
    ];
    let (is_steep, is_left) = (y.abs() > x.abs(), x.is_sign_negative());
    let (less, more) = (select(is_steep, x.abs(), y.abs()), select(is_steep, y.abs(), x.abs()));
    let is_turned = 2.0 * less > more;
    let run = select(is_turned, less + more, select(more == 0.0, 1.0, more));
    let t = select(is_turned, less - more, less) / run;
    let rest = fma::<S>(polynomial::<S, 13>(t * t, FIT), t * t * t, t);
    let rest = select(is_steep ^ is_left, -rest, rest);
    let turns = select(is_turned, 0.5, select(is_steep, 1.0, 0.0));
    let turns = select(is_left, 2.0 - turns, turns);
    let angle = fma::<S>(turns, HALF_PI[0], fma::<S>(turns, HALF_PI[1], rest));
    // Among the least numbers a difference is subnormal, and may be flushed.
    let is_in_range = (less + more < f64::INFINITY) & !(is_turned & (more < 1e-290));
    select(is_in_range, angle.copysign(y), f64::NAN)
}

/// `√(1 - x²)`: the cosine of the angle whose sine is `x`, or the other way round.
#[inline(always)]
pub(crate) fn other_leg<S: Target>(x: f64) -> f64 {
    fma::<S>(-x, x, 1.0).sqrt()
}
