//! The types in which sums are kept.
//!
//! Adding `n` terms one after another can lose `n` rounding errors, and stalls once the sum is too
//! large to notice a term: in `bf16`, 256 + 1 is 256. So a long sum is kept in a wider type than
//! its terms, and where there is none, as a [`Compensated`] pair.

use get_size2::GetSize;
use plimsoll_tensor::{Complex64, DType, Result, Tag};

use crate::bytes::view_mut;
use crate::convert::convert;
use crate::dense::call::{Meter, pieces};
use crate::number::{Exact, Number};

/// Sums of up to this many terms run in index order and in their own type, so that they have the
/// bits that StableHLO's interpreter gives. Their error is at worst that of 64 roundings.
pub(crate) const SHORT_SUM: usize = 128;

/// An `f32` has 13 bits more than an `f16`, so up to 2¹¹ of its roundings stay out of sight.
const SHORT_SUM_OF_HALVES: usize = 2048;

/// The type of a running sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, GetSize)]
pub(crate) struct Accumulator {
    pub(crate) dtype: DType,
    /// Whether it is a [`Compensated`] pair of `dtype`.
    pub(crate) is_compensated: bool,
}

impl Accumulator {
    pub(crate) fn plain(dtype: DType) -> Self {
        Self { dtype, is_compensated: false }
    }

    /// The one in which to add `terms` elements of `dtype`.
    pub(crate) fn for_sum(dtype: DType, terms: usize) -> Self {
        use Tag::*;
        match dtype.tag() {
            F16 | BF16 if terms > SHORT_SUM_OF_HALVES => Self::plain(DType::F64),
            _ if terms <= SHORT_SUM => Self::plain(dtype.compute_type()),
            F32 => Self::plain(DType::F64),
            C64 => Self::plain(DType::C128),
            F64 | C128 => Self { dtype, is_compensated: true },
            F16 | BF16 | Bool | I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 | Code => {
                Self::plain(dtype.compute_type())
            }
        }
    }

    pub(crate) fn width(self) -> usize {
        self.dtype.width() << usize::from(self.is_compensated)
    }

    /// Sets each of `sums` to `initial`, which is one element of `dtype`.
    pub(crate) fn start(
        self,
        sums: &mut [u8],
        (dtype, initial): (DType, &[u8]),
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        // A compensated pair is its sum followed by an error of zero.
        let mut first = [0_u128; 2];
        let first = bytemuck::bytes_of_mut(&mut first);
        convert(dtype, initial, self.dtype, &mut first[..self.dtype.width()]);
        meter.fill(sums, &first[..self.width()])
    }

    /// Rounds `sums`, which it may overwrite, into elements of `dtype`.
    pub(crate) fn finish(
        self,
        sums: &mut [u8],
        (dtype, output): (DType, &mut [u8]),
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        if self.is_compensated {
            // Each pair's value moves to the front. A complex pair is re, im, re's error, im's.
            let (numbers, parts) = (view_mut::<f64>(sums), self.dtype.width() / size_of::<f64>());
            for range in pieces(numbers.len() / 2) {
                meter.spend(range.len())?;
                for to in range {
                    let from = 2 * to - (to & (parts - 1));
                    numbers[to] = corrected(numbers[from], numbers[from + parts]);
                }
            }
        }
        meter.convert((self.dtype, sums), (dtype, output))
    }
}

/// A sum, and the rounding errors that it has made so far: together, about twice the precision.
///
/// This is Knuth's TwoSum. For `1e16 + 1`, the sum is `1e16` and the error is 1.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Compensated<T>([T; 2]);

/// An infinite sum leaves an error of NaN, and an error of +0 must not turn a sum of -0 into +0.
#[inline]
fn corrected(sum: f64, error: f64) -> f64 {
    if error != 0.0 && error.is_finite() { sum + error } else { sum }
}

macro_rules! compensated {
    ($($rust:ty: |$sum:ident, $error:ident| $value:expr;)*) => {$(
        impl Compensated<$rust> {
            #[inline]
            pub(crate) fn value(self) -> $rust {
                let [$sum, $error] = self.0;
                $value
            }
        }

        impl Number for Compensated<$rust> {
            #[inline]
            fn exact(self) -> Exact {
                self.value().exact()
            }

            #[inline]
            fn nearest(value: Exact) -> Self {
                Self([Number::nearest(value), Default::default()])
            }

            #[inline]
            fn plus(self, other: Self) -> Self {
                let ([a, a_error], [b, b_error]) = (self.0, other.0);
                let sum = a + b;
                let of_b = sum - a;
                Self([sum, a_error + (b_error + ((a - (sum - of_b)) + (b - of_b)))])
            }

            #[inline]
            fn times(self, other: Self) -> Self {
                (self.value() * other.value()).to()
            }

            fn larger(self, other: Self) -> Self {
                self.value().larger(other.value()).to()
            }

            fn smaller(self, other: Self) -> Self {
                self.value().smaller(other.value()).to()
            }
        }
    )*};
}

compensated! {
    f64: |sum, error| corrected(sum, error);
    Complex64: |sum, error| {
        Complex64::new(corrected(sum.re, error.re), corrected(sum.im, error.im))
    };
}
