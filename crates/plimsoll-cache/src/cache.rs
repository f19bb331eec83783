//! The cache as users see it: look up, compute once, evict.

use std::borrow::Borrow;
use std::convert::Infallible;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::DefaultHashBuilder;

use crate::computation::Computation;
use crate::entry::Entry;
use crate::in_flight::InFlight;
use crate::index::Listing;
use crate::registry::Membership;
use crate::store::Store;
use crate::{Anchored, Cycle, Error, Stats, WeakParts, weak_parts};

/// Says how many heap bytes a key and its value own.
pub(crate) type Weigher<K, V> = Box<dyn Fn(&K, &V) -> usize + Send + Sync>;

/// A concurrent LRU cache from weak parts and a strong key `K` to a value `V`.
///
/// A hit clones the value, so a large one belongs in an `Arc`. Put any context that the value
/// depends on, such as options, in `K`. Share the cache by reference or in an `Arc`; dropping it
/// drops its entries.
pub struct Cache<K: Send + Sync + 'static, V: Send + Sync + 'static> {
    pub(crate) store: Arc<Store<K, V>>,
    pub(crate) hasher: DefaultHashBuilder,
    pub(crate) weigher: Weigher<K, V>,
    /// Present if a registry lists this cache.
    pub(crate) membership: Option<Membership>,
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Cache<K, V> {
    /// The value for this key, if it is there. Does not wait for one that is being computed.
    pub fn get<Q>(&self, weak: impl WeakParts, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
        V: Clone,
    {
        let value = self.get_ready(self.hash(&weak, key), &weak, key);
        if value.is_none() {
            self.store.count_miss();
        }
        value
    }

    /// The value for this key: a cached one, the one that another thread is computing, or else
    /// that of `compute`, which may itself use the cache.
    ///
    /// # Errors
    /// If the value is being computed by this thread, or by one that waits for this thread.
    pub fn get_or_insert_with<Q>(
        &self,
        weak: impl WeakParts,
        key: &Q,
        compute: impl FnOnce() -> V,
    ) -> Result<V, Cycle>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
        V: Clone,
    {
        self.try_get_or_insert_with(weak, key, || Ok::<_, Infallible>(compute()))
            .map_err(|Error::Cycle(cycle)| cycle)
    }

    /// [`get_or_insert_with`](Self::get_or_insert_with) for a computation that can fail.
    ///
    /// # Errors
    /// If `compute` fails, or on a [`Cycle`]. An error or a panic reaches only this caller and is
    /// not cached: one of the threads that waited then runs its own `compute`.
    pub fn try_get_or_insert_with<Q, E>(
        &self,
        weak: impl WeakParts,
        key: &Q,
        compute: impl FnOnce() -> Result<V, E>,
    ) -> Result<V, Error<E>>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
        V: Clone,
    {
        let hash = self.hash(&weak, key);
        match self.get_ready(hash, &weak, key) {
            Some(value) => Ok(value),
            None => self.wait_or_compute(hash, &weak, key, compute),
        }
    }

    /// Drops the entries of one weak key, as its death would, and returns how many there were.
    /// Values that are being computed for it are returned to their callers but not kept.
    pub fn evict(&self, weak: impl Anchored) -> usize {
        self.store.evict_dependents(weak.anchor())
    }

    /// Drops the least recently used entry, if there is any, and returns the bytes it was charged.
    pub fn evict_oldest(&self) -> Option<usize> {
        self.store.evict_oldest()
    }

    /// Drops every entry; values that are being computed will not be kept. The counters keep
    /// their values.
    pub fn clear(&self) {
        self.store.clear();
    }

    /// The strong key of each entry, least recently used first.
    pub fn keys(&self) -> Vec<K>
    where
        K: Clone,
    {
        self.store.resident_entries().iter().map(|entry| entry.key.clone()).collect()
    }

    /// The counters, and what the cache holds now.
    pub fn stats(&self) -> Stats {
        self.store.stats()
    }

    /// The bytes that an entry with weak parts like these is charged on top of its weight: the
    /// most that it can take in the tables of the cache and of its anchors.
    pub fn entry_overhead(weak: impl WeakParts) -> usize {
        Store::<K, V>::BYTES_PER_ENTRY + weak_parts::bytes(&weak)
    }

    /// The rest of a lookup that found no value, kept out of line so that a hit is short.
    #[cold]
    fn wait_or_compute<Q, E>(
        &self,
        hash: u64,
        weak: &impl WeakParts,
        key: &Q,
        compute: impl FnOnce() -> Result<V, E>,
    ) -> Result<V, Error<E>>
    where
        K: Borrow<Q>,
        Q: Eq + ToOwned<Owned = K> + ?Sized,
        V: Clone,
    {
        let mut rejected = Vec::new();
        // Each turn ends with the value, or with the right to compute it. It starts again if
        // another thread claimed the key first, or if the computation that we waited for failed.
        let mut computation = loop {
            let Some(Listing { entry, in_flight }) = self.find(hash, weak, key, &mut rejected)
            else {
                let entry = Entry::new(&self.store, hash, weak, key.to_owned());
                match Computation::claim(entry, &rejected) {
                    Some(computation) => break computation,
                    None => continue,
                }
            };
            in_flight.as_ref().map_or(Ok(()), InFlight::wait)?;
            if let Some(value) = self.use_value(&entry) {
                if in_flight.is_some() {
                    self.store.index.count_hit_after_waiting(&entry);
                }
                return Ok(value);
            }
        };
        // These belong to other keys, and must not be kept alive during a long computation.
        drop(rejected);
        self.store.count_miss();
        let value = compute().map_err(Error::Failed)?;
        let weight = (self.weigher)(&computation.entry.key, &value);
        let overhead = Store::<K, V>::BYTES_PER_ENTRY + weak_parts::bytes(weak);
        computation.finish(value.clone(), weight.saturating_add(overhead));
        Ok(value)
    }

    #[inline]
    fn hash(&self, weak: &impl WeakParts, key: &(impl Hash + ?Sized)) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        weak_parts::hash(weak, &mut hasher);
        key.hash(&mut hasher);
        hasher.finish()
    }

    /// The fast path: the value, if it has been computed. The first entry with the right hash is
    /// nearly always the right one, so the loop over collisions is left to [`find`](Self::find).
    #[inline]
    fn get_ready<Q: Eq + ?Sized>(&self, hash: u64, weak: &impl WeakParts, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
        V: Clone,
    {
        let mut listing = self.store.index.candidate(hash, &[])?;
        if !listing.entry.matches(weak, key) {
            let mut rejected = Vec::new();
            self.store.index.reject(listing, &mut rejected);
            listing = self.find(hash, weak, key, &mut rejected)?;
        }
        if listing.in_flight.is_some() { None } else { self.use_value(&listing.entry) }
    }

    /// Compares the key with each entry that has its hash, and adds those that differ to
    /// `rejected`.
    #[cold]
    fn find<Q: Eq + ?Sized>(
        &self,
        hash: u64,
        weak: &impl WeakParts,
        key: &Q,
        rejected: &mut Vec<Arc<Entry<K, V>>>,
    ) -> Option<Listing<K, V>>
    where
        K: Borrow<Q>,
    {
        loop {
            let listing = self.store.index.candidate(hash, rejected)?;
            if listing.entry.matches(weak, key) {
                return Some(listing);
            }
            self.store.index.reject(listing, rejected);
        }
    }

    /// Clones the value and marks the entry as just used. None if its computation failed.
    #[inline]
    fn use_value(&self, entry: &Entry<K, V>) -> Option<V>
    where
        V: Clone,
    {
        let value = entry.value.get()?;
        entry.last_used.store(self.store.clock.hit(), Relaxed);
        Some(value.clone())
    }
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Drop for Cache<K, V> {
    fn drop(&mut self) {
        self.store.clear();
    }
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> fmt::Debug for Cache<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cache").field(&self.stats()).finish()
    }
}
