//! Gaussian elimination with partial pivoting.
//!
//! As in LAPACK, a narrow panel of columns is eliminated first. Here that is one strip. Each strip
//! to its right is then updated for all of the panel's steps at once, independently of the others.

use plimsoll_tensor::Result;

use super::field::Field;
use super::solve::conjugate_if;
use super::strips::{
    Matrix, columns_of, for_each_band, for_each_strip, substitute, subtract_product, unpack_rows,
    unpack_transposed,
};
use crate::dense::call::{Meter, Scratch, pieces};
use crate::isa::{CACHE_LINE, Isa, vectorized};

/// For a matrix of this shape, and lines of `lanes` numbers.
pub(super) fn scratch_bytes([rows, columns]: [usize; 2], lanes: usize) -> usize {
    let panel = Scratch::room::<u8>(rows * columns.min(lanes) * (CACHE_LINE / lanes));
    let lines = columns.div_ceil(lanes) * rows + rows.next_multiple_of(lanes);
    panel + if columns > lanes { lines * CACHE_LINE } else { 0 }
}

/// Returns the first zero pivot's place from 1, or 0. The pivots count from 1 too.
pub(super) fn lu<T: Field, const W: usize>(
    (a, result, pivots): (&[T], &mut [T], &mut [i32]),
    [rows, columns]: [usize; 2],
    isa: Isa,
    mut scratch: Scratch<'_>,
    meter: &mut Meter<'_>,
) -> Result<i32> {
    let panel = scratch.take::<T>(rows * columns.min(W));
    if columns <= W {
        transpose(a, columns, panel, meter)?;
        let status = eliminate_panel(panel, rows, 0, pivots, isa, meter)?;
        return transpose(panel, rows, result, meter).map(|()| status);
    }
    let strips = scratch.take::<[T; W]>(columns.div_ceil(W) * rows);
    let factors = scratch.take::<[T; W]>(rows.next_multiple_of(W));
    for_each_strip(strips, rows, rows * W, meter, &|number, strip, meter| {
        Matrix::row_major(a, columns).pack(columns_of::<W>(number, columns), strip, meter)
    })?;
    let mut status = 0;
    for (number, pivots) in pivots.chunks_mut(W).enumerate() {
        let (top, width) = (number * W, columns_of::<W>(number, columns).len());
        let ((own, later), height) = (strips[number * rows..].split_at_mut(rows), rows - top);
        let panel = &mut panel[..width * height];
        unpack_transposed(&own[top..], panel, height, meter)?;
        let found = eliminate_panel(panel, height, top, pivots, isa, meter)?;
        status = if status == 0 { found } else { status };
        let eliminated = Matrix::row_major(panel, height).transposed_if(true);
        eliminated.pack(0..width, &mut own[top..], meter)?;
        if later.is_empty() {
            break;
        }
        // The adjoint of the panel, which has a strip for each tile of rows.
        for (tile, adjoint) in factors[..height.next_multiple_of(W)].chunks_mut(W).enumerate() {
            Matrix::row_major(panel, height).pack(columns_of::<W>(tile, height), adjoint, meter)?;
            conjugate_if(true, adjoint.as_flattened_mut());
        }
        for_each_strip(later, rows, 2 * height * W, meter, &|_, strip, meter| {
            swap_rows(strip, top, pivots);
            let (solved, below) = strip[top..].split_at_mut(pivots.len());
            substitute(solved, &factors[..W], true, isa);
            meter.spend(W * W)?;
            let mut tiles = below.chunks_mut(W).zip(factors[W..].chunks(W));
            tiles.try_for_each(|(tile, adjoint)| {
                subtract_product(tile, [adjoint, solved], isa, meter)
            })
        })?;
    }
    // A finished strip is never read again, so the later swaps could wait until now.
    for_each_strip(strips, rows, 4 * pivots.len(), meter, &|number, strip, meter| {
        let top = pivots.len().min((number + 1) * W);
        swap_rows(strip, top, &pivots[top..]);
        meter.spend(W * (pivots.len() - top + 1))
    })?;
    for_each_band::<T, W>(result, columns, meter, &|number, band, meter| {
        unpack_rows(strips, number * W, (band, columns), 0, meter)
    })?;
    Ok(status)
}

fn swap_rows<T>(strip: &mut [T], top: usize, pivots: &[i32]) {
    (top..).zip(pivots).for_each(|(row, &pivot)| strip.swap(row, pivot as usize - 1));
}

#[inline(never)]
fn transpose<T: Copy>(
    from: &[T],
    columns: usize,
    to: &mut [T],
    meter: &mut Meter<'_>,
) -> Result<()> {
    let rows = from.len() / columns;
    for (i, row) in from.chunks_exact(columns).enumerate() {
        for piece in pieces(columns) {
            meter.spend(4 * piece.len())?;
            piece.for_each(|j| to[j * rows + i] = row[j]);
        }
    }
    Ok(())
}

/// Takes a step for each pivot, in a panel that is stored by columns and starts at row `top`.
#[inline(never)]
fn eliminate_panel<T: Field>(
    panel: &mut [T],
    height: usize,
    top: usize,
    pivots: &mut [i32],
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<i32> {
    let mut status = 0;
    for (k, chosen) in pivots.iter_mut().enumerate() {
        let candidates = &panel[k * height..][k..height];
        let (mut best, mut largest) = (k, candidates[0].pivot_size());
        for piece in pieces(candidates.len()) {
            meter.spend(2 * piece.len())?;
            for (row, candidate) in (k + piece.start..).zip(&candidates[piece]) {
                if candidate.pivot_size() > largest {
                    // A new largest is rare, and a branch makes no chain from one row to the next.
                    std::hint::cold_path();
                    (best, largest) = (row, candidate.pivot_size());
                }
            }
        }
        *chosen = (top + best + 1) as i32;
        panel.chunks_mut(height).for_each(|column| column.swap(k, best));
        let (column, later) = panel[k * height..].split_at_mut(height);
        let pivot = column[k];
        if pivot == T::default() && status == 0 {
            status = (top + k + 1) as i32;
        }
        for piece in pieces(height - k - 1) {
            let rows = k + 1 + piece.start..k + 1 + piece.end;
            let factors = &mut column[rows.clone()];
            vectorized!(isa, {
                if pivot != T::default() {
                    for factor in &mut *factors {
                        *factor = factor.over(pivot);
                    }
                }
                for column in later.chunks_mut(height) {
                    let above = column[k];
                    for (x, &factor) in column[rows.clone()].iter_mut().zip(&*factors) {
                        *x = *x - factor * above;
                    }
                }
            });
            meter.spend(8 * piece.len())?;
        }
    }
    Ok(status)
}
