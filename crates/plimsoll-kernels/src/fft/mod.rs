//! Fourier transforms over the last axes, computed in double precision.

mod axis;
mod lanes;
mod line;

use get_size2::GetSize;
use plimsoll_ir::op::{self, FftKind};
use plimsoll_tensor::{Complex64, DType, Result, TensorType};

use self::axis::AxisTransform;
use crate::dense::OpKernel;
use crate::dense::call::{Call, Scratch};
use crate::dense::walk::stride;
use crate::isa::Isa;

/// Signals of several axes are taken in groups of about this many numbers, to share their tables.
const GROUP_LEN: usize = 4096;

/// One transform for each axis. Between them a group of signals waits in scratch.
#[derive(Debug, GetSize)]
pub(crate) struct Fft {
    transforms: Box<[AxisTransform]>,
    dtypes: [DType; 2],
    /// The numbers of one signal in the operand, in scratch and in the result.
    signal_lens: [usize; 3],
    /// The signals in a group.
    group: usize,
}

impl Fft {
    pub(crate) fn new(fft: &op::Fft, x: &TensorType, result: &TensorType, isa: Isa) -> Self {
        let first = x.rank() - fft.lengths.len();
        let is_inverse = matches!(fft.kind, FftKind::Inverse | FftKind::RealInverse);
        let spectrum = if is_inverse { x } else { result };
        let [from, middle, to] =
            [x, spectrum, result].map(|ty| ty.shape()[first..].iter().product());
        let signals = spectrum.elements() / middle;
        let is_one_axis = fft.lengths.len() == 1;
        let group = if is_one_axis { signals } else { GROUP_LEN.div_ceil(middle).min(signals) };
        let transform = |axis: usize| {
            let kind = match is_inverse {
                _ if axis + 1 == x.rank() => fft.kind,
                true => FftKind::Inverse,
                false => FftKind::Forward,
            };
            let lines = group * middle / spectrum.shape()[axis];
            AxisTransform::new(
                kind,
                fft.lengths[axis - first],
                stride(spectrum.shape(), axis),
                lines,
                isa,
            )
        };
        // The real side is the last axis, so it comes first on the way there and last on the way
        // back.
        let mut transforms: Box<_> = (first..x.rank()).map(transform).collect();
        if !is_inverse {
            transforms.reverse();
        }
        let signal_lens = [from, if is_one_axis { 0 } else { middle }, to];
        Self { transforms, dtypes: [x.dtype(), result.dtype()], signal_lens, group }
    }
}

impl OpKernel for Fft {
    fn scratch_bytes(&self) -> usize {
        let largest = self.transforms.iter().map(AxisTransform::scratch_bytes).max().unwrap_or(0);
        Scratch::room::<Complex64>(self.group * self.signal_lens[1]) + largest
    }

    fn run(&self, Call { inputs, outputs, mut scratch, mut meter }: Call<'_, '_>) -> Result<()> {
        let ([from, to], [from_len, middle_len, to_len]) = (self.dtypes, self.signal_lens);
        let middle = scratch.take::<Complex64>(self.group * middle_len);
        let groups = inputs[0].chunks(self.group * from_len * from.width());
        for (input, output) in groups.zip(outputs[0].chunks_mut(self.group * to_len * to.width())) {
            let signals = input.len() / (from_len * from.width());
            let middle = bytemuck::cast_slice_mut(&mut middle[..signals * middle_len]);
            for (index, transform) in self.transforms.iter().enumerate() {
                let (source, target) = match (index == 0, index + 1 == self.transforms.len()) {
                    (true, true) => (Some((from, input)), (to, &mut *output)),
                    (true, false) => (Some((from, input)), (DType::C128, &mut *middle)),
                    (false, false) => (None, (DType::C128, &mut *middle)),
                    (false, true) => (Some((DType::C128, &*middle)), (to, &mut *output)),
                };
                transform.run(source, target, scratch.borrow(), &mut meter)?;
            }
        }
        Ok(())
    }
}
