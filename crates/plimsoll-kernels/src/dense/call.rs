//! What one run of a kernel is given: operands, scratch, and a meter of its work.

use std::ops::Range;

use bytemuck::Pod;
use plimsoll_tensor::{DType, Result};

use super::Host;
use crate::bytes::{Scalar, fill, view_mut};
use crate::convert::convert;
use crate::strided::RunContext;

pub(crate) struct Call<'a, 'b> {
    pub(crate) inputs: &'a [&'a [u8]],
    pub(crate) outputs: &'a mut [&'b mut [u8]],
    pub(crate) scratch: Scratch<'a>,
    pub(crate) meter: Meter<'a>,
}

/// The most elements that an inner loop may take before it reports to the [`Meter`]. It is long
/// enough to hide the report, and short enough that even cache misses take under a millisecond or
/// so.
pub(crate) const PIECE: usize = 1 << 14;

/// Cuts `0..len` into ranges of at most [`PIECE`].
#[inline]
pub(crate) fn pieces(len: usize) -> Pieces {
    Pieces(0..len)
}

pub(crate) struct Pieces(Range<usize>);

impl Iterator for Pieces {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        let piece = self.0.start..self.0.end.min(self.0.start + PIECE);
        self.0.start = piece.end;
        if piece.start < piece.end { Some(piece) } else { None }
    }
}

/// Counts the work that a kernel does, and polls the host in proportion to it.
pub(crate) struct Meter<'a> {
    host: &'a mut dyn Host,
    spent: usize,
    /// How many threads there is scratch for.
    threads: usize,
}

impl<'a> Meter<'a> {
    /// From 0.1 ms of vector arithmetic to a few milliseconds of scattered reads.
    const OPERATIONS_PER_POLL: usize = 1 << 19;
    /// What running a region is taken to cost. The host polls inside one that is long.
    const OPERATIONS_PER_CALL: usize = 64;

    pub(crate) fn new(host: &'a mut dyn Host, threads: usize) -> Self {
        Self { host, spent: 0, threads }
    }

    /// A meter for work that is not shared any further.
    pub(super) fn alone(&mut self) -> Meter<'_> {
        Meter::new(self.host, 1)
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    pub(super) fn context(&self) -> Option<RunContext<'_>> {
        self.host.context()
    }

    /// Notes that about this many simple operations are done. Fails if the run should stop.
    #[inline]
    pub(crate) fn spend(&mut self, operations: usize) -> Result<()> {
        self.spent += operations;
        if self.spent < Self::OPERATIONS_PER_POLL {
            return Ok(());
        }
        self.poll()
    }

    pub(super) fn poll(&mut self) -> Result<()> {
        self.spent = 0;
        self.host.poll()
    }

    pub(crate) fn call(
        &mut self,
        region: usize,
        arguments: &[Scalar],
        results: &mut [Scalar],
    ) -> Result<()> {
        self.spend(Self::OPERATIONS_PER_CALL)?;
        self.host.call(region, arguments, results)
    }

    /// Calls a region that returns one `bool`.
    pub(crate) fn ask(&mut self, region: usize, arguments: &[Scalar]) -> Result<bool> {
        let mut answer = [0];
        self.call(region, arguments, &mut answer)?;
        Ok(answer != [0])
    }

    /// Copies bytes, of which there may be very many.
    pub(crate) fn copy(&mut self, to: &mut [u8], from: &[u8]) -> Result<()> {
        for (to, from) in to.chunks_mut(16 * PIECE).zip(from.chunks(16 * PIECE)) {
            to.copy_from_slice(from);
            self.spend(to.len().div_ceil(4))?;
        }
        Ok(())
    }

    /// Repeats `element` throughout `bytes`, of which there may be very many.
    #[inline(never)]
    pub(crate) fn fill(&mut self, bytes: &mut [u8], element: &[u8]) -> Result<()> {
        for piece in bytes.chunks_mut(16 * PIECE) {
            fill(piece, element);
            self.spend(piece.len().div_ceil(4))?;
        }
        Ok(())
    }

    /// Fills `output` by converting the first elements of `input`, of which there may be very many.
    pub(crate) fn convert(
        &mut self,
        (from, input): (DType, &[u8]),
        (to, output): (DType, &mut [u8]),
    ) -> Result<()> {
        for (index, output) in output.chunks_mut(PIECE * to.width()).enumerate() {
            convert(from, &input[index * PIECE * from.width()..], to, output);
            self.spend(output.len() / to.width())?;
        }
        Ok(())
    }
}

/// Scratch bytes, handed out from the front in aligned pieces.
pub(crate) struct Scratch<'a>(pub(crate) &'a mut [u8]);

impl<'a> Scratch<'a> {
    /// The bytes that [`take`](Self::take) uses up.
    pub(crate) fn room<T>(count: usize) -> usize {
        (count * size_of::<T>()).next_multiple_of(64)
    }

    pub(crate) fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        let (piece, rest) = std::mem::take(&mut self.0).split_at_mut(Self::room::<T>(count));
        self.0 = rest;
        &mut view_mut(piece)[..count]
    }

    /// What is left, for pieces that are given back when the borrow ends.
    pub(crate) fn borrow(&mut self) -> Scratch<'_> {
        Scratch(self.0)
    }
}
