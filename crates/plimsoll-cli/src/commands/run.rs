//! `plimsoll run`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use plimsoll::files::{AtomicFile, Format};
use plimsoll::{Deadline, Executor, Result, Runtime};

use crate::arguments::match_files;
use crate::duration::parse_duration;
use crate::meter::{HeapMeter, StepTimes};
use crate::options::{BackendChoice, Common, Model};
use crate::preview::preview;
use crate::profile::describe_profile;
use crate::report::{self, Report};
use crate::watchdog::load_within;

/// Run a program on tensors from files
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Run {
    /// A .safetensors, .npz or .npy file of arguments (repeatable)
    #[arg(long, value_name = "FILE")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: Model,

    /// Write the results to this .safetensors, .npz or .npy file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Run this many times on the same inputs, to measure a step
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroU64,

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
  plimsoll run step.jaxpr --inputs args.npz --cast --repeat 1000 --memory-limit 64MiB";

impl Run {
    pub(crate) fn execute(&self, common: &Common) -> Result<Report> {
        let mut heap = HeapMeter::new();
        let runtime = common.runtime()?;
        let (mut executor, load_time) =
            load_within(self.timeout, common.json, |deadline| self.bind(&runtime, deadline))?;
        executor.set_timeout(self.timeout);

        heap.start();
        let mut step = |executor: &mut Executor<'_>| {
            let start = Instant::now();
            executor.run().map(|()| start.elapsed()).inspect(|_| heap.step())
        };
        let (first_time, mut later_times) = (step(&mut executor)?, StepTimes::new());
        let later_runs = self.repeat.get() - 1;
        if later_runs > 0 {
            executor.reset_profile();
        }
        for _ in 0..later_runs {
            later_times.record(step(&mut executor)?);
        }
        let heap = heap.finish();

        if let Some(path) = &self.output {
            executor.save_results(path)?;
        }
        let mut report = results(&executor)?;
        heap.report(executor.bound_bytes() + runtime.idle_bytes(), &mut report);
        report
            .table("Time")
            .time("load_ms", "loading and planning", load_time)
            .time("first_run_ms", "first run", first_time)
            .time("step_ms", "median step", later_times.median().unwrap_or(first_time));
        if self.profile {
            describe_profile(&executor, later_runs.max(1), &mut report);
        }
        Ok(report)
    }

    /// An executor that holds its inputs, and the time that it took, tensor files aside.
    fn bind(
        &self,
        runtime: &Runtime,
        deadline: Option<&Deadline>,
    ) -> Result<(Executor<'static>, Duration)> {
        let start = Instant::now();
        let program = self.model.load_to_run(runtime, deadline)?;
        let decoding_time = start.elapsed();

        let mut files = match_files(&program, &self.model, &self.inputs, deadline)?;
        files.require_all("; give each argument with --inputs or --weights")?;
        if let Some(path) = &self.output {
            let results = program.results().iter();
            Format::for_output(path, results.map(|port| (port.name(), port.ty().dtype())))?;
            AtomicFile::probe(path)?;
        }
        let weights = files.read_weights()?;

        // The binder gets the only handles, so that it frees each weight as it packs it.
        let start = Instant::now();
        let mut binder = files.give_shapes(program.into_binder()).backend(self.choice.backend);
        if let Some(weights) = weights {
            binder = binder.weights(weights);
        }
        if let Some(deadline) = deadline {
            binder = binder.deadline(deadline);
        }
        if self.profile {
            binder = binder.profile();
        }
        let mut executor = binder.bind()?;
        let load_time = decoding_time + start.elapsed();

        files.read_inputs(&mut executor)?;
        Ok((executor, load_time))
    }
}

fn results(executor: &Executor<'_>) -> Result<Report> {
    let (mut report, ports) = (Report::default(), executor.results());
    let listed: Vec<_> = ports.iter().map(|port| report::port(port.name(), port.ty())).collect();
    report.field("results", listed).table("Results");
    for (index, port) in ports.iter().enumerate() {
        let values = preview(port.ty().dtype(), executor.result_bytes(index)?);
        report.row(&[&port.name(), port.ty(), &values]);
    }
    Ok(report)
}
