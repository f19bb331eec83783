//! The loss on held-out data.
//!
//! A second executor computes it, with no gradients. It borrows the trainer's parameters and state
//! for each run, and can only read them, so evaluating changes nothing of the training.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{Buffer, Dims, Error, Owner, Reservation, Result, Tensor, Watch};

use super::batches::{BatchSize, Batches, Dataset, Order};
use super::metrics::{self, Metric};
use super::random;
use super::shards::Shards;
use super::state::TrainingState;
use crate::binder::Binder;
use crate::deadline::Deadline;
use crate::executor::Executor;
use crate::matching::{Matcher, Role, frozen_arguments};
use crate::program::Program;
use crate::runtime::Runtime;
use crate::signature::{Port, Signature};
use crate::weights::Weights;

/// What the user has said of evaluation.
#[derive(Debug, Default)]
pub(super) struct Settings {
    pub(super) files: Vec<(Role, TensorFile)>,
    pub(super) program: Option<Program>,
    pub(super) weights: Option<Vec<Weights>>,
}

/// What evaluation takes over from training.
pub(super) struct Training<'a> {
    pub(super) program: &'a Program,
    pub(super) matcher: &'a Matcher,
    pub(super) weights: &'a [Weights],
    pub(super) inputs: &'a [(String, Dims)],
    pub(super) metrics: &'a [Metric],
    pub(super) rng: Option<&'a str>,
    pub(super) batch_size: usize,
    pub(super) cast: bool,
    pub(super) deadline: Option<&'a Deadline>,
}

/// An executor that is bound, and whose data is not yet read.
pub(super) struct Bound {
    executor: Executor<'static>,
    data: (Matcher, Dataset),
    /// The argument that borrows each tensor of the trainer, by that tensor's key.
    variables: HashMap<Box<str>, usize>,
    /// Likewise each input, by its name in the training program.
    inputs: Vec<(String, usize)>,
    rng: Option<usize>,
    /// The loss, and then the metrics.
    scalars: Box<[Metric]>,
    /// The keys of the data that find no argument, each with its file.
    pub(super) left_over: Vec<Box<str>>,
}

#[derive(Debug)]
pub(super) struct Evaluator {
    executor: Executor<'static>,
    batches: Batches,
    /// For each of the trainer's tensors, the argument that borrows it.
    variables: Box<[Option<usize>]>,
    /// The trainer's argument and this one's, for each input.
    inputs: Box<[[usize; 2]]>,
    rng: Option<usize>,
    /// The loss and then the metrics, with their means in the last whole evaluation.
    scalars: Box<[Metric]>,
    /// For each of those, the place that a run writes it to, and its sum so far.
    sums: Box<[(u64, f64)]>,
    reservation: Reservation,
}

impl Settings {
    /// `start` applies the settings that the trainer's two binders share.
    pub(super) fn bind(
        self,
        training: &Training<'_>,
        start: &dyn Fn(Binder<'static>) -> Binder<'static>,
    ) -> Result<Option<Bound>> {
        if self.files.is_empty() {
            let unused =
                || Error::invalid("a program or weights for evaluation need data to evaluate on");
            return (self.program.is_none() && self.weights.is_none())
                .then_some(None)
                .ok_or_else(unused);
        }
        self.try_bind(training, start).map(Some).map_err(|error| error.at("for evaluation"))
    }

    fn try_bind(
        mut self,
        training: &Training<'_>,
        start: &dyn Fn(Binder<'static>) -> Binder<'static>,
    ) -> Result<Bound> {
        let program = self.program.as_ref().unwrap_or(training.program);
        let (arguments, runtime) = (program.arguments(), training.program.runtime());
        let mut weights = self.weights.unwrap_or_else(|| training.weights.to_vec());
        weights.retain(|set| set.iter().any(|(key, _)| arguments.find(key) != Ok(None)));
        let mut matcher = Matcher::new(program, training.cast, training.deadline)?;
        matcher.add_frozen(&frozen_arguments(program, &weights)?)?;
        let mut binder =
            weights.into_iter().fold(start(program.binder()).without_buffers(), Binder::weights);
        let zeros = |port: &Port, shape: &[usize]| {
            Tensor::zeroed(port.ty().with_shape(shape), runtime.ledger(), Owner::Executors)
        };

        let mut variables = Vec::new();
        for (tensor, given) in
            training.matcher.tensors().iter().enumerate().filter(|(_, it)| it.role != Role::Data)
        {
            let by_name =
                training.matcher.port_of(tensor).and_then(|port| arguments.find_path(port.name()));
            let Some(index) = arguments.find(&given.key)?.or(by_name) else { continue };
            arguments[index].check(&given.ty)?;
            matcher.add_other(index, "the parameters or the state")?;
            binder = binder.shape(index, given.ty.shape());
            variables.push((given.key.clone(), &arguments[index]));
        }
        let counterpart = |key: &str| -> Result<_> {
            let name = training.program.arguments().port(key)?.name();
            Ok(arguments.find_path(name).map(|index| (name, index)))
        };
        let rng = training.rng.map(counterpart).transpose()?.flatten().map(|(_, index)| index);
        if let Some(index) = rng {
            random::check_key(&arguments[index])?;
            matcher.add_other(index, "the random key")?;
            binder =
                binder.argument(index, zeros(&arguments[index], arguments[index].ty().shape())?);
        }

        let shards = Shards::take_from(&mut self.files);
        let (files, mut left_over) = (self.files.len(), Vec::new());
        for (role, file) in self.files {
            let path = file.path().display().to_string();
            let keys = matcher.add_file(role, file, &|_, _| false)?;
            left_over.extend(keys.iter().map(|left| format!("`{}` in {path}", left.key).into()));
        }
        // Held-out data takes the place of live examples. Any other input is as it is for training.
        let mut inputs = Vec::new();
        for (key, shape) in training.inputs {
            let has_no_data = |&(_, index): &(_, usize)| {
                matcher.arguments().nth(index).is_some_and(|(_, data)| data.is_none())
            };
            let Some((name, index)) = counterpart(key)?.filter(has_no_data) else { continue };
            arguments[index]
                .check(&training.program.arguments().port(key)?.ty().with_shape(shape))?;
            matcher.add_other(index, "an input")?;
            binder = binder.shape(index, shape);
            inputs.push((name, &arguments[index]));
        }
        matcher.require_all(
            ": an argument is a parameter, state, held-out data, a weight or the random key",
        )?;
        let dataset = Dataset::new(
            (&matcher, files),
            shards,
            BatchSize::Suggested(training.batch_size),
            training.cast,
        )?;
        if dataset.batch_size == 0 {
            return Err(Error::invalid(format!(
                "no key of the data finds an argument: {}",
                left_over.join(", ")
            )));
        }
        for (name, shape) in dataset.shapes() {
            binder = binder.argument(name, zeros(arguments.port(name)?, shape)?);
        }

        let results = program.results();
        let loss = Metric { name: Box::default(), result: find_loss(results)?, value: f64::NAN };
        let others = match self.program {
            Some(_) => metrics::of_evaluation(
                results,
                loss.result,
                &Vec::from_iter(variables.iter().map(|(_, port)| *port)),
            ),
            None => {
                training.metrics.iter().map(|it| Metric { name: it.name.clone(), ..*it }).collect()
            }
        };
        let scalars: Box<[_]> = [loss].into_iter().chain(others).collect();
        let executor =
            keep_only(binder, results.len(), scalars.iter().map(|it| it.result)).bind()?;
        let index = |port: &Port| executor.arguments().index_of(port.name());
        Ok(Bound {
            variables: variables
                .into_iter()
                .map(|(key, port)| Ok((key, index(port)?)))
                .collect::<Result<_>>()?,
            inputs: inputs
                .into_iter()
                .map(|(name, port)| Ok((name.into(), index(port)?)))
                .collect::<Result<_>>()?,
            rng: rng.map(|at| index(&arguments[at])).transpose()?,
            executor,
            data: (matcher, dataset),
            scalars,
            left_over,
        })
    }
}

/// Discards every result but those that `kept` lists, and with them the work that only they need.
pub(super) fn keep_only(
    binder: Binder<'static>,
    results: usize,
    kept: impl Iterator<Item = usize>,
) -> Binder<'static> {
    let mut is_kept = vec![false; results];
    kept.for_each(|result| is_kept[result] = true);
    (0..results).filter(|&result| !is_kept[result]).fold(binder, Binder::discard)
}

/// The first result or, since JAX sorts the keys of a dictionary, the one that is called `loss`.
fn find_loss(results: &Signature) -> Result<usize> {
    let index = results.find_path("result.loss").unwrap_or(0);
    match results.get(index) {
        Some(loss) if loss.ty().dtype().is_float() && loss.ty().elements() == 1 => Ok(index),
        Some(loss) => Err(Error::invalid(format!(
            "the result `{}` is {}, and no loss",
            loss.name(),
            loss.ty()
        ))),
        None => Err(Error::invalid("the program has no result")),
    }
}

/// What an executor holds, less the arguments that it only borrows.
fn own_bytes(executor: &Executor<'_>, borrowed: impl Iterator<Item = usize>) -> usize {
    let each = borrowed.map(|index| Buffer::footprint(executor.arguments()[index].ty().bytes()));
    executor.bound_bytes() - each.sum::<usize>()
}

impl Bound {
    /// The most that the [`Evaluator`] will hold, if its data is streamed.
    pub(super) fn bytes(&self) -> usize {
        let (matcher, dataset) = &self.data;
        let borrowed = self.variables.values().chain(self.inputs.iter().map(|(_, index)| index));
        own_bytes(&self.executor, borrowed.copied())
            + matcher.opening().kept()
            + dataset.shard_bytes()
            + dataset.table_bytes(matcher.tensors().len())
            + Evaluator::table_bytes(self.variables.len(), self.inputs.len(), &self.scalars)
    }

    /// Opens the data, and holds it if it is within `budget`.
    pub(super) fn finish(
        self,
        training: &TrainingState,
        runtime: &Runtime,
        budget: usize,
        watch: &Watch,
    ) -> Result<Evaluator> {
        let Self { mut executor, data, variables, inputs, rng, scalars, .. } = self;
        executor.inner.set_canceller(training.executor.canceller());
        let tables = Evaluator::table_bytes(training.tensors().count(), inputs.len(), &scalars);
        let input = |(name, own): (String, usize)| {
            Ok([training.executor.arguments().index_of(&name)?, own])
        };
        Ok(Evaluator {
            reservation: runtime.ledger().reserve(Owner::Optimizer, tables)?,
            batches: Batches::new(
                runtime,
                data,
                &executor,
                Order { seed: 0, shuffle: false },
                budget,
                watch,
            )?,
            variables: training.tensors().map(|(key, ..)| variables.get(key).copied()).collect(),
            inputs: inputs.into_iter().map(input).collect::<Result<_>>()?,
            sums: vec![(0, 0.0); scalars.len()].into(),
            executor,
            rng,
            scalars,
        })
    }
}

impl Evaluator {
    fn table_bytes(variables: usize, inputs: usize, scalars: &[Metric]) -> usize {
        variables * size_of::<Option<usize>>()
            + inputs * size_of::<[usize; 2]>()
            + scalars.len() * size_of::<(u64, f64)>()
            + metrics::table_bytes(scalars)
    }

    /// The mean loss over the whole batches. Batch `n` gets the random key of step `n`, every time.
    pub(super) fn run(
        &mut self,
        training: &TrainingState,
        seed: u64,
        timeout: Option<Duration>,
    ) -> Result<f64> {
        let Self { executor, batches, scalars, sums, .. } = self;
        let (started, count) = (Instant::now(), batches.per_pass());
        sums.fill((0, 0.0));
        for batch in 0..count {
            batches.fill(batch, executor)?;
            if let Some(argument) = self.rng {
                random::fill_key(executor.argument_mut(argument)?, seed, batch);
            }
            executor.set_timeout(timeout.map(|timeout| timeout.saturating_sub(started.elapsed())));
            let prepared = executor.prepared.clone();
            let dtype = |scalar: &Metric| prepared.signatures.results[scalar.result].ty().dtype();

            let mut loan = executor.lend();
            for ((.., bytes), argument) in training.tensors().zip(&self.variables) {
                if let Some(argument) = *argument {
                    loan = loan.argument_bytes(argument, bytes);
                }
            }
            for &[theirs, ours] in &self.inputs {
                loan = loan.argument_bytes(ours, training.executor.argument_bytes(theirs)?);
            }
            for (scalar, (place, _)) in scalars.iter().zip(&mut *sums) {
                let place = &mut bytemuck::bytes_of_mut(place)[..dtype(scalar).width()];
                loan = loan.result_bytes(scalar.result, place);
            }
            loan.run()?;

            for (scalar, (place, sum)) in scalars.iter().zip(&mut *sums) {
                *sum += metrics::read(
                    dtype(scalar),
                    &bytemuck::bytes_of(place)[..dtype(scalar).width()],
                );
            }
        }
        scalars
            .iter_mut()
            .zip(&*sums)
            .for_each(|(scalar, (_, sum))| scalar.value = sum / count as f64);
        Ok(scalars[0].value)
    }

    pub(super) fn loss(&self) -> f64 {
        self.scalars[0].value
    }

    pub(super) fn metrics(&self) -> &[Metric] {
        &self.scalars[1..]
    }

    pub(super) fn bytes(&self) -> usize {
        let borrowed =
            self.variables.iter().flatten().chain(self.inputs.iter().map(|[_, ours]| ours));
        own_bytes(&self.executor, borrowed.copied())
            + self.batches.bytes()
            + self.reservation.bytes()
    }
}
