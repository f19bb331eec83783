//! Triangular solves, by forward substitution. Each strip of right-hand sides is solved alone.

use get_size2::GetSize;
use plimsoll_ir::op::{Transposition, TriangularSolve};
use plimsoll_tensor::Result;

use super::field::Field;
use super::strips::{
    Matrix, columns_of, for_each_strip, substitute, subtract_product, unpack_line,
    unpack_transposed,
};
use crate::bytes::view_mut;
use crate::dense::call::{Meter, Scratch};
use crate::dense::share::{Part, Split};
use crate::isa::{CACHE_LINE, Isa, vectorized};

/// A solve, as one with its triangle on the left. `x a = b` is `aᵀ xᵀ = bᵀ`.
#[derive(Clone, Copy, Debug, GetSize)]
pub(super) struct System {
    pub(super) unknowns: usize,
    /// How many right-hand sides there are.
    pub(super) sides: usize,
    /// Whether those are the rows of `b`, and not its columns.
    pub(super) sides_are_rows: bool,
    /// Whether the equations are the columns of `a`, and not its rows.
    is_transposed: bool,
    is_conjugated: bool,
    /// With its unknowns and its equations in reverse, an upper system is a lower one.
    pub(super) is_upper: bool,
    pub(super) has_unit_diagonal: bool,
}

impl System {
    /// For a `b` of this shape.
    pub(super) fn new(how: TriangularSolve, [rows, columns]: [usize; 2]) -> Self {
        let is_transposed = (how.transposition != Transposition::None) == how.left_side;
        let (unknowns, sides) = if how.left_side { (rows, columns) } else { (columns, rows) };
        Self {
            unknowns,
            sides,
            sides_are_rows: !how.left_side,
            is_transposed,
            is_conjugated: how.transposition == Transposition::Adjoint,
            is_upper: how.lower == is_transposed,
            has_unit_diagonal: how.unit_diagonal,
        }
    }

    /// The lower triangle, with a row for each equation.
    pub(super) fn equations<'a, T: Field>(&self, a: &'a [T]) -> Matrix<'a, T> {
        let (n, is_upper) = (self.unknowns, self.is_upper);
        let a = Matrix::row_major(a, n).transposed_if(self.is_transposed);
        a.reversed_if(is_upper, 0, n).reversed_if(is_upper, 1, n)
    }

    /// The right-hand sides, with a row for each of those equations.
    pub(super) fn right_sides<'a, T: Field>(&self, b: &'a [T]) -> Matrix<'a, T> {
        let columns = if self.sides_are_rows { self.unknowns } else { self.sides };
        let b = Matrix::row_major(b, columns).transposed_if(self.sides_are_rows);
        b.reversed_if(self.is_upper, 0, self.unknowns)
    }

    /// Over the result, for lines of `lanes` numbers.
    fn split(&self, lanes: usize) -> Split {
        let n = self.unknowns;
        let whole = Split::stretches(self.sides, n * (n / 2 + 48) / lanes, n * CACHE_LINE);
        Split { rows: if self.sides_are_rows { 1 } else { n }, granule: lanes, ..whole }
    }

    pub(super) fn scratch_bytes(&self, lanes: usize, threads: usize) -> usize {
        let triangle = self.unknowns.div_ceil(lanes) * self.unknowns * CACHE_LINE;
        if self.sides == 1 { 0 } else { triangle + self.split(lanes).scratch_bytes(threads) }
    }

    pub(super) fn solve<T: Field, const W: usize>(
        &self,
        [a, b]: [&[T]; 2],
        result: &mut [T],
        isa: Isa,
        mut scratch: Scratch<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let n = self.unknowns;
        if self.sides == 1 {
            return self.solve_one::<T, W>([a, b], result, isa, meter);
        }
        // The triangle is packed as its adjoint, so that a strip has `W` equations.
        let triangle = scratch.take::<[T; W]>(n.div_ceil(W) * n);
        let equations = self.equations(a).transposed_if(true);
        for_each_strip(triangle, n, n * W / 2, meter, &|number, strip, meter| {
            let columns = columns_of::<W>(number, n);
            let strip = &mut strip[..columns.end];
            equations.pack(columns, strip, meter)?;
            conjugate_if(!self.is_conjugated, strip.as_flattened_mut());
            Ok(())
        })?;
        let outputs = &mut [bytemuck::cast_slice_mut(result)];
        self.split(W).run(outputs, scratch, meter, &|Part { mut outputs, mut scratch }, meter| {
            let (strip, sides) = (scratch.take::<[T; W]>(n), outputs.columns());
            let [mut band] = outputs.get(0);
            for first in sides.clone().step_by(W) {
                let columns = first..sides.end.min(first + W);
                self.right_sides(b).pack(columns.clone(), strip, meter)?;
                for (number, equations) in triangle.chunks_exact(n).enumerate() {
                    let rows = columns_of::<W>(number, n);
                    let (solved, tile) = strip[..rows.end].split_at_mut(rows.start);
                    subtract_product(tile, [&equations[..rows.start], solved], isa, meter)?;
                    substitute(tile, &equations[rows], self.has_unit_diagonal, isa);
                    meter.spend(W * W)?;
                }
                if self.is_upper {
                    strip.reverse();
                }
                let own = columns.start - sides.start..columns.end - sides.start;
                if self.sides_are_rows {
                    let rows = &mut view_mut(band.row(0))[own.start * n..own.end * n];
                    unpack_transposed(strip, rows, n, meter)?;
                    continue;
                }
                for (row, line) in strip.iter().enumerate() {
                    unpack_line(line, &mut band.row(row)[own.clone()]);
                }
            }
            Ok(())
        })
    }

    /// One right-hand side reads each element of `a` once, so `a` is read where it is, by rows.
    fn solve_one<T: Field, const W: usize>(
        &self,
        [a, b]: [&[T]; 2],
        x: &mut [T],
        isa: Isa,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let n = self.unknowns;
        x.copy_from_slice(b);
        conjugate_if(self.is_conjugated, x);
        vectorized!(isa, {
            for step in 0..n {
                let k = if self.is_upper { n - 1 - step } else { step };
                let row = &a[k * n..][..n];
                let stored = if self.is_upper == self.is_transposed { 0..k } else { k + 1..n };
                let mut value = x[k];
                if !self.is_transposed {
                    value = value - dot::<T, W>(&row[stored.clone()], &x[stored.clone()]);
                }
                if !self.has_unit_diagonal {
                    value = value.over(row[k]);
                }
                x[k] = value;
                if self.is_transposed {
                    for (x, &factor) in x[stored.clone()].iter_mut().zip(&row[stored]) {
                        *x = *x - factor * value;
                    }
                }
                meter.spend(n)?;
            }
            Ok::<_, plimsoll_tensor::Error>(())
        })?;
        conjugate_if(self.is_conjugated, x);
        Ok(())
    }
}

#[inline(always)]
fn dot<T: Field, const W: usize>(a: &[T], b: &[T]) -> T {
    let ((a, last_a), (b, last_b)) = (a.as_chunks::<W>(), b.as_chunks::<W>());
    let mut sum = T::default();
    if !a.is_empty() {
        let mut sums = [T::default(); W];
        for (a, b) in a.iter().zip(b) {
            for lane in 0..W {
                sums[lane] = sums[lane] + a[lane] * b[lane];
            }
        }
        sum = total(&sums);
    }
    last_a.iter().zip(last_b).fold(sum, |sum, (&a, &b)| sum + a * b)
}

/// Out of line, or the compiler would shape the loop that makes the sums to suit this one.
#[inline(never)]
fn total<T: Field, const W: usize>(sums: &[T; W]) -> T {
    let fours = sums.as_chunks::<4>().0.iter().map(|&[a, b, c, d]| (a + b) + (c + d));
    fours.fold(T::default(), T::plus)
}

pub(super) fn conjugate_if<T: Field>(condition: bool, numbers: &mut [T]) {
    if T::DTYPE.is_complex() && condition {
        numbers.iter_mut().for_each(|number| *number = number.conjugate());
    }
}
