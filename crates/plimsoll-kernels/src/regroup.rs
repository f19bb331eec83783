//! Bitcasts to and from the types of less than a byte, whose elements each have a byte of their own.

use get_size2::GetSize;
use plimsoll_tensor::{DType, Result, regroup};

use crate::dense::OpKernel;
use crate::dense::call::{Call, PIECE};

/// A bitcast that changes how many bits each byte holds.
#[derive(Debug, GetSize)]
pub(crate) struct Regroup {
    from: u32,
    to: u32,
}

impl Regroup {
    /// `None` if the bytes stay as they are.
    pub(crate) fn new(from: DType, to: DType) -> Option<Self> {
        let [from, to] = [from, to].map(|dtype| if dtype.is_sub_byte() { dtype.bits() } else { 8 });
        (from != to).then_some(Self { from, to })
    }
}

impl OpKernel for Regroup {
    fn run(&self, Call { inputs, outputs, mut meter, .. }: Call<'_, '_>) -> Result<()> {
        let [read, written] = [self.from, self.to].map(|bits| 8 * PIECE / bits as usize);
        for (output, input) in outputs[0].chunks_mut(written).zip(inputs[0].chunks(read)) {
            regroup(self.from, input, self.to, output);
            meter.spend(read.max(written))?;
        }
        Ok(())
    }
}
