//! Convolutions, as contractions over a sliding view of the padded input.
//!
//! A dilated input is mostly holes. Its outputs fall into phases, each of which meets the real
//! elements with its own subset of the kernel's taps, so each phase is a plain convolution.

use plimsoll_ir::op::{Convolution, PadAxis, WindowAxis};
use plimsoll_kernels::Axis;
use plimsoll_tensor::{Dims, Result, TensorType};

use super::product::working_dtype;
use super::{Lowering, View};

/// With fewer multiplications than this, padding and packing cost more than the general kernel.
const FEWEST_PRODUCTS: usize = 1024;
const MOST_PHASES: usize = 256;
/// Strides, dilations and padding beyond this are left to the general kernel.
const LARGEST_ATTRIBUTE: u64 = 1 << 16;

/// Evenly spaced indices along one axis.
#[derive(Clone, Copy)]
struct Run {
    first: usize,
    count: usize,
    step: usize,
}

/// Along one spatial axis: the outputs of one phase, and the taps that meet the input there.
struct Phase {
    outputs: Run,
    /// With the index in the input that the first meets at the first output.
    taps: Option<(Run, isize)>,
    /// How far the next output, and the next tap, move in the input.
    input_steps: [usize; 2],
}

impl Phase {
    fn all(window: &WindowAxis, outputs: usize, taps: usize) -> Vec<Self> {
        let (holes, steps) = (window.base_dilation, [window.stride, window.window_dilation]);
        let periods =
            steps.map(|step| (1..holes).find(|n| (n * step) % holes == 0).unwrap_or(holes));
        let run =
            |first, len: usize, step| Run { first, count: (len - first).div_ceil(step), step };
        let phase = |output: usize| {
            let place = |tap: usize| {
                (output * steps[0] + tap * steps[1]) as isize - window.pad_low as isize
            };
            let tap = (0..periods[1].min(taps)).find(|&tap| place(tap) % holes as isize == 0);
            Self {
                outputs: run(output, outputs, periods[0]),
                taps: tap.map(|tap| (run(tap, taps, periods[1]), place(tap) / holes as isize)),
                input_steps: [0, 1].map(|which| periods[which] * steps[which] / holes),
            }
        };
        (0..periods[0].min(outputs)).map(phase).collect()
    }

    /// The first and the last index that it reads, which may be outside the input.
    fn reach(&self) -> Option<[isize; 2]> {
        let (taps, first) = self.taps?;
        let span =
            (self.outputs.count - 1) * self.input_steps[0] + (taps.count - 1) * self.input_steps[1];
        Some([first, first + span as isize])
    }
}

impl Lowering<'_> {
    pub(super) fn convolution(
        &mut self,
        conv: &Convolution,
        operands: &[View],
        ty: &TensorType,
    ) -> Result<Option<View>> {
        let (input, kernel) = (&operands[0], &operands[1]);
        let Some(dtype) = working_dtype(input.dtype(), ty.dtype()) else { return Ok(None) };
        let is_modest = |axis: &WindowAxis| {
            let sizes = [axis.stride, axis.window_dilation].map(|size| size as u64);
            let pads = [axis.pad_low, axis.pad_high].map(i64::unsigned_abs);
            sizes.into_iter().chain(pads).all(|size| size <= LARGEST_ATTRIBUTE)
        };
        let holes =
            conv.window.iter().fold(1_usize, |all, axis| all.saturating_mul(axis.base_dilation));
        let taps = kernel.ty.elements() / kernel.shape()[conv.kernel.batch];
        let is_tiny = ty.elements().saturating_mul(taps) < FEWEST_PRODUCTS;
        if is_tiny || holes > MOST_PHASES || !conv.window.iter().all(is_modest) {
            return Ok(None);
        }

        let mut padding = vec![PadAxis::default(); input.ty.rank()];
        let mut phases = Vec::new();
        for (at, window) in conv.window.iter().enumerate() {
            let (outputs, taps) =
                (ty.shape()[conv.output.spatial[at]], kernel.shape()[conv.kernel.spatial[at]]);
            let (pad, size) =
                (&mut padding[conv.input.spatial[at]], input.shape()[conv.input.spatial[at]]);
            phases.push(Phase::all(window, outputs, taps));
            for [first, last] in phases[at].iter().filter_map(Phase::reach) {
                pad.low = pad.low.max(-first as i64);
                pad.high = pad.high.max(last as i64 + 1 - size as i64);
            }
        }
        let padded = padding.iter().zip(input.shape()).map(|(pad, &size)| pad.padded(size));
        let tensors = input.ty.elements() + kernel.ty.elements() + ty.elements();
        if padded.fold(1, i128::saturating_mul) > 16 * tensors as i128 {
            return Ok(None);
        }

        let (input, kernel) = (self.factor(input, dtype)?, self.factor(kernel, dtype)?);
        let zero = self.zero(&input);
        let input = self.pad(&input, &zero, &padding);
        let reversed =
            conv.window.iter().zip(&conv.kernel.spatial).filter(|(window, _)| window.reversed);
        let kernel = kernel.reverse(&reversed.map(|(_, &axis)| axis).collect::<Dims>());
        let result = self.ordered_buffer(ty.with_dtype(dtype), &result_order(conv, &input, ty));
        for mut number in 0..phases.iter().map(Vec::len).product() {
            let pick = |phases: &Vec<Phase>| {
                let (index, rest) = (number % phases.len(), number / phases.len());
                number = rest;
                index
            };
            let picked: Dims = phases.iter().map(pick).collect();
            let picked: Vec<_> =
                phases.iter().zip(picked).map(|(phases, index)| &phases[index]).collect();
            self.phase(conv, &picked, &padding, [&input, &kernel, &result]);
        }
        self.convert(&result, ty.dtype()).map(Some)
    }

    fn phase(
        &mut self,
        conv: &Convolution,
        phases: &[&Phase],
        padding: &[PadAxis],
        tensors: [&View; 3],
    ) {
        let [mut input, mut kernel, mut result] = tensors.map(View::clone);
        for (phase, &axis) in phases.iter().zip(&conv.output.spatial) {
            result =
                result.along(axis, phase.outputs.first, phase.outputs.count, phase.outputs.step);
        }
        let mut axes = feature_axes(conv, [&input, &kernel, &result]);
        for (at, phase) in phases.iter().enumerate() {
            let Some((taps, first)) = phase.taps else {
                let zero = self.zero(&result);
                return self.transfer(&zero, &result);
            };
            let (axis, tap_axis) = (conv.input.spatial[at], conv.kernel.spatial[at]);
            input.layout.advance(axis, (first + padding[axis].low as isize) as usize);
            kernel = kernel.along(tap_axis, taps.first, taps.count, taps.step);
            let [by_output, by_tap] =
                phase.input_steps.map(|step| input.stride(axis).wrapping_mul(step as isize));
            let in_result = result.stride(conv.output.spatial[at]);
            axes.push(Axis { size: phase.outputs.count, strides: [by_output, 0, in_result] });
            axes.push(Axis { size: taps.count, strides: [by_tap, kernel.stride(tap_axis), 0] });
        }
        self.contract(axes, [&input, &kernel, &result]);
    }

    pub(super) fn zero(&mut self, like: &View) -> View {
        self.splat(&TensorType::scalar(like.dtype()), &[0; 16][..like.dtype().width()])
    }
}

/// The group, the batch, and the output and input features within a group.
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

/// Features go innermost, for the vectors to run along, unless there are too few to fill one, or
/// each has an input of its own and those do not lie side by side.
fn result_order(conv: &Convolution, input: &View, ty: &TensorType) -> Dims {
    let feature = conv.output.feature;
    let is_depthwise = conv.feature_groups == ty.shape()[feature];
    let goes_outside =
        ty.shape()[feature] < 4 || (is_depthwise && input.stride(conv.input.feature) != 1);
    let mut order: Dims = (0..ty.rank()).filter(|&axis| axis != feature).collect();
    order.insert(if goes_outside { 0 } else { order.len() }, feature);
    order
}
