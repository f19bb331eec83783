//! Turns a loop's expressions into instructions over tiles, and gives each value a register.

use get_size2::GetSize;
use plimsoll_tensor::{DType, Result};
use smallvec::{SmallVec, smallvec};

use super::legalise::Legal;
use super::plane::IRREGULAR;
use super::select::{Selected, select};
use super::tiling::Tiling;
use super::vector::VectorOp;
use super::{LANES, Loop, Reduction};
use crate::elementwise::ElementKernel;
use crate::isa::Isa;

/// A register's number. The first few hold one chunk each, of a value that is *uniform*: one
/// element throughout the loop. The rest hold a tile.
pub(super) type Register = u16;

#[derive(Default)]
pub(super) struct Bytecode {
    /// The uniform loads, each with its register.
    pub(super) splats: Vec<(usize, Register)>,
    /// What makes the other uniform values, once for all tiles.
    pub(super) prologue: Vec<Instruction>,
    pub(super) body: Vec<Instruction>,
    /// How many registers hold a chunk, and how many a tile.
    pub(super) uniforms: usize,
    pub(super) registers: usize,
    /// The bytes of the widest element.
    pub(super) widest: usize,
    /// An estimate for the usual data, by which work is shared among threads.
    pub(super) cycles_per_chunk: usize,
    /// One for the slowest data, by which it is polled.
    pub(super) most_cycles_per_chunk: usize,
    /// One for each access.
    pub(super) times: Vec<AccessTime>,
}

pub(super) enum Instruction {
    /// Makes a register hold the tile of an access. With `materialize`, an element that a row
    /// repeats is written out in full.
    Load {
        access: usize,
        to: Register,
        materialize: bool,
    },
    /// As [`Selected::Apply`]. It writes straight to the access `store`, when the tile allows it.
    Apply {
        vector: Option<VectorOp>,
        general: Option<General>,
        inputs: [Register; 4],
        to: Register,
        width: u8,
        store: Option<u16>,
    },
    Store {
        from: Register,
        access: usize,
    },
    /// `elements` is the size of the whole result.
    Reduce {
        from: Register,
        access: usize,
        reduction: Reduction,
        elements: usize,
    },
    /// A load and its store, with no register between them.
    Move {
        from: usize,
        access: usize,
    },
}

/// A general kernel, and the elements that it takes and gives.
#[derive(Clone, Copy, Debug, GetSize)]
pub(super) struct General {
    pub(super) kernel: ElementKernel,
    pub(super) arity: u8,
    /// One that has fewer than three operands repeats its last.
    pub(super) widths: [u8; 3],
    pub(super) result: DType,
}

/// The last instruction that reads an access within a tile, or the first that may write it.
#[derive(Clone, Copy, Debug, GetSize)]
pub(super) enum AccessTime {
    LastRead(u32),
    FirstWrite(u32),
    Never,
}

impl Bytecode {
    pub(super) fn new(source: &Loop, tiling: &Tiling, isa: Isa) -> Result<Self> {
        let legal = Legal::new(source, isa);
        let selected = select(&legal, tiling, isa)?;
        let mut emitter = Emitter::new(source, &legal, tiling, &selected);
        for (index, selected) in selected.into_iter().enumerate() {
            if let Selected::Apply { vector, general, operands } = selected {
                emitter.apply(index, vector, general, &operands);
            }
            emitter.sinks(index);
        }
        Ok(emitter.code)
    }

    /// The elements of a tile. The registers then take 20 KiB, or for a large loop about 32, and so
    /// stay in the first cache. Tiles of under 128 would spend too much of their time on dispatch.
    pub(super) fn tile_capacity(&self) -> usize {
        match self.registers * self.widest {
            0 => 4096,
            // These have no sum of floats, whose chains a larger tile would lengthen.
            1..=10 if self.widest < 4 => 2048,
            1..=20 => 1024,
            21..=64 => 512,
            65..=128 => 256,
            _ => 128,
        }
    }
}

/// What is known of an expression while instructions are emitted.
#[derive(Clone, Default)]
struct Value {
    readers_left: usize,
    /// Whether a reader needs every element of it in memory.
    materialize: bool,
    /// The access, if it is a load.
    load: Option<usize>,
    register: Option<Register>,
}

/// What a chunk is taken to cost with no vector instruction.
const GENERAL_CYCLES: usize = 100;

/// Emits instructions in the order of the expressions, and allocates registers by a linear scan:
/// one is free again as soon as its value's last reader has been emitted.
struct Emitter<'a> {
    source: &'a Loop,
    legal: &'a Legal,
    tiling: &'a Tiling,
    values: Vec<Value>,
    free: Vec<Register>,
    code: Bytecode,
}

impl<'a> Emitter<'a> {
    fn new(source: &'a Loop, legal: &'a Legal, tiling: &'a Tiling, selected: &[Selected]) -> Self {
        let mut values = vec![Value::default(); selected.len()];
        for choice in selected {
            for &operand in choice.operands() {
                values[operand].readers_left += 1;
                values[operand].materialize |=
                    matches!(choice, Selected::Apply { vector: None, .. });
            }
        }
        let mut code = Bytecode {
            body: Vec::with_capacity(selected.len() + source.sinks.len()),
            widest: legal.dtypes.iter().map(|dtype| dtype.width()).max().unwrap_or(1),
            times: vec![AccessTime::Never; tiling.widths.len()],
            ..Bytecode::default()
        };
        for (sink, &value) in source.sinks.iter().zip(&legal.sunk) {
            // A load that is only stored is moved, and needs no register.
            let is_load = matches!(selected[value], Selected::Load { .. });
            values[value].materialize |= sink.reduction.is_some() || !is_load;
        }
        for (index, choice) in selected.iter().enumerate() {
            let is_uniform = match *choice {
                Selected::Load { access } => {
                    values[index].load = Some(access);
                    tiling.is_uniform(access)
                }
                Selected::Apply { general: None, ref operands, .. } => {
                    operands.iter().all(|&operand| values[operand].register.is_some())
                }
                Selected::Apply { .. } | Selected::Absorbed => false,
            };
            let value = &mut values[index];
            if is_uniform && !value.materialize && value.readers_left > 0 {
                let register = *value.register.insert(code.uniforms as Register);
                code.splats.extend(value.load.map(|access| (access, register)));
                code.uniforms += 1;
            }
        }
        legal.sunk.iter().for_each(|&value| values[value].readers_left += 1);
        Self { source, legal, tiling, values, free: Vec::new(), code }
    }

    /// The accesses that `index` goes to, each with its reduction.
    fn sinks_of(&self, index: usize) -> impl Iterator<Item = (usize, Option<Reduction>)> + use<'a> {
        let first = self.tiling.widths.len() - self.source.sinks.len();
        let sinks = self.legal.sunk.iter().zip(&self.source.sinks).zip(first..);
        sinks
            .filter(move |((value, _), _)| **value == index)
            .map(|((_, sink), at)| (at, sink.reduction))
    }

    fn width(&self, index: usize) -> u8 {
        self.legal.dtypes[index].width() as u8
    }

    fn apply(
        &mut self,
        index: usize,
        vector: Option<VectorOp>,
        kernel: Option<ElementKernel>,
        operands: &[usize],
    ) {
        let (registers, width, last) = (self.read(operands), self.width(index), operands.len() - 1);
        let inputs = std::array::from_fn(|position| registers[position.min(last)]);
        if let Some(to) = self.values[index].register {
            let uniform =
                Instruction::Apply { vector, general: None, inputs, to, width, store: None };
            return self.code.prologue.push(uniform);
        }
        let general = kernel.map(|kernel| General {
            kernel,
            arity: operands.len() as u8,
            widths: std::array::from_fn(|position| self.width(operands[position.min(last)])),
            result: self.legal.dtypes[index],
        });
        // The result may reuse the register of an operand that dies here, unless they differ in
        // width, when it would overtake the operand, or that is a load, whose rows may be laid out
        // otherwise. A general kernel's result is apart from all its operands.
        let (early, late): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
            operands.iter().copied().partition(|&operand| {
                general.is_none()
                    && self.width(operand) == width
                    && self.values[operand].load.is_none()
            });
        self.release(&early);
        let to = self.define(index);
        self.release(&late);
        let direct = self.sinks_of(index).find(|&(access, reduction)| {
            general.is_none() && reduction.is_none() && self.tiling.strides(access)[1] == 1
        });
        if let Some((access, _)) = direct {
            self.code.times[access] = AccessTime::FirstWrite(self.now());
        }
        let store = direct.map(|(access, _)| access as u16);
        self.code.most_cycles_per_chunk += kernel.map_or(0, |kernel| 2 * LANES * kernel.cost());
        let cycles = vector.map_or(GENERAL_CYCLES, |vector| vector.cycles.into());
        self.emit(Instruction::Apply { vector, general, inputs, to, width, store }, cycles);
    }

    /// Stores and reduces a value that has just been computed.
    fn sinks(&mut self, index: usize) {
        for (access, reduction) in self.sinks_of(index) {
            let instruction = match (reduction, self.values[index].load) {
                (Some(reduction), _) => {
                    let sink = self.source.accesses().nth(access).expect("it was just listed");
                    let elements = sink.layout.distinct(&self.source.shape);
                    Instruction::Reduce {
                        from: self.read(&[index])[0],
                        access,
                        reduction,
                        elements,
                    }
                }
                (None, Some(from)) => {
                    self.code.times[from] = AccessTime::LastRead(self.now() + 1);
                    Instruction::Move { from, access }
                }
                (None, None) => {
                    if matches!(self.code.times[access], AccessTime::Never) {
                        self.code.times[access] = AccessTime::FirstWrite(self.now());
                    }
                    Instruction::Store { from: self.read(&[index])[0], access }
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
            let Value { materialize, load, register, .. } = self.values[operand];
            registers.push(register.unwrap_or_else(|| {
                let access = load.expect("only a load is read before it is emitted");
                let to = self.define(operand);
                self.emit(
                    Instruction::Load { access, to, materialize },
                    self.moving_cycles(access),
                );
                to
            }));
        }
        for &operand in operands {
            if let Some(access) = self.values[operand].load {
                self.code.times[access] = AccessTime::LastRead(self.now());
            }
        }
        registers
    }

    fn define(&mut self, index: usize) -> Register {
        let register = self.free.pop().unwrap_or_else(|| {
            self.code.registers += 1;
            (self.code.uniforms + self.code.registers - 1) as Register
        });
        *self.values[index].register.insert(register)
    }

    fn release(&mut self, operands: &[usize]) {
        for &operand in operands {
            let value = &mut self.values[operand];
            value.readers_left -= 1;
            let holds_tile = |&register: &Register| usize::from(register) >= self.code.uniforms;
            self.free.extend(
                value.register.filter(|register| value.readers_left == 0 && holds_tile(register)),
            );
        }
    }

    /// For a chunk that is broadcast, contiguous, or moved an element at a time.
    fn moving_cycles(&self, access: usize) -> usize {
        match self.tiling.strides(access)[1] {
            0 => 1,
            1 => 3,
            IRREGULAR => 8,
            _ => 16,
        }
    }

    /// The number of the next instruction.
    fn now(&self) -> u32 {
        self.code.body.len() as u32
    }

    fn emit(&mut self, instruction: Instruction, cycles: usize) {
        self.code.body.push(instruction);
        self.code.cycles_per_chunk += cycles;
        // Any access may miss the caches.
        self.code.most_cycles_per_chunk += cycles + LANES;
    }
}
