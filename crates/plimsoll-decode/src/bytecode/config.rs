//! A custom call's configuration as MLIR's text, which is the form that its Rust function is handed.

use std::fmt::{Display, Write};

use plimsoll_ir::op::Literal;
use plimsoll_tensor::{DType, Encoding, Error, Kind, Result};

use super::Parser;
use super::attributes::Attribute;
use crate::number::float_value;
use crate::scanner::{STRING_COPIES, is_word};

/// MLIR writes a tensor of more elements than this in hex.
const DECIMAL_ELEMENTS: usize = 100;

impl Parser<'_> {
    pub(super) fn config_text(&mut self, attribute: usize) -> Result<String> {
        let mut printer = Printer { parser: self, text: String::new() };
        printer.attribute(attribute)?;
        Ok(printer.text)
    }
}

struct Printer<'w, 'p> {
    parser: &'w mut Parser<'p>,
    text: String,
}

impl Printer<'_, '_> {
    /// Every piece is a few bytes, so it can be counted just after it is written.
    fn put(&mut self, piece: impl Display) -> Result<()> {
        let before = self.text.len();
        let _ = write!(self.text, "{piece}");
        self.parser.hold(STRING_COPIES * (self.text.len() - before))
    }

    /// The parser has made a parameter of the same attribute, so its depth is within the limit.
    fn attribute(&mut self, index: usize) -> Result<()> {
        let artifact = self.parser.artifact;
        match artifact.attribute(index)? {
            Attribute::Array(items) => {
                self.list(['[', ']'], items.counts(), |this, item| this.attribute(item?))
            }
            Attribute::Dictionary(pairs) => {
                self.list(['{', '}'], artifact.fields(pairs), |this, field| {
                    let (name, value) = field?;
                    let starts_well = matches!(name, [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..]);
                    this.string(name, starts_well && name.iter().copied().all(is_word))?;
                    this.put(" = ")?;
                    this.attribute(value)
                })
            }
            Attribute::String(text) => self.string(text, false),
            Attribute::Bool(value) => self.put(value),
            Attribute::Number { ty, dtype, bits } => {
                self.element(dtype, &bits.to_le_bytes()[..dtype.width()])?;
                self.put(format_args!(" : {}", artifact.element_name(ty)?))
            }
            Attribute::Tensor(tensor) => self.parser.literal(tensor).and_then(|x| self.tensor(&x)),
            Attribute::Type(ty) => self.put(artifact.element_name(ty)?),
            Attribute::Case(_) | Attribute::ApiVersion(_) | Attribute::Other => {
                Err(Error::unsupported("its configuration has an attribute of an unsupported kind"))
            }
        }
    }

    fn list<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl Iterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.put(open)?;
        for (position, item) in items.enumerate() {
            self.put(if position == 0 { "" } else { ", " })?;
            each(self, item)?;
        }
        self.put(close)
    }

    fn string(&mut self, bytes: &[u8], is_bare: bool) -> Result<()> {
        let quote = if is_bare { "" } else { "\"" };
        self.put(quote)?;
        bytes.iter().try_for_each(|&byte| match byte {
            b'\\' => self.put("\\\\"),
            b' ' | b'!' | b'#'..=b'~' => self.put(char::from(byte)),
            _ => self.put(format_args!("\\{byte:02X}")),
        })?;
        self.put(quote)
    }

    fn tensor(&mut self, literal: &Literal) -> Result<()> {
        let (ty, dtype) = (literal.ty(), literal.ty().dtype());
        self.put("dense<")?;
        match literal.blob() {
            _ if ty.elements() == 0 => {}
            None => self.element(dtype, literal.element(0))?,
            // Releases of MLIR disagree on how hex packs truth values.
            Some(blob) if ty.elements() > DECIMAL_ELEMENTS && dtype != DType::Bool => {
                self.put("\"0x")?;
                blob.iter().try_for_each(|byte| self.put(format_args!("{byte:02X}")))?;
                self.put('"')?;
            }
            Some(blob) => self.rows(dtype, ty.shape(), blob)?,
        }
        self.put("> : tensor<")?;
        ty.shape().iter().try_for_each(|size| self.put(format_args!("{size}x")))?;
        self.put(format_args!("{}>", dtype.spellings().mlir))
    }

    fn rows(&mut self, dtype: DType, shape: &[usize], bytes: &[u8]) -> Result<()> {
        let [size, inner @ ..] = shape else { return self.element(dtype, bytes) };
        let rows = bytes.chunks(bytes.len() / size);
        self.list(['[', ']'], rows, |this, row| this.rows(dtype, inner, row))
    }

    fn element(&mut self, dtype: DType, bytes: &[u8]) -> Result<()> {
        match dtype.kind() {
            Kind::Bool => self.put(bytes != [0]),
            Kind::StorageOnly(Encoding::Float(format)) => match format.value(bytes[0]) {
                value if value.is_finite() => self.put(decimal(value, DType::F64, value.to_bits())),
                _ => self.put(format_args!("0x{:02X}", bytes[0])),
            },
            Kind::Signed | Kind::Unsigned | Kind::StorageOnly(_) => {
                self.put(dtype.read_integer(bytes))
            }
            Kind::Float(format) => {
                let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                match float_value(format, bits) {
                    value if value.is_finite() => self.put(decimal(value, dtype, bits)),
                    _ => self.put(format_args!("0x{bits:00$X}", 2 * bytes.len())),
                }
            }
            Kind::Complex(_) => {
                let parts = bytes.chunks(bytes.len() / 2);
                self.list(['(', ')'], parts, |this, part| this.element(dtype.real_part(), part))
            }
        }
    }
}

/// In MLIR's style: `1.500000e+00` if that gives the same `bits` back, or else all its digits.
fn decimal(value: f64, dtype: DType, bits: u64) -> String {
    let short = format!("{value:.5e}");
    match short.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) if short.parse().map(|x| dtype.float_bits(x)) == Ok(bits) => {
            format!("{digits}0e{exponent:+03}")
        }
        // These many digits tell any two floats of the type apart.
        _ => format!("{value:.0$e}", if dtype.bits() <= 32 { 8 } else { 16 }),
    }
}
