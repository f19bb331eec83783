//! Ops on each element by itself.

use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise, UnaryOp};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::DType;

use super::writer::Writer;

pub(super) const DIRECTIONS: &[Direction] =
    &[Direction::Lt, Direction::Gt, Direction::Eq, Direction::Ne, Direction::Le, Direction::Ge];

/// Every elementwise op but `select`, whose operands are not all of one type.
pub fn elementwise_ops() -> Vec<Elementwise> {
    let mut ops = Vec::from_iter(UnaryOp::ALL.iter().map(|&op| op.into()));
    ops.extend(BinaryOp::ALL.iter().map(|&op| Elementwise::from(op)));
    ops.extend(DType::ALL.iter().map(|&to| Elementwise::Convert(to)));
    for &direction in DIRECTIONS {
        let comparisons = [false, true].map(|total_order| Comparison { direction, total_order });
        ops.extend(comparisons.map(Elementwise::Compare));
    }
    ops.extend([
        Elementwise::Clamp,
        Elementwise::ReducePrecision { exponent_bits: 8, mantissa_bits: 3 },
    ]);
    ops
}

/// Whether every correct implementation of `op` gives the same bits.
pub fn is_exact(op: Elementwise, dtype: DType) -> bool {
    use BinaryOp as B;
    use UnaryOp as U;
    match op {
        Elementwise::Unary(U::Negate | U::Real | U::Imag)
        | Elementwise::Binary(B::Add | B::Subtract) => true,
        _ if dtype.is_complex() => false,
        _ if !dtype.is_float() => true,
        Elementwise::Unary(op) => matches!(
            op,
            U::Abs
                | U::Sign
                | U::Ceil
                | U::Floor
                | U::RoundHalfAway
                | U::RoundHalfEven
                | U::IsFinite
                | U::Sqrt
        ),
        Elementwise::Binary(op) => !matches!(op, B::Power | B::Atan2 | B::Zeta | B::Polygamma),
        _ => true,
    }
}

impl Writer<'_> {
    pub(super) fn elementwise(&mut self) -> ValueId {
        let x = self.any();
        let ty = self.ty(x);
        let or_scalar = |this: &mut Self, dtype| {
            let shape = if this.choose.one_in(3) { &[] } else { ty.shape() };
            this.operand(&ty.with_shape(shape).with_dtype(dtype))
        };
        match self.choose.up_to(15) {
            0..7 => {
                let y = self.operand(&ty);
                let op = self.binary_op(ty.dtype());
                let operands = if self.choose.one_in(2) { [y, x] } else { [x, y] };
                self.apply(op, &operands)
            }
            7..10 => {
                let ops = self.allowed(UnaryOp::ALL, ty.dtype());
                let op = self.choose.pick(&ops);
                self.apply(op, &[x])
            }
            10 => self.comparison(x),
            11 => {
                let (predicate, y) = (or_scalar(self, DType::Bool), self.operand(&ty));
                self.apply(Elementwise::Select, &[predicate, x, y])
            }
            12 => {
                let [low, high] = [(); 2].map(|()| or_scalar(self, ty.dtype()));
                self.apply(Elementwise::Clamp, &[low, x, high])
            }
            13 if ty.dtype().is_float() && self.choose.one_in(2) => {
                let exponent_bits = self.choose.between(1, 12) as u32;
                let mantissa_bits = self.choose.between(1, 24) as u32;
                self.apply(Elementwise::ReducePrecision { exponent_bits, mantissa_bits }, &[x])
            }
            13 if ty.dtype().is_integer() || ty.dtype().is_float() => self.bitcast(x),
            _ => {
                let dtype = self.choose.dtype();
                self.apply(Elementwise::Convert(dtype), &[x])
            }
        }
    }

    /// Any op on two values of `dtype`, but most often arithmetic.
    fn binary_op(&mut self, dtype: DType) -> BinaryOp {
        use BinaryOp::{Add, Divide, Maximum, Multiply, Subtract};
        let usual = &[Add, Multiply, Subtract, Divide, Maximum];
        let ops = if self.choose.one_in(2) { BinaryOp::ALL } else { usual };
        let ops = self.allowed(ops, dtype);
        self.choose.pick(&ops)
    }

    fn allowed<T: Copy + Into<Elementwise>>(&self, ops: &[T], dtype: DType) -> Vec<T> {
        let is_allowed = |op: Elementwise| {
            op.result_dtype(dtype).is_ok() && (!self.recipe.is_order_free || is_exact(op, dtype))
        };
        ops.iter().copied().filter(|&op| is_allowed(op.into())).collect()
    }

    fn comparison(&mut self, x: ValueId) -> ValueId {
        let ty = self.ty(x);
        let mut operands = [x, self.operand(&ty)];
        let total_order = ty.dtype().is_float() && self.choose.one_in(4);
        if total_order {
            operands = operands.map(|operand| self.without_nan(operand));
        }
        let direction = self.choose.pick(DIRECTIONS);
        self.apply(Elementwise::Compare(Comparison { direction, total_order }), &operands)
    }

    fn bitcast(&mut self, x: ValueId) -> ValueId {
        let ty = self.ty(x);
        let (width, last) = (ty.dtype().width(), ty.shape().last().copied());
        let is_possible = |to: &DType| {
            let divides = to.width() == width || (to.width() < width && ty.rank() < 4);
            (to.is_integer() || to.is_float())
                && !to.is_storage_only()
                && (divides || (to.width() > width && last == Some(to.width() / width)))
        };
        let to = self.choose.pick(&Vec::from_iter(DType::ALL.iter().copied().filter(is_possible)));
        let x = self.without_nan(x);
        self.apply(Op::Bitcast(to), &[x])
    }
}
