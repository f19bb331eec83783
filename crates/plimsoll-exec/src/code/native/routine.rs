//! Writes a run of tasks as one function: its entry and exit, its loops and its branches.

use std::collections::HashMap;
use std::mem::{self, offset_of};

use plimsoll_ir::op::Elementwise;
use plimsoll_kernels::ScalarOp;
use plimsoll_tensor::{Allowance, DType, Result};

use super::cache::{ARENA, Access, Cache, Contents, METER, NEVER, SPANS, address_of_span};
use super::partition::{MOST_COPIED, is_few, weight};
use super::segment::{Action, INSTRUCTION_BYTES, Instruction, Segment, UseCounts};
use super::x64::{Arithmetic, Condition, Operand, RAX, RDI, RSI, RSP, Register};
use crate::budget::Budget;
use crate::code::meter::Meter;
use crate::graph::{BlockId, BufferId, Dense, Graph, Task, Work};

/// The registers that the System V convention has a function give back as it found them.
const SAVED: [Register; 6] = [ARENA, SPANS, METER, 13, 14, 15];
/// More than the code of any one instruction, or of the start or the end of a loop. The longest is
/// a call that spills every register.
const MOST_BYTES_AT_ONCE: usize = 1024;
/// A segment's tables are in memory together, so a longer stream is cut. That costs a few stores.
const LONGEST_SEGMENT: usize = 2048;
/// Where functions start: at a cache line.
const ALIGNMENT: usize = 64;

/// The ops that machine code calls. Each is in a box of its own, whose address does not change.
type Helpers = HashMap<(Elementwise, DType), Box<ScalarOp>>;

const HELPER_BYTES: usize =
    2 * Allowance::hashed::<(Elementwise, DType, Box<ScalarOp>)>() + size_of::<ScalarOp>();

/// Writes all the functions of one plan.
pub(super) struct Compiler<'a, 'w> {
    graph: &'a Graph,
    budget: &'a mut Budget<'w>,
    counts: UseCounts,
    cache: Cache<'a>,
    helpers: Helpers,
}

impl<'a, 'w> Compiler<'a, 'w> {
    pub(super) fn new(graph: &'a Graph, budget: &'a mut Budget<'w>) -> Result<Self> {
        let counts = UseCounts::new(graph, budget)?;
        Ok(Self { graph, budget, counts, cache: Cache::new(graph), helpers: Helpers::new() })
    }

    pub(super) fn finish(self) -> (Vec<u8>, Box<[Box<ScalarOp>]>) {
        (self.cache.code.bytes, self.helpers.into_values().collect())
    }

    /// Where the function starts, and the external buffers whose spans it takes after the arena's.
    pub(super) fn routine(&mut self, tasks: &[Task]) -> Result<(usize, Vec<BufferId>)> {
        self.make_room()?;
        let code = &mut self.cache.code;
        let entry = code.position().next_multiple_of(ALIGNMENT);
        // The gap is filled with breakpoints. `endbr64` marks where an indirect call may land.
        code.bytes.resize(entry, 0xCC);
        code.raw(&[0xF3, 0x0F, 0x1E, 0xFA]);
        SAVED.into_iter().for_each(|register| code.push(register));
        // With the return address, that was seven words, and a call needs an even number.
        code.arithmetic_with(Arithmetic::Subtract, 8, RSP, 8);
        code.copy(SPANS, RDI);
        code.copy(METER, RSI);
        code.load(8, ARENA, address_of_span(0));
        self.cache.contents = Contents::default();
        self.tasks(tasks)?;
        self.leave();
        Ok((entry, mem::take(&mut self.cache.externals)))
    }

    fn leave(&mut self) {
        let code = &mut self.cache.code;
        code.arithmetic_with(Arithmetic::Add, 8, RSP, 8);
        SAVED.into_iter().rev().for_each(|register| code.pop(register));
        code.raw(&[0xC3]);
    }

    fn make_room(&mut self) -> Result<()> {
        let allowance = &mut self.budget.allowance;
        allowance.make_room(&mut self.cache.externals, 2 * MOST_COPIED)?;
        Ok(allowance.make_room(&mut self.cache.code.bytes, MOST_BYTES_AT_ONCE)?)
    }

    /// There is room for [`MOST_BYTES_AT_ONCE`] after this.
    fn tasks(&mut self, mut tasks: &[Task]) -> Result<()> {
        while let Some(first) = tasks.first() {
            self.budget.poll()?;
            self.make_room()?;
            let len = match &first.work {
                Work::While { condition, body } => self.while_loop(first, *condition, *body).map(|()| 1)?,
                Work::Case { index, branches } => self.case(*index, branches).map(|()| 1)?,
                _ => self.segment(tasks)?,
            };
            tasks = &tasks[len..];
        }
        self.make_room()
    }

    /// Writes the first segment of `tasks`, and returns how many of them it has.
    fn segment(&mut self, tasks: &[Task]) -> Result<usize> {
        let (mut len, mut instructions) = (0, 0);
        while len < tasks.len() && tasks[len].blocks().is_empty() && instructions < LONGEST_SEGMENT {
            instructions += weight(self.graph, &tasks[len]).expect("it is a part of a run");
            len += 1;
        }
        self.budget.charge(instructions * INSTRUCTION_BYTES)?;
        let segment = Segment::new(self.graph, &self.counts, &tasks[..len], instructions);
        self.cache.begin_segment(|element| segment.first_use(element));
        for instruction in &segment.instructions {
            self.make_room()?;
            self.instruction(instruction)?;
            self.cache.finish_instruction();
        }
        drop(segment);
        self.budget.allowance.refund(instructions * INSTRUCTION_BYTES);
        Ok(len)
    }

    fn instruction(&mut self, Instruction { action, operands, result }: &Instruction) -> Result<()> {
        let cache = &mut self.cache;
        match (*action, *result) {
            (Action::Apply(op), Some(result)) => {
                let (from, to) = (operands[operands.len() - 1].element.dtype, result.element.dtype);
                let register = match cache.apply(op, operands, to) {
                    Some(register) => register,
                    None => {
                        if !self.helpers.contains_key(&(op, from)) {
                            self.budget.charge(HELPER_BYTES)?;
                            self.helpers.insert((op, from), Box::new(ScalarOp::new(op, from)?));
                        }
                        cache.call(&self.helpers[&(op, from)], operands, to)
                    }
                };
                cache.write(result, register);
            }
            (Action::Load(table), Some(result)) => {
                let (index, register) = (cache.read(operands[0]), cache.target(table.dtype, None));
                let entry = cache.entry(table, index);
                cache.load(table.dtype, register, entry);
                cache.write(result, register);
            }
            (Action::Store(table), _) => {
                let (index, register) = (cache.read(operands[0]), cache.read(operands[1]));
                let entry = cache.entry(table, index);
                cache.store(table.dtype, entry, register);
                cache.forget(table);
            }
            (Action::Rename { from, to }, _) => cache.rename(from, to),
            (Action::Apply(_) | Action::Load(_), None) => unreachable!("these have results"),
        }
        Ok(())
    }

    /// ```text
    /// start:  load the first few carries
    /// head:   the condition; if it is false, go to exit
    ///         the body; bring those carries back to the registers that they had
    ///         count the iteration; unless the meter needs a look, go to head
    ///         ask the meter, which loses the registers; unless it says to stop, go to start
    ///         return
    /// exit:
    /// ```
    fn while_loop(&mut self, task: &Task, condition: BlockId, body: BlockId) -> Result<()> {
        let (condition, body) = (&self.graph.blocks[condition], &self.graph.blocks[body]);
        let start = self.cache.code.position();
        let carries = body.yields.iter().filter(|carry| is_few(carry));
        self.cache.preload(carries.flat_map(|carry| (0..carry.len).map(|at| carry.element(at))));
        let (head, at_head) = (self.cache.code.position(), Box::new(self.cache.contents));
        self.budget.charge(2 * size_of::<Contents>())?;

        self.tasks(&condition.tasks)?;
        let goes_on = self.read(condition.yields[0]);
        self.cache.code.test(goes_on);
        let exit = self.cache.code.jump_forward(Some(Condition::Equal));
        let at_exit = Box::new(self.cache.contents);
        self.tasks(&body.tasks)?;
        self.cache.restore(&at_head);

        let work = weight(self.graph, task).expect("it is a part of a run");
        let code = &mut self.cache.code;
        let field = |offset: usize| Operand::Memory(METER, offset as i32);
        code.arithmetic_with(Arithmetic::Subtract, 8, field(offset_of!(Meter, iterations_left)), 1);
        let too_many = code.jump_forward(Some(Condition::Negative));
        code.arithmetic_with(Arithmetic::Subtract, 8, field(offset_of!(Meter, work_left)), work as i32);
        code.jump_back(Some(Condition::NotNegative), head);
        code.land(too_many);
        code.copy(RDI, METER);
        code.call(Meter::should_stop as *const ());
        code.load(1, RAX, RAX);
        code.test(RAX);
        code.jump_back(Some(Condition::Equal), start);
        self.leave();

        self.cache.code.land(exit);
        self.cache.contents = *at_exit;
        Ok(())
    }

    fn case(&mut self, index: Dense, branches: &[BlockId]) -> Result<()> {
        let index = self.read(index);
        self.budget.charge(size_of::<Contents>() + branches.len() * size_of::<usize>())?;
        let (before, mut ends) = (Box::new(self.cache.contents), Vec::with_capacity(branches.len()));
        for (number, &branch) in branches.iter().enumerate() {
            let tasks = &self.graph.blocks[branch].tasks;
            self.cache.contents = *before;
            // The last branch takes every index that is left.
            if number + 1 == branches.len() {
                self.tasks(tasks)?;
                break;
            }
            self.cache.code.arithmetic_with(Arithmetic::Compare, 4, index, number as i32);
            let others = self.cache.code.jump_forward(Some(Condition::Unequal));
            self.tasks(tasks)?;
            ends.push(self.cache.code.jump_forward(None));
            self.cache.code.land(others);
        }
        ends.into_iter().for_each(|end| self.cache.code.land(end));
        self.cache.contents = Contents::default();
        Ok(())
    }

    /// Reads what decides a loop or a branch.
    fn read(&mut self, element: Dense) -> Register {
        let register = self.cache.read(Access { element, next_use: NEVER, is_local: false });
        self.cache.finish_instruction();
        register
    }
}
