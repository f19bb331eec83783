//! The micro-kernel: the innermost loop of a product, which keeps an MR × NR tile of the result in
//! vector registers.
//!
//! Each step along the depth loads one row of a *panel*, which is NR columns of the right operand,
//! and broadcasts one element from each of MR rows of the left one. On AVX2:
//!
//! ```text
//!                     panel row k    [ 8 floats ] [ 8 floats ]       2 loads
//! left[0][k]  ─broadcast─▶           accumulator  accumulator
//!    …                                    …            …             12 multiply-adds
//! left[5][k]  ─broadcast─▶           accumulator  accumulator        6 broadcasts
//! ```
#![allow(clippy::needless_range_loop, reason = "adaptors would be compiled again for each size")]

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::{Add, Mul};
use std::sync::atomic::{Ordering, compiler_fence};

use crate::isa::{CACHE_LINE, Compiled, Isa, SimdFunction, Target, Vector, prefetch};
use crate::number::Number;

/// The most rows of a tile. With two vectors across, 12 accumulators, two for the panel's row and
/// one for the broadcast fill 15 of AVX2's 16 registers. With four, they fill 29 of 32.
pub(super) const MR: usize = 6;
/// The vectors across a tile of one row, which needs that many accumulators to keep up with memory.
pub(super) const VECTORS_OF_ONE_ROW: usize = 8;
/// The steps of the depth that one turn of the loop takes over a dense panel.
const UNROLL: usize = 4;

/// A type that products are summed in.
pub(super) trait Summand:
    Copy + Debug + Default + Send + Sync + 'static + Add<Output = Self>
{
    type Vector<S: Target>: Vector<Self>;
    /// Whether the micro-kernel's loop is unrolled.
    const UNROLLS: bool = false;

    /// The micro-kernel for a tile of `rows`, by as many `vectors` as the blocking chose.
    fn micro(isa: Isa, rows: usize, vectors: usize) -> Compiled<MicroTile<Self>>;
}

/// One that every method has.
pub(super) trait Float: Summand + Number + From<f32> + Mul<Output = Self> {}

macro_rules! floats {
    ($($float:ty: $vector:ident),*) => {$(
        impl Float for $float {}

        impl Summand for $float {
            type Vector<S: Target> = S::$vector;
            const UNROLLS: bool = size_of::<Self>() == 4;

            fn micro(isa: Isa, rows: usize, vectors: usize) -> Compiled<MicroTile<Self>> {
                micro(isa, rows, vectors)
            }
        }
    )*};
}

floats!(f32: F32s, f64: F64s);

/// `result[i][j] = Σ left[i][offsets[k]] · panel[k · panel_stride + j]`.
#[derive(Debug)]
pub(super) struct MicroTile<T> {
    pub(super) left: [*const T; MR],
    pub(super) offsets: *const [isize],
    pub(super) panel: *const T,
    pub(super) panel_stride: isize,
    pub(super) result: [*mut T; MR],
    /// Whether to add to the result, rather than replace it.
    pub(super) accumulates: bool,
    /// What to fetch meanwhile: an address, and the bytes by which it moves in each step.
    pub(super) ahead: (*const u8, usize),
}

/// The micro-kernel for a tile of `rows` by 1, 2 or 4 `vectors`, or one row by
/// [`VECTORS_OF_ONE_ROW`].
pub(super) fn micro<T: Float>(isa: Isa, rows: usize, vectors: usize) -> Compiled<MicroTile<T>> {
    fn of_width<T: Float, const VECTORS: usize>(isa: Isa, rows: usize) -> Compiled<MicroTile<T>> {
        match rows {
            1 => isa.compile::<MicroKernel<T, 1, VECTORS>>(),
            2 => isa.compile::<MicroKernel<T, 2, VECTORS>>(),
            3 => isa.compile::<MicroKernel<T, 3, VECTORS>>(),
            4 => isa.compile::<MicroKernel<T, 4, VECTORS>>(),
            5 => isa.compile::<MicroKernel<T, 5, VECTORS>>(),
            _ => isa.compile::<MicroKernel<T, MR, VECTORS>>(),
        }
    }
    match vectors {
        1 => of_width::<T, 1>(isa, rows),
        2 => of_width::<T, 2>(isa, rows),
        4 => of_width::<T, 4>(isa, rows),
        _ => isa.compile::<MicroKernel<T, 1, VECTORS_OF_ONE_ROW>>(),
    }
}

/// For `R` rows by `V` vectors.
pub(super) struct MicroKernel<T, const R: usize, const V: usize>(PhantomData<T>);

impl<T: Summand, const R: usize, const V: usize> SimdFunction for MicroKernel<T, R, V> {
    type Input = MicroTile<T>;

    #[inline(always)]
    unsafe fn run<S: Target>(tile: &MicroTile<T>) {
        // `blocking::vectors` never asks for these, so no code is made for them.
        if const { R > 1 && V > S::REGISTERS / 8 } {
            unreachable!("a tile is never larger than the registers");
        }
        let row_bytes = V * size_of::<T::Vector<S>>();
        for row in 0..R {
            let result = tile.result[row].cast::<u8>();
            for line in 0..row_bytes.div_ceil(CACHE_LINE) {
                prefetch(result.wrapping_add(line * CACHE_LINE));
            }
            prefetch(result.wrapping_add(row_bytes - 1));
        }
        let mut accumulators = [[T::Vector::<S>::splat(T::default()); V]; R];
        let (left, mut panel, (mut ahead, ahead_step)) = (tile.left, tile.panel, tile.ahead);
        let (nr, lines) = (row_bytes / size_of::<T>(), row_bytes.div_ceil(CACHE_LINE).min(UNROLL));
        let mut offsets = &*tile.offsets;
        // Unrolling saves a few instructions a step, which counts when another hardware thread
        // takes half of the core's issue slots. It makes five times the code, so only `f32` has it.
        if const { R > 1 && S::HAS_FMA && T::UNROLLS }
            && tile.panel_stride == nr as isize
            && UNROLL * ahead_step <= lines * CACHE_LINE
        {
            let groups;
            (groups, offsets) = offsets.as_chunks::<UNROLL>();
            for group in groups {
                for step in 0..UNROLL {
                    if step < lines {
                        prefetch(ahead.wrapping_add(step * CACHE_LINE));
                    }
                    Self::step::<S>(&mut accumulators, &left, group[step], panel.add(step * nr));
                    // Or later steps' loads are hoisted until the registers overflow.
                    compiler_fence(Ordering::SeqCst);
                }
                panel = panel.wrapping_add(UNROLL * nr);
                ahead = ahead.wrapping_add(UNROLL * ahead_step);
            }
        }
        for &offset in offsets {
            prefetch(ahead);
            Self::step::<S>(&mut accumulators, &left, offset, panel);
            (panel, ahead) =
                (panel.wrapping_offset(tile.panel_stride), ahead.wrapping_add(ahead_step));
        }
        for row in 0..R {
            for vector in 0..V {
                let (sum, result) = (accumulators[row][vector], tile.result[row]);
                let result = result.cast::<T::Vector<S>>().add(vector);
                let sum = if tile.accumulates { result.read_unaligned().add(sum) } else { sum };
                result.write_unaligned(sum);
            }
        }
    }
}

impl<T: Summand, const R: usize, const V: usize> MicroKernel<T, R, V> {
    /// One step of the depth.
    ///
    /// # Safety
    /// The CPU has `S`. `V` vectors are readable at `panel`, and an element at `offset` in `R`
    /// rows.
    #[inline(always)]
    unsafe fn step<S: Target>(
        accumulators: &mut [[T::Vector<S>; V]; R],
        left: &[*const T; MR],
        offset: isize,
        panel: *const T,
    ) {
        let right = panel.cast::<[T::Vector<S>; V]>().read_unaligned();
        for row in 0..R {
            let left = T::Vector::<S>::splat(left[row].wrapping_offset(offset).read());
            for vector in 0..V {
                accumulators[row][vector] =
                    accumulators[row][vector].add_product(left, right[vector]);
            }
        }
    }
}
