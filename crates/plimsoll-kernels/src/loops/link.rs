//! Turns instructions into steps whose operands have addresses, so that a run decides nothing.
//!
//! An address is an offset from one of the interpreter's *bases*: the thread's scratch, or the
//! tile's first element in an access. When a tile's rows are whole chunks, or follow one another
//! and end on a whole chunk, instructions work on the buffers in place. A *ragged* tile is gathered
//! into registers as one long row, whose last chunk may end in junk. A loop has code for each sort
//! that it meets.
//!
//! Scratch has a stretch for each thread, and then the partial results of a reduction in parts:
//!
//! ```text
//! | bases, index | uniforms | tile registers | subtotals | … next thread … | partials |
//! ```

use get_size2::GetSize;

use super::LANES;
use super::compile::{AccessTime, Bytecode, General, Instruction, Register};
use super::plane::{CYCLE, IRREGULAR, moving_cost};
use super::reduce::ReduceArgs;
use super::tiling::Tiling;
use super::vector::{TileView, VectorArgs, Views};
use crate::isa::{CACHE_LINE, Compiled, Isa};
use crate::strided::copy::{BlockCopy, Matrix, copier};
use crate::strided::shuffle::Shuffle;

/// The base that is the thread's scratch. Those of the accesses follow it.
pub(super) const SCRATCH: u16 = 0;

/// No shuffle is worked out for a tile that is copied in less than this.
const CHEAP_COPY_CYCLES: usize = 32;

/// A loop's code.
#[derive(Debug, GetSize)]
pub(super) struct Linked {
    /// The loads of one element, each with the offset of the chunk that is to repeat it.
    pub(super) splats: Box<[(u16, u32)]>,
    /// What is computed from those alone, once for all tiles.
    pub(super) prologue: Code,
    pub(super) whole: Code,
    pub(super) ragged: Code,
    pub(super) worker_bytes: usize,
    pub(super) partial_bytes: usize,
}

#[derive(Debug, Default, GetSize)]
pub(super) struct Code {
    /// The width of the tiles for which its registers are laid out.
    pub(super) columns: usize,
    pub(super) steps: Box<[Step]>,
}

#[derive(Debug, GetSize)]
pub(super) enum Step {
    Vector(Compiled<VectorArgs>, Operands),
    /// An op that has no vector instruction, or a partial one.
    General(Box<GeneralStep>),
    /// Moves the first `most_rows` of the tile. With `is_chunk`, each gives only one chunk.
    Copy {
        copier: Compiled<BlockCopy>,
        from: Block,
        to: Block,
        most_rows: u16,
        is_chunk: bool,
    },
    /// Moves a tile of short rows.
    Shuffle {
        shuffle: Box<Shuffle>,
        from: Block,
        to: Block,
    },
    Reduce(Box<ReduceStep>),
}

#[derive(Debug)]
pub(super) struct Operands {
    pub(super) views: Views,
    /// Whether the rows follow one another in every view, and so can run as one long row.
    pub(super) is_flat: bool,
}

impl GetSize for Operands {}

#[derive(Debug, GetSize)]
pub(super) struct GeneralStep {
    pub(super) partial: Option<Compiled<VectorArgs>>,
    pub(super) general: General,
    pub(super) operands: Operands,
}

#[derive(Debug, GetSize)]
pub(super) struct ReduceStep {
    pub(super) function: Compiled<ReduceArgs>,
    pub(super) from: Block,
    pub(super) to: Block,
    pub(super) initial: u64,
    /// Of the whole result.
    pub(super) elements: usize,
    /// Where its later parts go, within the partial results.
    pub(super) partials: usize,
    /// How many levels of subtotals it has, where in scratch they start, and the bytes of each.
    pub(super) levels: usize,
    pub(super) subtotals: usize,
    pub(super) subtotal_bytes: usize,
}

/// A [`Matrix`], counted from a base.
#[derive(Clone, Copy, Debug, GetSize)]
pub(super) struct Block {
    pub(super) base: u16,
    offset: u32,
    strides: [isize; 2],
}

impl Block {
    /// # Safety
    /// `bases` has this block's entry.
    #[inline]
    pub(super) unsafe fn matrix(&self, bases: *const *mut u8) -> Matrix {
        let start = bases.add(self.base.into()).read().wrapping_add(self.offset as usize);
        Matrix { start, strides: self.strides }
    }
}

impl Linked {
    /// `tiling` must have been cut.
    pub(super) fn new(bytecode: &Bytecode, tiling: &Tiling, isa: Isa) -> Self {
        let lines = |bytes: usize| bytes.next_multiple_of(CACHE_LINE);
        let [rows, columns] = tiling.tile_shape();
        let uniforms = lines((1 + tiling.widths.len() + tiling.axes.len()) * size_of::<usize>());
        let uniform_bytes = lines(LANES * bytecode.widest);
        let first_register = uniforms + bytecode.uniforms * uniform_bytes;
        let register_bytes = lines((rows * columns).next_multiple_of(LANES) * bytecode.widest);
        let uniform = |number: usize| TileView {
            offset: (uniforms + number * uniform_bytes) as u32,
            ..TileView::default()
        };
        let mut linker = Linker {
            bytecode,
            tiling,
            isa,
            views: (0..bytecode.uniforms + bytecode.registers).map(uniform).collect(),
            first_register,
            register_bytes,
            columns: LANES,
            is_whole: true,
            ends: [0; 2],
        };
        let splats = bytecode.splats.iter();
        let splats =
            splats.map(|&(access, to)| (base(access), uniform(to.into()).offset)).collect();
        let prologue = linker.code(&bytecode.prologue, LANES, true);
        let [mut whole, mut ragged] = [Code::default(), Code::default()];
        for shape in tiling.tile_shapes() {
            match tiling.is_whole(shape) {
                true if whole.columns == 0 => whole = linker.code(&bytecode.body, columns, true),
                false if ragged.columns == 0 => {
                    ragged = linker.code(&bytecode.body, shape[1], false);
                }
                _ => {}
            }
        }
        let [worker_bytes, partial_bytes] = linker.ends;
        Self { splats, prologue, whole, ragged, worker_bytes, partial_bytes }
    }
}

fn base(access: usize) -> u16 {
    SCRATCH + 1 + access as u16
}

struct Linker<'a> {
    bytecode: &'a Bytecode,
    tiling: &'a Tiling,
    isa: Isa,
    /// Where each register's elements are, as of the last instruction.
    views: Vec<TileView>,
    first_register: usize,
    register_bytes: usize,
    /// The sort of tile that the code is for.
    columns: usize,
    is_whole: bool,
    /// Where a thread's scratch, and the partial results, end so far.
    ends: [usize; 2],
}

impl Linker<'_> {
    fn code(&mut self, instructions: &[Instruction], columns: usize, is_whole: bool) -> Code {
        (self.columns, self.is_whole) = (columns, is_whole);
        self.ends = [self.first_register + self.bytecode.registers * self.register_bytes, 0];
        let mut steps = Vec::with_capacity(instructions.len());
        steps.extend(instructions.iter().filter_map(|instruction| self.step(instruction)));
        Code { columns, steps: steps.into() }
    }

    /// `None` if the instruction has nothing to do, since it works in place.
    fn step(&mut self, instruction: &Instruction) -> Option<Step> {
        match *instruction {
            Instruction::Load { access, to, materialize } => self.load(access, to, materialize),
            Instruction::Apply { vector, general, inputs, to, width, store } => {
                let output = store.and_then(|access| self.in_place(access.into()));
                let output =
                    output.unwrap_or_else(|| self.register(to, width.into(), self.columns));
                let inputs = inputs.map(|register| self.views[usize::from(register)]);
                self.views[usize::from(to)] = output;
                let is_flat = |view: &TileView| {
                    view.row as usize == self.columns * usize::from(view.step) / LANES
                };
                let is_flat = inputs.iter().chain([&output]).all(is_flat);
                let operands = Operands { views: Views { inputs, output }, is_flat };
                let function = vector.map(|vector| vector.compiled());
                Some(match general {
                    None => Step::Vector(function?, operands),
                    Some(general) => Step::General(Box::new(GeneralStep {
                        partial: function,
                        general,
                        operands,
                    })),
                })
            }
            Instruction::Store { from, access } => {
                let from = self.block(self.views[usize::from(from)], access);
                (from.base != base(access)).then(|| self.copy(from, self.access(access), access))
            }
            Instruction::Move { from, access } => {
                let to = self.access(access);
                self.shuffle(from, to).or_else(|| Some(self.copy(self.access(from), to, access)))
            }
            Instruction::Reduce { from, access, reduction, elements } => {
                let (tiling, [subtotals, partials]) = (self.tiling, self.ends);
                let lines =
                    |count: usize| (count * tiling.widths[access]).next_multiple_of(CACHE_LINE);
                let levels = if reduction.is_inexact() { tiling.subtotal_levels() } else { 0 };
                let subtotal_bytes = lines(tiling.results_per_tile());
                self.ends[0] += levels * subtotal_bytes;
                // The first part goes to the result itself.
                self.ends[1] += lines((tiling.parts - 1) * elements);
                Some(Step::Reduce(Box::new(ReduceStep {
                    function: reduction.function(self.isa),
                    from: self.block(self.views[usize::from(from)], access),
                    to: self.access(access),
                    initial: reduction.initial,
                    elements,
                    partials,
                    levels,
                    subtotals,
                    subtotal_bytes,
                })))
            }
        }
    }

    /// Points a register at the tile of an access, or copies the tile there. What the tile repeats
    /// is copied once where a view can repeat it: a row, or with no `materialize`, a chunk of a row.
    fn load(&mut self, access: usize, to: Register, materialize: bool) -> Option<Step> {
        if let Some(view) = self.in_place(access) {
            self.views[usize::from(to)] = view;
            return None;
        }
        let (from, width) = (self.access(access), self.tiling.widths[access]);
        let has_whole_rows = self.columns.is_multiple_of(LANES);
        let is_chunk = has_whole_rows && from.strides[1] == 0 && !materialize;
        let is_one_row = has_whole_rows && from.strides[0] == 0 && self.tiling.tile_shape()[0] > 1;
        let mut view = self.register(to, width, if is_chunk { LANES } else { self.columns });
        let block = self.block(view, access);
        let repeats = is_chunk || (is_one_row && from.strides[1] != IRREGULAR);
        if let Some(step) = (!repeats).then(|| self.shuffle(access, block)).flatten() {
            self.views[usize::from(to)] = view;
            return Some(step);
        }
        if is_chunk {
            view.step = 0;
        }
        if is_one_row {
            view.row = 0;
        }
        self.views[usize::from(to)] = view;
        let most_rows = if is_one_row { 1 } else { u16::MAX };
        Some(Step::Copy { copier: copier(self.isa, width), from, to: block, most_rows, is_chunk })
    }

    /// A shuffle of a load's tile to `to`, if that is quicker than a copy, or is the only way.
    fn shuffle(&self, access: usize, to: Block) -> Option<Step> {
        let (tiling, from, shape) = (self.tiling, self.access(access), self.tiling.tile_shape());
        let copy_cycles = match from.strides {
            [_, IRREGULAR] => usize::MAX,
            strides => moving_cost(shape, strides) * shape[0] * shape[1] / CYCLE,
        };
        // It reads between the elements. If a sink may take the load's place, those bytes may be of
        // a tile that another thread is writing.
        let may_be_overwritten = |(other, time): (usize, &AccessTime)| {
            matches!(time, AccessTime::FirstWrite(_)) && tiling.walk_together(access, other)
        };
        if copy_cycles < CHEAP_COPY_CYCLES
            || to.strides[1] != 1
            || self.bytecode.times.iter().enumerate().any(may_be_overwritten)
        {
            return None;
        }
        let (offsets, rows) = (tiling.short_row(access)?, [from.strides[0], to.strides[0]]);
        let shuffle = Shuffle::new(self.isa, tiling.widths[access], &offsets, rows, shape[0]);
        let is_quicker = shuffle.cycles(shape[0]).is_some_and(|cycles| cycles < copy_cycles);
        (is_quicker || from.strides[1] == IRREGULAR).then(|| Step::Shuffle {
            shuffle: Box::new(shuffle),
            from,
            to,
        })
    }

    /// The tile of an access, if instructions can work on it where it is.
    fn in_place(&self, access: usize) -> Option<TileView> {
        let ([row, column], width) = (self.tiling.strides(access), self.tiling.widths[access]);
        let row = if self.tiling.tile_shape()[0] == 1 { self.columns as isize } else { row };
        let has_chunks = self.columns.is_multiple_of(LANES) || row == self.columns as isize;
        let row = i32::try_from(row * width as isize).ok()?;
        let view = TileView { base: base(access), step: (LANES * width) as u16, offset: 0, row };
        (self.is_whole && column == 1 && has_chunks).then_some(view)
    }

    /// A register's own scratch, for rows of `columns` elements.
    fn register(&self, register: Register, width: usize, columns: usize) -> TileView {
        let Some(number) = usize::from(register).checked_sub(self.bytecode.uniforms) else {
            return self.views[usize::from(register)];
        };
        let offset = (self.first_register + number * self.register_bytes) as u32;
        TileView {
            base: SCRATCH,
            step: (LANES * width) as u16,
            offset,
            row: (columns * width) as i32,
        }
    }

    /// A view of elements as wide as those of `access`, which does not repeat a chunk.
    fn block(&self, view: TileView, access: usize) -> Block {
        let row = view.row as isize / self.tiling.widths[access] as isize;
        Block { base: view.base, offset: view.offset, strides: [row, 1] }
    }

    fn access(&self, access: usize) -> Block {
        Block { base: base(access), offset: 0, strides: self.tiling.strides(access) }
    }

    fn copy(&self, from: Block, to: Block, access: usize) -> Step {
        let copier = copier(self.isa, self.tiling.widths[access]);
        Step::Copy { copier, from, to, most_rows: u16::MAX, is_chunk: false }
    }
}
