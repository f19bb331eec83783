//! Reduces one tile into a reduction's result.

use std::hint::black_box;
use std::marker::PhantomData;

use plimsoll_ir::op::BinaryOp;
use plimsoll_tensor::{Complex32, DType};

use super::LANES;
use crate::accumulator::SHORT_SUM;
use crate::flush::Flush;
use crate::isa::{Compiled, Isa, SimdFunction, Target, keep_as_written};
use crate::number::Number;
use crate::strided::copy::Matrix;

#[derive(Debug)]
pub(super) struct ReduceArgs {
    /// Has contiguous rows.
    pub(super) from: Matrix,
    /// Has a zero stride along what is reduced.
    pub(super) to: Matrix,
    pub(super) shape: [usize; 2],
    pub(super) start: Start,
}

/// What the tile is combined with.
#[derive(Clone, Copy, Debug)]
pub(super) enum Start {
    /// The result so far.
    Result,
    /// The element with these bits.
    Initial(u64),
    /// Nothing: the tile begins a later part of the reduction.
    Afresh,
}

trait Operator {
    type Element: Number;
    /// Whether it picks an operand, which may then need flushing.
    const PICKS: bool;
    const IS_FLOAT: bool;
    const IDENTITY: Self::Element;

    fn apply(a: Self::Element, b: Self::Element) -> Self::Element;
}

/// The function that reduces `dtype` with `op`, if there is one.
pub(super) fn tile_reducer(isa: Isa, op: BinaryOp, dtype: DType) -> Option<Compiled<ReduceArgs>> {
    macro_rules! reducer {
        ($compile:ident, $picks:literal, $ty:ty, $identity:expr, |$a:ident, $b:ident| $body:expr) => {{
            struct Op;
            impl Operator for Op {
                type Element = $ty;
                const PICKS: bool = $picks;
                const IS_FLOAT: bool = <$ty as plimsoll_tensor::Element>::DTYPE.is_float();
                const IDENTITY: $ty = $identity;

                #[inline(always)]
                fn apply($a: $ty, $b: $ty) -> $ty {
                    $body
                }
            }
            isa.$compile::<ReduceTile<Op>>()
        }};
    }
    // As `larger` and `smaller`, but any NaN gives all ones, which makes a shorter chain of ops.
    macro_rules! extreme {
        ($compile:ident, $ty:ty, $identity:ident, $beats:tt, $join:tt) => {
            reducer!($compile, true, $ty, <$ty>::$identity, |a, b| {
                let (first, second) = (if a $beats b { a } else { b }, if b $beats a { b } else { a });
                let nan = if a.is_nan() | b.is_nan() { !0 } else { 0 };
                <$ty>::from_bits(first.to_bits() $join second.to_bits() | nan)
            })
        };
    }
    use {BinaryOp::*, DType::*};
    Some(match (op, dtype) {
        (Add, F32) => reducer!(compile, false, f32, -0.0, |a, b| a + b),
        (Maximum, F32) => extreme!(compile, f32, NEG_INFINITY, >, &),
        (Minimum, F32) => extreme!(compile_256, f32, INFINITY, <, |),
        (Add, F64) => reducer!(compile_256, false, f64, -0.0, |a, b| a + b),
        (Maximum, F64) => extreme!(compile_256, f64, NEG_INFINITY, >, &),
        (Minimum, F64) => extreme!(compile_256, f64, INFINITY, <, |),
        (Add, C64) => {
            reducer!(compile_256, false, Complex32, Complex32::new(-0.0, -0.0), |a, b| a + b)
        }
        (Add, I32 | U32) => reducer!(compile_256, false, u32, 0, |a, b| a.wrapping_add(b)),
        (Maximum, I32) => reducer!(compile_256, false, i32, i32::MIN, |a, b| a.max(b)),
        (Minimum, I32) => reducer!(compile_256, false, i32, i32::MAX, |a, b| a.min(b)),
        (Add, I64 | U64) => reducer!(compile_256, false, u64, 0, |a, b| a.wrapping_add(b)),
        (Maximum, I64) => reducer!(compile_256, false, i64, i64::MIN, |a, b| a.max(b)),
        (Minimum, I64) => reducer!(compile_256, false, i64, i64::MAX, |a, b| a.min(b)),
        (Or, Bool) => reducer!(compile_256, false, u8, 0, |a, b| (a | b).min(1)),
        (And, Bool) => reducer!(compile_256, false, u8, 1, |a, b| a.min(b).min(1)),
        _ => return None,
    })
}

struct ReduceTile<O>(PhantomData<O>);

impl<O: Operator> SimdFunction for ReduceTile<O> {
    type Input = ReduceArgs;

    #[inline(always)]
    unsafe fn run<S: Target>(args: &ReduceArgs) {
        let ReduceArgs { from, to, shape: [rows, columns], start } = *args;
        let start = match start {
            Start::Result => None,
            Start::Initial(bits) => Some((&raw const bits).cast::<O::Element>().read_unaligned()),
            Start::Afresh => Some(O::IDENTITY),
        };
        let flush = Flush::new();
        // Each group of rows goes to one place.
        let (groups, rows) = if to.strides[0] == 0 { (1, rows) } else { (rows, 1) };
        let row = from.strides[0];
        for group in 0..groups as isize {
            let from = from.start.cast::<O::Element>().offset(group * row);
            let result = to.start.cast::<O::Element>().offset(group * to.strides[0]);
            if to.strides[1] == 0 {
                let (mut total, is_large) = (O::IDENTITY, rows * columns > SHORT_SUM);
                for index in 0..rows as isize {
                    // In a large tile each row has a subtotal, or short rows would make one chain.
                    let first = if is_large { O::IDENTITY } else { total };
                    let next = Self::across(first, from.offset(index * row), columns);
                    total = if is_large { O::apply(total, next) } else { next };
                }
                Self::merge(result, start, [total], flush);
                continue;
            }
            let whole = if to.strides[1] == 1 { columns / LANES * LANES } else { 0 };
            for column in (0..whole / LANES).map(|chunk| chunk * LANES) {
                let totals = match rows {
                    1 => Self::down::<LANES>(from.add(column), row, 1),
                    _ => Self::down::<LANES>(from.add(column), row, rows),
                };
                Self::merge(result.add(column), start, totals, flush);
                keep_as_written();
            }
            for column in whole..columns {
                let total = Self::down::<1>(from.add(column), row, rows);
                Self::merge(result.offset(column as isize * to.strides[1]), start, total, flush);
                keep_as_written();
            }
        }
    }
}

impl<O: Operator> ReduceTile<O> {
    #[inline(always)]
    fn combine<const N: usize>(mut a: [O::Element; N], b: [O::Element; N]) -> [O::Element; N] {
        for lane in 0..N {
            a[lane] = O::apply(a[lane], b[lane]);
        }
        a
    }

    /// Reduces `N` columns of `rows` rows, which are `row` elements apart.
    ///
    /// # Safety
    /// There is at least one row, and they are readable.
    #[inline(always)]
    unsafe fn down<const N: usize>(
        from: *const O::Element,
        row: isize,
        rows: usize,
    ) -> [O::Element; N] {
        let mut totals = from.cast::<[O::Element; N]>().read_unaligned();
        for index in 1..rows as isize {
            let next = from.offset(index * row).cast::<[O::Element; N]>().read_unaligned();
            totals = Self::combine(totals, next);
            // Integers may be reordered, so the compiler would try. The narrow cases are unrolled.
            if const { N == 1 || (N >= LANES && !O::IS_FLOAT) } {
                keep_as_written();
            }
        }
        totals
    }

    /// Reduces a contiguous run into `total`: in 32 lanes and then in 8, which are halved down to
    /// one, and what is left over in index order.
    ///
    /// # Safety
    /// `len` elements are readable.
    #[inline(always)]
    unsafe fn across(mut total: O::Element, from: *const O::Element, len: usize) -> O::Element {
        const WIDE: usize = 2 * LANES;
        let (mut done, whole) = (len / WIDE * WIDE, len / 8 * 8);
        if whole > 0 {
            // Hidden from the optimiser, which would otherwise split these loops into scalars.
            let mut eight = [O::IDENTITY; 8];
            if done > 0 {
                let wide = black_box(Self::down::<WIDE>(from, WIDE as isize, len / WIDE));
                eight = Self::down::<8>(wide.as_ptr(), 8, WIDE / 8);
            }
            while done < whole {
                eight =
                    Self::combine(eight, from.add(done).cast::<[O::Element; 8]>().read_unaligned());
                done += 8;
                keep_as_written();
            }
            let eight = black_box(eight);
            let four = Self::down::<4>(eight.as_ptr(), 4, 2);
            let two = Self::down::<2>(four.as_ptr(), 2, 2);
            total = O::apply(total, O::apply(two[0], two[1]));
        }
        for index in whole..len {
            total = O::apply(total, from.add(index).read_unaligned());
            keep_as_written();
        }
        total
    }

    /// Combines `totals` with `start`, or else with the result so far, into the result.
    ///
    /// # Safety
    /// `N` elements of the result are readable and writable.
    #[inline(always)]
    unsafe fn merge<const N: usize>(
        result: *mut O::Element,
        start: Option<O::Element>,
        totals: [O::Element; N],
        flush: Flush,
    ) {
        let result = result.cast::<[O::Element; N]>();
        let so_far = match start {
            Some(start) => [start; N],
            None => result.read_unaligned(),
        };
        let mut merged = Self::combine(so_far, totals);
        if O::PICKS {
            for lane in &mut merged {
                *lane = lane.flushed(flush);
            }
        }
        result.write_unaligned(merged);
    }
}
