//! Learning rates that change with the step.

use std::f64::consts::PI;

use plimsoll_tensor::{Error, Result};

use crate::range::Range;
use crate::setters;

/// A learning rate for each step. A number converts into a constant one.
// Neither `Copy` nor `PartialEq`, so that it can come to hold a list or a function.
#[derive(Clone, Debug)]
pub struct Schedule(Curve);

#[derive(Clone, Debug)]
enum Curve {
    Constant(f64),
    Linear(Linear),
    Exponential(ExponentialDecay),
    Cosine(CosineDecay),
}

impl Schedule {
    /// The value after `count` steps: the first step uses `at(0)`.
    pub fn at(&self, count: u64) -> f64 {
        let count = count as f64;
        match self.0 {
            Curve::Constant(value) => value,
            Curve::Linear(linear) => linear.at(count),
            Curve::Exponential(exponential) => exponential.at(count),
            Curve::Cosine(cosine) => cosine.at(count),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.0 {
            Curve::Constant(value) => Range::NOT_NEGATIVE.check("learning_rate", value),
            Curve::Linear(linear) => linear.check(),
            Curve::Exponential(exponential) => exponential.check(),
            Curve::Cosine(cosine) => cosine.check(),
        }
    }
}

macro_rules! schedules {
    ($($type:ty => $curve:ident),+) => {$(
        impl From<$type> for Schedule {
            fn from(curve: $type) -> Self {
                Self(Curve::$curve(curve))
            }
        }
    )+};
}
schedules!(f64 => Constant, Linear => Linear, ExponentialDecay => Exponential, CosineDecay => Cosine);

/// Goes straight from `init_value` to `end_value` in `transition_steps` steps, and stays there.
pub fn linear_schedule(init_value: f64, end_value: f64, transition_steps: u64) -> Linear {
    Linear { init_value, end_value, transition_steps, transition_begin: 0 }
}

/// The options of a [`linear_schedule`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Linear {
    init_value: f64,
    end_value: f64,
    transition_steps: u64,
    transition_begin: u64,
}

impl Linear {
    setters! {
        /// How many steps to stay at the first value: 0 by default.
        transition_begin: u64 => transition_begin;
    }

    fn at(self, count: f64) -> f64 {
        let done = (count - self.transition_begin as f64) / self.transition_steps as f64;
        (self.init_value - self.end_value) * (1.0 - done.clamp(0.0, 1.0)) + self.end_value
    }

    fn check(self) -> Result<()> {
        Range::NOT_NEGATIVE.check("init_value", self.init_value)?;
        Range::NOT_NEGATIVE.check("end_value", self.end_value)?;
        Range::Positive.check("transition_steps", self.transition_steps as f64)
    }
}

/// Starts at `init_value`, and is multiplied by `decay_rate` over every `transition_steps` steps.
pub fn exponential_decay(
    init_value: f64,
    transition_steps: u64,
    decay_rate: f64,
) -> ExponentialDecay {
    ExponentialDecay {
        init_value,
        transition_steps,
        decay_rate,
        transition_begin: 0,
        staircase: false,
        end_value: None,
    }
}

/// The options of an [`exponential_decay`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ExponentialDecay {
    init_value: f64,
    transition_steps: u64,
    decay_rate: f64,
    transition_begin: u64,
    staircase: bool,
    end_value: Option<f64>,
}

impl ExponentialDecay {
    setters! {
        /// How many steps to stay at the first value: 0 by default.
        transition_begin: u64 => transition_begin;
        /// Whether to change only once in every `transition_steps` steps: no by default.
        staircase: bool => staircase;
        /// The value at which to stop changing: none by default.
        end_value: f64 => end_value;
    }

    fn at(self, count: f64) -> f64 {
        let power = (count - self.transition_begin as f64).max(0.0) / self.transition_steps as f64;
        let power = if self.staircase { power.floor() } else { power };
        let value = self.init_value * self.decay_rate.powf(power);
        match self.end_value {
            Some(end) if self.decay_rate < 1.0 => value.max(end),
            Some(end) => value.min(end),
            None => value,
        }
    }

    fn check(self) -> Result<()> {
        Range::NOT_NEGATIVE.check("init_value", self.init_value)?;
        Range::NOT_NEGATIVE.check("end_value", self.end_value.unwrap_or(0.0))?;
        Range::Positive.check("decay_rate", self.decay_rate)?;
        Range::Positive.check("transition_steps", self.transition_steps as f64)
    }
}

/// Falls from `init_value` along half a cosine in `decay_steps` steps, and stays at its end.
pub fn cosine_decay_schedule(init_value: f64, decay_steps: u64) -> CosineDecay {
    warmup_cosine_decay_schedule(init_value, init_value, 0, decay_steps)
}

/// Rises straight from `init_value` to `peak_value` in `warmup_steps` steps, and then falls along
/// half a cosine. `decay_steps` is the length of both parts together.
pub fn warmup_cosine_decay_schedule(
    init_value: f64,
    peak_value: f64,
    warmup_steps: u64,
    decay_steps: u64,
) -> CosineDecay {
    CosineDecay { init_value, peak_value, warmup_steps, decay_steps, end_value: 0.0, exponent: 1.0 }
}

/// The options of a [`cosine_decay_schedule`] or a [`warmup_cosine_decay_schedule`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct CosineDecay {
    init_value: f64,
    peak_value: f64,
    warmup_steps: u64,
    decay_steps: u64,
    end_value: f64,
    exponent: f64,
}

impl CosineDecay {
    setters! {
        /// The last value: 0 by default.
        end_value: f64 => end_value;
        /// The power to which the cosine is raised: 1 by default.
        exponent: f64 => exponent;
    }

    fn at(self, count: f64) -> f64 {
        let falling = count - self.warmup_steps as f64;
        if falling < 0.0 {
            return linear_schedule(self.init_value, self.peak_value, self.warmup_steps).at(count);
        }
        let done = (falling / self.decay_steps.saturating_sub(self.warmup_steps) as f64).min(1.0);
        let height = (0.5 * (1.0 + (PI * done).cos())).powf(self.exponent);
        (self.peak_value - self.end_value) * height + self.end_value
    }

    fn check(self) -> Result<()> {
        Range::NOT_NEGATIVE.check("init_value", self.init_value)?;
        Range::NOT_NEGATIVE.check("peak_value", self.peak_value)?;
        Range::NOT_NEGATIVE.check("end_value", self.end_value)?;
        Range::Positive.check("exponent", self.exponent)?;
        let Self { warmup_steps, decay_steps, .. } = self;
        if decay_steps <= warmup_steps {
            return Err(Error::invalid(format!(
                "`decay_steps` includes the warm-up, so it must be above {warmup_steps}, not {decay_steps}"
            )));
        }
        Ok(())
    }
}
