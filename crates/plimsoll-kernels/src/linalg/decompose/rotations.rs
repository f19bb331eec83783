//! Plane rotations, and the orthogonal matrix that is the product of many.
//!
//! A rotation mixes two columns, and treats each row alike. So rotations are logged, and later
//! replayed on a strip of a few rows at a time, which stays in the first cache. Threads share the
//! strips.

use bytemuck::{Pod, Zeroable};
use plimsoll_tensor::Result;

use super::columns::Columns;
use crate::dense::call::{Meter, Scratch};
use crate::isa::{Isa, keep_as_written};
use crate::linalg::field::Field;
use crate::linalg::strips::for_each_strip;
use crate::number::Number;

/// Four vectors, which is enough to hide the wait of each rotation for the one before.
const ROWS_IN_A_STRIP: usize = 16;
/// The log holds this many sweeps down the whole matrix.
const SWEEPS_IN_THE_LOG: usize = 24;

/// It takes `(x, y)` to `(cos x + sin y, cos y - sin x)`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Rotation {
    pub(super) cos: f64,
    pub(super) sin: f64,
}

impl Rotation {
    /// The one that takes `(x, y)` to `(length, 0)`, and that length. Neither may be huge.
    #[inline(always)]
    pub(super) fn zeroing(x: f64, y: f64) -> (Self, f64) {
        let square = x * x + y * y;
        let length = if square > 1e-280 { square.sqrt() } else { x.hypot(y) };
        match length > 0.0 {
            true => (Self { cos: x / length, sin: y / length }, length),
            false => (Self { cos: 1.0, sin: 0.0 }, 0.0),
        }
    }

    #[inline(always)]
    pub(super) fn apply(self, x: f64, y: f64) -> (f64, f64) {
        (self.cos * x + self.sin * y, self.cos * y - self.sin * x)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Logged {
    columns: [u32; 2],
    rotation: Rotation,
}

/// The product of the rotations so far. One of order 0 ignores them, for when it is not wanted.
pub(super) struct Basis<'a> {
    /// Each strip has a line for each column.
    strips: &'a mut [[f64; ROWS_IN_A_STRIP]],
    order: usize,
    log: &'a mut [Logged],
    logged: usize,
    isa: Isa,
}

impl<'a> Basis<'a> {
    pub(super) fn room(order: usize) -> usize {
        Scratch::room::<[f64; ROWS_IN_A_STRIP]>(order.div_ceil(ROWS_IN_A_STRIP) * order)
            + Scratch::room::<Logged>(SWEEPS_IN_THE_LOG * order)
    }

    pub(super) fn identity(
        order: usize,
        scratch: &mut Scratch<'a>,
        isa: Isa,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let strips =
            scratch.take::<[f64; ROWS_IN_A_STRIP]>(order.div_ceil(ROWS_IN_A_STRIP) * order);
        meter.fill(bytemuck::cast_slice_mut(strips), &[0])?;
        (0..order).for_each(|k| strips[k / ROWS_IN_A_STRIP * order + k][k % ROWS_IN_A_STRIP] = 1.0);
        Ok(Self { strips, order, log: scratch.take(SWEEPS_IN_THE_LOG * order), logged: 0, isa })
    }

    /// Makes room in the log for a sweep.
    pub(super) fn begin_sweep(&mut self, meter: &mut Meter<'_>) -> Result<()> {
        if self.logged + self.order > self.log.len() { self.replay(meter) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn rotate(&mut self, columns: [u32; 2], rotation: Rotation) {
        if self.order > 0 {
            self.log[self.logged] = Logged { columns, rotation };
            self.logged += 1;
        }
    }

    fn replay(&mut self, meter: &mut Meter<'_>) -> Result<()> {
        let (log, isa) = (&self.log[..std::mem::take(&mut self.logged)], self.isa);
        for_each_strip(self.strips, self.order, 8 * log.len(), meter, &|_, strip, meter| {
            isa.0.vectorize(
                #[inline(always)]
                |has_fma| {
                    // A sweep's next rotation takes up the column that the last one ended on, so
                    // that column stays in registers.
                    let (mut held, mut x) = (0, strip[0]);
                    for &Logged { columns, rotation: Rotation { cos, sin } } in log {
                        let [first, second] = columns.map(|column| column as usize);
                        if first != held {
                            strip[held] = x;
                            x = strip[first];
                        }
                        let (y, mut done) = (strip[second], x);
                        for row in 0..ROWS_IN_A_STRIP {
                            done[row] = (sin * y[row]).plus_product(cos, x[row], has_fma);
                            x[row] = (cos * y[row]).plus_product(-sin, x[row], has_fma);
                        }
                        (strip[first], held) = (done, second);
                        keep_as_written();
                    }
                    strip[held] = x;
                },
            );
            meter.spend(8 * log.len())
        })
    }

    /// Copies the columns that `chosen` lists into the top left corner of `to`.
    pub(super) fn copy_to<T: Field>(
        &mut self,
        chosen: &[u32],
        to: &mut Columns<'_, T>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        self.replay(meter)?;
        for (j, &column) in chosen.iter().enumerate() {
            let lines = self.strips[column as usize..].iter().step_by(self.order);
            for (part, line) in
                to.column_mut(j)[..self.order].chunks_mut(ROWS_IN_A_STRIP).zip(lines)
            {
                part.iter_mut().zip(line).for_each(|(to, from)| *to = from.to());
            }
            meter.spend(self.order)?;
        }
        Ok(())
    }
}
