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

mod compare;
mod copier;
mod generate;
mod interpret;
pub mod process;
mod run;

pub use compare::{assert_same_bits, real_value};
pub use copier::Copier;
pub use generate::{Recipe, Sample, awkward_inputs, is_exact, recipes};
pub use interpret::{interpret, to_tensor};
pub use run::{bind, options, result, run};
