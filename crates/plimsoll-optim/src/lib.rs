//! [optax](https://github.com/google-deepmind/optax)'s optimizers, in place: state is sized once,
//! and a step allocates nothing. Names, defaults and numbers are optax's.
//!
//! ```
//! use plimsoll_optim::{Layout, Optimizer, radam};
//!
//! let mut params = [1.0_f32, 2.0, 3.0];
//! let mut optimizer = Optimizer::new(radam(0.1), &Layout::flat::<f32>(params.len()))?;
//! for _ in 0..500 {
//!     let gradients = params.map(|p| 2.0 * p);
//!     optimizer.step(&mut params, &gradients)?;
//! }
//! assert!(params.iter().all(|p| p.abs() < 1e-3));
//! # Ok::<(), plimsoll_optim::Error>(())
//! ```
//!
//! Transformations [chain](Chain::then), and a [`Layout`] names any number of f32 and f64 tensors:
//!
//! ```
//! use plimsoll_optim::*;
//!
//! let layout = Layout::new().with::<f32>("w", [64, 10]).with::<f32>("b", [10]);
//! let rate = warmup_cosine_decay_schedule(0.0, 1e-3, 100, 10_000);
//! let recipe = clip_by_global_norm(1.0).then(adamw(rate).mask(|_name, ty| ty.rank() > 1));
//! assert!(recipe.state_bytes(&layout) < 8 << 10);
//!
//! let mut optimizer = Optimizer::new(recipe, &layout)?;
//! # let (mut w, mut b, dw, db) = ([0_f32; 640], [0_f32; 10], [1_f32; 640], [1_f32; 10]);
//! optimizer.step_all(&mut [Leaf::new(&mut w, &dw), Leaf::new(&mut b, &db)])?;
//! # Ok::<(), Error>(())
//! ```
//!
//! | Kind | Functions |
//! |---|---|
//! | Optimizers | [`radam`], [`adam`], [`adamw`], [`sgd`], [`rmsprop`], [`adagrad`], [`lion`] |
//! | Their parts | [`scale_by_radam`], [`scale_by_adam`], [`scale_by_rms`], [`scale_by_rss`], [`scale_by_lion`], [`trace`], [`add_decayed_weights`], [`scale`], [`scale_by_learning_rate`] |
//! | Guards | [`clip`], [`clip_by_global_norm`], [`apply_if_finite`], [`multi_steps`] |
//! | Schedules | a number, [`linear_schedule`], [`exponential_decay`], [`cosine_decay_schedule`], [`warmup_cosine_decay_schedule`] |
//!
//! A whole chain makes one vectorised pass over memory, and each [`clip_by_global_norm`] or
//! [`apply_if_finite`] one more that only reads. Results have the same bits on any CPU's vectors
//! and any number of threads. The variable `PLIMSOLL_SIMD` picks the vectors, as it does for the
//! rest of plimsoll. A [`Publisher`] shows parameters to other threads meanwhile.
//!
//! # Differences from optax
//!
//! - A step's scalars are computed in f64, whatever the tensors' type. So RAdam starts to rectify
//!   at the exact step for any `b2`, which optax in f32 does not from 0.9999 up.
//! - A hyperparameter that would give NaN, or make no sense, is refused by [`Optimizer::new`].
//! - [`multi_steps`] and [`apply_if_finite`] are links of a chain, and wrap all that follows them.
#![forbid(unsafe_code)]

mod chain;
mod float;
mod layout;
mod optimizer;
mod pass;
mod publish;
mod range;
mod recipes;
mod rectification;
mod rule;
mod schedule;
mod stage;

pub use chain::{
    Chain, apply_if_finite, clip, clip_by_global_norm, multi_steps, scale, scale_by_learning_rate,
    trace,
};
pub use float::Float;
pub use layout::{Layout, Leaf, Leaves};
pub use optimizer::{Optimizer, Outcome};
pub use plimsoll_tensor::{DType, Error, ErrorKind, Result, Tensor, TensorType};
pub use publish::{Publisher, Snapshot, Subscriber};
pub use recipes::{
    Adagrad, Adam, AdamW, AddDecayedWeights, Lion, RAdam, RmsProp, Sgd, adagrad, adam, adamw,
    add_decayed_weights, lion, radam, rmsprop, scale_by_adam, scale_by_lion, scale_by_radam,
    scale_by_rms, scale_by_rss, sgd,
};
pub use schedule::{
    CosineDecay, ExponentialDecay, Linear, Schedule, cosine_decay_schedule, exponential_decay,
    linear_schedule, warmup_cosine_decay_schedule,
};

/// Defines a builder's methods, each of which sets the field that it names.
macro_rules! setters {
    ($($(#[$doc:meta])+ $name:ident: $type:ty => $($field:ident).+;)+) => {$(
        $(#[$doc])+
        pub fn $name(mut self, $name: $type) -> Self {
            self.$($field).+ = $name.into();
            self
        }
    )+};
}
use setters;
