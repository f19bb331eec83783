//! Copies short rows of any layout by shuffling bytes, where a strided copy would move one element
//! at a time.
//!
//! Every row has its elements at the same offsets from its start. So a few rows, a *group*, are
//! worked out once, as *picks*: load 16 bytes, and put some of them in 16 bytes of the result. For
//! rows of `x[:, ::-1]`, three floats wide:
//!
//! ```text
//! source   a b c|d e f|g h i|j k l       one pick loads a b c d and gives   c b a .
//! result   c b a f|e d i h|g l k j       another loads  f g h i and gives   . . . f
//! ```
//!
//! Stores are what it waits for. So a *pass* joins up to four picks into one store of 32 bytes, and
//! runs down all the groups with them in registers.

use get_size2::GetSize;

use super::copy::{BlockCopy, Matrix, copier};
use crate::isa::{Compiled, Isa, SimdFunction, Target, keep_as_written};

/// The bytes that one pick loads and gives, and those that a pass stores.
const HALF: usize = 16;
const PIECE: usize = 2 * HALF;
/// A group is made longer, up to this many bytes, so that it ends on a whole piece.
const LONGEST_ROUNDED_GROUP: usize = 6 * PIECE;
/// The passes are kept in the plan, so there are never many.
const MOST_PASSES: usize = 24;

#[derive(Debug, GetSize)]
pub(crate) struct Shuffle {
    /// Where each element of a row is in the source, in bytes. In the result they are neighbours.
    offsets: Box<[isize]>,
    width: usize,
    /// The elements from one row to the next, in the source and in the result.
    row_strides: [isize; 2],
    /// For a column at a time, when there are no passes or too few rows.
    copier: Compiled<BlockCopy>,
    function: Compiled<Rows>,
    /// Its rows.
    group: usize,
    passes: Box<[Pass]>,
}

#[derive(Clone, Copy, Debug)]
struct Pick {
    /// In bytes from the group's start.
    from: isize,
    /// For each byte that it gives, which of the loaded bytes that is, or [`Pick::NOTHING`].
    bytes: [u8; HALF],
}

impl Pick {
    /// Gives a zero.
    const NOTHING: u8 = 0x80;
}

#[derive(Clone, Copy, Debug)]
struct Pass {
    /// One or two layers, each with a pick for either half of the piece.
    layers: [[Pick; 2]; 2],
    has_two: bool,
    /// In bytes from the group's start.
    to: u32,
    /// Whether an earlier pass has begun the piece.
    adds: bool,
}

impl GetSize for Pass {}

#[derive(Debug)]
struct Rows {
    shuffle: *const Shuffle,
    from: *const u8,
    to: *mut u8,
    /// At least a group.
    count: usize,
}

impl Shuffle {
    /// For blocks of up to `rows` rows, with elements of `width` bytes at `offsets`, which count
    /// elements. There is at least one.
    pub(crate) fn new(
        isa: Isa,
        width: usize,
        offsets: &[isize],
        row_strides: [isize; 2],
        rows: usize,
    ) -> Self {
        let copier = copier(isa, width);
        let vector = isa.0.compile_256::<ShuffleRows>();
        let mut shuffle = Self {
            offsets: offsets.iter().map(|offset| offset * width as isize).collect(),
            width,
            row_strides,
            copier,
            function: Compiled(vector.unwrap_or(|_| unreachable!("it has no passes"))),
            group: 1,
            passes: Box::default(),
        };
        if let Some(group) = shuffle.best_group(rows).filter(|_| vector.is_some()) {
            (shuffle.group, shuffle.passes) = (group, shuffle.passes(group).unwrap_or_default());
        }
        shuffle
    }

    /// About what a block of `rows` takes: a pass costs 10 to start, and 3 for each group. `None`
    /// if it has no passes, and so is no quicker than a copy.
    pub(crate) fn cycles(&self, rows: usize) -> Option<usize> {
        (!self.passes.is_empty()).then(|| self.passes.len() * (10 + 3 * rows.div_ceil(self.group)))
    }

    /// The bytes that so many rows span in the source, from the first row's start.
    fn hull(&self, rows: usize) -> [isize; 2] {
        let last_row = (rows as isize - 1) * self.row_strides[0] * self.width as isize;
        let [lowest, highest] = [Ord::min, Ord::max].map(|pick| {
            self.offsets.iter().copied().fold(self.offsets[0], pick) + pick(last_row, 0)
        });
        [lowest, highest + self.width as isize]
    }

    /// A group has room for a load and for a store, since nothing beyond it may be touched.
    fn best_group(&self, rows: usize) -> Option<usize> {
        let row_bytes = self.offsets.len() * self.width;
        let rows_follow = self.row_strides[1] == self.offsets.len() as isize;
        let most = if rows_follow { rows.min(PIECE) } else { 1 };
        let has_a_piece = |&group: &usize| {
            let [start, end] = self.hull(group);
            group * row_bytes >= PIECE && end - start >= HALF as isize
        };
        let fewest = (1..=most).find(has_a_piece)?;
        let mut short = (fewest..=most).take_while(|it| it * row_bytes <= LONGEST_ROUNDED_GROUP);
        Some(short.find(|group| (group * row_bytes).is_multiple_of(PIECE)).unwrap_or(fewest))
    }

    /// `None` if there would be too many.
    fn passes(&self, group: usize) -> Option<Box<[Pass]>> {
        let (width, columns) = (self.width, self.offsets.len());
        let (bytes, last_load) = (group * columns * width, self.hull(group)[1] - HALF as isize);
        let mut passes = Vec::new();
        // The last piece overlaps the one before it.
        for to in (0..bytes).step_by(PIECE).map(|to| to.min(bytes - PIECE)) {
            // The source of each element of either half, until it has been picked.
            let mut halves = [to, to + HALF].map(|to| {
                let mut sources = [None; HALF];
                for (source, element) in sources.iter_mut().zip(to / width..(to + HALF) / width) {
                    let row = (element / columns * width) as isize * self.row_strides[0];
                    *source = Some(row + self.offsets[element % columns]);
                }
                sources
            });
            let pick = |sources: &mut [Option<isize>; HALF]| {
                let from = sources.iter().flatten().fold(last_load, |from, &it| from.min(it));
                let mut bytes = [Pick::NOTHING; HALF];
                for (bytes, source) in bytes.chunks_mut(width).zip(sources) {
                    if let Some(source) = source.take_if(|it| *it < from + HALF as isize) {
                        bytes.iter_mut().zip(source - from..).for_each(|(it, at)| *it = at as u8);
                    }
                }
                Pick { from, bytes }
            };
            let is_unfinished = |halves: &[[_; HALF]]| halves.iter().flatten().any(Option::is_some);
            let mut adds = false;
            while is_unfinished(&halves) {
                let first = halves.each_mut().map(pick);
                let has_two = is_unfinished(&halves);
                let layers = [first, halves.each_mut().map(pick)];
                passes.push(Pass { layers, has_two, to: to as u32, adds });
                adds = true;
            }
            if passes.len() > MOST_PASSES {
                return None;
            }
        }
        Some(passes.into())
    }

    /// # Safety
    /// So many `rows` are writable from `to`. In the source, all the bytes that they span are
    /// readable and no thread writes them, even those between the elements.
    #[inline]
    pub(crate) unsafe fn run(&self, from: *const u8, to: *mut u8, rows: usize) {
        if rows >= self.group && !self.passes.is_empty() {
            return self.function.run(&Rows { shuffle: self, from, to, count: rows });
        }
        for (column, &offset) in self.offsets.iter().enumerate() {
            let [from_row, to_row] = self.row_strides;
            self.copier.run(&BlockCopy {
                from: Matrix { start: from.offset(offset).cast_mut(), strides: [from_row, 1] },
                to: Matrix { start: to.add(column * self.width), strides: [to_row, 1] },
                shape: [rows, 1],
            });
        }
    }
}

struct ShuffleRows;

impl SimdFunction for ShuffleRows {
    type Input = Rows;

    #[inline(always)]
    unsafe fn run<S: Target>(&Rows { shuffle, from, to, count }: &Rows) {
        let Shuffle { width, row_strides, group, ref passes, .. } = *shuffle;
        let [from_row, to_row] = row_strides.map(|stride| stride * width as isize);
        // The last group overlaps the one before it. A pass only ever adds a byte's right value, so
        // that does no harm.
        let (last, group) = ((count - group) as isize, group as isize);
        for &Pass { layers, has_two, to: piece, adds } in passes {
            let to = to.add(piece as usize);
            macro_rules! down {
                ($layers:expr, $adds:literal) => {{
                    let mut row = 0;
                    while row < last {
                        pass($layers, from.offset(row * from_row), to.offset(row * to_row), $adds);
                        row += group;
                        keep_as_written();
                    }
                    pass($layers, from.offset(last * from_row), to.offset(last * to_row), $adds);
                }};
            }
            match (adds, has_two) {
                (true, _) => down!(&layers, true),
                (false, true) => down!(&layers, false),
                (false, false) => down!(&layers[..1], false),
            }
        }
    }
}

/// # Safety
/// What the picks load is readable, and a piece is writable at `to`. The CPU has AVX2.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn pass(layers: &[[Pick; 2]], from: *const u8, to: *mut u8, adds: bool) {
    use std::arch::x86_64::*;
    let mut piece = if adds { _mm256_loadu_si256(to.cast()) } else { _mm256_setzero_si256() };
    for [low, high] in layers {
        let loaded =
            _mm256_loadu2_m128i(from.offset(high.from).cast(), from.offset(low.from).cast());
        let bytes = std::mem::transmute::<[[u8; HALF]; 2], __m256i>([low.bytes, high.bytes]);
        piece = _mm256_or_si256(piece, _mm256_shuffle_epi8(loaded, bytes));
    }
    _mm256_storeu_si256(to.cast(), piece);
}

/// # Safety
/// What the picks load is readable, and a piece is writable at `to`.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
unsafe fn pass(layers: &[[Pick; 2]], from: *const u8, to: *mut u8, adds: bool) {
    cfg_select! {
        target_arch = "aarch64" => {
            use std::arch::aarch64::*;
            for half in 0..2 {
                let to = to.add(half * HALF);
                let mut piece = if adds { vld1q_u8(to) } else { vdupq_n_u8(0) };
                for Pick { from: offset, bytes } in layers.iter().map(|layer| &layer[half]) {
                    let loaded = vld1q_u8(from.offset(*offset));
                    piece = vorrq_u8(piece, vqtbl1q_u8(loaded, vld1q_u8(bytes.as_ptr())));
                }
                vst1q_u8(to, piece);
            }
        }
        _ => {
            let _ = (layers, from, to, adds);
            unreachable!("the portable set has no passes");
        }
    }
}
