//! Typed indices into a module's vectors.

use std::fmt;
use std::num::NonZeroU32;

use get_size2::GetSize;

macro_rules! ids {
    ($($(#[$doc:meta])* $visibility:vis $name:ident $prefix:literal),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility struct $name(NonZeroU32);

        impl GetSize for $name {}

        impl $name {
            /// The builder keeps every index below `u32::MAX`. Zero is left to stand for `None`.
            pub(crate) fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// The index, for side tables.
            $visibility fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $prefix, self.index())
            }
        }
    )*};
}

ids! {
    /// A region's parameter or a node's result.
    pub ValueId "v",
    /// One use of an op.
    pub NodeId "n",
    /// A function's body, or a region of a node.
    pub RegionId "r",
    /// A function.
    pub FunctionId "f",
    /// A line of Python that the export recorded.
    pub OriginId "o",
    pub(crate) TypeId "t"
}

/// Consecutive values: a node's results or a region's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, GetSize)]
pub struct Values {
    start: u32,
    len: u32,
}

impl Values {
    pub(crate) fn new(start: usize, len: usize) -> Self {
        Self { start: start as u32, len: len as u32 }
    }

    /// How many there are.
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The value at `position`, which must be below [`len`](Self::len).
    pub fn at(self, position: usize) -> ValueId {
        assert!(position < self.len(), "value {position} of {}", self.len);
        ValueId::new(self.start as usize + position)
    }

    /// Where `value` is among them, if it is.
    pub fn position(self, value: ValueId) -> Option<usize> {
        value.index().checked_sub(self.start as usize).filter(|&position| position < self.len())
    }

    /// The values in order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = ValueId> + ExactSizeIterator + Clone {
        (self.start..self.start + self.len).map(|index| ValueId::new(index as usize))
    }
}
