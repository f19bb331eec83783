//! StableHLO's attributes, as the IR's descriptions of ops.

use plimsoll_ir::op::{
    Comparison, ConvAxes, Convolution, Direction, DotGeneral, Elementwise, FftKind, IndexMap,
    PadAxis, RandomAlgorithm, SliceAxis, Transposition, TriangularSolve, WindowAxis,
};
use plimsoll_tensor::{DType, Result};

use crate::Parameters;
use crate::lower::emit::per_axis;
use crate::parameter::FromParameter;

pub(super) fn comparison(given: &Parameters) -> Result<Elementwise> {
    use Direction::{Eq, Ge, Gt, Le, Lt, Ne};
    let directions = [("EQ", Eq), ("NE", Ne), ("LT", Lt), ("LE", Le), ("GT", Gt), ("GE", Ge)];
    Ok(Elementwise::Compare(Comparison {
        direction: given.choice("comparison_direction", &directions)?,
        total_order: given.optional("compare_type")? == Some("TOTALORDER"),
    }))
}

/// A list with one entry for each of `rank` axes, or else `default` for each.
fn each_axis<'a, T: FromParameter<'a> + Clone>(
    given: &'a Parameters,
    name: &str,
    rank: usize,
    default: T,
) -> Result<Vec<T>> {
    match given.or_default::<Vec<T>>(name)? {
        entries if entries.is_empty() => Ok(vec![default; rank]),
        entries => per_axis(name, entries, rank),
    }
}

pub(in crate::lower) fn slice(given: &Parameters) -> Result<Box<[SliceAxis]>> {
    let starts: Vec<usize> = given.required("start_indices")?;
    let limits = per_axis("limit_indices", given.required("limit_indices")?, starts.len())?;
    let strides = each_axis(given, "strides", starts.len(), 1)?;
    let axis = |i: usize| SliceAxis { start: starts[i], limit: limits[i], stride: strides[i] };
    Ok((0..starts.len()).map(axis).collect())
}

pub(super) fn padding(given: &Parameters) -> Result<Box<[PadAxis]>> {
    let low: Vec<i64> = given.required("edge_padding_low")?;
    let high = per_axis("edge_padding_high", given.required("edge_padding_high")?, low.len())?;
    let interior = each_axis(given, "interior_padding", low.len(), 0)?;
    let axis = |i: usize| PadAxis { low: low[i], high: high[i], interior: interior[i] };
    Ok((0..low.len()).map(axis).collect())
}

/// The window of a convolution or a pooling op, given the names of its two dilations.
pub(in crate::lower) fn window(
    given: &Parameters,
    rank: usize,
    [base, window]: [&str; 2],
) -> Result<Box<[WindowAxis]>> {
    let sizes = each_axis(given, "window_dimensions", rank, 1)?;
    let strides = each_axis(given, "window_strides", rank, 1)?;
    let padding = each_axis(given, "padding", rank, [0; 2])?;
    let (base, window) = (each_axis(given, base, rank, 1)?, each_axis(given, window, rank, 1)?);
    let reversed = each_axis(given, "window_reversal", rank, false)?;
    let axis = |i: usize| WindowAxis {
        size: sizes[i],
        stride: strides[i],
        pad_low: padding[i][0],
        pad_high: padding[i][1],
        base_dilation: base[i],
        window_dilation: window[i],
        reversed: reversed[i],
    };
    Ok((0..rank).map(axis).collect())
}

pub(super) fn gather_map(given: &Parameters) -> Result<IndexMap> {
    index_map(given.required("dimension_numbers")?, IndexMap::GATHER_NAMES)
}

pub(super) fn scatter_map(given: &Parameters) -> Result<IndexMap> {
    index_map(given.required("scatter_dimension_numbers")?, IndexMap::SCATTER_NAMES)
}

/// Reads the fields of an [`IndexMap`] from `numbers`, where they have `names`.
pub(in crate::lower) fn index_map(numbers: &Parameters, names: [&str; 5]) -> Result<IndexMap> {
    Ok(IndexMap {
        window_axes: numbers.or_default(names[0])?,
        collapsed_axes: numbers.or_default(names[1])?,
        operand_batch_axes: numbers.or_default(names[2])?,
        indices_batch_axes: numbers.or_default(names[3])?,
        indexed_axes: numbers.or_default(names[4])?,
        index_vector_axis: numbers.or_default("index_vector_dim")?,
    })
}

pub(super) fn dot_general(given: &Parameters, dtype: DType) -> Result<DotGeneral> {
    let numbers: &Parameters = given.required("dot_dimension_numbers")?;
    let axes = |name| numbers.or_default(name);
    Ok(DotGeneral {
        batch: [axes("lhs_batching_dimensions")?, axes("rhs_batching_dimensions")?],
        contracting: [axes("lhs_contracting_dimensions")?, axes("rhs_contracting_dimensions")?],
        dtype,
    })
}

pub(super) fn convolution(given: &Parameters, dtype: DType) -> Result<Convolution> {
    let numbers: &Parameters = given.required("dimension_numbers")?;
    let axes = |operand: &str, batch: &str, feature: &str| -> Result<ConvAxes> {
        Ok(ConvAxes {
            batch: numbers.or_default(&format!("{operand}_{batch}_dimension"))?,
            feature: numbers.or_default(&format!("{operand}_{feature}_dimension"))?,
            spatial: numbers.or_default(&format!("{operand}_spatial_dimensions"))?,
        })
    };
    let input = axes("input", "batch", "feature")?;
    Ok(Convolution {
        window: window(given, input.spatial.len(), ["lhs_dilation", "rhs_dilation"])?,
        input,
        kernel: axes("kernel", "output_feature", "input_feature")?,
        output: axes("output", "batch", "feature")?,
        feature_groups: given.optional("feature_group_count")?.unwrap_or(1),
        batch_groups: given.optional("batch_group_count")?.unwrap_or(1),
        dtype,
    })
}

pub(super) fn fft_kind(given: &Parameters) -> Result<FftKind> {
    use FftKind::{Forward, Inverse, RealForward, RealInverse};
    let kinds =
        [("FFT", Forward), ("IFFT", Inverse), ("RFFT", RealForward), ("IRFFT", RealInverse)];
    given.choice("fft_type", &kinds)
}

pub(super) fn triangular_solve(given: &Parameters) -> Result<TriangularSolve> {
    let transpositions = [
        ("NO_TRANSPOSE", Transposition::None),
        ("TRANSPOSE", Transposition::Transpose),
        ("ADJOINT", Transposition::Adjoint),
    ];
    Ok(TriangularSolve {
        left_side: given.required("left_side")?,
        lower: given.required("lower")?,
        unit_diagonal: given.required("unit_diagonal")?,
        transposition: given.choice("transpose_a", &transpositions)?,
    })
}

pub(super) fn random_algorithm(given: &Parameters) -> Result<RandomAlgorithm> {
    let algorithms = [
        ("DEFAULT", RandomAlgorithm::Default),
        ("THREE_FRY", RandomAlgorithm::ThreeFry),
        ("PHILOX", RandomAlgorithm::Philox),
    ];
    given.choice("rng_algorithm", &algorithms)
}
