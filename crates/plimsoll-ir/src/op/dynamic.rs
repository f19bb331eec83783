//! Ops of shape-polymorphic programs. Specialising a module turns each into its static form.

use get_size2::GetSize;
use plimsoll_tensor::{Dims, TensorType};

use super::{Convolution, FftKind, IndexMap, RandomAlgorithm};

/// An op that takes some attributes from integer operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash, GetSize)]
pub struct Dynamic {
    /// Which op, with the attributes that are static.
    pub kind: DynamicKind,
    /// The results' types as declared, since the operands' types do not determine them.
    pub results: Box<[TensorType]>,
}

/// The operands before the `;` are those of the static op.
#[derive(Clone, Debug, PartialEq, Eq, Hash, GetSize)]
#[allow(missing_docs, reason = "the fields are those of the static op")]
pub enum DynamicKind {
    /// `(; shape)`.
    Iota { axis: usize },
    /// `(x; shape)`.
    Broadcast { axes: Dims },
    /// `(x; shape)`.
    Reshape,
    /// `(x; starts, limits, strides)`. The starts may be unknown until the run.
    Slice,
    /// `(x, value; low, high, interior)`.
    Pad,
    /// `(x, indices; slice sizes)`.
    Gather(IndexMap),
    /// `(input, kernel; padding)`.
    Convolution(Convolution),
    /// `(inputs…, initial values…; sizes, strides, base dilations, window dilations, padding)`,
    /// `[combine]`.
    ReduceWindow,
    /// `(x; k)`.
    TopK,
    /// `(state; shape)`.
    RandomBits(RandomAlgorithm),
    /// `(x; lengths)`.
    Fft(FftKind),
}

impl DynamicKind {
    /// The op's name, without the dialect.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Iota { .. } => "dynamic_iota",
            Self::Broadcast { .. } => "dynamic_broadcast_in_dim",
            Self::Reshape => "dynamic_reshape",
            Self::Slice => "real_dynamic_slice",
            Self::Pad => "dynamic_pad",
            Self::Gather(_) => "dynamic_gather",
            Self::Convolution(_) => "dynamic_conv",
            Self::ReduceWindow => "dynamic_reduce_window",
            Self::TopK => "dynamic_top_k",
            Self::RandomBits(_) => "dynamic_rng_bit_generator",
            Self::Fft(_) => "dynamic_fft",
        }
    }

    /// How many of the last operands stand for attributes.
    pub fn attribute_operands(&self) -> usize {
        match self {
            Self::ReduceWindow => 5,
            Self::Slice | Self::Pad => 3,
            Self::Iota { .. }
            | Self::Broadcast { .. }
            | Self::Reshape
            | Self::Gather(_)
            | Self::Convolution(_)
            | Self::TopK
            | Self::RandomBits(_)
            | Self::Fft(_) => 1,
        }
    }

    /// How many regions the op has.
    pub(crate) fn region_count(&self) -> usize {
        match self {
            Self::ReduceWindow => 1,
            Self::Iota { .. }
            | Self::Broadcast { .. }
            | Self::Reshape
            | Self::Slice
            | Self::Pad
            | Self::Gather(_)
            | Self::Convolution(_)
            | Self::TopK
            | Self::RandomBits(_)
            | Self::Fft(_) => 0,
        }
    }
}
