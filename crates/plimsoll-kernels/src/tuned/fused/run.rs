//! Interprets a fused loop, a tile at a time.
//!
//! When a tile's rows are whole chunks, instructions work on the buffers in place. Otherwise the
//! tile is gathered into registers as one long row, whose last chunk may end in junk.

use std::ops::Range;
use std::slice;

use super::compile::{Instruction, Port, Slot};
use super::fold::{Folding, Start};
use super::lanewise::{Pass, Strip};
use super::{Fused, LANES};
use crate::tuned::copy::{Grid, Transfer};
use crate::tuned::{RunContext, Span};

const LINE: usize = 64;
const TILES_PER_POLL: usize = 1024;

impl Fused {
    /// # Safety
    /// `spans` must be as the type describes, with scratch aligned to 64 bytes. The sinks and the
    /// scratch must be writable and overlap nothing, except as [`may_overwrite`](Self::may_overwrite)
    /// allows for every load of a buffer.
    pub unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let scratch = spans[self.tiling.offsets.len()].part(0, self.scratch_bytes());
        let partials = scratch.part(self.threads * self.worker_bytes(), self.partial_bytes());
        let is_stopped = context.is_stopped;
        context.share(self.tiling.jobs(), self.tasks, |worker, jobs| {
            let scratch = scratch.part(worker * self.worker_bytes(), self.worker_bytes());
            Worker::new(self, spans, scratch).run(jobs, partials, is_stopped);
        });
        if self.tiling.parts > 1 {
            self.combine_parts(spans, partials);
        }
    }

    pub(super) fn worker_bytes(&self) -> usize {
        self.table_bytes()
            + self.program.uniforms.len() * self.uniform_bytes()
            + self.program.registers * self.register_bytes()
    }

    /// Room for every fold's result in every part but the first, which goes to the result itself.
    pub(super) fn partial_bytes(&self) -> usize {
        self.folds().map(|(port, elements)| self.partials_of(port, elements)).sum()
    }

    fn partials_of(&self, port: &Port, elements: usize) -> usize {
        ((self.tiling.parts - 1) * elements * port.width).next_multiple_of(LINE)
    }

    fn folds(&self) -> impl Iterator<Item = (&Port, usize)> {
        self.program.instructions.iter().filter_map(|instruction| match instruction {
            Instruction::Fold { to, elements, .. } => Some((to, *elements)),
            _ => None,
        })
    }

    fn slots(&self) -> usize {
        self.program.uniforms.len() + self.program.registers
    }

    fn table_bytes(&self) -> usize {
        let words = self.tiling.axes.len() + self.tiling.offsets.len();
        (self.slots() * size_of::<Strip>() + words * size_of::<usize>()).next_multiple_of(LINE)
    }

    fn uniform_bytes(&self) -> usize {
        (LANES * self.program.widest).max(LINE)
    }

    fn register_bytes(&self) -> usize {
        let [rows, columns] = self.tiling.tile_shape();
        ((rows * columns).next_multiple_of(LANES) * self.program.widest).next_multiple_of(LINE)
    }

    unsafe fn combine_parts(&self, spans: &[Span], partials: Span) {
        let mut next = partials.start();
        for instruction in &self.program.instructions {
            if let Instruction::Fold { to, routine, elements, .. } = instruction {
                routine.run(&Folding {
                    from: Grid { start: next, strides: [*elements as isize, 1] },
                    to: Grid { start: spans[to.access].start(), strides: [0, 1] },
                    shape: [self.tiling.parts - 1, *elements],
                    start: Start::Result,
                });
                next = next.add(self.partials_of(to, *elements));
            }
        }
    }
}

/// One thread's state, which lives in its scratch.
struct Worker<'a> {
    kernel: &'a Fused,
    spans: &'a [Span],
    /// Where each slot's elements are for this tile.
    strips: &'a mut [Strip],
    /// The tile's first index along each axis.
    index: &'a mut [usize],
    /// The tile's first element in each access.
    offsets: &'a mut [isize],
    registers: *mut u8,
    register_bytes: usize,
}

/// The part of a reduction that a tile belongs to.
#[derive(Clone, Copy)]
struct Part {
    number: usize,
    is_first_tile: bool,
    partials: Span,
}

impl<'a> Worker<'a> {
    unsafe fn new(kernel: &'a Fused, spans: &'a [Span], scratch: Span) -> Self {
        let (program, tiling) = (&kernel.program, &kernel.tiling);
        let strips = slice::from_raw_parts_mut(scratch.start().cast::<Strip>(), kernel.slots());
        let index = scratch.start().add(size_of_val(strips)).cast::<usize>();
        let offsets = index.add(tiling.axes.len()).cast::<isize>();
        let mut next = scratch.start().add(kernel.table_bytes());
        for (strip, port) in strips.iter_mut().zip(&program.uniforms) {
            let start = spans[port.access].start().add(tiling.offsets[port.access] * port.width);
            if port.width == 4 {
                next.cast::<[u32; LANES]>().write([start.cast::<u32>().read_unaligned(); LANES]);
            } else {
                let (from, to) =
                    (Grid { start, strides: [0, 0] }, Grid { start: next, strides: [0, 1] });
                port.mover.run(&Transfer { from, to, shape: [1, LANES] });
            }
            *strip = Strip { start: next, row: 0, step: 0 };
            next = next.add(kernel.uniform_bytes());
        }
        Self {
            kernel,
            spans,
            strips,
            index: slice::from_raw_parts_mut(index, tiling.axes.len()),
            offsets: slice::from_raw_parts_mut(offsets, tiling.offsets.len()),
            registers: next,
            register_bytes: kernel.register_bytes(),
        }
    }

    unsafe fn run(&mut self, jobs: Range<usize>, partials: Span, is_stopped: &dyn Fn() -> bool) {
        let tiling = &self.kernel.tiling;
        let ([results, per_result], parts) = (tiling.tiles, tiling.parts);
        let mut done = 0_usize;
        for job in jobs.clone() {
            let (mut number, mut tiles) = (0, 0..per_result);
            if parts > 1 {
                number = job / results;
                tiles = number * per_result / parts..(number + 1) * per_result / parts;
                self.seek(job % results * per_result + tiles.start);
            } else if job == jobs.start {
                self.seek(job * per_result);
            }
            for tile in tiles.clone() {
                self.tile(Part { number, is_first_tile: tile == tiles.start, partials });
                self.step();
                done += 1;
                if done.is_multiple_of(TILES_PER_POLL) && is_stopped() {
                    return;
                }
            }
        }
    }

    fn seek(&mut self, mut tile: usize) {
        let tiling = &self.kernel.tiling;
        for (offset, &first) in self.offsets.iter_mut().zip(&tiling.offsets) {
            *offset = first as isize;
        }
        self.index.fill(0);
        for (position, axis) in tiling.axes.iter().enumerate().rev() {
            if tile > 0 {
                self.go(position, tile % axis.tiles() * axis.tile);
                tile /= axis.tiles();
            }
        }
    }

    fn step(&mut self) {
        for (position, axis) in self.kernel.tiling.axes.iter().enumerate().rev() {
            match self.index[position] {
                index if index + axis.tile < axis.size => {
                    return self.go(position, index + axis.tile);
                }
                0 => {}
                _ => self.go(position, 0),
            }
        }
    }

    #[inline]
    fn go(&mut self, axis: usize, index: usize) {
        let steps = index as isize - std::mem::replace(&mut self.index[axis], index) as isize;
        for (offset, stride) in self.offsets.iter_mut().zip(&self.kernel.tiling.axes[axis].strides)
        {
            *offset += steps * stride;
        }
    }

    #[inline]
    fn grid(&self, access: usize, width: usize) -> Grid {
        let start =
            self.spans[access].start().wrapping_offset(self.offsets[access] * width as isize);
        Grid { start, strides: self.kernel.tiling.strides(access) }
    }

    /// A slot's own register, for rows of `columns` elements.
    #[inline]
    fn register(&self, slot: Slot, width: usize, columns: usize) -> Strip {
        let register = usize::from(slot) - self.kernel.program.uniforms.len();
        let start = self.registers.wrapping_add(register * self.register_bytes);
        Strip { start, row: (columns * width) as isize, step: LANES * width }
    }

    unsafe fn tile(&mut self, mut part: Part) {
        let (kernel, tiling) = (self.kernel, &self.kernel.tiling);
        let extent =
            |axis: usize| tiling.axes[axis].tile.min(tiling.axes[axis].size - self.index[axis]);
        let shape @ [rows, columns] = [extent(tiling.plane[0]), extent(tiling.plane[1])];
        let in_place = columns.is_multiple_of(LANES);
        for instruction in &kernel.program.instructions {
            match *instruction {
                Instruction::Load { ref from, to, spread } => {
                    self.strips[usize::from(to)] = self.load(from, to, shape, in_place, spread);
                }
                Instruction::Vector { ref routine, inputs, to, width, store } => {
                    let width = usize::from(width);
                    let output = match store.filter(|_| in_place) {
                        Some(access) => strip(self.grid(access.into(), width), width),
                        None => self.register(to, width, columns),
                    };
                    let is_flat =
                        |strip: &Strip| strip.row == (columns / LANES * strip.step) as isize;
                    let are_flat =
                        || inputs.iter().all(|&slot| is_flat(&self.strips[usize::from(slot)]));
                    let (rows, chunks) =
                        match !in_place || rows == 1 || (is_flat(&output) && are_flat()) {
                            true => (1, (rows * columns).div_ceil(LANES)),
                            false => (rows, columns / LANES),
                        };
                    let (strips, output_row) = (self.strips.as_ptr(), output.row);
                    routine.run(&Pass {
                        strips,
                        inputs,
                        output: output.start,
                        output_row,
                        rows,
                        chunks,
                    });
                    self.strips[usize::from(to)] = output;
                }
                Instruction::General { kernel, ref inputs, to, width } => {
                    let output = self.register(to, width.into(), columns);
                    let [rows, len] = if in_place { shape } else { [1, rows * columns] };
                    for row in 0..rows as isize {
                        let operands: [&[u8]; 3] = std::array::from_fn(|position| {
                            let (slot, width) = inputs[position.min(inputs.len() - 1)];
                            let strip = self.strips[usize::from(slot)];
                            slice::from_raw_parts(
                                strip.start.offset(row * strip.row),
                                len * usize::from(width),
                            )
                        });
                        let result = output.start.offset(row * output.row);
                        let result = slice::from_raw_parts_mut(result, len * usize::from(width));
                        kernel.run(&operands[..inputs.len()], result);
                    }
                    self.strips[usize::from(to)] = output;
                }
                Instruction::Store { from, ref to } => {
                    let (from, target) =
                        (self.strips[usize::from(from)], self.grid(to.access, to.width));
                    if from.start != target.start {
                        to.mover.run(&Transfer { from: grid(from, to.width), to: target, shape });
                    }
                }
                Instruction::Move { from, ref to } => {
                    let (from, target) =
                        (self.grid(from, to.width), self.grid(to.access, to.width));
                    to.mover.run(&Transfer { from, to: target, shape });
                }
                Instruction::Fold { from, ref to, ref routine, initial, elements } => {
                    let mut target = self.grid(to.access, to.width);
                    let mut start = Start::Initial(initial);
                    if part.number > 0 {
                        let element =
                            (part.number - 1) * elements + self.offsets[to.access] as usize;
                        (target.start, start) =
                            (part.partials.start().add(element * to.width), Start::Afresh);
                        let used = kernel.partials_of(to, elements);
                        part.partials = part.partials.part(used, part.partials.len() - used);
                    }
                    let start = if part.is_first_tile { start } else { Start::Result };
                    let from = grid(self.strips[usize::from(from)], to.width);
                    routine.run(&Folding { from, to: target, shape, start });
                }
            }
        }
    }

    #[inline]
    unsafe fn load(
        &self,
        port: &Port,
        slot: Slot,
        shape: [usize; 2],
        in_place: bool,
        spread: bool,
    ) -> Strip {
        let from = self.grid(port.access, port.width);
        let mut shape = shape;
        let mut register = self.register(slot, port.width, shape[1]);
        match from.strides {
            [_, 1] if in_place => return strip(from, port.width),
            [_, 0] if in_place && !spread => {
                shape[1] = LANES;
                register = Strip { step: 0, ..self.register(slot, port.width, LANES) };
            }
            _ => {}
        }
        if in_place && from.strides[0] == 0 {
            (shape[0], register.row) = (1, 0);
        }
        port.mover.run(&Transfer { from, to: grid(register, port.width), shape });
        register
    }
}

#[inline]
fn strip(grid: Grid, width: usize) -> Strip {
    Strip { start: grid.start, row: grid.strides[0] * width as isize, step: LANES * width }
}

#[inline]
fn grid(strip: Strip, width: usize) -> Grid {
    Grid { start: strip.start, strides: [strip.row >> width.trailing_zeros(), 1] }
}
