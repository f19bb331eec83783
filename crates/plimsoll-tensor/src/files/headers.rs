//! What a file's headers say, in the same form for every format.

use std::cmp::Ordering;

use get_size2::GetSize;

use super::entry::Entry;
use crate::{Error, Result};

pub(super) struct Headers {
    /// In the order of the file.
    pub(super) entries: Vec<Entry>,
    /// The indices of the entries in order of key, for a binary search.
    by_key: Box<[usize]>,
    /// In order of key.
    pub(super) metadata: Vec<(String, String)>,
}

impl Headers {
    /// Refuses a key that is given twice.
    pub(super) fn new(mut entries: Vec<Entry>, metadata: Vec<(String, String)>) -> Result<Self> {
        entries.shrink_to_fit();
        let key = |index: &usize| entries[*index].key();
        let by_key = sorted_indices(entries.len(), &|a, b| key(&a).cmp(key(&b)));
        if let Some(pair) = by_key.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) {
            return Err(Error::invalid(format!("the key `{}` is given twice", key(&pair[0]))));
        }
        Ok(Self { entries, by_key, metadata })
    }

    pub(super) fn find(&self, key: &str) -> Option<usize> {
        let found = self.by_key.binary_search_by_key(&key, |&index| self.entries[index].key());
        found.ok().map(|at| self.by_key[at])
    }

    pub(super) fn metadata(&self, key: &str) -> Option<&str> {
        let found = self.metadata.binary_search_by_key(&key, |(name, _)| name);
        found.ok().map(|at| self.metadata[at].1.as_str())
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let entries = self.entries.iter().map(|entry| size_of::<Entry>() + entry.heap_bytes());
        entries.sum::<usize>() + size_of_val(&*self.by_key) + self.metadata.get_heap_size()
    }
}

/// `0..len` in the order of `compare`, with equal ones as they were. All the sorting of headers goes
/// through here, since each instance of a sort is some 10 KB of code to compile.
pub(super) fn sorted_indices(
    len: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
) -> Box<[usize]> {
    let mut indices: Box<[usize]> = (0..len).collect();
    indices.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    indices
}
