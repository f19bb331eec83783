//! Cuts a loop's index space into two-dimensional tiles, and orders them.
//!
//! Two axes span a tile: its *columns*, along which instructions are vectorised, and its *rows*. A
//! tile is one index of every other axis. Summing the rows of a 100×3000 matrix, with room for 1024
//! elements, gives tiles of 1×1024, three to each result. A *job* is all the tiles of the same
//! results, so no two threads ever add to one element.

use std::slice;

use get_size2::GetSize;

use super::plane::{self, Plane, TiledAxis};
use super::{LANES, Loop};
use crate::strided::threads::CYCLES_WORTH_SHARING;

/// How many tiles, or subtotals, are added one after another. XLA groups a sum by 32 too.
pub(super) const TILES_PER_SUBTOTAL: usize = 32;

#[derive(Debug, GetSize)]
pub(super) struct Tiling {
    /// Outermost first. The reduced ones come last, so that an element is reduced by one thread.
    pub(super) axes: Box<[TiledAxis]>,
    /// The axes of a tile's rows and of its columns.
    pub(super) plane: [usize; 2],
    /// The axes that were folded into the columns, if any were.
    folded: Box<[TiledAxis]>,
    /// For each access, the bytes of an element, and where in its buffer the first one is.
    pub(super) widths: Box<[usize]>,
    pub(super) first_bytes: Box<[usize]>,
    /// How many there are along the axes that are kept, and along those that are reduced.
    pub(super) tiles: [usize; 2],
    /// Into how many parts the tiles of one reduction are cut, to be combined afterwards.
    pub(super) parts: usize,
}

impl Tiling {
    pub(super) fn new(source: &Loop) -> Self {
        let Plane { mut axes, rows, columns, folded } = plane::choose(source);
        let widths: Box<[usize]> = source.accesses().map(|access| access.dtype.width()).collect();
        let first_bytes =
            source.accesses().map(|access| access.layout.offset * access.dtype.width());
        let first_bytes = first_bytes.collect();
        let (columns, rows) =
            (axes.remove(columns), axes.remove(rows - usize::from(rows > columns)));
        // The kept axes come first and then the reduced ones, each with the tile's own axes last.
        let (mut plane, count) = ([0; 2], axes.len());
        axes.extend([rows, columns]);
        let kept = axes.iter().filter(|axis| !axis.is_reduced).count();
        let (mut ordered, mut reduced) = (Vec::with_capacity(count + 2), Vec::new());
        for (at, axis) in axes.into_iter().enumerate() {
            if at >= count {
                plane[at - count] =
                    if axis.is_reduced { kept + reduced.len() } else { ordered.len() };
            }
            if axis.is_reduced { reduced.push(axis) } else { ordered.push(axis) }
        }
        ordered.append(&mut reduced);
        let (axes, folded) = (ordered.into(), folded.into());
        Self { axes, plane, folded, widths, first_bytes, tiles: [1; 2], parts: 1 }
    }

    /// Sizes the tiles to hold at most `capacity` elements, for code of so many `instructions`.
    pub(super) fn cut(&mut self, capacity: usize, instructions: usize, cycles: usize) {
        let [rows, columns] = self.plane.map(|axis| &self.axes[axis]);
        // A transposition wants a squarish tile, of 32 rows, so that both sides use whole cache
        // lines.
        let widest = match transposes(rows, columns) {
            true => (capacity / rows.size.min(2 * LANES)).max(2 * LANES),
            false => capacity,
        };
        let mut width = columns.size.min(widest / LANES * LANES);
        if !self.folded.is_empty() {
            width = columns.size;
        } else if is_worth_an_edge(rows, columns, capacity, instructions) {
            width = width / LANES * LANES;
        }
        let mut height = rows.size.min(capacity / width).max(1);
        let together = rows_to_a_chunk(width);
        if height < rows.size && height >= together {
            height = height / together * together;
        }
        self.axes[self.plane[0]].tile = height;
        self.axes[self.plane[1]].tile = width;
        for axis in &self.axes {
            let tiles = &mut self.tiles[usize::from(axis.is_reduced)];
            *tiles = tiles.saturating_mul(axis.tiles());
        }
        // A reduction with few results would leave threads idle, so it is cut into up to 8 parts of
        // at least 8 tiles. That changes the order of a sum, and so must not depend on the threads.
        if cycles >= CYCLES_WORTH_SHARING && self.tiles[0] < 8 {
            self.parts = (self.tiles[1] / 8).clamp(1, 8);
        }
    }

    /// The pieces of work that can be done in any order.
    pub(super) fn jobs(&self) -> usize {
        self.tiles[0] * self.parts
    }

    /// How many levels of subtotals keep each chain of additions within [`TILES_PER_SUBTOTAL`].
    pub(super) fn subtotal_levels(&self) -> usize {
        (self.tiles[1].div_ceil(self.parts) - 1).checked_ilog(TILES_PER_SUBTOTAL).unwrap_or(0)
            as usize
    }

    /// The results that one tile is reduced into.
    pub(super) fn results_per_tile(&self) -> usize {
        let kept = |axis: &TiledAxis| if axis.is_reduced { 1 } else { axis.tile };
        kept(&self.axes[self.plane[0]]) * kept(&self.axes[self.plane[1]])
    }

    pub(super) fn tile_shape(&self) -> [usize; 2] {
        self.plane.map(|axis| self.axes[axis].tile)
    }

    /// The shapes that its tiles have: the full one, and those at the edges.
    pub(super) fn tile_shapes(&self) -> [[usize; 2]; 4] {
        let [rows, columns] = self.tile_shape();
        let [last_rows, last_columns] =
            self.plane.map(|axis| (self.axes[axis].size - 1) % self.axes[axis].tile + 1);
        [[rows, columns], [last_rows, columns], [rows, last_columns], [last_rows, last_columns]]
    }

    /// Whether a tile of this shape is made of whole chunks, and is not ragged.
    #[inline]
    pub(super) fn is_whole(&self, [rows, columns]: [usize; 2]) -> bool {
        let is_full_width = columns == self.axes[self.plane[1]].tile;
        (if is_full_width { rows * columns } else { columns }).is_multiple_of(LANES)
    }

    /// An access's strides within a tile.
    #[inline]
    pub(super) fn strides(&self, access: usize) -> [isize; 2] {
        [self.axes[self.plane[0]].strides[access], self.axes[self.plane[1]].strides[access]]
    }

    /// Where the elements of a tile's row are in an access, if rows are short and are never cut.
    pub(super) fn short_row(&self, access: usize) -> Option<Vec<isize>> {
        match &self.axes[self.plane[1]] {
            _ if !self.folded.is_empty() => Some(plane::offsets(&self.folded, access)),
            columns if columns.size < LANES => {
                Some(plane::offsets(slice::from_ref(columns), access))
            }
            _ => None,
        }
    }

    /// Whether an access is one element throughout the loop.
    pub(super) fn is_uniform(&self, access: usize) -> bool {
        self.axes.iter().all(|axis| axis.strides[access] == 0)
    }

    /// Whether two accesses cover the same bytes at every index.
    pub(super) fn walk_together(&self, first: usize, second: usize) -> bool {
        self.first_bytes[first] == self.first_bytes[second]
            && self.widths[first] == self.widths[second]
            && self.axes.iter().all(|axis| axis.strides[first] == axis.strides[second])
    }
}

/// Whether rows that are not whole chunks should leave their last few columns to tiles of their own.
/// The rest are then worked on in place. That saves a copy, of about 8 elements a cycle, for each
/// access that would need one, and costs a second dispatch, of about 16 cycles an instruction.
fn is_worth_an_edge(
    rows: &TiledAxis,
    columns: &TiledAxis,
    capacity: usize,
    instructions: usize,
) -> bool {
    let elements = rows.size.saturating_mul(columns.size);
    let ends_whole = match elements <= capacity {
        true => elements.is_multiple_of(LANES),
        false => columns.size <= capacity / rows_to_a_chunk(columns.size),
    };
    let is_copied = |&(&row, &column): &(&isize, &isize)| match column {
        0 => row != 0,
        _ => column == 1 && !(ends_whole && (rows.size == 1 || row == columns.size as isize)),
    };
    let copies = rows.strides.iter().zip(&columns.strides).filter(is_copied).count();
    columns.size >= 4 * LANES && copies * elements.min(capacity) / 8 > 16 * (instructions + 4)
}

/// The fewest rows of this width that end on a whole chunk together.
fn rows_to_a_chunk(width: usize) -> usize {
    LANES >> width.trailing_zeros().min(LANES.ilog2())
}

fn transposes(rows: &TiledAxis, columns: &TiledAxis) -> bool {
    rows.strides.iter().zip(&columns.strides).any(|(&row, &column)| row == 1 && column > 2)
}
