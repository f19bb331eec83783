//! Where a tensor's elements lie in a buffer.

use get_size2::GetSize;
use plimsoll_tensor::{DType, Dims, Error, Result};
use smallvec::{SmallVec, smallvec};

/// The distance, in elements, between neighbours along each axis.
pub type Strides = SmallVec<[isize; 4]>;

/// Element `index` is at `offset + index · strides`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, GetSize)]
pub struct Layout {
    /// Where the first element is.
    pub offset: usize,
    /// Zero repeats an element, and a negative stride walks backwards.
    pub strides: Strides,
}

/// The elements of one of the caller's buffers that a kernel reads or writes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, GetSize)]
pub struct Access {
    /// The caller's number for the buffer.
    pub buffer: usize,
    /// The elements' type.
    pub dtype: DType,
    /// Where they are.
    pub layout: Layout,
}

impl Layout {
    /// Row-major, with no gaps.
    pub fn dense(shape: &[usize]) -> Self {
        Self::ordered(shape, &(0..shape.len()).collect::<Dims>())
    }

    /// With no gaps, and the axes nested as in `order`, outermost first.
    pub fn ordered(shape: &[usize], order: &[usize]) -> Self {
        let mut strides: Strides = smallvec![0; shape.len()];
        let mut stride = 1;
        for &axis in order.iter().rev() {
            strides[axis] = if shape[axis] == 1 { 0 } else { stride };
            stride *= shape[axis] as isize;
        }
        Self { offset: 0, strides }
    }

    /// The element at `offset`, everywhere.
    pub fn uniform(offset: usize, rank: usize) -> Self {
        Self { offset, strides: smallvec![0; rank] }
    }

    /// The axes by falling stride. Those that repeat an element keep their places.
    pub fn order(&self) -> Dims {
        let moves = |axis: &usize| self.strides[*axis] != 0;
        let mut moving: Dims = (0..self.strides.len()).filter(moves).collect();
        sort_by_stride(&mut moving, |&axis| self.strides[axis]);
        let mut moving = moving.into_iter();
        let place = |axis| if moves(&axis) { moving.next() } else { Some(axis) };
        (0..self.strides.len()).filter_map(place).collect()
    }

    /// Whether the elements are row-major with no gaps, wherever they start.
    pub fn is_dense(&self, shape: &[usize]) -> bool {
        let dense = Self::dense(shape);
        (0..shape.len()).all(|axis| shape[axis] == 1 || self.strides[axis] == dense.strides[axis])
    }

    /// How many elements there are, not counting those that a zero stride repeats.
    pub fn distinct(&self, shape: &[usize]) -> usize {
        let moving = shape.iter().zip(&self.strides).filter(|(_, stride)| **stride != 0);
        moving.fold(1, |count, (&size, _)| count.saturating_mul(size))
    }

    /// Whether indices that differ along an axis with a stride always reach different elements. It
    /// is enough that each stride is longer than all that the smaller ones span.
    pub(crate) fn is_one_to_one(&self, shape: &[usize]) -> bool {
        let mut span = 0_usize;
        for axis in self.order().into_iter().rev() {
            let stride = self.strides[axis].unsigned_abs();
            if shape[axis] > 1 && stride != 0 && stride <= span {
                return false;
            }
            span = span.saturating_add(stride.saturating_mul(shape[axis] - 1));
        }
        true
    }

    /// Starts `steps` further along `axis`.
    pub fn advance(&mut self, axis: usize, steps: usize) {
        self.offset = self.offset.wrapping_add_signed(self.strides[axis] * steps as isize);
    }

    /// The same elements in the same row-major order under another shape, if strides can say so.
    pub fn reshaped(&self, from: &[usize], to: &[usize]) -> Option<Self> {
        let axes = from.iter().copied().zip(self.strides.iter().copied());
        let mut old = axes.rev().filter(|&(size, _)| size != 1);
        let mut strides: Strides = smallvec![0; to.len()];
        // What is left of the old axes that have been joined so far.
        let (mut left, mut stride) = (1, 0);
        for (axis, &size) in to.iter().enumerate().rev().filter(|&(_, &size)| size != 1) {
            if left == 1 {
                (left, stride) = old.next()?;
            }
            while left % size != 0 {
                let (outer, outer_stride) = old.next()?;
                if outer_stride != stride * left as isize {
                    return None;
                }
                left *= outer;
            }
            strides[axis] = stride;
            (left, stride) = (left / size, stride * size as isize);
        }
        Some(Self { offset: self.offset, strides })
    }
}

/// Orders a few axes by falling stride, keeping the order of ties. An insertion sort is as fast as
/// any for so few, and much less to compile than the standard library's.
pub(crate) fn sort_by_stride<T>(axes: &mut [T], stride: impl Fn(&T) -> isize) {
    for mut at in 1..axes.len() {
        while at > 0 && stride(&axes[at - 1]).unsigned_abs() < stride(&axes[at]).unsigned_abs() {
            axes.swap(at - 1, at);
            at -= 1;
        }
    }
}

impl Access {
    /// Fails unless `shape` has elements, and every one of them is within `bytes`.
    pub(crate) fn check_within(&self, shape: &[usize], bytes: usize) -> Result<()> {
        let (mut first, mut last) = (self.layout.offset as i128, self.layout.offset as i128);
        for (&size, &stride) in shape.iter().zip(&self.layout.strides) {
            let end = if stride < 0 { &mut first } else { &mut last };
            *end = end.saturating_add((size as i128 - 1) * stride as i128);
        }
        let elements = (bytes.min(isize::MAX as usize) / self.dtype.width()) as i128;
        let has_elements = shape.len() == self.layout.strides.len() && !shape.contains(&0);
        if has_elements && first >= 0 && last < elements {
            return Ok(());
        }
        Err(Error::invalid(format!("{self:?} over {shape:?} does not fit {bytes} bytes")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(strides: &[isize]) -> Layout {
        Layout { offset: 0, strides: strides.into() }
    }

    #[test]
    fn a_reshape_splits_any_axis_and_joins_only_neighbours_in_memory() {
        assert_eq!(layout(&[1, 6]).reshaped(&[6, 4], &[2, 3, 4]), Some(layout(&[3, 1, 6])));
        assert_eq!(layout(&[1, 6]).reshaped(&[6, 4], &[24]), None);
        assert_eq!(layout(&[4, 1]).reshaped(&[6, 4], &[8, 1, 3]), Some(layout(&[3, 0, 1])));
        assert_eq!(layout(&[0, 0, 1]).reshaped(&[2, 3, 4], &[6, 4]), Some(layout(&[0, 1])));
    }

    #[test]
    fn an_access_past_its_buffer_is_caught() {
        let access = Access { buffer: 0, dtype: DType::F32, layout: layout(&[3, 1]) };
        assert!(access.check_within(&[2, 3], 24).is_ok());
        assert!(access.check_within(&[2, 3], 23).is_err());
    }
}
