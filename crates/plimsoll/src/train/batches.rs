//! Each step's examples, from memory or straight from their files.
//!
//! A batch depends on the step and the seed alone, so there is no position to keep or to lose.

use std::fmt;
use std::ops::Range;

use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{
    Buffer, DType, DYNAMIC, Error, ErrorKind, Owner, Reservation, Result, Watch,
};

use super::random::Permutation;
use crate::executor::Executor;
use crate::matching::{Matcher, Origin, Role};
use crate::runtime::Runtime;

#[derive(Clone, Copy, Debug)]
pub(super) struct Order {
    pub(super) seed: u64,
    pub(super) shuffle: bool,
}

#[derive(Debug)]
pub(super) struct Batches {
    columns: Vec<Column>,
    /// The files, by the index that a column has. One that no column streams from is closed.
    files: Box<[Option<TensorFile>]>,
    examples: usize,
    batch_size: usize,
    order: Order,
    reservation: Reservation,
}

/// The examples of one argument.
#[derive(Debug)]
struct Column {
    argument: usize,
    dtype: DType,
    example_bytes: usize,
    rows: Rows,
}

#[derive(Debug)]
enum Rows {
    Held(Buffer),
    Streamed { file: usize, entry: usize },
}

/// The examples in a batch, on which all the data must agree. It is 0 if there is no data.
pub(super) fn batch_size(matcher: &Matcher, asked: Option<usize>) -> Result<usize> {
    let data = matcher.with_role(Role::Data);
    let Some(&(first, first_port)) = data.first() else { return Ok(0) };
    let mut fixed = data.iter().map(|(_, port)| port.ty().shape()[0]);
    let Some(size) = asked.or_else(|| fixed.find(|&size| size != DYNAMIC)) else {
        let (name, ty) = (first_port.name(), first_port.ty());
        return Err(Error::invalid(format!("`{name}` is {ty}, and needs a batch size")));
    };
    for &(tensor, port) in &data {
        let (name, ty, place) = (port.name(), port.ty(), matcher.describe(tensor));
        let [examples, expected] = [tensor, first].map(|at| matcher.tensors()[at].ty.shape()[0]);
        let fault = if size == 0 || ![size, DYNAMIC].contains(&ty.shape()[0]) {
            format!("`{name}` is {ty}, which is no batch of {size} examples")
        } else if examples != expected {
            format!(
                "{place} has {examples} examples, but {} has {expected}",
                matcher.describe(first)
            )
        } else if examples < size {
            format!("{place} has {examples} examples, too few for one batch of {size}")
        } else {
            continue;
        };
        return Err(Error::invalid(fault));
    }
    Ok(size)
}

impl Batches {
    /// Holds the data in memory if it is within `budget`, and otherwise keeps its files open.
    pub(super) fn new(
        runtime: &Runtime,
        matcher: Matcher,
        executor: &Executor<'_>,
        order: Order,
        budget: usize,
        watch: &Watch,
    ) -> Result<Self> {
        let ledger = runtime.ledger();
        let (mut columns, mut examples, mut batch_size) = (Vec::new(), 0, 0);
        let mut total = 0_usize;
        for (tensor, port) in matcher.with_role(Role::Data) {
            let given = &matcher.tensors()[tensor];
            let Origin::File { file, entry } = given.origin else { continue };
            let argument = executor.arguments().index_of(port.name())?;
            let batch = executor.arguments()[argument].ty();
            (examples, batch_size) = (given.ty.shape()[0], batch.shape()[0]);
            total = total.saturating_add(given.ty.bytes());
            let (dtype, example_bytes) = (batch.dtype(), batch.bytes() / batch_size);
            columns.push(Column {
                argument,
                dtype,
                example_bytes,
                rows: Rows::Streamed { file, entry },
            });
        }
        // Holding is only a convenience, so it leaves half of what is free to others.
        let is_small = total <= budget.min((ledger.limit() - ledger.usage().total()) / 2);
        let mut files = matcher.into_files();
        let mut is_streamed = vec![false; files.len()];
        for column in &mut columns {
            let Rows::Streamed { file: index, entry } = column.rows else { continue };
            let file = &mut files[index];
            if !is_small && file.entries()[entry].has_ranges() {
                file.verify(entry, watch)?;
                is_streamed[index] = true;
                continue;
            }
            let tensor = file.read_watched(entry, column.dtype, watch);
            let tensor = tensor.map_err(|error| match error.kind() {
                ErrorKind::OverLimit => {
                    error.at("compressed or Fortran-order data cannot be streamed")
                }
                _ => error,
            })?;
            column.rows = Rows::Held(tensor.into_buffer());
        }
        let files = files.into_iter().zip(is_streamed);
        let files: Box<[_]> =
            files.map(|(file, is_streamed)| is_streamed.then_some(file)).collect();
        let tables = columns.capacity() * size_of::<Column>() + size_of_val(&*files);
        let reservation = ledger.reserve(Owner::Data, tables)?;
        Ok(Self { columns, files, examples, batch_size, order, reservation })
    }

    /// Writes the batch that follows `step` others into the executor's arguments.
    pub(super) fn fill(&mut self, step: u64, executor: &mut Executor<'_>) -> Result<()> {
        let (pass, first) = self.position(step);
        let mut copy = |example: usize, rows: Range<usize>| {
            self.columns.iter().try_for_each(|column| {
                let bytes = rows.start * column.example_bytes..rows.end * column.example_bytes;
                let batch = executor.argument_bytes_mut(column.argument)?;
                column.read(&mut self.files, example, &mut batch[bytes])
            })
        };
        if !self.order.shuffle {
            return copy(first, 0..self.batch_size);
        }
        let permutation = Permutation::new(self.examples, self.order.seed, pass);
        (0..self.batch_size).try_for_each(|row| copy(permutation.at(first + row), row..row + 1))
    }

    /// Where `step` steps end: the whole passes, and the examples taken of the next. With 10
    /// examples in batches of 4, a pass has 2 steps, so 5 steps end at pass 2, example 4.
    pub(super) fn position(&self, step: u64) -> (u64, usize) {
        let per_pass = self.examples.checked_div(self.batch_size).unwrap_or(1) as u64;
        (step / per_pass, (step % per_pass) as usize * self.batch_size)
    }

    pub(super) fn bytes(&self) -> usize {
        let held = self.columns.iter().map(|column| match &column.rows {
            Rows::Held(buffer) => buffer.reservation().bytes(),
            Rows::Streamed { .. } => 0,
        });
        let headers = self.files.iter().flatten().map(TensorFile::bytes);
        self.reservation.bytes() + held.chain(headers).sum::<usize>()
    }
}

impl Column {
    /// Fills `target` with the examples from `first` on.
    fn read(
        &self,
        files: &mut [Option<TensorFile>],
        first: usize,
        target: &mut [u8],
    ) -> Result<()> {
        let start = first * self.example_bytes;
        match self.rows {
            Rows::Held(ref rows) => target.copy_from_slice(&rows[start..][..target.len()]),
            Rows::Streamed { file, entry } => {
                let file = files[file].as_mut().expect("a streamed column's file stays open");
                file.read_range(entry, start / self.dtype.width(), self.dtype, target)?;
            }
        }
        Ok(())
    }
}

/// All that decides which examples a step gets.
impl fmt::Display for Batches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.columns.is_empty() {
            return f.write_str("none");
        }
        write!(f, "{} examples in batches of {}, ", self.examples, self.batch_size)?;
        match self.order {
            Order { shuffle: true, seed } => write!(f, "shuffled by seed {seed}"),
            Order { shuffle: false, .. } => f.write_str("in file order"),
        }
    }
}
