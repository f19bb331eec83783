//! How large a graph is, so that the memory of planning can be counted.

use get_size2::GetSize;
use plimsoll_kernels::Packing;
use plimsoll_tensor::Allowance;

use super::{Block, Buffer, Graph, Prepared, StorageClass, Task, Work};

/// What the allocator adds to each block. A task is so many small ones that this would be missed.
const HEADER_BYTES: usize = 16;

/// The sizes from which each stage works out what its tables will take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub(crate) buffers: usize,
    pub(crate) blocks: usize,
    pub(crate) tasks: usize,
    /// The operands and results of all tasks and blocks.
    pub(crate) uses: usize,
    /// The heap of the whole graph.
    pub(crate) bytes: usize,
    /// The most heap that one task or block has of its own.
    pub(crate) largest_task: usize,
}

impl Census {
    /// At least as many as there are [points](Graph::points).
    pub(crate) fn points(&self) -> usize {
        self.tasks + 3 * self.blocks
    }
}

impl Graph {
    /// What a table of this graph takes for each of its items. It grows by a quarter at a time.
    pub(crate) const fn slot_bytes<Item>() -> usize {
        size_of::<Item>() * 5 / 4
    }

    /// What one more immediate takes.
    pub(crate) const IMMEDIATE_BYTES: usize =
        2 * size_of::<u128>() + Allowance::hashed::<(u128, usize)>();

    pub(crate) fn census(&self) -> Census {
        let bytes = self.immediates.cells().len() * Self::IMMEDIATE_BYTES;
        let mut census = Census { bytes, ..Census::default() };
        for (_, buffer) in self.buffers.iter() {
            census.buffers += 1;
            census.bytes += buffer.bytes();
        }
        for (_, Block { parameters, tasks, yields, .. }) in self.blocks.iter() {
            let ends = (parameters.capacity() + yields.capacity()) * size_of::<super::Dense>();
            census.blocks += 1;
            census.tasks += tasks.len();
            census.uses += parameters.len() + yields.len();
            census.bytes +=
                Self::slot_bytes::<Block>() + ends + tasks.capacity() * size_of::<Task>();
            census.largest_task = census.largest_task.max(ends);
            for task in tasks {
                let bytes = task.heap_bytes();
                census.uses += task.operand_count();
                census.bytes += bytes;
                census.largest_task = census.largest_task.max(bytes);
            }
        }
        census
    }
}

impl Buffer {
    /// Its place in the graph, and its heap. A constant's data is counted by its blob.
    pub(crate) fn bytes(&self) -> usize {
        // A packing has up to three short lists of axes.
        let is_packed = matches!(self.class, StorageClass::Packed(..));
        let packing = if is_packed { 2 * size_of::<Packing>() } else { 0 };
        Graph::slot_bytes::<Self>() + self.ty.get_heap_size() + packing
    }
}

impl Task {
    pub(crate) fn heap_bytes(&self) -> usize {
        let (work, blocks) = match &self.work {
            Work::Loop(body) => (body.get_heap_size(), 3),
            Work::Product(product) => (product.get_heap_size(), 1),
            Work::Scalar(scalar) => (size_of_val(&**scalar), 1),
            Work::Indexed(indexed) => (size_of_val(&**indexed), 1),
            Work::Call(call) => (call.get_heap_size(), 4),
            Work::Assert { operands, message } => (size_of_val(&**operands) + message.len(), 2),
            Work::Case { branches, .. } => (size_of_val(&**branches), 1),
            Work::Copy { .. } | Work::While { .. } => (0, 0),
        };
        let kernel = self.kernel.as_ref().map_or(0, |kernel| match kernel {
            Prepared::Loop(kernel) => kernel.get_heap_size() + 8 * HEADER_BYTES,
            Prepared::Product(kernel) => kernel.get_heap_size() + HEADER_BYTES,
            Prepared::General(kernel) => kernel.get_heap_size() + 2 * HEADER_BYTES,
            Prepared::Custom(call) => call.get_heap_size() + 5 * HEADER_BYTES,
        });
        let provenance = self.provenance.capacity() * size_of::<super::Provenance>();
        let provenance = if self.provenance.spilled() { provenance + HEADER_BYTES } else { 0 };
        work + blocks * HEADER_BYTES + kernel + provenance
    }

    /// At least as many as it has [uses](Self::uses), found without listing them.
    fn operand_count(&self) -> usize {
        let own = match &self.work {
            Work::Loop(body) => body.accesses().count(),
            Work::Indexed(_) => 3,
            Work::Product(product) => 3 + product.recipe.iter().flat_map(|it| it.loads()).count(),
            Work::Scalar(scalar) => scalar.operands.len() + 1,
            Work::Call(call) => call.inputs.len() + call.outputs.len(),
            Work::Assert { operands, .. } => operands.len(),
            Work::Copy { .. } => 2,
            Work::Case { .. } => 1,
            Work::While { .. } => 0,
        };
        own + usize::from(self.scratch.is_some())
    }
}
