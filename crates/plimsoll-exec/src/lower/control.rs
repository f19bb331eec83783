//! Loops and branches, as nested blocks that end in copies.

use std::collections::HashSet;

use get_size2::GetSize;
use plimsoll_ir::Node;
use plimsoll_tensor::{Result, TensorType};

use super::{Lowering, Views};
use crate::graph::{Block, BlockId, Dense, Graph, View, Work};

/// A loop whose regions are being lowered.
pub(super) struct OpenLoop {
    /// The block that it will be added to, when they are done.
    pub(super) outside: BlockId,
    /// Buffers are numbered as they are made. Those before this one do not change while it runs.
    pub(super) first_buffer: usize,
    /// Whether slicing made it.
    pub(super) is_over_slices: bool,
}

impl Lowering<'_, '_> {
    /// Each value that the body changes gets a buffer of its own, its carry:
    ///
    /// ```text
    /// copy %initial -> %carry
    /// while { …; yield %goes_on } do {
    ///   …                            // reads %carry, and writes %next
    ///   copy %next -> %carry
    ///   yield %carry
    /// }
    /// ```
    ///
    /// That is right whatever the body does. [Coalescing](crate::memory) later gives `%next` the
    /// address of `%carry` if it can, and then the carry is updated in place.
    pub(super) fn while_loop(&mut self, node: &Node, operands: &[View]) -> Result<Views> {
        let (condition, body) = (node.regions()[0], node.regions()[1]);
        let slices = self.slice_loops.binary_search_by_key(&body, |&(body, _)| body);
        let slices = slices.map_or(0, |at| self.slice_loops[at].1);
        if slices == 0
            && let Some(results) = self.unroll(node, operands)?
        {
            return Ok(results);
        }
        let region = self.module.region(body);
        let changes = |&at: &usize| region.results()[at] != region.parameters().at(at);
        let changing: Vec<_> = (0..operands.len()).filter(changes).collect();
        let pick =
            |views: &[View]| changing.iter().map(|&at| views[at].clone()).collect::<Vec<_>>();

        // A value that the body hands back as it is stays where it is, in whatever layout.
        let mut state = operands.to_vec();
        let first_buffer = self.graph.buffers.ids().len();
        for &position in &changing {
            state[position] = self.temporary(operands[position].ty.clone());
        }
        let carries = pick(&state);
        self.assign(&pick(operands), &carries)?;
        self.loops.push(OpenLoop {
            outside: self.current,
            first_buffer,
            is_over_slices: slices > 0,
        });
        let condition = self.block(Vec::new(), &mut |this| {
            Ok(vec![this.region(condition, &state)?[0].first_element()])
        })?;
        let body = self.block(Vec::new(), &mut |this| {
            let mut next = this.region(body, &state)?;
            for &at in &changing {
                let ends = [region.parameters().at(at), region.results()[at]];
                if let Some(sum) = this.accumulate_in_place(&operands[at], ends)? {
                    next[at] = sum;
                }
            }
            this.assign(&pick(&next), &carries)?;
            Ok(carries.iter().map(View::elements).collect())
        })?;
        self.loops.pop();
        self.graph.blocks[body].slices = slices;
        self.emit(Work::While { condition, body });
        Ok(state.into())
    }

    pub(super) fn case(
        &mut self,
        node: &Node,
        index: &View,
        types: &[&TensorType],
    ) -> Result<Views> {
        let regions = node.regions();
        self.choose(index, regions.len(), types, &mut |this, branch| {
            this.region(regions[branch], &[])
        })
    }

    /// Emits a choice among `count` branches. `lower_branch` emits one, and returns its results.
    pub(super) fn choose(
        &mut self,
        index: &View,
        count: usize,
        types: &[&TensorType],
        lower_branch: &mut dyn FnMut(&mut Self, usize) -> Result<Vec<View>>,
    ) -> Result<Views> {
        let results: Views = types.iter().map(|&ty| self.temporary(ty.clone())).collect();
        let mut branches = Vec::with_capacity(count);
        for branch in 0..count {
            branches.push(self.block(Vec::new(), &mut |this| {
                let values = lower_branch(this, branch)?;
                this.assign(&values, &results)?;
                Ok(results.iter().map(View::elements).collect())
            })?);
        }
        self.emit(Work::Case { index: index.first_element(), branches: branches.into() });
        Ok(results)
    }

    /// A new block of the tasks that `fill` emits. `fill` returns what the block yields.
    pub(super) fn block(
        &mut self,
        parameters: Vec<Dense>,
        fill: &mut dyn FnMut(&mut Self) -> Result<Vec<Dense>>,
    ) -> Result<BlockId> {
        self.budget.charge(Graph::slot_bytes::<Block>() + parameters.get_heap_size())?;
        let block = self.graph.blocks.push(Block { parameters, ..Block::default() });
        let outer = std::mem::replace(&mut self.current, block);
        self.graph.blocks[block].yields = fill(self)?;
        self.budget.charge(self.graph.blocks[block].yields.get_heap_size())?;
        self.current = outer;
        Ok(block)
    }

    /// Copies each value to its target, a whole dense buffer, as if all at once.
    pub(super) fn assign(&mut self, values: &[View], targets: &[View]) -> Result<()> {
        let overwritten: HashSet<_> = targets.iter().map(|target| target.buffer).collect();
        let mut copies = Vec::new();
        for (value, target) in values.iter().zip(targets).filter(|(_, target)| !target.is_empty()) {
            let mut value = self.dense(value)?;
            // In `a, b = b, a`, the first copy would destroy what the second reads.
            if overwritten.contains(&value.buffer) {
                let saved = self.temporary(value.ty.clone());
                self.emit(Work::Copy { from: value.elements(), to: saved.elements() });
                value = saved;
            }
            copies.push(Work::Copy { from: value.elements(), to: target.elements() });
        }
        copies.into_iter().for_each(|copy| self.emit(copy));
        Ok(())
    }
}
