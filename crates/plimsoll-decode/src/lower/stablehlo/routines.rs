//! The calls of LAPACK's decompositions, which the IR has under the same operands and results.

use plimsoll_ir::op::{Dynamic, DynamicKind, Routine, SingularVectors};
use plimsoll_ir::{Op, ValueId, compatible};
use plimsoll_tensor::{Error, Result, TensorType};

use crate::lower::{Ids, Lowering, exactly};
use crate::{Node, Parameters};

impl Lowering {
    /// `name` is the target's after `lapack_` and the letter of the type.
    pub(super) fn decomposition_call(
        &mut self,
        name: &str,
        node: &Node<'_>,
        config: &Parameters,
        operands: &[ValueId],
    ) -> Result<Ids> {
        // Which of `letters` an option is.
        let choice = |option, letters: &str| {
            let code: u32 = config.required(option)?;
            letters.chars().position(|letter| u32::from(letter) == code).ok_or_else(|| {
                Error::unsupported(format!("`{option}` must be the code of one of {letters}"))
            })
        };
        let is_wanted = |option| choice(option, "NV").map(|place| place == 1);
        let is_lower = || choice("uplo", "UL").map(|place| place == 1);
        let routine = match name {
            "geqrf_ffi" => Routine::Qr,
            "geqp3_ffi" => Routine::PivotedQr,
            "orgqr_ffi" | "ungqr_ffi" => Routine::FormQ,
            "ormqr_ffi" | "unmqr_ffi" => Routine::ApplyQ {
                left: config.required("left")?,
                adjoint: config.required("transpose")?,
            },
            "gesdd_ffi" | "gesvd_ffi" => match choice("mode", "NSA")? {
                0 => return self.singular_values(node, exactly(operands)?),
                1 => Routine::Svd(SingularVectors::Thin),
                _ => Routine::Svd(SingularVectors::Full),
            },
            "syevd_ffi" | "heevd_ffi" => {
                Routine::Eigh { lower: is_lower()?, vectors: is_wanted("mode")? }
            }
            "geev_ffi" => Routine::Eig {
                left: is_wanted("compute_left")?,
                right: is_wanted("compute_right")?,
            },
            "gees_ffi" => choice("sort", "N")
                .and(is_wanted("mode"))
                .map(|vectors| Routine::Schur { vectors })?,
            "gehrd_ffi" => {
                let [a] = exactly(operands)?;
                let range: [usize; 2] = [config.required("low")?, config.required("high")?];
                if range != [1, self.size(a, self.rank(a).saturating_sub(1))?] {
                    return Err(Error::unsupported("`low` and `high` must span the matrix"));
                }
                Routine::Hessenberg
            }
            "sytrd_ffi" | "hetrd_ffi" => Routine::Tridiagonal { lower: is_lower()? },
            "gtsv_ffi" => Routine::TridiagonalSolve,
            _ => return Err(Error::unsupported("this routine of LAPACK is not supported")),
        };
        self.push(Op::Routine(routine), operands, &[])
    }

    /// JAX may declare whole bases for the vectors that it does not ask for. That of a tall matrix
    /// would be far larger than the matrix, so zeros stand in, which take no memory.
    fn singular_values(&mut self, node: &Node<'_>, [a]: [ValueId; 1]) -> Result<Ids> {
        let mut results = self.push(Op::Routine(Routine::Svd(SingularVectors::None)), &[a], &[])?;
        let rows = self.rank(a) - 2;
        for (position, axis) in [(2, rows), (3, rows + 1)] {
            let declared = node.results.get(position).map(|result| result.ty());
            if declared.is_some_and(|ty| !compatible(ty, &self.ty(results[position]))) {
                results[position] = self.square_zeros(a, axis)?;
            }
        }
        Ok(results)
    }

    /// For each matrix of `a`, a square one as large as its `axis`.
    fn square_zeros(&mut self, a: ValueId, axis: usize) -> Result<ValueId> {
        let (mut shape, rows) = (self.shape(a), self.rank(a) - 2);
        let order = shape[axis];
        shape[rows..].fill(order);
        let ty = TensorType::new(self.dtype(a), shape);
        if ty.is_static() {
            return self.full(&ty, 0);
        }
        let mut sizes = self.sizes(a)?;
        let order = sizes[axis];
        sizes[rows..].fill(order);
        let operands = [self.scalar(ty.dtype(), 0)?, self.concatenate(&sizes, 0)?];
        let kind = DynamicKind::Broadcast { axes: Default::default() };
        self.apply(Op::Dynamic(Box::new(Dynamic { kind, results: [ty].into() })), &operands)
    }
}
