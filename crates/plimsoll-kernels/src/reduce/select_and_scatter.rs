//! `select_and_scatter`, the gradient of max pooling: in each window of the operand one element is
//! selected, and that window's element of the source is combined into the result at its place.

use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_ir::op::{BinaryOp, Comparison, Direction, Elementwise, WindowAxis};
use plimsoll_tensor::{DType, Result, TensorType};

use super::combine::Combiner;
use crate::bytes::{load, view, view_mut};
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, PIECE, Scratch};
use crate::dense::share::Split;
use crate::dense::walk::Run;
use crate::dense::window::{Sliding, pooling_axes};
use crate::elementwise::ElementKernel;

#[derive(Debug, GetSize)]
pub(crate) struct SelectAndScatter {
    /// The leading axes that no window crosses count the images, which threads share.
    images: usize,
    /// The elements of one image, in the source and in the operand.
    image_lens: [usize; 2],
    axes: Box<[Sliding]>,
    channels: usize,
    width: usize,
    /// The select region, unless the host has to run it.
    select: Option<ElementKernel>,
    scatter: Combiner,
    is_max_pool_gradient: bool,
}

impl SelectAndScatter {
    pub(crate) fn new(
        window: &[WindowAxis],
        [x, source]: [&TensorType; 2],
        [select, scatter]: [&Idiom; 2],
    ) -> Result<Self> {
        let lead = window.iter().position(|axis| *axis != WindowAxis::default()).unwrap_or(0);
        let shapes = [source, x].map(|ty| &ty.shape()[lead..]);
        let (axes, channels) = pooling_axes(&window[lead..], shapes[1], shapes[0]);
        let at_least = Idiom::Compare(Comparison { direction: Direction::Ge, total_order: false });
        Ok(Self {
            images: x.shape()[..lead].iter().product(),
            image_lens: shapes.map(|shape| shape.iter().product()),
            axes,
            channels,
            width: x.dtype().width(),
            is_max_pool_gradient: x.dtype() == DType::F32
                && (select, scatter) == (&at_least, &Idiom::Binary(BinaryOp::Add))
                && u32::try_from(x.elements()).is_ok(),
            select: match *select {
                Idiom::Compare(how) => {
                    Some(ElementKernel::new(Elementwise::Compare(how), x.dtype())?)
                }
                _ => None,
            },
            scatter: Combiner::in_place(1, &[x], scatter),
        })
    }

    /// Room for the offsets of a window's elements, as each axis in turn multiplies them.
    fn tap_capacity(&self) -> usize {
        let volumes = self.axes.iter().scan(1, |volume, axis| {
            *volume *= axis.window.size.min(axis.input_len);
            Some(*volume)
        });
        volumes.sum()
    }

    fn split(&self) -> Split {
        let room = Scratch::room::<usize>(self.tap_capacity()) + self.scatter.scratch_bytes();
        let split = Split::of_calls(self.images, 2 * self.image_lens[1], room, 3);
        if self.calls_region(0) || self.calls_region(1) {
            Split { most_tasks: 1, ..split }
        } else {
            split
        }
    }

    /// [`windows`](Self::windows), for each image of `operand`.
    fn all_windows(
        &self,
        operand: &[u8],
        spare: &mut [usize],
        meter: &mut Meter<'_>,
        visit: &mut impl FnMut(usize, &[usize], &mut Meter<'_>) -> Result<()>,
    ) -> Result<()> {
        (0..operand.len() / (self.width * self.image_lens[1])).try_for_each(|image| {
            let [source, first] = self.image_lens.map(|len| image * len);
            meter.spend(4)?;
            Self::windows(&self.axes, source, &[first], spare, meter, visit)
        })
    }

    /// Calls `visit` with the offset in the source, and the offsets in the operand, of each window
    /// that is not all padding.
    fn windows(
        axes: &[Sliding],
        source: usize,
        taps: &[usize],
        spare: &mut [usize],
        meter: &mut Meter<'_>,
        visit: &mut impl FnMut(usize, &[usize], &mut Meter<'_>) -> Result<()>,
    ) -> Result<()> {
        let [axis, rest @ ..] = axes else { return visit(source, taps, meter) };
        for position in 0..axis.output_len {
            let start = (position * axis.window.stride) as i64 - axis.window.pad_low;
            let clip = |place: i64| place.clamp(0, axis.input_len as i64) as usize;
            let inside = clip(start)..clip(start + axis.window.size as i64);
            meter.spend(4)?;
            if inside.is_empty() {
                continue;
            }
            let (longer, spare) = spare.split_at_mut(taps.len() * inside.len());
            let (is_huge, mut slots) = (longer.len() > PIECE, longer.iter_mut());
            for tap in taps {
                for (index, slot) in inside.clone().zip(&mut slots) {
                    *slot = tap + index * axis.strides[1];
                    if is_huge {
                        meter.spend(1)?;
                    }
                }
            }
            let source = source + position * axis.strides[0];
            match rest {
                [] => visit(source, longer, meter)?,
                _ => Self::windows(rest, source, longer, spare, meter, visit)?,
            }
        }
        Ok(())
    }

    fn run_images(&self, mut call: Call<'_, '_>) -> Result<()> {
        call.meter.fill(call.outputs[0], call.inputs[2])?;
        let spare = call.scratch.take(self.tap_capacity());
        if self.is_max_pool_gradient && spare.len() <= PIECE {
            return self.run_max_pool_gradient(call, spare);
        }
        let Call { inputs, outputs, mut scratch, mut meter } = call;
        let (x, width) = (inputs[0], self.width);
        let mut combining = self.scatter.begin(outputs, &inputs[1..2], &mut scratch);
        self.all_windows(x, spare, &mut meter, &mut |start, taps, meter| {
            for channel in 0..self.channels {
                let mut chosen = taps[0] + channel;
                for candidate in taps[1..].iter().map(|tap| tap + channel) {
                    let pair = [chosen, candidate];
                    let mut stays = [0];
                    match self.select {
                        Some(test) => test.run(&pair.map(|i| &x[i * width..][..width]), &mut stays),
                        None => stays[0] = meter.ask(0, &pair.map(|i| load(x, width, i)))?.into(),
                    }
                    chosen = if stays == [0] { candidate } else { chosen };
                    meter.spend(16)?;
                }
                combining.combine(Run::contiguous([chosen, start + channel], 1), meter)?;
            }
            Ok(())
        })
    }

    fn run_max_pool_gradient(&self, mut call: Call<'_, '_>, spare: &mut [usize]) -> Result<()> {
        const LANES: usize = 16;
        let (x, source) = (view(call.inputs[0]), view(call.inputs[1]));
        let (output, channels) = (view_mut(call.outputs[0]), self.channels);
        self.all_windows(call.inputs[0], spare, &mut call.meter, &mut |start, taps, meter| {
            let whole = channels - channels % LANES;
            for channel in (0..whole).step_by(LANES) {
                let (x, output) = (&x[channel..], &mut output[channel..]);
                route::<LANES>(x, &source[start + channel..], taps, output);
                meter.spend(taps.len() * LANES)?;
            }
            for channel in whole..channels {
                route::<1>(&x[channel..], &source[start + channel..], taps, &mut output[channel..]);
            }
            meter.spend(taps.len() * (channels - whole))
        })
    }
}

/// Adds each of `N` channels of `source` to the first largest of its window. It has no branch that
/// depends on the data, so it vectorises across the channels.
#[inline]
fn route<const N: usize>(x: &[f32], source: &[f32], taps: &[usize], output: &mut [f32]) {
    use std::hint::select_unpredictable as select;
    let lanes = |values: &[f32]| -> [f32; N] { *values.first_chunk().expect("N channels remain") };
    let (mut best, mut chosen) = (lanes(&x[taps[0]..]), [taps[0] as u32; N]);
    for &tap in &taps[1..] {
        let candidates = lanes(&x[tap..]);
        for lane in 0..N {
            let stays = best[lane] >= candidates[lane];
            best[lane] = select(stays, best[lane], candidates[lane]);
            chosen[lane] = select(stays, chosen[lane], tap as u32);
        }
    }
    let source = lanes(source);
    if N == 1 {
        output[chosen[0] as usize] += source[0];
        return;
    }
    for &tap in taps {
        // Adding -0 changes nothing, not even a zero's sign.
        for (lane, out) in output[tap..][..N].iter_mut().enumerate() {
            *out += select(chosen[lane] == tap as u32, source[lane], -0.0);
        }
    }
}

impl OpKernel for SelectAndScatter {
    fn task_scratch_bytes(&self, threads: usize) -> usize {
        self.split().scratch_bytes(threads)
    }

    fn calls_region(&self, region: usize) -> bool {
        if region == 0 { self.select.is_none() } else { self.scatter.calls_region() }
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        self.split().run_calls(call, 2, &|call| self.run_images(call))
    }
}
