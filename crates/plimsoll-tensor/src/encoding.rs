//! The element types that are only stored: floats of 8 bits or fewer, and integers of fewer than 8.
//!
//! No CPU computes in these. An element is a code in the low bits of one byte, as in NumPy with
//! `ml_dtypes`. Its other bits are written as zeros and ignored when read. A program may move such
//! elements and convert them, and the decoder writes every other op on them in a wider type.

/// What the code of a storage-only element means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// A two's complement integer of this many bits.
    Signed(u32),
    /// An integer of this many bits, from zero up.
    Unsigned(u32),
    /// A floating-point number.
    Float(Minifloat),
}

impl Encoding {
    /// The least and the greatest number. They are infinite if the type has infinities.
    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Signed(bits) => [f64::from(-1 << (bits - 1)), f64::from((1 << (bits - 1)) - 1)],
            Self::Unsigned(bits) => [0.0, f64::from((1 << bits) - 1)],
            Self::Float(format) => {
                let is_bounded = format.specials != Specials::Ieee;
                let top = format.largest() + u8::from(!is_bounded);
                let bottom = if format.sign_bit() == 0 { 0 } else { top | format.sign_bit() };
                [format.value(bottom), format.value(top)]
            }
        }
    }
}

/// A float of at most 8 bits: a sign, a biased exponent and a mantissa.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Minifloat {
    exponent_bits: u32,
    mantissa_bits: u32,
    bias: i32,
    specials: Specials,
}

/// Which codes are not ordinary numbers. With so few codes, most formats spare fewer than IEEE 754.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Specials {
    /// An exponent of all ones is infinity or NaN.
    Ieee,
    /// There is no infinity, and all ones is NaN. Names end in `fn`.
    Nan,
    /// There is no infinity, and the code of -0 is NaN. Names end in `fnuz`.
    NanForNegativeZero,
    /// Every code is a number, so a conversion saturates.
    None,
    /// A power of two, with no sign and no zero. All ones is NaN.
    Scale,
}

impl Minifloat {
    pub(crate) const fn new(exponent: u32, mantissa: u32, bias: i32, specials: Specials) -> Self {
        Self { exponent_bits: exponent, mantissa_bits: mantissa, bias, specials }
    }

    const fn all_ones(self) -> u8 {
        ((1_u32 << (self.exponent_bits + self.mantissa_bits)) - 1) as u8
    }

    /// Zero if there is no sign.
    const fn sign_bit(self) -> u8 {
        self.all_ones().wrapping_add(1)
    }

    /// The code of the largest finite number.
    const fn largest(self) -> u8 {
        match self.specials {
            Specials::Ieee => self.all_ones() - (1 << self.mantissa_bits),
            Specials::Nan | Specials::Scale => self.all_ones() - 1,
            Specials::NanForNegativeZero | Specials::None => self.all_ones(),
        }
    }

    /// The biased exponent of the least normal number. Codes below it are subnormal.
    const fn first_normal(self) -> i32 {
        if matches!(self.specials, Specials::Scale) { 0 } else { 1 }
    }

    /// The number that `code` stands for. It is exact in an `f32` too.
    pub const fn value(self, code: u8) -> f64 {
        let (magnitude, is_negative) = (code & self.all_ones(), code & self.sign_bit() != 0);
        let exponent = (magnitude >> self.mantissa_bits) as i32;
        let (leading_one, first) = (1 << self.mantissa_bits, self.first_normal());
        let mantissa = magnitude % leading_one;
        let (units, exponent) =
            if exponent < first { (mantissa, first) } else { (leading_one + mantissa, exponent) };
        let power = exponent - self.bias - self.mantissa_bits as i32;
        let value = match self.specials {
            Specials::NanForNegativeZero if is_negative && magnitude == 0 => f64::NAN,
            Specials::Ieee if magnitude == self.largest() + 1 => f64::INFINITY,
            _ if magnitude > self.largest() => f64::NAN,
            _ => units as f64 * f64::from_bits(((power + 1023) as u64) << 52),
        };
        if is_negative { -value } else { value }
    }

    /// The code nearest to `value`, with ties to even, as `ml_dtypes` rounds. What is too large
    /// becomes infinity if there is one, or else NaN if there is one, or else the largest number.
    #[inline]
    pub fn nearest(self, value: f64) -> u8 {
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        let (magnitude, is_nan) = (self.rounded_magnitude(value), value.is_nan());
        let is_too_large = magnitude > u64::from(self.largest());
        let ordinary = sign | magnitude as u8;
        match self.specials {
            // The quiet NaN, which has the mantissa's top bit.
            Specials::Ieee if is_nan => sign | (self.largest() + 1) | 1 << (self.mantissa_bits - 1),
            Specials::Ieee | Specials::Nan if is_too_large => sign | (self.largest() + 1),
            Specials::NanForNegativeZero if is_too_large => self.sign_bit(),
            Specials::NanForNegativeZero if magnitude == 0 => 0,
            // XLA's choice, where no code is right.
            Specials::None if is_nan => self.sign_bit(),
            Specials::None if is_too_large => sign | self.largest(),
            Specials::Scale if is_too_large || value.to_bits() as i64 <= 0 => self.all_ones(),
            _ => ordinary,
        }
    }

    /// The code of the nearest magnitude, as if exponents went on for ever. Infinity and NaN have
    /// the largest exponent of all, so they come out too large.
    #[inline]
    fn rounded_magnitude(self, value: f64) -> u64 {
        let (bits, first) = (value.to_bits(), self.first_normal());
        let exponent = (bits >> 52 & 0x7FF) as i32 - 1023 + self.bias;
        let significand = bits & ((1 << 52) - 1) | 1 << 52;
        // A subnormal result keeps one bit fewer for each step below the least exponent.
        let dropped = (52 - self.mantissa_bits + (first - exponent).max(0) as u32).min(63);
        let is_odd = significand >> dropped & 1;
        let units = (significand + (1 << (dropped - 1)) - 1 + is_odd) >> dropped;
        // The leading one of `units` lands on the exponent's lowest bit and stands for one step of
        // it. So a mantissa that rounds up to 2 carries into the exponent by itself.
        (((exponent.max(first) as u64) << self.mantissa_bits) + units)
            .saturating_sub(1 << self.mantissa_bits)
    }
}

/// Copies a stream of bits from bytes that hold `from` of them each, to bytes that hold `to` each.
/// The first bits are the lowest, so with 4 and 8 it packs `[0x1, 0x2]` into `[0x21]`.
///
/// Both counts are 2, 4 or 8. It stops where either slice ends.
pub fn regroup(from: u32, input: &[u8], to: u32, output: &mut [u8]) {
    let mask = u8::MAX >> (8 - from.min(to));
    if from < to {
        for (out, parts) in output.iter_mut().zip(input.chunks((to / from) as usize)) {
            *out = parts.iter().rev().fold(0, |bits, part| bits << from | part & mask);
        }
    } else {
        for (parts, whole) in output.chunks_mut((from / to) as usize).zip(input) {
            parts.iter_mut().zip(0..).for_each(|(out, place)| *out = whole >> (place * to) & mask);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{DType, Kind};

    #[test]
    fn every_number_comes_back_and_a_tie_goes_to_the_even_code() {
        for &dtype in DType::ALL {
            let Kind::StorageOnly(Encoding::Float(format)) = dtype.kind() else { continue };
            for code in 0..format.largest() {
                let (low, high) = (format.value(code), format.value(code + 1));
                let middle = (low + high) / 2.0;
                // With no mantissa, the leading one is the odd bit.
                let even = if format.mantissa_bits == 0 { code + 1 } else { code + code % 2 };
                let values = [low, middle.next_down(), middle, middle.next_up(), high];
                let codes = [code, code, even, code + 1, code + 1];
                assert_eq!(values.map(|value| format.nearest(value)), codes, "{dtype} {code}");
            }
        }
    }

    #[test]
    fn bits_are_packed_from_the_lowest() {
        let (mut packed, mut apart) = ([0; 2], [0; 3]);
        regroup(4, &[0xF1, 0x2, 0x3], 8, &mut packed);
        regroup(8, &packed, 4, &mut apart);
        assert_eq!((packed, apart), ([0x21, 0x03], [1, 2, 3]));
    }
}
