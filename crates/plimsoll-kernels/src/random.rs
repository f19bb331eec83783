//! Counter-based random bits (Salmon et al., 2011), laid out as XLA:CPU lays them out.

use get_size2::GetSize;
use plimsoll_ir::op::RandomAlgorithm;
use plimsoll_tensor::{Result, TensorType};

use crate::bytes::{store, view, view_mut};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter};
use crate::dense::walk::stride;

/// The simple operations that one counter takes to become random words.
const BLOCK_COST: usize = 32;

#[derive(Debug, GetSize)]
pub(crate) struct RandomBits {
    algorithm: RandomAlgorithm,
    width: usize,
    /// The size and stride of the axis along which Threefry's two words are neighbours.
    paired: (usize, usize),
}

impl RandomBits {
    pub(crate) fn new(algorithm: RandomAlgorithm, ty: &TensorType) -> Self {
        let shape = ty.shape();
        let first_even = shape.iter().position(|size| size.is_multiple_of(2));
        let first_largest = (0..shape.len()).rev().max_by_key(|&axis| shape[axis]);
        let axis = first_even.or(first_largest);
        let paired = axis.map_or((1, 1), |axis| (shape[axis], stride(shape, axis)));
        Self { algorithm, width: ty.dtype().width(), paired }
    }

    /// Returns the counter after the last one used.
    fn fill_threefry(
        &self,
        key: u64,
        mut counter: u64,
        output: &mut [u8],
        meter: &mut Meter<'_>,
    ) -> Result<u64> {
        let (width, (size, step)) = (self.width, self.paired);
        let mut next = || {
            counter = counter.wrapping_add(1);
            threefry(words(key), words(counter.wrapping_sub(1)))
        };
        if width == 8 {
            for pair in view_mut::<[u32; 2]>(output) {
                meter.spend(BLOCK_COST)?;
                *pair = next();
            }
            return Ok(counter);
        }
        let blocks = output.chunks_mut((size * step * width).max(1));
        for pair in blocks.flat_map(|block| block.chunks_mut(2 * step * width)) {
            for index in 0..step {
                meter.spend(BLOCK_COST)?;
                let [first, second] = next();
                store(pair, width, index, first.into());
                if pair.len() > step * width {
                    store(pair, width, step + index, second.into());
                }
            }
        }
        Ok(counter)
    }

    /// Returns the counter after the last one used.
    fn fill_philox(
        &self,
        key: u64,
        mut counter: u128,
        output: &mut [u8],
        meter: &mut Meter<'_>,
    ) -> Result<u128> {
        let word_bytes = self.width.min(4);
        for block in output.chunks_mut(4 * word_bytes) {
            meter.spend(BLOCK_COST)?;
            let bits = philox(words(key), [0, 32, 64, 96].map(|shift| (counter >> shift) as u32));
            for (index, &word) in bits.iter().enumerate().take(block.len() / word_bytes) {
                store(block, word_bytes, index, word.into());
            }
            counter = counter.wrapping_add(1);
        }
        Ok(counter)
    }
}

impl OpKernel for RandomBits {
    fn run(&self, mut call: Call<'_, '_>) -> Result<()> {
        let [next, output] = call.outputs else { unreachable!("the op has two results") };
        let (state, next) = (view::<u64>(call.inputs[0]), view_mut::<u64>(next));
        next.copy_from_slice(state);
        if self.algorithm == RandomAlgorithm::ThreeFry {
            next[1] = self.fill_threefry(state[0], state[1], output, &mut call.meter)?;
            return Ok(());
        }
        // A state of two words lends its key as the counter's upper half.
        let upper = state.get(2).unwrap_or(&state[0]);
        let counter = u128::from(*upper) << 64 | u128::from(state[1]);
        let counter = self.fill_philox(state[0], counter, output, &mut call.meter)?;
        next[1] = counter as u64;
        if let Some(upper) = next.get_mut(2) {
            *upper = (counter >> 64) as u64;
        }
        Ok(())
    }
}

fn words(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}

fn threefry([k0, k1]: [u32; 2], [c0, c1]: [u32; 2]) -> [u32; 2] {
    const ROTATIONS: [[u32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
    let keys = [k0, k1, k0 ^ k1 ^ 0x1BD1_1BDA];
    let (mut a, mut b) = (c0.wrapping_add(k0), c1.wrapping_add(k1));
    for group in 0..5 {
        for rotation in ROTATIONS[group % 2] {
            a = a.wrapping_add(b);
            b = b.rotate_left(rotation) ^ a;
        }
        a = a.wrapping_add(keys[(group + 1) % 3]);
        b = b.wrapping_add(keys[(group + 2) % 3]).wrapping_add(group as u32 + 1);
    }
    [a, b]
}

fn philox([mut k0, mut k1]: [u32; 2], mut counter: [u32; 4]) -> [u32; 4] {
    for _ in 0..10 {
        let [low0, high0] = words(0xD251_1F53 * u64::from(counter[0]));
        let [low1, high1] = words(0xCD9E_8D57 * u64::from(counter[2]));
        counter = [high1 ^ counter[1] ^ k0, low1, high0 ^ counter[3] ^ k1, low0];
        (k0, k1) = (k0.wrapping_add(0x9E37_79B9), k1.wrapping_add(0xBB67_AE85));
    }
    counter
}
