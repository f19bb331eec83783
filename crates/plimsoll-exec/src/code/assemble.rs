//! From a planned graph to code. Buffers become extents, and idle copies are left out.

use plimsoll_kernels::{Access, ScalarOp};
use plimsoll_tensor::{Result, Watch};

use super::{
    Base, CallStep, Callee, Code, Extent, External, Operands, Region, Scalars, Step, Steps,
    WhileStep,
};
use crate::budget::Budget;
use crate::graph::{
    Address, BlockId, BufferId, Call, Dense, Graph, Id, Point, Prepared, StorageClass, Table, View,
    Work,
};
use crate::verify;

/// The most that a block adds: its part of a loop, a branch or a region, and its lists at their shortest.
const BLOCK_BYTES: usize = 384;

/// Verifies `graph`, and moves its kernels, which were built for `threads`, into code. The code's
/// constants are those buffers of the graph that have an address, in order.
pub(crate) fn assemble(
    graph: &mut Graph,
    [arguments, results]: [usize; 2],
    threads: usize,
    budget: &mut Budget<'_>,
) -> Result<Code> {
    let (census, watch) = (budget.begin(graph)?, budget.watch);
    // Each list may be half empty. A call lists its outputs twice, and any step may list scratch.
    let by_task = 2 * (size_of::<Step>() + size_of::<Prepared>() + size_of::<Extent>());
    let calls =
        graph.blocks.iter().flat_map(|(_, block)| &block.tasks).map(|task| match &task.work {
            Work::Call(call) => {
                size_of::<CallStep>() + 2 * call.outputs.len() * size_of::<Extent>()
            }
            Work::Assert { message, .. } => message.len(),
            _ => 0,
        });
    budget.charge(
        census.tasks * by_task + calls.sum::<usize>() + census.uses * 2 * size_of::<Extent>(),
    )?;
    budget.charge(census.points() * size_of::<Point<'_>>() + census.blocks * BLOCK_BYTES)?;
    budget.charge((census.buffers + arguments + results) * 2 * size_of::<Base>())?;
    budget.charge(size_of_val(graph.immediates.cells()))?;
    verify::check_types(graph, watch)?;
    verify::check_addresses(graph, watch)?;

    // An empty argument, or a result that was not asked for, has no buffer in the graph.
    let mut externals = vec![External { alignment: 1, is_written: false }; arguments + results];
    let bases = graph.buffers.map(|_, buffer| {
        let index = match buffer.class {
            StorageClass::Temporary | StorageClass::Scratch => return Base::Arena,
            StorageClass::Immediates => return Base::Immediates,
            StorageClass::Argument { index, .. } => index,
            StorageClass::Result { index, .. } => arguments + index,
            StorageClass::Constant(_) | StorageClass::Packed(..) if buffer.address.is_none() => {
                return Base::Arena;
            }
            StorageClass::Constant(_) | StorageClass::Packed(..) => {
                externals.push(External {
                    alignment: plimsoll_tensor::Buffer::ALIGNMENT as u8,
                    is_written: false,
                });
                return Base::External(externals.len() as u32 - 1);
            }
        };
        let alignment = buffer.ty.dtype().alignment() as u8;
        externals[index] = External { alignment, is_written: buffer.class.is_writable() };
        Base::External(index as u32)
    });

    let kernels = graph.blocks.ids().map(|block| {
        graph.blocks[block].tasks.iter_mut().filter_map(|task| task.kernel.take()).rev().collect()
    });
    let kernels = kernels.collect();
    let mut assembler = Assembler { graph, watch, bases, kernels, extents: Vec::new() };
    Ok(Code {
        main: assembler.block(BlockId::MAIN)?,
        extents: assembler.extents.into(),
        externals: externals.into(),
        immediates: graph.immediates.cells().into(),
        threads,
    })
}

struct Assembler<'a> {
    graph: &'a Graph,
    watch: &'a Watch,
    /// Where each external buffer starts.
    bases: Table<BufferId, Base>,
    /// For each block, the kernels of its tasks that are still to come, the next one last.
    kernels: Vec<Vec<Prepared>>,
    extents: Vec<Extent>,
}

impl Assembler<'_> {
    fn block(&mut self, block: BlockId) -> Result<Steps> {
        let graph = self.graph;
        let (mut steps, mut scalars) = (Vec::new(), Vec::new());
        for task in graph.blocks[block].tasks.iter().filter(|task| !graph.is_idle_copy(task)) {
            self.watch.check()?;
            if let Some(op) = self.scalar_instruction(&task.work)? {
                scalars.push(op);
                continue;
            }
            self.end_scalars(&mut scalars, &mut steps);
            steps.push(self.step(block, &task.work, task.scratch)?);
        }
        self.end_scalars(&mut scalars, &mut steps);
        Ok(steps.into())
    }

    /// The instruction for `work`, if it needs only one. Its operands are then added.
    fn scalar_instruction(&mut self, work: &Work) -> Result<Option<ScalarOp>> {
        Ok(match work {
            Work::Scalar(scalar) => {
                self.operands(scalar.operands.iter().copied().chain([scalar.result]));
                Some(ScalarOp::new(scalar.op, scalar.dtype())?)
            }
            Work::Copy { from, to } => {
                ScalarOp::copy(to.bytes().len()).inspect(|_| _ = self.operands([*from, *to]))
            }
            _ => None,
        })
    }

    /// Makes one step of the instructions so far, whose operands are the latest extents.
    fn end_scalars(&self, ops: &mut Vec<ScalarOp>, steps: &mut Vec<Step>) {
        if !ops.is_empty() {
            let (end, count) = (self.extents.len(), ops.iter().map(ScalarOp::spans).sum::<usize>());
            steps.push(Step::Scalars(Scalars {
                ops: std::mem::take(ops).into(),
                operands: end - count..end,
            }));
        }
    }

    fn step(&mut self, block: BlockId, work: &Work, scratch: Option<Dense>) -> Result<Step> {
        let graph = self.graph;
        let scratch = scratch.unwrap_or(View::default().elements());
        let has_kernel = matches!(work, Work::Loop(_) | Work::Product(_) | Work::Call(_));
        let kernel = has_kernel.then(|| self.kernels[block.index()].pop()).flatten();
        // A loop or a product has its offsets and strides built in, and so is given whole buffers.
        Ok(match (work, kernel) {
            (Work::Loop(body), Some(Prepared::Loop(kernel))) => {
                let whole = |access: &Access| graph.whole(BufferId::new(access.buffer));
                Step::Loop(kernel, self.operands(body.accesses().map(whole).chain([scratch])))
            }
            (Work::Product(product), Some(Prepared::Product(kernel))) => {
                let mut factors =
                    product.factors.each_ref().map(|factor| graph.whole(factor.buffer));
                if let Some((factor, packed)) = product.packed {
                    factors[factor] = packed;
                }
                let ([left, right], result) = (factors, graph.whole(product.result.buffer));
                Step::Product(kernel, self.operands([left, right, result, scratch]))
            }
            (Work::Call(call), Some(Prepared::General(kernel))) => {
                self.call(call, Callee::General(kernel), scratch)?
            }
            (Work::Call(call), Some(Prepared::Custom(bound))) => {
                self.call(call, Callee::Custom(bound), scratch)?
            }
            (Work::Copy { from, to }, _) => Step::Copy(self.operands([*from, *to])),
            (Work::Assert { operands, message }, _) => {
                Step::Assert(message.clone(), self.operands(operands.iter().copied()))
            }
            (Work::While { condition, body }, _) => self.while_loop(*condition, *body)?,
            (Work::Case { index, branches }, _) => {
                let branches =
                    branches.iter().map(|&branch| self.block(branch)).collect::<Result<_>>()?;
                Step::Case(branches, self.operands([*index]).start)
            }
            (Work::Loop(_) | Work::Product(_) | Work::Call(_) | Work::Scalar(_), _) => {
                unreachable!("the graph was prepared, and a scalar task is an instruction")
            }
        })
    }

    fn while_loop(&mut self, condition: BlockId, body: BlockId) -> Result<Step> {
        let goes_on = self.operands([self.graph.blocks[condition].yields[0]]).start;
        let (mut condition, mut body) = (self.block(condition)?, self.block(body)?);
        Ok(match (&mut *condition, &mut *body) {
            ([Step::Scalars(condition)], [Step::Scalars(body)]) => {
                let (condition, body) = (std::mem::take(condition), std::mem::take(body));
                Step::ScalarWhile(Box::new(WhileStep { condition, goes_on, body }))
            }
            _ => Step::While(Box::new(WhileStep { condition, goes_on, body })),
        })
    }

    fn call(&mut self, call: &Call, callee: Callee, scratch: Dense) -> Result<Step> {
        let regions =
            call.regions.iter().map(|region| region.map(|block| self.region(block)).transpose());
        let regions = regions.collect::<Result<_>>()?;
        Ok(Step::Call(Box::new(CallStep {
            callee,
            inputs: self.operands(call.inputs.iter().map(View::elements)),
            outputs: self.operands(call.outputs.iter().map(View::elements)),
            lent_outputs: self.operands(call.outputs.iter().map(View::elements)),
            scratch: self.operands([scratch]).start,
            regions,
        })))
    }

    fn region(&mut self, id: BlockId) -> Result<Region> {
        let block = &self.graph.blocks[id];
        Ok(Region {
            parameters: self.operands(block.parameters.iter().copied()),
            steps: self.block(id)?,
            yields: self.operands(block.yields.iter().copied()),
        })
    }

    fn operands(&mut self, operands: impl IntoIterator<Item = Dense>) -> Operands {
        let start = self.extents.len();
        for operand in operands {
            self.extents.push(self.extent(operand));
        }
        start..self.extents.len()
    }

    fn extent(&self, operand: Dense) -> Extent {
        let (offset, len) = (operand.bytes().start, operand.bytes().len());
        match self.graph.buffers[operand.buffer].address {
            // The start of the arena is aligned for anything, as even an empty slice must be.
            _ if len == 0 => Extent { base: Base::Arena, offset: 0, len },
            Some(Address::Arena(start)) => {
                Extent { base: Base::Arena, offset: start + offset, len }
            }
            Some(Address::External(host)) => Extent { base: self.bases[host], offset, len },
            None => unreachable!("the verifier found an address for every use"),
        }
    }
}
