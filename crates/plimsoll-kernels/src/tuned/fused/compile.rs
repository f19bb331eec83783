//! Turns a loop's expressions into instructions over tiles, and gives each value a register.

use get_size2::GetSize;
use plimsoll_tensor::Result;
use smallvec::{SmallVec, smallvec};

use super::fold::{Folding, folder};
use super::lanewise::Pass;
use super::select::{Selected, select};
use super::tiling::Tiling;
use super::{Expr, Loop};
use crate::general::ElementKernel;
use crate::tuned::Isa;
use crate::tuned::copy::{Transfer, mover};
use crate::tuned::isa::Compiled;

/// A value's number. Below [`Program::uniforms`] it is one chunk, and from there a tile register.
pub(super) type Slot = u16;

#[derive(Debug, GetSize)]
pub(super) struct Program {
    /// Loads of one element, which are made once for all tiles, into the slot of their position.
    pub(super) uniforms: Box<[Port]>,
    pub(super) instructions: Box<[Instruction]>,
    pub(super) registers: usize,
    /// The bytes of the widest element.
    pub(super) widest: usize,
    pub(super) cycles_per_chunk: usize,
    /// For each access, the last instruction that reads it, or the first that may write it.
    turns: Box<[Turn]>,
}

/// An access, and how its elements are moved.
#[derive(Debug, GetSize)]
pub(super) struct Port {
    pub(super) access: usize,
    pub(super) width: usize,
    pub(super) mover: Compiled<Transfer>,
}

#[derive(Debug, GetSize)]
pub(super) enum Instruction {
    /// With `spread`, an element that a row repeats is written out in full.
    Load {
        from: Port,
        to: Slot,
        spread: bool,
    },
    /// Writes straight to the access `store`, when the tile allows it.
    Vector {
        routine: Compiled<Pass>,
        inputs: [Slot; 4],
        to: Slot,
        width: u8,
        store: Option<u16>,
    },
    General {
        kernel: ElementKernel,
        inputs: SmallVec<[(Slot, u8); 3]>,
        to: Slot,
        width: u8,
    },
    Store {
        from: Slot,
        to: Port,
    },
    Fold {
        from: Slot,
        to: Port,
        routine: Compiled<Folding>,
        initial: u64,
        elements: usize,
    },
    /// A load and its store, with no register between them.
    Move {
        from: usize,
        to: Port,
    },
}

#[derive(Clone, Copy, Debug, GetSize)]
enum Turn {
    LastRead { at: usize, width: usize },
    FirstWrite { at: usize, width: usize },
    Never,
}

impl Program {
    pub(super) fn new(source: &Loop, tiling: &Tiling, isa: Isa) -> Result<Self> {
        let selected = select(source, isa)?;
        let dtype_of = |expr: &Expr| match expr {
            Expr::Load(access) => Ok(access.dtype),
            Expr::Apply { op, dtype, .. } => op.result_dtype(*dtype),
        };
        let widths = source.exprs.iter().map(|expr| Ok(dtype_of(expr)?.width()));
        let widths = widths.collect::<Result<Vec<_>>>()?;
        let mut emitter = Emitter::new(source, tiling, isa, &selected, widths);
        for (index, selected) in selected.into_iter().enumerate() {
            emitter.expression(index, selected);
        }
        Ok(emitter.finish())
    }

    /// The elements of a tile, such that the registers stay in the first cache.
    pub(super) fn tile_capacity(&self) -> usize {
        match self.registers * self.widest {
            0 => 4096,
            1..=20 => 1024,
            21..=64 => 512,
            _ => 256,
        }
    }

    pub(super) fn may_overwrite(&self, read: usize, written: usize) -> bool {
        match (self.turns.get(read), self.turns.get(written)) {
            (
                Some(&Turn::LastRead { at, width }),
                Some(&Turn::FirstWrite { at: then, width: same }),
            ) => at <= then && width == same,
            _ => false,
        }
    }
}

/// What is known of an expression while instructions are emitted.
#[derive(Clone, Default)]
struct Value {
    width: usize,
    readers_left: usize,
    /// Whether a reader needs every element of it in memory.
    spread: bool,
    /// The access, while it is a load that is yet to be emitted or that is read in place.
    load: Option<usize>,
    slot: Option<Slot>,
}

struct Emitter<'a> {
    source: &'a Loop,
    tiling: &'a Tiling,
    isa: Isa,
    values: Vec<Value>,
    first_sink: usize,
    uniforms: Vec<Port>,
    instructions: Vec<Instruction>,
    turns: Vec<Turn>,
    free: Vec<Slot>,
    registers: usize,
    cycles: usize,
}

impl<'a> Emitter<'a> {
    fn new(
        source: &'a Loop,
        tiling: &'a Tiling,
        isa: Isa,
        selected: &[Selected],
        widths: Vec<usize>,
    ) -> Self {
        let mut values: Vec<_> =
            widths.into_iter().map(|width| Value { width, ..Value::default() }).collect();
        for choice in selected {
            for &operand in choice.operands() {
                values[operand].readers_left += 1;
                values[operand].spread |= matches!(choice, Selected::General(..));
            }
        }
        for sink in source.sinks.iter().filter(|sink| sink.reduction.is_some()) {
            values[sink.value].spread = true;
        }
        let mut uniforms = Vec::new();
        for (value, choice) in values.iter_mut().zip(selected) {
            let &Selected::Load { access } = choice else { continue };
            value.load = Some(access);
            if tiling.is_uniform(access) && !value.spread && value.readers_left > 0 {
                value.slot = Some(uniforms.len() as Slot);
                uniforms.push(Port { access, width: value.width, mover: mover(isa, value.width) });
            }
        }
        let first_sink = source.loads().count();
        let turns = vec![Turn::Never; first_sink + source.sinks.len()];
        let (instructions, free) = (Vec::new(), Vec::new());
        Self {
            source,
            tiling,
            isa,
            values,
            first_sink,
            uniforms,
            instructions,
            turns,
            free,
            registers: 0,
            cycles: 0,
        }
    }

    fn expression(&mut self, index: usize, selected: Selected) {
        let (source, first_sink) = (self.source, self.first_sink);
        let sinks = source.sinks.iter().zip(first_sink..).filter(|(sink, _)| sink.value == index);
        self.values[index].readers_left += sinks.clone().count();
        let (width, at) = (self.values[index].width, selected.operands().len());
        let mut written_at = None;
        match selected {
            Selected::Absorbed | Selected::Load { .. } => {}
            Selected::Vector((routine, cycles), operands) => {
                let slots = self.read(&operands);
                let inputs = std::array::from_fn(|position| slots[position.min(at - 1)]);
                // A result that is narrower or wider would overtake its operand, or fall behind.
                let alike = |this: &Self, operand: usize| this.values[operand].width == width;
                let (early, late): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
                    operands.iter().copied().partition(|&operand| {
                        alike(self, operand) && self.values[operand].load.is_none()
                    });
                self.release(&early);
                let to = self.define(index);
                self.release(&late);
                let direct = sinks.clone().find(|(sink, access)| {
                    sink.reduction.is_none() && self.tiling.strides(*access)[1] == 1
                });
                written_at = direct.map(|(_, access)| (access, self.instructions.len()));
                let store = direct.map(|(_, access)| access as u16);
                self.emit(
                    Instruction::Vector { routine, inputs, to, width: width as u8, store },
                    cycles,
                );
            }
            Selected::General(kernel, operands) => {
                let slots = self.read(&operands);
                let widths = operands.iter().map(|&operand| self.values[operand].width as u8);
                let inputs = slots.into_iter().zip(widths).collect();
                let to = self.define(index);
                self.release(&operands);
                self.emit(Instruction::General { kernel, inputs, to, width: width as u8 }, 100);
            }
        }
        for (sink, access) in sinks {
            let to = self.port(access, width);
            let instruction = match (sink.reduction, self.values[index].load) {
                (Some(fold), _) => Instruction::Fold {
                    from: self.read(&[index])[0],
                    to,
                    routine: folder(self.isa, fold.op, sink.to.dtype).expect("`Fold::new` checked"),
                    initial: fold.initial,
                    elements: sink.to.layout.distinct(&source.shape),
                },
                (None, Some(from)) => {
                    self.turns[from] = Turn::LastRead { at: self.instructions.len() + 1, width };
                    Instruction::Move { from, to }
                }
                (None, None) => {
                    let early = written_at.filter(|&(direct, _)| direct == access);
                    let at = early.map_or(self.instructions.len(), |(_, at)| at);
                    self.turns[access] = Turn::FirstWrite { at, width };
                    Instruction::Store { from: self.read(&[index])[0], to }
                }
            };
            self.release(&[index]);
            self.emit(instruction, self.moving_cycles(access));
        }
    }

    /// The slots of `operands`, for the next instruction. Loads wait until they are first needed.
    fn read(&mut self, operands: &[usize]) -> SmallVec<[Slot; 4]> {
        let mut slots = smallvec![];
        for &operand in operands {
            let Value { width, spread, load, slot, .. } = self.values[operand];
            slots.push(slot.unwrap_or_else(|| {
                let access = load.expect("only a load is read before it is emitted");
                let (from, to) = (self.port(access, width), self.define(operand));
                self.emit(Instruction::Load { from, to, spread }, self.moving_cycles(access));
                to
            }));
        }
        for &operand in operands {
            if let Value { load: Some(access), width, .. } = self.values[operand] {
                self.turns[access] = Turn::LastRead { at: self.instructions.len(), width };
            }
        }
        slots
    }

    fn define(&mut self, index: usize) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.registers += 1;
            (self.uniforms.len() + self.registers - 1) as Slot
        });
        *self.values[index].slot.insert(slot)
    }

    fn release(&mut self, operands: &[usize]) {
        for &operand in operands {
            let value = &mut self.values[operand];
            value.readers_left -= 1;
            let is_register = |&slot: &Slot| usize::from(slot) >= self.uniforms.len();
            self.free
                .extend(value.slot.filter(|slot| value.readers_left == 0 && is_register(slot)));
        }
    }

    fn port(&self, access: usize, width: usize) -> Port {
        Port { access, width, mover: mover(self.isa, width) }
    }

    fn moving_cycles(&self, access: usize) -> usize {
        match self.tiling.strides(access)[1] {
            0 => 1,
            1 => 3,
            _ => 16,
        }
    }

    fn emit(&mut self, instruction: Instruction, cycles: usize) {
        self.instructions.push(instruction);
        self.cycles += cycles;
    }

    fn finish(self) -> Program {
        Program {
            uniforms: self.uniforms.into(),
            instructions: self.instructions.into(),
            registers: self.registers,
            widest: self.values.iter().map(|value| value.width).max().unwrap_or(1),
            cycles_per_chunk: self.cycles,
            turns: self.turns.into(),
        }
    }
}
