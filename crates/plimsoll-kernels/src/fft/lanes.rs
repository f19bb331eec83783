//! One complex number from each of several lines, laid out so that arithmetic on them vectorises.

use std::ops::{Add, Mul, Sub};

use plimsoll_tensor::Complex64 as Complex;

use crate::dense::call::Scratch;

/// Runs a block with the widest vectors that pay. One lane is one 128-bit vector, which every CPU
/// has.
macro_rules! in_lanes {
    ($isa:expr, $lanes:ident, $body:block) => {
        if const { $lanes == 1 } { $body } else { $crate::isa::vectorized!($isa, $body) }
    };
}
pub(super) use in_lanes;

/// The real parts, then the imaginary ones.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Lanes<const L: usize>([[f64; L]; 2]);

impl<const L: usize> Lanes<L> {
    pub(super) const ZERO: Self = Self([[0.0; L]; 2]);

    /// The scratch that `count` of them take.
    pub(super) fn room(count: usize) -> usize {
        Scratch::room::<Self>(count)
    }

    #[inline(always)]
    pub(super) fn from_fn(number: impl Fn(usize) -> Complex) -> Self {
        let mut lanes = Self::ZERO;
        for lane in 0..L {
            Complex { re: lanes.0[0][lane], im: lanes.0[1][lane] } = number(lane);
        }
        lanes
    }

    /// Multiplies the real and the imaginary parts by a factor each.
    #[inline(always)]
    pub(super) fn scaled(self, [re, im]: [f64; 2]) -> Self {
        Self::from_fn(|i| Complex::new(self.0[0][i] * re, self.0[1][i] * im))
    }

    #[inline(always)]
    pub(super) fn lane(&self, index: usize) -> Complex {
        Complex::new(self.0[0][index], self.0[1][index])
    }

    #[inline(always)]
    pub(super) fn conj(self) -> Self {
        Self::from_fn(|i| self.lane(i).conj())
    }

    /// `self * factor + addend`, rounded once if the CPU has an instruction for that.
    #[inline(always)]
    pub(super) fn mul_add(mut self, factor: f64, addend: Self, has_fma: bool) -> Self {
        for (part, addend) in self.0.as_flattened_mut().iter_mut().zip(addend.0.as_flattened()) {
            *part = if has_fma { part.mul_add(factor, *addend) } else { *part * factor + addend };
        }
        self
    }

    /// `i z`.
    #[inline(always)]
    pub(super) fn turned(self) -> Self {
        Self([self.conj().0[1], self.0[0]])
    }

    #[inline(always)]
    pub(super) fn real(self) -> Self {
        Self([self.0[0], [0.0; L]])
    }
}

impl<const L: usize> Add for Lanes<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let mut sum = self;
        for lane in 0..L {
            sum.0[0][lane] += other.0[0][lane];
            sum.0[1][lane] += other.0[1][lane];
        }
        sum
    }
}

impl<const L: usize> Sub for Lanes<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let mut difference = self;
        for lane in 0..L {
            difference.0[0][lane] -= other.0[0][lane];
            difference.0[1][lane] -= other.0[1][lane];
        }
        difference
    }
}

impl<const L: usize, F: Copy> Mul<F> for Lanes<L>
where
    Complex: Mul<F, Output = Complex>,
{
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        Self::from_fn(|i| self.lane(i) * factor)
    }
}
