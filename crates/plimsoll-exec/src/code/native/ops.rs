//! Instruction selection: the machine instructions for each op.
//!
//! An op is written out only where the CPU gives the interpreter's bits in a few instructions. Any
//! other becomes a call of the interpreter's own function for it, so none is ever missing.
//!
//! A result may get the register of the first operand, and of no other. So each sequence here is
//! done with its first operand, or has it in the result's register, before it writes that.

use plimsoll_ir::op::{BinaryOp::*, Direction, Elementwise, Elementwise::*, UnaryOp::*};
use plimsoll_kernels::ScalarOp;
use plimsoll_tensor::DType;

use super::cache::{ADDRESS, Access, Cache, SPARE, is_float};
use super::x64::{Arithmetic, Condition, Operand, Prefix, RAX, RDI, RDX, RSI, Register, Table, Vex};
use crate::graph::Dense;

/// The opcodes of ops on one float.
const SQRT: u8 = 0x51;
const ADD: u8 = 0x58;
const MULTIPLY: u8 = 0x59;
const OTHER_WIDTH: u8 = 0x5A;
const SUBTRACT: u8 = 0x5C;
const MINIMUM: u8 = 0x5D;
const DIVIDE: u8 = 0x5E;
const MAXIMUM: u8 = 0x5F;
const FROM_INTEGER: u8 = 0x2A;
const COMPARE: u8 = 0xC2;
/// Ops on all the bits of a vector register.
const AND: Vex = Vex(Table::X0F, Prefix::None, 0x54);
const OR: Vex = Vex(Table::X0F, Prefix::None, 0x56);
const XOR: Vex = Vex(Table::X0F, Prefix::None, 0x57);
const BLEND: Vex = Vex(Table::X0F3A, Prefix::X66, 0x4A);
/// What [`COMPARE`] tests for, beside the six relations: that either operand is a NaN.
const UNORDERED: u8 = 3;

impl Cache<'_> {
    /// Writes the op, and returns the register of its result, unless it has to be a call.
    pub(super) fn apply(&mut self, op: Elementwise, operands: &[Access], to: DType) -> Option<Register> {
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        let dtype = b.element.dtype;
        match op {
            Select => Some(self.select(a, [operands[1], b])),
            Convert(_) => self.convert(a, to),
            _ if is_float(dtype) => self.of_floats(op, a, b),
            _ if dtype == DType::Bool => match op {
                Unary(Not) => Some(self.in_place(a, |this, it| this.code.arithmetic_with(Arithmetic::Xor, 4, it, 1))),
                Binary(Add) => self.of_integers(Binary(Or), a, b),
                _ => self.of_integers(op, a, b),
            },
            _ if dtype.is_integer() && dtype.width() >= 4 => self.of_integers(op, a, b),
            _ => None,
        }
    }

    /// Calls `op`, which has one operand or two, and must stay where it is.
    pub(super) fn call(&mut self, op: &ScalarOp, operands: &[Access], to: DType) -> Register {
        let registers = [operands[0], operands[operands.len() - 1]].map(|it| (it.element.dtype, self.read(it)));
        self.spill_all();
        // Through two free registers, since either operand may be where the other has to go.
        for (free, (dtype, register)) in [RAX, ADDRESS].into_iter().zip(registers) {
            match is_float(dtype) {
                true => self.code.float_to_bits(dtype.width(), free, register),
                false => self.code.copy(free, register),
            }
        }
        self.code.copy(RSI, RAX);
        self.code.copy(RDX, ADDRESS);
        self.code.constant(RDI, std::ptr::from_ref(op).expose_provenance() as u64);
        self.code.call(op.function() as *const ());
        let result = self.target(to, None);
        match is_float(to) {
            true => self.code.bits_to_float(to.width(), result, RAX),
            false => self.code.copy(result, RAX),
        }
        result
    }

    /// The address of `table[index]`, with the index clamped. It is good until `RAX` is used again.
    pub(super) fn entry(&mut self, table: Dense, index: Register) -> Operand {
        self.code.constant(RAX, (table.len - 1).min(u32::MAX as usize) as u64);
        self.code.arithmetic(Arithmetic::Compare, 4, index, RAX);
        self.code.copy_if(Condition::Below, RAX, index);
        self.code.shift_by(4, 8, RAX, table.dtype.width().ilog2() as u8);
        let Operand::Memory(base, displacement) = self.address(table) else {
            unreachable!("a table is in memory")
        };
        self.code.arithmetic(Arithmetic::Add, 8, RAX, base);
        Operand::Memory(RAX, displacement)
    }

    /// With no jump, since a program's conditions are often as good as random.
    fn select(&mut self, picks: Access, choices: [Access; 2]) -> Register {
        let dtype = choices[0].element.dtype;
        let (picks, [if_true, if_false]) = (self.read(picks), choices.map(|it| self.read(it)));
        let result = self.target(dtype, None);
        if is_float(dtype) {
            // 1 becomes a mask of all ones.
            self.code.copy(RAX, picks);
            self.code.integer(&[0xF7], 8, 3, RAX);
            self.code.bits_to_float(8, SPARE[0], RAX);
            self.blend(result, SPARE[0], [if_true, if_false]);
        } else {
            self.code.copy(result, if_false);
            self.code.test(picks);
            self.code.copy_if(Condition::Unequal, result, if_true);
        }
        result
    }

    fn blend(&mut self, result: Register, mask: Register, [if_set, if_clear]: [Register; 2]) {
        self.code.vex(BLEND, 4, [result, if_clear], if_set);
        self.code.raw(&[mask << 4]);
    }

    fn convert(&mut self, a: Access, to: DType) -> Option<Register> {
        let from = a.element.dtype;
        let is_exact = |dtype: DType| dtype == DType::Bool || (dtype.is_integer() && !dtype.is_storage_only());
        let is_written_out = from == to
            || is_exact(from) && is_exact(to)
            || is_float(to) && (is_float(from) || is_exact(from) && from != DType::U64);
        if !is_written_out {
            return None;
        }
        let (mut source, result) = (self.read(a), self.target(to, Some(a)));
        if from.is_signed() && (is_float(to) || to.width() > from.width()) {
            self.code.load_signed(from.width(), RAX, source);
            source = RAX;
        }
        match (is_float(from), is_float(to)) {
            (true, _) if from == to => self.code.copy_float(result, source),
            (true, _) => self.float(OTHER_WIDTH, from.width(), result, [source; 2]),
            (false, true) => {
                // It keeps the upper part of a register, and would wait for whatever wrote that.
                self.code.vex(XOR, 4, [SPARE[0]; 2], SPARE[0]);
                self.code.vex(Vex::scalar(FROM_INTEGER, to.width()), 8, [result, SPARE[0]], source);
            }
            _ if from == to => self.code.copy(result, source),
            _ if to == DType::Bool => {
                self.code.arithmetic_with(Arithmetic::Compare, 8, source, 0);
                self.code.set_if(Condition::Unequal, result);
            }
            _ => self.code.load(to.width(), result, source),
        }
        Some(result)
    }

    /// Copies the integer `a` to the result's register, for `change` to work on there.
    fn in_place(&mut self, a: Access, change: impl FnOnce(&mut Self, Register)) -> Register {
        let (source, result) = (self.read(a), self.target(a.element.dtype, Some(a)));
        self.code.copy(result, source);
        change(self, result);
        result
    }

    /// `b` as a part of an instruction, if it is an immediate that fits in one.
    fn short_constant(&self, b: Access) -> Option<i32> {
        let bits = self.known(b.element)?;
        if b.element.dtype.width() == 8 { i32::try_from(bits as i64).ok() } else { Some(bits as i32) }
    }

    /// For integers of 32 or 64 bits, and for booleans.
    fn of_integers(&mut self, op: Elementwise, a: Access, b: Access) -> Option<Register> {
        let (width, is_signed) = (a.element.dtype.width().max(4), a.element.dtype.is_signed());
        let arithmetic = match op {
            Binary(Add) => Arithmetic::Add,
            Binary(Subtract) => Arithmetic::Subtract,
            Binary(And) => Arithmetic::And,
            Binary(Or) => Arithmetic::Or,
            Binary(Xor) => Arithmetic::Xor,
            Compare(_) => Arithmetic::Compare,
            Unary(Not) => return Some(self.in_place(a, |this, it| this.code.integer(&[0xF7], width, 2, it))),
            Unary(Negate) => return Some(self.in_place(a, |this, it| this.code.integer(&[0xF7], width, 3, it))),
            Binary(Multiply) => {
                let b = self.read(b);
                return Some(self.in_place(a, |this, it| this.code.integer(&[0x0F, 0xAF], width, it, b)));
            }
            Binary(Maximum | Minimum) => {
                let loses = if op == Binary(Maximum) { Direction::Lt } else { Direction::Gt };
                let b = self.read(b);
                return Some(self.in_place(a, |this, it| {
                    this.code.arithmetic(Arithmetic::Compare, width, it, b);
                    this.code.copy_if(condition(loses, is_signed), it, b);
                }));
            }
            Binary(ShiftLeft | ShiftRightLogical | ShiftRightArithmetic) => return Some(self.shift(op, a, b)),
            _ => return None,
        };
        let second = self.short_constant(b).ok_or_else(|| self.read(b));
        let emit = |this: &mut Self, first| match second {
            Ok(constant) => this.code.arithmetic_with(arithmetic, width, first, constant),
            Err(register) => this.code.arithmetic(arithmetic, width, first, register),
        };
        let Compare(how) = op else { return Some(self.in_place(a, emit)) };
        let (first, result) = (self.read(a), self.target(DType::Bool, Some(a)));
        emit(self, first);
        self.code.set_if(condition(how.direction, is_signed), result);
        Some(result)
    }

    /// The CPU takes a shift's amount modulo the width, where StableHLO shifts every bit out.
    fn shift(&mut self, op: Elementwise, a: Access, amount: Access) -> Register {
        let (kind, prefix) = match op {
            Binary(ShiftLeft) => (4, Prefix::X66),
            Binary(ShiftRightLogical) => (5, Prefix::XF2),
            _ => (7, Prefix::XF3),
        };
        let (width, bits) = (a.element.dtype.width(), a.element.dtype.bits());
        if let Some(amount) = self.known(amount.element).filter(|&amount| amount < bits.into()) {
            return self.in_place(a, |this, it| this.code.shift_by(kind, width, it, amount as u8));
        }
        let (amount, source) = (self.read(amount), self.read(a));
        let (result, by_register) = (self.target(a.element.dtype, Some(a)), Vex(Table::X0F38, prefix, 0xF7));
        self.code.arithmetic_with(Arithmetic::Compare, width, amount, bits as i32);
        if op == Binary(ShiftRightArithmetic) {
            self.code.constant(RAX, u64::from(bits - 1));
            self.code.copy_if(Condition::Below, RAX, amount);
            self.code.vex(by_register, width, [result, RAX], source);
        } else {
            // The borrow of that comparison becomes a mask: all ones if the amount is in range.
            self.code.arithmetic(Arithmetic::SubtractWithBorrow, 8, RAX, RAX);
            self.code.vex(by_register, width, [result, amount], source);
            self.code.arithmetic(Arithmetic::And, width, result, RAX);
        }
        result
    }

    fn float(&mut self, opcode: u8, width: usize, result: Register, [a, b]: [Register; 2]) {
        self.code.vex(Vex::scalar(opcode, width), 4, [result, a], b);
    }

    /// `mask` becomes all ones if the relation holds, or else zeros.
    fn compare_floats(&mut self, relation: u8, width: usize, mask: Register, operands: [Register; 2]) {
        self.float(COMPARE, width, mask, operands);
        self.code.raw(&[relation]);
    }

    fn of_floats(&mut self, op: Elementwise, a: Access, b: Access) -> Option<Register> {
        let is_written_out = match op {
            Binary(op) => matches!(op, Add | Subtract | Multiply | Divide | Maximum | Minimum),
            Unary(op) => matches!(op, Negate | Abs | Sqrt | Rsqrt | Floor | Ceil | RoundHalfEven | IsFinite),
            Compare(how) => !how.total_order,
            _ => false,
        };
        if !is_written_out {
            return None;
        }
        let dtype = a.element.dtype;
        let (width, sign, [spare, other_spare]) = (dtype.width(), 1 << (dtype.bits() - 1), SPARE);
        let (x, y) = (self.read(a), self.read(b));
        let result = self.target(op.result_dtype(dtype).ok()?, Some(a));
        match op {
            Binary(Add) => self.float(ADD, width, result, [x, y]),
            Binary(Subtract) => self.float(SUBTRACT, width, result, [x, y]),
            Binary(Multiply) => self.float(MULTIPLY, width, result, [x, y]),
            Binary(Divide) => self.float(DIVIDE, width, result, [x, y]),
            Binary(extreme) => {
                // As `Number::larger` does it. Each order gives its second operand on a tie, so
                // joining their bits orders the zeros. A NaN comes from the sum.
                let (opcode, join) = if extreme == Maximum { (MAXIMUM, AND) } else { (MINIMUM, OR) };
                self.float(opcode, width, spare, [x, y]);
                self.float(opcode, width, other_spare, [y, x]);
                self.code.vex(join, 4, [spare; 2], other_spare);
                self.compare_floats(UNORDERED, width, other_spare, [x, y]);
                self.float(ADD, width, result, [x, y]);
                self.blend(result, other_spare, [result, spare]);
                // Multiplying by one flushes a subnormal number, if the run does that.
                self.float_constant(spare, dtype.float_bits(1.0));
                self.float(MULTIPLY, width, result, [result, spare]);
            }
            Unary(Negate | Abs) => {
                let (mask, bitwise) = if op == Unary(Abs) { (!sign, AND) } else { (sign, XOR) };
                self.float_constant(spare, mask);
                self.code.vex(bitwise, 4, [result, x], spare);
            }
            Unary(Sqrt) => self.float(SQRT, width, result, [x, x]),
            Unary(Rsqrt) => {
                // In `f64`, as the general kernel has it.
                self.code.copy_float(result, x);
                if width == 4 {
                    self.float(OTHER_WIDTH, 4, result, [result; 2]);
                }
                self.float(SQRT, 8, result, [result; 2]);
                self.float_constant(spare, 1_f64.to_bits());
                self.float(DIVIDE, 8, result, [spare, result]);
                if width == 4 {
                    self.float(OTHER_WIDTH, 8, result, [result; 2]);
                }
            }
            Unary(IsFinite) => {
                self.code.float_to_bits(width, result, x);
                self.code.constant(RAX, dtype.float_bits(f64::INFINITY));
                self.code.arithmetic(Arithmetic::And, width, result, RAX);
                self.code.arithmetic(Arithmetic::Compare, width, result, RAX);
                self.code.set_if(Condition::Unequal, result);
            }
            Unary(rounding) => {
                let mode = [RoundHalfEven, Floor, Ceil].iter().position(|&it| it == rounding)?;
                let round = Vex(Table::X0F3A, Prefix::X66, if width == 4 { 0x0A } else { 0x0B });
                self.code.vex(round, 4, [result, x], x);
                self.code.raw(&[mode as u8]);
            }
            Compare(how) => {
                let relation = match how.direction {
                    Direction::Eq => 0,
                    Direction::Lt => 1,
                    Direction::Le => 2,
                    Direction::Ne => 4,
                    Direction::Ge => 13,
                    Direction::Gt => 14,
                };
                self.compare_floats(relation, width, spare, [x, y]);
                self.code.float_to_bits(4, result, spare);
                self.code.arithmetic_with(Arithmetic::And, 4, result, 1);
            }
            _ => unreachable!("it is not written out"),
        }
        Some(result)
    }
}

fn condition(direction: Direction, is_signed: bool) -> Condition {
    let [signed, unsigned] = match direction {
        Direction::Eq => [Condition::Equal; 2],
        Direction::Ne => [Condition::Unequal; 2],
        Direction::Lt => [Condition::Less, Condition::Below],
        Direction::Le => [Condition::LessOrEqual, Condition::BelowOrEqual],
        Direction::Gt => [Condition::Greater, Condition::Above],
        Direction::Ge => [Condition::GreaterOrEqual, Condition::AboveOrEqual],
    };
    if is_signed { signed } else { unsigned }
}
