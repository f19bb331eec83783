//! The kernels of the `fused` backend: fused loops, matrix products and scalar instructions.
//!
//! They address memory through strides, and one operand may be another's result, so they take raw
//! [`Span`]s. Each one checks its strides against its buffers' sizes when it is prepared, and what
//! is left to the caller is to pass those buffers. The order of every sum depends on shapes and
//! layouts alone, never on the number of threads.
#![allow(unsafe_code)]
#![allow(unsafe_op_in_unsafe_fn, reason = "each unsafe function states one contract for its body")]

mod context;
mod copy;
mod fused;
mod isa;
mod layout;
mod math;
mod product;
mod scalar;

pub use context::{RunContext, Span};
pub use fused::{Expr, Fused, Loop, Reduction, Sink};
pub use isa::Isa;
pub use layout::{Access, Layout, Strides};
pub use product::{Axis, Contraction, Packing, Product};
pub use scalar::ScalarOp;
