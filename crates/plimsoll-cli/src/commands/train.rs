//! `plimsoll train`.

use std::fs;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use plimsoll::files::{AtomicFile, Format, TensorFile};
use plimsoll::{Deadline, Error, Result, Runtime, Trainer, TrainerBuilder, abridged};

use crate::arguments::{match_files, split_name};
use crate::console;
use crate::duration::parse_duration;
use crate::meter::HeapMeter;
use crate::options::{BackendChoice, Common, Model};
use crate::paths::is_same_file;
use crate::report::Report;
use crate::training::TrainingLoop;
use crate::training::recipe::Recipe;
use crate::watchdog::load_within;

/// Train the parameters of `jax.value_and_grad(loss)`
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(crate) struct Train {
    /// A .safetensors, .npz or .npy file of the arguments to train (repeatable)
    #[arg(long, value_name = "FILE", required = true)]
    params: Vec<PathBuf>,

    /// A file of the arguments that take batches; axis 0 is the example (repeatable; those with the same keys are shards)
    #[arg(long, value_name = "FILE", required = true)]
    data: Vec<PathBuf>,

    /// Write the parameters and the state to this file, under their keys
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The total of steps, also with --resume
    #[arg(long, value_name = "N")]
    steps: NonZeroU64,

    /// A file of the arguments that auxiliary results replace, as for batch norm (repeatable)
    #[arg(long, value_name = "FILE")]
    state: Vec<PathBuf>,

    #[command(flatten)]
    model: Model,

    /// An argument that gets a fresh raw key on each step, as for dropout
    #[arg(long, value_name = "ARGUMENT")]
    rng: Option<String>,

    /// Decides the order of the examples and the random keys
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Take the examples in the order of the file
    #[arg(long)]
    no_shuffle: bool,

    /// The examples in a batch, where the program leaves that dimension symbolic
    #[arg(long, value_name = "N")]
    batch_size: Option<NonZeroUsize>,

    /// Pass over up to N batches in a row whose loss or update is not finite
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip_non_finite: u64,

    /// Keep all that is needed to resume in this safetensors file
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Write the checkpoint every N steps [default: every minute]
    #[arg(long, value_name = "N", requires = "checkpoint")]
    checkpoint_every: Option<NonZeroU64>,

    /// Go on from the checkpoint, if there is one yet
    #[arg(long, requires = "checkpoint")]
    resume: bool,

    /// Stop this long after starting, such as 2 (seconds), 200ms or 10m
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// A file of held-out data, on which the loss is measured (repeatable)
    #[arg(long, value_name = "FILE")]
    eval: Vec<PathBuf>,

    /// Evaluate every N steps [default: only at the end]
    #[arg(long, value_name = "N", requires = "eval")]
    eval_every: Option<NonZeroU64>,

    /// The program that gives that loss, as for a model with dropout or batch statistics
    #[arg(long, value_name = "PROGRAM", requires = "eval")]
    eval_program: Option<PathBuf>,

    /// Write the parameters and the state with the lowest held-out loss to this file
    #[arg(long, value_name = "FILE", requires = "eval")]
    keep_best: Option<PathBuf>,

    /// Write a line of JSON for each step, with its loss and its metrics
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Draw the losses, the metrics and the heap by step
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    choice: BackendChoice,

    #[command(flatten)]
    recipe: Recipe,
}

type Setter = fn(TrainerBuilder, TensorFile) -> TrainerBuilder;

const EXAMPLES: &str = "\
Examples:
  plimsoll demo --export digits && cd digits
  plimsoll train loss.mlir --params params.safetensors --data train.safetensors \\
      --output trained.safetensors --steps 5000 --learning-rate 0.01

Ctrl-C, SIGTERM, SIGHUP, --timeout and a loss that is not finite stop with the last good state in the
checkpoint or, without one, in the output. A second signal stops at once.";

impl Train {
    /// Refuses options that cannot work together, before any file is read.
    pub(crate) fn check_usage(&self) -> Result<()> {
        let written = [
            ("checkpoint", &self.checkpoint),
            ("plot", &self.plot),
            ("log", &self.log),
            ("keep-best", &self.keep_best),
        ];
        let written = Vec::from_iter(
            written.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?))),
        );
        // Only the output may replace an input: --resume needs the others as they were.
        let files = [&self.params, &self.data, &self.state, &self.eval].into_iter().flatten();
        let files = files
            .chain(&self.eval_program)
            .chain([&self.model.program, &self.output])
            .map(PathBuf::as_path);
        let mut taken =
            Vec::from_iter(files.chain(self.model.weights.iter().map(|path| split_name(path).1)));
        for (flag, path) in written {
            if taken.iter().any(|other| is_same_file(path, other)) {
                return Err(Error::invalid(format!(
                    "--{flag} {} needs a file of its own",
                    path.display()
                )));
            }
            taken.push(path);
        }
        self.recipe.chain(self.steps.get()).map(drop)
    }

    pub(crate) fn execute(&self, common: &Common) -> Result<Report> {
        let (heap, started) = (HeapMeter::new(), Instant::now());
        let runtime = common.runtime()?;
        let mut trainer =
            load_within(self.timeout, common.json, |deadline| self.bind(&runtime, deadline))?;
        if trainer.left_over().len() > 0 {
            let keys = abridged(trainer.left_over().map(str::to_owned).collect());
            console::warn(format_args!("left over, as no argument fits: {keys}"));
        }
        let training = TrainingLoop {
            steps: self.steps.get(),
            output: Some(&self.output),
            checkpoint: self.checkpoint.as_deref(),
            checkpoint_every: self.checkpoint_every,
            plot: self.plot.as_deref(),
            log: self.log.as_deref(),
            evaluates: !self.eval.is_empty(),
            eval_every: self.eval_every,
            keep_best: self.keep_best.as_deref(),
            timeout: self.timeout.map(|timeout| (started, timeout)),
        };
        for path in [training.output, training.keep_best].into_iter().flatten() {
            Format::for_output(path, trainer.tensors().map(|(key, ty, _)| (key, ty.dtype())))?;
        }
        [training.output, training.checkpoint, training.plot, training.keep_best]
            .into_iter()
            .flatten()
            .try_for_each(AtomicFile::probe)?;
        training.run(&mut trainer, &runtime, heap, common)
    }

    fn bind(&self, runtime: &Runtime, deadline: Option<&Deadline>) -> Result<Trainer> {
        let program = self.model.load_to_run(runtime, deadline)?;
        let mut builder = (program.trainer())
            .optimizer(self.recipe.chain(self.steps.get())?)
            .seed(self.seed)
            .shuffle(!self.no_shuffle)
            .skip_non_finite(self.skip_non_finite)
            .cast(self.model.cast)
            .fit(!self.choice.no_fit)
            .backend(self.choice.backend);
        let checkpoint = self.checkpoint_to_resume()?;
        let files: [(&[PathBuf], Setter); 5] = [
            (&self.params, TrainerBuilder::params),
            (&self.state, TrainerBuilder::state),
            (&self.data, TrainerBuilder::data),
            (&self.eval, TrainerBuilder::eval_data),
            (checkpoint.as_slice(), TrainerBuilder::resume),
        ];
        for (paths, add) in files {
            for path in paths {
                builder = add(builder, runtime.open_tensors(path)?);
            }
        }
        if let Some(argument) = &self.rng {
            builder = builder.rng(argument);
        }
        if let Some(examples) = self.batch_size {
            builder = builder.batch_size(examples.get());
        }
        if let Some(weights) = match_files(&program, &self.model, &[], deadline)?.read_weights()? {
            builder = builder.weights(weights);
        }
        if let Some(path) = &self.eval_program {
            let model =
                Model { program: path.clone(), weights: self.model.weights.clone(), ..self.model };
            let program = model.load_to_run(runtime, deadline)?;
            // The two programs may name a weight differently. An equal one is still held once.
            let weights = match_files(&program, &model, &[], deadline)?.read_weights()?;
            builder = weights
                .into_iter()
                .fold(builder.eval_program(&program), TrainerBuilder::eval_weights);
        }
        if let Some(deadline) = deadline {
            builder = builder.deadline(deadline);
        }
        // The builder gets the last handle, so that each constant is freed as it is packed.
        drop(program);
        builder.bind()
    }

    /// There may be none: a job can be killed before its first checkpoint, and then restarted.
    fn checkpoint_to_resume(&self) -> Result<Option<PathBuf>> {
        let Some(path) = self.checkpoint.as_ref().filter(|_| self.resume) else { return Ok(None) };
        let exists = fs::exists(path)
            .map_err(|e| Error::from(e).at(format!("cannot read {}", path.display())))?;
        if !exists {
            console::warn(format_args!(
                "there is no {} yet, so training starts afresh",
                path.display()
            ));
        }
        Ok(exists.then(|| path.clone()))
    }
}
