//! The runtime's two caches, and how they give way to the memory limit.

use std::cell::Cell;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use get_size2::GetSize;
use plimsoll_cache::{Anchor, Cache};
use plimsoll_ir::Module;
use plimsoll_sync::Reclaim;
use plimsoll_tensor::{Error, Ledger, Owner, Reservation, Result};

use crate::prepared::{FittedKey, Prepared, Shapes};

/// What a runtime's caches hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheUsage {
    /// The bytes charged against the budget.
    pub bytes: usize,
    /// The programs kept in a form specialised to some shapes and weights.
    pub programs: usize,
    /// The plans entry.
    pub plans: usize,
    /// The binds that found their plan.
    pub hits: u64,
    /// The binds that had to make one.
    pub misses: u64,
}

/// Both are keyed weakly by a program and its weights. A value holds their blobs at most, and
/// never their handles, so it cannot keep its own key alive.
#[derive(Debug)]
pub(crate) struct Caches {
    /// Programs with their weights frozen and their shapes fixed.
    pub(crate) modules: CountedCache<Shapes, Module>,
    pub(crate) plans: CountedCache<FittedKey, Prepared>,
}

impl Caches {
    pub(crate) fn new(budget: usize, ledger: &Ledger) -> Arc<Self> {
        let (modules, plans) =
            (CountedCache::new(budget / 2, ledger), CountedCache::new(budget / 2, ledger));
        let caches = Arc::new(Self { modules, plans });
        ledger.set_reclaimer(Arc::<Self>::downgrade(&caches));
        caches
    }

    pub(crate) fn usage(&self) -> CacheUsage {
        let (modules, plans) = (self.modules.cache.stats(), self.plans.cache.stats());
        CacheUsage {
            bytes: modules.bytes + plans.bytes,
            programs: modules.entries,
            plans: plans.entries,
            hits: plans.hits,
            misses: plans.misses.saturating_sub(self.plans.double_misses.load(Ordering::Relaxed)),
        }
    }
}

impl Reclaim for Caches {
    fn reclaim(&self) -> bool {
        // A bind that finds its plan needs no module, so modules go first.
        self.modules.cache.evict_oldest().or_else(|| self.plans.cache.evict_oldest()).is_some()
    }
}

/// A cache whose keys and tables the ledger counts. Its values count themselves.
#[derive(Debug)]
pub(crate) struct CountedCache<K: Send + Sync + 'static, V: Send + Sync + 'static> {
    cache: Cache<K, Arc<Entry<V>>>,
    ledger: Ledger,
    /// The misses that the cache counted twice: to look a value up, and then to insert it.
    double_misses: AtomicU64,
}

#[derive(Debug)]
struct Entry<V> {
    value: Arc<V>,
    /// The bytes that dropping the entry would free, if no executor used it.
    weight: usize,
    _reservation: Reservation,
}

pub(crate) trait CacheKey: Clone + Eq + Hash + GetSize + Send + Sync {}
impl<K: Clone + Eq + Hash + GetSize + Send + Sync> CacheKey for K {}

impl<K: CacheKey, V: Send + Sync> CountedCache<K, V> {
    fn new(budget: usize, ledger: &Ledger) -> Self {
        let cache =
            Cache::builder().max_bytes(budget).weigher(|_, entry: &Arc<Entry<V>>| entry.weight);
        Self { cache: cache.build(), ledger: ledger.clone(), double_misses: AtomicU64::new(0) }
    }

    pub(crate) fn get(&self, weak: &[&Anchor], key: &K) -> Option<Arc<V>> {
        self.cache.get(weak, key).map(|entry| entry.value.clone())
    }

    /// As [`get`](Self::get), for a caller that goes on to another key if there is no value.
    pub(crate) fn get_or_pass(&self, weak: &[&Anchor], key: &K) -> Option<Arc<V>> {
        let value = self.get(weak, key);
        self.double_misses.fetch_add(value.is_none().into(), Ordering::Relaxed);
        value
    }

    /// Adds a value whose miss has been counted, unless another thread has added one meanwhile.
    pub(crate) fn insert(
        &self,
        weak: &[&Anchor],
        key: &K,
        value: V,
        owned: usize,
    ) -> Result<Arc<V>> {
        let value = Cell::new(Some(value));
        self.get_or_compute(weak, key, &|| {
            self.double_misses.fetch_add(1, Ordering::Relaxed);
            Ok((value.take().expect("a value is computed once"), owned))
        })
    }

    /// As [`get_or_compute`](Self::get_or_compute), but it starts at once, and does not first wait
    /// for another thread that is computing the same value.
    pub(crate) fn get_or_compute_alone(
        &self,
        weak: &[&Anchor],
        key: &K,
        compute: &dyn Fn() -> Result<(V, usize)>,
    ) -> Result<Arc<V>> {
        if let Some(value) = self.get(weak, key) {
            return Ok(value);
        }
        let computed = Cell::new(Some(compute()?));
        self.get_or_compute(weak, key, &|| {
            self.double_misses.fetch_add(1, Ordering::Relaxed);
            computed.take().map_or_else(compute, Ok)
        })
    }

    /// The cached value, or else that of `compute`, which also says how many bytes it owns.
    pub(crate) fn get_or_compute(
        &self,
        weak: &[&Anchor],
        key: &K,
        compute: &dyn Fn() -> Result<(V, usize)>,
    ) -> Result<Arc<V>> {
        let entry = self.cache.try_get_or_insert_with(weak, key, || {
            let (value, owned) = compute()?;
            // The entry and the value each have an `Arc`, with two counts.
            let boxes = size_of::<Entry<V>>() + size_of::<V>() + 4 * size_of::<usize>();
            let own = boxes + key.get_heap_size();
            let tables = Cache::<K, Arc<Entry<V>>>::entry_overhead(weak);
            let _reservation = self.ledger.reserve(Owner::Caches, own + tables)?;
            Ok(Arc::new(Entry { value: Arc::new(value), weight: owned + own, _reservation }))
        });
        match entry {
            Ok(entry) => Ok(entry.value.clone()),
            Err(plimsoll_cache::Error::Failed(error)) => Err(error),
            Err(plimsoll_cache::Error::Cycle(cycle)) => Err(Error::invalid(cycle)),
        }
    }
}
