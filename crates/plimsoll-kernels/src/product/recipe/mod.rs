//! Products with a factor that is never stored, but is computed as it is read.
//!
//! Quantised weights are the reason. A program writes out how to unpack them, in any way that it
//! likes, and the whole matrix would take up to eight times the memory of the weights.
//!
//! [`strips`] runs any [`Recipe`], a part of the matrix at a time. With only a row or two to
//! multiply, storing even a strip costs more than the product. So [`fields`] recognises the usual
//! bit fields with scales, and [`decode`] multiplies by those without their leaving the registers.

mod decode;
mod fields;
mod strips;
mod sweep;

use get_size2::GetSize;
use plimsoll_tensor::{Dims, Error, Result};

pub(super) use self::decode::Decoder;
pub(super) use self::strips::Strips;
use super::Contraction;
use crate::loops::Loop;
use crate::strided::Access;

/// How to compute one operand of a [`Contraction`], whose own buffer is then not read.
///
/// It may come in parts, as the low and the high halves of bytes do. Some axes of the contraction
/// then choose the part.
#[derive(Clone, Debug, GetSize)]
pub struct Recipe {
    /// Which operand.
    pub operand: usize,
    /// The axes that choose the part.
    pub part_axes: Dims,
    /// One for each index of those axes, in row-major order. Each has no sink, and its last
    /// expression is the value. Its shape is [`part_shape`](Self::part_shape).
    pub parts: Vec<Loop>,
}

impl Recipe {
    /// The most parts.
    pub const MOST_PARTS: usize = 16;
    /// The most loads of one part.
    pub const MOST_LOADS: usize = 12;

    /// What all the parts read, in order.
    pub fn loads(&self) -> impl Iterator<Item = &Access> {
        self.parts.iter().flat_map(Loop::loads)
    }

    /// The contraction's shape, with 1 where an axis chooses the part or does not move the operand.
    pub fn part_shape(&self, source: &Contraction) -> Dims {
        let is_own = |at: usize| source.axes[at].strides[self.operand] != 0;
        let size = |at: usize| match is_own(at) && !self.part_axes.contains(&at) {
            true => source.axes[at].size,
            false => 1,
        };
        (0..source.axes.len()).map(size).collect()
    }

    /// How far a part is from the first, in a tensor whose strides are `stride(axis)`.
    pub fn part_offset(
        &self,
        source: &Contraction,
        mut part: usize,
        stride: impl Fn(usize) -> isize,
    ) -> isize {
        let mut offset = 0;
        for &axis in self.part_axes.iter().rev() {
            offset += (part % source.axes[axis].size) as isize * stride(axis);
            part /= source.axes[axis].size;
        }
        offset
    }

    /// Fails unless it is as its fields say, and reads within its buffers, apart from the result.
    pub(super) fn check(
        &self,
        source: &Contraction,
        bytes_of: &dyn Fn(usize) -> usize,
    ) -> Result<()> {
        let is_own =
            |&at: &usize| source.axes.get(at).is_some_and(|it| it.strides[self.operand] != 0);
        let count = || {
            self.part_axes
                .iter()
                .fold(1, |count: usize, &at| count.saturating_mul(source.axes[at].size))
        };
        let fits = |part: &Loop| {
            part.shape == self.part_shape(source)
                && !part.exprs.is_empty()
                && part.loads().count() <= Self::MOST_LOADS
                && part.loads().all(|load| load.buffer != source.buffers[2])
        };
        let is_right = self.operand < 2
            && self.part_axes.is_sorted_by(|a, b| a < b)
            && self.part_axes.iter().all(is_own)
            && self.parts.len() == count()
            && self.parts.len() <= Self::MOST_PARTS
            && self.parts.iter().all(fits);
        if !is_right {
            return Err(Error::invalid("a product cannot be run: its recipe does not fit it"));
        }
        let shape = self.part_shape(source);
        self.loads().try_for_each(|load| load.check_within(&shape, bytes_of(load.buffer)))
    }
}

/// The span of a recipe's first load. The three tensors and the scratch come before it.
const FIRST_LOAD: usize = 4;
