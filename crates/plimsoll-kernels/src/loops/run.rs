//! Interprets a fused loop, a tile at a time.

use std::cell::Cell;
use std::ops::Range;
use std::slice;

use super::link::{Code, GeneralStep, Operands, ReduceStep, SCRATCH, Step};
use super::reduce::{ReduceArgs, Start};
use super::tiling::TILES_PER_SUBTOTAL;
use super::vector::{TileView, VectorArgs, is_declined};
use super::{Fused, LANES};
use crate::isa::Compiled;
use crate::strided::copy::{BlockCopy, Matrix};
use crate::strided::threads::Poller;
use crate::strided::{RunContext, Span};

impl Fused {
    /// # Safety
    /// `spans` must be as the type describes, with scratch aligned to 64 bytes. The sinks and the
    /// scratch must be writable and overlap nothing, except as
    /// [`may_overwrite`](Self::may_overwrite) allows for every load of a buffer.
    pub unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let scratch = spans[self.tiling.widths.len()];
        assert!(scratch.len() >= self.scratch_bytes(), "a loop has too little scratch");
        // A small loop is one tile, and its time would go on sharing, seeking and polling.
        if self.tiling.tiles == [1, 1] {
            let code = &self.code;
            let code = if code.whole.columns == 0 { &code.ragged } else { &code.whole };
            let interpreter = Interpreter::new(self, spans, scratch);
            return interpreter.tile(code, self.tiling.tile_shape(), &Part::ONLY);
        }
        let worker_bytes = self.code.worker_bytes;
        let partials = scratch.part(self.threads * worker_bytes, self.code.partial_bytes);
        let is_stopped = context.is_stopped;
        context.share(self.tiling.jobs(), self.tasks, &|worker, jobs| {
            let scratch = scratch.part(worker * worker_bytes, worker_bytes);
            Interpreter::new(self, spans, scratch).run(jobs, partials, is_stopped);
        });
        if self.tiling.parts > 1 {
            self.combine_parts(spans, partials);
        }
    }

    /// Reduces the later parts into the result, in order.
    ///
    /// # Safety
    /// As for [`run`](Self::run), with `partials` the end of the scratch.
    unsafe fn combine_parts(&self, spans: &[Span], partials: Span) {
        let code = if self.code.whole.columns == 0 { &self.code.ragged } else { &self.code.whole };
        for step in &code.steps {
            let Step::Reduce(step) = step else { continue };
            let start = partials.start().add(step.partials);
            step.function.run(&ReduceArgs {
                from: Matrix { start, strides: [step.elements as isize, 1] },
                to: Matrix { start: spans[access(step.to.base)].start(), strides: [0, 1] },
                shape: [self.tiling.parts - 1, step.elements],
                start: Start::Result,
            });
        }
    }
}

/// The access that a base other than the scratch belongs to.
fn access(base: u16) -> usize {
    usize::from(base - SCRATCH - 1)
}

/// One thread's state, which lives in its scratch.
struct Interpreter<'a> {
    kernel: &'a Fused,
    spans: &'a [Span],
    /// The scratch itself, and then the tile's first element in each access.
    bases: *mut *mut u8,
}

/// Where a tile stands in its reduction.
struct Part {
    number: usize,
    /// How many tiles of this part came before.
    tiles_done: usize,
    is_last_tile: bool,
    partials: Span,
}

impl Part {
    const ONLY: Self = Self { number: 0, tiles_done: 0, is_last_tile: true, partials: Span::EMPTY };
}

impl<'a> Interpreter<'a> {
    /// At the first tile, with its uniforms made.
    ///
    /// # Safety
    /// As for [`Fused::run`], with `scratch` this thread's own stretch.
    #[inline(always)]
    unsafe fn new(kernel: &'a Fused, spans: &'a [Span], scratch: Span) -> Self {
        /// # Safety
        /// One `T` is readable, and a chunk of them writable.
        #[inline(always)]
        unsafe fn splat<T: Copy>(from: *const u8, to: *mut u8) {
            to.cast::<[T; LANES]>().write([from.cast::<T>().read_unaligned(); LANES]);
        }
        let (bases, tiling) = (scratch.start().cast::<*mut u8>(), &kernel.tiling);
        bases.write(scratch.start());
        for (access, (span, &first)) in spans.iter().zip(&tiling.first_bytes).enumerate() {
            bases.add(1 + access).write(span.start().add(first));
        }
        for &(base, offset) in &kernel.code.splats {
            let (from, to) = (bases.add(base.into()).read(), scratch.start().add(offset as usize));
            match tiling.widths[access(base)] {
                4 => splat::<u32>(from, to),
                8 => splat::<u64>(from, to),
                1 => splat::<u8>(from, to),
                2 => splat::<u16>(from, to),
                _ => splat::<[u64; 2]>(from, to),
            }
        }
        let interpreter = Self { kernel, spans, bases };
        if !kernel.code.prologue.steps.is_empty() {
            interpreter.tile(&kernel.code.prologue, [1, LANES], &Part::ONLY);
        }
        interpreter
    }

    /// # Safety
    /// As for [`new`](Self::new), and no other thread has any of `jobs`.
    unsafe fn run(&self, jobs: Range<usize>, partials: Span, is_stopped: &dyn Fn() -> bool) {
        let Fused { tiling, code, tile_cycles, .. } = self.kernel;
        let ([results, per_result], parts) = (tiling.tiles, tiling.parts);
        let mut poller = Poller::new(is_stopped);
        // The tile's first index along each axis.
        let index = self.bases.add(1 + tiling.widths.len()).cast::<usize>();
        let index = slice::from_raw_parts_mut(index, tiling.axes.len());
        index.fill(0);
        for job in jobs.clone() {
            let (mut number, mut tiles) = (0, 0..per_result);
            if parts > 1 {
                number = job / results;
                let start =
                    |part: usize| (part as u128 * per_result as u128 / parts as u128) as usize;
                tiles = start(number)..start(number + 1);
                self.seek(index, job % results * per_result + tiles.start);
            } else if job == jobs.start && job > 0 {
                self.seek(index, job * per_result);
            }
            for tiles_done in 0..tiles.len() {
                let extent = |at: usize| tiling.axes[at].tile.min(tiling.axes[at].size - index[at]);
                let shape = [extent(tiling.plane[0]), extent(tiling.plane[1])];
                let code = if tiling.is_whole(shape) { &code.whole } else { &code.ragged };
                let is_last_tile = tiles_done + 1 == tiles.len();
                self.tile(code, shape, &Part { number, tiles_done, is_last_tile, partials });
                self.step(index);
                if poller.stops_after(*tile_cycles) {
                    return;
                }
            }
        }
    }

    /// Goes to a tile by its number.
    fn seek(&self, index: &mut [usize], mut tile: usize) {
        for (position, axis) in self.kernel.tiling.axes.iter().enumerate().rev() {
            self.go(index, position, tile % axis.tiles() * axis.tile);
            tile /= axis.tiles();
        }
    }

    /// Goes to the next tile, as an odometer does.
    fn step(&self, index: &mut [usize]) {
        for (position, axis) in self.kernel.tiling.axes.iter().enumerate().rev() {
            match index[position] {
                at if at + axis.tile < axis.size => {
                    return self.go(index, position, at + axis.tile);
                }
                0 => {}
                _ => self.go(index, position, 0),
            }
        }
    }

    #[inline]
    fn go(&self, index: &mut [usize], axis: usize, to: usize) {
        let tiling = &self.kernel.tiling;
        let steps = to as isize - std::mem::replace(&mut index[axis], to) as isize;
        // SAFETY: `new` made this table in the thread's own scratch, and no instruction is running.
        let bases = unsafe { slice::from_raw_parts_mut(self.bases.add(1), tiling.widths.len()) };
        let strides = tiling.axes[axis].strides.iter().zip(&tiling.widths);
        for (base, (&stride, &width)) in bases.iter_mut().zip(strides) {
            *base = base.wrapping_offset(steps * stride * width as isize);
        }
    }

    /// Runs every step on the current tile.
    ///
    /// # Safety
    /// As for [`new`](Self::new). `code` is for tiles of this `shape`, and no other thread has a
    /// tile of the same job.
    unsafe fn tile(&self, code: &Code, shape @ [rows, columns]: [usize; 2], part: &Part) {
        let bases = self.bases.cast_const();
        // The rows and columns that a step runs over, if it is not flat and if it is.
        let extents = [shape, if columns == code.columns { [1, rows * columns] } else { shape }];
        let chunks = extents.map(|[rows, columns]| [rows, columns.div_ceil(LANES)]);
        let vector = |function: &Compiled<VectorArgs>, operands: &Operands| {
            let [rows, chunks] = chunks[usize::from(operands.is_flat)];
            let has_declined = Cell::new(false);
            let args = VectorArgs { bases, views: &operands.views, rows, chunks, has_declined };
            function.run(&args);
            args.has_declined.get()
        };
        for step in &code.steps {
            match step {
                Step::Vector(function, operands) => _ = vector(function, operands),
                Step::Copy { copier, from, to, most_rows, is_chunk } => copier.run(&BlockCopy {
                    from: from.matrix(bases),
                    to: to.matrix(bases),
                    shape: [rows.min((*most_rows).into()), if *is_chunk { LANES } else { columns }],
                }),
                Step::Shuffle { shuffle, from, to } => {
                    shuffle.run(from.matrix(bases).start, to.matrix(bases).start, rows);
                }
                Step::Reduce(step) => self.reduce(step, shape, part),
                Step::General(step) => {
                    if step.partial.as_ref().is_none_or(|partial| vector(partial, &step.operands)) {
                        self.general(step, extents[usize::from(step.operands.is_flat)]);
                    }
                }
            }
        }
    }

    /// Runs a general kernel: on every element, or on those that a partial instruction declined.
    ///
    /// # Safety
    /// As for [`tile`](Self::tile), with `[rows, columns]` what the step runs over.
    #[inline(never)]
    unsafe fn general(&self, step: &GeneralStep, [rows, columns]: [usize; 2]) {
        let GeneralStep { partial, general, operands: Operands { views, .. } } = step;
        for row in 0..rows as isize {
            // They must be in one chunk, if the view repeats a chunk.
            let elements = |view: &TileView, width: usize, at: &Range<usize>| {
                let first = at.start / LANES * usize::from(view.step) + at.start % LANES * width;
                let start = view.start(self.bases).offset(row * view.row as isize).add(first);
                std::ptr::slice_from_raw_parts_mut(start, at.len() * width)
            };
            let result = |at: &Range<usize>| elements(&views.output, general.result.width(), at);
            let run = |at: Range<usize>| {
                let operand = |position: usize| {
                    &*elements(&views.inputs[position], general.widths[position].into(), &at)
                };
                let operands = [operand(0), operand(1), operand(2)];
                general.kernel.run(&operands[..general.arity.into()], &mut *result(&at));
            };
            if partial.is_none() {
                run(0..columns);
                continue;
            }
            let is_left = |at: usize| is_declined(general.result, &*result(&(at..at + 1)));
            let mut start = 0;
            while start < columns {
                let limit = columns.min((start + 1).next_multiple_of(LANES));
                let end = (start..limit).find(|&at| !is_left(at)).unwrap_or(limit);
                if end > start {
                    run(start..end);
                }
                start = end.max(start + 1);
            }
        }
    }

    /// Reduces a tile into its results, or into those of its part.
    ///
    /// Adding thousands of tiles one after another would drift. So with levels of subtotals, the
    /// tile goes into the lowest, and whenever one has had 32 terms it is itself added to the next,
    /// as a digit carries. The last tile carries all the way.
    ///
    /// # Safety
    /// As for [`tile`](Self::tile).
    #[inline]
    unsafe fn reduce(&self, step: &ReduceStep, shape: [usize; 2], part: &Part) {
        let (from, to) = (step.from.matrix(self.bases), step.to.matrix(self.bases));
        let mut args = ReduceArgs { from, to, shape, start: Start::Initial(step.initial) };
        if part.number > 0 {
            let access = access(step.to.base);
            let earlier = (part.number - 1) * step.elements * self.kernel.tiling.widths[access];
            let within = to.start.offset_from_unsigned(self.spans[access].start());
            args.to.start = part.partials.start().add(step.partials + earlier + within);
            args.start = Start::Afresh;
        }
        let mut terms_done = part.tiles_done;
        for level in 0..step.levels {
            let is_kept = to.strides.map(|stride| stride != 0);
            let kept = [0, 1].map(|axis| if is_kept[axis] { shape[axis] } else { 1 });
            let dense = [kept[1] as isize, 1];
            let to = Matrix {
                start: self.bases.read().add(step.subtotals + level * step.subtotal_bytes),
                strides: [0, 1].map(|axis| if is_kept[axis] { dense[axis] } else { 0 }),
            };
            let is_empty = terms_done.is_multiple_of(TILES_PER_SUBTOTAL);
            let start = if is_empty { Start::Afresh } else { Start::Result };
            step.function.run(&ReduceArgs { to, start, ..args });
            if !(terms_done + 1).is_multiple_of(TILES_PER_SUBTOTAL) && !part.is_last_tile {
                return;
            }
            (args.from, args.shape) = (Matrix { start: to.start, strides: dense }, kept);
            terms_done /= TILES_PER_SUBTOTAL;
        }
        let start = if terms_done == 0 { args.start } else { Start::Result };
        step.function.run(&ReduceArgs { start, ..args });
    }
}
