//! A row or two times [bit fields](super::fields), which are decoded in registers.
//!
//! The [kernel](super::sweep) takes a *run* of 16 neighbouring words at a time. A run may lie along
//! the depth, and then meets 16 elements of the row, or along the columns, and then meets one. Either
//! way it takes *steps* down the depth for each of a list of *tiles*, and a tile ends with one sum or
//! with 16.
//!
//! The row is first copied into the order in which each part will meet it, so it makes no
//! difference whether a byte's halves are neighbours in the matrix or are far apart.

use std::ops::Range;

use get_size2::GetSize;
use plimsoll_tensor::DType;
use smallvec::SmallVec;

use super::fields::{Decoding, Field, Known, OFFSET, SCALE, TENSORS, WORDS, ZERO};
use super::sweep::{self, Offsets, PartArgs, RUN, Sweep, moved};
use super::{FIRST_LOAD, Recipe};
use crate::isa::{Compiled, Isa, keep_as_written};
use crate::loops::Expr;
use crate::product::Contraction;
use crate::product::axes::RESULT;
use crate::strided::threads::{Poller, task_count};
use crate::strided::{RunContext, Span, sort_by_stride};

/// Each row decodes the matrix again. With more rows, storing a strip of it is faster.
const MOST_ROWS: usize = 3;
/// The copy of the row is made by one thread, which does not poll.
const DEEPEST: usize = 1 << 16;
/// The tiles that take a block of steps together. Along the columns they are 512 bytes of each row
/// of the matrix.
const TILES: usize = 32;
/// The most steps of a block, whose sums are then added to the tile's. Along the columns each step
/// is a row of the matrix, and the CPU's prefetcher follows only so many.
const STEPS_ALONG_DEPTH: usize = 256;
const STEPS_ALONG_COLUMNS: usize = 32;
/// What stands for a tensor that is missing, and changes no value: times 1, less 0, and plus -0.
static NEUTRAL: [[f32; RUN]; TENSORS] = [[0.0; RUN], [1.0; RUN], [0.0; RUN], [-0.0; RUN]];

/// An axis, with its strides in bytes.
#[derive(Clone, Copy, Debug, Default)]
struct Walk {
    size: usize,
    tensors: Offsets,
    row: isize,
    result: isize,
}

#[derive(Clone, Copy, Debug)]
struct Part {
    field: Field,
    has_whole_zero: bool,
    /// Of each tensor that it has: the span, and the first byte there.
    origins: [Option<(usize, isize)>; TENSORS],
    /// Its first bytes in the other operand and in the result.
    row: isize,
    result: isize,
}

impl GetSize for Walk {}
impl GetSize for Part {}

#[derive(Debug, GetSize)]
pub(in crate::product) struct Decoder {
    function: Compiled<Sweep>,
    parts: Vec<Part>,
    /// How many of them the function takes at once.
    together: usize,
    /// Within a run.
    lanes: Walk,
    /// The outer and the inner.
    steps: [Walk; 2],
    tiles: SmallVec<[Walk; 2]>,
    rows: Walk,
    /// The span of the other operand.
    row_span: usize,
    tasks: usize,
}

impl Decoder {
    /// `recipe` has been checked against `source`.
    pub(in crate::product) fn new(
        source: &Contraction,
        recipe: &Recipe,
        known: Known<'_>,
        isa: Isa,
        threads: usize,
    ) -> Option<Self> {
        let (operand, other) = (recipe.operand, 1 - recipe.operand);
        let walk = |at: usize, tensors| Walk {
            size: source.axes[at].size,
            tensors,
            row: 4 * source.axes[at].strides[other],
            result: 4 * source.axes[at].strides[RESULT],
        };
        let mut rows = (0..source.axes.len()).filter(|&at| source.axes[at].strides[operand] == 0);
        let one = Walk { size: 1, ..Walk::default() };
        let (rows, more_rows) = (rows.next().map_or(one, |at| walk(at, [0; TENSORS])), rows.next());
        let is_batched = source.axes.iter().any(|axis| !axis.strides.contains(&0));
        let is_summed_again = rows.size > 1 && rows.result == 0;
        if source.dtypes != [DType::F32; 3]
            || rows.size > MOST_ROWS
            || more_rows.is_some()
            || is_batched
            || is_summed_again
        {
            return None;
        }

        let (parts, strides, word_bytes) = read_parts(source, recipe, known)?;
        let shape = recipe.part_shape(source);
        let own = (0..shape.len()).filter(|&at| shape[at] > 1);
        let mut walks: SmallVec<[_; 4]> = own.map(|at| walk(at, strides[at])).collect();
        sort_by_stride(&mut walks, |walk| walk.tensors[WORDS]);
        let runs = walks.last_mut().filter(|walk| walk.tensors[WORDS] == word_bytes as isize)?;
        let lanes = Walk { size: RUN, ..*runs };
        runs.size.is_multiple_of(RUN).then_some(())?;
        *runs = Walk {
            size: runs.size / RUN,
            tensors: lanes.tensors.map(|stride| stride * RUN as isize),
            row: lanes.row * RUN as isize,
            result: lanes.result * RUN as isize,
        };
        walks.retain(|walk| walk.size > 1);
        let (steps, tiles): (SmallVec<[Walk; 2]>, _) =
            walks.into_iter().partition(|walk| walk.result == 0);
        let steps = match steps[..] {
            [] => [one; 2],
            [inner] => [one, inner],
            // A short inner loop costs more than going over a cached line of the matrix again.
            [outer, inner] if lanes.result == 0 && inner.size < outer.size => [inner, outer],
            [outer, inner] => [outer, inner],
            _ => return None,
        };

        let (function, together) = kernel(&parts, &lanes, word_bytes, isa)?;
        let mut decoder = Self {
            function,
            parts,
            together,
            lanes,
            steps,
            tiles,
            rows,
            row_span: other,
            tasks: 1,
        };
        let runs =
            [decoder.tile_count(), steps[0].size, steps[1].size, decoder.parts.len(), rows.size];
        // A run takes about 3 cycles.
        let cycles = runs.into_iter().fold(3, usize::saturating_mul);
        decoder.tasks = task_count(cycles, decoder.tile_count().div_ceil(TILES), threads);
        (steps[0].size.saturating_mul(steps[1].size) <= DEEPEST / decoder.elements_per_step())
            .then_some(decoder)
    }

    fn is_along_depth(&self) -> bool {
        self.lanes.result == 0
    }

    fn tile_count(&self) -> usize {
        self.tiles.iter().map(|walk| walk.size).product()
    }

    /// Of the row.
    fn elements_per_step(&self) -> usize {
        if self.is_along_depth() { RUN } else { 1 }
    }

    /// The elements of a row that one part meets.
    fn part_depth(&self) -> usize {
        self.steps[0].size * self.steps[1].size * self.elements_per_step()
    }

    pub(in crate::product) fn scratch_bytes(&self) -> usize {
        self.rows.size * self.parts.len() * self.part_depth() * size_of::<f32>()
    }

    /// # Safety
    /// As for [`Product::run`](crate::Product::run).
    pub(in crate::product) unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        self.copy_rows(spans[self.row_span], spans[3].part(0, self.scratch_bytes()));
        let (count, is_stopped) = (self.tile_count(), context.is_stopped);
        context.share(count.div_ceil(TILES), self.tasks, &|_, units| {
            let mut poller = Poller::new(is_stopped);
            for first in units.map(|unit| unit * TILES) {
                for row in 0..self.rows.size {
                    if !self.finish(first..count.min(first + TILES), row, spans, &mut poller) {
                        return;
                    }
                }
            }
        });
    }

    /// # Safety
    /// `from` is the other operand, and `to` the scratch.
    unsafe fn copy_rows(&self, from: Span, to: Span) {
        let ([outer, inner], mut to) = (self.steps, to.start().cast::<f32>());
        for row in 0..self.rows.size as isize {
            for part in &self.parts {
                for step in 0..outer.size as isize {
                    let mut from =
                        from.start().offset(row * self.rows.row + part.row + step * outer.row);
                    for _ in 0..inner.size {
                        if self.is_along_depth() && self.lanes.row == 4 {
                            to.copy_from_nonoverlapping(from.cast(), RUN);
                        } else {
                            for lane in 0..self.elements_per_step() {
                                keep_as_written();
                                *to.add(lane) = *from.offset(lane as isize * self.lanes.row).cast();
                            }
                        }
                        (from, to) =
                            (from.wrapping_offset(inner.row), to.add(self.elements_per_step()));
                    }
                }
            }
        }
    }

    /// Sums some tiles of one row of the result, unless it is told to stop, and says whether it did.
    ///
    /// # Safety
    /// As for [`run`](Self::run), which has copied the rows, and no other thread has these tiles.
    unsafe fn finish(
        &self,
        tiles: Range<usize>,
        row: usize,
        spans: &[Span],
        poller: &mut Poller<'_>,
    ) -> bool {
        let (mut places, mut results) = ([[0; TENSORS]; TILES], [0; TILES]);
        for ((mut index, place), result) in tiles.clone().zip(&mut places).zip(&mut results) {
            for walk in self.tiles.iter().rev() {
                let along;
                (index, along) = if index < walk.size {
                    (0, index)
                } else {
                    (index / walk.size, index % walk.size)
                };
                *place = moved(*place, &walk.tensors, along);
                *result += along as isize * walk.result;
            }
        }
        let width = RUN / self.elements_per_step();
        let mut room =
            [const { std::mem::MaybeUninit::<f32>::uninit() }; Recipe::MOST_PARTS * TILES * RUN];
        let sums = |part: usize| part * TILES * width;
        let room = room.as_mut_ptr().cast::<f32>();
        room.write_bytes(0, sums(self.parts.len()));

        let [outer, inner] = self.steps;
        let most = if self.is_along_depth() { STEPS_ALONG_DEPTH } else { STEPS_ALONG_COLUMNS };
        let outers = (most / inner.size).max(1);
        for down in (0..outer.size).step_by(outers) {
            for along in (0..inner.size).step_by(most) {
                let counts = [outers.min(outer.size - down), most.min(inner.size - along)];
                let start = moved(moved([0; TENSORS], &outer.tensors, down), &inner.tensors, along);
                for first in (0..self.parts.len()).step_by(self.together) {
                    let part = |index: usize| {
                        let done = (row * self.parts.len() + index) * self.part_depth()
                            + (down * inner.size + along) * self.elements_per_step();
                        let Part { field, origins, .. } = &self.parts[index];
                        let origin = |tensor: usize| match origins[tensor] {
                            Some((span, first)) => {
                                spans[span].start().offset(first + start[tensor]).cast_const()
                            }
                            None => NEUTRAL[tensor].as_ptr().cast(),
                        };
                        let row = spans[3].start().cast::<f32>().add(done);
                        PartArgs {
                            field: *field,
                            origins: std::array::from_fn(origin),
                            row,
                            sums: room.add(sums(index)),
                        }
                    };
                    self.function.run(&Sweep {
                        parts: [part(first), part(first + self.together - 1)],
                        tiles: &places[..tiles.len()],
                        counts,
                        strides: [outer.tensors, inner.tensors],
                    });
                }
                if poller
                    .stops_after(4 * self.parts.len() * tiles.len() * counts[0] * counts[1] + 256)
                {
                    return false;
                }
            }
        }

        let result = spans[RESULT].start().offset(row as isize * self.rows.result);
        for (index, part) in self.parts.iter().enumerate() {
            let adds = self.parts[..index].iter().any(|earlier| earlier.result == part.result);
            for (tile, place) in results[..tiles.len()].iter().enumerate() {
                for lane in 0..width {
                    keep_as_written();
                    let to = result
                        .offset(part.result + place + lane as isize * self.lanes.result)
                        .cast::<f32>();
                    let sum = *room.add(sums(index) + tile * width + lane);
                    *to = if adds { *to + sum } else { sum };
                }
            }
        }
        true
    }
}

/// The parts, the strides along each axis, and the bytes of a word, if every part is a bit field and
/// they agree on those.
fn read_parts(
    source: &Contraction,
    recipe: &Recipe,
    known: Known<'_>,
) -> Option<(Vec<Part>, Vec<Offsets>, usize)> {
    let (mut parts, mut shared, mut first_span) =
        (Vec::with_capacity(recipe.parts.len()), None, FIRST_LOAD);
    for (index, body) in recipe.parts.iter().enumerate() {
        let Decoding { field, loads, has_whole_zero } = Decoding::of(body, known)?;
        let loads = loads.map(|at| {
            let Expr::Load(load) = &body.exprs[at?] else { return None };
            Some((first_span + body.loads().position(|other| other == load)?, load))
        });
        let strides = |axis: usize| {
            loads.map(|load| {
                load.map_or(0, |(_, load)| load.layout.strides[axis] * load.dtype.width() as isize)
            })
        };
        let own = (
            (0..source.axes.len()).map(strides).collect::<Vec<_>>(),
            loads[WORDS]?.1.dtype.width(),
        );
        if *shared.get_or_insert_with(|| own.clone()) != own {
            return None;
        }
        let [row, result] = [1 - recipe.operand, RESULT].map(|tensor| {
            let offset = recipe.part_offset(source, index, |at| source.axes[at].strides[tensor]);
            4 * (source.offsets[tensor] as isize + offset)
        });
        let origins = loads.map(|load| {
            load.map(|(span, load)| (span, (load.layout.offset * load.dtype.width()) as isize))
        });
        parts.push(Part { field, has_whole_zero, origins, row, result });
        first_span += body.loads().count();
    }
    // Two parts that load the same words may have a span each. One serves for both.
    let words = |part: &Part| {
        part.origins[WORDS].and_then(|(span, _)| recipe.loads().nth(span - FIRST_LOAD))
    };
    for second in 1..parts.len() {
        if words(&parts[second - 1]) == words(&parts[second]) {
            parts[second].origins[WORDS] = parts[second - 1].origins[WORDS];
        }
    }
    shared.map(|(strides, word_bytes)| (parts, strides, word_bytes))
}

/// The kernel, and how many parts it takes at once.
fn kernel(
    parts: &[Part],
    lanes: &Walk,
    word_bytes: usize,
    isa: Isa,
) -> Option<(Compiled<Sweep>, usize)> {
    let has = |tensor: usize| parts.iter().any(|part| part.origins[tensor].is_some());
    let extras = match (parts[0].has_whole_zero, has(ZERO) || has(OFFSET)) {
        (is_whole, _) if parts.iter().any(|part| part.has_whole_zero != is_whole) => return None,
        (true, _) => sweep::WHOLE_ZEROS,
        (false, true) => sweep::ZEROS_AND_OFFSETS,
        (false, false) => sweep::NO_EXTRAS,
    };
    let is_pair = |pair: &[Part]| matches!(pair, [a, b] if a.origins[WORDS] == b.origins[WORDS]);
    let together = if parts.chunks(2).all(is_pair) { 2 } else { 1 };
    // Within a run, the scales and their kin must all stay, or all lie side by side.
    let all_move_by = |bytes| (SCALE..TENSORS).all(|it| !has(it) || lanes.tensors[it] == bytes);
    let compile = match (lanes.result == 0, all_move_by(0)) {
        (true, true) => sweep::compile::<true, false>,
        (false, true) => sweep::compile::<false, false>,
        (false, false) if all_move_by(4) => sweep::compile::<false, true>,
        _ => return None,
    };
    Some((compile(isa, word_bytes, together, extras)?, together))
}
