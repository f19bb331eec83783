//! What a task can do.
//!
//! A task's [`Work`] is plain data that any pass can read or rewrite. The kernel that will do it
//! is built last, and is kept beside the work, never in its place.

use get_size2::GetSize;
use plimsoll_ir::op::Elementwise;
use plimsoll_ir::{Idiom, Op};
use plimsoll_kernels::{Axis, Contraction, Fused, Kernel, Loop, Product, Recipe};
use plimsoll_tensor::DType;
use smallvec::{SmallVec, smallvec};

use super::{BlockId, Dense, Id, Provenance, View};
use crate::custom::BoundCall;

#[derive(Debug)]
pub(crate) struct Task {
    pub(crate) work: Work,
    /// The ops that it stands for, in order. There is at least one.
    pub(crate) provenance: SmallVec<[Provenance; 1]>,
    /// A loop, a product or a call has one from `prepare` until the code is assembled.
    pub(crate) kernel: Option<Prepared>,
    /// The working room that the kernel asked for.
    pub(crate) scratch: Option<Dense>,
}

#[derive(Clone, Debug)]
pub(crate) enum Work {
    /// Elementwise ops, strided moves and reductions, in one pass over an index space.
    Loop(Box<Loop>),
    /// A matrix product or a convolution.
    Product(Box<ProductTask>),
    /// An elementwise op on single elements.
    Scalar(Box<ScalarTask>),
    /// A load or a store of one element, at an index that is known only when it runs.
    Indexed(Box<IndexedTask>),
    /// Any other op, on dense tensors.
    Call(Box<Call>),
    /// Gives `to`, which is a whole buffer, a new value.
    Copy { from: Dense, to: Dense },
    /// Fails with the message unless the first operand is true. The others fill in the message.
    Assert { operands: Box<[Dense]>, message: Box<str> },
    /// Runs `condition`, which yields one boolean, and while that is true runs `body`. The body
    /// ends by copying to the loop's carries, and yields them.
    While { condition: BlockId, body: BlockId },
    /// Runs one branch: the last, if the `i32` index is out of range. Each ends by copying to the
    /// same buffers, the results, and yields them.
    Case { index: Dense, branches: Box<[BlockId]> },
}

/// `result += left * right` at every index of one shape, from a result of zeros. All three views
/// have that shape, so an axis is summed over where the result's stride is 0.
#[derive(Clone, Debug, GetSize)]
pub(crate) struct ProductTask {
    pub(crate) factors: [View; 2],
    pub(crate) result: View,
    /// The factor, if any, that the kernel reads from a packed constant in place of its view.
    pub(crate) packed: Option<(usize, Dense)>,
    /// How the kernel computes one factor, whose buffer it then does not read.
    pub(crate) recipe: Option<Box<Recipe>>,
    /// Whether it starts from what the result holds, and not from zeros.
    pub(crate) adds: bool,
}

impl ProductTask {
    pub(crate) fn new(factors: [View; 2], result: View) -> Self {
        Self { factors, result, packed: None, recipe: None, adds: false }
    }

    /// The same, as the kernels describe it.
    pub(crate) fn contraction(&self) -> Contraction {
        let tensors = [&self.factors[0], &self.factors[1], &self.result];
        let axis = |(axis, &size)| Axis { size, strides: tensors.map(|view| view.stride(axis)) };
        Contraction {
            axes: self.result.shape().iter().enumerate().map(axis).collect(),
            buffers: tensors.map(|view| view.buffer.index()),
            dtypes: tensors.map(View::dtype),
            offsets: tensors.map(|view| view.layout.offset),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ScalarTask {
    pub(crate) op: Elementwise,
    pub(crate) operands: SmallVec<[Dense; 3]>,
    pub(crate) result: Dense,
}

impl ScalarTask {
    /// The operands' type, a select's predicate aside.
    pub(crate) fn dtype(&self) -> DType {
        self.operands.last().map_or(self.result.dtype, |operand| operand.dtype)
    }
}

/// `element = table[index]`, or the store `table[index] = element`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IndexedTask {
    pub(crate) table: Dense,
    /// One `i32`, which is read as unsigned. Past the table's end, it means the last element.
    pub(crate) index: Dense,
    pub(crate) element: Dense,
    pub(crate) is_store: bool,
}

/// An op of the IR, as it is, on views that are all dense.
#[derive(Clone, Debug, GetSize)]
pub(crate) struct Call {
    pub(crate) op: Op,
    /// The op's operands, after those that are updated.
    pub(crate) inputs: Vec<View>,
    pub(crate) outputs: Vec<View>,
    /// How many of the first outputs arrive holding the op's first operands, to be changed in
    /// place. `dynamic_update_slice` and `scatter` work so, and cost only what they change.
    pub(crate) updated: usize,
    /// For each of the op's regions, what it is known to compute.
    pub(crate) idioms: SmallVec<[Idiom; 2]>,
    /// For each region that the kernel cannot do without, the block that it runs on single
    /// elements, any number of times.
    pub(crate) regions: SmallVec<[Option<BlockId>; 2]>,
}

/// The kernel of a task.
#[derive(Debug)]
pub(crate) enum Prepared {
    Loop(Box<Fused>),
    Product(Box<Product>),
    General(Box<Kernel>),
    Custom(Box<BoundCall>),
}

impl Task {
    pub(crate) fn new(work: Work, provenance: Provenance) -> Self {
        Self { work, provenance: smallvec![provenance], kernel: None, scratch: None }
    }

    /// The blocks that it holds, in order.
    pub(crate) fn blocks(&self) -> SmallVec<[BlockId; 2]> {
        match &self.work {
            Work::While { condition, body } => smallvec![*condition, *body],
            Work::Case { branches, .. } => branches[..].into(),
            Work::Call(call) => call.regions.iter().flatten().copied().collect(),
            Work::Loop(_) | Work::Product(_) | Work::Scalar(_) | Work::Indexed(_) => smallvec![],
            Work::Copy { .. } | Work::Assert { .. } => smallvec![],
        }
    }

    /// What a report calls its kind.
    pub(crate) fn kernel_name(&self) -> &'static str {
        match &self.work {
            Work::Loop(_) => "loop",
            Work::Product(_) => "product",
            Work::Scalar(_) | Work::Indexed(_) => "scalar",
            Work::Call(call) if matches!(call.op, Op::CustomCall(_)) => "custom",
            Work::Call(_) => "general",
            Work::Copy { .. } => "copy",
            Work::Assert { .. } | Work::Case { .. } | Work::While { .. } => "control",
        }
    }

    /// Whether it runs even if nothing reads what it writes, and no task may move past it. That is
    /// so of an effect, and of a task with blocks, since its own uses do not show what they touch.
    pub(crate) fn is_barrier(&self) -> bool {
        match &self.work {
            Work::Assert { .. } | Work::While { .. } | Work::Case { .. } => true,
            Work::Call(call) => call.op.has_side_effect() || !self.blocks().is_empty(),
            Work::Loop(_) | Work::Product(_) | Work::Copy { .. } => false,
            Work::Scalar(_) | Work::Indexed(_) => false,
        }
    }
}

impl Prepared {
    pub(crate) fn scratch_bytes(&self) -> usize {
        match self {
            Self::Loop(kernel) => kernel.scratch_bytes(),
            Self::Product(kernel) => kernel.scratch_bytes(),
            Self::General(kernel) => kernel.scratch_bytes(),
            Self::Custom(call) => call.scratch_bytes,
        }
    }
}
