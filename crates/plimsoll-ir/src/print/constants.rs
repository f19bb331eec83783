//! Constants: in decimal while that is short, and otherwise in hex. Every bit is kept.

use std::io::Write;

use plimsoll_tensor::{DType, FloatFormat, Kind, Result};

use super::syntax::Type;
use super::{Constants, Printer};
use crate::op::{Literal, bits_of};

/// The most elements that are written in decimal.
const DECIMAL_ELEMENTS: usize = 16;
/// A list of truth values can be of any length. This many take some tens of microseconds to write.
const ITEMS_PER_POLL: usize = 4096;

impl<'a> Printer<'a> {
    pub(super) fn literal(&mut self, literal: &'a Literal) -> Result<()> {
        let ty = literal.ty();
        // Releases of MLIR disagree on how hex packs truth values.
        let is_large = ty.elements() > DECIMAL_ELEMENTS && ty.dtype() != DType::Bool;
        match literal.blob() {
            Some(blob) if is_large && self.constants == Constants::Resources => {
                write!(self.out, "dense_resource<blob{}", self.blobs.number(blob.id(), blob))?;
            }
            Some(blob) if is_large => {
                write!(self.out, "dense<\"0x")?;
                self.hex(blob)?;
                write!(self.out, "\"")?;
            }
            Some(blob) => {
                write!(self.out, "dense<")?;
                self.rows(ty.dtype(), ty.shape(), blob)?;
            }
            None if ty.elements() == 0 => write!(self.out, "dense<")?,
            None => {
                write!(self.out, "dense<")?;
                self.element(ty.dtype(), literal.element(0))?;
            }
        }
        Ok(write!(self.out, "> : {}", Type(ty))?)
    }

    /// The blobs that `dense_resource` referred to. Each starts with its alignment.
    pub(super) fn resources(&mut self) -> Result<()> {
        let blobs = std::mem::take(&mut self.blobs.items);
        if blobs.is_empty() {
            return Ok(());
        }
        writeln!(self.out, "\n{{-#\n  dialect_resources: {{\n    builtin: {{")?;
        for (number, blob) in blobs.iter().enumerate() {
            write!(self.out, "      blob{number}: \"0x10000000")?;
            self.hex(blob)?;
            writeln!(self.out, "\"{}", if number + 1 == blobs.len() { "" } else { "," })?;
        }
        Ok(writeln!(self.out, "    }}\n  }}\n#-}}")?)
    }

    fn hex(&mut self, bytes: &[u8]) -> Result<()> {
        let mut digits = [0; 4096];
        for chunk in bytes.chunks(digits.len() / 2) {
            self.watch.check()?;
            let digits = &mut digits[..2 * chunk.len()];
            const_hex::encode_to_slice_upper(chunk, digits).expect("each byte has two digits");
            self.out.write_all(digits)?;
        }
        Ok(())
    }

    fn rows(&mut self, dtype: DType, shape: &[usize], bytes: &[u8]) -> Result<()> {
        let [size, inner @ ..] = shape else { return self.element(dtype, bytes) };
        let separator = if dtype == DType::Bool { "," } else { ", " };
        for (index, row) in bytes.chunks(bytes.len() / size).enumerate() {
            if index % ITEMS_PER_POLL == 0 {
                self.watch.check()?;
            }
            self.out.write_all(if index == 0 { "[" } else { separator }.as_bytes())?;
            self.rows(dtype, inner, row)?;
        }
        Ok(self.out.write_all(b"]")?)
    }

    fn element(&mut self, dtype: DType, bytes: &[u8]) -> Result<()> {
        match dtype.kind() {
            Kind::Bool => write!(self.out, "{}", u8::from(bytes != [0]))?,
            Kind::Signed | Kind::Unsigned => write!(self.out, "{}", dtype.read_integer(bytes))?,
            Kind::Float(format) => match decimal(format, bits_of(bytes)) {
                Some(text) => write!(self.out, "{text}")?,
                None => write!(self.out, "0x{:01$X}", bits_of(bytes), 2 * bytes.len())?,
            },
            Kind::StorageOnly(_) if dtype.is_integer() => {
                write!(self.out, "{}", dtype.read_integer(bytes))?;
            }
            Kind::StorageOnly(_) => {
                write!(self.out, "0x{:X}", bytes[0] & u8::MAX >> (8 - dtype.bits()))?;
            }
            Kind::Complex(_) => {
                for (opening, part) in ["(", ","].into_iter().zip(bytes.chunks(bytes.len() / 2)) {
                    write!(self.out, "{opening}")?;
                    self.element(dtype.real_part(), part)?;
                }
                write!(self.out, ")")?;
            }
        }
        Ok(())
    }
}

/// A short text of a float that gives the same bits when it is read as an `f64` and then rounded.
///
/// Infinities and NaNs have no such text. Subnormal numbers are left to hex too, so that they
/// survive even if the thread that writes or reads them flushes to zero.
fn decimal(format: FloatFormat, bits: u64) -> Option<String> {
    let (sign, magnitude) = (bits & format.sign_bit(), bits & (format.sign_bit() - 1));
    let smallest_normal = 1 << format.mantissa_bits;
    if magnitude >= format.infinity() || (1..smallest_normal).contains(&magnitude) {
        return None;
    }
    // To widen a normal number, move its fields to the top and make up the difference in bias.
    let double = FloatFormat::DOUBLE;
    let widened = (magnitude << (double.mantissa_bits - format.mantissa_bits))
        + ((double.bias() - format.bias()) << double.mantissa_bits);
    let value = if magnitude == 0 { 0.0 } else { f64::from_bits(widened) };
    let value = if sign == 0 { value } else { -value };

    let text = if format == double {
        format!("{value:?}")
    } else {
        // Every narrower float is also an `f32`, which needs fewer digits.
        let text = format!("{:?}", value as f32);
        (f64::from(text.parse::<f64>().ok()? as f32) == value).then_some(text)?
    };
    // MLIR takes a number without a point for an integer.
    Some(if text.contains('.') { text } else { text.replace('e', ".0e") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_always_has_a_point() {
        assert_eq!(
            decimal(FloatFormat::SINGLE, 1e-7_f32.to_bits().into()).as_deref(),
            Some("1.0e-7")
        );
        assert_eq!(decimal(FloatFormat::DOUBLE, (-0.0_f64).to_bits()).as_deref(), Some("-0.0"));
    }

    #[test]
    fn what_decimal_would_change_is_left_to_hex() {
        assert_eq!(decimal(FloatFormat::new(5, 10), 0x7C00), None);
        assert_eq!(decimal(FloatFormat::SINGLE, 1), None);
        // The one magnitude of `f32` whose shortest text rounds to its neighbour by way of `f64`.
        assert_eq!(decimal(FloatFormat::SINGLE, 0x15AE_43FD), None);
    }
}
