//! Cuts a loop's index space into two-dimensional tiles, and orders them.

use get_size2::GetSize;
use smallvec::SmallVec;

use super::{LANES, Loop};
use crate::tuned::Access;
use crate::tuned::context::CYCLES_WORTH_SHARING;

/// An axis, or several that every access walks as one.
#[derive(Debug, GetSize)]
pub(super) struct Axis {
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
    /// Outermost first. The reduced ones come last, so that an element is folded by one thread.
    pub(super) axes: Box<[Axis]>,
    /// The axes of a tile's rows and of its columns.
    pub(super) plane: [usize; 2],
    /// For each access.
    pub(super) offsets: Box<[usize]>,
    /// How many there are along the axes that are kept, and along those that are reduced.
    pub(super) tiles: [usize; 2],
    /// Into how many parts the tiles of one reduction are cut, to be combined afterwards.
    pub(super) parts: usize,
}

impl Axis {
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
                Axis { size: 1, tile: 1, is_reduced: false, strides, source: usize::MAX },
            );
        }
        let columns = axes.remove(column_axis(&axes, source, |_| false));
        let rows = axes.remove(row_axis(&axes, &columns));
        let mut axes: Vec<_> = axes.into_iter().chain([rows, columns]).enumerate().collect();
        axes.sort_by_key(|(_, axis)| axis.is_reduced);
        let place =
            |from_end| axes.iter().take_while(|(at, _)| at + from_end != axes.len()).count();
        let plane = [place(2), place(1)];
        Self {
            axes: axes.into_iter().map(|(_, axis)| axis).collect(),
            plane,
            offsets,
            tiles: [1; 2],
            parts: 1,
        }
    }

    /// Sizes the tiles to hold at most `capacity` elements.
    pub(super) fn cut(&mut self, capacity: usize, cycles: usize) {
        let [rows, columns] = self.plane.map(|axis| &self.axes[axis]);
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
        // This must not depend on the threads, since it changes the order of a sum.
        if cycles >= CYCLES_WORTH_SHARING && self.tiles[0] < 8 {
            self.parts = (self.tiles[1] / 8).clamp(1, 8);
        }
    }

    /// The pieces of work that can be done in any order.
    pub(super) fn jobs(&self) -> usize {
        self.tiles[0] * self.parts
    }

    pub(super) fn tile_shape(&self) -> [usize; 2] {
        self.plane.map(|axis| self.axes[axis].tile)
    }

    /// An access's strides within a tile.
    #[inline]
    pub(super) fn strides(&self, access: usize) -> [isize; 2] {
        [self.axes[self.plane[0]].strides[access], self.axes[self.plane[1]].strides[access]]
    }

    pub(super) fn is_uniform(&self, access: usize) -> bool {
        self.axes.iter().all(|axis| axis.strides[access] == 0)
    }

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
fn joined_axes(source: &Loop) -> Vec<Axis> {
    let reduced = source.reduced_axes();
    let layouts: SmallVec<[_; 8]> = source.accesses().map(|access| &access.layout).collect();
    let leader = layouts.iter().max_by_key(|layout| layout.distinct(&source.shape));
    let order = leader.expect("a loop has a sink").order();
    let mut axes = Vec::<Axis>::with_capacity(order.len());
    for axis in order.into_iter().filter(|&axis| source.shape[axis] > 1) {
        let mut size = source.shape[axis];
        let strides: Box<[isize]> = layouts.iter().map(|layout| layout.strides[axis]).collect();
        let continues = |outer: &mut Axis| {
            let mut pairs = outer.strides.iter().zip(&strides);
            pairs.all(|(&outer, &inner)| outer == inner * size as isize)
        };
        size *= axes.pop_if(continues).map_or(1, |outer| outer.size);
        let is_reduced = reduced.as_ref().is_some_and(|reduced| reduced[axis]);
        axes.push(Axis { size, tile: 1, is_reduced, strides, source: axis });
    }
    axes
}

/// The axis along which moving the elements costs least. A movable load can be given any layout.
fn column_axis(axes: &[Axis], source: &Loop, is_movable: impl Fn(&Access) -> bool) -> usize {
    let loads = source.loads().map(|load| if is_movable(load) { 8 } else { 64 });
    let sinks = source.sinks.iter().map(|sink| if sink.reduction.is_some() { 192 } else { 64 });
    let striding_costs: SmallVec<[usize; 8]> = loads.chain(sinks).collect();
    let cost = |axis: &Axis| -> usize {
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

/// The axis that completes a transposition, or else the innermost that fills a tile well.
fn row_axis(axes: &[Axis], columns: &Axis) -> usize {
    let merit = |axis: &Axis| {
        let filled = axis.size.saturating_mul(columns.size).min(512);
        (transposes(axis, columns) && filled >= 64, filled)
    };
    (0..axes.len()).max_by_key(|&axis| merit(&axes[axis])).expect("there is an axis")
}

fn transposes(rows: &Axis, columns: &Axis) -> bool {
    rows.strides.iter().zip(&columns.strides).any(|(&row, &column)| row == 1 && column > 2)
}
