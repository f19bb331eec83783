//! The innermost loop of a product: a few rows by a few vectors, summed in registers.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::{Add, Mul};
use std::sync::atomic::{Ordering, compiler_fence};

use bytemuck::Pod;
use pulp::Simd;

use crate::tuned::isa::{Compiled, Isa, Routine, Target, prefetch};

/// The most rows of a tile.
pub(super) const ROWS: usize = 6;
/// The vectors of a tile of one row, which needs that many sums in flight to keep up with memory.
pub(super) const WIDE: usize = 8;
/// The bytes of a cache line.
pub(super) const LINE: usize = 64;
/// The steps of the depth that one turn of the loop takes over a dense panel.
const UNROLL: usize = 4;

/// A type that products are summed in.
pub(super) trait Real:
    Pod + Debug + From<f32> + Add<Output = Self> + Mul<Output = Self> + Send + Sync
{
    type Vector<S: Simd>: Pod;

    fn splat<S: Simd>(simd: S, x: Self) -> Self::Vector<S>;
    fn plus<S: Simd>(simd: S, a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    fn multiply_add<S: Simd>(
        simd: S,
        factors: [Self::Vector<S>; 2],
        sum: Self::Vector<S>,
    ) -> Self::Vector<S>;
    fn total<S: Simd>(simd: S, x: Self::Vector<S>) -> Self;
}

macro_rules! real {
    ($ty:ty, $vector:ident, $splat:ident, $add:ident, $multiply_add:ident, $total:ident) => {
        impl Real for $ty {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn splat<S: Simd>(simd: S, x: Self) -> S::$vector {
                simd.$splat(x)
            }

            #[inline(always)]
            fn plus<S: Simd>(simd: S, a: S::$vector, b: S::$vector) -> S::$vector {
                simd.$add(a, b)
            }

            #[inline(always)]
            fn multiply_add<S: Simd>(
                simd: S,
                [a, b]: [S::$vector; 2],
                sum: S::$vector,
            ) -> S::$vector {
                simd.$multiply_add(a, b, sum)
            }

            #[inline(always)]
            fn total<S: Simd>(simd: S, x: S::$vector) -> Self {
                simd.$total(x)
            }
        }
    };
}

real!(f32, f32s, splat_f32s, add_f32s, mul_add_e_f32s, reduce_sum_f32s);
real!(f64, f64s, splat_f64s, add_f64s, mul_add_e_f64s, reduce_sum_f64s);

/// `result[i][j] = Σ left[i][offsets[k]] · panel[k · panel_stride + j]`.
#[derive(Debug)]
pub(super) struct Tile<T> {
    pub(super) left: [*const T; ROWS],
    pub(super) offsets: *const [isize],
    pub(super) panel: *const T,
    pub(super) panel_stride: isize,
    pub(super) result: [*mut T; ROWS],
    /// Whether to add to the result, rather than replace it.
    pub(super) accumulates: bool,
    /// What to fetch meanwhile: an address, and the bytes by which it moves in each step.
    pub(super) ahead: (*const u8, usize),
}

/// The routine for a tile of `rows` by 1, 2 or 4 `vectors`, or one row by [`WIDE`].
pub(super) fn micro<T: Real>(isa: Isa, rows: usize, vectors: usize) -> Compiled<Tile<T>> {
    fn of_width<T: Real, const VECTORS: usize>(isa: Isa, rows: usize) -> Compiled<Tile<T>> {
        match rows {
            1 => isa.compile::<Micro<T, 1, VECTORS>>(),
            2 => isa.compile::<Micro<T, 2, VECTORS>>(),
            3 => isa.compile::<Micro<T, 3, VECTORS>>(),
            4 => isa.compile::<Micro<T, 4, VECTORS>>(),
            5 => isa.compile::<Micro<T, 5, VECTORS>>(),
            _ => isa.compile::<Micro<T, ROWS, VECTORS>>(),
        }
    }
    match vectors {
        1 => of_width::<T, 1>(isa, rows),
        2 => of_width::<T, 2>(isa, rows),
        4 => of_width::<T, 4>(isa, rows),
        _ => isa.compile::<Micro<T, 1, WIDE>>(),
    }
}

struct Micro<T, const R: usize, const V: usize>(PhantomData<T>);

impl<T: Real, const R: usize, const V: usize> Routine for Micro<T, R, V> {
    type Input = Tile<T>;

    #[inline(always)]
    unsafe fn run<S: Target>(simd: S, tile: &Tile<T>) {
        if const { R * V > S::VECTOR_REGISTERS } {
            unreachable!("a tile is never larger than the registers");
        }
        let row_bytes = V * size_of::<T::Vector<S>>();
        for result in &tile.result[..R] {
            for byte in (0..row_bytes).step_by(LINE).chain([row_bytes - 1]) {
                prefetch(result.cast::<u8>().wrapping_add(byte));
            }
        }
        let mut sums = [[T::splat(simd, 0.0.into()); V]; R];
        let (left, mut panel, (mut ahead, ahead_step)) = (tile.left, tile.panel, tile.ahead);
        let (breadth, lines) = (row_bytes / size_of::<T>(), row_bytes.div_ceil(LINE).min(UNROLL));
        let mut offsets = &*tile.offsets;
        // A core that is shared with another thread runs out of issue slots before multipliers.
        if R > 1 && tile.panel_stride == breadth as isize && UNROLL * ahead_step <= lines * LINE {
            let groups;
            (groups, offsets) = offsets.as_chunks::<UNROLL>();
            for group in groups {
                for (step, offset) in group.iter().enumerate() {
                    if step < lines {
                        prefetch(ahead.wrapping_add(step * LINE));
                    }
                    Self::step(simd, &mut sums, &left, *offset, panel.add(step * breadth));
                    // Or later steps' loads are hoisted until the sums no longer fit the registers.
                    compiler_fence(Ordering::SeqCst);
                }
                panel = panel.wrapping_add(UNROLL * breadth);
                ahead = ahead.wrapping_add(UNROLL * ahead_step);
            }
        }
        for &offset in offsets {
            prefetch(ahead);
            Self::step(simd, &mut sums, &left, offset, panel);
            (panel, ahead) =
                (panel.wrapping_offset(tile.panel_stride), ahead.wrapping_add(ahead_step));
        }
        for (sums, result) in sums.iter().zip(tile.result) {
            for (vector, &sum) in sums.iter().enumerate() {
                let result = result.cast::<T::Vector<S>>().add(vector);
                let sum = if tile.accumulates {
                    T::plus(simd, result.read_unaligned(), sum)
                } else {
                    sum
                };
                result.write_unaligned(sum);
            }
        }
    }
}

impl<T: Real, const R: usize, const V: usize> Micro<T, R, V> {
    #[inline(always)]
    unsafe fn step<S: Target>(
        simd: S,
        sums: &mut [[T::Vector<S>; V]; R],
        left: &[*const T; ROWS],
        offset: isize,
        panel: *const T,
    ) {
        let right = panel.cast::<[T::Vector<S>; V]>().read_unaligned();
        for row in 0..R {
            let left = T::splat(simd, left[row].wrapping_offset(offset).read());
            for vector in 0..V {
                sums[row][vector] = T::multiply_add(simd, [left, right[vector]], sums[row][vector]);
            }
        }
    }
}
