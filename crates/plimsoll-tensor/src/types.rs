//! Shapes and tensor types.

use std::fmt;

use get_size2::{GetSize, GetSizeTracker};
use smallvec::SmallVec;

use crate::{DType, Error, Limits, Result};

/// A shape, or a list of axes.
pub type Dims = SmallVec<[usize; 4]>;

/// The size of a symbolic dimension, until its program is specialised.
pub const DYNAMIC: usize = usize::MAX;

/// The most bytes that a tensor may have: past any machine, yet sums of many cannot overflow.
const MAX_BYTES: usize = if usize::BITS < 64 { usize::MAX >> 2 } else { usize::MAX >> 18 };

/// An element type and a shape. It prints as `f32[2,3]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    dtype: DType,
    shape: Dims,
}

impl TensorType {
    /// A type with the given shape, outermost dimension first.
    pub fn new(dtype: DType, shape: impl AsRef<[usize]>) -> Self {
        Self { dtype, shape: Dims::from_slice(shape.as_ref()) }
    }

    /// A type of rank 0.
    pub fn scalar(dtype: DType) -> Self {
        Self::new(dtype, [])
    }

    /// The element type.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The size of each dimension, where [`DYNAMIC`] stands for a symbolic one.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of dimensions.
    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    /// Whether no dimension is symbolic.
    pub fn is_static(&self) -> bool {
        !self.shape.contains(&DYNAMIC)
    }

    /// The number of elements, saturating at `usize::MAX`.
    pub fn elements(&self) -> usize {
        self.shape.iter().fold(1, |count, &size| count.saturating_mul(size))
    }

    /// The bytes of all elements, saturating at `usize::MAX`.
    pub fn bytes(&self) -> usize {
        self.elements().saturating_mul(self.dtype.width())
    }

    /// The same shape with another element type.
    pub fn with_dtype(&self, dtype: DType) -> Self {
        Self { dtype, shape: self.shape.clone() }
    }

    /// The same element type with another shape.
    pub fn with_shape(&self, shape: impl AsRef<[usize]>) -> Self {
        Self::new(self.dtype, shape)
    }

    /// Refuses a rank over the limit, and a shape whose size or strides could overflow.
    #[doc(hidden)]
    pub fn check(&self, limits: &Limits) -> Result<()> {
        if self.rank() > limits.rank {
            let (rank, limit) = (self.rank(), limits.rank);
            return Err(Error::over_limit(format!("rank {rank} is over the limit of {limit}")));
        }
        // An empty tensor still has strides, so its other dimensions count.
        let sizes = self.shape.iter().filter(|&&size| size != DYNAMIC && size != 0);
        if sizes.fold(self.dtype.width(), |bytes, &size| bytes.saturating_mul(size)) > MAX_BYTES {
            let message = format!("{self} is over the limit of {MAX_BYTES} bytes for one tensor");
            return Err(Error::over_limit(message));
        }
        Ok(())
    }
}

// Written out, since a derived impl cannot be hidden, and `get-size2` is no part of the API.
#[doc(hidden)]
impl GetSize for TensorType {
    fn get_heap_size_with_tracker<T: GetSizeTracker>(&self, tracker: T) -> (usize, T) {
        self.shape.get_heap_size_with_tracker(tracker)
    }
}

impl fmt::Display for TensorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[", self.dtype)?;
        for (axis, &size) in self.shape.iter().enumerate() {
            f.write_str(if axis == 0 { "" } else { "," })?;
            if size == DYNAMIC { f.write_str("?")? } else { write!(f, "{size}")? }
        }
        f.write_str("]")
    }
}
