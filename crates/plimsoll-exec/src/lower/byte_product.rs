//! Products of 8-bit integers, by the `f32` kernels, exactly.
//!
//! An `f32` holds every integer up to 2²⁴, and a product of two `i8` is at most 2¹⁴. So any 1024 of
//! them can be summed in `f32`, in any order, with no rounding. A deeper sum is cut into pieces of
//! that depth, which are added as integers.

use plimsoll_kernels::Contraction;
use plimsoll_tensor::{DType, Dims, Result};

use super::Lowering;
use crate::graph::{ProductTask, View, Work};

/// The largest sum that an `f32` is sure to hold exactly.
const EXACT_UP_TO: usize = 1 << f32::MANTISSA_DIGITS;
/// With fewer multiplications than this, one fused loop is done before the two tasks here.
const FEWEST_MULTIPLICATIONS: usize = 4096;
/// Each piece is a task, with a result of its own.
const MOST_PIECES: usize = 64;

impl Lowering<'_, '_> {
    /// Says whether it emitted the product, which it does only for large ones of bytes.
    pub(super) fn contract_bytes(&mut self, product: &ProductTask) -> Result<bool> {
        let ProductTask { factors, result, .. } = product;
        let largest_term = match (factors[0].dtype(), result.dtype()) {
            (DType::I8, DType::I32) => 128 * 128,
            (DType::U8, DType::I32) => 255 * 255,
            _ => return Ok(false),
        };
        let shape = result.shape();
        let (summed, kept): (Dims, Dims) = (0..shape.len()).partition(|&at| result.stride(at) == 0);
        let Some(&cut) = summed.iter().max_by_key(|&&axis| shape[axis]) else { return Ok(false) };
        let depth = summed.iter().fold(1, |depth: usize, &axis| depth.saturating_mul(shape[axis]));
        let piece = EXACT_UP_TO / largest_term / (depth / shape[cut]);
        let target = result.transpose(&kept);
        let is_large = depth.saturating_mul(target.ty.elements()) >= FEWEST_MULTIPLICATIONS;
        let in_floats = Contraction { dtypes: [DType::F32; 3], ..product.contraction() };
        if !is_large || shape[cut] > piece * MOST_PIECES || !in_floats.suits_product() {
            return Ok(false);
        }

        // The kernel for a matrix times a few vectors widens only the matrix.
        let mut factors = factors.clone();
        let smaller = usize::from(factors[1].distinct() < factors[0].distinct());
        if factors[smaller].distinct() <= depth.saturating_mul(3) {
            factors[smaller] = self.convert(&factors[smaller], DType::F32)?;
        }
        let mut total: Option<View> = None;
        for start in (0..shape[cut]).step_by(piece) {
            let len = piece.min(shape[cut] - start);
            let factors = factors.clone().map(|factor| factor.along(cut, start, len, 1));
            let sums =
                self.ordered_temporary(target.ty.with_dtype(DType::F32), &target.layout.order());
            let result = sums.broadcast(factors[0].shape(), &kept);
            self.emit(Work::Product(Box::new(ProductTask::new(factors, result))));
            let sums = self.convert(&sums, DType::I32)?;
            total = Some(match total {
                Some(total) => {
                    let total = self.stored(total);
                    self.add(&total, &sums)?
                }
                None => sums,
            });
        }
        self.transfer(&total.expect("an axis has an element"), &target);
        Ok(true)
    }

    /// `view`, which fills its buffer, behind a copy that fusion does not cross and coalescing then
    /// removes. Otherwise one last loop would add all the pieces, and they would all be kept for it.
    fn stored(&mut self, view: View) -> View {
        let copy = self.temporary(view.ty.clone());
        self.emit(Work::Copy { from: self.graph.whole(view.buffer), to: copy.elements() });
        View { buffer: copy.buffer, ..view }
    }
}
