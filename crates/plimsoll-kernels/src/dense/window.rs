//! Where a sliding window meets its input. Padding and the holes of dilation are skipped, not read.
//!
//! A *tap* is one element of the window. Here a window of 3 slides by 1 over `a b c`, which has a
//! base dilation of 2 and one place of padding at each end:
//!
//! ```text
//! place      -1  0  1  2  3  4  5
//! input       .  a  .  b  .  c  .
//! window 0    0  1  2                 tap 0 lands on a in window 1, and on b in window 3:
//! window 1       0  1  2              a run of 2, with steps of 2 in the output and 1 in the input
//! ```

use get_size2::GetSize;
use plimsoll_ir::op::WindowAxis;

use super::walk::{Run, stride};

/// A window along one axis, with the sizes that it slides between.
#[derive(Clone, Copy, Debug, GetSize)]
pub(crate) struct Sliding {
    pub(crate) window: WindowAxis,
    pub(crate) input_len: usize,
    pub(crate) output_len: usize,
    /// The strides of this axis in the output and the input.
    pub(crate) strides: [usize; 2],
}

impl Sliding {
    /// Whether each window is just the element at its own index.
    pub(crate) fn is_trivial(&self) -> bool {
        self.window == WindowAxis::default()
    }

    /// Whether `tap` of window number `position` is on an element, and not on padding or a hole.
    pub(crate) fn lands(&self, tap: usize, position: usize) -> bool {
        let WindowAxis { stride, base_dilation, window_dilation, pad_low, .. } = self.window;
        let place = position as i128 * stride as i128 + tap as i128 * window_dilation as i128
            - i128::from(pad_low);
        let dilation = base_dilation as i128;
        place >= 0 && place % dilation == 0 && place / dilation < self.input_len as i128
    }

    /// The windows in which `tap` lands on an element, in the output and the input from `starts`.
    pub(crate) fn landings(&self, tap: usize, starts: [usize; 2]) -> Option<Run<2>> {
        let WindowAxis { stride, base_dilation, window_dilation, pad_low, .. } = self.window;
        // A verified window has 32-bit attributes, so nothing here overflows.
        let (step, dilation) = (stride as i128, base_dilation as i128);
        let origin = tap as i128 * window_dilation as i128 - i128::from(pad_low);
        let last_place = (self.input_len as i128 - 1) * dilation;
        let first = (step - 1 - origin).div_euclid(step).max(0);
        let last = (last_place - origin).div_euclid(step).min(self.output_len as i128 - 1);

        // With holes, only every `period`th window has this tap on an element.
        let period = base_dilation / gcd(stride, base_dilation);
        let lands = |window: &i128| dilation == 1 || (origin + window * step) % dilation == 0;
        let first = (first..=last).take(period).find(lands)?;
        let offsets = [first, (origin + first * step) / dilation].map(|index| index as usize);
        let len = (last - first) as usize / period + 1;
        let steps = if len > 1 { [period, period * stride / base_dilation] } else { [1, 1] };
        Some(Run {
            starts: [0, 1].map(|side| starts[side] + offsets[side] * self.strides[side]),
            len,
            steps: [0, 1].map(|side| (steps[side] * self.strides[side]).cast_signed()),
        })
    }
}

/// The axes of a pooling window up to the last that is not trivial, and the elements after it.
pub(crate) fn pooling_axes(
    window: &[WindowAxis],
    input: &[usize],
    output: &[usize],
) -> (Box<[Sliding]>, usize) {
    let count = window.iter().rposition(|axis| *axis != WindowAxis::default()).map_or(0, |i| i + 1);
    let sliding = |axis: usize| Sliding {
        window: window[axis],
        input_len: input[axis],
        output_len: output[axis],
        strides: [stride(output, axis), stride(input, axis)],
    };
    ((0..count).map(sliding).collect(), input[count..].iter().product())
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
