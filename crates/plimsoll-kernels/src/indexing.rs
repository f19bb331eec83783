//! Ops that read or write windows at indices known only when they run.

use bytemuck::Pod;
use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_ir::op::{self, IndexMap, free_axes};
use plimsoll_tensor::{DType, Dims, Result, TensorType};

use crate::bytes::{by_width, view, view_mut};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, PIECE};
use crate::dense::walk::{Level, Run, Walk, stride};
use crate::number::{Number, by_dtype};
use crate::reduce::Combiner;

/// How many windows are placed before any is read or written. With the addresses known ahead, the
/// CPU can wait for many cache misses at once.
const BATCH: usize = 128;
/// The longest window that is moved a whole batch at a time, with no poll in between.
const LONGEST_BATCHED: usize = 4 * PIECE / BATCH;
/// The start of a window that is dropped. Adding to it saturates, so one bad component is enough.
const OUTSIDE: usize = usize::MAX;

/// An index, saturated to `i64`.
#[inline(always)]
fn read_index(dtype: DType, bytes: &[u8], at: usize) -> i64 {
    match dtype {
        DType::I32 => i32::from_ne_bytes(bytes.as_chunks().0[at]).into(),
        DType::U32 => u32::from_ne_bytes(bytes.as_chunks().0[at]).into(),
        DType::I64 => i64::from_ne_bytes(bytes.as_chunks().0[at]),
        _ => read_rare_index(dtype, bytes, at),
    }
}

fn read_rare_index(dtype: DType, bytes: &[u8], at: usize) -> i64 {
    match dtype {
        DType::U64 => view::<u64>(bytes)[at].try_into().unwrap_or(i64::MAX),
        _ => by_dtype!(dtype, [integer], T => view::<T>(bytes)[at].to()),
    }
}

/// An axis of the operand along which an index places the window.
#[derive(Clone, Copy, Debug, GetSize)]
struct Placement {
    last_start: i64,
    stride: usize,
}

impl Placement {
    fn new(x: &TensorType, axis: usize, window_size: usize) -> Self {
        let last_start = x.shape()[axis] as i64 - window_size as i64;
        Self { last_start, stride: stride(x.shape(), axis) }
    }

    #[inline]
    fn clamped(self, index: i64) -> usize {
        index.min(self.last_start).max(0) as usize * self.stride
    }

    #[inline]
    fn checked(self, index: i64) -> usize {
        if (0..=self.last_start).contains(&index) { index as usize * self.stride } else { OUTSIDE }
    }
}

/// `dynamic_slice` and `dynamic_update_slice`.
#[derive(Debug, GetSize)]
pub(crate) struct DynamicWindow {
    width: usize,
    index_dtype: DType,
    placements: Box<[Placement]>,
    walk: Walk<2>,
    /// Which tensor of the walk is the operand: the one written, or the one read.
    operand_side: usize,
}

impl DynamicWindow {
    pub(crate) fn slice(operands: &[&TensorType], result: &TensorType) -> Self {
        Self::new(operands, result.shape(), 1)
    }

    pub(crate) fn update(operands: &[&TensorType]) -> Self {
        Self::new(operands, operands[1].shape(), 0)
    }

    fn new(operands: &[&TensorType], window: &[usize], operand_side: usize) -> Self {
        let (x, axes) = (operands[0], 0..window.len());
        let walk = Walk::new(axes.clone().map(|axis| {
            let mut steps = [stride(window, axis); 2];
            steps[operand_side] = stride(x.shape(), axis);
            Level::new(window[axis], steps)
        }));
        Self {
            width: x.dtype().width(),
            index_dtype: operands[operands.len() - 1].dtype(),
            placements: axes.map(|axis| Placement::new(x, axis, window[axis])).collect(),
            walk,
            operand_side,
        }
    }
}

impl OpKernel for DynamicWindow {
    fn run(&self, Call { inputs, outputs, mut meter, .. }: Call<'_, '_>) -> Result<()> {
        let mut starts = [0; 2];
        for (placement, index) in self.placements.iter().zip(&inputs[1..]) {
            starts[self.operand_side] += placement.clamped(read_index(self.index_dtype, index, 0));
        }
        self.walk.copy(self.width, (outputs[0], inputs[0]), starts, &mut meter)
    }
}

/// One component of the indices of a batch of windows.
#[derive(Clone, Copy)]
struct IndexLine<'a> {
    bytes: &'a [u8],
    first: usize,
    step: isize,
}

impl IndexLine<'_> {
    /// Moves each window's start in the operand by its index, and says whether any is now outside.
    #[inline(always)]
    fn add_to(self, starts: &mut [[usize; 2]], dtype: DType, place: impl Fn(i64) -> usize) -> bool {
        let (mut at, mut is_outside) = (self.first, false);
        for [start, _] in starts {
            *start = start.saturating_add(place(read_index(dtype, self.bytes, at)));
            is_outside |= *start == OUTSIDE;
            at = at.wrapping_add_signed(self.step);
        }
        is_outside
    }
}

type VisitBatch<'a> = dyn FnMut(&[[usize; 2]], &mut Meter<'_>) -> Result<()> + 'a;

/// Pairs windows of an operand with those of a dense tensor: a gather's result or the updates.
///
/// An embedding lookup of `[7, 2]` in a 10×4 table has two windows of 4 elements. They start at 28
/// and 8 in the operand, and at 0 and 4 in the dense tensor.
#[derive(Debug, GetSize)]
struct Windows {
    index_dtype: DType,
    component_step: usize,
    placements: Box<[Placement]>,
    /// Over the indices, the dense tensor and the operand's batching axes.
    batch: Walk<3>,
}

impl Windows {
    /// Also returns the axes of one window, in the dense tensor and in the operand.
    fn new(map: &IndexMap, [x, indices, dense]: [&TensorType; 3]) -> (Self, Vec<Level<2>>) {
        let mut sizes = Dims::from_elem(1, x.rank());
        let operand_axes = free_axes(x.rank(), &[&map.collapsed_axes, &map.operand_batch_axes]);
        let window = map.window_axes.iter().zip(operand_axes).map(|(&position, axis)| {
            sizes[axis] = dense.shape()[position];
            Level::new(sizes[axis], [stride(dense.shape(), position), stride(x.shape(), axis)])
        });
        let window = window.collect();

        let index_axes = free_axes(indices.rank(), &[&[map.index_vector_axis]]);
        let dense_axes = free_axes(dense.rank(), &[&map.window_axes]);
        let batch = index_axes.into_iter().zip(dense_axes).map(|(axis, position)| {
            let batching = map.indices_batch_axes.iter().position(|&batched| batched == axis);
            let operand_step = batching.map_or(0, |i| stride(x.shape(), map.operand_batch_axes[i]));
            let steps =
                [stride(indices.shape(), axis), stride(dense.shape(), position), operand_step];
            Level::new(indices.shape()[axis], steps)
        });
        let place = |&axis: &usize| Placement::new(x, axis, sizes[axis]);
        let windows = Self {
            index_dtype: indices.dtype(),
            component_step: indices.shape().iter().skip(map.index_vector_axis + 1).product(),
            placements: map.indexed_axes.iter().map(place).collect(),
            batch: Walk::new(batch),
        };
        (windows, window)
    }

    /// Visits, in batches, the starts of the windows in the operand and in the dense tensor.
    fn visit(
        &self,
        indices: &[u8],
        place: impl Fn(Placement, i64) -> usize,
        meter: &mut Meter<'_>,
        visit: &mut VisitBatch<'_>,
    ) -> Result<()> {
        let mut batch = [[0; 2]; BATCH];
        self.batch.runs([0; 3], meter, &mut |run, meter| {
            for run in run.pieces(BATCH) {
                let (starts, mut is_outside) = (&mut batch[..run.len], false);
                let Run { starts: [first_index, mut dense, mut start], steps, .. } = run;
                for starts in &mut *starts {
                    *starts = [start, dense];
                    dense = dense.wrapping_add_signed(steps[1]);
                    start = start.wrapping_add_signed(steps[2]);
                }
                for (component, &placement) in self.placements.iter().enumerate() {
                    let first = first_index + component * self.component_step;
                    let line = IndexLine { bytes: indices, first, step: steps[0] };
                    // The usual type gets a loop of its own, with no dispatch inside it.
                    is_outside |= match self.index_dtype {
                        DType::I32 => {
                            line.add_to(starts, DType::I32, |index| place(placement, index))
                        }
                        dtype => line.add_to(starts, dtype, |index| place(placement, index)),
                    };
                }
                if is_outside {
                    starts
                        .split(|&[start, _]| start == OUTSIDE)
                        .try_for_each(|inside| visit(inside, meter))?;
                } else {
                    visit(starts, meter)?;
                }
            }
            Ok(())
        })
    }
}

#[derive(Debug, GetSize)]
pub(crate) struct Gather {
    width: usize,
    windows: Windows,
    window: Walk<2>,
}

impl Gather {
    pub(crate) fn new(gather: &op::Gather, operands: &[&TensorType], result: &TensorType) -> Self {
        let (windows, window) = Windows::new(&gather.map, [operands[0], operands[1], result]);
        Self { width: result.dtype().width(), windows, window: Walk::new(window) }
    }

    fn copy<T: Pod>(
        &self,
        x: &[T],
        indices: &[u8],
        result: &mut [T],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        self.windows.visit(indices, Placement::clamped, meter, &mut |starts, meter| {
            // Copies the element at these offsets within a window, for each window of the batch.
            let mut copy_each = |[to, from]: [usize; 2]| {
                let (result, x) = (&mut result[to..], &x[from..]);
                starts.iter().for_each(|&[source, target]| result[target] = x[source]);
            };
            match self.window.contiguous_len() {
                Some(1) => {
                    copy_each([0; 2]);
                    meter.spend(starts.len())
                }
                Some(len @ ..=LONGEST_BATCHED) => {
                    for &[source, target] in starts {
                        result[target..][..len].copy_from_slice(&x[source..][..len]);
                    }
                    meter.spend(starts.len() * len)
                }
                // The windows lie side by side, so all of them advance together.
                None if matches!(starts, [[_, a], [_, b], ..] if a + 1 == *b) => {
                    self.window.runs([0; 2], meter, &mut |run, meter| {
                        for offsets in run.indices() {
                            copy_each(offsets);
                            meter.spend(starts.len())?;
                        }
                        Ok(())
                    })
                }
                _ => starts.iter().try_for_each(|&[source, target]| {
                    let tensors = (bytemuck::cast_slice_mut(result), bytemuck::cast_slice(x));
                    self.window.copy(self.width, tensors, [target, source], meter)
                }),
            }
        })
    }
}

impl OpKernel for Gather {
    fn run(&self, Call { inputs, outputs, mut meter, .. }: Call<'_, '_>) -> Result<()> {
        if inputs[0].is_empty() {
            // An empty axis was collapsed, so there is nothing to read. XLA gives zeros too.
            return meter.fill(outputs[0], &[0]);
        }
        by_width!(self.width, T => {
            self.copy::<T>(view(inputs[0]), inputs[1], view_mut(outputs[0]), &mut meter)
        })
    }
}

#[derive(Debug, GetSize)]
pub(crate) struct Scatter {
    windows: Windows,
    /// Over the operand and the updates.
    window: Walk<2>,
    combiner: Combiner,
}

impl Scatter {
    pub(crate) fn new(map: &IndexMap, operands: &[&TensorType], idiom: &Idiom) -> Self {
        let (inputs, rest) = operands.split_at(operands.len() / 2);
        let (windows, mut window) = Windows::new(map, [inputs[0], rest[0], rest[1]]);
        window.iter_mut().for_each(|axis| axis.steps.reverse());
        Self { windows, window: Walk::new(window), combiner: Combiner::in_place(0, inputs, idiom) }
    }
}

impl OpKernel for Scatter {
    fn scratch_bytes(&self) -> usize {
        self.combiner.scratch_bytes()
    }

    fn calls_region(&self, _: usize) -> bool {
        self.combiner.calls_region()
    }

    fn run(&self, Call { inputs, outputs, mut scratch, mut meter }: Call<'_, '_>) -> Result<()> {
        let (indices, updates) = (inputs[0], &inputs[1..]);
        if updates[0].is_empty() {
            return Ok(());
        }
        let mut combining = self.combiner.begin(outputs, updates, &mut scratch);
        self.windows.visit(indices, Placement::checked, &mut meter, &mut |starts, meter| match self
            .window
            .contiguous_len()
        {
            Some(len @ ..=LONGEST_BATCHED) => combining.combine_each(starts, len, meter),
            _ => starts.iter().try_for_each(|&starts| {
                self.window.runs(starts, meter, &mut |run, meter| combining.combine(run, meter))
            }),
        })
    }
}
