//! What every stage of one decoding is given.

use plimsoll_tensor::{BlobStore, Limits, Watch};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Context<'a> {
    /// Where constants go. Its ledger counts the rest of what is held.
    pub(crate) store: &'a BlobStore,
    pub(crate) limits: &'a Limits,
    /// Polled for each chunk of text that is read, and for each node.
    pub(crate) watch: &'a Watch,
}
