//! The Rust type of each element type.

mod value;

use std::fmt::Debug;

use bytemuck::{Pod, Zeroable};

use crate::{Complex32, Complex64, DType, bf16, f16};

/// A boolean element. Unlike `bool`, any byte is a valid one: all but 0 are true.
#[derive(Clone, Copy, Debug, Default, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bool(u8);

impl PartialEq for Bool {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        bool::from(*self) == bool::from(*other)
    }
}

impl From<bool> for Bool {
    #[inline]
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl From<Bool> for bool {
    #[inline]
    fn from(value: Bool) -> Self {
        value.0 != 0
    }
}

/// A complex element, NumPy's `complex64`. It is laid out as `num_complex::Complex<f32>` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct C64 {
    /// The real part.
    pub re: f32,
    /// The imaginary part.
    pub im: f32,
}

/// A complex element, NumPy's `complex128`. It is laid out as `num_complex::Complex<f64>` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct C128 {
    /// The real part.
    pub re: f64,
    /// The imaginary part.
    pub im: f64,
}

/// A Rust type that is stored as one [`DType`]. No other crate can implement it.
pub trait Element: Pod + Debug + PartialEq + Send + Sync + sealed::Sealed {
    /// The element type that it stands for.
    const DTYPE: DType;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! elements {
    ($($rust:ty => $dtype:ident),*) => {$(
        impl sealed::Sealed for $rust {}
        impl Element for $rust {
            const DTYPE: DType = DType::$dtype;
        }
    )*};
}

elements! {
    Bool => Bool,
    i8 => I8, i16 => I16, i32 => I32, i64 => I64,
    u8 => U8, u16 => U16, u32 => U32, u64 => U64,
    f16 => F16, bf16 => BF16, f32 => F32, f64 => F64,
    C64 => C64, C128 => C128
}

// The kernels compute with these. `num-complex` is no part of the API, so that it can be upgraded.
impl sealed::Sealed for Complex32 {}
#[doc(hidden)]
impl Element for Complex32 {
    const DTYPE: DType = DType::C64;
}

impl sealed::Sealed for Complex64 {}
#[doc(hidden)]
impl Element for Complex64 {
    const DTYPE: DType = DType::C128;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_true_byte_is_equal() {
        assert_eq!(Bool(2), Bool::from(true));
        assert_ne!(Bool(2), Bool::from(false));
    }
}
