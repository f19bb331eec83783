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
    /// For each access.
    pub(super) offsets: Box<[usize]>,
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
        let offsets: Box<[usize]> = source.accesses().map(|access| access.layout.offset).collect();
        while axes.len() < 2 {
            let strides = vec![0; offsets.len()].into();
            axes.insert(
                0,
                TiledAxis { size: 1, tile: 1, is_reduced: false, strides, source: usize::MAX },
            );
        }
        let columns = axes.remove(column_axis(&axes, source, |_| false));
        let rows = axes.remove(row_axis(&axes, &columns));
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
        Self { axes: ordered.into(), plane, offsets, tiles: [1; 2], parts: 1 }
    }

    /// Sizes the tiles to hold at most `capacity` elements.
    pub(super) fn cut(&mut self, capacity: usize, cycles: usize) {
        let [rows, columns] = self.plane.map(|axis| &self.axes[axis]);
        // A transposition wants a squarish tile, of 32 rows, so that both sides use whole cache
        // lines.
        let widest = match transposes(rows, columns) {
            true => (capacity / rows.size.min(2 * LANES)).max(2 * LANES),
            false => capacity,
        };
        let width = columns.size.min(widest / LANES * LANES);
        let height = rows.size.min(capacity / width).max(1);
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

    /// An access's strides within a tile.
    #[inline]
    pub(super) fn strides(&self, access: usize) -> [isize; 2] {
        [self.axes[self.plane[0]].strides[access], self.axes[self.plane[1]].strides[access]]
    }

    /// Whether an access is one element throughout the loop.
    pub(super) fn is_uniform(&self, access: usize) -> bool {
        self.axes.iter().all(|axis| axis.strides[access] == 0)
    }

    /// Whether two accesses have the same offset at every index.
    pub(super) fn walk_together(&self, first: usize, second: usize) -> bool {
        self.offsets[first] == self.offsets[second]
            && self.axes.iter().all(|axis| axis.strides[first] == axis.strides[second])
    }
}

pub(super) fn vector_axis(source: &Loop, is_movable: impl Fn(&Access) -> bool) -> Option<usize> {
    let axes = joined_axes(source);
    (!axes.is_empty()).then(|| axes[column_axis(&axes, source, is_movable)].source)
}

/// The axes longer than 1, nested as the largest access has them, and joined where they can be.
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
    axes
}

/// The axis along which moving the elements costs least. A movable load can be given any layout.
///
/// Costs are for one element, in about 1/64ths of a cycle. Striding costs a cycle, or three for a
/// reduction, which reads and writes its result. A movable load is copied once and read at least 8
/// times, so it costs an eighth. Starting a row costs 8 cycles, shared among its elements, and rows
/// that are not whole chunks cost a little more, since they must be copied to registers.
fn column_axis(axes: &[TiledAxis], source: &Loop, is_movable: impl Fn(&Access) -> bool) -> usize {
    let loads = source.loads().map(|load| if is_movable(load) { 8 } else { 64 });
    let sinks = source.sinks.iter().map(|sink| if sink.reduction.is_some() { 192 } else { 64 });
    let striding_costs: SmallVec<[usize; 8]> = loads.chain(sinks).collect();
    let cost = |axis: &TiledAxis| -> usize {
        let per_row = 512 / axis.size + usize::from(!axis.size.is_multiple_of(LANES)) * 4;
        let of_access = |(access, &stride): (usize, &isize)| match stride {
            0 if axes.iter().all(|axis| axis.strides[access] == 0) => 0,
            0 | 1 => per_row,
            _ => per_row + striding_costs[access],
        };
        axis.strides.iter().enumerate().map(of_access).sum()
    };
    (0..axes.len()).rev().min_by_key(|&axis| cost(&axes[axis])).expect("there is an axis")
}

/// The axis that completes a transposition, or else the innermost that fills a tile well. A tile
/// of 512 elements hides the cost of dispatch, and one of under 64 is not worth transposing.
fn row_axis(axes: &[TiledAxis], columns: &TiledAxis) -> usize {
    let merit = |axis: &TiledAxis| {
        let filled = axis.size.saturating_mul(columns.size).min(512);
        (transposes(axis, columns) && filled >= 64, filled)
    };
    (0..axes.len()).max_by_key(|&axis| merit(&axes[axis])).expect("there is an axis")
}

fn transposes(rows: &TiledAxis, columns: &TiledAxis) -> bool {
    rows.strides.iter().zip(&columns.strides).any(|(&row, &column)| row == 1 && column > 2)
}
