//! Chooses how a product is cut into blocks, and which of its operands are packed.

use get_size2::GetSize;

use super::axes::{Groups, LEFT, RESULT, RIGHT};
use super::integer;
use super::micro::{MR, VECTORS_OF_ONE_ROW};
use crate::isa::Isa;
use crate::strided::threads::task_count;

/// The rows that pass over each panel in turn. At the full depth they are 216 KiB of `f32`, which
/// stays in the second cache.
pub(super) const MC: usize = 12 * MR;
/// The most rows of a block. Each block packs the right operand again, which over this many rows
/// costs under a hundredth of the multiplications.
const BLOCK_ROWS: usize = 32 * MC;
/// The most columns of a block. Packed at the full depth they are 768 KiB, which bounds the
/// scratch.
const NC: usize = 256;
/// The most depth of a block. It is deep because a micro-kernel stalls at its start and at its end.
const KC: usize = 768;
/// The least depth of a block whose right operand is streamed from memory. The CPU's prefetcher can
/// follow about this many rows at once.
const STREAMED_DEPTH: usize = 16;
/// Each block's sums are added to the result, so a streamed product that would need more blocks
/// than this takes deeper ones, to keep that chain of roundings short.
const MOST_STREAMED_BLOCKS: usize = 256;
/// Steps of the depth that are at most this many bytes apart need no packing to stay cached.
/// Further apart, and at a power of two, they crowd into a few of the cache's sets.
const CLOSE: usize = 256;

/// Only the depth of a block decides the order of a sum, and it does not depend on the threads.
#[derive(Debug, GetSize)]
pub(super) struct Blocking {
    pub(super) packs_left: bool,
    pub(super) right: PanelSource,
    /// The rows, columns and depth of a block.
    pub(super) block: [usize; 3],
    pub(super) tasks: usize,
}

/// Where the right operand's panels come from.
#[derive(Clone, Copy, Debug, PartialEq, GetSize)]
pub(super) enum PanelSource {
    /// The operand itself, with this stride along the depth. A last, partial panel is packed.
    InPlace(isize),
    /// Scratch, into which each block is packed.
    Packed,
    /// A copy that was packed once, by a [`Packing`](super::Packing).
    Prepacked,
}

/// The vectors across a panel: NR is this many times the [`lanes`].
pub(super) fn vectors(groups: &Groups, isa: Isa) -> usize {
    if groups.dtypes[RESULT].is_integer() {
        return integer::VECTORS;
    }
    let [_, rows, columns, _] = groups.sizes();
    let most = if rows == 1 { VECTORS_OF_ONE_ROW } else { isa.0.registers() / 8 };
    columns.div_ceil(lanes(groups, isa)).next_power_of_two().min(most)
}

pub(super) fn lanes(groups: &Groups, isa: Isa) -> usize {
    match groups.dtypes[RESULT].is_integer() {
        true => integer::LANES,
        false => isa.0.vector_bytes() / groups.dtypes[RESULT].width(),
    }
}

/// The right operand's stride along the depth, if a tile can read it where it lies.
pub(super) fn stride_in_place(groups: &Groups) -> Option<isize> {
    let is_ready = groups.is_wide(RIGHT) && groups.columns.stride(RIGHT) == Some(1);
    groups.depth.stride(RIGHT).filter(|_| is_ready)
}

impl Blocking {
    /// A right operand that `is_packable` is summed in one order, whether or not it `is_prepacked`.
    /// So a result does not depend on whether there was memory for packing.
    pub(super) fn new(
        groups: &Groups,
        is_packable: bool,
        is_prepacked: bool,
        isa: Isa,
        threads: usize,
    ) -> Self {
        let [batch, rows, columns, depth] = groups.sizes();
        let nr = vectors(groups, isa) * lanes(groups, isa);
        let is_close =
            |stride: isize| stride.unsigned_abs() * groups.dtypes[RESULT].width() <= CLOSE;
        // Packing pays only if more than two tiles of rows will pass over a panel.
        let right = match stride_in_place(groups) {
            _ if is_prepacked => PanelSource::Prepacked,
            Some(stride) if is_close(stride) || (rows <= 2 * MR && !is_packable) => {
                PanelSource::InPlace(stride)
            }
            _ => PanelSource::Packed,
        };
        let is_streamed = matches!(right, PanelSource::InPlace(stride) if !is_close(stride));
        // Rows that lie side by side, far apart along the depth, would each fetch a line a step.
        let is_scattered = !is_close(groups.depth.innermost(LEFT)) && columns > 2 * nr;
        let packs_left = is_scattered || !groups.is_wide(LEFT);

        // A core does two vectors of multiply-adds a cycle, and under 4 rows it waits for loads.
        let products = [batch, rows.max(4), columns.next_multiple_of(nr), depth];
        let cycles = products.into_iter().fold(1, usize::saturating_mul) / (2 * lanes(groups, isa));
        let wanted = task_count(cycles, usize::MAX, threads).div_ceil(batch);
        let (wanted, widest, deepest) = match is_streamed {
            true => (
                wanted.min(threads),
                16 * NC,
                (depth / MOST_STREAMED_BLOCKS).clamp(STREAMED_DEPTH, KC),
            ),
            false => (wanted, NC, KC),
        };
        let mut cuts = [rows.div_ceil(BLOCK_ROWS), columns.div_ceil(widest)];
        while cuts[0] * cuts[1] < wanted {
            // A cut through the rows packs the right operand again, and one through the columns
            // reads the left one again. Small blocks are worth that only to give each thread one.
            let (height, width) = (rows / cuts[0], columns / cuts[1]);
            let is_needed = batch * cuts[0] * cuts[1] < threads;
            let least = if is_needed { [2 * MR, 2 * nr] } else { [4 * MC, 16 * nr] };
            let prefers_rows = height > width || (packs_left && right != PanelSource::Packed);
            match [height >= least[0], width >= least[1]] {
                [true, may_cut_columns] if prefers_rows || !may_cut_columns => cuts[0] *= 2,
                [_, true] => cuts[1] *= 2,
                _ => break,
            }
        }
        // Give every thread the same number of blocks.
        if batch == 1 && wanted > 1 && !(cuts[0] * cuts[1]).is_multiple_of(threads) {
            let longer = usize::from(cuts[1] > cuts[0]);
            cuts[longer] = cuts[longer].next_multiple_of(threads);
        }
        let block = [
            rows.div_ceil(cuts[0]).next_multiple_of(MR).min(rows),
            columns.div_ceil(cuts[1]).next_multiple_of(nr),
            depth.div_ceil(depth.div_ceil(deepest)),
        ];
        let blocks = batch * rows.div_ceil(block[0]) * columns.div_ceil(block[1]);
        Self { packs_left, right, block, tasks: task_count(cycles, blocks, threads) }
    }
}
