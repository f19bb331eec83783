//! LAPACK's decompositions, and the sparse product.

use plimsoll_ir::op::{Routine, SingularVectors};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, TensorType};

use super::linear::INEXACT;
use super::writer::Writer;

impl Writer<'_> {
    pub(super) fn routine(&mut self) -> Vec<ValueId> {
        let dtype = self.choose.pick(INEXACT);
        let [batch, m, n] = [2, 9, 5].map(|most| 1 + self.choose.up_to(most));
        let [first, second] = [(); 2].map(|()| self.choose.one_in(2));
        let stack = |shape: &[usize]| TensorType::new(dtype, [&[batch], shape].concat());
        let (any, square, taus) = (stack(&[m, n]), stack(&[m, m]), stack(&[m.min(n)]));
        let system = vec![stack(&[m]), stack(&[m]), stack(&[m]), any.clone()];
        let (routine, operands) = match self.choose.up_to(12) {
            0 => (Routine::Qr, vec![any]),
            1 => (Routine::PivotedQr, vec![any, stack(&[n]).with_dtype(DType::I32)]),
            2 => (Routine::FormQ, vec![stack(&[m.max(n), m.min(n)]), taus]),
            3 => (Routine::ApplyQ { left: first, adjoint: second }, vec![any, taus, square]),
            4 => {
                use SingularVectors::{Full, None, Thin};
                (Routine::Svd(self.choose.pick(&[None, Thin, Full])), vec![any])
            }
            5 => (Routine::Eigh { lower: first, vectors: second }, vec![square]),
            6 => (Routine::Eig { left: first, right: second }, vec![square]),
            7 => (Routine::Schur { vectors: first }, vec![square]),
            8 => (Routine::Hessenberg, vec![square]),
            9 => (Routine::Tridiagonal { lower: first }, vec![square]),
            10 => (Routine::TridiagonalSolve, system),
            11 => (Routine::PerturbedTridiagonalSolve, system),
            _ => {
                let index = if first { DType::I32 } else { DType::I64 };
                let dtype = if second { dtype } else { index };
                let lists = [(dtype, 7), (index, m + 1), (index, 7)];
                let lists = lists.map(|(dtype, len)| TensorType::new(dtype, [len]));
                (Routine::CsrProduct, [&lists[..], &[TensorType::new(dtype, [m, n])]].concat())
            }
        };
        let operands = Vec::from_iter(operands.iter().map(|ty| self.operand(ty)));
        self.push(Op::Routine(routine), &operands, &[])
    }
}
