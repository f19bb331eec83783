//! The visitor, and the borrowed views that it is shown.

use plimsoll_ir::Port;
use plimsoll_tensor::{Blob, Result, TensorType};
use smol_str::SmolStr;

use crate::locations::Locations;
use crate::{Convention, Format, LocationIndex, Parameters, RegionIndex, ValueIndex};

/// Receives a program as it is read.
///
/// A region is visited before the node or function that owns it, and a value is defined before it
/// is used. If [`node`](Self::node) fails as unsupported, the visit goes on, and ends with one
/// error that lists every such node. Any other error ends it at once.
#[allow(unused_variables, reason = "the defaults ignore what they are shown")]
pub trait Visitor {
    /// A region begins, inside the current one if there is one.
    fn enter_region(&mut self, region: &Region<'_>) -> Result<()> {
        Ok(())
    }

    /// The current region's next node.
    fn node(&mut self, node: &Node<'_>) -> Result<()>;

    /// The current region ends, and returns `results`.
    fn exit_region(&mut self, results: &[Value]) -> Result<()> {
        Ok(())
    }

    /// A region that has just ended is a function's body, or a jaxpr's shared definition.
    fn function(&mut self, name: &str, body: RegionIndex) -> Result<()> {
        Ok(())
    }

    /// The data of a [`Parameter::Resource`](crate::Parameter::Resource), which follows the module.
    fn resource(&mut self, name: &str, data: &Blob) -> Result<()> {
        Ok(())
    }

    /// The whole text has been read, and nothing was wrong with it.
    fn finish(&mut self, program: &Program<'_>) -> Result<()> {
        Ok(())
    }
}

/// A sequence of nodes: a function's body, a region of an op, or a jaxpr.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Region<'a> {
    /// How nodes refer to it.
    pub index: RegionIndex,
    /// The values that it is given.
    pub parameters: &'a [Value],
    /// The captured constants that a jaxpr, or one nested in it, may use. The text omits their
    /// data.
    pub constants: &'a [Value],
}

/// One op or equation. Tuples are flattened and tokens left out, so every value is a tensor.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Node<'a> {
    /// Whose vocabulary `op` and `parameters` use.
    pub format: Format,
    /// Such as `stablehlo.add` or `add`. A jaxpr's literal is a `constant` node with a `value`.
    pub op: &'a str,
    /// The values that it reads.
    pub operands: &'a [Value],
    /// The values that it defines.
    pub results: &'a [Value],
    /// Its static attributes. StableHLO's have the names of the generic form, however printed.
    pub parameters: &'a Parameters,
    /// A StableHLO op's regions. A jaxpr's are among its parameters.
    pub regions: &'a [RegionIndex],
    /// The line of the text on which it begins, from 1. In bytecode it is 0.
    pub line: u32,
    /// The key to its line of Python, which [`Program::origin`] gives at the end.
    pub location: Option<LocationIndex>,
    /// What its [`Excerpt`](crate::excerpt::Excerpt) knows it by: its line, or its number in bytecode.
    pub(crate) place: u32,
}

/// What is known only once the whole text has been read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Program<'a> {
    /// The module's name, or nothing.
    pub name: &'a str,
    /// The region that a run enters.
    pub entry: RegionIndex,
    /// The names of its parameters, and then of its captured constants.
    pub arguments: &'a [Port],
    /// The names of its results.
    pub results: &'a [Port],
    pub(crate) convention: &'a Convention,
    pub(crate) locations: &'a Locations,
}

impl Program<'_> {
    /// The line of Python that the export recorded, such as `model.py:12:8`.
    pub fn origin(&self, location: LocationIndex) -> Option<&str> {
        self.locations.origin(location)
    }
}

/// A region's parameter or a node's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub(crate) index: ValueIndex,
    pub(crate) name: SmolStr,
    pub(crate) ty: TensorType,
    pub(crate) key: Option<KeyKind>,
}

impl Value {
    /// What tells it from every other value of the program, and is the same on every visit.
    pub fn index(&self) -> ValueIndex {
        self.index
    }

    /// Its name in the text, which other values may share. In bytecode it is empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its type. Random keys are `u32`, with one more axis for the words of a key.
    pub fn ty(&self) -> &TensorType {
        &self.ty
    }

    /// The generator, if it is an array of random keys.
    pub fn key(&self) -> Option<KeyKind> {
        self.key
    }
}

/// The generator behind a jaxpr's random key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyKind {
    /// `key<fry>`, JAX's default.
    Threefry,
    /// `key<rbg>`.
    Rbg,
    /// `key<urbg>`.
    UnsafeRbg,
}
