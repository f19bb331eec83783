//! A hash table whose heap is never more than a fixed amount for each item in it.
//!
//! That lets every entry be charged its share of the tables in advance, and leaves nothing behind
//! when the entries are gone.

use hashbrown::HashTable;

/// Each item is stored with its hash, so that resizing never calls the user's `Hash`.
pub(crate) struct Table<T>(HashTable<(u64, T)>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(HashTable::new())
    }
}

impl<T> Table<T> {
    /// The most heap for each item. [`remove`](Self::remove) shrinks a table that has more.
    ///
    /// hashbrown fills 7/8 of its buckets, and deleted items count towards that. It may double
    /// with only half of those in use, which leaves 2 × 2 × 8/7 = 4.6 buckets for each item.
    /// Allowing six keeps a table that has just grown from shrinking straight back. Each bucket
    /// has a control byte, and the table has 16 more, which a lone item must cover.
    pub(crate) const BYTES_PER_ITEM: usize = 6 * (size_of::<(u64, T)>() + 1) + 16;

    #[inline]
    pub(crate) fn find(&self, hash: u64, mut wanted: impl FnMut(&T) -> bool) -> Option<&T> {
        self.0.find(hash, |(h, item)| *h == hash && wanted(item)).map(|(_, item)| item)
    }

    pub(crate) fn find_mut(&mut self, hash: u64, wanted: impl Fn(&T) -> bool) -> Option<&mut T> {
        self.0.find_mut(hash, |(_, item)| wanted(item)).map(|(_, item)| item)
    }

    pub(crate) fn insert(&mut self, hash: u64, item: T) {
        self.0.insert_unique(hash, (hash, item), |&(hash, _)| hash);
    }

    pub(crate) fn remove(&mut self, hash: u64, wanted: impl Fn(&T) -> bool) {
        if let Ok(found) = self.0.find_entry(hash, |(_, item)| wanted(item)) {
            found.remove();
        }
        if self.0.allocation_size() > self.0.len() * Self::BYTES_PER_ITEM {
            self.0.shrink_to_fit(|&(hash, _)| hash);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, item)| item)
    }

    pub(crate) fn into_items(self) -> impl Iterator<Item = T> {
        self.0.into_iter().map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heap_follows_the_items_up_through_churn_and_down() {
        let hash = |item: u64| item.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
        let check = |table: &Table<u64>| {
            assert!(table.0.allocation_size() <= table.0.len() * Table::<u64>::BYTES_PER_ITEM);
        };
        for size in [1, 3, 7, 29, 449, 890] {
            let mut table = Table::default();
            for item in 0..20_000 + size {
                if item < 20_000 {
                    table.insert(hash(item), item);
                    check(&table);
                }
                if let Some(old) = item.checked_sub(size) {
                    table.remove(hash(old), |&found| found == old);
                    check(&table);
                }
            }
            assert_eq!(table.0.allocation_size(), 0);
        }
    }
}
