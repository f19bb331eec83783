//! The forward transform of `L` lines side by side, of any length, in O(n log n).
//!
//! A length with a large prime factor takes Bluestein's method. Since `2jk = j² + k² - (k - j)²`,
//! the transform is a convolution with the chirp `exp(iπk²/n)`, and a convolution can be padded to
//! a smooth length.

use plimsoll_tensor::Result;

use super::lanes::{Lanes, Pair, for_each, pair};
use super::roots::root;
use super::smooth::{Smooth, Work};
use super::stockham::is_smooth;
use super::unit::Real;
use crate::dense::call::{Meter, Scratch};
use crate::isa::Isa;
use crate::number::Number;

/// The tables, which all tasks share.
pub(super) struct Line<'a, T, const L: usize, const W: usize> {
    pub(super) smooth: Smooth<'a, T, L, W>,
    /// Empty if the length is smooth.
    chirp: &'a [Pair<T>],
    filter: &'a [Pair<T>],
    isa: Isa,
}

/// The length of the convolution, if there is one: a power of two, times 4, 5 or 6.
fn chirped_len(len: usize) -> Option<usize> {
    let padded = |factor: usize| factor * (2 * len - 1).div_ceil(factor).next_power_of_two();
    (!is_smooth(len)).then(|| padded(4).min(padded(5)).min(padded(6)))
}

impl<'a, T: Real, const L: usize, const W: usize> Line<'a, T, L, W> {
    /// The scratch of the tables, and that of one task.
    pub(super) fn scratch_bytes(len: usize) -> [usize; 2] {
        let (padded, table) = (chirped_len(len), Scratch::room::<Pair<T>>);
        let [tables, work] = Smooth::<T, L, W>::scratch_bytes(padded.unwrap_or(len));
        [tables + padded.map_or(0, |padded| table(len) + table(padded)), work]
    }

    /// It borrows the room of one task from what it leaves of `scratch`.
    pub(super) fn new(
        len: usize,
        isa: Isa,
        scratch: &mut Scratch<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let padded = chirped_len(len);
        let smooth = Smooth::new(padded.unwrap_or(len), isa, scratch, meter)?;
        let Some(padded) = padded else { return Ok(Self { smooth, chirp: &[], filter: &[], isa }) };
        let [chirp, filter] = [len, padded].map(|len| scratch.take::<Pair<T>>(len));
        let mut work = smooth.work(scratch.borrow());
        meter.fill(bytemuck::cast_slice_mut(work.line), &[0])?;
        // k² is kept modulo a whole turn, so that the angle loses no digits. The second half of the
        // chirp mirrors the first, and is its negative if the length is odd.
        let (mut square, sign) = (0, if len.is_multiple_of(2) { 1.0 } else { -1.0 });
        for k in 0..=len / 2 {
            let turn = root(square, 2 * len);
            for (k, turn) in [(len - k, turn * sign), (k, turn)].into_iter().filter(|it| it.0 < len)
            {
                chirp[k] = pair(turn);
                work.line[k] = Lanes::splat(pair(turn.conj() / padded as f64));
                work.line[if k == 0 { 0 } else { padded - k }] = work.line[k];
            }
            square = (square + 2 * k + 1) % (2 * len);
            meter.spend(128)?;
        }
        smooth.transform(&mut work, meter)?;
        for_each!(k < padded, 1, isa, meter, |_unit| { filter[k] = work.line[k].lane(0) });
        Ok(Self { smooth, chirp, filter, isa })
    }

    pub(super) fn transform(
        &self,
        work: &mut Work<'_, T, L, W>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let Self { ref smooth, chirp, filter, isa } = *self;
        if chirp.is_empty() {
            return smooth.transform(work, meter);
        }
        multiply(work.line, chirp, [false, false], isa, meter)?;
        meter.fill(bytemuck::cast_slice_mut(&mut work.line[chirp.len()..]), &[0])?;
        smooth.transform(work, meter)?;
        // The second transform is an inverse one, by conjugating before it and after.
        multiply(work.line, filter, [false, true], isa, meter)?;
        smooth.transform(work, meter)?;
        multiply(work.line, chirp, [true, false], isa, meter)
    }
}

/// Multiplies the start of `line` by `factors`, and conjugates it before or after.
#[inline(never)]
fn multiply<T: Real, const L: usize>(
    line: &mut [Lanes<T, L>],
    factors: &[Pair<T>],
    conjugates: [bool; 2],
    isa: Isa,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let [before, after] =
        conjugates.map(|conjugates| [1, if conjugates { -1 } else { 1 }].map(i32::to));
    for_each!(k < factors.len(), L, isa, meter, |unit| {
        let product = line[k].on(unit).scaled(before).times(Lanes::splat(factors[k]));
        line[k] = product.scaled(after).lanes();
    });
    Ok(())
}
