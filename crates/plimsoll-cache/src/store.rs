//! Admits and evicts entries, and keeps count of their bytes and their LRU order.
//!
//! # Locks
//!
//! Every admission and eviction holds the `lru` lock. Under it, one at a time, come the locks of an
//! entry's state, of an index shard and of an anchor's table. Nothing takes them in the other order.
//! Whoever removes an entry holds an `Arc` of it until all locks are released, so that the user's
//! `Drop` never runs under one.
//!
//! # Lazy LRU
//!
//! In a classic LRU cache a hit moves its entry to the back of a list, under a lock that all threads
//! share. Here a hit only writes a timestamp in its entry, and the order is repaired when a victim
//! is needed. An entry at the front that has been used since it was queued is queued again:
//!
//! ```text
//! position    10  20  30                     20  30  45
//! entry        A   B   C    ── oldest() ──▶   B   C   A     and the victim is B
//! last_used   45  20  30                     20  30  45
//! ```
//!
//! No entry was last used before its position, so a front entry that is up to date is the oldest.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::anchor::Anchor;
use crate::clock::Clock;
use crate::entry::{Entry, State};
use crate::index::Index;
use crate::release::release;
use crate::stats::{Cause, Evictions, Stats};
use crate::sync::{AtomicU64, Mutex, lock};

/// The most that an entry takes in the LRU order. A node of the standard B-tree holds 5 to 11
/// pairs of 16 bytes, and takes 192 bytes as a leaf and 288 as a branch. At worst that is
/// 192 / 5 = 39 bytes an entry in the leaves, and under 288 / 25 = 12 in the branches above them.
const ORDER_BYTES_PER_ENTRY: usize = 56;
/// The B-tree's root may hold a single pair, so it is charged whole, to the empty cache.
const ORDER_ROOT_BYTES: usize = 288;

/// The heap behind an `Arc<T>`: two counts, padding up to the alignment of `T`, and the value.
const fn arc_bytes<T>() -> usize {
    (2 * size_of::<usize>()).next_multiple_of(align_of::<T>()) + size_of::<T>()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) bytes: usize,
    pub(crate) entries: usize,
}

/// The part of a cache that its entries point back to.
pub(crate) struct Store<K, V> {
    pub(crate) index: Index<K, V>,
    pub(crate) clock: Clock,
    misses: AtomicU64,
    lru: Mutex<Lru<K, V>>,
    limits: Limits,
    /// What the cache is charged when it has no entries.
    empty_bytes: usize,
}

/// What changes when an entry is admitted or evicted.
struct Lru<K, V> {
    /// The resident entries, each by its `last_used` at the time when it was queued.
    order: BTreeMap<u64, Arc<Entry<K, V>>>,
    /// `empty_bytes` and the charges of all resident entries.
    bytes: usize,
    evictions: Evictions,
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Store<K, V> {
    /// What an entry takes besides its weak parts and the heap behind its key and value.
    pub(crate) const BYTES_PER_ENTRY: usize =
        arc_bytes::<Entry<K, V>>() + Index::<K, V>::BYTES_PER_ENTRY + ORDER_BYTES_PER_ENTRY;

    pub(crate) fn new(limits: Limits, weigher_bytes: usize) -> Self {
        let empty_bytes = arc_bytes::<Self>() + ORDER_ROOT_BYTES + weigher_bytes;
        let evictions = Evictions::default();
        let lru = Mutex::new(Lru { order: BTreeMap::new(), bytes: empty_bytes, evictions });
        Self {
            index: Index::new(),
            clock: Clock::default(),
            misses: AtomicU64::new(0),
            lru,
            limits,
            empty_bytes,
        }
    }

    pub(crate) fn count_miss(&self) {
        self.misses.fetch_add(1, Relaxed);
    }

    /// Makes a computed entry resident, unless it is too large or was evicted meanwhile. Returns
    /// the entries that were evicted to make room, for the caller to drop outside the lock.
    pub(crate) fn admit(&self, entry: &Arc<Entry<K, V>>, bytes: usize) -> Vec<Arc<Entry<K, V>>> {
        let (mut lru, mut victims) = (lock(&self.lru), Vec::new());
        let wanted = matches!(*lock(&entry.state), State::Computing);
        let fits =
            self.limits.entries > 0 && bytes <= self.limits.bytes.saturating_sub(self.empty_bytes);
        if !(wanted && fits) {
            lru.evictions.count(if wanted { Cause::TooLarge } else { Cause::Request });
            self.detach(entry);
            return victims;
        }
        loop {
            let cause = if lru.order.len() >= self.limits.entries {
                Cause::EntryLimit
            } else if bytes > self.limits.bytes - lru.bytes {
                Cause::ByteLimit
            } else {
                break;
            };
            let victim = lru.oldest().expect("an entry that fits needs no more than all the room");
            self.remove(&mut lru, &victim, cause);
            victims.push(victim);
        }
        entry.last_used.store(self.clock.insertion(), Relaxed);
        lru.enqueue(Arc::clone(entry), bytes);
        lru.bytes += bytes;
        self.index.mark_ready(entry);
        victims
    }

    /// Forgets an entry whose computation failed.
    pub(crate) fn abandon(&self, entry: &Entry<K, V>) {
        let _books = lock(&self.lru);
        self.detach(entry);
    }

    /// Evicts an entry, and returns its bytes if it was resident.
    pub(crate) fn evict_entry(&self, entry: &Entry<K, V>, cause: Cause) -> Option<usize> {
        self.remove(&mut lock(&self.lru), entry, cause)
    }

    pub(crate) fn evict_oldest(&self) -> Option<usize> {
        let mut lru = lock(&self.lru);
        let victim = lru.oldest()?;
        let bytes = self.remove(&mut lru, &victim, Cause::Request);
        drop(lru);
        release(vec![victim]);
        bytes
    }

    /// Evicts the entries of `anchor` that are in this cache. It may have others elsewhere.
    pub(crate) fn evict_dependents(&self, anchor: &Anchor) -> usize {
        self.evict_all(anchor.0.select(|entry: &Entry<K, V>| std::ptr::eq(&*entry.store, self)))
    }

    pub(crate) fn clear(&self) {
        self.evict_all(self.index.entries());
    }

    fn evict_all(&self, entries: Vec<Arc<Entry<K, V>>>) -> usize {
        let count =
            entries.iter().filter_map(|entry| self.evict_entry(entry, Cause::Request)).count();
        release(entries);
        count
    }

    /// [`evict_entry`](Self::evict_entry), for a caller that has the lock.
    fn remove(&self, lru: &mut Lru<K, V>, entry: &Entry<K, V>, cause: Cause) -> Option<usize> {
        // An entry that is being computed stays in the index, so that its key is still computed
        // only once at a time. It will not be admitted.
        let state = std::mem::replace(&mut *lock(&entry.state), State::Removed);
        let State::Resident { position, bytes } = state else { return None };
        lru.order.remove(&position);
        if lru.order.is_empty() {
            // An emptied B-tree would keep its root node.
            lru.order = BTreeMap::new();
        }
        lru.bytes -= bytes;
        lru.evictions.count(cause);
        self.detach(entry);
        Some(bytes)
    }

    /// Takes `entry` out of the index and out of the tables of its anchors.
    fn detach(&self, entry: &Entry<K, V>) {
        self.index.remove(entry);
        entry.weak.anchors().for_each(|dependents| dependents.remove(entry.hash, entry));
    }

    /// The resident entries, least recently used first.
    pub(crate) fn resident_entries(&self) -> Vec<Arc<Entry<K, V>>> {
        let mut entries: Vec<_> = lock(&self.lru).order.values().cloned().collect();
        entries.sort_by_cached_key(|entry| entry.last_used.load(Relaxed));
        entries
    }

    pub(crate) fn stats(&self) -> Stats {
        let lru = lock(&self.lru);
        Stats {
            hits: self.index.hits(),
            misses: self.misses.load(Relaxed),
            entries: lru.order.len(),
            bytes: lru.bytes,
            evictions: lru.evictions,
        }
    }
}

impl<K, V> Lru<K, V> {
    /// Puts `entry` in the order, at the time of its last use.
    fn enqueue(&mut self, entry: Arc<Entry<K, V>>, bytes: usize) {
        let mut position = entry.last_used.load(Relaxed);
        // Threads that share a stripe of the clock can get the same timestamp.
        while self.order.contains_key(&position) {
            position += 1;
        }
        *lock(&entry.state) = State::Resident { position, bytes };
        self.order.insert(position, entry);
    }

    /// The least recently used entry, found by repairing the front of the order.
    fn oldest(&mut self) -> Option<Arc<Entry<K, V>>> {
        // One turn for each entry brings them all up to date. The loop is bounded by that, since
        // hits on other threads could otherwise keep it going for ever.
        for _ in 0..self.order.len() {
            let first = self.order.first_entry()?;
            let state = *lock(&first.get().state);
            match state {
                State::Resident { position, bytes }
                    if first.get().last_used.load(Relaxed) > position =>
                {
                    let entry = first.remove();
                    self.enqueue(entry, bytes);
                }
                _ => break,
            }
        }
        self.order.values().next().cloned()
    }
}

#[cfg(all(test, not(plimsoll_loom)))]
mod tests {
    use super::*;

    #[test]
    fn entries_with_one_timestamp_are_queued_in_turn() {
        let store = Arc::new(Store::<u32, ()>::new(Limits { bytes: 0, entries: 0 }, 0));
        let mut lru = Lru { order: BTreeMap::new(), bytes: 0, evictions: Evictions::default() };
        (0..3).for_each(|key| lru.enqueue(Arc::new(Entry::new(&store, 0, &(), key)), 0));
        assert!(lru.order.values().map(|entry| entry.key).eq(0..3));
    }
}
