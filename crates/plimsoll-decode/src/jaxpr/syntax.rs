//! The tree of a printed jaxpr.

use std::ops::Range;

use plimsoll_tensor::TensorType;
use smol_str::SmolStr;

use crate::number::Number;
use crate::scanner::Position;
use crate::{KeyKind, Parameter, Parameters, RegionIndex};

/// The name of every value that its equation's caller does not use.
pub(super) const UNNAMED: &str = "_";

pub(super) struct Tree {
    /// In the order of the text. A [`RegionIndex`] points into this.
    pub(super) jaxprs: Vec<Jaxpr>,
    /// The captured constants of all of them, in the order of the text.
    pub(super) constants: Vec<Binder>,
    pub(super) entry: RegionIndex,
    /// Whether any type has 64 bits, so that a bare literal has too.
    pub(super) is_x64: bool,
}

pub(super) struct Jaxpr {
    pub(super) position: Position,
    /// The name of a shared definition.
    pub(super) name: Option<SmolStr>,
    pub(super) constants: Range<usize>,
    pub(super) parameters: Box<[Binder]>,
    pub(super) equations: Box<[Equation]>,
    pub(super) outputs: Box<[Atom]>,
}

pub(super) struct Equation {
    pub(super) position: Position,
    pub(super) binders: Box<[Binder]>,
    pub(super) primitive: SmolStr,
    pub(super) parameters: Parameters,
    pub(super) operands: Box<[Atom]>,
}

pub(super) struct Binder {
    pub(super) name: SmolStr,
    pub(super) ty: TensorType,
    pub(super) key: Option<KeyKind>,
}

pub(super) enum Atom {
    Variable(SmolStr),
    /// Old releases leave out the type.
    Literal(Scalar, Option<TensorType>),
}

/// A literal as Python prints it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    Bool(bool),
    Real(Number),
    Complex(f64, f64),
}

impl Equation {
    /// The jaxprs among its parameters.
    pub(super) fn regions(&self) -> Vec<RegionIndex> {
        fn collect(value: &Parameter, regions: &mut Vec<RegionIndex>) {
            match value {
                Parameter::Region(region) => regions.push(*region),
                Parameter::List(items) => items.iter().for_each(|item| collect(item, regions)),
                Parameter::Record(fields) => fields.iter().for_each(|(_, x)| collect(x, regions)),
                _ => {}
            }
        }
        let mut regions = Vec::new();
        self.parameters.iter().for_each(|(_, value)| collect(value, &mut regions));
        regions
    }
}
