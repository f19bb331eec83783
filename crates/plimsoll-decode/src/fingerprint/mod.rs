//! A program's fingerprint: a hash of what its text computes, which checkpoints store.
//!
//! It is a Merkle hash of the nodes as a [`Visitor`] sees them, before any lowering. A node's hash
//! is made of its op, its attributes, its result types and the hashes of its operands, so nothing
//! else has a bearing: not the names of values or functions, nor locations, nor the order of
//! independent lines, nor dead code. These two give the same fingerprint:
//!
//! ```text
//! %a = stablehlo.sine %x                %0 = stablehlo.cosine %arg0 loc("new.py":9:4)
//! %b = stablehlo.cosine %x              %1 = stablehlo.sine %arg0
//! %c = stablehlo.subtract %a, %b        %2 = stablehlo.subtract %1, %0
//! ```
//!
//! It notices accidents, and is no defence against forgery.
//!
//! **The values are a stored format.** `tests/fingerprint.rs` pins them. If a parser comes to show
//! an attribute in another way, translate it back here, or else raise [`Fingerprint::SCHEME`].

mod graph;
mod recorder;

use std::fmt;

use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Blob, DYNAMIC, Result, TensorType};
pub(crate) use recorder::Recorder;
use twox_hash::XxHash64;

use crate::{Node, Program, Region, RegionIndex, Value, Visitor};

/// A hash of what a program computes. It is the same in every release that has the same
/// [`SCHEME`](Self::SCHEME).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// The version of the way in which fingerprints are made. Those of two schemes cannot be
    /// compared.
    pub const SCHEME: u32 = 1;

    /// The fingerprint of this program with `weight` in place of an argument.
    #[must_use]
    pub fn with_frozen(self, argument: usize, weight: &Literal) -> Self {
        let mut message = Message::default();
        message.text("frozen").number(self.0).count(argument).number(hash_literal(weight));
        Self(message.take_hash())
    }

    /// The fingerprint of this program with only these results.
    #[must_use]
    pub fn with_results(self, results: &[usize]) -> Self {
        let mut message = Message::default();
        message.text("results").number(self.0);
        for &result in results {
            message.count(result);
        }
        Self(message.take_hash())
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// The bytes that go into one hash. Every part says how long it is, so that two different
/// sequences of parts never give the same bytes.
#[derive(Default)]
struct Message(Vec<u8>);

impl Message {
    fn number(&mut self, number: u64) -> &mut Self {
        self.0.extend_from_slice(&number.to_le_bytes());
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.number(count as u64)
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.count(text.len()).0.extend_from_slice(text.as_bytes());
        self
    }

    fn ty(&mut self, ty: &TensorType) -> &mut Self {
        self.text(ty.dtype().name()).count(ty.rank());
        for &size in ty.shape() {
            self.number(if size == DYNAMIC { u64::MAX } else { size as u64 });
        }
        self
    }

    /// Hashes the bytes and empties the message, which keeps its capacity.
    fn take_hash(&mut self) -> u64 {
        let hash = hash_bytes(&self.0);
        self.0.clear();
        hash
    }
}

fn hash_bytes(bytes: &[u8]) -> u64 {
    XxHash64::oneshot(0, bytes)
}

/// A tensor of one repeated value has the same hash however it is stored.
fn hash_literal(literal: &Literal) -> u64 {
    let width = literal.ty().dtype().width();
    let bytes = match literal.blob() {
        _ if literal.ty().elements() == 0 => &[],
        Some(all) if literal.is_packed() || all[width..] != all[..all.len() - width] => &all[..],
        _ => literal.element(0),
    };
    Message::default().ty(literal.ty()).number(hash_bytes(bytes)).take_hash()
}

/// Shows a program to two visitors in one reading.
pub(crate) struct Both<'a>(pub(crate) &'a mut dyn Visitor, pub(crate) &'a mut dyn Visitor);

impl Visitor for Both<'_> {
    fn enter_region(&mut self, region: &Region<'_>) -> Result<()> {
        self.0.enter_region(region)?;
        self.1.enter_region(region)
    }

    fn node(&mut self, node: &Node<'_>) -> Result<()> {
        self.0.node(node)?;
        self.1.node(node)
    }

    fn exit_region(&mut self, results: &[Value]) -> Result<()> {
        self.0.exit_region(results)?;
        self.1.exit_region(results)
    }

    fn function(&mut self, name: &str, body: RegionIndex) -> Result<()> {
        self.0.function(name, body)?;
        self.1.function(name, body)
    }

    fn resource(&mut self, name: &str, data: &Blob) -> Result<()> {
        self.0.resource(name, data)?;
        self.1.resource(name, data)
    }

    fn finish(&mut self, program: &Program<'_>) -> Result<()> {
        self.0.finish(program)?;
        self.1.finish(program)
    }
}
