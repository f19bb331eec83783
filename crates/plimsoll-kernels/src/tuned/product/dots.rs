//! Products with few rows whose operands are both contiguous along the depth: each element is one
//! dot product, and the large operand is streamed once with no packing.

use std::marker::PhantomData;

use get_size2::GetSize;
use plimsoll_tensor::DType;

use super::axes::{Groups, LEFT, RESULT, RIGHT};
use super::micro::Real;
use crate::tuned::context::task_count;
use crate::tuned::isa::{Compiled, Isa, Routine, Target, prefetch};
use crate::tuned::{RunContext, Span};

/// The columns that are summed side by side.
const COLUMNS: usize = 4;

#[derive(Debug, GetSize)]
pub(super) struct Dots {
    groups: Groups,
    routine: Compiled<Quartet>,
    tasks: usize,
}

/// One row by [`COLUMNS`] columns, of which some may be the same.
#[derive(Debug)]
struct Quartet {
    row: *const u8,
    columns: [*const u8; COLUMNS],
    results: [*mut u8; COLUMNS],
    depth: usize,
    /// The bytes to the next quartet's columns, which are fetched meanwhile.
    ahead: isize,
}

impl Dots {
    pub(super) fn suit(groups: &Groups) -> bool {
        let [_, rows, columns, depth] = groups.sizes();
        (rows <= 3 || columns <= 2)
            && depth >= 16
            && [LEFT, RIGHT].map(|tensor| groups.depth.stride(tensor)) == [Some(1); 2]
            && groups.dtypes == [groups.dtypes[RESULT]; 3]
    }

    pub(super) fn new(groups: Groups, isa: Isa, threads: usize) -> Self {
        let routine = match groups.dtypes[RESULT] {
            DType::F32 => isa.compile::<Dot<f32>>(),
            _ => isa.compile::<Dot<f64>>(),
        };
        let [batch, _, columns, _] = groups.sizes();
        let cycles = groups.sizes().into_iter().fold(1, usize::saturating_mul) / 6;
        let tasks = task_count(cycles, batch * columns.div_ceil(COLUMNS), threads);
        Self { groups, routine, tasks }
    }

    pub(super) unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let groups = &self.groups;
        let [batch, rows, columns, depth] = groups.sizes();
        let (quartets, width) = (columns.div_ceil(COLUMNS), groups.dtypes[RESULT].width() as isize);
        let spans = [spans[groups.operands[0]], spans[groups.operands[1]], spans[RESULT]];
        let ahead = groups.columns.innermost(RIGHT) * width * COLUMNS as isize;
        let is_stopped = context.is_stopped;
        context.share(batch * quartets, self.tasks, |_, units| {
            for unit in units {
                if unit % 1024 == 1023 && is_stopped() {
                    return;
                }
                let (matrix, first) = (unit / quartets, unit % quartets * COLUMNS);
                let at = |tensor: usize, offset: isize| {
                    spans[tensor]
                        .start()
                        .wrapping_offset((groups.origin(tensor, matrix) + offset) * width)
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
                    self.routine.run(&Quartet { row, columns, results, depth, ahead });
                }
            }
        });
    }
}

struct Dot<T>(PhantomData<T>);

impl<T: Real> Routine for Dot<T> {
    type Input = Quartet;

    #[inline(always)]
    unsafe fn run<S: Target>(simd: S, quartet: &Quartet) {
        let Quartet { row, columns, results, depth, ahead } = *quartet;
        let lanes = size_of::<T::Vector<S>>() / size_of::<T>();
        let mut sums = [[T::splat(simd, 0.0.into()); 2]; COLUMNS];
        let pairs = depth / (2 * lanes);
        for pair in 0..pairs {
            let left = row.cast::<[T::Vector<S>; 2]>().add(pair).read_unaligned();
            for (sums, column) in sums.iter_mut().zip(columns) {
                let right = column.cast::<[T::Vector<S>; 2]>().add(pair);
                for line in (0..2 * size_of::<T::Vector<S>>()).step_by(64) {
                    prefetch(right.cast::<u8>().wrapping_offset(ahead + line as isize));
                }
                let right = right.read_unaligned();
                sums[0] = T::multiply_add(simd, [left[0], right[0]], sums[0]);
                sums[1] = T::multiply_add(simd, [left[1], right[1]], sums[1]);
            }
        }
        for column in 0..COLUMNS {
            let mut total = T::total(simd, T::plus(simd, sums[column][0], sums[column][1]));
            for step in 2 * lanes * pairs..depth {
                let (left, right) =
                    (row.cast::<T>().add(step), columns[column].cast::<T>().add(step));
                total = total + left.read() * right.read();
            }
            results[column].cast::<T>().write(total);
        }
    }
}
