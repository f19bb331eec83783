//! `plimsoll run`.

mod batches;
mod steps;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use plimsoll::files::{AtomicFile, Format};
use plimsoll::{
    Binder, Deadline, Executor, Matcher, Program, Result, Role, Runtime, Signature, Weights,
    abridged,
};

use self::batches::Batches;
use self::steps::Steps;
use crate::arguments::match_files_as;
use crate::console;
use crate::duration::parse_duration;
use crate::meter::HeapMeter;
use crate::options::{BackendChoice, Common, Model};
use crate::preview::preview;
use crate::profile::describe_profile;
use crate::report::{self, Report};
use crate::watchdog::load_within;

/// Run a program on tensors from files
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// A .safetensors, .npz or .npy file of arguments; NAME=FILE names a lone array (repeatable)
    #[arg(long, value_name = "FILE")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: Model,

    /// Write the results to this .safetensors, .npz or .npy file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Run this many times: on the same inputs, but for those that --replace feeds
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU64,

    /// After each run, give an argument the value of a result; both may be subtrees (repeatable)
    #[arg(long, value_name = "ARGUMENT=RESULT", value_parser = parse_replacement)]
    replace: Vec<(String, String)>,

    /// Drop a result or a subtree of them, and the work that only it needs (repeatable)
    #[arg(long, value_name = "RESULT")]
    discard: Vec<String>,

    /// Take this many rows of axis 0 from the inputs at a time, and join the results along axis 0
    #[arg(long, value_name = "N")]
    batch_size: Option<NonZeroUsize>,

    /// Stop if loading, or any one run, takes longer than this, such as 2 (seconds), 200ms or 10m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// Show the time of each kernel, with its ops and line of Python
    #[arg(long)]
    profile: bool,

    #[command(flatten)]
    choice: BackendChoice,
}

const EXAMPLES: &str = "\
Examples:
  plimsoll run model.mlir --weights model.safetensors --inputs x.npy --output y.npz
  plimsoll run step.jaxpr --inputs args.npz --cast --repeat 1000 --memory-limit 64MiB
  plimsoll run step.mlir --inputs start.npz --replace state=result --repeat 1000 --output end.npz
  plimsoll run model.mlir --weights model.safetensors --inputs x=all.npy --batch-size 256 -o y.npy";

/// All that comes before binding.
struct Loaded {
    program: Program,
    weights: Option<Weights>,
    files: Matcher,
    decoding_time: Duration,
}

impl Run {
    pub(crate) fn execute(&self, common: &Common) -> Result<Report> {
        let heap = HeapMeter::new();
        let runtime = common.runtime()?;
        match self.batch_size {
            None => self.run_whole(&runtime, heap, common.json),
            Some(size) => self.run_batches(&runtime, size.get(), heap, common.json),
        }
    }

    fn run_whole(&self, runtime: &Runtime, heap: HeapMeter, json: bool) -> Result<Report> {
        let (mut executor, load_time) =
            load_within(self.timeout, json, |deadline| self.bind(runtime, deadline))?;
        executor.set_timeout(self.timeout);

        let mut steps = Steps::start(heap);
        for _ in 0..self.repeat.get() {
            steps.take(&mut executor, Executor::run)?;
        }
        let measured = steps.finish();

        if let Some(path) = &self.output {
            executor.save_results(path)?;
        }
        let mut report = results(&executor)?;
        measured.report(executor.bound_bytes() + runtime.idle_bytes(), load_time, &mut report);
        if self.profile {
            describe_profile(&executor, (self.repeat.get() - 1).max(1), &mut report);
        }
        Ok(report)
    }

    fn run_batches(
        &self,
        runtime: &Runtime,
        size: usize,
        heap: HeapMeter,
        json: bool,
    ) -> Result<Report> {
        let (mut batches, load_time) = load_within(self.timeout, json, |deadline| {
            Batches::bind(self, self.load(runtime, deadline)?, size, deadline)
        })?;
        let bound_bytes = runtime.usage().total() + batches.uncounted_bytes();

        let mut steps = Steps::start(heap);
        for passes_left in (0..self.repeat.get()).rev() {
            batches.run(&mut steps, passes_left == 0)?;
        }
        let measured = steps.finish();

        let mut report = batches.finish()?;
        measured.report(bound_bytes, load_time, &mut report);
        if self.profile {
            batches.describe_profile(self.repeat.get(), &mut report);
        }
        Ok(report)
    }

    /// An executor that holds its inputs, and the time that it took, tensor files aside.
    fn bind(
        &self,
        runtime: &Runtime,
        deadline: Option<&Deadline>,
    ) -> Result<(Executor<'static>, Duration)> {
        let Loaded { program, weights, mut files, decoding_time } = self.load(runtime, deadline)?;
        let start = Instant::now();
        // The binder gets the only handles, so that it frees each weight as it packs it.
        let mut executor = self.binder(program, weights, &files, deadline).bind()?;
        let load_time = decoding_time + start.elapsed();
        files.read_inputs(&mut executor)?;
        Ok((executor, load_time))
    }

    /// Finds every mistake that names and headers can show, and only then reads the weights.
    fn load(&self, runtime: &Runtime, deadline: Option<&Deadline>) -> Result<Loaded> {
        let start = Instant::now();
        let program = self.model.load_to_run(runtime, deadline)?;
        let decoding_time = start.elapsed();

        let is_replaced = chosen(program.arguments(), self.replace.iter().map(|(key, _)| key))?;
        let role = |argument: Option<usize>| {
            // A scalar has no rows, and state goes on from one batch to the next.
            let has_rows = |at: usize| program.arguments()[at].ty().rank() > 0 && !is_replaced[at];
            let is_data = self.batch_size.is_some() && argument.is_some_and(has_rows);
            if is_data { Role::Data } else { Role::Input }
        };
        let mut files = match_files_as(&program, &self.model, &self.inputs, &role, deadline)?;
        start_as_zeros(&mut files, &is_replaced)?;
        files.require_all("; give each argument with --inputs or --weights")?;

        let is_discarded = chosen(program.results(), &self.discard)?;
        if let Some(path) = &self.output {
            let kept = program.results().iter().zip(is_discarded).filter(|(_, is_gone)| !is_gone);
            Format::for_output(path, kept.map(|(port, _)| (port.name(), port.ty().dtype())))?;
            AtomicFile::probe(path)?;
        }
        let weights = files.read_weights()?;
        Ok(Loaded { program, weights, files, decoding_time })
    }

    /// It has all that the options and the files say, but for the shapes of batches.
    fn binder(
        &self,
        program: Program,
        weights: Option<Weights>,
        files: &Matcher,
        deadline: Option<&Deadline>,
    ) -> Binder<'static> {
        let binder = files.give_shapes(program.into_binder());
        let binder = binder.backend(self.choice.backend).fit(!self.choice.no_fit);
        let binder = weights.into_iter().fold(binder, Binder::weights);
        let binder = deadline.into_iter().fold(binder, Binder::deadline);
        let binder = self.discard.iter().fold(binder, Binder::discard);
        let binder = (self.replace.iter())
            .fold(binder, |binder, (argument, result)| binder.replace(argument, result));
        if self.profile { binder.profile() } else { binder }
    }
}

/// A lone name stands for both the argument and the result.
fn parse_replacement(text: &str) -> Result<(String, String), &'static str> {
    let (argument, result) = text.split_once('=').unwrap_or((text, text));
    if argument.is_empty() || result.is_empty() {
        return Err("expected an argument and the result that replaces it, such as state=result");
    }
    Ok((argument.into(), result.into()))
}

/// For each port, whether it is in the subtree of one of the keys.
fn chosen<'a>(ports: &Signature, keys: impl IntoIterator<Item = &'a String>) -> Result<Vec<bool>> {
    let mut is_chosen = vec![false; ports.len()];
    for key in keys {
        ports.subtree(key)?.into_iter().for_each(|index| is_chosen[index] = true);
    }
    Ok(is_chosen)
}

/// State that no file gives starts as zeros, as an empty cache should. A simulation's start that
/// was left out by mistake should not, so there is a warning.
fn start_as_zeros(files: &mut Matcher, is_replaced: &[bool]) -> Result<()> {
    let arguments = files.arguments().enumerate();
    let missing = arguments.filter(|(index, (_, tensor))| is_replaced[*index] && tensor.is_none());
    let (indices, names): (Vec<_>, Vec<_>) =
        missing.map(|(index, (port, _))| (index, format!("`{}`", port.name()))).unzip();
    if !names.is_empty() {
        console::warn(format_args!(
            "no input gives these, so they start as zeros: {}",
            abridged(names)
        ));
    }
    indices.into_iter().try_for_each(|index| files.add_other(index, "--replace"))
}

fn results(executor: &Executor<'_>) -> Result<Report> {
    let (mut report, mut listed) = (Report::default(), Vec::new());
    report.table("Results");
    for (index, port) in executor.results().iter().enumerate() {
        let bytes = executor.result_bytes(index)?;
        let is_discarded = bytes.len() != port.ty().bytes();
        if !is_discarded {
            listed.push(report::port(port.name(), port.ty()));
            report.row(&[&port.name(), port.ty(), &preview(port.ty().dtype(), bytes)]);
        }
    }
    report.field("results", listed);
    Ok(report)
}
