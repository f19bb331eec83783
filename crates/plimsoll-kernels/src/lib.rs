//! Kernels: one op, or one fused loop, over borrowed memory. No kernel allocates, and none knows of
//! modules: a region reaches it as a callback.
//!
//! This crate is a part of plimsoll, and offers no API to users. It has four ways in:
//!
//! | Type | Runs | On | Used by |
//! |---|---|---|---|
//! | [`Kernel`] | any one op, on any element type | dense slices, many threads | both backends, and constant folding |
//! | [`Fused`] | a [`Loop`] of elementwise ops and reductions | strided [`Span`]s, many threads | the fused backend |
//! | [`Product`] | a [`Contraction`] of floats | strided spans, many threads | the fused backend |
//! | [`ScalarOp`] | one op on one element | spans | the fused backend |
//!
//! The modules are arranged by family of ops. `reference`, behind the feature of that name, has a
//! second, slow implementation of every op, which shares no code with the rest and is for tests.
//!
//! Three rules hold for every kernel:
//!
//! - **The order of a sum depends on shapes and layouts alone,** never on the number of threads,
//!   and a long sum is taken in a wider type or in blocks, so that its error does not grow with it.
//! - **It polls by work done,** about once a millisecond, so that a run can be stopped.
//! - **It follows the thread's treatment of subnormal numbers.** The `flush` module says how.

mod accumulator;
mod bytes;
mod convert;
mod dense;
mod elementwise;
mod fft;
mod flush;
mod indexing;
mod isa;
mod kernel;
mod linalg;
mod loops;
mod math;
mod movement;
mod number;
mod product;
mod random;
mod reduce;
#[cfg(feature = "reference")]
pub mod reference;
mod regroup;
mod sort;
mod storage_only;
mod strided;

pub use bytes::Scalar;
pub use dense::Host;
pub use elementwise::{ScalarFunction, ScalarOp};
pub use isa::Isa;
pub use kernel::Kernel;
pub use loops::{Expr, Fused, Loop, Reduction, Sink};
pub use product::{Axis, Contraction, Packing, Product, Recipe};
pub use strided::{Access, Layout, RunContext, Span, Strides};
