//! A program as the planner sees it: a flat list of tasks over numbered buffers.
//!
//! Control flow is labels and jumps, so no pass recurses. A buffer gets its value once, from one
//! task or from several that each write a part. Only a [`Work::Copy`] gives one a new value, and so
//! loop carries, branch results and the program's results are all filled by copies, which the
//! memory planner then removes where it can.

use get_size2::GetSize;
use plimsoll_ir::Location;
use plimsoll_kernels::Kernel;
use plimsoll_kernels::{Contraction, Fused, Loop, Packing, Product, ScalarOp};
use plimsoll_tensor::{Blob, DType, TensorType};
use smallvec::SmallVec;

use crate::CallSite;
use crate::custom::Registered;

/// An index into [`Graph::buffers`].
pub(crate) type BufferId = usize;
/// The number of a [`Work::Label`].
pub(crate) type Label = usize;

/// The buffer of [`Graph::immediates`]. Empty tensors are empty parts of it.
pub(crate) const IMMEDIATES: BufferId = 0;

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) tasks: Vec<Task>,
    pub(crate) labels: usize,
    /// The elements that constants repeat.
    pub(crate) immediates: Vec<u128>,
}

#[derive(Debug)]
pub(crate) struct Buffer {
    pub(crate) ty: TensorType,
    pub(crate) home: Home,
    pub(crate) source: Source,
}

#[derive(Debug)]
pub(crate) enum Home {
    Arena,
    /// In the arena too, for the length of one task.
    Scratch,
    Immediates,
    Argument(usize),
    Result(usize),
    Constant(Blob, Option<Box<Packing>>),
}

/// The op that something was made for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Source {
    pub(crate) op: &'static str,
    pub(crate) location: Location,
}

#[derive(Debug)]
pub(crate) struct Task {
    pub(crate) work: Work,
    /// In the order that the work documents.
    pub(crate) uses: SmallVec<[Use; 3]>,
    pub(crate) sources: SmallVec<[Source; 1]>,
}

/// Bytes that a task touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Use {
    pub(crate) buffer: BufferId,
    pub(crate) mode: Mode,
    pub(crate) offset: usize,
    pub(crate) len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Read,
    Write,
    /// Both.
    Update,
}

/// A jump reads, besides what it names, the carries or results that must outlive it.
#[derive(Debug)]
pub(crate) enum Work {
    /// Becomes [`Fused`](Self::Fused).
    Loop(Box<Loop>),
    /// Becomes [`Product`](Self::Product).
    Contraction(Box<Contraction>),
    Fused(Box<Fused>),
    Product(Box<Product>),
    Scalar(ScalarOp),
    Call(Box<Call>),
    /// `(from, to)`, where `to` is a whole buffer.
    Copy,
    /// `(holds, numbers…)`: fails with the message.
    Assert(Box<str>),
    Label(Label),
    Jump(Label),
    /// `(condition)`.
    JumpUnless(Label),
    /// Ends a loop, by jumping back to its start.
    Repeat(Label),
    /// `(index)`, with where each branch starts, and then where the last ends. An index that is out
    /// of range takes the last branch.
    Switch(Box<[Label]>),
    /// `(results…)`: ends a region that a kernel called.
    Return,
}

/// A kernel over dense tensors: `(inputs…, outputs…, scratch, the regions' parameters…)`.
#[derive(Debug, GetSize)]
pub(crate) struct Call {
    pub(crate) callee: Callee,
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    /// Their tasks follow the call's.
    pub(crate) regions: Box<[Option<Callback>]>,
    /// Where those end, if there are any.
    pub(crate) end: Option<Label>,
}

#[derive(Debug, GetSize)]
pub(crate) enum Callee {
    General(Kernel),
    Custom {
        function: Registered,
        #[get_size(size_fn = CallSite::heap_bytes)]
        site: CallSite,
        has_side_effect: bool,
    },
}

/// A region that a kernel runs.
#[derive(Clone, Copy, Debug, GetSize)]
pub(crate) struct Callback {
    pub(crate) start: Label,
    /// Among the call's uses.
    pub(crate) first_parameter: usize,
}

impl Graph {
    pub(crate) fn add_buffer(&mut self, ty: TensorType, home: Home, source: Source) -> BufferId {
        self.buffers.push(Buffer { ty, home, source });
        self.buffers.len() - 1
    }

    /// Scratch of at least `bytes`, in whole cache lines so that it is aligned to one.
    pub(crate) fn scratch(&mut self, bytes: usize, source: Source) -> Use {
        if bytes == 0 {
            return Use { buffer: IMMEDIATES, mode: Mode::Read, offset: 0, len: 0 };
        }
        let ty = TensorType::new(DType::U8, [plimsoll_tensor::Buffer::footprint(bytes)]);
        let buffer = self.add_buffer(ty, Home::Scratch, source);
        Use { len: bytes, ..self.whole(buffer, Mode::Write) }
    }

    pub(crate) fn bytes(&self, buffer: BufferId) -> usize {
        self.buffers[buffer].ty.bytes()
    }

    pub(crate) fn whole(&self, buffer: BufferId, mode: Mode) -> Use {
        Use { buffer, mode, offset: 0, len: self.bytes(buffer) }
    }

    pub(crate) fn is_whole(&self, used: &Use) -> bool {
        used.len == self.bytes(used.buffer)
    }

    pub(crate) fn loop_task(&self, body: Box<Loop>, sources: SmallVec<[Source; 1]>) -> Task {
        let reads = body.loads().map(|load| self.whole(load.buffer, Mode::Read));
        let writes = body.sinks.iter().map(|sink| self.whole(sink.to.buffer, Mode::Write));
        Task { uses: reads.chain(writes).collect(), work: Work::Loop(body), sources }
    }
}

impl Home {
    pub(crate) fn is_in_arena(&self) -> bool {
        matches!(self, Self::Arena | Self::Scratch)
    }
}

impl Task {
    pub(crate) fn reads(&self) -> impl Iterator<Item = BufferId> {
        self.uses.iter().filter(|used| used.mode != Mode::Write).map(|used| used.buffer)
    }

    pub(crate) fn writes(&self) -> impl Iterator<Item = BufferId> {
        self.uses.iter().filter(|used| used.mode != Mode::Read).map(|used| used.buffer)
    }

    /// Whether it must run even if nothing reads what it writes, and no task may move past it.
    pub(crate) fn is_barrier(&self) -> bool {
        match &self.work {
            Work::Call(call) => {
                call.end.is_some()
                    || matches!(call.callee, Callee::Custom { has_side_effect: true, .. })
            }
            Work::Loop(_) | Work::Contraction(_) | Work::Fused(_) | Work::Product(_) => false,
            Work::Scalar(_) | Work::Copy => false,
            _ => true,
        }
    }

    /// Whether its kernel works when the use `written` has the address of the use `read`.
    pub(crate) fn may_overwrite(&self, read: usize, written: usize) -> bool {
        self.uses[read].len == self.uses[written].len
            && match &self.work {
                Work::Fused(fused) => fused.may_overwrite(read, written),
                Work::Scalar(_) | Work::Copy => true,
                _ => false,
            }
    }
}
