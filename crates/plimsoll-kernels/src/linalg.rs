//! Factorisations and triangular solves. Nearly all their work is taking finished rows from
//! another.

use std::ops::{Mul, Sub};

use get_size2::GetSize;
use plimsoll_ir::op::{Transposition, TriangularSolve};
use plimsoll_tensor::{Complex32, Complex64, DType, Element, Result, TensorType};

use crate::bytes::view_mut;
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, Scratch, pieces};
use crate::elementwise::divide;
use crate::isa::{Isa, vectorized};
use crate::number::{Number, by_dtype};

/// A type that can be divided in: a real or a complex float.
trait Field: Number + Element + Sub<Output = Self> + Mul<Output = Self> {
    fn conjugate(self) -> Self;
    /// The size by which LAPACK picks a pivot.
    fn pivot_size(self) -> f64;
    fn over(self, divisor: Self) -> Self;
}

macro_rules! fields {
    ($($real:ty, $complex:ty;)*) => {$(
        impl Field for $real {
            fn conjugate(self) -> Self {
                self
            }

            fn pivot_size(self) -> f64 {
                self.abs().into()
            }

            fn over(self, divisor: Self) -> Self {
                self / divisor
            }
        }

        impl Field for $complex {
            fn conjugate(self) -> Self {
                self.conj()
            }

            fn pivot_size(self) -> f64 {
                self.l1_norm().into()
            }

            fn over(self, divisor: Self) -> Self {
                divide(self.to(), divisor.to()).to()
            }
        }
    )*};
}

fields! {
    f32, Complex32;
    f64, Complex64;
}

#[derive(Clone, Copy, Debug, GetSize)]
enum Problem {
    Cholesky { lower: bool },
    Solve(TriangularSolve),
    Lu,
}

/// A problem on each of a stack of matrices, which have the shape of its first result.
#[derive(Debug, GetSize)]
pub(crate) struct Linalg {
    problem: Problem,
    dtype: DType,
    rows: usize,
    columns: usize,
    isa: Isa,
}

impl Linalg {
    pub(crate) fn cholesky(lower: bool, a: &TensorType, isa: Isa) -> Self {
        Self::new(Problem::Cholesky { lower }, a, isa)
    }

    pub(crate) fn solve(solve: TriangularSolve, b: &TensorType, isa: Isa) -> Self {
        Self::new(Problem::Solve(solve), b, isa)
    }

    pub(crate) fn lu(a: &TensorType, isa: Isa) -> Self {
        Self::new(Problem::Lu, a, isa)
    }

    fn new(problem: Problem, ty: &TensorType, isa: Isa) -> Self {
        let [rows, columns] = [2, 1].map(|back| ty.shape()[ty.rank() - back]);
        Self { problem, dtype: ty.dtype(), rows, columns, isa }
    }

    /// Halves are worked on as `f32`.
    fn working_dtype(&self) -> DType {
        self.dtype.compute_type()
    }

    /// The elements of the matrix worked on, of a solve's triangle, and of a transposed copy.
    fn buffer_lens(&self) -> [usize; 3] {
        let len = self.rows * self.columns;
        match self.problem {
            Problem::Solve(solve) if solve.left_side => [len, self.rows.pow(2), 0],
            Problem::Solve(_) => [len, self.columns.pow(2), len],
            _ => [len, 0, 0],
        }
    }

    fn run_as<T: Field>(&self, call: Call<'_, '_>) -> Result<()> {
        let Call { inputs, outputs, mut scratch, meter } = call;
        let Self { problem, dtype, rows, columns, isa } = *self;
        let [work, triangle, turned] = self.buffer_lens().map(|len| scratch.take::<T>(len));
        let (result, others) = outputs.split_first_mut().expect("each problem has a result");
        let solver = &mut Solver { isa, meter };
        if work.is_empty() {
            return others.iter_mut().try_for_each(|status| solver.meter.fill(status, &[0]));
        }
        let read = |input: &[u8], index: usize, into: &mut [T], meter: &mut Meter<'_>| {
            let input = &input[index * into.len() * dtype.width()..];
            meter.convert((dtype, input), (T::DTYPE, bytemuck::cast_slice_mut(into)))
        };
        for (index, result) in result.chunks_exact_mut(work.len() * dtype.width()).enumerate() {
            read(inputs[inputs.len() - 1], index, work, &mut solver.meter)?;
            match problem {
                Problem::Cholesky { lower } => solver.cholesky(work, rows, lower)?,
                Problem::Solve(how) => {
                    read(inputs[0], index, triangle, &mut solver.meter)?;
                    if how.left_side {
                        solver.solve(how, triangle, work, columns)?;
                    } else {
                        solver.transpose(work, columns, turned)?;
                        solver.solve(how, triangle, turned, rows)?;
                        solver.transpose(turned, rows, work)?;
                    }
                }
                Problem::Lu => {
                    let steps = rows.min(columns);
                    let pivots = &mut view_mut(others[0])[index * steps..][..steps];
                    view_mut(others[1])[index] = solver.lu(work, columns, pivots)?;
                }
            }
            solver.meter.convert((T::DTYPE, bytemuck::cast_slice(work)), (dtype, result))?;
        }
        Ok(())
    }
}

impl OpKernel for Linalg {
    fn scratch_bytes(&self) -> usize {
        let room = |len| Scratch::room::<u8>(len * self.working_dtype().width());
        self.buffer_lens().into_iter().map(room).sum()
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        by_dtype!(self.working_dtype(), [float complex], T => self.run_as::<T>(call))
    }
}

/// Rows that start `step` elements apart.
#[derive(Clone, Copy)]
struct Rows<'a, T> {
    elements: &'a [T],
    step: usize,
}

/// Takes `factors[j]` times row `j` from `target`, for each `j` in order, in blocks of `N` columns
/// that stay in registers. It starts at `column`, and returns the first one that it has left.
#[inline(always)]
fn subtract_in_blocks<const N: usize, T: Field>(
    target: &mut [T],
    mut column: usize,
    factors: &[T],
    rows: Rows<'_, T>,
) -> usize {
    for block in target[column..].as_chunks_mut::<N>().0 {
        let mut sums = *block;
        for (j, &factor) in factors.iter().enumerate() {
            let row = &rows.elements[j * rows.step + column..][..N];
            for i in 0..N {
                sums[i] = sums[i] - factor * row[i];
            }
        }
        (*block, column) = (sums, column + N);
    }
    column
}

/// The algorithms, on row-major matrices, with what they need to vectorise and to poll.
struct Solver<'a> {
    isa: Isa,
    meter: Meter<'a>,
}

impl Solver<'_> {
    /// Takes `factors[j]` times row `j` from `target`, for each `j` in order.
    #[inline(never)]
    fn subtract_rows<T: Field>(
        &mut self,
        target: &mut [T],
        factors: &[T],
        rows: Rows<'_, T>,
    ) -> Result<()> {
        /// A few rows at a time are read in order, which a long walk down the columns is not.
        const GROUP: usize = 8;
        let wide = target.len() - target.len() % 8;
        for piece in pieces(wide) {
            for (group, factors) in factors.chunks(GROUP).enumerate() {
                let elements = &rows.elements[GROUP * group * rows.step + piece.start..];
                let (target, rows) = (&mut target[piece.clone()], Rows { elements, ..rows });
                vectorized!(self.isa, {
                    // Eight complex numbers already have enough sums in flight.
                    let mut column = 0;
                    if const { !T::DTYPE.is_complex() } {
                        column = subtract_in_blocks::<32, T>(target, 0, factors, rows);
                    }
                    subtract_in_blocks::<8, T>(target, column, factors, rows);
                });
                self.meter.spend(piece.len() * factors.len() / 4)?;
            }
        }
        let column = subtract_in_blocks::<3, T>(target, wide, factors, rows);
        subtract_in_blocks::<1, T>(target, column, factors, rows);
        self.meter.spend((target.len() - wide + 1) * (factors.len() + 1))
    }

    /// Changes each element of `row`, which may be very long.
    fn update<T: Copy>(&mut self, row: &mut [T], change: impl Fn(T) -> T) -> Result<()> {
        for piece in pieces(row.len()) {
            self.meter.spend(4 * piece.len())?;
            row[piece].iter_mut().for_each(|x| *x = change(*x));
        }
        Ok(())
    }

    #[inline(never)]
    fn divide<T: Field>(&mut self, row: &mut [T], divisor: T) -> Result<()> {
        self.update(row, |x| x.over(divisor))
    }

    #[inline(never)]
    fn transpose<T: Copy>(&mut self, from: &[T], columns: usize, to: &mut [T]) -> Result<()> {
        let rows = from.len() / columns;
        for (i, row) in from.chunks_exact(columns).enumerate() {
            for piece in pieces(columns) {
                self.meter.spend(4 * piece.len())?;
                piece.for_each(|j| to[j * rows + i] = row[j]);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn transpose_square<T>(&mut self, a: &mut [T], n: usize) -> Result<()> {
        for i in 0..n {
            (0..i).for_each(|j| a.swap(i * n + j, j * n + i));
            self.meter.spend(4 * i)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn reverse<T>(&mut self, a: &mut [T]) -> Result<()> {
        let last = a.len() - 1;
        for piece in pieces(a.len() / 2) {
            self.meter.spend(2 * piece.len())?;
            piece.for_each(|i| a.swap(i, last - i));
        }
        Ok(())
    }

    /// Factors the upper triangle as `UᴴU`, a row at a time: row `k` of `U` is that of `a`, less
    /// each finished row `j` times `conj(U[j][k])`, over the root of what that leaves on the
    /// diagonal. The lower factor is the transposed problem's, transposed.
    #[inline(never)]
    fn cholesky<T: Field>(&mut self, a: &mut [T], n: usize, lower: bool) -> Result<()> {
        if lower {
            self.transpose_square(a, n)?;
        }
        for k in 0..n {
            let (done, rest) = a.split_at_mut(k * n);
            // The other triangle has room for the factors.
            let (factors, row) = rest[..n].split_at_mut(k);
            for (j, factor) in factors.iter_mut().enumerate() {
                *factor = done[j * n + k].conjugate();
            }
            self.subtract_rows(row, factors, Rows { elements: &done[k..], step: n })?;
            let square: f64 = row[0].to();
            if square <= 0.0 || square.is_nan() {
                let nan: T = Complex64::new(f64::NAN, f64::NAN).to();
                self.meter.fill(bytemuck::cast_slice_mut(a), bytemuck::bytes_of(&nan))?;
                break;
            }
            let diagonal = square.sqrt().to();
            row[0] = diagonal;
            self.divide(&mut row[1..], diagonal)?;
        }
        for (i, row) in a.chunks_exact_mut(n).enumerate() {
            self.meter.fill(bytemuck::cast_slice_mut(&mut row[..i]), &[0])?;
        }
        if lower { self.transpose_square(a, n) } else { Ok(()) }
    }

    /// Gaussian elimination with partial pivoting. Returns the first zero pivot's place from 1, or
    /// 0.
    ///
    /// As in LAPACK, a narrow panel of columns is eliminated first, and the columns to its right
    /// are then updated for all of its steps at once, so that they are read once for each panel.
    #[inline(never)]
    fn lu<T: Field>(&mut self, a: &mut [T], columns: usize, pivots: &mut [i32]) -> Result<i32> {
        /// One cache line of `f32`.
        const PANEL: usize = 16;
        let (rows, mut status) = (a.len() / columns, 0);
        for start in (0..pivots.len()).step_by(PANEL) {
            let end = pivots.len().min(start + PANEL);
            for k in start..end {
                let (mut best, mut largest) = (k, a[k * columns + k].pivot_size());
                for row in k + 1..rows {
                    let size = a[row * columns + k].pivot_size();
                    if size > largest {
                        (best, largest) = (row, size);
                    }
                    self.meter.spend(4)?;
                }
                pivots[k] = best as i32 + 1;
                let (done, below) = a.split_at_mut((k + 1) * columns);
                let row = &mut done[k * columns..];
                for piece in pieces(if best == k { 0 } else { columns }) {
                    self.meter.spend(piece.len())?;
                    let other = &mut below[(best - k - 1) * columns..][piece.clone()];
                    row[piece].swap_with_slice(other);
                }
                let is_singular = row[k] == T::default();
                if is_singular && status == 0 {
                    status = k as i32 + 1;
                }
                for other in below.chunks_exact_mut(columns) {
                    let factor = if is_singular { other[k] } else { other[k].over(row[k]) };
                    other[k] = factor;
                    let pairs = other[k + 1..end].iter_mut().zip(&row[k + 1..end]);
                    pairs.for_each(|(x, &y)| *x = *x - factor * y);
                    self.meter.spend(PANEL)?;
                }
            }
            for i in (start + 1..rows).filter(|_| end < columns) {
                let (done, rest) = a.split_at_mut(i * columns);
                let (left, right) = rest[..columns].split_at_mut(end);
                let panel = Rows { elements: &done[start * columns + end..], step: columns };
                self.subtract_rows(right, &left[start..end.min(i)], panel)?;
            }
        }
        Ok(status)
    }

    /// Solves for the `columns` of `b` in place, by forward substitution. Every other case is first
    /// turned into that of a lower triangle on the left. For one on the right, `b` arrives
    /// transposed.
    #[inline(never)]
    fn solve<T: Field>(
        &mut self,
        how: TriangularSolve,
        a: &mut [T],
        b: &mut [T],
        columns: usize,
    ) -> Result<()> {
        let n = b.len() / columns;
        if how.transposition == Transposition::Adjoint {
            self.update(a, T::conjugate)?;
        }
        let is_transposed = (how.transposition != Transposition::None) == how.left_side;
        if is_transposed {
            self.transpose_square(a, n)?;
        }
        // With its unknowns and its equations in reverse, an upper system is a lower one.
        let is_upper = how.lower == is_transposed;
        if is_upper {
            self.reverse(a)?;
            self.reverse(b)?;
        }
        for (k, equation) in a.chunks_exact(n).enumerate() {
            let (solved, rest) = b.split_at_mut(k * columns);
            let row = &mut rest[..columns];
            self.subtract_rows(row, &equation[..k], Rows { elements: solved, step: columns })?;
            if !how.unit_diagonal {
                self.divide(row, equation[k])?;
            }
        }
        if is_upper { self.reverse(b) } else { Ok(()) }
    }
}
