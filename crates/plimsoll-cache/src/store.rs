//! Admits and removes entries, and keeps the books on their bytes and their order.
//!
//! Every admission and removal holds `books`. Under it, one at a time, come the locks of an
//! entry's standing, an index shard and an anchor. Whoever removes an entry holds a reference to it
//! until the locks are released, so no key or value is dropped under one.
//!
//! A hit only stamps its entry. The order catches up when it is asked for the oldest: an entry
//! that was used since it was filed is filed again, under that stamp.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::anchor::Anchor;
use crate::clock::Clock;
use crate::entry::{Entry, Standing};
use crate::index::Index;
use crate::release::release;
use crate::stats::{Cause, Evictions, Stats};
use crate::sync::{AtomicU64, Mutex, lock};

/// A B-tree's nodes hold 5 to 11 pairs of 16 bytes; a leaf takes 192 bytes, a branch 288.
const ORDER_BYTES_PER_ENTRY: usize = 56;
/// The root may hold a single pair.
const ORDER_ROOT_BYTES: usize = 288;
/// An `Arc`'s two counts, padded for a value as strictly aligned as `T`.
const fn arc_bytes<T>() -> usize {
    (2 * size_of::<usize>()).next_multiple_of(align_of::<T>()) + size_of::<T>()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) bytes: usize,
    pub(crate) entries: usize,
}

pub(crate) struct Store<K, V> {
    pub(crate) index: Index<K, V>,
    pub(crate) clock: Clock,
    misses: AtomicU64,
    books: Mutex<Books<K, V>>,
    limits: Limits,
    empty_bytes: usize,
}

struct Books<K, V> {
    order: BTreeMap<u64, Arc<Entry<K, V>>>,
    bytes: usize,
    evictions: Evictions,
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Store<K, V> {
    /// What an entry takes besides its weak parts and the heap behind its key and value.
    pub(crate) const BYTES_PER_ENTRY: usize =
        arc_bytes::<Entry<K, V>>() + Index::<K, V>::BYTES_PER_ENTRY + ORDER_BYTES_PER_ENTRY;

    pub(crate) fn new(limits: Limits, owner_bytes: usize) -> Self {
        let empty_bytes = arc_bytes::<Self>() + ORDER_ROOT_BYTES + owner_bytes;
        let evictions = Evictions::default();
        let books = Mutex::new(Books { order: BTreeMap::new(), bytes: empty_bytes, evictions });
        Self {
            index: Index::new(),
            clock: Clock::default(),
            misses: AtomicU64::new(0),
            books,
            limits,
            empty_bytes,
        }
    }

    pub(crate) fn count_miss(&self) {
        self.misses.fetch_add(1, Relaxed);
    }

    /// Keeps a computed entry if it may, and returns the entries that made room for it.
    pub(crate) fn admit(&self, entry: &Arc<Entry<K, V>>, bytes: usize) -> Vec<Arc<Entry<K, V>>> {
        let (mut books, mut victims) = (lock(&self.books), Vec::new());
        let wanted = matches!(*lock(&entry.standing), Standing::Computing);
        let fits =
            self.limits.entries > 0 && bytes <= self.limits.bytes.saturating_sub(self.empty_bytes);
        if !(wanted && fits) {
            books.evictions.count(if wanted { Cause::TooLarge } else { Cause::Request });
            self.detach(entry);
            return victims;
        }
        loop {
            let cause = if books.order.len() >= self.limits.entries {
                Cause::EntryLimit
            } else if bytes > self.limits.bytes - books.bytes {
                Cause::ByteLimit
            } else {
                break;
            };
            let victim =
                books.oldest().expect("an entry that fits needs no more than all the room");
            self.remove(&mut books, &victim, cause);
            victims.push(victim);
        }
        entry.last_used.store(self.clock.insertion(), Relaxed);
        books.file(Arc::clone(entry), bytes);
        books.bytes += bytes;
        self.index.mark_ready(entry);
        victims
    }

    /// Forgets an entry whose computation failed.
    pub(crate) fn abandon(&self, entry: &Entry<K, V>) {
        let _books = lock(&self.books);
        self.detach(entry);
    }

    /// Removes an entry, and returns its bytes if it was being kept.
    pub(crate) fn dismiss(&self, entry: &Entry<K, V>, cause: Cause) -> Option<usize> {
        self.remove(&mut lock(&self.books), entry, cause)
    }

    pub(crate) fn evict_oldest(&self) -> Option<usize> {
        let mut books = lock(&self.books);
        let victim = books.oldest()?;
        let bytes = self.remove(&mut books, &victim, Cause::Request);
        drop(books);
        release(vec![victim]);
        bytes
    }

    pub(crate) fn evict_dependents(&self, anchor: &Anchor) -> usize {
        self.evict(anchor.0.select(|entry: &Entry<K, V>| std::ptr::eq(&*entry.store, self)))
    }

    pub(crate) fn clear(&self) {
        self.evict(self.index.entries());
    }

    fn evict(&self, entries: Vec<Arc<Entry<K, V>>>) -> usize {
        let count = entries.iter().filter_map(|entry| self.dismiss(entry, Cause::Request)).count();
        release(entries);
        count
    }

    fn remove(&self, books: &mut Books<K, V>, entry: &Entry<K, V>, cause: Cause) -> Option<usize> {
        // An entry that is being computed stays in the index, so that its key is still computed
        // only once at a time. It will not be admitted.
        let standing = std::mem::replace(&mut *lock(&entry.standing), Standing::Dismissed);
        let Standing::Kept { stamp, bytes } = standing else { return None };
        books.order.remove(&stamp);
        if books.order.is_empty() {
            // An emptied B-tree keeps its root.
            books.order = BTreeMap::new();
        }
        books.bytes -= bytes;
        books.evictions.count(cause);
        self.detach(entry);
        Some(bytes)
    }

    fn detach(&self, entry: &Entry<K, V>) {
        self.index.remove(entry);
        entry.weak.anchors().for_each(|dependents| dependents.remove(entry.hash, entry));
    }

    /// The kept entries, least recently used first.
    pub(crate) fn kept(&self) -> Vec<Arc<Entry<K, V>>> {
        let mut entries: Vec<_> = lock(&self.books).order.values().cloned().collect();
        entries.sort_by_cached_key(|entry| entry.last_used.load(Relaxed));
        entries
    }

    pub(crate) fn stats(&self) -> Stats {
        let books = lock(&self.books);
        Stats {
            hits: self.index.hits(),
            misses: self.misses.load(Relaxed),
            entries: books.order.len(),
            bytes: books.bytes,
            evictions: books.evictions,
        }
    }
}

impl<K, V> Books<K, V> {
    fn file(&mut self, entry: Arc<Entry<K, V>>, bytes: usize) {
        let mut stamp = entry.last_used.load(Relaxed);
        // Threads that share a stripe of the clock can draw the same stamp.
        while self.order.contains_key(&stamp) {
            stamp += 1;
        }
        *lock(&entry.standing) = Standing::Kept { stamp, bytes };
        self.order.insert(stamp, entry);
    }

    fn oldest(&mut self) -> Option<Arc<Entry<K, V>>> {
        // One pass brings every entry up to date. Hits on other threads must not prolong it.
        for _ in 0..self.order.len() {
            let first = self.order.first_entry()?;
            let standing = *lock(&first.get().standing);
            match standing {
                Standing::Kept { stamp, bytes } if first.get().last_used.load(Relaxed) > stamp => {
                    let entry = first.remove();
                    self.file(entry, bytes);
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
    fn entries_with_one_stamp_are_filed_in_turn() {
        let store = Arc::new(Store::<u32, ()>::new(Limits { bytes: 0, entries: 0 }, 0));
        let mut books = Books { order: BTreeMap::new(), bytes: 0, evictions: Evictions::default() };
        (0..3).for_each(|key| books.file(Arc::new(Entry::new(&store, 0, &(), key)), 0));
        assert!(books.order.values().map(|entry| entry.key).eq(0..3));
    }
}
