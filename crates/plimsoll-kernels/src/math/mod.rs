//! Functions of one float with no branches, so that a loop over them compiles to vector code.
//!
//! Each is within 3 units in the last place over all of `f32`, which the executor's tests sample.
//! The polynomials for `exp`, `log`, `sin` and `cos` have Cephes' coefficients, and those for
//! `erf` Norbert Juffa's.
//!
//! A function that is said to *decline* some operands gives NaN for them, and a fused loop then
//! asks the general kernel. So huge angles, infinities and the like cost the usual lanes nothing,
//! and get the C library's answers. Such functions need a target with FMA.
#![allow(clippy::excessive_precision, reason = "coefficients are quoted as published")]

pub(crate) mod angle;
pub(crate) mod complex;
pub(crate) mod double;
mod half;
pub(crate) mod power;

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, LOG2_E};
use std::hint::select_unpredictable as select;

pub(crate) use self::half::{nearest_bf16, round_to_bf16, round_to_f16, widen_bf16, widen_f16};
use crate::isa::Target;

/// 1.5 · 2²³. Floats of this size are one apart, so adding it to a smaller number rounds that to an
/// integer, which is then in the low bits of the sum.
const ROUNDER: f32 = 12_582_912.0;
/// ln 2, as a part whose small multiples are exact and the rest.
const LN_2: [f32; 2] = [0.693_359_375, -2.121_944_4e-4];

#[inline(always)]
fn fma<S: Target>(a: f32, b: f32, c: f32) -> f32 {
    if S::HAS_FMA { a.mul_add(b, c) } else { a * b + c }
}

/// The highest power's coefficient comes first.
#[inline(always)]
fn polynomial<S: Target, const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
    let mut sum = coefficients[0];
    let mut index = 1;
    while index < N {
        sum = fma::<S>(sum, x, coefficients[index]);
        index += 1;
    }
    sum
}

/// Keeps a NaN.
#[inline(always)]
fn clamp(x: f32, low: f32, high: f32) -> f32 {
    let x = if x < low { low } else { x };
    if x > high { high } else { x }
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits((exponent.wrapping_add(127) as u32) << 23)
}

/// `(n, p)` such that `exp(x) = 2ⁿ (1 + p)`. With `n` the integer nearest to `x / ln 2`, the rest
/// `r = x - n ln 2` is within ±0.35, where a short polynomial gives `p = exp(r) - 1`.
#[inline(always)]
fn split_exp<S: Target>(x: f32) -> (i32, f32) {
    let shifted = fma::<S>(x, LOG2_E, ROUNDER);
    let n = shifted - ROUNDER;
    let r = fma::<S>(n, -LN_2[1], fma::<S>(n, -LN_2[0], x));
    let terms =
        [1.98756915e-4, 1.3981999507e-3, 8.3334519073e-3, 4.1665795894e-2, 0.16666665459, 0.5];
    let p = fma::<S>(polynomial::<S, 6>(r, terms), r * r, r);
    (shifted.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32, p)
}

#[inline(always)]
pub(crate) fn exp<S: Target>(x: f32) -> f32 {
    let (n, p) = split_exp::<S>(clamp(x, -104.0, 89.0));
    // In two factors, since 2ⁿ itself may be out of range. A masked logit is so far below zero
    // that its result is chosen, which spares the CPU a slow underflow.
    let half = power_of_two(n >> 1);
    fma::<S>(p, half, half) * select(x < -104.0, 0.0, power_of_two(n.wrapping_sub(n >> 1)))
}

#[inline(always)]
pub(crate) fn expm1<S: Target>(x: f32) -> f32 {
    let (n, p) = split_exp::<S>(clamp(x, -20.0, 89.0));
    let half = power_of_two(n.wrapping_sub(1));
    select(x.abs() < 1e-8, x, 2.0 * fma::<S>(half, p, half - 0.5))
}

/// `(e²ˣ - 1) / (e²ˣ + 1)`, with the 1 taken from 2ⁿ, which is exact, so that nothing cancels.
#[inline(always)]
pub(crate) fn tanh<S: Target>(x: f32) -> f32 {
    let doubled = 2.0 * x.abs();
    let (n, p) = split_exp::<S>(if doubled > 20.0 { 20.0 } else { doubled });
    let scale = power_of_two(n);
    (fma::<S>(scale, p, scale - 1.0) / fma::<S>(scale, p, scale + 1.0)).copysign(x)
}

#[inline(always)]
pub(crate) fn logistic<S: Target>(x: f32) -> f32 {
    let small = exp::<S>(-x.abs());
    select(x < 0.0, small, 1.0) / (1.0 + small)
}

/// With `x = 2ⁿ (1 + m)` and `1 + m` between √½ and √2, it is `n ln 2` plus a polynomial in `m`. A
/// subnormal `x` is first scaled by 2²³. If the thread flushes it, that gives zero. The tests at
/// the end must be of the scaled `x`, since the compiler may turn them into tests of its bits.
#[inline(always)]
pub(crate) fn log<S: Target>(x: f32) -> f32 {
    let is_tiny = x < f32::MIN_POSITIVE;
    let x = x * select(is_tiny, 8_388_608.0, 1.0);
    let bits = x.to_bits();
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i32 >> 23;
    let m = f32::from_bits(bits.wrapping_sub((exponent << 23) as u32)) - 1.0;
    let n = exponent as f32 - select(is_tiny, 23.0, 0.0);
    let terms = [
        7.0376836292e-2,
        -1.151461031e-1,
        1.167699874e-1,
        -1.2420140846e-1,
        1.4249322787e-1,
        -1.6668057665e-1,
        2.0000714765e-1,
        -2.4999993993e-1,
        3.3333331174e-1,
    ];
    let curve = fma::<S>(polynomial::<S, 9>(m, terms), m, -0.5);
    let finite = fma::<S>(n, LN_2[0], m + fma::<S>(curve, m * m, n * LN_2[1]));
    let edge = select(x == 0.0, f32::NEG_INFINITY, select(x < 0.0, f32::NAN, x));
    select((x > 0.0) & (x < f32::INFINITY), finite, edge)
}

/// `log(1 + x)`, corrected to first order for what rounding `1 + x` lost.
#[inline(always)]
pub(crate) fn log1p<S: Target>(x: f32) -> f32 {
    let sum = 1.0 + x;
    let lost = (x - (sum - 1.0)) / sum;
    select(sum == 1.0, x, log::<S>(sum) + select(lost.is_nan(), 0.0, lost))
}

/// `sin(x)`, or with `quarter_turns` of 1 `cos(x)`. Whole quarter turns are taken from `|x|`. Their
/// count picks the polynomial, sine's or cosine's, by its low bit, and the sign by the next.
///
/// Declines from 2¹⁸, where an `f32` counts the turns too roughly.
#[inline(always)]
pub(crate) fn sine<S: Target>(x: f32, quarter_turns: u32) -> f32 {
    const HALF_PI: [f32; 3] = [FRAC_PI_2, -4.371_138_8e-8, -1.715_124_5e-15];
    let shifted = fma::<S>(x.abs(), FRAC_2_PI, ROUNDER);
    let turns = shifted - ROUNDER;
    let r = fma::<S>(turns, -HALF_PI[0], x.abs());
    let r = fma::<S>(turns, -HALF_PI[2], fma::<S>(turns, -HALF_PI[1], r));
    let z = r * r;
    let odd = polynomial::<S, 3>(z, [-1.9515295891e-4, 8.3321608736e-3, -1.6666654611e-1]);
    let even = [2.443315711809948e-5, -1.388731625493765e-3, 4.166664568298827e-2, -0.5, 1.0];
    let quadrant = shifted.to_bits().wrapping_add(quarter_turns);
    let value = select(quadrant & 1 == 0, r * fma::<S>(odd, z, 1.0), polynomial::<S, 5>(z, even));
    let sign = quadrant << 30 ^ if quarter_turns == 0 { x.to_bits() } else { 0 };
    select(x.abs() < 262_144.0, f32::from_bits(value.to_bits() ^ sign & 1 << 31), f32::NAN)
}

/// Giles's polynomials ("Approximating the erfinv function", 2010). XLA uses them too, so JAX's
/// normal samples come out the same.
#[rustfmt::skip]
pub(crate) const ERF_INV_TERMS: [[f32; 9]; 2] = [
    [
        2.81022636e-08, 3.43273939e-07, -3.5233877e-06, -4.39150654e-06, 0.00021858087,
        -0.00125372503, -0.00417768164, 0.246640727, 1.50140941,
    ],
    [
        -0.000200214257, 0.000100950558, 0.00134934322, -0.00367342844, 0.00573950773,
        -0.0076224613, 0.00943887047, 1.00167406, 2.83297682,
    ],
];

/// Declines ±1.
#[inline(always)]
pub(crate) fn erf_inv<S: Target>(x: f32) -> f32 {
    let w = -log1p::<S>(-x * x);
    let centre = polynomial::<S, 9>(w - 2.5, ERF_INV_TERMS[0]);
    let tail = polynomial::<S, 9>(w.sqrt() - 3.0, ERF_INV_TERMS[1]);
    select(x.abs() < 1.0, select(w < 5.0, centre, tail) * x, f32::NAN)
}

#[inline(always)]
pub(crate) fn erf<S: Target>(x: f32) -> f32 {
    let t = clamp(x.abs(), 0.0, 4.0);
    let near =
        [-5.96761703e-4, 4.99119423e-3, -2.67681349e-2, 0.112819925, -0.376125336, 0.128379166];
    let far = [
        -1.7285347e-5,
        3.83197126e-4,
        -3.88396438e-3,
        2.42546219e-2,
        -0.106777877,
        -0.634846687,
        -0.128717512,
    ];
    let near = fma::<S>(polynomial::<S, 6>(t * t, near), t, t);
    let (n, p) = split_exp::<S>(fma::<S>(polynomial::<S, 7>(t, far), t, -t));
    let far = 1.0 - fma::<S>(p, power_of_two(n), power_of_two(n));
    select(t > 0.927734375, far, near).copysign(x)
}

/// Computed in `f64`, where `x²` is exact, as `exp(-x²)` times a fitted factor.
#[inline(always)]
pub(crate) fn erfc<S: Target>(x: f32) -> f32 {
    // A Chebyshev fit of `exp(t²) erfc(t) / u` in `u = 2 / (2 + t)`, for `t` up to 10.1.
    const FIT: [f64; 11] = [
        0.03262555501297,
        -0.172995346065,
        0.3361778988655,
        -0.2244871172605,
        -0.0813256232833,
        0.0711450181714,
        0.04053222715868,
        0.189376238131,
        0.2445541695103,
        0.282310802754,
        0.2820861790335,
    ];
    let t = f64::from(clamp(x.abs(), 0.0, 10.1));
    let u = 2.0 / (2.0 + t);
    let tail = double::exp::<S>(-t * t) * u * double::polynomial::<S, 11>(u, FIT);
    select(x < 0.0, 2.0 - tail, tail) as f32
}

/// In `f64` the squares are exact, and cannot overflow.
#[inline(always)]
pub(crate) fn hypot(a: f32, b: f32) -> f32 {
    let is_infinite = (a.abs() == f32::INFINITY) | (b.abs() == f32::INFINITY);
    let (a, b) = (f64::from(a), f64::from(b));
    select(is_infinite, f32::INFINITY, (a * a + b * b).sqrt() as f32)
}
