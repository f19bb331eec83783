//! Converting elements as they are read. Floats are rounded; nothing else may change a value.

use crate::{DType, Encoding, Error, Kind, Result};

/// Any element, exactly.
#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Real(f64),
    Complex(f64, f64),
}

/// Writes the element `source`, of type `from`, into `target` as a `to`.
pub fn cast(from: DType, source: &[u8], to: DType, target: &mut [u8]) -> Result<()> {
    let number = Number::read(from, source);
    number.write(to, target).ok_or_else(|| {
        let value = match number {
            Number::Integer(value) => value.to_string(),
            Number::Real(value) => format!("{value:?}"),
            Number::Complex(real, imaginary) => format!("{real:?}{imaginary:+?}j"),
        };
        Error::invalid(format!("cannot cast {from} to {to}, which does not hold the value {value}"))
    })
}

impl Number {
    fn read(dtype: DType, bytes: &[u8]) -> Self {
        match dtype.kind() {
            Kind::Bool => Self::Integer((bytes[0] != 0).into()),
            Kind::Signed
            | Kind::Unsigned
            | Kind::StorageOnly(Encoding::Signed(_) | Encoding::Unsigned(_)) => {
                Self::Integer(dtype.read_integer(bytes))
            }
            Kind::Float(_) | Kind::StorageOnly(Encoding::Float(_)) => {
                Self::Real(dtype.read_float(bytes))
            }
            Kind::Complex(_) => {
                let (part, (real, imaginary)) =
                    (dtype.real_part(), bytes.split_at(bytes.len() / 2));
                Self::Complex(part.read_float(real), part.read_float(imaginary))
            }
        }
    }

    /// Fails if `dtype` cannot hold the number.
    fn write(self, dtype: DType, bytes: &mut [u8]) -> Option<()> {
        let (real, imaginary) = match self {
            Self::Integer(value) => (value as f64, 0.0),
            Self::Real(value) => (value, 0.0),
            Self::Complex(real, imaginary) => (real, imaginary),
        };
        match dtype.kind() {
            Kind::Complex(_) => {
                let (real_bytes, imaginary_bytes) = bytes.split_at_mut(bytes.len() / 2);
                write_float(real, dtype.real_part(), real_bytes);
                write_float(imaginary, dtype.real_part(), imaginary_bytes);
                Some(())
            }
            Kind::Float(_) | Kind::StorageOnly(Encoding::Float(_)) => {
                (imaginary == 0.0).then(|| write_float(real, dtype, bytes))
            }
            Kind::Bool | Kind::Signed | Kind::Unsigned | Kind::StorageOnly(_) => {
                let whole = match self {
                    Self::Integer(value) => value,
                    _ => (imaginary == 0.0 && real.fract() == 0.0).then_some(real as i128)?,
                };
                let lowest = if dtype.is_signed() { -(1 << (dtype.bits() - 1)) } else { 0 };
                let fits = (lowest..lowest + (1 << dtype.bits())).contains(&whole);
                let bits = whole & ((1 << dtype.bits()) - 1);
                fits.then(|| bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]))
            }
        }
    }
}

fn write_float(value: f64, dtype: DType, bytes: &mut [u8]) {
    bytes.copy_from_slice(&dtype.float_bits(value).to_le_bytes()[..bytes.len()]);
}
