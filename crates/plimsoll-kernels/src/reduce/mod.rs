//! Reductions: over whole axes, over sliding windows, and cumulative ones.
//!
//! Each kernel only says which element meets which accumulator. A [`Combiner`] does the combining,
//! with a typed loop if the region is a known idiom, and otherwise by calling the host.

mod combine;
mod cumulative;
mod extreme;
mod select_and_scatter;
mod tree;
mod typed;

use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_ir::op::WindowAxis;
use plimsoll_tensor::{Result, TensorType};

pub(crate) use self::combine::Combiner;
use self::combine::Combining;
pub(crate) use self::cumulative::Cumulative;
pub(crate) use self::select_and_scatter::SelectAndScatter;
pub(crate) use self::tree::TreeReduce;
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter};
use crate::dense::walk::{Level, Run, Walk, stride};
use crate::dense::window::{Sliding, pooling_axes};

/// Reads the input once in its own order, with a step of zero in the result along reduced axes.
#[derive(Debug, GetSize)]
pub(crate) struct Reduce {
    combiner: Combiner,
    walk: Walk<2>,
    result_len: usize,
}

impl Reduce {
    pub(crate) fn new(
        axes: &[usize],
        inputs: &[&TensorType],
        result: &TensorType,
        idiom: &Idiom,
    ) -> Self {
        let shape = inputs[0].shape();
        let walk = Walk::new((0..shape.len()).map(|axis| {
            let kept = (axis + 1..shape.len()).filter(|later| !axes.contains(later));
            let step = if axes.contains(&axis) { 0 } else { kept.map(|i| shape[i]).product() };
            Level::new(shape[axis], [step, stride(shape, axis)])
        }));
        let terms = axes.iter().map(|&axis| shape[axis]).product();
        let combiner = Combiner::reducing(inputs, idiom, terms);
        Self { combiner, walk, result_len: result.elements() }
    }
}

impl OpKernel for Reduce {
    fn scratch_bytes(&self) -> usize {
        self.combiner.reduce_scratch_bytes(self.result_len)
    }

    fn calls_region(&self, _: usize) -> bool {
        self.combiner.calls_region()
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        self.combiner.reduce(call, &|combining, meter| {
            self.walk.runs([0; 2], meter, &mut |run, meter| combining.combine(run, meter))
        })
    }
}

/// Combines a tap at a time, so that each is a long run, yet every window sees its taps in order.
#[derive(Debug, GetSize)]
pub(crate) struct ReduceWindow {
    combiner: Combiner,
    axes: Box<[Sliding]>,
    channels: usize,
    result_len: usize,
}

impl ReduceWindow {
    pub(crate) fn new(
        window: &[WindowAxis],
        inputs: &[&TensorType],
        result: &TensorType,
        idiom: &Idiom,
    ) -> Self {
        let (axes, channels) = pooling_axes(window, inputs[0].shape(), result.shape());
        let terms = window.iter().fold(1, |terms: usize, axis| terms.saturating_mul(axis.size));
        let combiner = Combiner::reducing(inputs, idiom, terms);
        Self { combiner, axes, channels, result_len: result.elements() }
    }

    fn slide(
        &self,
        axes: &[Sliding],
        starts: [usize; 2],
        combining: &mut Combining<'_, '_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let [axis, rest @ ..] = axes else {
            return combining.combine(Run::contiguous(starts, self.channels), meter);
        };
        for tap in 0..axis.window.size {
            meter.spend(16)?;
            let Some(run) = axis.landings(tap, starts) else { continue };
            match rest {
                [] if self.channels == 1 => combining.combine(run, meter)?,
                [] if run.steps == [self.channels.cast_signed(); 2] => {
                    combining
                        .combine(Run::contiguous(run.starts, run.len * self.channels), meter)?;
                }
                _ => run.indices().try_for_each(|at| self.slide(rest, at, combining, meter))?,
            }
        }
        Ok(())
    }
}

impl OpKernel for ReduceWindow {
    fn scratch_bytes(&self) -> usize {
        self.combiner.reduce_scratch_bytes(self.result_len)
    }

    fn calls_region(&self, _: usize) -> bool {
        self.combiner.calls_region()
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        self.combiner.reduce(call, &|sums, meter| self.slide(&self.axes, [0; 2], sums, meter))
    }
}
