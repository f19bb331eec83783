//! Reads what JAX emits: StableHLO as text or bytecode, a serialized `Exported`, and printed jaxprs.
//!
//! [`Decoder::decode`] gives a [`Module`](plimsoll_ir::Module). It does so as one [`Visitor`] among
//! any: [`Decoder::visit`] streams any format as [`Node`] views that borrow from the parser, so
//! no node can outlive its visit. Values are told apart by index, never by address, so nothing has
//! to be kept alive for ids to stay distinct.
//!
//! ```
//! use plimsoll_decode::{Decoder, Node, Visitor};
//! use plimsoll_tensor::{BlobStore, Ledger, Limits, Result};
//!
//! struct Ops(Vec<String>);
//!
//! impl Visitor for Ops {
//!     fn node(&mut self, node: &Node<'_>) -> Result<()> {
//!         self.0.push(format!("{} -> {}", node.op, node.results[0].ty()));
//!         Ok(())
//!     }
//! }
//!
//! let text = "func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
//!     %y = stablehlo.tanh %x : tensor<3xf32>
//!     return %y : tensor<3xf32>
//! }";
//! let decoder = Decoder::new(&BlobStore::new(Ledger::unlimited()), &Limits::default());
//! let mut ops = Ops(Vec::new());
//! decoder.visit("tanh.mlir", text.as_bytes(), &mut ops)?;
//! assert_eq!(ops.0, ["stablehlo.tanh -> f32[3]"]);
//!
//! let module = decoder.decode("tanh.mlir", text.as_bytes())?;
//! assert_eq!(&*module.arguments().next().unwrap().0.name, "arg0");
//! # Ok::<(), plimsoll_tensor::Error>(())
//! ```
//!
//! This crate knows nothing of execution.
#![forbid(unsafe_code)]

// The layers, each of which uses only those below it:
//
//   decoder                  the entry points
//   lower, fingerprint       visitors: one builds the IR, and one hashes the program
//   stablehlo, bytecode      the parsers of StableHLO, as text and in binary
//   jaxpr                    the parser of printed jaxprs
//   mlir                     what the first two share
//   format, diagnostics      what kind of file it is, and what is wrong with it
//   scanner, visitor         reading tokens, and the views that a visitor is shown
//   the rest                 plain data
mod bytecode;
mod context;
mod convention;
mod decoder;
mod diagnostics;
mod excerpt;
mod fingerprint;
mod format;
mod indices;
mod jaxpr;
mod locations;
mod lower;
mod mlir;
mod number;
mod parameter;
mod scanner;
mod stablehlo;
mod visitor;

use context::Context;
#[doc(hidden)]
pub use convention::Convention;
pub use decoder::Decoder;
#[doc(hidden)]
pub use decoder::WatchedDecoder;
#[doc(hidden)]
pub use fingerprint::Fingerprint;
pub use format::Format;
pub use indices::{LocationIndex, RegionIndex, ValueIndex};
pub use parameter::{Parameter, Parameters, Text};
pub use visitor::{KeyKind, Node, Program, Region, Value, Visitor};

/// Returns an invalid-input error unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::invalid(format_args!($($message)*)));
        }
    };
}
pub(crate) use require;

/// It is out of line so that each use of `require!` compiles to a test and a call.
#[cold]
#[inline(never)]
fn invalid(message: std::fmt::Arguments<'_>) -> plimsoll_tensor::Error {
    plimsoll_tensor::Error::invalid(message)
}
