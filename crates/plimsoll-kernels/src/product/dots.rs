//! Products with few rows whose operands are both contiguous along the depth: each element is one
//! dot product, and the large operand is streamed once with no packing. If it is of halves or bytes
//! they are widened in registers, so there is less to stream.

use std::marker::PhantomData;

use get_size2::GetSize;
use plimsoll_tensor::DType;

use super::axes::{Groups, LEFT, RESULT, RIGHT};
use super::micro::Float;
use super::stored::{BF16, F16, Stored, Wide};
use crate::accumulator::Compensated;
use crate::isa::{
    CACHE_LINE, Compiled, Isa, SimdFunction, Target, Vector, keep_as_written, prefetch,
};
use crate::number::Number;
use crate::strided::threads::{Poller, task_count};
use crate::strided::{RunContext, Span};

/// The columns that are summed side by side. They share each load of the row, and with two
/// accumulators each there are 8 multiply-adds in flight, which is what a core can do.
const COLUMNS: usize = 4;
/// The most depth that the 1×4 kernel takes at once, which covers the usual layers of a network.
const DEEPEST: usize = 4096;
/// A deeper dot product is the compensated sum of pieces of this size, and is polled between them.
/// With AVX2 an accumulator then has 64 terms, and ending a piece costs about a tenth of its time.
const PIECE_BYTES: usize = 4096;

#[derive(Debug, GetSize)]
pub(super) struct Dots {
    groups: Groups,
    function: Compiled<DotArgs>,
    tasks: usize,
}

/// One row by [`COLUMNS`] columns, of which some may be the same.
#[derive(Debug)]
struct DotArgs {
    row: *const u8,
    columns: [*const u8; COLUMNS],
    results: [*mut u8; COLUMNS],
    depth: usize,
    /// The bytes to the next four columns, which are fetched meanwhile.
    ahead: isize,
}

impl Dots {
    pub(super) fn suit(groups: &Groups) -> bool {
        let [_, rows, columns, depth] = groups.sizes();
        // From 4 rows and 3 columns, a micro-kernel's reuse of its loads repays the packing.
        (rows <= 3 || columns <= 2)
            && depth >= 16
            && [LEFT, RIGHT].map(|tensor| groups.depth.stride(tensor)) == [Some(1); 2]
            && groups.is_wide(LEFT)
    }

    pub(super) fn new(groups: Groups, isa: Isa, threads: usize) -> Self {
        let function = match groups.dtypes[RIGHT] {
            DType::F16 => isa.compile::<Dot<f32, F16>>(),
            DType::BF16 => isa.compile::<Dot<f32, BF16>>(),
            DType::I8 => isa.compile::<Dot<f32, i8>>(),
            DType::U8 => isa.compile_256::<Dot<f32, u8>>(),
            DType::F32 => isa.compile::<Dot<f32, Wide>>(),
            _ => isa.compile::<Dot<f64, Wide>>(),
        };
        let [batch, _, columns, _] = groups.sizes();
        // It goes at the speed of memory: about 6 elements a cycle.
        let cycles = groups.sizes().into_iter().fold(1, usize::saturating_mul) / 6;
        let tasks = task_count(cycles, batch * columns.div_ceil(COLUMNS), threads);
        Self { groups, function, tasks }
    }

    /// # Safety
    /// As for [`Product::run`](super::Product::run).
    pub(super) unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let groups = &self.groups;
        let [batch, rows, columns, depth] = groups.sizes();
        let (column_groups, widths) =
            (columns.div_ceil(COLUMNS), groups.dtypes.map(|dtype| dtype.width() as isize));
        let spans = [spans[groups.operands[0]], spans[groups.operands[1]], spans[RESULT]];
        let ahead = groups.columns.innermost(RIGHT) * widths[RIGHT] * COLUMNS as isize;
        let is_stopped = context.is_stopped;
        context.share(batch * column_groups, self.tasks, &|_, units| {
            let mut poller = Poller::new(is_stopped);
            for unit in units {
                let (matrix, first) = (unit / column_groups, unit % column_groups * COLUMNS);
                let at = |tensor: usize, offset: isize| {
                    spans[tensor]
                        .start()
                        .wrapping_offset((groups.origin(tensor, matrix) + offset) * widths[tensor])
                };
                let across = |tensor| -> [_; COLUMNS] {
                    std::array::from_fn(|j| {
                        groups.columns.offset(tensor, (first + j).min(columns - 1))
                    })
                };
                let (columns, results) =
                    (across(RIGHT).map(|j| at(RIGHT, j).cast_const()), across(RESULT));
                for row in 0..rows {
                    let results = results.map(|j| at(RESULT, groups.rows.offset(RESULT, row) + j));
                    let row = at(LEFT, groups.rows.offset(LEFT, row));
                    let args = DotArgs { row, columns, results, depth, ahead };
                    let stops = if depth <= DEEPEST {
                        self.function.run(&args);
                        poller.stops_after(2 * depth + 64)
                    } else if groups.dtypes[RESULT] == DType::F32 {
                        self.run_in_pieces::<f32>(&args, &mut poller)
                    } else {
                        self.run_in_pieces::<f64>(&args, &mut poller)
                    };
                    if stops {
                        return;
                    }
                }
            }
        });
    }

    /// Says whether it was told to stop.
    ///
    /// # Safety
    /// `whole` is good for the function, whose elements are `T`.
    unsafe fn run_in_pieces<T: Float>(&self, whole: &DotArgs, poller: &mut Poller<'_>) -> bool {
        let piece = PIECE_BYTES / size_of::<T>();
        let mut totals = [Compensated::<f64>::default(); COLUMNS];
        for done in (0..whole.depth).step_by(piece) {
            let row = whole.row.add(done * size_of::<T>());
            let columns =
                whole.columns.map(|start| start.add(done * self.groups.dtypes[RIGHT].width()));
            let depth = piece.min(whole.depth - done);
            self.function.run(&DotArgs { row, columns, depth, ..*whole });
            for (total, result) in totals.iter_mut().zip(whole.results) {
                *total = total.plus(result.cast::<T>().read().to());
            }
            if poller.stops_after(2 * depth) {
                return true;
            }
        }
        for (total, result) in totals.into_iter().zip(whole.results) {
            result.cast::<T>().write(total.to());
        }
        false
    }
}

/// The 1×4 kernel, which is vectorised along the depth.
struct Dot<T, Right>(PhantomData<(T, Right)>);

impl<T: Float, Right: Stored<T>> SimdFunction for Dot<T, Right> {
    type Input = DotArgs;

    #[inline(always)]
    unsafe fn run<S: Target>(args: &DotArgs) {
        let DotArgs { row, columns, results, depth, ahead } = *args;
        let lanes = size_of::<T::Vector<S>>() / size_of::<T>();
        let mut sums = [[T::Vector::<S>::splat(0.0.into()); 2]; COLUMNS];
        let pairs = depth / (2 * lanes);
        for pair in 0..pairs {
            keep_as_written();
            let left = row.cast::<[T::Vector<S>; 2]>().add(pair).read_unaligned();
            for (sums, column) in sums.iter_mut().zip(columns) {
                let right = column.cast::<Right::Bits>().add(2 * lanes * pair);
                for line in (0..2 * lanes * size_of::<Right::Bits>()).step_by(CACHE_LINE) {
                    prefetch(right.cast::<u8>().wrapping_offset(ahead + line as isize));
                }
                let right =
                    [widened::<T, Right, S>(right), widened::<T, Right, S>(right.add(lanes))];
                sums[0] = sums[0].add_product(left[0], right[0]);
                sums[1] = sums[1].add_product(left[1], right[1]);
            }
        }
        for column in 0..COLUMNS {
            let mut total = sum_of_lanes::<T, _>(sums[column][0].add(sums[column][1]));
            for step in 2 * lanes * pairs..depth {
                let (left, right) =
                    (row.cast::<T>().add(step), columns[column].cast::<Right::Bits>().add(step));
                total = total + left.read() * Right::widen(right.read());
            }
            results[column].cast::<T>().write(total);
        }
    }
}

/// The vector whose elements are stored from `start` on.
///
/// # Safety
/// The CPU has `S`, and that many elements are readable.
#[inline(always)]
unsafe fn widened<T: Float, Right: Stored<T>, S: Target>(
    start: *const Right::Bits,
) -> T::Vector<S> {
    if let Some(vector) = Right::load::<S>(start) {
        return vector;
    }
    let mut vector = T::Vector::<S>::splat(0.0.into());
    for lane in 0..size_of::<T::Vector<S>>() / size_of::<T>() {
        (&raw mut vector).cast::<T>().add(lane).write(Right::widen(start.add(lane).read()));
    }
    vector
}

/// Adds the upper half of the lanes to the lower, until one is left.
#[inline(always)]
fn sum_of_lanes<T: Float, V: Vector<T>>(mut vector: V) -> T {
    let mut len = size_of::<V>() / size_of::<T>();
    // SAFETY: a vector is laid out as an array of its elements.
    let lanes = unsafe { std::slice::from_raw_parts_mut((&raw mut vector).cast::<T>(), len) };
    for _ in 0..len.ilog2() {
        len /= 2;
        for lane in 0..len {
            lanes[lane] = lanes[lane] + lanes[lane + len];
        }
    }
    lanes[0]
}
