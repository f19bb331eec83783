//! Chooses the two axes that span a loop's tiles, by a rough model of what each choice costs.
//!
//! In a `vmap` of tiny matrices no inner axis fills a vector. Several may then be *folded* into one,
//! if every sink walks them in order. A load that does not is *irregular*: it has a list of offsets
//! in place of a stride, and is [shuffled](crate::strided::shuffle) into its register.

use get_size2::GetSize;
use smallvec::SmallVec;

use super::{LANES, Loop};
use crate::strided::Access;

/// The stride that an irregular load is given along a folded axis. A tile has all of that axis, so
/// nothing is ever moved by it.
pub(super) const IRREGULAR: isize = isize::MIN;
/// A folded axis fits the smallest tile.
const LONGEST_FOLDED: usize = 128;

/// An axis, or several that every access walks as one.
#[derive(Clone, Debug, GetSize)]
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

impl TiledAxis {
    pub(super) fn tiles(&self) -> usize {
        self.size.div_ceil(self.tile)
    }
}

/// A loop's axes, and those that its tiles have.
pub(super) struct Plane {
    pub(super) axes: Vec<TiledAxis>,
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// The axes that were folded into the columns, if any were.
    pub(super) folded: Vec<TiledAxis>,
}

pub(super) fn choose(source: &Loop) -> Plane {
    let mut axes = joined_axes(source);
    let (cost, [rows, columns]) = best_plane(&axes, 0, source, &|_| false);
    if let Some((kept, columns)) = fold(&axes, source) {
        let fewer = [&axes[..kept], &[columns]].concat();
        let (folded_cost, [rows, columns]) = best_plane(&fewer, kept, source, &|_| false);
        if folded_cost < cost {
            return Plane { axes: fewer, rows, columns, folded: axes.split_off(kept) };
        }
    }
    Plane { axes, rows, columns, folded: Vec::new() }
}

/// How many outer axes stay as they are, and the one that the others become.
fn fold(axes: &[TiledAxis], source: &Loop) -> Option<(usize, TiledAxis)> {
    let inner = axes.last().filter(|inner| inner.size < LANES)?;
    let first_sink = inner.strides.len() - source.sinks.len();
    let (mut kept, mut size) = (axes.len(), 1);
    for axis in axes[1..].iter().rev() {
        let is_in_order = axis.strides[first_sink..].iter().all(|&stride| stride == size as isize);
        if !is_in_order || axis.size > LONGEST_FOLDED / size {
            break;
        }
        (kept, size) = (kept - 1, size * axis.size);
    }
    let stride = |access: usize| {
        let follows = |[outer, inner]: &[TiledAxis; 2]| {
            Some(outer.strides[access]) == inner.strides[access].checked_mul(inner.size as isize)
        };
        if axes[kept..].array_windows().all(follows) { inner.strides[access] } else { IRREGULAR }
    };
    (axes.len() - kept >= 2).then(|| {
        (
            kept,
            TiledAxis { size, strides: (0..inner.strides.len()).map(stride).collect(), ..*inner },
        )
    })
}

/// Where the elements of an access are along `axes`, in row-major order.
pub(super) fn offsets(axes: &[TiledAxis], access: usize) -> Vec<isize> {
    axes.iter().fold(vec![0], |starts, axis| {
        let along =
            |start| (0..axis.size as isize).map(move |at| start + at * axis.strides[access]);
        starts.into_iter().flat_map(along).collect()
    })
}

pub(super) fn vector_axis(source: &Loop, is_movable: impl Fn(&Access) -> bool) -> Option<usize> {
    let axes = joined_axes(source);
    let (_, [_, columns]) = best_plane(&axes, 0, source, &is_movable);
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

/// The least that a loop costs, and the axes of the rows and the columns for that: the innermost if
/// they tie. The columns are not before `first_column`. A movable load can be given any layout: it is copied once and read at least 8 times.
fn best_plane(
    axes: &[TiledAxis],
    first_column: usize,
    source: &Loop,
    is_movable: &dyn Fn(&Access) -> bool,
) -> (usize, [usize; 2]) {
    if axes[0].size == 1 {
        return (0, [0, 1]);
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
    let planes = planes.filter(|&[rows, columns]| rows != columns && columns >= first_column);
    let priced = planes.map(|plane| (cost(&plane), plane));
    priced.min_by_key(|&(cost, _)| cost).expect("there are two axes")
}

/// The costs below are for one element, in this fraction of a cycle.
pub(super) const CYCLE: usize = 256;

/// What it costs to load or store an access with these strides, in tiles cut from axes of `sizes`.
pub(super) fn moving_cost([rows, columns]: [usize; 2], [row, column]: [isize; 2]) -> usize {
    let per_row = |cycles: usize| cycles * CYCLE / columns;
    // A tile that takes a few elements from each of many cache lines reads those lines again later.
    let spread = if row.unsigned_abs() > columns.max(LANES) { per_row(2) } else { 0 };
    match column {
        1 if row == columns as isize => 0,
        IRREGULAR => CYCLE / 2 + spread,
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
