//! The Schur form and the eigenvalues of a matrix that need not be symmetric. `T` is `f64` or its
//! complex type, whatever the precision of the operand.

use plimsoll_tensor::{DType, Result};

use super::balance::Balance;
use super::columns::{self, Columns, wide};
use super::condense::{hessenberg, work_room};
use super::eigenvectors::Eigenvectors;
use super::householder::{Factor, Reflectors};
use super::schur::Schur;
use super::{Job, NOT_CONVERGED, NOT_FINITE, Sizes, put};
use crate::dense::call::{Meter, Scratch};
use crate::isa::Isa;
use crate::linalg::field::Field;

pub(super) fn room(
    Sizes { dtype, rows: n, .. }: Sizes,
    wants_basis: bool,
    wants_vectors: bool,
) -> usize {
    let dtype = if dtype.is_complex() { DType::C128 } else { DType::F64 };
    let matrices = (1 + usize::from(wants_basis)) * columns::room(dtype, n, n);
    let later = work_room(dtype, n).max(if wants_vectors { Eigenvectors::room(n) } else { 0 });
    matrices + Balance::room(n) + columns::room(dtype, n, 1) + later
}

/// What is asked of [`reduce`].
#[derive(Clone, Copy)]
struct Wanted {
    form: bool,
    basis: bool,
    /// Scaling spoils the orthogonality of the basis, so only eigenvectors can have it.
    scaling: bool,
}

/// `factor A = (P D Z) T (P D Z)⁻¹`.
struct Reduced<'a, T> {
    schur: Schur<'a, T>,
    balance: Balance<'a>,
    factor: f64,
}

/// Fails with LAPACK's status.
fn reduce<'a, T: Field>(
    (sizes, input): (Sizes, &[u8]),
    wanted: Wanted,
    scratch: &mut Scratch<'a>,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<Result<Reduced<'a, T>, i32>> {
    let (n, dtype) = (sizes.rows, sizes.dtype);
    let mut form = Columns::<T>::zeros([n; 2], scratch, meter)?;
    let row = scratch.take::<T>(n);
    for i in 0..n {
        meter.convert(
            (dtype, &input[i * n * dtype.width()..]),
            (T::DTYPE, bytemuck::cast_slice_mut(row)),
        )?;
        (0..n).for_each(|j| form[(i, j)] = row[j]);
    }
    let Some(factor) = form.normalise(meter)? else { return Ok(Err(NOT_FINITE)) };
    let mut balance = Balance::permute(&mut form, scratch, meter)?;
    if wanted.scaling {
        balance.equalise(&mut form, meter)?;
    }

    let taus = &mut row[..n.saturating_sub(1)];
    hessenberg(&mut form, taus, scratch.borrow(), isa, meter)?;
    let mut vectors = Columns::identity([if wanted.basis { n } else { 0 }; 2], scratch, meter)?;
    let reflectors = Reflectors { vectors: &form, taus, first_pivot: 1 };
    reflectors.multiply(Factor::QOnIdentity, vectors.from(0), isa, meter)?;
    (2..n).for_each(|i| form.column_mut(i - 2)[i..].fill(T::default()));

    let mut schur = Schur { form, vectors, wants_form: wanted.form, isa };
    let converged = schur.iterate(meter)?;
    Ok(if converged { Ok(Reduced { schur, balance, factor }) } else { Err(NOT_CONVERGED) })
}

impl<T: Field> Reduced<'_, T> {
    /// Into the first of `outputs`, and for a real matrix their imaginary parts into the second.
    fn write_eigenvalues(&self, dtype: DType, outputs: &mut [&mut [u8]]) {
        for k in 0..self.schur.form.rows {
            let value = self.schur.eigenvalue(k) / self.factor;
            put(dtype, outputs[0], k, value);
            if !dtype.is_complex() {
                put(dtype, outputs[1], k, value.im.into());
            }
        }
    }
}

/// [`Routine::Schur`](plimsoll_ir::op::Routine::Schur).
pub(super) fn schur_form<T: Field>(job: Job<'_, '_, '_>, wants_vectors: bool) -> Result<i32> {
    let Job {
        sizes: sizes @ Sizes { dtype, rows: n, .. },
        inputs,
        outputs,
        mut scratch,
        meter,
        isa,
    } = job;
    let wanted = Wanted { form: true, basis: wants_vectors, scaling: false };
    let reduced = match reduce::<T>((sizes, inputs[0]), wanted, &mut scratch, isa, meter)? {
        Ok(reduced) => reduced,
        // LAPACK does not look for a NaN here, but fails to converge on one.
        Err(_) => return Ok(NOT_CONVERGED),
    };
    let Reduced { schur: Schur { form, vectors, .. }, balance, factor } = &reduced;
    for (i, &row) in balance.rows.iter().enumerate() {
        (0..n).for_each(|j| put(dtype, outputs[0], i * n + j, wide(form[(i, j)]) / factor));
        (0..vectors.count)
            .for_each(|j| put(dtype, outputs[1], row as usize * n + j, wide(vectors[(i, j)])));
        meter.spend(16 * n)?;
    }
    reduced.write_eigenvalues(dtype, &mut outputs[2..]);
    Ok(0)
}

/// [`Routine::Eig`](plimsoll_ir::op::Routine::Eig).
pub(super) fn eigenvalues<T: Field>(job: Job<'_, '_, '_>, left: bool, right: bool) -> Result<i32> {
    let Job { sizes, inputs, outputs, mut scratch, meter, isa } = job;
    let wanted = Wanted { form: left || right, basis: left || right, scaling: true };
    let reduced = match reduce::<T>((sizes, inputs[0]), wanted, &mut scratch, isa, meter)? {
        Ok(reduced) => reduced,
        Err(status) => return Ok(status),
    };
    reduced.write_eigenvalues(sizes.dtype, outputs);
    if left || right {
        let mut vectors = Eigenvectors::new(&reduced.schur, &mut scratch, meter)?;
        let complex = sizes.dtype.complex().unwrap_or(sizes.dtype);
        let results = outputs.len();
        for (is_wanted, is_left, result) in [(left, true, results - 3), (right, false, results - 2)]
        {
            if is_wanted {
                vectors.write(is_left, &reduced.balance, (complex, outputs[result]), meter)?;
            }
        }
    }
    Ok(0)
}
