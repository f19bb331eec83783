//! Applies a combining region to runs of elements: directly if it is an idiom, else by the host.

use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_ir::op::BinaryOp;
use plimsoll_tensor::{DType, Result, TensorType};

use super::extreme::{Extreme, extreme};
use super::typed::{Reducer, reducer};
use crate::accumulator::Accumulator;
use crate::bytes::Scalar;
use crate::bytes::{by_width, load, store, view, view_mut};
use crate::dense::call::{Call, Meter, PIECE, Scratch};
use crate::dense::runs::{LONGEST_BATCHED, copy_runs};
use crate::dense::walk::{Run, copy_run};

/// A region `(accumulators…, elements…) -> (accumulators…)`.
#[derive(Debug, GetSize)]
pub(crate) struct Combiner {
    #[get_size(ignore)]
    method: Method,
    region: usize,
    dtypes: Box<[DType]>,
    /// The type in which the first input is accumulated.
    accumulator: Accumulator,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Typed(&'static dyn Reducer),
    Extreme {
        keep: Extreme,
        largest: bool,
    },
    /// The element takes the accumulator's place, as in `x.at[i].set(y)`.
    Replace,
    Host,
}

impl Combiner {
    /// One whose accumulators have the elements' types.
    pub(crate) fn in_place(region: usize, inputs: &[&TensorType], idiom: &Idiom) -> Self {
        let dtypes: Box<[DType]> = inputs.iter().map(|ty| ty.dtype()).collect();
        let accumulator = Accumulator::plain(dtypes[0]);
        let method = match (idiom, &*dtypes) {
            (&Idiom::Binary(op), &[dtype]) => reducer(op, dtype, accumulator).map(Method::Typed),
            (&Idiom::Extreme { largest }, &[value, index]) => {
                extreme(value, index).map(|keep| Method::Extreme { keep, largest })
            }
            (Idiom::Second, [_]) => Some(Method::Replace),
            _ => None,
        };
        Self { method: method.unwrap_or(Method::Host), region, dtypes, accumulator }
    }

    /// One that may accumulate in a wider type, given the `terms` that make each result.
    pub(crate) fn reducing(inputs: &[&TensorType], idiom: &Idiom, terms: usize) -> Self {
        let (narrow, dtype) = (Self::in_place(0, inputs, idiom), inputs[0].dtype());
        let (&Idiom::Binary(op), [_]) = (idiom, inputs) else { return narrow };
        // A product's error is the same in any order, so halves need no more than `f32`.
        let accumulator = match op == BinaryOp::Multiply && dtype.is_narrow_float() {
            true => Accumulator::plain(dtype.compute_type()),
            false => Accumulator::for_sum(dtype, terms),
        };
        match reducer(op, dtype, accumulator) {
            Some(reducer) => Self { method: Method::Typed(reducer), accumulator, ..narrow },
            None => narrow,
        }
    }

    pub(crate) fn calls_region(&self) -> bool {
        matches!(self.method, Method::Host)
    }

    pub(crate) fn reducer(&self) -> Option<&'static dyn Reducer> {
        match self.method {
            Method::Typed(typed) => Some(typed),
            _ => None,
        }
    }

    pub(crate) fn dtypes(&self) -> &[DType] {
        &self.dtypes
    }

    pub(crate) fn accumulator(&self) -> Accumulator {
        self.accumulator
    }

    /// Two arguments and a result for each input, if the host is called.
    fn scalars(&self) -> usize {
        if self.calls_region() { 3 * self.dtypes.len() } else { 0 }
    }

    /// What [`begin`](Self::begin) takes.
    pub(crate) fn scratch_bytes(&self) -> usize {
        Scratch::room::<Scalar>(self.scalars())
    }

    /// What [`reduce`](Self::reduce) takes, for results of `len` elements.
    pub(crate) fn reduce_scratch_bytes(&self, len: usize) -> usize {
        let is_wider = self.accumulator != Accumulator::plain(self.dtypes[0]);
        let wide = if is_wider { len * self.accumulator.width() } else { 0 };
        self.scratch_bytes() + Scratch::room::<u8>(wide)
    }

    pub(crate) fn begin<'a, 'b, 'scratch: 'a>(
        &'a self,
        accumulators: &'a mut [&'b mut [u8]],
        elements: &'a [&'a [u8]],
        scratch: &mut Scratch<'scratch>,
    ) -> Combining<'a, 'b> {
        Combining { combiner: self, accumulators, elements, scalars: scratch.take(self.scalars()) }
    }

    /// Runs an op on `(inputs…, initial values…)`, of which `feed` combines every element.
    pub(crate) fn reduce(
        &self,
        Call { inputs, outputs, mut scratch, mut meter }: Call<'_, '_>,
        feed: &dyn Fn(&mut Combining<'_, '_>, &mut Meter<'_>) -> Result<()>,
    ) -> Result<()> {
        let (elements, initial) = inputs.split_at(outputs.len());
        let dtype = self.dtypes[0];
        if self.accumulator == Accumulator::plain(dtype) {
            for (output, initial) in outputs.iter_mut().zip(initial) {
                meter.fill(output, initial)?;
            }
            return feed(&mut self.begin(outputs, elements, &mut scratch), &mut meter);
        }
        let wide = scratch.take(outputs[0].len() / dtype.width() * self.accumulator.width());
        self.accumulator.start(wide, (dtype, initial[0]), &mut meter)?;
        feed(&mut self.begin(&mut [&mut *wide], elements, &mut scratch), &mut meter)?;
        self.accumulator.finish(wide, (dtype, outputs[0]), &mut meter)
    }
}

/// A [`Combiner`] at work on tensors.
pub(crate) struct Combining<'a, 'b> {
    combiner: &'a Combiner,
    accumulators: &'a mut [&'b mut [u8]],
    elements: &'a [&'a [u8]],
    scalars: &'a mut [Scalar],
}

impl Combining<'_, '_> {
    /// Combines a run over the accumulators and the elements.
    pub(crate) fn combine(&mut self, run: Run<2>, meter: &mut Meter<'_>) -> Result<()> {
        for run in run.pieces(PIECE) {
            match self.combiner.method {
                Method::Typed(typed) => {
                    typed.accumulate(self.accumulators[0], self.elements[0], run);
                }
                Method::Extreme { keep, largest } => {
                    keep(self.accumulators, self.elements, run, largest);
                }
                Method::Replace => self.replace(run),
                Method::Host => {
                    run.indices()
                        .try_for_each(|[to, from]| self.call([to, to, from], false, meter))?;
                }
            }
            meter.spend(run.len)?;
        }
        Ok(())
    }

    /// Combines `len` neighbours from each of `sources` into those from its target, in turn.
    pub(crate) fn combine_each(
        &mut self,
        [targets, sources]: [&[usize]; 2],
        len: usize,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (sums, elements) = (&mut *self.accumulators[0], self.elements[0]);
        let mut pairs = targets.iter().zip(sources).map(|(&to, &from)| [to, from]);
        match self.combiner.method {
            Method::Typed(typed) if len <= LONGEST_BATCHED => {
                typed.accumulate_each(sums, elements, [targets, sources], len);
            }
            Method::Replace if len <= LONGEST_BATCHED => {
                copy_runs((sums, elements), pairs, self.combiner.accumulator.width(), len);
            }
            _ => return pairs.try_for_each(|at| self.combine(Run::contiguous(at, len), meter)),
        }
        meter.spend(targets.len() * len)
    }

    fn replace(&mut self, run: Run<2>) {
        by_width!(self.combiner.accumulator.width(), T => {
            copy_run(view_mut::<T>(self.accumulators[0]), view(self.elements[0]), run);
        });
    }

    /// Has the host combine accumulator `previous` with element `from` into accumulator `to`. If
    /// `flipped`, the element is the region's first argument.
    pub(crate) fn call(
        &mut self,
        [to, previous, from]: [usize; 3],
        flipped: bool,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        for (input, dtype) in self.combiner.dtypes.iter().enumerate() {
            let later = load(self.elements[input], dtype.width(), from);
            self.set_arguments(input, previous, later, flipped);
        }
        self.call_into(to, meter)
    }

    /// As [`call`](Self::call), with accumulator `to` itself in the element's place.
    pub(crate) fn merge(
        &mut self,
        to: usize,
        previous: usize,
        flipped: bool,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        for (input, dtype) in self.combiner.dtypes.iter().enumerate() {
            let later = load(self.accumulators[input], dtype.width(), to);
            self.set_arguments(input, previous, later, flipped);
        }
        self.call_into(to, meter)
    }

    /// Sets accumulator `at` to element `at`.
    pub(crate) fn restart(&mut self, at: usize) {
        for (input, dtype) in self.combiner.dtypes.iter().enumerate() {
            let element = load(self.elements[input], dtype.width(), at);
            store(self.accumulators[input], dtype.width(), at, element);
        }
    }

    fn set_arguments(&mut self, input: usize, previous: usize, later: Scalar, flipped: bool) {
        let dtypes = &self.combiner.dtypes;
        let earlier = load(self.accumulators[input], dtypes[input].width(), previous);
        (self.scalars[input], self.scalars[dtypes.len() + input]) =
            if flipped { (later, earlier) } else { (earlier, later) };
    }

    fn call_into(&mut self, to: usize, meter: &mut Meter<'_>) -> Result<()> {
        let Combiner { dtypes, region, .. } = self.combiner;
        let (arguments, results) = self.scalars.split_at_mut(2 * dtypes.len());
        meter.call(*region, arguments, results)?;
        for (output, dtype) in dtypes.iter().enumerate() {
            store(self.accumulators[output], dtype.width(), to, results[output]);
        }
        Ok(())
    }
}
