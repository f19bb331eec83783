//! The LAPACK calls that JAX emits for the CPU, as the IR's own factorisations and solves.

use plimsoll_ir::op::{BinaryOp, Transposition, TriangularSolve};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Error, Result};
use smallvec::smallvec;

use crate::lower::{Ids, Lowering, exactly, one};
use crate::{Node, Parameters};

impl Lowering {
    /// `routine` is the target's name after `lapack_` and the letter of the type.
    pub(super) fn lapack(
        &mut self,
        routine: &str,
        node: &Node<'_>,
        config: &Parameters,
        operands: &[ValueId],
    ) -> Result<Ids> {
        let letter = |name| config.required::<u32>(name).map(|code| code as u8);
        match routine {
            "potrf_ffi" => self.potrf(letter("uplo")? == b'L', exactly(operands)?),
            "getrf_ffi" => self.push(Op::Lu, operands, &[]),
            "trsm_ffi" => {
                let solve = TriangularSolve {
                    left_side: letter("side")? == b'L',
                    lower: letter("uplo")? == b'L',
                    unit_diagonal: letter("diag")? == b'U',
                    transposition: match letter("trans_x")? {
                        b'N' => Transposition::None,
                        b'T' => Transposition::Transpose,
                        b'C' => Transposition::Adjoint,
                        _ => return Err(Error::invalid("`trans_x` must be N, T or C")),
                    },
                };
                // Older releases pass the scale too.
                let operands = match *operands {
                    [a, b, scale] => [a, self.mul(b, scale)?],
                    _ => exactly(operands)?,
                };
                self.apply(Op::TriangularSolve(solve), &operands).map(one)
            }
            // Before 0.5, the settings and the sizes were operands.
            "potrf" => {
                let [lower, _, _, a] = exactly(operands)?;
                self.potrf(self.setting(lower)? != 0, [a])
            }
            "getrf" => self.push(Op::Lu, &exactly::<4>(operands)?[3..], &[]),
            "trsm" => {
                let [left, lower, transposition, unit, _, _, _, scale, a, b] = exactly(operands)?;
                let solve = TriangularSolve {
                    left_side: self.setting(left)? != 0,
                    lower: self.setting(lower)? != 0,
                    unit_diagonal: self.setting(unit)? != 0,
                    transposition: match self.setting(transposition)? {
                        0 => Transposition::None,
                        1 => Transposition::Transpose,
                        _ => Transposition::Adjoint,
                    },
                };
                let scaled = self.mul(b, scale)?;
                self.apply(Op::TriangularSolve(solve), &[a, scaled]).map(one)
            }
            _ => self.decomposition_call(routine, node, config, operands),
        }
    }

    /// The factor, and a status that is 0 unless the matrix is not positive definite.
    fn potrf(&mut self, lower: bool, a: [ValueId; 1]) -> Result<Ids> {
        let factor = self.apply(Op::Cholesky { lower }, &a)?;
        let (is_nan, rank) = (self.ne(factor, factor)?, self.rank(factor));
        let has_failed = self.reduce(BinaryOp::Or, is_nan, &[rank - 2, rank - 1])?;
        Ok(smallvec![factor, self.convert(has_failed, DType::I32)?])
    }

    fn setting(&self, operand: ValueId) -> Result<i128> {
        let literal = self.builder.module().literal(operand).filter(|x| x.ty().rank() == 0);
        literal
            .and_then(|x| x.integer(0))
            .ok_or_else(|| Error::unsupported("its settings must be constants"))
    }
}
