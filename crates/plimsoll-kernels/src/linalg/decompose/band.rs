//! A real tridiagonal or bidiagonal matrix, and the loop that makes it diagonal.
//!
//! A *sweep* of rotations down the matrix shrinks the last element beside the diagonal. Once one of
//! those is negligible the matrix falls into two *blocks*, which is called deflation. The loop
//! sweeps the last block that has more than one row.

use plimsoll_tensor::Result;

use crate::dense::call::{Meter, Scratch};

/// Below this an element is negligible, even beside zeros. The whole matrix is near 1 in size.
const FLOOR: f64 = 1e-100;
/// About two are needed.
const MOST_SWEEPS_A_ROW: usize = 100;

pub(super) struct Band<'a> {
    pub(super) diagonal: &'a mut [f64],
    /// As long as the diagonal. The last is not part of the matrix.
    pub(super) beside: &'a mut [f64],
    /// Which column of a [`Basis`](super::rotations::Basis) belongs to each row.
    pub(super) columns: &'a mut [u32],
}

/// Sweeps a block, and is told whether that has been turned end over end.
type Sweep<'a> = dyn FnMut(Band<'_>, bool, &mut Meter<'_>) -> Result<()> + 'a;

impl<'a> Band<'a> {
    pub(super) fn room(order: usize) -> usize {
        2 * Scratch::room::<f64>(order) + Scratch::room::<u32>(order)
    }

    /// With the elements that `diagonal` and `beside` give for each row.
    pub(super) fn new(
        order: usize,
        [diagonal, beside]: [&dyn Fn(usize) -> f64; 2],
        scratch: &mut Scratch<'a>,
    ) -> Self {
        let band = Self {
            diagonal: scratch.take(order),
            beside: scratch.take(order),
            columns: scratch.take(order),
        };
        for k in 0..order {
            band.diagonal[k] = diagonal(k);
            band.beside[k] = if k + 1 < order { beside(k) } else { 0.0 };
            band.columns[k] = k as u32;
        }
        band
    }

    /// Returns whether the matrix became diagonal, to a relative error of `epsilon`.
    pub(super) fn diagonalise(
        &mut self,
        epsilon: f64,
        meter: &mut Meter<'_>,
        sweep: &mut Sweep<'_>,
    ) -> Result<bool> {
        let Self { diagonal, beside, columns } = self;
        let (mut end, mut sweeps_left) = (diagonal.len(), MOST_SWEEPS_A_ROW * diagonal.len());
        let (mut turned_from, mut is_turned) = (end, false);
        while end > 1 {
            let is_negligible = |&k: &usize| {
                beside[k].abs()
                    <= epsilon / 4.0 * (diagonal[k].abs() + diagonal[k + 1].abs()) + FLOOR
            };
            let start = (0..end - 1).rfind(is_negligible).map_or(0, |k| k + 1);
            if start > 0 {
                beside[start - 1] = 0.0;
            }
            if start == end - 1 {
                end -= 1;
                continue;
            }
            // A sweep must run from the large end to the small one, or a graded matrix would lose
            // its shift in rounding. The choice is made once, for a block and all its parts.
            if end <= turned_from {
                (turned_from, is_turned) = (start, diagonal[end - 1].abs() > diagonal[start].abs());
                if is_turned {
                    diagonal[start..end].reverse();
                    beside[start..end - 1].reverse();
                    columns[start..end].reverse();
                }
            }
            if sweeps_left == 0 {
                return Ok(false);
            }
            sweeps_left -= 1;
            let block = Band {
                diagonal: &mut diagonal[start..end],
                beside: &mut beside[start..end],
                columns: &mut columns[start..end],
            };
            sweep(block, is_turned, meter)?;
            meter.spend(32 * (end - start))?;
        }
        Ok(true)
    }

    /// Puts the rows of a diagonal matrix in ascending order of `key`.
    pub(super) fn sort_by(&mut self, key: fn(f64) -> f64) {
        let Self { diagonal, beside: by_column, columns } = self;
        columns
            .iter()
            .zip(&**diagonal)
            .for_each(|(&column, &value)| by_column[column as usize] = value);
        let key = |column: &u32| key(by_column[*column as usize]);
        columns.sort_unstable_by(|a, b| key(a).total_cmp(&key(b)).then(a.cmp(b)));
        columns
            .iter()
            .zip(&mut **diagonal)
            .for_each(|(&column, value)| *value = by_column[column as usize]);
    }
}
