//! Types of the ops that have regions.

use plimsoll_tensor::{DType, Dims, Result, TensorType};

use super::{
    Types, check_axes, check_one_per_axis, compatible, pick, require, resize, same_dims, same_shape,
};
use crate::op::{WindowAxis, free_axes};
use crate::{Module, Region, RegionId, ValueId};

/// A node's regions, seen only through their types.
pub(super) struct Signatures<'a> {
    module: &'a Module,
    regions: &'a [RegionId],
}

impl<'a> Signatures<'a> {
    pub(super) fn new(
        module: &'a Module,
        regions: &'a [RegionId],
        expected: Option<usize>,
    ) -> Result<Self> {
        let (given, expected) = (regions.len(), expected.unwrap_or(regions.len().max(1)));
        require!(given == expected, "it takes {expected} regions, not {given}");
        Ok(Self { module, regions })
    }

    fn region(&self, index: usize) -> &'a Region {
        self.module.region(self.regions[index])
    }

    fn check(&self, index: usize, parameters: &[TensorType], results: &[TensorType]) -> Result<()> {
        let region = self.region(index);
        self.check_values(index, "take", region.parameters().iter(), parameters)?;
        self.check_values(index, "return", region.results().iter().copied(), results)
    }

    fn check_values(
        &self,
        index: usize,
        verb: &str,
        values: impl ExactSizeIterator<Item = ValueId>,
        expected: &[TensorType],
    ) -> Result<()> {
        let (given, needed) = (values.len(), expected.len());
        require!(given == needed, "region {index} must {verb} {needed} values, not {given}");
        for (given, needed) in values.map(|value| self.module.ty(value)).zip(expected) {
            require!(compatible(given, needed), "region {index} must {verb} {needed}, not {given}");
        }
        Ok(())
    }

    /// Checks for `(accumulators…, elements…) -> (accumulators…)` on the elements of `inputs`.
    pub(super) fn check_combiner(&self, index: usize, inputs: &[&TensorType]) -> Result<()> {
        let scalars: Vec<_> = inputs.iter().map(|ty| element_of(ty)).collect();
        self.check(index, &[&scalars[..], &scalars[..]].concat(), &scalars)
    }

    /// Checks for `(a₀, b₀, a₁, b₁, …) -> bool` on the elements of `inputs`.
    fn check_comparator(&self, index: usize, inputs: &[&TensorType]) -> Result<()> {
        let pairs: Vec<_> = inputs.iter().flat_map(|ty| [element_of(ty), element_of(ty)]).collect();
        self.check(index, &pairs, &[TensorType::scalar(DType::Bool)])
    }
}

fn element_of(ty: &TensorType) -> TensorType {
    TensorType::scalar(ty.dtype())
}

/// The first of `types`, with the shape that they all share.
pub(super) fn common_shape(types: &[&TensorType]) -> Result<TensorType> {
    require!(!types.is_empty(), "it takes at least one input");
    let narrow =
        |common: TensorType, ty: &&TensorType| Ok(common.with_shape(same_shape(&common, ty)?));
    types[1..].iter().try_fold(types[0].clone(), narrow)
}

/// Checks `(inputs…, initial values…)` against the combiner, and returns the inputs.
fn check_reduction<'a, 'b>(
    operands: &'a [&'b TensorType],
    regions: &Signatures<'_>,
) -> Result<&'a [&'b TensorType]> {
    require!(operands.len().is_multiple_of(2), "it takes an initial value for each input");
    let (inputs, initial) = operands.split_at(operands.len() / 2);
    for (input, initial) in inputs.iter().zip(initial) {
        require!(**initial == element_of(input), "{initial} cannot start a reduction of {input}");
    }
    regions.check_combiner(0, inputs)?;
    Ok(inputs)
}

pub(super) fn reduce(
    axes: &[usize],
    operands: &[&TensorType],
    regions: &Signatures<'_>,
) -> Result<Types> {
    let inputs = check_reduction(operands, regions)?;
    let x = common_shape(inputs)?;
    check_axes("dimensions", axes, x.rank())?;
    let shape = pick(x.shape(), &free_axes(x.rank(), &[axes]));
    Ok(inputs.iter().map(|input| input.with_shape(&shape)).collect())
}

/// How many positions `window` has along an axis of `size`.
pub(super) fn window_positions(window: &WindowAxis, size: usize) -> Result<usize> {
    let steps = [window.stride, window.base_dilation, window.window_dilation];
    require!(!steps.contains(&0), "a window's strides and dilations must be at least 1");
    // With these bounds, no product of a size and a step can overflow here or in a kernel.
    let amounts = [window.pad_low.unsigned_abs(), window.pad_high.unsigned_abs()];
    let largest = steps.into_iter().chain([window.size]).map(|n| n as u64).chain(amounts).max();
    require!(largest <= Some(u32::MAX.into()), "a window's attributes must fit in 32 bits");
    resize(size, |size| window.positions(size))
}

fn windowed_shape(window: &[WindowAxis], x: &TensorType) -> Result<Dims> {
    check_one_per_axis("the window", window.len(), x)?;
    require!(window.iter().all(|axis| axis.size > 0), "the window is empty");
    require!(window.iter().all(|axis| !axis.reversed), "only a convolution reverses its window");
    window.iter().zip(x.shape()).map(|(axis, &size)| window_positions(axis, size)).collect()
}

pub(super) fn reduce_window(
    window: &[WindowAxis],
    operands: &[&TensorType],
    regions: &Signatures<'_>,
) -> Result<Types> {
    let inputs = check_reduction(operands, regions)?;
    let shape = windowed_shape(window, &common_shape(inputs)?)?;
    Ok(inputs.iter().map(|input| input.with_shape(&shape)).collect())
}

pub(super) fn select_and_scatter(
    window: &[WindowAxis],
    [x, source, initial]: [&TensorType; 3],
    regions: &Signatures<'_>,
) -> Result<TensorType> {
    let is_dense = window.iter().all(|axis| axis.base_dilation == 1 && axis.window_dilation == 1);
    require!(is_dense, "its window cannot be dilated");
    let windows = x.with_shape(windowed_shape(window, x)?);
    require!(compatible(source, &windows), "the source is {source}, not {windows}");
    require!(*initial == element_of(x), "{initial} cannot be the initial value for {x}");
    regions.check_comparator(0, &[x])?;
    regions.check_combiner(1, &[x])?;
    Ok(x.clone())
}

pub(super) fn sort(axis: usize, inputs: &[&TensorType], regions: &Signatures<'_>) -> Result<Types> {
    let x = common_shape(inputs)?;
    check_axes("the dimension", &[axis], x.rank())?;
    regions.check_comparator(0, inputs)?;
    Ok(inputs.iter().map(|input| input.with_shape(x.shape())).collect())
}

pub(super) fn while_loop(carries: &[&TensorType], regions: &Signatures<'_>) -> Result<Types> {
    let carries: Types = carries.iter().map(|&ty| ty.clone()).collect();
    regions.check(0, &carries, &[TensorType::scalar(DType::Bool)])?;
    regions.check(1, &carries, &carries)?;
    Ok(carries)
}

pub(super) fn case([index]: [&TensorType; 1], regions: &Signatures<'_>) -> Result<Types> {
    require!(*index == TensorType::scalar(DType::I32), "the index is {index}, not i32[]");
    let types_of = |branch| regions.region(branch).results().iter().map(|&v| regions.module.ty(v));
    let mut results: Types = types_of(0).cloned().collect();
    for branch in 0..regions.regions.len() {
        regions.check(branch, &[], &results)?;
        for (result, ty) in results.iter_mut().zip(types_of(branch)) {
            *result = result.with_shape(same_dims(result.shape(), ty.shape()).unwrap_or_default());
        }
    }
    Ok(results)
}
