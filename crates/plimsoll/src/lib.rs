//! Run and train JAX programs on the CPU, in memory that is known in advance and stays flat.
//!
//! A [`Runtime`] loads a [`Program`] and its [`Weights`]. A [`Binder`] fixes the shapes and makes
//! an [`Executor`]. Binding fails if the executor would pass the memory limit, and a step never
//! does, since it allocates nothing. A [`Trainer`] adds an [optimizer](optim) and batches of data.
//!
//! ```
//! # fn main() -> plimsoll::Result<()> {
//! # let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/models");
//! # let (model, weights) = (folder.join("encoder.mlir"), folder.join("encoder.safetensors"));
//! let runtime = plimsoll::Runtime::builder().memory_limit(16 * plimsoll::MIB).build()?;
//! let program = runtime.load(model)?;
//! let weights = runtime.load_weights(weights)?;
//! let mut executor = program.binder().weights(&weights).shape("tokens", [1, 4]).bind()?;
//!
//! executor.argument_mut::<i32>("tokens")?.copy_from_slice(&[3, 1, 4, 1]);
//! executor.run()?;
//! assert_eq!(executor.result::<f32>("embedding")?.len(), 16);
//! # Ok(())
//! # }
//! ```
//!
//! On the Python side, a program is the text of
//! `jax.export.export(jax.jit(f, keep_unused=True))(*args).mlir_module()`, or a printed jaxpr.
//!
//! # Promises
//!
//! - **Bounded.** What a runtime holds is reserved before it is allocated, and never passes
//!   [its limit](RuntimeBuilder::memory_limit). [`Binder::inspect`] states an executor's bound.
//! - **Flat.** A repeated cycle comes back to the same heap. Ever new shapes fill the caches to
//!   [their budget](RuntimeBuilder::cache_budget) and no further.
//! - **Quiet.** A successful [step](Executor::run) allocates nothing, on any thread.
//! - **Returned.** Memory is freed when its last owner drops.
//!
//! Runtimes, programs and weights are cheap to clone and can be shared between threads. Each
//! thread binds its own executor.
//!
//! What these pages show keeps working in every later release. What they do not show is for
//! plimsoll's own crates, and may change in any.
#![forbid(unsafe_code)]

mod arena;
mod binder;
mod caches;
mod callbacks;
mod casting;
mod compaction;
mod deadline;
mod dimensions;
mod executor;
mod fitting;
mod inspection;
mod ladder;
mod loan;
mod matching;
mod needs;
mod planning;
mod prepared;
mod program;
mod room;
mod runtime;
mod signature;
mod size;
mod state;
mod subtree;
mod train;
mod weights;

pub use arena::Arena;
pub use binder::Binder;
pub use caches::CacheUsage;
pub use callbacks::Callback;
pub use compaction::{Compacted, Compaction};
pub use deadline::Deadline;
pub use executor::Executor;
pub use inspection::{Inspection, PlanStep, PlanValue, Tradeoff};
pub use loan::Loan;
#[doc(hidden)]
pub use matching::{LeftOver, Matched, Matcher, Role};
#[doc(hidden)]
pub use plimsoll_decode::Convention;
pub use plimsoll_exec::{Backend, CallContext, CallSite, CustomCall, KernelTime, PreparedCall};
pub use plimsoll_ir::Constants;
pub use plimsoll_optim as optim;
pub use plimsoll_sync::{Canceller, Owner, Refusal, Subnormals, Usage};
#[doc(hidden)]
pub use plimsoll_tensor::Kind;
pub use plimsoll_tensor::{
    Bool, C64, C128, DType, DYNAMIC, Element, Error, ErrorKind, Limits, Result, Tensor, TensorType,
    bf16, f16, files,
};
pub use program::{Program, ProgramSize};
pub use runtime::{Runtime, RuntimeBuilder};
#[doc(hidden)]
pub use signature::abridged;
pub use signature::{Key, Port, Signature};
#[doc(hidden)]
pub use size::parse_size;
pub use state::State;
pub use train::{Progress, Trainer, TrainerBuilder};
pub use weights::Weights;

/// The bytes of a mebibyte.
pub const MIB: usize = 1 << 20;

/// The code in the manual runs as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;
    #[doc = include_str!("../../../docs/library.md")]
    struct Library;
    #[doc = include_str!("../../../docs/memory.md")]
    struct Memory;
    #[doc = include_str!("../../../docs/serving.md")]
    struct Serving;
    #[doc = include_str!("../../../docs/training.md")]
    struct Training;
}
