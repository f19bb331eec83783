//! Exact changes of basis that make a general matrix's eigenvalues more accurate (Parlett and
//! Reinsch): `B = D⁻¹ Pᵀ A P D`, for a permutation `P` and powers of two `D`.

use std::ops::Range;

use plimsoll_tensor::Result;

use super::columns::{Columns, length, scale, wide};
use crate::dense::call::{Meter, Scratch};
use crate::linalg::field::Field;

/// No element of `D` goes beyond this or its inverse, so that no square of `B`'s overflows.
const LARGEST_FACTOR: f64 = 1e60;

pub(super) struct Balance<'a> {
    /// Which row of `A` each row of `B` is.
    pub(super) rows: &'a mut [u32],
    /// The diagonal of `D`.
    pub(super) factors: &'a mut [f64],
    /// The rows that are not triangular yet.
    core: Range<usize>,
}

impl<'a> Balance<'a> {
    pub(super) fn room(order: usize) -> usize {
        Scratch::room::<u32>(order) + Scratch::room::<f64>(order)
    }

    /// Finds `P`. A row or a column with nothing off the diagonal shows an eigenvalue. Such rows go
    /// to the bottom and such columns to the left, where the iteration leaves them alone.
    pub(super) fn permute<T: Field>(
        a: &mut Columns<'_, T>,
        scratch: &mut Scratch<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let n = a.rows;
        let (rows, factors, mut core) = (scratch.take::<u32>(n), scratch.take::<f64>(n), 0..n);
        (0..n).for_each(|k| (rows[k], factors[k]) = (k as u32, 1.0));
        for is_row in [true, false] {
            let mut tried = 0;
            while tried < core.len() {
                let k = if is_row { core.end - 1 - tried } else { core.start + tried };
                let element = |other| if is_row { a[(k, other)] } else { a[(other, k)] };
                meter.spend(2 * n)?;
                if core.clone().any(|other| other != k && element(other) != T::default()) {
                    tried += 1;
                    continue;
                }
                let place = if is_row { core.next_back() } else { core.next() };
                let place = place.expect("`k` is in the core");
                a.swap_columns(k, place);
                a.elements.chunks_exact_mut(a.pitch).for_each(|column| column.swap(k, place));
                rows.swap(k, place);
                tried = 0;
            }
        }
        Ok(Self { rows, factors, core })
    }

    /// Finds `D`, under which each row is about as long as its column.
    pub(super) fn equalise<T: Field>(
        &mut self,
        a: &mut Columns<'_, T>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for k in self.core.clone() {
                meter.spend(8 * a.rows)?;
                let column = length(&a.column(k)[self.core.clone()]);
                let row = self.core.clone().map(|j| wide(a[(k, j)]).norm_sqr()).sum::<f64>().sqrt();
                if column == 0.0 || row == 0.0 {
                    continue;
                }
                let exponent = ((row.log2() - column.log2()) / 2.0).round();
                let factor = libm::scalbn(1.0, exponent as i32);
                let is_in_range =
                    (1.0 / LARGEST_FACTOR..LARGEST_FACTOR).contains(&(self.factors[k] * factor));
                // Each change must gain something, so that they come to an end.
                if is_in_range && column * factor + row / factor < 0.95 * (column + row) {
                    scale(a.column_mut(k), factor);
                    (0..a.count)
                        .for_each(|j| scale(std::slice::from_mut(&mut a[(k, j)]), 1.0 / factor));
                    self.factors[k] *= factor;
                    has_changed = true;
                }
            }
        }
        Ok(())
    }
}
