//! Stockham's FFT of `W` lines side by side: one pass for each factor of the length, back and forth
//! between two buffers. It leaves the result in order, with no bit reversal.

use std::ops::Range;

use plimsoll_tensor::Result;

use super::lanes::{Lanes, Pair, Point};
use super::unit::{Real, Unit, with_unit};
use crate::dense::call::{Meter, PIECE, pieces};
use crate::isa::{Isa, keep_as_written};

/// The largest prime factor that has a pass of its own. Such a pass costs each point as many
/// products as its radix, and from here on Bluestein's three longer transforms cost less.
const LARGEST_RADIX: usize = 31;

/// The radix of the next pass. One of 4 does the work of two of 2 with fewer products.
fn radix_of(len: usize) -> Option<usize> {
    [4].into_iter().chain(2..=LARGEST_RADIX.min(len)).find(|&radix| len.is_multiple_of(radix))
}

/// Whether `len` has only small prime factors.
pub(super) fn is_smooth(mut len: usize) -> bool {
    while let Some(radix) = radix_of(len) {
        len /= radix;
    }
    len == 1
}

/// Transforms the start of the first buffer, and swaps the two so that the result is there too.
///
/// `roots` are all those of the length, which is smooth. Each point is `batch` neighbours.
#[inline(never)]
pub(super) fn transform<T: Real, const W: usize>(
    buffers: &mut [&mut [Lanes<T, W>]; 2],
    (roots, batch): (&[Pair<T>], usize),
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let (len, mut turn) = (roots.len(), 1);
    while let Some(radix) = radix_of(len / turn) {
        let run = match radix {
            2 => pass::<2, T, W>,
            3 => pass::<3, T, W>,
            4 => pass::<4, T, W>,
            5 => pass::<5, T, W>,
            _ => prime_pass::<T, W>,
        };
        let ([from, to], done) = (&mut *buffers, turn * batch);
        // Between polls come several short groups, or a piece of one long one.
        let all_groups = len / (radix * turn);
        let at_once = if len * batch <= PIECE { all_groups } else { PIECE.div_ceil(done) };
        for first in (0..all_groups).step_by(at_once) {
            for within_group in pieces(done) {
                let groups = first..all_groups.min(first + at_once);
                meter.spend(groups.len() * within_group.len() * radix * radix * 4)?;
                let work = Butterflies { roots, radix, turn, done, groups, within_group, isa };
                run(&from[..len * batch], to, work);
            }
        }
        buffers.swap(0, 1);
        turn *= radix;
    }
    Ok(())
}

/// Some of the butterflies of one pass, which follows passes whose radices multiply to `turn`.
///
/// The butterflies come in groups of `done` that share their twiddle factors. Butterfly `i` of
/// group `g` reads `radix` points a `radix`th of the line apart, from `g · done + i`, and writes
/// them `done` apart, from `g · done · radix + i`.
struct Butterflies<'a, T> {
    roots: &'a [Pair<T>],
    radix: usize,
    turn: usize,
    /// `turn` times the batch.
    done: usize,
    groups: Range<usize>,
    within_group: Range<usize>,
    isa: Isa,
}

/// Butterflies of radix `R`.
fn pass<const R: usize, T: Real, const W: usize>(
    from: &[Lanes<T, W>],
    to: &mut [Lanes<T, W>],
    work: Butterflies<'_, T>,
) {
    let Butterflies { roots, turn, done, groups, within_group, isa, .. } = work;
    let part = from.len() / R;
    let own_roots: [Pair<T>; R] = std::array::from_fn(|k| roots[k * (roots.len() / R)]);
    with_unit!(isa, |unit| for group in groups {
        let (first, to) = (group * done, &mut to[R * group * done..][..R * done]);
        let mut twiddles = own_roots;
        for k in 1..R {
            twiddles[k] = roots[k * group * turn];
        }
        for i in within_group.clone() {
            let mut points = [from[first + i].on(unit); R];
            for k in 1..R {
                points[k] = from[k * part + first + i].on(unit);
            }
            let mut sums = butterfly(points, &own_roots, unit);
            // The first group's are 1, and a product would turn an infinity into NaN.
            if group > 0 {
                for k in 1..R {
                    sums[k] = sums[k].times(Lanes::splat(twiddles[k]));
                }
            }
            for k in 0..R {
                to[k * done + i] = sums[k].lanes();
            }
            keep_as_written();
        }
    });
}

/// The transform of `R` points, where `R` is 2, 4 or odd.
#[inline(always)]
fn butterfly<const R: usize, T: Real, const W: usize, U: Unit<T, W>>(
    x: [Point<T, W, U>; R],
    roots: &[Pair<T>; R],
    unit: U,
) -> [Point<T, W, U>; R] {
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
            let (mut even, mut odd) = (x[0], Lanes::zero().on(unit));
            for j in 1..R / 2 + 1 {
                let [re, im] = roots[j * k % R];
                even = (x[j] + x[R - j]).mul_add(re, even);
                odd = (x[j] - x[R - j]).mul_add(im, odd);
            }
            sums[0] = sums[0] + (x[k] + x[R - k]);
            (sums[k], sums[R - k]) = (even + odd.turned(), even - odd.turned());
        }
    }
    sums
}

/// A [`pass`] of any odd radix.
fn prime_pass<T: Real, const W: usize>(
    from: &[Lanes<T, W>],
    to: &mut [Lanes<T, W>],
    work: Butterflies<'_, T>,
) {
    let Butterflies { roots, radix, turn, done, groups, within_group, isa } = work;
    let (part, root_step) = (from.len() / radix, roots.len() / radix);
    with_unit!(isa, |unit| for group in groups {
        let (first, to) = (group * done, &mut to[radix * group * done..][..radix * done]);
        for i in within_group.clone() {
            let point = |k: usize| from[k * part + first + i].on(unit);
            let mut total = point(0);
            for k in 1..radix / 2 + 1 {
                let (mut even, mut odd, mut angle) = (point(0), Lanes::zero().on(unit), 0);
                for j in 1..radix / 2 + 1 {
                    angle = if angle + k < radix { angle + k } else { angle + k - radix };
                    let (a, b, [re, im]) = (point(j), point(radix - j), roots[angle * root_step]);
                    even = (a + b).mul_add(re, even);
                    odd = (a - b).mul_add(im, odd);
                }
                total = total + (point(k) + point(radix - k));
                for (k, sum) in [(k, even + odd.turned()), (radix - k, even - odd.turned())] {
                    to[k * done + i] = sum.times(Lanes::splat(roots[k * group * turn])).lanes();
                }
            }
            to[i] = total.lanes();
        }
    });
}
