//! Numbers as the text gives them, and their bytes in each element type.

use plimsoll_ir::op::Literal;
use plimsoll_tensor::{DType, Error, Result, TensorType};

/// A scalar whose element type is not yet known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(i128),
    Float(f64),
    /// Written in hex, which for a float gives its bits.
    Bits(u64),
}

impl Number {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        match text {
            "true" | "True" => Some(Self::Integer(1)),
            "false" | "False" => Some(Self::Integer(0)),
            // As a float this has a sign, which an integer would lose.
            "-0" => Some(Self::Float(-0.0)),
            _ => match text.strip_prefix("0x") {
                Some(digits) => u64::from_str_radix(digits, 16).ok().map(Self::Bits),
                None => text.parse().map(Self::Integer).or(text.parse().map(Self::Float)).ok(),
            },
        }
    }

    /// The element's bytes, as a little-endian integer. A complex number gets no imaginary part.
    pub(crate) fn encode(self, dtype: DType) -> Result<u128> {
        let part = dtype.real_part();
        let bits = if part == DType::Bool { 1 } else { 8 * part.width() };
        let encoded = match self {
            Self::Bits(raw) => Some(u128::from(raw)).filter(|raw| raw >> bits == 0),
            Self::Float(value) if part.is_float() => Some(part.float_bits(value).into()),
            Self::Integer(value) if part.is_float() => Some(part.float_bits(value as f64).into()),
            Self::Float(value) if value.fract() == 0.0 => integer_bits(value as i128, bits),
            Self::Integer(value) => integer_bits(value, bits),
            Self::Float(_) => None,
        };
        encoded.ok_or_else(|| Error::invalid(format!("{self} is not a value of type {dtype}")))
    }

    /// A constant whose every element is this number.
    pub(crate) fn splat(self, ty: TensorType) -> Result<Literal> {
        let (element, width) = (self.encode(ty.dtype())?, ty.dtype().width());
        Literal::splat(ty, &element.to_le_bytes()[..width])
    }
}

/// The bytes of a complex element.
pub(crate) fn encode_complex(real: Number, imaginary: Number, dtype: DType) -> Result<u128> {
    crate::require!(dtype.is_complex(), "a complex number is not a value of type {dtype}");
    Ok(real.encode(dtype)? | imaginary.encode(dtype)? << (4 * dtype.width()))
}

/// MLIR's integers have no sign, so a value may be written either way.
fn integer_bits(value: i128, bits: usize) -> Option<u128> {
    (-(1 << (bits - 1))..1 << bits).contains(&value).then(|| value as u128 & ((1 << bits) - 1))
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl From<i32> for Number {
    fn from(value: i32) -> Self {
        Self::Integer(value.into())
    }
}

impl From<usize> for Number {
    fn from(value: usize) -> Self {
        Self::Integer(value as i128)
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Bits(raw) => write!(f, "{raw:#X}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_just_above_a_tie_rounds_up() {
        let value = 1.0 + 2f64.powi(-11) + 2f64.powi(-40);
        assert_eq!(Number::Float(value).encode(DType::F16), Ok(0x3C01));
    }

    #[test]
    fn integers_must_fit() {
        assert_eq!(Number::Integer(-1).encode(DType::I8), Ok(0xFF));
        assert!(Number::Integer(256).encode(DType::U8).is_err());
        assert!(Number::Float(1.5).encode(DType::I32).is_err());
        assert!(Number::Integer(2).encode(DType::Bool).is_err());
    }
}
