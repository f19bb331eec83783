//! The eigenvectors of a general matrix, by substitution in its complex Schur form.

use plimsoll_tensor::{Complex64, DType, Result};

use super::balance::Balance;
use super::columns::{self, Columns, length, multiply, scale, wide};
use super::householder::make_reflector;
use super::put;
use super::schur::Schur;
use crate::dense::call::{Meter, Scratch};
use crate::linalg::field::Field;

/// The least pivot. With elements of a vector kept below [`LARGE`], no quotient overflows.
const FLOOR: f64 = 1e-150;
const LARGE: f64 = 1e50;

pub(super) struct Eigenvectors<'a> {
    /// Triangular.
    schur: Schur<'a, Complex64>,
    is_real: bool,
    /// An eigenvector of the triangle, and the same in the matrix's own basis.
    solution: &'a mut [Complex64],
    vector: Columns<'a, Complex64>,
}

impl<'a> Eigenvectors<'a> {
    pub(super) fn room(n: usize) -> usize {
        2 * columns::room(DType::C128, n, n) + 2 * columns::room(DType::C128, n, 1)
    }

    pub(super) fn new<T: Field>(
        given: &Schur<'_, T>,
        scratch: &mut Scratch<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let n = given.form.rows;
        let mut widen = |from: &Columns<'_, T>| {
            let to = Columns::zeros([n; 2], scratch, meter)?;
            to.elements.iter_mut().zip(&*from.elements).for_each(|(to, &from)| *to = wide(from));
            meter.spend(n * n).map(|()| to)
        };
        let (form, vectors) = (widen(&given.form)?, widen(&given.vectors)?);
        let mut schur = Schur { form, vectors, wants_form: true, isa: given.isa };
        // A 2 × 2 block is triangular in a basis that starts with one of its own eigenvectors.
        for k in (0..n).filter(|&k| given.starts_pair(k)) {
            let value = given.eigenvalue(k);
            let mut x = [value - schur.form[(k + 1, k + 1)], schur.form[(k + 1, k)]];
            let tau = make_reflector(&mut x);
            schur.reflect([Complex64::ONE, x[1]], tau, k, &(k..k + 2));
            (schur.form[(k, k)], schur.form[(k + 1, k + 1)]) = (value, value.conj());
            meter.spend(16 * n)?;
        }
        let (solution, vector) = (scratch.take(n), Columns::zeros([n, 1], scratch, meter)?);
        Ok(Self { schur, is_real: !T::DTYPE.is_complex(), solution, vector })
    }

    /// Writes the left or the right vectors as the columns of `output`. As in LAPACK each has length
    /// 1, and the largest element of a complex one is real.
    pub(super) fn write(
        &mut self,
        is_left: bool,
        balance: &Balance<'_>,
        (dtype, output): (DType, &mut [u8]),
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let n = self.solution.len();
        for k in 0..n {
            let height = self.schur.form[(k, k)].im;
            if self.is_real && height < 0.0 {
                // The second of a pair is the conjugate of the first.
                self.vector.elements.iter_mut().for_each(|x| *x = x.conj());
            } else {
                self.substitute(k, is_left, meter)?;
                self.schur.vectors.combine(
                    self.solution,
                    0,
                    &mut self.vector,
                    self.schur.isa,
                    meter,
                )?;
                let vector = self.vector.column_mut(0);
                for (x, &factor) in vector.iter_mut().zip(&*balance.factors) {
                    *x *= if is_left { 1.0 / factor } else { factor };
                }
                normalise(vector, self.is_real && height == 0.0);
            }
            for (&row, &x) in balance.rows.iter().zip(self.vector.column(0)) {
                put(dtype, output, row as usize * n + k, x);
            }
            meter.spend(32 * n)?;
        }
        Ok(())
    }

    /// Solves `(T - λ) x = 0` upwards from row `k`, or its adjoint downwards.
    fn substitute(&mut self, k: usize, is_left: bool, meter: &mut Meter<'_>) -> Result<()> {
        let (t, x) = (&self.schur.form, &mut *self.solution);
        let (n, value) = (x.len(), t[(k, k)]);
        // A repeated eigenvalue gives a pivot of zero. Moving it is no worse than a rounding.
        let least = (f64::EPSILON * value.l1_norm()).max(FLOOR);
        let pivot =
            |j| Some(t[(j, j)] - value).filter(|it| it.l1_norm() >= least).unwrap_or(least.into());
        x.fill(Complex64::ZERO);
        x[k] = Complex64::ONE;
        for step in 1..if is_left { n - k } else { k + 1 } {
            let j = if is_left { k + step } else { k - step };
            if is_left {
                let known = t.column(j)[k..j].iter().zip(&x[k..j]);
                x[j] = (-known.map(|(t, x)| t.conj() * x).sum::<Complex64>()).over(pivot(j).conj());
            } else {
                let solved = x[j + 1];
                x[..=j].iter_mut().zip(t.column(j + 1)).for_each(|(x, t)| *x -= t * solved);
                x[j] = x[j].over(pivot(j));
            }
            let size = x[j].l1_norm();
            if size > LARGE {
                scale(x, 1.0 / size);
            }
            meter.spend(2 * n)?;
        }
        Ok(())
    }
}

fn normalise(vector: &mut [Complex64], is_real: bool) {
    if is_real {
        vector.iter_mut().for_each(|x| x.im = 0.0);
    }
    scale(vector, 1.0 / length(vector));
    if !is_real {
        let larger = |best: usize, i: usize| {
            if vector[i].norm_sqr() > vector[best].norm_sqr() { i } else { best }
        };
        let largest = (0..vector.len()).fold(0, larger);
        multiply(vector, vector[largest].conj() / vector[largest].norm());
        vector[largest].im = 0.0;
    }
}
