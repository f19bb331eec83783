//! The trainer, and one step of it.

use std::path::Path;
use std::time::Duration;

use plimsoll_optim::{Outcome, Publisher, Subscriber};
use plimsoll_sync::{Canceller, Subnormals};
use plimsoll_tensor::files::{self, Named};
use plimsoll_tensor::{Element, Error, Reservation, Result};

use super::checkpoint::{self, Identity};
use super::evaluation::Evaluator;
use super::metrics::{self, Metric};
use super::random;
use super::state::{Progress, TrainingState};

/// Trains a program's parameters, in memory that is fixed when it is
/// [bound](crate::TrainerBuilder::bind). Start one with [`Program::trainer`](crate::Program::trainer).
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/regression"))?;
/// let runtime = plimsoll::Runtime::new()?;
/// let mut trainer = (runtime.load("loss.mlir")?.trainer())
///     .param("w", runtime.tensor([3], &[0_f32; 3])?)
///     .param("b", runtime.tensor([], &[0_f32])?)
///     .input("x", [1, 3])
///     .input("y", [1])
///     .optimizer(plimsoll::optim::sgd(0.1))
///     .bind()?;
/// trainer.input_mut::<f32>("x")?.copy_from_slice(&[1.0, 0.0, -1.0]);
/// trainer.input_mut::<f32>("y")?.fill(2.0);
/// let first = trainer.step()?;
/// assert!(trainer.step()? < first);
/// # Ok::<(), plimsoll::Error>(())
/// ```
#[derive(Debug)]
pub struct Trainer {
    pub(super) state: TrainingState,
    pub(super) identity: Identity,
    /// The argument that takes a random key.
    pub(super) rng: Option<usize>,
    pub(super) seed: u64,
    pub(super) metrics: Box<[Metric]>,
    pub(super) evaluator: Option<Evaluator>,
    /// The step after which the evaluator last ran to its end.
    pub(super) evaluated: Option<u64>,
    pub(super) timeout: Option<Duration>,
    pub(super) max_skips_in_a_row: u64,
    pub(super) subnormals: Subnormals,
    pub(super) publisher: Option<Publisher>,
    pub(super) left_over: Box<[Box<str>]>,
    /// For the tables above, and for what writing a file takes.
    pub(super) reservation: Reservation,
}

impl Trainer {
    /// Computes the loss and the gradients of the next batch, updates the parameters and the
    /// state, and returns that loss. It allocates nothing.
    ///
    /// # Errors
    /// If the loss or the update is not finite and may not be
    /// [skipped](crate::TrainerBuilder::skip_non_finite), if reading the data or the run
    /// fails, or if the step is cancelled. The trainer is then as it was before the step, and can
    /// be saved or can step again.
    pub fn step(&mut self) -> Result<f64> {
        let number = self.state.progress.steps + 1;
        self.try_step().map_err(|error| error.at(format_args!("step {number}")))
    }

    fn try_step(&mut self) -> Result<f64> {
        let TrainingState { executor, batches, progress, .. } = &mut self.state;
        batches.fill(progress.steps, executor)?;
        if let Some(argument) = self.rng {
            random::fill_key(executor.argument_mut(argument)?, self.seed, progress.steps);
        }
        // The run only writes results, so stopping it anywhere loses nothing. It sets the
        // floating-point mode itself, since a custom call must get the caller's.
        executor.run()?;
        // optax runs under XLA too, where a moment that decays past the least normal number is zero.
        self.subnormals.during(|| self.update())
    }

    /// Applies the results of a run, wholly or not at all.
    fn update(&mut self) -> Result<f64> {
        let TrainingState { executor, variables, optimizer, progress, .. } = &mut self.state;
        let loss = executor.results()[0].ty().dtype().read_float(executor.inner.result(0));
        let is_good = loss.is_finite()
            && optimizer.step_if_finite(&mut variables.leaves(executor))? != Outcome::Skipped;
        if is_good {
            variables.round_masters(executor)?;
            variables.replace_state(executor);
            progress.first_loss.get_or_insert(loss);
            (progress.last_loss, progress.skips_in_a_row) = (Some(loss), 0);
        } else if progress.skips_in_a_row < self.max_skips_in_a_row {
            progress.skips_in_a_row += 1;
            progress.skipped += 1;
        } else {
            return Err(Error::invalid(match variables.with_non_finite_gradient(executor) {
                _ if !loss.is_finite() => format!("the loss is {loss}, which is not finite"),
                Some(key) => format!("the gradient of `{key}` is not finite"),
                None => "the update is not finite; lower the learning rate, or clip".into(),
            }));
        }
        progress.steps += 1;
        for Metric { result, value, .. } in &mut self.metrics {
            *value = metrics::read(
                executor.results()[*result].ty().dtype(),
                executor.inner.result(*result),
            );
        }
        Ok(loss)
    }

    /// The name and the value, in the last step, of each scalar auxiliary result that replaces no
    /// state. `result[0][1]['accuracy']` is `accuracy`. Before the first step each is NaN.
    pub fn metrics(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        metrics::named(&self.metrics)
    }

    /// The mean loss over the whole batches of the [held-out data](crate::TrainerBuilder::eval_data),
    /// with the parameters and the state as they are now. It allocates nothing, and changes nothing
    /// of the training.
    ///
    /// # Errors
    /// If there is no such data, if reading it or a run fails, or if it is cancelled.
    pub fn evaluate(&mut self) -> Result<f64> {
        let steps = self.state.progress.steps;
        let evaluator = self
            .evaluator
            .as_mut()
            .ok_or_else(|| Error::invalid("there is no data to evaluate on"))?;
        let loss = evaluator.run(&self.state, self.seed, self.timeout);
        let loss = loss.map_err(|error| error.at(format_args!("evaluating after step {steps}")))?;
        self.evaluated = Some(steps);
        Ok(loss)
    }

    /// As [`metrics`](Self::metrics), for the means of the last [evaluation](Self::evaluate).
    pub fn eval_metrics(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        metrics::named(self.evaluator.as_ref().map_or(&[], Evaluator::metrics))
    }

    /// [Saves](Self::save) the parameters if their held-out loss is the lowest that this has saved, or
    /// if there is no file at `path` yet. It says whether it did. It evaluates them first, unless
    /// that is done. A checkpoint remembers [the lowest loss](Progress::best_eval_loss).
    pub fn save_if_best(&mut self, path: impl AsRef<Path>) -> Result<bool> {
        let loss = match &self.evaluator {
            Some(evaluator) if self.evaluated == Some(self.state.progress.steps) => {
                evaluator.loss()
            }
            _ => self.evaluate()?,
        };
        let best = self.state.progress.best_eval_loss.filter(|_| path.as_ref().exists());
        if !loss.is_finite() || best.is_some_and(|best| best <= loss) {
            return Ok(false);
        }
        self.save(path)?;
        let progress = &mut self.state.progress;
        (progress.best_step, progress.best_eval_loss) = (Some(progress.steps), Some(loss));
        Ok(true)
    }

    /// Stops any later step whose run of the program takes longer than this, and any such evaluation, with a
    /// [`Cancelled`](crate::ErrorKind::Cancelled) error. An update that has begun is finished.
    pub fn set_timeout(&mut self, timeout: Option<Duration>) {
        self.timeout = timeout;
        self.state.executor.set_timeout(timeout);
    }

    /// A handle with which another thread can stop a step or an evaluation.
    pub fn canceller(&self) -> Canceller {
        self.state.executor.canceller()
    }

    /// How far training has come.
    pub fn progress(&self) -> Progress {
        self.state.progress
    }

    /// The learning rate of the next update, if the optimizer has one.
    pub fn learning_rate(&self) -> Option<f64> {
        self.state.optimizer.learning_rate()
    }

    /// The most bytes that it holds, while saving too: its executor, the optimizer's state, the
    /// data held, the snapshots and all that evaluation takes.
    pub fn bound_bytes(&self) -> usize {
        self.state.executor.bound_bytes()
            + self.state.variables.own_bytes()
            + self.evaluator.as_ref().map_or(0, Evaluator::bytes)
            + self.state.optimizer.bytes()
            + self.state.batches.bytes()
            + self.publisher.as_ref().map_or(0, Publisher::bytes)
            + self.reservation.bytes()
    }

    /// The elements of an [`input`](crate::TrainerBuilder::input), to fill before a step.
    pub fn input_mut<T: Element>(&mut self, argument: &str) -> Result<&mut [T]> {
        self.state.executor.argument_mut(argument)
    }

    /// The elements of a parameter or of a tensor of state, found as an argument is.
    pub fn param<T: Element>(&self, argument: &str) -> Result<&[T]> {
        self.state.executor.argument(argument)
    }

    /// The parameters and the state as they are now, under the keys that they were given with.
    pub fn tensors(&self) -> impl Iterator<Item = Named<'_>> {
        self.state.tensors()
    }

    /// The keys that were given and that find no argument, each with its file.
    pub fn left_over(&self) -> impl ExactSizeIterator<Item = &str> {
        self.left_over.iter().map(|place| &**place)
    }

    /// Writes [`tensors`](Self::tensors) to a safetensors, npz or npy file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::save(path, &self.tensors().collect::<Vec<_>>(), &[])
    }

    /// Writes all that [resuming](crate::TrainerBuilder::resume) needs, whole or not at all. The file is
    /// in safetensors format, whatever its name.
    pub fn save_checkpoint(&self, path: impl AsRef<Path>) -> Result<()> {
        checkpoint::save(&self.state, &self.identity, path.as_ref())
    }

    /// A handle through which other threads read what is [published](Self::publish), if the trainer
    /// has [snapshots](crate::TrainerBuilder::snapshots). It has one from the start.
    pub fn subscriber(&self) -> Option<Subscriber> {
        self.publisher.as_ref().map(Publisher::subscriber)
    }

    /// Copies [`tensors`](Self::tensors) into a snapshot, with no allocation and no waiting. It
    /// returns false if there is no spare buffer: readers hold them all, or there are none.
    pub fn publish(&mut self) -> Result<bool> {
        let Some(publisher) = &mut self.publisher else { return Ok(false) };
        let mut tensors = self.state.tensors();
        publisher.publish(self.state.progress.steps, |_, copy| {
            let (_, _, bytes) = tensors.next().expect("a snapshot has the trainer's tensors");
            copy.bytes_mut().copy_from_slice(bytes);
            Ok(())
        })
    }
}
