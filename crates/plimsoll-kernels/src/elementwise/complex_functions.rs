//! Complex functions, accurate in each part. On a branch cut the sign of zero picks the side, as
//! in Kahan's "Branch cuts for complex elementary functions".

use std::f64::consts::{FRAC_PI_2, LN_2};

use plimsoll_tensor::Complex64 as Complex;

/// Squares of numbers beyond this, or below its reciprocal, may leave the range of `f64`.
const HUGE: f64 = 1e150;

/// `i z`, with no product that could make a NaN.
pub(super) fn rotated(z: Complex) -> Complex {
    Complex::new(-z.im, z.re)
}

/// `z / i`.
pub(super) fn from_rotated(z: Complex) -> Complex {
    Complex::new(z.im, -z.re)
}

/// A product in which zero beats infinity, so that a real argument gives a real result.
fn scale(factor: f64, by: f64) -> f64 {
    if factor == 0.0 { factor * 1.0_f64.copysign(by) } else { factor * by }
}

/// The sum of the products, as if computed in twice the precision.
fn exact_dot<const N: usize>(products: [(f64, f64); N]) -> f64 {
    let (mut sum, mut error) = (0.0, 0.0);
    for (a, b) in products {
        let product = a * b;
        let next = sum + product;
        let taken = next - sum;
        error += a.mul_add(b, -product) + ((sum - (next - taken)) + (product - taken));
        sum = next;
    }
    if error.is_finite() { sum + error } else { sum }
}

pub(super) fn sign(z: Complex) -> Complex {
    if z == Complex::ZERO { z } else { z / z.norm() }
}

/// Smith's method, with C's answers for zeros and infinities.
pub(crate) fn divide(a: Complex, b: Complex) -> Complex {
    let quotient = if b.re.abs() >= b.im.abs() {
        let ratio = b.im / b.re;
        Complex::new(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio)
    } else {
        let ratio = b.re / b.im;
        Complex::new(a.re * ratio + a.im, a.im * ratio - a.re) / (b.re * ratio + b.im)
    };
    let unit = |x: f64| f64::from(u8::from(x.is_infinite())).copysign(x);
    let direction = |z: Complex| Complex::new(unit(z.re), unit(z.im));
    let is_infinite = |z: Complex| z.re.is_infinite() || z.im.is_infinite();
    match () {
        () if !(quotient.re.is_nan() && quotient.im.is_nan()) => quotient,
        () if b == Complex::ZERO => a * f64::INFINITY.copysign(b.re),
        () if is_infinite(a) && b.is_finite() => direction(a) * b.conj() * f64::INFINITY,
        () if is_infinite(b) && a.is_finite() => a * direction(b).conj() * 0.0,
        () => quotient,
    }
}

pub(super) fn sqrt(z: Complex) -> Complex {
    let size = z.re.abs().max(z.im.abs());
    if z.im.is_infinite() {
        return Complex::new(f64::INFINITY, z.im);
    }
    if z == Complex::ZERO {
        return Complex::new(0.0, z.im);
    }
    let root = |scale: f64| {
        let z = z * (scale * scale);
        (0.5 * (z.re.abs() + z.norm())).sqrt() / scale
    };
    let larger = match size {
        HUGE.. => root(0.5),
        ..1e-290 => root(2.0_f64.powi(60)),
        _ => root(1.0),
    };
    let smaller = z.im / (2.0 * larger);
    match z.re >= 0.0 {
        true => Complex::new(larger, smaller),
        false => Complex::new(smaller.abs(), larger.copysign(z.im)),
    }
}

pub(super) fn rsqrt(z: Complex) -> Complex {
    match z.norm() {
        0.0 => Complex::new(f64::INFINITY, f64::NAN),
        f64::INFINITY => divide(Complex::ONE, sqrt(z)),
        norm => sqrt(z).conj() / norm,
    }
}

pub(super) fn exp(z: Complex) -> Complex {
    if z.re == f64::NEG_INFINITY && !z.im.is_finite() {
        return Complex::ZERO;
    }
    let (sin, cos) = z.im.sin_cos();
    if z.re > 700.0 {
        let half = (0.5 * z.re).exp();
        return Complex::new(cos * half * half, scale(scale(sin, half), half));
    }
    let size = z.re.exp();
    Complex::new(cos * size, scale(sin, size))
}

pub(super) fn expm1(z: Complex) -> Complex {
    let whole = exp(z);
    if z.re.abs() > 1.0 {
        return whole - 1.0;
    }
    let half_sin = (0.5 * z.im).sin();
    let re = exact_dot([(z.re.exp_m1(), z.im.cos()), (-2.0 * half_sin, half_sin)]);
    Complex::new(re, whole.im)
}

/// `ln |z|`, with no overflow on the way.
fn log_norm(z: Complex) -> f64 {
    match z.norm() {
        0.5..2.0 => 0.5 * exact_dot([(z.re, z.re), (z.im, z.im), (-1.0, 1.0)]).ln_1p(),
        HUGE.. => (z * 0.5).norm().ln() + LN_2,
        norm => norm.ln(),
    }
}

pub(super) fn log(z: Complex) -> Complex {
    Complex::new(log_norm(z), z.arg())
}

pub(super) fn log1p(z: Complex) -> Complex {
    let shifted = z + 1.0;
    let re = match shifted.norm() {
        0.5..2.0 => 0.5 * exact_dot([(2.0, z.re), (z.re, z.re), (z.im, z.im)]).ln_1p(),
        _ => log_norm(shifted),
    };
    Complex::new(re, shifted.arg())
}

pub(super) fn power(base: Complex, exponent: Complex) -> Complex {
    if exponent == Complex::ZERO || base == Complex::ONE {
        return Complex::ONE;
    }
    if base == Complex::ZERO && exponent.re > 0.0 {
        return Complex::ZERO;
    }
    let (norm, angle) = (base.norm(), base.arg());
    let size = norm.powf(exponent.re) * (-exponent.im * angle).exp();
    if !size.is_normal() && base.is_finite() && norm != 0.0 {
        // One factor may have left the range although their product has not.
        return exp(exponent * log(base));
    }
    let (sin, cos) = (exponent.re * angle + scale(exponent.im, norm.ln())).sin_cos();
    Complex::new(size * cos, scale(sin, size))
}

pub(super) fn atan2(y: Complex, x: Complex) -> Complex {
    from_rotated(log(divide(x + rotated(y), sqrt(x * x + y * y))))
}

/// `a sinh(x)` and `b cosh(x)`, which may be finite when their second factors are not.
fn hyperbolic(x: f64, a: f64, b: f64) -> (f64, f64) {
    if x.abs() < 700.0 || x.is_nan() {
        return (scale(a, x.sinh()), scale(b, x.cosh()));
    }
    let half = (0.5 * x.abs()).exp();
    let grow = |factor: f64| scale(scale(0.5 * factor, half), half);
    (grow(a) * x.signum(), grow(b))
}

pub(super) fn sinh(z: Complex) -> Complex {
    let (re, im) = hyperbolic(z.re, z.im.cos(), z.im.sin());
    Complex::new(re, im)
}

pub(super) fn cosh(z: Complex) -> Complex {
    let (im, re) = hyperbolic(z.re, z.im.sin(), z.im.cos());
    Complex::new(re, im)
}

pub(super) fn tanh(z: Complex) -> Complex {
    let (sin, cos) = z.im.sin_cos();
    if z.re.abs() > 22.0 {
        let decay = (-2.0 * z.re.abs()).exp();
        return Complex::new(z.re.signum(), scale(decay, 4.0 * sin * cos));
    }
    let sinh = z.re.sinh();
    let denominator = exact_dot([(sinh, sinh), (cos, cos)]);
    Complex::new(0.5 * (2.0 * z.re).sinh(), sin * cos) / denominator
}

/// The sine and cosine, to one scale, of the real part of `asin z`, and its imaginary part.
fn arcsine_parts(z: Complex) -> (f64, f64, f64) {
    if z.re.abs().max(z.im.abs()) > HUGE {
        return (z.re, z.im.abs(), (log_norm(z) + LN_2).copysign(z.im));
    }
    let (below, above) = (sqrt(Complex::new(1.0 - z.re, -z.im)), sqrt(z + 1.0));
    let cosine = exact_dot([(below.re, above.re), (-below.im, above.im)]);
    let sinh = exact_dot([(below.re, above.im), (-below.im, above.re)]);
    (z.re, cosine.abs(), libm::asinh(sinh).copysign(z.im))
}

pub(super) fn asin(z: Complex) -> Complex {
    let (sine, cosine, im) = arcsine_parts(z);
    Complex::new(sine.atan2(cosine), im)
}

pub(super) fn acos(z: Complex) -> Complex {
    let (sine, cosine, im) = arcsine_parts(z);
    Complex::new(cosine.atan2(sine), -im)
}

pub(super) fn acosh(z: Complex) -> Complex {
    let angle = acos(z);
    Complex::new(angle.im.abs(), angle.re.copysign(z.im))
}

pub(super) fn atanh(z: Complex) -> Complex {
    let (x, y) = (z.re.abs(), z.im);
    if x.max(y.abs()) > HUGE {
        return Complex::new(divide(Complex::ONE, z).re.copysign(z.re), FRAC_PI_2.copysign(y));
    }
    let re = match x == 1.0 && y.abs() < HUGE.recip() {
        true => 0.5 * (LN_2 - y.abs().ln()),
        false => 0.25 * (4.0 * x / exact_dot([(1.0 - x, 1.0 - x), (y, y)])).ln_1p(),
    };
    let im = 0.5 * (2.0 * y).atan2(exact_dot([(1.0, 1.0), (-x, x), (-y, y)]));
    Complex::new(re.copysign(z.re), im)
}
