//! Copies a block of elements between two strided layouts.

use std::marker::PhantomData;

use crate::isa::{Compiled, Isa, SimdFunction, Target};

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
        let [rows, columns] = shape;
        #[allow(clippy::match_single_binding, reason = "only x86-64 has the other arm")]
        let first_row = match [reads[0], writes[1]] {
            #[cfg(target_arch = "x86_64")]
            [1, 1] if S::HAS_FMA && size_of::<T>() == 4 && columns >= 8 => {
                avx::transpose(from.cast(), reads[1], to.cast(), writes[0], shape)
            }
            _ => 0,
        };
        for row in first_row as isize..rows as isize {
            let (from, to) = (from.offset(row * reads[0]), to.offset(row * writes[0]));
            match [reads[1], writes[1]] {
                [1, 1] => copy_run(from, to, columns),
                [0, 1] => fill_run(from.read_unaligned(), to, columns),
                // A stride that is known lets pooling's usual case be vectorised.
                [2, 1] if size_of::<T>() == 4 => copy_strided(from, 2, to, 1, columns),
                [read, write] => copy_strided(from, read, to, write, columns),
            }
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
/// `len` elements are writable.
#[inline(always)]
unsafe fn fill_run<T: Copy>(element: T, to: *mut T, len: usize) {
    // One chunk of a fused loop, which is how a broadcast operand is loaded.
    if len == 16 {
        return to.cast::<[T; 16]>().write_unaligned([element; 16]);
    }
    for index in 0..len {
        to.add(index).write_unaligned(element);
    }
}

/// # Safety
/// `len` elements, `read` apart, are readable, and as many, `write` apart, are writable.
#[inline(always)]
unsafe fn copy_strided<T: Copy>(from: *const T, read: isize, to: *mut T, write: isize, len: usize) {
    for index in 0..len as isize {
        to.offset(index * write).write_unaligned(from.offset(index * read).read_unaligned());
    }
}

#[cfg(target_arch = "x86_64")]
mod avx {
    use std::arch::x86_64::{
        _mm256_loadu2_m128, _mm256_shuffle_ps, _mm256_storeu_ps, _mm256_unpackhi_ps,
        _mm256_unpacklo_ps,
    };

    /// Transposes whole groups of four rows, of at least 8 columns, and says how many rows that is.
    /// Each half of a register holds a 4×4 block, which is transposed by unpacking and shuffling.
    ///
    /// # Safety
    /// The CPU has AVX, and the elements of the block are readable and writable.
    #[inline(always)]
    pub(crate) unsafe fn transpose(
        from: *const f32,
        from_column: isize,
        to: *mut f32,
        to_row: isize,
        [rows, columns]: [usize; 2],
    ) -> usize {
        for column in (0..columns).step_by(8) {
            let column = column.min(columns - 8) as isize;
            for row in (0..rows as isize / 4).map(|group| 4 * group) {
                let from = from.offset(column * from_column + row);
                let to = to.offset(row * to_row + column);
                let (a, b) = (pair(from, 0, from_column), pair(from, 1, from_column));
                let (c, d) = (pair(from, 2, from_column), pair(from, 3, from_column));
                let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
                let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
                _mm256_storeu_ps(to, _mm256_shuffle_ps::<0x44>(ab_low, cd_low));
                _mm256_storeu_ps(to.offset(to_row), _mm256_shuffle_ps::<0xEE>(ab_low, cd_low));
                _mm256_storeu_ps(
                    to.offset(2 * to_row),
                    _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
                );
                _mm256_storeu_ps(
                    to.offset(3 * to_row),
                    _mm256_shuffle_ps::<0xEE>(ab_high, cd_high),
                );
            }
        }
        rows / 4 * 4
    }

    /// Four elements of `column`, and four of the fourth column after it.
    ///
    /// # Safety
    /// The CPU has AVX, and they are readable.
    #[inline(always)]
    unsafe fn pair(from: *const f32, column: isize, stride: isize) -> std::arch::x86_64::__m256 {
        _mm256_loadu2_m128(from.offset((column + 4) * stride), from.offset(column * stride))
    }
}
