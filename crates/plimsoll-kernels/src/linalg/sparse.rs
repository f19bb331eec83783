//! A matrix in compressed sparse rows, times a dense one.
//!
//! Row `i` has the entries from `starts[i]` to `starts[i + 1]`, and each entry names its column. A
//! row of the result is the sum of those rows of the dense matrix, so threads share the rows.

use std::ops::Range;

use get_size2::GetSize;
use plimsoll_tensor::{DType, Result, TensorType};

use crate::bytes::{view, view_mut};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter};
use crate::dense::share::{Part, Split};
use crate::isa::{Isa, vectorized};
use crate::number::{Number, by_dtype};

#[derive(Debug, GetSize)]
pub(crate) struct CsrProduct {
    dtype: DType,
    has_wide_indices: bool,
    /// The shape of the dense matrix.
    depth: usize,
    width: usize,
    split: Split,
    isa: Isa,
}

impl CsrProduct {
    pub(crate) fn new(operands: &[&TensorType], result: &TensorType, isa: Isa) -> Self {
        let (rows, entries) = (result.shape()[0], operands[0].elements());
        let width = result.elements() / rows;
        Self {
            dtype: result.dtype(),
            has_wide_indices: operands[1].dtype() == DType::I64,
            depth: operands[3].shape()[0],
            width,
            split: Split::stretches(rows, (entries / rows + 1).saturating_mul(4 + width / 4), 0),
            isa,
        }
    }

    #[inline(always)]
    fn index(&self, indices: &[u8], at: usize) -> usize {
        let index = if self.has_wide_indices {
            view::<i64>(indices)[at]
        } else {
            view::<i32>(indices)[at].into()
        };
        usize::try_from(index).unwrap_or(usize::MAX)
    }

    fn multiply<T: Number>(
        &self,
        inputs: &[&[u8]],
        (rows, output): (Range<usize>, &mut [u8]),
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (entries, starts, columns, dense) =
            (view::<T>(inputs[0]), inputs[1], inputs[2], view::<T>(inputs[3]));
        meter.fill(output, &[0])?;
        vectorized!(self.isa, {
            for (row, sums) in rows.zip(view_mut::<T>(output).chunks_exact_mut(self.width)) {
                let [start, end] =
                    [row, row + 1].map(|at| self.index(starts, at).min(entries.len()));
                for (at, &entry) in entries.iter().enumerate().take(end).skip(start) {
                    // JAX pads its lists with entries that are out of range.
                    let column = self.index(columns, at);
                    if column < self.depth {
                        let terms = sums.iter_mut().zip(&dense[column * self.width..]);
                        terms.for_each(|(sum, &x)| *sum = sum.plus(entry.times(x)));
                    }
                    meter.spend(8 + self.width)?;
                }
                meter.spend(4)?;
            }
            Ok(())
        })
    }
}

impl OpKernel for CsrProduct {
    fn run(&self, Call { inputs, outputs, scratch, mut meter }: Call<'_, '_>) -> Result<()> {
        let multiply = match self.dtype {
            DType::I32 => Self::multiply::<i32>,
            DType::I64 => Self::multiply::<i64>,
            inexact => by_dtype!(inexact, [float complex], T => Self::multiply::<T>),
        };
        self.split.run(outputs, scratch, &mut meter, &|Part { mut outputs, .. }, meter| {
            let (rows, [output]) = (outputs.columns(), outputs.stretches());
            multiply(self, inputs, (rows, output), meter)
        })
    }
}
