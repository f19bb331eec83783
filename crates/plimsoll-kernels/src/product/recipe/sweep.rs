//! The innermost loop of a [`Decoder`](super::Decoder).
#![allow(clippy::needless_range_loop, reason = "these loops over lanes become single instructions")]

use std::marker::PhantomData;

use super::fields::{Field, OFFSET, SCALE, TENSORS, WORDS, ZERO};
use crate::isa::{Compiled, Isa, SimdFunction, Target, Vector, keep_as_written, prefetch};
use crate::product::dots::sum_of_lanes;

/// The words of a step.
pub(super) const RUN: usize = 16;
/// The bytes by which fetching leads: a few hundred cycles' worth along a line of the matrix, or the
/// next cache line but one where the steps go across its lines.
const AHEAD_ALONG_DEPTH: usize = 2048;
const AHEAD_ALONG_COLUMNS: usize = 128;

/// Bytes in each tensor of a [`Decoding`](super::fields::Decoding).
pub(super) type Offsets = [isize; TENSORS];

#[inline(always)]
pub(super) fn moved(mut from: Offsets, strides: &Offsets, steps: usize) -> Offsets {
    for tensor in 0..TENSORS {
        from[tensor] += steps as isize * strides[tensor];
    }
    from
}

/// One block of steps, for each of some tiles.
#[derive(Debug)]
pub(super) struct Sweep {
    pub(super) parts: [PartArgs; 2],
    pub(super) tiles: *const [Offsets],
    /// Of the outer steps and the inner.
    pub(super) counts: [usize; 2],
    pub(super) strides: [Offsets; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PartArgs {
    pub(super) field: Field,
    pub(super) origins: [*const u8; TENSORS],
    /// What the steps meet, in order.
    pub(super) row: *const f32,
    /// Each tile adds to the next one of these, or to the next 16.
    pub(super) sums: *mut f32,
}

/// What there is beside the scales.
pub(super) const NO_EXTRAS: u8 = 0;
pub(super) const ZEROS_AND_OFFSETS: u8 = 1;
pub(super) const WHOLE_ZEROS: u8 = 2;

/// The kernel for so many `parts` that share their words. The scales and their kin are one for a
/// whole run unless they `VARY`. The portable set has none, since it would gain little on strips.
pub(super) fn compile<const ALONG_DEPTH: bool, const VARY: bool>(
    isa: Isa,
    word_bytes: usize,
    parts: usize,
    extras: u8,
) -> Option<Compiled<Sweep>> {
    macro_rules! among {
        ($($word:ident $parts:literal $extras:ident,)*) => {
            match (word_bytes, parts, extras) {
                $((bytes, $parts, $extras) if bytes == size_of::<$word>() => {
                    isa.0.compile_256::<Decode<$word, $parts, $extras, ALONG_DEPTH, VARY>>().map(Compiled)
                })*
                _ => None,
            }
        };
    }
    among! {
        u8 1 NO_EXTRAS, u8 1 ZEROS_AND_OFFSETS, u8 1 WHOLE_ZEROS,
        u8 2 NO_EXTRAS, u8 2 ZEROS_AND_OFFSETS, u8 2 WHOLE_ZEROS,
        u32 2 NO_EXTRAS, u32 2 ZEROS_AND_OFFSETS, u32 2 WHOLE_ZEROS,
    }
}

/// How a field becomes a float with no conversion. Among the floats from 2²³ on, the last bit is
/// worth 1, and so among those from 2²³⁻ˢ on, bit `s` is. A field at bit `s` need only be put into
/// such a float, and the power of two taken away again.
#[derive(Clone, Copy)]
struct Extraction {
    /// A byte's fields stay where they are.
    shift: u32,
    mask: u32,
    /// The power of two, and the bit to flip.
    bits: u32,
    /// The power of two, and the bias.
    excess: f32,
}

impl Extraction {
    #[inline(always)]
    fn new<W>(Field { shift, mask, flip, bias }: Field) -> Self {
        let (shift, place) = if size_of::<W>() == 1 { (0, shift) } else { (shift, 0) };
        let power = (1_u32 << (23 - place)) as f32;
        Self {
            shift,
            mask: mask << place,
            bits: power.to_bits() | flip << place,
            excess: power + bias as f32,
        }
    }

    #[inline(always)]
    fn code(self, word: u32) -> f32 {
        f32::from_bits(((word >> self.shift) & self.mask) ^ self.bits) - self.excess
    }
}

struct Decode<W, const PARTS: usize, const EXTRAS: u8, const ALONG_DEPTH: bool, const VARY: bool>(
    PhantomData<W>,
);

impl<
    W: Copy + Into<u32>,
    const PARTS: usize,
    const EXTRAS: u8,
    const ALONG_DEPTH: bool,
    const VARY: bool,
> SimdFunction for Decode<W, PARTS, EXTRAS, ALONG_DEPTH, VARY>
{
    type Input = Sweep;

    #[inline(always)]
    unsafe fn run<S: Target>(sweep: &Sweep) {
        let Sweep { parts, tiles, counts, strides } = *sweep;
        for (tile, &(mut place)) in (*tiles).iter().enumerate() {
            let (mut sums, mut met) = ([[S::F32s::splat(0.0); RUN / 4]; PARTS], 0);
            for _ in 0..counts[0] {
                let mut at = place;
                for _ in 0..counts[1] {
                    keep_as_written();
                    Self::step::<S>(&mut sums, &parts, &at, met);
                    at = moved(at, &strides[1], 1);
                    met += if ALONG_DEPTH { RUN } else { 1 };
                }
                place = moved(place, &strides[0], 1);
            }
            let vectors = RUN * size_of::<f32>() / size_of::<S::F32s>();
            for part in 0..PARTS {
                if ALONG_DEPTH {
                    let mut total = sums[part][0];
                    for vector in 1..vectors {
                        total = total.add(sums[part][vector]);
                    }
                    *parts[part].sums.add(tile) += sum_of_lanes::<f32, _>(total);
                    continue;
                }
                for vector in 0..vectors {
                    let to = parts[part].sums.add(tile * RUN).cast::<S::F32s>().add(vector);
                    to.write_unaligned(to.read_unaligned().add(sums[part][vector]));
                }
            }
        }
    }
}

impl<
    W: Copy + Into<u32>,
    const PARTS: usize,
    const EXTRAS: u8,
    const ALONG_DEPTH: bool,
    const VARY: bool,
> Decode<W, PARTS, EXTRAS, ALONG_DEPTH, VARY>
{
    /// `sums` has room for a run in the narrowest vectors. Wider ones use only the first of them.
    ///
    /// # Safety
    /// The CPU has `S`. A run of each tensor is readable `at` its offset, and of the row at `met`.
    #[inline(always)]
    unsafe fn step<S: Target>(
        sums: &mut [[S::F32s; RUN / 4]; PARTS],
        parts: &[PartArgs; 2],
        at: &Offsets,
        met: usize,
    ) {
        let lanes = size_of::<S::F32s>() / size_of::<f32>();
        let words = parts[0].origins[WORDS].offset(at[WORDS]);
        prefetch(words.wrapping_add(if ALONG_DEPTH {
            AHEAD_ALONG_DEPTH
        } else {
            AHEAD_ALONG_COLUMNS
        }));
        for vector in 0..RUN / lanes {
            for part in 0..PARTS {
                let PartArgs { field, origins, row, .. } = parts[part];
                let (extraction, mut weights) = (Extraction::new::<W>(field), S::F32s::splat(0.0));
                for lane in 0..lanes {
                    let index = vector * lanes + lane;
                    let code = extraction.code(words.cast::<W>().add(index).read().into());
                    let of = |tensor: usize| {
                        origins[tensor].offset(at[tensor]).cast::<f32>().add(if VARY {
                            index
                        } else {
                            0
                        })
                    };
                    (&raw mut weights).cast::<f32>().add(lane).write(match EXTRAS {
                        NO_EXTRAS => code * *of(SCALE),
                        WHOLE_ZEROS => (code - *of(ZERO).cast::<i32>() as f32) * *of(SCALE),
                        _ => (code - *of(ZERO)) * *of(SCALE) + *of(OFFSET),
                    });
                }
                let row = match ALONG_DEPTH {
                    true => row.add(met).cast::<S::F32s>().add(vector).read_unaligned(),
                    false => S::F32s::splat(row.add(met).read()),
                };
                sums[part][vector] = sums[part][vector].add_product(weights, row);
            }
        }
    }
}
