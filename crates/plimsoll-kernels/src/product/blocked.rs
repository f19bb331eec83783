//! The usual product: blocks that fit the caches, around the [micro-kernel](super::micro).
//!
//! The loops are Goto's, as in BLIS:
//!
//! ```text
//! for each block of the result                  one thread has it
//!   for each KC steps of the depth              pack the right operand into panels, KC × NC
//!     for each band of MC rows                  stays in the second cache
//!       for each panel of NR columns            stays cached while the band passes over it
//!         for each tile of MR rows              the micro-kernel
//! ```
//!
//! Unlike BLIS, it usually reads the left operand where it lies, through a table of offsets.

use std::ops::Range;
use std::{ptr, slice};

use get_size2::GetSize;

use super::axes::{Groups, LEFT, RESULT, RIGHT};
use super::blocking::{self, Blocking, MC, PanelSource};
use super::micro::{MR, MicroTile, Summand};
use super::pack::{Packer, even_run};
use super::packing::Packing;
use crate::isa::{CACHE_LINE, Compiled, Isa};
use crate::strided::threads::Poller;
use crate::strided::{RunContext, Span};

#[derive(Debug, GetSize)]
#[get_size(ignore(T))]
pub(super) struct Blocked<T> {
    groups: Groups,
    blocking: Blocking,
    /// The micro-kernel for a tile of `r` rows is at index `r - 1`.
    #[get_size(ignore)]
    micro: [Compiled<MicroTile<T>>; MR],
    /// For the left operand and the right one.
    packers: [Packer; 2],
    threads: usize,
    /// Whether the sums are added to what the result holds.
    pub(super) adds: bool,
}

/// One thread's state, most of which lives in its scratch.
struct BlockRunner<'a, T> {
    product: &'a Blocked<T>,
    tensors: [Span; 3],
    /// The left operand's band and the right one's block, once packed.
    packed: [*mut T; 2],
    /// Where the micro-kernel writes a tile whose columns are too few, or are not contiguous in the
    /// result. It is then scattered from there.
    edge_tile: *mut T,
    /// Offsets in the left operand and in the result.
    rows: [&'a mut [isize]; 2],
    /// Offsets in the right operand and in the result.
    columns: [&'a mut [isize]; 2],
    /// Offsets in the left operand, in the right one, and in a packed left one.
    depth: [&'a mut [isize]; 3],
}

/// The part of one matrix of the batch that is being worked on.
struct Block {
    matrix: usize,
    rows: Range<usize>,
    columns: Range<usize>,
    depth: Range<usize>,
}

impl<T: Summand> Blocked<T> {
    /// `frozen_bytes` is the size of the right operand's buffer, if that never changes. It is packed
    /// only if that is less than `pack_below`.
    pub(super) fn new(
        groups: Groups,
        frozen_bytes: Option<usize>,
        pack_below: usize,
        isa: Isa,
        threads: usize,
    ) -> (Self, Option<Packing>) {
        let vectors = blocking::vectors(&groups, isa);
        let panel_widths = [MR, vectors * blocking::lanes(&groups, isa)];
        let packer =
            |tensor: usize| Packer::new::<T>(isa, groups.dtypes[tensor], panel_widths[tensor]);
        // One row reads each weight once, as fast from where it is. Narrow ones stay narrow.
        let gains = groups.is_wide(RIGHT)
            && (groups.rows.size() > 1 || blocking::stride_in_place(&groups).is_none());
        let packing = frozen_bytes
            .filter(|_| gains)
            .and_then(|bytes| Packing::new(&groups, bytes, packer(RIGHT)));
        let is_packable = packing.is_some();
        let packing = packing.filter(|_| frozen_bytes < Some(pack_below));
        let blocking = Blocking::new(&groups, is_packable, packing.is_some(), isa, threads);
        let blocked = Self {
            micro: std::array::from_fn(|index| T::micro(isa, index + 1, vectors)),
            packers: [LEFT, RIGHT].map(packer),
            threads: if blocking.tasks == 1 { 1 } else { threads },
            adds: false,
            blocking,
            groups,
        };
        (blocked, packing)
    }

    pub(super) fn scratch_bytes(&self) -> usize {
        self.threads * self.worker_bytes().iter().sum::<usize>()
    }

    /// Narrows the blocks, down to one panel, until the scratch is within `most_bytes`.
    pub(super) fn shrink_scratch(&mut self, most_bytes: usize) {
        while self.scratch_bytes() > most_bytes && self.blocking.block[1] > self.nr() {
            self.blocking.block[1] = (self.blocking.block[1] / 2).next_multiple_of(self.nr());
        }
    }

    fn nr(&self) -> usize {
        self.packers[RIGHT].panel_width
    }

    /// Of a worker's two packed operands, its edge tile, and its tables.
    fn worker_bytes(&self) -> [usize; 4] {
        let ([rows, columns, depth], nr) = (self.blocking.block, self.nr());
        let band = rows.min(MC).next_multiple_of(MR);
        let left = if self.blocking.packs_left { band * depth } else { 0 };
        let right = match self.blocking.right {
            PanelSource::InPlace(_) if !self.groups.columns.size().is_multiple_of(nr) => depth * nr,
            PanelSource::Packed => depth * columns,
            PanelSource::InPlace(_) | PanelSource::Prepacked => 0,
        };
        let [left, right, edge_tile] = [left, right, MR * nr].map(|len| len * size_of::<T>());
        let tables = (2 * band + 2 * columns + 3 * depth) * size_of::<isize>();
        [left, right, edge_tile, tables].map(|bytes| bytes.next_multiple_of(64))
    }

    /// # Safety
    /// As for [`Product::run`](super::Product::run).
    pub(super) unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let [batch, rows, columns, _] = self.groups.sizes();
        let [height, width, _] = self.blocking.block;
        let (down, across) = (rows.div_ceil(height), columns.div_ceil(width));
        let is_stopped = context.is_stopped;
        context.share(batch * down * across, self.blocking.tasks, &|worker, blocks| {
            let mut poller = Poller::new(is_stopped);
            let mut worker = BlockRunner::new(self, spans, worker);
            for index in blocks {
                let (row, column) = (index / across % down * height, index % across * width);
                let (rows, columns) =
                    (row..rows.min(row + height), column..columns.min(column + width));
                let block = Block { matrix: index / (down * across), rows, columns, depth: 0..0 };
                if !worker.finish(block, &mut poller) {
                    return;
                }
            }
        });
    }
}

impl<'a, T: Summand> BlockRunner<'a, T> {
    /// # Safety
    /// As for [`Blocked::run`], and no other thread has the same `worker`.
    unsafe fn new(product: &'a Blocked<T>, spans: &[Span], worker: usize) -> Self {
        let sizes @ [left, right, edge_tile, _] = product.worker_bytes();
        let bytes = sizes.iter().sum();
        let start = spans[3].part(worker * bytes, bytes).start();
        let mut next = start.add(left + right + edge_tile).cast::<isize>();
        let mut table = |len: usize| {
            next = next.add(len);
            slice::from_raw_parts_mut(next.sub(len), len)
        };
        let ([rows, columns, depth], [first, second]) =
            (product.blocking.block, product.groups.operands);
        let worker = Self {
            product,
            tensors: [spans[first], spans[second], spans[RESULT]],
            packed: [start.cast(), start.add(left).cast()],
            edge_tile: start.add(left + right).cast(),
            rows: [rows.min(MC); 2].map(&mut table),
            columns: [columns; 2].map(&mut table),
            depth: [depth; 3].map(&mut table),
        };
        if product.blocking.packs_left {
            worker.depth[2]
                .iter_mut()
                .zip(0..)
                .for_each(|(offset, step)| *offset = step * MR as isize);
        }
        worker
    }

    /// The first element of one of the block's matrices, which may be narrower than `T`.
    fn origin(&self, tensor: usize, block: &Block) -> *mut T {
        let groups = &self.product.groups;
        let bytes = groups.origin(tensor, block.matrix) * groups.dtypes[tensor].width() as isize;
        self.tensors[tensor].start().wrapping_offset(bytes).cast()
    }

    /// Sums `block` over all of the depth, unless it is told to stop, and says whether it did.
    ///
    /// # Safety
    /// `block` is one that the blocking cuts, and no other thread has it.
    unsafe fn finish(&mut self, mut block: Block, poller: &mut Poller<'_>) -> bool {
        let Blocked { groups, blocking, .. } = self.product;
        let (rows, width, depth) = (block.rows.clone(), block.columns.len(), groups.depth.size());
        groups.columns.tabulate(RIGHT, block.columns.start, &mut self.columns[0][..width]);
        groups.columns.tabulate(RESULT, block.columns.start, &mut self.columns[1][..width]);
        while block.depth.end < depth {
            block.depth = block.depth.end..depth.min(block.depth.end + blocking.block[2]);
            groups.depth.tabulate(LEFT, block.depth.start, &mut self.depth[0][..block.depth.len()]);
            self.pack_right(&block);
            for first in rows.clone().step_by(MC) {
                block.rows = first..rows.end.min(first + MC);
                self.band(&block, first == rows.start);
                // 16 multiply-adds a cycle, with packing and the tables counted as 16 more rows.
                let products = (block.rows.len() + 16) * width.max(16) * block.depth.len();
                if poller.stops_after(products / 16 + 256) {
                    return false;
                }
            }
        }
        true
    }

    /// Packs those of the block's panels that cannot be read where they are.
    ///
    /// # Safety
    /// As for [`finish`](Self::finish), which has filled the table of columns.
    unsafe fn pack_right(&mut self, block: &Block) {
        let Blocked { groups, blocking, packers, .. } = self.product;
        let (width, nr, from) = (block.columns.len(), self.product.nr(), self.origin(RIGHT, block));
        let first = match blocking.right {
            PanelSource::InPlace(_) => width / nr * nr,
            PanelSource::Packed => 0,
            PanelSource::Prepacked => width,
        };
        if first < width {
            let (depth, across) =
                (&mut self.depth[1][..block.depth.len()], &self.columns[0][first..width]);
            groups.depth.tabulate(RIGHT, block.depth.start, depth);
            packers[RIGHT].pack(
                from.cast(),
                depth,
                across,
                self.packed[RIGHT].cast(),
                depth.len() * nr,
            );
        }
    }

    /// The panel that starts at the block's `column`, and its stride along the depth.
    ///
    /// # Safety
    /// `column` is in the block, and the table of columns is filled.
    unsafe fn panel(&self, block: &Block, column: usize) -> (*const T, isize) {
        let (groups, nr) = (&self.product.groups, self.product.nr());
        let start = match self.product.blocking.right {
            PanelSource::InPlace(stride) if column + nr <= block.columns.len() => {
                let offset = block.depth.start as isize * stride + self.columns[0][column];
                return (self.origin(RIGHT, block).offset(offset), stride);
            }
            PanelSource::InPlace(_) => self.packed[RIGHT],
            PanelSource::Packed => self.packed[RIGHT].add(column * block.depth.len()),
            PanelSource::Prepacked => {
                let before = block.matrix * groups.columns.size().next_multiple_of(nr)
                    + block.columns.start
                    + column;
                let offset = before * groups.depth.size() + block.depth.start * nr;
                self.tensors[RIGHT].start().cast::<T>().add(offset)
            }
        };
        (start, nr as isize)
    }

    /// Passes the block's rows over each of its panels.
    ///
    /// # Safety
    /// The block has at most [`MC`] rows, and [`pack_right`](Self::pack_right) has seen it.
    unsafe fn band(&mut self, block: &Block, is_first: bool) {
        let Blocked { groups, blocking, packers, .. } = self.product;
        let (height, steps, nr) = (block.rows.len(), block.depth.len(), self.product.nr());
        let mut left = self.origin(LEFT, block);
        let starts = &mut self.rows[0][..height];
        groups.rows.tabulate(LEFT, block.rows.start, starts);
        if blocking.packs_left {
            packers[LEFT].pack(
                left.cast(),
                &self.depth[0][..steps],
                starts,
                self.packed[LEFT].cast(),
                steps * MR,
            );
            for (row, start) in starts.iter_mut().enumerate() {
                *start = (row / MR * MR * steps + row % MR) as isize;
            }
            left = self.packed[LEFT];
        }
        groups.rows.tabulate(RESULT, block.rows.start, &mut self.rows[1][..height]);
        let offsets = &raw const self.depth[if blocking.packs_left { 2 } else { 0 }][..steps];
        // A frozen panel comes from memory, so each tile fetches a share of the next.
        let share = (nr * size_of::<T>()).div_ceil(height.div_ceil(MR)).min(CACHE_LINE);
        for column in (0..block.columns.len()).step_by(nr) {
            let (panel, panel_stride) = self.panel(block, column);
            let has_next =
                blocking.right == PanelSource::Prepacked && column + nr < block.columns.len();
            let ahead = match is_first && has_next {
                true => (self.panel(block, column + nr).0.cast(), share),
                false => (panel.cast(), 0),
            };
            let result = std::array::from_fn(|row| self.edge_tile.add(row * nr));
            let tile = MicroTile {
                left: [ptr::null(); MR],
                offsets,
                panel,
                panel_stride,
                result,
                accumulates: false,
                ahead,
            };
            self.tiles(tile, left, block, column);
        }
    }

    /// Runs the band's tiles on one panel.
    ///
    /// # Safety
    /// [`band`](Self::band) has filled the tables of rows, and `tile` has the panel at `column`.
    #[inline]
    unsafe fn tiles(&self, mut tile: MicroTile<T>, left: *const T, block: &Block, column: usize) {
        let (nr, result) = (self.product.nr(), self.origin(RESULT, block));
        let places = &self.columns[1][column..block.columns.len().min(column + nr)];
        let is_direct = even_run(places) == (nr, 1);
        let adds = block.depth.start > 0 || self.product.adds;
        tile.accumulates = is_direct && adds;
        let fetched = tile.ahead.0.addr() + block.depth.len() * nr * size_of::<T>();
        let mut row = 0;
        while row < block.rows.len() {
            let count = match block.rows.len() - row {
                // Two middling tiles keep more sums in flight than a full one and a sliver.
                rest if MR < rest && rest < 2 * MR => rest / 2,
                rest => rest.min(MR),
            };
            let (starts, results) = (&self.rows[0][row..][..count], &self.rows[1][row..][..count]);
            for index in 0..count {
                tile.left[index] = left.wrapping_offset(starts[index]);
                if is_direct {
                    tile.result[index] = result.offset(results[index] + places[0]);
                }
            }
            self.product.micro[count - 1].run(&tile);
            if !is_direct {
                scatter(&tile.result, result, results, places, adds);
            }
            tile.ahead.0 = tile.ahead.0.wrapping_add(tile.ahead.1 * block.depth.len());
            if tile.ahead.0.addr() >= fetched {
                tile.ahead = (tile.panel.cast(), 0);
            }
            row += count;
        }
    }
}

/// Moves the rows of an edge tile to their places in the result, or adds them there.
///
/// # Safety
/// Each row has an element for each column, and each `result + row + column` is writable.
unsafe fn scatter<T: Summand>(
    edge_rows: &[*mut T],
    result: *mut T,
    rows: &[isize],
    columns: &[isize],
    adds: bool,
) {
    for (&edge_rows, &row) in edge_rows.iter().zip(rows) {
        for (lane, &column) in columns.iter().enumerate() {
            let (place, sum) = (result.offset(row + column), edge_rows.add(lane).read());
            place.write(if adds { place.read() + sum } else { sum });
        }
    }
}
