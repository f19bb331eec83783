//! Training: an executor of `jax.value_and_grad(loss)`, an optimizer, and batches of data.
//!
//! Each module uses only those below it.
//!
//! | Module | Its job |
//! |---|---|
//! | `builder` | takes the settings, checks them, and makes the rest |
//! | `trainer` | the public type, and one step |
//! | `evaluation` | the loss on held-out data, by a second executor that borrows the parameters |
//! | `checkpoint`, `checksum` | save a `TrainingState`, and restore it |
//! | `state` | all that a step changes |
//! | `variables`, `batches` | the parameters and model state; each step's examples |
//! | `masters`, `shards`, `metrics` | f32 copies of narrow parameters; data in several files; scalar results |
//! | `pairing` | which result is each parameter's gradient |
//! | `random` | shuffles and random keys |

mod batches;
mod builder;
mod checkpoint;
mod checksum;
mod evaluation;
mod masters;
mod metrics;
mod pairing;
mod random;
mod shards;
mod state;
mod trainer;
mod variables;

pub use builder::TrainerBuilder;
pub use state::Progress;
pub use trainer::Trainer;
