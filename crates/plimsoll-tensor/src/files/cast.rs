//! Converting elements as they are read. Floats are rounded; nothing else may change a value.

use crate::{DType, Error, Result};

/// Any element, exactly.
#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Real(f64),
    Complex(f64, f64),
}

/// Writes the element `source`, of type `from`, into `target` as a `to`.
pub(super) fn cast(from: DType, source: &[u8], to: DType, target: &mut [u8]) -> Result<()> {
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
        match dtype {
            DType::Bool => Self::Integer((bytes[0] != 0).into()),
            _ if dtype.is_float() => Self::Real(dtype.read_float(bytes)),
            _ if dtype.is_complex() => {
                let (part, (real, imaginary)) =
                    (dtype.real_part(), bytes.split_at(bytes.len() / 2));
                Self::Complex(part.read_float(real), part.read_float(imaginary))
            }
            _ => Self::Integer(dtype.read_integer(bytes)),
        }
    }

    fn write(self, dtype: DType, bytes: &mut [u8]) -> Option<()> {
        let (real, imaginary) = match self {
            Self::Integer(value) => (value as f64, 0.0),
            Self::Real(value) => (value, 0.0),
            Self::Complex(real, imaginary) => (real, imaginary),
        };
        if dtype.is_complex() {
            let (real_bytes, imaginary_bytes) = bytes.split_at_mut(bytes.len() / 2);
            write_float(real, dtype.real_part(), real_bytes);
            write_float(imaginary, dtype.real_part(), imaginary_bytes);
            return Some(());
        }
        if imaginary != 0.0 {
            return None;
        }
        if dtype.is_float() {
            write_float(real, dtype, bytes);
            return Some(());
        }
        let whole = match self {
            Self::Integer(value) => value,
            _ => (real.fract() == 0.0).then_some(real as i128)?,
        };
        let bits = if dtype == DType::Bool { 1 } else { 8 * bytes.len() };
        let lowest = if dtype.is_signed() { -(1 << (bits - 1)) } else { 0 };
        let fits = (lowest..lowest + (1 << bits)).contains(&whole);
        fits.then(|| bytes.copy_from_slice(&whole.to_le_bytes()[..bytes.len()]))
    }
}

fn write_float(value: f64, dtype: DType, bytes: &mut [u8]) {
    bytes.copy_from_slice(&dtype.float_bits(value).to_le_bytes()[..bytes.len()]);
}
