//! The one SIMD dispatcher: which vector instructions to use, and how code is compiled for them.
//!
//! A build targets the baseline CPU of its architecture, so wider instructions may appear only in
//! functions marked `#[target_feature]`, which may be called only once the CPU is known to have
//! them. An [`InstructionSet`] is the proof of that. Generic code is inlined into one such function
//! for each set, where the compiler vectorises it. This is why that code, and all that it calls,
//! must be `#[inline(always)]`: what stays out of line gets only the baseline instructions.
//!
//! Every copy costs compile time, so there are several ways in, from the most copies to the fewest:
//!
//! | Method | AVX-512 | AVX2, NEON | Portable | For |
//! |---|---|---|---|---|
//! | [`compile`](InstructionSet::compile) | own copy | own copy | own copy | products, and the commonest functions |
//! | [`compile_vector`](InstructionSet::compile_vector) | own copy | own copy | none | hot loops that have a fallback |
//! | [`compile_256`](InstructionSet::compile_256) | AVX2's | own copy | none | rarer loops that have one |
//! | [`vectorize`](InstructionSet::vectorize) | AVX2's | own copy | own copy | safe code |
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64 as arch;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64 as arch;

/// A set of vector instructions that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstructionSet(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Level {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

/// Code that is written once and compiled for several instruction sets.
pub trait SimdFunction {
    /// What it works on, which is usually a few raw pointers and sizes.
    type Input;

    /// Must be `#[inline(always)]`, as must what it calls.
    ///
    /// # Safety
    /// The CPU must have `S`, and the input's pointers must be good for all that its type
    /// describes.
    unsafe fn run<S: Target>(input: &Self::Input);
}

/// A [`SimdFunction`] as compiled for an instruction set that this CPU has. The caller still
/// answers for the input's pointers.
pub type Entry<F> = unsafe fn(&<F as SimdFunction>::Input);

impl InstructionSet {
    /// What every CPU has.
    pub const PORTABLE: Self = Self(Level::Portable);

    /// Those that this CPU has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = [
            #[cfg(target_arch = "x86_64")]
            Avx512::is_available().then_some(Level::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::is_available().then_some(Level::Avx2),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("neon").then_some(Level::Neon),
            Some(Level::Portable),
        ];
        levels.into_iter().flatten().map(Self)
    }

    /// The one that the variable `PLIMSOLL_SIMD` names, or else the fastest.
    ///
    /// # Errors
    /// With a message for the user, if it names one that this CPU does not have.
    pub fn detect() -> Result<Self, String> {
        let wanted = std::env::var_os("PLIMSOLL_SIMD").unwrap_or_default();
        Self::available().find(|set| wanted.is_empty() || wanted == set.name()).ok_or_else(|| {
            let names = Self::available().map(Self::name).collect::<Vec<_>>().join(", ");
            format!("PLIMSOLL_SIMD is {wanted:?}, but this CPU has {names}")
        })
    }

    /// `avx512`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// The size of a [`Target`]'s vectors.
    pub fn vector_bytes(self) -> usize {
        self.facts().1
    }

    /// How many vector registers there are.
    pub fn registers(self) -> usize {
        self.facts().2
    }

    fn facts(self) -> (&'static str, usize, usize) {
        fn of<S: Target>(name: &'static str) -> (&'static str, usize, usize) {
            (name, size_of::<S::F32s>(), S::REGISTERS)
        }
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => of::<Avx512>("avx512"),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => of::<Avx2>("avx2"),
            #[cfg(target_arch = "aarch64")]
            Level::Neon => of::<Neon>("neon"),
            Level::Portable => of::<Portable>("portable"),
        }
    }

    /// `F` for exactly this set.
    pub fn compile<F: SimdFunction>(self) -> Entry<F> {
        self.compile_vector::<F>().unwrap_or(F::run::<Portable>)
    }

    /// `F` for the portable set.
    pub fn compile_portable<F: SimdFunction>() -> Entry<F> {
        F::run::<Portable>
    }

    /// `F` for exactly this set, unless it is the portable one.
    pub fn compile_vector<F: SimdFunction>(self) -> Option<Entry<F>> {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Level::Avx512 {
            return Some(Avx512::enter::<F>);
        }
        self.compile_256::<F>()
    }

    /// `F` with vectors of at most 256 bits, unless this set is the portable one.
    pub fn compile_256<F: SimdFunction>(self) -> Option<Entry<F>> {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 | Level::Avx2 => Some(Avx2::enter::<F>),
            #[cfg(target_arch = "aarch64")]
            Level::Neon => Some(F::run::<Neon>),
            Level::Portable => None,
        }
    }

    /// Calls `body` with vectors of at most 256 bits, and tells it whether `mul_add` is one
    /// instruction. Otherwise that is a call to a software FMA, which is some 50 times slower.
    ///
    /// Write the closure in the call, marked `#[inline(always)]`, so that it is only `FnOnce`. Any
    /// other is called through a shim that is not inlined.
    #[inline(always)]
    pub fn vectorize<T>(self, body: impl FnOnce(bool) -> T) -> T {
        match self.0 {
            // SAFETY: `available` made this value, and either level includes AVX2's features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 | Level::Avx2 => unsafe { Avx2::call(body) },
            // NEON is the baseline of its architecture, so one copy serves both levels.
            #[cfg(target_arch = "aarch64")]
            Level::Neon | Level::Portable => body(true),
            #[cfg(not(target_arch = "aarch64"))]
            Level::Portable => body(false),
        }
    }
}

/// An instruction set, as a type.
pub trait Target {
    /// Whether a fused multiply-add is one instruction.
    const HAS_FMA: bool;
    /// How many vector registers there are.
    const REGISTERS: usize;
    /// A register of `f32`.
    type F32s: Vector<f32>;
    /// A register of `f64`.
    type F64s: Vector<f64>;

    /// The `f16` from `start` on, widened to fill a register, if one instruction does that.
    ///
    /// # Safety
    /// The CPU must have this set, and that many elements must be readable.
    unsafe fn widen_f16s(start: *const u16) -> Option<Self::F32s>;
}

/// A register of `T`, laid out as an array. These are the few operations that products spell out,
/// since their speed depends on which values stay in registers.
pub trait Vector<T>: Copy {
    /// `x` in every lane.
    ///
    /// # Safety
    /// The CPU must have the [`Target`] that this type belongs to.
    unsafe fn splat(x: T) -> Self;

    /// `self + other`.
    ///
    /// # Safety
    /// As for [`splat`](Self::splat).
    unsafe fn add(self, other: Self) -> Self;

    /// `self + a * b`, rounded once where the target has FMA and twice elsewhere.
    ///
    /// # Safety
    /// As for [`splat`](Self::splat).
    unsafe fn add_product(self, a: Self, b: Self) -> Self;
}

macro_rules! targets {
    ($(
        $(#[$cfg:meta])?
        $name:ident: $has_fma:literal, $registers:literal, $f32s:ty, $f64s:ty $(, $widen:ident)?;
    )*) => {$(
        $(#[$cfg])?
        struct $name;

        $(#[$cfg])?
        impl Target for $name {
            const HAS_FMA: bool = $has_fma;
            const REGISTERS: usize = $registers;
            type F32s = $f32s;
            type F64s = $f64s;

            #[inline(always)]
            unsafe fn widen_f16s(_start: *const u16) -> Option<$f32s> {
                // SAFETY: the caller vouches for the instruction and for the elements.
                None$(.or(Some(unsafe { arch::$widen(std::ptr::read_unaligned(_start.cast())) })))?
            }
        }
    )*};
}

targets! {
    #[cfg(target_arch = "x86_64")] Avx512: true, 32, arch::__m512, arch::__m512d, _mm512_cvtph_ps;
    #[cfg(target_arch = "x86_64")] Avx2: true, 16, arch::__m256, arch::__m256d, _mm256_cvtph_ps;
    #[cfg(target_arch = "aarch64")] Neon: true, 32, arch::float32x4_t, arch::float64x2_t;
    Portable: false, 16, [f32; 4], [f64; 2];
}

/// Detects and enables one list of features, so that the two cannot differ.
#[cfg(target_arch = "x86_64")]
macro_rules! x86_features {
    ($name:ident: $($feature:tt)*) => {
        impl $name {
            fn is_available() -> bool {
                $(std::arch::is_x86_feature_detected!($feature))&&*
            }

            /// # Safety
            /// As for [`SimdFunction::run`].
            $(#[target_feature(enable = $feature)])*
            unsafe fn enter<F: SimdFunction>(input: &F::Input) {
                // SAFETY: the caller's promise is the same.
                unsafe { F::run::<Self>(input) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
x86_features!(Avx2: "avx2" "fma" "f16c" "bmi1" "bmi2" "lzcnt" "popcnt");
#[cfg(target_arch = "x86_64")]
x86_features!(Avx512: "avx2" "fma" "f16c" "bmi1" "bmi2" "lzcnt" "popcnt"
    "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl");

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    #[target_feature(enable = "avx2,fma")]
    fn call<T>(body: impl FnOnce(bool) -> T) -> T {
        body(true)
    }
}

macro_rules! vectors {
    ($($arch:literal $vector:ident of $element:ty:
        $splat:ident, $add:ident, |$sum:ident, $a:ident, $b:ident| $fma:expr;)*) => {$(
        #[cfg(target_arch = $arch)]
        impl Vector<$element> for arch::$vector {
            #[inline(always)]
            unsafe fn splat(x: $element) -> Self {
                // SAFETY: the caller vouches for the instruction.
                unsafe { arch::$splat(x) }
            }

            #[inline(always)]
            unsafe fn add(self, other: Self) -> Self {
                // SAFETY: as above.
                unsafe { arch::$add(self, other) }
            }

            #[inline(always)]
            unsafe fn add_product(self, $a: Self, $b: Self) -> Self {
                let $sum = self;
                // SAFETY: as above.
                unsafe { $fma }
            }
        }
    )*};
}

vectors! {
    "x86_64" __m512 of f32: _mm512_set1_ps, _mm512_add_ps, |c, a, b| arch::_mm512_fmadd_ps(a, b, c);
    "x86_64" __m512d of f64: _mm512_set1_pd, _mm512_add_pd, |c, a, b| arch::_mm512_fmadd_pd(a, b, c);
    "x86_64" __m256 of f32: _mm256_set1_ps, _mm256_add_ps, |c, a, b| arch::_mm256_fmadd_ps(a, b, c);
    "x86_64" __m256d of f64: _mm256_set1_pd, _mm256_add_pd, |c, a, b| arch::_mm256_fmadd_pd(a, b, c);
    "aarch64" float32x4_t of f32: vdupq_n_f32, vaddq_f32, |c, a, b| arch::vfmaq_f32(c, a, b);
    "aarch64" float64x2_t of f64: vdupq_n_f64, vaddq_f64, |c, a, b| arch::vfmaq_f64(c, a, b);
}

/// Sixteen bytes in an array, which the compiler keeps in one of the baseline's vector registers.
macro_rules! portable_vectors {
    ($([$element:ty; $lanes:literal]: $($lane:literal)*;)*) => {$(
        impl Vector<$element> for [$element; $lanes] {
            #[inline(always)]
            unsafe fn splat(x: $element) -> Self {
                [x; $lanes]
            }

            #[inline(always)]
            unsafe fn add(self, other: Self) -> Self {
                [$(self[$lane] + other[$lane]),*]
            }

            #[inline(always)]
            unsafe fn add_product(self, a: Self, b: Self) -> Self {
                [$(self[$lane] + a[$lane] * b[$lane]),*]
            }
        }
    )*};
}

portable_vectors! {
    [f32; 4]: 0 1 2 3;
    [f64; 2]: 0 1;
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// Finds (1 + ε)(1 − ε) − 1, which is −ε² if rounded once and 0 if rounded twice.
    struct Cancellation;

    impl SimdFunction for Cancellation {
        type Input = Cell<f32>;

        #[inline(always)]
        unsafe fn run<S: Target>(found: &Cell<f32>) {
            // SAFETY: the CPU has `S`, and a vector starts with its first lane.
            unsafe {
                let (a, b) =
                    (S::F32s::splat(1.0 + f32::EPSILON), S::F32s::splat(1.0 - f32::EPSILON));
                let sum = S::F32s::splat(-1.0).add_product(a, b);
                found.set((&raw const sum).cast::<f32>().read());
            }
        }
    }

    #[test]
    fn only_the_portable_set_rounds_twice_and_so_calls_no_software_fma() {
        for set in InstructionSet::available() {
            let found = Cell::new(f32::NAN);
            // SAFETY: the input has no pointers.
            unsafe { set.compile::<Cancellation>()(&found) };
            let is_portable = set == InstructionSet::PORTABLE;
            assert_eq!(found.get(), if is_portable { 0.0 } else { -f32::EPSILON * f32::EPSILON });
        }
    }
}
