//! A window that reaches from each element to one end of an axis, as JAX writes `cumsum`. Each
//! result extends an earlier one, so the cost is linear.

use get_size2::GetSize;
use plimsoll_ir::Idiom;
use plimsoll_ir::op::WindowAxis;
use plimsoll_tensor::{Result, TensorType};

use super::combine::{Combiner, Combining};
use super::typed::Reducer;
use crate::dense::OpKernel;
use crate::dense::call::{Call, Meter, PIECE, Scratch};
use crate::dense::share::Split;
use crate::dense::walk::Run;
use crate::dense::window::{Sliding, pooling_axes};

/// Up to this length each result is exactly the op on the one before it, as it is in JAX, even for
/// halves. So few roundings cannot pile up. It is also the size of XLA's blocks in a longer scan.
const BLOCK: usize = 16;

/// With fewer channels than this, a row is too short to be worth a call, so each is scanned alone.
const FEWEST_CHANNELS_IN_A_ROW: usize = 8;

/// The tensor is a stack of matrices of `len` rows and `channels` columns, each scanned downwards.
#[derive(Debug, GetSize)]
pub(crate) struct Cumulative {
    combiner: Combiner,
    matrices: usize,
    len: usize,
    channels: usize,
    reversed: bool,
}

impl Cumulative {
    pub(crate) fn new(
        window: &[WindowAxis],
        inputs: &[&TensorType],
        idiom: &Idiom,
    ) -> Option<Self> {
        let (axes, channels) = pooling_axes(window, inputs[0].shape(), inputs[0].shape());
        let (&Sliding { window, input_len: len, .. }, outer) = axes.split_last()?;
        let unpadded = WindowAxis { size: window.size, ..WindowAxis::default() };
        let reach = window.size as i64 - 1;
        let reversed = window == WindowAxis { pad_high: reach, ..unpadded };
        let is_cumulative = (reversed || window == WindowAxis { pad_low: reach, ..unpadded })
            && window.size >= len
            && outer.iter().all(Sliding::is_trivial);
        let mut combiner = match len {
            ..=BLOCK => Combiner::in_place(0, inputs, idiom),
            _ => Combiner::reducing(inputs, idiom, len),
        };
        if combiner.reducer().is_none() {
            combiner = Combiner::in_place(0, inputs, &Idiom::Opaque);
        }
        let matrices = outer.iter().map(|axis| axis.input_len).product();
        is_cumulative.then_some(Self { combiner, matrices, len, channels, reversed })
    }

    /// A row of running results.
    fn carry_bytes(&self) -> usize {
        self.channels * self.combiner.accumulator().width()
    }

    fn split(&self) -> Split {
        // Down a column, each result waits for the one before.
        let cycles = if self.channels < FEWEST_CHANNELS_IN_A_ROW { 4 } else { 1 };
        let room = Scratch::room::<u8>(self.carry_bytes());
        Split::of_calls(self.matrices, cycles * self.len * self.channels, room, 2)
    }

    /// The offset in a matrix of the row that is scanned after `step` others.
    fn row(&self, step: usize) -> usize {
        self.channels * if self.reversed { self.len - 1 - step } else { step }
    }

    fn run_typed(&self, reducer: &dyn Reducer, call: Call<'_, '_>) -> Result<()> {
        let Call { inputs, outputs, mut scratch, mut meter } = call;
        let (dtype, carries) = (self.combiner.dtypes()[0], scratch.take(self.carry_bytes()));
        for matrix in (0..inputs[0].len() / dtype.width()).step_by(self.len * self.channels) {
            self.combiner.accumulator().start(carries, (dtype, inputs[1]), &mut meter)?;
            let by_columns = self.channels < FEWEST_CHANNELS_IN_A_ROW;
            for index in 0..if by_columns { self.channels } else { self.len } {
                let run = if by_columns {
                    let down = self.channels.cast_signed() * if self.reversed { -1 } else { 1 };
                    let starts = [index, matrix + self.row(0) + index];
                    Run { starts, len: self.len, steps: [0, down] }
                } else {
                    Run::contiguous([0, matrix + self.row(index)], self.channels)
                };
                for run in run.pieces(PIECE) {
                    reducer.scan(carries, inputs[0], outputs[0], run);
                    meter.spend(4 * run.len)?;
                }
            }
        }
        Ok(())
    }

    fn run_by_host(&self, call: Call<'_, '_>) -> Result<()> {
        let Call { inputs, outputs, mut scratch, mut meter } = call;
        let (elements, initial) = inputs.split_at(outputs.len());
        for (output, initial) in outputs.iter_mut().zip(initial) {
            meter.fill(output, initial)?;
        }
        let total = outputs[0].len() / self.combiner.dtypes()[0].width();
        let mut combining = self.combiner.begin(outputs, elements, &mut scratch);
        for matrix in (0..total).step_by(self.len * self.channels) {
            for first in matrix..matrix + self.channels {
                self.scan_column(first, &mut combining, &mut meter)?;
            }
        }
        Ok(())
    }

    /// Scans in blocks, since a region fixes the type of the running result, and one long chain in
    /// `bf16` would stall. This is Brent and Kung's scan. With blocks of 2, where `a-d` stands for
    /// the combination of `a` to `d`:
    ///
    /// ```text
    /// within blocks      a  a-b  c    c-d  e    e-f  g    g-h
    /// up, over totals                 a-d                 e-h
    /// up again                                            a-h
    /// down                                      a-f
    /// down again                 a-c       a-e       a-g
    /// ```
    fn scan_column(
        &self,
        first: usize,
        combining: &mut Combining<'_, '_>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let at = |step: usize| first + self.row(step);
        for step in 0..self.len {
            if step > 0 && step.is_multiple_of(BLOCK) {
                combining.restart(at(step));
            } else {
                // The first result still holds the initial value.
                let previous = at(step.saturating_sub(1));
                combining.call([at(step), previous, at(step)], self.reversed, meter)?;
            }
        }
        // Extends the result that ends before step `end` by the one that ends before `earlier`.
        let mut extend = |end: usize, earlier: usize| {
            combining.merge(at(end - 1), at(earlier - 1), self.reversed, meter)
        };
        let mut span = BLOCK;
        while span < self.len {
            for end in (span..=self.len).step_by(span) {
                if !(end - span).is_multiple_of(BLOCK * span) {
                    extend(end, end - span)?;
                }
            }
            span *= BLOCK;
        }
        while span > 1 {
            for end in (span..=self.len).step_by(span / BLOCK) {
                if !end.is_multiple_of(span) {
                    extend(end, end / span * span)?;
                }
            }
            span /= BLOCK;
        }
        Ok(())
    }
}

impl OpKernel for Cumulative {
    fn task_scratch_bytes(&self, threads: usize) -> usize {
        match self.combiner.reducer() {
            Some(_) => self.split().scratch_bytes(threads),
            None => self.combiner.scratch_bytes(),
        }
    }

    fn calls_region(&self, _: usize) -> bool {
        self.combiner.calls_region()
    }

    fn run(&self, call: Call<'_, '_>) -> Result<()> {
        match self.combiner.reducer() {
            Some(reducer) => self.split().run_calls(call, 1, &|call| self.run_typed(reducer, call)),
            None => self.run_by_host(call),
        }
    }
}
