//! Random bits, with each element found from its own index.

use plimsoll_ir::op::RandomAlgorithm;
use plimsoll_tensor::TensorType;

use super::array::{Array, Bits, position};

pub(super) fn bits(algorithm: RandomAlgorithm, state: &Array, ty: &TensorType) -> Vec<Array> {
    let (key, width) = (state.elements[0] as u64, ty.dtype().bits());
    let (mut next, mask) = (state.clone(), Bits::MAX >> (128 - width));
    if algorithm == RandomAlgorithm::ThreeFry {
        // A 64-bit element is a whole block. Otherwise a block gives two neighbours along one axis:
        // the first of even size, or else the first of the largest.
        let mut blocks = if ty.rank() == 0 { vec![1] } else { ty.shape().to_vec() };
        let largest = blocks.iter().position(|size| Some(size) == blocks.iter().max());
        let axis =
            blocks.iter().position(|size| size % 2 == 0).or(largest).expect("it has an axis");
        let per_block = if width == 64 { 1 } else { 2 };
        blocks[axis] = blocks[axis].div_ceil(per_block);
        let counter = |block: usize| (state.elements[1] as u64).wrapping_add(block as u64);
        next.elements[1] = counter(blocks.iter().product()).into();
        let output = Array::from_fn(ty, |at| {
            let mut at = if at.is_empty() { vec![0] } else { at.to_vec() };
            let word = at[axis] % per_block;
            at[axis] /= per_block;
            Bits::from(threefry(key, counter(position(&blocks, &at))) >> (32 * word)) & mask
        });
        return vec![next, output];
    }
    let first = state.elements.get(2).unwrap_or(&state.elements[0]) << 64 | state.elements[1];
    let (stride, per_block) = if width == 64 { (64, 2) } else { (32, 4) };
    let end = first.wrapping_add(ty.elements().div_ceil(per_block) as u128);
    for (word, bits) in next.elements[1..].iter_mut().enumerate() {
        *bits = Bits::from((end >> (64 * word)) as u64);
    }
    let output = Array::from_fn(ty, |at| {
        let at = position(ty.shape(), at);
        philox(key, first.wrapping_add((at / per_block) as u128)) >> (stride * (at % per_block))
            & mask
    });
    vec![next, output]
}

/// Threefry-2×32, of 20 rounds, with the key added again after every fourth.
fn threefry(key: u64, counter: u64) -> u64 {
    let [low, high] = [key as u32, (key >> 32) as u32];
    let schedule = |n: usize| [low, high, low ^ high ^ 0x1BD1_1BDA][n % 3];
    let mut x = [counter as u32, (counter >> 32) as u32];
    for round in 0..=20 {
        if round % 4 == 0 {
            let n = round / 4;
            x = [
                x[0].wrapping_add(schedule(n)),
                x[1].wrapping_add(schedule(n + 1)).wrapping_add(n as u32),
            ];
        }
        if round < 20 {
            let sum = x[0].wrapping_add(x[1]);
            x = [sum, sum ^ x[1].rotate_left([13, 15, 26, 6, 17, 29, 16, 24][round % 8])];
        }
    }
    u64::from(x[0]) | u64::from(x[1]) << 32
}

/// Philox-4×32, of 10 rounds.
fn philox(key: u64, counter: u128) -> u128 {
    (0..10_u32).fold(counter, |x, round| {
        let word = |n: u32| x >> (32 * n) & 0xFFFF_FFFF;
        let bumped =
            |half: u64, by: u32| u128::from((half as u32).wrapping_add(round.wrapping_mul(by)));
        let mix =
            |product: u128, other: u128| (product >> 32 ^ other) | (product & 0xFFFF_FFFF) << 32;
        mix(0xCD9E_8D57 * word(2), word(1) ^ bumped(key, 0x9E37_79B9))
            | mix(0xD251_1F53 * word(0), word(3) ^ bumped(key >> 32, 0xBB67_AE85)) << 64
    })
}
