//! The static attributes of a node, and typed access to them.

use std::fmt;
use std::ops::Deref;

use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Dims, Error, Result, TensorType};
use smol_str::SmolStr;

use crate::RegionIndex;

/// An MLIR attribute, or a parameter of a jaxpr's equation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Parameter {
    /// Python's `None`.
    None,
    /// A truth value. MLIR's `unit` is true.
    Bool(bool),
    /// An integer.
    Integer(i128),
    /// A float.
    Float(f64),
    /// A string, a symbol without its `@`, an enum's case or a type's name.
    Text(Text),
    /// A list or a tuple.
    List(Vec<Parameter>),
    /// A dictionary or a structure.
    Record(Parameters),
    /// A tensor.
    Constant(Box<Literal>),
    /// A tensor whose data comes later, through [`Visitor::resource`](crate::Visitor::resource).
    Resource(Text, Box<TensorType>),
    /// A nested jaxpr. Several nodes may share one.
    Region(RegionIndex),
    /// Something with no bearing on the result, such as a sharding or a Python function.
    Opaque,
}

impl Parameter {
    pub(crate) fn text(text: impl Into<SmolStr>) -> Self {
        Self::Text(Text(text.into()))
    }
}

/// A parameter's string. It derefs to `str`.
#[derive(Clone, PartialEq, Eq)]
pub struct Text(pub(crate) SmolStr);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

/// Parameters by name, in the order of the text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters(Vec<(SmolStr, Parameter)>);

impl Parameters {
    /// The parameter called `name`.
    pub fn get(&self, name: &str) -> Option<&Parameter> {
        self.iter().find_map(|(key, value)| (key == name).then_some(value))
    }

    /// Every name and parameter.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Parameter)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The most that a visitor takes to hash these, and to make an op's attributes of them.
    pub(crate) fn copying_bytes(&self) -> usize {
        fn of(value: &Parameter) -> usize {
            128 + match value {
                Parameter::Text(text) => 4 * text.len(),
                Parameter::List(items) => items.iter().map(of).sum(),
                Parameter::Record(fields) => fields.copying_bytes(),
                _ => 0,
            }
        }
        self.iter().map(|(name, value)| 2 * name.len() + of(value)).sum()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Parameter)> {
        self.0.iter_mut().map(|(name, value)| (name.as_str(), value))
    }

    #[inline(never)]
    pub(crate) fn push(&mut self, name: impl Into<SmolStr>, value: Parameter) {
        self.0.push((name.into(), value));
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&str, &mut Parameter) -> bool) {
        self.0.retain_mut(|(name, value)| keep(name, value));
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Parameter> {
        let position = self.0.iter().position(|(key, _)| key == name)?;
        Some(self.0.remove(position).1)
    }

    /// The parameter called `name` as a `T`, unless it is absent or `None`.
    #[inline(never)]
    pub(crate) fn optional<'a, T: FromParameter<'a>>(&'a self, name: &str) -> Result<Option<T>> {
        let wrong = || must_be(name, T::expected);
        let given = self.get(name).filter(|value| !matches!(value, Parameter::None));
        given.map(|value| T::from_parameter(value).ok_or_else(wrong)).transpose()
    }

    #[inline(never)]
    pub(crate) fn required<'a, T: FromParameter<'a>>(&'a self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| crate::invalid(format_args!("`{name}` is missing")))
    }

    #[inline(never)]
    pub(crate) fn or_default<'a, T: FromParameter<'a> + Default>(
        &'a self,
        name: &str,
    ) -> Result<T> {
        self.optional(name).map(Option::unwrap_or_default)
    }

    /// What the enum case called `name` stands for among `cases`.
    pub(crate) fn choice<T: Copy>(&self, name: &str, cases: &[(&str, T)]) -> Result<T> {
        let given: &str = self.required(name)?;
        let found = cases.iter().find_map(|&(case, value)| (case == given).then_some(value));
        found.ok_or_else(|| Error::invalid(format!("`{name}` cannot be {given:?}")))
    }
}

#[cold]
fn must_be(name: &str, expected: fn() -> String) -> Error {
    Error::invalid(format!("`{name}` must be {}", expected()))
}

#[doc(hidden)]
impl<const N: usize> From<[(&str, Parameter); N]> for Parameters {
    fn from(entries: [(&str, Parameter); N]) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

/// A type that a parameter can be read as.
pub(crate) trait FromParameter<'a>: Sized {
    fn expected() -> String;
    fn from_parameter(parameter: &'a Parameter) -> Option<Self>;
}

macro_rules! from_parameter {
    ($($ty:ty, $expected:literal, { $($pattern:pat => $value:expr),* })*) => {$(
        impl<'a> FromParameter<'a> for $ty {
            fn expected() -> String {
                $expected.into()
            }

            fn from_parameter(parameter: &'a Parameter) -> Option<Self> {
                match parameter {
                    $($pattern => $value,)*
                    _ => None,
                }
            }
        }
    )*};
}

from_parameter! {
    bool, "true or false", {
        Parameter::Bool(value) => Some(*value),
        Parameter::Integer(value @ 0..=1) => Some(*value == 1)
    }
    i64, "an integer", { Parameter::Integer(value) => (*value).try_into().ok() }
    u32, "a small count", { Parameter::Integer(value) => (*value).try_into().ok() }
    usize, "a count", {
        Parameter::Integer(value) => i64::try_from(*value).ok().and_then(|n| n.try_into().ok())
    }
    f64, "a number", {
        Parameter::Float(value) => Some(*value),
        Parameter::Integer(value) => Some(*value as f64)
    }
    &'a str, "a name", { Parameter::Text(text) => Some(text) }
    &'a [Parameter], "a list", { Parameter::List(items) => Some(items) }
    &'a Parameters, "a record", { Parameter::Record(fields) => Some(fields) }
    RegionIndex, "a jaxpr", { Parameter::Region(region) => Some(*region) }
}

impl<'a, T: FromParameter<'a>> FromParameter<'a> for Vec<T> {
    fn expected() -> String {
        format!("a list of which each item is {}", T::expected())
    }

    fn from_parameter(parameter: &'a Parameter) -> Option<Self> {
        <&[Parameter]>::from_parameter(parameter)?.iter().map(T::from_parameter).collect()
    }
}

impl<'a, T: FromParameter<'a>, const N: usize> FromParameter<'a> for [T; N] {
    fn expected() -> String {
        format!("{N} items of which each is {}", T::expected())
    }

    fn from_parameter(parameter: &'a Parameter) -> Option<Self> {
        Vec::from_parameter(parameter)?.try_into().ok()
    }
}

impl<'a> FromParameter<'a> for Dims {
    fn expected() -> String {
        "a list of sizes or axes".into()
    }

    fn from_parameter(parameter: &'a Parameter) -> Option<Self> {
        <&[Parameter]>::from_parameter(parameter)?.iter().map(usize::from_parameter).collect()
    }
}
