//! The primitives behind `jax.random`. A key is its words along a last axis.

use plimsoll_ir::op::{RandomAlgorithm, SliceAxis};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Error, Result, TensorType};
use smallvec::smallvec;

use super::samplers;
use super::threefry::{Keys, hash, join, pack, unpack};
use crate::format::with_remedy;
use crate::jaxpr::PARTITIONABLE;
use crate::lower::formula::Term;
use crate::lower::{Ids, Lowering, exactly, one, result_type};
use crate::{KeyKind, Node, require};

impl Lowering {
    pub(super) fn random_primitive(&mut self, node: &Node<'_>, x: &[ValueId]) -> Result<Ids> {
        let result = result_type(node, 0)?;
        let shape = result.shape();
        match node.op {
            "threefry2x32" => {
                self.formulas(exactly(x)?, |[k0, k1, a, b]| hash([k0, k1], [a, b]).into())
            }
            "iota_2x32_shape" => {
                let numbers = self.iota(DType::U64, &[result.elements()], 0)?;
                self.formulas([numbers], |[n]| halves(n.reshape(shape)).into())
            }
            "rng_bit_generator" => {
                let ([state], ty) = (exactly(x)?, result_type(node, 1)?);
                self.generate_bits(state, algorithm(node)?, ty)
            }
            "random_seed" => {
                let is_doubled = node.results[0].key() != Some(KeyKind::Threefry);
                self.formula(exactly(x)?, |[x]| seed(x, is_doubled)).map(one)
            }
            _ => self.keyed_primitive(node, x, result),
        }
    }

    fn keyed_primitive(
        &mut self,
        node: &Node<'_>,
        x: &[ValueId],
        result: &TensorType,
    ) -> Result<Ids> {
        let kind = node.operands.first().and_then(crate::Value::key);
        let kind = kind.ok_or_else(|| Error::invalid("its first operand must be a key"))?;
        let has_counters = match kind {
            KeyKind::Threefry => node.op != "random_fold_in",
            KeyKind::Rbg => node.op == "random_split",
            KeyKind::UnsafeRbg => false,
        };
        let is_partitionable = match node.parameters.optional(PARTITIONABLE)? {
            None if has_counters => return Err(unknown_release()),
            known => known.unwrap_or(true),
        };
        let (shape, dtype) = (result.shape(), result.dtype());
        let (mut batch, words) = (self.shape(x[0]), self.ty(x[0]).elements());
        let keys = words / batch.pop().unwrap_or(1);
        // How many keys, or how many elements, each key makes.
        let (subkeys, elements) =
            (result.elements() / words.max(1), result.elements() / keys.max(1));
        if result.elements() == 0 {
            return node.results.iter().map(|result| self.full(result.ty(), 0)).collect();
        }
        let value = match (node.op, kind) {
            ("random_split", KeyKind::Threefry) => self.formula(exactly(x)?, |[data]| {
                pack(Keys::new(data, is_partitionable).split(subkeys)).reshape(shape)
            }),
            ("random_fold_in", KeyKind::Threefry) => {
                self.formula(exactly(x)?, |[data, number]| fold_in(data, number))
            }
            ("random_bits" | "raw_bits", KeyKind::Threefry) => {
                require!(dtype.is_unsigned(), "it cannot make {result}");
                let streams = node.results.len();
                return self.formulas(exactly(x)?, |[data]| {
                    let bits = bits(Keys::new(data, is_partitionable), dtype, elements, streams);
                    bits.into_iter().map(|bits| bits.reshape(shape)).collect()
                });
            }
            ("random_gamma", KeyKind::Threefry) if matches!(dtype, DType::F32 | DType::F64) => {
                let is_logarithm = node.parameters.required("log_space")?;
                self.formula(exactly(x)?, |[data, alpha]| {
                    let keys = pack(Keys::new(data, is_partitionable).split(elements));
                    let alpha = alpha.reshape(&[result.elements(), 1]);
                    let keys = Keys::new(keys, is_partitionable);
                    samplers::gamma(keys, alpha, is_logarithm).reshape(shape)
                })
            }
            ("random_poisson", KeyKind::Threefry) => self.formula(exactly(x)?, |[data, rate]| {
                let rate = rate.convert(DType::F32).reshape(&[keys, elements]);
                samplers::poisson(Keys::new(data, is_partitionable), rate, dtype).reshape(shape)
            }),

            // An `rbg` key is two Threefry keys, until it comes to making bits.
            ("random_split", KeyKind::Rbg) => self.formula(exactly(x)?, |[data]| {
                let halves = Keys::new(data.reshape(&[2 * keys, 2]), is_partitionable);
                let split = pack(halves.split(subkeys)).reshape(&[keys, 2, subkeys, 2]);
                split.then(|this, x| this.transpose(x, &[0, 2, 1, 3])).reshape(shape)
            }),
            ("random_fold_in", KeyKind::Rbg) => self.formula(exactly(x)?, |[data, number]| {
                let number = number.reshape(&[&number.shape()[..], &[1]].concat());
                fold_in(data.reshape(&[&batch[..], &[2, 2]].concat()), number).reshape(shape)
            }),
            // Under `vmap`, JAX draws the whole batch from its first key.
            ("random_bits", _) if node.results.len() == 1 => self.bits_of_first_key(x[0], result),
            // `unsafe_rbg` makes a new key from every tenth row of four random words.
            ("random_split", _) => {
                let rows = keys.saturating_mul(subkeys).saturating_mul(10);
                let bits = self.bits_of_first_key(x[0], &result.with_shape([rows, 4]))?;
                let kept =
                    self.slice_axis(bits, 0, SliceAxis { start: 0, limit: rows, stride: 10 })?;
                self.reshape(kept, shape)
            }
            ("random_fold_in", _) if self.rank(exactly::<2>(x)?[1]) == 0 => {
                let seed = self.formula([x[1]], |[number]| seed(number, true))?;
                let bits = self.bits_of_first_key(seed, &result.with_shape([10, 4]))?;
                let last = self.narrow(bits, 0, 9, 10)?;
                self.formula([x[0], last], |[data, last]| data ^ last.reshape(&[4]))
            }
            _ => Err(Error::unsupported("it is not supported for this generator and element type")),
        };
        value.map(one)
    }

    fn bits_of_first_key(&mut self, keys: ValueId, ty: &TensorType) -> Result<ValueId> {
        let words = self.reshape(keys, &[self.ty(keys).elements()])?;
        let first = self.narrow(words, 0, 0, 4)?;
        Ok(self.generate_bits(first, RandomAlgorithm::Default, ty)?[1])
    }

    /// The next state and the bits, from a state of four 32-bit words or two 64-bit ones.
    fn generate_bits(
        &mut self,
        state: ValueId,
        algorithm: RandomAlgorithm,
        ty: &TensorType,
    ) -> Result<Ids> {
        let is_narrow = self.dtype(state) == DType::U32;
        let wide = self.formula([state], |[state]| match is_narrow {
            true => state.reshape(&[2, 2]).bitcast(DType::U64),
            false => state,
        })?;
        let word = if ty.dtype().is_unsigned() { ty.dtype() } else { DType::U32 };
        let op = Op::RandomBits { algorithm, ty: Box::new(ty.with_dtype(word)) };
        let results = self.push(op, &[wide], &[])?;
        let next = self.formula([results[0]], |[next]| match is_narrow {
            true => next.bitcast(DType::U32).reshape(&[4]),
            false => next,
        })?;
        Ok(smallvec![next, self.convert(results[1], ty.dtype())?])
    }
}

fn unknown_release() -> Error {
    let cause = "JAX 0.5 changed its random numbers, and this text could be from either side of it";
    Error::unsupported(with_remedy(cause))
}

fn algorithm(node: &Node<'_>) -> Result<RandomAlgorithm> {
    use RandomAlgorithm::{Default, Philox, ThreeFry};
    let algorithms =
        [("RNG_DEFAULT", Default), ("RNG_THREE_FRY", ThreeFry), ("RNG_PHILOX", Philox)];
    match node.parameters.required::<usize>("algorithm") {
        Ok(number @ 0..3) => Ok(algorithms[number].1),
        _ => node.parameters.choice("algorithm", &algorithms),
    }
}

/// The upper and lower words of integers.
fn halves(x: Term<'_>) -> [Term<'_>; 2] {
    [x >> 32, x].map(|half| half.convert(DType::U32))
}

fn seed(x: Term<'_>, is_doubled: bool) -> Term<'_> {
    let key = pack(halves(x));
    match is_doubled {
        true => key.then(|this, key| this.concatenate(&[key, key], this.rank(key) - 1)),
        false => key,
    }
}

fn fold_in<'f>(data: Term<'f>, number: Term<'f>) -> Term<'f> {
    pack(hash(unpack(data), halves(number)))
}

/// `streams` independent arrays of bits. Several take the words of a hash apart.
fn bits(keys: Keys<'_>, dtype: DType, count: usize, streams: usize) -> Vec<Term<'_>> {
    if streams == 1 {
        return vec![keys.bits(dtype, count)];
    }
    let pairs = match (streams * dtype.width().div_ceil(4)).min(8) / 2 {
        1 => vec![keys.hashes(count)],
        hashes => {
            let subkeys = keys.split(hashes);
            (0..hashes).map(|index| keys.nth(subkeys, index).hashes(count)).collect()
        }
    };
    match dtype {
        DType::U64 => pairs.into_iter().map(join).collect(),
        _ => pairs.into_iter().flatten().map(|word| word.convert(dtype)).collect(),
    }
}
