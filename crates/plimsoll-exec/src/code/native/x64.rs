//! Encodes the x86-64 instructions that routines are made of.
//!
//! Nearly all have one form: prefixes, an opcode, and a ModRM byte that names a register and a
//! second operand, which is a register or memory. Registers are numbered 0 to 15, and the fourth bit
//! of each number is in a prefix: REX for integer instructions, and VEX for those on floats, where
//! it names a third register too. Intel's manual, volume 2, chapter 2, has the details.

/// An integer register or a vector register, as the instruction says.
pub(super) type Register = u8;

pub(super) const RAX: Register = 0;
pub(super) const RDX: Register = 2;
pub(super) const RBX: Register = 3;
pub(super) const RSP: Register = 4;
pub(super) const RBP: Register = 5;
pub(super) const RSI: Register = 6;
pub(super) const RDI: Register = 7;

/// The second operand of a ModRM byte.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    Register(Register),
    /// At the address in an integer register, plus a displacement.
    Memory(Register, i32),
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

/// The arithmetic instructions that share their encodings, each with its number in them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Arithmetic {
    Add = 0,
    Or = 1,
    SubtractWithBorrow = 3,
    And = 4,
    Subtract = 5,
    Xor = 6,
    Compare = 7,
}

/// What a jump, a `set` or a `cmov` tests. "Below" and "above" are the unsigned orders.
#[derive(Clone, Copy, Debug)]
pub(super) enum Condition {
    Below = 2,
    AboveOrEqual = 3,
    Equal = 4,
    Unequal = 5,
    BelowOrEqual = 6,
    Above = 7,
    Negative = 8,
    NotNegative = 9,
    Less = 12,
    GreaterOrEqual = 13,
    LessOrEqual = 14,
    Greater = 15,
}

/// A VEX instruction: its table of opcodes, the old prefix that it stands for, and its opcode.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vex(pub(super) Table, pub(super) Prefix, pub(super) u8);

#[derive(Clone, Copy, Debug)]
pub(super) enum Table {
    X0F = 1,
    X0F38 = 2,
    X0F3A = 3,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Prefix {
    None = 0,
    X66 = 1,
    XF3 = 2,
    XF2 = 3,
}

impl Vex {
    /// The instruction with this opcode on one float of `width` bytes.
    pub(super) fn scalar(opcode: u8, width: usize) -> Self {
        Self(Table::X0F, if width == 4 { Prefix::XF3 } else { Prefix::XF2 }, opcode)
    }
}

/// A jump whose target is not known yet.
#[must_use]
pub(super) struct Forward(usize);

/// Machine code so far. Widths are in bytes, and one under 8 means 4 unless a method says otherwise.
#[derive(Default)]
pub(super) struct Encoder {
    pub(super) bytes: Vec<u8>,
}

impl Encoder {
    pub(super) fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// An integer instruction. Some opcodes take a part of themselves in place of `register`.
    pub(super) fn integer(
        &mut self,
        opcode: &[u8],
        width: usize,
        register: Register,
        operand: impl Into<Operand>,
    ) {
        // Even an empty REX prefix is written, since without one the low bytes of four of the
        // registers would be taken for the second bytes of four others.
        let operand = operand.into();
        self.raw(&[0x40 | u8::from(width == 8) << 3 | register >> 3 << 2 | operand.number() >> 3]);
        self.raw(opcode);
        self.mod_rm(register, operand);
    }

    /// `target = op(first, second)`. An instruction with no first operand wants 0 for it.
    pub(super) fn vex(
        &mut self,
        Vex(table, prefix, opcode): Vex,
        integer_width: usize,
        [target, first]: [Register; 2],
        second: impl Into<Operand>,
    ) {
        // The prefix has the registers' bits inverted.
        let second = second.into();
        let high_bits = target >> 3 << 7 | second.number() >> 3 << 5;
        let is_wide = u8::from(integer_width == 8);
        self.raw(&[0xC4, !high_bits & 0xE0 | table as u8]);
        self.raw(&[is_wide << 7 | (!first & 15) << 3 | prefix as u8, opcode]);
        self.mod_rm(target, second);
    }

    fn mod_rm(&mut self, register: Register, operand: Operand) {
        let fields = (register & 7) << 3 | operand.number() & 7;
        let Operand::Memory(base, displacement) = operand else { return self.raw(&[0xC0 | fields]) };
        let is_short = i8::try_from(displacement).is_ok();
        self.raw(&[if is_short { 0x40 } else { 0x80 } | fields]);
        // This number means that a byte follows to name the base.
        if base & 7 == RSP {
            self.raw(&[0x24]);
        }
        self.raw(&displacement.to_le_bytes()[..if is_short { 1 } else { 4 }]);
    }

    pub(super) fn arithmetic(
        &mut self,
        op: Arithmetic,
        width: usize,
        target: Register,
        operand: impl Into<Operand>,
    ) {
        self.integer(&[(op as u8) << 3 | 3], width, target, operand);
    }

    /// `constant` is sign-extended to `width`.
    pub(super) fn arithmetic_with(
        &mut self,
        op: Arithmetic,
        width: usize,
        target: impl Into<Operand>,
        constant: i32,
    ) {
        let is_short = i8::try_from(constant).is_ok();
        self.integer(&[if is_short { 0x83 } else { 0x81 }], width, op as u8, target);
        self.raw(&constant.to_le_bytes()[..if is_short { 1 } else { 4 }]);
    }

    /// Reads exactly `width` bytes, and fills the rest of `target` with zeros. No flag changes.
    pub(super) fn load(&mut self, width: usize, target: Register, source: impl Into<Operand>) {
        let opcode: &[u8] = match width {
            1 => &[0x0F, 0xB6],
            2 => &[0x0F, 0xB7],
            _ => &[0x8B],
        };
        self.integer(opcode, width, target, source);
    }

    /// Reads exactly `width` bytes, and fills the rest of `target` with their sign.
    pub(super) fn load_signed(&mut self, width: usize, target: Register, source: Register) {
        let opcode: &[u8] = match width {
            1 => &[0x0F, 0xBE],
            2 => &[0x0F, 0xBF],
            4 => &[0x63],
            _ => &[0x8B],
        };
        self.integer(opcode, 8, target, source);
    }

    /// Writes exactly `width` bytes.
    pub(super) fn store(&mut self, width: usize, target: Operand, source: Register) {
        if width == 2 {
            self.raw(&[0x66]);
        }
        self.integer(&[if width == 1 { 0x88 } else { 0x89 }], width, source, target);
    }

    pub(super) fn copy(&mut self, target: Register, source: Register) {
        if target != source {
            self.load(8, target, source);
        }
    }

    /// No flag changes.
    pub(super) fn constant(&mut self, target: Register, bits: u64) {
        let is_wide = bits > u32::MAX.into();
        self.raw(&[0x40 | u8::from(is_wide) << 3 | target >> 3, 0xB8 | target & 7]);
        self.raw(&bits.to_le_bytes()[..if is_wide { 8 } else { 4 }]);
    }

    /// Sets the flags by whether `register`, which has at most 32 bits, is zero.
    pub(super) fn test(&mut self, register: Register) {
        self.integer(&[0x85], 4, register, register);
    }

    /// `target` becomes 1 if the condition holds, or else 0.
    pub(super) fn set_if(&mut self, condition: Condition, target: Register) {
        self.integer(&[0x0F, 0x90 | condition as u8], 1, 0, target);
        self.load(1, target, target);
    }

    pub(super) fn copy_if(&mut self, condition: Condition, target: Register, source: Register) {
        self.integer(&[0x0F, 0x40 | condition as u8], 8, target, source);
    }

    /// `kind` is 4 to shift left, 5 to shift right, and 7 to shift right and keep the sign.
    pub(super) fn shift_by(&mut self, kind: u8, width: usize, target: Register, bits: u8) {
        self.integer(&[0xC1], width, kind, target);
        self.raw(&[bits]);
    }

    pub(super) fn load_float(&mut self, width: usize, target: Register, source: Operand) {
        self.vex(Vex::scalar(0x10, width), 4, [target, 0], source);
    }

    pub(super) fn store_float(&mut self, width: usize, target: Operand, source: Register) {
        self.vex(Vex::scalar(0x11, width), 4, [source, 0], target);
    }

    pub(super) fn copy_float(&mut self, target: Register, source: Register) {
        if target != source {
            self.vex(Vex(Table::X0F, Prefix::None, 0x28), 4, [target, 0], source);
        }
    }

    /// Moves bits from an integer register to a vector register.
    pub(super) fn bits_to_float(&mut self, width: usize, target: Register, source: Register) {
        self.vex(Vex(Table::X0F, Prefix::X66, 0x6E), width, [target, 0], source);
    }

    pub(super) fn float_to_bits(&mut self, width: usize, target: Register, source: Register) {
        self.vex(Vex(Table::X0F, Prefix::X66, 0x7E), width, [source, 0], target);
    }

    pub(super) fn push(&mut self, register: Register) {
        self.raw(&[0x40 | register >> 3, 0x50 | register & 7]);
    }

    pub(super) fn pop(&mut self, register: Register) {
        self.raw(&[0x40 | register >> 3, 0x58 | register & 7]);
    }

    /// Calls a function of the program's own, which may be too far away for a relative call.
    pub(super) fn call(&mut self, function: *const ()) {
        self.constant(RAX, function.expose_provenance() as u64);
        self.integer(&[0xFF], 4, 2, RAX);
    }

    pub(super) fn position(&self) -> usize {
        self.bytes.len()
    }

    /// Jumps, always or on a condition, to where [`land`](Self::land) is called.
    pub(super) fn jump_forward(&mut self, condition: Option<Condition>) -> Forward {
        match condition {
            Some(condition) => self.raw(&[0x0F, 0x80 | condition as u8, 0, 0, 0, 0]),
            None => self.raw(&[0xE9, 0, 0, 0, 0]),
        }
        Forward(self.position())
    }

    pub(super) fn land(&mut self, jump: Forward) {
        self.aim(jump, self.position());
    }

    pub(super) fn jump_back(&mut self, condition: Option<Condition>, target: usize) {
        let jump = self.jump_forward(condition);
        self.aim(jump, target);
    }

    /// A jump's last four bytes say how far its target is from its own end.
    fn aim(&mut self, Forward(end): Forward, target: usize) {
        let distance = i32::try_from(target as isize - end as isize).expect("routines are short");
        self.bytes[end - 4..end].copy_from_slice(&distance.to_le_bytes());
    }
}

impl Operand {
    fn number(self) -> Register {
        let (Self::Register(register) | Self::Memory(register, _)) = self;
        register
    }
}
