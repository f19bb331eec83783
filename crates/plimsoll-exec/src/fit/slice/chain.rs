//! Chains: ops that share an index, and so can run together a slice at a time.
//!
//! A chain grows from one op and one of its [cuts](super::cuts), through the large values that the
//! op reads and makes, to each neighbour that has a cut along the same index. It then takes in the
//! small ops that lie between its members, such as the maximum of each row in a softmax.

use std::collections::{BTreeMap, VecDeque};

use plimsoll_ir::{Node, NodeId, Op, RegionId, ValueId};
use plimsoll_tensor::Result;

use super::Search;
use super::cuts::Cut;
use super::flow::{Flow, Source, Use, gcd};

/// A member or a candidate, in a B-tree that may be half empty, a queue, and the lists of stages.
pub(super) const MEMBER_BYTES: usize = 5 * size_of::<(NodeId, Cut)>() / 2 + 192;

/// How far a chain grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
    /// Through values about as large as the first: the scores of one attention layer.
    Near,
    /// Through all but the smallest: a whole model along its batch.
    Far,
}

pub(super) struct Chain {
    pub(super) region: RegionId,
    /// In the program's order.
    pub(super) members: BTreeMap<NodeId, Cut>,
    /// Into how many equal parts every sliced axis can be cut. A slice is a whole number of them.
    pub(super) units: usize,
    /// A value with fewer elements counts as small.
    pub(super) floor: usize,
}

impl Chain {
    /// The member that makes the slices of `value` along `axis`, if one does.
    pub(super) fn supplier(&self, flow: &Flow<'_>, value: ValueId, axis: usize) -> Option<NodeId> {
        let Source { base, axis, .. } = flow.source(value, axis)?;
        let id = flow.module.producer_id(base)?;
        (self.members.get(&id)?.result == Some(axis)).then_some(id)
    }

    /// The members that hand slices to the member `id`.
    pub(super) fn suppliers<'a>(
        &'a self,
        flow: &'a Flow<'_>,
        id: NodeId,
    ) -> impl Iterator<Item = NodeId> {
        let sliced = self.members[&id].sliced(flow.module.node(id));
        sliced.filter_map(|(value, axis)| self.supplier(flow, value, axis))
    }

    /// Whether a use of a member's result needs only the slice at hand.
    pub(super) fn takes_slice(&self, flow: &Flow<'_>, Use { node, operand }: Use) -> bool {
        let supplier = || {
            let position = operand? as usize;
            let axis = self.members.get(&node)?.operand(position)?;
            self.supplier(flow, flow.module.node(node).operands()[position], axis)
        };
        supplier().is_some()
    }
}

pub(super) fn is_product(node: &Node) -> bool {
    matches!(node.op(), Op::DotGeneral(_) | Op::Convolution(_))
}

impl Search<'_, '_> {
    /// The chain of `seed` along `cut`, unless the seed cannot be sliced so.
    pub(super) fn grow(&mut self, seed: NodeId, cut: Cut, reach: Reach) -> Result<Option<Chain>> {
        let (flow, module) = (self.flow, self.flow.module);
        let node = module.node(seed);
        let elements = |value: ValueId| module.ty(value).elements();
        let values = cut.sliced(node).map(|(value, _)| value).chain(node.results().iter());
        let floor =
            values.map(elements).max().unwrap_or(0) / if reach == Reach::Near { 3 } else { 128 };
        let region = flow.home(seed).expect("what is stored is needed");
        let mut chain = Chain { region, members: BTreeMap::new(), units: 0, floor };
        let mut queue = VecDeque::new();
        if !self.admit(&mut chain, seed, cut)? {
            return Ok(None);
        }
        queue.push_back(seed);
        while let Some(id) = queue.pop_front() {
            let (node, cut) = (module.node(id), chain.members[&id].clone());
            let sources = cut.sliced(node).filter_map(|(value, axis)| flow.source(value, axis));
            for source in sources.filter(|source| elements(source.base) >= floor) {
                if let Some((producer, cut)) = self.producer(&chain, source)
                    && self.admit(&mut chain, producer, cut)?
                {
                    queue.push_back(producer);
                }
            }
            let Some(axis) = cut.result else { continue };
            let large = node.results().iter().filter(|&value| elements(value) >= floor);
            for &used in large.flat_map(|value| flow.uses(value)) {
                self.spend_fuel()?;
                if let Some(cut) = self.cut_of_user(&chain, used, axis)
                    && self.admit(&mut chain, used.node, cut)?
                {
                    queue.push_back(used.node);
                }
            }
        }
        self.bridge(&mut chain, reach)?;
        Ok(Some(chain))
    }

    fn is_free(&self, chain: &Chain, id: NodeId) -> bool {
        self.flow.home(id) == Some(chain.region)
            && !self.is_claimed[id.index()]
            && !chain.members.contains_key(&id)
    }

    /// The op that could make `source` a slice at a time, with the cut for that.
    fn producer(&self, chain: &Chain, source: Source) -> Option<(NodeId, Cut)> {
        let id = self.flow.module.producer_id(source.base).filter(|&id| self.is_free(chain, id))?;
        Some((id, self.flow.cuts(id).find(|cut| cut.result == Some(source.axis))?))
    }

    /// The cut by which a user could take its operand's base in slices along `axis`.
    fn cut_of_user(&self, chain: &Chain, used: Use, axis: usize) -> Option<Cut> {
        let position = used.operand.filter(|_| self.is_free(chain, used.node))? as usize;
        let operand = self.flow.module.node(used.node).operands()[position];
        self.flow.cuts(used.node).find(|cut| {
            let source = cut.operand(position).and_then(|own| self.flow.source(operand, own));
            source.is_some_and(|source| source.axis == axis)
        })
    }

    /// Adds a member, unless its sizes do not go with the others', or it is better left outside.
    fn admit(&mut self, chain: &mut Chain, id: NodeId, cut: Cut) -> Result<bool> {
        self.spend_fuel()?;
        let (flow, module) = (self.flow, self.flow.module);
        let node = module.node(id);
        let results = node.results().iter().filter(|&value| flow.is_used(value));
        let own = results.filter_map(|value| Some(module.ty(value).shape()[cut.result?]));
        let operands = cut.sliced(node).map(|(value, axis)| flow.units(value, axis));
        let units = own.chain(operands).fold(chain.units, gcd);
        if cut.result.is_none() {
            // A sum is held all through the loop. If it is larger than its terms, it can wait.
            let terms = cut.sliced(node).map(|(value, _)| module.ty(value).bytes());
            let passing =
                if is_product(node) { module.ty(node.results().at(0)).bytes() / 4 } else { 0 };
            if self.stored[id.index()].bytes + passing > terms.fold(0, usize::saturating_add) {
                return Ok(false);
            }
        }
        if units > 1 {
            self.budget.charge(MEMBER_BYTES)?;
            chain.members.insert(id, cut);
            chain.units = units;
        }
        Ok(units > 1)
    }

    /// Takes in the ops on small values that lead from some members to others. Left outside, they
    /// would need the first members finished before the others could start.
    fn bridge(&mut self, chain: &mut Chain, reach: Reach) -> Result<()> {
        let (flow, module) = (self.flow, self.flow.module);
        let sources = |id: NodeId, cut: &Cut| -> Vec<Source> {
            cut.sliced(module.node(id))
                .filter_map(|(value, axis)| flow.source(value, axis))
                .collect()
        };
        let (most, first) =
            (4 * chain.members.len() + 32, *chain.members.keys().next().expect("it has a seed"));
        let mut queue: VecDeque<_> = chain.members.keys().copied().collect();
        let mut found = BTreeMap::<NodeId, Cut>::new();
        while let Some(id) = queue.pop_front().filter(|_| found.len() < most) {
            for source in sources(id, chain.members.get(&id).unwrap_or_else(|| &found[&id])) {
                self.spend_fuel()?;
                if let Some((producer, cut)) = self.producer(chain, source)
                    && producer > first
                    && (reach == Reach::Far || !is_product(module.node(producer)))
                    && !found.contains_key(&producer)
                {
                    self.budget.charge(MEMBER_BYTES)?;
                    found.insert(producer, cut);
                    queue.push_back(producer);
                }
            }
        }
        for (id, cut) in found {
            let is_fed = |(value, axis)| chain.supplier(flow, value, axis).is_some();
            if cut.sliced(module.node(id)).any(is_fed) {
                self.admit(chain, id, cut)?;
            }
        }
        Ok(())
    }
}
