//! The element types that can be optimized.

use std::ops::{Add, Div, Mul, Neg, Sub};

use plimsoll_tensor::Element;

/// `f32` or `f64`. No other crate can implement it.
pub trait Float: Element + Arithmetic {}

impl Float for f32 {}
impl Float for f64 {}

/// What rules need of a float. No other crate can name it, which seals [`Float`].
#[allow(unreachable_pub, reason = "it is a bound of a public trait")]
pub trait Arithmetic:
    Copy
    + PartialOrd
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    #[doc(hidden)]
    const ZERO: Self;
    #[doc(hidden)]
    const ONE: Self;

    /// The nearest value.
    #[doc(hidden)]
    fn of(value: f64) -> Self;

    #[doc(hidden)]
    fn sqrt(self) -> Self;

    /// Zero in place of a subnormal number, as in XLA. A moment whose gradient has died would
    /// otherwise stay subnormal for good, and slow every step many times over on some CPUs.
    #[doc(hidden)]
    fn flushed(self) -> Self;
}

macro_rules! arithmetic {
    ($($float:ty),+) => {$(
        impl Arithmetic for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                self.sqrt()
            }

            #[inline(always)]
            fn flushed(self) -> Self {
                if self.abs() < Self::MIN_POSITIVE { 0.0 } else { self }
            }
        }
    )+};
}
arithmetic!(f32, f64);
