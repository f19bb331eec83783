//! Matrix products over any strides, which convolutions are too.
//!
//! A [`Contraction`]'s axes fall into four groups, by which of its tensors they move:
//!
//! | Group | Left | Right | Result | In BLAS |
//! |---|---|---|---|---|
//! | batch | moves | moves | moves | |
//! | rows | moves | | moves | M |
//! | columns | | moves | moves | N |
//! | depth | moves | moves | | K |
//!
//! Each group may have many axes, and is walked through a table of offsets. That is how a
//! convolution becomes a product with no im2col buffer. Take
//! `out[x, f] = Σ in[x + t, c] · w[t, c, f]`, for an input of 3 channels, 5 taps and 8 filters. Its
//! axes have these strides:
//!
//! ```text
//!                 in    w   out
//! x  position      3    0     8     rows
//! f  filter        0    1     1     columns
//! t  tap           3   24     0     depth
//! c  channel       1    8     0     depth
//! ```
//!
//! Row `x` of the left matrix is the 15 elements from `in + 3x`. The rows overlap in memory, which
//! does no harm, since they are only read.
//!
//! | Method | For |
//! |---|---|
//! | [`tiny`] | a few hundred multiplications |
//! | [`dots`] | a vector or two times a matrix that is contiguous along the depth |
//! | [`stream`] | the same, if it is contiguous along the columns |
//! | [`winograd`] | 3 × 3 convolutions with many channels |
//! | [`recipe`] | an operand that is computed as it is read, such as 4-bit weights |
//! | [`blocked`] | the rest |
//!
//! [`general`] is the `plain` backend's product, for every element type, and the `fused` backend's
//! for those that these methods and fused loops lack.
#![allow(unsafe_code)]
#![allow(unsafe_op_in_unsafe_fn, reason = "a function's Safety section covers its whole body")]

mod axes;
mod blocked;
mod blocking;
mod dots;
mod general;
mod integer;
mod micro;
mod pack;
mod packing;
mod recipe;
mod stored;
mod stream;
mod tiny;
mod winograd;

use std::num::Wrapping;

use get_size2::GetSize;
use plimsoll_tensor::{DType, Error, Result, Tag};

use self::axes::{Groups, RESULT, RIGHT};
use self::blocked::Blocked;
use self::dots::Dots;
pub(crate) use self::general::GeneralProduct;
pub use self::packing::Packing;
pub use self::recipe::Recipe;
use self::recipe::{Decoder, Strips};
use self::stream::Stream;
use self::tiny::Tiny;
use self::winograd::Winograd;
use crate::isa::Isa;
use crate::strided::{Access, Layout, RunContext, Span};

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
    /// The result is `f32`, `f64` or `i32`. An operand is the same, or for `f32` may be a half or a byte.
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

    /// Fails unless the types are as the fields say, each tensor is within its buffer, whose size
    /// is `bytes_of(buffer)`, and each element of the result is written once, apart from the
    /// operands.
    pub fn check(&self, bytes_of: &dyn Fn(usize) -> usize) -> Result<()> {
        let (shape, [left, right, result]) = (self.shape(), self.dtypes);
        for tensor in 0..3 {
            self.access(tensor).check_within(&shape, bytes_of(self.buffers[tensor]))?;
        }
        let is_read = |operand: DType| match operand.tag() {
            // `Packer::new` widens these.
            Tag::F16 | Tag::BF16 | Tag::I8 | Tag::U8 => result == DType::F32,
            Tag::F32 | Tag::F64 | Tag::I32 => operand == result,
            Tag::Bool | Tag::C64 | Tag::C128 | Tag::Code => false,
            Tag::I16 | Tag::I64 | Tag::U16 | Tag::U32 | Tag::U64 => false,
        };
        let mut summed = self.axes.iter().filter(|axis| axis.strides[RESULT] == 0);
        let depth = summed.try_fold(1_usize, |depth, axis| depth.checked_mul(axis.size));
        let fault = match () {
            () if !matches!(result, DType::F32 | DType::F64 | DType::I32) => {
                "its result is not f32, f64 or i32"
            }
            () if !is_read(left) || !is_read(right) => "an operand has the wrong type",
            () if self.buffers[..2].contains(&self.buffers[RESULT]) => "it overwrites an operand",
            () if !self.access(RESULT).layout.is_one_to_one(&shape) => "it writes an element twice",
            () if depth.is_none_or(|depth| isize::try_from(depth).is_err()) => "it is too deep",
            () => return Ok(()),
        };
        Err(Error::invalid(format!("a product cannot be run: {fault}")))
    }

    /// Whether a [`Product`] beats a fused loop that multiplies and reduces. It does not when the
    /// matrices are so small, or so thin, that only the batch fills a vector.
    pub fn suits_product(&self) -> bool {
        let groups = Groups::new(self);
        let [batch, rows, columns, depth] = groups.sizes();
        // Setting up a block costs about what 128 multiplications do, and 8 matrices fill a vector.
        let is_small = rows.saturating_mul(columns).saturating_mul(depth) <= 128;
        let is_thin = rows.min(columns) <= 2 && !Dots::suit(&groups);
        let runs_along_batch = groups.batch.innermost(RESULT) == 1;
        // A single row over sliding windows would be packed for nothing.
        let slides = rows == 1 && groups.depth.stride(RIGHT).is_none() && depth <= 64;
        // Integers have no kernel for a matrix times a vector, where a loop goes as fast as memory.
        let is_integer = self.dtypes[RESULT].is_integer();
        depth > 1
            && !(is_integer && (is_small || rows.min(columns) < 4))
            && !slides
            && !(batch >= 8 && (is_small || (is_thin && (runs_along_batch || columns < 4))))
    }
}

/// A [`Contraction`], ready to run. Its spans are the whole buffers of its three tensors, in their
/// order, then scratch, and then those of a [`Recipe`]'s loads.
#[derive(Debug, GetSize)]
pub struct Product(Method);

#[derive(Debug, GetSize)]
enum Method {
    Blocked32(Blocked<f32>),
    Blocked64(Blocked<f64>),
    BlockedIntegers(Blocked<Wrapping<i32>>),
    Dots(Dots),
    Stream(Stream),
    Winograd(Box<Winograd>),
    Tiny(Tiny),
    Strips(Box<Strips>),
    Decoder(Box<Decoder>),
}

impl Product {
    /// Panics if [`Contraction::check`] fails.
    ///
    /// `is_frozen(buffer)` says whether an operand never changes. The product may return a
    /// [`Packing`] for one of under `pack_below` bytes, and must then be run with the packed bytes
    /// in that operand's place. `pack_below` changes no bit of the result.
    pub fn new(
        source: &Contraction,
        bytes_of: &dyn Fn(usize) -> usize,
        is_frozen: &dyn Fn(usize) -> bool,
        pack_below: usize,
        isa: Isa,
        threads: usize,
    ) -> (Self, Option<Packing>) {
        if let Err(error) = source.check(bytes_of) {
            panic!("{error}");
        }
        let groups = Groups::new(source);
        let right = source.buffers[groups.operands[1]];
        let frozen_bytes = is_frozen(right).then(|| bytes_of(right));
        if let Some(tiny) = Tiny::new(&groups) {
            (Self(Method::Tiny(tiny)), None)
        } else if Dots::suit(&groups) {
            (Self(Method::Dots(Dots::new(groups, isa, threads))), None)
        } else if Stream::suits(&groups) {
            (Self(Method::Stream(Stream::new(groups, isa, threads))), None)
        } else if source.dtypes[2] == DType::I32 {
            let (blocked, packing) = Blocked::new(groups, frozen_bytes, pack_below, isa, threads);
            (Self(Method::BlockedIntegers(blocked)), packing)
        } else if source.dtypes[2] == DType::F32 {
            let (blocked, packing) = Blocked::new(groups, frozen_bytes, pack_below, isa, threads);
            (Self(Method::Blocked32(blocked)), packing)
        } else {
            let (blocked, packing) = Blocked::new(groups, frozen_bytes, pack_below, isa, threads);
            (Self(Method::Blocked64(blocked)), packing)
        }
    }

    /// As [`new`](Self::new), if `source` is a convolution that Winograd's method does faster.
    /// `frozen(buffer)` has the bytes of an operand that never changes.
    pub fn winograd<'a>(
        source: &Contraction,
        bytes_of: &dyn Fn(usize) -> usize,
        frozen: &dyn Fn(usize) -> Option<&'a [u8]>,
        pack_below: usize,
        isa: Isa,
        threads: usize,
    ) -> Option<(Self, Option<Packing>)> {
        // Two places, two taps, the channels and the features.
        (source.axes.len() >= 6 && source.check(bytes_of).is_ok()).then_some(())?;
        let (winograd, filters) =
            Winograd::new(source, bytes_of, frozen, pack_below, isa, threads)?;
        let packing = filters.map(|(operand, filters)| {
            Packing::of_filters(operand, bytes_of(source.buffers[operand]), filters)
        });
        Some((Self(Method::Winograd(Box::new(winograd))), packing))
    }

    /// A product with one operand from `recipe`. `known(load)` gives the element that a load
    /// repeats, if that never changes.
    ///
    /// # Errors
    /// If [`Contraction::check`] fails, or the recipe does not fit or cannot be run.
    pub fn with_recipe<'a>(
        source: &Contraction,
        recipe: &Recipe,
        bytes_of: &dyn Fn(usize) -> usize,
        known: &'a dyn Fn(&Access) -> Option<&'a [u8]>,
        isa: Isa,
        threads: usize,
    ) -> Result<Self> {
        source.check(bytes_of)?;
        recipe.check(source, bytes_of)?;
        Ok(Self(match Decoder::new(source, recipe, known, isa, threads) {
            Some(decoder) => Method::Decoder(Box::new(decoder)),
            None => Method::Strips(Box::new(Strips::new(source, recipe, bytes_of, isa, threads)?)),
        }))
    }

    /// A product in `f32` or `f64` that adds its sums to what the result holds, and packs nothing.
    /// Panics if [`Contraction::check`] fails, or on any other type.
    pub fn adding(
        source: &Contraction,
        bytes_of: &dyn Fn(usize) -> usize,
        isa: Isa,
        threads: usize,
    ) -> Self {
        fn blocked<T: micro::Summand>(groups: Groups, isa: Isa, threads: usize) -> Blocked<T> {
            let (mut blocked, _) = Blocked::new(groups, None, 0, isa, threads);
            blocked.adds = true;
            blocked
        }
        source.check(bytes_of).unwrap_or_else(|error| panic!("{error}"));
        Self(match source.dtypes[RESULT] {
            DType::F32 => Method::Blocked32(blocked(Groups::new(source), isa, threads)),
            DType::F64 => Method::Blocked64(blocked(Groups::new(source), isa, threads)),
            other => panic!("a product in {other} cannot add to its result"),
        })
    }

    /// Works in smaller blocks if that brings the scratch nearer to `most_bytes`. That is slower,
    /// and changes no bit of the result.
    pub fn shrink_scratch(&mut self, most_bytes: usize) {
        match &mut self.0 {
            Method::Blocked32(blocked) => blocked.shrink_scratch(most_bytes),
            Method::Blocked64(blocked) => blocked.shrink_scratch(most_bytes),
            Method::BlockedIntegers(blocked) => blocked.shrink_scratch(most_bytes),
            Method::Winograd(winograd) => winograd.shrink_scratch(most_bytes),
            _ => {}
        }
    }

    /// The size of the scratch.
    pub fn scratch_bytes(&self) -> usize {
        match &self.0 {
            Method::Blocked32(blocked) => blocked.scratch_bytes(),
            Method::Blocked64(blocked) => blocked.scratch_bytes(),
            Method::BlockedIntegers(blocked) => blocked.scratch_bytes(),
            Method::Stream(stream) => stream.scratch_bytes(),
            Method::Winograd(winograd) => winograd.scratch_bytes(),
            Method::Strips(strips) => strips.scratch_bytes(),
            Method::Decoder(decoder) => decoder.scratch_bytes(),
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
            Method::BlockedIntegers(blocked) => blocked.run(spans, context),
            Method::Stream(stream) => stream.run(spans, context),
            Method::Winograd(winograd) => winograd.run(spans, context),
            Method::Dots(dots) => dots.run(spans, context),
            Method::Tiny(tiny) => tiny.run(spans),
            Method::Strips(strips) => strips.run(spans, context),
            Method::Decoder(decoder) => decoder.run(spans, context),
        }
    }
}
