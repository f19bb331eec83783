//! An elementwise op on whole tensors, a tile at a time.

use get_size2::GetSize;
use plimsoll_ir::op::Elementwise;
use plimsoll_tensor::{Result, TensorType};

use super::ElementKernel;
use crate::bytes::fill;
use crate::dense::OpKernel;
use crate::dense::call::{Call, PIECE, Scratch};

/// A select or a clamp may take some operands as scalars, which are repeated in scratch.
#[derive(Debug, GetSize)]
pub(crate) struct Map {
    kernel: ElementKernel,
    operand_widths: [usize; 3],
    is_scalar: [bool; 3],
    result_width: usize,
    tile: usize,
}

impl Map {
    pub(crate) fn new(
        op: Elementwise,
        operands: &[&TensorType],
        result: &TensorType,
    ) -> Result<Self> {
        let (mut operand_widths, mut is_scalar) = ([0; 3], [false; 3]);
        for (position, operand) in operands.iter().enumerate() {
            operand_widths[position] = operand.dtype().width();
            is_scalar[position] = operand.elements() < result.elements();
        }
        let kernel = ElementKernel::new(op, operands[operands.len() - 1].dtype())?;
        // A short tile keeps the repeated scalars small. Otherwise a tile is the work between
        // polls.
        let longest = if is_scalar.contains(&true) { 256 } else { 2 * PIECE / kernel.cost() };
        Ok(Self {
            kernel,
            operand_widths,
            is_scalar,
            result_width: result.dtype().width(),
            tile: result.elements().min(longest),
        })
    }
}

impl OpKernel for Map {
    fn scratch_bytes(&self) -> usize {
        let scalars = self.operand_widths.iter().zip(self.is_scalar).filter(|(_, is)| *is);
        scalars.map(|(width, _)| Scratch::room::<u8>(width * self.tile)).sum()
    }

    fn run(&self, Call { inputs, outputs, mut scratch, mut meter }: Call<'_, '_>) -> Result<()> {
        if outputs[0].len() == self.tile * self.result_width && self.is_scalar == [false; 3] {
            self.kernel.run(inputs, outputs[0]);
            return Ok(());
        }
        let mut operands: [&[u8]; 3] = [&[]; 3];
        for (position, &input) in inputs.iter().enumerate() {
            operands[position] = input;
            if self.is_scalar[position] {
                let repeated = scratch.take(input.len() * self.tile);
                fill(repeated, input);
                operands[position] = repeated;
            }
        }
        for output in outputs[0].chunks_mut(self.tile * self.result_width) {
            let len = output.len() / self.result_width;
            let tiles: [&[u8]; 3] = std::array::from_fn(|position| {
                let (tile, rest) = operands[position].split_at(len * self.operand_widths[position]);
                if !self.is_scalar[position] {
                    operands[position] = rest;
                }
                tile
            });
            self.kernel.run(&tiles[..inputs.len()], output);
            meter.spend(len * self.kernel.cost())?;
        }
        Ok(())
    }
}
