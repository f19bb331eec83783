//! Cuts a loop's index space into two-dimensional tiles, and orders them.
//!
//! Two axes span a tile: its *columns*, along which instructions are vectorised, and its *rows*. A
//! tile is one index of every other axis. Summing the rows of a 100×3000 matrix, with room for 1024
//! elements, gives tiles of 1×1024, three to each result. A *job* is all the tiles of the same
//! results, so no two threads ever add to one element.

use get_size2::GetSize;
use smallvec::SmallVec;

use super::{LANES, Loop};
use crate::strided::Access;
use crate::strided::threads::CYCLES_WORTH_SHARING;

/// How many tiles, or subtotals, are added one after another. XLA groups a sum by 32 too.
pub(super) const TILES_PER_SUBTOTAL: usize = 32;

/// An axis, or several that every access walks as one.
#[derive(Debug, GetSize)]
pub(super) struct TiledAxis {
    pub(super) size: usize,
    /// How much of it one tile covers.
    pub(super) tile: usize,
    pub(super) is_reduced: bool,
    /// For each access.
    pub(super) strides: Box<[isize]>,
    /// The innermost of the loop's axes in it.
    source: usize,
}

#[derive(Debug, GetSize)]
pub(super) struct Tiling {
    /// Outermost first. The reduced ones come last, so that an element is reduced by one thread.
    pub(super) axes: Box<[TiledAxis]>,
    /// The axes of a tile's rows and of its columns.
    pub(super) plane: [usize; 2],
    /// For each access, the bytes of an element, and where in its buffer the first one is.
    pub(super) widths: Box<[usize]>,
    pub(super) first_bytes: Box<[usize]>,
    /// How many there are along the axes that are kept, and along those that are reduced.
    pub(super) tiles: [usize; 2],
    /// Into how many parts the tiles of one reduction are cut, to be combined afterwards.
    pub(super) parts: usize,
}

impl TiledAxis {
    pub(super) fn tiles(&self) -> usize {
        self.size.div_ceil(self.tile)
    }
}

impl Tiling {
    pub(super) fn new(source: &Loop) -> Self {
        let mut axes = joined_axes(source);
        let widths: Box<[usize]> = source.accesses().map(|access| access.dtype.width()).collect();
        let first_bytes =
            source.accesses().map(|access| access.layout.offset * access.dtype.width());
        let first_bytes = first_bytes.collect();
        let [rows, columns] = best_plane(&axes, source, &|_| false);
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
        Self { axes: ordered.into(), plane, widths, first_bytes, tiles: [1; 2], parts: 1 }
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
        if is_worth_an_edge(rows, columns, capacity, instructions) {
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

pub(super) fn vector_axis(source: &Loop, is_movable: impl Fn(&Access) -> bool) -> Option<usize> {
    let axes = joined_axes(source);
    let [_, columns] = best_plane(&axes, source, &is_movable);
    Some(axes[columns].source).filter(|_| axes[columns].size > 1)
}

/// The axes longer than 1, nested as the largest access has them, and joined where they can be.
/// Axes of 1 make them up to two.
fn joined_axes(source: &Loop) -> Vec<TiledAxis> {
    let reduced = source.reduced_axes();
    let layouts: SmallVec<[_; 8]> = source.accesses().map(|access| &access.layout).collect();
    let leader = layouts.iter().max_by_key(|layout| layout.distinct(&source.shape));
    let order = leader.expect("a loop has a sink").order();
    let mut axes = Vec::<TiledAxis>::with_capacity(order.len());
    for axis in order.into_iter().filter(|&axis| source.shape[axis] > 1) {
        let mut size = source.shape[axis];
        let strides: Box<[isize]> = layouts.iter().map(|layout| layout.strides[axis]).collect();
        let continues = |outer: &mut TiledAxis| {
            let mut pairs = outer.strides.iter().zip(&strides);
            pairs.all(|(&outer, &inner)| Some(outer) == inner.checked_mul(size as isize))
        };
        size *= axes.pop_if(continues).map_or(1, |outer| outer.size);
        let is_reduced = reduced.as_ref().is_some_and(|reduced| reduced[axis]);
        axes.push(TiledAxis { size, tile: 1, is_reduced, strides, source: axis });
    }
    while axes.len() < 2 {
        let strides = vec![0; layouts.len()].into();
        axes.insert(0, TiledAxis { size: 1, tile: 1, is_reduced: false, strides, source: 0 });
    }
    axes
}

/// The axes of the rows and the columns for which a loop costs least, and the innermost if they tie.
/// A movable load can be given any layout: it is copied once and read at least 8 times.
fn best_plane(
    axes: &[TiledAxis],
    source: &Loop,
    is_movable: &dyn Fn(&Access) -> bool,
) -> [usize; 2] {
    if axes[0].size == 1 {
        return [0, 1];
    }
    let cost = |plane: &[usize; 2]| -> usize {
        let [rows, columns] = plane.map(|axis| &axes[axis]);
        let sizes = [rows.size, columns.size];
        let strides = |access: usize| [rows.strides[access], columns.strides[access]];
        let loads = source.loads().enumerate().map(|(access, load)| match strides(access) {
            [row, column] if is_movable(load) && !matches!(column, 0 | 1) => {
                let row = if row == 0 { 0 } else { columns.size as isize };
                moving_cost(sizes, [row, 1]) + CYCLE / 8
            }
            _ if axes.iter().all(|axis| axis.strides[access] == 0) => 0,
            strides => moving_cost(sizes, strides),
        });
        let first_sink = rows.strides.len() - source.sinks.len();
        let sinks =
            source.sinks.iter().zip(first_sink..).map(|(sink, access)| match sink.reduction {
                Some(_) => reducing_cost(sizes, strides(access)),
                None => moving_cost(sizes, strides(access)),
            });
        // A tile costs about 40 cycles, and 10 for each expression.
        let filled = rows.size.saturating_mul(columns.size).min(1024);
        let dispatch = (40 + 10 * source.exprs.len()) * CYCLE / filled;
        loads.chain(sinks).sum::<usize>() + dispatch
    };
    let inward = || (0..axes.len()).rev();
    let planes = inward().flat_map(|columns| inward().map(move |rows| [rows, columns]));
    planes.filter(|[rows, columns]| rows != columns).min_by_key(cost).expect("there are two axes")
}

/// The costs below are for one element, in this fraction of a cycle.
const CYCLE: usize = 256;

/// What it costs to load or store an access with these strides, in tiles cut from axes of `sizes`.
fn moving_cost([rows, columns]: [usize; 2], [row, column]: [isize; 2]) -> usize {
    let per_row = |cycles: usize| cycles * CYCLE / columns;
    // A tile that takes a few elements from each of many cache lines reads those lines again later.
    let spread = if row.unsigned_abs() > columns.max(LANES) { per_row(2) } else { 0 };
    match column {
        1 if row == columns as isize => 0,
        0 | 1 if columns.is_multiple_of(LANES) => per_row(4) + spread,
        0 | 1 => per_row(5) + spread + CYCLE / 8,
        -1 if columns >= 8 => per_row(5) + spread + CYCLE / 4,
        2 | 3 if columns >= LANES => per_row(20) + spread + CYCLE / 3,
        _ if row == 1 && rows >= 4 && columns >= 8 => CYCLE / 2,
        _ if row.unsigned_abs().min(column.unsigned_abs()) < LANES && row != 0 => CYCLE * 5 / 4,
        _ if column.unsigned_abs() < LANES => CYCLE * 5 / 4,
        _ => 2 * CYCLE,
    }
}

/// Likewise for a reduction, whose result has a zero stride along what is reduced.
fn reducing_cost([rows, columns]: [usize; 2], [row, column]: [isize; 2]) -> usize {
    // Each result is read and written once for all the rows that go to it.
    let merging = if row == 0 { CYCLE / rows.min(1024 / columns).max(1) } else { CYCLE };
    match column {
        0 => (12 + 2 * (columns % 8)) * CYCLE / columns,
        1 => merging / 8 + (4 * CYCLE + (columns % LANES) * (2 * CYCLE + merging)) / columns,
        _ => 2 * CYCLE + merging,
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
