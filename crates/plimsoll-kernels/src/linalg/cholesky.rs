//! Cholesky's factorisation `A = UᴴU`, a row of tiles at a time.
//!
//! A tile of `U` is that of `A`, less the product of what is finished above the diagonal's tile and
//! above itself, and then solved against the diagonal's tile. So once that one is factored, the
//! others in its row are independent. The lower factor is the transposed problem's, transposed.

use plimsoll_tensor::Result;

use super::field::{Field, nan};
use super::strips::{
    Matrix, columns_of, eliminate, for_each_band, for_each_strip, lanewise, substitute,
    subtract_product, unpack_rows, unpack_transposed,
};
use crate::dense::call::{Meter, Scratch};
use crate::isa::{Isa, vectorized};

pub(super) fn cholesky<T: Field, const W: usize>(
    (a, result): (&[T], &mut [T]),
    (n, lower): (usize, bool),
    isa: Isa,
    mut scratch: Scratch<'_>,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let strips = scratch.take::<[T; W]>(n.div_ceil(W) * n);
    let a = Matrix::row_major(a, n).transposed_if(lower);
    for_each_strip(strips, n, n * W / 2, meter, &|number, strip, meter| {
        let columns = columns_of::<W>(number, n);
        a.pack(columns.clone(), &mut strip[..columns.end], meter)
    })?;
    let is_definite = factor(strips, n, isa, meter)?;
    for_each_band::<T, W>(result, n, meter, &|number, rows, meter| {
        let own = columns_of::<W>(number, n);
        match is_definite {
            true if lower => unpack_transposed(&strips[number * n..][..own.end], rows, n, meter)?,
            true => unpack_rows(strips, own.start, (rows, n), number, meter)?,
            false => rows.fill(nan()),
        }
        for (i, row) in own.zip(rows.chunks_mut(n)) {
            row[if lower { i + 1..n } else { 0..i }].fill(T::default());
        }
        meter.spend(rows.len())
    })
}

/// Returns whether the matrix is positive definite.
fn factor<T: Field, const W: usize>(
    strips: &mut [[T; W]],
    n: usize,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<bool> {
    for number in 0..n.div_ceil(W) {
        let rows = columns_of::<W>(number, n);
        let (own, later) = strips[number * n..].split_at_mut(n);
        let (above, diagonal) = own[..rows.end].split_at_mut(rows.start);
        subtract_product(diagonal, [above, above], isa, meter)?;
        if !factor_tile(diagonal, isa) {
            return Ok(false);
        }
        for_each_strip(later, n, (rows.end + W) * W, meter, &|_, strip, meter| {
            let (finished, tile) = strip[..rows.end].split_at_mut(rows.start);
            subtract_product(tile, [above, finished], isa, meter)?;
            substitute(tile, diagonal, false, isa);
            meter.spend(W * W)
        })?;
    }
    Ok(true)
}

/// The lanes below the diagonal are computed too, but nothing reads them.
fn factor_tile<T: Field, const W: usize>(tile: &mut [[T; W]], isa: Isa) -> bool {
    vectorized!(isa, {
        for k in 0..tile.len().min(W) {
            let root = tile[k][k].positive_root();
            if root.is_nan() {
                return false;
            }
            let row = lanewise(tile[k], [root; W], T::over);
            let (done, below) = tile.split_at_mut(k + 1);
            done[k] = row;
            eliminate(below, &done[k][k + 1..], row);
            done[k][k] = root;
        }
        true
    })
}
