//! The linear algebra that JAX leaves to a library on the CPU.

use get_size2::GetSize;

/// A routine of LAPACK's on each of a stack of matrices, or JAX's sparse product.
///
/// Operands and results are those of XLA's custom call, so that it prints as that call. Each
/// variant lists them. A `status` is LAPACK's `info`, an `i32` that is zero on success. Where it is
/// not, the other results are NaN. `values…` are the real and the imaginary parts of the
/// eigenvalues, or one complex result if the matrix is complex. A result that was not asked for, or
/// is shown as `_`, is [spare](Self::is_spare).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GetSize)]
#[allow(missing_docs, reason = "a variant's line explains its fields")]
pub enum Routine {
    /// `geqrf`: `(a)` to `(packed, taus)`. R is the upper triangle, and below it are the vectors of
    /// the reflectors `I - tau v vᴴ` whose product is Q.
    Qr,
    /// `geqp3`: `(a, is_leading)` to `(packed, columns from 1, taus)`.
    PivotedQr,
    /// `orgqr`: `(packed, taus)` to the first columns of Q.
    FormQ,
    /// `ormqr`: `(packed, taus, c)` to `c` times Q or its adjoint, on the left or the right.
    ApplyQ { left: bool, adjoint: bool },
    /// `gesdd` and `gesvd`: `(a)` to `(_, descending values, u, vᴴ, status)`.
    Svd(SingularVectors),
    /// `syevd`: one triangle of `(a)` to `(vectors, ascending values, status)`.
    Eigh { lower: bool, vectors: bool },
    /// `geev`: `(a)` to `(values…, left vectors, right vectors, status)`. Vectors are complex.
    Eig { left: bool, right: bool },
    /// `gees`, with no sorting: `(a)` to `(form, vectors, values…, _, status)`.
    Schur { vectors: bool },
    /// `gehrd`: `(a)` to `(packed, taus, status)`.
    Hessenberg,
    /// `sytrd`: one triangle of `(a)` to `(packed, diagonal, off-diagonal, taus, status)`.
    Tridiagonal { lower: bool },
    /// `gtsv`: `(below, diagonal, above, b)` to `(_, _, _, x, status)`. The three have one length,
    /// so the first of `below` and the last of `above` are not read.
    TridiagonalSolve,
    /// The same operands to `(x)`. A pivot that would make it overflow is moved away from zero.
    PerturbedTridiagonalSolve,
    /// `(entries, row starts, columns, dense)` to the product of a matrix in compressed sparse rows
    /// with a dense matrix or vector. An entry whose place is out of range is left out.
    CsrProduct,
}

/// Which singular vectors a [`Routine::Svd`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GetSize)]
pub enum SingularVectors {
    /// None. The spare results have the shapes of `Thin`.
    None,
    /// One on each side for each singular value.
    Thin,
    /// A whole basis on each side.
    Full,
}

impl Routine {
    /// What JAX calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Qr => "geqrf",
            Self::PivotedQr => "geqp3",
            Self::FormQ => "householder_product",
            Self::ApplyQ { .. } => "ormqr",
            Self::Svd(_) => "svd",
            Self::Eigh { .. } => "eigh",
            Self::Eig { .. } => "eig",
            Self::Schur { .. } => "schur",
            Self::Hessenberg => "hessenberg",
            Self::Tridiagonal { .. } => "tridiagonal",
            Self::TridiagonalSolve | Self::PerturbedTridiagonalSolve => "tridiagonal_solve",
            Self::CsrProduct => "csr_product",
        }
    }

    /// The operand that holds the matrices that it works on.
    pub fn subject(self) -> usize {
        match self {
            Self::ApplyQ { .. } => 2,
            Self::TridiagonalSolve | Self::PerturbedTridiagonalSolve | Self::CsrProduct => 3,
            _ => 0,
        }
    }

    /// Whether a result, one of `count`, is only room for LAPACK to work in. Ours is all zeros.
    pub fn is_spare(self, result: usize, count: usize) -> bool {
        match self {
            Self::Svd(SingularVectors::None) => matches!(result, 0 | 2 | 3),
            Self::Svd(_) | Self::Eigh { vectors: false, .. } => result == 0,
            Self::Eig { left, right } => {
                (!left && result + 3 == count) || (!right && result + 2 == count)
            }
            Self::Schur { vectors } => (!vectors && result == 1) || result + 2 == count,
            Self::TridiagonalSolve => result < 3,
            _ => false,
        }
    }
}
