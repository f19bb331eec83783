//! The forward transform of `L` lines side by side, of any length, in O(n log n).
//!
//! Its tables are rebuilt in scratch on each run. A planner such as `rustfft`'s keeps them on the
//! heap, in a size that cannot be known, and so reserved, beforehand.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use plimsoll_tensor::{Complex64 as Complex, Result};

use super::lanes::{Lanes, in_lanes};
use crate::dense::call::{Meter, PIECE, Scratch, pieces};
use crate::isa::Isa;

/// The largest prime factor that has a pass of its own. Such a pass costs each point as many
/// products as its radix, and from here on Bluestein's three longer transforms cost less.
const LARGEST_RADIX: usize = 31;

pub(super) enum Line<'a, const L: usize> {
    /// For a length with only small prime factors.
    Smooth(Stockham<'a, L>),
    /// Bluestein's method. Since `2jk = j² + k² - (k - j)²`, the transform is a convolution with
    /// the chirp `exp(iπk²/n)`, and a convolution can be padded to a power of two.
    Chirped {
        inner: Stockham<'a, L>,
        chirp: &'a [Complex],
        filter: &'a [Complex],
        work: &'a mut [Lanes<L>],
    },
}

impl<'a, const L: usize> Line<'a, L> {
    /// The length of the convolution, if `len` has a large prime factor.
    fn chirped_len(len: usize) -> Option<usize> {
        let mut rest = len.max(1);
        while let Some(radix) = radix_of(rest) {
            rest /= radix;
        }
        (rest > 1).then(|| (2 * len - 1).next_power_of_two())
    }

    pub(super) fn scratch_bytes(len: usize) -> usize {
        let (table, lanes) = (Scratch::room::<Complex>, Lanes::<L>::room);
        match Self::chirped_len(len) {
            None => table(len) + lanes(len),
            Some(padded) => table(len) + 2 * table(padded) + 2 * lanes(padded),
        }
    }

    pub(super) fn new(
        len: usize,
        isa: Isa,
        scratch: &mut Scratch<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let Some(padded) = Self::chirped_len(len) else {
            return Stockham::new(len, isa, scratch, meter).map(Self::Smooth);
        };
        let mut inner = Stockham::new(padded, isa, scratch, meter)?;
        let (chirp, filter) = (scratch.take::<Complex>(len), scratch.take::<Complex>(padded));
        let work = scratch.take::<Lanes<L>>(padded);
        meter.fill(bytemuck::cast_slice_mut(work), &[0])?;
        // k² is kept modulo a whole turn, so that the angle loses no digits.
        let mut square = 0;
        for (k, chirp) in chirp.iter_mut().enumerate() {
            *chirp = root(square, 2 * len);
            square = (square + 2 * k + 1) % (2 * len);
            work[k] = Lanes::from_fn(|_| chirp.conj() / padded as f64);
            work[(padded - k) % padded] = work[k];
            meter.spend(64)?;
        }
        inner.transform(work, meter)?;
        for_each(padded, meter, |k| filter[k] = work[k].lane(0))?;
        Ok(Self::Chirped { inner, chirp, filter, work })
    }

    pub(super) fn transform(&mut self, line: &mut [Lanes<L>], meter: &mut Meter<'_>) -> Result<()> {
        match self {
            Self::Smooth(stockham) => stockham.transform(line, meter),
            Self::Chirped { inner, chirp, filter, work } => {
                for_each(line.len(), meter, |k| work[k] = line[k] * chirp[k])?;
                meter.fill(bytemuck::cast_slice_mut(&mut work[line.len()..]), &[0])?;
                inner.transform(work, meter)?;
                // The second transform is an inverse one, by conjugating before it and after.
                for_each(work.len(), meter, |k| work[k] = (work[k] * filter[k]).conj())?;
                inner.transform(work, meter)?;
                for_each(line.len(), meter, |k| line[k] = work[k].conj() * chirp[k])
            }
        }
    }
}

/// Calls `step`, which takes a few operations, on each of `0..len`.
#[inline]
pub(super) fn for_each(
    len: usize,
    meter: &mut Meter<'_>,
    mut step: impl FnMut(usize),
) -> Result<()> {
    for piece in pieces(len) {
        meter.spend(8 * piece.len())?;
        piece.for_each(&mut step);
    }
    Ok(())
}

/// Stockham's FFT: one pass for each factor of the length, back and forth between two buffers. It
/// leaves the result in order, with no bit reversal.
pub(super) struct Stockham<'a, const L: usize> {
    roots: &'a [Complex],
    spare: &'a mut [Lanes<L>],
    isa: Isa,
}

/// Some of the butterflies of one pass, which follows passes whose radices multiply to `done`.
///
/// The butterflies come in groups of `done` that share their twiddle factors. Butterfly `i` of
/// group `g` reads `radix` points a `radix`th of the line apart, from `g · done + i`, and writes
/// them `done` apart, from `g · done · radix + i`.
struct Butterflies<'a> {
    roots: &'a [Complex],
    radix: usize,
    done: usize,
    groups: Range<usize>,
    within_group: Range<usize>,
    isa: Isa,
}

impl<'a, const L: usize> Stockham<'a, L> {
    fn new(len: usize, isa: Isa, scratch: &mut Scratch<'a>, meter: &mut Meter<'_>) -> Result<Self> {
        Ok(Self { roots: roots(len, len, scratch, meter)?, spare: scratch.take(len), isa })
    }

    fn transform(&mut self, line: &mut [Lanes<L>], meter: &mut Meter<'_>) -> Result<()> {
        let (len, roots, isa) = (line.len(), self.roots, self.isa);
        let (mut from, mut to, mut done, mut is_moved) = (line, &mut *self.spare, 1, false);
        while let Some(radix) = radix_of(len / done) {
            let run = match radix {
                2 => pass::<2, L>,
                3 => pass::<3, L>,
                4 => pass::<4, L>,
                5 => pass::<5, L>,
                7 => pass::<7, L>,
                _ => prime_pass::<L>,
            };
            // Between polls come several short groups, or a piece of one long one.
            let all_groups = len / (radix * done);
            let at_once = if len <= PIECE { all_groups } else { PIECE.div_ceil(done) };
            let mut groups = 0..0;
            while groups.end < all_groups {
                groups = groups.end..all_groups.min(groups.end + at_once);
                for within_group in pieces(done) {
                    meter.spend(groups.len() * within_group.len() * radix * radix * L)?;
                    let groups = groups.clone();
                    run(from, to, Butterflies { roots, radix, done, groups, within_group, isa });
                }
            }
            (from, to, done, is_moved) = (to, from, done * radix, !is_moved);
        }
        if is_moved {
            meter.copy(bytemuck::cast_slice_mut(to), bytemuck::cast_slice(from))?;
        }
        Ok(())
    }
}

/// The first `count` of the `n`th roots of unity. All but the first few are the product of a coarse
/// and a fine one, so few need a sine.
pub(super) fn roots<'a>(
    count: usize,
    n: usize,
    scratch: &mut Scratch<'a>,
    meter: &mut Meter<'_>,
) -> Result<&'a [Complex]> {
    let roots = scratch.take::<Complex>(count);
    let (fine, rest) = roots.split_at_mut(count.isqrt().max(count.min(LARGEST_RADIX)));
    fine.iter_mut().enumerate().for_each(|(k, fine)| *fine = root(k, n));
    for (block, roots) in rest.chunks_mut(fine.len().max(1)).enumerate() {
        let coarse = root((block + 1) * fine.len(), n);
        roots.iter_mut().zip(&*fine).for_each(|(root, fine)| *root = coarse * fine);
        meter.spend(4 * roots.len())?;
    }
    Ok(roots)
}

/// The radix of the next pass. One of 4 does the work of two of 2 with fewer products.
fn radix_of(len: usize) -> Option<usize> {
    [4].into_iter().chain(2..=LARGEST_RADIX.min(len)).find(|&radix| len.is_multiple_of(radix))
}

/// `exp(-2πik/n)`, from the nearest quarter turn so that those are exact.
fn root(k: usize, n: usize) -> Complex {
    let quarters = (8 * k + n) / (2 * n);
    let rest = (4 * k) as f64 - (quarters * n) as f64;
    let (sin, cos) = (FRAC_PI_2 * rest / n as f64).sin_cos();
    match quarters % 4 {
        0 => Complex::new(cos, -sin),
        1 => Complex::new(-sin, -cos),
        2 => Complex::new(-cos, sin),
        _ => Complex::new(sin, cos),
    }
}

/// Butterflies of radix `R`.
fn pass<const R: usize, const L: usize>(
    from: &[Lanes<L>],
    to: &mut [Lanes<L>],
    work: Butterflies<'_>,
) {
    let Butterflies { roots, done, groups, within_group, isa, .. } = work;
    let part = from.len() / R;
    let own_roots: [Complex; R] = std::array::from_fn(|k| roots[k * part]);
    in_lanes!(isa, L, {
        for group in groups {
            let first = group * done;
            let to = &mut to[R * first..][..R * done];
            for i in within_group.clone() {
                let mut points = [Lanes::ZERO; R];
                for k in 0..R {
                    points[k] = from[k * part + first + i];
                }
                let sums = butterfly(points, &own_roots);
                to[i] = sums[0];
                for k in 1..R {
                    to[k * done + i] =
                        if first == 0 { sums[k] } else { sums[k] * roots[k * first] };
                }
            }
        }
    });
}

/// The transform of `R` points, where `R` is 2, 4 or odd.
#[inline(always)]
fn butterfly<const R: usize, const L: usize>(
    x: [Lanes<L>; R],
    roots: &[Complex; R],
) -> [Lanes<L>; R] {
    let mut sums = [x[0]; R];
    if const { R == 2 } {
        (sums[0], sums[1]) = (x[0] + x[1], x[0] - x[1]);
    } else if const { R == 4 } {
        let (a, b, c, d) = (x[0], x[1], x[R - 2], x[R - 1]);
        let (even, odd, turned) = (a + c, b + d, (d - b).turned());
        (sums[0], sums[R - 2]) = (even + odd, even - odd);
        (sums[1], sums[R - 1]) = ((a - c) + turned, (a - c) - turned);
    } else {
        // Outputs `k` and `R - k` share their products.
        for k in 1..R / 2 + 1 {
            let (mut even, mut odd) = (x[0], Lanes::ZERO);
            for j in 1..R / 2 + 1 {
                even = even + (x[j] + x[R - j]) * roots[j * k % R].re;
                odd = odd + (x[j] - x[R - j]) * roots[j * k % R].im;
            }
            sums[0] = sums[0] + (x[k] + x[R - k]);
            (sums[k], sums[R - k]) = (even + odd.turned(), even - odd.turned());
        }
    }
    sums
}

/// A [`pass`] of any odd radix.
fn prime_pass<const L: usize>(from: &[Lanes<L>], to: &mut [Lanes<L>], work: Butterflies<'_>) {
    let Butterflies { roots, radix, done, groups, within_group, isa } = work;
    let part = from.len() / radix;
    isa.0.vectorize(
        #[inline(always)]
        |has_fma| {
            for group in groups {
                let first = group * done;
                let to = &mut to[radix * first..][..radix * done];
                for i in within_group.clone() {
                    let point = |k: usize| from[k * part + first + i];
                    to[i] = point(0);
                    for k in 1..radix / 2 + 1 {
                        let (mut even, mut odd, mut turn) = (point(0), Lanes::ZERO, 0);
                        for j in 1..radix / 2 + 1 {
                            turn = if turn + k < radix { turn + k } else { turn + k - radix };
                            let (a, b, root) = (point(j), point(radix - j), roots[turn * part]);
                            even = (a + b).mul_add(root.re, even, has_fma);
                            odd = (a - b).mul_add(root.im, odd, has_fma);
                        }
                        to[i] = to[i] + (point(k) + point(radix - k));
                        to[k * done + i] = (even + odd.turned()) * roots[k * first];
                        to[(radix - k) * done + i] =
                            (even - odd.turned()) * roots[(radix - k) * first];
                    }
                }
            }
        },
    );
}
