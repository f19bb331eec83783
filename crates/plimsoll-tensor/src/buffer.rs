//! Aligned bytes that a ledger counts.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::pages::Pages;
use crate::{Error, Ledger, Owner, Reservation, Result};

/// A buffer of this many bytes or more is mapped. Below it, the system calls and the rounding to
/// whole pages would cost more than the allocator can hold back.
const MAPPED_FROM: usize = 128 << 10;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; Buffer::ALIGNMENT]);

/// Bytes aligned to a cache line, reserved before they were allocated.
pub struct Buffer {
    memory: Memory,
    len: usize,
    // Last, so that the bytes are freed before the ledger offers them to someone else.
    reservation: Reservation,
}

enum Memory {
    Allocated(Box<[CacheLine]>),
    Mapped(Pages),
}

impl Buffer {
    /// The alignment of every buffer.
    pub const ALIGNMENT: usize = 64;

    /// The memory that a buffer of `len` bytes takes.
    pub fn footprint(len: usize) -> usize {
        len.checked_next_multiple_of(Self::granule(len)).unwrap_or(usize::MAX)
    }

    /// The length of the longest buffer that takes no more than `bytes`.
    pub fn longest_within(bytes: usize) -> usize {
        bytes - bytes % Self::granule(bytes)
    }

    fn granule(len: usize) -> usize {
        if len < MAPPED_FROM { Self::ALIGNMENT } else { page_size::get() }
    }

    /// Reserves and allocates `len` zero bytes.
    pub fn zeroed(len: usize, ledger: &Ledger, owner: Owner) -> Result<Self> {
        Self::zeroed_in(len, ledger.reserve(owner, Self::footprint(len))?)
    }

    /// Allocates `len` zero bytes under `reservation`, which grows first if it is too small.
    pub fn zeroed_in(len: usize, mut reservation: Reservation) -> Result<Self> {
        reservation.resize(reservation.bytes().max(Self::footprint(len)))?;
        let memory = if len < MAPPED_FROM {
            bytemuck::try_zeroed_slice_box(len.div_ceil(Self::ALIGNMENT))
                .ok()
                .map(Memory::Allocated)
        } else {
            Pages::zeroed(Self::footprint(len)).ok().map(Memory::Mapped)
        };
        let refused = || Error::over_limit(format!("the system cannot allocate {len} bytes"));
        Ok(Self { memory: memory.ok_or_else(refused)?, len, reservation })
    }

    /// Reserves and allocates a copy of `bytes`.
    pub fn copy_of(bytes: &[u8], ledger: &Ledger, owner: Owner) -> Result<Self> {
        let mut buffer = Self::zeroed(bytes.len(), ledger, owner)?;
        buffer.copy_from_slice(bytes);
        Ok(buffer)
    }

    /// The reservation that covers this buffer.
    pub fn reservation(&self) -> &Reservation {
        &self.reservation
    }

    /// Frees the bytes, and keeps them reserved.
    pub fn into_reservation(self) -> Reservation {
        self.reservation
    }

    /// Counts the buffer under another owner from now on.
    pub fn reassign(&mut self, owner: Owner) {
        self.reservation = self.reservation.split(owner, usize::MAX);
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.memory {
            Memory::Allocated(lines) => &bytemuck::cast_slice(lines)[..self.len],
            Memory::Mapped(pages) => &pages.bytes[..self.len],
        }
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        match &mut self.memory {
            Memory::Allocated(lines) => &mut bytemuck::cast_slice_mut(lines)[..self.len],
            Memory::Mapped(pages) => &mut pages.bytes[..self.len],
        }
    }
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer({} bytes)", self.len)
    }
}
