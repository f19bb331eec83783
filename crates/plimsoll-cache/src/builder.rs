//! The settings of a cache.

use std::fmt;
use std::sync::Arc;

use crate::cache::Weigher;
use crate::store::{Limits, Store};
use crate::{Cache, Registry};

/// Sets up a [`Cache`].
#[must_use]
pub struct Builder<K, V> {
    limits: Limits,
    weigher: Weigher<K, V>,
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Cache<K, V> {
    /// Starts a cache that has no limits until the builder sets them.
    pub fn builder() -> Builder<K, V> {
        Builder::default()
    }
}

impl<K, V> Default for Builder<K, V> {
    fn default() -> Self {
        let limits = Limits { bytes: usize::MAX, entries: usize::MAX };
        Self { limits, weigher: Box::new(|_, _| 0) }
    }
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Builder<K, V> {
    /// Limits [`Stats::bytes`](crate::Stats::bytes). An empty cache already takes under 3 KiB, and
    /// keeps nothing if the limit is below that.
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.limits.bytes = bytes;
        self
    }

    /// Limits the number of entries. With 0, nothing is kept.
    pub fn max_entries(mut self, entries: usize) -> Self {
        self.limits.entries = entries;
        self
    }

    /// Says how many heap bytes a key and its value own; by default, none. It is asked once for
    /// each entry. The cache adds the `size_of` of both, and its own overhead.
    pub fn weigher(mut self, weigher: impl Fn(&K, &V) -> usize + Send + Sync + 'static) -> Self {
        self.weigher = Box::new(weigher);
        self
    }

    /// Makes the cache.
    pub fn build(self) -> Cache<K, V> {
        let store = Arc::new(Store::new(self.limits, size_of_val(&*self.weigher)));
        Cache { store, hasher: Default::default(), weigher: self.weigher, membership: None }
    }

    /// Makes the cache, and lists it in `registry` under `name` for as long as it lives.
    pub fn build_in(self, registry: &Registry, name: impl Into<String>) -> Cache<K, V> {
        let mut cache = self.build();
        cache.membership = Some(registry.register(name.into(), cache.store.clone()));
        cache
    }
}

impl<K, V> fmt::Debug for Builder<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("limits", &self.limits).finish_non_exhaustive()
    }
}
