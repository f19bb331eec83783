//! The numbers that matrices are factored in.

use std::ops::{Add, Mul, Sub};

use plimsoll_tensor::{Complex32, Complex64, Element};

use crate::elementwise::divide;
use crate::number::Number;

/// A type that can be divided in: a real or a complex float.
pub(super) trait Field:
    Number + Element + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// A real type of the same precision.
    type Size: Copy + PartialOrd;

    fn conjugate(self) -> Self;
    /// The size by which LAPACK picks a pivot.
    fn pivot_size(self) -> Self::Size;
    fn over(self, divisor: Self) -> Self;
    /// The root of the real part, or NaN unless that is positive.
    fn positive_root(self) -> Self;
    fn is_nan(self) -> bool;
    /// `self + a * b`, which a real type rounds once if the CPU has an instruction for that.
    fn plus_product(self, a: Self, b: Self, has_fma: bool) -> Self;
}

macro_rules! fields {
    ($($real:ty, $complex:ty;)*) => {$(
        impl Field for $real {
            type Size = Self;

            #[inline(always)]
            fn conjugate(self) -> Self {
                self
            }

            #[inline(always)]
            fn pivot_size(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn over(self, divisor: Self) -> Self {
                self / divisor
            }

            #[inline(always)]
            fn positive_root(self) -> Self {
                if self > 0.0 { self } else { Self::NAN }.sqrt()
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                self.is_nan()
            }

            #[inline(always)]
            fn plus_product(self, a: Self, b: Self, has_fma: bool) -> Self {
                if has_fma { a.mul_add(b, self) } else { self + a * b }
            }
        }

        impl Field for $complex {
            type Size = $real;

            #[inline(always)]
            fn conjugate(self) -> Self {
                self.conj()
            }

            #[inline(always)]
            fn pivot_size(self) -> $real {
                self.l1_norm()
            }

            #[inline(never)]
            fn over(self, divisor: Self) -> Self {
                divide(self.to(), divisor.to()).to()
            }

            fn positive_root(self) -> Self {
                self.re.positive_root().into()
            }

            fn is_nan(self) -> bool {
                self.is_nan()
            }

            #[inline(always)]
            fn plus_product(self, a: Self, b: Self, _: bool) -> Self {
                self + a * b
            }
        }
    )*};
}

fields! {
    f32, Complex32;
    f64, Complex64;
}

/// What fills the factor of a matrix that is not positive definite.
pub(super) fn nan<T: Field>() -> T {
    Complex64::new(f64::NAN, f64::NAN).to()
}
