//! Who uses each value of a module, with views left out.
//!
//! A view, such as a transpose or a broadcast, costs nothing and can be made wherever it is wanted.
//! So here it is no op at all: whoever reads it is a user of the value beneath, its *base*.

use plimsoll_ir::{Effects, Module, Node, NodeId, Op, RegionId, ValueId};
use plimsoll_tensor::{DType, Result};
use smallvec::SmallVec;

use super::cuts::{Cut, cuts, largest_shape};
use crate::Request;
use crate::budget::Budget;
use crate::graph::cost::{LANES, op_cycles};
use crate::lower::Needed;

/// A view on top of this many others counts as an op, so that following them takes a bounded time.
const MOST_VIEWS: u8 = 8;
/// The longest chain of ops in a formula.
const DEEPEST_FORMULA: u8 = 4;

pub(super) struct Flow<'a> {
    pub(super) module: &'a Module,
    pub(super) needed: Needed,
    pub(super) effects: Effects,
    /// By value.
    values: Vec<Facts>,
    /// By node: the region that it is in, if it is needed.
    homes: Vec<Option<RegionId>>,
}

#[derive(Clone, Default)]
struct Facts {
    /// If it is a view, its base, and how many views lead from there.
    view_of: Option<(ValueId, u8)>,
    /// If it is [a formula](Flow::is_formula), the length of its longest chain of ops.
    formula: Option<u8>,
    /// How many regions are around the one that defines it.
    depth: u32,
    /// Whether that region returns it.
    is_returned: bool,
    uses: SmallVec<[Use; 2]>,
}

/// A node that reads a value, and is in the same region.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub(super) node: NodeId,
    /// `None` if the value is read inside one of the node's regions.
    pub(super) operand: Option<u32>,
}

/// The axis of a base that an axis of a view runs along.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) base: ValueId,
    pub(super) axis: usize,
}

impl<'a> Flow<'a> {
    /// `None` if the module has calls. Compaction inlines them.
    pub(super) fn new(
        module: &'a Module,
        requests: &[Request],
        budget: &mut Budget<'_>,
    ) -> Result<Option<Self>> {
        if module.nodes().any(|(_, node)| matches!(node.op(), Op::Call { .. })) {
            return Ok(None);
        }
        let uses: usize = module.nodes().map(|(_, node)| node.operands().len()).sum();
        budget.charge(Needed::bytes(module) + module.effects_bytes())?;
        budget.charge(module.value_count() * size_of::<Facts>() + 2 * uses * size_of::<Use>())?;
        budget.charge(module.nodes().len() * size_of::<Option<RegionId>>())?;
        let mut flow = Self {
            module,
            needed: Needed::new(module, requests),
            effects: module.effects(),
            values: vec![Facts::default(); module.value_count()],
            homes: vec![None; module.nodes().len()],
        };
        flow.visit(module.function(module.entry()).body(), &mut Vec::new(), budget)?;
        for (&value, _) in
            module.main().results().iter().zip(requests).filter(|(_, it)| **it != Request::Discard)
        {
            flow.note_return(value, &[], budget)?;
        }
        Ok(Some(flow))
    }

    /// `around` has the nodes that hold this region, the outermost first.
    fn visit(
        &mut self,
        id: RegionId,
        around: &mut Vec<NodeId>,
        budget: &mut Budget<'_>,
    ) -> Result<()> {
        let (module, depth) = (self.module, around.len() as u32);
        let region = module.region(id);
        region.parameters().iter().for_each(|value| self.values[value.index()].depth = depth);
        for &node_id in region.nodes() {
            budget.poll()?;
            let node = module.node(node_id);
            if !self.needed.node(node_id) {
                continue;
            }
            self.homes[node_id.index()] = Some(id);
            node.results().iter().for_each(|value| self.values[value.index()].depth = depth);
            if self.note_view(node) {
                continue;
            }
            self.note_formula(node);
            for (position, &operand) in node.operands().iter().enumerate() {
                let base = self.base(operand);
                let facts = &mut self.values[base.index()];
                facts.uses.push(match around.get(facts.depth as usize) {
                    Some(&holder) => Use { node: holder, operand: None },
                    None => Use { node: node_id, operand: Some(position as u32) },
                });
            }
            around.push(node_id);
            for &inner in node.regions() {
                self.visit(inner, around, budget)?;
                let mut results = module.region(inner).results().iter();
                results.try_for_each(|&value| self.note_return(value, around, budget))?;
            }
            around.pop();
        }
        Ok(())
    }

    fn note_return(
        &mut self,
        value: ValueId,
        around: &[NodeId],
        budget: &mut Budget<'_>,
    ) -> Result<()> {
        let base = self.base(value);
        let facts = &mut self.values[base.index()];
        budget.charge(2 * size_of::<Use>())?;
        match around.get(facts.depth as usize) {
            Some(&holder) => facts.uses.push(Use { node: holder, operand: None }),
            None => facts.is_returned = true,
        }
        Ok(())
    }

    /// Says whether `node` counts as a view, and if so records the bases of its results.
    fn note_view(&mut self, node: &Node) -> bool {
        use Op::{Barrier, Broadcast, Reshape, Reverse, Slice, Transpose};
        let beneath = |values: &[Facts], it: ValueId| values[it.index()].view_of.unwrap_or((it, 0));
        let is_view = matches!(
            node.op(),
            Barrier | Broadcast { .. } | Reshape(_) | Reverse(_) | Slice(_) | Transpose(_)
        ) && node
            .operands()
            .iter()
            .all(|&operand| beneath(&self.values, operand).1 < MOST_VIEWS);
        for (&operand, result) in
            node.operands().iter().zip(node.results().iter()).filter(|_| is_view)
        {
            let (base, views) = beneath(&self.values, operand);
            self.values[result.index()].view_of = Some((base, views + 1));
        }
        is_view
    }

    fn note_formula(&mut self, node: &Node) {
        let depth = match node.op() {
            Op::Iota { .. } => Some(0),
            Op::Constant(literal) => literal.blob().is_none().then_some(0),
            Op::Elementwise(op) if op_cycles(*op, DType::I32) <= 1.0 / LANES => {
                let mut operands =
                    node.operands().iter().map(|&it| self.values[self.base(it).index()].formula);
                operands.try_fold(0, |deepest: u8, depth| Some(deepest.max(depth? + 1)))
            }
            _ => return,
        };
        self.values[node.results().at(0).index()].formula =
            depth.filter(|&it| it <= DEEPEST_FORMULA);
    }

    /// Whether a few quick ops make `value` from its indices alone, as they do a causal mask. Any
    /// slice of it can be made wherever it is wanted, and so it is never a member of a chain.
    pub(super) fn is_formula(&self, value: ValueId) -> bool {
        self.values[value.index()].formula.is_some()
    }

    pub(super) fn base(&self, value: ValueId) -> ValueId {
        self.values[value.index()].view_of.map_or(value, |(base, _)| base)
    }

    /// If `value` is a view, the node that makes it, and the operand that it is made from.
    pub(super) fn view(&self, value: ValueId) -> Option<(&'a Node, ValueId)> {
        self.values[value.index()].view_of?;
        let node = self.module.producer(value)?;
        Some((node, node.operands()[node.results().position(value)?]))
    }

    /// How many regions are around the one that defines `value`.
    pub(super) fn depth(&self, value: ValueId) -> usize {
        self.values[value.index()].depth as usize
    }

    pub(super) fn home(&self, node: NodeId) -> Option<RegionId> {
        self.homes[node.index()]
    }

    pub(super) fn uses(&self, base: ValueId) -> &[Use] {
        &self.values[base.index()].uses
    }

    pub(super) fn is_returned(&self, base: ValueId) -> bool {
        self.values[base.index()].is_returned
    }

    pub(super) fn is_used(&self, base: ValueId) -> bool {
        self.is_returned(base) || !self.uses(base).is_empty()
    }

    /// The cuts of a node. A loop has none if one of its small carries is wanted afterwards.
    pub(super) fn cuts(&self, id: NodeId) -> impl Iterator<Item = Cut> + use<> {
        let node = self.module.node(id);
        let mut cuts = cuts(self.module, node);
        cuts.retain(|_| !self.is_formula(node.results().at(0)));
        if *node.op() == Op::While {
            let shape = largest_shape(self.module, node);
            let is_kept = |value| self.module.ty(value).shape() == shape || !self.is_used(value);
            let is_whole = node.results().iter().all(is_kept) && !self.effects.contains(id);
            cuts.retain(|_| is_whole);
        }
        cuts.into_iter()
    }

    /// For the view `value`, the axis of its operand that `axis` runs along: `Some(None)` if it only
    /// repeats the operand, and `None` if it cannot be made a slice at a time.
    pub(super) fn axis_beneath(&self, value: ValueId, axis: usize) -> Option<Option<usize>> {
        let (node, _) = self.view(value)?;
        if *node.op() == Op::Barrier {
            return Some(Some(axis));
        }
        let cut = cuts(self.module, node).into_iter().find(|cut| cut.result == Some(axis))?;
        Some(cut.operand(0))
    }

    /// `None` if a slice of `value` along `axis` needs the whole of its base.
    pub(super) fn source(&self, mut value: ValueId, mut axis: usize) -> Option<Source> {
        while let Some((_, operand)) = self.view(value) {
            (axis, value) = (self.axis_beneath(value, axis)??, operand);
        }
        Some(Source { base: value, axis })
    }

    /// Into how many equal parts `axis` can be cut, in `value` and in the views beneath it.
    pub(super) fn units(&self, value: ValueId, axis: usize) -> usize {
        let own = self.module.ty(value).shape()[axis];
        match (self.view(value), self.axis_beneath(value, axis)) {
            (Some((_, operand)), Some(Some(beneath))) => gcd(own, self.units(operand, beneath)),
            _ => own,
        }
    }
}

pub(super) fn gcd(mut one: usize, mut other: usize) -> usize {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}
