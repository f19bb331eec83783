//! Plans a program into one arena, and runs it without allocating.
//!
//! ```text
//! Module ─Draft::new─▶ Draft ─finish─▶ Plan ─Executor::bind─▶ Executor ─run─▶ results
//! ```
//!
//! A [`Draft`] knows every byte that will be held, and holds none of them yet. A [`Plan`] adds the
//! constants in the layouts that its kernels want; it is immutable, shared between threads, and
//! does not keep its module. An [`Executor`] owns or borrows one set of arguments and results.
//!
//! ```
//! use plimsoll_exec::{Bindings, Draft, Executor, PlanOptions, Pool, Storage};
//! use plimsoll_tensor::{BlobStore, Ledger, Limits};
//!
//! let text = "func.func @main(%x: tensor<3xui8>) -> tensor<3xui8> {
//!     %y = stablehlo.add %x, %x : tensor<3xui8>
//!     return %y : tensor<3xui8>
//! }";
//! let store = BlobStore::new(Ledger::new(1 << 20));
//! let decoder = plimsoll_decode::Decoder::new(&store, &Limits::default());
//! let module = decoder.decode("twice.mlir", text.as_bytes())?;
//!
//! let plan = Draft::new(&module, &PlanOptions::default())?.finish(&store)?;
//! let bindings = Bindings::default().argument(0, Storage::Shared(&[1, 2, 3]));
//! let mut executor = Executor::bind(plan, bindings, &Pool::new(1)?, store.ledger())?;
//! executor.run()?;
//! assert_eq!(executor.result(0), [2, 4, 6]);
//! # Ok::<(), plimsoll_tensor::Error>(())
//! ```
//!
//! MXNet's executor leaked because it was built first and then built again for the partitioned
//! graph, with the first left to nobody. Here the [`Backend`] is resolved before anything is built,
//! an executor is a value with one owner, and [`Executor::rebind`] replaces it in place.
//!
//! To read the planner, start at `stages.rs`, which calls its stages in order, and at `graph/mod.rs`.
//!
//! This crate knows no input format and no cache. What these pages do not show is for plimsoll's
//! own crates, and may change in any release.

mod arena;
mod budget;
mod code;
mod custom;
mod draft;
mod evaluate;
mod executor;
#[cfg(test)]
mod file_tests;
mod finish;
mod fit;
mod graph;
mod lent;
mod loan;
mod lower;
mod memory;
mod options;
mod passes;
mod plan;
mod profile;
mod report;
mod request;
mod stages;
mod storage;
mod summary;
#[cfg(test)]
mod traffic_tests;
mod verify;

pub use arena::Arena;
pub use custom::{CallContext, CallSite, CustomCall, CustomCalls, PreparedCall};
pub use draft::Draft;
pub use evaluate::evaluate;
#[doc(hidden)]
pub use evaluate::evaluate_with;
pub use executor::Executor;
pub use loan::Loan;
pub use options::{Backend, PlanOptions};
#[doc(hidden)]
pub use options::{Method, Squeeze};
pub use plan::Plan;
#[doc(hidden)]
pub use plimsoll_kernels::Isa;
pub use plimsoll_sync::{Canceller, Pool, Subnormals};
pub use profile::KernelTime;
#[doc(hidden)]
pub use report::{Part, Report, Value};
pub use request::Request;
pub use storage::{Bindings, Storage};
pub use summary::Summary;
