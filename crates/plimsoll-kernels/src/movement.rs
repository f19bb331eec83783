//! Ops that only rearrange elements, and iota.

use get_size2::GetSize;
use plimsoll_ir::op::{PadAxis, SliceAxis};
use plimsoll_tensor::{DType, Result, TensorType};

use crate::bytes::{by_width, view};
use crate::convert::convert;
use crate::dense::OpKernel;
use crate::dense::call::{Call, PIECE};
use crate::dense::walk::{Level, Walk, stride};

/// A reshape or a bitcast.
#[derive(Debug, GetSize)]
pub(crate) struct Reinterpret;

impl OpKernel for Reinterpret {
    fn run(&self, mut call: Call<'_, '_>) -> Result<()> {
        call.meter.copy(call.outputs[0], call.inputs[0])
    }
}

/// A copy from a strided view of the operand.
#[derive(Debug, GetSize)]
pub(crate) struct Rearrange {
    width: usize,
    walk: Walk<2>,
    starts: [usize; 2],
}

impl Rearrange {
    /// `source` gives, for each axis of the result, the operand's offset and step along it.
    fn new(result: &TensorType, source: impl Fn(usize) -> (usize, isize)) -> Self {
        let (shape, axes) = (result.shape(), 0..result.rank());
        let step = |axis| [stride(shape, axis).cast_signed(), source(axis).1];
        Self {
            width: result.dtype().width(),
            starts: [0, axes.clone().map(|axis| source(axis).0).sum()],
            walk: Walk::new(axes.map(|axis| Level { len: shape[axis], steps: step(axis) })),
        }
    }

    pub(crate) fn broadcast(x: &TensorType, axes: &[usize], result: &TensorType) -> Self {
        Self::new(result, |axis| match axes.iter().position(|&target| target == axis) {
            Some(source) if x.shape()[source] != 1 => (0, stride(x.shape(), source).cast_signed()),
            _ => (0, 0),
        })
    }

    pub(crate) fn transpose(x: &TensorType, order: &[usize], result: &TensorType) -> Self {
        Self::new(result, |axis| (0, stride(x.shape(), order[axis]).cast_signed()))
    }

    pub(crate) fn reverse(x: &TensorType, axes: &[usize]) -> Self {
        Self::new(x, |axis| match stride(x.shape(), axis) {
            step if axes.contains(&axis) => ((x.shape()[axis] - 1) * step, -step.cast_signed()),
            step => (0, step.cast_signed()),
        })
    }

    pub(crate) fn slice(x: &TensorType, axes: &[SliceAxis], result: &TensorType) -> Self {
        Self::new(result, |axis| {
            let (slice, step) = (axes[axis], stride(x.shape(), axis));
            (slice.start * step, (slice.stride.min(x.shape()[axis]) * step).cast_signed())
        })
    }
}

impl OpKernel for Rearrange {
    fn run(&self, mut call: Call<'_, '_>) -> Result<()> {
        self.walk.copy(self.width, (call.outputs[0], call.inputs[0]), self.starts, &mut call.meter)
    }
}

/// The padding value everywhere, then the elements that survive cropping.
#[derive(Debug, GetSize)]
pub(crate) struct Pad(Rearrange);

impl Pad {
    pub(crate) fn new(x: &TensorType, padding: &[PadAxis], result: &TensorType) -> Self {
        let mut starts = [0; 2];
        let axes = padding.iter().enumerate().map(|(axis, pad)| {
            let (size, padded) = (x.shape()[axis] as i128, result.shape()[axis] as i128);
            let (low, gap) = (i128::from(pad.low), pad.interior as i128 + 1);
            // Element `i` goes to `low + i · gap`. Those in `first..end` land inside the result.
            let first_from = |place: i128| (place - low + gap - 1).div_euclid(gap).clamp(0, size);
            let (first, end) = (first_from(0), first_from(padded));
            let steps = [stride(result.shape(), axis), stride(x.shape(), axis)];
            if first < end {
                starts[0] += (low + first * gap) as usize * steps[0];
                starts[1] += first as usize * steps[1];
            }
            Level::new((end - first) as usize, [gap.min(padded) as usize * steps[0], steps[1]])
        });
        Self(Rearrange { width: x.dtype().width(), walk: Walk::new(axes), starts })
    }
}

impl OpKernel for Pad {
    fn run(&self, mut call: Call<'_, '_>) -> Result<()> {
        call.meter.fill(call.outputs[0], call.inputs[1])?;
        self.0.run(call)
    }
}

#[derive(Debug, GetSize)]
pub(crate) struct Concatenate {
    /// The number of indices before the axis. Each part gives a contiguous piece of each row.
    rows: usize,
}

impl Concatenate {
    pub(crate) fn new(axis: usize, result: &TensorType) -> Self {
        Self { rows: result.shape()[..axis].iter().product() }
    }
}

impl OpKernel for Concatenate {
    fn run(&self, Call { inputs, outputs, mut meter, .. }: Call<'_, '_>) -> Result<()> {
        let (row_bytes, mut start) = (outputs[0].len() / self.rows, 0);
        for part in inputs.iter().filter(|part| !part.is_empty()) {
            let bytes = part.len() / self.rows;
            let mut rows = outputs[0][start..].chunks_mut(row_bytes);
            if matches!(bytes, 1 | 2 | 4 | 8 | 16) {
                // A copy of a known size is a move, not a call.
                by_width!(bytes, T => for sources in view::<T>(part).chunks(PIECE) {
                    for (source, row) in sources.iter().zip(&mut rows) {
                        row[..source.len()].copy_from_slice(source);
                    }
                    meter.spend(sources.len())?;
                });
            } else {
                for (row, source) in rows.zip(part.chunks_exact(bytes)) {
                    meter.copy(&mut row[..bytes], source)?;
                }
            }
            start += bytes;
        }
        Ok(())
    }
}

/// Counts to `len`, repeating each number, and then repeats that period: `0 0 1 1 2 2 0 0 1 1 2 2`.
#[derive(Debug, GetSize)]
pub(crate) struct Iota {
    dtype: DType,
    len: usize,
    repeats: usize,
}

impl Iota {
    pub(crate) fn new(ty: &TensorType, axis: usize) -> Self {
        Self { dtype: ty.dtype(), len: ty.shape()[axis], repeats: stride(ty.shape(), axis) }
    }
}

impl OpKernel for Iota {
    fn run(&self, Call { outputs, mut meter, .. }: Call<'_, '_>) -> Result<()> {
        const TILE: usize = 256;
        let (width, mut counts, mut numbers) = (self.dtype.width(), [0_i64; TILE], [0_u128; TILE]);
        let (period, rest) = outputs[0].split_at_mut(self.len * self.repeats * width);
        // Counts of 32 bits are made, and converted, several times faster.
        let count_type = if self.len < i32::MAX as usize { DType::I32 } else { DType::I64 };
        for (tile, output) in period.chunks_mut(TILE * self.repeats * width).enumerate() {
            let (first, len) = (tile * TILE, TILE.min(self.len - tile * TILE));
            if count_type == DType::I32 {
                let counts = &mut bytemuck::cast_slice_mut::<_, i32>(&mut counts)[..len];
                counts
                    .iter_mut()
                    .enumerate()
                    .for_each(|(at, count)| *count = first as i32 + at as i32);
            } else {
                counts.iter_mut().enumerate().for_each(|(at, count)| *count = (first + at) as i64);
            }
            let counts = bytemuck::bytes_of(&counts);
            if self.repeats == 1 {
                convert(count_type, counts, self.dtype, output);
                meter.spend(TILE)?;
                continue;
            }
            let numbers = &mut bytemuck::bytes_of_mut(&mut numbers)[..len * width];
            convert(count_type, counts, self.dtype, numbers);
            for (group, number) in
                output.chunks_mut(self.repeats * width).zip(numbers.chunks(width))
            {
                meter.fill(group, number)?;
            }
        }
        rest.chunks_exact_mut(period.len()).try_for_each(|next| meter.copy(next, period))
    }
}
