//! Reflectors on both sides of a matrix, which keep its eigenvalues or its singular values and
//! leave few enough elements for an iteration to be cheap.
//!
//! ```text
//! x x x x     x x . .     x x . .
//! x x x x     x x x .     . x x .
//! . x x x     . x x x     . . x x
//! . . x x     . . x x     . . . x
//! Hessenberg  tridiagonal bidiagonal
//! ```

use plimsoll_tensor::{DType, Result};

use super::columns::{self, Columns, multiply, wide};
use super::householder::{eliminate, make_reflector};
use super::{Job, Sizes, put};
use crate::bytes::{view, view_mut};
use crate::dense::call::{Meter, Scratch};
use crate::isa::Isa;
use crate::linalg::field::Field;
use crate::number::Number;

/// The scratch that any of the three takes, for a matrix with this many rows.
pub(super) fn work_room(dtype: DType, rows: usize) -> usize {
    2 * columns::room(dtype, rows, 1)
}

/// For either routine that gives the packed form.
pub(super) fn room(Sizes { dtype, rows, .. }: Sizes) -> usize {
    columns::room(dtype, rows, rows) + work_room(dtype, rows)
}

/// Writes out the `v` that is stored in `column` below `pivot`.
fn unpack<T: Field>(column: &[T], pivot: usize, v: &mut Columns<'_, T>) {
    v.column_mut(0)[pivot..].copy_from_slice(&column[pivot..]);
    v[(pivot, 0)] = 1.0.to();
}

/// `a -= tau (a v) vᴴ`, in the rows from `top` on.
fn reflect_rows<T: Field>(
    mut a: Columns<'_, T>,
    (v, tau): (&[T], T),
    (top, work): (usize, &mut Columns<'_, T>),
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    if tau == T::default() {
        return Ok(());
    }
    a.combine(v, top, work, isa, meter)?;
    multiply(&mut work.column_mut(0)[top..], tau);
    a.subtract_outer(work, v, top, isa, meter)
}

/// `A = Q H Qᴴ`. The reflectors of Q are left below H, with their first pivot in row 1.
pub(super) fn hessenberg<T: Field>(
    a: &mut Columns<'_, T>,
    taus: &mut [T],
    mut scratch: Scratch<'_>,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let mut v = Columns::zeros([a.rows, 1], &mut scratch, meter)?;
    let mut work = Columns::zeros([a.rows, 1], &mut scratch, meter)?;
    for (k, tau) in taus.iter_mut().enumerate() {
        *tau = eliminate(a.from(k), k + 1, isa, meter)?;
        unpack(a.column(k), k + 1, &mut v);
        reflect_rows(a.from(k + 1), (&v.column(0)[k + 1..], *tau), (0, &mut work), isa, meter)?;
    }
    Ok(())
}

/// The same for a Hermitian matrix, whose H is tridiagonal and real. It is left in the lower
/// triangle, and the upper one is spoilt.
pub(super) fn tridiagonal<T: Field>(
    a: &mut Columns<'_, T>,
    taus: &mut [T],
    mut scratch: Scratch<'_>,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let mut v = Columns::zeros([a.rows, 1], &mut scratch, meter)?;
    let mut w = Columns::zeros([a.rows, 1], &mut scratch, meter)?;
    for (k, tau) in taus.iter_mut().enumerate() {
        let top = k + 1;
        *tau = make_reflector(&mut a.column_mut(k)[top..]);
        meter.spend(8 * a.rows)?;
        if *tau == T::default() {
            continue;
        }
        // Both sides at once: Hᴴ A H = A - v wᴴ - w vᴴ, for p = tau A v and w = p - tau (pᴴ v) v / 2.
        unpack(a.column(k), top, &mut v);
        let (mut rest, own) = (a.from(top), &v.column(0)[top..]);
        rest.combine(own, top, &mut w, isa, meter)?;
        let p = &mut w.column_mut(0)[top..];
        multiply(p, *tau);
        let along = p.iter().zip(own).fold(T::default(), |sum, (p, &v)| sum + p.conjugate() * v);
        let half = *tau * along * 0.5.to();
        p.iter_mut().zip(own).for_each(|(p, &v)| *p = *p - half * v);
        rest.subtract_outer(&v, &w.column(0)[top..], top, isa, meter)?;
        rest.subtract_outer(&w, own, top, isa, meter)?;
    }
    Ok(())
}

/// `A = Q B Pᴴ`, for a matrix that is no wider than it is tall. B is real. Its diagonal is left in
/// that of `a`, with the reflectors of Q below. What is beside it is left below the diagonal of
/// `rows`, with the reflectors of P below that.
pub(super) fn bidiagonal<T: Field>(
    (a, column_taus): (&mut Columns<'_, T>, &mut [T]),
    (rows, row_taus): (&mut Columns<'_, T>, &mut [T]),
    mut scratch: Scratch<'_>,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let mut v = Columns::zeros([a.count, 1], &mut scratch, meter)?;
    let mut work = Columns::zeros([a.rows, 1], &mut scratch, meter)?;
    for (k, tau) in column_taus.iter_mut().enumerate() {
        *tau = eliminate(a.from(k), k, isa, meter)?;
        let Some(tau) = row_taus.get_mut(k) else { break };
        let (next, row) = (k + 1, rows.column_mut(k));
        (next..a.count).for_each(|j| row[j] = a[(k, j)].conjugate());
        *tau = make_reflector(&mut row[next..]);
        unpack(row, next, &mut v);
        reflect_rows(a.from(next), (&v.column(0)[next..], *tau), (next, &mut work), isa, meter)?;
    }
    Ok(())
}

/// The whole of a Hermitian matrix, from one triangle of its row-major elements.
pub(super) fn load_hermitian<'a, T: Field>(
    from: &[T],
    (order, lower): (usize, bool),
    scratch: &mut Scratch<'a>,
    meter: &mut Meter<'_>,
) -> Result<Columns<'a, T>> {
    // The adjoint of the upper triangle is the lower one.
    let mut a = Columns::load(from, [order; 2], !lower, scratch, meter)?;
    for j in 0..order {
        a[(j, j)] = wide(a[(j, j)]).re.to();
        (j + 1..order).for_each(|i| a[(j, i)] = a[(i, j)].conjugate());
        meter.spend(2 * order)?;
    }
    Ok(a)
}

/// [`Routine::Hessenberg`](plimsoll_ir::op::Routine::Hessenberg).
pub(super) fn packed_hessenberg<T: Field>(job: Job<'_, '_, '_>) -> Result<i32> {
    let Job { sizes, inputs, outputs, mut scratch, meter, isa } = job;
    let mut a = Columns::<T>::load(view(inputs[0]), [sizes.rows; 2], false, &mut scratch, meter)?;
    hessenberg(&mut a, view_mut(outputs[1]), scratch, isa, meter)?;
    a.store(view_mut(outputs[0]), false, meter)?;
    Ok(0)
}

/// [`Routine::Tridiagonal`](plimsoll_ir::op::Routine::Tridiagonal). On the upper triangle LAPACK
/// works from the last column to the first. That is the lower case, with every index reversed.
pub(super) fn packed_tridiagonal<T: Field>(job: Job<'_, '_, '_>, lower: bool) -> Result<i32> {
    let Job { sizes: Sizes { rows: n, .. }, inputs, outputs, mut scratch, meter, isa } = job;
    let [packed, diagonal, beside, taus, _] = outputs else { unreachable!("the op was verified") };
    meter.copy(packed, inputs[0])?;
    let (packed, taus) = (view_mut::<T>(packed), view_mut::<T>(taus));
    if !lower {
        packed.reverse();
    }
    let mut a = load_hermitian(packed, (n, true), &mut scratch, meter)?;
    tridiagonal(&mut a, taus, scratch, isa, meter)?;
    for j in 0..n {
        a[(j, j)] = wide(a[(j, j)]).re.to();
        (j..n).for_each(|i| packed[i * n + j] = a[(i, j)]);
        let (real, place) =
            (T::DTYPE.real_part(), |len: usize| if lower { j } else { len - 1 - j });
        put(real, diagonal, place(n), wide(a[(j, j)]));
        if j + 1 < n {
            put(real, beside, place(n - 1), wide(a[(j + 1, j)]));
        }
        meter.spend(2 * n)?;
    }
    if !lower {
        packed.reverse();
        taus.reverse();
    }
    Ok(0)
}
