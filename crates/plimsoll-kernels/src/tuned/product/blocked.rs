//! The general product: blocks that fit the caches, around the tiles of [`micro`](super::micro).
//!
//! The left operand is usually read where it lies. A panel of the right one stays cached while
//! a band of rows passes over it.

use std::ops::Range;
use std::{ptr, slice};

use get_size2::GetSize;

use super::axes::{Groups, LEFT, RESULT, RIGHT};
use super::blocking::{self, BAND, Blocking, Right};
use super::micro::{LINE, ROWS, Real, Tile, micro};
use super::pack::{Packer, Packing, even_run};
use crate::tuned::isa::{Compiled, Isa};
use crate::tuned::{RunContext, Span};

const PRODUCTS_PER_POLL: usize = 1 << 22;

#[derive(Debug, GetSize)]
#[get_size(ignore(T))]
pub(super) struct Blocked<T> {
    groups: Groups,
    blocking: Blocking,
    /// By rows, less one.
    #[get_size(ignore)]
    micro: [Compiled<Tile<T>>; ROWS],
    /// For the left operand and the right one.
    packers: [Packer; 2],
    threads: usize,
}

/// One thread's state, most of which lives in its scratch.
struct Worker<'a, T> {
    product: &'a Blocked<T>,
    tensors: [Span; 3],
    /// The left operand's band and the right one's block, once packed.
    packed: [*mut T; 2],
    /// A tile whose columns are not contiguous in the result, or are too few.
    spill: *mut T,
    /// Offsets in the left operand and in the result.
    rows: [&'a mut [isize]; 2],
    /// Offsets in the right operand and in the result.
    columns: [&'a mut [isize]; 2],
    /// Offsets in the left operand, in the right one, and in a packed left one.
    depth: [&'a mut [isize]; 3],
    products_since_poll: usize,
}

/// The part of one matrix of the batch that is being worked on.
struct Block {
    matrix: usize,
    rows: Range<usize>,
    columns: Range<usize>,
    depth: Range<usize>,
}

impl<T: Real> Blocked<T> {
    /// `frozen_bytes` is the size of the right operand's buffer, if that never changes.
    pub(super) fn new(
        groups: Groups,
        frozen_bytes: Option<usize>,
        isa: Isa,
        threads: usize,
    ) -> (Self, Option<Packing>) {
        let vectors = blocking::vectors(&groups, isa);
        let breadths = [ROWS, vectors * blocking::lanes(&groups, isa)];
        let packer = |tensor: usize| Packer::new::<T>(isa, groups.dtypes[tensor], breadths[tensor]);
        // One row reads each weight once, as fast from where it is. Halves stay at half width.
        let gains = groups.is_wide(RIGHT)
            && (groups.rows.size() > 1 || blocking::stride_in_place(&groups).is_none());
        let packing = frozen_bytes
            .filter(|_| gains)
            .and_then(|bytes| Packing::new(&groups, bytes, packer(RIGHT)));
        let blocking = Blocking::new(&groups, packing.is_some(), isa, threads);
        let blocked = Self {
            micro: std::array::from_fn(|index| micro(isa, index + 1, vectors)),
            packers: [LEFT, RIGHT].map(packer),
            threads: if blocking.tasks == 1 { 1 } else { threads },
            blocking,
            groups,
        };
        (blocked, packing)
    }

    pub(super) fn scratch_bytes(&self) -> usize {
        self.threads * self.worker_bytes().iter().sum::<usize>()
    }

    fn breadth(&self) -> usize {
        self.packers[RIGHT].breadth
    }

    /// Of a worker's two packed operands, its spill, and its tables.
    fn worker_bytes(&self) -> [usize; 4] {
        let ([rows, columns, depth], breadth) = (self.blocking.block, self.breadth());
        let band = rows.min(BAND).next_multiple_of(ROWS);
        let left = if self.blocking.packs_left { band * depth } else { 0 };
        let right = match self.blocking.right {
            Right::InPlace(_) if !self.groups.columns.size().is_multiple_of(breadth) => {
                depth * breadth
            }
            Right::Packed => depth * columns,
            Right::InPlace(_) | Right::Prepacked => 0,
        };
        let [left, right, spill] = [left, right, ROWS * breadth].map(|len| len * size_of::<T>());
        let tables = (2 * band + 2 * columns + 3 * depth) * size_of::<isize>();
        [left, right, spill, tables].map(|bytes| bytes.next_multiple_of(64))
    }

    pub(super) unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let [batch, rows, columns, _] = self.groups.sizes();
        let [height, width, _] = self.blocking.block;
        let (down, across) = (rows.div_ceil(height), columns.div_ceil(width));
        let is_stopped = context.is_stopped;
        context.share(batch * down * across, self.blocking.tasks, |worker, blocks| {
            let mut worker = Worker::new(self, spans, worker);
            for index in blocks {
                let (row, column) = (index / across % down * height, index % across * width);
                let (rows, columns) =
                    (row..rows.min(row + height), column..columns.min(column + width));
                let block = Block { matrix: index / (down * across), rows, columns, depth: 0..0 };
                if !worker.finish(block, is_stopped) {
                    return;
                }
            }
        });
    }
}

impl<'a, T: Real> Worker<'a, T> {
    unsafe fn new(product: &'a Blocked<T>, spans: &[Span], worker: usize) -> Self {
        let sizes @ [left, right, spill, _] = product.worker_bytes();
        let bytes = sizes.iter().sum();
        let start = spans[3].part(worker * bytes, bytes).start();
        let mut next = start.add(left + right + spill).cast::<isize>();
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
            spill: start.add(left + right).cast(),
            rows: [rows.min(BAND); 2].map(&mut table),
            columns: [columns; 2].map(&mut table),
            depth: [depth; 3].map(&mut table),
            products_since_poll: 0,
        };
        if product.blocking.packs_left {
            worker.depth[2]
                .iter_mut()
                .zip(0..)
                .for_each(|(offset, step)| *offset = step * ROWS as isize);
        }
        worker
    }

    /// The first element of one of the block's matrices, which may be a half.
    fn origin(&self, tensor: usize, block: &Block) -> *mut T {
        let groups = &self.product.groups;
        let bytes = groups.origin(tensor, block.matrix) * groups.dtypes[tensor].width() as isize;
        self.tensors[tensor].start().wrapping_offset(bytes).cast()
    }

    /// Sums `block` over all of the depth, unless it is told to stop.
    unsafe fn finish(&mut self, mut block: Block, is_stopped: &dyn Fn() -> bool) -> bool {
        let Blocked { groups, blocking, .. } = self.product;
        let (rows, width, depth) = (block.rows.clone(), block.columns.len(), groups.depth.size());
        groups.columns.tabulate(RIGHT, block.columns.start, &mut self.columns[0][..width]);
        groups.columns.tabulate(RESULT, block.columns.start, &mut self.columns[1][..width]);
        while block.depth.end < depth {
            block.depth = block.depth.end..depth.min(block.depth.end + blocking.block[2]);
            groups.depth.tabulate(LEFT, block.depth.start, &mut self.depth[0][..block.depth.len()]);
            self.pack_right(&block);
            for first in rows.clone().step_by(BAND) {
                block.rows = first..rows.end.min(first + BAND);
                self.band(&block, first == rows.start);
            }
            self.products_since_poll += rows.len() * width * block.depth.len();
            if self.products_since_poll >= PRODUCTS_PER_POLL {
                self.products_since_poll = 0;
                if is_stopped() {
                    return false;
                }
            }
        }
        true
    }

    unsafe fn pack_right(&mut self, block: &Block) {
        let Blocked { groups, blocking, packers, .. } = self.product;
        let (width, breadth, from) =
            (block.columns.len(), self.product.breadth(), self.origin(RIGHT, block));
        let first = match blocking.right {
            Right::InPlace(_) => width / breadth * breadth,
            Right::Packed => 0,
            Right::Prepacked => width,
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
                depth.len() * breadth,
            );
        }
    }

    /// The panel that starts at the block's `column`, and its stride along the depth.
    unsafe fn panel(&self, block: &Block, column: usize) -> (*const T, isize) {
        let (groups, breadth) = (&self.product.groups, self.product.breadth());
        let start = match self.product.blocking.right {
            Right::InPlace(stride) if column + breadth <= block.columns.len() => {
                let offset = block.depth.start as isize * stride + self.columns[0][column];
                return (self.origin(RIGHT, block).offset(offset), stride);
            }
            Right::InPlace(_) => self.packed[RIGHT],
            Right::Packed => self.packed[RIGHT].add(column * block.depth.len()),
            Right::Prepacked => {
                let before = block.matrix * groups.columns.size().next_multiple_of(breadth)
                    + block.columns.start
                    + column;
                let offset = before * groups.depth.size() + block.depth.start * breadth;
                self.tensors[RIGHT].start().cast::<T>().add(offset)
            }
        };
        (start, breadth as isize)
    }

    /// Passes the block's rows over each of its panels.
    unsafe fn band(&mut self, block: &Block, is_first: bool) {
        let Blocked { groups, blocking, packers, .. } = self.product;
        let (height, steps, breadth) =
            (block.rows.len(), block.depth.len(), self.product.breadth());
        let mut left = self.origin(LEFT, block);
        let starts = &mut self.rows[0][..height];
        groups.rows.tabulate(LEFT, block.rows.start, starts);
        if blocking.packs_left {
            packers[LEFT].pack(
                left.cast(),
                &self.depth[0][..steps],
                starts,
                self.packed[LEFT].cast(),
                steps * ROWS,
            );
            for (row, start) in starts.iter_mut().enumerate() {
                *start = (row / ROWS * ROWS * steps + row % ROWS) as isize;
            }
            left = self.packed[LEFT];
        }
        groups.rows.tabulate(RESULT, block.rows.start, &mut self.rows[1][..height]);
        let offsets = &raw const self.depth[if blocking.packs_left { 2 } else { 0 }][..steps];
        // A frozen panel comes from memory, so each tile fetches a share of the next.
        let share = (breadth * size_of::<T>()).div_ceil(height.div_ceil(ROWS)).min(LINE);
        for column in (0..block.columns.len()).step_by(breadth) {
            let (panel, panel_stride) = self.panel(block, column);
            let has_next =
                blocking.right == Right::Prepacked && column + breadth < block.columns.len();
            let ahead = match is_first && has_next {
                true => (self.panel(block, column + breadth).0.cast(), share),
                false => (panel.cast(), 0),
            };
            let result = std::array::from_fn(|row| self.spill.add(row * breadth));
            let tile = Tile {
                left: [ptr::null(); ROWS],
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
    #[inline]
    unsafe fn tiles(&self, mut tile: Tile<T>, left: *const T, block: &Block, column: usize) {
        let (breadth, result) = (self.product.breadth(), self.origin(RESULT, block));
        let places = &self.columns[1][column..block.columns.len().min(column + breadth)];
        let (is_direct, adds) = (even_run(places) == (breadth, 1), block.depth.start > 0);
        tile.accumulates = is_direct && adds;
        let fetched = tile.ahead.0.addr() + block.depth.len() * breadth * size_of::<T>();
        let mut row = 0;
        while row < block.rows.len() {
            let count = match block.rows.len() - row {
                // Two middling tiles keep more sums in flight than a full one and a sliver.
                rest if ROWS < rest && rest < 2 * ROWS => rest / 2,
                rest => rest.min(ROWS),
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

/// Moves spilled rows to their places in the result.
unsafe fn scatter<T: Real>(
    spilled: &[*mut T],
    result: *mut T,
    rows: &[isize],
    columns: &[isize],
    adds: bool,
) {
    for (&spilled, &row) in spilled.iter().zip(rows) {
        for (lane, &column) in columns.iter().enumerate() {
            let (place, sum) = (result.offset(row + column), spilled.add(lane).read());
            place.write(if adds { place.read() + sum } else { sum });
        }
    }
}
