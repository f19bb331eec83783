//! Rewrites a graph's tasks into fewer and better ones, and prepares their kernels.

mod fuse;
mod prepare;
mod prune;
mod schedule;

use plimsoll_kernels::Isa;
use plimsoll_tensor::Result;

use crate::graph::Graph;

pub(crate) fn optimise(graph: &mut Graph, isa: Isa, threads: usize) -> Result<()> {
    fuse::fuse(graph);
    prune::prune(graph);
    schedule::schedule(graph);
    prepare::prepare(graph, isa, threads)
}
