//! Moving stored elements into row-major, little-endian ones, without the heap.

use std::io::Read;

use super::cast::cast;
use super::entry::Stored;
use crate::{DType, Dims, Error, Result, regroup};

/// The stack buffer through which elements pass when they move or change type.
const CHUNK_BYTES: usize = 16 << 10;

/// Fills `target` with elements of type `dtype`, from stored ones that `source` yields.
pub(super) fn transfer(
    source: &mut dyn Read,
    stored: &Stored,
    dtype: DType,
    target: &mut [u8],
) -> Result<()> {
    let from = if stored.holds(dtype) { dtype } else { stored.ty.dtype() };
    if stored.is_opaque && from != dtype {
        let message = format!("cannot cast to {dtype}: the file does not say what type it holds");
        return Err(Error::invalid(message));
    }
    if from == dtype && !stored.column_major && !stored.is_packed {
        source.read_exact(target)?;
        normalize(stored, target);
        return Ok(());
    }
    let mut left = target.len() / dtype.width();
    let mut order = stored.column_major.then(|| ColumnMajor::new(stored.ty.shape()));
    let (mut chunk, mut next) = ([0; CHUNK_BYTES], 0);
    while left > 0 {
        let count = left.min(CHUNK_BYTES / from.width());
        let chunk = &mut chunk[..count * from.width()];
        if stored.is_packed {
            let packed = &mut [0; CHUNK_BYTES / 2][..(count * from.bits() as usize).div_ceil(8)];
            source.read_exact(packed)?;
            regroup(8, packed, from.bits(), chunk);
        } else {
            source.read_exact(chunk)?;
        }
        normalize(stored, chunk);
        for element in chunk.chunks_exact(from.width()) {
            let slot = &mut target[next * dtype.width()..][..dtype.width()];
            if from == dtype {
                slot.copy_from_slice(element);
            } else {
                cast(from, element, dtype, slot)?;
            }
            next = order.as_mut().map_or(next + 1, |order| order.after(next));
        }
        left -= count;
    }
    Ok(())
}

/// Makes elements little-endian, and booleans 0 or 1.
fn normalize(stored: &Stored, bytes: &mut [u8]) {
    if stored.big_endian {
        bytes.chunks_exact_mut(stored.ty.dtype().real_part().width()).for_each(<[u8]>::reverse);
    }
    if stored.ty.dtype() == DType::Bool {
        bytes.iter_mut().for_each(|byte| *byte = (*byte != 0).into());
    }
}

/// Walks a shape with its first axis fastest, as Fortran order stores it. For the shape `[2, 3]`
/// it visits the row-major positions 0, 3, 1, 4, 2, 5.
struct ColumnMajor<'a> {
    shape: &'a [usize],
    strides: Dims,
    index: Dims,
}

impl<'a> ColumnMajor<'a> {
    fn new(shape: &'a [usize]) -> Self {
        let strides = (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect();
        Self { shape, strides, index: Dims::from_elem(0, shape.len()) }
    }

    /// The row-major position of the element that follows the one at `position`.
    fn after(&mut self, mut position: usize) -> usize {
        for ((index, &size), &stride) in self.index.iter_mut().zip(self.shape).zip(&self.strides) {
            if *index + 1 < size {
                *index += 1;
                return position + stride;
            }
            position -= std::mem::take(index) * stride;
        }
        position
    }
}
