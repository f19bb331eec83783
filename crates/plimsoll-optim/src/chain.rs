//! Chains of transformations, and the links that have no options.

use std::fmt;

use plimsoll_tensor::{Error, Result};

use crate::Schedule;
use crate::pass::MAX_STATE_TENSORS;
use crate::stage::Stage;

/// Transformations that turn gradients into updates, one after another, as `optax.chain`.
///
/// It is only a description, which an [`Optimizer`](crate::Optimizer) carries out. It prints as the
/// names of its links.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Chain(pub(crate) Vec<Stage>);

impl Chain {
    /// The chain that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds transformations at the end.
    pub fn then(mut self, next: impl Into<Chain>) -> Self {
        self.0.extend(next.into().0);
        self
    }

    /// Refuses bad hyperparameters, as [`Optimizer::new`](crate::Optimizer::new) will.
    pub fn check(&self) -> Result<()> {
        self.0.iter().try_for_each(Stage::check)?;
        match self.state_tensors() {
            ..=MAX_STATE_TENSORS => Ok(()),
            state_tensors => Err(Error::unsupported(format!(
                "a chain may keep {MAX_STATE_TENSORS} tensors for each parameter, and this one needs {state_tensors}"
            ))),
        }
    }

    /// The tensors of state beside each parameter.
    #[doc(hidden)]
    pub fn state_tensors(&self) -> usize {
        self.0.iter().flat_map(Stage::state_tensors).count()
    }

    pub(crate) fn of(stages: impl IntoIterator<Item = Option<Stage>>) -> Self {
        Self(stages.into_iter().flatten().collect())
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(Stage::name).collect::<Vec<_>>().join(", "))
    }
}

/// Multiplies by `step_size`.
pub fn scale(step_size: f64) -> Chain {
    Chain(vec![Stage::Scale(step_size)])
}

/// Multiplies by the negated learning rate, so that the parameters descend.
pub fn scale_by_learning_rate(learning_rate: impl Into<Schedule>) -> Chain {
    Chain(vec![Stage::LearningRate(learning_rate.into())])
}

/// Momentum: adds what is left of earlier updates, which fade by `decay` a step.
pub fn trace(decay: f64, nesterov: bool) -> Chain {
    Chain(vec![Stage::Trace { decay, nesterov }])
}

/// Limits each element to `±max_delta`.
pub fn clip(max_delta: f64) -> Chain {
    Chain(vec![Stage::Clip { max_delta }])
}

/// Shrinks all tensors by one factor, so that their joint Euclidean norm is at most `max_norm`.
pub fn clip_by_global_norm(max_norm: f64) -> Chain {
    Chain(vec![Stage::ClipByGlobalNorm { max_norm }])
}

/// Skips the rest of the chain when an element is NaN or infinite. As in optax, it gives up and
/// lets them through after `max_consecutive_errors` skips in a row.
pub fn apply_if_finite(max_consecutive_errors: u32) -> Chain {
    Chain(vec![Stage::ApplyIfFinite { max_consecutive_errors }])
}

/// Runs the rest of the chain once in `every_k` steps, on their mean, as `optax.MultiSteps`.
pub fn multi_steps(every_k: u32) -> Chain {
    Chain(vec![Stage::MultiSteps { every_k }])
}
