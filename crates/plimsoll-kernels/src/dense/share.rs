//! How a general kernel shares its work among threads.
//!
//! Each output is seen as a matrix, and each task is given a band of its columns. With one row, a
//! band is a plain stretch of the output. No element is written by two tasks, so the results do not
//! depend on how many there are.
//!
//! ```text
//!          task 0    task 1    task 2
//! row 0   a a a a   b b b b   c c
//! row 1   a a a a   b b b b   c c        10 columns, in granules of 4
//! ```
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ptr, slice};

use bytemuck::Pod;
use get_size2::GetSize;
use plimsoll_sync::Stopped;
use plimsoll_tensor::Result;
use smallvec::SmallVec;

use super::Host;
use super::call::{Call, Meter, Scratch};
use crate::bytes::Scalar;
use crate::strided::Span;
use crate::strided::threads::task_count;

/// A way to cut up a kernel's outputs.
#[derive(Clone, Copy, Debug, GetSize)]
pub(crate) struct Split {
    pub(crate) rows: usize,
    /// A column may be many elements wide, and of a different width in each output.
    pub(crate) columns: usize,
    /// Every band starts at a multiple of this many columns.
    pub(crate) granule: usize,
    /// An estimate of all the work.
    pub(crate) cycles: usize,
    pub(crate) most_tasks: usize,
    /// The scratch of one task, as counted by [`Scratch::room`].
    pub(crate) room: usize,
}

impl Split {
    /// For outputs that are `count` equal stretches, each of which takes `cycles`.
    pub(crate) fn stretches(count: usize, cycles: usize, room: usize) -> Self {
        let cycles = cycles.saturating_mul(count);
        Self { rows: 1, columns: count, granule: 1, cycles, most_tasks: usize::MAX, room }
    }

    /// For outputs that are a stack of `count` matrices, each column of which is a problem of its
    /// own that takes `cycles`. The stack is cut if it is high enough, or else all the matrices
    /// are, at multiples of `granule` columns. [`lines`](Self::lines) then finds the problems.
    pub(crate) fn of_stack(
        [count, rows, columns]: [usize; 3],
        granule: usize,
        cycles: usize,
        room: usize,
    ) -> Self {
        let whole = Self::stretches(count, cycles.saturating_mul(columns), room);
        if count >= columns.div_ceil(granule) {
            return Self { granule: granule.div_ceil(columns), ..whole };
        }
        Self { rows: count * rows, columns, granule, ..whole }
    }

    pub(crate) fn tasks(&self, threads: usize) -> usize {
        let granules = self.columns.div_ceil(self.granule);
        task_count(self.cycles, granules, threads).min(self.most_tasks).max(1)
    }

    /// The scratch of all the tasks that can run at once.
    pub(crate) fn scratch_bytes(&self, threads: usize) -> usize {
        self.room * self.tasks(threads).min(threads)
    }

    /// Calls `work` on parts that together cover the outputs. On another thread its meter has no
    /// threads to share with, and cannot call a region.
    pub(crate) fn run(
        &self,
        outputs: &mut [&mut [u8]],
        mut scratch: Scratch<'_>,
        meter: &mut Meter<'_>,
        work: &(dyn Fn(Part<'_>, &mut Meter<'_>) -> Result<()> + Sync),
    ) -> Result<()> {
        // SAFETY: a span has the layout of a slice, and the outputs stay borrowed.
        let spans = unsafe { &*(ptr::from_mut(outputs) as *const [Span]) };
        let bands = |columns: Range<usize>| Bands { spans, split: self, columns };
        let (threads, tasks) = (meter.threads(), self.tasks(meter.threads()));
        let Some(context) = meter.context().filter(|_| tasks > 1) else {
            return work(Part { outputs: bands(0..self.columns), scratch }, meter);
        };
        let rooms = Span::exclusive(scratch.take(self.scratch_bytes(threads)));
        let (granules, is_stopped) = (self.columns.div_ceil(self.granule), context.is_stopped);
        let start = |task: usize| {
            let granule = task * (granules / tasks) + task.min(granules % tasks);
            self.columns.min(granule * self.granule)
        };
        let has_failed = AtomicBool::new(false);
        context.team.run(tasks, &|worker, task| {
            let slot = if tasks <= threads { task } else { worker };
            // SAFETY: tasks that overlap in time have different workers, and so different slots.
            let scratch = Scratch(unsafe { rooms.part(slot * self.room, self.room).bytes_mut() });
            // Each task runs once, and no two have a column in common.
            let part = Part { outputs: bands(start(task)..start(task + 1)), scratch };
            if has_failed.load(Ordering::Relaxed)
                || work(part, &mut Meter::new(&mut Worker(is_stopped), 1)).is_err()
            {
                has_failed.store(true, Ordering::Relaxed);
            }
        });
        // A task fails only if it is told to stop, and the host knows why.
        meter.poll()?;
        if has_failed.into_inner() { Err(Stopped::Cancelled.into()) } else { Ok(()) }
    }
}

/// The most operands of a call that is [cut into calls](Split::run_calls). They fit on the stack.
const MOST_OPERANDS: usize = 8;

impl Split {
    /// For [`run_calls`](Self::run_calls), on this many operands.
    pub(crate) fn of_calls(count: usize, cycles: usize, room: usize, operands: usize) -> Self {
        let most_tasks = if operands <= MOST_OPERANDS { usize::MAX } else { 1 };
        Self { most_tasks, ..Self::stretches(count, cycles, room) }
    }

    /// Cuts a stack of independent problems into shorter stacks, and calls `work` on each. The first
    /// `stacked` inputs are cut as the outputs are, and the rest are passed whole.
    pub(crate) fn run_calls(
        &self,
        mut call: Call<'_, '_>,
        stacked: usize,
        work: &(dyn Fn(Call<'_, '_>) -> Result<()> + Sync),
    ) -> Result<()> {
        if self.tasks(call.meter.threads()) == 1 {
            return work(call);
        }
        self.run(
            call.outputs,
            call.scratch,
            &mut call.meter,
            &|Part { outputs, scratch }, meter| {
                let mut inputs = SmallVec::<[_; MOST_OPERANDS]>::from_slice(call.inputs);
                for input in &mut inputs[..stacked] {
                    let width = input.len() / self.columns;
                    *input = &input[outputs.columns.start * width..outputs.columns.end * width];
                }
                // SAFETY: each band is made once, and given up for its row.
                let stretch = |output| unsafe { outputs.band(output).bytes(0) };
                let mut outputs: SmallVec<[_; MOST_OPERANDS]> =
                    (0..outputs.spans.len()).map(stretch).collect();
                work(Call { inputs: &inputs, outputs: &mut outputs, scratch, meter: meter.alone() })
            },
        )
    }
}

/// The host of one task.
struct Worker<'a>(&'a dyn Fn() -> bool);

impl Host for Worker<'_> {
    fn call(&mut self, _: usize, _: &[Scalar], _: &mut [Scalar]) -> Result<()> {
        unreachable!("a kernel that calls a region does not share its work")
    }

    fn poll(&mut self) -> Result<()> {
        if self.0() { Err(Stopped::Cancelled.into()) } else { Ok(()) }
    }
}

/// What one task has to itself.
pub(crate) struct Part<'a> {
    pub(crate) outputs: Bands<'a>,
    pub(crate) scratch: Scratch<'a>,
}

/// The same columns of each output.
pub(crate) struct Bands<'a> {
    spans: &'a [Span],
    split: &'a Split,
    columns: Range<usize>,
}

impl Bands<'_> {
    pub(crate) fn columns(&self) -> Range<usize> {
        self.columns.clone()
    }

    /// Those of `N` outputs, from the `first`.
    pub(crate) fn get<const N: usize>(&mut self, first: usize) -> [Band<'_>; N] {
        std::array::from_fn(|output| self.band(first + output))
    }

    /// The caller must not have two of one output.
    fn band(&self, output: usize) -> Band<'_> {
        let span = self.spans[output];
        if self.split.rows == 1 && self.columns.len() == self.split.columns {
            return Band { span, pitch: span.len(), bytes: 0..span.len(), borrow: PhantomData };
        }
        let pitch = span.len() / self.split.rows;
        let width = pitch / self.split.columns;
        let bytes = self.columns.start * width..self.columns.end * width;
        Band { span, pitch, bytes, borrow: PhantomData }
    }

    /// The bands of the first `N` outputs, which have one row.
    pub(crate) fn stretches<const N: usize>(&mut self) -> [&mut [u8]; N] {
        // SAFETY: the band is given up for its row.
        self.get(0).map(|band| unsafe { band.bytes(0) })
    }

    /// The matrices and the columns of this part of a [stack](Split::of_stack).
    pub(crate) fn lines(&self, [count, rows, columns]: [usize; 3]) -> Lines {
        match self.split.rows == 1 && self.split.columns == count {
            true => Lines { matrices: self.columns(), columns: 0..columns, rows, is_cut: false },
            false => Lines { matrices: 0..count, columns: self.columns(), rows, is_cut: true },
        }
    }
}

/// Some columns of one output.
pub(crate) struct Band<'a> {
    span: Span,
    pitch: usize,
    /// Within a row.
    bytes: Range<usize>,
    borrow: PhantomData<&'a mut [u8]>,
}

impl<'a> Band<'a> {
    #[inline(always)]
    pub(crate) fn row<T: Pod>(&mut self, row: usize) -> &mut [T] {
        // SAFETY: the row borrows the band.
        bytemuck::cast_slice_mut(unsafe { self.bytes(row) })
    }

    /// # Safety
    /// No other row of this band may be in use.
    #[inline(always)]
    unsafe fn bytes(&self, row: usize) -> &'a mut [u8] {
        let start = row.saturating_mul(self.pitch).saturating_add(self.bytes.start);
        let part = self.span.part(start, self.bytes.len());
        // SAFETY: the part is inside the output, and in columns that only this task has.
        unsafe { slice::from_raw_parts_mut(part.start(), part.len()) }
    }
}

/// One task's columns of a stack of matrices.
pub(crate) struct Lines {
    pub(crate) matrices: Range<usize>,
    pub(crate) columns: Range<usize>,
    rows: usize,
    /// Whether the matrices are cut, so that each of their rows is a row of the band.
    pub(crate) is_cut: bool,
}

impl Lines {
    /// Where a column starts in the task's band.
    #[inline]
    pub(crate) fn place(&self, matrix: usize, column: usize) -> Place {
        let (width, at) = (self.columns.len(), column - self.columns.start);
        match self.is_cut {
            true => Place { first: [matrix * self.rows, at], step: [1, 0] },
            false => {
                let at = (matrix - self.matrices.start) * self.rows * width + at;
                Place { first: [0, at], step: [0, width] }
            }
        }
    }
}

/// The elements of a matrix's column, each as a row of a band and an index in that row.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    first: [usize; 2],
    step: [usize; 2],
}

impl Place {
    #[inline(always)]
    pub(crate) fn at(self, index: usize) -> [usize; 2] {
        [self.first[0] + index * self.step[0], self.first[1] + index * self.step[1]]
    }
}
