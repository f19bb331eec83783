//! A program as the planner sees it: nested blocks of tasks over numbered buffers.
//!
//! The IR speaks of values, and this graph of memory. A [`Task`] is one run of one kernel, or a
//! loop or a branch that holds [`Block`]s of more tasks. It names the elements that it reads and
//! writes, as [`Use`]s. [`print`] has the text form, and `docs/internals.md` a worked example.
//!
//! Every pass relies on one rule: **a buffer's value is finished before anything reads it, and only
//! a [`Work::Copy`] gives it another.** So whatever changes is filled by copies: a loop's carries, a
//! branch's results, and the program's own results. Most of those copies cost nothing in the end,
//! since the memory planner gives their two ends one address.
//!
//! It may take several tasks to finish a value, and their order then matters. The parts of a
//! concatenation each write some of it. A pad may fill all of it and then write over the inside. An
//! update starts from a copy of its operand, and changes that. Fusion never reads through a buffer
//! with more than one writer, and scheduling keeps the writers in order. A region's parameters stand
//! apart: its kernel writes them afresh each time that it runs the region.

mod census;
pub(crate) mod cost;
mod ids;
mod immediates;
#[cfg(test)]
pub(crate) mod parse;
mod points;
mod print;
mod provenance;
mod task;
mod uses;
mod view;

use plimsoll_kernels::Packing;
use plimsoll_tensor::{Blob, DType, TensorType};

pub(crate) use self::census::Census;
pub(crate) use self::ids::{BlockId, BufferId, Id, Table};
use self::immediates::Immediates;
pub(crate) use self::points::Point;
pub(crate) use self::provenance::{Origins, Provenance};
pub(crate) use self::task::{Call, IndexedTask, Prepared, ProductTask, ScalarTask, Task, Work};
pub(crate) use self::uses::{Dense, Mode, Use};
pub(crate) use self::view::View;

#[derive(Debug)]
pub(crate) struct Graph {
    pub(crate) buffers: Table<BufferId, Buffer>,
    /// [`BlockId::MAIN`], and the blocks that tasks hold. Each is held by exactly one task.
    pub(crate) blocks: Table<BlockId, Block>,
    pub(crate) immediates: Immediates,
    /// The end of the highest buffer in the arena, once memory is planned.
    pub(crate) arena_bytes: usize,
}

/// Tasks that run in order.
#[derive(Debug, Default)]
pub(crate) struct Block {
    /// Written just before the first task. Only a kernel's region has any.
    pub(crate) parameters: Vec<Dense>,
    pub(crate) tasks: Vec<Task>,
    /// Read just after the last task. [`Work`] says what they are for each kind of block.
    pub(crate) yields: Vec<Dense>,
    /// If it is the body of a loop that [slicing](crate::fit) made, how often it runs. Otherwise 0.
    pub(crate) slices: usize,
}

#[derive(Debug)]
pub(crate) struct Buffer {
    /// This gives its size. A use may see the bytes in another shape or type.
    pub(crate) ty: TensorType,
    pub(crate) class: StorageClass,
    /// Where it is, once memory is planned. A buffer that nothing uses is nowhere.
    pub(crate) address: Option<Address>,
    pub(crate) provenance: Provenance,
}

/// Who provides a buffer's bytes, and so what may be done with them.
#[derive(Debug)]
pub(crate) enum StorageClass {
    /// An intermediate value, which the planner places.
    Temporary,
    /// Working room for one task, which the planner places too.
    Scratch,
    /// The elements of [`Graph::immediates`].
    Immediates,
    /// A constant of the module.
    Constant(Blob),
    /// A constant, rearranged as one product wants to read it.
    Packed(Blob, Box<Packing>),
    /// The caller may lend an argument only to be read, unless a result replaces it.
    Argument { index: usize, is_replaced: bool },
    /// An accumulated result holds a value before the run starts.
    Result { index: usize, is_accumulated: bool },
}

/// Where a buffer's first byte is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Address {
    /// This many bytes into the arena.
    Arena(usize),
    /// At the start of an external buffer: itself, or the one that it was coalesced with.
    External(BufferId),
}

impl StorageClass {
    /// Whether its bytes exist outside the arena, before the run and after it.
    pub(crate) fn is_external(&self) -> bool {
        !matches!(self, Self::Temporary | Self::Scratch)
    }

    /// The constant that it is, or is made from.
    pub(crate) fn blob(&self) -> Option<&Blob> {
        match self {
            Self::Constant(blob) | Self::Packed(blob, _) => Some(blob),
            Self::Temporary | Self::Scratch | Self::Immediates => None,
            Self::Argument { .. } | Self::Result { .. } => None,
        }
    }

    pub(crate) fn is_writable(&self) -> bool {
        match *self {
            Self::Temporary | Self::Scratch | Self::Result { .. } => true,
            Self::Argument { is_replaced, .. } => is_replaced,
            Self::Immediates | Self::Constant(_) | Self::Packed(..) => false,
        }
    }
}

impl Default for Graph {
    fn default() -> Self {
        let mut graph = Self {
            buffers: Table::default(),
            blocks: Table::default(),
            immediates: Immediates::default(),
            arena_bytes: 0,
        };
        graph.blocks.push(Block::default());
        graph.add_buffer(graph.immediates.ty(), StorageClass::Immediates, Provenance::default());
        graph
    }
}

impl Graph {
    pub(crate) fn add_buffer(
        &mut self,
        ty: TensorType,
        class: StorageClass,
        provenance: Provenance,
    ) -> BufferId {
        self.buffers.push(Buffer { ty, class, address: None, provenance })
    }

    /// Room for a kernel to work in, unless it needs none.
    pub(crate) fn add_scratch(&mut self, bytes: usize, provenance: Provenance) -> Option<Dense> {
        // The buffer is whole cache lines, so that the planner aligns it to one.
        let lines = bytes.checked_next_multiple_of(plimsoll_tensor::Buffer::ALIGNMENT);
        let ty = TensorType::new(DType::U8, [lines.unwrap_or(usize::MAX)]);
        let buffer = (bytes > 0).then(|| self.add_buffer(ty, StorageClass::Scratch, provenance))?;
        Some(Dense { len: bytes, ..self.whole(buffer) })
    }

    /// A tensor of type `ty` that repeats one known element.
    pub(crate) fn splat(&mut self, ty: &TensorType, element: &[u8]) -> View {
        let offset = self.immediates.intern(element);
        self.buffers[BufferId::IMMEDIATES].ty = self.immediates.ty();
        View::uniform(BufferId::IMMEDIATES, offset, ty)
    }

    pub(crate) fn bytes(&self, buffer: BufferId) -> usize {
        self.buffers[buffer].ty.bytes()
    }

    /// All the elements of `buffer`.
    pub(crate) fn whole(&self, buffer: BufferId) -> Dense {
        let ty = &self.buffers[buffer].ty;
        Dense { buffer, dtype: ty.dtype(), start: 0, len: ty.elements() }
    }

    pub(crate) fn is_whole(&self, elements: &Dense) -> bool {
        elements.bytes() == (0..self.bytes(elements.buffer))
    }

    /// Whether coalescing has left `task` nothing to do: it copies bytes onto themselves.
    pub(crate) fn is_idle_copy(&self, task: &Task) -> bool {
        let Work::Copy { from, to } = &task.work else { return false };
        let address = |end: &Dense| Some((self.buffers[end.buffer].address?, end.bytes().start));
        address(from).is_some() && address(from) == address(to)
    }
}
