//! Copies a module, with each stage of each chosen chain as a [loop](super::loops).

use std::collections::HashMap;

use get_size2::GetSize;
use plimsoll_ir::op::{Gather, Literal};
use plimsoll_ir::{Builder, Location, Node, NodeId, Op, RegionId, ValueId};
use plimsoll_tensor::{Allowance, BlobStore, Dims, Limits, Owner, Result, TensorType};

use super::flow::Flow;
use super::stages::Stage;
use super::{Choice, Sliced};
use crate::budget::Budget;
use crate::lower::{SliceLoops, relaxed};

/// For each operand and result of the op that is being copied, or carry of the loop being written.
pub(super) const OPERAND_BYTES: usize = 256;

pub(super) struct Rewriter<'a, 'w> {
    pub(super) flow: &'a Flow<'a>,
    pub(super) new: Builder,
    pub(super) budget: &'a mut Budget<'w>,
    /// What each old value has become, whole. A view has nothing until it is first asked for.
    values: Vec<Option<ValueId>>,
    is_claimed: &'a [bool],
    /// By the member whose place each takes.
    stages: HashMap<NodeId, (&'a Choice, &'a Stage)>,
    earlier_loops: &'a SliceLoops,
    loops: Vec<(RegionId, usize)>,
    loops_allowance: Allowance,
    /// For each old region that is being copied, the depth of its copy. The loops that slicing adds
    /// make that deeper.
    depths: Vec<usize>,
    /// How many regions are open in the new module.
    pub(super) open: usize,
    /// While an elementwise loop is copied for one slice: its large shape, and that of the slice.
    pub(super) reshaping: Option<[Dims; 2]>,
}

pub(super) fn rewrite(
    flow: &Flow<'_>,
    chosen: &[Choice],
    is_claimed: &[bool],
    earlier_loops: &SliceLoops,
    limits: &Limits,
    budget: &mut Budget<'_>,
) -> Result<Sliced> {
    let old = flow.module;
    let stages = || {
        chosen
            .iter()
            .flat_map(|choice| choice.stages.iter().map(move |stage| (stage.last, (choice, stage))))
    };
    let ports =
        old.arguments().chain(old.results()).map(|(port, _)| OPERAND_BYTES + port.name.len());
    budget.charge(old.value_count() * size_of::<Option<ValueId>>() + ports.sum::<usize>())?;
    budget.charge(stages().count() * Allowance::hashed::<(NodeId, [usize; 2])>())?;
    let mut rewriter = Rewriter {
        flow,
        // It makes no constant but those that repeat one element, and so stores nothing.
        new: Builder::new(&BlobStore::new(old.ledger().clone()), &relaxed(limits))?,
        budget,
        values: vec![None; old.value_count()],
        is_claimed,
        stages: stages().collect(),
        earlier_loops,
        loops: Vec::new(),
        loops_allowance: Allowance::new(old.ledger(), Owner::Plans),
        depths: Vec::new(),
        open: 0,
        reshaping: None,
    };
    let body = rewriter.region(old.function(old.entry()).body())?;
    let Rewriter { mut new, loops, loops_allowance, .. } = rewriter;
    let main = new.declare_function("main")?;
    new.define_function(main, body)?;
    let arguments = old.arguments().map(|(port, _)| port.clone()).collect();
    let module =
        new.finish(main, arguments, old.results().map(|(port, _)| port.clone()).collect())?;
    Ok(Sliced { module, loops, _allowance: loops_allowance })
}

impl Rewriter<'_, '_> {
    fn region(&mut self, id: RegionId) -> Result<RegionId> {
        let (flow, old) = (self.flow, self.flow.module);
        let region = old.region(id);
        let room = (region.parameters().len() + region.results().len()) * OPERAND_BYTES;
        self.budget.charge(room)?;
        let types: Vec<_> =
            region.parameters().iter().map(|it| self.reshaped(old.ty(it))).collect();
        let parameters = self.new.begin_region(&types)?;
        self.define(region.parameters().iter(), parameters.iter());
        self.depths.push(self.open);
        self.open += 1;
        for &node in region.nodes().iter().filter(|&&node| flow.needed.node(node)) {
            self.budget.poll()?;
            if let Some(&(choice, stage)) = self.stages.get(&node) {
                self.stage(choice, stage)?;
                stage.put_off.iter().try_for_each(|&later| self.copy(old.node(later)))?;
            } else if !self.is_claimed[node.index()] {
                self.copy(old.node(node))?;
            }
        }
        let mut results = Vec::with_capacity(region.results().len());
        for &result in region.results() {
            // Only a result that the caller discards can have no value.
            results.push(match self.values[flow.base(result).index()] {
                Some(_) if self.is_needed(result) => self.whole(result)?,
                _ => self.zeros(old.ty(result).clone())?,
            });
        }
        self.depths.pop();
        self.open -= 1;
        let copy = self.new.end_region(&results)?;
        if let Ok(at) = self.earlier_loops.binary_search_by_key(&id, |&(body, _)| body) {
            self.note_loop(copy, self.earlier_loops[at].1)?;
        }
        self.budget.allowance.refund(room);
        Ok(copy)
    }

    fn is_needed(&self, value: ValueId) -> bool {
        self.flow.module.producer_id(value).is_none_or(|id| self.flow.needed.node(id))
    }

    pub(super) fn note_loop(&mut self, body: RegionId, slices: usize) -> Result<()> {
        self.loops_allowance.make_room(&mut self.loops, 1)?;
        self.loops.push((body, slices));
        Ok(())
    }

    pub(super) fn define(
        &mut self,
        old: impl Iterator<Item = ValueId>,
        new: impl IntoIterator<Item = ValueId>,
    ) {
        old.zip(new).for_each(|(old, new)| self.values[old.index()] = Some(new));
    }

    fn copy(&mut self, node: &Node) -> Result<()> {
        if node.results().iter().next().is_some_and(|value| self.flow.view(value).is_some()) {
            // Its region may have been copied before, for another loop.
            node.results().iter().for_each(|value| self.values[value.index()] = None);
            return Ok(());
        }
        let room =
            (node.operands().len() + node.results().len() + node.regions().len()) * OPERAND_BYTES;
        let room = room + 2 * node.op().get_heap_size();
        self.budget.charge(room)?;
        let operands =
            node.operands().iter().map(|&it| self.whole(it)).collect::<Result<Vec<_>>>()?;
        let results = self.push_like(node, self.own_op(node)?, &operands)?;
        self.define(node.results().iter(), results.iter());
        self.budget.allowance.refund(room);
        Ok(())
    }

    /// Adds `op`, with the place and with copies of the regions of `node`.
    pub(super) fn push_like(
        &mut self,
        node: &Node,
        op: Op,
        operands: &[ValueId],
    ) -> Result<plimsoll_ir::Values> {
        let regions =
            node.regions().iter().map(|&region| self.region(region)).collect::<Result<Vec<_>>>()?;
        self.locate(node)?;
        self.new.push(op, operands, &regions)
    }

    /// Gives what is added next the place of `node` in the program.
    pub(super) fn locate(&mut self, node: &Node) -> Result<()> {
        let Location { line, origin } = node.location();
        let origin = origin.map(|it| self.new.origin(self.flow.module.origin(it))).transpose()?;
        self.new.set_location(Location { line, origin });
        Ok(())
    }

    /// The new value for all of `value`. A view is made now, in the copy of the region that had it.
    pub(super) fn whole(&mut self, value: ValueId) -> Result<ValueId> {
        if let Some(known) = self.values[value.index()] {
            return Ok(known);
        }
        let (node, operand) = self.flow.view(value).expect("all but views come before their uses");
        let mut view = self.whole(operand)?;
        if *node.op() != Op::Barrier {
            self.locate(node)?;
            let depth = self.depths[self.flow.depth(value)];
            view = self.new.push_at(depth, self.own_op(node)?, &[view], &[])?.at(0);
        }
        self.values[value.index()] = Some(view);
        Ok(view)
    }

    fn reshaped(&self, ty: &TensorType) -> TensorType {
        match &self.reshaping {
            Some([large, slice]) if ty.shape() == &large[..] => ty.with_shape(slice),
            _ => ty.clone(),
        }
    }

    /// The op of `node`, for the shapes that its region has now.
    fn own_op(&self, node: &Node) -> Result<Op> {
        let ty = node.results().iter().next().map(|value| self.flow.module.ty(value));
        match (&self.reshaping, ty) {
            (Some([large, slice]), Some(ty)) if ty.shape() == &large[..] => {
                resized(node.op(), slice)
            }
            _ => Ok(node.op().clone()),
        }
    }

    pub(super) fn zeros(&mut self, ty: TensorType) -> Result<ValueId> {
        let width = ty.dtype().width();
        self.new.constant(Literal::splat(ty, &[0; 16][..width])?)
    }
}

/// `op`, for operands that give it a result of `shape`, which differs from its own along a cut.
pub(super) fn resized(op: &Op, shape: &[usize]) -> Result<Op> {
    let mut op = op.clone();
    match &mut op {
        Op::Broadcast { shape: own, .. } => *own = shape.into(),
        Op::Reshape(own) | Op::DynamicSlice(own) => *own = shape.into(),
        Op::Iota { ty, .. } => **ty = ty.with_shape(shape),
        Op::Constant(literal) => {
            **literal = Literal::splat(literal.ty().with_shape(shape), literal.element(0))?;
        }
        Op::Slice(axes) => {
            // An axis that is cut is taken whole, from 0 and in steps of 1.
            let is_cut = |(axis, size): &(&mut plimsoll_ir::op::SliceAxis, &usize)| {
                (axis.limit - axis.start).div_ceil(axis.stride) != **size
            };
            axes.iter_mut().zip(shape).filter(is_cut).for_each(|(axis, &size)| axis.limit = size);
        }
        Op::Gather(gather) => {
            let Gather { map, slice_sizes } = &mut **gather;
            let within = plimsoll_ir::op::free_axes(
                slice_sizes.len(),
                &[&map.collapsed_axes, &map.operand_batch_axes],
            );
            within
                .into_iter()
                .zip(&map.window_axes)
                .for_each(|(axis, &at)| slice_sizes[axis] = shape[at]);
        }
        _ => {}
    }
    Ok(op)
}
