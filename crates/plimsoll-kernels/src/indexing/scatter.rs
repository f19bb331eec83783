//! `scatter`.
//!
//! Each task owns a stretch of the operand. It reads all the indices, and applies the updates that
//! land in its stretch. So an element meets its updates in their own order, whatever the number of
//! threads, and no sum is split.

use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_ir::op::IndexMap;
use plimsoll_tensor::{Result, TensorType};

use super::windows::{OUTSIDE, Windows, list};
use crate::bytes::view;
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, Scratch, pieces};
use crate::dense::share::{Part, Split};
use crate::isa::Isa;
use crate::reduce::Combiner;

/// What it costs a task to place a run and to see whether it is its own.
const CYCLES_TO_SIFT: usize = 3;
/// In an operand larger than this, most runs miss the second cache, and cost this much more.
const CACHED_BYTES: usize = 1 << 20;
const CYCLES_TO_MISS: usize = 10;

#[derive(Debug, GetSize)]
pub(crate) struct Scatter {
    windows: Windows,
    combiner: Combiner,
    /// The operand's.
    elements: usize,
}

impl Scatter {
    pub(crate) fn new(map: &IndexMap, operands: &[&TensorType], idiom: &Idiom, isa: Isa) -> Self {
        let (inputs, rest) = operands.split_at(operands.len() / 2);
        Self {
            windows: Windows::new(map, [inputs[0], rest[0], rest[1]], true, isa),
            combiner: Combiner::in_place(0, inputs, idiom),
            elements: inputs[0].elements(),
        }
    }

    fn room(&self) -> usize {
        2 * self.windows.room() + self.combiner.scratch_bytes()
    }

    /// `None` unless sharing pays. Every task sifts all the runs, so there are few tasks.
    fn split(&self, threads: usize) -> Option<Split> {
        let (&[dtype], &Windows { len, count, .. }) = (self.combiner.dtypes(), &self.windows)
        else {
            return None;
        };
        let misses = self.elements * dtype.width() > CACHED_BYTES;
        let cycles = 1 + len * dtype.width() / 6 + usize::from(misses) * CYCLES_TO_MISS;
        let most_tasks = threads.min(cycles / CYCLES_TO_SIFT);
        let may_share = most_tasks > 1 && len > 0 && self.windows.is_aligned;
        if !may_share || !self.elements.is_multiple_of(len) || self.combiner.calls_region() {
            return None;
        }
        let whole = Split::stretches(self.elements / len, 0, self.room());
        Some(Split { cycles: cycles.saturating_mul(count), most_tasks, ..whole })
            .filter(|split| split.tasks(threads) > 1)
    }

    /// Applies the updates that land in `outputs`, which start at element `origin` of the operands.
    fn update(
        &self,
        (indices, updates): (&[u8], &[&[u8]]),
        (outputs, origin): (&mut [&mut [u8]], usize),
        mut scratch: Scratch<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let windows = &self.windows;
        let owned = outputs[0].len() / self.combiner.dtypes()[0].width();
        let [targets, sources] = [(); 2].map(|()| scratch.take::<usize>(windows.batch()));
        let mut combining = self.combiner.begin(outputs, updates, &mut scratch);
        for first in (0..windows.count).step_by(windows.batch()) {
            let mut count = windows.batch().min(windows.count - first);
            let (targets, sources) = (&mut targets[..count], &mut sources[..count]);
            list(&windows.dense, first, sources);
            meter.spend(count)?;
            if windows.place(indices, first, targets, OUTSIDE) || owned < self.elements {
                // With no branch, since the data decides: each run is written to the front, which
                // moves past it only if it is kept.
                count = 0;
                for run in 0..targets.len() {
                    let target = targets[run].wrapping_sub(origin);
                    (targets[count], sources[count]) = (target, sources[run]);
                    count += usize::from(target < owned);
                }
            }
            combining.combine_each([&targets[..count], &sources[..count]], windows.len, meter)?;
        }
        Ok(())
    }
}

impl OpKernel for Scatter {
    fn task_scratch_bytes(&self, threads: usize) -> usize {
        self.split(threads).map_or(self.room(), |split| split.scratch_bytes(threads))
    }

    fn calls_region(&self, _: usize) -> bool {
        self.combiner.calls_region()
    }

    fn run(&self, Call { inputs, outputs, scratch, mut meter }: Call<'_, '_>) -> Result<()> {
        let (indices, updates, windows) = (inputs[0], &inputs[1..], &self.windows);
        if updates[0].is_empty() {
            return Ok(());
        }
        if let Some(split) = self.split(meter.threads()) {
            return split.run(
                outputs,
                scratch,
                &mut meter,
                &|Part { mut outputs, scratch }, meter| {
                    let origin = outputs.columns().start * windows.len;
                    self.update(
                        (indices, updates),
                        (&mut outputs.stretches::<1>(), origin),
                        scratch,
                        meter,
                    )
                },
            );
        }
        let reducer = self.combiner.reducer().filter(|it| windows.is_lookup && it.takes_indices());
        let (Some(reducer), Some(step @ (0 | 1))) = (reducer, windows.dense.step()) else {
            return self.update((indices, updates), (outputs, 0), scratch, &mut meter);
        };
        let (indices, width) = (view::<i32>(indices), self.combiner.dtypes()[0].width());
        pieces(windows.count).try_for_each(|piece| {
            let bytes = piece.start * step * width..((piece.end - 1) * step + 1) * width;
            reducer.accumulate_at(outputs[0], &updates[0][bytes], &indices[piece.clone()]);
            meter.spend(piece.len())
        })
    }
}
