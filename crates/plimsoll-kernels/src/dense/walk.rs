//! Nested loops over several strided tensors at once, a run of the innermost loop at a time.
//!
//! Summing a 2×3 matrix over its first axis walks the result and the matrix together. The outer
//! level has steps `[0, 3]` and the inner one `[1, 1]`, so there are two runs of three elements,
//! which start at `[0, 0]` and at `[0, 3]`. A kernel has a typed loop for a run, and no more.

use bytemuck::Pod;
use get_size2::GetSize;
use plimsoll_tensor::Result;

use crate::bytes::{by_width, view, view_mut};
use crate::dense::call::{Meter, PIECE};

/// One loop of a nest, and the elements by which it advances in each of `N` tensors.
#[derive(Clone, Copy, Debug, GetSize)]
pub(crate) struct Level<const N: usize> {
    pub(crate) len: usize,
    pub(crate) steps: [isize; N],
}

impl<const N: usize> Level<N> {
    pub(crate) fn new(len: usize, steps: [usize; N]) -> Self {
        Self { len, steps: steps.map(usize::cast_signed) }
    }

    #[inline]
    pub(crate) fn starting_at(self, starts: [usize; N]) -> Run<N> {
        Run { starts, len: self.len, steps: self.steps }
    }
}

/// One pass of an innermost loop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run<const N: usize> {
    pub(crate) starts: [usize; N],
    pub(crate) len: usize,
    pub(crate) steps: [isize; N],
}

impl<const N: usize> Run<N> {
    #[inline]
    pub(crate) fn contiguous(starts: [usize; N], len: usize) -> Self {
        Self { starts, len, steps: [1; N] }
    }

    /// The same steps, in runs of at most `most`.
    #[inline]
    pub(crate) fn pieces(self, most: usize) -> impl Iterator<Item = Self> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let piece = Self { len: most.min(rest.len), ..rest };
            (rest.starts, rest.len) = (rest.at(piece.len), rest.len - piece.len);
            (piece.len > 0).then_some(piece)
        })
    }

    #[inline]
    fn at(self, step: usize) -> [usize; N] {
        let mut indices = self.starts;
        for (index, stride) in indices.iter_mut().zip(self.steps) {
            *index = index.wrapping_add_signed(stride.wrapping_mul(step as isize));
        }
        indices
    }

    /// The index in each tensor, at each step.
    #[inline]
    pub(crate) fn indices(self) -> Indices<N> {
        Indices(self)
    }
}

/// What is left of a run.
pub(crate) struct Indices<const N: usize>(Run<N>);

impl<const N: usize> Iterator for Indices<N> {
    type Item = [usize; N];

    #[inline(always)]
    fn next(&mut self) -> Option<[usize; N]> {
        if self.0.len == 0 {
            return None;
        }
        let (indices, mut tensor) = (self.0.starts, 0);
        while tensor < N {
            self.0.starts[tensor] = indices[tensor].wrapping_add_signed(self.0.steps[tensor]);
            tensor += 1;
        }
        self.0.len -= 1;
        Some(indices)
    }
}

/// A nest of loops, outermost first, with neighbours merged where every tensor allows it.
#[derive(Debug, GetSize)]
pub(crate) struct Walk<const N: usize> {
    outer: Box<[Level<N>]>,
    inner: Level<N>,
}

impl<const N: usize> Walk<N> {
    pub(crate) fn new(axes: impl IntoIterator<Item = Level<N>>) -> Self {
        let mut merged: Vec<Level<N>> = Vec::new();
        for axis in axes.into_iter().filter(|axis| axis.len != 1) {
            if axis.len == 0 {
                return Self { outer: Box::default(), inner: axis };
            }
            let spans = axis.steps.map(|step| step.wrapping_mul(axis.len as isize));
            match merged.last_mut() {
                Some(last) if last.steps == spans => {
                    *last = Level { len: last.len * axis.len, ..axis };
                }
                _ => merged.push(axis),
            }
        }
        let inner = merged.pop().unwrap_or(Level::new(1, [1; N]));
        Self { outer: merged.into(), inner }
    }

    /// The number of steps in all.
    pub(crate) fn len(&self) -> usize {
        self.outer.iter().fold(self.inner.len, |len, axis| len.saturating_mul(axis.len))
    }

    /// The length of the walk, if it is one contiguous run in every tensor.
    pub(crate) fn contiguous_len(&self) -> Option<usize> {
        (self.outer.is_empty() && self.inner.steps == [1; N]).then_some(self.inner.len)
    }

    /// Visits each run, none of which is empty or longer than [`PIECE`], and counts it as work.
    pub(crate) fn runs(
        &self,
        starts: [usize; N],
        meter: &mut Meter<'_>,
        visit: &mut Visit<'_, N>,
    ) -> Result<()> {
        Self::descend(&self.outer, self.inner, PIECE, starts, meter, visit)
    }

    fn descend(
        outer: &[Level<N>],
        inner: Level<N>,
        longest: usize,
        starts: [usize; N],
        meter: &mut Meter<'_>,
        visit: &mut Visit<'_, N>,
    ) -> Result<()> {
        // The last of the outer levels is taken here too, which saves a call for each run.
        let level = match outer {
            [] => Level { len: 1, steps: [0; N] },
            [level, ..] => *level,
        };
        for starts in level.starting_at(starts).indices() {
            if outer.len() > 1 {
                Self::descend(&outer[1..], inner, longest, starts, meter, visit)?;
                continue;
            }
            for run in inner.starting_at(starts).pieces(longest) {
                meter.spend(run.len + RUN_COST)?;
                visit(run, meter)?;
            }
        }
        Ok(())
    }
}

impl Walk<1> {
    /// The step, if the walk is one run.
    pub(crate) fn step(&self) -> Option<usize> {
        self.outer.is_empty().then_some(self.inner.steps[0].cast_unsigned())
    }

    /// The innermost loop.
    pub(crate) fn inner(&self) -> Level<1> {
        self.inner
    }

    /// Has `slots` stand for the steps of a forward walk from step `first` on. It visits each run's
    /// slots, with the run's start and its step.
    #[inline(always)]
    pub(crate) fn runs_from<T>(
        &self,
        first: usize,
        mut slots: &mut [T],
        mut visit: impl FnMut(&mut [T], usize, usize),
    ) {
        let (len, step) = (self.inner.len, self.inner.steps[0].cast_unsigned());
        let (mut run, mut skipped) =
            if first < len { (0, first) } else { (first / len, first % len) };
        let last = self.outer.last().copied().unwrap_or(Level::new(1, [0]));
        while !slots.is_empty() {
            // Dividing finds a run. Those after it on the last of the outer levels take an addition.
            let (mut start, mut rest) = (0, run);
            for level in self.outer.iter().rev() {
                start += rest % level.len * level.steps[0].cast_unsigned();
                rest /= level.len;
            }
            for _ in run % last.len..last.len {
                let (these, later) = slots.split_at_mut(slots.len().min(len - skipped));
                visit(these, start + skipped * step, step);
                (slots, skipped, run) = (later, 0, run + 1);
                start += last.steps[0].cast_unsigned();
                if slots.is_empty() {
                    break;
                }
            }
        }
    }
}

/// What starting a run costs, in simple operations.
const RUN_COST: usize = 8;

pub(crate) type Visit<'a, const N: usize> = dyn FnMut(Run<N>, &mut Meter<'_>) -> Result<()> + 'a;

impl Walk<2> {
    /// Copies elements of `width` bytes. The first tensor of the walk is `to`.
    pub(crate) fn copy(
        &self,
        width: usize,
        (to, from): (&mut [u8], &[u8]),
        starts: [usize; 2],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        // The usual slice of a scan is one short run of neighbours.
        if let Some(len @ 1..=PIECE) = self.contiguous_len() {
            let [target, source] = starts.map(|start| start * width);
            to[target..][..len * width].copy_from_slice(&from[source..][..len * width]);
            return meter.spend(len + RUN_COST);
        }
        by_width!(width, T => {
            let (to, from) = (view_mut::<T>(to), view::<T>(from));
            match self.outer.split_last() {
                Some((&across, rest)) if across.steps[1] == 1 && self.inner.steps[1] > 1 => {
                    let height = TRANSPOSED_TILE[0];
                    Self::descend(rest, across, height, starts, meter, &mut |rows, meter| {
                        transpose(to, from, rows, self.inner, meter)
                    })
                }
                _ => self.runs(starts, meter, &mut |run, _| {
                    copy_run(to, from, run);
                    Ok(())
                }),
            }
        })
    }
}

/// The rows and columns of a tile of a transposition. It reads 8 streams of neighbours, which even
/// at a power-of-two stride fit the 8 ways of the first cache.
const TRANSPOSED_TILE: [usize; 2] = [64, 8];

/// Copies a few rows, which are neighbours in `from`, a tile at a time.
fn transpose<T: Pod>(
    to: &mut [T],
    from: &[T],
    rows: Run<2>,
    along: Level<2>,
    meter: &mut Meter<'_>,
) -> Result<()> {
    for columns in along.starting_at(rows.starts).pieces(TRANSPOSED_TILE[1]) {
        for starts in (Run { starts: columns.starts, ..rows }).indices() {
            for [target, source] in (Run { starts, ..columns }).indices() {
                to[target] = from[source];
            }
        }
        meter.spend(rows.len * columns.len)?;
    }
    Ok(())
}

#[inline]
pub(crate) fn copy_run<T: Pod>(to: &mut [T], from: &[T], run: Run<2>) {
    let Run { starts: [target, source], len, steps } = run;
    match steps {
        _ if len == 1 => to[target] = from[source],
        [1, 1] => to[target..][..len].copy_from_slice(&from[source..][..len]),
        [1, 0] => to[target..][..len].fill(from[source]),
        _ => run.indices().for_each(|[target, source]| to[target] = from[source]),
    }
}

/// The elements between neighbours along `axis` of a row-major tensor.
pub(crate) fn stride(shape: &[usize], axis: usize) -> usize {
    shape[axis + 1..].iter().product()
}
