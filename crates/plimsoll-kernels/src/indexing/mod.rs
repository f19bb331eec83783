//! Ops that read or write windows at indices known only when they run.

mod gather;
mod scatter;
mod windows;

use get_size2::GetSize;
use plimsoll_tensor::{DType, Result, TensorType};

pub(crate) use self::gather::Gather;
pub(crate) use self::scatter::Scatter;
use crate::bytes::view;
use crate::dense::OpKernel;
use crate::dense::call::Call;
use crate::dense::walk::{Level, Walk, stride};
use crate::number::{Number, by_dtype};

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
        let placements = self.placements.iter().zip(&inputs[1..]);
        for (placement, index) in placements.filter(|(placement, _)| placement.last_start > 0) {
            starts[self.operand_side] += placement.clamped(read_index(self.index_dtype, index, 0));
        }
        self.walk.copy(self.width, (outputs[0], inputs[0]), starts, &mut meter)
    }
}
