//! Where the windows of a gather or a scatter lie.

use get_size2::GetSize;
use plimsoll_ir::op::{IndexMap, free_axes};
use plimsoll_tensor::{DType, Dims, TensorType};

use super::{Placement, read_index};
use crate::bytes::view;
use crate::dense::call::Scratch;
use crate::dense::runs::BATCH;
use crate::dense::walk::{Level, Walk, stride};
use crate::isa::{Isa, keep_as_written, vectorized};

/// Set in the start of a run whose window sticks out of the operand.
pub(super) const OUTSIDE: usize = 1 << (usize::BITS - 1);

/// Starting a lookup in a row costs about as much as placing this many elements one by one.
const SHORTEST_LOOKUP: usize = 4;

/// Pairs runs of an operand with those of a dense tensor: a gather's result or the updates. A run is
/// as much of a window as lies in one piece in both, which may be a single element.
///
/// An embedding lookup of `[7, 2]` in a 10×4 table has two runs of 4 elements. They start at 28
/// and 8 in the operand, and at 0 and 4 in the dense tensor.
#[derive(Debug, GetSize)]
pub(super) struct Windows {
    /// The elements of one run.
    pub(super) len: usize,
    /// How many runs there are.
    pub(super) count: usize,
    /// Whether every run starts at a multiple of its length, in the operand.
    pub(super) is_aligned: bool,
    /// Whether this is `x[indices]`, for a vector `x` and indices of `i32`.
    pub(super) is_lookup: bool,
    /// The length of the operand's rows, if this is such a lookup in each, as `take_along_axis` is.
    pub(super) row_len: Option<usize>,
    index_dtype: DType,
    component_step: usize,
    placements: Box<[Placement]>,
    /// Over the runs: where the first component of each one's index is,
    indices: Walk<1>,
    /// where it starts in the dense tensor,
    pub(super) dense: Walk<1>,
    /// and where it would start in the operand if its index were zero.
    pub(super) operand: Walk<1>,
    isa: Isa,
}

impl Windows {
    /// The runs are in the order of the dense tensor. But if they `are_written`, those that meet
    /// in the operand come in the order of their windows.
    pub(super) fn new(
        map: &IndexMap,
        [x, indices, dense]: [&TensorType; 3],
        are_written: bool,
        isa: Isa,
    ) -> Self {
        let mut sizes = Dims::from_elem(1, x.rank());
        let mut operand_axes =
            free_axes(x.rank(), &[&map.collapsed_axes, &map.operand_batch_axes]).into_iter();
        let mut index_axes = free_axes(indices.rank(), &[&[map.index_vector_axis]]).into_iter();
        // For each axis of the dense tensor: a level, and the operand's axis if it is in a window.
        let level = |(position, &size): (usize, &usize)| {
            let dense_step = if size == 1 { 0 } else { stride(dense.shape(), position) };
            if map.window_axes.contains(&position) {
                let axis = operand_axes.next().expect("the op was verified");
                sizes[axis] = size;
                return (Level::new(size, [0, dense_step, stride(x.shape(), axis)]), Some(axis));
            }
            let axis = index_axes.next().expect("the op was verified");
            let batching = map.indices_batch_axes.iter().position(|&batched| batched == axis);
            let operand_step = batching.map_or(0, |i| stride(x.shape(), map.operand_batch_axes[i]));
            let steps = [stride(indices.shape(), axis), dense_step, operand_step];
            (Level::new(indices.shape()[axis], steps), None)
        };
        let mut levels: Vec<_> = dense.shape().iter().enumerate().map(level).collect();
        levels.retain(|(level, _)| level.len != 1);
        let mut len = 1_usize;
        while let Some((level, _)) =
            levels.pop_if(|(level, axis)| axis.is_some() && level.steps[2] == len.cast_signed())
        {
            len *= level.len;
        }
        let may_meet = |axis: &Option<usize>| {
            are_written && axis.is_some_and(|axis| map.indexed_axes.contains(&axis))
        };
        let (inner, mut levels): (Vec<_>, Vec<_>) =
            levels.into_iter().partition(|(_, axis)| may_meet(axis));
        levels.extend(inner);

        let [index_walk, dense, operand] = [0, 1, 2].map(|tensor| {
            let of_tensor =
                |level: &Level<3>| Level { len: level.len, steps: [level.steps[tensor]] };
            Walk::new(levels.iter().map(|(level, _)| of_tensor(level)))
        });
        let place = |&axis: &usize| Placement::new(x, axis, sizes[axis]);
        let placements: Box<[_]> = map.indexed_axes.iter().map(place).collect();
        let steps = levels.iter().map(|(level, _)| level.steps[2].cast_unsigned());
        let moving = placements.iter().filter(|placement| placement.last_start > 0);
        let is_by_element = (len, indices.dtype(), index_walk.step()) == (1, DType::I32, Some(1));
        let row_len = match (&*placements, operand.inner()) {
            (&[only], Level { steps: [0], .. }) if is_by_element && only.stride == 1 => {
                Some((only.last_start + 1) as usize)
            }
            _ => None,
        };
        let is_lookup = operand.step() == Some(0) && row_len == Some(x.elements());
        Self {
            len,
            count: dense.len(),
            is_aligned: steps.chain(moving.map(|it| it.stride)).all(|it| it.is_multiple_of(len)),
            is_lookup,
            row_len: row_len.filter(|_| is_lookup || operand.inner().len >= SHORTEST_LOOKUP),
            index_dtype: indices.dtype(),
            component_step: indices.shape().iter().skip(map.index_vector_axis + 1).product(),
            placements,
            indices: index_walk,
            dense,
            operand,
            isa,
        }
    }

    /// How many runs are placed at a time.
    pub(super) fn batch(&self) -> usize {
        self.count.min(BATCH)
    }

    /// The scratch for a batch of starts.
    pub(super) fn room(&self) -> usize {
        Scratch::room::<usize>(self.batch())
    }

    /// Finds where the runs from `first` on start in the operand, once their windows are clamped.
    /// Those that clamping has moved get `mark`, and it says whether any did.
    pub(super) fn place(
        &self,
        indices: &[u8],
        first: usize,
        starts: &mut [usize],
        mark: usize,
    ) -> bool {
        list(&self.operand, first, starts);
        let mut marks = 0;
        for (component, &placement) in self.placements.iter().enumerate() {
            let offset = component * self.component_step;
            let narrow = (i32::try_from(placement.last_start), u32::try_from(placement.stride));
            if let (DType::I32, (Ok(last @ 0..), Ok(stride))) = (self.index_dtype, narrow) {
                let indices = &view::<i32>(indices)[offset..];
                // In 32 bits, the vector units can do all of this.
                let mut add = |start: &mut usize, index: i32| {
                    let clamped = index.min(last).max(0);
                    let moved = if clamped == index { 0 } else { mark };
                    *start = (*start + clamped.cast_unsigned() as usize * stride as usize) | moved;
                    marks |= moved;
                };
                self.indices.runs_from(first, starts, |starts, at, step| {
                    if step == 1 && starts.len() >= 8 {
                        let indices = &indices[at..at + starts.len()];
                        return vectorized!(self.isa, {
                            for (start, &index) in starts.iter_mut().zip(indices) {
                                add(start, index);
                            }
                        });
                    }
                    for (run, start) in starts.iter_mut().enumerate() {
                        add(start, indices[at + run * step]);
                    }
                });
                continue;
            }
            self.indices.runs_from(first, starts, |starts, at, step| {
                for (run, start) in starts.iter_mut().enumerate() {
                    let index = read_index(self.index_dtype, indices, offset + at + run * step);
                    let moved = if (0..=placement.last_start).contains(&index) { 0 } else { mark };
                    *start = (*start + placement.clamped(index)) | moved;
                    marks |= moved;
                }
            });
        }
        marks != 0
    }
}

/// Writes the offsets that `walk` has from its step `first` on.
#[inline(never)]
pub(super) fn list(walk: &Walk<1>, first: usize, offsets: &mut [usize]) {
    match walk.step() {
        Some(0) => offsets.fill(0),
        Some(step) => (first..).zip(offsets).for_each(|(run, offset)| *offset = run * step),
        None => walk.runs_from(first, offsets, |offsets, start, step| {
            for (run, offset) in offsets.iter_mut().enumerate() {
                *offset = start + run * step;
                keep_as_written();
            }
        }),
    }
}
