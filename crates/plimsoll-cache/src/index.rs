//! Finds entries by hash. A hit takes no lock but that of one shard here.
//!
//! Comparing keys runs the user's `Eq`, which must not run under a lock. So the index compares only
//! hashes, and a search goes like this:
//!
//! 1. [`Index::candidate`] hands out one entry with the right hash, and unlocks.
//! 2. The caller compares keys. If they differ it adds the entry to its `rejected` list, and asks
//!    for another candidate.
//! 3. When none is left, [`Index::claim`] adds a new entry. Under the lock it checks that every
//!    entry with this hash has been rejected, so two threads cannot both add the same key.
//!
//! Hashes have 64 bits, so the list is nearly always empty, and then it allocates nothing.

use std::ptr;
use std::sync::Arc;

use crate::entry::Entry;
use crate::in_flight::InFlight;
use crate::sync::{Mutex, MutexGuard, Padded, STRIPES, lock, stripe};
use crate::table::Table;

pub(crate) struct Index<K, V>([Padded<Mutex<Shard<K, V>>>; STRIPES]);

struct Shard<K, V> {
    listings: Table<Listing<K, V>>,
    /// Counted here, where the lock is held anyway, since an atomic addition would slow a hit by
    /// a tenth. A candidate that has its value counts as a hit at once, and `reject` undoes that.
    hits: u64,
}

/// An entry as the index lists it.
pub(crate) struct Listing<K, V> {
    pub(crate) entry: Arc<Entry<K, V>>,
    /// What to wait for. Present until the entry has its value.
    pub(crate) in_flight: Option<Arc<InFlight>>,
}

impl<K, V> Clone for Listing<K, V> {
    fn clone(&self) -> Self {
        Self { entry: Arc::clone(&self.entry), in_flight: self.in_flight.clone() }
    }
}

impl<K, V> Listing<K, V> {
    fn holds(&self, entry: &Entry<K, V>) -> bool {
        ptr::eq(&*self.entry, entry)
    }

    fn is_not_among(&self, rejected: &[Arc<Entry<K, V>>]) -> bool {
        !rejected.iter().any(|entry| self.holds(entry))
    }
}

impl<K, V> Index<K, V> {
    pub(crate) const BYTES_PER_ENTRY: usize = Table::<Listing<K, V>>::BYTES_PER_ITEM;

    pub(crate) fn new() -> Self {
        Self(std::array::from_fn(|_| {
            Padded(Mutex::new(Shard { listings: Table::default(), hits: 0 }))
        }))
    }

    #[inline]
    fn shard(&self, hash: u64) -> MutexGuard<'_, Shard<K, V>> {
        // hashbrown picks a bucket by the lowest bits of a hash, and tags it with the highest
        // seven. Choosing the shard by bits in between leaves both evenly spread in each shard.
        lock(&self.0[stripe((hash >> 32) as u16)].0)
    }

    /// An entry with this hash that is not among `rejected`.
    #[inline(always)]
    pub(crate) fn candidate(
        &self,
        hash: u64,
        rejected: &[Arc<Entry<K, V>>],
    ) -> Option<Listing<K, V>> {
        let mut shard = self.shard(hash);
        let listing = shard.listings.find(hash, |listing| listing.is_not_among(rejected))?.clone();
        shard.hits += u64::from(listing.in_flight.is_none());
        Some(listing)
    }

    /// Records that a candidate turned out to have another key.
    #[cold]
    pub(crate) fn reject(&self, listing: Listing<K, V>, rejected: &mut Vec<Arc<Entry<K, V>>>) {
        self.shard(listing.entry.hash).hits -= u64::from(listing.in_flight.is_none());
        rejected.push(listing.entry);
    }

    pub(crate) fn count_hit_after_waiting(&self, entry: &Entry<K, V>) {
        self.shard(entry.hash).hits += 1;
    }

    pub(crate) fn hits(&self) -> u64 {
        self.0.iter().map(|shard| lock(&shard.0).hits).sum()
    }

    /// Adds `listing` and returns true, unless its hash has a candidate that is not in `rejected`.
    pub(crate) fn claim(&self, listing: &Listing<K, V>, rejected: &[Arc<Entry<K, V>>]) -> bool {
        let hash = listing.entry.hash;
        let mut shard = self.shard(hash);
        let vacant = shard.listings.find(hash, |other| other.is_not_among(rejected)).is_none();
        if vacant {
            shard.listings.insert(hash, listing.clone());
        }
        vacant
    }

    /// From now on, a lookup of `entry` is a hit and does not wait.
    pub(crate) fn mark_ready(&self, entry: &Entry<K, V>) {
        if let Some(listing) =
            self.shard(entry.hash).listings.find_mut(entry.hash, |listing| listing.holds(entry))
        {
            listing.in_flight = None;
        }
    }

    pub(crate) fn remove(&self, entry: &Entry<K, V>) {
        self.shard(entry.hash).listings.remove(entry.hash, |listing| listing.holds(entry));
    }

    /// Every entry, those being computed included.
    pub(crate) fn entries(&self) -> Vec<Arc<Entry<K, V>>> {
        let mut entries = Vec::new();
        for shard in &self.0 {
            entries
                .extend(lock(&shard.0).listings.iter().map(|listing| Arc::clone(&listing.entry)));
        }
        entries
    }
}
