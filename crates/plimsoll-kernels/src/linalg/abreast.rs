//! Many small real matrices, `W` abreast: a line holds the same element of each.
//!
//! One small matrix cannot fill a vector, and each of its steps waits for a division. Side by side,
//! the textbook's loops fill every lane.

use super::field::{Field, nan};
use super::solve::System;
use super::strips::lanewise;
use crate::isa::{Isa, keep_as_written, vectorized};
use crate::number::Number;

/// `x - Σ a b`, over `count` pairs.
#[inline(always)]
fn less_products<T: Field, const W: usize>(
    mut x: [T; W],
    count: usize,
    pair: impl Fn(usize) -> [[T; W]; 2],
) -> [T; W] {
    for k in 0..count {
        let [a, b] = pair(k);
        x = lanewise(x, lanewise(a, b, T::mul), T::sub);
        keep_as_written();
    }
    x
}

pub(super) fn cholesky<T: Field, const W: usize>(
    a: &mut [[T; W]],
    n: usize,
    lower: bool,
    isa: Isa,
) {
    let [down, across] = if lower { [n, 1] } else { [1, n] };
    let at = |i: usize, j: usize| i * down + j * across;
    vectorized!(isa, {
        for j in 0..n {
            let square = less_products(a[at(j, j)], j, |k| [a[at(j, k)]; 2]);
            let root = lanewise(square, square, |square, _| square.positive_root());
            a[at(j, j)] = root;
            for i in j + 1..n {
                let rest = less_products(a[at(i, j)], j, |k| [a[at(i, k)], a[at(j, k)]]);
                a[at(i, j)] = lanewise(rest, root, T::over);
                a[at(j, i)] = [T::default(); W];
            }
        }
    });
    // A root that failed has spread to the last one.
    let last = a[n * n - 1];
    for lane in (0..W).filter(|&lane| last[lane].is_nan()) {
        (0..n).for_each(|i| (0..=i).for_each(|j| a[at(i, j)][lane] = nan()));
    }
}

pub(super) fn solve<T: Field, const W: usize>(
    system: &System,
    a: &[[T; W]],
    b: &mut [[T; W]],
    isa: Isa,
) {
    // These only tell where an element is.
    let (equations, sides) = (system.equations::<T>(&[]), system.right_sides::<T>(&[]));
    vectorized!(isa, {
        for i in 0..system.unknowns {
            for side in 0..system.sides {
                let at = sides.offset(i, side);
                let pair = |k| [a[equations.offset(i, k)], b[sides.offset(k, side)]];
                let mut x = less_products(b[at], i, pair);
                if !system.has_unit_diagonal {
                    x = lanewise(x, a[equations.offset(i, i)], T::over);
                }
                b[at] = x;
            }
        }
    });
}

/// `pivots` has a row for each matrix, and `statuses` an element, as [`lu`](super::lu::lu) says.
pub(super) fn lu<T: Field, const W: usize>(
    a: &mut [[T; W]],
    [rows, columns]: [usize; 2],
    (pivots, statuses): (&mut [i32], &mut [i32]),
    isa: Isa,
) {
    use std::hint::select_unpredictable as select;
    let (steps, zero) = (rows.min(columns), T::default());
    statuses.fill(0);
    vectorized!(isa, {
        for k in 0..steps {
            let (mut best, mut pivot) = ([k as u32; W], a[k * columns + k]);
            for row in k + 1..rows {
                let candidates = a[row * columns + k];
                for lane in 0..W {
                    let wins = candidates[lane].pivot_size() > pivot[lane].pivot_size();
                    pivot[lane] = select(wins, candidates[lane], pivot[lane]);
                    best[lane] = select(wins, row as u32, best[lane]);
                }
                keep_as_written();
            }
            for (lane, status) in (0..W).zip(&mut *statuses) {
                pivots[lane * steps + k] = best[lane] as i32 + 1;
                if pivot[lane] == zero && *status == 0 {
                    *status = k as i32 + 1;
                }
                for column in 0..columns {
                    let [here, there] = [k, best[lane] as usize].map(|row| row * columns + column);
                    (a[here][lane], a[there][lane]) = (a[there][lane], a[here][lane]);
                }
            }
            let divisor = lanewise(pivot, pivot, |it, _| select(it == zero, 1_i32.to(), it));
            let (done, below) = a.split_at_mut((k + 1) * columns);
            for row in below.chunks_mut(columns) {
                let factor = lanewise(row[k], divisor, T::over);
                row[k] = factor;
                for (x, &above) in row[k + 1..].iter_mut().zip(&done[k * columns + k + 1..]) {
                    *x = lanewise(*x, lanewise(factor, above, T::mul), T::sub);
                    keep_as_written();
                }
            }
        }
    });
}
