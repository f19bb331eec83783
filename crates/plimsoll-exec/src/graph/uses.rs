//! The elements that a task reads and writes.
//!
//! Uses are not stored. They are read off the task's work whenever a pass asks, so the two cannot
//! come to disagree.

use std::ops::Range;
use std::slice;

use get_size2::GetSize;
use plimsoll_kernels::{Access, Expr, Loop};
use plimsoll_tensor::DType;
use smallvec::SmallVec;

use super::{BufferId, Id, Task, View, Work};

/// Consecutive elements of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Dense {
    pub(crate) buffer: BufferId,
    pub(crate) dtype: DType,
    /// In elements, as `len` is.
    pub(crate) start: usize,
    pub(crate) len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Read,
    Write,
    /// Reads, and writes some or all.
    Update,
}

/// Exactly the elements that a task touches through one operand: for each index of `shape`, the
/// element `offset + index · strides` of the buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use<'a> {
    pub(crate) buffer: BufferId,
    pub(crate) mode: Mode,
    pub(crate) dtype: DType,
    pub(crate) offset: usize,
    pub(crate) shape: &'a [usize],
    pub(crate) strides: &'a [isize],
}

impl GetSize for Dense {}

impl Dense {
    /// Where they are in the buffer.
    pub(crate) fn bytes(&self) -> Range<usize> {
        self.start * self.dtype.width()..(self.start + self.len) * self.dtype.width()
    }

    /// One of them.
    pub(crate) fn element(self, index: usize) -> Self {
        Self { start: self.start + index, len: 1, ..self }
    }

    pub(crate) fn used(&self, mode: Mode) -> Use<'_> {
        let Self { buffer, dtype, start: offset, .. } = *self;
        Use { buffer, mode, dtype, offset, shape: slice::from_ref(&self.len), strides: &[1] }
    }
}

impl View {
    fn used(&self, mode: Mode) -> Use<'_> {
        let (offset, strides) = (self.layout.offset, &self.layout.strides[..]);
        Use { buffer: self.buffer, mode, dtype: self.dtype(), offset, shape: self.shape(), strides }
    }
}

impl<'a> Use<'a> {
    fn of_access(access: &'a Access, shape: &'a [usize], mode: Mode) -> Self {
        let (offset, strides) = (access.layout.offset, &access.layout.strides[..]);
        Self {
            buffer: BufferId::new(access.buffer),
            mode,
            dtype: access.dtype,
            offset,
            shape,
            strides,
        }
    }

    pub(crate) fn reads(&self) -> bool {
        self.mode != Mode::Write
    }

    pub(crate) fn writes(&self) -> bool {
        self.mode != Mode::Read
    }

    /// The size and stride of each axis along which it moves.
    pub(crate) fn moving_axes(&self) -> impl Iterator<Item = (usize, isize)> {
        let axes = self.shape.iter().copied().zip(self.strides.iter().copied());
        axes.filter(|&(size, stride)| size > 1 && stride != 0)
    }

    /// From its lowest byte to just past its highest. In a wrong graph that may be outside the
    /// buffer, and so the numbers are wide and signed.
    pub(crate) fn hull(&self) -> Range<i128> {
        let (mut lowest, mut highest) = (self.offset as i128, self.offset as i128);
        for (size, stride) in self.moving_axes() {
            let end = if stride < 0 { &mut lowest } else { &mut highest };
            *end = end.saturating_add((size as i128 - 1) * stride as i128);
        }
        let width = self.dtype.width() as i128;
        lowest.saturating_mul(width)..highest.saturating_add(1).saturating_mul(width)
    }
}

impl Task {
    /// What the task itself touches, in the order of its work's fields, and then its scratch. That
    /// leaves out empty tensors, and whatever the tasks in its blocks touch.
    pub(crate) fn uses(&self) -> SmallVec<[Use<'_>; 4]> {
        use Mode::{Read, Update, Write};
        let mut uses = SmallVec::<[_; 4]>::new();
        match &self.work {
            Work::Loop(nest) => {
                uses.extend(nest.loads().map(|load| Use::of_access(load, &nest.shape, Read)));
                let sinks = nest.sinks.iter();
                uses.extend(sinks.map(|sink| Use::of_access(&sink.to, &nest.shape, Write)));
            }
            Work::Product(product) => {
                uses.extend(product.factors.iter().map(|factor| factor.used(Read)));
                if let Some((factor, packed)) = &product.packed {
                    uses[*factor] = packed.used(Read);
                }
                if let Some(recipe) = &product.recipe {
                    uses.remove(recipe.operand);
                    let shape = &recipe.parts[0].shape;
                    uses.extend(recipe.loads().map(|load| Use::of_access(load, shape, Read)));
                }
                uses.push(product.result.used(if product.adds { Update } else { Write }));
            }
            Work::Scalar(scalar) => {
                uses.extend(scalar.operands.iter().map(|operand| operand.used(Read)));
                uses.push(scalar.result.used(Write));
            }
            Work::Indexed(indexed) => {
                let (table, element) =
                    if indexed.is_store { (Update, Read) } else { (Read, Write) };
                uses.extend([indexed.table.used(table), indexed.index.used(Read)]);
                uses.push(indexed.element.used(element));
            }
            Work::Call(call) => {
                let (updated, written) = call.outputs.split_at(call.updated);
                uses.extend(call.inputs.iter().map(|input| input.used(Read)));
                uses.extend(updated.iter().map(|output| output.used(Update)));
                uses.extend(written.iter().map(|output| output.used(Write)));
            }
            Work::Copy { from, to } => uses.extend([from.used(Read), to.used(Write)]),
            Work::Assert { operands, .. } => uses.extend(operands.iter().map(|one| one.used(Read))),
            Work::Case { index, .. } => uses.push(index.used(Read)),
            Work::While { .. } => {}
        }
        uses.extend(self.scratch.as_ref().map(|scratch| scratch.used(Write)));
        uses.retain(|used| !used.shape.contains(&0));
        uses
    }
}

impl Work {
    /// Has it use the buffer `renamed(b)` wherever it used `b`. It must not have been prepared.
    pub(crate) fn rename(&mut self, renamed: &dyn Fn(BufferId) -> BufferId) {
        let rename = |buffer: &mut BufferId| *buffer = renamed(*buffer);
        let rename_in = |nest: &mut Loop| {
            let loads = nest.exprs.iter_mut().filter_map(|expr| match expr {
                Expr::Load(access) => Some(access),
                Expr::Apply { .. } => None,
            });
            for access in loads.chain(nest.sinks.iter_mut().map(|sink| &mut sink.to)) {
                access.buffer = renamed(BufferId::new(access.buffer)).index();
            }
        };
        match self {
            Self::Loop(nest) => rename_in(nest),
            Self::Product(product) => {
                product.factors.iter_mut().for_each(|factor| rename(&mut factor.buffer));
                product.recipe.iter_mut().flat_map(|recipe| &mut recipe.parts).for_each(rename_in);
                rename(&mut product.result.buffer);
            }
            Self::Scalar(scalar) => {
                scalar.operands.iter_mut().for_each(|operand| rename(&mut operand.buffer));
                rename(&mut scalar.result.buffer);
            }
            Self::Indexed(indexed) => {
                let all = [&mut indexed.table, &mut indexed.index, &mut indexed.element];
                all.into_iter().for_each(|dense| rename(&mut dense.buffer));
            }
            Self::Call(call) => {
                let views = call.inputs.iter_mut().chain(&mut call.outputs);
                views.for_each(|view| rename(&mut view.buffer));
            }
            Self::Copy { from, to } => {
                [from, to].into_iter().for_each(|end| rename(&mut end.buffer));
            }
            Self::Assert { operands, .. } => {
                operands.iter_mut().for_each(|operand| rename(&mut operand.buffer));
            }
            Self::Case { index, .. } => rename(&mut index.buffer),
            Self::While { .. } => {}
        }
    }
}
