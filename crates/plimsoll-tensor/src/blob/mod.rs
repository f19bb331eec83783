//! Constants: immutable bytes that are shared by counting and never copied.
//!
//! A blob counts its owners itself, beside the `Arc` that holds its bytes. The store's reference is
//! not an owner, so it is weak in effect, and the last owner removes it on the spot. A count that
//! has reached zero never rises again.

mod index;
mod store;
mod writer;

use std::fmt;
use std::ops::Deref;

use plimsoll_sync::primitives::Arc;
use plimsoll_sync::primitives::atomic::{AtomicUsize, Ordering};
pub use store::BlobStore;
pub use writer::BlobWriter;

use self::store::Membership;
use crate::Buffer;

/// The two counts in front of an `Arc`'s value.
const ARC_HEADER: usize = 2 * size_of::<usize>();

/// Immutable bytes, aligned to a cache line and freed when the last clone drops.
pub struct Blob(Arc<Shared>);

/// Tells live blobs apart. It means nothing once its blob is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlobId(usize);

struct Shared {
    bytes: Bytes,
    owners: AtomicUsize,
    identity: Identity,
    membership: Option<Membership>,
}

/// An address that stands for one blob. What is derived from the blob keeps the address taken,
/// without keeping the bytes.
#[derive(Clone, Default)]
struct Identity(std::sync::Arc<()>);

enum Bytes {
    Buffer(Buffer),
    Written(writer::Written),
}

impl Blob {
    /// Freezes `buffer` as a blob that belongs to no store.
    #[doc(hidden)]
    pub fn new(buffer: Buffer) -> Self {
        Self::with(Bytes::Buffer(buffer), None)
    }

    /// The most memory that a blob of `len` bytes takes, bookkeeping included. For a derived
    /// blob this holds for layouts of up to 16 numbers.
    #[doc(hidden)]
    pub fn footprint(len: usize) -> usize {
        // One that was written a piece at a time has up to a cache line of padding.
        let bytes = Buffer::footprint(len).max(len.saturating_add(Buffer::ALIGNMENT));
        bytes.saturating_add(store::bookkeeping_bytes(Some(16)))
    }

    /// The bytes that dropping its last owner returns to the ledger.
    #[doc(hidden)]
    pub fn reserved_bytes(&self) -> usize {
        let bytes = match &self.0.bytes {
            Bytes::Buffer(buffer) => buffer.reservation().bytes(),
            Bytes::Written(written) => written.reservation.bytes(),
        };
        bytes + self.0.membership.as_ref().map_or(0, |entry| entry.bookkeeping.bytes())
    }

    /// How many clones there are, this one included.
    #[doc(hidden)]
    pub fn owners(&self) -> usize {
        self.0.owners.load(Ordering::Relaxed)
    }

    /// The same for every clone of this blob, and for no other live blob.
    #[doc(hidden)]
    pub fn id(&self) -> BlobId {
        self.0.identity.id()
    }

    fn with(bytes: Bytes, membership: Option<Membership>) -> Self {
        let (owners, identity) = (AtomicUsize::new(1), Identity::default());
        Self(Arc::new(Shared { bytes, owners, identity, membership }))
    }

    /// Another owner of `shared`, unless its last has already let go.
    fn revive(shared: &Arc<Shared>) -> Option<Self> {
        let one_more = |owners| (owners > 0).then_some(owners + 1);
        shared.owners.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).ok()?;
        Some(Self(Arc::clone(shared)))
    }
}

impl Clone for Blob {
    fn clone(&self) -> Self {
        // The count guards no data: the `Arc` orders the bytes, and the store's lock its index.
        self.0.owners.fetch_add(1, Ordering::Relaxed);
        Self(Arc::clone(&self.0))
    }
}

impl Drop for Blob {
    fn drop(&mut self) {
        if self.0.owners.fetch_sub(1, Ordering::Relaxed) == 1
            && let Some(membership) = &self.0.membership
        {
            membership.leave(self.id());
        }
    }
}

impl Deref for Blob {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blob({} bytes)", self.len())
    }
}

impl Identity {
    fn id(&self) -> BlobId {
        BlobId(std::sync::Arc::as_ptr(&self.0).addr())
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Buffer(buffer) => buffer,
            Self::Written(written) => written.bytes(),
        }
    }
}
