//! Turns a loop's expressions into instructions over tiles, and gives each value a register.

use get_size2::GetSize;
use plimsoll_ir::op::BinaryOp;
use plimsoll_tensor::{DType, Result};
use smallvec::{SmallVec, smallvec};

use super::reduce::{ReduceArgs, tile_reducer};
use super::select::{Selected, select};
use super::tiling::Tiling;
use super::vector::VectorArgs;
use super::{LANES, Loop};
use crate::elementwise::ElementKernel;
use crate::isa::Compiled;
use crate::isa::Isa;
use crate::strided::copy::{BlockCopy, copier};

/// A register's number. The first few hold one chunk each, for [`Bytecode::uniforms`], and the rest
/// a tile.
pub(super) type Register = u16;

#[derive(Debug, GetSize)]
pub(super) struct Bytecode {
    /// Loads of one element, which are made once for all tiles, into the register of their
    /// position.
    pub(super) uniforms: Box<[MemoryOperand]>,
    pub(super) instructions: Box<[Instruction]>,
    /// How many hold a tile.
    pub(super) registers: usize,
    /// The bytes of the widest element.
    pub(super) widest: usize,
    /// An estimate for the usual data, by which work is shared among threads.
    pub(super) cycles_per_chunk: usize,
    /// One for the slowest data, by which it is polled.
    pub(super) most_cycles_per_chunk: usize,
    /// For each access, the last instruction that reads it, or the first that may write it.
    times: Box<[AccessTime]>,
}

/// An access, and how its elements are moved.
#[derive(Debug, GetSize)]
pub(super) struct MemoryOperand {
    pub(super) access: usize,
    pub(super) width: usize,
    pub(super) copier: Compiled<BlockCopy>,
}

#[derive(Debug, GetSize)]
pub(super) enum Instruction {
    /// Points a register at the tile of an access, or copies the tile there if its elements are not
    /// neighbours. With `materialize`, an element that a row repeats is written out in full.
    Load {
        from: MemoryOperand,
        to: Register,
        materialize: bool,
    },
    /// Writes straight to the access `store`, when the tile allows it.
    Vector {
        function: Compiled<VectorArgs>,
        inputs: [Register; 4],
        to: Register,
        width: u8,
        store: Option<u16>,
    },
    /// An op that has no vector instruction.
    General {
        kernel: ElementKernel,
        inputs: SmallVec<[(Register, u8); 3]>,
        to: Register,
        width: u8,
    },
    Store {
        from: Register,
        to: MemoryOperand,
    },
    Reduce {
        from: Register,
        to: MemoryOperand,
        function: Compiled<ReduceArgs>,
        initial: u64,
        /// Of the whole result.
        elements: usize,
        /// Whether it adds floats, and so needs subtotals if it is long.
        is_inexact: bool,
    },
    /// A load and its store, with no register between them.
    Move {
        from: usize,
        to: MemoryOperand,
    },
}

/// When an access is used within a tile, by the index of an instruction.
#[derive(Clone, Copy, Debug, GetSize)]
enum AccessTime {
    LastRead { at: usize, width: usize },
    FirstWrite { at: usize, width: usize },
    Never,
}

impl Bytecode {
    pub(super) fn new(source: &Loop, dtypes: &[DType], tiling: &Tiling, isa: Isa) -> Result<Self> {
        let selected = select(source, isa)?;
        let widths = dtypes.iter().map(|dtype| dtype.width()).collect();
        let mut emitter = Emitter::new(source, tiling, isa, &selected, widths);
        for (index, selected) in selected.into_iter().enumerate() {
            emitter.expression(index, selected);
        }
        Ok(emitter.finish())
    }

    /// The elements of a tile. The registers then take 20 KiB, or for a large loop about 32, and so
    /// stay in the first cache. Tiles of under 256 would spend too much of their time on dispatch.
    pub(super) fn tile_capacity(&self) -> usize {
        match self.registers * self.widest {
            0 => 4096,
            1..=20 => 1024,
            21..=64 => 512,
            _ => 256,
        }
    }

    /// Whether each tile of `read` is finished with before any of that tile of `written` is stored.
    pub(super) fn may_overwrite(&self, read: usize, written: usize) -> bool {
        match (self.times.get(read), self.times.get(written)) {
            (
                Some(&AccessTime::LastRead { at, width }),
                Some(&AccessTime::FirstWrite { at: then, width: same }),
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
    materialize: bool,
    /// The access, while it is a load that is yet to be emitted or that is read in place.
    load: Option<usize>,
    register: Option<Register>,
}

/// What a chunk is taken to cost with no vector instruction.
const GENERAL_CYCLES: usize = 100;

/// Emits instructions in the order of the expressions, and allocates registers by a linear scan:
/// one is free again as soon as its value's last reader has been emitted.
struct Emitter<'a> {
    source: &'a Loop,
    tiling: &'a Tiling,
    isa: Isa,
    values: Vec<Value>,
    first_sink: usize,
    uniforms: Vec<MemoryOperand>,
    instructions: Vec<Instruction>,
    times: Vec<AccessTime>,
    free: Vec<Register>,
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
                values[operand].materialize |= matches!(choice, Selected::General(..));
            }
        }
        for sink in source.sinks.iter().filter(|sink| sink.reduction.is_some()) {
            values[sink.value].materialize = true;
        }
        let mut uniforms = Vec::new();
        for (value, choice) in values.iter_mut().zip(selected) {
            let &Selected::Load { access } = choice else { continue };
            value.load = Some(access);
            if tiling.is_uniform(access) && !value.materialize && value.readers_left > 0 {
                value.register = Some(uniforms.len() as Register);
                uniforms.push(MemoryOperand {
                    access,
                    width: value.width,
                    copier: copier(isa, value.width),
                });
            }
        }
        let first_sink = source.loads().count();
        let times = vec![AccessTime::Never; first_sink + source.sinks.len()];
        let (instructions, free) = (Vec::new(), Vec::new());
        Self {
            source,
            tiling,
            isa,
            values,
            first_sink,
            uniforms,
            instructions,
            times,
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
            Selected::Vector((function, cycles), operands) => {
                let registers = self.read(&operands);
                let inputs = std::array::from_fn(|position| registers[position.min(at - 1)]);
                // The result may reuse the register of an operand that dies here, unless they
                // differ in width, when it would overtake the operand, or that is a load, whose
                // rows may be laid out otherwise. So those are released only after the result has
                // its own.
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
                    Instruction::Vector { function, inputs, to, width: width as u8, store },
                    cycles,
                );
            }
            Selected::General(kernel, operands) => {
                let registers = self.read(&operands);
                let widths = operands.iter().map(|&operand| self.values[operand].width as u8);
                let inputs = registers.into_iter().zip(widths).collect();
                let to = self.define(index);
                self.release(&operands);
                self.emit(
                    Instruction::General { kernel, inputs, to, width: width as u8 },
                    GENERAL_CYCLES,
                );
            }
        }
        for (sink, access) in sinks {
            let to = self.memory(access, width);
            let instruction = match (sink.reduction, self.values[index].load) {
                (Some(reduction), _) => Instruction::Reduce {
                    from: self.read(&[index])[0],
                    to,
                    function: tile_reducer(self.isa, reduction.op, reduction.dtype)
                        .expect("`Reduction::new` checked"),
                    initial: reduction.initial,
                    is_inexact: reduction.op == BinaryOp::Add && reduction.dtype.is_float(),
                    elements: sink.to.layout.distinct(&source.shape),
                },
                (None, Some(from)) => {
                    self.times[from] =
                        AccessTime::LastRead { at: self.instructions.len() + 1, width };
                    Instruction::Move { from, to }
                }
                (None, None) => {
                    let early = written_at.filter(|&(direct, _)| direct == access);
                    let at = early.map_or(self.instructions.len(), |(_, at)| at);
                    self.times[access] = AccessTime::FirstWrite { at, width };
                    Instruction::Store { from: self.read(&[index])[0], to }
                }
            };
            self.release(&[index]);
            self.emit(instruction, self.moving_cycles(access));
        }
    }

    /// The registers of `operands`, for the next instruction. Loads wait until they are first
    /// needed.
    fn read(&mut self, operands: &[usize]) -> SmallVec<[Register; 4]> {
        let mut registers = smallvec![];
        for &operand in operands {
            let Value { width, materialize, load, register, .. } = self.values[operand];
            registers.push(register.unwrap_or_else(|| {
                let access = load.expect("only a load is read before it is emitted");
                let (from, to) = (self.memory(access, width), self.define(operand));
                self.emit(Instruction::Load { from, to, materialize }, self.moving_cycles(access));
                to
            }));
        }
        for &operand in operands {
            if let Value { load: Some(access), width, .. } = self.values[operand] {
                self.times[access] = AccessTime::LastRead { at: self.instructions.len(), width };
            }
        }
        registers
    }

    fn define(&mut self, index: usize) -> Register {
        let register = self.free.pop().unwrap_or_else(|| {
            self.registers += 1;
            (self.uniforms.len() + self.registers - 1) as Register
        });
        *self.values[index].register.insert(register)
    }

    fn release(&mut self, operands: &[usize]) {
        for &operand in operands {
            let value = &mut self.values[operand];
            value.readers_left -= 1;
            let is_register = |&register: &Register| usize::from(register) >= self.uniforms.len();
            self.free.extend(
                value.register.filter(|register| value.readers_left == 0 && is_register(register)),
            );
        }
    }

    fn memory(&self, access: usize, width: usize) -> MemoryOperand {
        MemoryOperand { access, width, copier: copier(self.isa, width) }
    }

    /// For a chunk that is broadcast, contiguous, or moved an element at a time.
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

    fn finish(self) -> Bytecode {
        let extra = |instruction: &Instruction| match instruction {
            Instruction::General { kernel, .. } => 2 * LANES * kernel.cost(),
            // Any access may miss the caches.
            _ => LANES,
        };
        Bytecode {
            most_cycles_per_chunk: self.cycles + self.instructions.iter().map(extra).sum::<usize>(),
            uniforms: self.uniforms.into(),
            instructions: self.instructions.into(),
            registers: self.registers,
            widest: self.values.iter().map(|value| value.width).max().unwrap_or(1),
            cycles_per_chunk: self.cycles,
            times: self.times.into(),
        }
    }
}
