//! Functions of an `f64`, by the methods of those for `f32`, but with Taylor series.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};
use std::hint::select_unpredictable as select;

use crate::isa::Target;

/// 1.5 · 2⁵², which rounds to an integer as [`super::ROUNDER`] does for `f32`. The integer is then
/// the low bits of the sum, in two's complement.
pub(crate) const ROUNDER: f64 = 6_755_399_441_055_744.0;
/// ln 2, as a part whose small multiples are exact and the rest.
const LN_2: [f64; 2] = [0.693_147_180_369_123_816_49, 1.908_214_929_270_587_7e-10];

/// 1/13! down to 1/2!.
const EXP_TERMS: [f64; 12] = {
    let (mut terms, mut index) = ([0.5; 12], 11);
    while index > 0 {
        index -= 1;
        terms[index] = terms[index + 1] / (13 - index) as f64;
    }
    terms
};

/// 2/21, 2/19, down to 2/3.
const LOG_TERMS: [f64; 10] = {
    let (mut terms, mut index) = ([0.0; 10], 0);
    while index < 10 {
        terms[index] = 2.0 / (21 - 2 * index) as f64;
        index += 1;
    }
    terms
};

#[inline(always)]
fn fma<S: Target>(a: f64, b: f64, c: f64) -> f64 {
    if S::HAS_FMA { a.mul_add(b, c) } else { a * b + c }
}

/// The highest power's coefficient comes first.
#[inline(always)]
pub(crate) fn polynomial<S: Target, const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let (mut sum, mut index) = (coefficients[0], 1);
    while index < N {
        sum = fma::<S>(sum, x, coefficients[index]);
        index += 1;
    }
    sum
}

/// 2ⁿ, for a whole `n` within the normal range.
#[inline(always)]
fn power_of_two(n: f64) -> f64 {
    f64::from_bits((n + (ROUNDER + 1023.0)).to_bits() << 52)
}

/// `(n, p)` such that `exp(x) = 2ⁿ (1 + p)`.
#[inline(always)]
fn split_exp<S: Target>(x: f64) -> (f64, f64) {
    let n = fma::<S>(x, LOG2_E, ROUNDER) - ROUNDER;
    let r = fma::<S>(n, -LN_2[1], fma::<S>(n, -LN_2[0], x));
    (n, fma::<S>(polynomial::<S, 12>(r, EXP_TERMS), r * r, r))
}

#[inline(always)]
pub(crate) fn exp<S: Target>(x: f64) -> f64 {
    let raised = if x < -746.0 { -746.0 } else { x };
    let (n, p) = split_exp::<S>(if raised > 710.0 { 710.0 } else { raised });
    let half = fma::<S>(n, 0.5, ROUNDER) - ROUNDER;
    fma::<S>(p, power_of_two(half), power_of_two(half))
        * select(x < -746.0, 0.0, power_of_two(n - half))
}

#[inline(always)]
pub(crate) fn tanh<S: Target>(x: f64) -> f64 {
    let doubled = 2.0 * x.abs();
    let (n, p) = split_exp::<S>(if doubled > 40.0 { 40.0 } else { doubled });
    let scale = power_of_two(n);
    (fma::<S>(scale, p, scale - 1.0) / fma::<S>(scale, p, scale + 1.0)).copysign(x)
}

#[inline(always)]
pub(crate) fn log<S: Target>(x: f64) -> f64 {
    let is_tiny = x < f64::MIN_POSITIVE;
    let x = x * select(is_tiny, power_of_two(54.0), 1.0);
    let bits = x.to_bits();
    let biased = bits.wrapping_add(1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let m = f64::from_bits(bits.wrapping_sub(biased.wrapping_sub(1023) << 52)) - 1.0;
    let n = f64::from_bits(ROUNDER.to_bits() | biased) - ROUNDER - select(is_tiny, 1077.0, 1023.0);
    // log(1 + m) = 2 atanh(s), and 2s = m - sm.
    let s = m / (2.0 + m);
    let correction = s * (m - s * s * polynomial::<S, 10>(s * s, LOG_TERMS));
    let finite = fma::<S>(n, LN_2[0], m - (correction - n * LN_2[1]));
    let edge = select(x == 0.0, f64::NEG_INFINITY, select(x < 0.0, f64::NAN, x));
    select((x > 0.0) & (x < f64::INFINITY), finite, edge)
}
