//! The special functions that `libm` lacks.

use std::f64::consts::{FRAC_2_SQRT_PI, PI, TAU};

use crate::math::ERF_INV_TERMS;

/// The Bernoulli numbers B₂, B₄, …, of the asymptotic series below.
const BERNOULLI: [f64; 10] = [
    1.0 / 6.0,
    -1.0 / 30.0,
    1.0 / 42.0,
    -1.0 / 30.0,
    5.0 / 66.0,
    -691.0 / 2730.0,
    7.0 / 6.0,
    -3617.0 / 510.0,
    43867.0 / 798.0,
    -174611.0 / 330.0,
];

/// Far below zero `exp(-x)` overflows, while the result is still a subnormal number.
pub(super) fn logistic(x: f64) -> f64 {
    if x < -700.0 { x.exp() } else { (1.0 + (-x).exp()).recip() }
}

pub(super) fn erf_inv_single(x: f32) -> f32 {
    let [centre, tail] = ERF_INV_TERMS;
    if x.abs() == 1.0 {
        return x * f32::INFINITY;
    }
    let w = -(-x * x).ln_1p();
    let (coefficients, w) = if w < 5.0 { (centre, w - 2.5) } else { (tail, w.sqrt() - 3.0) };
    coefficients.into_iter().fold(0.0, |sum, coefficient| sum * w + coefficient) * x
}

/// A first guess, refined by Halley's method.
pub(super) fn erf_inv(x: f64) -> f64 {
    let (size, rest) = (x.abs(), 1.0 - x.abs());
    if rest <= 0.0 || x.is_nan() {
        return if rest == 0.0 { x * f64::INFINITY } else { f64::NAN };
    }
    let mut y = match rest < 1e-5 {
        true => (-(rest * (-PI * rest.ln()).sqrt()).ln()).sqrt(),
        false => erf_inv_single(size as f32).into(),
    };
    for _ in 0..3 {
        let error = if size < 0.5 { libm::erf(y) - size } else { rest - libm::erfc(y) };
        let step = error / (FRAC_2_SQRT_PI * (-y * y).exp());
        y -= step / (1.0 + y * step);
    }
    y.copysign(x)
}

pub(super) fn digamma(x: f64) -> f64 {
    if x <= 0.0 {
        let offset = x - x.round();
        return if offset == 0.0 { f64::NAN } else { digamma(1.0 - x) - PI / (PI * offset).tan() };
    }
    // Step up to where the asymptotic series holds.
    let steps = (10.0 - x).ceil().max(0.0);
    let skipped: f64 = (0..steps as u32).rev().map(|step| (x + f64::from(step)).recip()).sum();
    let x = x + steps;
    let terms = BERNOULLI.iter().enumerate().rev();
    let series = terms.fold(0.0, |sum, (k, b)| (sum + b / (2 * k + 2) as f64) / (x * x));
    (x.ln() - skipped) - (0.5 / x + series)
}

/// Hurwitz's ζ(s, q), by the Euler–Maclaurin formula.
pub(super) fn zeta(s: f64, q: f64) -> f64 {
    let is_pole = q <= 0.0 && q == q.floor();
    match () {
        () if s == 1.0 => return f64::INFINITY,
        () if s < 1.0 || s.is_nan() || q.is_nan() => return f64::NAN,
        () if is_pole => return if s % 2.0 == 0.0 { f64::INFINITY } else { f64::NAN },
        () if q < 0.0 && s != s.floor() => return f64::NAN,
        () if q < 0.0 => {
            // The terms below zero are a finite sum, which is the difference of two infinite ones.
            let fraction = q - q.floor();
            let negative = zeta(s, 1.0 - fraction) - zeta(s, 1.0 - q);
            return zeta(s, fraction) + if s % 2.0 == 0.0 { negative } else { -negative };
        }
        () => {}
    }
    const TERMS: u32 = 16;
    let head: f64 = (0..TERMS).rev().map(|k| (q + f64::from(k)).powf(-s)).sum();
    let end = q + f64::from(TERMS);
    let (last, integral) = (end.powf(-s), end.powf(1.0 - s) / (s - 1.0));
    if last == 0.0 {
        return head + integral;
    }
    let (mut corrections, mut factor) = (0.0, last * s / (2.0 * end));
    for (k, bernoulli) in BERNOULLI.iter().enumerate() {
        corrections += bernoulli * factor;
        let k = (2 * k + 2) as f64;
        factor *= (s + k - 1.0) * (s + k) / ((k + 1.0) * (k + 2.0) * end * end);
    }
    head + (integral + (0.5 * last + corrections))
}

pub(super) fn polygamma(order: f64, x: f64) -> f64 {
    if order == 0.0 {
        return digamma(x);
    }
    if order < 0.0 || order != order.floor() {
        return f64::NAN;
    }
    let sign = if order % 2.0 == 0.0 { -1.0 } else { 1.0 };
    sign * libm::tgamma(order + 1.0) * zeta(order + 1.0, x)
}

/// e^-|x| I₁(x): the power series, whose terms are all positive, then the asymptotic one.
pub(super) fn bessel_i1e(x: f64) -> f64 {
    let size = x.abs();
    let value = if size < 20.0 {
        // Nested from the far end, so that rounding errors shrink instead of compounding.
        let ratio = |k: u32| size * size / f64::from(4 * k * (k + 1));
        (1..45).rev().fold(1.0, |sum, k| 1.0 + sum * ratio(k)) * 0.5 * size * (-size).exp()
    } else {
        let ratio = |k: i32| f64::from((2 * k - 3) * (2 * k + 1)) / (f64::from(8 * k) * size);
        (1..36).rev().fold(1.0, |sum, k| 1.0 + sum * ratio(k)) / (TAU.sqrt() * size.sqrt())
    };
    value.copysign(x)
}
