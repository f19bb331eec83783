//! Choosing what a trainer trains, on what, and how.

use std::mem;

use plimsoll_exec::Backend;
use plimsoll_optim::{Chain, Layout, Optimizer, Publisher, radam};
use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{Dims, Error, Owner, Result, Tensor};

use super::batches::{BatchSize, Batches, Dataset, Order};
use super::checkpoint::{self, Identity};
use super::evaluation::{self, keep_only};
use super::pairing::pair_results;
use super::shards::Shards;
use super::state::{Progress, TrainingState};
use super::trainer::Trainer;
use super::variables::Variables;
use super::{masters, metrics, random};
use crate::binder::Binder;
use crate::deadline::{self, Deadline};
use crate::matching::{self, Matcher, Role, frozen_arguments};
use crate::program::Program;
use crate::weights::Weights;

const DEFAULT_LEARNING_RATE: f64 = 1e-3;
/// Small data sets are held, to save a read for each example. Larger ones would dominate the bound.
const DEFAULT_DATA_BUDGET: usize = 16 << 20;

/// The settings of a [`Trainer`], from [`Program::trainer`].
///
/// Each argument of the program must be given once: as a parameter, state, data, a weight, the
/// random key or an input. The first mistake is reported by [`bind`](Self::bind).
#[derive(Debug)]
#[must_use]
pub struct TrainerBuilder {
    program: Program,
    files: Vec<(Role, TensorFile)>,
    tensors: Vec<(String, Tensor)>,
    weights: Vec<Weights>,
    inputs: Vec<(String, Dims)>,
    rng: Option<String>,
    recipe: Chain,
    order: Order,
    batch_size: Option<usize>,
    data_budget: usize,
    cast: bool,
    backend: Backend,
    max_skips_in_a_row: u64,
    snapshots: Option<usize>,
    checkpoint: Option<TensorFile>,
    deadline: Option<Deadline>,
    evaluation: evaluation::Settings,
    memory_budget: usize,
    fit: bool,
}

impl Program {
    /// Starts a trainer for this program, which is `jax.value_and_grad(loss)` of `(params, …)`.
    /// The trainer does not keep it alive.
    pub fn trainer(&self) -> TrainerBuilder {
        TrainerBuilder {
            program: self.clone(),
            files: Vec::new(),
            tensors: Vec::new(),
            weights: Vec::new(),
            inputs: Vec::new(),
            rng: None,
            recipe: radam(DEFAULT_LEARNING_RATE).into(),
            order: Order { seed: 0, shuffle: true },
            batch_size: None,
            data_budget: DEFAULT_DATA_BUDGET,
            cast: false,
            backend: Backend::default(),
            max_skips_in_a_row: 0,
            snapshots: None,
            checkpoint: None,
            deadline: None,
            evaluation: evaluation::Settings::default(),
            memory_budget: usize::MAX,
            fit: true,
        }
    }
}

impl TrainerBuilder {
    /// Trains the arguments that this file's keys find, which must be floats of 16 bits or more. The
    /// gradient of `params['w']` is `result[1]['w']`. A tensor that finds none is kept as it is. A
    /// `bf16` or `f16` parameter has a master copy and optimizer state in `f32`.
    pub fn params(mut self, file: TensorFile) -> Self {
        self.files.push((Role::Param, file));
        self
    }

    /// As [`params`](Self::params), for one tensor in memory.
    pub fn param(mut self, key: &str, tensor: Tensor) -> Self {
        self.tensors.push((key.into(), tensor));
        self
    }

    /// Arguments that auxiliary results replace on each step, such as a batch norm's statistics:
    /// `result[0][1]['a']` replaces `stats['a']`.
    pub fn state(mut self, file: TensorFile) -> Self {
        self.files.push((Role::State, file));
        self
    }

    /// Arguments that get the next batch on each step. Axis 0 is the example, and each pass leaves
    /// out the examples that do not fill a batch. Files with the same keys are shards of one set.
    pub fn data(mut self, file: TensorFile) -> Self {
        self.files.push((Role::Data, file));
        self
    }

    /// As [`data`](Self::data), for the held-out examples that [`Trainer::evaluate`] goes through.
    pub fn eval_data(mut self, file: TensorFile) -> Self {
        self.evaluation.files.push((Role::Data, file));
        self
    }

    /// Evaluates with this program, as for a model with dropout or batch statistics. Its first
    /// result is the loss, or else the one called `loss`, and its other scalar results are metrics.
    /// The keys of the parameters, the state and the weights find its arguments too.
    ///
    /// By default the training program is used, without its gradients.
    pub fn eval_program(mut self, program: &Program) -> Self {
        self.evaluation.program = Some(program.clone());
        self
    }

    /// Freezes arguments of the [`eval_program`](Self::eval_program) with these weights, in place
    /// of the [`weights`](Self::weights) of training.
    pub fn eval_weights(mut self, weights: impl Into<Weights>) -> Self {
        self.evaluation.weights.get_or_insert_default().push(weights.into());
        self
    }

    /// Fits the trainer's [bound](Trainer::bound_bytes) into `bytes`, as
    /// [`Binder::memory_budget`] does an executor's.
    pub fn memory_budget(mut self, bytes: usize) -> Self {
        self.memory_budget = bytes;
        self
    }

    /// As [`Binder::fit`]: whether a step may spend time to save memory, as it may by default.
    pub fn fit(mut self, fit: bool) -> Self {
        self.fit = fit;
        self
    }

    /// Freezes arguments, as [`Binder::weights`](crate::Binder::weights) does.
    pub fn weights(mut self, weights: impl Into<Weights>) -> Self {
        self.weights.push(weights.into());
        self
    }

    /// An argument that the caller [fills](Trainer::input_mut), as when examples arrive live.
    pub fn input(mut self, argument: &str, shape: impl AsRef<[usize]>) -> Self {
        self.inputs.push((argument.into(), Dims::from_slice(shape.as_ref())));
        self
    }

    /// An argument that gets a fresh raw key on each step: what
    /// `jax.random.fold_in(jax.random.PRNGKey(seed), step)` gives, with steps counted from 0.
    pub fn rng(mut self, argument: &str) -> Self {
        self.rng = Some(argument.into());
        self
    }

    /// The optimizer: `radam(1e-3)` by default.
    pub fn optimizer(mut self, recipe: impl Into<Chain>) -> Self {
        self.recipe = recipe.into();
        self
    }

    /// Decides the order of the examples and the random keys: 0 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.order.seed = seed;
        self
    }

    /// Whether each pass has an order of its own, as by default, or that of the file.
    pub fn shuffle(mut self, shuffle: bool) -> Self {
        self.order.shuffle = shuffle;
        self
    }

    /// The examples in a batch, for a program that leaves that dimension symbolic.
    pub fn batch_size(mut self, examples: usize) -> Self {
        self.batch_size = Some(examples);
        self
    }

    /// The most data to hold in memory: 16 MiB by default. More, or more than the memory limit has
    /// room for, is read from its file a batch at a time.
    pub fn data_budget(mut self, bytes: usize) -> Self {
        self.data_budget = bytes;
        self
    }

    /// Whether a file's tensor of another element type is converted, and not refused.
    pub fn cast(mut self, cast: bool) -> Self {
        self.cast = cast;
        self
    }

    /// Chooses the backend. The default is [`Backend::Fused`].
    pub fn backend(mut self, backend: Backend) -> Self {
        self.backend = backend;
        self
    }

    /// Passes over a batch whose loss or update is not finite, up to this many in a row.
    pub fn skip_non_finite(mut self, max_in_a_row: u64) -> Self {
        self.max_skips_in_a_row = max_in_a_row;
        self
    }

    /// Sets aside this many buffers for [publishing](Trainer::publish). With two more than the
    /// snapshots that are held at once, there is always one to spare.
    pub fn snapshots(mut self, buffers: usize) -> Self {
        self.snapshots = Some(buffers);
        self
    }

    /// Goes on from a [checkpoint](Trainer::save_checkpoint), with the bits of a run that never
    /// stopped. One of another model, optimizer or order of data is refused. Hyperparameters are
    /// not part of it, and may change.
    pub fn resume(mut self, checkpoint: TensorFile) -> Self {
        self.checkpoint = Some(checkpoint);
        self
    }

    /// Has [`bind`](Self::bind) give up at `deadline`. Steps have
    /// [a timeout of their own](Trainer::set_timeout).
    pub fn deadline(mut self, deadline: &Deadline) -> Self {
        self.deadline = Some(deadline.clone());
        self
    }

    /// Makes the trainer, or says why it would not work or fit.
    ///
    /// # Errors
    /// [`Invalid`](crate::ErrorKind::Invalid) for the first mistake in the settings, a checkpoint
    /// of another run included, and [`OverLimit`](crate::ErrorKind::OverLimit) if it would not fit.
    pub fn bind(mut self) -> Result<Trainer> {
        self.recipe.check()?;
        let (runtime, deadline) = (self.program.runtime().clone(), self.deadline.take());
        let watch = deadline::watch(deadline.as_ref());
        let _tables = matching::port_tables(&self.program)?;
        let (shards, files) = (Shards::take_from(&mut self.files), self.files.len());
        let (mut matcher, mut left_over) = self.match_arguments(deadline.as_ref())?;
        let paired = pair_results(&self.program, &matcher)?;
        let metrics = metrics::of_training(self.program.results(), &paired);
        let model = self.program.fingerprint(&frozen_arguments(&self.program, &self.weights)?);
        let dataset = Dataset::new(
            (&matcher, files),
            shards,
            BatchSize::Required(self.batch_size),
            self.cast,
        )?;

        // A plan is fitted into what the limit leaves, so all that comes after it is counted first.
        let [all, trained] = layouts(&matcher);
        let writing = checkpoint::working_bytes(&all, &trained, &self.recipe);
        let beside = self.recipe.state_bytes(&trained)
            + self.snapshots.map_or(0, |count| Publisher::bytes_for(&all, count))
            + Variables::most_bytes(&matcher)
            + dataset.table_bytes(files)
            + dataset.shard_bytes()
            + metrics::table_bytes(&metrics)
            + writing;
        let start = |binder: Binder<'static>| {
            let binder = binder.backend(self.backend).fit(self.fit).leave_room_for(beside);
            deadline.iter().fold(binder, Binder::deadline)
        };
        let training = evaluation::Training {
            program: &self.program,
            matcher: &matcher,
            weights: &self.weights,
            inputs: &self.inputs,
            metrics: &metrics,
            rng: self.rng.as_deref(),
            batch_size: self.batch_size.unwrap_or(dataset.batch_size),
            cast: self.cast,
            deadline: deadline.as_ref(),
        };
        let mut evaluation = self.evaluation.bind(&training, &start)?;
        left_over.extend(evaluation.iter_mut().flat_map(|bound| bound.left_over.drain(..)));
        let notes = left_over.iter().map(|place| size_of_val(place) + place.len()).sum::<usize>();

        // The binder gets the last handles, so that it frees each weight as it packs it.
        let result_count = self.program.results().len();
        let mut binder = start(self.program.into_binder()).memory_budget(self.memory_budget);
        binder =
            binder.leave_room_for(notes + evaluation.as_ref().map_or(0, |bound| bound.bytes()));
        binder = self.weights.into_iter().fold(binder, Binder::weights);
        binder = self.inputs.iter().fold(binder, |binder, (key, shape)| binder.shape(key, shape));
        binder = dataset.give_shapes(matcher.give_shapes(binder));
        // What is not read, such as a frozen weight's gradient, is not computed. The first is the loss.
        let read =
            paired.iter().flatten().copied().chain(metrics.iter().map(|metric| metric.result));
        let mut executor = keep_only(binder, result_count, read.chain([0])).bind()?;
        let rng = self.rng.map(|key| executor.arguments().index_of(&key)).transpose()?;
        rng.map_or(Ok(()), |index| random::check_key(&executor.arguments()[index]))?;

        let (ledger, pool) = (runtime.ledger(), runtime.0.pool.clone());
        let variables = Variables::load(&mut matcher, &paired, &mut executor, ledger)?;
        let optimizer = Optimizer::new_in(self.recipe, &trained, ledger, Some(pool))?;
        let layout = variables.named(&executor).map(|(key, ty, _)| (key, ty.clone())).collect();
        let publisher = self.snapshots.map(|count| Publisher::new_in(&layout, count, ledger));
        let publisher = publisher.transpose()?;
        let tables = variables.table_bytes() + metrics::table_bytes(&metrics) + notes + writing;
        let reservation = ledger.reserve(Owner::Optimizer, tables)?;

        // Data comes last, since the memory that is left decides whether it is held.
        let counted = executor.bound_bytes()
            + beside
            + notes
            + evaluation.as_ref().map_or(0, |bound| bound.bytes());
        let sets = 1 + usize::from(evaluation.is_some());
        let data_budget =
            self.data_budget.min(self.memory_budget.saturating_sub(counted) / (2 * sets));
        let batches =
            Batches::new(&runtime, (matcher, dataset), &executor, self.order, data_budget, watch)?;
        let identity = Identity::new(model, &optimizer, &batches, rng.map(|_| self.order.seed));
        let mut state = TrainingState {
            executor,
            variables,
            optimizer,
            batches,
            progress: Progress::default(),
        };
        let evaluator = evaluation
            .map(|bound| bound.finish(&state, &runtime, data_budget, watch))
            .transpose()?;
        if let Some(file) = self.checkpoint {
            checkpoint::restore(&mut state, &identity, file, watch)?;
        }
        let mut trainer = Trainer {
            state,
            identity,
            rng,
            seed: self.order.seed,
            metrics,
            evaluator,
            evaluated: None,
            timeout: None,
            max_skips_in_a_row: self.max_skips_in_a_row,
            subnormals: runtime.subnormals(),
            publisher,
            left_over: left_over.into(),
            reservation,
        };
        let (bound, budget) = (trainer.bound_bytes(), self.memory_budget);
        if bound > budget {
            return Err(Error::over_limit(format!(
                "training needs {bound} bytes, over its budget of {budget}"
            )));
        }
        trainer.publish()?;
        Ok(trainer)
    }

    /// Matches everything that was given to the program's arguments, and lists what is left over.
    fn match_arguments(&mut self, deadline: Option<&Deadline>) -> Result<(Matcher, Vec<Box<str>>)> {
        let (arguments, mut left_over) = (self.program.arguments(), Vec::new());
        let mut note = |key: &str, file: &str| left_over.push(format!("`{key}` in {file}").into());
        let mut matcher = Matcher::new(&self.program, self.cast, deadline)?;
        matcher.add_frozen(&frozen_arguments(&self.program, &self.weights)?)?;
        // A binder would refuse weights that freeze nothing. Here `require_all` finds any harm.
        self.weights.retain(|set| {
            let keys = matching::left_over(arguments, &mut set.iter().map(|(key, _)| key));
            keys.iter().for_each(|key| note(key, set.describe()));
            keys.len() < set.iter().len()
        });
        for (role, file) in mem::take(&mut self.files) {
            let path = file.path().display().to_string();
            let keys = matcher.add_file(role, file, &checkpoint::is_optimizer_state)?;
            keys.iter().for_each(|left| note(&left.key, &path));
        }
        for (key, tensor) in mem::take(&mut self.tensors) {
            matcher.add_tensor(Role::Param, &key, tensor)?;
        }
        for (key, _) in &self.inputs {
            matcher.add_other(arguments.index_of(key)?, "an input")?;
        }
        if let Some(key) = &self.rng {
            matcher.add_other(arguments.index_of(key)?, "the random key")?;
        }
        matcher
            .require_all(": an argument is a parameter, state, data, a weight or the random key")?;
        Ok((matcher, left_over))
    }
}

/// The parameters with the state, and the parameters as the optimizer sees them.
fn layouts(matcher: &Matcher) -> [Layout; 2] {
    let all = matcher.tensors().iter().filter(|tensor| tensor.role != Role::Data);
    let params = matcher.with_role(Role::Param).into_iter().map(|(at, _)| &matcher.tensors()[at]);
    [
        all.map(|tensor| (&*tensor.key, tensor.ty.clone())).collect(),
        params.map(|tensor| (&*tensor.key, masters::optimized_type(&tensor.ty))).collect(),
    ]
}
