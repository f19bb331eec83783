//! Reads what JAX emits: StableHLO text and printed jaxprs.
//!
//! [`Decoder::decode`] gives a [`Module`](plimsoll_ir::Module). It does so as one [`Visitor`] among
//! any: [`Decoder::visit`] streams either format as [`Node`] views that borrow from the parser, so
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

mod decoder;
mod diagnostics;
mod encoding;
mod fingerprint;
mod format;
mod jaxpr;
mod lower;
mod number;
mod parameter;
mod source;
mod stablehlo;
mod visitor;

pub use decoder::Decoder;
#[doc(hidden)]
pub use fingerprint::Fingerprint;
pub use format::Format;
pub use parameter::{Parameter, Parameters, Text};
pub use visitor::{
    KeyKind, LocationIndex, Node, Program, Region, RegionIndex, Value, ValueIndex, Visitor,
};

/// Returns an invalid-input error unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(plimsoll_tensor::Error::invalid(format_args!($($message)*)));
        }
    };
}
pub(crate) use require;
