//! Functions of floats, from the C library or from their definitions. The complex ones are the
//! textbook formulas, which lose digits near zero and overflow early.

use std::f64::consts::PI;

use plimsoll_ir::op::{BinaryOp, UnaryOp};
use plimsoll_tensor::Complex64;

pub(super) fn real(op: UnaryOp, x: f64) -> f64 {
    use UnaryOp::*;
    match op {
        Abs => x.abs(),
        Negate => -x,
        Sign if x == 0.0 => x,
        Sign => x.signum(),
        Ceil => x.ceil(),
        Floor => x.floor(),
        RoundHalfAway => x.round(),
        RoundHalfEven => x.round_ties_even(),
        IsFinite => x.is_finite().into(),
        Real => x,
        Imag => 0.0,
        Sqrt => x.sqrt(),
        Rsqrt => 1.0 / x.sqrt(),
        Cbrt => x.cbrt(),
        Exp => x.exp(),
        Expm1 => libm::expm1(x),
        Log => x.ln(),
        Log1p => libm::log1p(x),
        Logistic => 1.0 / (1.0 + (-x).exp()),
        Sin => x.sin(),
        Cos => x.cos(),
        Tan => libm::tan(x),
        Tanh => libm::tanh(x),
        Asin => libm::asin(x),
        Acos => libm::acos(x),
        Atan => libm::atan(x),
        Sinh => libm::sinh(x),
        Cosh => libm::cosh(x),
        Asinh => x.asinh(),
        Acosh => x.acosh(),
        Atanh => x.atanh(),
        Erf => libm::erf(x),
        Erfc => libm::erfc(x),
        ErfInv => erf_inv(x),
        Lgamma => libm::lgamma(x),
        Digamma => digamma(x),
        BesselI1e => bessel_i1e(x),
        Not | Popcount | CountLeadingZeros => panic!("{} is not defined on floats", op.name()),
    }
}

pub(super) fn reals(op: BinaryOp, a: f64, b: f64) -> f64 {
    use BinaryOp::*;
    match op {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide => a / b,
        Remainder => libm::fmod(a, b),
        Power => libm::pow(a, b),
        Atan2 => libm::atan2(a, b),
        Zeta => zeta(a, b),
        Polygamma if a == 0.0 => digamma(b),
        Polygamma if a < 0.0 || a.fract() != 0.0 => f64::NAN,
        Polygamma => (-1.0_f64).powf(a + 1.0) * libm::tgamma(a + 1.0) * zeta(a + 1.0, b),
        Maximum | Minimum | Complex | NextAfter | And | Or | Xor | ShiftLeft
        | ShiftRightArithmetic | ShiftRightLogical => panic!("{} does not come here", op.name()),
    }
}

pub(super) fn complex(op: UnaryOp, z: Complex64) -> Complex64 {
    use UnaryOp::*;
    match op {
        Abs => z.norm().into(),
        Negate => -z,
        Sign if z == Complex64::ZERO => z,
        Sign => z / z.norm(),
        Real => z.re.into(),
        Imag => z.im.into(),
        Sqrt => z.sqrt(),
        Rsqrt => 1.0 / z.sqrt(),
        Cbrt => (z.ln() / 3.0).exp(),
        Exp => z.exp(),
        Expm1 => z.exp() - 1.0,
        Log => z.ln(),
        Log1p => (z + 1.0).ln(),
        Logistic => 1.0 / (1.0 + (-z).exp()),
        Sin => z.sin(),
        Cos => z.cos(),
        Tan => z.tan(),
        Tanh => z.tanh(),
        Asin => z.asin(),
        Acos => z.acos(),
        Atan => z.atan(),
        Sinh => z.sinh(),
        Cosh => z.cosh(),
        Asinh => z.asinh(),
        Acosh => z.acosh(),
        Atanh => z.atanh(),
        Not | Popcount | CountLeadingZeros | Ceil | Floor | RoundHalfAway | RoundHalfEven
        | IsFinite | Erf | Erfc | ErfInv | Lgamma | Digamma | BesselI1e => {
            panic!("{} is not defined on complex numbers", op.name())
        }
    }
}

pub(super) fn complexes(op: BinaryOp, a: Complex64, b: Complex64) -> Complex64 {
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Power => (b * a.ln()).exp(),
        BinaryOp::Atan2 => -Complex64::I * ((b + Complex64::I * a) / (a * a + b * b).sqrt()).ln(),
        _ => panic!("{} is not defined on complex numbers", op.name()),
    }
}

/// By bisection, on the bits of the result, which are ordered as positive floats are.
fn erf_inv(x: f64) -> f64 {
    if x.abs() >= 1.0 || x.is_nan() {
        return if x.abs() == 1.0 { x * f64::INFINITY } else { f64::NAN };
    }
    let (mut low, mut high) = (0, 7.0_f64.to_bits());
    while low < high {
        let middle = low.midpoint(high);
        if libm::erf(f64::from_bits(middle)) < x.abs() { low = middle + 1 } else { high = middle }
    }
    f64::from_bits(low).copysign(x)
}

/// The terms of a series that are added before its tail is estimated.
const TERMS: u32 = 2000;

/// By ψ(x) = ψ(x + 1) − 1/x, up to where ψ(x) is near ln x. It holds for `x` above −1000.
fn digamma(x: f64) -> f64 {
    if x <= 0.0 && x == x.floor() {
        return f64::NAN;
    }
    let far = x + f64::from(TERMS);
    let steps: f64 = (0..TERMS).rev().map(|k| 1.0 / (x + f64::from(k))).sum();
    far.ln() - 0.5 / far - 1.0 / (12.0 * far * far) - steps
}

/// Σ (q + k)⁻ˢ, with an integral for its tail. It holds for `q` above −1000, away from the poles.
fn zeta(s: f64, q: f64) -> f64 {
    if s < 1.0 {
        return f64::NAN;
    }
    let far = q + f64::from(TERMS);
    let head: f64 = (0..TERMS).rev().map(|k| (q + f64::from(k)).powf(-s)).sum();
    head + far.powf(1.0 - s) / (s - 1.0) + far.powf(-s) * (0.5 + s / (12.0 * far))
}

/// e^−|x| (x/π) ∫ exp(x cos t) sin² t dt over 0..π, by the trapezoid rule. It holds up to 10⁴.
fn bessel_i1e(x: f64) -> f64 {
    let height = |t: f64| (x * t.cos() - x.abs()).exp() * t.sin().powi(2);
    x * ((1..TERMS).map(|k| height(PI * f64::from(k) / f64::from(TERMS))).sum::<f64>()
        / f64::from(TERMS))
}
