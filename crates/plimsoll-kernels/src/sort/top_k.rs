//! The `k` largest of each row, without sorting the rest.
//!
//! The row is read in chunks, of which most have nothing that beats the worst of the best so far,
//! and are passed over. If `k` is small, the best stay in order, and the others are inserted among
//! them. Otherwise those are listed, and when the list is full a quickselect finds the best again.

use get_size2::GetSize;
use plimsoll_tensor::{Result, TensorType};

use super::keys::{Entry, Ranking, Row};
use super::partition::{select_nth, sort_entries};
use crate::bytes::{by_width, view, view_mut};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, PIECE};
use crate::dense::share::Split;
use crate::isa::Isa;

/// Two vectors of `f32`.
const CHUNK: usize = 16;
/// An insertion passes all of the best, so with more of them a quickselect costs less.
const MOST_KEPT_IN_ORDER: usize = 12;

/// The largest in the total order, ties going to the lower index.
#[derive(Debug, GetSize)]
pub(crate) struct TopK {
    ranking: Ranking,
    len: usize,
    k: usize,
    /// Room for the best so far, as many candidates, and a chunk.
    capacity: usize,
    split: Split,
    isa: Isa,
}

impl TopK {
    pub(crate) fn new(k: usize, x: &TensorType, isa: Isa) -> Self {
        let (ranking, len) = (Ranking::new(x.dtype(), true, true), x.shape()[x.rank() - 1]);
        let capacity = len.min(2 * k) + CHUNK;
        let room = ranking.entry_room(len, capacity);
        let split = Split::of_calls(x.elements() / len, len + 64 * k, room, 2);
        Self { ranking, len, k, capacity, split, isa }
    }

    fn select<E: Entry>(&self, mut call: Call<'_, '_>) -> Result<()> {
        let (Self { ranking, len, k, .. }, meter) = (self, &mut call.meter);
        let (entries, width) = (call.scratch.take::<E>(self.capacity), ranking.width);
        let [values, indices] = call.outputs else { unreachable!("top_k has two results") };
        let results = values.chunks_mut(k * width).zip(view_mut::<i32>(indices).chunks_mut(*k));
        for (row, (values, indices)) in call.inputs[0].chunks(len * width).zip(results) {
            self.find_best(row, entries, meter)?;
            for (at, (index, entry)) in indices.iter_mut().zip(&*entries).enumerate() {
                by_width!(width, T => {
                    let row: &[T] = row.as_chunks().0;
                    values.as_chunks_mut().0[at] = row[entry.index()];
                }, 1 2 4 8);
                *index = entry.index() as i32;
                meter.spend(8)?;
            }
        }
        Ok(())
    }

    /// Leaves them in order, at the front of `entries`.
    fn find_best<E: Entry>(
        &self,
        row: &[u8],
        entries: &mut [E],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let Self { ranking, len, k, .. } = *self;
        let is_in_order = k <= MOST_KEPT_IN_ORDER;
        let (mut kept, mut worst, mut seen) = (if is_in_order { k } else { 0 }, E::LAST, 0);
        entries[..kept].fill(E::LAST);
        while seen < len {
            if worst != E::LAST && ranking.width == 4 {
                let chunks = view::<u32>(row)[seen..len.min(seen + PIECE)].as_chunks::<CHUNK>().0;
                let passed = CHUNK * ranking.chunks_before(chunks, worst.key(), self.isa);
                meter.spend(4 * passed)?;
                seen += passed;
            }
            let (first, count) = (kept, CHUNK.min(len - seen));
            ranking.enter(
                (row, Row { start: 0, step: 1 }),
                seen,
                &mut entries[first..first + count],
                meter,
            )?;
            seen += count;
            // The data decides what stays, so none of this branches.
            for at in first..first + count {
                let entry = entries[at];
                entries[kept] = entry;
                kept += usize::from(entry < worst);
            }
            if is_in_order {
                let (best, candidates) = entries[..kept].split_at_mut(k);
                for &mut mut entry in candidates {
                    for slot in &mut *best {
                        (*slot, entry) = (entry.min(*slot), entry.max(*slot));
                    }
                }
                (kept, worst) = (k, best[k - 1]);
            } else if kept + CHUNK > entries.len() || (seen == len && kept > k) {
                (worst, kept) = (select_nth(&mut entries[..kept], k - 1, meter)?, k);
            }
        }
        if is_in_order { Ok(()) } else { sort_entries(&mut entries[..k], meter) }
    }
}

impl OpKernel for TopK {
    fn task_scratch_bytes(&self, threads: usize) -> usize {
        self.split.scratch_bytes(threads)
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        let select = if self.ranking.fits_u64(self.len) {
            Self::select::<u64>
        } else {
            Self::select::<u128>
        };
        self.split.run_calls(call, 1, &|call| select(self, call))
    }
}
