//! Sorts a contraction's axes into groups, and walks each group as one index.

use get_size2::GetSize;
use plimsoll_tensor::DType;
use smallvec::SmallVec;

use super::{Axis, Contraction};
use crate::strided::sort_by_stride;

/// The tensors of a product, as indices into [`Axis::strides`].
pub(super) const LEFT: usize = 0;
pub(super) const RIGHT: usize = 1;
pub(super) const RESULT: usize = 2;

/// A contraction whose operands are ordered so that the result is contiguous along the columns.
#[derive(Debug, GetSize)]
pub(super) struct Groups {
    pub(super) batch: Group,
    pub(super) rows: Group,
    pub(super) columns: Group,
    pub(super) depth: Group,
    /// Which of the contraction's operands is on the left, and which on the right.
    pub(super) operands: [usize; 2],
    pub(super) dtypes: [DType; 3],
    pub(super) offsets: [usize; 3],
}

/// Axes that are walked as one, outermost first.
#[derive(Clone, Debug, Default, GetSize)]
pub(super) struct Group(pub(super) SmallVec<[Axis; 1]>);

impl Groups {
    pub(super) fn new(source: &Contraction) -> Self {
        let axes = source.axes.iter().filter(|axis| axis.size > 1);
        // The result's innermost axis should be a column, since columns are what is vectorised. If
        // it belongs to the first operand, the operands change places: (AB)ᵀ = BᵀAᵀ.
        let is_free = |axis: &&Axis| axis.strides[2] != 0 && axis.strides[..2].contains(&0);
        let innermost = axes.clone().filter(is_free).min_by_key(|axis| axis.strides[2].abs());
        let operands =
            if innermost.is_some_and(|axis| axis.strides[0] != 0) { [1, 0] } else { [0, 1] };
        let tensors = [operands[0], operands[1], RESULT];
        let [mut batch, mut rows, mut columns, mut depth] = <[Group; 4]>::default();
        for axis in axes {
            let strides = tensors.map(|tensor| axis.strides[tensor]);
            let group = match strides {
                [_, _, 0] => &mut depth,
                [0, _, _] => &mut columns,
                [_, 0, _] => &mut rows,
                _ => &mut batch,
            };
            group.0.push(Axis { size: axis.size, strides });
        }
        Self {
            batch: batch.joined(RESULT),
            rows: rows.joined(RESULT),
            columns: columns.joined(RESULT),
            depth: depth.joined(LEFT),
            operands,
            dtypes: tensors.map(|tensor| source.dtypes[tensor]),
            offsets: tensors.map(|tensor| source.offsets[tensor]),
        }
    }

    /// Of the batch, the rows, the columns and the depth.
    pub(super) fn sizes(&self) -> [usize; 4] {
        [&self.batch, &self.rows, &self.columns, &self.depth].map(Group::size)
    }

    /// Whether a tensor has the result's type, and not a narrower one.
    pub(super) fn is_wide(&self, tensor: usize) -> bool {
        self.dtypes[tensor] == self.dtypes[RESULT]
    }

    /// The offset of the first element of one matrix of the batch.
    pub(super) fn origin(&self, tensor: usize, batch: usize) -> isize {
        self.offsets[tensor] as isize + self.batch.offset(tensor, batch)
    }
}

impl Group {
    /// Nested as in `tensor`, with neighbours in memory made one.
    fn joined(mut self, tensor: usize) -> Self {
        sort_by_stride(&mut self.0, |axis| axis.strides[tensor]);
        self.0.dedup_by(|inner, outer| {
            let continues = outer.strides == inner.strides.map(|step| step * inner.size as isize);
            if continues {
                *outer = Axis { size: outer.size * inner.size, strides: inner.strides };
            }
            continues
        });
        self
    }

    pub(super) fn size(&self) -> usize {
        self.0.iter().fold(1, |count, axis| count.saturating_mul(axis.size))
    }

    /// The one stride that walks all of the group in `tensor`, if there is one.
    pub(super) fn stride(&self, tensor: usize) -> Option<isize> {
        let continues = |[outer, inner]: &[Axis; 2]| {
            outer.strides[tensor] == inner.strides[tensor] * inner.size as isize
        };
        self.0.array_windows().all(continues).then(|| self.innermost(tensor))
    }

    pub(super) fn innermost(&self, tensor: usize) -> isize {
        self.0.last().map_or(1, |axis| axis.strides[tensor])
    }

    #[inline]
    pub(super) fn offset(&self, tensor: usize, index: usize) -> isize {
        offset(&self.0, tensor, index)
    }

    /// Fills `table` with the offsets in `tensor` of the indices from `first`. For axes of sizes 2
    /// and 3 with strides 10 and 1, the whole table is `0 1 2 10 11 12`.
    pub(super) fn tabulate(&self, tensor: usize, first: usize, mut table: &mut [isize]) {
        let Some((inner, outer)) = self.0.split_last() else { return table.fill(0) };
        let stride = inner.strides[tensor];
        let (mut run, mut within) = (first / inner.size, first % inner.size);
        while !table.is_empty() {
            let (entries, rest) = table.split_at_mut(table.len().min(inner.size - within));
            let mut next = offset(outer, tensor, run) + within as isize * stride;
            for entry in entries {
                (*entry, next) = (next, next + stride);
            }
            (run, within, table) = (run + 1, 0, rest);
        }
    }
}

#[inline]
fn offset(axes: &[Axis], tensor: usize, mut index: usize) -> isize {
    let Some((outermost, inner)) = axes.split_first() else { return 0 };
    let mut offset = 0;
    for axis in inner.iter().rev() {
        offset += (index % axis.size) as isize * axis.strides[tensor];
        index /= axis.size;
    }
    offset + index as isize * outermost.strides[tensor]
}
