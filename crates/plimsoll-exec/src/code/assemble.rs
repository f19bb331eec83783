//! From a planned graph to code. Buffers become extents, and idle copies are left out.

use std::collections::HashMap;

use plimsoll_ir::op::Elementwise;
use plimsoll_kernels::{Access, ScalarOp};
use plimsoll_tensor::{Allowance, DType, Result};

use super::windows::{self, Window, Windows};
use super::{
    Base, CallStep, Callee, Code, Extent, External, Native, Operands, Pointer, Region, Routine,
    Routines, Scalars, Start, Step, Steps, WhileStep,
};
use crate::budget::Budget;
use crate::graph::{
    Address, BlockId, BufferId, Call, Dense, Graph, Id, Origins, Point, Prepared, StorageClass,
    Table, Task, View, Work,
};
use crate::profile::Label;
use crate::verify;

/// The most that a block adds: its part of a loop, a branch or a region, and its lists at their shortest.
const BLOCK_BYTES: usize = 384;
/// Up to this many moves take less time than a step that copies, which would also cut a stream of
/// scalar instructions in two.
const MOST_MOVES: usize = 8;

/// What code is assembled for.
pub(crate) struct Assembly<'a> {
    pub(crate) arguments: usize,
    pub(crate) results: usize,
    /// As many as the kernels were built for.
    pub(crate) threads: usize,
    /// With these to name them by, the steps are timed.
    pub(crate) origins: Option<&'a Origins>,
    /// Whether scalar instructions are compiled to machine code, in a build that can.
    pub(crate) compiles: bool,
    /// Whether slices and updates become [windows] where they can.
    pub(crate) has_windows: bool,
}

/// Verifies `graph`, and moves its kernels into code. The code's constants are those buffers of the
/// graph that have an address, in order.
pub(crate) fn assemble(
    graph: &mut Graph,
    Assembly { arguments, results, threads, origins, compiles, has_windows }: Assembly<'_>,
    budget: &mut Budget<'_>,
) -> Result<Code> {
    let (census, watch) = (budget.begin(graph)?, budget.watch);
    // Each list may be half empty. A call lists its outputs twice, and any step may list scratch.
    let by_task = 2 * (size_of::<Step>() + size_of::<Prepared>() + size_of::<Extent>());
    let by_move = 2 * (size_of::<ScalarOp>() + 2 * size_of::<Extent>());
    let calls =
        graph.blocks.iter().flat_map(|(_, block)| &block.tasks).map(|task| match &task.work {
            Work::Call(call) => {
                size_of::<CallStep>() + 2 * call.outputs.len() * size_of::<Extent>()
            }
            Work::Assert { message, .. } => message.len(),
            Work::Copy { to, .. } => moves(to).map_or(0, |(_, count)| count * by_move),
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
    let compiled = if compiles { Native::compile(graph, budget)? } else { None };
    let (native, routines) = compiled.unzip();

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
    let windows = if has_windows { windows::find(graph, budget)? } else { Windows::new() };
    let mut assembler = Assembler {
        graph,
        windows: &windows,
        pointer_numbers: HashMap::new(),
        pointers: Vec::new(),
        budget,
        origins,
        bases,
        kernels,
        routines: routines.unwrap_or_default(),
        extents: Vec::new(),
        labels: Vec::new(),
    };
    Ok(Code {
        main: assembler.block(BlockId::MAIN)?,
        extents: assembler.extents.into(),
        externals: externals.into(),
        immediates: graph.immediates.cells().into(),
        pointers: assembler.pointers.into(),
        labels: assembler.labels.into(),
        native: native.map(Box::new),
        threads,
    })
}

/// Whether `task` needs no step of its own, and so can be part of a stream of instructions.
fn is_instruction(graph: &Graph, task: &Task) -> bool {
    match &task.work {
        Work::Copy { to, .. } => moves(to).is_some() || graph.is_idle_copy(task),
        work => matches!(work, Work::Scalar(_) | Work::Indexed(_)),
    }
}

/// The instruction that makes a short copy to `to`, a piece at a time, and how many pieces it has.
fn moves(to: &Dense) -> Option<(ScalarOp, usize)> {
    let bytes = to.bytes().len();
    let dtype = if bytes.is_multiple_of(8) { DType::U64 } else { DType::U32 };
    let dtype = if bytes < 4 { DType::U8 } else { dtype };
    let piece = dtype.width();
    let is_short = bytes.is_multiple_of(piece) && bytes / piece <= MOST_MOVES;
    let op = ScalarOp::new(Elementwise::Convert(dtype), dtype).ok().filter(|_| is_short)?;
    Some((op, bytes / piece))
}

/// Visits the tasks that do something, each after those in its blocks if it `descends`.
fn each_busy_task(
    graph: &Graph,
    tasks: &[Task],
    descends: bool,
    visit: &mut dyn FnMut(&Task) -> Result<()>,
) -> Result<()> {
    for task in tasks.iter().filter(|task| !graph.is_idle_copy(task)) {
        for block in task.blocks().into_iter().filter(|_| descends) {
            each_busy_task(graph, &graph.blocks[block].tasks, descends, visit)?;
        }
        visit(task)?;
    }
    Ok(())
}

struct Assembler<'a, 'w> {
    graph: &'a Graph,
    budget: &'a mut Budget<'w>,
    /// Absent where steps are not timed.
    origins: Option<&'a Origins>,
    /// Where each external buffer starts.
    bases: Table<BufferId, Base>,
    /// For each block, the kernels of its tasks that are still to come, the next one last.
    kernels: Vec<Vec<Prepared>>,
    /// Those that are still to come.
    routines: Routines,
    windows: &'a Windows<'a>,
    /// For each window that has been pointed so far, its entry in `pointers`.
    pointer_numbers: HashMap<BufferId, usize>,
    pointers: Vec<Pointer>,
    extents: Vec<Extent>,
    labels: Vec<Label>,
}

impl Assembler<'_, '_> {
    fn block(&mut self, block: BlockId) -> Result<Steps> {
        let (graph, mut steps, mut start) = (self.graph, Vec::new(), 0);
        let tasks = &graph.blocks[block].tasks;
        while start < tasks.len() {
            self.budget.poll()?;
            if self.point_windows(&tasks[start], start, &mut steps)? {
                self.kernels[block.index()].pop();
                start += 1;
                continue;
            }
            let routine = self.routines.remove(&(block, start));
            let is_interpreted = |&at: &usize| {
                is_instruction(graph, &tasks[at]) && !self.routines.contains_key(&(block, at))
            };
            let instructions = || (start..tasks.len()).take_while(is_interpreted).count();
            let len = routine.as_ref().map_or_else(instructions, |routine| routine.tasks);
            let run = &tasks[start..][..len.max(1)];
            start += run.len();

            let mut busy = run.iter().filter(|task| !graph.is_idle_copy(task)).peekable();
            let step = match (busy.peek(), routine) {
                (None, _) => continue,
                (_, Some(routine)) => self.routine(&routine),
                (Some(task), _) if len == 0 => self.step(block, &task.work, task.scratch)?,
                _ => Step::Scalars(self.scalars(&mut busy)?),
            };
            steps.push(self.timed(step, run)?);
        }
        Ok(steps.into())
    }

    /// Adds a step for each window that `task`, at `position` in its block, is the first to use. Says
    /// whether `task` is the copy that a window saves.
    fn point_windows(
        &mut self,
        task: &Task,
        position: usize,
        steps: &mut Vec<Step>,
    ) -> Result<bool> {
        let (windows, mut is_saved) = (self.windows, false);
        if windows.is_empty() {
            return Ok(false);
        }
        for window in task.uses().iter().filter_map(|used| windows.get(&used.buffer)) {
            is_saved |= window.copy == position;
            self.budget.charge(4 * size_of::<(usize, Operands)>())?;
            if !self.pointer_numbers.contains_key(&window.part.buffer) {
                let pointer = self.pointer(window)?;
                self.pointer_numbers.insert(window.part.buffer, self.pointers.len());
                steps.push(Step::Point(self.pointers.len()));
                self.pointers.push(pointer);
            }
        }
        Ok(is_saved)
    }

    fn pointer(&mut self, Window { table, part, starts, .. }: &Window<'_>) -> Result<Pointer> {
        let entries = 2 * size_of::<Pointer>() + Allowance::hashed::<(BufferId, usize)>();
        self.budget.charge(entries + 2 * starts.len() * size_of::<Start>())?;
        let mut stride = table.dtype().width();
        let mut moving = Vec::new();
        for (axis, start) in starts.iter().enumerate().rev() {
            let last = table.shape()[axis] - part.shape()[axis];
            if last > 0 {
                let index = self.operands([start.first_element()]).start;
                moving.push(Start { index, dtype: start.dtype(), last, stride });
            }
            stride *= table.shape()[axis];
        }
        let table = self.operands([table.elements()]).start;
        Ok(Pointer { table, starts: moving.into(), operands: Vec::new() })
    }

    fn routine(&mut self, routine: &Routine) -> Step {
        let (graph, start) = (self.graph, self.extents.len());
        self.extents.push(Extent { base: Base::Arena, offset: 0, len: self.graph.arena_bytes });
        self.operands(routine.externals.iter().map(|&host| graph.whole(host)));
        let [entry, work] =
            [routine.entry, routine.work].map(|it| it.try_into().expect("routines are short"));
        Step::Native { entry, work, spans: start..self.extents.len() }
    }

    /// One stream of instructions for `tasks`.
    fn scalars(&mut self, tasks: &mut dyn Iterator<Item = &Task>) -> Result<Scalars> {
        let (start, mut ops) = (self.extents.len(), Vec::new());
        for task in tasks {
            self.budget.poll()?;
            match &task.work {
                Work::Scalar(scalar) => {
                    self.operands(scalar.operands.iter().copied().chain([scalar.result]));
                    ops.push(ScalarOp::new(scalar.op, scalar.dtype())?);
                }
                Work::Indexed(indexed) => {
                    self.operands([indexed.table, indexed.index, indexed.element]);
                    ops.push(if indexed.is_store { ScalarOp::STORE } else { ScalarOp::LOAD });
                }
                Work::Copy { from, to } => {
                    let (op, count) = moves(to).expect("only a short copy is an instruction");
                    let ends = [self.extent(*from), self.extent(*to)];
                    for piece in 0..count {
                        let len = ends[0].len / count;
                        self.extents.extend(ends.map(|end| Extent {
                            offset: end.offset + piece * len,
                            len,
                            ..end
                        }));
                        ops.push(op);
                    }
                }
                _ => unreachable!("only scalar tasks and copies are instructions"),
            }
        }
        Ok(Scalars { ops: ops.into(), operands: start..self.extents.len() })
    }

    /// `step`, which was made of `tasks`, with a label if steps are being timed. A loop or a branch
    /// has none, since the steps inside it do.
    fn timed(&mut self, step: Step, tasks: &[Task]) -> Result<Step> {
        let Some(origins) =
            self.origins.filter(|_| !matches!(step, Step::While(_) | Step::Case(..)))
        else {
            return Ok(step);
        };
        let graph = self.graph;
        let kernel = match step {
            Step::Native { .. } => "native",
            Step::Scalars(_) | Step::ScalarWhile(_) => "scalar",
            _ => tasks[0].kernel_name(),
        };
        let is_stream =
            matches!(step, Step::Native { .. } | Step::Scalars(_) | Step::ScalarWhile(_));
        let (mut ops, mut last) = (Vec::new(), None);
        each_busy_task(graph, tasks, is_stream, &mut |task| {
            for provenance in &task.provenance {
                // Each element of a small tensor has an instruction of its own.
                if !is_stream || ops.last() != Some(&provenance.op) {
                    self.budget.allowance.make_room(&mut ops, 1)?;
                    ops.push(provenance.op);
                }
                last = Some(*provenance);
            }
            Ok(())
        })?;
        let place = origins.describe(last.expect("a step has a task"));
        self.budget.charge(place.len() + 2 * size_of::<Label>() + size_of::<Step>())?;
        self.labels.push(Label { kernel, ops: ops.into(), place: place.into() });
        Ok(Step::Timed(Box::new(step), self.labels.len() - 1))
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
                if let Some(recipe) = &product.recipe {
                    factors[recipe.operand] = View::default().elements();
                }
                let loads = product.recipe.iter().flat_map(|recipe| recipe.loads());
                let loads = loads.map(|load| graph.whole(BufferId::new(load.buffer)));
                let ([left, right], result) = (factors, graph.whole(product.result.buffer));
                let operands = [left, right, result, scratch].into_iter().chain(loads);
                Step::Product(kernel, self.operands(operands))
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
            (Work::Loop(_) | Work::Product(_) | Work::Call(_), _) => {
                unreachable!("the graph was prepared")
            }
            (Work::Scalar(_) | Work::Indexed(_), _) => unreachable!("it is an instruction"),
        })
    }

    fn while_loop(&mut self, condition: BlockId, body: BlockId) -> Result<Step> {
        let goes_on = self.operands([self.graph.blocks[condition].yields[0]]).start;
        let graph = self.graph;
        let iterations = i64::from(graph.blocks[body].slices == 0);
        let tasks = |block: BlockId| graph.blocks[block].tasks.iter();
        let is_compiled =
            |block| (0..tasks(block).len()).any(|at| self.routines.contains_key(&(block, at)));
        let is_one_stream =
            tasks(condition).chain(tasks(body)).all(|task| is_instruction(graph, task));
        if is_one_stream && !is_compiled(condition) && !is_compiled(body) {
            let mut stream =
                |block| self.scalars(&mut tasks(block).filter(|task| !graph.is_idle_copy(task)));
            let (condition, body) = (stream(condition)?, stream(body)?);
            return Ok(Step::ScalarWhile(Box::new(WhileStep {
                condition,
                goes_on,
                body,
                iterations,
            })));
        }
        let (condition, body) = (self.block(condition)?, self.block(body)?);
        Ok(Step::While(Box::new(WhileStep { condition, goes_on, body, iterations })))
    }

    fn call(&mut self, call: &Call, callee: Callee, scratch: Dense) -> Result<Step> {
        // A region runs on single elements, in less time than a clock takes to read.
        let origins = self.origins.take();
        let regions =
            call.regions.iter().map(|region| region.map(|block| self.region(block)).transpose());
        let regions = regions.collect::<Result<_>>()?;
        self.origins = origins;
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
            if let Some(&number) = self.pointer_numbers.get(&operand.buffer) {
                self.pointers[number].operands.push((self.extents.len(), operand.bytes()));
            }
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
