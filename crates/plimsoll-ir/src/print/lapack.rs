//! The custom calls by which XLA runs LAPACK's routines.

use plimsoll_tensor::{DType, TensorType};

use super::syntax::list;
use crate::op::{Routine, SingularVectors};
use crate::{Module, Node};

/// The target and the attributes of the call for `node`, which is an LU factorisation.
pub(super) fn lu(module: &Module, node: &Node) -> (String, String) {
    let a = module.ty(node.operands()[0]);
    (target("getrf", a), attributes(module, node, "", Some(a.rank())))
}

/// Likewise for a node that runs `routine`.
pub(super) fn routine(routine: Routine, module: &Module, node: &Node) -> (String, String) {
    let a = module.ty(node.operands()[routine.subject()]);
    let lapack = |name| target(name, a);
    let either = |real, complex| lapack(if a.dtype().is_complex() { complex } else { real });
    // LAPACK's options are letters, which XLA takes by their codes.
    let letter = |name: &str, letter: u8| format!("{name} = {letter} : ui8");
    let job = |name, is_wanted| letter(name, if is_wanted { b'V' } else { b'N' });
    let triangle = |lower| letter("uplo", if lower { b'L' } else { b'U' });
    let (target, options) = match routine {
        Routine::Qr => (lapack("geqrf"), vec![]),
        Routine::PivotedQr => (lapack("geqp3"), vec![]),
        Routine::FormQ => (either("orgqr", "ungqr"), vec![]),
        Routine::ApplyQ { left, adjoint } => {
            (either("ormqr", "unmqr"), vec![format!("left = {left}, transpose = {adjoint}")])
        }
        Routine::Svd(SingularVectors::None) => (lapack("gesdd"), vec![letter("mode", b'N')]),
        Routine::Svd(SingularVectors::Thin) => (lapack("gesdd"), vec![letter("mode", b'S')]),
        Routine::Svd(SingularVectors::Full) => (lapack("gesdd"), vec![letter("mode", b'A')]),
        Routine::Eigh { lower, vectors } => {
            (either("syevd", "heevd"), vec![job("mode", vectors), triangle(lower)])
        }
        Routine::Eig { left, right } => {
            (lapack("geev"), vec![job("compute_left", left), job("compute_right", right)])
        }
        Routine::Schur { vectors } => {
            (lapack("gees"), vec![job("mode", vectors), letter("sort", b'N')])
        }
        Routine::Hessenberg => {
            let order = a.shape()[a.rank() - 1];
            (lapack("gehrd"), vec![format!("high = {order} : i32, low = 1 : i32")])
        }
        Routine::Tridiagonal { lower } => (either("sytrd", "hetrd"), vec![triangle(lower)]),
        Routine::TridiagonalSolve => (lapack("gtsv"), vec![]),
        Routine::PerturbedTridiagonalSolve => ("tridiagonal_solve_perturbed_ffi".into(), vec![]),
        Routine::CsrProduct => ("cpu_csr_sparse_dense_ffi".into(), vec![]),
    };
    let column_major = (routine != Routine::CsrProduct).then_some(a.rank());
    (target, attributes(module, node, &options.join(", "), column_major))
}

fn target(routine: &str, a: &TensorType) -> String {
    // LAPACK has no narrow floats. Its name for `f32` serves them, and the types tell them apart.
    let letter = match (a.dtype().is_complex(), a.dtype().real_part() == DType::F64) {
        (false, false) => 's',
        (false, true) => 'd',
        (true, false) => 'c',
        (true, true) => 'z',
    };
    format!("lapack_{letter}{routine}_ffi")
}

/// The options, and the layouts that XLA needs: LAPACK takes each matrix by columns. A tensor is a
/// stack of matrices if its rank is `column_major`.
fn attributes(module: &Module, node: &Node, options: &str, column_major: Option<usize>) -> String {
    let layout = |value| {
        let rank = module.ty(value).rank();
        let mut axes = Vec::from_iter((0..rank).rev());
        if column_major == Some(rank) {
            axes.swap(0, 1);
        }
        match rank {
            0 => "dense<> : tensor<0xindex>".to_owned(),
            _ => format!("dense<{}> : tensor<{rank}xindex>", list(&axes)),
        }
    };
    let operands = Vec::from_iter(node.operands().iter().copied().map(layout)).join(", ");
    let results = Vec::from_iter(node.results().iter().map(layout)).join(", ");
    format!(
        "mhlo.backend_config = {{{options}}}, operand_layouts = [{operands}], \
         result_layouts = [{results}]"
    )
}
