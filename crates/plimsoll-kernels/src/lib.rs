//! One op over borrowed slices and scratch. No kernel allocates, and none knows of modules: a
//! region reaches it as a callback.
//!
//! This crate is a part of plimsoll, and offers no API to users.

mod general;
mod tuned;

pub use general::{Host, Kernel, Scalar};
pub use tuned::{
    Access, Axis, Contraction, Expr, Fused, Isa, Layout, Loop, Packing, Product, Reduction,
    RunContext, ScalarOp, Sink, Span, Strides,
};
