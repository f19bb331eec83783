//! The text of the attributes that several ops share.

use std::fmt::Display;

use super::syntax::{array, commas, list};
use crate::op::{
    ConvAxes, Convolution, Direction, DotGeneral, FftKind, IndexMap, RandomAlgorithm,
    Transposition, TriangularSolve, WindowAxis,
};

pub(super) fn direction(direction: Direction) -> &'static str {
    match direction {
        Direction::Eq => "EQ",
        Direction::Ne => "NE",
        Direction::Lt => "LT",
        Direction::Le => "LE",
        Direction::Gt => "GT",
        Direction::Ge => "GE",
    }
}

pub(super) fn fft_kind(kind: FftKind) -> &'static str {
    match kind {
        FftKind::Forward => "FFT",
        FftKind::Inverse => "IFFT",
        FftKind::RealForward => "RFFT",
        FftKind::RealInverse => "IRFFT",
    }
}

pub(super) fn random_algorithm(algorithm: RandomAlgorithm) -> String {
    let name = match algorithm {
        RandomAlgorithm::Default => "DEFAULT",
        RandomAlgorithm::ThreeFry => "THREE_FRY",
        RandomAlgorithm::Philox => "PHILOX",
    };
    format!("rng_algorithm = #stablehlo<rng_algorithm {name}>")
}

pub(super) fn gather_map(map: &IndexMap) -> String {
    format!("dimension_numbers = #stablehlo.gather<{}>", index_map(map, IndexMap::GATHER_NAMES))
}

pub(super) fn scatter_map(map: &IndexMap) -> String {
    format!(
        "scatter_dimension_numbers = #stablehlo.scatter<{}>",
        index_map(map, IndexMap::SCATTER_NAMES)
    )
}

fn index_map(map: &IndexMap, names: [&str; 5]) -> String {
    let fields = [
        &map.window_axes,
        &map.collapsed_axes,
        &map.operand_batch_axes,
        &map.indices_batch_axes,
        &map.indexed_axes,
    ];
    let given = names.into_iter().zip(fields).filter(|(_, axes)| !axes.is_empty());
    let given: String = given.map(|(name, axes)| format!("{name} = {}, ", list(axes))).collect();
    format!("{given}index_vector_dim = {}", map.index_vector_axis)
}

pub(super) fn dot_general(DotGeneral { batch, contracting, .. }: &DotGeneral) -> String {
    let pair = |name, [lhs, rhs]: [&[usize]; 2]| format!("{name} = {} x {}", list(lhs), list(rhs));
    let contracting = pair("contracting_dims", [&contracting[0], &contracting[1]]);
    match batch[0].is_empty() {
        true => contracting,
        false => format!("{}, {contracting}", pair("batching_dims", [&batch[0], &batch[1]])),
    }
}

/// `, name = array<…>`, unless every axis has the default of 1.
fn steps(name: &str, window: &[WindowAxis], step: fn(&WindowAxis) -> usize) -> String {
    match window.iter().all(|axis| step(axis) == 1) {
        true => String::new(),
        false => format!(", {name} = {}", array(window.iter().map(step))),
    }
}

/// Whatever differs from the default, each entry after a comma.
fn window(axes: &[WindowAxis], [base_dilation, window_dilation]: [&str; 2]) -> String {
    let mut text = steps("window_strides", axes, |axis| axis.stride)
        + &steps(base_dilation, axes, |axis| axis.base_dilation)
        + &steps(window_dilation, axes, |axis| axis.window_dilation);
    if axes.iter().any(|axis| [axis.pad_low, axis.pad_high] != [0, 0]) {
        let pairs = list(axes.iter().map(|axis| list([axis.pad_low, axis.pad_high])));
        text += &format!(", padding = dense<{pairs}> : tensor<{}x2xi64>", axes.len());
    }
    if axes.iter().any(|axis| axis.reversed) {
        let flags = commas(axes.iter().map(|axis| axis.reversed));
        text += &format!(", window_reversal = array<i1: {flags}>");
    }
    text
}

pub(super) fn pooling_window(axes: &[WindowAxis]) -> String {
    let sizes = array(axes.iter().map(|axis| axis.size));
    format!("window_dimensions = {sizes}{}", window(axes, ["base_dilations", "window_dilations"]))
}

pub(super) fn convolution(conv: &Convolution) -> String {
    let (input, output) = (labels(&conv.input, ["b", "f"]), labels(&conv.output, ["b", "f"]));
    format!(
        "dimension_numbers = #stablehlo.conv<{input}x{}->{output}>, \
         feature_group_count = {} : i64, batch_group_count = {} : i64{}",
        labels(&conv.kernel, ["o", "i"]),
        conv.feature_groups,
        conv.batch_groups,
        window(&conv.window, ["lhs_dilation", "rhs_dilation"]),
    )
}

fn labels(axes: &ConvAxes, [batch, feature]: [&'static str; 2]) -> impl Display {
    let label = move |axis| match axes.spatial.iter().position(|&other| other == axis) {
        Some(spatial) => spatial.to_string(),
        None => if axis == axes.batch { batch } else { feature }.to_owned(),
    };
    list((0..axes.spatial.len() + 2).map(label))
}

pub(super) fn triangular_solve(solve: &TriangularSolve) -> String {
    let TriangularSolve { left_side, lower, unit_diagonal, transposition } = solve;
    let transposition = match transposition {
        Transposition::None => "NO_TRANSPOSE",
        Transposition::Transpose => "TRANSPOSE",
        Transposition::Adjoint => "ADJOINT",
    };
    format!(
        "left_side = {left_side}, lower = {lower}, unit_diagonal = {unit_diagonal}, \
         transpose_a = #stablehlo<transpose {transposition}>"
    )
}
