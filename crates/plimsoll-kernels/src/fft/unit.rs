//! The arithmetic of a row of lanes.
//!
//! Left to itself, the compiler vectorises a butterfly well in one build and a lane at a time in the
//! next, at a third of the speed. So on x86-64 the instructions are spelled out.
#![allow(unsafe_code)]

use std::array::from_fn;
use std::ops::{Add, Mul, Neg, Sub};

use crate::number::Number;

/// `f32` or `f64`.
pub(super) trait Real:
    Number + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// `self * factor + addend`, rounded once.
    fn fused(self, factor: Self, addend: Self) -> Self;
}

macro_rules! reals {
    ($($real:ty),*) => {$(
        impl Real for $real {
            #[inline(always)]
            fn fused(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }
        }
    )*};
}

reals!(f32, f64);

/// A way to compute on `L` numbers at once.
pub(super) trait Unit<T, const L: usize>: Copy {
    fn add(self, a: [T; L], b: [T; L]) -> [T; L];
    fn sub(self, a: [T; L], b: [T; L]) -> [T; L];
    fn mul(self, a: [T; L], b: [T; L]) -> [T; L];
    fn neg(self, a: [T; L]) -> [T; L];
    /// `a * b + c`, rounded once if the CPU has an instruction for that.
    fn mul_add(self, a: [T; L], b: [T; L], c: [T; L]) -> [T; L];
    /// The numbers at even places, and those at odd ones.
    fn unzip(self, numbers: [[T; L]; 2]) -> [[T; L]; 2];
    fn zip(self, parts: [[T; L]; 2]) -> [[T; L]; 2];
}

/// Loops over the lanes.
#[derive(Clone, Copy)]
pub(super) struct Plain {
    pub(super) has_fma: bool,
}

impl<T: Real, const L: usize> Unit<T, L> for Plain {
    #[inline(always)]
    fn add(self, a: [T; L], b: [T; L]) -> [T; L] {
        from_fn(|lane| a[lane] + b[lane])
    }

    #[inline(always)]
    fn sub(self, a: [T; L], b: [T; L]) -> [T; L] {
        from_fn(|lane| a[lane] - b[lane])
    }

    #[inline(always)]
    fn mul(self, a: [T; L], b: [T; L]) -> [T; L] {
        from_fn(|lane| a[lane] * b[lane])
    }

    #[inline(always)]
    fn neg(self, a: [T; L]) -> [T; L] {
        from_fn(|lane| -a[lane])
    }

    #[inline(always)]
    fn mul_add(self, a: [T; L], b: [T; L], c: [T; L]) -> [T; L] {
        match self.has_fma {
            true => from_fn(|lane| a[lane].fused(b[lane], c[lane])),
            false => self.add(self.mul(a, b), c),
        }
    }

    #[inline(always)]
    fn unzip(self, numbers: [[T; L]; 2]) -> [[T; L]; 2] {
        from_fn(|part| from_fn(|lane| numbers.as_flattened()[2 * lane + part]))
    }

    #[inline(always)]
    fn zip(self, parts: [[T; L]; 2]) -> [[T; L]; 2] {
        from_fn(|half| from_fn(|at| parts[(half * L + at) % 2][(half * L + at) / 2]))
    }
}

/// Evaluates `$body` with the best `$unit` that `$isa` has for lanes that fill 256 bits.
macro_rules! with_unit {
    ($isa:expr, |$unit:ident| $body:expr) => {
        $isa.0.vectorize(
            #[inline(always)]
            |has_fma| {
                #[cfg(target_arch = "x86_64")]
                if has_fma {
                    #[allow(unsafe_code)]
                    // SAFETY: on x86-64, `vectorize` says so only of a CPU with AVX2 and FMA.
                    let $unit = unsafe { $crate::fft::unit::avx2::Avx2::new() };
                    return $body;
                }
                let $unit = $crate::fft::unit::Plain { has_fma };
                $body
            },
        )
    };
}
pub(super) use with_unit;

#[cfg(target_arch = "x86_64")]
pub(super) mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Real, Unit};

    /// The proof that the CPU has AVX2 and FMA.
    #[derive(Clone, Copy)]
    pub(in crate::fft) struct Avx2(());

    impl Avx2 {
        /// # Safety
        /// The CPU has them.
        #[inline(always)]
        pub(in crate::fft) unsafe fn new() -> Self {
            Self(())
        }
    }

    /// One instruction, for `f32` or for `f64` as `T` is.
    macro_rules! either {
        ($single:expr, $double:expr; $($operand:expr),*) => {
            // SAFETY: `self` proves that the CPU has it.
            unsafe {
                match const { size_of::<T>() == size_of::<f32>() } {
                    true => cast::<_, [T; L]>($single($(cast($operand)),*)),
                    false => cast::<_, [T; L]>($double($(cast($operand)),*)),
                }
            }
        };
    }

    impl Avx2 {
        /// The instructions that interleave work within each half of a register. Exchanging its
        /// middle quarters makes up for that.
        #[inline(always)]
        fn across<T: Real, const L: usize>(self, a: [T; L]) -> [T; L] {
            either!(_mm256_permute4x64_pd::<0xD8>, _mm256_permute4x64_pd::<0xD8>; a)
        }
    }

    impl<T: Real, const L: usize> Unit<T, L> for Avx2 {
        #[inline(always)]
        fn add(self, a: [T; L], b: [T; L]) -> [T; L] {
            either!(_mm256_add_ps, _mm256_add_pd; a, b)
        }

        #[inline(always)]
        fn sub(self, a: [T; L], b: [T; L]) -> [T; L] {
            either!(_mm256_sub_ps, _mm256_sub_pd; a, b)
        }

        #[inline(always)]
        fn mul(self, a: [T; L], b: [T; L]) -> [T; L] {
            either!(_mm256_mul_ps, _mm256_mul_pd; a, b)
        }

        #[inline(always)]
        fn neg(self, a: [T; L]) -> [T; L] {
            let sign = [-T::default(); L];
            either!(_mm256_xor_ps, _mm256_xor_pd; a, sign)
        }

        #[inline(always)]
        fn mul_add(self, a: [T; L], b: [T; L], c: [T; L]) -> [T; L] {
            either!(_mm256_fmadd_ps, _mm256_fmadd_pd; a, b, c)
        }

        #[inline(always)]
        fn unzip(self, [a, b]: [[T; L]; 2]) -> [[T; L]; 2] {
            let even = either!(_mm256_shuffle_ps::<0x88>, _mm256_unpacklo_pd; a, b);
            let odd = either!(_mm256_shuffle_ps::<0xDD>, _mm256_unpackhi_pd; a, b);
            [self.across(even), self.across(odd)]
        }

        #[inline(always)]
        fn zip(self, [even, odd]: [[T; L]; 2]) -> [[T; L]; 2] {
            let (even, odd) = (self.across(even), self.across(odd));
            let first = either!(_mm256_unpacklo_ps, _mm256_unpacklo_pd; even, odd);
            [first, either!(_mm256_unpackhi_ps, _mm256_unpackhi_pd; even, odd)]
        }
    }
}
