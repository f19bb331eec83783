//! Choosing the next token.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::model::greedy;

/// A token that is less likely than this, beside the likeliest, is never chosen ("min-p" sampling).
const LEAST_RATIO: f32 = 0.05;

pub(crate) struct Sampler {
    /// At 0 it takes the likeliest token, and at 1 it follows the model's own probabilities.
    temperature: f32,
    seed: u64,
    draws: u64,
}

impl Sampler {
    pub(crate) fn new(temperature: f32, seed: u64) -> Self {
        Self { temperature, seed, draws: 0 }
    }

    pub(crate) fn sample(&mut self, logits: &[f32]) -> i32 {
        let (best, temperature) = (greedy(logits), self.temperature);
        if temperature <= 0.0 {
            return best;
        }
        let ratios =
            logits.iter().map(|logit| ((logit - logits[best as usize]) / temperature).exp());
        let mut weights = ratios.map(|ratio| if ratio < LEAST_RATIO { 0.0 } else { ratio });
        let mut left = self.uniform() * weights.clone().sum::<f32>();
        let chosen = weights.position(|weight| {
            left -= weight;
            left < 0.0
        });
        chosen.map_or(best, |token| token as i32)
    }

    /// A number from 0 up to 1.
    fn uniform(&mut self) -> f32 {
        self.draws += 1;
        let bits = BuildHasherDefault::<DefaultHasher>::new().hash_one((self.seed, self.draws));
        (bits >> 40) as f32 / (1 << 24) as f32
    }
}
