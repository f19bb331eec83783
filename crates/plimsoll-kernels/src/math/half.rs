//! Conversions between halves and `f32`, to nearest and ties to even.
//!
//! ```text
//! f32    s eeeeeeee mmmmmmmmmmmmmmmmmmmmmmm    bias 127
//! bf16   s eeeeeeee mmmmmmm                    the upper half
//! f16    s    eeeee mmmmmmmmmm                 bias 15: 112 less, and 13 mantissa bits fewer
//! ```
//!
//! No step has a subnormal `f32` that matters, so they hold whether or not the thread flushes.

use std::hint::select_unpredictable as select;

use super::power_of_two;

#[inline(always)]
pub(crate) fn widen_bf16(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

#[inline(always)]
pub(crate) fn round_to_bf16(x: f32) -> u16 {
    (nearest_bf16(x).to_bits() >> 16) as u16
}

/// The same, left in an `f32`.
#[inline(always)]
pub(crate) fn nearest_bf16(x: f32) -> f32 {
    let bits = x.to_bits();
    let nearest_even = bits.wrapping_add(0x7FFF + (bits >> 16 & 1));
    f32::from_bits(select(x.is_nan(), bits | 0x40_0000, nearest_even) & 0xFFFF_0000)
}

#[inline(always)]
pub(crate) fn widen_f16(bits: u16) -> f32 {
    let (sign, magnitude) = (u32::from(bits & 0x8000) << 16, u32::from(bits & 0x7FFF));
    let normal = (magnitude << 13) + select(magnitude >= 0x7C00, 224 << 23, 112 << 23);
    let subnormal = (magnitude as i32 as f32 * power_of_two(-24)).to_bits();
    f32::from_bits(sign | select(magnitude < 0x400, subnormal, normal))
}

#[inline(always)]
pub(crate) fn round_to_f16(x: f32) -> u16 {
    let (sign, bits) = (x.to_bits() >> 16 & 0x8000, x.abs().to_bits());
    let normal = bits.wrapping_sub(112 << 23).wrapping_add(0xFFF + (bits >> 13 & 1)) >> 13;
    // Beside one half, a float's last place is the smallest f16.
    let subnormal = (x.abs() + 0.5).to_bits().wrapping_sub(0.5_f32.to_bits());
    let finite = select(bits < 113 << 23, subnormal, normal.min(0x7C00));
    (sign | select(x.is_nan(), 0x7E00 | bits >> 13 & 0x1FF, finite)) as u16
}
