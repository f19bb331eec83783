//! Tensors as strided views of buffers, and the ops that only make another view.
//!
//! Element `index` of a view is element `offset + index · strides` of its buffer, as in NumPy. For
//! a dense `x` of shape `[2, 3]`:
//!
//! | Tensor | Shape | Offset | Strides |
//! |---|---|---|---|
//! | `x` | `[2, 3]` | 0 | `[3, 1]` |
//! | `x.T` | `[3, 2]` | 0 | `[1, 3]` |
//! | `x[:, ::-1]` | `[2, 3]` | 2 | `[3, -1]` |
//! | `x[1]`, repeated in four rows | `[4, 3]` | 3 | `[0, 1]` |

use get_size2::GetSize;
use plimsoll_ir::op::SliceAxis;
use plimsoll_kernels::{Access, Layout};
use plimsoll_tensor::{DType, Dims, TensorType};

use super::{BufferId, Dense, Id};

/// An axis of size 1 always has stride 0, so that equal views compare equal.
#[derive(Clone, Debug, GetSize)]
pub(crate) struct View {
    pub(crate) buffer: BufferId,
    pub(crate) layout: Layout,
    pub(crate) ty: TensorType,
}

impl Default for View {
    fn default() -> Self {
        Self::empty(&TensorType::new(DType::U8, [0]))
    }
}

impl View {
    pub(crate) fn empty(ty: &TensorType) -> Self {
        Self::uniform(BufferId::IMMEDIATES, 0, ty)
    }

    /// The element at `offset`, at every index.
    pub(super) fn uniform(buffer: BufferId, offset: usize, ty: &TensorType) -> Self {
        Self { buffer, layout: Layout::uniform(offset, ty.rank()), ty: ty.clone() }
    }

    /// A row-major tensor at the start of `buffer`.
    pub(crate) fn row_major(buffer: BufferId, ty: TensorType) -> Self {
        Self { buffer, layout: Layout::dense(ty.shape()), ty }
    }

    pub(crate) fn shape(&self) -> &[usize] {
        self.ty.shape()
    }

    pub(crate) fn dtype(&self) -> DType {
        self.ty.dtype()
    }

    pub(crate) fn stride(&self, axis: usize) -> isize {
        self.layout.strides[axis]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ty.elements() == 0
    }

    pub(crate) fn is_dense(&self) -> bool {
        self.is_empty() || self.layout.is_dense(self.shape())
    }

    /// The elements that it has, not counting repeats.
    pub(crate) fn distinct(&self) -> usize {
        self.layout.distinct(self.shape())
    }

    pub(crate) fn access(&self) -> Access {
        Access { buffer: self.buffer.index(), dtype: self.dtype(), layout: self.layout.clone() }
    }

    /// The elements of a view that [is dense](Self::is_dense).
    pub(crate) fn elements(&self) -> Dense {
        Dense { len: self.ty.elements(), ..self.first_element() }
    }

    pub(crate) fn first_element(&self) -> Dense {
        Dense { buffer: self.buffer, dtype: self.dtype(), start: self.layout.offset, len: 1 }
    }

    /// The same buffer, from the same first element, along new axes of `(size, stride)`.
    pub(crate) fn with_axes(&self, axes: impl IntoIterator<Item = (usize, isize)>) -> Self {
        let axes =
            axes.into_iter().map(|(size, stride)| (size, if size == 1 { 0 } else { stride }));
        let (shape, strides): (Dims, _) = axes.unzip();
        let layout = Layout { offset: self.layout.offset, strides };
        Self { buffer: self.buffer, layout, ty: self.ty.with_shape(shape) }
    }

    /// Axis `i` becomes axis `axes[i]` of `shape`.
    pub(crate) fn broadcast(&self, shape: &[usize], axes: &[usize]) -> Self {
        let stride =
            |axis| axes.iter().position(|&to| to == axis).map_or(0, |from| self.stride(from));
        self.with_axes(shape.iter().enumerate().map(|(axis, &size)| (size, stride(axis))))
    }

    /// The same axes at other sizes: a part from the start, or a repeat where the stride is 0.
    pub(crate) fn resized(&self, shape: &[usize]) -> Self {
        let strides = self.layout.strides.iter().copied().chain(std::iter::repeat(0));
        self.with_axes(shape.iter().copied().zip(strides))
    }

    pub(crate) fn transpose(&self, permutation: &[usize]) -> Self {
        self.with_axes(permutation.iter().map(|&axis| (self.shape()[axis], self.stride(axis))))
    }

    pub(crate) fn reverse(&self, axes: &[usize]) -> Self {
        let mut reversed = self.clone();
        for &axis in axes {
            reversed.layout.advance(axis, self.shape()[axis] - 1);
            reversed.layout.strides[axis] *= -1;
        }
        reversed
    }

    pub(crate) fn slice(&self, axes: &[SliceAxis]) -> Self {
        axes.iter().enumerate().fold(self.clone(), |view, (axis, slice)| {
            view.along(
                axis,
                slice.start,
                (slice.limit - slice.start).div_ceil(slice.stride),
                slice.stride,
            )
        })
    }

    /// `count` elements of `axis`, `step` apart, from `start`.
    pub(crate) fn along(mut self, axis: usize, start: usize, count: usize, step: usize) -> Self {
        let mut shape = Dims::from_slice(self.shape());
        shape[axis] = count;
        self.layout.advance(axis, start);
        self.layout.strides[axis] *= if count == 1 { 0 } else { step as isize };
        Self { ty: self.ty.with_shape(shape), ..self }
    }
}
