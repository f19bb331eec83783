//! Complex products, as one real product.
//!
//! A complex tensor is a real one with a last axis of two parts. Multiplying by `a + bi` is then a
//! product with a 2×2 matrix:
//!
//! ```text
//! ┌ re ┐   ┌ a  -b ┐ ┌ x ┐
//! └ im ┘ = └ b   a ┘ └ y ┘
//! ```
//!
//! So the smaller factor is written out as such matrices, and the larger is read where it lies. The
//! product gains one index that it keeps and one that it sums over.

use plimsoll_ir::op::UnaryOp;
use plimsoll_kernels::{Axis, Contraction};
use plimsoll_tensor::{Dims, Result, TensorType};

use super::Lowering;
use super::product::over_axes;
use super::reduction::sum;
use crate::graph::{ProductTask, View, Work};

/// With fewer multiplications than this, the general kernel is done before the matrices are written.
const FEWEST_MULTIPLICATIONS: usize = 512;
/// A factor as small as a quantum gate would leave most of a product's vectors empty. A fused loop
/// fills them along the other factor.
const LARGEST_TINY_FACTOR: usize = 16;

impl Lowering<'_, '_> {
    /// As [`contract`](Self::contract), if that is worth while, which it says.
    pub(super) fn contract_complex(
        &mut self,
        axes: Vec<Axis>,
        tensors: [&View; 3],
    ) -> Result<bool> {
        let work = axes.iter().fold(1, |work: usize, axis| work.saturating_mul(axis.size));
        if work < FEWEST_MULTIPLICATIONS {
            return Ok(false);
        }
        let complex = over_axes(axes, tensors);
        let smaller = usize::from(complex.factors[1].distinct() < complex.factors[0].distinct());
        let is_tiny = complex.factors[smaller].distinct() <= LARGEST_TINY_FACTOR;
        if is_tiny && sum(complex.result.dtype()).is_some() {
            self.multiply_and_reduce(&complex);
            return Ok(true);
        }
        self.as_real_product(&complex, smaller, Contraction::suits_product)
    }

    /// The same for a convolution, whose weights are the second factor. It is they that are written
    /// out, since the input's windows overlap.
    pub(super) fn convolve_complex(&mut self, axes: Vec<Axis>, tensors: [&View; 3]) -> Result<()> {
        self.as_real_product(&over_axes(axes, tensors), 1, |_| true).map(drop)
    }

    /// Writes out the factor `smaller`, and emits the real product, if that `suits`.
    fn as_real_product(
        &mut self,
        complex: &ProductTask,
        smaller: usize,
        suits: fn(&Contraction) -> bool,
    ) -> Result<bool> {
        let (small, large) = (&complex.factors[smaller], &complex.factors[1 - smaller]);

        // The matrices' axes are the part that is made, the small factor's own, and the part that is
        // read. So the two axes that are summed over can be neighbours, as in the large factor.
        let own: Dims =
            small.layout.order().into_iter().filter(|&axis| small.stride(axis) != 0).collect();
        let entries = small.transpose(&own);
        let real = entries.ty.with_dtype(small.dtype().real_part());
        let shape = [&[2], entries.shape(), &[2]].concat();
        let matrices = self.temporary(TensorType::new(real.dtype(), shape));
        let (last, inner) = (own.len() + 1, (1..=own.len()).collect::<Dims>());
        let spread = matrices.transpose(&inner).broadcast(small.shape(), &own);
        let mut axes: Vec<_> = (0..small.ty.rank())
            .map(|axis| Axis {
                size: small.shape()[axis],
                strides: [
                    spread.stride(axis),
                    2 * large.stride(axis),
                    2 * complex.result.stride(axis),
                ],
            })
            .collect();
        axes.push(Axis { size: 2, strides: [matrices.stride(0), 0, 1] });
        axes.push(Axis { size: 2, strides: [matrices.stride(last), 1, 0] });
        let product =
            over_axes(axes, [&matrices, &first_part(large), &first_part(&complex.result)]);
        if !suits(&product.contraction()) {
            return Ok(false);
        }

        let a = self.elementwise(UnaryOp::Real.into(), std::slice::from_ref(&entries), &real)?;
        let b = self.elementwise(UnaryOp::Imag.into(), &[entries], &real)?;
        let minus_b = self.elementwise(UnaryOp::Negate.into(), std::slice::from_ref(&b), &real)?;
        for (made, read, entry) in [(0, 0, &a), (0, 1, &minus_b), (1, 0, &b), (1, 1, &a)] {
            let place = matrices.clone().along(0, made, 1, 1).along(last, read, 1, 1);
            self.transfer(entry, &place.transpose(&inner));
        }
        self.emit(Work::Product(Box::new(product)));
        Ok(true)
    }
}

/// The real part of the first element, in the complex tensor's own buffer.
fn first_part(complex: &View) -> View {
    let mut part = complex.with_axes([]);
    part.ty = part.ty.with_dtype(complex.dtype().real_part());
    part.layout.offset *= 2;
    part
}
