//! Products and convolutions of any element type, as multiply-adds over runs of the result and both
//! operands. It runs on one thread and has no blocking, so floats usually go to [`super::Product`].

use get_size2::GetSize;
use plimsoll_ir::op::{Convolution, DotGeneral, WindowAxis, free_axes};
use plimsoll_tensor::{Bool, Complex32, Complex64, DType, Kind, Result, TensorType};

use crate::accumulator::{Accumulator, Compensated, SHORT_SUM};
use crate::bytes::{load, view, view_mut};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, PIECE, Scratch};
use crate::dense::walk::{Level, Run, Visit, Walk, stride};
use crate::dense::window::Sliding;
use crate::isa::keep_as_written;
use crate::number::{Number, by_dtype};

type MultiplyAdd = fn(&mut [u8], [&[u8]; 2], Run<3>);

#[derive(Debug, GetSize)]
pub(crate) struct GeneralProduct {
    /// A convolution's spatial axes, each with its stride in the kernel.
    spatial: Box<[(Sliding, usize)]>,
    /// The other axes, over the result and the two operands.
    walk: Walk<3>,
    #[get_size(ignore)]
    multiply_add: MultiplyAdd,
    accumulator: Accumulator,
    operand_dtype: DType,
    result: TensorType,
}

impl GeneralProduct {
    pub(crate) fn dot(dot: &DotGeneral, operands: [&TensorType; 2], result: &TensorType) -> Self {
        let [lhs, rhs] = operands.map(TensorType::shape);
        let pairs = |[left, right]: &[plimsoll_tensor::Dims; 2]| -> Vec<Level<3>> {
            let pair = |(&l, &r)| Level::new(lhs[l], [0, stride(lhs, l), stride(rhs, r)]);
            left.iter().zip(right).map(pair).collect()
        };
        let (mut axes, summed) = (pairs(&dot.batch), pairs(&dot.contracting));
        for (side, shape) in [lhs, rhs].into_iter().enumerate() {
            for axis in free_axes(shape.len(), &[&dot.batch[side], &dot.contracting[side]]) {
                let mut steps = [0; 3];
                steps[1 + side] = stride(shape, axis);
                axes.push(Level::new(shape[axis], steps));
            }
        }
        for (position, axis) in axes.iter_mut().enumerate() {
            axis.steps[0] = stride(result.shape(), position).cast_signed();
        }
        // Sum whole rows of the right operand if they are contiguous, and else take dot products.
        let row = axes.iter().rposition(|axis| axis.len > 1 && axis.steps[1..] == [0, 1]);
        let terms = summed.iter().map(|axis| axis.len).product();
        let at = row.unwrap_or(axes.len());
        axes.splice(at..at, summed);
        Self::new(Box::default(), Walk::new(axes), operands[0].dtype(), terms, result)
    }

    pub(crate) fn convolution(
        conv: &Convolution,
        [x, kernel]: [&TensorType; 2],
        result: &TensorType,
    ) -> Self {
        let (input, filter, output) = (x.shape(), kernel.shape(), result.shape());
        let spatial = conv.window.iter().enumerate().map(|(i, window)| {
            let [from, tap, to] = [&conv.input, &conv.kernel, &conv.output].map(|a| a.spatial[i]);
            let sliding = Sliding {
                window: WindowAxis { size: filter[tap], ..*window },
                input_len: input[from],
                output_len: output[to],
                strides: [stride(output, to), stride(input, from)],
            };
            (sliding, stride(filter, tap))
        });
        let groups = conv.feature_groups * conv.batch_groups;
        let (batch, features) = (output[conv.output.batch], filter[conv.kernel.feature]);
        let filters = filter[conv.kernel.batch] / groups;
        let [(x_batch, x_feature), (next_filter, filter_feature), (out_batch, out_feature)] =
            [(input, &conv.input), (filter, &conv.kernel), (output, &conv.output)]
                .map(|(shape, axes)| (stride(shape, axes.batch), stride(shape, axes.feature)));
        let x_group = if conv.batch_groups > 1 { batch * x_batch } else { features * x_feature };
        let walk = Walk::new([
            Level::new(batch, [out_batch, x_batch, 0]),
            Level::new(groups, [filters * out_feature, x_group, filters * next_filter]),
            Level::new(features, [0, x_feature, filter_feature]),
            Level::new(filters, [out_feature, 0, next_filter]),
        ]);
        let terms = kernel.elements() / filter[conv.kernel.batch];
        Self::new(spatial.collect(), walk, x.dtype(), terms, result)
    }

    fn new(
        spatial: Box<[(Sliding, usize)]>,
        walk: Walk<3>,
        dtype: DType,
        terms: usize,
        result: &TensorType,
    ) -> Self {
        let accumulator = accumulator(dtype, result.dtype(), terms);
        let multiply_add: MultiplyAdd = match (accumulator.dtype, accumulator.is_compensated) {
            (DType::Bool, _) => multiply_add::<Bool, Bool>,
            (DType::I32, _) => by_dtype!(dtype, [bool integer], T => multiply_add::<T, i32>),
            (DType::I64, _) => by_dtype!(dtype, [bool integer], T => multiply_add::<T, i64>),
            (DType::F32, _) => by_dtype!(dtype, [half float], T => multiply_add::<T, f32>),
            (DType::F64, false) => {
                by_dtype!(dtype, [bool integer half float], T => multiply_add::<T, f64>)
            }
            (DType::F64, true) => {
                by_dtype!(dtype, [half float], T => multiply_add::<T, Compensated<f64>>)
            }
            (DType::C64, _) => multiply_add::<Complex32, Complex32>,
            (DType::C128, false) => by_dtype!(dtype, [complex], T => multiply_add::<T, Complex64>),
            (DType::C128, true) => {
                by_dtype!(dtype, [complex], T => multiply_add::<T, Compensated<Complex64>>)
            }
            (other, _) => unreachable!("no sum is kept in {other}"),
        };
        Self {
            spatial,
            walk,
            multiply_add,
            accumulator,
            operand_dtype: dtype,
            result: result.clone(),
        }
    }

    /// The bytes of the accumulators, unless the result can hold them.
    fn wide_bytes(&self) -> usize {
        let is_wider = self.accumulator != Accumulator::plain(self.result.dtype());
        if is_wider { self.result.elements() * self.accumulator.width() } else { 0 }
    }

    /// Visits the runs of every tap that lands on an element, along each of `axes` in turn.
    fn slide(
        &self,
        axes: &[(Sliding, usize)],
        [to, from, weight]: [usize; 3],
        visit: &mut Visit<'_, 3>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let [(axis, tap_stride), rest @ ..] = axes else {
            return self.walk.runs([to, from, weight], meter, visit);
        };
        let WindowAxis { size, reversed, .. } = axis.window;
        for tap in 0..size {
            meter.spend(16)?;
            let weight = weight + tap_stride * if reversed { size - 1 - tap } else { tap };
            for [to, from] in axis.landings(tap, [to, from]).into_iter().flat_map(Run::indices) {
                self.slide(rest, [to, from, weight], visit, meter)?;
            }
        }
        Ok(())
    }

    /// As [`slide`](Self::slide), for the taps that miss: those on padding or on a hole along at
    /// least one axis. `has_missed` says whether an axis before `axes` has already seen to that.
    fn slide_over_zeros(
        &self,
        axes: &[(Sliding, usize)],
        ([to, weight], has_missed): ([usize; 2], bool),
        visit: &mut Visit<'_, 3>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let [(axis, tap_stride), rest @ ..] = axes else {
            return if has_missed { self.walk.runs([to, 0, weight], meter, visit) } else { Ok(()) };
        };
        let WindowAxis { size, reversed, .. } = axis.window;
        for tap in 0..size {
            let weight = weight + tap_stride * if reversed { size - 1 - tap } else { tap };
            for position in 0..axis.output_len {
                meter.spend(16)?;
                let starts = [to + position * axis.strides[0], weight];
                let has_missed = has_missed || !axis.lands(tap, position);
                self.slide_over_zeros(rest, (starts, has_missed), visit, meter)?;
            }
        }
        Ok(())
    }

    /// Whether some weight times zero is NaN.
    fn has_non_finite(&self, weights: &[u8], meter: &mut Meter<'_>) -> Result<bool> {
        let part = self.operand_dtype.real_part();
        let Kind::Float(format) = part.kind() else { return Ok(false) };
        for piece in weights.chunks(PIECE * part.width()) {
            let (len, infinity) = (piece.len() / part.width(), format.infinity());
            if (0..len).any(|at| load(piece, part.width(), at) as u64 & infinity == infinity) {
                return Ok(true);
            }
            meter.spend(4 * len)?;
        }
        Ok(false)
    }
}

fn accumulator(operand: DType, result: DType, terms: usize) -> Accumulator {
    let is_double = result.real_part() == DType::F64;
    match operand.kind() {
        Kind::Complex(_) if is_double => Accumulator::for_sum(DType::C128, terms),
        Kind::Float(_) if is_double => Accumulator::for_sum(DType::F64, terms),
        // Halves into `f32` need a sum that is as good as that of `f32` terms.
        Kind::Float(_) if result == operand.compute_type() => Accumulator::for_sum(result, terms),
        Kind::Float(_) | Kind::Complex(_) => Accumulator::for_sum(operand, terms),
        Kind::Bool | Kind::Signed | Kind::Unsigned => Accumulator::plain(match result.kind() {
            Kind::Bool if operand == DType::Bool => DType::Bool,
            // Integers wrap, so the low bits of a wider sum are the narrower sum.
            Kind::Signed | Kind::Unsigned if result.width() <= 4 => DType::I32,
            Kind::Signed | Kind::Unsigned => DType::I64,
            Kind::Bool | Kind::Float(_) | Kind::Complex(_) | Kind::StorageOnly(_) => DType::F64,
        }),
        Kind::StorageOnly(_) => unreachable!("the type rules refuse a product of {operand}"),
    }
}

/// Adds the products of a run of operands `X` to its sums `A`.
fn multiply_add<X: Number, A: Number>(sums: &mut [u8], [lhs, rhs]: [&[u8]; 2], run: Run<3>) {
    /// The running sums of a long dot product. One alone would wait 4 cycles for each addition.
    const LANES: usize = 4;
    let (sums, lhs, rhs) = (view_mut::<A>(sums), view::<X>(lhs), view::<X>(rhs));
    let step = |sum: A, a: X, b: X| sum.plus(a.to::<A>().times(b.to()));
    let Run { starts: [to, left, right], len, steps } = run;
    // Narrow operands, and sums narrower than their operands, are too rare for vector loops.
    let is_common = const { size_of::<X>() >= 4 && size_of::<A>() >= size_of::<X>() };
    if is_common && matches!(steps, [1, 0, 1]) {
        let (sums, factor, row) = (&mut sums[to..to + len], lhs[left], &rhs[right..right + len]);
        for at in 0..len {
            sums[at] = step(sums[at], factor, row[at]);
        }
    } else if steps[0] == 0 {
        let (mut total, mut rest) = (sums[to], run);
        if is_common && matches!(steps, [0, 1, 1]) && len > SHORT_SUM {
            let (lhs, rhs) = (&lhs[left..left + len], &rhs[right..right + len]);
            let mut lanes = [A::default(); LANES];
            for (a, b) in lhs.as_chunks::<LANES>().0.iter().zip(rhs.as_chunks::<LANES>().0) {
                for lane in 0..LANES {
                    lanes[lane] = step(lanes[lane], a[lane], b[lane]);
                }
                keep_as_written();
            }
            total = total.plus(lanes[0].plus(lanes[1]).plus(lanes[2].plus(lanes[3])));
            let done = len - len % LANES;
            rest = Run { starts: [to, left + done, right + done], len: len - done, steps };
        }
        for [_, a, b] in rest.indices() {
            total = step(total, lhs[a], rhs[b]);
            keep_as_written();
        }
        sums[to] = total;
    } else {
        for [to, a, b] in run.indices() {
            sums[to] = step(sums[to], lhs[a], rhs[b]);
            keep_as_written();
        }
    }
}

impl OpKernel for GeneralProduct {
    fn scratch_bytes(&self) -> usize {
        Scratch::room::<u8>(self.wide_bytes())
    }

    fn run(&self, Call { inputs, outputs, mut scratch, mut meter }: Call<'_, '_>) -> Result<()> {
        let wide = scratch.take::<u8>(self.wide_bytes());
        let sums = if wide.is_empty() { &mut *outputs[0] } else { &mut *wide };
        meter.fill(sums, &[0])?;
        if self.walk.len() > 0 {
            let mut visit = |run: Run<3>, meter: &mut Meter<'_>| {
                (self.multiply_add)(sums, [inputs[0], inputs[1]], run);
                meter.spend(run.len)
            };
            self.slide(&self.spatial, [0; 3], &mut visit, &mut meter)?;
            // Padding and holes are zeros that are multiplied like any element. That changes a sum
            // only if a weight is infinite or NaN, so otherwise they can be skipped.
            if !self.spatial.is_empty() && self.has_non_finite(inputs[1], &mut meter)? {
                let zero = [bytemuck::bytes_of(&0_u128), inputs[1]];
                let mut visit = |mut run: Run<3>, _: &mut Meter<'_>| {
                    (run.starts[1], run.steps[1]) = (0, 0);
                    (self.multiply_add)(sums, zero, run);
                    Ok(())
                };
                self.slide_over_zeros(&self.spatial, ([0; 2], false), &mut visit, &mut meter)?;
            }
        }
        if wide.is_empty() {
            return Ok(());
        }
        self.accumulator.finish(wide, (self.result.dtype(), outputs[0]), &mut meter)
    }
}
