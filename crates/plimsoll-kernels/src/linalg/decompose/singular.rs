//! `A = U Σ Vᴴ`, by Golub and Kahan's iteration on the bidiagonal form.

use plimsoll_ir::op::SingularVectors;
use plimsoll_tensor::Result;

use super::band::Band;
use super::columns::{self, Columns, multiply, wide};
use super::condense::{bidiagonal, work_room};
use super::householder::{Factor, Reflectors};
use super::rotations::{Basis, Rotation};
use super::{Job, NOT_CONVERGED, NOT_FINITE, Sizes, epsilon, put};
use crate::bytes::{view, view_mut};
use crate::dense::call::{Meter, Scratch};
use crate::linalg::field::Field;
use crate::number::Number;

pub(super) fn room(Sizes { dtype, rows, columns, .. }: Sizes, wanted: SingularVectors) -> usize {
    let (long, n) = (rows.max(columns), rows.min(columns));
    let matrix = |rows, count| columns::room(dtype, rows, count);
    let vectors = match wanted {
        SingularVectors::None => 0,
        SingularVectors::Thin => 2 * Basis::room(n) + matrix(long, n).max(matrix(n, n)),
        SingularVectors::Full => 2 * Basis::room(n) + matrix(long, long).max(matrix(n, n)),
    };
    let condensed = matrix(long, n) + matrix(n, n) + 2 * Scratch::room::<u8>(n * dtype.width());
    condensed + (work_room(dtype, long) + work_room(dtype, n)).max(Band::room(n) + vectors)
}

/// [`Routine::Svd`](plimsoll_ir::op::Routine::Svd). A wide matrix is decomposed as its adjoint,
/// which swaps U and V.
pub(super) fn decompose<T: Field>(job: Job<'_, '_, '_>, wanted: SingularVectors) -> Result<i32> {
    let Job { sizes: Sizes { rows, columns, .. }, inputs, outputs, mut scratch, meter, isa } = job;
    let (long, n, is_wide) = (rows.max(columns), rows.min(columns), rows < columns);
    let mut a = Columns::<T>::load(view(inputs[0]), [long, n], is_wide, &mut scratch, meter)?;
    let Some(factor) = a.normalise(meter)? else { return Ok(NOT_FINITE) };
    let mut p = Columns::zeros([n; 2], &mut scratch, meter)?;
    let (q_taus, p_taus) = (scratch.take(n), scratch.take(n.saturating_sub(1)));
    bidiagonal((&mut a, q_taus), (&mut p, p_taus), scratch.borrow(), isa, meter)?;

    let mut band =
        Band::new(n, [&|k| wide(a[(k, k)]).re, &|k| wide(p[(k + 1, k)]).re], &mut scratch);
    let order = if wanted == SingularVectors::None { 0 } else { n };
    let mut left = Basis::identity(order, &mut scratch, isa, meter)?;
    let mut right = Basis::identity(order, &mut scratch, isa, meter)?;
    // A block that is turned end over end is upper bidiagonal again once it is transposed.
    let converged = band.diagonalise(
        epsilon(T::DTYPE),
        meter,
        &mut |block, is_turned, meter| match is_turned {
            false => sweep(block, [&mut left, &mut right], meter),
            true => sweep(block, [&mut right, &mut left], meter),
        },
    )?;
    if !converged {
        return Ok(NOT_CONVERGED);
    }
    band.sort_by(|value| -value.abs());
    for (k, value) in band.diagonal.iter().enumerate() {
        put(T::DTYPE.real_part(), outputs[1], k, (value.abs() / factor).into());
    }
    if wanted == SingularVectors::None {
        return Ok(0);
    }

    let [u_result, v_result] = if is_wide { [3, 2] } else { [2, 3] };
    let count = if wanted == SingularVectors::Full { long } else { n };
    let mut u = Columns::identity([long, count], &mut scratch.borrow(), meter)?;
    left.copy_to(band.columns, &mut u, meter)?;
    Reflectors { vectors: &a, taus: q_taus, first_pivot: 0 }.multiply(
        Factor::Q,
        u.from(0),
        isa,
        meter,
    )?;
    u.store(view_mut(outputs[u_result]), is_wide, meter)?;

    let mut v = Columns::zeros([n; 2], &mut scratch, meter)?;
    right.copy_to(band.columns, &mut v, meter)?;
    for k in (0..n).filter(|&k| band.diagonal[k] < 0.0) {
        multiply(v.column_mut(k), (-1.0).to());
    }
    Reflectors { vectors: &p, taus: p_taus, first_pivot: 1 }.multiply(
        Factor::Q,
        v.from(0),
        isa,
        meter,
    )?;
    v.store(view_mut(outputs[v_result]), !is_wide, meter)?;
    Ok(0)
}

/// One step of QR on `BᵀB`, for a bidiagonal block `B`, without forming that product. Rotations of
/// columns and of rows take turns to chase a bulge down the block.
fn sweep(block: Band<'_>, [left, right]: [&mut Basis<'_>; 2], meter: &mut Meter<'_>) -> Result<()> {
    left.begin_sweep(meter)?;
    right.begin_sweep(meter)?;
    let Band { diagonal, beside, columns } = block;
    let last = diagonal.len() - 1;
    let least = diagonal.iter().fold(f64::INFINITY, |least, it| least.min(it.abs()));
    let most = diagonal.iter().chain(&*beside).fold(0.0_f64, |most, it| most.max(it.abs()));
    if least <= f64::EPSILON * most {
        sweep_with_no_shift(Band { diagonal, beside, columns }, [left, right]);
        return Ok(());
    }

    // The shift is the smaller singular value of the last 2 × 2. The sum and the difference of the
    // two have simple forms, and their product is the determinant.
    let (upper, corner, lower) = (diagonal[last - 1].abs(), beside[last - 1], diagonal[last].abs());
    let [sum, difference] =
        [upper + lower, upper - lower].map(|it| Rotation::zeroing(it, corner).1);
    let shift = 2.0 * upper / (sum + difference) * lower;

    let first = diagonal[0];
    let (mut kept, mut bulge) = ((first - shift) * (1.0 + shift / first), beside[0]);
    for k in 0..last {
        let pair = [columns[k], columns[k + 1]];
        let (rotation, length) = Rotation::zeroing(kept, bulge);
        if k > 0 {
            beside[k - 1] = length;
        }
        (kept, beside[k]) = rotation.apply(diagonal[k], beside[k]);
        (bulge, diagonal[k + 1]) = (rotation.sin * diagonal[k + 1], rotation.cos * diagonal[k + 1]);
        right.rotate(pair, rotation);

        let (rotation, length) = Rotation::zeroing(kept, bulge);
        diagonal[k] = length;
        (kept, diagonal[k + 1]) = rotation.apply(beside[k], diagonal[k + 1]);
        (bulge, beside[k + 1]) = (rotation.sin * beside[k + 1], rotation.cos * beside[k + 1]);
        left.rotate(pair, rotation);
    }
    beside[last - 1] = kept;
    Ok(())
}

/// Demmel and Kahan's sweep. It never subtracts, so it keeps tiny singular values, and it moves a
/// zero on the diagonal to the end, where a shifted sweep would stop at it.
fn sweep_with_no_shift(
    Band { diagonal, beside, columns }: Band<'_>,
    [left, right]: [&mut Basis<'_>; 2],
) {
    let last = diagonal.len() - 1;
    let [mut of_columns, mut of_rows] = [Rotation { cos: 1.0, sin: 0.0 }; 2];
    for k in 0..last {
        let length;
        (of_columns, length) = Rotation::zeroing(diagonal[k] * of_columns.cos, beside[k]);
        if k > 0 {
            beside[k - 1] = of_rows.sin * length;
        }
        (of_rows, diagonal[k]) =
            Rotation::zeroing(of_rows.cos * length, diagonal[k + 1] * of_columns.sin);
        right.rotate([columns[k], columns[k + 1]], of_columns);
        left.rotate([columns[k], columns[k + 1]], of_rows);
    }
    let rest = diagonal[last] * of_columns.cos;
    (diagonal[last], beside[last - 1]) = (rest * of_rows.cos, rest * of_rows.sin);
}
