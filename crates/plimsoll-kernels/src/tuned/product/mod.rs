//! Matrix products over any strides, which convolutions are too.
//!
//! A [`Contraction`]'s axes fall into four groups, by which of its tensors they move: batch, rows,
//! columns and depth. Each group may have many axes, and is walked through a table of offsets. So a
//! transposition or a sliding window costs nothing, and no im2col buffer is ever made.

mod axes;
mod blocked;
mod blocking;
mod dots;
mod micro;
mod pack;
mod tiny;

use get_size2::GetSize;
use plimsoll_tensor::DType;

use self::axes::{Groups, RESULT, RIGHT};
use self::blocked::Blocked;
use self::dots::Dots;
pub use self::pack::Packing;
use self::tiny::Tiny;
use super::{Access, Isa, Layout, RunContext, Span};

/// One index of a [`Contraction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, GetSize)]
pub struct Axis {
    /// At least 1.
    pub size: usize,
    /// In the two operands and the result. It is summed over if the result's is zero.
    pub strides: [isize; 3],
}

/// The sums of the products of two operands.
#[derive(Clone, Debug)]
pub struct Contraction {
    /// Every index.
    pub axes: Vec<Axis>,
    /// Of the two operands and the result, as for [`Access`].
    pub buffers: [usize; 3],
    /// The result is `f32` or `f64`. An operand is the same, or for `f32` may be a half.
    pub dtypes: [DType; 3],
    /// Where the first element of each is.
    pub offsets: [usize; 3],
}

impl Contraction {
    /// The size of each axis.
    pub fn shape(&self) -> plimsoll_tensor::Dims {
        self.axes.iter().map(|axis| axis.size).collect()
    }

    /// Operand 0 or 1, or the result, over [`shape`](Self::shape).
    pub fn access(&self, tensor: usize) -> Access {
        let strides = self.axes.iter().map(|axis| axis.strides[tensor]).collect();
        let layout = Layout { offset: self.offsets[tensor], strides };
        Access { buffer: self.buffers[tensor], dtype: self.dtypes[tensor], layout }
    }

    /// Whether a [`Product`] beats a fused loop that multiplies and folds. It does not when the
    /// matrices are so small, or so thin, that only the batch fills a vector.
    pub fn suits_product(&self) -> bool {
        let groups = Groups::new(self);
        let [batch, rows, columns, depth] = groups.sizes();
        let is_small = rows.saturating_mul(columns).saturating_mul(depth) <= 128;
        let is_thin = rows.min(columns) <= 2 && !Dots::suit(&groups);
        let runs_along_batch = groups.batch.innermost(RESULT) == 1;
        // A single row over sliding windows would be packed for nothing.
        let slides = rows == 1 && groups.depth.stride(RIGHT).is_none() && depth <= 64;
        depth > 1
            && !slides
            && !(batch >= 8 && (is_small || (is_thin && (runs_along_batch || columns < 4))))
    }
}

/// A [`Contraction`], ready to run. Its spans are the whole buffers of its three tensors, in their
/// order, then scratch.
#[derive(Debug, GetSize)]
pub struct Product(Method);

#[derive(Debug, GetSize)]
enum Method {
    Blocked32(Blocked<f32>),
    Blocked64(Blocked<f64>),
    Dots(Dots),
    Tiny(Tiny),
}

impl Product {
    /// Panics if a tensor leaves its buffer, whose size is `bytes_of(buffer)`.
    ///
    /// `is_frozen(buffer)` says whether an operand never changes. If the product returns a
    /// [`Packing`] for one, it must be run with the packed bytes in that operand's place.
    pub fn new(
        source: &Contraction,
        bytes_of: impl Fn(usize) -> usize,
        is_frozen: impl Fn(usize) -> bool,
        isa: Isa,
        threads: usize,
    ) -> (Self, Option<Packing>) {
        for tensor in 0..3 {
            source.access(tensor).assert_within(&source.shape(), bytes_of(source.buffers[tensor]));
        }
        let groups = Groups::new(source);
        let right = source.buffers[groups.operands[1]];
        let frozen_bytes = is_frozen(right).then(|| bytes_of(right));
        if let Some(tiny) = Tiny::new(&groups) {
            (Self(Method::Tiny(tiny)), None)
        } else if Dots::suit(&groups) {
            (Self(Method::Dots(Dots::new(groups, isa, threads))), None)
        } else if source.dtypes[2] == DType::F32 {
            let (blocked, packing) = Blocked::new(groups, frozen_bytes, isa, threads);
            (Self(Method::Blocked32(blocked)), packing)
        } else {
            let (blocked, packing) = Blocked::new(groups, frozen_bytes, isa, threads);
            (Self(Method::Blocked64(blocked)), packing)
        }
    }

    /// The size of the last span.
    pub fn scratch_bytes(&self) -> usize {
        match &self.0 {
            Method::Blocked32(blocked) => blocked.scratch_bytes(),
            Method::Blocked64(blocked) => blocked.scratch_bytes(),
            Method::Dots(_) | Method::Tiny(_) => 0,
        }
    }

    /// # Safety
    /// `spans` must be as the type describes, each aligned to its elements and the scratch to 64
    /// bytes. The result and the scratch must be writable and overlap nothing.
    pub unsafe fn run(&self, spans: &[Span], context: RunContext<'_>) {
        match &self.0 {
            Method::Blocked32(blocked) => blocked.run(spans, context),
            Method::Blocked64(blocked) => blocked.run(spans, context),
            Method::Dots(dots) => dots.run(spans, context),
            Method::Tiny(tiny) => tiny.run(spans),
        }
    }
}
