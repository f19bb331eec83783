//! One key and its value, shared by the index, the LRU order and the key's anchors.

use std::borrow::Borrow;
use std::sync::{Arc, OnceLock};

use crate::WeakParts;
use crate::anchor::Dependent;
use crate::stats::Cause;
use crate::store::Store;
use crate::sync::{AtomicU64, Mutex};
use crate::weak_parts::Parts;

// A hit writes two words: the `Arc`'s count, which lies just before this struct, and `last_used`.
// `repr(C)` keeps `last_used` first, so that the two usually share a cache line.
#[repr(C)]
pub(crate) struct Entry<K, V> {
    /// A timestamp from the store's clock.
    pub(crate) last_used: AtomicU64,
    pub(crate) key: K,
    /// Empty while it is being computed, and for good if that fails.
    pub(crate) value: OnceLock<V>,
    pub(crate) weak: Parts,
    pub(crate) hash: u64,
    /// Used only under the store's LRU lock. Its own lock is never contended, and is there so that
    /// safe code can change the state through an `Arc`.
    pub(crate) state: Mutex<State>,
    pub(crate) store: Arc<Store<K, V>>,
}

/// Where an entry is in its life.
///
/// ```text
/// Computing ──admitted──▶ Resident ──evicted──▶ Removed
///     └─────────────────evicted─────────────────────▲
/// ```
#[derive(Clone, Copy)]
pub(crate) enum State {
    Computing,
    /// In the LRU order at `position`, and charged `bytes`.
    Resident {
        position: u64,
        bytes: usize,
    },
    /// Evicted. If it was still being computed, its value goes to its callers and is not kept.
    Removed,
}

impl<K, V> Entry<K, V> {
    pub(crate) fn new(store: &Arc<Store<K, V>>, hash: u64, weak: &impl WeakParts, key: K) -> Self {
        Self {
            last_used: AtomicU64::new(0),
            key,
            value: OnceLock::new(),
            weak: Parts::new(weak),
            hash,
            state: Mutex::new(State::Computing),
            store: Arc::clone(store),
        }
    }

    #[inline]
    pub(crate) fn matches<Q: Eq + ?Sized>(&self, weak: &impl WeakParts, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.weak.matches(weak) && self.key.borrow() == key
    }
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Dependent for Entry<K, V> {
    fn key_died(&self) {
        self.store.evict_entry(self, Cause::KeyDied);
    }
}
