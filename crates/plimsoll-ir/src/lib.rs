//! Programs with StableHLO's semantics.
//!
//! A [`Module`] is what `plimsoll-decode` makes, `plimsoll-compact` shrinks and `plimsoll-exec`
//! runs. To users it is a signature and a [text](Module::print). What these pages do not show, its
//! ops and its builder among them, is for plimsoll's own crates, and may change in any release.
//!
//! Inside, it is in SSA form with nested regions, as MLIR is:
//!
//! ```text
//! module ── functions ── a body, which is a region
//! region ── parameters, nodes in order, results
//! node   ── an op, operands, regions (a loop's body, a reduction's combiner), results
//! value  ── a type, and the node that produces it unless it is a parameter
//! ```
//!
//! Each of these is a flat vector indexed by `u32` ids. MLIR keeps types, names and constants in a
//! context that outlives its modules. Here the module holds them itself, and only the data of its
//! constants is shared, by reference count. It is immutable, so a pass builds a fresh one, and
//! whatever the pass leaves out is freed with the old one. The builder infers and checks every op's
//! types, so a finished module is always well typed.
//!
//! This crate knows no input format and nothing of execution.
#![forbid(unsafe_code)]

mod builder;
mod effects;
mod idiom;
mod ids;
mod infer;
mod inputs;
mod module;
#[doc(hidden)]
pub mod op;
mod print;
mod verify;

#[doc(hidden)]
pub use builder::Builder;
#[doc(hidden)]
pub use effects::Effects;
#[doc(hidden)]
pub use idiom::Idiom;
#[doc(hidden)]
pub use ids::{FunctionId, NodeId, OriginId, RegionId, ValueId, Values};
#[doc(hidden)]
pub use infer::compatible;
#[doc(hidden)]
pub use module::{Function, Location, Node, Region};
pub use module::{Module, Port};
pub use op::Literal;
#[doc(hidden)]
pub use op::Op;
pub use print::Constants;
