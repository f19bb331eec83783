//! The types that a product reads its operands in, and widens to the one that it sums in.

use super::micro::Float;
use crate::isa::{Target, Vector};
use crate::math::{widen_bf16, widen_f16};

/// An element as it lies in memory, for a product that sums in `T`.
pub(super) trait Stored<T: Float> {
    type Bits: Copy;

    fn widen(bits: Self::Bits) -> T;

    /// The vector whose elements are stored from `start` on, if there is a better way to it than
    /// [`widen`](Self::widen) on each lane.
    ///
    /// # Safety
    /// The CPU has `S`, and that many elements are readable.
    #[inline(always)]
    unsafe fn load<S: Target>(_start: *const Self::Bits) -> Option<T::Vector<S>> {
        None
    }
}

/// The type of the sum itself.
pub(super) struct Wide;
pub(super) struct F16;
pub(super) struct BF16;

impl<T: Float> Stored<T> for Wide {
    type Bits = T;

    #[inline(always)]
    fn widen(bits: T) -> T {
        bits
    }

    #[inline(always)]
    unsafe fn load<S: Target>(start: *const T) -> Option<T::Vector<S>> {
        Some(start.cast::<T::Vector<S>>().read_unaligned())
    }
}

impl Stored<f32> for F16 {
    type Bits = u16;

    #[inline(always)]
    fn widen(bits: u16) -> f32 {
        widen_f16(bits)
    }

    #[inline(always)]
    unsafe fn load<S: Target>(start: *const u16) -> Option<S::F32s> {
        S::widen_f16s(start)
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

/// The vector whose elements are stored from `start` on.
///
/// # Safety
/// The CPU has `S`, and that many elements are readable.
#[inline(always)]
pub(super) unsafe fn widened<T: Float, Right: Stored<T>, S: Target>(
    start: *const Right::Bits,
) -> T::Vector<S> {
    if let Some(vector) = Right::load::<S>(start) {
        return vector;
    }
    let mut vector = T::Vector::<S>::splat(0.0.into());
    for lane in 0..size_of::<T::Vector<S>>() / size_of::<T>() {
        (&raw mut vector).cast::<T>().add(lane).write(Right::widen(start.add(lane).read()));
    }
    vector
}
