//! Arithmetic on the element types that are only stored.
//!
//! The IR lets a program move such elements and convert them, and nothing else. So any other op is
//! written as it is computed: its operands are widened, and its result is rounded or wrapped back.
//!
//! ```text
//! add(a, b) on i4   becomes   convert<i4>(add(convert<i8>(a), convert<i8>(b)))
//! ```

use plimsoll_ir::op::{BinaryOp, DynamicKind, Elementwise, UnaryOp};
use plimsoll_ir::{Op, RegionId, ValueId};
use plimsoll_tensor::{DType, Error, Result};

use super::{Ids, Lowering};

impl Lowering {
    /// Whether `op` would compute with a storage-only type.
    pub(super) fn needs_widening(&self, op: &Op, operands: &[ValueId]) -> bool {
        let is_computed_with = |(position, &operand): (usize, &ValueId)| {
            self.builder.ty(operand).dtype().is_storage_only()
                && !op.only_moves(position, operands.len())
        };
        operands.iter().enumerate().any(is_computed_with)
            || stated_dtype(op).is_some_and(DType::is_storage_only)
    }

    #[cold]
    pub(super) fn push_widened(
        &mut self,
        mut op: Op,
        operands: &[ValueId],
        regions: &[RegionId],
    ) -> Result<Ids> {
        let first = operands.first().map(|&x| self.dtype(x));
        let stored = match (stated_dtype(&op), &op) {
            (Some(dtype), _) => Some(dtype),
            (_, Op::Elementwise(Elementwise::Compare(_)))
            | (_, Op::Elementwise(Elementwise::Unary(UnaryOp::IsFinite))) => None,
            (_, Op::Elementwise(Elementwise::Binary(BinaryOp::NextAfter | BinaryOp::Complex))) => {
                return Err(unsupported(&op, first));
            }
            (_, Op::Elementwise(_) | Op::TopK { .. }) => first,
            // Only their indices need widening.
            _ if op.only_moves(0, operands.len()) => None,
            _ => return Err(unsupported(&op, first)),
        };
        let stored = stored.filter(|dtype| dtype.is_storage_only());

        let mut wide = Ids::from_slice(operands);
        for (position, x) in wide.iter_mut().enumerate() {
            if self.dtype(*x).is_storage_only() && !op.only_moves(position, operands.len()) {
                let dtype = as_extended(&op, self.dtype(*x));
                *x = self.convert(*x, dtype).and_then(|x| self.convert(x, dtype.compute_type()))?;
            }
        }
        if let Some(stored) = stored {
            restate_dtype(&mut op, stored.compute_type());
        }
        let counts_zeros = op == UnaryOp::CountLeadingZeros.into();
        let mut results = self.push(op, &wide, regions)?;
        if let Some(stored) = stored {
            if counts_zeros {
                results[0] = self.sub(results[0], (u8::BITS - stored.bits()) as usize)?;
            }
            results[0] = self.convert(results[0], stored)?;
        }
        Ok(results)
    }
}

fn unsupported(op: &Op, dtype: Option<DType>) -> Error {
    let name = dtype.map_or("this type", DType::name);
    Error::unsupported(format!("{} of {name} is not supported: convert it first", op.name()))
}

/// The type that an integer is read as before it is widened. The ops that look at the top bits
/// say themselves whether zeros or the sign come in from above.
fn as_extended(op: &Op, dtype: DType) -> DType {
    use Elementwise::{Binary, Unary};
    let is_signed = match op {
        Op::Elementwise(Binary(BinaryOp::ShiftRightArithmetic)) => true,
        Op::Elementwise(Binary(BinaryOp::ShiftRightLogical))
        | Op::Elementwise(Unary(UnaryOp::Popcount | UnaryOp::CountLeadingZeros)) => false,
        _ => return dtype,
    };
    let is_twin = |twin: &DType| {
        twin.is_integer() && twin.bits() == dtype.bits() && twin.is_signed() == is_signed
    };
    DType::ALL.iter().copied().find(is_twin).filter(|_| dtype.is_integer()).unwrap_or(dtype)
}

/// The element type of the first result, for the ops that compute one and state it themselves.
fn stated_dtype(op: &Op) -> Option<DType> {
    match op {
        Op::Iota { ty, .. } => Some(ty.dtype()),
        Op::DotGeneral(dot) => Some(dot.dtype),
        Op::Convolution(convolution) => Some(convolution.dtype),
        Op::Dynamic(op) => match op.kind {
            DynamicKind::Iota { .. } | DynamicKind::Convolution(_) | DynamicKind::TopK => {
                op.results.first().map(|ty| ty.dtype())
            }
            _ => None,
        },
        _ => None,
    }
}

fn restate_dtype(op: &mut Op, dtype: DType) {
    match op {
        Op::Iota { ty, .. } => **ty = ty.with_dtype(dtype),
        Op::DotGeneral(dot) => dot.dtype = dtype,
        Op::Convolution(convolution) => convolution.dtype = dtype,
        Op::Dynamic(op) => {
            op.results[0] = op.results[0].with_dtype(dtype);
            if let DynamicKind::Convolution(convolution) = &mut op.kind {
                convolution.dtype = dtype;
            }
        }
        _ => {}
    }
}
