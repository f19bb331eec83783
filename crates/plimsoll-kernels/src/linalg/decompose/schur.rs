//! Francis's QR iteration, which takes a Hessenberg matrix to Schur's form `T = Zᴴ H Z`.
//!
//! A complex `T` is upper triangular. A real one has a 2 × 2 block on its diagonal for each pair of
//! complex eigenvalues, with equal elements on the block's own diagonal.

use std::ops::Range;

use plimsoll_tensor::{Complex64, Result};

use super::columns::{Columns, size, wide};
use super::householder::make_reflector;
use super::rotations::Rotation;
use crate::dense::call::Meter;
use crate::isa::{Isa, keep_as_written, vectorized};
use crate::linalg::field::Field;
use crate::number::Number;

/// Below this an element is negligible, even beside zeros. The whole matrix is near 1 in size.
const FLOOR: f64 = 1e-150;
/// A few sweeps find an eigenvalue. After this many, an odd shift breaks what may be a cycle.
const SWEEPS_BEFORE_AN_ODD_SHIFT: usize = 10;
/// A defective eigenvalue takes more sweeps, the more often it is repeated.
const MOST_SWEEPS_A_ROW: usize = 30;

pub(super) struct Schur<'a, T> {
    pub(super) form: Columns<'a, T>,
    /// `Z`, or no rows if that is not wanted.
    pub(super) vectors: Columns<'a, T>,
    /// If not, only the eigenvalues are wanted, and what is outside a block is not updated.
    pub(super) wants_form: bool,
    pub(super) isa: Isa,
}

impl<T: Field> Schur<'_, T> {
    /// Returns whether it converged.
    pub(super) fn iterate(&mut self, meter: &mut Meter<'_>) -> Result<bool> {
        let (n, mut end, mut sweeps) = (self.form.rows, self.form.rows, 0);
        while end > 0 {
            let start = (1..end).rfind(|&k| self.is_negligible(k)).unwrap_or(0);
            if start > 0 {
                self.form[(start, start - 1)] = T::default();
            }
            let is_real_pair = end - start == 2 && !T::DTYPE.is_complex();
            if is_real_pair {
                self.standardise(start);
            }
            if is_real_pair || end - start == 1 {
                (end, sweeps) = (start, 0);
                meter.spend(8 * n)?;
                continue;
            }
            sweeps += 1;
            if sweeps > MOST_SWEEPS_A_ROW * n.max(10) {
                return Ok(false);
            }
            self.sweep(start..end, self.shift(start..end, sweeps), meter)?;
        }
        Ok(true)
    }

    /// The eigenvalue in row `k` of the finished form. Of a pair, the one above the real axis is first.
    pub(super) fn eigenvalue(&self, k: usize) -> Complex64 {
        let at = |i, j| wide(self.form[(i, j)]);
        let height = |k: usize| at(k + 1, k).re.abs().sqrt() * at(k, k + 1).re.abs().sqrt();
        match k {
            _ if self.starts_pair(k) => Complex64::new(at(k, k).re, height(k)),
            1.. if self.starts_pair(k - 1) => Complex64::new(at(k, k).re, -height(k - 1)),
            _ => at(k, k),
        }
    }

    pub(super) fn starts_pair(&self, k: usize) -> bool {
        k + 1 < self.form.rows && self.form[(k + 1, k)] != T::default()
    }

    /// Whether the element to the left of the diagonal in row `k` may be taken as zero. It must be
    /// small beside its neighbours, and also move the eigenvalues little (Ahues and Tisseur).
    fn is_negligible(&self, k: usize) -> bool {
        let [[a, b], [c, d]] = self.two_by_two(k - 1);
        let mut neighbours = a.l1_norm() + d.l1_norm();
        if neighbours == 0.0 {
            let rows = [k - 1, k + 1].into_iter().filter(|row| (1..self.form.rows).contains(row));
            neighbours = rows.map(|row| size(self.form[(row, row - 1)])).sum();
        }
        let (b, c, gap) = (b.l1_norm(), c.l1_norm(), (a - d).l1_norm());
        let moves_little = b * c <= (f64::EPSILON * d.l1_norm() * gap).max(FLOOR * (b + gap));
        c <= FLOOR || (c <= f64::EPSILON * neighbours && moves_little)
    }

    fn two_by_two(&self, k: usize) -> [[Complex64; 2]; 2] {
        [k, k + 1].map(|i| [k, k + 1].map(|j| wide(self.form[(i, j)])))
    }

    /// The eigenvalue of the block's last 2 × 2 that is nearer to its last element.
    fn shift(&self, block: Range<usize>, sweeps: usize) -> Complex64 {
        let [[a, b], [c, d]] = self.two_by_two(block.end - 2);
        if sweeps.is_multiple_of(SWEEPS_BEFORE_AN_ODD_SHIFT) {
            // Any shift of about the right size will do. The block's two ends take turns to give it.
            let is_from_top = (sweeps / SWEEPS_BEFORE_AN_ODD_SHIFT) % 2 == 1;
            let [[a, _], [c, d]] =
                if is_from_top { self.two_by_two(block.start) } else { [[a, b], [c, d]] };
            return if is_from_top { a } else { d } + Complex64::new(0.75, 0.66) * c.l1_norm();
        }
        let unit = (a - d).l1_norm() + b.l1_norm() + c.l1_norm();
        let (half_gap, product) = ((a - d) / (2.0 * unit), (b / unit) * (c / unit));
        let root = (half_gap * half_gap + product).sqrt();
        let far = if (half_gap * root.conj()).re < 0.0 { half_gap - root } else { half_gap + root };
        if far == Complex64::ZERO { d } else { d - product.over(far) * unit }
    }

    /// One step of QR. A reflector for the first column of the shifted block puts a bulge below the
    /// Hessenberg form, which the later ones chase down and off the end.
    ///
    /// A real matrix takes the shift and its conjugate at once, which keeps it real.
    fn sweep(
        &mut self,
        block: Range<usize>,
        shift: Complex64,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let [[a, b], [c, d]] = self.two_by_two(block.start);
        let (mut bulge, height): ([T; 3], _) = if T::DTYPE.is_complex() {
            ([a - shift, c, Complex64::ZERO].map(Number::to), 2)
        } else {
            let unit = (a - shift).l1_norm() + c.l1_norm();
            let (below, next) = (c / unit, wide(self.form[(block.start + 2, block.start + 1)]));
            let first = (a - shift) / unit * (a - shift.conj()) + below * b;
            ([first, below * (a + d - 2.0 * shift.re), below * next].map(Number::to), 3)
        };
        for k in block.start..block.end - 1 {
            let x = &mut bulge[..height.min(block.end - k)];
            let tau = if k == block.start {
                make_reflector(x)
            } else {
                let column = &mut self.form.column_mut(k - 1)[k..k + x.len()];
                let tau = make_reflector(column);
                x.copy_from_slice(column);
                column[1..].fill(T::default());
                tau
            };
            match *x {
                [_, v] => self.reflect([1.0.to(), v], tau, k, &block),
                [_, v, w] => self.reflect([1.0.to(), v, w], tau, k, &block),
                _ => unreachable!("a bulge has two or three rows"),
            }
            meter.spend(8 * self.form.rows)?;
        }
        Ok(())
    }

    /// Changes the basis by the reflector whose vector is `v` from row `k` on.
    #[inline(never)]
    pub(super) fn reflect<const N: usize>(
        &mut self,
        v: [T; N],
        tau: T,
        k: usize,
        block: &Range<usize>,
    ) {
        let Self { form, vectors, isa, .. } = self;
        let extent = if self.wants_form { 0..form.rows } else { block.clone() };
        let weights = v.map(|v| (v * tau).conjugate());
        let columns = &mut form.elements[k * form.pitch..extent.end * form.pitch];
        for column in columns.chunks_exact_mut(form.pitch) {
            let x = &mut column[k..k + N];
            let sum = (1..N).fold(weights[0] * x[0], |sum, i| sum + weights[i] * x[i]);
            (0..N).for_each(|i| x[i] = x[i] - v[i] * sum);
            keep_as_written();
        }

        let weights = v.map(|v| v * tau);
        let all = 0..vectors.rows;
        for (matrix, rows) in [(form, extent.start..block.end.min(k + N + 1)), (vectors, all)] {
            if rows.is_empty() {
                continue;
            }
            let mut columns = matrix.elements[k * matrix.pitch..].chunks_exact_mut(matrix.pitch);
            let x: [_; N] =
                std::array::from_fn(|_| &mut columns.next().expect("it has them")[rows.clone()]);
            vectorized!(isa, {
                #[allow(clippy::needless_range_loop, reason = "it is the same row of each column")]
                for i in 0..rows.len() {
                    let sum =
                        (1..N).fold(weights[0] * x[0][i], |sum, j| sum + weights[j] * x[j][i]);
                    (0..N).for_each(|j| x[j][i] = x[j][i] - sum * v[j].conjugate());
                }
            });
        }
    }

    /// Rotates the real 2 × 2 block at `k` to a triangle if its eigenvalues are real, and otherwise
    /// until its diagonal is constant.
    fn standardise(&mut self, k: usize) {
        // Rounding in the first rotation may make a pair real, which then needs the second.
        for _ in 0..2 {
            let [[a, b], [c, d]] = self.two_by_two(k).map(|row| row.map(|it| it.re));
            if c == 0.0 {
                return;
            }
            let (half_gap, unit) = ((a - d) / 2.0, (a - d).abs() + b.abs() + c.abs());
            let discriminant = (half_gap / unit).powi(2) + (b / unit) * (c / unit);
            if discriminant >= 0.0 {
                // `(far, c)` is the eigenvector of `d + far`.
                let far = half_gap + (unit * discriminant.sqrt()).copysign(half_gap);
                self.rotate(k, Rotation::zeroing(far, c).0);
                let near = if far == 0.0 { 0.0 } else { b / far * c };
                self.form[(k, k)] = (d + far).to();
                self.form[(k + 1, k + 1)] = (d - near).to();
                self.form[(k + 1, k)] = T::default();
            } else if a != d {
                // The gap on the diagonal turns with twice the rotation's angle.
                let double = Rotation::zeroing((b + c).abs(), (d - a) * (b + c).signum()).0;
                self.rotate(k, Rotation::zeroing(1.0 + double.cos, double.sin).0);
                [self.form[(k, k)], self.form[(k + 1, k + 1)]] = [((a + d) / 2.0).to(); 2];
            }
        }
    }

    /// Changes the basis of a real matrix by a rotation of `k` and the next.
    fn rotate(&mut self, k: usize, rotation: Rotation) {
        let mix = |matrix: &mut Columns<'_, T>, first, second| {
            let (x, y) = rotation.apply(wide(matrix[first]).re, wide(matrix[second]).re);
            (matrix[first], matrix[second]) = (x.to(), y.to());
        };
        (k..self.form.rows).for_each(|j| mix(&mut self.form, (k, j), (k + 1, j)));
        (0..k + 2).for_each(|i| mix(&mut self.form, (i, k), (i, k + 1)));
        (0..self.vectors.rows).for_each(|i| mix(&mut self.vectors, (i, k), (i, k + 1)));
    }
}
