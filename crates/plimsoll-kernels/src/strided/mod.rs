//! What the kernels of the fused backend share: raw buffers, strided layouts, copies and threads.
//!
//! These kernels address memory through strides, and a result may take an operand's place, so they
//! take raw [`Span`]s and not slices. Their safety has two halves. When one is prepared it checks
//! types, bounds and overlap against the sizes of its buffers, and refuses what fails. What is left
//! for the caller of its `unsafe fn run` is to pass buffers of those sizes.
#![allow(unsafe_code)]
#![allow(unsafe_op_in_unsafe_fn, reason = "a function's Safety section covers its whole body")]

pub(crate) mod copy;
mod layout;
pub(crate) mod shuffle;
mod span;
pub(crate) mod threads;
#[cfg(target_arch = "x86_64")]
mod transpose;

pub(crate) use layout::sort_by_stride;
pub use layout::{Access, Layout, Strides};
pub use span::Span;
pub use threads::RunContext;
