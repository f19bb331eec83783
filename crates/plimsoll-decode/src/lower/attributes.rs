//! The attributes that both formats spell alike.

use plimsoll_ir::op::{FftKind, IndexMap, SliceAxis, WindowAxis};
use plimsoll_tensor::Result;

use crate::parameter::FromParameter;
use crate::{Parameters, require};

/// In the order in which JAX numbers them.
pub(super) const FFT_KINDS: [(&str, FftKind); 4] = [
    ("FFT", FftKind::Forward),
    ("IFFT", FftKind::Inverse),
    ("RFFT", FftKind::RealForward),
    ("IRFFT", FftKind::RealInverse),
];

pub(super) fn slice(given: &Parameters) -> Result<Box<[SliceAxis]>> {
    let starts: Vec<usize> = given.required("start_indices")?;
    let limits = per_axis("limit_indices", given.required("limit_indices")?, starts.len())?;
    let strides = each_axis(given, "strides", starts.len(), 1)?;
    let axis = |i: usize| SliceAxis { start: starts[i], limit: limits[i], stride: strides[i] };
    Ok((0..starts.len()).map(axis).collect())
}

/// The window of a convolution or a pooling op, given the names of its two dilations.
pub(super) fn window(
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

/// Reads the fields of an [`IndexMap`] from `numbers`, where they have `names`.
pub(super) fn index_map(numbers: &Parameters, names: [&str; 5]) -> Result<IndexMap> {
    Ok(IndexMap {
        window_axes: numbers.or_default(names[0])?,
        collapsed_axes: numbers.or_default(names[1])?,
        operand_batch_axes: numbers.or_default(names[2])?,
        indices_batch_axes: numbers.or_default(names[3])?,
        indexed_axes: numbers.or_default(names[4])?,
        index_vector_axis: numbers.or_default("index_vector_dim")?,
    })
}

/// An axis that counts from the end if it is negative, unless it lies before the first.
pub(super) fn axis_from_start(axis: i64, rank: usize) -> Option<usize> {
    usize::try_from(if axis < 0 { axis + rank as i64 } else { axis }).ok()
}

/// A list with one entry for each of `rank` axes, or else `default` for each.
pub(super) fn each_axis<'a, T: FromParameter<'a> + Clone>(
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

/// Checks that a list has one entry for each of `rank` axes.
pub(super) fn per_axis<T>(name: &str, entries: Vec<T>, rank: usize) -> Result<Vec<T>> {
    require!(entries.len() == rank, "`{name}` has {} entries, not {rank}", entries.len());
    Ok(entries)
}
