//! The eigenvalues and eigenvectors of a Hermitian matrix, by the implicit QR iteration.

use plimsoll_tensor::Result;

use super::band::Band;
use super::columns::{self, Columns, wide};
use super::condense::{load_hermitian, tridiagonal, work_room};
use super::householder::{Factor, Reflectors};
use super::rotations::{Basis, Rotation};
use super::{Job, NOT_CONVERGED, Sizes, epsilon, put};
use crate::bytes::{view, view_mut};
use crate::dense::call::{Meter, Scratch};
use crate::linalg::field::Field;

pub(super) fn room(Sizes { dtype, rows: n, .. }: Sizes, wants_vectors: bool) -> usize {
    let matrix = columns::room(dtype, n, n);
    let vectors = if wants_vectors { Basis::room(n) + matrix } else { 0 };
    matrix
        + Scratch::room::<u8>(n * dtype.width())
        + work_room(dtype, n).max(Band::room(n) + vectors)
}

/// [`Routine::Eigh`](plimsoll_ir::op::Routine::Eigh).
pub(super) fn decompose<T: Field>(
    job: Job<'_, '_, '_>,
    lower: bool,
    wants_vectors: bool,
) -> Result<i32> {
    let Job { sizes: Sizes { rows: n, .. }, inputs, outputs, mut scratch, meter, isa } = job;
    let mut a = load_hermitian::<T>(view(inputs[0]), (n, lower), &mut scratch, meter)?;
    // LAPACK does not look for a NaN here, but fails to converge on one.
    let Some(factor) = a.normalise(meter)? else { return Ok(NOT_CONVERGED) };
    let taus = scratch.take(n.saturating_sub(1));
    tridiagonal(&mut a, taus, scratch.borrow(), isa, meter)?;

    let mut band =
        Band::new(n, [&|k| wide(a[(k, k)]).re, &|k| wide(a[(k + 1, k)]).re], &mut scratch);
    let mut basis = Basis::identity(if wants_vectors { n } else { 0 }, &mut scratch, isa, meter)?;
    if !band.diagonalise(epsilon(T::DTYPE), meter, &mut |block, _, meter| {
        sweep(block, &mut basis, meter)
    })? {
        return Ok(NOT_CONVERGED);
    }
    band.sort_by(|value| value);
    for (k, value) in band.diagonal.iter().enumerate() {
        put(T::DTYPE.real_part(), outputs[1], k, (value / factor).into());
    }

    if wants_vectors {
        let mut vectors = Columns::zeros([n; 2], &mut scratch, meter)?;
        basis.copy_to(band.columns, &mut vectors, meter)?;
        let reflectors = Reflectors { vectors: &a, taus, first_pivot: 1 };
        reflectors.multiply(Factor::Q, vectors.from(0), isa, meter)?;
        vectors.store(view_mut(outputs[0]), false, meter)?;
    }
    Ok(0)
}

/// One step of QR on a symmetric tridiagonal block.
///
/// The first rotation is the one that QR of the shifted matrix would begin with. It puts a *bulge*
/// outside the band, which each later rotation moves one row down, until it falls off the end.
fn sweep(block: Band<'_>, basis: &mut Basis<'_>, meter: &mut Meter<'_>) -> Result<()> {
    let Band { diagonal, beside, columns } = block;
    let last = diagonal.len() - 1;
    // Wilkinson's shift: the eigenvalue of the last 2 × 2 that is nearer to the last element.
    let (half_gap, corner) = ((diagonal[last - 1] - diagonal[last]) / 2.0, beside[last - 1]);
    let radius = Rotation::zeroing(half_gap, corner).1.copysign(half_gap);
    let shift = diagonal[last] - corner / (half_gap + radius) * corner;

    basis.begin_sweep(meter)?;
    let (mut kept, mut bulge) = (diagonal[0] - shift, beside[0]);
    for k in 0..last {
        let (rotation @ Rotation { cos, sin }, length) = Rotation::zeroing(kept, bulge);
        if k > 0 {
            beside[k - 1] = length;
        }
        // The rotation on both sides of a 2 × 2, which keeps its trace.
        let mixed = (diagonal[k + 1] - diagonal[k]) * sin + 2.0 * cos * beside[k];
        diagonal[k] += sin * mixed;
        diagonal[k + 1] -= sin * mixed;
        kept = cos * mixed - beside[k];
        (bulge, beside[k + 1]) = (sin * beside[k + 1], cos * beside[k + 1]);
        basis.rotate([columns[k], columns[k + 1]], rotation);
    }
    beside[last - 1] = kept;
    Ok(())
}
