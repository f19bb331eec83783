//! How the bits of a floating-point number are laid out.

/// A binary format in the manner of IEEE 754. From the top bit down it has a sign, a biased
/// exponent and a mantissa. An exponent of all ones means infinity or NaN, and one of all zeros
/// means zero or a subnormal number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    /// The bits of the exponent.
    pub exponent_bits: u32,
    /// The bits of the mantissa that are stored, so without the leading 1.
    pub mantissa_bits: u32,
}

impl FloatFormat {
    /// The format of `f32`.
    pub const SINGLE: Self = Self::new(8, 23);
    /// The format of `f64`.
    pub const DOUBLE: Self = Self::new(11, 52);

    /// A format with fields of these sizes.
    pub const fn new(exponent_bits: u32, mantissa_bits: u32) -> Self {
        Self { exponent_bits, mantissa_bits }
    }

    /// What is added to an exponent before it is stored.
    pub const fn bias(self) -> u64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The sign bit alone, which is also the bits of -0.
    pub const fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.mantissa_bits)
    }

    /// The bits of 1.
    pub const fn one(self) -> u64 {
        self.bias() << self.mantissa_bits
    }

    /// The bits of positive infinity. Any greater magnitude is a NaN.
    pub const fn infinity(self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.mantissa_bits
    }
}

#[cfg(test)]
mod tests {
    use crate::{DType, Kind};

    #[test]
    fn each_format_agrees_with_its_conversions() {
        for &dtype in DType::ALL {
            let Kind::Float(format) = dtype.kind() else { continue };
            assert_eq!(1 + format.exponent_bits + format.mantissa_bits, dtype.bits(), "{dtype}");
            assert_eq!(format.one(), dtype.float_bits(1.0), "{dtype}");
            assert_eq!(format.sign_bit(), dtype.float_bits(-0.0), "{dtype}");
            assert_eq!(format.infinity(), dtype.float_bits(f64::INFINITY), "{dtype}");
        }
    }
}
