//! What a stage does to one element in one step.
//!
//! Each rule is inlined into a plain loop, which is compiled for each instruction set. None fuses
//! or reorders arithmetic, so every instruction set gives the same bits.

use crate::Float;

/// A weighted sum of an old value and a new one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Average {
    pub(crate) of_old: f64,
    pub(crate) of_new: f64,
}

impl Average {
    pub(crate) fn new(decay: f64) -> Self {
        Self { of_old: decay, of_new: 1.0 - decay }
    }

    #[inline(always)]
    fn in_type<T: Float>(self) -> impl Fn(T, T) -> T {
        let (of_old, of_new) = (T::of(self.of_old), T::of(self.of_new));
        move |old, new| of_new * new + of_old * old
    }
}

/// A stage with the scalars of one step, such as its bias corrections, already worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    Nothing,
    /// Adam and RAdam.
    Moments {
        first: Average,
        second: Average,
        /// The weights of the first moment and of the gradient in the update's numerator. They
        /// include the bias correction, Nesterov's look ahead and RAdam's factor.
        direction: Average,
        correction: f64,
        eps: f64,
        eps_root: f64,
        /// Whether to divide by the root of the second moment, which RAdam at first does not.
        is_adaptive: bool,
    },
    Rms {
        average: Average,
        correction: f64,
        eps: f64,
        eps_root: f64,
        centered: bool,
    },
    /// Adagrad: the root of the sum of squares.
    Rss {
        eps: f64,
    },
    Lion {
        sign: Average,
        kept: Average,
    },
    Trace {
        decay: f64,
        nesterov: bool,
    },
    /// A running mean of gradients, which the last step of a round hands on and resets.
    Accumulate {
        share: f64,
        is_last: bool,
    },
    /// Weight decay.
    AddParams(f64),
    Scale(f64),
    Clip(f64),
}

/// A loop over elements, into which a rule is inlined.
pub(crate) trait ElementLoop<T> {
    /// `rule` takes an update, its parameter and `N` values of state, and gives the new update.
    fn each<const N: usize>(self, rule: impl Fn(T, T, &mut [T; N]) -> T);
}

impl Rule {
    #[inline(always)]
    pub(crate) fn apply<T: Float>(&self, elements: impl ElementLoop<T>) {
        match *self {
            Self::Nothing => elements.each(|u, _, []| u),
            Self::Moments { first, second, direction, correction, eps, eps_root, is_adaptive } => {
                let (first, second) = (first.in_type::<T>(), second.in_type::<T>());
                let (direction, correction) = (direction.in_type(), T::of(correction));
                let root = root(eps, eps_root);
                let momentum = |u, [mu, nu]: &mut [T; 2]| {
                    *mu = first(*mu, u).flushed();
                    *nu = second(*nu, u * u).flushed();
                    direction(*mu, u)
                };
                if is_adaptive {
                    elements.each(
                        #[inline(always)]
                        |u, _, moments| momentum(u, moments) / root(moments[1] * correction),
                    );
                } else {
                    elements.each(
                        #[inline(always)]
                        |u, _, moments| momentum(u, moments),
                    );
                }
            }
            Self::Rms { average, correction, eps, eps_root, centered: false } => {
                let (average, correction) = (average.in_type::<T>(), T::of(correction));
                let root = root(eps, eps_root);
                elements.each(
                    #[inline(always)]
                    |u, _, [nu]| {
                        *nu = average(*nu, u * u).flushed();
                        u / root(*nu * correction)
                    },
                );
            }
            Self::Rms { average, correction, eps, eps_root, centered: true } => {
                let (average, correction) = (average.in_type::<T>(), T::of(correction));
                let root = root(eps, eps_root);
                elements.each(
                    #[inline(always)]
                    |u, _, [nu, mu]| {
                        *nu = average(*nu, u * u).flushed();
                        *mu = average(*mu, u).flushed();
                        let mean = *mu * correction;
                        // Rounding can take the variance of a steady gradient below zero.
                        let variance = *nu * correction - mean * mean;
                        u / root(if variance < T::ZERO { T::ZERO } else { variance })
                    },
                );
            }
            Self::Rss { eps } => elements.each(|u, _, [sum]| {
                *sum = u * u + *sum;
                if *sum == T::ZERO { T::ZERO } else { u / (*sum + T::of(eps)).sqrt() }
            }),
            Self::Lion { sign, kept } => {
                let (sign, kept) = (sign.in_type::<T>(), kept.in_type::<T>());
                elements.each(
                    #[inline(always)]
                    |u, _, [mu]| {
                        let mixed = sign(*mu, u);
                        *mu = kept(*mu, u).flushed();
                        let if_not_positive = if mixed < T::ZERO { -T::ONE } else { mixed };
                        if mixed > T::ZERO { T::ONE } else { if_not_positive }
                    },
                );
            }
            Self::Trace { decay, nesterov } => elements.each(|u, _, [trace]| {
                *trace = (u + T::of(decay) * *trace).flushed();
                if nesterov { u + T::of(decay) * *trace } else { *trace }
            }),
            Self::Accumulate { share, is_last } => elements.each(|u, _, [kept]| {
                let mean = *kept + (u - *kept) * T::of(share);
                *kept = if is_last { T::ZERO } else { mean };
                mean
            }),
            Self::AddParams(factor) => elements.each(|u, p, []| u + T::of(factor) * p),
            Self::Scale(factor) => elements.each(|u, _, []| T::of(factor) * u),
            Self::Clip(limit) => elements.each(|u, _, []| {
                let limit = T::of(limit);
                let not_below = if u < -limit { -limit } else { u };
                if u > limit { limit } else { not_below }
            }),
        }
    }
}

/// The divisor of an adaptive step, from a variance.
#[inline(always)]
fn root<T: Float>(eps: f64, eps_root: f64) -> impl Fn(T) -> T {
    let (eps, eps_root) = (T::of(eps), T::of(eps_root));
    move |variance| (variance + eps_root).sqrt() + eps
}
