//! A list of named caches, to report on and clear together.

use std::sync::Arc;
use std::{fmt, ptr};

use crate::Stats;
use crate::store::Store;
use crate::sync::{Mutex, lock};

type Members = Arc<Mutex<Vec<(String, Arc<dyn Member>)>>>;

/// Names caches of any types without keeping them alive: a cache leaves when it is dropped.
///
/// ```
/// use plimsoll_cache::{Cache, Registry};
///
/// let registry = Registry::new();
/// let squares = Cache::<u32, u32>::builder().build_in(&registry, "squares");
/// squares.get_or_insert_with((), &3, || 9)?;
/// for (name, stats) in registry.report() {
///     assert_eq!((name.as_str(), stats.entries), ("squares", 1));
/// }
/// registry.clear();
/// assert_eq!(squares.get((), &3), None);
/// # Ok::<(), plimsoll_cache::Cycle>(())
/// ```
#[derive(Default)]
pub struct Registry(Members);

impl Registry {
    /// An empty registry. Caches join through [`Builder::build_in`](crate::Builder::build_in).
    pub fn new() -> Self {
        Self::default()
    }

    /// Each living cache's name and counters, in the order they were built.
    pub fn report(&self) -> Vec<(String, Stats)> {
        lock(&self.0).iter().map(|(name, cache)| (name.clone(), cache.stats())).collect()
    }

    /// Clears every cache.
    pub fn clear(&self) {
        // A value's drop may build or drop a cache, so the list must be unlocked by then.
        let members = lock(&self.0).clone();
        members.iter().for_each(|(_, cache)| cache.clear());
    }

    pub(crate) fn register(&self, name: String, cache: Arc<dyn Member>) -> Membership {
        lock(&self.0).push((name, Arc::clone(&cache)));
        Membership { members: Arc::clone(&self.0), cache }
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.report()).finish()
    }
}

/// A cache's store, whatever its key and value types.
pub(crate) trait Member: Send + Sync {
    fn stats(&self) -> Stats;
    fn clear(&self);
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Member for Store<K, V> {
    fn stats(&self) -> Stats {
        self.stats()
    }

    fn clear(&self) {
        self.clear();
    }
}

/// Takes a cache off the list when dropped.
pub(crate) struct Membership {
    members: Members,
    cache: Arc<dyn Member>,
}

impl Drop for Membership {
    fn drop(&mut self) {
        let mut members = lock(&self.members);
        members.retain(|(_, cache)| !ptr::addr_eq(&**cache, &*self.cache));
        members.shrink_to_fit();
    }
}
