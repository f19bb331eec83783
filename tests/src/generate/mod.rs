//! Valid programs, with regions, calls and every op that has a kernel, made from arbitrary bytes.

mod choices;
mod control;
mod data;
mod elementwise;
mod indexing;
mod layout;
mod linear;
mod quantised;
mod reduction;
mod routines;
mod storage_only;
mod writer;

use std::fmt;

use plimsoll_ir::Module;
use plimsoll_tensor::{BlobStore, Buffer, Ledger, Owner, Tensor, TensorType};
use proptest::prelude::{Strategy, any};

pub use self::elementwise::{elementwise_ops, is_exact};
use self::writer::Writer;

/// The choices behind one program. Its `Debug` form is the program's text.
#[derive(Clone)]
#[must_use]
pub struct Recipe {
    bytes: Vec<u8>,
    max_elements: usize,
    is_order_free: bool,
    is_in_a_loop: bool,
    dead_material: Vec<u8>,
}

/// A static program whose loops all end, and a value for each of its arguments.
#[derive(Debug)]
pub struct Sample {
    /// The program.
    pub module: Module,
    /// Its arguments, in order.
    pub inputs: Vec<Tensor>,
}

/// Recipes for programs of up to a few hundred ops. They shrink towards shorter programs.
pub fn recipes() -> impl Strategy<Value = Recipe> {
    proptest::collection::vec(any::<u8>(), 0..600).prop_map(|bytes| Recipe::new(&bytes))
}

/// Bytes with no pattern, which are the same for the same `seed`.
pub fn noise(mut seed: u64, len: usize) -> Vec<u8> {
    (0..len).map(|_| data::split_mix(&mut seed) as u8).collect()
}

impl Recipe {
    /// Any bytes will do. More of them make a longer program.
    pub fn new(bytes: &[u8]) -> Self {
        let bytes = bytes.to_vec();
        Self {
            bytes,
            max_elements: 512,
            is_order_free: false,
            is_in_a_loop: false,
            dead_material: Vec::new(),
        }
    }

    /// Draws shapes of up to this many elements, instead of 512. A few ops give larger results.
    pub fn max_elements(self, max_elements: usize) -> Self {
        Self { max_elements: max_elements.max(1), ..self }
    }

    /// Keeps to programs on which any two correct backends agree in every bit: sums have only small
    /// whole terms, so their order does not matter, and no function is an approximation.
    pub fn order_free(self) -> Self {
        Self { is_order_free: true, ..self }
    }

    /// Puts the whole program inside a `while`, where its small tensors become scalar instructions.
    pub fn in_a_loop(self) -> Self {
        Self { is_in_a_loop: true, ..self }
    }

    /// Adds functions, ops, constants and locations, chosen by `bytes`, that no result depends on.
    /// The rest of the program stays the same.
    pub fn with_dead_material(self, bytes: &[u8]) -> Self {
        Self { dead_material: bytes.to_vec(), ..self }
    }

    /// Builds the program and its inputs, counted by the ledger of `store`, which must have room.
    pub fn cook(&self, store: &BlobStore) -> Sample {
        Writer::new(self, store).program()
    }

    /// As [`cook`](Self::cook), for a program that is only one product with quantised weights.
    pub fn cook_quantised(&self, store: &BlobStore) -> Module {
        let mut writer = Writer::new(self, store);
        let body = writer.region(&[], |writer, _| vec![writer.quantised_dot()]);
        writer.builder.finish_main(body).expect(writer::VALID)
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Recipe::new(&{:?}), which is", self.bytes)?;
        write!(f, "{}", self.cook(&BlobStore::new(Ledger::unlimited())).module)
    }
}

/// Arguments for `module` that are full of zeros of both signs, infinities, NaN and range ends.
pub fn awkward_inputs(module: &Module) -> Vec<Tensor> {
    let input = |(seed, (_, ty)): (u8, (_, &TensorType))| {
        let bytes = data::elements(ty, data::Flavor::Edges, seed);
        let buffer = Buffer::copy_of(&bytes, &Ledger::unlimited(), Owner::Data)?;
        Tensor::new(ty.clone(), buffer)
    };
    (0..=u8::MAX)
        .cycle()
        .zip(module.arguments())
        .map(input)
        .collect::<Result<_, _>>()
        .expect("the shapes are static")
}
