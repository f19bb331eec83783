//! Fourier transforms against their defining sums.

use std::f64::consts::TAU;

use plimsoll_ir::op::{Fft, FftKind};
use plimsoll_ir::{Idiom, Op};
use plimsoll_tensor::{Complex32, Complex64};
use proptest::prelude::*;

use crate::{apply, indices, noise, tensor};

/// Transforms `x` along each axis but the first.
fn definition(shape: &[usize], x: &[Complex64]) -> Vec<Complex64> {
    (1..shape.len()).fold(x.to_vec(), |x, axis| {
        let (len, step) = (shape[axis], shape[axis + 1..].iter().product::<usize>());
        let sum = |at: usize| {
            let k = at / step % len;
            let root = |j: usize| Complex64::cis(-TAU * (j * k % len) as f64 / len as f64);
            (0..len).map(|j| x[at - k * step + j * step] * root(j)).sum()
        };
        (0..x.len()).map(sum).collect()
    })
}

fn assert_near(found: &[Complex64], expected: &[Complex64]) {
    assert_eq!(found.len(), expected.len());
    let error = found.iter().zip(expected).map(|(a, b)| (a - b).norm()).sum::<f64>();
    assert!(error / (found.len() as f64) < 1e-12, "the errors add up to {error}");
}

/// A batch of signals, with lengths that are smooth, have small primes, or need a chirp.
fn shapes() -> impl Strategy<Value = Vec<usize>> {
    prop_oneof![
        (1..7_usize, 1..150_usize).prop_map(|(batch, len)| vec![batch, len]),
        proptest::collection::vec(1..9_usize, 3..5),
        Just(vec![5, 37, 30]),
    ]
}

fn fft(kind: FftKind, shape: &[usize]) -> Op {
    Op::Fft(Box::new(Fft { kind, lengths: shape[1..].into() }))
}

proptest! {
    #[test]
    fn complex_transforms_follow_the_definition(shape in shapes(), seed: u32) {
        let parts = noise(seed).zip(noise(!seed)).take(shape.iter().product());
        let x = Vec::from_iter(parts.map(|(re, im)| Complex64::new(re, im)));
        let spectrum = definition(&shape, &x);
        for (kind, from, to) in [(FftKind::Forward, &x, &spectrum), (FftKind::Inverse, &spectrum, &x)] {
            assert_near(&apply(fft(kind, &shape), Idiom::Opaque, &[&tensor(&shape, from)], &shape), to);
        }
    }

    #[test]
    fn real_transforms_keep_half_of_the_spectrum(shape in shapes(), seed: u32) {
        let x = Vec::from_iter(noise(seed).take(shape.iter().product()));
        let complex = |x: &[f64]| Vec::from_iter(x.iter().map(Complex64::from));
        let (mut half, last) = (shape.clone(), shape.len() - 1);
        half[last] = shape[last] / 2 + 1;
        let whole = definition(&shape, &complex(&x)).into_iter().zip(indices(&shape));
        let spectrum = Vec::from_iter(whole.filter(|(_, at)| at[last] < half[last]).map(|(z, _)| z));

        let forward = fft(FftKind::RealForward, &shape);
        assert_near(&apply(forward, Idiom::Opaque, &[&tensor(&shape, &x)], &half), &spectrum);
        let inverse = fft(FftKind::RealInverse, &shape);
        let back = apply(inverse, Idiom::Opaque, &[&tensor(&half, &spectrum)], &shape);
        assert_near(&complex(&back), &complex(&x));
    }
}

/// Lines long enough to go one at a time, or many enough for threads, in both precisions. The
/// spectrum of an impulse is known at any length.
#[test]
fn large_transforms_turn_an_impulse_into_a_wave() {
    let shapes: [&[usize]; 8] = [
        &[1, 8192],
        &[3, 6000],
        &[2, 1031],
        &[1, 1001],
        &[70, 250],
        &[1, 96, 130],
        &[1, 3000, 2],
        &[5, 12, 70, 30],
    ];
    for shape in shapes {
        let places = indices(shape);
        let is_impulse =
            |at: &[usize]| at[1..].iter().zip(&shape[1..]).all(|(i, n)| *i == (at[0] + 7) % n);
        let wave = |at: &Vec<usize>| {
            let turns = at[1..]
                .iter()
                .zip(&shape[1..])
                .map(|(k, &n)| (k * (at[0] + 7) % n) as f64 / n as f64);
            Complex64::cis(-TAU * turns.sum::<f64>())
        };
        let x = Vec::from_iter(places.iter().map(|at| Complex64::from(f64::from(is_impulse(at)))));
        let forward = fft(FftKind::Forward, shape);
        let found = apply(forward, Idiom::Opaque, &[&tensor(shape, &x)], shape);
        assert_near(&found, &Vec::from_iter(places.iter().map(wave)));

        let (mut half, last) = (shape.to_vec(), shape.len() - 1);
        half[last] = shape[last] / 2 + 1;
        let x = Vec::from_iter(x.iter().map(|z| z.re as f32));
        let forward = fft(FftKind::RealForward, shape);
        let found: Vec<Complex32> = apply(forward, Idiom::Opaque, &[&tensor(shape, &x)], &half);
        for (z, at) in found.iter().zip(indices(&half)) {
            let error = (Complex64::new(z.re.into(), z.im.into()) - wave(&at)).norm();
            assert!(error < 4e-6, "{error} at {at:?} of {shape:?}");
        }
        let inverse = fft(FftKind::RealInverse, shape);
        let back: Vec<f32> = apply(inverse, Idiom::Opaque, &[&tensor(&half, &found)], shape);
        assert!(back.iter().zip(&x).all(|(a, b)| (a - b).abs() < 2e-6), "{shape:?}");
    }
}

#[test]
fn a_real_inverse_ignores_imaginary_parts_that_a_real_signal_cannot_have() {
    let spectrum = [(4.0, 9.0), (0.0, 0.0), (8.0, -7.0)].map(|(re, im)| Complex64::new(re, im));
    let inverse = fft(FftKind::RealInverse, &[1, 4]);
    let signal: Vec<f64> = apply(inverse, Idiom::Opaque, &[&tensor(&[1, 3], &spectrum)], &[1, 4]);
    assert_eq!(signal, [3.0, -1.0, 3.0, -1.0]);
}
