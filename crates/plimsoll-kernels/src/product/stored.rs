//! The types that a product reads its operands in, and widens to the one that it sums in.

use crate::math::{widen_bf16, widen_f16};

/// An element as it lies in memory, for a product that sums in `T`.
pub(super) trait Stored<T> {
    type Bits: Copy;

    fn widen(bits: Self::Bits) -> T;
}

/// The type of the sum itself.
pub(super) struct Wide;
pub(super) struct F16;
pub(super) struct BF16;

impl<T: Copy> Stored<T> for Wide {
    type Bits = T;

    #[inline(always)]
    fn widen(bits: T) -> T {
        bits
    }
}

impl Stored<f32> for F16 {
    type Bits = u16;

    #[inline(always)]
    fn widen(bits: u16) -> f32 {
        widen_f16(bits)
    }
}

impl Stored<f32> for BF16 {
    type Bits = u16;

    #[inline(always)]
    fn widen(bits: u16) -> f32 {
        widen_bf16(bits)
    }
}

impl Stored<f32> for i8 {
    type Bits = i8;

    #[inline(always)]
    fn widen(bits: i8) -> f32 {
        bits.into()
    }
}

impl Stored<f32> for u8 {
    type Bits = u8;

    #[inline(always)]
    fn widen(bits: u8) -> f32 {
        bits.into()
    }
}
