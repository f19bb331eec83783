//! Training: an executor of `jax.value_and_grad(loss)`, an optimizer, and batches of data.

mod batches;
mod builder;
mod checkpoint;
mod checksum;
mod random;
mod supply;
mod variables;
mod wiring;

use std::path::Path;

use plimsoll_optim::{Optimizer, Outcome, Publisher, Subscriber};
use plimsoll_tensor::files::{self, Named};
use plimsoll_tensor::{DType, Element, Error, Reservation, Result, bf16, f16};

use self::batches::Batches;
pub use self::builder::TrainerBuilder;
use self::checkpoint::Identity;
use self::variables::Variables;
use crate::Executor;

/// Trains a program's parameters, in memory that is fixed when it is
/// [bound](TrainerBuilder::bind). Start one with [`Program::trainer`](crate::Program::trainer).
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
    executor: Executor<'static>,
    variables: Variables,
    optimizer: Optimizer,
    batches: Batches,
    /// The argument that takes a random key, and the seed.
    rng: Option<(usize, u64)>,
    max_skips_in_a_row: u64,
    progress: Progress,
    identity: Identity,
    publisher: Option<Publisher>,
    left_over: Box<[Box<str>]>,
    /// For the tables above, and for what writing a file takes.
    reservation: Reservation,
}

/// How far training has come, over all the runs that a checkpoint joins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The batches that have been used, skipped ones too.
    pub steps: u64,
    /// The steps that were [skipped](TrainerBuilder::skip_non_finite).
    pub skipped: u64,
    /// The loss of the first step that was not skipped.
    pub first_loss: Option<f64>,
    /// The loss of the last step that was not skipped.
    pub last_loss: Option<f64>,
    skips_in_a_row: u64,
}

impl Trainer {
    /// Computes the loss and the gradients of the next batch, updates the parameters and the
    /// state, and returns that loss. It allocates nothing.
    ///
    /// # Errors
    /// If the loss or the update is not finite and may not be
    /// [skipped](TrainerBuilder::skip_non_finite), or if reading the data or the run fails. The
    /// trainer is then as it was before the step, and can be saved.
    pub fn step(&mut self) -> Result<f64> {
        let number = self.progress.steps + 1;
        self.try_step().map_err(|error| error.at(format_args!("step {number}")))
    }

    fn try_step(&mut self) -> Result<f64> {
        let Self { executor, variables, progress, .. } = self;
        self.batches.fill(progress.steps, executor)?;
        if let Some((argument, seed)) = self.rng {
            random::fill_key(executor.argument_mut(argument)?, seed, progress.steps);
        }
        executor.run()?;
        let loss = loss(executor)?;
        let is_good = loss.is_finite()
            && self.optimizer.step_if_finite(&mut variables.leaves(executor))? != Outcome::Skipped;
        if is_good {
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
        Ok(loss)
    }

    /// How far training has come.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// The learning rate of the next update, if the optimizer has one.
    pub fn learning_rate(&self) -> Option<f64> {
        self.optimizer.learning_rate()
    }

    /// The most bytes that it holds, while saving too: its executor, the optimizer's state, the
    /// data held and the snapshots.
    pub fn bound_bytes(&self) -> usize {
        self.executor.bound_bytes()
            + self.variables.unused_bytes()
            + self.optimizer.bytes()
            + self.batches.bytes()
            + self.publisher.as_ref().map_or(0, Publisher::bytes)
            + self.reservation.bytes()
    }

    /// The elements of an [`input`](TrainerBuilder::input), to fill before a step.
    pub fn input_mut<T: Element>(&mut self, argument: &str) -> Result<&mut [T]> {
        self.executor.argument_mut(argument)
    }

    /// The elements of a parameter or of a tensor of state, found as an argument is.
    pub fn param<T: Element>(&self, argument: &str) -> Result<&[T]> {
        self.executor.argument(argument)
    }

    /// The parameters and the state as they are now, under the keys that they were given with.
    pub fn tensors(&self) -> impl Iterator<Item = Named<'_>> {
        self.variables.named(&self.executor)
    }

    /// The keys that were given and that find no argument, each with its file.
    pub fn left_over(&self) -> impl ExactSizeIterator<Item = &str> {
        self.left_over.iter().map(|place| &**place)
    }

    /// Writes [`tensors`](Self::tensors) to a safetensors, npz or npy file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::save(path, &self.tensors().collect::<Vec<_>>(), &[])
    }

    /// Writes all that [resuming](TrainerBuilder::resume) needs, whole or not at all. The file is
    /// in safetensors format, whatever its name.
    pub fn save_checkpoint(&self, path: impl AsRef<Path>) -> Result<()> {
        checkpoint::save(self, path.as_ref())
    }

    /// A handle through which other threads read what is [published](Self::publish), if the trainer
    /// has [snapshots](TrainerBuilder::snapshots). It has one from the start.
    pub fn subscriber(&self) -> Option<Subscriber> {
        self.publisher.as_ref().map(Publisher::subscriber)
    }

    /// Copies [`tensors`](Self::tensors) into a snapshot, with no allocation and no waiting. It
    /// returns false if there is no spare buffer: readers hold them all, or there are none.
    pub fn publish(&mut self) -> Result<bool> {
        let Some(publisher) = &mut self.publisher else { return Ok(false) };
        let mut tensors = self.variables.named(&self.executor);
        publisher.publish(self.progress.steps, |_, copy| {
            let (_, _, bytes) = tensors.next().expect("a snapshot has the trainer's tensors");
            copy.bytes_mut().copy_from_slice(bytes);
            Ok(())
        })
    }
}

fn loss(executor: &Executor<'_>) -> Result<f64> {
    Ok(match executor.results()[0].ty().dtype() {
        DType::F16 => executor.result::<f16>(0)?[0].into(),
        DType::BF16 => executor.result::<bf16>(0)?[0].into(),
        DType::F32 => executor.result::<f32>(0)?[0].into(),
        _ => executor.result::<f64>(0)?[0],
    })
}
