//! Counts the working tables of a parser or a pass, which are many small allocations.
//!
//! A tensor is one allocation, and has a reservation of its own. Tables are vectors and maps that
//! grow an item at a time, so their owner keeps one running total, and adds to it *before* each
//! grows. The total may be an upper bound. `tests/tests/limit` checks at every allocation that
//! it is never less than the truth.

use crate::{Ledger, Owner, Refusal, Reservation};

/// Once this many bytes of tables have been freed, the allocator is asked to hand their pages back.
const WORTH_RETURNING: usize = 2 << 20;

/// A running total of bytes that a ledger covers. Declare it before its tables, or as the last
/// field beside them, so that it is dropped after them.
#[derive(Debug)]
pub struct Allowance {
    /// A little more than `bytes`, so that most changes do not take the ledger's lock.
    reservation: Reservation,
    bytes: usize,
}

impl Allowance {
    /// An allowance of no bytes.
    pub fn new(ledger: &Ledger, owner: Owner) -> Self {
        Self { reservation: ledger.empty_reservation(owner), bytes: 0 }
    }

    /// An allowance of `bytes`.
    pub fn of(ledger: &Ledger, owner: Owner, bytes: usize) -> Result<Self, Refusal> {
        Ok(Self { reservation: ledger.reserve(owner, bytes)?, bytes })
    }

    /// The most that one entry adds to a hash table. The table is an eighth empty at best, has a
    /// control byte for each bucket, and while it doubles is there in both sizes: 8/7 × 3 in all.
    pub const fn hashed<Entry>() -> usize {
        (size_of::<Entry>() + 1) * 7 / 2
    }

    /// The ledger that covers it.
    pub fn ledger(&self) -> &Ledger {
        self.reservation.ledger()
    }

    /// The total.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// What the ledger holds for it.
    pub fn reserved_bytes(&self) -> usize {
        self.reservation.bytes()
    }

    /// Adds to the total. A refusal leaves it as it was.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result<(), Refusal> {
        let total = self.bytes.saturating_add(bytes);
        if total > self.reservation.bytes() {
            self.reservation.resize(total.saturating_add(margin(total)))?;
        }
        self.bytes = total;
        Ok(())
    }

    /// Takes bytes that have been freed off the total.
    #[inline]
    pub fn refund(&mut self, bytes: usize) {
        self.bytes -= bytes;
        if self.reservation.bytes() - self.bytes > 8 * margin(self.bytes) {
            self.shrink_to(self.bytes + margin(self.bytes));
        }
    }

    /// Raises or lowers the total to `bytes`.
    pub fn set(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.refund(self.bytes.saturating_sub(bytes));
        self.charge(bytes - self.bytes)
    }

    /// Grows `table` if it has no room for `more` items, and charges for that first. It grows by a
    /// quarter, where a vector left to itself would double.
    #[inline]
    pub fn make_room<T>(&mut self, table: &mut Vec<T>, more: usize) -> Result<(), Refusal> {
        if table.capacity() - table.len() < more {
            let capacity = (table.len() + more).max(table.capacity() + table.capacity() / 4 + 4);
            self.charge((capacity - table.capacity()).saturating_mul(size_of::<T>()))?;
            Self::grow(table, capacity - table.len());
        }
        Ok(())
    }

    /// Makes room for exactly `more` items, which the caller has charged for. If a large table has
    /// to move, the pages that it leaves go back to the system: the ledger no longer counts them.
    pub fn grow<T>(table: &mut Vec<T>, more: usize) {
        let (start, bytes) = (table.as_ptr(), table.capacity() * size_of::<T>());
        table.reserve_exact(more);
        if bytes >= WORTH_RETURNING && table.as_ptr() != start {
            return_freed_pages();
        }
    }

    /// Lengthens `table` with copies of `filler`, unless it has `len` items already.
    #[inline]
    pub fn lengthen<T: Clone>(
        &mut self,
        table: &mut Vec<T>,
        len: usize,
        filler: T,
    ) -> Result<(), Refusal> {
        if table.len() < len {
            self.make_room(table, len - table.len())?;
            table.resize(len, filler);
        }
        Ok(())
    }

    fn shrink_to(&mut self, bytes: usize) {
        if self.reservation.bytes() - bytes >= WORTH_RETURNING {
            return_freed_pages();
        }
        self.reservation.resize(bytes).expect("only growth can be refused");
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

/// How far a reservation runs ahead of its total.
fn margin(total: usize) -> usize {
    total / 128 + 512
}

/// glibc keeps the pages of small blocks that have been freed. The buffers that come next are
/// mapped and cannot reuse them, so without this the process would be resident for both.
#[allow(unsafe_code)]
fn return_freed_pages() {
    // SAFETY: `malloc_trim` takes no pointer, locks the allocator itself, and gives up only pages
    // that no block is in.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
