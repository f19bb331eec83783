//! Interprets a fused loop, a tile at a time.
//!
//! When a tile's rows are whole chunks, instructions work on the buffers in place. Otherwise the
//! tile is gathered into registers as one long row, whose last chunk may end in junk.
//!
//! Scratch has a stretch for each thread, and then the partial results of a reduction in parts:
//!
//! ```text
//! | views, index, offsets | uniforms | tile registers | subtotals | … next thread … | partials |
//! ```

use std::ops::Range;
use std::slice;

use super::compile::{Instruction, MemoryOperand, Register};
use super::reduce::{ReduceArgs, Start};
use super::tiling::TILES_PER_SUBTOTAL;
use super::vector::{TileView, VectorArgs};
use super::{Fused, LANES};
use crate::isa::{CACHE_LINE, Compiled};
use crate::strided::copy::{BlockCopy, Matrix};
use crate::strided::threads::Poller;
use crate::strided::{RunContext, Span};

impl Fused {
    /// # Safety
    /// `spans` must be as the type describes, with scratch aligned to 64 bytes. The sinks and the
    /// scratch must be writable and overlap nothing, except as
    /// [`may_overwrite`](Self::may_overwrite) allows for every load of a buffer.
    pub unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let scratch = spans[self.tiling.offsets.len()].part(0, self.scratch_bytes());
        let partials = scratch.part(self.threads * self.worker_bytes(), self.partial_bytes());
        let is_stopped = context.is_stopped;
        context.share(self.tiling.jobs(), self.tasks, &|worker, jobs| {
            let scratch = scratch.part(worker * self.worker_bytes(), self.worker_bytes());
            Interpreter::new(self, spans, scratch).run(jobs, partials, is_stopped);
        });
        if self.tiling.parts > 1 {
            self.combine_parts(spans, partials);
        }
    }

    pub(super) fn worker_bytes(&self) -> usize {
        self.table_bytes()
            + self.bytecode.uniforms.len() * self.uniform_bytes()
            + self.bytecode.registers * self.register_bytes()
            + self.subtotal_count() * self.subtotal_bytes()
    }

    fn subtotal_count(&self) -> usize {
        let is_inexact = |instruction: &&Instruction| {
            matches!(instruction, Instruction::Reduce { is_inexact: true, .. })
        };
        match self.tiling.subtotal_levels() {
            0 => 0,
            levels => levels * self.bytecode.instructions.iter().filter(is_inexact).count(),
        }
    }

    fn subtotal_bytes(&self) -> usize {
        (self.tiling.results_per_tile() * self.bytecode.widest).next_multiple_of(CACHE_LINE)
    }

    /// Room for every reduction's result in every part but the first, which goes to the result
    /// itself.
    pub(super) fn partial_bytes(&self) -> usize {
        self.reductions().map(|(memory, elements)| self.partials_of(memory, elements)).sum()
    }

    fn partials_of(&self, memory: &MemoryOperand, elements: usize) -> usize {
        ((self.tiling.parts - 1) * elements * memory.width).next_multiple_of(CACHE_LINE)
    }

    fn reductions(&self) -> impl Iterator<Item = (&MemoryOperand, usize)> {
        self.bytecode.instructions.iter().filter_map(|instruction| match instruction {
            Instruction::Reduce { to, elements, .. } => Some((to, *elements)),
            _ => None,
        })
    }

    fn register_count(&self) -> usize {
        self.bytecode.uniforms.len() + self.bytecode.registers
    }

    fn table_bytes(&self) -> usize {
        let words = self.tiling.axes.len() + self.tiling.offsets.len();
        (self.register_count() * size_of::<TileView>() + words * size_of::<usize>())
            .next_multiple_of(CACHE_LINE)
    }

    fn uniform_bytes(&self) -> usize {
        (LANES * self.bytecode.widest).max(CACHE_LINE)
    }

    fn register_bytes(&self) -> usize {
        let [rows, columns] = self.tiling.tile_shape();
        ((rows * columns).next_multiple_of(LANES) * self.bytecode.widest)
            .next_multiple_of(CACHE_LINE)
    }

    /// Reduces the later parts into the result, in order.
    ///
    /// # Safety
    /// As for [`run`](Self::run), with `partials` the end of the scratch.
    unsafe fn combine_parts(&self, spans: &[Span], partials: Span) {
        let mut next = partials.start();
        for instruction in &self.bytecode.instructions {
            if let Instruction::Reduce { to, function, elements, .. } = instruction {
                function.run(&ReduceArgs {
                    from: Matrix { start: next, strides: [*elements as isize, 1] },
                    to: Matrix { start: spans[to.access].start(), strides: [0, 1] },
                    shape: [self.tiling.parts - 1, *elements],
                    start: Start::Result,
                });
                next = next.add(self.partials_of(to, *elements));
            }
        }
    }
}

/// One thread's state, which lives in its scratch.
struct Interpreter<'a> {
    kernel: &'a Fused,
    spans: &'a [Span],
    /// Where each register's elements are for this tile.
    views: &'a mut [TileView],
    /// The tile's first index along each axis.
    index: &'a mut [usize],
    /// The tile's first element in each access.
    offsets: &'a mut [isize],
    registers: *mut u8,
    register_bytes: usize,
    subtotal_levels: usize,
}

/// Where a tile stands in its reduction.
#[derive(Clone, Copy)]
struct Part {
    number: usize,
    /// How many tiles of this part came before.
    tiles_done: usize,
    is_last_tile: bool,
    /// The partial results and the subtotals of the reductions that the tile has yet to meet.
    partials: Span,
    subtotals: *mut u8,
}

impl<'a> Interpreter<'a> {
    /// # Safety
    /// As for [`Fused::run`], with `scratch` this thread's own stretch.
    unsafe fn new(kernel: &'a Fused, spans: &'a [Span], scratch: Span) -> Self {
        let (bytecode, tiling) = (&kernel.bytecode, &kernel.tiling);
        let views =
            slice::from_raw_parts_mut(scratch.start().cast::<TileView>(), kernel.register_count());
        let index = scratch.start().add(size_of_val(views)).cast::<usize>();
        let offsets = index.add(tiling.axes.len()).cast::<isize>();
        let mut next = scratch.start().add(kernel.table_bytes());
        for (view, memory) in views.iter_mut().zip(&bytecode.uniforms) {
            let start =
                spans[memory.access].start().add(tiling.offsets[memory.access] * memory.width);
            if memory.width == 4 {
                next.cast::<[u32; LANES]>().write([start.cast::<u32>().read_unaligned(); LANES]);
            } else {
                let (from, to) =
                    (Matrix { start, strides: [0, 0] }, Matrix { start: next, strides: [0, 1] });
                memory.copier.run(&BlockCopy { from, to, shape: [1, LANES] });
            }
            *view = TileView { start: next, row: 0, step: 0 };
            next = next.add(kernel.uniform_bytes());
        }
        Self {
            kernel,
            spans,
            views,
            index: slice::from_raw_parts_mut(index, tiling.axes.len()),
            offsets: slice::from_raw_parts_mut(offsets, tiling.offsets.len()),
            registers: next,
            register_bytes: kernel.register_bytes(),
            subtotal_levels: tiling.subtotal_levels(),
        }
    }

    /// # Safety
    /// As for [`new`](Self::new), and no other thread has any of `jobs`.
    unsafe fn run(&mut self, jobs: Range<usize>, partials: Span, is_stopped: &dyn Fn() -> bool) {
        let Fused { tiling, bytecode, .. } = self.kernel;
        let ([results, per_result], parts) = (tiling.tiles, tiling.parts);
        let ([rows, columns], mut poller) = (tiling.tile_shape(), Poller::new(is_stopped));
        // Even a tile of one element pays for dispatch, as if it had a few more chunks.
        let tile_cycles = (rows * columns / LANES + 4) * bytecode.most_cycles_per_chunk;
        let subtotals = self.registers.add(bytecode.registers * self.register_bytes);
        for job in jobs.clone() {
            let (mut number, mut tiles) = (0, 0..per_result);
            if parts > 1 {
                number = job / results;
                let start =
                    |part: usize| (part as u128 * per_result as u128 / parts as u128) as usize;
                tiles = start(number)..start(number + 1);
                self.seek(job % results * per_result + tiles.start);
            } else if job == jobs.start {
                self.seek(job * per_result);
            }
            for tiles_done in 0..tiles.len() {
                let is_last_tile = tiles_done + 1 == tiles.len();
                self.tile(Part { number, tiles_done, is_last_tile, partials, subtotals });
                self.step();
                if poller.stops_after(tile_cycles) {
                    return;
                }
            }
        }
    }

    /// Goes to a tile by its number.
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

    /// Goes to the next tile, as an odometer does.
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
    fn matrix(&self, access: usize, width: usize) -> Matrix {
        let start =
            self.spans[access].start().wrapping_offset(self.offsets[access] * width as isize);
        Matrix { start, strides: self.kernel.tiling.strides(access) }
    }

    /// A register's own scratch, for rows of `columns` elements.
    #[inline]
    fn register(&self, register: Register, width: usize, columns: usize) -> TileView {
        let number = usize::from(register) - self.kernel.bytecode.uniforms.len();
        let start = self.registers.wrapping_add(number * self.register_bytes);
        TileView { start, row: (columns * width) as isize, step: LANES * width }
    }

    /// Runs every instruction on the current tile.
    ///
    /// # Safety
    /// As for [`new`](Self::new), and no other thread has a tile of the same job.
    unsafe fn tile(&mut self, mut part: Part) {
        let (kernel, tiling) = (self.kernel, &self.kernel.tiling);
        let extent =
            |axis: usize| tiling.axes[axis].tile.min(tiling.axes[axis].size - self.index[axis]);
        let shape @ [rows, columns] = [extent(tiling.plane[0]), extent(tiling.plane[1])];
        let in_place = columns.is_multiple_of(LANES);
        for instruction in &kernel.bytecode.instructions {
            match *instruction {
                Instruction::Load { ref from, to, materialize } => {
                    self.views[usize::from(to)] = self.load(from, to, shape, in_place, materialize);
                }
                Instruction::Vector { ref function, inputs, to, width, store } => {
                    let width = usize::from(width);
                    let output = match store.filter(|_| in_place) {
                        Some(access) => view(self.matrix(access.into(), width), width),
                        None => self.register(to, width, columns),
                    };
                    // Rows that follow one another in every operand can run as one long row.
                    let is_flat =
                        |view: &TileView| view.row == (columns / LANES * view.step) as isize;
                    let are_flat = || {
                        inputs.iter().all(|&register| is_flat(&self.views[usize::from(register)]))
                    };
                    let (rows, chunks) =
                        match !in_place || rows == 1 || (is_flat(&output) && are_flat()) {
                            true => (1, (rows * columns).div_ceil(LANES)),
                            false => (rows, columns / LANES),
                        };
                    let (views, output_row) = (self.views.as_ptr(), output.row);
                    function.run(&VectorArgs {
                        views,
                        inputs,
                        output: output.start,
                        output_row,
                        rows,
                        chunks,
                    });
                    self.views[usize::from(to)] = output;
                }
                Instruction::General { kernel, ref inputs, to, width } => {
                    let output = self.register(to, width.into(), columns);
                    let [rows, len] = if in_place { shape } else { [1, rows * columns] };
                    for row in 0..rows as isize {
                        let operands: [&[u8]; 3] = std::array::from_fn(|position| {
                            let (register, width) = inputs[position.min(inputs.len() - 1)];
                            let view = self.views[usize::from(register)];
                            slice::from_raw_parts(
                                view.start.offset(row * view.row),
                                len * usize::from(width),
                            )
                        });
                        let result = output.start.offset(row * output.row);
                        let result = slice::from_raw_parts_mut(result, len * usize::from(width));
                        kernel.run(&operands[..inputs.len()], result);
                    }
                    self.views[usize::from(to)] = output;
                }
                Instruction::Store { from, ref to } => {
                    let (from, target) =
                        (self.views[usize::from(from)], self.matrix(to.access, to.width));
                    if from.start != target.start {
                        to.copier.run(&BlockCopy {
                            from: matrix(from, to.width),
                            to: target,
                            shape,
                        });
                    }
                }
                Instruction::Move { from, ref to } => {
                    let (from, target) =
                        (self.matrix(from, to.width), self.matrix(to.access, to.width));
                    to.copier.run(&BlockCopy { from, to: target, shape });
                }
                Instruction::Reduce {
                    from,
                    ref to,
                    ref function,
                    initial,
                    elements,
                    is_inexact,
                } => {
                    let mut target = self.matrix(to.access, to.width);
                    let mut start = Start::Initial(initial);
                    if part.number > 0 {
                        let element =
                            (part.number - 1) * elements + self.offsets[to.access] as usize;
                        (target.start, start) =
                            (part.partials.start().add(element * to.width), Start::Afresh);
                        let used = kernel.partials_of(to, elements);
                        part.partials = part.partials.part(used, part.partials.len() - used);
                    }
                    let from = matrix(self.views[usize::from(from)], to.width);
                    let args = ReduceArgs { from, to: target, shape, start };
                    self.reduce(
                        function,
                        args,
                        if is_inexact { self.subtotal_levels } else { 0 },
                        &mut part,
                    );
                }
            }
        }
    }

    /// Reduces a tile into `args.to`, which begins from `args.start` if the tile is its first.
    ///
    /// Adding thousands of tiles one after another would drift. So with `levels` of subtotals, the
    /// tile goes into the lowest, and whenever one has had 32 terms it is itself added to the next,
    /// as a digit carries. The last tile carries all the way.
    ///
    /// # Safety
    /// `args` is good for `function`, and `part` has that many subtotals left.
    #[inline]
    unsafe fn reduce(
        &self,
        function: &Compiled<ReduceArgs>,
        mut args: ReduceArgs,
        levels: usize,
        part: &mut Part,
    ) {
        let mut terms_done = part.tiles_done;
        if levels > 0 {
            let (first, bytes) = (part.subtotals, self.kernel.subtotal_bytes());
            part.subtotals = first.add(levels * bytes);
            let is_kept = args.to.strides.map(|stride| stride != 0);
            let kept = [0, 1].map(|axis| if is_kept[axis] { args.shape[axis] } else { 1 });
            let dense = [kept[1] as isize, 1];
            let strides = [0, 1].map(|axis| if is_kept[axis] { dense[axis] } else { 0 });
            for level in 0..levels {
                let to = Matrix { start: first.add(level * bytes), strides };
                let is_empty = terms_done.is_multiple_of(TILES_PER_SUBTOTAL);
                let start = if is_empty { Start::Afresh } else { Start::Result };
                function.run(&ReduceArgs { to, start, ..args });
                if !(terms_done + 1).is_multiple_of(TILES_PER_SUBTOTAL) && !part.is_last_tile {
                    return;
                }
                (args.from, args.shape) = (Matrix { start: to.start, strides: dense }, kept);
                terms_done /= TILES_PER_SUBTOTAL;
            }
        }
        let start = if terms_done == 0 { args.start } else { Start::Result };
        function.run(&ReduceArgs { start, ..args });
    }

    /// Where instructions can read the tile of an access, which is copied to `register` if need be.
    ///
    /// # Safety
    /// As for [`tile`](Self::tile), with `shape` that of the current tile.
    #[inline]
    unsafe fn load(
        &self,
        memory: &MemoryOperand,
        register: Register,
        shape: [usize; 2],
        in_place: bool,
        materialize: bool,
    ) -> TileView {
        let from = self.matrix(memory.access, memory.width);
        let mut shape = shape;
        let mut copy = self.register(register, memory.width, shape[1]);
        match from.strides {
            [_, 1] if in_place => return view(from, memory.width),
            [_, 0] if in_place && !materialize => {
                shape[1] = LANES;
                copy = TileView { step: 0, ..self.register(register, memory.width, LANES) };
            }
            _ => {}
        }
        if in_place && from.strides[0] == 0 {
            (shape[0], copy.row) = (1, 0);
        }
        memory.copier.run(&BlockCopy { from, to: matrix(copy, memory.width), shape });
        copy
    }
}

#[inline]
fn view(matrix: Matrix, width: usize) -> TileView {
    TileView { start: matrix.start, row: matrix.strides[0] * width as isize, step: LANES * width }
}

#[inline]
fn matrix(view: TileView, width: usize) -> Matrix {
    Matrix { start: view.start, strides: [view.row >> width.trailing_zeros(), 1] }
}
