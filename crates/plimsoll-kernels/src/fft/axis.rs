//! The transform of every line along one axis.
//!
//! An inverse is the forward transform of the conjugate, conjugated. A real line of even length is
//! read as a complex one of half that length, whose spectrum is then untangled.

use std::ops::Range;

use get_size2::GetSize;
use plimsoll_ir::op::FftKind;
use plimsoll_tensor::Result;

use super::lanes::{Lanes, Pair, for_each, join, separate};
use super::line::Line;
use super::roots::roots;
use super::smooth::Work;
use super::tensors::{Group, Tensors};
use super::unit::Real;
use crate::bytes::view;
use crate::dense::call::{Meter, Scratch};
use crate::dense::share::{Part, Split};
use crate::isa::Isa;
use crate::number::Number;

/// Longer lines go one at a time, since several would not stay in the second cache.
const LONGEST_ABREAST: usize = 1 << 12;
/// Shorter lines never do, since their extra tables would cost more than the idle lanes.
const SHORTEST_ALONE: usize = 256;

/// A tensor is a stack of matrices with `step` columns, each of which is a line.
#[derive(Debug, GetSize)]
pub(super) struct AxisTransform {
    kind: FftKind,
    len: usize,
    step: usize,
    /// The matrices of one signal.
    matrices: usize,
    isa: Isa,
}

impl AxisTransform {
    pub(super) fn new(kind: FftKind, [matrices, len, step]: [usize; 3], isa: Isa) -> Self {
        Self { kind, len, step, matrices, isa }
    }

    fn is_halved(&self) -> bool {
        matches!(self.kind, FftKind::RealForward | FftKind::RealInverse)
            && self.len.is_multiple_of(2)
    }

    /// The length of the complex transform, and the number of roots that untangle it.
    fn lens(&self) -> (usize, usize) {
        if self.is_halved() { (self.len / 2, self.len / 4 + 1) } else { (self.len, 0) }
    }

    /// Whether `W` lines are transformed at a time, in a group of this many signals.
    fn is_abreast<const W: usize>(&self, group: usize) -> bool {
        let neighbours = if self.step > 1 { self.step } else { group * self.matrices };
        let len = self.lens().0;
        len < SHORTEST_ALONE || (2 * neighbours >= W && (len <= LONGEST_ABREAST || self.step > 1))
    }

    fn split<T: Real, const L: usize, const W: usize>(&self, signals: usize) -> Split {
        let (len, stack) = (self.lens().0, [signals * self.matrices, self.len, self.step]);
        let cycles = len * (len.ilog2() as usize + 8) * 2 / W;
        Split::of_stack(stack, L, cycles, Line::<T, L, W>::scratch_bytes(len)[1])
    }

    /// For any number of signals up to a group.
    pub(super) fn scratch_bytes<T: Real, const W: usize>(
        &self,
        group: usize,
        threads: usize,
    ) -> usize {
        let (len, roots) = self.lens();
        let ([tables, room], split) = match self.is_abreast::<W>(group) {
            true => (Line::<T, W, W>::scratch_bytes(len), self.split::<T, W, W>(group)),
            false => (Line::<T, 1, W>::scratch_bytes(len), self.split::<T, 1, W>(group)),
        };
        let lines = group * self.matrices * self.step;
        let tasks = Split::stretches(lines, split.cycles.div_ceil(lines), room);
        tables + Scratch::room::<Pair<T>>(roots) + tasks.scratch_bytes(threads)
    }

    /// Transforms `signals` of a group. It works in place if there is no `source`.
    pub(super) fn run<T: Real, const W: usize>(
        &self,
        [signals, group]: [usize; 2],
        tensors: (Option<&[u8]>, &mut [u8]),
        scratch: Scratch<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        match self.is_abreast::<W>(group) {
            true => self.run_lanes::<T, W, W>(signals, tensors, scratch, meter),
            false => self.run_lanes::<T, 1, W>(signals, tensors, scratch, meter),
        }
    }

    fn run_lanes<T: Real, const L: usize, const W: usize>(
        &self,
        signals: usize,
        (source, target): (Option<&[u8]>, &mut [u8]),
        mut scratch: Scratch<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (len, root_count) = self.lens();
        let roots = roots(root_count, [1, self.len], &mut scratch, meter)?;
        let line = Line::<T, L, W>::new(len, self.isa, &mut scratch, meter)?;
        let (split, source) = (self.split::<T, L, W>(signals), source.map(view::<T>));
        split.run(&mut [target], scratch, meter, &|Part { mut outputs, scratch }, meter| {
            let own = outputs.lines([signals * self.matrices, self.len, self.step]);
            let ([band], mut work) = (outputs.get(0), line.smooth.work(scratch));
            let mut tensors =
                Tensors { ends: self.ends(), step: self.step, source, band, own: &own };
            let mut transform = |lines: Group| {
                tensors.load(&lines, work.line, meter)?;
                self.transform(&line, roots, &mut work, meter)?;
                tensors.store(&lines, work.line, meter)
            };
            let groups = |all: Range<usize>| {
                all.clone().step_by(L).map(move |first| first..all.end.min(first + L))
            };
            if self.step == 1 {
                return groups(own.matrices.clone()).try_for_each(|it| transform(Group::Rows(it)));
            }
            own.matrices.clone().try_for_each(|matrix| {
                groups(own.columns.clone()).try_for_each(|it| transform(Group::Columns(matrix, it)))
            })
        })
    }

    /// How many numbers of a line are read and written, and whether those are real.
    fn ends(&self) -> [(usize, bool); 2] {
        let (signal, spectrum) = ((self.lens().0, !self.is_halved()), (self.len / 2 + 1, false));
        match self.kind {
            FftKind::Forward | FftKind::Inverse => [(self.len, false); 2],
            FftKind::RealForward => [signal, spectrum],
            FftKind::RealInverse => [spectrum, signal],
        }
    }

    /// From the pairs that were loaded to those to be stored.
    fn transform<T: Real, const L: usize, const W: usize>(
        &self,
        line: &Line<'_, T, L, W>,
        roots: &[Pair<T>],
        work: &mut Work<'_, T, L, W>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let ([(read, _), (written, _)], len, isa) = (self.ends(), self.lens().0, self.isa);
        let is_inverse = matches!(self.kind, FftKind::Inverse | FftKind::RealInverse);
        let (sign, scale) = if is_inverse { (-1.0, (self.len as f64).recip()) } else { (1.0, 1.0) };
        separate(&mut work.line[..read], f64::to(sign), isa, meter)?;
        match self.kind {
            FftKind::RealInverse if self.is_halved() => {
                (work.line[0], work.line[len]) = (work.line[0].real(), work.line[len].real());
                mix(&mut work.line[..=len], roots, 1.0, isa, meter)?;
            }
            FftKind::RealInverse => {
                for_each!(k < len - read, 1, isa, meter, |unit| {
                    work.line[len - 1 - k] = work.line[k + 1].on(unit).conj().lanes();
                });
            }
            _ => {}
        }
        line.transform(work, meter)?;
        if self.kind == FftKind::RealForward && self.is_halved() {
            work.line[len] = work.line[0];
            mix(&mut work.line[..=len], roots, 0.5, isa, meter)?;
        }
        join(&mut work.line[..written], [scale, sign * scale].map(f64::to), isa, meter)
    }
}

/// Turns the spectrum of `even + i odd` into the first half of that of the real line, at a scale of
/// a half. At a scale of 1, and on conjugates, it does the reverse.
///
/// A real line's spectrum is symmetric, so the sum and the difference of mirrored points separate
/// the spectra of the even and the odd elements. One radix-2 step then joins those.
#[inline(never)]
fn mix<T: Real, const L: usize>(
    line: &mut [Lanes<T, L>],
    roots: &[Pair<T>],
    scale: f64,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let (half, scale) = (line.len() - 1, [scale.to(); 2]);
    for_each!(k < roots.len(), L, isa, meter, |unit| {
        let (a, b) = (line[k].on(unit), line[half - k].on(unit).conj());
        let even = (a + b).scaled(scale);
        let odd = (a - b).scaled(scale).times(Lanes::splat(roots[k])).turned();
        (line[half - k], line[k]) = ((even + odd).conj().lanes(), (even - odd).lanes());
    });
    Ok(())
}
