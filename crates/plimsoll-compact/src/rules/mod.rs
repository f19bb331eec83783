//! Local rewrites that are exact for every input: NaN, infinity, signed zero and overflow included.
//!
//! A rule sees operands that are already as simple as they get, so it looks only one op back.

mod algebra;
mod layout;
mod lookup;

use plimsoll_ir::op::Literal;
use plimsoll_ir::{Module, Op, ValueId};
use plimsoll_tensor::{DType, DYNAMIC, TensorType};

/// What to compute instead.
pub(crate) enum Replacement {
    Value(ValueId),
    Constant(Literal),
    Apply(Op, Vec<Replacement>),
}

impl Replacement {
    pub(crate) fn apply(op: Op, operands: &[ValueId]) -> Self {
        Self::Apply(op, operands.iter().copied().map(Self::Value).collect())
    }

    fn splat(ty: TensorType, element: &[u8]) -> Option<Self> {
        Literal::splat(ty, element).ok().map(Self::Constant)
    }
}

/// A well-typed use of an op that has one result, no region and no effect.
pub(crate) struct Site<'a> {
    pub(crate) module: &'a Module,
    pub(crate) operands: &'a [ValueId],
    /// The result's type.
    pub(crate) ty: &'a TensorType,
    /// Whether the op is in a combiner or a comparator.
    pub(crate) is_scalar_region: bool,
}

impl Site<'_> {
    /// The op that computes `value` from one static operand, and that operand.
    fn unary_producer(&self, value: ValueId) -> Option<(&Op, ValueId)> {
        let node = self.module.producer(value)?;
        let &[operand] = node.operands() else { return None };
        self.module.ty(operand).is_static().then_some((node.op(), operand))
    }

    /// The one element that `value` repeats.
    fn splat(&self, value: ValueId) -> Option<&[u8]> {
        self.module.literal(value)?.splat_element()
    }
}

pub(crate) fn simplify(op: &Op, site: &Site<'_>) -> Option<Replacement> {
    let &Site { module, operands, ty, .. } = site;
    if let Op::DimensionSize { axis } = op {
        let size = Some(module.ty(operands[0]).shape()[*axis]).filter(|&size| size != DYNAMIC)?;
        return Replacement::splat(
            TensorType::scalar(DType::I32),
            &i32::try_from(size).ok()?.to_le_bytes(),
        );
    }
    // An op on symbolic shapes has constraints that are yet to be checked, so it must stay.
    let is_static = operands.iter().all(|&operand| module.ty(operand).is_static());
    match op {
        _ if !is_static => None,
        Op::Dynamic(_) => None,
        _ if ty.elements() == 0 => Replacement::splat(ty.clone(), &[0; 16][..ty.dtype().width()]),
        Op::Elementwise(op) => algebra::simplify(*op, site),
        Op::Gather(_) | Op::DynamicSlice(_) => {
            layout::simplify(op, site).or_else(|| lookup::before_widening(op, site))
        }
        _ => layout::simplify(op, site),
    }
}
