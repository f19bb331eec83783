//! What a run executes: steps, with their kernels, and the extents of memory that they use.
//!
//! [`assemble`] makes code from a verified graph, and the [`machine`] runs it. The fields here are
//! private to those two, so no code that the verifier has not passed can reach the machine.

mod assemble;
mod machine;
mod meter;
cfg_select! {
    all(feature = "native", unix, target_arch = "x86_64") => {
        mod native;
    }
    _ => {
        #[path = "no_native.rs"]
        mod native;
    }
}
#[cfg(debug_assertions)]
mod poison;
mod windows;

use std::collections::HashMap;
use std::ops::Range;

use get_size2::GetSize;
use plimsoll_kernels::{Fused, Kernel, Product, ScalarOp};
use plimsoll_tensor::DType;

pub(crate) use self::assemble::{Assembly, assemble};
pub(crate) use self::machine::{Memory, Settings};
use self::native::Native;
use crate::custom::BoundCall;
use crate::graph::{BlockId, BufferId};
use crate::profile::Label;

#[derive(Debug, GetSize)]
pub(crate) struct Code {
    main: Steps,
    /// The operands of all the steps. A run starts by turning each into an address.
    extents: Box<[Extent]>,
    /// The arguments, then the results, and then the constants that are used, in order.
    externals: Box<[External]>,
    immediates: Box<[u128]>,
    pointers: Box<[Pointer]>,
    threads: usize,
    /// One for each timed step, if the plan is profiled.
    labels: Box<[Label]>,
    native: Option<Box<Native>>,
}

/// A run of tasks that has been compiled to one function of machine code.
struct Routine {
    /// How many there are.
    tasks: usize,
    /// Where the function starts in the plan's machine code.
    entry: usize,
    /// About how many instructions it has.
    work: usize,
    /// The buffers whose spans it takes, after the arena's.
    externals: Vec<BufferId>,
}

/// By their block, and the position there of their first task.
type Routines = HashMap<(BlockId, usize), Routine>;

/// The steps of one block.
type Steps = Box<[Step]>;

/// Consecutive entries of [`Code::extents`].
type Operands = Range<usize>;

#[derive(Debug, GetSize)]
enum Step {
    Scalars(Scalars),
    /// Calls a [`Routine`].
    Native {
        entry: u32,
        work: u32,
        spans: Operands,
    },
    /// Its loads, its sinks, and its scratch.
    Loop(Box<Fused>, Operands),
    /// Its two factors, its result, and its scratch.
    Product(Box<Product>, Operands),
    Call(Box<CallStep>),
    /// Points a [window](windows) into its table, by one of [`Code::pointers`].
    Point(usize),
    /// From the first operand to the second.
    Copy(Operands),
    Assert(Box<str>, Operands),
    While(Box<WhileStep<Steps>>),
    /// A loop of scalar instructions alone, which needs no dispatch between its blocks.
    ScalarWhile(Box<WhileStep<Scalars>>),
    /// The branches, and the extent of the index.
    Case(Box<[Steps]>, usize),
    #[cfg(debug_assertions)]
    Poisoned(Box<poison::Poisoned>),
    /// A step, and the number of its label.
    Timed(Box<Step>, usize),
}

/// Consecutive scalar tasks and small copies, which run with no set-up between them.
#[derive(Debug, GetSize)]
struct Scalars {
    ops: Box<[ScalarOp]>,
    operands: Operands,
}

#[derive(Debug, GetSize)]
struct WhileStep<Block> {
    condition: Block,
    /// The extent of the boolean that the condition yields.
    goes_on: usize,
    body: Block,
    /// What one iteration counts against the limit on them: 0 for a loop that slicing made.
    iterations: i64,
}

#[derive(Debug, GetSize)]
struct CallStep {
    callee: Callee,
    inputs: Operands,
    outputs: Operands,
    /// A second list of the outputs. The callee gets a `&mut` list, and may change it.
    lent_outputs: Operands,
    scratch: usize,
    regions: Box<[Option<Region>]>,
}

#[derive(Debug, GetSize)]
enum Callee {
    General(Box<Kernel>),
    Custom(Box<BoundCall>),
}

#[derive(Debug, GetSize)]
struct Region {
    parameters: Operands,
    steps: Steps,
    yields: Operands,
}

/// How a window's place is found, and the operands that are then told of it.
#[derive(Debug, GetSize)]
struct Pointer {
    /// Its extent.
    table: usize,
    /// One for each axis along which the window can move.
    starts: Box<[Start]>,
    /// Their extents, each with its bytes within the window.
    operands: Vec<(usize, Range<usize>)>,
}

#[derive(Debug, GetSize)]
struct Start {
    /// The extent of the index, and its type.
    index: usize,
    dtype: DType,
    /// What it is clamped to.
    last: usize,
    /// In bytes.
    stride: usize,
}

/// Bytes at a fixed offset from one of a run's base addresses.
#[derive(Clone, Copy, Debug, GetSize)]
struct Extent {
    base: Base,
    offset: usize,
    len: usize,
}

#[derive(Clone, Copy, Debug, GetSize)]
enum Base {
    Arena,
    Immediates,
    /// An index into [`Code::externals`].
    External(u32),
}

/// What the code assumes of an argument, a result or a constant. Each run checks it again.
#[derive(Clone, Copy, Debug, GetSize)]
struct External {
    alignment: u8,
    is_written: bool,
}

impl Code {
    pub(crate) fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// How many addresses a run needs room for.
    pub(crate) fn addresses(&self) -> usize {
        self.extents.len() + self.externals.len()
    }
}
