//! Stable sorting.
//!
//! Under a known order, the elements' keys are sorted as plain integers. Any other comparator
//! drives a merge sort, which no answer of its can derail.

mod keys;
mod top_k;

use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_tensor::{Result, TensorType};
pub(super) use top_k::TopK;

use self::keys::{Entry, Ranking, Row, sort_entries};
use super::call::{Call, Scratch, by_width, load, view, view_mut};
use super::walk::stride;
use super::{Routine, Scalar};

#[derive(Debug, GetSize)]
pub(super) struct Sort {
    widths: Box<[usize]>,
    rows: usize,
    len: usize,
    step: usize,
    rankings: Box<[Ranking]>,
}

impl Sort {
    pub(super) fn new(axis: usize, inputs: &[&TensorType], idiom: &Idiom) -> Self {
        let (x, len) = (inputs[0], inputs[0].shape()[axis]);
        Self {
            widths: inputs.iter().map(|ty| ty.dtype().width()).collect(),
            rows: x.elements() / len,
            len,
            step: stride(x.shape(), axis),
            rankings: Ranking::of(idiom, inputs),
        }
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        let Self { len, step, .. } = *self;
        (0..self.rows).map(move |row| Row { start: row / step * len * step + row % step, step })
    }

    fn permute(
        &self,
        call: &mut Call<'_, '_>,
        row: Row,
        order: impl Iterator<Item = usize> + Clone,
    ) {
        for ((&width, input), output) in self.widths.iter().zip(call.inputs).zip(&mut *call.outputs)
        {
            by_width!(width, T => {
                let (input, output) = (view::<T>(input), view_mut::<T>(output));
                for (to, from) in order.clone().enumerate() {
                    output[row.at(to)] = input[row.at(from)];
                }
            });
        }
    }

    fn widest(&self) -> Option<&Ranking> {
        self.rankings.iter().max_by_key(|ranking| ranking.width)
    }

    fn sort_by_keys<E: Entry>(&self, mut call: Call<'_, '_>) -> Result<()> {
        let entries = call.scratch.take::<E>(self.len);
        for row in self.rows() {
            self.rankings[0].enter(call.inputs[0], row, 0, entries);
            sort_entries(entries, &mut call.meter)?;
            // Each further key sorts the stretches in which all before it are equal.
            for key in 1..self.rankings.len() {
                let rank = |key: usize, entry: &E| {
                    let ranking = &self.rankings[key];
                    ranking.key(
                        &call.inputs[key][row.at(entry.index()) * ranking.width..][..ranking.width],
                    )
                };
                let is_tie = |a: &E, b: &E| (0..key).all(|key| rank(key, a) == rank(key, b));
                for ties in entries.chunk_by_mut(is_tie) {
                    ties.iter_mut()
                        .for_each(|entry| *entry = E::new(rank(key, entry), entry.index()));
                    sort_entries(ties, &mut call.meter)?;
                }
            }
            self.permute(&mut call, row, entries.iter().map(|entry| entry.index()));
        }
        Ok(())
    }

    fn sort_by_host(&self, mut call: Call<'_, '_>) -> Result<()> {
        let mut order = call.scratch.take::<usize>(self.len);
        let mut merged = call.scratch.take::<usize>(self.len);
        let arguments = call.scratch.take::<[Scalar; 2]>(self.widths.len());
        for row in self.rows() {
            order.iter_mut().enumerate().for_each(|(index, slot)| *slot = index);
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
            self.permute(&mut call, row, order.iter().copied());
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

impl Routine for Sort {
    fn scratch_bytes(&self) -> usize {
        match self.widest() {
            Some(ranking) => ranking.entry_room(self.len, self.len),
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
        match self.widest() {
            Some(ranking) if ranking.fits_u64(self.len) => self.sort_by_keys::<u64>(call),
            Some(_) => self.sort_by_keys::<u128>(call),
            None => self.sort_by_host(call),
        }
    }
}
