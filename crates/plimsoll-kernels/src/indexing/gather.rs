//! `gather`. Each task fills a stretch of the result.

use get_size2::GetSize;
use plimsoll_ir::op;
use plimsoll_tensor::{Result, TensorType};

use super::windows::Windows;
use crate::bytes::{by_width, view, view_mut};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, PIECE};
use crate::dense::runs::{LONGEST_BATCHED, copy_runs};
use crate::dense::share::{Part, Split};
use crate::isa::Isa;

#[derive(Debug, GetSize)]
pub(crate) struct Gather {
    width: usize,
    windows: Windows,
    split: Split,
}

impl Gather {
    pub(crate) fn new(
        gather: &op::Gather,
        operands: &[&TensorType],
        result: &TensorType,
        isa: Isa,
    ) -> Self {
        let windows = Windows::new(&gather.map, [operands[0], operands[1], result], false, isa);
        let width = result.dtype().width();
        let split = match windows.row_len {
            // Looking an element up costs about as much as fetching it from another core's cache, so
            // threads gain only on many.
            Some(_) => Split { cycles: windows.count / 4, ..Split::stretches(windows.count, 0, 0) },
            None => Split::stretches(windows.count, 3 + windows.len * width / 8, windows.room()),
        };
        Self { width, split, windows }
    }

    fn fill(&self, [x, indices]: [&[u8]; 2], part: Part<'_>, meter: &mut Meter<'_>) -> Result<()> {
        let (Part { mut outputs, mut scratch }, Self { width, windows, .. }) = (part, self);
        let (mut first, len) = (outputs.columns().start, windows.len);
        let [result] = outputs.stretches();
        if let Some(row_len) = windows.row_len {
            return result.chunks_mut(PIECE * width).try_for_each(|result| {
                let indices = view::<i32>(indices);
                by_width!(*width, T => {
                    let x = view::<T>(x);
                    windows.operand.runs_from(first, view_mut::<T>(result), |result, row, _| {
                        look_up(&x[row..][..row_len], &indices[first..], result);
                        first += result.len();
                    });
                });
                meter.spend(result.len() / width)
            });
        }
        let (batch, bytes) = (scratch.take::<usize>(windows.batch()), len * width);
        for result in result.chunks_mut(batch.len() * bytes) {
            let starts = &mut batch[..result.len() / bytes];
            windows.place(indices, first, starts, 0);
            first += starts.len();
            if len > LONGEST_BATCHED {
                for (run, start) in result.chunks_mut(bytes).zip(starts) {
                    meter.copy(run, &x[*start * width..][..bytes])?;
                }
                continue;
            }
            if len == 1 {
                by_width!(*width, T => {
                    let (x, pairs) = (view::<T>(x), view_mut::<T>(result).iter_mut().zip(&*starts));
                    pairs.for_each(|(element, &start)| *element = x[start]);
                });
            } else {
                let pairs = starts.iter().enumerate().map(|(run, &start)| [run * len, start]);
                copy_runs((result, x), pairs, *width, len);
            }
            meter.spend(starts.len() * (len + 1))?;
        }
        Ok(())
    }
}

fn look_up<T: Copy>(x: &[T], indices: &[i32], result: &mut [T]) {
    // An index is nearly always in range, so a branch costs less than clamping each one.
    let [first, last] = [x[0], x[x.len() - 1]];
    let at = |index: i32| match x.get(index as usize) {
        Some(&element) => element,
        None => {
            std::hint::cold_path();
            if index < 0 { first } else { last }
        }
    };
    let (chunks, rest) = indices[..result.len()].as_chunks::<4>();
    let (results, last_results) = result.as_chunks_mut::<4>();
    for (results, indices) in results.iter_mut().zip(chunks) {
        results.iter_mut().zip(indices).for_each(|(result, &index)| *result = at(index));
    }
    last_results.iter_mut().zip(rest).for_each(|(result, &index)| *result = at(index));
}

impl OpKernel for Gather {
    fn task_scratch_bytes(&self, threads: usize) -> usize {
        self.split.scratch_bytes(threads)
    }

    fn run(&self, Call { inputs, outputs, scratch, mut meter }: Call<'_, '_>) -> Result<()> {
        if inputs[0].is_empty() {
            // An empty axis was collapsed, so there is nothing to read. XLA gives zeros too.
            return meter.fill(outputs[0], &[0]);
        }
        self.split.run(outputs, scratch, &mut meter, &|part, meter| {
            self.fill([inputs[0], inputs[1]], part, meter)
        })
    }
}
