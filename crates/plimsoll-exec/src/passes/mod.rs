//! Rewrites a graph's tasks into fewer and better ones, and prepares their kernels.

mod accumulate;
mod fuse;
mod loops;
mod prepare;
mod prune;
mod recipes;
mod recompute;
mod residuals;
mod scalarise;
mod schedule;
mod unroll;

pub(crate) use accumulate::accumulate;
pub(crate) use fuse::fuse;
pub(crate) use prepare::{Target, prepare};
pub(crate) use prune::{prune, prune_keeping_sums};
pub(crate) use recipes::find_recipes;
pub(crate) use recompute::recompute;
pub(crate) use residuals::recompute_residuals;
pub(crate) use scalarise::scalarise;
pub(crate) use schedule::schedule;
