//! Elements as integer keys joined to their indices, which sort as plain integers.

use bytemuck::Pod;
use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_ir::op::{Comparison, Direction};
use plimsoll_tensor::{DType, Result, TensorType};

use crate::general::call::{Meter, Scratch, by_width, view};

/// Maps the bits of real elements to unsigned integers in the order wanted.
#[derive(Clone, Copy, Debug, GetSize)]
pub(super) struct Ranking {
    pub(super) width: usize,
    /// The sign bit, or 0 if there is none.
    sign: u64,
    /// The bits to flip in a negative float, whose magnitude counts downwards.
    magnitude: u64,
    /// For an order that ties the zeros and puts every NaN last, the bits of infinity.
    nan_above: Option<u64>,
    /// All the element's bits if the order is descending.
    descent: u64,
}

impl Ranking {
    pub(super) fn new(dtype: DType, total_order: bool, descending: bool) -> Self {
        let all = u64::MAX >> (64 - 8 * dtype.width());
        let mantissa_bits = match dtype {
            DType::F16 => 10,
            DType::BF16 => 7,
            DType::F32 => 23,
            _ => 52,
        };
        let is_float = dtype.is_float();
        Self {
            width: dtype.width(),
            sign: if is_float || dtype.is_signed() { all / 2 + 1 } else { 0 },
            magnitude: if is_float { all / 2 } else { 0 },
            nan_above: (is_float && !total_order)
                .then(|| (all / 2) >> mantissa_bits << mantissa_bits),
            descent: if descending { all } else { 0 },
        }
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
        let bits = match (u64::from_le_bytes(bytes), self.nan_above) {
            (bits, Some(infinity)) if bits & self.magnitude > infinity => self.magnitude,
            (bits, Some(_)) if bits == self.sign => 0,
            (bits, _) => bits,
        };
        let flipped = if bits & self.sign == 0 { 0 } else { self.magnitude };
        bits ^ flipped ^ self.sign ^ self.descent
    }

    /// Writes the entries of a row of `x`, from its element `first`.
    pub(super) fn enter<E: Entry>(&self, x: &[u8], row: Row, first: usize, entries: &mut [E]) {
        by_width!(self.width, T => {
            let x = view::<T>(x);
            for (entry, index) in entries.iter_mut().zip(first..) {
                *entry = E::new(self.key(&x[row.at(index)]), index);
            }
        }, 1 2 4 8);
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
    fn new(key: u64, index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! entries {
    ($($whole:ty: $half:ty),*) => {$(
        impl Entry for $whole {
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

/// Splits a very long row at its median first, so that a run can be cancelled in between.
pub(super) fn sort_entries<E: Entry>(entries: &mut [E], meter: &mut Meter<'_>) -> Result<()> {
    meter.spend(16 * entries.len())?;
    if entries.len() <= 1 << 22 {
        entries.sort_unstable();
        return Ok(());
    }
    let (lower, _, upper) = entries.select_nth_unstable(entries.len() / 2);
    sort_entries(lower, meter)?;
    sort_entries(upper, meter)
}
