//! The inner loops of `argmax` and `argmin`, which reduce values and their indices together.

use std::hint::select_unpredictable;

use plimsoll_tensor::{DType, Tag, bf16, f16};

use crate::bytes::{view, view_mut};
use crate::dense::walk::Run;
use crate::number::Number;

/// Combines a run of values and indices into the best so far. The flag asks for the largest.
pub(super) type Extreme = fn(&mut [&mut [u8]], &[&[u8]], Run<2>, bool);

/// The loop of [`Idiom::Extreme`](plimsoll_ir::Idiom::Extreme), if the types are usual ones.
pub(super) fn extreme(value: DType, index: DType) -> Option<Extreme> {
    /// For values `$stored` that are compared as `$key`.
    macro_rules! of {
        ($function:ident, $stored:ty $(, $key:ty)?) => {
            match index {
                DType::I32 => Some($function::<$stored, $($key,)? i32>),
                DType::I64 => Some($function::<$stored, $($key,)? i64>),
                _ => None,
            }
        };
    }
    match value.tag() {
        Tag::F32 => of!(by_vectors, f32),
        Tag::F64 => of!(by_vectors, f64),
        Tag::F16 => of!(one_by_one, f16, f32),
        Tag::BF16 => of!(one_by_one, bf16, f32),
        Tag::Bool | Tag::U8 => of!(one_by_one, u8, u8),
        Tag::U16 => of!(one_by_one, u16, u16),
        Tag::U32 => of!(one_by_one, u32, u32),
        Tag::U64 => of!(one_by_one, u64, u64),
        Tag::I8 => of!(one_by_one, i8, i8),
        Tag::I16 => of!(one_by_one, i16, i16),
        Tag::I32 => of!(one_by_one, i32, i32),
        Tag::I64 => of!(one_by_one, i64, i64),
        Tag::C64 | Tag::C128 | Tag::Code => None,
    }
}

/// The region itself: a NaN that is there stays, and of equal values the lower index does.
#[inline(always)]
fn pick<T: Number, K: Number + PartialOrd, I: Ord + Copy>(
    (a, i): (T, I),
    (b, j): (T, I),
    largest: bool,
) -> (T, I) {
    let (x, y) = (a.to::<K>(), b.to::<K>());
    let wins = select_unpredictable(largest, x > y, x < y) | x.partial_cmp(&x).is_none();
    let keeps_index = wins | ((x == y) & (i < j));
    (select_unpredictable(wins, a, b), select_unpredictable(keeps_index, i, j))
}

#[inline(never)]
fn one_by_one<T: Number, K: Number + PartialOrd, I: Number + Ord>(
    best: &mut [&mut [u8]],
    elements: &[&[u8]],
    run: Run<2>,
    largest: bool,
) {
    let [best_values, best_indices] = best else { unreachable!("the idiom has two results") };
    let (best_values, best_indices) = (view_mut::<T>(best_values), view_mut::<I>(best_indices));
    let (values, indices) = (view::<T>(elements[0]), view::<I>(elements[1]));
    for [to, from] in run.indices() {
        let (so_far, next) = ((best_values[to], best_indices[to]), (values[from], indices[from]));
        (best_values[to], best_indices[to]) = pick::<T, K, I>(so_far, next, largest);
    }
}

fn by_vectors<T: Number + PartialOrd, I: Number + Ord>(
    best: &mut [&mut [u8]],
    elements: &[&[u8]],
    run: Run<2>,
    largest: bool,
) {
    /// The elements that are tested at once for holding nothing better.
    const BLOCK: usize = 32;
    let [best_values, best_indices] = best else { unreachable!("the idiom has two results") };
    let (best_values, best_indices) = (view_mut::<T>(best_values), view_mut::<I>(best_indices));
    let Run { starts: [to, from], len, steps } = run;
    let (values, indices) = (&view::<T>(elements[0])[from..], &view::<I>(elements[1])[from..]);
    match steps {
        [0, 1] => {
            let mut best = (best_values[to], best_indices[to]);
            for (values, indices) in values[..len].chunks(BLOCK).zip(indices.chunks(BLOCK)) {
                // Few blocks of a long row hold a new extreme, and this test vectorises.
                let is_beaten = values.first_chunk::<BLOCK>().is_some_and(|block| match largest {
                    true => block.iter().fold(true, |all, &b| all & (best.0 > b)),
                    false => block.iter().fold(true, |all, &b| all & (best.0 < b)),
                });
                if !is_beaten {
                    best = best_of(best, values, indices, largest);
                }
            }
            (best_values[to], best_indices[to]) = best;
        }
        [1, 1] => {
            let best = best_values[to..][..len].iter_mut().zip(&mut best_indices[to..][..len]);
            for ((a, i), (&b, &j)) in best.zip(values.iter().zip(indices)) {
                (*a, *i) = pick::<T, T, I>((*a, *i), (b, j), largest);
            }
        }
        _ => one_by_one::<T, T, I>(best, elements, run, largest),
    }
}

/// Takes in a short block. It finds the value first and then its index, so that no step waits long
/// for the one before. NaN, and zeros that tie without being the same, need the region's own order.
#[inline(always)]
fn best_of<T: Number + PartialOrd, I: Number + Ord>(
    best: (T, I),
    values: &[T],
    indices: &[I],
    largest: bool,
) -> (T, I) {
    let (mut extreme, mut has_nan) = (best.0, best.0.partial_cmp(&best.0).is_none());
    for &b in values {
        has_nan |= b.partial_cmp(&b).is_none();
        extreme = match largest {
            true => {
                if extreme > b {
                    extreme
                } else {
                    b
                }
            }
            false => {
                if extreme < b {
                    extreme
                } else {
                    b
                }
            }
        };
    }
    let pairs = values.iter().zip(indices);
    if has_nan || extreme == T::default() {
        return pairs.fold(best, |best, (&b, &j)| pick::<T, T, I>(best, (b, j), largest));
    }
    let index = |a: T, i: I| select_unpredictable(a == extreme, i, f64::INFINITY.to());
    (extreme, pairs.fold(index(best.0, best.1), |i, (&b, &j)| i.min(index(b, j))))
}
