//! The floating-point mode of a thread: whether it flushes subnormal numbers to zero.
//!
//! The mode is a control register of the CPU, MXCSR on x86-64 and FPCR on Arm, so flushing costs
//! nothing in a kernel. It is set for the length of one closure and then put back. Other
//! architectures have no mode that we can set, and keep their subnormals.
#![allow(unsafe_code)]

use std::fmt;

/// What arithmetic does with subnormal numbers: those between zero and about 1.2e-38 in `f32` and
/// `bf16`, or 2.2e-308 in `f64`. `f16` is computed in `f32`, where none of its values is subnormal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subnormals {
    /// They count as zero, in operands and in results, as they do in JAX on a CPU.
    #[default]
    Flush,
    /// They are kept, as IEEE 754 says. On some CPUs each costs a hundred cycles or more.
    Keep,
}

impl Subnormals {
    /// Calls `work` with this treatment of subnormals, and with rounding to nearest.
    #[doc(hidden)]
    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        let flush = if self == Self::Flush { register::FLUSH } else { 0 };
        FloatMode(register::IEEE | flush).during(work)
    }
}

impl fmt::Display for Subnormals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Flush => "flush",
            Self::Keep => "keep",
        })
    }
}

/// A value of the control register, which some thread has had or [`Subnormals`] has chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatMode(register::Bits);

impl FloatMode {
    /// The mode of this thread.
    #[inline]
    pub fn current() -> Self {
        Self(register::read())
    }

    /// Calls `work` in this mode. The thread gets its own mode back even if `work` panics.
    #[inline]
    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(FloatMode);
        impl Drop for Restore {
            fn drop(&mut self) {
                register::write(self.0.0);
            }
        }

        // The compiler does not know that arithmetic depends on the register, and would be free
        // to move it across a write. It does not move it out of a call.
        #[inline(never)]
        fn call<T>(work: impl FnOnce() -> T) -> T {
            std::hint::black_box(std::hint::black_box(work)())
        }

        let _restore = Restore(Self::current());
        register::write(self.0);
        call(work)
    }
}

// Why the writes below are sound enough to offer from safe code. Rust assumes the default mode,
// in that it may fold arithmetic on constants as IEEE 754 would, and its documentation therefore
// calls any other mode undefined. What can follow in practice is that one expression keeps a
// subnormal and another flushes it. No address, length or index in plimsoll depends on such a
// difference without a bounds check. The user's own code never runs in our mode: the executor
// goes back to the caller's for a custom call.
#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub(super) type Bits = u32;
    /// Round to nearest, with every exception masked.
    pub(super) const IEEE: Bits = 0x1F80;
    /// "Flush to zero" for results, and "denormals are zero" for operands.
    pub(super) const FLUSH: Bits = 1 << 15 | 1 << 6;

    #[inline]
    pub(super) fn read() -> Bits {
        let mut bits = 0;
        // SAFETY: it stores four bytes to `bits`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub(super) fn write(bits: Bits) {
        // SAFETY: it loads four bytes from `bits`, which has no reserved bit set. See above.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub(super) type Bits = u64;
    /// Round to nearest, with no trap.
    pub(super) const IEEE: Bits = 0;
    /// "Flush to zero", which covers operands and results.
    pub(super) const FLUSH: Bits = 1 << 24;

    #[inline]
    pub(super) fn read() -> Bits {
        let bits;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub(super) fn write(bits: Bits) {
        // SAFETY: `bits` has no reserved bit set. See above.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub(super) type Bits = u8;
    pub(super) const IEEE: Bits = 0;
    pub(super) const FLUSH: Bits = 0;

    pub(super) fn read() -> Bits {
        IEEE
    }

    pub(super) fn write(_: Bits) {}
}
