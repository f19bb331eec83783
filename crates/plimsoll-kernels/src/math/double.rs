//! Functions of an `f64`, by the methods of those for `f32`, but mostly with Taylor series.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};
use std::hint::select_unpredictable as select;

use crate::isa::Target;

/// 1.5 · 2⁵², which rounds to an integer as [`super::ROUNDER`] does for `f32`. The integer is then
/// the low bits of the sum, in two's complement.
pub(crate) const ROUNDER: f64 = 6_755_399_441_055_744.0;
/// ln 2, as a part whose small multiples are exact and the rest.
pub(super) const LN_2: [f64; 2] = [0.693_147_180_369_123_816_49, 1.908_214_929_270_587_7e-10];

/// `N` coefficients `sign^k / (first + step · k)!`, from the highest `k` down to 0.
pub(super) const fn taylor<const N: usize>(first: usize, step: usize, sign: f64) -> [f64; N] {
    let (mut terms, mut factorial, mut order, mut k) = ([0.0; N], 1.0, 1, 0);
    while k < N {
        while order < first + step * k {
            order += 1;
            factorial *= order as f64;
        }
        terms[N - 1 - k] = if k % 2 == 0 { 1.0 } else { sign } / factorial;
        k += 1;
    }
    terms
}

/// `N` coefficients `2 / (first + 2k)` of `2 atanh`, from the highest `k` down to 0.
pub(super) const fn atanh_terms<const N: usize>(first: usize) -> [f64; N] {
    let (mut terms, mut k) = ([0.0; N], 0);
    while k < N {
        terms[N - 1 - k] = 2.0 / (first + 2 * k) as f64;
        k += 1;
    }
    terms
}

#[inline(always)]
pub(super) fn fma<S: Target>(a: f64, b: f64, c: f64) -> f64 {
    if S::HAS_FMA { a.mul_add(b, c) } else { a * b + c }
}

/// The highest power's coefficient comes first. The terms but the last are summed as two chains in
/// `x²`, since one long chain would leave the CPU waiting for each step.
#[inline(always)]
pub(crate) fn polynomial<S: Target, const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let (square, mut chains, mut index) = (x * x, [coefficients[0], coefficients[1]], 2);
    while index < N - 1 {
        chains = [chains[1], fma::<S>(chains[0], square, coefficients[index])];
        index += 1;
    }
    fma::<S>(fma::<S>(chains[0], x, chains[1]), x, coefficients[N - 1])
}

/// 2ⁿ, for a whole `n` within the normal range.
#[inline(always)]
pub(super) fn power_of_two(n: f64) -> f64 {
    f64::from_bits((n + (ROUNDER + 1023.0)).to_bits() << 52)
}

/// `(n, p)` such that `exp(x) = 2ⁿ (1 + p)`.
#[inline(always)]
fn split_exp<S: Target>(x: f64) -> (f64, f64) {
    let n = fma::<S>(x, LOG2_E, ROUNDER) - ROUNDER;
    let r = fma::<S>(n, -LN_2[1], fma::<S>(n, -LN_2[0], x));
    (n, fma::<S>(polynomial::<S, 12>(r, const { taylor(2, 1, 1.0) }), r * r, r))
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
pub(crate) fn expm1<S: Target>(x: f64) -> f64 {
    let raised = if x < -40.0 { -40.0 } else { x };
    let (n, p) = split_exp::<S>(if raised > 710.0 { 710.0 } else { raised });
    let half = power_of_two(n - 1.0);
    select(x.abs() < 1e-17, x, 2.0 * fma::<S>(half, p, half - 0.5))
}

#[inline(always)]
pub(crate) fn logistic<S: Target>(x: f64) -> f64 {
    let small = exp::<S>(-x.abs());
    select(x < 0.0, small, 1.0) / (1.0 + small)
}

/// Declines where `exp` overflows, which is a little before this does.
#[inline(always)]
pub(crate) fn sinh<S: Target>(x: f64) -> f64 {
    let grown = expm1::<S>(x.abs());
    (0.5 * (grown + grown / (grown + 1.0))).copysign(x)
}

/// Declines as [`sinh`] does.
#[inline(always)]
pub(crate) fn cosh<S: Target>(x: f64) -> f64 {
    let grown = exp::<S>(x.abs());
    select(grown < f64::INFINITY, 0.5 * grown + 0.5 / grown, f64::NAN)
}

/// `(n, m)` such that a normal, positive `x` is `2ⁿ (1 + m)`, with `1 + m` between √½ and √2.
#[inline(always)]
pub(super) fn split_log(x: f64) -> (f64, f64) {
    let bits = x.to_bits();
    let biased = bits.wrapping_add(1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let m = f64::from_bits(bits.wrapping_sub(biased.wrapping_sub(1023) << 52)) - 1.0;
    (f64::from_bits(ROUNDER.to_bits() | biased) - (ROUNDER + 1023.0), m)
}

#[inline(always)]
pub(crate) fn log<S: Target>(x: f64) -> f64 {
    let is_tiny = x < f64::MIN_POSITIVE;
    let x = x * select(is_tiny, power_of_two(54.0), 1.0);
    let (n, m) = split_log(x);
    let n = n - select(is_tiny, 54.0, 0.0);
    // log(1 + m) = 2 atanh(s), and 2s = m - sm.
    let s = m / (2.0 + m);
    let correction = s * (m - s * s * polynomial::<S, 10>(s * s, const { atanh_terms(3) }));
    let finite = fma::<S>(n, LN_2[0], m - (correction - n * LN_2[1]));
    let edge = select(x == 0.0, f64::NEG_INFINITY, select(x < 0.0, f64::NAN, x));
    select((x > 0.0) & (x < f64::INFINITY), finite, edge)
}

#[inline(always)]
pub(crate) fn log1p<S: Target>(x: f64) -> f64 {
    let sum = 1.0 + x;
    let lost = (x - (sum - 1.0)) / sum;
    select(sum == 1.0, x, log::<S>(sum) + select(lost.is_nan(), 0.0, lost))
}

/// A series near zero, and `1 - erfc` from 1 on.
#[inline(always)]
pub(crate) fn erf<S: Target>(x: f64) -> f64 {
    // A Chebyshev fit of `erf(t) / t - 1` in `t²`, up to 1.
    #[rustfmt::skip]
    const FIT: [f64; 12] = [
        -7.795898827002142e-10, 1.3720064546777686e-08, -1.6208483801871705e-07,
        1.6447424703317362e-06, -1.492473690741966e-05, 0.00012055294904839707,
        -0.0008548325975389692, 0.0052239776071164225, -0.02686617064323777, 0.11283791670945006,
        -0.37612638903183543, 0.12837916709551256,
    ];
    let t = if x.abs() > 6.0 { 6.0 } else { x.abs() };
    let near = fma::<S>(polynomial::<S, 12>(t * t, FIT), t, t);
    select(t < 1.0, near, 1.0 - erfc_of_positive::<S>(t)).copysign(x)
}

#[inline(always)]
pub(crate) fn erfc<S: Target>(x: f64) -> f64 {
    let tail = erfc_of_positive::<S>(if x.abs() > 27.3 { 27.3 } else { x.abs() });
    select(x < 0.0, 2.0 - tail, tail)
}

/// For `t` from 0 to 27.3, where it is zero. The form of the fit is Shepherd and Laframboise's.
#[inline(always)]
fn erfc_of_positive<S: Target>(t: f64) -> f64 {
    // A Chebyshev fit of `(1 + 2t) exp(t²) erfc(t) - 1` in `(t - 4) / (t + 4)`.
    #[rustfmt::skip]
    const FIT: [f64; 23] = [
        -1.907388627007971e-09, -1.3952812123042382e-08, -7.796210935750394e-09,
        1.1597564919712835e-07, 6.326381936013846e-08, -8.356886054802244e-07,
        3.006053020270926e-07, 5.718067004785881e-06, -1.1224293594679385e-05,
        -2.4403160497192634e-05, 0.0001506220523230599, -0.00019925553476007838,
        -0.0007577732963739462, 0.005031969765051122, -0.016197734065502876, 0.03716751556105671,
        -0.0663303658110103, 0.09373283499690535, -0.10103906603637362, 0.0680970542547336,
        0.015379652102621091, -0.13962111684056286, 0.2329951186255525,
    ];
    // Each quotient is corrected by its residue, since `t + 4` and `1 + 2t` are rounded.
    let inverse = 1.0 / (t + 4.0);
    let q = fma::<S>(-8.0, inverse, 1.0);
    let q = fma::<S>(fma::<S>(-q, t, fma::<S>(q + 1.0, -4.0, t)), inverse, q);
    let (fit, inverse) = (polynomial::<S, 23>(q, FIT), 1.0 / fma::<S>(2.0, t, 1.0));
    let scaled = fma::<S>(fit, inverse, inverse);
    let residue = fma::<S>(scaled, -2.0 * t, 1.0) - scaled + fit;
    // What rounding `t²` loses would be magnified hundreds of times, so it is put back too.
    let correction = fma::<S>(residue, inverse, scaled * fma::<S>(-t, t, t * t));
    (scaled + correction) * exp::<S>(-t * t)
}
