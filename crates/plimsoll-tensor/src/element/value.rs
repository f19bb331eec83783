//! Between one element's bytes and its value, for a type that is known only at run time.

use bytemuck::pod_read_unaligned as get;

use crate::{DType, bf16, f16};

/// Spelled out, so that a new float type is a compile error below.
macro_rules! not_a_float {
    () => {
        DType::Bool
            | DType::I8
            | DType::I16
            | DType::I32
            | DType::I64
            | DType::U8
            | DType::U16
            | DType::U32
            | DType::U64
            | DType::C64
            | DType::C128
    };
}

#[doc(hidden)]
impl DType {
    /// The value of an integer of this type.
    pub fn read_integer(self, bytes: &[u8]) -> i128 {
        let is_negative = self.is_signed() && bytes[bytes.len() - 1] >> 7 == 1;
        let mut wide = [if is_negative { 0xFF } else { 0 }; 16];
        wide[..bytes.len()].copy_from_slice(bytes);
        i128::from_le_bytes(wide)
    }

    /// The value of a real float of this type.
    pub fn read_float(self, bytes: &[u8]) -> f64 {
        match self {
            Self::F16 => get::<f16>(bytes).into(),
            Self::BF16 => get::<bf16>(bytes).into(),
            Self::F32 => get::<f32>(bytes).into(),
            Self::F64 => get(bytes),
            not_a_float!() => unreachable!("{self} is not a real float"),
        }
    }

    /// The bits of the real float of this type that is nearest to `value`.
    #[inline]
    pub fn float_bits(self, value: f64) -> u64 {
        match self {
            Self::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::BF16 => bf16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits(),
            not_a_float!() => unreachable!("{self} is not a real float"),
        }
    }
}

/// Narrows so that rounding again, to fewer bits, gives what rounding once would.
#[inline]
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value {
        return nearest;
    }
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f32::from_bits(toward_zero | 1)
}
