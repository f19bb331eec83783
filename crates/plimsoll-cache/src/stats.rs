//! What a cache reports about itself.

/// A cache's counters since it was built, and what it holds now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Lookups that got a value without computing it, at once or after waiting.
    pub hits: u64,
    /// Computations started, and calls to `get` that found nothing.
    pub misses: u64,
    /// Entries that have their value.
    pub entries: usize,
    /// The most heap that the cache can be holding: a fixed part, and for each entry its weight
    /// and its [overhead](crate::Cache::entry_overhead).
    pub bytes: usize,
    /// Values that were computed and are no longer kept.
    pub evictions: Evictions,
}

/// How many values a cache has evicted, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evictions {
    /// A weak part of the key was dropped.
    pub key_died: u64,
    /// Another entry needed the bytes.
    pub byte_limit: u64,
    /// Another entry came when there were already `max_entries`.
    pub entry_limit: u64,
    /// It would not fit even in an empty cache.
    pub too_large: u64,
    /// By `evict`, `evict_oldest` or `clear`.
    pub requested: u64,
}

/// Which field of [`Evictions`] an eviction counts in.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    KeyDied,
    ByteLimit,
    EntryLimit,
    TooLarge,
    Request,
}

impl Evictions {
    pub(crate) fn count(&mut self, cause: Cause) {
        *match cause {
            Cause::KeyDied => &mut self.key_died,
            Cause::ByteLimit => &mut self.byte_limit,
            Cause::EntryLimit => &mut self.entry_limit,
            Cause::TooLarge => &mut self.too_large,
            Cause::Request => &mut self.requested,
        } += 1;
    }
}
