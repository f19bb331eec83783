//! Round trips through the types that are only stored. Other ops never see a value of one.

use plimsoll_ir::op::{BinaryOp, Direction, Elementwise};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, TensorType};

use super::writer::Writer;

impl Writer<'_> {
    /// Converts a value to such a type, moves it about, and converts it to an ordinary one.
    pub(super) fn through_storage_only(&mut self) -> ValueId {
        let dtypes = Vec::from_iter(DType::ALL.iter().copied().filter(|it| it.is_storage_only()));
        let (x, stored) = (self.any_array(), self.choose.pick(&dtypes));
        // A bitcast would show the sign of a NaN, which backends need not agree on.
        let x = self.without_nan(x);
        let mut x = self.convert(x, stored);
        for _ in 0..self.choose.up_to(2) {
            x = self.move_stored(x, &dtypes);
        }
        let dtype = self.choose.dtype();
        self.convert(x, dtype)
    }

    fn move_stored(&mut self, x: ValueId, dtypes: &[DType]) -> ValueId {
        let ty = self.ty(x);
        let Some(last) = ty.rank().checked_sub(1) else { return x };
        let (axis, scalar) = (self.choose.up_to(last), TensorType::scalar(ty.dtype()));
        let widened = |this: &mut Self, pair: &[ValueId]| {
            [pair[0], pair[1]].map(|x| this.convert(x, scalar.dtype().compute_type()))
        };
        match self.choose.up_to(5) {
            0 => self.apply(Op::Reverse([axis][..].into()), &[x]),
            1 => {
                let other = self.constant(&ty);
                self.apply(Op::Concatenate { axis }, &[x, other])
            }
            2 => {
                let (picks, other) =
                    (self.operand(&ty.with_dtype(DType::Bool)), self.constant(&ty));
                self.apply(Elementwise::Select, &[picks, x, other])
            }
            // Integers have no NaN, so any order of comparing them gives one result.
            3 if ty.dtype().is_integer() => {
                let less = self.region(&[scalar.clone(), scalar.clone()], |this, pair| {
                    let pair = widened(this, pair);
                    vec![this.apply(Direction::Lt, &pair)]
                });
                self.push(Op::Sort { axis }, &[x], &[less])[0]
            }
            4 if ty.dtype().is_integer() => {
                let add = self.region(&[scalar.clone(), scalar.clone()], |this, pair| {
                    let pair = widened(this, pair);
                    let sum = this.apply(BinaryOp::Add, &pair);
                    vec![this.convert(sum, scalar.dtype())]
                });
                let zero = self.splat(&scalar, 0.0);
                self.push(Op::Reduce([axis][..].into()), &[x, zero], &[add])[0]
            }
            _ => {
                let (bits, row) = (ty.dtype().bits(), ty.shape()[last] as u32);
                let fits = |to: &DType| {
                    to.bits() == bits || to.bits() == bits * row || (to.bits() < bits && last < 3)
                };
                let to = self.choose.pick(&Vec::from_iter(dtypes.iter().copied().filter(fits)));
                self.apply(Op::Bitcast(to), &[x])
            }
        }
    }
}
