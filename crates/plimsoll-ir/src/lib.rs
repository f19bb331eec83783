//! Programs with StableHLO's semantics.
//!
//! A [`Module`] is a few flat vectors indexed by `u32` ids. It is its own context: it holds its
//! types, names and locations, and its only counted edges lead to constant blobs. It is immutable,
//! so a pass builds a fresh one with a [`Builder`], and whatever the pass leaves out is freed with
//! the old one. The builder infers and checks every op's types, and [`Module::verify`] checks the
//! whole.
//!
//! This crate knows no input format and nothing of execution.
#![forbid(unsafe_code)]

mod builder;
mod idiom;
mod ids;
mod infer;
mod inputs;
mod module;
pub mod op;
mod print;
mod verify;

pub use builder::Builder;
pub use idiom::Idiom;
pub use ids::{FunctionId, NodeId, OriginId, RegionId, ValueId, Values};
pub use infer::compatible;
pub use module::{Function, Location, Module, Node, Port, Region};
pub use op::Op;
pub use print::Constants;
