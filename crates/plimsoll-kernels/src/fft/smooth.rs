//! The forward transform of a length that has only small prime factors.
//!
//! Several lines fill the lanes of a vector by themselves. A single line of `p · m` points is dealt
//! out among `p` lanes, as cards are. Each lane's `m` points are transformed, point `k` of lane `j`
//! is turned by root `j k`, and transforms of length `p` across the lanes finish the work. That is
//! one step of Cooley and Tukey's method.

use plimsoll_tensor::Result;

use super::lanes::{Lanes, Pair, for_each, join};
use super::roots::roots;
use super::stockham::transform;
use super::unit::Real;
use crate::dense::call::{Meter, Scratch};
use crate::isa::Isa;
use crate::number::Number;

/// The tables for `L` lines at a time, where a vector has `W` lanes. `L` is `W` or 1.
pub(super) struct Smooth<'a, T, const L: usize, const W: usize> {
    /// Of the length along a lane.
    along: &'a [Pair<T>],
    /// Of the length across the lanes, for a single line.
    across: &'a [Pair<T>],
    /// Its roots `j k` are the products of these: one for every `W`th `k`, and the first few.
    coarse: &'a [Pair<T>],
    fine: &'a [Pair<T>],
    isa: Isa,
}

/// What one task transforms in.
pub(super) struct Work<'a, T, const L: usize, const W: usize> {
    pub(super) line: &'a mut [Lanes<T, L>],
    /// Several lines need only the second.
    spare: [&'a mut [Lanes<T, W>]; 2],
}

impl<'a, T: Real, const L: usize, const W: usize> Smooth<'a, T, L, W> {
    /// The lengths of the four tables.
    fn table_lens(len: usize) -> [usize; 4] {
        if L == W {
            return [len, 0, 0, 0];
        }
        let across = (1..=W).rfind(|&lanes| len.is_multiple_of(lanes)).unwrap_or(1);
        [len / across, across, across * (len / across).div_ceil(W), across * W]
    }

    /// The lengths of a [`Work`]'s buffers. A line has room for one point more.
    fn work_lens(len: usize) -> (usize, [usize; 2]) {
        let along = Self::table_lens(len)[0];
        (len + 1, if L == W { [0, len + 1] } else { [along.next_multiple_of(W); 2] })
    }

    /// The scratch of the tables, and that of one task.
    pub(super) fn scratch_bytes(len: usize) -> [usize; 2] {
        let (line, spare) = Self::work_lens(len);
        let spare: usize = spare.into_iter().map(Scratch::room::<Lanes<T, W>>).sum();
        let tables = Self::table_lens(len).into_iter().map(Scratch::room::<Pair<T>>);
        [tables.sum(), Scratch::room::<Lanes<T, L>>(line) + spare]
    }

    pub(super) fn new(
        len: usize,
        isa: Isa,
        scratch: &mut Scratch<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let [along, across, coarse, fine] = Self::table_lens(len);
        let mut table = |count, angle| match count {
            0 => Ok(&[][..]),
            _ => roots(count, angle, scratch, meter),
        };
        Ok(Self {
            along: table(along, [1, along])?,
            across: table(across, [1, across])?,
            coarse: table(coarse, [W, len])?,
            fine: table(fine, [1, len])?,
            isa,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.along.len() * self.across.len().max(1)
    }

    pub(super) fn work<'w>(&self, mut scratch: Scratch<'w>) -> Work<'w, T, L, W> {
        let (line, spare) = Self::work_lens(self.len());
        Work { line: scratch.take(line), spare: spare.map(|len| scratch.take(len)) }
    }

    pub(super) fn transform(
        &self,
        work: &mut Work<'_, T, L, W>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (Work { line, spare }, isa) = (work, self.isa);
        if const { L == W } {
            spare[0] = bytemuck::cast_slice_mut(std::mem::take(line));
            transform(spare, (self.along, 1), isa, meter)?;
            *line = bytemuck::cast_slice_mut(std::mem::take(&mut spare[0]));
            return Ok(());
        }
        let line: &mut [Pair<T>] = bytemuck::cast_slice_mut(line);
        let (m, p) = (self.along.len(), self.across.len());
        let blocks = m.div_ceil(W);
        for_each!(k < m, W, isa, meter, |_unit| {
            // Spare lanes take the next few points, or zeros, and are never read.
            spare[0][k] = match line[k * p..].first_chunk::<W>() {
                Some(points) => Lanes::from_fn(|lane| points[lane]),
                None => Lanes::from_fn(|lane| line.get(k * p + lane).copied().unwrap_or_default()),
            };
        });
        transform(spare, (self.along, 1), isa, meter)?;

        // Now each vector gets `W` points of one lane.
        let [from, to] = spare;
        from[m..].fill(Lanes::zero());
        let (mut fine, from) = ([Lanes::<T, W>::zero(); W], from.as_chunks::<W>().0);
        for (j, fine) in fine[..p].iter_mut().enumerate() {
            *fine = Lanes::from_fn(|k| self.fine[j * k]);
        }
        for_each!(block < blocks, W, isa, meter, |unit| {
            for (j, fine) in (0..p).zip(&fine) {
                let points = Lanes::from_fn(|k| from[block][k].lane(j));
                let root = fine.on(unit).times(Lanes::splat(self.coarse[j * block]));
                to[j * blocks + block] = points.on(unit).times(root.lanes()).lanes();
            }
        });
        spare.swap(0, 1);
        transform(spare, (self.across, blocks), isa, meter)?;

        for (points, lanes) in line.chunks_mut(m).take(p).zip(spare[0].chunks_mut(blocks)) {
            join(lanes, [1_i32.to(); 2], isa, meter)?;
            let points: &mut [u8] = bytemuck::cast_slice_mut(points);
            meter.copy(points, &bytemuck::cast_slice(lanes)[..points.len()])?;
        }
        Ok(())
    }
}
