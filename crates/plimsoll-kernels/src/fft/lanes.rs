//! One complex number from each of several lines, laid out so that arithmetic on them vectorises.

use std::ops::{Add, Sub};

use plimsoll_tensor::{Complex64, Result};

use super::unit::{Real, Unit};
use crate::dense::call::Meter;
use crate::isa::Isa;
use crate::number::Number;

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
    pub(super) fn real(self) -> Self {
        Self([self.0[0], [T::default(); L]])
    }

    #[inline(always)]
    pub(super) fn on<U: Unit<T, L>>(self, unit: U) -> Point<T, L, U> {
        Point { re: self.0[0], im: self.0[1], unit }
    }
}

/// [`Lanes`] in registers, with the unit that computes on them.
#[derive(Clone, Copy)]
pub(super) struct Point<T, const L: usize, U> {
    re: [T; L],
    im: [T; L],
    unit: U,
}

impl<T: Real, const L: usize, U: Unit<T, L>> Point<T, L, U> {
    #[inline(always)]
    pub(super) fn lanes(self) -> Lanes<T, L> {
        Lanes([self.re, self.im])
    }

    /// Multiplies the real and the imaginary parts by a factor each.
    #[inline(always)]
    pub(super) fn scaled(self, [first, second]: Pair<T>) -> Self {
        let Self { re, im, unit } = self;
        Self { re: unit.mul(re, [first; L]), im: unit.mul(im, [second; L]), unit }
    }

    #[inline(always)]
    pub(super) fn conj(self) -> Self {
        Self { im: self.unit.neg(self.im), ..self }
    }

    /// `i z`.
    #[inline(always)]
    pub(super) fn turned(self) -> Self {
        Self { re: self.unit.neg(self.im), im: self.re, ..self }
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub(super) fn mul_add(self, factor: T, addend: Self) -> Self {
        let (Self { re, im, unit }, factor) = (self, [factor; L]);
        Self {
            re: unit.mul_add(re, factor, addend.re),
            im: unit.mul_add(im, factor, addend.im),
            unit,
        }
    }

    #[inline(always)]
    pub(super) fn times(self, Lanes([c, d]): Lanes<T, L>) -> Self {
        let Self { re: a, im: b, unit } = self;
        let re = unit.mul_add(a, c, unit.neg(unit.mul(b, d)));
        Self { re, im: unit.mul_add(a, d, unit.mul(b, c)), unit }
    }
}

impl<T: Real, const L: usize, U: Unit<T, L>> Add for Point<T, L, U> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let Self { re, im, unit } = self;
        Self { re: unit.add(re, other.re), im: unit.add(im, other.im), unit }
    }
}

impl<T: Real, const L: usize, U: Unit<T, L>> Sub for Point<T, L, U> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let Self { re, im, unit } = self;
        Self { re: unit.sub(re, other.re), im: unit.sub(im, other.im), unit }
    }
}

/// Runs `$body`, which takes a few operations of `$unit` on `$lanes` lanes, for each `$k` below
/// `$len`. One lane gains nothing from wide vectors. It returns from the function if the run is
/// stopped.
macro_rules! for_each {
    ($k:ident < $len:expr, $lanes:expr, $isa:expr, $meter:expr, |$unit:ident| $body:block) => {
        for piece in $crate::dense::call::pieces($len) {
            $meter.spend(8 * piece.len())?;
            if const { $lanes == 1 } {
                let $unit = $crate::fft::unit::Plain { has_fma: false };
                for $k in piece $body
            } else {
                $crate::fft::unit::with_unit!($isa, |$unit| for $k in piece {
                    $body
                    $crate::isa::keep_as_written();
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
    for_each!(k < line.len(), L, isa, meter, |unit| {
        let [re, im] = unit.unzip(line[k].0);
        line[k] = Lanes([re, unit.mul(im, [sign; L])]);
    });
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
    for_each!(k < line.len(), L, isa, meter, |unit| {
        line[k] = Lanes(unit.zip(line[k].on(unit).scaled(factors).lanes().0));
    });
    Ok(())
}
