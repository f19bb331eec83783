//! One complex number from each of several lines, laid out so that arithmetic on them vectorises.

use std::ops::{Add, Mul, Neg, Sub};

use plimsoll_tensor::{Complex64, Result};

use crate::dense::call::{Meter, pieces};
use crate::isa::{Isa, keep_as_written, vectorized};
use crate::number::Number;

/// `f32` or `f64`.
pub(super) trait Real:
    Number + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// `self * factor + addend`, rounded once if the CPU has an instruction for that.
    fn times_plus(self, factor: Self, addend: Self, has_fma: bool) -> Self;
}

macro_rules! reals {
    ($($real:ty),*) => {$(
        impl Real for $real {
            #[inline(always)]
            fn times_plus(self, factor: Self, addend: Self, has_fma: bool) -> Self {
                if has_fma { self.mul_add(factor, addend) } else { self * factor + addend }
            }
        }
    )*};
}

reals!(f32, f64);

/// A complex number as a tensor stores it.
pub(super) type Pair<T> = [T; 2];

pub(super) fn pair<T: Real>(z: Complex64) -> Pair<T> {
    [z.re.to(), z.im.to()]
}

/// The real parts, then the imaginary ones.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Lanes<T, const L: usize>([[T; L]; 2]);

impl<T: Real, const L: usize> Lanes<T, L> {
    #[inline(always)]
    pub(super) fn zero() -> Self {
        bytemuck::Zeroable::zeroed()
    }

    #[inline(always)]
    pub(super) fn splat([re, im]: Pair<T>) -> Self {
        Self([[re; L], [im; L]])
    }

    #[inline(always)]
    pub(super) fn from_fn(number: impl Fn(usize) -> Pair<T>) -> Self {
        let mut lanes = Self::zero();
        for lane in 0..L {
            [lanes.0[0][lane], lanes.0[1][lane]] = number(lane);
        }
        lanes
    }

    #[inline(always)]
    pub(super) fn lane(&self, index: usize) -> Pair<T> {
        [self.0[0][index], self.0[1][index]]
    }

    /// The same bytes, as `L` numbers of a tensor.
    #[inline(always)]
    pub(super) fn pairs(&mut self) -> &mut [Pair<T>] {
        self.0.as_flattened_mut().as_chunks_mut().0
    }

    #[inline(always)]
    fn zip(mut self, other: Self, op: impl Fn(T, T) -> T) -> Self {
        for part in 0..2 {
            for lane in 0..L {
                self.0[part][lane] = op(self.0[part][lane], other.0[part][lane]);
            }
        }
        self
    }

    /// Multiplies the real and the imaginary parts by a factor each.
    #[inline(always)]
    pub(super) fn scaled(self, factors: Pair<T>) -> Self {
        self.zip(Self::splat(factors), T::mul)
    }

    #[inline(always)]
    pub(super) fn conj(self) -> Self {
        Self([self.0[0], self.zip(self, |x, _| -x).0[1]])
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub(super) fn mul_add(self, factor: T, addend: Self, has_fma: bool) -> Self {
        self.zip(addend, |x, addend| x.times_plus(factor, addend, has_fma))
    }

    #[inline(always)]
    pub(super) fn times(mut self, other: Self, has_fma: bool) -> Self {
        for lane in 0..L {
            let ([a, b], [c, d]) = (self.lane(lane), other.lane(lane));
            self.0[0][lane] = a.times_plus(c, -(b * d), has_fma);
            self.0[1][lane] = a.times_plus(d, b * c, has_fma);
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
        Self([self.0[0], [T::default(); L]])
    }
}

impl<T: Real, const L: usize> Add for Lanes<T, L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, T::add)
    }
}

impl<T: Real, const L: usize> Sub for Lanes<T, L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, T::sub)
    }
}

/// Runs `$body`, which takes a few operations on `$lanes` lanes, for each `$k` below `$len`. One
/// lane gains nothing from wide vectors. It returns from the function if the run is stopped.
macro_rules! for_each {
    ($k:ident < $len:expr, $lanes:expr, $isa:expr, $meter:expr, $body:block) => {
        for piece in $crate::dense::call::pieces($len) {
            $meter.spend(8 * piece.len())?;
            if const { $lanes == 1 } {
                for $k in piece $body
            } else {
                $crate::isa::vectorized!($isa, {
                    for $k in piece {
                        $body
                        $crate::isa::keep_as_written();
                    }
                });
            }
        }
    };
}
pub(super) use for_each;

/// Sorts elements that hold [pairs](Lanes::pairs) into lanes, and multiplies the imaginary parts by
/// `sign`.
#[inline(never)]
pub(super) fn separate<T: Real, const L: usize>(
    line: &mut [Lanes<T, L>],
    sign: T,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    for piece in pieces(line.len()) {
        meter.spend(8 * piece.len())?;
        vectorized!(isa, {
            for element in &mut line[piece] {
                let pairs = &*element.pairs();
                *element = Lanes::from_fn(|lane| [pairs[lane][0], pairs[lane][1] * sign]);
                if L > 1 {
                    keep_as_written();
                }
            }
        });
    }
    Ok(())
}

/// The reverse of [`separate`], with a factor for each part.
#[inline(never)]
pub(super) fn join<T: Real, const L: usize>(
    line: &mut [Lanes<T, L>],
    factors: Pair<T>,
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    for piece in pieces(line.len()) {
        meter.spend(8 * piece.len())?;
        vectorized!(isa, {
            for element in &mut line[piece] {
                let (lanes, pairs) = (element.scaled(factors), element.pairs());
                for (lane, pair) in (0..L).zip(pairs) {
                    *pair = lanes.lane(lane);
                }
                if L > 1 {
                    keep_as_written();
                }
            }
        });
    }
    Ok(())
}
