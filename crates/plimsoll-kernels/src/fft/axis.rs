//! The transform of every line along one axis.
//!
//! An inverse is the forward transform of the conjugate, conjugated. A real line of even length is
//! read as a complex one of half that length, whose spectrum is then untangled.

use get_size2::GetSize;
use plimsoll_ir::op::FftKind;
use plimsoll_tensor::{Complex64 as Complex, DType, Result};

use super::lanes::Lanes;
use super::line::{Line, for_each, roots};
use crate::bytes::{view, view_mut};
use crate::dense::call::{Meter, Scratch};
use crate::isa::Isa;
use crate::number::{Number, by_dtype};

/// The lines that are transformed side by side: one 256-bit vector of `f64`.
const WIDE: usize = 4;
/// Longer lines go one at a time, since several would not stay in the cache.
const MAX_WIDE_LEN: usize = 1 << 13;

#[derive(Debug, GetSize)]
pub(super) struct AxisTransform {
    kind: FftKind,
    len: usize,
    /// The elements between neighbours on a line.
    step: usize,
    is_wide: bool,
    isa: Isa,
}

impl AxisTransform {
    pub(super) fn new(kind: FftKind, len: usize, step: usize, lines: usize, isa: Isa) -> Self {
        Self { kind, len, step, is_wide: lines > 1 && len <= MAX_WIDE_LEN, isa }
    }

    fn is_halved(&self) -> bool {
        matches!(self.kind, FftKind::RealForward | FftKind::RealInverse)
            && self.len.is_multiple_of(2)
    }

    /// The length of the complex transform, and the number of roots that untangle it.
    fn lens(&self) -> (usize, usize) {
        if self.is_halved() { (self.len / 2, self.len / 4 + 1) } else { (self.len, 0) }
    }

    pub(super) fn scratch_bytes(&self) -> usize {
        fn bytes<const L: usize>((len, roots): (usize, usize)) -> usize {
            Line::<L>::scratch_bytes(len)
                + Lanes::<L>::room(len + 1)
                + Scratch::room::<Complex>(roots)
        }
        if self.is_wide { bytes::<WIDE>(self.lens()) } else { bytes::<1>(self.lens()) }
    }

    /// Works in place if there is no `source`.
    pub(super) fn run(
        &self,
        source: Option<(DType, &[u8])>,
        target: (DType, &mut [u8]),
        scratch: Scratch<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let run = if self.is_wide { Self::run_lanes::<WIDE> } else { Self::run_lanes::<1> };
        run(self, source, target, scratch, meter)
    }

    fn run_lanes<const L: usize>(
        &self,
        source: Option<(DType, &[u8])>,
        (to, target): (DType, &mut [u8]),
        mut scratch: Scratch<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (len, root_count) = self.lens();
        let mut line = Line::<L>::new(len, self.isa, &mut scratch, meter)?;
        let buffer = scratch.take(len + 1);
        let roots = roots(root_count, self.len, &mut scratch, meter)?;
        let paired = |dtype: DType| dtype.complex().filter(|_| self.is_halved()).unwrap_or(dtype);
        let half = self.len / 2 + 1;
        let (read, written, is_inverse) = match self.kind {
            FftKind::Forward => (len, len, false),
            FftKind::Inverse => (len, len, true),
            FftKind::RealForward => (len, half, false),
            FftKind::RealInverse => (half, len, true),
        };
        let (sign, scale) = if is_inverse { (-1.0, (self.len as f64).recip()) } else { (1.0, 1.0) };
        let lines = target.len() / (written * paired(to).width());
        for first in (0..lines).step_by(L) {
            // Spare lanes repeat the last line.
            let starts = |len: usize| -> [usize; L] {
                let start = |line: usize| line / self.step * len * self.step + line % self.step;
                std::array::from_fn(|lane| start((first + lane).min(lines - 1)))
            };
            let (from, input) = source.unwrap_or((to, target));
            by_dtype!(paired(from), [float complex], T => {
                self.load::<T, L>(view(input), starts(read), sign, &mut buffer[..read], meter)?;
            });
            match self.kind {
                FftKind::RealInverse if self.is_halved() => tangle(buffer, roots, meter)?,
                FftKind::RealInverse => {
                    for_each(len - half, meter, |k| buffer[len - 1 - k] = buffer[k + 1].conj())?;
                }
                _ => {}
            }
            line.transform(&mut buffer[..len], meter)?;
            if self.kind == FftKind::RealForward && self.is_halved() {
                untangle(buffer, roots, meter)?;
            }
            by_dtype!(paired(to), [float complex], T => {
                let (scales, line) = ([scale, sign * scale], &buffer[..written]);
                self.store::<T, L>(view_mut(target), starts(written), scales, line, meter)?;
            });
        }
        Ok(())
    }

    fn load<T: Number, const L: usize>(
        &self,
        x: &[T],
        starts: [usize; L],
        sign: f64,
        buffer: &mut [Lanes<L>],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        for_each(buffer.len(), meter, |k| {
            let numbers = Lanes::from_fn(|lane| x[starts[lane] + k * self.step].to());
            buffer[k] = numbers.scaled([1.0, sign]);
        })
    }

    fn store<T: Number, const L: usize>(
        &self,
        x: &mut [T],
        starts: [usize; L],
        scales: [f64; 2],
        buffer: &[Lanes<L>],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        for_each(buffer.len(), meter, |k| {
            let numbers = buffer[k].scaled(scales);
            for lane in 0..L {
                x[starts[lane] + k * self.step] = numbers.lane(lane).to();
            }
        })
    }
}

/// From the spectrum of `even + i odd` to the first half of that of the real line.
fn untangle<const L: usize>(
    line: &mut [Lanes<L>],
    roots: &[Complex],
    meter: &mut Meter<'_>,
) -> Result<()> {
    let half = line.len() - 1;
    line[half] = line[0];
    mix(line, roots, 0.5, meter)
}

/// The reverse of [`untangle`], on conjugates and at twice the scale.
fn tangle<const L: usize>(
    line: &mut [Lanes<L>],
    roots: &[Complex],
    meter: &mut Meter<'_>,
) -> Result<()> {
    let half = line.len() - 1;
    (line[0], line[half]) = (line[0].real(), line[half].real());
    mix(line, roots, 1.0, meter)
}

/// A real line's spectrum is symmetric, so the sum and the difference of mirrored points separate
/// the spectra of the even and the odd elements. One radix-2 step then joins those.
#[inline(never)]
fn mix<const L: usize>(
    line: &mut [Lanes<L>],
    roots: &[Complex],
    scale: f64,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let half = line.len() - 1;
    for_each(roots.len(), meter, |k| {
        let (a, b) = (line[k], line[half - k].conj());
        let (even, odd) = ((a + b) * scale, ((a - b) * scale * roots[k]).turned());
        (line[half - k], line[k]) = ((even + odd).conj(), even - odd);
    })
}
