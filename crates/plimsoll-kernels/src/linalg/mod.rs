//! Factorisations and triangular solves, of a stack of matrices.
//!
//! Many small matrices are worked on [`abreast`]. Any other is cut into [`strips`]. Threads share
//! the stack if it is high, and otherwise the strips of each matrix. QR, eigenvalues and singular
//! values are in [`decompose`].

mod abreast;
mod cholesky;
mod decompose;
mod field;
mod lu;
mod solve;
mod sparse;
mod strips;

use get_size2::GetSize;
use plimsoll_ir::op::TriangularSolve;
use plimsoll_tensor::{DType, Result, TensorType};
use smallvec::SmallVec;

pub(crate) use self::decompose::Decomposition;
use self::field::Field;
use self::solve::System;
pub(crate) use self::sparse::CsrProduct;
use self::strips::{Matrix, unpack_transposed};
use crate::bytes::{view, view_mut};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, Scratch};
use crate::dense::share::{Part, Split};
use crate::isa::{CACHE_LINE, Isa};
use crate::number::by_dtype;

/// The most rows or columns of matrices that go abreast. That many still fit the first cache.
const LARGEST_ABREAST: usize = 20;
/// With fewer matrices, too many lanes would be idle.
const FEWEST_ABREAST: usize = 4;
/// A matrix that takes this many cycles keeps several threads busy by itself.
const CYCLES_OF_A_LARGE_MATRIX: usize = 1 << 19;

#[derive(Clone, Copy, Debug, GetSize)]
enum Problem {
    Cholesky { lower: bool },
    Solve(System),
    Lu,
}

/// A problem on each of a stack of matrices, which have the shape of its first result.
#[derive(Debug, GetSize)]
pub(crate) struct Linalg {
    problem: Problem,
    dtype: DType,
    count: usize,
    shape: [usize; 2],
    /// The numbers of a line. Halves are worked on as `f32`.
    lanes: usize,
    /// About what one matrix takes.
    cycles: usize,
    is_abreast: bool,
    isa: Isa,
}

impl Linalg {
    pub(crate) fn cholesky(lower: bool, a: &TensorType, isa: Isa) -> Self {
        Self::new(|_| Problem::Cholesky { lower }, a, isa)
    }

    pub(crate) fn solve(how: TriangularSolve, b: &TensorType, isa: Isa) -> Self {
        Self::new(|shape| Problem::Solve(System::new(how, shape)), b, isa)
    }

    pub(crate) fn lu(a: &TensorType, isa: Isa) -> Self {
        Self::new(|_| Problem::Lu, a, isa)
    }

    fn new(problem: impl Fn([usize; 2]) -> Problem, ty: &TensorType, isa: Isa) -> Self {
        let (stack, &shape @ [rows, columns]) =
            ty.shape().split_last_chunk().expect("the op was verified");
        let (problem, dtype, count) = (problem(shape), ty.dtype(), stack.iter().product());
        let lanes = CACHE_LINE / dtype.compute_type().width();
        let (elements, depth) = match problem {
            Problem::Cholesky { .. } => (rows * columns, rows / 6),
            Problem::Solve(system) => {
                (rows * columns + system.unknowns.pow(2), system.unknowns / 2)
            }
            Problem::Lu => (rows * columns, rows.min(columns) / 2),
        };
        let cycles = (rows * columns / lanes).saturating_mul(depth).saturating_add(3 * elements);
        let is_abreast =
            !dtype.is_complex() && count >= FEWEST_ABREAST && rows.max(columns) <= LARGEST_ABREAST;
        Self { problem, dtype, count, shape, lanes, cycles, is_abreast, isa }
    }

    /// The elements of a solve's triangle, and of the matrix that becomes the result.
    fn lens(&self) -> [usize; 2] {
        let triangle = if let Problem::Solve(system) = self.problem { system.unknowns } else { 0 };
        [triangle * triangle, self.shape[0] * self.shape[1]]
    }

    /// The scratch for a matrix that this many threads share.
    fn room(&self, threads: usize) -> usize {
        match self.problem {
            _ if self.is_abreast => self.lens().iter().sum::<usize>() * CACHE_LINE,
            Problem::Cholesky { .. } => {
                self.shape[0].div_ceil(self.lanes) * self.shape[0] * CACHE_LINE
            }
            Problem::Solve(system) => system.scratch_bytes(self.lanes, threads),
            Problem::Lu => lu::scratch_bytes(self.shape, self.lanes),
        }
    }

    /// Over the stack.
    fn split(&self, threads: usize) -> Split {
        let granule = if self.is_abreast { self.lanes } else { 1 };
        let split = Split { granule, ..Split::stretches(self.count, self.cycles, 0) };
        let is_low = self.cycles >= CYCLES_OF_A_LARGE_MATRIX && self.count < 4 * threads;
        match is_low || split.tasks(threads) == 1 {
            true => Split { most_tasks: 1, room: self.room(threads), ..split },
            false => Split { room: self.room(1), ..split },
        }
    }

    /// Solves some of the stack, with lines of `W` numbers. `inputs` are as [`lens`](Self::lens).
    fn run_part<T: Field, const W: usize>(
        &self,
        inputs: [&[u8]; 2],
        Part { mut outputs, mut scratch }: Part<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let Self { problem, shape, isa, .. } = *self;
        let (matrices, [triangle_len, len]) = (outputs.columns(), self.lens());
        let steps = shape[0].min(shape[1]);
        let (results, pivots, statuses): (&mut [T], &mut [i32], &mut [i32]) = match problem {
            Problem::Lu => {
                let [results, pivots, statuses] = outputs.stretches();
                (view_mut(results), view_mut(pivots), view_mut(statuses))
            }
            _ => (view_mut(outputs.stretches::<1>()[0]), &mut [], &mut []),
        };
        let triangles = &view::<T>(inputs[0])[matrices.start * triangle_len..];
        let operands = &view::<T>(inputs[1])[matrices.start * len..];
        if const { !T::DTYPE.is_complex() } && self.is_abreast {
            let [triangle, lines] = [triangle_len, len].map(|len| scratch.take::<[T; W]>(len));
            for (first, results) in (0..).step_by(W).zip(results.chunks_mut(W * len)) {
                let these = first..matrices.len().min(first + W);
                let elements = |stack, len| Matrix::row_major(stack, len).transposed_if(true);
                elements(operands, len).pack(these.clone(), lines, meter)?;
                match problem {
                    Problem::Cholesky { lower } => abreast::cholesky(lines, shape[0], lower, isa),
                    Problem::Solve(system) => {
                        elements(triangles, triangle_len).pack(these, triangle, meter)?;
                        abreast::solve(&system, triangle, lines, isa);
                    }
                    Problem::Lu => {
                        let others = (&mut pivots[first * steps..], &mut statuses[these]);
                        abreast::lu(lines, shape, others, isa);
                    }
                }
                unpack_transposed(lines, results, len, meter)?;
            }
            return Ok(());
        }
        for (index, result) in results.chunks_mut(len).enumerate() {
            let (a, scratch) = (&operands[index * len..][..len], scratch.borrow());
            match problem {
                Problem::Cholesky { lower } => {
                    cholesky::cholesky::<T, W>(
                        (a, result),
                        (shape[0], lower),
                        isa,
                        scratch,
                        meter,
                    )?;
                }
                Problem::Solve(system) => {
                    let triangle = &triangles[index * triangle_len..][..triangle_len];
                    system.solve::<T, W>([triangle, a], result, isa, scratch, meter)?;
                }
                Problem::Lu => {
                    let tensors = (a, result, &mut pivots[index * steps..][..steps]);
                    statuses[index] = lu::lu::<T, W>(tensors, shape, isa, scratch, meter)?;
                }
            }
        }
        Ok(())
    }

    fn run_wide(
        &self,
        inputs: [&[u8]; 2],
        outputs: &mut [&mut [u8]],
        scratch: Scratch<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let run_part = by_dtype!(self.dtype.compute_type(), [float complex], T => {
            Self::run_part::<T, { CACHE_LINE / size_of::<T>() }>
        });
        let split = self.split(meter.threads());
        split.run(outputs, scratch, meter, &|part, meter| run_part(self, inputs, part, meter))
    }
}

impl OpKernel for Linalg {
    /// For halves, the operands and the result as `f32`.
    fn scratch_bytes(&self) -> usize {
        let [triangles, matrices] = self.lens().map(|len| Scratch::room::<f32>(self.count * len));
        if self.dtype.is_narrow_float() { triangles + 2 * matrices } else { 0 }
    }

    fn task_scratch_bytes(&self, threads: usize) -> usize {
        self.split(threads).scratch_bytes(threads)
    }

    fn run(&self, Call { inputs, outputs, mut scratch, mut meter }: Call<'_, '_>) -> Result<()> {
        let inputs = [inputs[0], inputs[inputs.len() - 1]];
        if outputs[0].is_empty() {
            return outputs.iter_mut().try_for_each(|status| meter.fill(status, &[0]));
        }
        if !self.dtype.is_narrow_float() {
            return self.run_wide(inputs, outputs, scratch, &mut meter);
        }
        let [triangles, matrices] = self.lens().map(|len| self.count * len * size_of::<f32>());
        let [triangles, operands, results] =
            [triangles, matrices, matrices].map(|len| scratch.take(len));
        meter.convert((self.dtype, inputs[0]), (DType::F32, triangles))?;
        meter.convert((self.dtype, inputs[1]), (DType::F32, operands))?;
        let (narrow, others) = outputs.split_first_mut().expect("each problem has a result");
        let mut wide = SmallVec::<[&mut [u8]; 3]>::new();
        wide.push(results);
        wide.extend(others.iter_mut().map(|other| &mut **other));
        self.run_wide([triangles, operands], &mut wide, scratch, &mut meter)?;
        meter.convert((DType::F32, wide[0]), (self.dtype, narrow))
    }
}
