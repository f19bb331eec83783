//! An entry from its miss until it has a value or has failed.
//!
//! [`Computation`] is a drop guard. The user's code may return an error or panic, and in both cases
//! the entry must leave the tables and its waiters must wake.

use std::sync::Arc;

use crate::entry::Entry;
use crate::in_flight::InFlight;
use crate::index::Listing;
use crate::release::release;

/// The sole right to compute an entry. However it ends, its drop wakes the waiters.
pub(crate) struct Computation<K: Send + Sync + 'static, V: Send + Sync + 'static> {
    pub(crate) entry: Arc<Entry<K, V>>,
    in_flight: Arc<InFlight>,
    /// The entries that were evicted to make room for this one. None until it has its value.
    victims: Option<Vec<Arc<Entry<K, V>>>>,
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Computation<K, V> {
    /// Lists `entry` in the index and with its anchors. Fails if an entry with the same hash has
    /// appeared since the caller's search, since it may be for the same key.
    pub(crate) fn claim(entry: Entry<K, V>, rejected: &[Arc<Entry<K, V>>]) -> Option<Self> {
        let (entry, in_flight) = (Arc::new(entry), InFlight::new());
        let listing =
            Listing { entry: Arc::clone(&entry), in_flight: Some(Arc::clone(&in_flight)) };
        entry.store.index.claim(&listing, rejected).then(|| {
            // The caller borrows the anchors, so none of them can die before this is finished.
            entry.weak.anchors().for_each(|dependents| dependents.add(entry.hash, &entry));
            Self { entry, in_flight, victims: None }
        })
    }

    /// Gives the entry its value, and offers it to the store at a charge of `bytes`.
    pub(crate) fn finish(&mut self, value: V, bytes: usize) {
        self.entry.value.get_or_init(|| value);
        self.victims = Some(self.entry.store.admit(&self.entry, bytes));
    }
}

impl<K: Send + Sync + 'static, V: Send + Sync + 'static> Drop for Computation<K, V> {
    fn drop(&mut self) {
        if self.victims.is_none() {
            self.entry.store.abandon(&self.entry);
        }
        // Dropping a victim runs the user's code, which may ask for this very key, so the
        // computation must be complete first.
        self.in_flight.complete();
        release(self.victims.take().unwrap_or_default());
    }
}
