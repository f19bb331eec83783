//! The rejection samplers that JAX keeps as primitives. They use their keys exactly as JAX does, so
//! they give the same samples.

use std::f64::consts::SQRT_2;

use plimsoll_ir::op::UnaryOp;
use plimsoll_tensor::{DType, FloatFormat, Kind};

use super::threefry::Keys;
use crate::lower::formula::{Term, repeat};

/// Samples from `[0, 1)` with the type of `like`, which has a row of `f32` or `f64` for each key.
fn uniform<'f>(keys: Keys<'f>, like: Term<'f>) -> Term<'f> {
    let (shape, dtype) = (like.shape(), like.dtype());
    let format = format_of(like);
    let word = if dtype.bits() == 64 { DType::U64 } else { DType::U32 };
    let exponent_bits = format.exponent_bits as usize;
    let bits = keys.bits(word, shape.last().copied().unwrap_or(1)).reshape(&shape);
    // Random bits under the sign and exponent of 1.0 make a float from 1 up to 2.
    (((bits >> (1 + exponent_bits)) | like.filled(1).bitcast(word)).bitcast(dtype)) - 1
}

fn format_of(x: Term<'_>) -> FloatFormat {
    match x.dtype().kind() {
        Kind::Float(format) | Kind::Complex(format) => format,
        // The program is ill-typed, and the builder refuses the ops that follow.
        Kind::Bool | Kind::Signed | Kind::Unsigned | Kind::StorageOnly(_) => FloatFormat::SINGLE,
    }
}

/// The inverse of the error function, of a uniform sample that stays just inside (-1, 1).
fn normal<'f>(keys: Keys<'f>, like: Term<'f>) -> Term<'f> {
    let epsilon = 0.5_f64.powi(format_of(like).mantissa_bits as i32);
    (uniform(keys, like) * 2 + (epsilon / 2.0 - 1.0)).unary(UnaryOp::ErfInv) * SQRT_2
}

/// Marsaglia and Tsang's method (2000), for a column of shapes that have a key each.
pub(super) fn gamma<'f>(keys: Keys<'f>, alpha: Term<'f>, is_logarithm: bool) -> Term<'f> {
    let is_large = alpha.ge(1);
    let d = is_large.select(alpha, alpha + 1) - 1.0 / 3.0;
    let c = (1.0 / 3.0) / d.sqrt();
    let [trials, boost] = keys.fork();
    let (zero, [k0, k1]) = (alpha.filled(0), trials.words.map(|word| word.reshape(&alpha.shape())));

    let is_rejected = |[.., square, cube, u]: [Term<'f>; 5]| {
        let bound = square * 0.5 + d * ((1.0 - cube) + cube.ln());
        u.ge(1.0 - 0.0331 * (square * square)) & u.ln().ge(bound)
    };
    let trial = |state: [Term<'f>; 5]| {
        let [next, normals, uniforms] = keys.with([state[0], state[1]]).fork();
        let x = normal_above(normals, c);
        let v = 1.0 + x * c;
        let tried = [next.words[0], next.words[1], x * x, v * v * v, uniform(uniforms, alpha)];
        let goes_on = is_rejected(state);
        std::array::from_fn(|i| goes_on.select(tried[i], state[i]))
    };
    let start = [k0, k1, zero, alpha.filled(1), alpha.filled(2)];
    let [.., cube, _] = repeat(start, |state| is_rejected(state).any(), trial);

    // A shape below 1 was raised by 1, which a power of a uniform sample undoes.
    let u = uniform(boost, alpha);
    if is_logarithm {
        let logarithm = (-u).ln_1p();
        d.ln() + cube.ln() + (is_large | logarithm.eq(0)).select(0, logarithm * (1.0 / alpha))
    } else {
        d * cube * is_large.select(1, (1.0 - u).pow(1.0 / alpha))
    }
}

/// The first normal sample `x` for which `1 + c x` is positive.
fn normal_above<'f>(keys: Keys<'f>, c: Term<'f>) -> Term<'f> {
    let [k0, k1] = keys.words;
    let [_, _, x, _] = repeat(
        [k0, k1, c.filled(0), c.filled(-1)],
        |[.., v]| v.le(0).any(),
        |[k0, k1, x, v]| {
            let [next, own] = keys.with([k0, k1]).fork();
            let x = v.le(0).select(normal(own, c), x);
            [next.words[0], next.words[1], x, 1.0 + x * c]
        },
    );
    x
}

/// Counts for `f32` rates with a row for each key: by Knuth's method below 10, and otherwise by
/// Hörmann's transformed rejection (1993).
pub(super) fn poisson<'f>(keys: Keys<'f>, rate: Term<'f>, dtype: DType) -> Term<'f> {
    let is_small = rate.lt(10) | !rate.unary(UnaryOp::IsFinite);
    let small = poisson_by_products(keys, (!rate.lt(10)).select(0, rate));
    let large = poisson_by_rejection(keys, is_small.select(1e5, rate));
    rate.eq(0).select(0, is_small.select(small, large)).convert(dtype)
}

fn poisson_by_products<'f>(keys: Keys<'f>, rate: Term<'f>) -> Term<'f> {
    let ([k0, k1], zero) = (keys.words, rate.filled(0));
    let [_, _, count, _] = repeat(
        [k0, k1, zero, zero],
        |[.., logarithm]| logarithm.gt(-rate).any(),
        |[k0, k1, count, logarithm]| {
            let [next, own] = keys.with([k0, k1]).fork();
            let count = logarithm.gt(-rate).select(count + 1, count);
            [next.words[0], next.words[1], count, logarithm + uniform(own, rate).ln()]
        },
    );
    count - 1
}

fn poisson_by_rejection<'f>(keys: Keys<'f>, rate: Term<'f>) -> Term<'f> {
    let b = 0.931 + 2.53 * rate.sqrt();
    let a = -0.059 + 0.02483 * b;
    let (spread, sure) = (1.1239 + 1.1328 / (b - 3.4), 0.9277 - 3.6224 / (b - 2));
    let ([k0, k1], none) = (keys.words, rate.filled(-1));
    let [_, _, count, _] = repeat(
        [k0, k1, none, none.lt(0)],
        |[.., is_waiting]| is_waiting.any(),
        |[k0, k1, count, is_waiting]| {
            let [next, first, second] = keys.with([k0, k1]).fork();
            let (u, v) = (uniform(first, rate) - 0.5, uniform(second, rate));
            let edge = 0.5 - u.abs();
            let k = ((2.0 * a / edge + b) * u + rate + 0.43).unary(UnaryOp::Floor);
            let hat = (v * spread / (a / (edge * edge) + b)).ln();
            let density = -rate + k * rate.ln() - (k + 1).lgamma();
            let is_hopeless = k.lt(0) | (edge.lt(0.013) & v.gt(edge));
            let is_taken = (edge.ge(0.07) & v.le(sure)) | (!is_hopeless & hat.le(density));
            let count = (is_waiting & is_taken).select(k, count);
            [next.words[0], next.words[1], count, is_waiting & !is_taken]
        },
    );
    count
}
