//! Tables of the roots of unity.
//!
//! They are rebuilt in scratch on each run. A planner such as `rustfft`'s keeps them on the heap, in
//! a size that cannot be known, and so reserved, beforehand.

use std::f64::consts::FRAC_PI_2;

use plimsoll_tensor::{Complex64, Result};

use super::lanes::{Pair, pair};
use super::unit::Real;
use crate::dense::call::{Meter, Scratch};

/// A table of up to this many takes a sine for each, so that a short transform can be exact.
const FEWEST_FINE: usize = 16;
const MOST_FINE: usize = 64;

/// `count` of the `n`th roots of unity, `step` apart. All but the first few are the product, in
/// double precision, of a coarse and a fine one, so few need a sine.
pub(super) fn roots<'a, T: Real>(
    count: usize,
    [step, n]: [usize; 2],
    scratch: &mut Scratch<'a>,
    meter: &mut Meter<'_>,
) -> Result<&'a [Pair<T>]> {
    let (roots, mut fine) = (scratch.take::<Pair<T>>(count), [Complex64::ONE; MOST_FINE]);
    let fine = &mut fine[..count.isqrt().clamp(FEWEST_FINE, MOST_FINE)];
    (1..count).zip(&mut fine[1..]).for_each(|(k, fine)| *fine = root(k * step, n));
    for (block, roots) in roots.chunks_mut(fine.len()).enumerate() {
        let coarse = root(block * fine.len() * step, n);
        roots.iter_mut().zip(&*fine).for_each(|(root, fine)| *root = pair(coarse * fine));
        meter.spend(4 * roots.len())?;
    }
    Ok(roots)
}

/// `exp(-2πik/n)`, from the nearest quarter turn so that those are exact.
pub(super) fn root(k: usize, n: usize) -> Complex64 {
    let quarters = (8 * k + n) / (2 * n);
    let rest = (4 * k) as f64 - (quarters * n) as f64;
    let (sin, cos) = (FRAC_PI_2 * rest / n as f64).sin_cos();
    match quarters % 4 {
        0 => Complex64::new(cos, -sin),
        1 => Complex64::new(-sin, -cos),
        2 => Complex64::new(-cos, sin),
        _ => Complex64::new(sin, cos),
    }
}
