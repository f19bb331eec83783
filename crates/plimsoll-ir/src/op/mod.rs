//! The closed set of ops and their static attributes.
//!
//! Each follows the StableHLO specification, and with its operands' types determines its results'.

mod custom;
mod dynamic;
mod elementwise;
mod indexing;
mod linear;
mod literal;
mod routine;
mod window;

pub use custom::CustomCall;
pub use dynamic::{Dynamic, DynamicKind};
pub use elementwise::{BinaryOp, Comparison, Direction, Elementwise, UnaryOp};
use get_size2::GetSize;
pub use indexing::{Gather, IndexMap, PadAxis, SliceAxis};
pub use linear::{
    ConvAxes, Convolution, DotGeneral, Fft, FftKind, Transposition, TriangularSolve, free_axes,
};
pub use literal::Literal;
pub(crate) use literal::bits_of;
use plimsoll_tensor::{DType, Dims, TensorType};
pub use routine::{Routine, SingularVectors};
pub use window::WindowAxis;

use crate::FunctionId;

/// What a node does. Each variant lists its operands, then its regions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, GetSize)]
#[allow(missing_docs, reason = "a variant's line explains its fields")]
pub enum Op {
    /// `()`.
    Constant(Box<Literal>),
    /// `()`: each element is its index along `axis`.
    Iota { ty: Box<TensorType>, axis: usize },
    /// Operands of one shape.
    Elementwise(Elementwise),
    /// `(x)`: the same bits as another type. A change of width adds or removes a last axis.
    Bitcast(DType),

    /// `(x)`: axis `i` of `x` becomes axis `axes[i]` of `shape`.
    Broadcast { shape: Box<[usize]>, axes: Box<[usize]> },
    /// `(x)`, with the new shape.
    Reshape(Dims),
    /// `(x)`: axis `i` of the result is axis `permutation[i]` of `x`.
    Transpose(Dims),
    /// `(x)`, with the axes to reverse.
    Reverse(Dims),
    /// `(x)`.
    Slice(Box<[SliceAxis]>),
    /// `(x, value)`.
    Pad(Box<[PadAxis]>),
    /// `(parts…)`.
    Concatenate { axis: usize },

    /// `(x, starts…)`, with the slice's sizes. Starts are clamped.
    DynamicSlice(Dims),
    /// `(x, update, starts…)`. Starts are clamped.
    DynamicUpdateSlice,
    /// `(x, indices)`. Starts are clamped.
    Gather(Box<Gather>),
    /// `(inputs…, indices, updates…)`, `[combine]`. A window partly out of range is dropped whole.
    Scatter(Box<IndexMap>),

    /// `(inputs…, initial values…)`, `[combine]`, with the axes to reduce.
    Reduce(Dims),
    /// `(inputs…, initial values…)`, `[combine]`.
    ReduceWindow(Box<[WindowAxis]>),
    /// `(x, source, initial value)`, `[select, scatter]`. The window has no dilation.
    SelectAndScatter(Box<[WindowAxis]>),
    /// `(inputs…)`, `[less]`. Always stable.
    Sort { axis: usize },
    /// `(x)`: the `k` largest along the last axis, and their `i32` indices.
    TopK { k: usize },

    /// `(lhs, rhs)`, of one element type.
    DotGeneral(Box<DotGeneral>),
    /// `(input, kernel)`, of one element type.
    Convolution(Box<Convolution>),
    /// `(x)`.
    Fft(Box<Fft>),
    /// `(a)`. The other triangle is zero, and a matrix that is not positive definite gives NaN.
    Cholesky { lower: bool },
    /// `(a, b)`.
    TriangularSolve(TriangularSolve),
    /// `(a)`: as LAPACK's `getrf`, the packed factors, `i32` pivots from 1, and an `i32` status.
    Lu,
    /// A decomposition or a solve of LAPACK's, or a sparse product, which lists its own operands.
    Routine(Routine),
    /// `(state)`: the next state, and random bits of type `ty`.
    RandomBits { algorithm: RandomAlgorithm, ty: Box<TensorType> },

    /// `(carries…)`, `[condition, body]`.
    While,
    /// `(index)`, `[branches…]`. An `i32` index out of range takes the last branch.
    Case,
    /// `(arguments…)`.
    Call { callee: FunctionId, results: Box<[TensorType]> },
    /// `(values…)`: the same values, which compaction takes for new ones. So work that
    /// `jax.checkpoint` repeats behind it is not merged with the first time.
    Barrier,
    /// `(arguments…)`: a function that the user registers.
    CustomCall(Box<CustomCall>),

    /// `(x)`: the size of `axis`, as an `i32`.
    DimensionSize { axis: usize },
    /// An op with attributes that are computed from symbolic dimensions.
    Dynamic(Box<Dynamic>),
    /// `(holds, inputs…)`: fails with the message, in which `{0}` stands for the first input.
    ShapeAssertion(Box<str>),
}

/// What an op may do beside computing its results, which decides what a pass may do with it.
///
/// | | Dropped if unused | Merged with its equal | Hoisted out of a loop | Folded |
/// |---|---|---|---|---|
/// | `Pure` | yes | yes | yes | yes |
/// | `Symbolic`, `Opaque` | yes | yes | yes | no |
/// | `Unbounded` | yes | yes | no | no |
/// | `External` | yes | no | no | no |
/// | `Effectful` | no | no | no | no |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Behaviour {
    /// Its results depend only on its operands, and its types bound the time that it takes.
    Pure,
    /// It is pure, but has no kernel until the symbolic dimensions are known.
    Symbolic,
    /// It is pure, but no pass may look through it.
    Opaque,
    /// It may never end.
    Unbounded,
    /// It runs the user's code, which is declared to have no side effect but may still fail.
    External,
    /// It has a side effect, or checks something and may stop the run.
    Effectful,
}

/// The generator behind [`Op::RandomBits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, GetSize)]
pub enum RandomAlgorithm {
    /// Whichever XLA:CPU uses when none is named.
    Default,
    /// Threefry, 2×32.
    ThreeFry,
    /// Philox, 4×32.
    Philox,
}

impl Op {
    /// StableHLO's name for the op, without the dialect.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Constant(_) => "constant",
            Self::Iota { .. } => "iota",
            Self::Elementwise(op) => op.name(),
            Self::Bitcast(_) => "bitcast_convert",
            Self::Broadcast { .. } => "broadcast_in_dim",
            Self::Reshape(_) => "reshape",
            Self::Transpose(_) => "transpose",
            Self::Reverse(_) => "reverse",
            Self::Slice(_) => "slice",
            Self::Pad(_) => "pad",
            Self::Concatenate { .. } => "concatenate",
            Self::DynamicSlice(_) => "dynamic_slice",
            Self::DynamicUpdateSlice => "dynamic_update_slice",
            Self::Gather(_) => "gather",
            Self::Scatter(_) => "scatter",
            Self::Reduce(_) => "reduce",
            Self::ReduceWindow(_) => "reduce_window",
            Self::SelectAndScatter(_) => "select_and_scatter",
            Self::Sort { .. } => "sort",
            Self::TopK { .. } => "top_k",
            Self::DotGeneral(_) => "dot_general",
            Self::Convolution(_) => "convolution",
            Self::Fft(_) => "fft",
            Self::Cholesky { .. } => "cholesky",
            Self::TriangularSolve(_) => "triangular_solve",
            Self::Lu => "lu",
            Self::Routine(routine) => routine.name(),
            Self::RandomBits { .. } => "rng_bit_generator",
            Self::While => "while",
            Self::Case => "case",
            Self::Barrier => "optimization_barrier",
            Self::Call { .. } => "call",
            Self::CustomCall(_) => "custom_call",
            Self::DimensionSize { .. } => "get_dimension_size",
            Self::Dynamic(op) => op.kind.name(),
            Self::ShapeAssertion(_) => "shape_assertion",
        }
    }

    /// What the op may do beside computing its results, its regions and callee aside.
    pub fn behaviour(&self) -> Behaviour {
        match self {
            Self::Constant(_)
            | Self::Iota { .. }
            | Self::Elementwise(_)
            | Self::Bitcast(_)
            | Self::Broadcast { .. }
            | Self::Reshape(_)
            | Self::Transpose(_)
            | Self::Reverse(_)
            | Self::Slice(_)
            | Self::Pad(_)
            | Self::Concatenate { .. }
            | Self::DynamicSlice(_)
            | Self::DynamicUpdateSlice
            | Self::Gather(_)
            | Self::TopK { .. }
            | Self::DotGeneral(_)
            | Self::Convolution(_)
            | Self::Fft(_)
            | Self::Cholesky { .. }
            | Self::TriangularSolve(_)
            | Self::Lu
            | Self::Routine(_)
            | Self::RandomBits { .. }
            | Self::Scatter(_)
            | Self::Reduce(_)
            | Self::ReduceWindow(_)
            | Self::Sort { .. }
            | Self::SelectAndScatter(_)
            | Self::Case => Behaviour::Pure,
            Self::DimensionSize { .. } | Self::Dynamic(_) => Behaviour::Symbolic,
            Self::Barrier => Behaviour::Opaque,
            Self::While | Self::Call { .. } => Behaviour::Unbounded,
            Self::CustomCall(call) if !call.has_side_effect => Behaviour::External,
            Self::CustomCall(_) | Self::ShapeAssertion(_) => Behaviour::Effectful,
        }
    }

    /// Whether the op itself must run even if its results are unused. For a node with its regions
    /// and callee, ask [`Module::effects`](crate::Module::effects).
    pub fn has_side_effect(&self) -> bool {
        self.behaviour() == Behaviour::Effectful
    }

    /// Whether the op only moves, converts or hands on the operand at `position`, out of `count`.
    /// Only such an operand may have a storage-only type.
    #[doc(hidden)]
    pub fn only_moves(&self, position: usize, count: usize) -> bool {
        let moved = match self {
            // The indices stand between the inputs and the updates.
            Self::Scatter(_) => return position != count / 2,
            Self::Elementwise(Elementwise::Convert(_) | Elementwise::Select)
            | Self::Bitcast(_)
            | Self::Broadcast { .. }
            | Self::Reshape(_)
            | Self::Transpose(_)
            | Self::Reverse(_)
            | Self::Slice(_)
            | Self::Pad(_)
            | Self::Concatenate { .. }
            | Self::Reduce(_)
            | Self::ReduceWindow(_)
            | Self::SelectAndScatter(_)
            | Self::Sort { .. }
            | Self::While
            | Self::Barrier
            | Self::Call { .. }
            | Self::CustomCall(_)
            | Self::DimensionSize { .. } => count,
            Self::DynamicSlice(_) | Self::Gather(_) => 1,
            Self::DynamicUpdateSlice => 2,
            Self::Dynamic(op) => match op.kind {
                DynamicKind::Convolution(_) | DynamicKind::TopK | DynamicKind::Fft(_) => 0,
                DynamicKind::Gather(_) => 1,
                _ => count.saturating_sub(op.kind.attribute_operands()),
            },
            _ => 0,
        };
        position < moved
    }

    /// How many regions the op has, or `None` for any number from one up.
    pub(crate) fn region_count(&self) -> Option<usize> {
        match self {
            Self::Case => None,
            Self::While | Self::SelectAndScatter(_) => Some(2),
            Self::Scatter(_) | Self::Reduce(_) | Self::ReduceWindow(_) | Self::Sort { .. } => {
                Some(1)
            }
            Self::Dynamic(op) => Some(op.kind.region_count()),
            Self::Constant(_)
            | Self::Iota { .. }
            | Self::Elementwise(_)
            | Self::Bitcast(_)
            | Self::Broadcast { .. }
            | Self::Reshape(_)
            | Self::Transpose(_)
            | Self::Reverse(_)
            | Self::Slice(_)
            | Self::Pad(_)
            | Self::Concatenate { .. }
            | Self::DynamicSlice(_)
            | Self::DynamicUpdateSlice
            | Self::Gather(_)
            | Self::TopK { .. }
            | Self::DotGeneral(_)
            | Self::Convolution(_)
            | Self::Fft(_)
            | Self::Cholesky { .. }
            | Self::TriangularSolve(_)
            | Self::Lu
            | Self::Routine(_)
            | Self::RandomBits { .. }
            | Self::Call { .. }
            | Self::CustomCall(_)
            | Self::Barrier
            | Self::DimensionSize { .. }
            | Self::ShapeAssertion(_) => Some(0),
        }
    }
}

impl<T: Into<Elementwise>> From<T> for Op {
    fn from(op: T) -> Self {
        Self::Elementwise(op.into())
    }
}
