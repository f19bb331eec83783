//! Writes scalar instructions, and remembers what each element of a small tensor holds.
//!
//! A *value* is one element that keeps its bits for as long as the block can read it: an immediate,
//! a scalar temporary, or a place in a buffer that is finished. Writing a value to an element
//! stores it, and notes it too. A later read of that element gets the value, and not the memory:
//!
//! ```text
//! t = a + b          t = a + b
//! y[1] = t     ──▶   y[1] = t        dropped later, if no kernel reads y
//! u = y[1] * c       u = t * c
//! ```
//!
//! That is store-to-load forwarding. The same table lets constants be folded, and common
//! subexpressions be computed once.

use std::collections::HashMap;

use plimsoll_ir::op::{BinaryOp, Elementwise};
use plimsoll_kernels::{Scalar, ScalarOp};
use plimsoll_tensor::{Allowance, DType, Result, TensorType};
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::graph::{
    BlockId, BufferId, Dense, Graph, IndexedTask, Provenance, ScalarTask, StorageClass, Table,
    Task, Work,
};

/// The elements of a larger tensor are not remembered.
const MOST_ELEMENTS: usize = 256;

pub(super) fn is_small(graph: &Graph, buffer: BufferId) -> bool {
    graph.buffers[buffer].ty.elements() <= MOST_ELEMENTS
}

type Operands = SmallVec<[Dense; 3]>;

pub(super) struct Stream<'a, 'w> {
    pub(super) graph: &'a mut Graph,
    pub(super) budget: &'a mut Budget<'w>,
    /// Where instructions go, and the op that they are for.
    block: BlockId,
    provenance: Provenance,
    /// For a small buffer, the value of each element that an instruction has written.
    held: HashMap<BufferId, Box<[Option<Dense>]>>,
    /// What this block has computed so far.
    computed: HashMap<(Elementwise, Operands), Dense>,
    /// The buffers that some block yields. Carries are among them, and get new values by copies.
    is_yielded: Table<BufferId, bool>,
}

impl<'a, 'w> Stream<'a, 'w> {
    pub(super) fn new(graph: &'a mut Graph, budget: &'a mut Budget<'w>) -> Result<Self> {
        budget.charge(graph.buffers.ids().len())?;
        let mut is_yielded = graph.buffers.map(|_, _| false);
        for yielded in graph.blocks.iter().flat_map(|(_, block)| &block.yields) {
            is_yielded[yielded.buffer] = true;
        }
        let (block, provenance) = (BlockId::MAIN, Provenance::default());
        let (held, computed) = (HashMap::new(), HashMap::new());
        Ok(Self { graph, budget, block, provenance, held, computed, is_yielded })
    }

    /// What is written next stands for `task`, and goes to `block`.
    pub(super) fn start(&mut self, block: BlockId, task: &Task) {
        (self.block, self.provenance) = (block, task.provenance[task.provenance.len() - 1]);
    }

    /// Forgets what may not be so on every path into `block`, or out of it.
    pub(super) fn pass_control(&mut self, block: BlockId) {
        self.forget_computed();
        for yielded in &self.graph.blocks[block].yields {
            self.held.remove(&yielded.buffer);
        }
    }

    fn forget_computed(&mut self) {
        // Clearing a table takes as long as it is large, and there may be very many blocks.
        self.computed = HashMap::new();
    }

    /// Adds a task as it is.
    pub(super) fn keep(&mut self, task: Task) -> Result<()> {
        for written in task.uses().iter().filter(|used| used.writes()) {
            self.held.remove(&written.buffer);
        }
        if matches!(task.work, Work::Copy { .. }) {
            self.forget_computed();
        }
        self.push(task)
    }

    /// The value that `element` has now. It is good until something is written to that buffer.
    pub(super) fn read(&mut self, element: Dense) -> Result<Dense> {
        if let Some(value) = self.slot(element).and_then(|slot| *slot) {
            return Ok(Dense { dtype: element.dtype, ..value });
        }
        match &self.graph.buffers[element.buffer].class {
            StorageClass::Constant(blob) => {
                let bits = bits_of(&blob[element.bytes()]);
                self.immediate(element.dtype, bits)
            }
            _ => Ok(element),
        }
    }

    /// Stores `value` in `element`, and notes that it is there.
    pub(super) fn write(&mut self, element: Dense, value: Dense) -> Result<()> {
        let value = match is_small(self.graph, element.buffer) {
            true => self.hold(element, value)?,
            false => value,
        };
        self.emit_move(value, element)
    }

    /// Notes that `element`, which is in a small buffer, has `value`, and does not store it.
    pub(super) fn hold(&mut self, element: Dense, value: Dense) -> Result<Dense> {
        // A carry will be written again, and a large buffer may be updated in place if nothing
        // reads it later. So an element of either is moved out of it now.
        let buffer = &self.graph.buffers[value.buffer];
        let may_change = buffer.class.is_writable()
            && (self.is_yielded(value.buffer) || !is_small(self.graph, value.buffer));
        let value = if may_change { self.moved(value)? } else { value };
        if !self.held.contains_key(&element.buffer) {
            let len = self.graph.buffers[element.buffer].ty.elements();
            let entry = Allowance::hashed::<(BufferId, Box<[Option<Dense>]>)>();
            self.budget.charge(entry + (len + 1) * size_of::<Option<Dense>>())?;
            self.held.insert(element.buffer, vec![None; len].into());
        }
        *self.slot(element).expect("tasks write whole elements of their buffers") = Some(value);
        Ok(value)
    }

    fn slot(&mut self, element: Dense) -> Option<&mut Option<Dense>> {
        let width = self.graph.buffers[element.buffer].ty.dtype().width();
        let elements = self.held.get_mut(&element.buffer)?;
        (element.dtype.width() == width).then(|| &mut elements[element.start])
    }

    fn is_yielded(&self, buffer: BufferId) -> bool {
        self.is_yielded.get(buffer) == Some(&true)
    }

    /// A copy of `value` in a temporary of its own.
    pub(super) fn moved(&mut self, value: Dense) -> Result<Dense> {
        let temporary = self.temporary(TensorType::scalar(value.dtype))?;
        self.emit_move(value, temporary).map(|()| temporary)
    }

    /// A task that was scalar already. Its result is made in its own buffer, with no move.
    pub(super) fn scalar(&mut self, task: &ScalarTask) -> Result<()> {
        let operands = task.operands.iter().map(|&operand| self.read(operand));
        let operands = operands.collect::<Result<Operands>>()?;
        let value = self.apply_into(task.op, operands, Some(task.result))?;
        if value == task.result { Ok(()) } else { self.write(task.result, value) }
    }

    /// A copy of a whole small buffer.
    pub(super) fn copy(&mut self, from: Dense, to: Dense) -> Result<()> {
        let is_local =
            !self.is_yielded(to.buffer) && !self.graph.buffers[to.buffer].class.is_external();
        if is_local {
            return (0..to.len).try_for_each(|at| {
                let value = self.read(from.element(at))?;
                self.write(to.element(at), value)
            });
        }
        // Only a copy may give a carry its next value. The elements are gathered just before it,
        // when the old value has been read for the last time, so that coalescing can make them in
        // the carry's own place.
        let mut gathered = from;
        if from.len == 1 {
            gathered = self.read(from)?;
        } else if self.held.contains_key(&from.buffer) {
            gathered = self.temporary(TensorType::new(from.dtype, [from.len]))?;
            for at in 0..from.len {
                let value = self.read(from.element(at))?;
                self.emit_move(value, gathered.element(at))?;
            }
        }
        self.keep(Task::new(Work::Copy { from: gathered, to }, self.provenance))
    }

    /// The value of `op` on values.
    pub(super) fn apply(
        &mut self,
        op: impl Into<Elementwise>,
        operands: &[Dense],
    ) -> Result<Dense> {
        self.apply_into(op.into(), operands.into(), None)
    }

    pub(super) fn convert(&mut self, value: Dense, dtype: DType) -> Result<Dense> {
        if value.dtype == dtype {
            Ok(value)
        } else {
            self.apply(Elementwise::Convert(dtype), &[value])
        }
    }

    /// If an instruction is needed, its result goes to `place`, or else to a new temporary.
    fn apply_into(
        &mut self,
        op: Elementwise,
        operands: Operands,
        place: Option<Dense>,
    ) -> Result<Dense> {
        let dtype = operands[operands.len() - 1].dtype;
        if let (Elementwise::Clamp, &[low, x, high]) = (op, &operands[..]) {
            let raised = self.apply(BinaryOp::Maximum, &[low, x])?;
            return self.apply_into(BinaryOp::Minimum.into(), [raised, high][..].into(), place);
        }
        let result_dtype = op.result_dtype(dtype)?;
        let known: [_; 3] =
            std::array::from_fn(|at| operands.get(at).and_then(|&it| self.known(it)));
        if known[..operands.len()].iter().all(Option::is_some) {
            let bits = ScalarOp::new(op, dtype)?.evaluate(known.map(Option::unwrap_or_default));
            return self.immediate(result_dtype, bits);
        }
        if let Some(position) = operand_that_results(op, dtype, known) {
            return Ok(operands[position]);
        }
        let key = (op, operands);
        if let Some(&earlier) = self.computed.get(&key) {
            return Ok(earlier);
        }
        let result = place.map_or_else(|| self.temporary(TensorType::scalar(result_dtype)), Ok)?;
        self.emit(Work::Scalar(Box::new(ScalarTask { op, operands: key.1.clone(), result })))?;
        self.budget.charge(Allowance::hashed::<(Elementwise, Operands, Dense)>())?;
        self.computed.insert(key, result);
        Ok(result)
    }

    /// The value of `table[index]`.
    pub(super) fn load(&mut self, table: Dense, index: Dense) -> Result<Dense> {
        let element = self.temporary(TensorType::scalar(table.dtype))?;
        let load = IndexedTask { table, index, element, is_store: false };
        self.emit(Work::Indexed(Box::new(load))).map(|()| element)
    }

    /// Stores `element` in `table[index]`. Any element of the table may have changed after that.
    pub(super) fn store(&mut self, table: Dense, index: Dense, element: Dense) -> Result<()> {
        self.held.remove(&table.buffer);
        self.emit(Work::Indexed(Box::new(IndexedTask { table, index, element, is_store: true })))
    }

    /// The bits of `value`, if it is an immediate.
    pub(super) fn known(&self, value: Dense) -> Option<Scalar> {
        let bytes = self.graph.immediates.bytes();
        (value.buffer == BufferId::IMMEDIATES).then(|| bits_of(&bytes[value.bytes()]))
    }

    pub(super) fn immediate(&mut self, dtype: DType, bits: Scalar) -> Result<Dense> {
        let (ty, before) = (TensorType::scalar(dtype), self.graph.immediates.cells().len());
        self.budget.charge(Graph::IMMEDIATE_BYTES)?;
        let view = self.graph.splat(&ty, &bits.to_le_bytes()[..dtype.width()]);
        if self.graph.immediates.cells().len() == before {
            self.budget.allowance.refund(Graph::IMMEDIATE_BYTES);
        }
        Ok(view.first_element())
    }

    fn temporary(&mut self, ty: TensorType) -> Result<Dense> {
        let buffer = self.graph.add_buffer(ty, StorageClass::Temporary, self.provenance);
        self.budget.charge(self.graph.buffers[buffer].bytes())?;
        Ok(self.graph.whole(buffer))
    }

    /// A conversion to the same type changes no bit.
    fn emit_move(&mut self, value: Dense, result: Dense) -> Result<()> {
        let (op, operands) = (Elementwise::Convert(result.dtype), [value][..].into());
        self.emit(Work::Scalar(Box::new(ScalarTask { op, operands, result })))
    }

    fn emit(&mut self, work: Work) -> Result<()> {
        let task = Task::new(work, self.provenance);
        self.budget.add_task(&task, 0)?;
        self.push(task)
    }

    fn push(&mut self, task: Task) -> Result<()> {
        let tasks = &mut self.graph.blocks[self.block].tasks;
        self.budget.allowance.make_room(tasks, 1)?;
        tasks.push(task);
        Ok(())
    }
}

fn bits_of(bytes: &[u8]) -> Scalar {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | Scalar::from(byte))
}

/// The operand that is the result too, whatever the unknown operands are. Floats have none: even
/// `x + 0` changes a `-0`, and `x * 1` a subnormal number.
fn operand_that_results(
    op: Elementwise,
    dtype: DType,
    known: [Option<Scalar>; 3],
) -> Option<usize> {
    use {BinaryOp::*, Elementwise::*};
    match (op, known) {
        (Select, [Some(picks), ..]) => Some(if picks != 0 { 1 } else { 2 }),
        _ if !dtype.is_integer() => None,
        (Binary(Add | Subtract | Or | Xor), [_, Some(0), _]) => Some(0),
        (Binary(Add | Or | Xor), [Some(0), ..]) => Some(1),
        (Binary(Multiply), [_, Some(1), _]) => Some(0),
        _ => None,
    }
}
