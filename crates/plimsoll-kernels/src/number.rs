//! The arithmetic that every element type has, and conversion between any two.

use bytemuck::Pod;
use plimsoll_tensor::{Bool, Complex32, Complex64, Element, bf16, f16};

use crate::flush::Flush;
use crate::math::{round_to_bf16, round_to_f16, widen_bf16, widen_f16};

/// Evaluates `$body` with `$T` as the Rust type of `$dtype`, which must be in one of the classes:
///
/// ```text
/// by_dtype!(dtype, [float complex], T => solve::<T>(matrix))
/// ```
///
/// The match is exhaustive, so a new element type must be given its class and its Rust type here.
macro_rules! by_dtype {
    ($dtype:expr, [$($class:ident)*], $T:ident => $body:expr) => {{
        use plimsoll_tensor::{self as tensor, Tag};
        match $dtype.tag() {
            Tag::Bool => by_dtype!(@bool [$($class)*] tensor::Bool, $T => $body),
            Tag::I8 => by_dtype!(@integer [$($class)*] i8, $T => $body),
            Tag::I16 => by_dtype!(@integer [$($class)*] i16, $T => $body),
            Tag::I32 => by_dtype!(@integer [$($class)*] i32, $T => $body),
            Tag::I64 => by_dtype!(@integer [$($class)*] i64, $T => $body),
            Tag::U8 => by_dtype!(@integer [$($class)*] u8, $T => $body),
            Tag::U16 => by_dtype!(@integer [$($class)*] u16, $T => $body),
            Tag::U32 => by_dtype!(@integer [$($class)*] u32, $T => $body),
            Tag::U64 => by_dtype!(@integer [$($class)*] u64, $T => $body),
            Tag::F16 => by_dtype!(@half [$($class)*] tensor::f16, $T => $body),
            Tag::BF16 => by_dtype!(@half [$($class)*] tensor::bf16, $T => $body),
            Tag::F32 => by_dtype!(@float [$($class)*] f32, $T => $body),
            Tag::F64 => by_dtype!(@float [$($class)*] f64, $T => $body),
            Tag::C64 => by_dtype!(@complex [$($class)*] tensor::Complex32, $T => $body),
            Tag::C128 => by_dtype!(@complex [$($class)*] tensor::Complex64, $T => $body),
            Tag::Code => unreachable!("the op was verified, so it has no storage-only type"),
        }
    }};
    // One arm: look for the type's class in the list.
    (@bool [bool $($rest:ident)*] $($arm:tt)*) => { by_dtype!(@found $($arm)*) };
    (@integer [integer $($rest:ident)*] $($arm:tt)*) => { by_dtype!(@found $($arm)*) };
    (@half [half $($rest:ident)*] $($arm:tt)*) => { by_dtype!(@found $($arm)*) };
    (@float [float $($rest:ident)*] $($arm:tt)*) => { by_dtype!(@found $($arm)*) };
    (@complex [complex $($rest:ident)*] $($arm:tt)*) => { by_dtype!(@found $($arm)*) };
    (@$class:ident [$other:ident $($rest:ident)*] $($arm:tt)*) => {
        by_dtype!(@$class [$($rest)*] $($arm)*)
    };
    (@$class:ident [] $rust:ty, $($arm:tt)*) => { $crate::number::excluded::<$rust>() };
    (@found $rust:ty, $T:ident => $body:expr) => {{
        type $T = $rust;
        $body
    }};
}
pub(crate) use by_dtype;

#[cold]
pub(crate) fn excluded<T: Element>() -> ! {
    unreachable!("the op was verified, so it has no {}", T::DTYPE)
}

/// Any element's exact value. Once inlined, a conversion through it is a direct one.
#[derive(Clone, Copy)]
pub(crate) enum Exact {
    Signed(i64),
    Unsigned(u64),
    Single(f32),
    Double(f64),
    Complex(f64, f64),
}

pub(crate) trait Number: Pod + Default + Send + Sync {
    /// Whether programs use it enough to repay compiling vector loops for it, beside the scalar
    /// ones.
    const IS_COMMON: bool = false;

    fn exact(self) -> Exact;
    fn nearest(value: Exact) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// The larger. NaN wins, and +0 is above -0.
    fn larger(self, other: Self) -> Self;
    fn smaller(self, other: Self) -> Self;

    /// Zero in place of a subnormal number, if this thread flushes them.
    #[inline(always)]
    fn flushed(self, _: Flush) -> Self {
        self
    }

    /// StableHLO's `convert`.
    #[inline]
    fn to<T: Number>(self) -> T {
        T::nearest(self.exact())
    }
}

impl Number for Bool {
    const IS_COMMON: bool = true;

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
        #[inline(always)]
        fn $name(self, $b: Self) -> Self {
            let $a = self;
            $body
        }
    )*};
}

macro_rules! integers {
    ($($rust:ty: $variant:ident),*) => {$(
        impl Number for $rust {
            const IS_COMMON: bool = size_of::<Self>() >= 4;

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
    ($($rust:ty: $variant:ident, $one:ident;)*) => {$(
        impl Number for $rust {
            const IS_COMMON: bool = true;

            primitive_conversions!($variant);
            // Each order of choosing gives its second operand on a tie or a NaN, so the two differ
            // only then. Joining their bits orders the zeros with no branch, and so vectorises.
            arithmetic! { |a, b|
                plus: a + b,
                times: a * b,
                larger: {
                    let (first, second) = (if a > b { a } else { b }, if b > a { b } else { a });
                    let ordered = Self::from_bits(first.to_bits() & second.to_bits());
                    std::hint::select_unpredictable(a.is_nan() | b.is_nan(), a + b, ordered)
                },
                smaller: {
                    let (first, second) = (if a < b { a } else { b }, if b < a { b } else { a });
                    let ordered = Self::from_bits(first.to_bits() | second.to_bits());
                    std::hint::select_unpredictable(a.is_nan() | b.is_nan(), a + b, ordered)
                },
            }

            #[inline(always)]
            fn flushed(self, flush: Flush) -> Self {
                self * flush.$one
            }
        }
    )*};
}

floats! {
    f32: Single, single;
    f64: Double, double;
}

macro_rules! halves {
    ($($rust:ty: $widen:ident, $round:ident;)*) => {$(
        impl Number for $rust {
            #[inline]
            fn exact(self) -> Exact {
                Exact::Single($widen(self.to_bits()))
            }

            #[inline]
            fn nearest(value: Exact) -> Self {
                Self::from_bits($round(match value {
                    Exact::Signed(x) => round_to_odd(x.unsigned_abs()).copysign(x as f32),
                    Exact::Unsigned(x) => round_to_odd(x),
                    Exact::Single(x) => x,
                    Exact::Double(x) | Exact::Complex(x, _) => {
                        return Self::from_bits(Self::DTYPE.float_bits(x) as u16);
                    }
                }))
            }

            arithmetic! { |a, b|
                plus: (a.to::<f32>() + b.to::<f32>()).to(),
                times: (a.to::<f32>() * b.to::<f32>()).to(),
                larger: a.to::<f32>().larger(b.to()).to(),
                smaller: a.to::<f32>().smaller(b.to()).to(),
            }

            #[inline]
            fn flushed(self, flush: Flush) -> Self {
                self.to::<f32>().flushed(flush).to()
            }
        }
    )*};
}

halves! {
    f16: widen_f16, round_to_f16;
    bf16: widen_bf16, round_to_bf16;
}

/// The neighbour of `value` with an odd last bit, unless `value` is an `f32`. Rounding that again
/// to a half gives what rounding once would have: the odd bit keeps a near tie from becoming a tie.
#[inline(never)]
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

            #[inline]
            fn flushed(self, flush: Flush) -> Self {
                Self::new(self.re.flushed(flush), self.im.flushed(flush))
            }
        }
    )*};
}

complexes!(Complex32, Complex64);
