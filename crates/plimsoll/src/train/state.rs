//! All that a step of training changes, and so all that a checkpoint saves.

use plimsoll_optim::Optimizer;
use plimsoll_tensor::files::Named;

use super::batches::Batches;
use super::variables::Variables;
use crate::executor::Executor;

#[derive(Debug)]
pub(super) struct TrainingState {
    /// Its arguments are the one copy of the parameters.
    pub(super) executor: Executor<'static>,
    pub(super) variables: Variables,
    pub(super) optimizer: Optimizer,
    pub(super) batches: Batches,
    pub(super) progress: Progress,
}

impl TrainingState {
    /// The parameters and the model's state.
    pub(super) fn tensors(&self) -> impl Iterator<Item = Named<'_>> {
        self.variables.named(&self.executor)
    }
}

/// How far training has come, over all the runs that a checkpoint joins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The batches that have been used, skipped ones too.
    pub steps: u64,
    /// The steps that were [skipped](crate::TrainerBuilder::skip_non_finite).
    pub skipped: u64,
    /// The loss of the first step that was not skipped.
    pub first_loss: Option<f64>,
    /// The loss of the last step that was not skipped.
    pub last_loss: Option<f64>,
    /// The step whose parameters were last [saved as the best](crate::Trainer::save_if_best).
    pub best_step: Option<u64>,
    /// Their loss on the held-out data.
    pub best_eval_loss: Option<f64>,
    pub(super) skips_in_a_row: u64,
}
