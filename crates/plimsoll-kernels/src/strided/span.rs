//! A buffer as a raw address and a length.

use std::{ptr, slice};

use get_size2::GetSize;

/// A buffer's bytes, with no claim about who else may touch them.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Span(*mut [u8]);

// SAFETY: a span is only an address. Whoever reads or writes through it answers for races.
unsafe impl Send for Span {}
// SAFETY: as above.
unsafe impl Sync for Span {}

impl GetSize for Span {}

impl Span {
    /// No bytes, aligned for anything.
    pub const EMPTY: Self = Self(ptr::slice_from_raw_parts_mut(ptr::without_provenance_mut(64), 0));

    /// Bytes that must only be read.
    pub fn shared(bytes: &[u8]) -> Self {
        Self(ptr::from_ref(bytes).cast_mut())
    }

    /// Bytes that may be written.
    pub fn exclusive(bytes: &mut [u8]) -> Self {
        Self(bytes)
    }

    /// `len` of the bytes, from `offset`. Panics if they are not all there.
    #[inline]
    pub fn part(self, offset: usize, len: usize) -> Self {
        assert!(offset <= self.0.len() && len <= self.0.len() - offset, "a span is out of range");
        Self(ptr::slice_from_raw_parts_mut(self.start().wrapping_add(offset), len))
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.len()
    }

    /// Where in a span its address is, in bytes, for machine code that reads one.
    pub fn address_offset() -> usize {
        // SAFETY: a pointer to a slice is two words, an address and a length, in either order.
        let [first, _]: [usize; 2] = unsafe { std::mem::transmute(Self::EMPTY) };
        if first == Self::EMPTY.len() { size_of::<usize>() } else { 0 }
    }

    /// The first byte's address.
    #[inline]
    pub fn start(self) -> *mut u8 {
        self.0.cast()
    }

    /// # Safety
    /// The bytes must be alive, and not written, for `'a`.
    #[inline]
    pub unsafe fn bytes<'a>(self) -> &'a [u8] {
        slice::from_raw_parts(self.start(), self.0.len())
    }

    /// # Safety
    /// The span must be [exclusive](Self::exclusive), and nothing else may touch it for `'a`.
    #[inline]
    pub unsafe fn bytes_mut<'a>(self) -> &'a mut [u8] {
        slice::from_raw_parts_mut(self.start(), self.0.len())
    }
}
