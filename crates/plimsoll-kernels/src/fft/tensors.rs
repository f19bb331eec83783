//! Moves lines between the tensors and the lanes.

use std::ops::Range;

use plimsoll_tensor::Result;

use super::lanes::{Lanes, Pair};
use super::unit::Real;
use crate::dense::call::Meter;
use crate::dense::share::{Band, Lines};
use crate::isa::keep_as_written;

/// The lines that are transformed together.
pub(super) enum Group {
    /// Columns of one matrix.
    Columns(usize, Range<usize>),
    /// Matrices of one column.
    Rows(Range<usize>),
}

/// What one task reads and writes.
pub(super) struct Tensors<'a, T> {
    /// How many numbers of a line are read and written, and whether those are real.
    pub(super) ends: [(usize, bool); 2],
    /// The elements between neighbours on a line.
    pub(super) step: usize,
    /// All of the operand, unless the band is transformed in place.
    pub(super) source: Option<&'a [T]>,
    pub(super) band: Band<'a>,
    pub(super) own: &'a Lines,
}

/// The points of a line that are moved at a time. They stay in the first cache while each lane is.
const MOVED: usize = 128;

impl<T: Real> Tensors<'_, T> {
    /// Fills `line` with [pairs](Lanes::pairs).
    pub(super) fn load<const L: usize>(
        &mut self,
        lines: &Group,
        line: &mut [Lanes<T, L>],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let ((len, is_real), step) = (self.ends[0], self.step);
        let (Group::Columns(_, lanes) | Group::Rows(lanes)) = lines;
        for (first, points) in (0..).step_by(MOVED).zip(line[..len].chunks_mut(MOVED)) {
            meter.spend(points.len() * L)?;
            if lanes.len() < L {
                points.fill(Lanes::zero());
            }
            if let &Group::Columns(matrix, _) = lines {
                let place = self.own.place(matrix, lanes.start);
                for (k, point) in (first..).zip(points) {
                    let [row, at] = place.at(k);
                    let pairs: &[Pair<T>] = match self.source {
                        Some(x) => &x.as_chunks().0[(matrix * len + k) * step + lanes.start..],
                        None => &self.band.row(row)[at..],
                    };
                    copy_lanes::<T, L>(point.pairs(), pairs, lanes.len());
                }
                continue;
            }
            let (x, skipped) = match self.source {
                Some(x) => (x, 0),
                None => (&*self.band.row::<T>(0), self.own.matrices.start),
            };
            for (lane, row) in (0..L).zip(lanes.clone()) {
                let (start, slots) = ((row - skipped) * len + first, points.iter_mut());
                match is_real {
                    true => slots
                        .zip(&x[start..])
                        .for_each(|(to, &x)| to.pairs()[lane] = [x, T::default()]),
                    false => slots
                        .zip(&x.as_chunks().0[start..])
                        .for_each(|(to, &z)| to.pairs()[lane] = z),
                }
            }
        }
        Ok(())
    }

    pub(super) fn store<const L: usize>(
        &mut self,
        lines: &Group,
        line: &mut [Lanes<T, L>],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (len, is_real) = self.ends[1];
        for (first, points) in (0..).step_by(MOVED).zip(line[..len].chunks_mut(MOVED)) {
            meter.spend(points.len() * L)?;
            match lines {
                Group::Columns(matrix, columns) => {
                    let place = self.own.place(*matrix, columns.start);
                    for (k, point) in (first..).zip(points) {
                        let [row, at] = place.at(k);
                        copy_lanes::<T, L>(
                            &mut self.band.row(row)[at..],
                            point.pairs(),
                            columns.len(),
                        );
                    }
                }
                Group::Rows(rows) => {
                    let x = self.band.row::<T>(0);
                    for (lane, row) in (0..L).zip(rows.clone()) {
                        let start = (row - self.own.matrices.start) * len + first;
                        let pairs = points.iter_mut().map(|point| point.pairs()[lane]);
                        match is_real {
                            true => pairs.zip(&mut x[start..]).for_each(|([re, _], to)| *to = re),
                            false => pairs
                                .zip(&mut x.as_chunks_mut().0[start..])
                                .for_each(|(z, to)| *to = z),
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// Copies `count` numbers, which is nearly always `L`, and then takes no call of `memcpy`.
#[inline(always)]
fn copy_lanes<T: Real, const L: usize>(to: &mut [Pair<T>], from: &[Pair<T>], count: usize) {
    match (to.first_chunk_mut::<L>(), from.first_chunk::<L>()) {
        (Some(to), Some(from)) if count == L => *to = *from,
        _ => to.iter_mut().zip(&from[..count]).for_each(|(to, from)| {
            *to = *from;
            keep_as_written();
        }),
    }
}
