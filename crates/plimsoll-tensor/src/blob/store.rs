//! The store that merges equal blobs and holds them weakly.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hasher};

use plimsoll_sync::primitives::{Arc, Mutex, lock};

use super::index::Index;
use super::{ARC_HEADER, Blob, BlobId, BlobWriter, Bytes, Identity, Shared};
use crate::{Buffer, Ledger, Owner, Reservation, Result};

type SharedIndex = Arc<Mutex<Index<Arc<Shared>>>>;

/// Where blobs are made. It merges equal ones and keeps none alive. Clones share one store.
#[derive(Clone)]
pub struct BlobStore {
    ledger: Ledger,
    index: SharedIndex,
}

/// A blob's entry in a store.
pub(super) struct Membership {
    index: SharedIndex,
    hash: u64,
    derivation: Option<Derivation>,
    pub(super) bookkeeping: Reservation,
}

struct Derivation {
    source: Identity,
    layout: Box<[usize]>,
}

/// What a blob takes beside its bytes, given the length of its layout if it is derived.
pub(super) fn bookkeeping_bytes(layout: Option<usize>) -> usize {
    let derivation = layout.map_or(0, |len| ARC_HEADER + len * size_of::<usize>());
    2 * ARC_HEADER + size_of::<Shared>() + Index::<Arc<Shared>>::ENTRY_BYTES + derivation
}

impl BlobStore {
    /// A store whose blobs `ledger` counts.
    pub fn new(ledger: Ledger) -> Self {
        Self { ledger, index: Arc::new(Mutex::new(Index::new())) }
    }

    /// The ledger that counts the blobs.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The one live blob with the bytes of `buffer`.
    #[doc(hidden)]
    pub fn intern(&self, buffer: Buffer) -> Result<Blob> {
        self.intern_bytes(Bytes::Buffer(buffer))
    }

    /// The one live blob with the bytes that `writer` was given.
    #[doc(hidden)]
    pub fn intern_written(&self, writer: BlobWriter) -> Result<Blob> {
        self.intern_bytes(Bytes::Written(writer.finish()?))
    }

    /// The one live blob with the bytes of `source` in the layout that `layout` names.
    ///
    /// If there is none, `make` produces it with no lock held. It does not keep `source` alive.
    #[doc(hidden)]
    pub fn derive(
        &self,
        source: &Blob,
        layout: &[usize],
        make: impl FnOnce() -> Result<Buffer>,
    ) -> Result<Blob> {
        if let Some(blob) = self.find_derived(source, layout) {
            return Ok(blob);
        }
        let derivation = Derivation { source: source.0.identity.clone(), layout: layout.into() };
        let (bytes, hash) = (Bytes::Buffer(make()?), hash_derivation(source, layout));
        self.join(bytes, hash, Some(derivation), |other, _| other.is_derived(source, layout))
    }

    /// What [`derive`](Self::derive) would give without making anything.
    #[doc(hidden)]
    pub fn find_derived(&self, source: &Blob, layout: &[usize]) -> Option<Blob> {
        let hash = hash_derivation(source, layout);
        find(&lock(&self.index), hash, |other| other.is_derived(source, layout))
    }

    fn intern_bytes(&self, bytes: Bytes) -> Result<Blob> {
        let hash = hash_sample(&bytes);
        self.join(bytes, hash, None, |other, bytes| {
            other.derivation().is_none() && *other.bytes == *bytes
        })
    }

    /// Adds a blob, unless a live one is the same.
    fn join(
        &self,
        bytes: Bytes,
        hash: u64,
        derivation: Option<Derivation>,
        is_same: impl Fn(&Shared, &[u8]) -> bool,
    ) -> Result<Blob> {
        // Before the lock: making room may evict a plan, whose blobs then leave this store.
        let needed = bookkeeping_bytes(derivation.as_ref().map(|d| d.layout.len()));
        let bookkeeping = self.ledger.reserve(Owner::Constants, needed)?;
        let mut index = lock(&self.index);
        if let Some(blob) = find(&index, hash, |other| is_same(other, &bytes)) {
            return Ok(blob);
        }
        let membership = Membership { index: self.index.clone(), hash, derivation, bookkeeping };
        let blob = Blob::with(bytes, Some(membership));
        index.insert(hash, Arc::clone(&blob.0));
        Ok(blob)
    }
}

fn find(index: &Index<Arc<Shared>>, hash: u64, is_same: impl Fn(&Shared) -> bool) -> Option<Blob> {
    index.get(hash).filter(|shared| is_same(shared)).find_map(Blob::revive)
}

fn hash_derivation(source: &Blob, layout: &[usize]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one((source.id(), layout))
}

/// Hashes the length and at most about 4 KiB, spread evenly. Equal hashes are compared in full.
fn hash_sample(bytes: &[u8]) -> u64 {
    const PIECES: usize = 64;
    const PIECE_BYTES: usize = 64;
    let mut hasher = DefaultHasher::new();
    hasher.write_usize(bytes.len());
    for stretch in bytes.chunks(bytes.len().div_ceil(PIECES).max(PIECE_BYTES)) {
        hasher.write(&stretch[..stretch.len().min(PIECE_BYTES)]);
    }
    hasher.finish()
}

impl Shared {
    fn derivation(&self) -> Option<&Derivation> {
        self.membership.as_ref()?.derivation.as_ref()
    }

    fn is_derived(&self, source: &Blob, layout: &[usize]) -> bool {
        self.derivation().is_some_and(|d| d.source.id() == source.id() && *d.layout == *layout)
    }
}

impl Membership {
    pub(super) fn leave(&self, id: BlobId) {
        lock(&self.index).remove(self.hash, |shared| shared.identity.id() == id);
    }
}

impl fmt::Debug for BlobStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlobStore").field("ledger", &self.ledger).finish_non_exhaustive()
    }
}
