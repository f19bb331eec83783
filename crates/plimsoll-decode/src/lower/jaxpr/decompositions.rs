//! The primitives that JAX computes with LAPACK's decompositions, and its sparse product.

use plimsoll_ir::op::{BinaryOp, PadAxis, Routine, SingularVectors};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Dims, Error, Result, TensorType};
use smallvec::smallvec;

use crate::lower::{Ids, Lowering, exactly};
use crate::{Node, Parameter, Parameters, require};

impl Lowering {
    pub(super) fn decomposition(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let given = node.parameters;
        match node.op {
            "qr" => self.qr(given, exactly(operands)?),
            "geqrf" => self.routine(Routine::Qr, operands),
            "geqp3" => self.routine(Routine::PivotedQr, operands),
            "householder_product" => self.routine(Routine::FormQ, operands),
            "ormqr" => {
                let (left, adjoint) = (given.required("left")?, given.required("transpose")?);
                self.routine(Routine::ApplyQ { left, adjoint }, operands)
            }
            "svd" => {
                let vectors = match given.required("compute_uv")? {
                    false => SingularVectors::None,
                    true if given.required("full_matrices")? => SingularVectors::Full,
                    true => SingularVectors::Thin,
                };
                let results = self.checked(Routine::Svd(vectors), operands)?;
                self.require_whole_spectrum(given, results[0])?;
                Ok(results)
            }
            "eigh" => {
                let eigh = Routine::Eigh { lower: given.required("lower")?, vectors: true };
                let results = self.checked(eigh, operands)?;
                self.require_whole_spectrum(given, results[1])?;
                Ok(results)
            }
            "eig" => {
                let left = given.required("compute_left_eigenvectors")?;
                let right = given.required("compute_right_eigenvectors")?;
                let mut results = self.checked(Routine::Eig { left, right }, operands)?;
                if !self.dtype(results[0]).is_complex() {
                    let imaginary = results.remove(1);
                    results[0] = self.apply(BinaryOp::Complex, &[results[0], imaginary])?;
                }
                Ok(results)
            }
            "schur" if given.or_default("sort_eig_vals")? => {
                Err(Error::unsupported("`sort_eig_vals` is not supported, as in JAX"))
            }
            "schur" => {
                let vectors = given.required("compute_schur_vectors")?;
                let results = self.checked(Routine::Schur { vectors }, operands)?;
                Ok(results[..1 + usize::from(vectors)].into())
            }
            "hessenberg" => self.checked(Routine::Hessenberg, operands),
            "tridiagonal" => {
                let routine = Routine::Tridiagonal { lower: given.required("lower")? };
                // Older releases return the status, and test it themselves.
                match node.results.len() {
                    5 => self.routine(routine, operands),
                    _ => self.checked(routine, operands),
                }
            }
            "tridiagonal_solve" if given.or_default("perturb_singular")? => {
                self.routine(Routine::PerturbedTridiagonalSolve, operands)
            }
            "tridiagonal_solve" => self.checked(Routine::TridiagonalSolve, operands),
            _ => self.sparse_product(given, exactly(operands)?),
        }
    }

    fn routine(&mut self, routine: Routine, operands: &[ValueId]) -> Result<Ids> {
        self.push(Op::Routine(routine), operands, &[])
    }

    /// The results that are not spare, with NaN wherever the status tells of a failure. Our kernels
    /// give that anyway, but LAPACK does not, and may be the one to run a printed program.
    fn checked(&mut self, routine: Routine, operands: &[ValueId]) -> Result<Ids> {
        let results = self.routine(routine, operands)?;
        let last = results.len() - 1;
        let has_failed = self.ne(results[last], 0)?;
        let batch = Dims::from_iter(0..self.rank(has_failed));
        let mut kept = Ids::new();
        for position in (0..last).filter(|&position| !routine.is_spare(position, last + 1)) {
            let (result, dtype) = (results[position], self.dtype(results[position]));
            let mut nan = self.scalar(dtype.real_part(), f64::NAN)?;
            if dtype.is_complex() {
                nan = self.apply(BinaryOp::Complex, &[nan, nan])?;
            }
            let has_failed = self.broadcast_like(has_failed, result, &batch)?;
            kept.push(self.formula([has_failed, nan, result], |[it, nan, x]| it.select(nan, x))?);
        }
        Ok(kept)
    }

    fn require_whole_spectrum(&self, given: &Parameters, values: ValueId) -> Result<()> {
        let whole = [0, self.size(values, self.rank(values) - 1)?];
        match given.get("subset_by_index") {
            None | Some(Parameter::None) => Ok(()),
            _ if given.required::<[usize; 2]>("subset_by_index")? == whole => Ok(()),
            _ => Err(Error::unsupported("`subset_by_index` is not supported, as in JAX on a CPU")),
        }
    }

    /// Q and R, and with pivoting the order of the columns.
    fn qr(&mut self, given: &Parameters, [a]: [ValueId; 1]) -> Result<Ids> {
        require!(self.rank(a) >= 2, "{} does not hold matrices", self.ty(a));
        let (mut shape, down, across) = (self.shape(a), self.rank(a) - 2, self.rank(a) - 1);
        let (rows, columns) = (shape[down], shape[across]);
        let (packed, taus, order) = if given.or_default("pivoting")? {
            shape.remove(down);
            let zeros = self.full(&TensorType::new(DType::I32, shape), 0)?;
            let results = self.routine(Routine::PivotedQr, &[a, zeros])?;
            // JAX's order for a matrix with no rows is all zeros.
            let order = if rows == 0 { zeros } else { self.sub(results[1], 1)? };
            (results[0], results[2], Some(order))
        } else {
            let results = self.routine(Routine::Qr, &[a])?;
            (results[0], results[1], None)
        };

        // Q has as many columns as its reflectors are given in, so they are cropped or padded.
        let width = if given.required("full_matrices")? { rows } else { rows.min(columns) };
        let mut padding = vec![PadAxis::default(); across + 1];
        padding[across].high = (width as i64).saturating_sub(columns as i64);
        let zero = self.scalar(self.dtype(a), 0)?;
        let reflectors = self.apply(Op::Pad(padding.into()), &[packed, zero])?;
        let q = self.routine(Routine::FormQ, &[reflectors, taus])?[0];

        let r = self.narrow(packed, down, 0, width)?;
        let shape = self.shape(r);
        let places = [self.iota(DType::I32, &shape, down)?, self.iota(DType::I32, &shape, across)?];
        let r = self.formula([r, places[0], places[1]], |[r, i, j]| i.gt(j).select(0, r))?;
        let mut results: Ids = smallvec![q, r];
        results.extend(order);
        Ok(results)
    }

    /// `bcsr_dot_general`, where JAX too would call its kernel.
    fn sparse_product(
        &mut self,
        given: &Parameters,
        [entries, columns, starts, dense]: [ValueId; 4],
    ) -> Result<Ids> {
        let [[left, right], batch]: [[Dims; 2]; 2] = given.required("dimension_numbers")?;
        let is_plain = (&left[..], &right[..]) == (&[1], &[0])
            && batch.iter().all(|axes| axes.is_empty())
            && self.rank(entries) == 1
            && self.rank(dense) <= 2
            && self.dtype(entries) == self.dtype(dense)
            && self.dtype(entries).bits() >= 32;
        if !is_plain {
            let cause = "only one matrix times a dense one of its type is supported in a jaxpr";
            return Err(Error::unsupported(format!("{cause}: export StableHLO")));
        }
        let columns = self.convert(columns, self.dtype(starts))?;
        self.routine(Routine::CsrProduct, &[entries, starts, columns, dense])
    }
}
