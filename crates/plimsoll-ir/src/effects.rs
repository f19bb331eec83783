//! Which nodes must run even if nothing reads their results.
//!
//! [`Op::has_side_effect`] says it of one op. Here it spreads outwards: a loop, a branch or a call
//! has an effect if anything inside it does. Every pass that removes dead code asks here, so they
//! cannot disagree about what is dead.

use crate::{Module, NodeId, Op};

/// The nodes of one module that have a side effect, or that contain or call one that has.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// In order. Most programs have none, and then nothing is allocated.
    nodes: Vec<NodeId>,
}

impl Effects {
    /// Whether `node` must run even if nothing reads its results.
    pub fn contains(&self, node: NodeId) -> bool {
        self.nodes.binary_search(&node).is_ok()
    }

    /// All such nodes, in order.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }
}

impl Module {
    /// The most that [`effects`](Self::effects) takes while it works.
    #[doc(hidden)]
    pub fn effects_bytes(&self) -> usize {
        let has_any = self.nodes.iter().any(|node| node.op.has_side_effect());
        // Five tables by node, of 41 bytes in all if the three that grow are half empty. And for
        // each region a vector, with its first allocation.
        if has_any { 41 * self.nodes.len() + 48 * self.regions.len() } else { 0 }
    }

    /// Finds the nodes that have an effect, in time proportional to the module's size.
    #[doc(hidden)]
    pub fn effects(&self) -> Effects {
        let direct = self.nodes().filter(|(_, node)| node.op().has_side_effect());
        let mut pending: Vec<_> = direct.map(|(id, _)| id).collect();
        if pending.is_empty() {
            return Effects::default();
        }
        // A call may come before its callee, so no one order of the nodes would do. Instead each
        // effect climbs from its node to the region around it, and on to whatever runs that region.
        let mut enclosing = vec![None; self.nodes.len()];
        for (index, region) in self.regions.iter().enumerate() {
            region.nodes.iter().for_each(|node| enclosing[node.index()] = Some(index));
        }
        let mut runners = vec![Vec::new(); self.regions.len()];
        for (id, node) in self.nodes() {
            node.regions().iter().for_each(|region| runners[region.index()].push(id));
            if let Op::Call { callee, .. } = node.op() {
                runners[self.function(*callee).body().index()].push(id);
            }
        }
        let mut has_effect = vec![false; self.nodes.len()];
        while let Some(node) = pending.pop() {
            has_effect[node.index()] = true;
            if let Some(region) = enclosing[node.index()] {
                // This empties the list, so each region is climbed from once, even in a recursion.
                pending.append(&mut runners[region]);
            }
        }
        let nodes = self.nodes().map(|(id, _)| id).filter(|id| has_effect[id.index()]);
        Effects { nodes: nodes.collect() }
    }
}
