//! Which nodes the requested results depend on, and what their users want of them.
//!
//! Compaction has removed what no result needs, but a caller may discard some results, and may
//! plan a module that was never compacted.

use std::collections::HashMap;

use plimsoll_ir::{Module, NodeId, Op, ValueId};
use plimsoll_tensor::{Allowance, Dims};

use crate::Request;

pub(crate) struct Needed {
    nodes: Vec<bool>,
    /// By value.
    uses: Vec<u32>,
    /// For a value that is only transposed, the permutation.
    transpositions: HashMap<ValueId, Dims>,
}

impl Needed {
    /// The most that [`new`](Self::new) takes.
    pub(crate) fn bytes(module: &Module) -> usize {
        let transposition = |(_, node): (_, &plimsoll_ir::Node)| match node.op() {
            Op::Transpose(axes) => {
                Allowance::hashed::<(ValueId, Dims)>() + 2 * size_of_val(&**axes)
            }
            _ => 0,
        };
        let flags = module.value_count() * size_of::<u32>() + module.nodes().len();
        flags + module.effects_bytes() + module.nodes().map(transposition).sum::<usize>()
    }

    pub(crate) fn new(module: &Module, requests: &[Request]) -> Self {
        let mut uses = vec![0_u32; module.value_count()];
        let mut count = |value: &ValueId| uses[value.index()] += 1;
        let results = module.main().results().iter().zip(requests);
        results
            .filter(|(_, request)| **request != Request::Discard)
            .for_each(|(value, _)| count(value));
        for (_, function) in module.functions().filter(|(id, _)| *id != module.entry()) {
            module.region(function.body()).results().iter().for_each(&mut count);
        }

        let mut nodes = vec![false; module.nodes().len()];
        module.effects().nodes().iter().for_each(|id| nodes[id.index()] = true);
        // Backwards, so that all the users of a value are seen before the node that makes it.
        for (id, node) in module.nodes().rev() {
            nodes[id.index()] |= node.results().iter().any(|value| uses[value.index()] > 0);
            if nodes[id.index()] {
                let yielded =
                    node.regions().iter().flat_map(|&region| module.region(region).results());
                node.operands().iter().chain(yielded).for_each(|value| uses[value.index()] += 1);
            }
        }

        let transposed =
            module.nodes().filter_map(|(id, node)| match (node.op(), node.operands()) {
                (Op::Transpose(permutation), &[value])
                    if nodes[id.index()] && uses[value.index()] == 1 =>
                {
                    Some((value, permutation.clone()))
                }
                _ => None,
            });
        Self { transpositions: transposed.collect(), nodes, uses }
    }

    pub(crate) fn node(&self, id: NodeId) -> bool {
        self.nodes[id.index()]
    }

    pub(crate) fn value(&self, value: ValueId) -> bool {
        self.uses[value.index()] > 0
    }

    /// The nesting of `value`'s axes that makes its only user free, if there is one.
    pub(crate) fn order(&self, value: ValueId) -> Option<&Dims> {
        self.transpositions.get(&value)
    }
}
