//! What the tests of several crates share.
//!
//! A [`Recipe`] turns any bytes into a valid program with inputs, so one property serves both
//! proptest and a fuzzer:
//!
//! ```
//! use plimsoll_tensor::{BlobStore, Ledger};
//! use plimsoll_tests::Recipe;
//!
//! let sample = Recipe::new(b"any bytes at all").cook(&BlobStore::new(Ledger::unlimited()));
//! sample.module.verify().unwrap();
//! assert_eq!(sample.inputs.len(), sample.module.arguments().len());
//! ```
#![forbid(unsafe_code)]

mod attempt;
pub mod bytecode;
pub mod cases;
mod compare;
mod copier;
mod each_element;
mod equations;
mod generate;
mod interpret;
mod mutate;
pub mod process;
mod run;

pub use attempt::attempt;
pub use compare::{assert_same_bits, real_value};
pub use copier::Copier;
pub use each_element::{allowed_ops, each_element};
pub use equations::equations;
pub use generate::{Recipe, Sample, awkward_inputs, elementwise_ops, is_exact, noise, recipes};
pub use interpret::{interpret, to_tensor};
pub use mutate::{mutate, mutate_bytes};
pub use run::{bind, options, result, run};
