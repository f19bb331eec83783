//! Instructions that convert. Most lead to or from `i32` or `f32`, and `legalise` chains them.

use std::hint::select_unpredictable as select;

use plimsoll_tensor::DType;

use super::{LANES, VectorOp};
use crate::isa::{Isa, Target};
use crate::math;

/// `$x` rounded towards zero and kept within `$to`, or 0 for NaN. Rust's own cast means the same,
/// but is compiled one lane at a time.
macro_rules! saturated {
    ($x:ident: $from:ty, $to:ty) => {{
        // The largest number of `$from` below 2³¹, in case the top of `$to` rounds up to that.
        const MOST: $from = (<$to>::MAX as $from).min((2_147_483_648.0 as $from).next_down());
        let kept = select($x.is_nan(), 0.0, $x);
        let kept = select(kept < <$to>::MIN as $from, <$to>::MIN as $from, kept);
        // SAFETY: it is not NaN, and its whole part is within `i32`.
        let whole: i32 = unsafe { select(kept > MOST, MOST, kept).to_int_unchecked() };
        select($x > MOST, <$to>::MAX as i32, whole) as $to
    }};
}

pub(super) fn single(isa: Isa, from: DType, to: DType) -> Option<VectorOp> {
    use DType::{BF16, Bool, C64, C128, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    Some(match (from, to) {
        (Bool, F32) => lanewise!(isa.compile_vector, |x: u8| f32::from(x.min(1))),
        (Bool, I32 | U32) => lanewise!(isa.compile_256, |x: u8| i32::from(x.min(1))),
        (U8, I32 | U32) => lanewise!(isa.compile_256, |x: u8| i32::from(x)),
        (I8, I32 | U32) => lanewise!(isa.compile_256, |x: i8| i32::from(x)),
        (U16, I32 | U32) => lanewise!(isa.compile_256, |x: u16| i32::from(x)),
        (I16, I32 | U32) => lanewise!(isa.compile_256, |x: i16| i32::from(x)),
        (I32 | U32, I8 | U8) => lanewise!(isa.compile_256, |x: u32| x as u8),
        (I32 | U32, I16 | U16) => lanewise!(isa.compile_256, |x: u32| x as u16),
        (I32, I64 | U64) => lanewise!(isa.compile_256, |x: i32| i64::from(x)),
        (U32, I64 | U64) => lanewise!(isa.compile_256, |x: u32| u64::from(x)),
        (I64 | U64, I32 | U32) => lanewise!(isa.compile_vector, |x: u64| x as u32),
        (U8, F32) => lanewise!(isa.compile_256, |x: u8| f32::from(x)),
        (I8, F32) => lanewise!(isa.compile_256, |x: i8| f32::from(x)),
        (I32, F32) => lanewise!(isa.compile_256, |x: i32| x as f32),
        (U32, F32) => lanewise!(isa.compile_256, |x: u32| x as f32),
        (I32, F64) => lanewise!(isa.compile_256, |x: i32| f64::from(x)),
        (F32, I32) => lanewise!(isa.compile_256, 5, S; |x: f32| saturated!(x: f32, i32)),
        (F32, I16) => lanewise!(isa.compile_256, 6, S; |x: f32| saturated!(x: f32, i16)),
        (F32, I8) => lanewise!(isa.compile_256, 6, S; |x: f32| saturated!(x: f32, i8)),
        (F32, U8) => lanewise!(isa.compile_256, 6, S; |x: f32| saturated!(x: f32, u8)),
        (F64, I32) => lanewise!(isa.compile_256, 12, S; |x: f64| saturated!(x: f64, i32)),
        (F32, F64) => lanewise!(isa.compile_256, |x: f32| f64::from(x)),
        (F64, F32) => lanewise!(isa.compile_256, |x: f64| x as f32),
        (F32, C64) => lanewise!(isa.compile_256, |x: f32| [x, 0.0]),
        (F64, C128) => lanewise!(isa.compile_256, |x: f64| [x, 0.0]),
        (C64, C128) => {
            lanewise!(isa.compile_256, 8, S; |z: [f32; 2]| [f64::from(z[0]), f64::from(z[1])])
        }
        (C128, C64) => lanewise!(isa.compile_256, 8, S; |z: [f64; 2]| [z[0] as f32, z[1] as f32]),
        (BF16, F32) => lanewise!(isa.compile_vector, |x: u16| math::widen_bf16(x)),
        (F32, BF16) => lanewise!(isa.compile_vector, 6, S; |x: f32| math::round_to_bf16(x)),
        (F16, F32) => chunkwise!(isa.compile_256, 3, S; |x: u16| widen_f16s::<S>(x)),
        (F32, F16) => chunkwise!(isa.compile_256, 3, S; |x: f32| round_to_f16s::<S>(x)),
        _ => return None,
    })
}

/// From `f32` to a `half` and back, which is what comes between any two ops on halves.
pub(in crate::loops) fn rounding(isa: Isa, half: DType) -> Option<VectorOp> {
    Some(match half {
        DType::BF16 => lanewise!(isa.compile_vector, 4, S; |x: f32| math::nearest_bf16(x)),
        _ => chunkwise!(isa.compile_256, 4, S; |x: f32| widen_f16s::<S>(round_to_f16s::<S>(x))),
    })
}

/// # Safety
/// The CPU has `S`.
#[inline(always)]
unsafe fn widen_f16s<S: Target>(x: [u16; LANES]) -> [f32; LANES] {
    // Every x86-64 target with FMA has F16C too.
    #[cfg(target_arch = "x86_64")]
    if S::HAS_FMA {
        use std::arch::x86_64::{__m128i, __m256, _mm256_cvtph_ps};
        let [low, high] = std::mem::transmute::<[u16; LANES], [__m128i; 2]>(x);
        let wide = [_mm256_cvtph_ps(low), _mm256_cvtph_ps(high)];
        return std::mem::transmute::<[__m256; 2], [f32; LANES]>(wide);
    }
    lanes!(|x| math::widen_f16(x))
}

/// # Safety
/// The CPU has `S`.
#[inline(always)]
unsafe fn round_to_f16s<S: Target>(x: [f32; LANES]) -> [u16; LANES] {
    #[cfg(target_arch = "x86_64")]
    if S::HAS_FMA {
        use std::arch::x86_64::{__m128i, __m256, _MM_FROUND_TO_NEAREST_INT, _mm256_cvtps_ph};
        let [low, high] = std::mem::transmute::<[f32; LANES], [__m256; 2]>(x);
        let low = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(low);
        let high = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(high);
        return std::mem::transmute::<[__m128i; 2], [u16; LANES]>([low, high]);
    }
    lanes!(|x| math::round_to_f16(x))
}
