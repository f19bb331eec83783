//! Products with few rows whose operands are both contiguous along the depth: each element is one
//! dot product, and the large operand is streamed once with no packing. If it is of halves or bytes
//! they are widened in registers, so there is less to stream.

use std::marker::PhantomData;

use get_size2::GetSize;
use plimsoll_tensor::DType;

use super::axes::{Groups, LEFT, RESULT, RIGHT};
use super::micro::Float;
use super::stored::{BF16, F16, Stored, Wide, widened};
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
/// A unit of work has about this much of the matrix. It repays its set-up, and stays in the first
/// cache for the other rows.
const UNIT_ELEMENTS: usize = 4096;

#[derive(Debug, GetSize)]
pub(super) struct Dots {
    groups: Groups,
    function: Compiled<DotArgs>,
    tasks: usize,
}

/// One row by some columns.
#[derive(Debug)]
struct DotArgs {
    row: *const u8,
    columns: *const u8,
    results: *mut u8,
    /// The bytes from one column to the next, and from one result to the next.
    strides: [isize; 2],
    count: usize,
    depth: usize,
}

impl Dots {
    pub(super) fn suit(groups: &Groups) -> bool {
        let [_, rows, columns, depth] = groups.sizes();
        // From 4 rows and 3 columns, a micro-kernel's reuse of its loads repays the packing. A
        // narrow operand costs more to pack, and cannot be packed beforehand.
        (rows <= if groups.is_wide(RIGHT) { 3 } else { 6 } || columns <= 2)
            && depth >= 16
            && [LEFT, RIGHT].map(|tensor| groups.depth.stride(tensor)) == [Some(1); 2]
            && groups.is_wide(LEFT)
            && groups.dtypes[RESULT].is_float()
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
        let (line, width) = Self::cut(&groups);
        let tasks = task_count(cycles, batch * (columns / line) * line.div_ceil(width), threads);
        Self { groups, function, tasks }
    }

    /// # Safety
    /// As for [`Product::run`](super::Product::run).
    pub(super) unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let groups = &self.groups;
        let [batch, rows, columns, depth] = groups.sizes();
        let widths = groups.dtypes.map(|dtype| dtype.width() as isize);
        let spans = [spans[groups.operands[0]], spans[groups.operands[1]], spans[RESULT]];
        let strides =
            [RIGHT, RESULT].map(|tensor| groups.columns.innermost(tensor) * widths[tensor]);
        let (line, width) = Self::cut(groups);
        let (per_line, lines) = (line.div_ceil(width), columns / line);
        let is_stopped = context.is_stopped;
        context.share(batch * lines * per_line, self.tasks, &|_, units| {
            let mut poller = Poller::new(is_stopped);
            for unit in units {
                let (matrix, within) = (unit / per_line / lines, unit % per_line * width);
                let (first, count) =
                    (unit / per_line % lines * line + within, width.min(line - within));
                let at = |tensor: usize, row: usize| {
                    let offset = groups.origin(tensor, matrix)
                        + groups.rows.offset(tensor, row)
                        + groups.columns.offset(tensor, first);
                    spans[tensor].start().wrapping_offset(offset * widths[tensor])
                };
                for row in 0..rows {
                    let (row, columns, results) = (at(LEFT, row), at(RIGHT, row), at(RESULT, row));
                    let args = DotArgs { row, columns, results, strides, count, depth };
                    let stops = if depth <= DEEPEST {
                        self.function.run(&args);
                        poller.stops_after(count * (depth / 2 + 16) + 64)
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

    /// The columns that are evenly spaced, and how many of them make a unit of work.
    fn cut(groups: &Groups) -> (usize, usize) {
        let line = groups.columns.0.last().map_or(1, |axis| axis.size);
        (line, (UNIT_ELEMENTS / COLUMNS / groups.depth.size()).max(1) * COLUMNS)
    }

    /// Says whether it was told to stop.
    ///
    /// # Safety
    /// `whole` is good for the function, whose elements are `T`, and has at most [`COLUMNS`].
    unsafe fn run_in_pieces<T: Float>(&self, whole: &DotArgs, poller: &mut Poller<'_>) -> bool {
        let piece = PIECE_BYTES / size_of::<T>();
        let mut totals = [Compensated::<f64>::default(); COLUMNS];
        let result =
            |column: usize| whole.results.offset(column as isize * whole.strides[1]).cast::<T>();
        for done in (0..whole.depth).step_by(piece) {
            let row = whole.row.add(done * size_of::<T>());
            let columns = whole.columns.add(done * self.groups.dtypes[RIGHT].width());
            let depth = piece.min(whole.depth - done);
            self.function.run(&DotArgs { row, columns, depth, ..*whole });
            for (column, total) in totals[..whole.count].iter_mut().enumerate() {
                *total = total.plus(result(column).read().to());
            }
            if poller.stops_after(2 * depth) {
                return true;
            }
        }
        for (column, total) in totals[..whole.count].iter().enumerate() {
            result(column).write(total.to());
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
        let DotArgs { row, columns, results, strides, count, depth } = *args;
        for first in (0..count).step_by(COLUMNS) {
            // A last group with too few columns repeats one.
            let at = |column: usize| (first + column).min(count - 1) as isize;
            let (mut columns, mut results) = ([columns; COLUMNS], [results; COLUMNS]);
            for column in 0..COLUMNS {
                columns[column] = columns[column].offset(at(column) * strides[0]);
                results[column] = results[column].offset(at(column) * strides[1]);
            }
            Self::group::<S>(row, columns, results, depth, strides[0] * COLUMNS as isize);
        }
    }
}

impl<T: Float, Right: Stored<T>> Dot<T, Right> {
    /// `ahead` is the bytes to the next columns, which are fetched meanwhile.
    ///
    /// # Safety
    /// The CPU has `S`, the row and the columns have `depth` elements, and the results are writable.
    #[inline(always)]
    unsafe fn group<S: Target>(
        row: *const u8,
        columns: [*const u8; COLUMNS],
        results: [*mut u8; COLUMNS],
        depth: usize,
        ahead: isize,
    ) {
        let lanes = size_of::<T::Vector<S>>() / size_of::<T>();
        let mut sums = [[T::Vector::<S>::splat(0.0.into()); 2]; COLUMNS];
        let pairs = depth / (2 * lanes);
        for pair in 0..pairs {
            keep_as_written();
            let left = row.cast::<[T::Vector<S>; 2]>().add(pair).read_unaligned();
            for column in 0..COLUMNS {
                let sums = &mut sums[column];
                let right = columns[column].cast::<Right::Bits>().add(2 * lanes * pair);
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
                keep_as_written();
                let (left, right) =
                    (row.cast::<T>().add(step), columns[column].cast::<Right::Bits>().add(step));
                total = total + left.read() * Right::widen(right.read());
            }
            results[column].cast::<T>().write(total);
        }
    }
}

/// Adds the upper half of the lanes to the lower, until one is left.
#[inline(always)]
pub(super) fn sum_of_lanes<T: Float, V: Vector<T>>(mut vector: V) -> T {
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
