//! Products so small that three plain loops are done before a block could be set up.

use get_size2::GetSize;
use plimsoll_tensor::DType;

use super::Axis;
use super::axes::{Group, Groups, LEFT, RESULT, RIGHT};
use super::micro::Float;
use crate::strided::Span;

/// This many take about 100 ns, which is what setting up a block does.
const MOST_PRODUCTS: usize = 256;

#[derive(Debug, GetSize)]
pub(super) struct Tiny {
    /// The rows, the columns and the depth.
    axes: [Axis; 3],
    /// Of each tensor: its span, and its first element there.
    origins: [(usize, usize); 3],
    is_double: bool,
}

impl Tiny {
    pub(super) fn new(groups: &Groups) -> Option<Self> {
        let single = |group: &Group| match group.0[..] {
            [] => Some(Axis { size: 1, strides: [0; 3] }),
            [axis] => Some(axis),
            _ => None,
        };
        let axes = [single(&groups.rows)?, single(&groups.columns)?, single(&groups.depth)?];
        let spans = [groups.operands[0], groups.operands[1], RESULT];
        let suits = groups.batch.size() == 1
            && groups.sizes().into_iter().fold(1, usize::saturating_mul) <= MOST_PRODUCTS
            // A deeper sum is one slow chain here, and is better vectorised along its depth.
            && groups.depth.size() <= 32
            && groups.dtypes[RESULT].is_float()
            && groups.dtypes == [groups.dtypes[RESULT]; 3];
        let origins = std::array::from_fn(|tensor| (spans[tensor], groups.offsets[tensor]));
        suits.then_some(Self { axes, origins, is_double: groups.dtypes[RESULT] == DType::F64 })
    }

    /// # Safety
    /// As for [`Product::run`](super::Product::run).
    pub(super) unsafe fn run(&self, spans: &[Span]) {
        if self.is_double { self.run_as::<f64>(spans) } else { self.run_as::<f32>(spans) }
    }

    /// # Safety
    /// As for [`run`](Self::run), with `T` the type of the elements.
    unsafe fn run_as<T: Float>(&self, spans: &[Span]) {
        let origins =
            self.origins.map(|(span, offset)| spans[span].start().cast::<T>().add(offset));
        let [rows, columns, depth] = self.axes;
        for row in 0..rows.size as isize {
            for column in 0..columns.size as isize {
                let at = |tensor: usize| {
                    origins[tensor]
                        .offset(row * rows.strides[tensor] + column * columns.strides[tensor])
                };
                let (mut left, mut right, mut sum) = (at(LEFT), at(RIGHT), T::from(0.0));
                for _ in 0..depth.size {
                    sum = sum + left.read() * right.read();
                    left = left.wrapping_offset(depth.strides[LEFT]);
                    right = right.wrapping_offset(depth.strides[RIGHT]);
                }
                at(RESULT).write(sum);
            }
        }
    }
}
