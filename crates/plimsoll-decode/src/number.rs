//! Numbers as the text gives them, and their bytes in each element type.

use plimsoll_ir::op::Literal;
use plimsoll_tensor::{DType, Encoding, Error, FloatFormat, Kind, Result, TensorType};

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
        let bits = part.bits();
        let encoded = match (self, part.kind()) {
            (Self::Bits(raw), _) => Some(u128::from(raw)).filter(|raw| raw >> bits == 0),
            (Self::Float(value), Kind::Float(format) | Kind::Complex(format)) => {
                Some(float_bits(part, format, value).into())
            }
            (Self::Integer(value), Kind::Float(format) | Kind::Complex(format)) => {
                Some(float_bits(part, format, value as f64).into())
            }
            (Self::Float(value), Kind::StorageOnly(Encoding::Float(format))) => {
                Some(format.nearest(value).into())
            }
            (Self::Integer(value), Kind::StorageOnly(Encoding::Float(format))) => {
                Some(format.nearest(value as f64).into())
            }
            (
                Self::Integer(value),
                Kind::Bool | Kind::Signed | Kind::Unsigned | Kind::StorageOnly(_),
            ) => integer_bits(value, bits),
            (
                Self::Float(value),
                Kind::Bool | Kind::Signed | Kind::Unsigned | Kind::StorageOnly(_),
            ) => integer_bits(value as i128, bits).filter(|_| value.fract() == 0.0),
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
    Ok(real.encode(dtype)? | imaginary.encode(dtype)? << dtype.real_part().bits())
}

/// The bits of the float of type `dtype` that is nearest to `value`.
///
/// A constant keeps a subnormal value, as it does in XLA: only arithmetic flushes. The caller's
/// thread may be set to flush, though, and then a plain conversion would give 0. So a subnormal
/// number is worked out as a count of the format's smallest steps, which is what its bits are.
fn float_bits(dtype: DType, format: FloatFormat, value: f64) -> u64 {
    let smallest_normal = 2_f64.powi(1 - format.bias() as i32);
    if format == FloatFormat::DOUBLE || value.is_nan() || value.abs() >= smallest_normal {
        return dtype.float_bits(value);
    }
    let steps = value.abs() / smallest_normal * (1_u64 << format.mantissa_bits) as f64;
    steps.round_ties_even() as u64 | if value.is_sign_negative() { format.sign_bit() } else { 0 }
}

/// The float of this format that has these bits.
pub(crate) fn float_value(format: FloatFormat, bits: u64) -> f64 {
    if format == FloatFormat::DOUBLE {
        return f64::from_bits(bits);
    }
    let (magnitude, leading_one) = (bits & (format.sign_bit() - 1), 1 << format.mantissa_bits);
    let (exponent, mantissa) = (magnitude / leading_one, magnitude % leading_one);
    let step = 2_f64.powi(exponent.max(1) as i32 - format.bias() as i32) / leading_one as f64;
    let value = match exponent {
        _ if magnitude == format.infinity() => f64::INFINITY,
        _ if magnitude > format.infinity() => f64::NAN,
        0 => mantissa as f64 * step,
        _ => (leading_one + mantissa) as f64 * step,
    };
    if bits & format.sign_bit() == 0 { value } else { -value }
}

/// MLIR's integers have no sign, so a value may be written either way.
fn integer_bits(value: i128, bits: u32) -> Option<u128> {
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
    fn every_half_comes_back_from_its_value() {
        for dtype in [DType::F16, DType::BF16] {
            let Kind::Float(format) = dtype.kind() else { unreachable!() };
            for bits in (0..1 << 16).filter(|bits| bits & 0x7FFF <= format.infinity()) {
                let value = float_value(format, bits);
                assert_eq!([float_bits(dtype, format, value), dtype.float_bits(value)], [bits; 2]);
            }
        }
    }

    #[test]
    fn integers_must_fit() {
        assert_eq!(Number::Integer(-1).encode(DType::I8), Ok(0xFF));
        assert!(Number::Integer(256).encode(DType::U8).is_err());
        assert!(Number::Float(1.5).encode(DType::I32).is_err());
        assert!(Number::Integer(2).encode(DType::Bool).is_err());
    }
}
