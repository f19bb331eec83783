//! Bytes whose number is not known until the last has arrived.
//!
//! A program's text gives a constant's type after its data. An over-aligned allocation can only
//! grow by being copied, so this grows a plain one, which allocators extend or remap in place, and
//! aligns the bytes within it.

use crate::{Buffer, Error, Ledger, Owner, Reservation, Result};

/// Collects the bytes of a blob, for [`BlobStore::intern_written`](super::BlobStore::intern_written).
#[derive(Debug)]
pub struct BlobWriter {
    bytes: Vec<u8>,
    reservation: Reservation,
}

pub(super) struct Written {
    padded: Vec<u8>,
    start: usize,
    pub(super) reservation: Reservation,
}

const PADDING: usize = Buffer::ALIGNMENT - 1;

impl BlobWriter {
    /// An empty writer, whose bytes `ledger` counts as constants.
    pub fn new(ledger: &Ledger) -> Result<Self> {
        Ok(Self { bytes: Vec::new(), reservation: ledger.reserve(Owner::Constants, 0)? })
    }

    /// The bytes so far.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Appends `count` zeros, and returns them to be overwritten.
    pub fn grow(&mut self, count: usize) -> Result<&mut [u8]> {
        let len = self.bytes.len();
        let needed = len.saturating_add(count);
        if needed > self.bytes.capacity() {
            // Spare room must not push anything out of a cache, nor be the cause of a refusal.
            let ledger = self.reservation.ledger();
            let free = ledger.limit() - ledger.usage().total();
            let spare = (len / 16 + PADDING).min(free.saturating_sub(count));
            let capacity = needed.saturating_add(spare);
            self.reservation.resize(capacity)?;
            self.bytes.try_reserve_exact(capacity - len).map_err(|_| {
                Error::over_limit(format!("the system cannot allocate {capacity} bytes"))
            })?;
        }
        self.bytes.resize(needed, 0);
        Ok(&mut self.bytes[len..])
    }

    pub(super) fn finish(mut self) -> Result<Written> {
        let len = self.bytes.len();
        self.grow(PADDING)?;
        let Self { bytes: mut padded, mut reservation } = self;
        padded.shrink_to_fit();
        reservation.resize(padded.capacity())?;
        let start = padded.as_ptr().addr().wrapping_neg() % Buffer::ALIGNMENT;
        padded.copy_within(..len, start);
        Ok(Written { padded, start, reservation })
    }
}

impl Written {
    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.padded[self.start..][..self.padded.len() - PADDING]
    }
}
