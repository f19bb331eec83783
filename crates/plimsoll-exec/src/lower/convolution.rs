//! Convolutions, as products over a sliding view of the padded input.
//!
//! A convolution is already a sum of products, in which one index is a sum of two:
//!
//! ```text
//! result[x, out] += input[x + tap, in] * kernel[tap, in, out]
//! ```
//!
//! A view can say `x + tap`: it has two axes, `x` and `tap`, with the same stride. With 8 features
//! in and 16 out, a step along either moves 8 elements in the input:
//!
//! ```text
//! index     x    out  in   tap
//! input     8    0    1    8
//! kernel    0    1    16   128
//! result    16   1    0    0       a stride of 0 in the result: summed over
//! ```
//!
//! That is a matrix product whose rows are `x`, whose columns are `out`, and whose depth is `in` and
//! `tap` together. The rows of its left matrix overlap in memory, which the product's kernel does
//! not mind, since it takes any strides. So the matrix that im2col would build is never stored. The
//! one copy is of the input with its padding, if it has any, so that every window is in range.
//!
//! A stride multiplies the input's stride along `x`, and a dilated kernel its stride along `tap`.
//! Groups add an index that moves all three tensors. A dilated input is split into [`Phase`]s.

use plimsoll_ir::Op;
use plimsoll_ir::op::{BinaryOp, Convolution, Direction, PadAxis, WindowAxis};
use plimsoll_kernels::{Axis, Layout};
use plimsoll_tensor::{DType, Dims, Result, TensorType};

use super::Lowering;
use super::phase::Phase;
use super::product::working_dtype;
use crate::graph::{StorageClass, View};

/// With fewer multiplications than this, padding and packing cost more than the general kernel.
const FEWEST_MULTIPLICATIONS: usize = 1024;
/// Each phase is a task. This allows a dilation of 16 along both axes of an image.
const MOST_PHASES: usize = 256;
/// Larger strides, dilations and padding go to the general kernel, so that nothing here overflows.
const LARGEST_ATTRIBUTE: u64 = 1 << 16;
/// The padded input may be this many times as large as the op's three tensors together. Past that
/// it is nearly all zeros, and the general kernel, which stores no padding, needs far less memory.
const MOST_PADDING: i128 = 16;

/// How a convolution is split into products.
struct Split {
    /// For each spatial axis. Every combination of one from each is a product.
    phases: Vec<Vec<Phase>>,
    /// For each axis of the input, the real zeros that the phases reach into.
    padding: Vec<PadAxis>,
}

impl Split {
    /// `None` if the general kernel is the better choice.
    fn new(conv: &Convolution, input: &View, kernel: &View, ty: &TensorType) -> Option<Self> {
        let is_modest = |axis: &WindowAxis| {
            let sizes = [axis.stride, axis.window_dilation].map(|size| size as u64);
            let pads = [axis.pad_low, axis.pad_high].map(i64::unsigned_abs);
            sizes.into_iter().chain(pads).all(|size| size <= LARGEST_ATTRIBUTE)
        };
        let dilations = conv.window.iter().map(|axis| axis.base_dilation);
        let terms = kernel.ty.elements() / kernel.shape()[conv.kernel.batch];
        if ty.elements().saturating_mul(terms) < FEWEST_MULTIPLICATIONS
            || dilations.fold(1, usize::saturating_mul) > MOST_PHASES
            || !conv.window.iter().all(is_modest)
        {
            return None;
        }

        let mut split =
            Self { phases: Vec::new(), padding: vec![PadAxis::default(); input.ty.rank()] };
        for (at, window) in conv.window.iter().enumerate() {
            let (outputs, taps) =
                (ty.shape()[conv.output.spatial[at]], kernel.shape()[conv.kernel.spatial[at]]);
            let (axis, phases) = (conv.input.spatial[at], Phase::all(window, outputs, taps));
            let pad = &mut split.padding[axis];
            for [first, last] in phases.iter().filter_map(Phase::reach) {
                pad.low = pad.low.max(-first as i64);
                pad.high = pad.high.max(last as i64 + 1 - input.shape()[axis] as i64);
            }
            split.phases.push(phases);
        }
        let padded = split.padding.iter().zip(input.shape()).map(|(pad, &size)| pad.padded(size));
        let tensors = input.ty.elements() + kernel.ty.elements() + ty.elements();
        (padded.fold(1, i128::saturating_mul) <= MOST_PADDING * tensors as i128).then_some(split)
    }

    /// Every way to take one phase along each axis.
    fn combinations(&self) -> Vec<Vec<&Phase>> {
        self.phases.iter().fold(vec![Vec::new()], |so_far, phases| {
            let extend = |phase| so_far.iter().map(move |before| [before, &[phase][..]].concat());
            phases.iter().flat_map(extend).collect()
        })
    }
}

impl Lowering<'_, '_> {
    pub(super) fn convolution(
        &mut self,
        conv: &Convolution,
        operands: &[View],
        ty: &TensorType,
    ) -> Result<Option<View>> {
        let (input, kernel) = (&operands[0], &operands[1]);
        let Some(dtype) = working_dtype(input.dtype(), ty.dtype()) else { return Ok(None) };
        let Some(split) = Split::new(conv, input, kernel, ty) else { return Ok(None) };

        let has_holes = conv.window.iter().any(|axis| axis.base_dilation > 1);
        if has_holes && dtype.is_complex() {
            return Ok(None);
        }

        let products: usize = split.phases.iter().map(Vec::len).product();
        let listing = products * (3 * size_of::<Phase>() + 32 * ty.rank());
        self.budget.charge(listing)?;

        // The phases skip the holes. That is the same as multiplying by them unless a weight is
        // infinite or NaN, since zero times either is NaN.
        let needs_test = has_holes && dtype.is_float() && !self.is_known_to_be_finite(kernel);

        let (input, kernel) = (self.factor(input, dtype)?, self.factor(kernel, dtype)?);
        let zero = self.zero(input.dtype());
        let padded = self.pad(&input, &zero, &split.padding);
        let sums = ty.with_dtype(dtype);
        let result = match needs_test {
            false => self.products(conv, &split, [&padded, &kernel], &sums)?,
            true => self.products_if_finite(conv, &split, [&padded, &kernel], &sums)?,
        };
        self.budget.allowance.refund(listing);
        self.convert(&result, ty.dtype()).map(Some)
    }

    /// Emits a product for each combination of phases. Each writes its own part of the result.
    fn products(
        &mut self,
        conv: &Convolution,
        split: &Split,
        [padded, kernel]: [&View; 2],
        ty: &TensorType,
    ) -> Result<View> {
        let reversed =
            conv.window.iter().zip(&conv.kernel.spatial).filter(|(window, _)| window.reversed);
        let kernel = kernel.reverse(&reversed.map(|(_, &axis)| axis).collect::<Dims>());
        let result = self.ordered_temporary(ty.clone(), &result_order(conv, padded, ty));
        for phases in split.combinations() {
            self.product_of_phases(conv, &phases, &split.padding, [padded, &kernel, &result])?;
        }
        Ok(result)
    }

    fn product_of_phases(
        &mut self,
        conv: &Convolution,
        phases: &[&Phase],
        padding: &[PadAxis],
        tensors: [&View; 3],
    ) -> Result<()> {
        let [mut input, mut kernel, mut result] = tensors.map(View::clone);
        for (Phase { outputs, .. }, &axis) in phases.iter().zip(&conv.output.spatial) {
            result = result.along(axis, outputs.first, outputs.count, outputs.step);
        }
        let mut axes = feature_axes(conv, [&input, &kernel, &result]);
        for (at, phase) in phases.iter().enumerate() {
            let Some(taps) = phase.taps else {
                let zero = self.zero(result.dtype());
                self.transfer(&zero, &result);
                return Ok(());
            };
            let (axis, tap_axis) = (conv.input.spatial[at], conv.kernel.spatial[at]);
            input.layout.advance(axis, (phase.first_input + padding[axis].low as isize) as usize);
            kernel = kernel.along(tap_axis, taps.first, taps.count, taps.step);
            // The sliding view: both the output's index and the tap's move along the input's axis.
            let [by_output, by_tap] = [phase.input_step_by_output, phase.input_step_by_tap]
                .map(|step| input.stride(axis).wrapping_mul(step as isize));
            let in_result = result.stride(conv.output.spatial[at]);
            axes.push(Axis { size: phase.outputs.count, strides: [by_output, 0, in_result] });
            axes.push(Axis { size: taps.count, strides: [by_tap, kernel.stride(tap_axis), 0] });
        }
        let tensors = [&input, &kernel, &result];
        match result.dtype().is_complex() {
            true => self.convolve_complex(axes, tensors),
            false => self.contract(axes, tensors),
        }
    }

    /// As [`products`](Self::products), behind a test of the weights on each run. If one is not
    /// finite the general kernel runs instead, which multiplies by every hole.
    fn products_if_finite(
        &mut self,
        conv: &Convolution,
        split: &Split,
        [padded, kernel]: [&View; 2],
        ty: &TensorType,
    ) -> Result<View> {
        // The same op on the padded input, whose real zeros stand for some of the op's padding.
        let mut whole = Convolution { dtype: ty.dtype(), ..conv.clone() };
        for (window, &axis) in whole.window.iter_mut().zip(&conv.input.spatial) {
            window.pad_low -= split.padding[axis].low * window.base_dilation as i64;
            window.pad_high -= split.padding[axis].high * window.base_dilation as i64;
        }
        let whole = Op::Convolution(Box::new(whole));

        // A branch's results are dense, so both give theirs with the axes in the order of memory.
        let order = result_order(conv, padded, ty);
        let stored = ty.with_shape(order.iter().map(|&axis| ty.shape()[axis]).collect::<Dims>());
        let are_finite = self.are_all_finite(kernel, ty.dtype())?;
        let chosen = self.choose(&are_finite, 2, &[&stored], &mut |this, branch| {
            let result = if branch == 0 {
                let operands =
                    [this.convert(padded, ty.dtype())?, this.convert(kernel, ty.dtype())?];
                this.general(&whole, &[], &operands, &[ty])?.remove(0)
            } else {
                this.products(conv, split, [padded, kernel], ty)?
            };
            Ok(vec![result.transpose(&order)])
        })?;
        Ok(View {
            buffer: chosen[0].buffer,
            layout: Layout::ordered(ty.shape(), &order),
            ty: ty.clone(),
        })
    }

    /// An `i32` that is 1 if every element is finite, and otherwise 0.
    fn are_all_finite(&mut self, view: &View, dtype: DType) -> Result<View> {
        // `x - x` is 0 for a finite `x` and NaN for any other, so the sum of them all is too.
        let x = self.convert(view, dtype)?;
        let zeros = self.elementwise(BinaryOp::Subtract.into(), &[x.clone(), x.clone()], &x.ty)?;
        let sum = self.sum_all(&zeros)?;
        let is_number = TensorType::scalar(DType::Bool);
        let is_number = self.elementwise(Direction::Eq.into(), &[sum.clone(), sum], &is_number)?;
        self.convert(&is_number, DType::I32)
    }

    /// Whether `view` is of a constant whose elements are all finite.
    pub(super) fn is_known_to_be_finite(&mut self, view: &View) -> bool {
        let dtype = view.dtype();
        let is_finite = |element| dtype.read_float(element).is_finite();
        let StorageClass::Constant(blob) = &self.graph.buffers[view.buffer].class else {
            return self.known_element(view).is_some_and(is_finite);
        };
        let known = self.finite_constants.entry((view.buffer, dtype));
        *known.or_insert_with(|| blob.chunks_exact(dtype.width()).all(is_finite))
    }
}

/// The indices of the product that are not spatial: the group, the example, and the output and the
/// input feature within a group. Each has its strides in the input, the kernel and the result.
fn feature_axes(conv: &Convolution, [input, kernel, result]: [&View; 3]) -> Vec<Axis> {
    let groups = conv.feature_groups * conv.batch_groups;
    let batch = result.shape()[conv.output.batch];
    let (outputs, inputs) =
        (kernel.shape()[conv.kernel.batch] / groups, kernel.shape()[conv.kernel.feature]);
    let (by_example, by_input) = (input.stride(conv.input.batch), input.stride(conv.input.feature));
    let by_output = [kernel.stride(conv.kernel.batch), result.stride(conv.output.feature)];
    let by_group = if conv.feature_groups > 1 {
        by_input * inputs as isize
    } else {
        by_example * batch as isize
    };
    vec![
        Axis {
            size: groups,
            strides: [by_group, by_output[0] * outputs as isize, by_output[1] * outputs as isize],
        },
        Axis { size: batch, strides: [by_example, 0, result.stride(conv.output.batch)] },
        Axis { size: outputs, strides: [0, by_output[0], by_output[1]] },
        Axis { size: inputs, strides: [by_input, kernel.stride(conv.kernel.feature), 0] },
    ]
}

/// How the result's axes nest in memory. The features go innermost, since the product's vectors run
/// along them. They go outermost, and the vectors run along a row of the image, if there are fewer
/// than 4, or if the convolution is depthwise and the input's features are not side by side.
fn result_order(conv: &Convolution, input: &View, ty: &TensorType) -> Dims {
    let feature = conv.output.feature;
    let is_depthwise = conv.feature_groups == ty.shape()[feature];
    let goes_outside =
        ty.shape()[feature] < 4 || (is_depthwise && input.stride(conv.input.feature) != 1);
    let mut order: Dims = (0..ty.rank()).filter(|&axis| axis != feature).collect();
    order.insert(if goes_outside { 0 } else { order.len() }, feature);
    order
}
