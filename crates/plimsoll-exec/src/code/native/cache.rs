//! The register allocator, which treats the registers as a cache of the plan's memory.
//!
//! Every element already has an address, so there is no stack frame: to spill a value is to store
//! it where the interpreter would have. A result is stored at once, unless its buffer is *local*,
//! which means that no other segment uses it. A local one is stored only if it is evicted before
//! its last use. So memory is up to date between segments, and there any register can be forgotten.
//!
//! The register to evict is the one whose next use is furthest away, which is Belady's rule.

use std::cmp::Reverse;

use plimsoll_kernels::Span;
use plimsoll_tensor::DType;

use super::x64::{Arithmetic, Condition, Encoder, Operand, RAX, RBP, RBX, Register};
use crate::graph::{Address, BufferId, Dense, Graph};

/// These hold the same thing all through a routine. A called function leaves them as they are.
pub(super) const ARENA: Register = RBX;
pub(super) const SPANS: Register = RBP;
pub(super) const METER: Register = 12;
/// Where an address is worked out. `RAX` is free for an op's own steps.
pub(super) const ADDRESS: Register = 11;
/// Two vector registers that are free for an op's own steps.
pub(super) const SPARE: [Register; 2] = [14, 15];

/// The registers that are left, with [`FLOAT`] added to the numbers of the vector ones.
const FLOAT: usize = 16;
const INTEGER_SLOTS: &[usize] = &[1, 2, 6, 7, 8, 9, 10, 13, 14, 15];
const FLOAT_SLOTS: &[usize] = &[16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29];

/// The next use of an element that its segment does not read again.
pub(super) const NEVER: u32 = u32::MAX;

/// An operand or a result of one instruction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Access {
    pub(super) element: Dense,
    /// The position of the next instruction in the segment that reads it.
    pub(super) next_use: u32,
    pub(super) is_local: bool,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    element: Dense,
    next_use: u32,
    /// Whether memory does not have it yet.
    is_dirty: bool,
    /// The [`Cache::clock`] at its latest use.
    used_at: u32,
}

/// What each register holds. An integer is always extended with zeros, and a boolean is 0 or 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents([Option<Entry>; 2 * FLOAT]);

pub(super) struct Cache<'a> {
    pub(super) graph: &'a Graph,
    pub(super) code: Encoder,
    pub(super) contents: Contents,
    /// The external buffers that the routine uses. Their spans come after the arena's.
    pub(super) externals: Vec<BufferId>,
    /// Counts instructions. What the present one has used is never evicted.
    clock: u32,
}

/// Whether it is computed in vector registers. Any other type is held as its bits.
pub(super) fn is_float(dtype: DType) -> bool {
    matches!(dtype, DType::F32 | DType::F64)
}

fn slots_for(dtype: DType) -> &'static [usize] {
    if is_float(dtype) { FLOAT_SLOTS } else { INTEGER_SLOTS }
}

fn register_of(slot: usize) -> Register {
    (slot % FLOAT) as Register
}

fn is_same(one: Dense, other: Dense) -> bool {
    one.buffer == other.buffer && one.bytes() == other.bytes()
}

impl<'a> Cache<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let (code, contents) = (Encoder::default(), Contents::default());
        Self { graph, code, contents, externals: Vec::new(), clock: 1 }
    }

    /// Starts a segment, which first reads each element at `first_use(element)`.
    pub(super) fn begin_segment(&mut self, first_use: impl Fn(Dense) -> u32) {
        for entry in self.contents.0.iter_mut().flatten() {
            entry.next_use = first_use(entry.element);
        }
    }

    /// Ends an instruction, and drops the local values that it was the last to read.
    pub(super) fn finish_instruction(&mut self) {
        self.clock += 1;
        for slot in &mut self.contents.0 {
            slot.take_if(|entry| entry.is_dirty && entry.next_use == NEVER);
        }
    }

    /// The bits of an immediate.
    pub(super) fn known(&self, element: Dense) -> Option<u64> {
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let bytes = (element.buffer == BufferId::IMMEDIATES)
            .then(|| &self.graph.immediates.bytes()[element.bytes()])?;
        Some(if element.dtype == DType::Bool { bits(bytes).min(1) } else { bits(bytes) })
    }

    /// A register that holds the operand until the instruction ends. This may change the flags,
    /// `RAX` and [`ADDRESS`], and so may all the other methods.
    pub(super) fn read(&mut self, operand: Access) -> Register {
        let Access { element, next_use, .. } = operand;
        let (dtype, width) = (element.dtype, element.dtype.width());
        let holds = |this: &Self, slot: usize| this.contents.0[slot].is_some_and(|it| is_same(it.element, element));
        let mut other_class = None;
        for slot in 0..self.contents.0.len() {
            if holds(self, slot) {
                let entry = self.contents.0[slot].as_mut().expect("it holds the element");
                (entry.next_use, entry.used_at) = (next_use, self.clock);
                other_class = Some(register_of(slot));
            }
        }
        if let Some(&slot) = slots_for(dtype).iter().find(|&&slot| holds(self, slot)) {
            return register_of(slot);
        }
        let slot = self.free_slot(dtype);
        match other_class {
            // It was written as a float and is read as an integer, or the other way about.
            Some(source) if is_float(dtype) => self.code.bits_to_float(width, register_of(slot), source),
            Some(source) => self.code.float_to_bits(width, register_of(slot), source),
            None => self.fetch(register_of(slot), element),
        }
        self.contents.0[slot] = Some(Entry { element, next_use, is_dirty: false, used_at: self.clock });
        register_of(slot)
    }

    fn fetch(&mut self, register: Register, element: Dense) {
        match self.known(element) {
            Some(bits) if is_float(element.dtype) => self.float_constant(register, bits),
            Some(bits) => self.code.constant(register, bits),
            None => {
                let address = self.address(element);
                self.load(element.dtype, register, address);
            }
        }
    }

    pub(super) fn float_constant(&mut self, register: Register, bits: u64) {
        self.code.constant(RAX, bits);
        self.code.bits_to_float(8, register, RAX);
    }

    pub(super) fn load(&mut self, dtype: DType, register: Register, address: Operand) {
        if is_float(dtype) {
            return self.code.load_float(dtype.width(), register, address);
        }
        self.code.load(dtype.width(), register, address);
        // A boolean in memory may be any byte.
        if dtype == DType::Bool {
            self.code.test(register);
            self.code.set_if(Condition::Unequal, register);
        }
    }

    pub(super) fn store(&mut self, dtype: DType, address: Operand, register: Register) {
        match is_float(dtype) {
            true => self.code.store_float(dtype.width(), address, register),
            false => self.code.store(dtype.width(), address, register),
        }
    }

    /// A register for a result, after the operands have been read. It is none of theirs, unless it
    /// is that of `first`, which nothing will read again.
    pub(super) fn target(&mut self, dtype: DType, first: Option<Access>) -> Register {
        let dying = first.filter(|first| first.is_local && first.next_use == NEVER);
        let is_dying = |&&slot: &&usize| {
            self.contents.0[slot].zip(dying).is_some_and(|(it, dying)| is_same(it.element, dying.element))
        };
        let reused = slots_for(dtype).iter().find(is_dying).copied();
        register_of(reused.unwrap_or_else(|| self.free_slot(dtype)))
    }

    /// Notes that `register`, which [`target`](Self::target) gave, now has the result.
    pub(super) fn write(&mut self, result: Access, register: Register) {
        let Access { element, next_use, is_local } = result;
        self.forget(element);
        if !is_local {
            let address = self.address(element);
            self.store(element.dtype, address, register);
        }
        let slot = usize::from(register) + if is_float(element.dtype) { FLOAT } else { 0 };
        self.contents.0[slot] = Some(Entry { element, next_use, is_dirty: is_local, used_at: self.clock });
    }

    /// Drops what is known of these elements, which are being given new values.
    pub(super) fn forget(&mut self, elements: Dense) {
        let bytes = elements.bytes();
        for slot in &mut self.contents.0 {
            slot.take_if(|Entry { element, .. }| {
                let own = element.bytes();
                element.buffer == elements.buffer && own.start < bytes.end && bytes.start < own.end
            });
        }
    }

    /// For a copy between two buffers at one address: what was known of `from` is now so of `to`.
    pub(super) fn rename(&mut self, from: Dense, to: Dense) {
        self.forget(to);
        for Entry { element, next_use, .. } in self.contents.0.iter_mut().flatten() {
            if element.buffer == from.buffer && (from.start, to.start) == (0, 0) {
                (element.buffer, *next_use) = (to.buffer, NEVER - 1);
            }
        }
    }

    fn free_slot(&mut self, dtype: DType) -> usize {
        let slots = slots_for(dtype).iter().copied();
        let worth_evicting = |&slot: &usize| match self.contents.0[slot] {
            None => (true, true, 0, Reverse(0)),
            Some(entry) => (entry.used_at != self.clock, false, entry.next_use, Reverse(entry.used_at)),
        };
        let slot = slots.max_by_key(worth_evicting).expect("there are registers");
        self.spill(slot);
        self.contents.0[slot] = None;
        slot
    }

    fn spill(&mut self, slot: usize) {
        if let Some(entry) = self.contents.0[slot].filter(|it| it.is_dirty && it.next_use != NEVER) {
            let address = self.address(entry.element);
            self.store(entry.element.dtype, address, register_of(slot));
        }
    }

    /// Stores what will be needed, and forgets all, as before a call. No register in use changes.
    pub(super) fn spill_all(&mut self) {
        (0..self.contents.0.len()).for_each(|slot| self.spill(slot));
        self.contents = Contents::default();
    }

    /// Forgets all, and loads as many of `elements` as fill half of the registers.
    pub(super) fn preload(&mut self, elements: impl Iterator<Item = Dense>) {
        self.contents = Contents::default();
        for element in elements {
            let slots = slots_for(element.dtype);
            let free = slots.iter().filter(|&&slot| self.contents.0[slot].is_none()).count();
            if free > slots.len() / 2 {
                self.read(Access { element, next_use: NEVER, is_local: false });
            }
        }
        self.finish_instruction();
    }

    /// Between segments, has the registers hold what they did in `wanted`. A value whose register
    /// has just been overwritten by another comes from memory, so the order does not matter.
    pub(super) fn restore(&mut self, wanted: &Contents) {
        for (slot, entry) in wanted.0.iter().enumerate() {
            let Some(Entry { element, .. }) = *entry else { continue };
            let holds = |&it: &usize| self.contents.0[it].is_some_and(|it| is_same(it.element, element));
            match slots_for(element.dtype).iter().copied().find(holds).map(register_of) {
                Some(source) if is_float(element.dtype) => self.code.copy_float(register_of(slot), source),
                Some(source) => self.code.copy(register_of(slot), source),
                None => self.fetch(register_of(slot), element),
            }
            self.contents.0[slot] = *entry;
        }
    }

    /// Where the first of `elements` is. It is good until [`ADDRESS`] is used again.
    pub(super) fn address(&mut self, elements: Dense) -> Operand {
        let (base, start) = match self.graph.buffers[elements.buffer].address {
            Some(Address::Arena(start)) => (Operand::Register(ARENA), start),
            Some(Address::External(host)) => (self.external(host), 0),
            None => unreachable!("the verifier found an address for every use"),
        };
        let offset = start + elements.bytes().start;
        match (base, i32::try_from(offset)) {
            (Operand::Register(base), Ok(displacement)) => Operand::Memory(base, displacement),
            (_, Ok(displacement)) => {
                self.code.load(8, ADDRESS, base);
                Operand::Memory(ADDRESS, displacement)
            }
            (_, Err(_)) => {
                self.code.constant(ADDRESS, offset as u64);
                self.code.arithmetic(Arithmetic::Add, 8, ADDRESS, base);
                Operand::Memory(ADDRESS, 0)
            }
        }
    }

    /// The word that holds an external buffer's address.
    fn external(&mut self, host: BufferId) -> Operand {
        let known = self.externals.iter().position(|&it| it == host);
        let position = known.unwrap_or_else(|| {
            self.externals.push(host);
            self.externals.len() - 1
        });
        address_of_span(1 + position)
    }
}

pub(super) fn address_of_span(position: usize) -> Operand {
    Operand::Memory(SPANS, (position * size_of::<Span>() + Span::address_offset()) as i32)
}
