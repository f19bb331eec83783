//! Constants: in decimal while that is short, and otherwise in hex. Every bit is kept.

use std::io::Write;

use plimsoll_tensor::{DType, Result, bf16, f16};

use super::syntax::Type;
use super::{Constants, Printer};
use crate::op::Literal;

/// The most elements that are written in decimal.
const DECIMAL_ELEMENTS: usize = 16;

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
            self.out.write_all(if index == 0 { "[" } else { separator }.as_bytes())?;
            self.rows(dtype, inner, row)?;
        }
        Ok(self.out.write_all(b"]")?)
    }

    fn element(&mut self, dtype: DType, bytes: &[u8]) -> Result<()> {
        if dtype.is_complex() {
            for (opening, part) in ["(", ","].into_iter().zip(bytes.chunks(bytes.len() / 2)) {
                write!(self.out, "{opening}")?;
                self.element(dtype.real_part(), part)?;
            }
            return Ok(write!(self.out, ")")?);
        }
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Ok(match dtype {
            DType::Bool => self.out.write_all(if bits == 0 { b"0" } else { b"1" }),
            _ if dtype.is_integer() => write!(self.out, "{}", dtype.read_integer(bytes)),
            _ => match decimal(dtype, bits) {
                Some(text) => write!(self.out, "{text}"),
                None => write!(self.out, "0x{bits:0digits$X}", digits = 2 * bytes.len()),
            },
        }?)
    }
}

/// The shortest text of a finite float, if reading it as an `f64` and rounding gives it back.
fn decimal(dtype: DType, bits: u64) -> Option<String> {
    let narrow = |value: f32| {
        let text = format!("{value:?}");
        (value.is_finite() && text.parse::<f64>().ok()? as f32 == value).then_some(text)
    };
    let text = match dtype {
        DType::F16 => narrow(f16::from_bits(bits as u16).to_f32())?,
        DType::BF16 => narrow(bf16::from_bits(bits as u16).to_f32())?,
        DType::F32 => narrow(f32::from_bits(bits as u32))?,
        _ => format!("{:?}", Some(f64::from_bits(bits)).filter(|value| value.is_finite())?),
    };
    // MLIR takes a number without a point for an integer.
    Some(if text.contains('.') { text } else { text.replace('e', ".0e") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_always_has_a_point() {
        assert_eq!(decimal(DType::F32, 1e-7_f32.to_bits().into()).as_deref(), Some("1.0e-7"));
        assert_eq!(decimal(DType::F64, (-0.0_f64).to_bits()).as_deref(), Some("-0.0"));
    }

    #[test]
    fn what_decimal_would_change_is_left_to_hex() {
        assert_eq!(decimal(DType::F16, 0x7C00), None);
        // The one magnitude of `f32` whose shortest text rounds to its neighbour by way of `f64`.
        assert_eq!(decimal(DType::F32, 0x15AE_43FD), None);
    }
}
