//! Copies a block of elements between two strided layouts.

use std::marker::PhantomData;

use crate::isa::{Compiled, Isa, SimdFunction, Target, keep_as_written};

/// A block's first element, and the elements from one row, and one column, to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matrix {
    pub(crate) start: *mut u8,
    pub(crate) strides: [isize; 2],
}

/// `shape[0]` rows of `shape[1]` elements, between matrices that do not overlap.
#[derive(Debug)]
pub(crate) struct BlockCopy {
    pub(crate) from: Matrix,
    pub(crate) to: Matrix,
    pub(crate) shape: [usize; 2],
}

/// The copy for elements of `width` bytes. Only the usual width has code of its own for AVX-512.
pub(crate) fn copier(isa: Isa, width: usize) -> Compiled<BlockCopy> {
    match width {
        1 => isa.compile_256::<Move<u8>>(),
        2 => isa.compile_256::<Move<u16>>(),
        4 => isa.compile::<Move<u32>>(),
        8 => isa.compile_256::<Move<u64>>(),
        _ => isa.compile_256::<Move<[u64; 2]>>(),
    }
}

struct Move<T>(PhantomData<T>);

impl<T: Copy> SimdFunction for Move<T> {
    type Input = BlockCopy;

    #[inline(always)]
    unsafe fn run<S: Target>(block: &BlockCopy) {
        let (from, to) = (block.from.start.cast::<T>(), block.to.start.cast::<T>());
        let (mut reads, mut writes) = (block.from.strides, block.to.strides);
        let mut shape = block.shape;
        // Make the inner loop the one that writes neighbours.
        if shape[1] == 1 || (writes[1] != 1 && writes[0] == 1 && shape[0] > 1) {
            reads.reverse();
            writes.reverse();
            shape.reverse();
        }
        let follow = |[row, column]: [isize; 2]| row == column * shape[1] as isize;
        if follow(reads) && follow(writes) {
            shape = [1, shape[0] * shape[1]];
        }
        #[cfg(target_arch = "x86_64")]
        if S::HAS_FMA
            && [reads[0], writes[1]] == [1, 1]
            && !matches!(reads[1], 0 | 1)
            && super::transpose::transpose(from, reads[1], to, writes[0], shape)
        {
            return;
        }
        let [rows, columns] = shape;
        // Each case has its own loop over the rows, since a row is often only a few elements.
        macro_rules! each_row {
            (|$from:ident, $to:ident| $body:expr) => {
                for row in 0..rows as isize {
                    let ($from, $to) = (from.offset(row * reads[0]), to.offset(row * writes[0]));
                    $body;
                    keep_as_written();
                }
            };
        }
        match [reads[1], writes[1]] {
            [1, 1] => each_row!(|from, to| copy_run(from, to, columns)),
            // One chunk of a fused loop, which is how a broadcast operand is loaded.
            [0, 1] if columns == 16 => {
                each_row!(|from, to| to
                    .cast::<[T; 16]>()
                    .write_unaligned([from.read_unaligned(); 16]));
            }
            [0, 1] if columns >= 4 => {
                each_row!(|from, to| fill_run(from.read_unaligned(), to, columns))
            }
            [-1, 1] if columns >= 8 => each_row!(|from, to| reverse_run(from, to, columns)),
            // Pooling's usual stride, and those of pairs and of points in space.
            [2, 1] if columns >= 16 && size_of::<T>() <= 8 => {
                each_row!(|from, to| gather_run::<T, 2>(from, to, columns))
            }
            [3, 1] if columns >= 16 && size_of::<T>() <= 4 => {
                each_row!(|from, to| gather_run::<T, 3>(from, to, columns));
            }
            _ => copy_strided(from, reads, to, writes, shape),
        }
    }
}

/// Short runs are the usual ones, and a call to `memcpy` would cost more than they do. The last
/// piece overlaps the one before it: 11 elements are copied as `0..8` and `3..11`.
///
/// # Safety
/// `len` is not zero, that many elements are readable and writable, and the two do not overlap.
#[inline(always)]
unsafe fn copy_run<T: Copy>(from: *const T, to: *mut T, len: usize) {
    /// # Safety
    /// As above, for the `N` elements from `at`.
    #[inline(always)]
    unsafe fn piece<T: Copy, const N: usize>(from: *const T, to: *mut T, at: usize) {
        to.add(at).cast::<[T; N]>().write_unaligned(from.add(at).cast::<[T; N]>().read_unaligned());
    }
    match len {
        65.. => to.cast::<u8>().copy_from_nonoverlapping(from.cast(), len * size_of::<T>()),
        16.. => {
            piece::<T, 16>(from, to, 0);
            if len > 32 {
                piece::<T, 16>(from, to, 16);
                piece::<T, 16>(from, to, len - 32);
            }
            if len > 16 {
                piece::<T, 16>(from, to, len - 16);
            }
        }
        8.. => {
            piece::<T, 8>(from, to, 0);
            piece::<T, 8>(from, to, len - 8);
        }
        4.. => {
            piece::<T, 4>(from, to, 0);
            piece::<T, 4>(from, to, len - 4);
        }
        _ => {
            piece::<T, 1>(from, to, 0);
            piece::<T, 1>(from, to, len / 2);
            piece::<T, 1>(from, to, len - 1);
        }
    }
}

/// # Safety
/// `len` is at least 4, and that many elements are writable.
#[inline(always)]
unsafe fn fill_run<T: Copy>(element: T, to: *mut T, len: usize) {
    let mut at = 0;
    while at + 16 <= len {
        to.add(at).cast::<[T; 16]>().write_unaligned([element; 16]);
        at += 16;
        keep_as_written();
    }
    while at < len {
        to.add(at.min(len - 4)).cast::<[T; 4]>().write_unaligned([element; 4]);
        at += 4;
        keep_as_written();
    }
}

/// Gathers a run with a stride that is known, which the compiler does by vector loads and shuffles.
///
/// # Safety
/// `len` elements, `STRIDE` apart, are readable, and as many neighbours are writable.
#[inline(always)]
unsafe fn gather_run<T: Copy, const STRIDE: isize>(from: *const T, to: *mut T, len: usize) {
    for index in 0..len as isize {
        to.offset(index).write_unaligned(from.offset(index * STRIDE).read_unaligned());
    }
}

/// In pieces of 8, of which the last overlaps the one before it.
///
/// # Safety
/// `len` is at least 8. That many elements are readable, back from `from`, and as many writable.
#[inline(always)]
unsafe fn reverse_run<T: Copy>(from: *const T, to: *mut T, len: usize) {
    for at in (0..len.div_ceil(8)).map(|piece| (8 * piece).min(len - 8)) {
        let [a, b, c, d, e, f, g, h] = from.sub(at + 7).cast::<[T; 8]>().read_unaligned();
        to.add(at).cast::<[T; 8]>().write_unaligned([h, g, f, e, d, c, b, a]);
        keep_as_written();
    }
}

/// An element at a time. Rows that are short are walked across, so that the inner loop is long.
///
/// # Safety
/// The elements of the block are readable and writable.
#[inline(always)]
unsafe fn copy_strided<T: Copy>(
    from: *const T,
    mut reads: [isize; 2],
    to: *mut T,
    mut writes: [isize; 2],
    mut shape: [usize; 2],
) {
    if shape[1] < shape[0].min(8) {
        reads.reverse();
        writes.reverse();
        shape.reverse();
    }
    for row in 0..shape[0] as isize {
        let (mut from, mut to) = (from.offset(row * reads[0]), to.offset(row * writes[0]));
        let mut one = || {
            to.write_unaligned(from.read_unaligned());
            (from, to) = (from.wrapping_offset(reads[1]), to.wrapping_offset(writes[1]));
        };
        for _ in 0..shape[1] / 4 {
            one();
            one();
            one();
            one();
            keep_as_written();
        }
        for _ in 0..shape[1] % 4 {
            one();
            keep_as_written();
        }
    }
}
