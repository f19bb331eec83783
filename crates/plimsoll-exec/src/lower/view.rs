//! Tensors as strided views of buffers, and the ops that only make another view.

use plimsoll_ir::op::SliceAxis;
use plimsoll_kernels::{Access, Layout};
use plimsoll_tensor::{DType, Dims, TensorType};

use crate::graph::{BufferId, IMMEDIATES, Mode, Use};

/// An axis of size 1 always has stride 0, so that equal views compare equal.
#[derive(Clone, Debug)]
pub(super) struct View {
    pub(super) buffer: BufferId,
    pub(super) layout: Layout,
    pub(super) ty: TensorType,
}

impl Default for View {
    fn default() -> Self {
        Self::empty(&TensorType::new(DType::U8, [0]))
    }
}

impl View {
    pub(super) fn empty(ty: &TensorType) -> Self {
        Self { buffer: IMMEDIATES, layout: Layout::uniform(0, ty.rank()), ty: ty.clone() }
    }

    pub(super) fn shape(&self) -> &[usize] {
        self.ty.shape()
    }

    pub(super) fn dtype(&self) -> DType {
        self.ty.dtype()
    }

    pub(super) fn stride(&self, axis: usize) -> isize {
        self.layout.strides[axis]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ty.elements() == 0
    }

    pub(super) fn is_dense(&self) -> bool {
        self.is_empty() || self.layout.is_dense(self.shape())
    }

    /// The elements that it has, not counting repeats.
    pub(super) fn distinct(&self) -> usize {
        self.layout.distinct(self.shape())
    }

    pub(super) fn access(&self) -> Access {
        Access { buffer: self.buffer, dtype: self.dtype(), layout: self.layout.clone() }
    }

    /// The bytes of a dense view.
    pub(super) fn bytes(&self, mode: Mode) -> Use {
        let offset = self.layout.offset * self.dtype().width();
        let mode = if self.is_empty() { Mode::Read } else { mode };
        Use { buffer: self.buffer, mode, offset, len: self.ty.bytes() }
    }

    pub(super) fn first_element(&self) -> Use {
        Use { len: self.dtype().width(), ..self.bytes(Mode::Read) }
    }

    /// The same buffer, from the same first element, along new axes of `(size, stride)`.
    pub(super) fn with_axes(&self, axes: impl IntoIterator<Item = (usize, isize)>) -> Self {
        let axes =
            axes.into_iter().map(|(size, stride)| (size, if size == 1 { 0 } else { stride }));
        let (shape, strides): (Dims, _) = axes.unzip();
        let layout = Layout { offset: self.layout.offset, strides };
        Self { buffer: self.buffer, layout, ty: self.ty.with_shape(shape) }
    }

    /// Axis `i` becomes axis `axes[i]` of `shape`.
    pub(super) fn broadcast(&self, shape: &[usize], axes: &[usize]) -> Self {
        let stride =
            |axis| axes.iter().position(|&to| to == axis).map_or(0, |from| self.stride(from));
        self.with_axes(shape.iter().enumerate().map(|(axis, &size)| (size, stride(axis))))
    }

    /// The same axes at other sizes: a part from the start, or a repeat where the stride is 0.
    pub(super) fn resized(&self, shape: &[usize]) -> Self {
        let strides = self.layout.strides.iter().copied().chain(std::iter::repeat(0));
        self.with_axes(shape.iter().copied().zip(strides))
    }

    pub(super) fn transpose(&self, permutation: &[usize]) -> Self {
        self.with_axes(permutation.iter().map(|&axis| (self.shape()[axis], self.stride(axis))))
    }

    pub(super) fn reverse(&self, axes: &[usize]) -> Self {
        let mut reversed = self.clone();
        for &axis in axes {
            reversed.layout.advance(axis, self.shape()[axis] - 1);
            reversed.layout.strides[axis] *= -1;
        }
        reversed
    }

    pub(super) fn slice(&self, axes: &[SliceAxis]) -> Self {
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
    pub(super) fn along(mut self, axis: usize, start: usize, count: usize, step: usize) -> Self {
        let mut shape = Dims::from_slice(self.shape());
        shape[axis] = count;
        self.layout.advance(axis, start);
        self.layout.strides[axis] *= if count == 1 { 0 } else { step as isize };
        Self { ty: self.ty.with_shape(shape), ..self }
    }
}
