//! The micro-kernel in `i32`, whose sums wrap around. Integer products are rare, so it has one
//! width of tile on every CPU, which keeps the build short.

use std::num::Wrapping;

use super::micro::{MR, MicroKernel, MicroTile, Summand};
use crate::isa::{Compiled, Isa, Target, Vector};

pub(super) const LANES: usize = 8;
pub(super) const VECTORS: usize = 2;

type Integer = Wrapping<i32>;

/// The compiler keeps it in one register of AVX2, or in two of 128 bits.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Integers([Integer; LANES]);

impl Summand for Integer {
    type Vector<S: Target> = Integers;

    fn micro(isa: Isa, rows: usize, _: usize) -> Compiled<MicroTile<Self>> {
        match rows {
            1 => isa.compile_256::<MicroKernel<Self, 1, VECTORS>>(),
            2 => isa.compile_256::<MicroKernel<Self, 2, VECTORS>>(),
            3 => isa.compile_256::<MicroKernel<Self, 3, VECTORS>>(),
            4 => isa.compile_256::<MicroKernel<Self, 4, VECTORS>>(),
            5 => isa.compile_256::<MicroKernel<Self, 5, VECTORS>>(),
            _ => isa.compile_256::<MicroKernel<Self, MR, VECTORS>>(),
        }
    }
}

#[allow(clippy::needless_range_loop, reason = "these loops become single instructions")]
impl Vector<Integer> for Integers {
    #[inline(always)]
    unsafe fn splat(x: Integer) -> Self {
        Self([x; LANES])
    }

    #[inline(always)]
    unsafe fn add(mut self, other: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane];
        }
        self
    }

    #[inline(always)]
    unsafe fn add_product(mut self, a: Self, b: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] += a.0[lane] * b.0[lane];
        }
        self
    }
}
