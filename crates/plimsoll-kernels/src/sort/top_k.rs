//! The `k` largest of each row, without sorting the rest.
//!
//! The best `k` so far stay at the front of a short list. The row is read in batches, of which only
//! what beats the worst of those is kept, and then a quickselect finds the best `k` again.

use get_size2::GetSize;
use plimsoll_tensor::{Result, TensorType};

use super::keys::{Entry, Ranking, Row};
use super::partition::{select_nth, sort_entries};
use crate::bytes::view_mut;
use crate::dense::OpKernel;
use crate::dense::call::{Call, pieces};

/// The largest in the total order, ties going to the lower index.
#[derive(Debug, GetSize)]
pub(crate) struct TopK {
    ranking: Ranking,
    len: usize,
    k: usize,
}

impl TopK {
    pub(crate) fn new(k: usize, x: &TensorType) -> Self {
        Self { ranking: Ranking::new(x.dtype(), true, true), len: x.shape()[x.rank() - 1], k }
    }

    /// Room for the best so far and a batch of candidates.
    fn capacity(&self) -> usize {
        self.len.min(self.k + self.k.max(64))
    }

    fn select<E: Entry>(&self, mut call: Call<'_, '_>) -> Result<()> {
        let (Self { ranking, len, k }, x) = (self, call.inputs[0]);
        let (entries, width) = (call.scratch.take::<E>(self.capacity()), ranking.width);
        let [values, indices] = call.outputs else { unreachable!("top_k has two results") };
        let rows = values.chunks_exact_mut(k * width).zip(view_mut(indices).chunks_exact_mut(*k));
        for (row, (values, indices)) in rows.enumerate() {
            let row = Row { start: row * len, step: 1 };
            ranking.enter((x, row), 0, entries, &mut call.meter)?;
            let mut worst = select_nth(entries, k - 1, &mut call.meter)?;
            let mut seen = entries.len();
            while seen < *len {
                let batch = (len - seen).min(entries.len() - k);
                let entries = &mut entries[..k + batch];
                ranking.enter((x, row), seen, &mut entries[*k..], &mut call.meter)?;
                let mut kept = *k;
                for piece in pieces(batch) {
                    call.meter.spend(piece.len())?;
                    for candidate in k + piece.start..k + piece.end {
                        if entries[candidate] < worst {
                            entries[kept] = entries[candidate];
                            kept += 1;
                        }
                    }
                }
                if kept > *k {
                    worst = select_nth(&mut entries[..kept], k - 1, &mut call.meter)?;
                }
                seen += batch;
            }
            sort_entries(&mut entries[..*k], &mut call.meter)?;
            for ((value, index), entry) in
                values.chunks_exact_mut(width).zip(indices).zip(&*entries)
            {
                value.copy_from_slice(&x[row.at(entry.index()) * width..][..width]);
                *index = entry.index() as i32;
                call.meter.spend(8)?;
            }
        }
        Ok(())
    }
}

impl OpKernel for TopK {
    fn scratch_bytes(&self) -> usize {
        self.ranking.entry_room(self.len, self.capacity())
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        match self.ranking.fits_u64(self.len) {
            true => self.select::<u64>(call),
            false => self.select::<u128>(call),
        }
    }
}
