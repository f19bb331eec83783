//! Stable sorting.
//!
//! Under a known order, the elements' keys are sorted as plain integers. Any other comparator
//! drives a merge sort, which no answer of its can derail.

mod keys;
mod partition;
mod top_k;

use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_tensor::{Result, TensorType};
pub(crate) use top_k::TopK;

use self::keys::{Entry, Ranking, Row};
use self::partition::sort_entries;
use crate::bytes::Scalar;
use crate::bytes::{by_width, load, view, view_mut};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Scratch, pieces};
use crate::dense::share::Split;
use crate::dense::walk::stride;

#[derive(Debug, GetSize)]
pub(crate) struct Sort {
    widths: Box<[usize]>,
    /// The tensor is a stack of this many matrices, whose columns are the rows to be sorted.
    matrices: usize,
    len: usize,
    step: usize,
    rankings: Box<[Ranking]>,
}

impl Sort {
    pub(crate) fn new(axis: usize, inputs: &[&TensorType], idiom: &Idiom) -> Self {
        let (x, len) = (inputs[0], inputs[0].shape()[axis]);
        Self {
            widths: inputs.iter().map(|ty| ty.dtype().width()).collect(),
            matrices: x.shape()[..axis].iter().product(),
            len,
            step: stride(x.shape(), axis),
            rankings: Ranking::of(idiom, inputs),
        }
    }

    fn rows(&self, call: &Call<'_, '_>) -> impl Iterator<Item = Row> + use<> {
        let Self { len, step, .. } = *self;
        let rows = call.inputs[0].len() / (len * self.widths[0]);
        (0..rows).map(move |row| Row { start: row / step * len * step + row % step, step })
    }

    /// Fills a row of each output: its element `to` is element `source(to)` of the input's row.
    fn permute(
        &self,
        call: &mut Call<'_, '_>,
        row: Row,
        source: impl Fn(usize) -> usize,
    ) -> Result<()> {
        for (position, &width) in self.widths.iter().enumerate() {
            for piece in pieces(self.len) {
                call.meter.spend(4 * piece.len())?;
                by_width!(width, T => {
                    let input = view::<T>(call.inputs[position]);
                    let output = view_mut::<T>(call.outputs[position]);
                    for to in piece {
                        output[row.at(to)] = input[row.at(source(to))];
                    }
                });
            }
        }
        Ok(())
    }

    fn widest(&self) -> Option<&Ranking> {
        self.rankings.iter().max_by_key(|ranking| ranking.width)
    }

    fn split(&self, widest: &Ranking) -> Split {
        // An element takes about this many cycles, in rows of usual lengths.
        let (cycles, room) = (32 * self.len * self.step, widest.entry_room(self.len, self.len));
        Split::of_calls(self.matrices, cycles, room, self.widths.len())
    }

    fn sort_by_keys<E: Entry>(&self, mut call: Call<'_, '_>) -> Result<()> {
        let entries = call.scratch.take::<E>(self.len);
        let first = self.rankings[0].on_this_thread();
        for row in self.rows(&call) {
            first.enter((call.inputs[0], row), 0, entries, &mut call.meter)?;
            sort_entries(entries, &mut call.meter)?;
            for key in 1..self.rankings.len() {
                self.break_ties(key, row, entries, &mut call)?;
            }
            self.permute(&mut call, row, |to| entries[to].index())?;
        }
        Ok(())
    }

    /// Sorts, by input `key`, each stretch of `entries` in which all the keys before it are equal.
    fn break_ties<E: Entry>(
        &self,
        key: usize,
        row: Row,
        entries: &mut [E],
        call: &mut Call<'_, '_>,
    ) -> Result<()> {
        let inputs = call.inputs;
        let rank = |key: usize, index: usize| {
            let (ranking, at) = (self.rankings[key].on_this_thread(), row.at(index));
            ranking.key(&inputs[key][at * ranking.width..][..ranking.width])
        };
        let mut start = 0;
        for at in 0..entries.len() {
            let index = entries[at].index();
            let ties = |next: &E| (0..key).all(|key| rank(key, index) == rank(key, next.index()));
            entries[at] = E::new(rank(key, index), index);
            call.meter.spend(16 * key)?;
            if !entries.get(at + 1).is_some_and(ties) {
                sort_entries(&mut entries[start..=at], &mut call.meter)?;
                start = at + 1;
            }
        }
        Ok(())
    }

    /// A merge sort of indices, from the bottom up.
    fn sort_by_host(&self, mut call: Call<'_, '_>) -> Result<()> {
        let mut order = call.scratch.take::<usize>(self.len);
        let mut merged = call.scratch.take::<usize>(self.len);
        let arguments = call.scratch.take::<[Scalar; 2]>(self.widths.len());
        for row in self.rows(&call) {
            for piece in pieces(self.len) {
                call.meter.spend(piece.len())?;
                piece.for_each(|index| order[index] = index);
            }
            let mut is_less = |a: usize, b: usize| {
                for ((pair, input), &width) in
                    arguments.iter_mut().zip(call.inputs).zip(&self.widths)
                {
                    *pair = [a, b].map(|index| load(input, width, row.at(index)));
                }
                call.meter.ask(0, arguments.as_flattened())
            };
            let mut sorted = 1;
            while sorted < self.len {
                for (pair, merged) in order.chunks(2 * sorted).zip(merged.chunks_mut(2 * sorted)) {
                    merge(pair.split_at(sorted.min(pair.len())), merged, &mut is_less)?;
                }
                (order, merged, sorted) = (merged, order, 2 * sorted);
            }
            self.permute(&mut call, row, |to| order[to])?;
        }
        Ok(())
    }
}

fn merge(
    (mut left, mut right): (&[usize], &[usize]),
    merged: &mut [usize],
    is_less: &mut impl FnMut(usize, usize) -> Result<bool>,
) -> Result<()> {
    for slot in merged {
        let takes_right = match (left.first(), right.first()) {
            (Some(&a), Some(&b)) => is_less(b, a)?,
            (a, _) => a.is_none(),
        };
        let side = if takes_right { &mut right } else { &mut left };
        (*slot, *side) = (side[0], &side[1..]);
    }
    Ok(())
}

impl OpKernel for Sort {
    fn task_scratch_bytes(&self, threads: usize) -> usize {
        match self.widest() {
            Some(ranking) => self.split(ranking).scratch_bytes(threads),
            None => {
                2 * Scratch::room::<usize>(self.len)
                    + Scratch::room::<[Scalar; 2]>(self.widths.len())
            }
        }
    }

    fn calls_region(&self, _: usize) -> bool {
        self.rankings.is_empty()
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        let Some(ranking) = self.widest() else { return self.sort_by_host(call) };
        let sort = match ranking.fits_u64(self.len) {
            true => Self::sort_by_keys::<u64>,
            false => Self::sort_by_keys::<u128>,
        };
        self.split(ranking).run_calls(call, self.widths.len(), &|call| sort(self, call))
    }
}
