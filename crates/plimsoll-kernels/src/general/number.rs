//! The arithmetic that every element type has, and conversion between any two.

use plimsoll_tensor::{Bool, Complex32, Complex64, Element, bf16, f16};

/// Evaluates `$body` with `$T` as the Rust type of `$dtype`, which must be in one of the classes.
macro_rules! by_dtype {
    ($dtype:expr, [$($class:ident)*], $T:ident => $body:expr) => {
        by_dtype!(@expand $dtype, [$($class)*], [], $T => $body)
    };
    (@expand $dtype:expr, [integer $($class:ident)*], [$($done:tt)*], $T:ident => $body:expr) => {
        by_dtype!(@expand $dtype, [$($class)*], [
            $($done)* I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64,
        ], $T => $body)
    };
    (@expand $dtype:expr, [bool $($class:ident)*], [$($done:tt)*], $T:ident => $body:expr) => {
        by_dtype!(@expand $dtype, [$($class)*], [$($done)* Bool plimsoll_tensor::Bool,], $T => $body)
    };
    (@expand $dtype:expr, [half $($class:ident)*], [$($done:tt)*], $T:ident => $body:expr) => {
        by_dtype!(@expand $dtype, [$($class)*], [
            $($done)* F16 plimsoll_tensor::f16, BF16 plimsoll_tensor::bf16,
        ], $T => $body)
    };
    (@expand $dtype:expr, [float $($class:ident)*], [$($done:tt)*], $T:ident => $body:expr) => {
        by_dtype!(@expand $dtype, [$($class)*], [$($done)* F32 f32, F64 f64,], $T => $body)
    };
    (@expand $dtype:expr, [complex $($class:ident)*], [$($done:tt)*], $T:ident => $body:expr) => {
        by_dtype!(@expand $dtype, [$($class)*], [
            $($done)* C64 plimsoll_tensor::Complex32, C128 plimsoll_tensor::Complex64,
        ], $T => $body)
    };
    (@expand $dtype:expr, [any], [], $T:ident => $body:expr) => {
        by_dtype!($dtype, [bool integer half float complex], $T => $body)
    };
    (@expand $dtype:expr, [], [$($variant:ident $rust:ty,)*], $T:ident => $body:expr) => {
        match $dtype {
            $(plimsoll_tensor::DType::$variant => {
                type $T = $rust;
                $body
            })*
            other => unreachable!("the op was verified, so it has no {other}"),
        }
    };
}
pub(super) use by_dtype;

/// Any element's exact value. Once inlined, a conversion through it is a direct one.
#[derive(Clone, Copy)]
pub(super) enum Exact {
    Signed(i64),
    Unsigned(u64),
    Single(f32),
    Double(f64),
    Complex(f64, f64),
}

pub(super) trait Number: Element + Default {
    fn exact(self) -> Exact;
    fn nearest(value: Exact) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// The larger. NaN wins, and +0 is above -0.
    fn larger(self, other: Self) -> Self;
    fn smaller(self, other: Self) -> Self;

    /// StableHLO's `convert`.
    #[inline]
    fn to<T: Number>(self) -> T {
        T::nearest(self.exact())
    }
}

impl Number for Bool {
    #[inline]
    fn exact(self) -> Exact {
        Exact::Signed(bool::from(self).into())
    }

    #[inline]
    fn nearest(value: Exact) -> Self {
        Self::from(match value {
            Exact::Signed(x) => x != 0,
            Exact::Unsigned(x) => x != 0,
            Exact::Single(x) => x != 0.0,
            Exact::Double(x) | Exact::Complex(x, _) => x != 0.0,
        })
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        (bool::from(self) | bool::from(other)).into()
    }

    #[inline]
    fn times(self, other: Self) -> Self {
        (bool::from(self) & bool::from(other)).into()
    }

    #[inline]
    fn larger(self, other: Self) -> Self {
        self.plus(other)
    }

    #[inline]
    fn smaller(self, other: Self) -> Self {
        self.times(other)
    }
}

/// Rust's `as` wraps between integers, saturates from floats and rounds to even, as we want.
macro_rules! primitive_conversions {
    ($variant:ident) => {
        #[inline]
        fn exact(self) -> Exact {
            Exact::$variant(self as _)
        }

        #[inline]
        fn nearest(value: Exact) -> Self {
            match value {
                Exact::Signed(x) => x as _,
                Exact::Unsigned(x) => x as _,
                Exact::Single(x) => x as _,
                Exact::Double(x) | Exact::Complex(x, _) => x as _,
            }
        }
    };
}

macro_rules! arithmetic {
    (|$a:ident, $b:ident| $($name:ident: $body:expr,)*) => {$(
        #[inline]
        fn $name(self, $b: Self) -> Self {
            let $a = self;
            $body
        }
    )*};
}

macro_rules! integers {
    ($($rust:ty: $variant:ident),*) => {$(
        impl Number for $rust {
            primitive_conversions!($variant);
            arithmetic! { |a, b|
                plus: a.wrapping_add(b),
                times: a.wrapping_mul(b),
                larger: a.max(b),
                smaller: a.min(b),
            }
        }
    )*};
}

integers! {
    i8: Signed, i16: Signed, i32: Signed, i64: Signed,
    u8: Signed, u16: Signed, u32: Signed, u64: Unsigned
}

macro_rules! floats {
    ($($rust:ty: $variant:ident),*) => {$(
        impl Number for $rust {
            primitive_conversions!($variant);
            // Each order of choosing gives its second operand on a tie or a NaN, so the two
            // differ only then. Joining their bits has no branch, and vectorises.
            arithmetic! { |a, b|
                plus: a + b,
                times: a * b,
                larger: -(-a).smaller(-b),
                smaller: {
                    let (first, second) = (if a < b { a } else { b }, if b < a { b } else { a });
                    let joined = Self::from_bits(first.to_bits() | second.to_bits());
                    if joined.is_nan() { a + b } else { joined }
                },
            }
        }
    )*};
}

floats!(f32: Single, f64: Double);

macro_rules! halves {
    ($($rust:ty),*) => {$(
        impl Number for $rust {
            #[inline]
            fn exact(self) -> Exact {
                Exact::Single(self.to_f32())
            }

            #[inline]
            fn nearest(value: Exact) -> Self {
                Self::from_f32(match value {
                    Exact::Signed(x) => round_to_odd(x.unsigned_abs()).copysign(x as f32),
                    Exact::Unsigned(x) => round_to_odd(x),
                    Exact::Single(x) => x,
                    Exact::Double(x) | Exact::Complex(x, _) => {
                        return Self::from_bits(Self::DTYPE.float_bits(x) as u16);
                    }
                })
            }

            arithmetic! { |a, b|
                plus: (a.to_f32() + b.to_f32()).to(),
                times: (a.to_f32() * b.to_f32()).to(),
                larger: a.to_f32().larger(b.to_f32()).to(),
                smaller: a.to_f32().smaller(b.to_f32()).to(),
            }
        }
    )*};
}

halves!(f16, bf16);

/// The neighbour of `value` with an odd last bit, unless `value` is an `f32`. Rounding that again
/// to a half gives what rounding once would have.
#[inline]
fn round_to_odd(value: u64) -> f32 {
    let dropped = (u64::BITS - value.leading_zeros()).saturating_sub(f32::MANTISSA_DIGITS);
    let sticky = u64::from(value.trailing_zeros() < dropped);
    ((value >> dropped | sticky) << dropped) as f32
}

macro_rules! complexes {
    ($($rust:ty),*) => {$(
        impl Number for $rust {
            #[inline]
            fn exact(self) -> Exact {
                Exact::Complex(self.re.into(), self.im.into())
            }

            #[inline]
            fn nearest(value: Exact) -> Self {
                match value {
                    Exact::Complex(re, im) => Self::new(re as _, im as _),
                    real => Self::new(Number::nearest(real), 0.0),
                }
            }

            arithmetic! { |a, b|
                plus: a + b,
                times: a * b,
                larger: if a.is_nan() || (a.re, a.im) >= (b.re, b.im) && !b.is_nan() { a } else { b },
                smaller: if a.is_nan() || (a.re, a.im) <= (b.re, b.im) && !b.is_nan() { a } else { b },
            }
        }
    )*};
}

complexes!(Complex32, Complex64);
