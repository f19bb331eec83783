//! A few rows times a large matrix that is contiguous along its columns. Each row of the result is
//! a weighted sum of the matrix's rows, so the matrix is read once, in the order of memory. If it is
//! of halves or bytes they are widened in registers.
//!
//! Threads take *slabs* of the depth and not of the columns, since memory delivers long runs
//! fastest. Each slab has its own sums, which are added in order at the end.
#![allow(clippy::needless_range_loop, reason = "these loops are unrolled into registers")]

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use get_size2::GetSize;
use plimsoll_tensor::DType;

use super::axes::{Groups, LEFT, RESULT, RIGHT};
use super::stored::{BF16, F16, Stored, Wide, widened};
use crate::isa::{
    CACHE_LINE, Compiled, Isa, SimdFunction, Target, Vector, keep_as_written, prefetch,
};
use crate::strided::threads::{Poller, task_count};
use crate::strided::{RunContext, Span};

/// The rows of the matrix that are added to the sums at once.
const STEPS: usize = 4;
/// The columns of one turn of the kernel's loop: enough vectors to hide a multiply-add's latency.
const TURN: usize = 32;
/// The most columns of a unit of work, whose sums then stay in the first cache.
const WIDEST: usize = 4096;
/// As many slabs as make this many units, unless they would be shallower than [`SHALLOWEST`]. None
/// is deeper than [`DEEPEST`], which keeps a chain of roundings short.
const UNITS: usize = 8;
const SHALLOWEST: usize = 64;
const DEEPEST: usize = 1024;
/// An `f32` matrix of fewer elements stays cached, where the micro-kernel is faster.
const STREAMED_FROM: usize = 128 << 10;

#[derive(Debug, GetSize)]
pub(super) struct Stream {
    groups: Groups,
    function: Compiled<StreamArgs>,
    /// The depth of a slab, which does not depend on the threads, and the columns of a unit.
    block: [usize; 2],
    tasks: usize,
}

/// `sums[j] += Σ factors[k] · matrix[k · stride + j]`, for `k` below [`STEPS`].
#[derive(Debug)]
struct StreamArgs {
    factors: [f32; STEPS],
    rows: [*const u8; STEPS],
    /// The bytes to the rows that come next, which are fetched meanwhile.
    ahead: isize,
    sums: *mut f32,
    columns: usize,
}

impl Stream {
    pub(super) fn suits(groups: &Groups) -> bool {
        let [batch, rows, columns, depth] = groups.sizes();
        // Each row passes over the matrix again, which for a narrow one is cheaper than packing it.
        let gains = match groups.is_wide(RIGHT) {
            true => rows == 1 && columns.saturating_mul(depth) >= STREAMED_FROM,
            false => rows <= 4,
        };
        gains
            && batch == 1
            && columns >= 4 * TURN
            && (STEPS..=DEEPEST * UNITS * UNITS).contains(&depth)
            && [LEFT, RESULT].map(|tensor| groups.dtypes[tensor]) == [DType::F32; 2]
            && [RIGHT, RESULT].map(|tensor| groups.columns.stride(tensor)) == [Some(1); 2]
            && [LEFT, RIGHT].iter().all(|&tensor| groups.depth.stride(tensor).is_some())
    }

    pub(super) fn new(groups: Groups, isa: Isa, threads: usize) -> Self {
        let function = match groups.dtypes[RIGHT] {
            DType::F16 => isa.compile_256::<AddRows<F16>>(),
            DType::BF16 => isa.compile_256::<AddRows<BF16>>(),
            DType::I8 => isa.compile_256::<AddRows<i8>>(),
            DType::U8 => isa.compile_256::<AddRows<u8>>(),
            _ => isa.compile_256::<AddRows<Wide>>(),
        };
        let [_, rows, columns, depth] = groups.sizes();
        let across = columns.div_ceil(WIDEST);
        let slab = depth.div_ceil(UNITS.div_ceil(across)).clamp(SHALLOWEST, DEEPEST);
        let slab = slab.next_multiple_of(STEPS);
        let across = across.max(threads.div_ceil(depth.div_ceil(slab)));
        let width = columns.div_ceil(across).next_multiple_of(TURN);
        let units = depth.div_ceil(slab) * columns.div_ceil(width);
        // It goes at the speed of memory: about 6 elements a cycle.
        let tasks = task_count((rows * columns).saturating_mul(depth) / 6, units, threads);
        Self { groups, function, block: [slab, width], tasks }
    }

    /// For the sums of every slab but the first, which go straight to the result.
    pub(super) fn scratch_bytes(&self) -> usize {
        let [_, rows, columns, depth] = self.groups.sizes();
        (depth.div_ceil(self.block[0]) - 1) * rows * columns * size_of::<f32>()
    }

    /// # Safety
    /// As for [`Product::run`](super::Product::run).
    pub(super) unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        let (groups, [slab, width]) = (&self.groups, self.block);
        let [_, rows, columns, depth] = groups.sizes();
        let (slabs, across) = (depth.div_ceil(slab), columns.div_ceil(width));
        let scratch = spans[3].part(0, self.scratch_bytes());
        let at = |tensor: usize, offset: isize| {
            let span = spans[if tensor == RESULT { RESULT } else { groups.operands[tensor] }];
            let width = groups.dtypes[tensor].width() as isize;
            span.start().wrapping_offset((groups.offsets[tensor] as isize + offset) * width)
        };
        let sums = |slab: usize, row: usize| match slab {
            0 => at(RESULT, groups.rows.offset(RESULT, row)).cast::<f32>(),
            _ => scratch.start().cast::<f32>().add(((slab - 1) * rows + row) * columns),
        };
        let strides = [LEFT, RIGHT].map(|tensor| groups.depth.innermost(tensor));
        let ahead = strides[RIGHT] * (STEPS * groups.dtypes[RIGHT].width()) as isize;
        let (is_stopped, has_stopped) = (context.is_stopped, AtomicBool::new(false));
        context.share(slabs * across, self.tasks, &|_, units| {
            let mut poller = Poller::new(is_stopped);
            for (index, first) in units.map(|unit| (unit / across, unit % across * width)) {
                let (columns, end) = (width.min(columns - first), depth.min((index + 1) * slab));
                (0..rows).for_each(|row| sums(index, row).add(first).write_bytes(0, columns));
                for step in (index * slab..end).step_by(STEPS) {
                    for row in 0..rows {
                        let start = groups.rows.offset(LEFT, row);
                        let sums = sums(index, row).add(first);
                        // A step past the end takes zero times zeros.
                        let mut args = StreamArgs {
                            factors: [0.0; STEPS],
                            rows: [ZEROS.as_ptr().cast(); STEPS],
                            ahead,
                            sums,
                            columns,
                        };
                        for (slot, step) in (step..end).take(STEPS).enumerate() {
                            let (left, right) =
                                (step as isize * strides[LEFT], step as isize * strides[RIGHT]);
                            args.factors[slot] = at(LEFT, start + left).cast::<f32>().read();
                            args.rows[slot] = at(RIGHT, right + first as isize);
                        }
                        self.function.run(&args);
                    }
                    if poller.stops_after(rows * columns * STEPS / 2) {
                        return has_stopped.store(true, Ordering::Relaxed);
                    }
                }
            }
        });
        // After a stop some sums were never written.
        if has_stopped.into_inner() {
            return;
        }
        for (slab, row) in (1..slabs).flat_map(|slab| (0..rows).map(move |row| (slab, row))) {
            let totals = std::slice::from_raw_parts_mut(sums(0, row), columns);
            let more = std::slice::from_raw_parts(sums(slab, row), columns);
            totals.iter_mut().zip(more).for_each(|(total, more)| *total += more);
        }
    }
}

static ZEROS: [f32; WIDEST] = [0.0; WIDEST];

struct AddRows<Right>(PhantomData<Right>);

impl<Right: Stored<f32>> SimdFunction for AddRows<Right> {
    type Input = StreamArgs;

    #[inline(always)]
    unsafe fn run<S: Target>(args: &StreamArgs) {
        let StreamArgs { factors, rows, ahead, sums, columns } = *args;
        let row = |step: usize| rows[step].cast::<Right::Bits>();
        let lanes = size_of::<S::F32s>() / size_of::<f32>();
        // The last columns are summed one by one, so which they are must not depend on the threads:
        // every unit but the last is whole turns.
        let whole = columns / TURN * TURN;
        for turn in (0..whole).step_by(TURN) {
            keep_as_written();
            for step in 0..STEPS {
                for line in (0..TURN * size_of::<Right::Bits>()).step_by(CACHE_LINE) {
                    prefetch(
                        row(step).add(turn).cast::<u8>().wrapping_offset(ahead + line as isize),
                    );
                }
            }
            for vector in 0..TURN / lanes {
                let column = turn + vector * lanes;
                let mut sum = S::F32s::splat(0.0);
                for step in 0..STEPS {
                    let right = widened::<f32, Right, S>(row(step).add(column));
                    sum = sum.add_product(S::F32s::splat(factors[step]), right);
                }
                let total = sums.add(column).cast::<S::F32s>();
                total.write_unaligned(total.read_unaligned().add(sum));
            }
        }
        for column in whole..columns {
            keep_as_written();
            let mut sum = 0.0;
            for step in 0..STEPS {
                sum += factors[step] * Right::widen(row(step).add(column).read());
            }
            *sums.add(column) += sum;
        }
    }
}
