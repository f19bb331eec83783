//! Where the elements of a row-major tensor lie in the caller's memory.

use std::ops::Range;

use plimsoll::{Error, Result, TensorType};
use smallvec::SmallVec;

/// For each axis, the bytes from one element to the next. They may be negative or zero.
#[derive(Debug, PartialEq)]
pub(crate) struct Strides<'a> {
    ty: &'a TensorType,
    bytes: SmallVec<[isize; 4]>,
}

impl<'a> Strides<'a> {
    pub(crate) fn row_major(ty: &'a TensorType) -> Self {
        Self::dense(ty, (0..ty.rank()).rev())
    }

    /// The strides that the caller gave. None at all means row-major.
    pub(crate) fn given(ty: &'a TensorType, bytes: &[i64]) -> Result<Self> {
        match bytes.len() {
            0 => Ok(Self::row_major(ty)),
            count if count == ty.rank() => {
                Ok(Self { ty, bytes: bytes.iter().map(|&stride| stride as isize).collect() })
            }
            count => Err(Error::invalid(format!("{ty} cannot have {count} strides"))),
        }
    }

    /// Those of a dense array whose axes vary in this order, the fastest first.
    pub(crate) fn in_order(ty: &'a TensorType, axes: &[i64]) -> Result<Self> {
        if axes.len() != ty.rank() || !(0..ty.rank() as i64).all(|axis| axes.contains(&axis)) {
            return Err(Error::invalid(format!("{axes:?} is not an order of the axes of {ty}")));
        }
        Ok(Self::dense(ty, axes.iter().map(|&axis| axis as usize)))
    }

    fn dense(ty: &'a TensorType, axes: impl Iterator<Item = usize>) -> Self {
        let (mut bytes, mut stride) = (SmallVec::from_elem(0, ty.rank()), ty.dtype().width());
        for axis in axes {
            bytes[axis] = stride as isize;
            stride *= ty.shape()[axis];
        }
        Self { ty, bytes }
    }

    /// Shows `visit` each run of bytes that is contiguous on both sides: its range in the tensor,
    /// and its offset in the caller's memory.
    pub(crate) fn for_each_run(&self, mut visit: impl FnMut(Range<usize>, isize)) {
        let shape = self.ty.shape();
        // The last axes make one run for as long as the caller has them row-major too.
        let (mut outer, mut run) = (shape.len(), self.ty.dtype().width());
        while outer > 0 && (shape[outer - 1] == 1 || self.bytes[outer - 1] == run as isize) {
            outer -= 1;
            run *= shape[outer];
        }
        let (mut index, mut offset) = (SmallVec::<[usize; 4]>::from_elem(0, outer), 0_isize);
        for start in (0..self.ty.bytes()).step_by(run.max(1)) {
            visit(start..start + run, offset);
            for axis in (0..outer).rev() {
                index[axis] += 1;
                offset = offset.wrapping_add(self.bytes[axis]);
                if index[axis] < shape[axis] {
                    break;
                }
                index[axis] = 0;
                offset = offset.wrapping_sub(self.bytes[axis].wrapping_mul(shape[axis] as isize));
            }
        }
    }
}
