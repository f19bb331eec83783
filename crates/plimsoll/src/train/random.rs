//! Shuffling and random keys, as pure functions of a seed and a position.

use std::array;

use plimsoll_tensor::{DType, Error, Result};

use crate::signature::Port;

/// Four rounds would do for a cipher with wide halves. Ours may have three bits, and need more.
const ROUNDS: usize = 8;

/// A step of SplitMix64: a bijection in which every bit moves every other.
pub(super) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// A shuffle of `0..len` that takes no memory: a Feistel network over the next power of four,
/// applied again until it lands in range, which is known as cycle walking. For 1,000 examples it
/// permutes `0..1024`, and a result of 1,000 or more is fed back in.
pub(super) struct Permutation {
    len: u64,
    half_bits: u32,
    keys: [u64; ROUNDS],
}

impl Permutation {
    pub(super) fn new(len: usize, seed: u64, pass: u64) -> Self {
        let start = mix(mix(seed).wrapping_add(pass));
        Self {
            len: len as u64,
            // Halves of under three bits mix poorly.
            half_bits: (len.max(64) - 1).ilog2() / 2 + 1,
            keys: array::from_fn(|round| mix(start.wrapping_add(round as u64))),
        }
    }

    /// The example at `place` of the shuffled order. `place` must be below the length.
    pub(super) fn at(&self, place: usize) -> usize {
        let (mut value, mask) = (place as u64, (1 << self.half_bits) - 1);
        loop {
            let halves = (value >> self.half_bits, value & mask);
            let round =
                |(left, right): (u64, u64), key: &u64| (right, left ^ (mix(right ^ key) & mask));
            let (left, right) = self.keys.iter().fold(halves, round);
            value = left << self.half_bits | right;
            if value < self.len {
                return value as usize;
            }
        }
    }
}

/// Refuses an argument that cannot take a raw key.
pub(super) fn check_key(port: &Port) -> Result<()> {
    let (name, ty) = (port.name(), port.ty());
    if ty.dtype() != DType::U32 || !matches!(ty.shape().last(), Some(2 | 4)) {
        return Err(Error::invalid(format!("`{name}` is {ty}, but a raw key is u32[2] or u32[4]")));
    }
    Ok(())
}

/// The first two words are `jax.random.fold_in(jax.random.PRNGKey(seed), step)`. A longer key, or
/// several, get more pairs from the same cipher. Each pair's index goes, reversed, into the top
/// bits of the counter, which no step reaches, so that no pair is that of another step.
pub(super) fn fill_key(words: &mut [u32], seed: u64, step: u64) {
    let halves = |number: u64| [(number >> 32) as u32, number as u32];
    for (pair, index) in words.as_chunks_mut().0.iter_mut().zip(0_u64..) {
        *pair = threefry(halves(seed), halves(step ^ index.reverse_bits()));
    }
}

/// Threefry-2x32 with 20 rounds (Salmon et al., 2011).
fn threefry([k0, k1]: [u32; 2], [mut x, mut y]: [u32; 2]) -> [u32; 2] {
    let keys = [k0, k1, k0 ^ k1 ^ 0x1bd1_1bda];
    (x, y) = (x.wrapping_add(k0), y.wrapping_add(k1));
    for group in 1..=5 {
        for rotation in if group % 2 == 1 { [13, 15, 26, 6] } else { [17, 29, 16, 24] } {
            x = x.wrapping_add(y);
            y = y.rotate_left(rotation) ^ x;
        }
        x = x.wrapping_add(keys[group % 3]);
        y = y.wrapping_add(keys[(group + 1) % 3]).wrapping_add(group as u32);
    }
    [x, y]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shuffle(len: usize, seed: u64, pass: u64) -> Vec<usize> {
        let permutation = Permutation::new(len, seed, pass);
        (0..len).map(|place| permutation.at(place)).collect()
    }

    #[test]
    fn a_pass_has_every_example_once() {
        for len in [1, 2, 3, 63, 64, 65, 256, 257, 1440] {
            let mut order = shuffle(len, 7, 3);
            order.sort_unstable();
            assert!(order.into_iter().eq(0..len), "{len}");
        }
    }

    #[test]
    fn any_example_is_as_likely_to_come_first() {
        let mut counts = [0_u32; 10];
        (0..10_000).for_each(|pass| counts[shuffle(10, 0, pass)[0]] += 1);
        assert!(counts.iter().all(|count| count.abs_diff(1000) < 120), "{counts:?}");
        assert_ne!(shuffle(100, 0, 1), shuffle(100, 1, 0));
    }

    #[test]
    fn keys_are_those_of_jax() {
        let mut words = [0; 4];
        fill_key(&mut words, 42, 7);
        assert_eq!(words[..2], [2_547_012_911, 1_371_500_959]);
        assert_ne!(words[..2], words[2..]);
    }
}
