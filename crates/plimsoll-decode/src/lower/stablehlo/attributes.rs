//! StableHLO's attributes, as the IR's descriptions of ops.

use plimsoll_ir::op::{
    Comparison, ConvAxes, Convolution, Direction, DotGeneral, Elementwise, FftKind, IndexMap,
    PadAxis, RandomAlgorithm, Transposition, TriangularSolve,
};
use plimsoll_tensor::{DType, Result};

use crate::Parameters;
use crate::lower::attributes::{FFT_KINDS, each_axis, index_map, per_axis, window};

pub(super) fn comparison(given: &Parameters) -> Result<Elementwise> {
    use Direction::{Eq, Ge, Gt, Le, Lt, Ne};
    let directions = [("EQ", Eq), ("NE", Ne), ("LT", Lt), ("LE", Le), ("GT", Gt), ("GE", Ge)];
    Ok(Elementwise::Compare(Comparison {
        direction: given.choice("comparison_direction", &directions)?,
        total_order: given.optional("compare_type")? == Some("TOTALORDER"),
    }))
}

pub(super) fn padding(given: &Parameters) -> Result<Box<[PadAxis]>> {
    let low: Vec<i64> = given.required("edge_padding_low")?;
    let high = per_axis("edge_padding_high", given.required("edge_padding_high")?, low.len())?;
    let interior = each_axis(given, "interior_padding", low.len(), 0)?;
    let axis = |i: usize| PadAxis { low: low[i], high: high[i], interior: interior[i] };
    Ok((0..low.len()).map(axis).collect())
}

pub(super) fn gather_map(given: &Parameters) -> Result<IndexMap> {
    index_map(given.required("dimension_numbers")?, IndexMap::GATHER_NAMES)
}

pub(super) fn scatter_map(given: &Parameters) -> Result<IndexMap> {
    index_map(given.required("scatter_dimension_numbers")?, IndexMap::SCATTER_NAMES)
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
    given.choice("fft_type", &FFT_KINDS)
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
