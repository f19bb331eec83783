//! LAPACK's decompositions of a stack of matrices, by the algorithms of Golub and Van Loan's
//! *Matrix Computations*.
//!
//! They are all made of two steps. First [`householder`] reflectors [`condense`] the matrix to a
//! triangle, a band or Hessenberg's form. That is all of [`qr`]. Then an iteration takes the
//! condensed form to a diagonal ([`symmetric`], [`singular`]) or to a triangle ([`schur`]). The
//! iterations run in `f64` whatever the matrix's type, so each is compiled once.
//!
//! Packed results follow LAPACK's conventions, since a program may take them apart.

mod balance;
mod band;
mod columns;
mod condense;
mod eigenvectors;
mod general;
mod householder;
mod qr;
mod rotations;
mod schur;
mod singular;
mod symmetric;
mod tridiagonal_solve;

use get_size2::GetSize;
use plimsoll_ir::op::Routine;
use plimsoll_tensor::{Complex64, DType, Result, TensorType};
use smallvec::SmallVec;

use super::CYCLES_OF_A_LARGE_MATRIX;
use super::field::Field;
use crate::bytes::view_mut;
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, Scratch};
use crate::dense::share::Split;
use crate::isa::Isa;
use crate::number::{Number, by_dtype};

/// The most operands or results that a routine has.
const MOST_TENSORS: usize = 6;
/// The status of a matrix with an infinity or a NaN: LAPACK's way to blame its fourth argument.
const NOT_FINITE: i32 = -4;
/// The status of an iteration that was given up.
const NOT_CONVERGED: i32 = 1;

/// The sizes of the work on one matrix of the stack.
#[derive(Clone, Copy, Debug, GetSize)]
struct Sizes {
    dtype: DType,
    /// The shape of the routine's [subject](Routine::subject).
    rows: usize,
    columns: usize,
    /// The shape of the matrix that holds the reflectors of Q, if one is given.
    packed: [usize; 2],
}

/// The work on one matrix of the stack. It returns the status.
struct Job<'a, 'b, 'm> {
    sizes: Sizes,
    inputs: &'a [&'a [u8]],
    outputs: &'a mut [&'b mut [u8]],
    scratch: Scratch<'a>,
    meter: &'a mut Meter<'m>,
    isa: Isa,
}

/// A routine on each of a stack of matrices.
#[derive(Debug, GetSize)]
pub(crate) struct Decomposition {
    routine: Routine,
    sizes: Sizes,
    count: usize,
    /// The bytes that each operand has for one matrix.
    input_bytes: Vec<usize>,
    /// Likewise each result, with its type.
    results: Vec<(usize, DType)>,
    isa: Isa,
}

impl Decomposition {
    pub(crate) fn new(
        routine: Routine,
        operands: &[&TensorType],
        results: &[&TensorType],
        isa: Isa,
    ) -> Self {
        let subject = operands[routine.subject()];
        let (stack, &[rows, columns]) =
            subject.shape().split_last_chunk().expect("the op was verified");
        let packed = operands[0].shape()[stack.len()..].try_into().unwrap_or_default();
        // Some result has elements, so the stack has too.
        let count: usize = stack.iter().product();
        Self {
            routine,
            sizes: Sizes { dtype: subject.dtype(), rows, columns, packed },
            count,
            input_bytes: operands.iter().map(|ty| ty.bytes() / count).collect(),
            results: results.iter().map(|ty| (ty.bytes() / count, ty.dtype())).collect(),
            isa,
        }
    }

    /// Threads share the stack if it is high, and otherwise what they can of each matrix.
    fn split(&self, threads: usize) -> Split {
        let Sizes { rows, columns, packed, .. } = self.sizes;
        let depth = match self.routine {
            Routine::ApplyQ { .. } => packed[1],
            Routine::TridiagonalSolve | Routine::PerturbedTridiagonalSolve => 0,
            _ => rows.min(columns),
        };
        let cycles = (rows * columns).saturating_mul(20 + depth / 4);
        let split = Split::stretches(self.count, cycles, self.room());
        let shares_a_matrix = matches!(
            self.routine,
            Routine::Qr
                | Routine::FormQ
                | Routine::ApplyQ { .. }
                | Routine::Svd(_)
                | Routine::Eigh { .. }
        );
        match shares_a_matrix && cycles >= CYCLES_OF_A_LARGE_MATRIX && self.count < threads {
            true => Split { most_tasks: 1, ..split },
            false => split,
        }
    }

    /// The scratch for one matrix.
    fn room(&self) -> usize {
        let sizes = self.sizes;
        match self.routine {
            Routine::Qr | Routine::PivotedQr => qr::factor_room(sizes),
            Routine::FormQ => qr::multiply_room(sizes, true),
            Routine::ApplyQ { left, .. } => qr::multiply_room(sizes, left),
            Routine::Svd(vectors) => singular::room(sizes, vectors),
            Routine::Eigh { vectors, .. } => symmetric::room(sizes, vectors),
            Routine::Eig { left, right } => general::room(sizes, left || right, left || right),
            Routine::Schur { vectors } => general::room(sizes, vectors, false),
            Routine::Hessenberg | Routine::Tridiagonal { .. } => condense::room(sizes),
            Routine::TridiagonalSolve | Routine::PerturbedTridiagonalSolve => {
                tridiagonal_solve::room(sizes)
            }
            Routine::CsrProduct => unreachable!("it has a kernel of its own"),
        }
    }

    fn run_one<T: Field>(&self, job: Job<'_, '_, '_>) -> Result<i32> {
        match self.routine {
            Routine::Qr => qr::factor::<T>(job),
            Routine::PivotedQr => qr::factor_with_pivots::<T>(job),
            Routine::FormQ => qr::form_q::<T>(job),
            Routine::ApplyQ { left, adjoint } => qr::multiply_by_q::<T>(job, left, adjoint),
            Routine::Svd(vectors) => singular::decompose::<T>(job, vectors),
            Routine::Eigh { lower, vectors } => symmetric::decompose::<T>(job, lower, vectors),
            Routine::Eig { left, right } if T::DTYPE.is_complex() => {
                general::eigenvalues::<Complex64>(job, left, right)
            }
            Routine::Eig { left, right } => general::eigenvalues::<f64>(job, left, right),
            Routine::Schur { vectors } if T::DTYPE.is_complex() => {
                general::schur_form::<Complex64>(job, vectors)
            }
            Routine::Schur { vectors } => general::schur_form::<f64>(job, vectors),
            Routine::Hessenberg => condense::packed_hessenberg::<T>(job),
            Routine::Tridiagonal { lower } => condense::packed_tridiagonal::<T>(job, lower),
            Routine::TridiagonalSolve => tridiagonal_solve::solve::<T>(job, false),
            Routine::PerturbedTridiagonalSolve => tridiagonal_solve::solve::<T>(job, true),
            Routine::CsrProduct => unreachable!("it has a kernel of its own"),
        }
    }

    /// Works through a part of the stack.
    fn run_part(
        &self,
        Call { inputs, outputs, mut scratch, mut meter }: Call<'_, '_>,
    ) -> Result<()> {
        let Self { sizes, isa, .. } = *self;
        let run_one = by_dtype!(sizes.dtype, [float complex], T => Self::run_one::<T>);
        let counts = outputs.iter().zip(&self.results);
        let count = counts.filter_map(|(all, (each, _))| all.len().checked_div(*each)).next();
        for index in 0..count.unwrap_or(0) {
            let inputs: SmallVec<[_; MOST_TENSORS]> = (inputs.iter().zip(&self.input_bytes))
                .map(|(all, &each)| &all[index * each..][..each])
                .collect();
            let mut outputs: SmallVec<[_; MOST_TENSORS]> = (outputs.iter_mut().zip(&self.results))
                .map(|(all, &(each, _))| &mut all[index * each..][..each])
                .collect();
            let (scratch, meter) = (scratch.borrow(), &mut meter);
            let job = Job { sizes, inputs: &inputs, outputs: &mut outputs, scratch, meter, isa };
            let status = run_one(self, job)?;
            self.finish(&mut outputs, status, meter)?;
        }
        Ok(())
    }

    /// Writes the status, clears the spare results, and after a failure fills the rest with NaN.
    fn finish(&self, outputs: &mut [&mut [u8]], status: i32, meter: &mut Meter<'_>) -> Result<()> {
        let count = outputs.len();
        for (position, (output, &(_, dtype))) in outputs.iter_mut().zip(&self.results).enumerate() {
            if self.routine.is_spare(position, count) {
                meter.fill(output, &[0])?;
            } else if dtype == DType::I32 && position + 1 == count {
                output.copy_from_slice(&status.to_le_bytes());
            } else if status != 0 && dtype.real_part() == DType::F32 {
                meter.fill(output, &f32::NAN.to_le_bytes())?;
            } else if status != 0 {
                meter.fill(output, &f64::NAN.to_le_bytes())?;
            }
        }
        meter.spend(64)
    }
}

impl OpKernel for Decomposition {
    fn task_scratch_bytes(&self, threads: usize) -> usize {
        self.split(threads).scratch_bytes(threads)
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        let (split, stacked) = (self.split(call.meter.threads()), call.inputs.len());
        split.run_calls(call, stacked, &|part| self.run_part(part))
    }
}

/// Writes one element of a result of any float or complex type.
fn put(dtype: DType, output: &mut [u8], index: usize, value: Complex64) {
    by_dtype!(dtype, [float complex], T => view_mut::<T>(output)[index] = value.to());
}

/// The gap between 1 and the next number of the type, or of its parts.
fn epsilon(dtype: DType) -> f64 {
    if dtype.real_part() == DType::F32 { f32::EPSILON.into() } else { f64::EPSILON }
}
