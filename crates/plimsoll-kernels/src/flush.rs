//! How kernels follow the thread's treatment of subnormal numbers.
//!
//! The executor sets the CPU to flush them to zero, or to keep them. Arithmetic, comparisons and
//! conversions between `f32` and `f64` obey by themselves. Three sorts of code do not:
//!
//! - **Library functions** look at a number's bits. Told of a subnormal one, they scale it up by a
//!   multiplication, which now gives zero, and go on to nonsense: `cbrtf(3e-39)` is `-5.6e-16`. So
//!   their operands, and their results, are multiplied by one first.
//! - **Ops that pick an operand,** such as `maximum`, flush it or not by which instruction the
//!   compiler chose. Their results are multiplied by one too.
//! - **Orders on bits,** as in sorting, ask [`zero_below`] which magnitudes tie with zero.
//!
//! Ops that only move or mask bits keep a subnormal in either mode, as they do in XLA: copies,
//! `select`, `negate`, `abs`, `reduce_precision`, the total order, and conversions between `bf16`
//! and `f32`. The subnormals of `f16` are normal numbers in `f32`, so they are never flushed.

use std::hint::black_box;

use plimsoll_tensor::{DType, Kind};

/// The number one, where the compiler cannot see it. It would remove a multiplication by 1.0.
#[derive(Clone, Copy)]
pub(crate) struct Flush {
    pub(crate) single: f32,
    pub(crate) double: f64,
}

impl Flush {
    /// Call it outside of a loop that should be vectorised.
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { single: black_box(1.0), double: black_box(1.0) }
    }
}

/// The bits of the least magnitude that this thread does not take for zero in `dtype`.
pub(crate) fn zero_below(dtype: DType) -> u64 {
    let (Kind::Float(stored), Kind::Float(computed)) = (dtype.kind(), dtype.compute_type().kind())
    else {
        return 1;
    };
    let is_flushing = black_box(f32::MIN_POSITIVE) * black_box(0.5) == 0.0;
    let shares_subnormals = stored.exponent_bits == computed.exponent_bits;
    if is_flushing && shares_subnormals { 1 << stored.mantissa_bits } else { 1 }
}
