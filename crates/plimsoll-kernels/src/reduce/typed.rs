//! The typed inner loops of reductions whose region is one commutative and associative op.

use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitXor};

use half::slice::HalfFloatSliceExt;
use plimsoll_ir::op::BinaryOp;
use plimsoll_tensor::{Bool, Complex32, Complex64, DType, bf16, f16};

use crate::accumulator::{Accumulator, Compensated, SHORT_SUM};
use crate::bytes::{view, view_mut};
use crate::dense::walk::Run;
use crate::flush::Flush;
use crate::isa::keep_as_written;
use crate::number::{Number, by_dtype};

/// Combines elements of one type into accumulators of another. A run walks the accumulators and
/// the elements, in that order.
pub(crate) trait Reducer: Debug + Sync {
    /// Combines each element of the run into its accumulator.
    fn accumulate(&self, accumulators: &mut [u8], elements: &[u8], run: Run<2>);

    /// Combines `len` neighbours from each pair of a start in the sums and one in the elements.
    fn accumulate_each(&self, sums: &mut [u8], elements: &[u8], starts: [&[usize]; 2], len: usize);

    /// Whether it has [`accumulate_at`](Self::accumulate_at).
    fn takes_indices(&self) -> bool;

    /// Combines each element, or the only one, into the sum at its index, if there is such a sum.
    fn accumulate_at(&self, sums: &mut [u8], elements: &[u8], indices: &[i32]);

    /// As [`accumulate`](Self::accumulate), but each partial result is also written to `output`, at
    /// its element's index. The run stays on one accumulator, or else is contiguous in both.
    fn scan(&self, accumulators: &mut [u8], elements: &[u8], output: &mut [u8], run: Run<2>);
}

/// The reducer of `op` from `dtype` into `accumulator`, if there is one.
pub(crate) fn reducer(
    op: BinaryOp,
    dtype: DType,
    accumulator: Accumulator,
) -> Option<&'static dyn Reducer> {
    use BinaryOp as B;
    use DType::{BF16, C64, C128, F16, F32, F64};
    macro_rules! typed {
        ($op:ty, $element:ty, $accumulator:ty) => {
            &Typed::<$op, $element, $accumulator>(PhantomData) as &'static dyn Reducer
        };
    }
    /// For an op that gives the same bits whatever the sign.
    macro_rules! unsigned {
        ($op:ty) => {
            match dtype.width() {
                1 => typed!($op, u8, u8),
                2 => typed!($op, u16, u16),
                4 => typed!($op, u32, u32),
                _ => typed!($op, u64, u64),
            }
        };
    }
    if accumulator != Accumulator::plain(dtype) {
        return Some(match (op, dtype, accumulator.dtype) {
            (B::Add, F16, F32) => typed!(Add, f16, f32),
            (B::Add, F16, F64) => typed!(Add, f16, f64),
            (B::Add, BF16, F32) => typed!(Add, bf16, f32),
            (B::Add, BF16, F64) => typed!(Add, bf16, f64),
            (B::Add, F32, F64) => typed!(Add, f32, f64),
            (B::Add, F64, F64) => typed!(Add, f64, Compensated<f64>),
            (B::Add, C64, C128) => typed!(Add, Complex32, Complex64),
            (B::Add, C128, C128) => typed!(Add, Complex64, Compensated<Complex64>),
            (B::Multiply, F16, F32) => typed!(Multiply, f16, f32),
            (B::Multiply, BF16, F32) => typed!(Multiply, bf16, f32),
            (B::Multiply, F32, F64) => typed!(Multiply, f32, f64),
            (B::Multiply, C64, C128) => typed!(Multiply, Complex32, Complex64),
            _ => return None,
        });
    }
    Some(match op {
        B::And | B::Multiply | B::Minimum if dtype == DType::Bool => typed!(Multiply, Bool, Bool),
        B::Or | B::Add | B::Maximum if dtype == DType::Bool => typed!(Add, Bool, Bool),
        B::Add if dtype.is_integer() => unsigned!(Add),
        B::Multiply if dtype.is_integer() => unsigned!(Multiply),
        B::Add if dtype == F16 => &AddHalves,
        B::Add => by_dtype!(dtype, [half float complex], T => typed!(Add, T, T)),
        B::Multiply => by_dtype!(dtype, [half float complex], T => typed!(Multiply, T, T)),
        B::Maximum => by_dtype!(dtype, [integer half float complex], T => typed!(Maximum, T, T)),
        B::Minimum => by_dtype!(dtype, [integer half float complex], T => typed!(Minimum, T, T)),
        B::And => unsigned!(And),
        B::Or => unsigned!(Or),
        B::Xor if dtype.is_integer() => unsigned!(Xor),
        // The host can run any other op as a region.
        _ => return None,
    })
}

trait Operator<T>: Sync {
    /// Whether it is worth vector loops, for the element types that are.
    const IS_COMMON: bool;

    fn apply(a: T, b: T, flush: Flush) -> T;
}

macro_rules! operators {
    (|$a:ident, $b:ident, $flush:ident| $($name:ident [$($bound:tt)*] $common:literal: $body:expr,)*) => {$(
        struct $name;

        impl<T: $($bound)*> Operator<T> for $name {
            const IS_COMMON: bool = $common;

            #[inline(always)]
            fn apply($a: T, $b: T, $flush: Flush) -> T {
                $body
            }
        }
    )*};
}

operators! { |a, b, _flush|
    Add [Number] true: a.plus(b),
    Multiply [Number] true: a.times(b),
    Maximum [Number] true: a.larger(b).flushed(_flush),
    Minimum [Number] true: a.smaller(b).flushed(_flush),
    And [BitAnd<Output = T>] false: a & b,
    Or [BitOr<Output = T>] false: a | b,
    Xor [BitXor<Output = T>] false: a ^ b,
}

/// The reducer of operator `O`, from elements `X` into accumulators `A`.
struct Typed<O, X, A>(PhantomData<(O, X, A)>);

impl<O, X, A> Debug for Typed<O, X, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(std::any::type_name::<Self>())
    }
}

/// The running results of a long row. One chain of additions would wait 4 cycles for each.
const LANES: usize = 8;

impl<O: Operator<A>, X: Number, A: Number> Typed<O, X, A> {
    /// There are some 70 reducers. The rest of them have scalar loops alone.
    const IS_COMMON: bool = O::IS_COMMON && X::IS_COMMON;
    /// Whether it has a vector loop that combines one row into another. The gradient of an
    /// embedding does that, and is often in 16 bits.
    const ADDS_ROWS: bool = Self::IS_COMMON || (O::IS_COMMON && size_of::<X>() == 2);
    /// Whether long rows are likely enough for a loop that keeps the accumulator in a register.
    const IS_LONG: bool = Self::IS_COMMON || size_of::<A>() > size_of::<X>();
    /// Whether it has loops for a scatter, which accumulates in the elements' own type.
    const IS_SCATTERED: bool = Self::IS_COMMON && size_of::<A>() == size_of::<X>();

    /// Combines at least [`LANES`] elements into `total`.
    fn in_lanes(mut total: A, elements: &[X], flush: Flush) -> A {
        let (chunks, rest) = elements.as_chunks::<LANES>();
        let mut lanes = [total; LANES];
        for lane in 0..LANES {
            lanes[lane] = chunks[0][lane].to();
        }
        for chunk in &chunks[1..] {
            for lane in 0..LANES {
                lanes[lane] = O::apply(lanes[lane], chunk[lane].to(), flush);
            }
            keep_as_written();
        }
        for lane in lanes {
            total = O::apply(total, lane, flush);
        }
        for &element in rest {
            total = O::apply(total, element.to(), flush);
            keep_as_written();
        }
        total
    }
}

impl<O: Operator<A>, X: Number, A: Number> Reducer for Typed<O, X, A> {
    #[inline(never)]
    fn accumulate(&self, accumulators: &mut [u8], elements: &[u8], run: Run<2>) {
        let (sums, elements) = (view_mut::<A>(accumulators), view::<X>(elements));
        let (Run { starts: [to, from], len, steps }, flush) = (run, Flush::new());
        if Self::ADDS_ROWS && matches!(steps, [1, 1]) {
            let (sums, elements) = (&mut sums[to..to + len], &elements[from..from + len]);
            for at in 0..len {
                sums[at] = O::apply(sums[at], elements[at].to(), flush);
            }
        } else if Self::IS_COMMON && matches!(steps, [0, 1]) && len > SHORT_SUM {
            sums[to] = Self::in_lanes(sums[to], &elements[from..from + len], flush);
        } else if Self::IS_LONG && steps[0] == 0 {
            let mut total = sums[to];
            for [_, from] in run.indices() {
                total = O::apply(total, elements[from].to(), flush);
                keep_as_written();
            }
            sums[to] = total;
        } else {
            for [to, from] in run.indices() {
                sums[to] = O::apply(sums[to], elements[from].to(), flush);
                keep_as_written();
            }
        }
    }

    fn accumulate_each(&self, sums: &mut [u8], elements: &[u8], starts: [&[usize]; 2], len: usize) {
        if const { !Self::IS_SCATTERED } {
            return one_at_a_time(self, sums, elements, starts, len);
        }
        let (sums, elements, flush) = (view_mut::<A>(sums), view::<X>(elements), Flush::new());
        let pairs = starts[0].iter().zip(starts[1]);
        if len == 1 {
            return pairs.for_each(|(&to, &from)| {
                sums[to] = O::apply(sums[to], elements[from].to(), flush);
            });
        }
        for (&to, &from) in pairs {
            let (sums, last_sums) = sums[to..to + len].as_chunks_mut::<LANES>();
            let (elements, last_elements) = elements[from..from + len].as_chunks::<LANES>();
            for (sums, elements) in sums.iter_mut().zip(elements) {
                let (mut totals, elements) = (*sums, *elements);
                for lane in 0..LANES {
                    totals[lane] = O::apply(totals[lane], elements[lane].to(), flush);
                }
                *sums = totals;
                keep_as_written();
            }
            for (sum, element) in last_sums.iter_mut().zip(last_elements) {
                *sum = O::apply(*sum, element.to(), flush);
                keep_as_written();
            }
        }
    }

    fn takes_indices(&self) -> bool {
        Self::IS_SCATTERED
    }

    fn accumulate_at(&self, sums: &mut [u8], elements: &[u8], indices: &[i32]) {
        if const { !Self::IS_SCATTERED } {
            unreachable!("it takes no indices");
        }
        let (sums, flush) = (view_mut::<A>(sums), Flush::new());
        let mut combine = |index: i32, element: X| {
            // A negative index becomes a huge one.
            if let Some(sum) = sums.get_mut(index as usize) {
                *sum = O::apply(*sum, element.to(), flush);
            }
        };
        match view::<X>(elements) {
            &[only] => indices.iter().for_each(|&index| combine(index, only)),
            all => indices.iter().zip(all).for_each(|(&index, &element)| combine(index, element)),
        }
    }

    fn scan(&self, accumulators: &mut [u8], elements: &[u8], output: &mut [u8], run: Run<2>) {
        let (sums, elements) = (view_mut::<A>(accumulators), view::<X>(elements));
        let (output, flush) = (view_mut::<X>(output), Flush::new());
        let Run { starts: [to, from], len, steps } = run;
        if Self::IS_LONG && steps[0] == 0 {
            let mut total = sums[to];
            for [_, at] in run.indices() {
                total = O::apply(total, elements[at].to(), flush);
                output[at] = total.to();
                keep_as_written();
            }
            sums[to] = total;
        } else if Self::IS_COMMON {
            let (sums, elements) = (&mut sums[to..to + len], &elements[from..from + len]);
            let output = &mut output[from..from + len];
            for at in 0..len {
                sums[at] = O::apply(sums[at], elements[at].to(), flush);
                output[at] = sums[at].to();
            }
        } else {
            for [to, at] in run.indices() {
                sums[to] = O::apply(sums[to], elements[at].to(), flush);
                output[at] = sums[to].to();
                keep_as_written();
            }
        }
    }
}

/// Adds `f16` to `f16`. Rows are converted in bulk, for which the CPU may have instructions.
#[derive(Debug)]
struct AddHalves;

impl AddHalves {
    const TYPED: Typed<Add, f16, f16> = Typed(PhantomData);
}

impl Reducer for AddHalves {
    fn accumulate(&self, accumulators: &mut [u8], elements: &[u8], run: Run<2>) {
        const BULK: usize = 128;
        let Run { starts: [to, from], len: len @ 16.., steps: [1, 1] } = run else {
            return Self::TYPED.accumulate(accumulators, elements, run);
        };
        let sums = view_mut::<f16>(accumulators)[to..to + len].chunks_mut(BULK);
        let [mut totals, mut terms] = [[0.0; BULK]; 2];
        for (sums, elements) in sums.zip(view::<f16>(elements)[from..from + len].chunks(BULK)) {
            let (totals, terms) = (&mut totals[..sums.len()], &mut terms[..sums.len()]);
            sums.convert_to_f32_slice(totals);
            elements.convert_to_f32_slice(terms);
            totals.iter_mut().zip(terms).for_each(|(total, term)| *total += *term);
            sums.convert_from_f32_slice(totals);
        }
    }

    fn accumulate_each(&self, sums: &mut [u8], elements: &[u8], starts: [&[usize]; 2], len: usize) {
        one_at_a_time(self, sums, elements, starts, len);
    }

    fn takes_indices(&self) -> bool {
        false
    }

    fn accumulate_at(&self, _: &mut [u8], _: &[u8], _: &[i32]) {
        unreachable!("it takes no indices");
    }

    fn scan(&self, accumulators: &mut [u8], elements: &[u8], output: &mut [u8], run: Run<2>) {
        Self::TYPED.scan(accumulators, elements, output, run);
    }
}

#[inline(never)]
fn one_at_a_time(
    reducer: &dyn Reducer,
    sums: &mut [u8],
    elements: &[u8],
    [targets, sources]: [&[usize]; 2],
    len: usize,
) {
    for (&to, &from) in targets.iter().zip(sources) {
        reducer.accumulate(sums, elements, Run::contiguous([to, from], len));
    }
}
