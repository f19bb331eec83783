//! Attributes of the ops that pick or place elements.

use get_size2::GetSize;
use plimsoll_tensor::Dims;

/// One axis of a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GetSize)]
pub struct SliceAxis {
    /// The first index.
    pub start: usize,
    /// The index at which to stop.
    pub limit: usize,
    /// The step, at least 1.
    pub stride: usize,
}

/// One axis of a pad. Negative amounts crop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, GetSize)]
pub struct PadAxis {
    /// Elements added before the first.
    pub low: i64,
    /// Elements added after the last.
    pub high: i64,
    /// Elements added between each two.
    pub interior: usize,
}

impl PadAxis {
    /// The size of an axis of `size` once padded, which is negative if too much is cropped.
    pub fn padded(&self, size: usize) -> i128 {
        let gaps = (size.saturating_sub(1) as i128).saturating_mul(self.interior as i128);
        gaps.saturating_add(size as i128 + i128::from(self.low) + i128::from(self.high))
    }
}

/// How indices address windows of an operand. Gather and scatter differ only in their names for
/// these, which are given in that order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, GetSize)]
pub struct IndexMap {
    /// `offset_dims`, `update_window_dims`: the axes of the result or updates within a window.
    pub window_axes: Dims,
    /// `collapsed_slice_dims`, `inserted_window_dims`: operand axes of which a window has one
    /// element and no axis.
    pub collapsed_axes: Dims,
    /// `operand_batching_dims`, `input_batching_dims`.
    pub operand_batch_axes: Dims,
    /// `start_indices_batching_dims`, `scatter_indices_batching_dims`.
    pub indices_batch_axes: Dims,
    /// `start_index_map`, `scatter_dims_to_operand_dims`: the operand axis of each index component.
    pub indexed_axes: Dims,
    /// `index_vector_dim`: the axis of the indices that holds the components. It may equal their
    /// rank, and then each index has one.
    pub index_vector_axis: usize,
}

#[doc(hidden)]
impl IndexMap {
    /// What a gather calls the five lists of axes, in the order of the fields.
    pub const GATHER_NAMES: [&str; 5] = [
        "offset_dims",
        "collapsed_slice_dims",
        "operand_batching_dims",
        "start_indices_batching_dims",
        "start_index_map",
    ];

    /// What a scatter calls them.
    pub const SCATTER_NAMES: [&str; 5] = [
        "update_window_dims",
        "inserted_window_dims",
        "input_batching_dims",
        "scatter_indices_batching_dims",
        "scatter_dims_to_operand_dims",
    ];
}

/// A gather's attributes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, GetSize)]
pub struct Gather {
    /// How the indices address the operand.
    pub map: IndexMap,
    /// The window's size along each axis of the operand.
    pub slice_sizes: Dims,
}
