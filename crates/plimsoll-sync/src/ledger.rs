//! The byte ledger: memory is reserved here before it is allocated, and returned on drop.

use std::fmt;
use std::sync::Weak;

use crate::demand::{self, Demand};
use crate::primitives::{Arc, Mutex, lock};

/// What a reservation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// Weights and other constants, in every layout.
    Constants,
    /// Decoded and specialised programs, without their constants, and the tables that make them.
    Programs,
    /// Plans, without their constants, and the tables that make them.
    Plans,
    /// The caches' own tables.
    Caches,
    /// Executors' arguments, results and arenas.
    Executors,
    /// Optimizer state.
    Optimizer,
    /// Tensors read from files, training data and other buffers.
    Data,
}

impl Owner {
    const ALL: [Self; 7] = [
        Self::Constants,
        Self::Programs,
        Self::Plans,
        Self::Caches,
        Self::Executors,
        Self::Optimizer,
        Self::Data,
    ];
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Constants => "constants",
            Self::Programs => "programs",
            Self::Plans => "plans",
            Self::Caches => "caches",
            Self::Executors => "executors",
            Self::Optimizer => "optimizer state",
            Self::Data => "data",
        })
    }
}

/// The bytes reserved at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    by_owner: [usize; Owner::ALL.len()],
    peak: usize,
}

impl Usage {
    /// The bytes reserved by all owners.
    pub fn total(&self) -> usize {
        self.by_owner.iter().sum()
    }

    /// The highest total so far.
    pub fn peak(&self) -> usize {
        self.peak
    }

    /// The bytes reserved by `owner`.
    pub fn of(&self, owner: Owner) -> usize {
        self.by_owner[owner as usize]
    }

    /// Every owner with its bytes.
    pub fn by_owner(&self) -> impl Iterator<Item = (Owner, usize)> {
        Owner::ALL.into_iter().zip(self.by_owner)
    }
}

/// A request for memory that the limit had no room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    owner: Owner,
    needed: usize,
    limit: usize,
    usage: Usage,
}

impl Refusal {
    /// What the memory was for.
    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// The bytes that were asked for, on top of those in use.
    pub fn needed_bytes(&self) -> usize {
        self.needed
    }

    /// The memory limit.
    pub fn limit_bytes(&self) -> usize {
        self.limit
    }

    /// What was in use at the time.
    pub fn usage(&self) -> Usage {
        self.usage
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { owner, needed, limit, usage } = self;
        let free = limit - usage.total();
        write!(f, "{needed} bytes are needed for {owner}, ")?;
        write!(f, "but {free} of the memory limit of {limit} are free")?;
        match usage.by_owner().max_by_key(|&(_, bytes)| bytes) {
            Some((largest, bytes)) if bytes > 0 => {
                write!(f, "; the largest share is {bytes} bytes of {largest}")
            }
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Refusal {}

/// Something that can give memory back, such as a cache.
pub trait Reclaim: Send + Sync {
    /// Frees something, and says whether there was anything to free.
    fn reclaim(&self) -> bool;
}

/// Counts reserved bytes against a limit. Clones share one count.
#[derive(Clone, Debug)]
pub struct Ledger(Arc<Book>);

#[derive(Debug)]
struct Book {
    limit: usize,
    usage: Mutex<Usage>,
    reclaimer: Mutex<Option<Weak<dyn Reclaim>>>,
}

impl Ledger {
    /// A ledger whose reservations never total more than `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self(Arc::new(Book { limit, usage: Mutex::default(), reclaimer: Mutex::default() }))
    }

    /// A ledger that counts and never refuses what could be allocated.
    pub fn unlimited() -> Self {
        Self::new(usize::MAX)
    }

    /// The most bytes that may be reserved at once.
    pub fn limit(&self) -> usize {
        self.0.limit
    }

    /// Whether `other` is a clone of this ledger.
    #[doc(hidden)]
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The bytes reserved now.
    pub fn usage(&self) -> Usage {
        *lock(&self.0.usage)
    }

    /// Whether `bytes` more could be reserved now. Caches give way to find out, but the bytes are
    /// not taken, and do not count towards the peak.
    #[doc(hidden)]
    pub fn has_room_for(&self, bytes: usize) -> bool {
        let fits = || bytes <= self.0.limit - self.usage().total();
        while !fits() && bytes <= self.0.limit && self.reclaim() {}
        fits()
    }

    /// Names what must give way before a reservation is refused.
    #[doc(hidden)]
    pub fn set_reclaimer(&self, reclaimer: Weak<dyn Reclaim>) {
        *lock(&self.0.reclaimer) = Some(reclaimer);
    }

    /// Reserves `bytes` until the reservation drops.
    #[doc(hidden)]
    pub fn reserve(&self, owner: Owner, bytes: usize) -> Result<Reservation, Refusal> {
        self.charge(owner, bytes)?;
        Ok(Reservation { ledger: self.clone(), owner, bytes })
    }

    pub(crate) fn empty_reservation(&self, owner: Owner) -> Reservation {
        Reservation { ledger: self.clone(), owner, bytes: 0 }
    }

    fn charge(&self, owner: Owner, bytes: usize) -> Result<(), Refusal> {
        while self.try_charge(owner, bytes).is_err() {
            // No lock is held here, since what is reclaimed returns its bytes to this ledger.
            if bytes > self.0.limit || !self.reclaim() {
                // Another thread may have reclaimed the last entry since the attempt above.
                return self.try_charge(owner, bytes);
            }
        }
        Ok(())
    }

    fn try_charge(&self, owner: Owner, needed: usize) -> Result<(), Refusal> {
        let mut usage = lock(&self.0.usage);
        if needed > self.0.limit - usage.total() {
            return Err(Refusal { owner, needed, limit: self.0.limit, usage: *usage });
        }
        usage.by_owner[owner as usize] += needed;
        usage.peak = usage.peak.max(usage.total());
        demand::note(Demand::keeping(needed));
        Ok(())
    }

    fn refund(&self, owner: Owner, bytes: usize) {
        lock(&self.0.usage).by_owner[owner as usize] -= bytes;
        demand::note(Demand::freeing(bytes));
    }

    fn reclaim(&self) -> bool {
        let reclaimer = lock(&self.0.reclaimer).as_ref().and_then(Weak::upgrade);
        demand::unmeasured(|| reclaimer.is_some_and(|cache| cache.reclaim()))
    }
}

/// Bytes held in a [`Ledger`] until this drops.
#[derive(Debug)]
#[must_use = "dropping a reservation returns its bytes"]
pub struct Reservation {
    ledger: Ledger,
    owner: Owner,
    bytes: usize,
}

impl Reservation {
    /// The bytes reserved.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The ledger that counts them.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Grows or shrinks the reservation to `bytes`. A refusal leaves it as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Refusal> {
        match bytes.checked_sub(self.bytes) {
            Some(more) => self.ledger.charge(self.owner, more)?,
            None => self.ledger.refund(self.owner, self.bytes - bytes),
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Takes over `other`, which must be of the same ledger.
    pub fn absorb(&mut self, mut other: Self) {
        assert!(self.ledger.is(&other.ledger), "reservations of two ledgers cannot be joined");
        self.bytes += std::mem::take(&mut other.split(self.owner, usize::MAX).bytes);
    }

    /// Moves `bytes` of this reservation, or all that it has, into a new one for `owner`.
    pub fn split(&mut self, owner: Owner, bytes: usize) -> Self {
        let bytes = bytes.min(self.bytes);
        self.bytes -= bytes;
        let mut usage = lock(&self.ledger.0.usage);
        usage.by_owner[self.owner as usize] -= bytes;
        usage.by_owner[owner as usize] += bytes;
        Self { ledger: self.ledger.clone(), owner, bytes }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.ledger.refund(self.owner, self.bytes);
    }
}
