//! Types of LAPACK's routines, and of the sparse product.

use plimsoll_tensor::{DType, DYNAMIC, Result, TensorType};
use smallvec::smallvec;

use super::linear::matrices;
use super::{Types, compatible, exactly, require, resize, same_dims, same_size};
use crate::op::{Routine, SingularVectors};

/// The element types that LAPACK has.
const TYPES: [DType; 4] = [DType::F32, DType::F64, DType::C64, DType::C128];

pub(super) fn routine(routine: Routine, operands: &[&TensorType]) -> Result<Types> {
    let a = match routine {
        Routine::CsrProduct => return Ok(smallvec![csr_product(exactly(operands)?)?]),
        Routine::PivotedQr | Routine::FormQ => exactly::<2>(operands)?[0],
        Routine::ApplyQ { .. } => exactly::<3>(operands)?[0],
        Routine::TridiagonalSolve | Routine::PerturbedTridiagonalSolve => {
            exactly::<4>(operands)?[3]
        }
        _ => exactly::<1>(operands)?[0],
    };
    let ((batch, rows, columns), dtype) = (matrices(a)?, a.dtype());
    require!(TYPES.contains(&dtype), "LAPACK has no routines for {dtype}");
    let stack = |dtype, shape: &[usize]| TensorType::new(dtype, [batch, shape].concat());
    let (real, status) = (dtype.real_part(), stack(DType::I32, &[]));
    let least = if rows.max(columns) == DYNAMIC { DYNAMIC } else { rows.min(columns) };
    let order = || {
        require!(same_size(rows, columns).is_some(), "{a} is not square");
        Ok(rows.min(columns))
    };
    let off_diagonal = || resize(order()?, |order| order.saturating_sub(1) as i128);
    let eigenvalues = || {
        let parts = if dtype.is_complex() { 1 } else { 2 };
        order().map(|order| std::iter::repeat_n(stack(dtype, &[order]), parts))
    };
    Ok(match routine {
        Routine::Qr => smallvec![a.clone(), stack(dtype, &[least])],
        Routine::PivotedQr => {
            let (given, order) = (operands[1], stack(DType::I32, &[columns]));
            require!(compatible(given, &order), "{given} is not an i32 for each column of {a}");
            smallvec![a.clone(), order, stack(dtype, &[least])]
        }
        Routine::FormQ => {
            check_reflectors(a, operands[1])?;
            require!(columns == DYNAMIC || columns <= rows, "{a} has more columns than rows");
            smallvec![a.clone()]
        }
        Routine::ApplyQ { left, .. } => {
            check_reflectors(a, operands[1])?;
            let (c, shape) = (operands[2], if left { [rows, DYNAMIC] } else { [DYNAMIC, rows] });
            require!(compatible(c, &stack(dtype, &shape)), "the reflectors of {a} do not fit {c}");
            smallvec![c.clone()]
        }
        Routine::Svd(vectors) => {
            let [left, right] =
                if vectors == SingularVectors::Full { [rows, columns] } else { [least; 2] };
            let [u, v] = [[rows, left], [right, columns]].map(|shape| stack(dtype, &shape));
            smallvec![a.clone(), stack(real, &[least]), u, v, status]
        }
        Routine::Eigh { .. } => smallvec![a.clone(), stack(real, &[order()?]), status],
        Routine::Eig { .. } => {
            let vectors = a.with_dtype(real.complex().unwrap_or(dtype));
            eigenvalues()?.chain([vectors.clone(), vectors, status]).collect()
        }
        Routine::Schur { .. } => {
            let matrices = [a.clone(), a.clone()].into_iter();
            matrices.chain(eigenvalues()?).chain([status.clone(), status]).collect()
        }
        Routine::Hessenberg => smallvec![a.clone(), stack(dtype, &[off_diagonal()?]), status],
        Routine::Tridiagonal { .. } => {
            let (diagonal, beside) = (stack(real, &[order()?]), stack(real, &[off_diagonal()?]));
            smallvec![a.clone(), diagonal, beside.clone(), beside.with_dtype(dtype), status]
        }
        Routine::TridiagonalSolve | Routine::PerturbedTridiagonalSolve => {
            for given in &operands[..3] {
                let is_matched = compatible(given, &stack(dtype, &[rows]));
                require!(is_matched, "{given} is not a diagonal of a system with the sides {a}");
            }
            match routine {
                Routine::TridiagonalSolve => {
                    operands.iter().copied().cloned().chain([status]).collect()
                }
                _ => smallvec![a.clone()],
            }
        }
        Routine::CsrProduct => unreachable!("it has returned"),
    })
}

fn check_reflectors(a: &TensorType, taus: &TensorType) -> Result<()> {
    let (batch, rows, columns) = matrices(a)?;
    let is_matched = taus.shape().split_last().is_some_and(|(&count, stack)| {
        same_dims(stack, batch).is_some() && (count == DYNAMIC || count <= rows.min(columns))
    });
    require!(is_matched && taus.dtype() == a.dtype(), "{taus} cannot scale the reflectors of {a}");
    Ok(())
}

fn csr_product([entries, starts, columns, dense]: [&TensorType; 4]) -> Result<TensorType> {
    let (dtype, indices) = (entries.dtype(), [DType::I32, DType::I64]);
    let is_sparse = (TYPES.contains(&dtype) || indices.contains(&dtype))
        && indices.contains(&starts.dtype())
        && matches!((entries.shape(), starts.shape()), ([_], [(1..)]))
        && compatible(columns, &entries.with_dtype(starts.dtype()));
    require!(is_sparse, "{entries}, {starts} and {columns} are not compressed sparse rows");
    let is_dense = dense.dtype() == dtype && matches!(dense.rank(), 1 | 2);
    require!(is_dense, "{dense} is not a vector or a matrix of {dtype}");
    let rows = resize(starts.shape()[0], |starts| starts as i128 - 1)?;
    Ok(TensorType::new(dtype, [&[rows], &dense.shape()[1..]].concat()))
}
