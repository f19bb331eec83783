//! Decisions read from bytes. Once they run out, every decision is the simplest.

use plimsoll_tensor::{DType, Dims, TensorType};

/// Sizes around those at which vectors and tiles end.
const SIZES: &[usize] = &[2, 1, 3, 4, 2, 3, 5, 7, 8, 1, 6, 9, 16, 17, 31, 33, 64, 70, 130, 260];

pub(super) struct Choices<'a> {
    bytes: std::slice::Iter<'a, u8>,
    max_elements: usize,
}

impl<'a> Choices<'a> {
    pub(super) fn new(bytes: &'a [u8], max_elements: usize) -> Self {
        Self { bytes: bytes.iter(), max_elements }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.bytes.len() == 0
    }

    pub(super) fn byte(&mut self) -> u8 {
        self.bytes.next().copied().unwrap_or(0)
    }

    /// A number from 0 to `most`, inclusive.
    pub(super) fn up_to(&mut self, most: usize) -> usize {
        match most {
            0 => 0,
            1..256 => usize::from(self.byte()) % (most + 1),
            _ => usize::from(self.byte()) * most / 255,
        }
    }

    pub(super) fn between(&mut self, least: i64, most: i64) -> i64 {
        least + self.up_to(most.abs_diff(least) as usize) as i64
    }

    pub(super) fn one_in(&mut self, odds: usize) -> bool {
        self.up_to(odds - 1) == odds - 1
    }

    pub(super) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.up_to(items.len() - 1)].clone()
    }

    /// The numbers below `count`, in any order.
    pub(super) fn permutation(&mut self, count: usize) -> Dims {
        let mut order: Dims = (0..count).collect();
        for i in 0..count {
            order.swap(i, i + self.up_to(count - 1 - i));
        }
        order
    }

    /// Some of the numbers below `count`, in order.
    pub(super) fn subset(&mut self, count: usize) -> Dims {
        let members = self.byte();
        (0..count).filter(|i| members >> (i % 8) & 1 == 1).collect()
    }

    /// `len` of the numbers below `count`, in order.
    pub(super) fn combination(&mut self, count: usize, len: usize) -> Dims {
        let mut chosen = Dims::from_slice(&self.permutation(count)[..len]);
        chosen.sort_unstable();
        chosen
    }

    /// Any element type that has arithmetic, but `f32` half of the time.
    pub(super) fn dtype(&mut self) -> DType {
        let computed = DType::ALL.partition_point(|dtype| !dtype.is_storage_only());
        if self.one_in(2) { self.pick(&DType::ALL[..computed]) } else { DType::F32 }
    }

    /// Sizes of which none is zero.
    pub(super) fn sizes(&mut self, rank: usize) -> Dims {
        let mut sizes: Dims = (0..rank).map(|_| self.pick(SIZES)).collect();
        while sizes.iter().product::<usize>() > self.max_elements {
            sizes.iter_mut().max().into_iter().for_each(|size| *size = size.div_ceil(3));
        }
        sizes
    }

    pub(super) fn shape(&mut self, rank: usize) -> Dims {
        let mut shape = self.sizes(rank);
        if rank > 0 && self.one_in(40) {
            shape[self.up_to(rank - 1)] = 0;
        }
        shape
    }

    pub(super) fn ty(&mut self) -> TensorType {
        let rank = self.pick(&[2, 1, 2, 3, 0, 4]);
        TensorType::new(self.dtype(), self.shape(rank))
    }
}
