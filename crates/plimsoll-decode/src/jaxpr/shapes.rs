//! What the declared result of an equation says of its operands' shapes. This helps to choose among
//! variables that were printed under one name.

use plimsoll_ir::op::free_axes;
use plimsoll_tensor::{Dims, TensorType};

use super::syntax::Equation;

/// Whether the operand at `position` could have the shape of `ty`. When in doubt, it could.
pub(super) fn could_be_operand(equation: &Equation, position: usize, ty: &TensorType) -> bool {
    fits(equation, position, ty).unwrap_or(true)
}

/// `None` if there is no rule for the primitive, or its parameters cannot be read.
fn fits(equation: &Equation, position: usize, ty: &TensorType) -> Option<bool> {
    // The parameters of an equation on keys leave out the axis of their words.
    let result = &equation.binders.first().filter(|binder| binder.key.is_none())?.ty;
    let (given, shape) = (&equation.parameters, ty.shape());
    let has_sizes = |axes: &[usize], sizes: &[usize]| {
        axes.iter().map(|&axis| shape.get(axis)).eq(sizes.iter().map(Some))
    };
    Some(match &*equation.primitive {
        "reshape" | "squeeze" => ty.elements() == result.elements(),
        "transpose" => {
            let permutation: Dims = given.required("permutation").ok()?;
            ty.rank() == result.rank() && has_sizes(&permutation, result.shape())
        }
        "broadcast_in_dim" => {
            let axes: Dims = given.or_default("broadcast_dimensions").ok()?;
            let stretches = |(&size, &axis)| size == 1 || result.shape().get(axis) == Some(&size);
            axes.len() == ty.rank() && shape.iter().zip::<&[usize]>(&axes).all(stretches)
        }
        "reduce_sum" | "reduce_prod" | "reduce_max" | "reduce_min" | "reduce_and" | "reduce_or"
        | "reduce_xor" | "argmax" | "argmin" => {
            let axes: Dims = given.required("axes").ok()?;
            ty.rank() == result.rank() + axes.len()
                && has_sizes(&free_axes(ty.rank(), &[&axes]), result.shape())
        }
        "slice" | "concatenate" => ty.rank() == result.rank(),
        "dot_general" => {
            // The result has the batch axes, the left operand's free axes, and then the right
            // one's.
            let [contracting, batch]: [[Dims; 2]; 2] = given.required("dimension_numbers").ok()?;
            let (contracting, batch) = (contracting.get(position)?, batch.get(position)?);
            let free = free_axes(ty.rank(), &[contracting, batch]);
            let (batch_sizes, rest) = result.shape().split_at_checked(batch.len())?;
            let free_sizes: Dims = free.iter().map(|&axis| shape[axis]).collect();
            contracting.iter().all(|&axis| axis < ty.rank())
                && has_sizes(batch, batch_sizes)
                && if position == 0 {
                    rest.starts_with(&free_sizes)
                } else {
                    rest.ends_with(&free_sizes)
                }
        }
        _ => return None,
    })
}
