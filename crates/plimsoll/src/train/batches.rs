//! Each step's examples, from memory or straight from their files.
//!
//! A batch depends on the step and the seed alone, so there is no position to keep or to lose.

use std::fmt;
use std::ops::Range;

use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{
    Buffer, DType, DYNAMIC, Dims, Error, ErrorKind, Owner, Reservation, Result, Watch,
};

use super::random::Permutation;
use super::shards::{Part, Shards};
use crate::binder::Binder;
use crate::executor::Executor;
use crate::matching::{Matcher, Role};
use crate::runtime::Runtime;

#[derive(Clone, Copy, Debug)]
pub(super) struct Order {
    pub(super) seed: u64,
    pub(super) shuffle: bool,
}

/// Data that has been matched and checked, and not yet read.
pub(super) struct Dataset {
    /// Each argument's name, its shape, and the parts of its tensor.
    columns: Vec<(String, Dims, Vec<Part>)>,
    shards: Shards,
    examples: usize,
    /// It is 0 if there is no data.
    pub(super) batch_size: usize,
}

/// How many examples a batch should have.
#[derive(Clone, Copy)]
pub(super) enum BatchSize {
    /// As many as the program takes, which must be this many if that is given.
    Required(Option<usize>),
    /// As many as the program takes. If it leaves that open, this many, or all if there are fewer.
    Suggested(usize),
}

#[derive(Debug)]
pub(super) struct Batches {
    columns: Vec<Column>,
    /// The files, by the index that a shard has. One that nothing streams from is closed.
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
    /// Where each part lies among all the examples, in order, and its rows.
    shards: Box<[(Range<usize>, Rows)]>,
}

#[derive(Debug)]
enum Rows {
    Held(Buffer),
    Streamed { file: usize, entry: usize },
}

impl Dataset {
    /// The data of `matcher`, which has this many `files`. All of it must agree on its examples.
    pub(super) fn new(
        (matcher, files): (&Matcher, usize),
        shards: Shards,
        wanted: BatchSize,
        cast: bool,
    ) -> Result<Self> {
        let (data, mut columns) = (matcher.with_role(Role::Data), Vec::new());
        let Some(&(first, first_port)) = data.first() else {
            return Ok(Self { columns, shards, examples: 0, batch_size: 0 });
        };
        let total =
            |parts: &[Part]| parts.iter().map(|part| part.examples).fold(0, usize::saturating_add);
        let expected = total(&shards.parts(matcher, first, files, cast)?);
        let fixed = data.iter().map(|(_, port)| port.ty().shape()[0]).find(|&size| size != DYNAMIC);
        let size = match wanted {
            BatchSize::Required(asked) => asked.or(fixed),
            BatchSize::Suggested(size) => fixed.or((size > 0).then(|| size.min(expected.max(1)))),
        };
        let Some(size) = size else {
            let (name, ty) = (first_port.name(), first_port.ty());
            return Err(Error::invalid(format!("`{name}` is {ty}, and needs a batch size")));
        };
        for &(tensor, port) in &data {
            let (name, ty, parts) =
                (port.name(), port.ty(), shards.parts(matcher, tensor, files, cast)?);
            let (examples, others) =
                (total(&parts), if parts.len() > 1 { " with its shards" } else { "" });
            let has = || format!("{}{others} has {examples} examples", matcher.describe(tensor));
            let fault = if size == 0 || ![size, DYNAMIC].contains(&ty.shape()[0]) {
                format!("`{name}` is {ty}, which is no batch of {size} examples")
            } else if examples != expected {
                format!("{}, but {} has {expected}", has(), matcher.describe(first))
            } else if examples < size {
                format!("{}, too few for one batch of {size}", has())
            } else {
                let mut shape = Dims::from_slice(matcher.tensors()[tensor].ty.shape());
                shape[0] = size;
                columns.push((name.into(), shape, parts));
                continue;
            };
            return Err(Error::invalid(fault));
        }
        Ok(Self { columns, shards, examples: expected, batch_size: size })
    }

    /// Each argument that takes batches, with its shape.
    pub(super) fn shapes(&self) -> impl Iterator<Item = (&str, &Dims)> {
        self.columns.iter().map(|(name, shape, _)| (name.as_str(), shape))
    }

    pub(super) fn give_shapes<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        self.shapes().fold(binder, |binder, (name, shape)| binder.shape(name, shape))
    }

    /// What [`Batches`] of it holds, if all of it is streamed from this many files beside its shards.
    pub(super) fn table_bytes(&self, files: usize) -> usize {
        let parts: usize = self.columns.iter().map(|(.., parts)| parts.len()).sum();
        self.columns.len() * size_of::<Column>()
            + parts * size_of::<(Range<usize>, Rows)>()
            + (files + self.shards.files.len()) * size_of::<Option<TensorFile>>()
    }

    /// What the ledger holds for the headers of its shards.
    pub(super) fn shard_bytes(&self) -> usize {
        self.shards.files.iter().map(TensorFile::bytes).sum()
    }
}

impl Batches {
    /// Holds the data in memory if it is within `budget`, and otherwise keeps its files open.
    pub(super) fn new(
        runtime: &Runtime,
        (matcher, dataset): (Matcher, Dataset),
        executor: &Executor<'_>,
        order: Order,
        budget: usize,
        watch: &Watch,
    ) -> Result<Self> {
        let (ledger, mut files) = (runtime.ledger(), matcher.into_files());
        let reservation = ledger.reserve(Owner::Data, dataset.table_bytes(files.len()))?;
        let Dataset { columns: listed, shards, examples, batch_size } = dataset;
        files.extend(shards.files);
        let mut columns = Vec::with_capacity(listed.len());
        for (name, ..) in &listed {
            let argument = executor.arguments().index_of(name)?;
            let batch = executor.arguments()[argument].ty();
            let (dtype, example_bytes) = (batch.dtype(), batch.bytes() / batch_size);
            columns.push(Column { argument, dtype, example_bytes, shards: Box::default() });
        }

        // Holding is only a convenience, so it leaves half of what is free to others.
        let total = columns
            .iter()
            .map(|column| column.example_bytes)
            .sum::<usize>()
            .saturating_mul(examples);
        let is_small = total <= budget.min((ledger.limit() - ledger.usage().total()) / 2);
        let mut is_streamed = vec![false; files.len()];
        for (column, (.., parts)) in columns.iter_mut().zip(listed) {
            let (mut shards, mut start) = (Vec::with_capacity(parts.len()), 0);
            for Part { file, entry, examples } in parts {
                let rows = if !is_small && files[file].entries()[entry].has_ranges() {
                    files[file].verify(entry, watch)?;
                    is_streamed[file] = true;
                    Rows::Streamed { file, entry }
                } else {
                    let tensor = files[file].read_watched(entry, column.dtype, watch);
                    let tensor = tensor.map_err(|error| match error.kind() {
                        ErrorKind::OverLimit => {
                            error.at("compressed or Fortran-order data cannot be streamed")
                        }
                        _ => error,
                    })?;
                    Rows::Held(tensor.into_buffer())
                };
                shards.push((start..start + examples, rows));
                start += examples;
            }
            column.shards = shards.into();
        }
        let files = files.into_iter().zip(is_streamed);
        let files = files.map(|(file, is_streamed)| is_streamed.then_some(file)).collect();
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

    /// The whole batches in the data.
    pub(super) fn per_pass(&self) -> u64 {
        self.examples.checked_div(self.batch_size).unwrap_or(1) as u64
    }

    /// Where `step` steps end: the whole passes, and the examples taken of the next. With 10
    /// examples in batches of 4, a pass has 2 steps, so 5 steps end at pass 2, example 4.
    pub(super) fn position(&self, step: u64) -> (u64, usize) {
        (step / self.per_pass(), (step % self.per_pass()) as usize * self.batch_size)
    }

    pub(super) fn bytes(&self) -> usize {
        let held =
            self.columns.iter().flat_map(|column| &column.shards).map(|(_, rows)| match rows {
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
        mut first: usize,
        mut target: &mut [u8],
    ) -> Result<()> {
        while !target.is_empty() {
            let (range, rows) =
                &self.shards[self.shards.partition_point(|(range, _)| range.end <= first)];
            let (start, len) = (
                (first - range.start) * self.example_bytes,
                (range.end - first) * self.example_bytes,
            );
            let (part, rest) = target.split_at_mut(len.min(target.len()));
            match *rows {
                Rows::Held(ref rows) => part.copy_from_slice(&rows[start..][..part.len()]),
                Rows::Streamed { file, entry } => {
                    let file = files[file].as_mut().expect("a streamed shard's file stays open");
                    file.read_range(entry, start / self.dtype.width(), self.dtype, part)?;
                }
            }
            (first, target) = (range.end, rest);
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
