//! Elements as integer keys joined to their indices, which sort as plain integers.

use std::hint::select_unpredictable as select;

use bytemuck::Pod;
use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_ir::op::{Comparison, Direction};
use plimsoll_tensor::{DType, Kind, Result, TensorType};

use crate::bytes::{by_width, view};
use crate::dense::call::{Meter, Scratch, pieces};
use crate::flush::zero_below;
use crate::isa::{Isa, vectorized};

/// Maps the bits of real elements to unsigned integers in the order wanted. For `f32`, ascending:
///
/// ```text
/// -2.0  C000_0000 ─▶ 3FFF_FFFF      a negative float has all its bits flipped,
/// -1.0  BF80_0000 ─▶ 407F_FFFF
///  1.0  3F80_0000 ─▶ BF80_0000      and a positive one only its sign
/// ```
#[derive(Clone, Copy, Debug, GetSize)]
pub(super) struct Ranking {
    dtype: DType,
    pub(super) width: usize,
    /// The sign bit, or 0 if there is none.
    sign: u64,
    /// The bits to flip in a negative float, whose magnitude counts downwards.
    magnitude: u64,
    /// For an order that ties the zeros and puts every NaN last, the bits of infinity.
    nan_above: Option<u64>,
    /// In such an order, the least magnitude that does not tie with zero.
    zero_below: u64,
    /// All the element's bits if the order is descending.
    descent: u64,
}

impl Ranking {
    pub(super) fn new(dtype: DType, total_order: bool, descending: bool) -> Self {
        let all = u64::MAX >> (64 - 8 * dtype.width());
        let (sign, magnitude, nan_above) = match dtype.kind() {
            Kind::Bool | Kind::Unsigned => (0, 0, None),
            Kind::Signed => (all / 2 + 1, 0, None),
            Kind::Float(format) => {
                (format.sign_bit(), all / 2, (!total_order).then(|| format.infinity()))
            }
            Kind::Complex(_) | Kind::StorageOnly(_) => unreachable!("{dtype} is not ranked"),
        };
        let descent = if descending { all } else { 0 };
        Self { dtype, width: dtype.width(), sign, magnitude, nan_above, zero_below: 1, descent }
    }

    /// The same order for this thread, where subnormal numbers may tie with zero.
    pub(super) fn on_this_thread(self) -> Self {
        Self { zero_below: zero_below(self.dtype), ..self }
    }

    /// One for each input that `idiom` orders by, or none if the region has to be run.
    pub(super) fn of(idiom: &Idiom, inputs: &[&TensorType]) -> Box<[Self]> {
        let (keys, direction, total_order) = match *idiom {
            Idiom::NanLast => (1, Direction::Lt, false),
            Idiom::Lexicographic { keys } => (keys, Direction::Lt, false),
            Idiom::Compare(Comparison { direction, total_order }) => (1, direction, total_order),
            _ => return Box::default(),
        };
        let is_strict = matches!(direction, Direction::Lt | Direction::Gt);
        let dtypes = inputs[..keys].iter().map(|ty| ty.dtype());
        let usable = dtypes.filter(|dtype| is_strict && !dtype.is_complex());
        usable.map(|dtype| Self::new(dtype, total_order, direction == Direction::Gt)).collect()
    }

    #[inline]
    pub(super) fn key(&self, element: &[u8]) -> u64 {
        let mut bytes = [0; 8];
        bytes[..element.len()].copy_from_slice(element);
        let mut bits = u64::from_le_bytes(bytes);
        // The data decides each choice, so a branch would be mispredicted half of the time.
        if let Some(infinity) = self.nan_above {
            let size = bits & self.magnitude;
            bits = select(size > infinity, self.magnitude, select(size < self.zero_below, 0, bits));
        }
        let flipped = select(bits & self.sign == 0, 0, self.magnitude);
        bits ^ flipped ^ self.sign ^ self.descent
    }

    /// Writes the entries of a row of `x`, from its element `first`.
    #[inline]
    pub(super) fn enter<E: Entry>(
        &self,
        (x, row): (&[u8], Row),
        first: usize,
        entries: &mut [E],
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let ranking = *self;
        for piece in pieces(entries.len()) {
            meter.spend(4 * piece.len())?;
            by_width!(self.width, T => {
                let x = view::<T>(x);
                for (entry, index) in entries[piece.clone()].iter_mut().zip(first + piece.start..) {
                    *entry = E::new(ranking.key(&x[row.at(index)]), index);
                }
            }, 1 2 4 8);
        }
        Ok(())
    }

    /// How many of `chunks` come before the first that has a key below `bound`. This is for a total
    /// order of four-byte elements.
    #[inline]
    pub(super) fn chunks_before<const N: usize>(
        &self,
        chunks: &[[u32; N]],
        bound: u64,
        isa: Isa,
    ) -> usize {
        let [magnitude, flip, bound] =
            [self.magnitude, self.sign ^ self.descent, bound].map(|it| it as u32);
        vectorized!(isa, {
            for (count, chunk) in chunks.iter().enumerate() {
                let mut is_found = false;
                for &bits in chunk {
                    let flipped = (bits.cast_signed() >> 31).cast_unsigned() & magnitude;
                    is_found |= bits ^ flipped ^ flip < bound;
                }
                if is_found {
                    return count;
                }
            }
            chunks.len()
        })
    }

    pub(super) fn fits_u64(&self, len: usize) -> bool {
        self.width <= 4 && u32::try_from(len).is_ok()
    }

    pub(super) fn entry_room(&self, len: usize, count: usize) -> usize {
        Scratch::room::<u64>(if self.fits_u64(len) { count } else { 2 * count })
    }
}

/// A key above an index. No two in a row are equal, so any sort of them is stable.
pub(super) trait Entry: Pod + Ord {
    /// Above every real entry.
    const LAST: Self;

    fn new(key: u64, index: usize) -> Self;
    fn key(self) -> u64;
    fn index(self) -> usize;
}

macro_rules! entries {
    ($($whole:ty: $half:ty),*) => {$(
        impl Entry for $whole {
            const LAST: Self = Self::MAX;

            #[inline]
            fn key(self) -> u64 {
                (self >> <$half>::BITS) as u64
            }

            #[inline]
            fn new(key: u64, index: usize) -> Self {
                Self::from(key) << <$half>::BITS | index as Self
            }

            #[inline]
            fn index(self) -> usize {
                self as $half as usize
            }
        }
    )*};
}

entries!(u64: u32, u128: u64);

/// The elements along the sorted axis at one place of the others.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) start: usize,
    pub(super) step: usize,
}

impl Row {
    #[inline]
    pub(super) fn at(self, index: usize) -> usize {
        self.start + index * self.step
    }
}
