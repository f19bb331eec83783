//! Attributes, of VHLO and of MLIR's own dialect, and the parameters that a visitor is shown of them.

use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Blob, Buffer, DType, Encoding, Kind, Owner, Result};
use smol_str::SmolStr;

use super::Parser;
use super::artifact::{Artifact, BUILTIN_TENSOR, Dialect, VHLO_TENSOR};
use super::cursor::{Cursor, damaged, lookup};
use crate::mlir::{Type, abbreviated_literal, element_type_named, short_list};
use crate::number::{Number, float_value};
use crate::scanner::STRING_COPIES;
use crate::{Parameter, Parameters};

/// One level of an attribute. The attributes and types inside it are indices.
#[derive(Clone, Copy)]
pub(super) enum Attribute<'a> {
    Array(Cursor<'a>),
    /// A name and a value by turns.
    Dictionary(Cursor<'a>),
    String(&'a [u8]),
    Bool(bool),
    /// A number of the type with this index, as the bits of an element.
    Number {
        ty: usize,
        dtype: DType,
        bits: u64,
    },
    Tensor(Tensor<'a>),
    /// An enum's case.
    Case(&'static str),
    /// The version of a custom call's interface, which the text has as a number.
    ApiVersion(u64),
    Type(usize),
    /// Something with no bearing on the result.
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct Tensor<'a> {
    pub(super) ty: usize,
    data: &'a [u8],
    /// What holds the data, if it is long.
    blob: Option<&'a Blob>,
}

impl Artifact {
    pub(super) fn attribute(&self, index: usize) -> Result<Attribute<'_>> {
        use Dialect::{Builtin, Vhlo};
        let entry = self.attribute_entry(index)?;
        let mut bytes = entry.bytes;
        if !entry.is_encoded || !matches!(entry.dialect, Builtin | Vhlo) {
            return Ok(Attribute::Other);
        }
        let code = bytes.varint()?;
        let mut case = |cases: &[&'static str]| {
            lookup(cases, bytes.count()?, "enum case").map(|case| Attribute::Case(case))
        };
        Ok(match (entry.dialect, code) {
            (Vhlo, 3) => case(&["EQ", "NE", "GE", "GT", "LE", "LT"])?,
            (Vhlo, 4) => case(&["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"])?,
            (Vhlo, 7) => case(&["FFT", "IFFT", "RFFT", "IRFFT"])?,
            (Vhlo, 11) => case(&["DEFAULT", "HIGH", "HIGHEST"])?,
            (Vhlo, 12) => case(&["DEFAULT", "THREE_FRY", "PHILOX"])?,
            (Vhlo, 13) => case(&["INVALID", "UNIFORM", "NORMAL"])?,
            (Vhlo, 16) => case(&["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"])?,
            (Vhlo, 1) | (Builtin, 0) => Attribute::Array(bytes.list(1)?),
            (Vhlo, 6) | (Builtin, 1) => Attribute::Dictionary(bytes.list(2)?),
            (Vhlo, 14) | (Builtin, 2) => Attribute::String(self.string(bytes.count()?)?),
            (Vhlo, 2) => Attribute::Bool(bytes.varint()? != 0),
            // MLIR's `unit`.
            (Builtin, 7) => Attribute::Bool(true),
            (Vhlo, 5) => Attribute::ApiVersion(bytes.varint()?),
            (Vhlo, 17) | (Builtin, 6) => Attribute::Type(bytes.count()?),
            (Vhlo | Builtin, 8 | 9) => self.number(bytes)?,
            (Vhlo, VHLO_TENSOR) | (Builtin, BUILTIN_TENSOR) => {
                let (ty, blob) = (bytes.count()?, entry.blob);
                let data = blob.map_or_else(|| bytes.sized(), |blob| Ok(&blob[..]))?;
                Attribute::Tensor(Tensor { ty, data, blob })
            }
            _ => Attribute::Other,
        })
    }

    /// An integer or a float: its type, and then its bits.
    fn number(&self, mut bytes: Cursor<'_>) -> Result<Attribute<'_>> {
        let ty = bytes.count()?;
        let dtype = element_type_named(&self.element_name(ty)?);
        let Some(dtype) = dtype.filter(|dtype| !dtype.is_complex()) else {
            return Ok(Attribute::Other);
        };
        let bits = if dtype.bits() <= 8 { bytes.byte()?.into() } else { bytes.signed()? as u64 };
        let bits = bits & u64::MAX >> (64 - dtype.bits());
        Ok(match dtype {
            DType::Bool => Attribute::Bool(bits != 0),
            _ => Attribute::Number { ty, dtype, bits },
        })
    }

    /// The attribute that must be a string.
    pub(super) fn string_attribute(&self, index: usize) -> Result<&[u8]> {
        match self.attribute(index)? {
            Attribute::String(text) => Ok(text),
            _ => Err(damaged(format_args!("attribute {index} is not a string"))),
        }
    }

    /// The names and the values' indices of a dictionary, which [`Attribute::Dictionary`] gave.
    pub(super) fn fields<'a>(
        &'a self,
        mut pairs: Cursor<'a>,
    ) -> impl Iterator<Item = Result<(&'a [u8], usize)>> {
        std::iter::from_fn(move || {
            let is_done = pairs.is_empty();
            let mut field = || Ok((self.string_attribute(pairs.count()?)?, pairs.count()?));
            (!is_done).then(&mut field)
        })
    }
}

impl Parser<'_> {
    /// The attribute as the parser of text would give it.
    pub(super) fn parameter(&mut self, index: usize) -> Result<Parameter> {
        self.hold_parts(1)?;
        Ok(match self.artifact.attribute(index)? {
            Attribute::Array(items) => {
                Parameter::List(self.nested(|parser| {
                    items.counts().map(|item| parser.parameter(item?)).collect()
                })?)
            }
            Attribute::Dictionary(pairs) => {
                let mut fields = Parameters::default();
                for field in self.artifact.fields(pairs) {
                    let (name, value) = field?;
                    fields.push(self.text(name)?, self.nested(|parser| parser.parameter(value))?);
                }
                Parameter::Record(fields)
            }
            Attribute::String(text) => Parameter::text(self.text(text)?),
            Attribute::Bool(value) => Parameter::Bool(value),
            Attribute::Number { dtype, bits, .. } => match dtype.kind() {
                Kind::Float(format) => Parameter::Float(float_value(format, bits)),
                Kind::StorageOnly(Encoding::Float(format)) => {
                    Parameter::Float(format.value(bits as u8))
                }
                Kind::Bool
                | Kind::Signed
                | Kind::Unsigned
                | Kind::Complex(_)
                | Kind::StorageOnly(_) => {
                    Parameter::Integer(dtype.read_integer(&bits.to_le_bytes()[..dtype.width()]))
                }
            },
            Attribute::Tensor(tensor) => {
                let literal = self.literal(tensor)?;
                short_list(&literal, self.context.limits, |items| self.hold_parts(items))?
                    .unwrap_or_else(|| Parameter::Constant(Box::new(literal)))
            }
            Attribute::Case(case) => Parameter::text(SmolStr::new_static(case)),
            Attribute::ApiVersion(version) => Parameter::Integer(version.into()),
            Attribute::Type(_) | Attribute::Other => Parameter::Opaque,
        })
    }

    /// A copy of a string, which is held.
    pub(super) fn text(&mut self, bytes: &[u8]) -> Result<SmolStr> {
        // Each wrong byte becomes a replacement character, which has three.
        let len = if bytes.is_ascii() { bytes.len() } else { 3 * bytes.len() };
        self.hold(STRING_COPIES * len)?;
        Ok(String::from_utf8_lossy(bytes).into())
    }

    pub(super) fn literal(&mut self, Tensor { ty, data, blob }: Tensor<'_>) -> Result<Literal> {
        let Type::Tensor(ty) = self.ty(ty)? else {
            return Err(damaged("a constant's type is not a tensor's"));
        };
        if ty.is_static() && ty.elements() == 0 {
            return Number::Integer(0).splat(ty);
        }
        if let Some(literal) = abbreviated_literal(&ty, data, self.context)? {
            return Ok(literal);
        }
        let store = self.context.store;
        let copy = || store.intern(Buffer::copy_of(data, store.ledger(), Owner::Constants)?);
        Literal::dense(ty, blob.cloned().map_or_else(copy, Ok)?)
    }
}
