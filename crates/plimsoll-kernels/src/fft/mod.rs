//! Fourier transforms over the last axes, in the precision of their operand.
//!
//! | Module | Its job |
//! |---|---|
//! | [`axis`] | every line along one axis, shared among threads; real and inverse transforms |
//! | [`tensors`] | moves lines in and out of [`lanes`] |
//! | [`line`](mod@line) | the forward transform of any length, in terms of a [`smooth`] one |
//! | [`stockham`] | the butterflies |
//! | [`unit`](mod@unit) | the vector instructions beneath them |

mod axis;
mod lanes;
mod line;
mod roots;
mod smooth;
mod stockham;
mod tensors;
mod unit;

use get_size2::GetSize;
use plimsoll_ir::op::{self, FftKind};
use plimsoll_tensor::{DType, Result, TensorType};

use self::axis::AxisTransform;
use self::unit::Real;
use crate::dense::OpKernel;
use crate::dense::call::{Call, Scratch};
use crate::dense::walk::stride;
use crate::isa::Isa;

/// Signals of several axes are taken in groups of about this many bytes, which stay in the second
/// cache from one axis to the next.
const GROUP_BYTES: usize = 1 << 19;

/// One transform for each axis. The first moves a group of signals to the result, where the others
/// work in place. But a real inverse has no room there, so its signals wait in scratch.
#[derive(Debug, GetSize)]
pub(crate) struct Fft {
    transforms: Box<[AxisTransform]>,
    is_single: bool,
    /// The bytes of one signal in the operand, in scratch and in the result.
    signal_bytes: [usize; 3],
    /// The signals in a group.
    group: usize,
}

impl Fft {
    pub(crate) fn new(fft: &op::Fft, x: &TensorType, result: &TensorType, isa: Isa) -> Self {
        let (first, is_real_inverse) =
            (x.rank() - fft.lengths.len(), fft.kind == FftKind::RealInverse);
        let spectrum = if is_real_inverse { x } else { result }.shape();
        let signals: usize = spectrum[..first].iter().product();
        let [from, to] = [x, result].map(|ty| ty.bytes() / signals);
        let is_one_axis = fft.lengths.len() == 1;
        let group = if is_one_axis { signals } else { GROUP_BYTES.div_ceil(to).min(signals) };
        let transform = |axis: usize| {
            let kind = match fft.kind {
                kind if axis + 1 == x.rank() => kind,
                FftKind::Inverse | FftKind::RealInverse => FftKind::Inverse,
                FftKind::Forward | FftKind::RealForward => FftKind::Forward,
            };
            let matrices = spectrum[first..axis].iter().product();
            AxisTransform::new(
                kind,
                [matrices, fft.lengths[axis - first], stride(spectrum, axis)],
                isa,
            )
        };
        // The real side is the last axis, so it comes first on the way there and last on the way
        // back.
        let mut transforms: Box<_> = (first..x.rank()).map(transform).collect();
        if !is_real_inverse {
            transforms.reverse();
        }
        let signal_bytes = [from, if is_real_inverse && !is_one_axis { from } else { 0 }, to];
        Self { transforms, is_single: x.dtype().real_part() == DType::F32, signal_bytes, group }
    }

    /// `W` numbers of `T` fill a vector of 256 bits.
    fn run_as<T: Real, const W: usize>(&self, call: Call<'_, '_>) -> Result<()> {
        let Call { inputs, outputs, mut scratch, mut meter } = call;
        let [from, waiting, to] = self.signal_bytes;
        let middle = scratch.take::<u8>(self.group * waiting);
        let groups =
            inputs[0].chunks(self.group * from).zip(outputs[0].chunks_mut(self.group * to));
        for (input, output) in groups {
            let counts = [input.len() / from, self.group];
            let middle = &mut middle[..counts[0] * waiting];
            for (index, transform) in self.transforms.iter().enumerate() {
                let source = (index == 0).then_some(input);
                let tensors = match index + 1 == self.transforms.len() {
                    _ if waiting == 0 => (source, &mut *output),
                    false => (source, &mut *middle),
                    true => (Some(&*middle), &mut *output),
                };
                transform.run::<T, W>(counts, tensors, scratch.borrow(), &mut meter)?;
            }
        }
        Ok(())
    }
}

impl OpKernel for Fft {
    fn scratch_bytes(&self) -> usize {
        Scratch::room::<u8>(self.group * self.signal_bytes[1])
    }

    fn task_scratch_bytes(&self, threads: usize) -> usize {
        let bytes = |transform: &AxisTransform| match self.is_single {
            true => transform.scratch_bytes::<f32, 8>(self.group, threads),
            false => transform.scratch_bytes::<f64, 4>(self.group, threads),
        };
        self.transforms.iter().map(bytes).max().unwrap_or(0)
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        if self.is_single { self.run_as::<f32, 8>(call) } else { self.run_as::<f64, 4>(call) }
    }
}
