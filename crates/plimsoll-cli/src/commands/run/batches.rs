//! `run --batch-size`: files of any length, in the memory of one batch.
//!
//! The last batch may be short. If axis 0 is symbolic, it has a plan of its own, which runs in the
//! first one's buffers. If not, it is filled up with copies of its last row, whose results are dropped.

use std::time::{Duration, Instant};

use plimsoll::files::PiecewiseFile;
use plimsoll::{
    Binder, DYNAMIC, Deadline, Error, Executor, Matcher, Port, Program, Result, Role, TensorType,
};

use super::steps::Steps;
use super::{Loaded, Run, chosen};
use crate::profile::describe_profile;
use crate::report::{self, Report};

/// Room that the first plan leaves for making that of the short batch.
const PLANNING_BYTES_PER_OP: usize = 2 << 10;

pub(super) struct Batches {
    /// The executor of a full batch. It owns all the buffers.
    full: Executor<'static>,
    /// That of the last batch, if it is short and axis 0 is symbolic.
    short: Option<Executor<'static>>,
    files: Matcher,
    rows: usize,
    size: usize,
    /// For each argument that is read in batches, its index in the program and in the executors.
    data: Vec<(usize, usize)>,
    outputs: Vec<Output>,
    file: Option<PiecewiseFile>,
}

/// A result that was not discarded.
struct Output {
    index: usize,
    /// Its type over all the batches.
    ty: TensorType,
    /// How many of its bytes count after a short batch. State has no rows: its last value counts.
    short_bytes: Option<usize>,
}

impl Batches {
    /// Also returns the time that loading took, tensor files aside.
    pub(super) fn bind(
        run: &Run,
        Loaded { program, weights, mut files, decoding_time }: Loaded,
        size: usize,
        deadline: Option<&Deadline>,
    ) -> Result<(Self, Duration)> {
        let no_data = || Error::invalid("--batch-size needs an input with an axis 0 to go through");
        let rows = files.data_rows()?.ok_or_else(no_data)?;
        let is_symbolic = is_symbolic(&files, size)?;
        let size = if is_symbolic { size.min(rows.max(1)) } else { size };
        let short_size = rows % size;
        let is_state = state(run, &program)?;
        let is_discarded = chosen(program.results(), &run.discard)?;
        for (index, port) in program.results().iter().enumerate() {
            if !is_state[index] && !is_discarded[index] {
                check_has_rows(port, if is_symbolic { DYNAMIC } else { size })?;
            }
        }
        if short_size > 0 && !is_symbolic && !run.replace.is_empty() {
            return Err(Error::invalid(format!(
                "{rows} rows leave a last batch of {short_size}, and filling that up to {size} would \
                 change what --replace feeds; export the program with a symbolic axis 0"
            )));
        }
        files.open_rows()?;

        let start = Instant::now();
        let binder = |program, weights, size| {
            with_batches_of(size, &files, run.binder(program, weights, &files, deadline))
        };
        let (mut full, mut short) = if is_symbolic && short_size > 0 {
            let planning_bytes = program.size().ops * PLANNING_BYTES_PER_OP;
            let full = binder(program.clone(), weights.clone(), size);
            let mut full = full.leave_room_for(planning_bytes).bind()?;
            let short = binder(program, weights, short_size).bind_within(&mut full);
            (full, Some(short.map_err(|error| error.at("the last, short batch"))?))
        } else {
            (binder(program, weights, size).bind()?, None)
        };
        let load_time = decoding_time + start.elapsed();
        short.iter_mut().chain([&mut full]).for_each(|executor| executor.set_timeout(run.timeout));
        files.read_inputs(&mut full)?;

        let data = data(&files)
            .map(|(index, port, _)| Ok((index, full.arguments().index_of(port.name())?)));
        let data = data.collect::<Result<Vec<_>>>()?;
        let kept = (0..full.results().len()).filter(|&index| !is_discarded[index]);
        let outputs = kept.map(|index| {
            let short = short.as_ref().map(|short| &short.results()[index]);
            Output::new(
                index,
                &full.results()[index],
                short,
                is_state[index],
                [rows / size, short_size],
            )
        });
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        let named =
            |output: &Output| (full.results()[output.index].name().into(), output.ty.clone());
        let create = |path| PiecewiseFile::create(path, outputs.iter().map(named).collect());
        let file = run.output.as_deref().map(create).transpose()?;
        Ok((Self { full, short, files, rows, size, data, outputs, file }, load_time))
    }

    /// The heap that it holds beside what the runtime counts.
    pub(super) fn uncounted_bytes(&self) -> usize {
        let shapes = self.outputs.iter().map(|output| size_of_val(output.ty.shape()));
        self.data.capacity() * size_of::<(usize, usize)>()
            + self.outputs.capacity() * size_of::<Output>()
            + shapes.sum::<usize>()
            + self.file.as_ref().map_or(0, PiecewiseFile::bytes)
    }

    /// Goes through all the rows once.
    pub(super) fn run(&mut self, steps: &mut Steps, writes: bool) -> Result<()> {
        for first in (0..self.rows).step_by(self.size) {
            let count = self.size.min(self.rows - first);
            self.read(first, count)?;
            let short = self.short.as_mut().filter(|_| count < self.size);
            let ran = steps.take(&mut self.full, |full| match short {
                Some(short) => short.run_within(full),
                None => full.run(),
            });
            ran.map_err(|error| error.at(format_args!("rows {first} to {}", first + count - 1)))?;

            let Some(file) = self.file.as_mut().filter(|_| writes) else { continue };
            for (at, output) in self.outputs.iter().enumerate() {
                let Some(short_bytes) = output.short_bytes else { continue };
                let bytes = self.full.result_bytes(output.index)?;
                file.append(at, if count < self.size { &bytes[..short_bytes] } else { bytes })?;
            }
        }
        Ok(())
    }

    /// Puts `count` rows from `first` on into the arguments.
    fn read(&mut self, first: usize, count: usize) -> Result<()> {
        for &(in_program, in_executor) in &self.data {
            let batch = self.full.argument_bytes_mut(in_executor)?;
            let row_bytes = batch.len() / self.size;
            let (filled, rest) = batch.split_at_mut(count * row_bytes);
            self.files.read_rows(in_program, first, filled)?;
            // A real row is a safe filling, where zeros could fail a check or never converge.
            if self.short.is_none() && !rest.is_empty() {
                let last_row = &filled[filled.len() - row_bytes..];
                rest.chunks_mut(row_bytes).for_each(|row| row.copy_from_slice(last_row));
            }
        }
        Ok(())
    }

    /// Completes the output file, and lists what it holds.
    pub(super) fn finish(&mut self) -> Result<Report> {
        if let Some(mut file) = self.file.take() {
            for (at, output) in self.outputs.iter().enumerate() {
                if output.short_bytes.is_none() {
                    file.append(at, self.full.result_bytes(output.index)?)?;
                }
            }
            file.commit()?;
        }
        let (mut report, mut listed) = (Report::default(), Vec::new());
        let batches = self.rows.div_ceil(self.size);
        report.table(format_args!("Results of {} rows, in {batches} batches", self.rows));
        for Output { index, ty, .. } in &self.outputs {
            let name = self.full.results()[*index].name();
            listed.push(report::port(name, ty));
            report.row(&[&name, ty]);
        }
        report.field("results", listed).field("rows", self.rows).field("batches", batches);
        Ok(report)
    }

    /// The profile is that of the full batches, but for the first if there are others.
    pub(super) fn describe_profile(&self, passes: u64, report: &mut Report) {
        let each = self.rows.div_ceil(self.size) - usize::from(self.short.is_some());
        describe_profile(&self.full, (passes * each as u64).saturating_sub(1).max(1), report);
    }
}

impl Output {
    /// `short` is the same result of the short batch's own executor, if there is one.
    fn new(
        index: usize,
        full: &Port,
        short: Option<&Port>,
        is_state: bool,
        [full_batches, short_size]: [usize; 2],
    ) -> Result<Self> {
        let (ty, short_ty) = (full.ty(), short.map(Port::ty));
        let same_from = usize::from(!is_state);
        if let Some(other) =
            short_ty.filter(|it| it.shape()[same_from..] != ty.shape()[same_from..])
        {
            let name = full.name();
            return Err(Error::invalid(format!(
                "`{name}` is {ty} in a full batch and {other} in the last, which do not fit together"
            )));
        }
        if is_state {
            return Ok(Self { index, ty: ty.clone(), short_bytes: None });
        }
        let short_rows = short_ty.map_or(short_size, |ty| ty.shape()[0]);
        let all_rows = ty.shape()[0].saturating_mul(full_batches).saturating_add(short_rows);
        let short_bytes = Some(with_rows(ty, short_rows).bytes());
        Ok(Self { index, ty: with_rows(ty, all_rows), short_bytes })
    }
}

/// Each argument that is read in batches: its index in the program, and its type in its file.
fn data(files: &Matcher) -> impl Iterator<Item = (usize, &Port, &TensorType)> {
    files.arguments().enumerate().filter_map(|(index, (port, tensor))| {
        Some((index, port, &tensor.filter(|tensor| tensor.role == Role::Data)?.ty))
    })
}

fn with_rows(ty: &TensorType, rows: usize) -> TensorType {
    ty.with_shape([&[rows], &ty.shape()[1..]].concat())
}

fn with_batches_of(size: usize, files: &Matcher, binder: Binder<'static>) -> Binder<'static> {
    data(files)
        .fold(binder, |binder, (index, _, ty)| binder.shape(index, with_rows(ty, size).shape()))
}

/// Whether the program takes batches of any size, and not just of `size`.
fn is_symbolic(files: &Matcher, size: usize) -> Result<bool> {
    let rows = |port: &Port| port.ty().shape()[0];
    match data(files).find(|(_, port, _)| ![size, DYNAMIC].contains(&rows(port))) {
        None => Ok(data(files).all(|(_, port, _)| rows(port) == DYNAMIC)),
        Some((_, port, _)) => Err(Error::invalid(format!(
            "`{}` is {}, which is no batch of {size} rows; use --batch-size {}, or give it with \
             --weights if it is the same for every batch",
            port.name(),
            port.ty(),
            rows(port)
        ))),
    }
}

/// For each result, whether it replaces an argument.
fn state(run: &Run, program: &Program) -> Result<Vec<bool>> {
    let mut is_state = vec![false; program.results().len()];
    for (argument, result) in &run.replace {
        program.replacements(argument, result)?.iter().for_each(|&(_, at)| is_state[at] = true);
    }
    Ok(is_state)
}

/// Refuses a result that has no row for each of the batch's, such as a sum over the batch.
fn check_has_rows(port: &Port, batch_axis: usize) -> Result<()> {
    if port.ty().shape().first() == Some(&batch_axis) {
        return Ok(());
    }
    let (name, ty) = (port.name(), port.ty());
    Err(Error::invalid(format!(
        "`{name}` is {ty}, whose axis 0 is not the batch's, so its batches cannot be joined; leave \
         it out with --discard \"{name}\""
    )))
}
