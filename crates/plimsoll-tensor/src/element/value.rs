//! Between one element's bytes and its value, for a type that is known only at run time.

use bytemuck::pod_read_unaligned as get;

use crate::{DType, Encoding, Kind, Minifloat, bf16, f16};

#[doc(hidden)]
impl DType {
    /// The value of an integer of this type.
    pub fn read_integer(self, bytes: &[u8]) -> i128 {
        let mut wide = [0; 16];
        wide[..bytes.len()].copy_from_slice(bytes);
        let spare_bits =
            if self.is_sub_byte() { 128 - self.bits() } else { 128 - 8 * bytes.len() as u32 };
        let at_top = u128::from_le_bytes(wide) << spare_bits;
        if self.is_signed() { at_top as i128 >> spare_bits } else { (at_top >> spare_bits) as i128 }
    }

    /// The value of a real float of this type.
    pub fn read_float(self, bytes: &[u8]) -> f64 {
        match self {
            Self::F16 => get::<f16>(bytes).into(),
            Self::BF16 => get::<bf16>(bytes).into(),
            Self::F32 => get::<f32>(bytes).into(),
            Self::F64 => get(bytes),
            _ => self.minifloat().value(bytes[0]),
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
            _ => self.minifloat().nearest(value).into(),
        }
    }

    fn minifloat(self) -> Minifloat {
        let Kind::StorageOnly(Encoding::Float(format)) = self.kind() else {
            unreachable!("{self} is not a real float, or it is a new one that needs an arm above")
        };
        format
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
