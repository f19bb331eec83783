//! Splits a convolution over a dilated input into plain ones, along one spatial axis.
//!
//! The gradient of a strided convolution, and a transposed convolution, spread the input out with
//! zeros, or holes, between its elements. With a dilation of 2 and three taps:
//!
//! ```text
//! dilated input   x0  ·   x1  ·   x2  ·   x3
//! output 0        w0  w1  w2                     = w0·x0 + w2·x1
//! output 1            w0  w1  w2                 = w1·x1
//! output 2                w0  w1  w2             = w0·x1 + w2·x2
//! output 3                    w0  w1  w2         = w1·x2
//! ```
//!
//! The even outputs are a plain convolution of `x` with `w0, w2`, and the odd ones with `w1`. Each
//! such set of outputs is a phase. This is the polyphase decomposition of signal processing: no
//! hole is stored or multiplied. An input with no dilation has one phase.

use plimsoll_ir::op::WindowAxis;

/// Evenly spaced indices along one axis.
#[derive(Clone, Copy)]
pub(super) struct Progression {
    pub(super) first: usize,
    pub(super) count: usize,
    pub(super) step: usize,
}

/// The outputs of one phase, and the taps that meet real elements for them.
pub(super) struct Phase {
    pub(super) outputs: Progression,
    /// There are none if every tap meets a hole.
    pub(super) taps: Option<Progression>,
    /// The element of the input that the first tap meets for the first output. It is negative if
    /// that is in the padding.
    pub(super) first_input: isize,
    /// How far the window moves in the input from one of the phase's outputs to the next.
    pub(super) input_step_by_output: usize,
    /// How far apart two neighbouring taps of the phase are in the input.
    pub(super) input_step_by_tap: usize,
}

impl Phase {
    pub(super) fn all(window: &WindowAxis, outputs: usize, taps: usize) -> Vec<Self> {
        let dilation = window.base_dilation;
        // After how many steps of this length a tap is as far from a real element as it was.
        let period = |step| (1..dilation).find(|n| (n * step) % dilation == 0).unwrap_or(dilation);
        let (output_period, tap_period) = (period(window.stride), period(window.window_dilation));
        let every = |step, first, end: usize| Progression {
            first,
            count: (end - first).div_ceil(step),
            step,
        };

        let phase = |output: usize| {
            // Where a tap falls in the dilated input. Real elements are at multiples of `dilation`.
            let position = |tap: usize| {
                (output * window.stride + tap * window.window_dilation) as isize
                    - window.pad_low as isize
            };
            let tap = (0..tap_period.min(taps)).find(|&tap| position(tap) % dilation as isize == 0);
            Self {
                outputs: every(output_period, output, outputs),
                taps: tap.map(|tap| every(tap_period, tap, taps)),
                first_input: position(tap.unwrap_or(0)) / dilation as isize,
                input_step_by_output: output_period * window.stride / dilation,
                input_step_by_tap: tap_period * window.window_dilation / dilation,
            }
        };
        (0..output_period.min(outputs)).map(phase).collect()
    }

    /// The first and the last element of the input that it reads, which may be in the padding.
    pub(super) fn reach(&self) -> Option<[isize; 2]> {
        let span = (self.outputs.count - 1) * self.input_step_by_output
            + (self.taps?.count - 1) * self.input_step_by_tap;
        Some([self.first_input, self.first_input + span as isize])
    }
}
