//! One link of a chain: its hyperparameters, its state, and the scalars of each of its steps.

use std::fmt;
use std::sync::Arc;

use plimsoll_tensor::{DType, Error, Result, TensorType};

use crate::Schedule;
use crate::range::Range;
use crate::rectification::{self, bias_correction};
use crate::rule::{Average, Rule};

/// The highest count, as in optax, whose counts are `i32`.
const MAX_COUNT: u32 = i32::MAX as u32;

#[derive(Clone, Debug)]
pub(crate) enum Stage {
    Adam(Moments),
    RAdam { moments: Moments, threshold: f64 },
    Rms(Rms),
    Rss { initial_accumulator_value: f64, eps: f64 },
    Lion { b1: f64, b2: f64 },
    Trace { decay: f64, nesterov: bool },
    DecayWeights { weight_decay: f64, mask: Option<Mask> },
    Scale(f64),
    LearningRate(Schedule),
    Clip { max_delta: f64 },
    ClipByGlobalNorm { max_norm: f64 },
    ApplyIfFinite { max_consecutive_errors: u32 },
    MultiSteps { every_k: u32 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    pub(crate) b1: f64,
    pub(crate) b2: f64,
    pub(crate) eps: f64,
    pub(crate) eps_root: f64,
    pub(crate) nesterov: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rms {
    pub(crate) decay: f64,
    pub(crate) eps: f64,
    pub(crate) initial_scale: f64,
    pub(crate) eps_in_sqrt: bool,
    pub(crate) centered: bool,
    pub(crate) bias_correction: bool,
}

type Predicate = dyn Fn(&str, &TensorType) -> bool + Send + Sync;

/// Picks tensors by name and type. It is asked once for each, when the optimizer is made.
#[derive(Clone)]
pub(crate) struct Mask(pub(crate) Arc<Predicate>);

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Mask")
    }
}

/// A tensor of state beside each parameter: its name, and the value that fills it at first.
pub(crate) type StateTensor = (&'static str, f64);

impl Stage {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Adam(_) => "scale_by_adam",
            Self::RAdam { .. } => "scale_by_radam",
            Self::Rms(Rms { centered: false, .. }) => "scale_by_rms",
            Self::Rms(Rms { centered: true, .. }) => "scale_by_stddev",
            Self::Rss { .. } => "scale_by_rss",
            Self::Lion { .. } => "scale_by_lion",
            Self::Trace { .. } => "trace",
            Self::DecayWeights { .. } => "add_decayed_weights",
            Self::Scale(_) => "scale",
            Self::LearningRate(_) => "scale_by_learning_rate",
            Self::Clip { .. } => "clip",
            Self::ClipByGlobalNorm { .. } => "clip_by_global_norm",
            Self::ApplyIfFinite { .. } => "apply_if_finite",
            Self::MultiSteps { .. } => "multi_steps",
        }
    }

    /// Its state, in the order in which its rule takes it.
    pub(crate) fn state_tensors(&self) -> impl Iterator<Item = StateTensor> + use<> {
        let zeros = |name| Some((name, 0.0));
        let state_tensors = match *self {
            Self::Adam(_) | Self::RAdam { .. } => [zeros("mu"), zeros("nu")],
            Self::Rms(rms) => {
                [Some(("nu", rms.initial_scale)), zeros("mu").filter(|_| rms.centered)]
            }
            Self::Rss { initial_accumulator_value: first, .. } => {
                [Some(("sum_of_squares", first)), None]
            }
            Self::Lion { .. } => [zeros("mu"), None],
            Self::Trace { .. } => [zeros("trace"), None],
            Self::MultiSteps { .. } => [zeros("acc_grads"), None],
            _ => [None, None],
        };
        state_tensors.into_iter().flatten()
    }

    pub(crate) fn check(&self) -> Result<()> {
        let checked = match *self {
            Self::Adam(moments) => moments.check(),
            // Between 2 and 4, the factor is the root of a negative number.
            Self::RAdam { moments, threshold } => {
                moments.check().and(Range::AtLeast(4.0).check("threshold", threshold))
            }
            Self::Rms(rms) => (Range::Decay.check("decay", rms.decay))
                .and(Range::NOT_NEGATIVE.check("eps", rms.eps))
                .and(Range::NOT_NEGATIVE.check("initial_scale", rms.initial_scale)),
            Self::Rss { initial_accumulator_value: first, eps } => (Range::NOT_NEGATIVE
                .check("initial_accumulator_value", first))
            .and(Range::NOT_NEGATIVE.check("eps", eps)),
            Self::Lion { b1, b2 } => Range::Decay.check("b1", b1).and(Range::Decay.check("b2", b2)),
            Self::Trace { decay, .. } => Range::ZeroToOne.check("momentum", decay),
            Self::DecayWeights { weight_decay, .. } => {
                Range::NOT_NEGATIVE.check("weight_decay", weight_decay)
            }
            Self::Scale(step_size) => Range::Any.check("step_size", step_size),
            Self::LearningRate(ref schedule) => schedule.check(),
            Self::Clip { max_delta } => Range::Positive.check("max_delta", max_delta),
            Self::ClipByGlobalNorm { max_norm } => Range::Positive.check("max_norm", max_norm),
            Self::ApplyIfFinite { .. } => Ok(()),
            Self::MultiSteps { every_k } => Range::Positive.check("every_k", every_k.into()),
        };
        checked.map_err(|error| error.at(self.name()))
    }

    /// Refuses an epsilon that would be zero in `dtype`, and so guard no division.
    pub(crate) fn check_for(&self, dtype: DType) -> Result<()> {
        let epsilons = match *self {
            Self::Adam(moments) | Self::RAdam { moments, .. } => [moments.eps, moments.eps_root],
            Self::Rms(Rms { eps, .. }) | Self::Rss { eps, .. } => [eps, 0.0],
            _ => return Ok(()),
        };
        let least = if dtype == DType::F32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        match ["eps", "eps_root"]
            .into_iter()
            .zip(epsilons)
            .find(|&(_, eps)| eps > 0.0 && eps < least)
        {
            Some((name, eps)) => {
                Err(Error::invalid(format!("`{name}` of {eps:e} is too small for {dtype}"))
                    .at(self.name()))
            }
            None => Ok(()),
        }
    }

    /// Whether it does anything to this tensor.
    pub(crate) fn covers(&self, name: &str, ty: &TensorType) -> bool {
        match self {
            Self::DecayWeights { mask: Some(mask), .. } => mask.0(name, ty),
            _ => true,
        }
    }

    /// The work of the step that follows `count` others. What depends on the gradients as a whole
    /// is left to the optimizer.
    pub(crate) fn rule(&self, count: u32) -> Rule {
        let t = f64::from(increment(count));
        match *self {
            Self::Adam(moments) => moments.rule(count, Some(1.0)),
            Self::RAdam { moments, threshold } => {
                moments.rule(count, rectification::factor(moments.b2, threshold, t))
            }
            Self::Rms(rms) => Rule::Rms {
                average: Average::new(rms.decay),
                correction: if rms.bias_correction { bias_correction(rms.decay, t) } else { 1.0 },
                eps: if rms.eps_in_sqrt { 0.0 } else { rms.eps },
                eps_root: if rms.eps_in_sqrt { rms.eps } else { 0.0 },
                centered: rms.centered,
            },
            Self::Rss { eps, .. } => Rule::Rss { eps },
            Self::Lion { b1, b2 } => Rule::Lion { sign: Average::new(b1), kept: Average::new(b2) },
            Self::Trace { decay, nesterov } => Rule::Trace { decay, nesterov },
            Self::DecayWeights { weight_decay, .. } => Rule::AddParams(weight_decay),
            Self::Scale(step_size) => Rule::Scale(step_size),
            Self::LearningRate(ref schedule) => Rule::Scale(-schedule.at(count.into())),
            Self::Clip { max_delta } => Rule::Clip(max_delta),
            Self::ClipByGlobalNorm { .. } | Self::ApplyIfFinite { .. } => Rule::Nothing,
            Self::MultiSteps { every_k } => {
                Rule::Accumulate { share: t.recip(), is_last: count.saturating_add(1) >= every_k }
            }
        }
    }
}

impl Moments {
    pub(crate) const DEFAULT: Self =
        Self { b1: 0.9, b2: 0.999, eps: 1e-8, eps_root: 0.0, nesterov: false };

    fn check(self) -> Result<()> {
        Range::Decay.check("b1", self.b1)?;
        Range::Decay.check("b2", self.b2)?;
        Range::NOT_NEGATIVE.check("eps", self.eps)?;
        Range::NOT_NEGATIVE.check("eps_root", self.eps_root)
    }

    /// With no `factor` the step is plain momentum. That choice is one flag, and holds nothing.
    fn rule(self, count: u32, factor: Option<f64>) -> Rule {
        let Self { b1, b2, eps, eps_root, nesterov } = self;
        let t = increment(count);
        let correction = |decay, t: u32| bias_correction(decay, t.into());
        let (of_mu, of_gradient) = if nesterov {
            (b1 * correction(b1, increment(t)), (1.0 - b1) * correction(b1, t))
        } else {
            (correction(b1, t), 0.0)
        };
        let r = factor.unwrap_or(1.0);
        Rule::Moments {
            first: Average::new(b1),
            second: Average::new(b2),
            direction: Average { of_old: r * of_mu, of_new: r * of_gradient },
            correction: correction(b2, t),
            eps,
            eps_root,
            is_adaptive: factor.is_some(),
        }
    }
}

pub(crate) fn increment(count: u32) -> u32 {
    count.saturating_add(1).min(MAX_COUNT)
}
