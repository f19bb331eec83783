//! The instruction set that kernels are prepared for. [`plimsoll_sync::simd`] does the dispatching.
#![allow(unsafe_code)]

use get_size2::GetSize;
use plimsoll_sync::simd::InstructionSet;
pub(crate) use plimsoll_sync::simd::{SimdFunction, Target, Vector};
use plimsoll_tensor::{Error, Result};

/// The bytes of a cache line.
pub(crate) const CACHE_LINE: usize = 64;

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Isa(pub(crate) InstructionSet);

impl GetSize for Isa {}

impl Isa {
    /// Those that this CPU has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        InstructionSet::available().map(Self)
    }

    /// The one that the variable `PLIMSOLL_SIMD` names, or else the fastest.
    pub fn detect() -> Result<Self> {
        InstructionSet::detect().map(Self).map_err(Error::unsupported)
    }

    /// `avx512`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// `F`, as compiled for this instruction set.
    pub(crate) fn compile<F: SimdFunction>(self) -> Compiled<F::Input> {
        Compiled(self.0.compile::<F>())
    }

    /// `F` with vectors of at most 256 bits, for code that gains nothing from wider ones.
    pub(crate) fn compile_256<F: SimdFunction>(self) -> Compiled<F::Input> {
        Compiled(self.0.compile_256::<F>().unwrap_or_else(InstructionSet::compile_portable::<F>))
    }
}

/// A [`SimdFunction`] for an instruction set that this CPU has.
#[derive(Debug)]
pub(crate) struct Compiled<Input>(pub(crate) unsafe fn(&Input));

impl<Input> Compiled<Input> {
    /// # Safety
    /// The input's pointers must be good for all that its type describes.
    #[inline]
    pub(crate) unsafe fn run(&self, input: &Input) {
        // SAFETY: an `Isa` chose the function, and the caller vouches for the input.
        unsafe { (self.0)(input) }
    }
}

impl<Input> GetSize for Compiled<Input> {}

/// Compiles a safe block for the baseline and for 256-bit vectors, and runs the one that `$isa`
/// allows. The compiler fuses no product with a sum, so both give the same bits.
macro_rules! vectorized {
    ($isa:expr, $body:block) => {
        $isa.0.vectorize(
            #[inline(always)]
            |_| $body,
        )
    };
}
pub(crate) use vectorized;

/// Stops the compiler from vectorising the loop that calls it, and makes no instruction.
///
/// A loop whose body is already a vector would be vectorised again across its turns, with gathers
/// and scatters. That is ten times the code, and no faster. Likewise a loop over any strides would
/// get a second copy for strides of one, which its kernel may already have.
#[inline(always)]
pub(crate) fn keep_as_written() {
    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
}

/// Hints that `address` will be read soon. Any address will do.
#[inline(always)]
pub(crate) fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
