//! From a draft to a plan: the tables go, and the weights are packed.
//!
//! A weight and its packed form exist together until the packing is done. If the draft is the
//! weight's last owner, that is the only time that they do, and so the peak is the plan and its
//! largest weight once more. [`Draft::finishing`] works that out beforehand, so that a caller who
//! is short of memory can plan again with less packing.

use std::collections::HashMap;
use std::sync::Arc;

use plimsoll_ir::{Module, Op};
use plimsoll_tensor::{Allowance, Blob, BlobId, BlobStore, Buffer, Demand, Owner, Result, Watch};

use crate::draft::{Draft, constant_sizes};
use crate::graph::{Graph, StorageClass};
use crate::plan::{Plan, Shared};

impl Draft {
    /// Reserves the plan, and packs the weights that want it. A layout that `store` already has is
    /// shared. Each original is let go as soon as it has been packed.
    ///
    /// # Errors
    /// If the store's ledger has no room.
    pub fn finish(self, store: &BlobStore) -> Result<Plan> {
        self.finish_watched(store, Watch::never())
    }

    /// As [`finish`](Self::finish), but it gives up when `watch` says to stop.
    #[doc(hidden)]
    pub fn finish_watched(self, store: &BlobStore, watch: &Watch) -> Result<Plan> {
        let packing_bytes = self.packing_table_bytes();
        let Self { graph, code, summary, settings, timeline, origins, allowance, .. } = self;
        let _reservation = store.ledger().reserve(Owner::Plans, summary.plan_bytes)?;
        let _tables = Allowance::of(store.ledger(), Owner::Plans, packing_bytes)?;
        let mut constants = Vec::with_capacity(constant_sizes(&graph).count());
        let mut wanted = Vec::with_capacity(constants.capacity());
        let Graph { buffers, blocks, immediates, .. } = graph;
        let used = buffers.into_iter().filter(|(_, buffer)| buffer.address.is_some());
        wanted.extend(used.map(|(_, buffer)| buffer.class).filter(|class| class.blob().is_some()));
        drop((blocks, immediates, timeline, origins, allowance));

        for class in wanted {
            constants.push(match class {
                StorageClass::Packed(blob, packing) => {
                    store.derive(&blob, &packing.key(settings.subnormals), || {
                        let mut packed =
                            Buffer::zeroed(packing.bytes(), store.ledger(), Owner::Constants)?;
                        let pack =
                            || packing.pack_until(&blob, &mut packed, &|| watch.is_stopped());
                        settings.subnormals.during(pack);
                        watch.check()?;
                        Ok(packed)
                    })?
                }
                other => other.blob().expect("only constants are wanted").clone(),
            });
        }
        let constants = constants.into();
        Ok(Plan(Arc::new(Shared { code, constants, summary, settings, _reservation })))
    }

    /// What the ledger holds for the draft itself.
    #[doc(hidden)]
    pub fn table_bytes(&self) -> usize {
        self.allowance.reserved_bytes()
    }

    /// The constants that the plan will read as they are, unpacked.
    #[doc(hidden)]
    pub fn plain_constants(&self) -> impl Iterator<Item = &Blob> {
        self.graph.buffers.iter().filter_map(|(_, buffer)| match &buffer.class {
            StorageClass::Constant(blob) if buffer.address.is_some() => Some(blob),
            _ => None,
        })
    }

    /// The bytes of the largest weight that it would pack.
    #[doc(hidden)]
    pub fn largest_packed(&self) -> Option<usize> {
        let packed = self.graph.buffers.iter().filter_map(|(_, buffer)| match &buffer.class {
            StorageClass::Packed(blob, _) => Some(blob.len()),
            _ => None,
        });
        packed.max()
    }

    /// What [`finish`](Self::finish) would ask of the ledger, if `dropped` were dropped first. That
    /// module's own bytes are left out. A layout that is in `store` costs nothing.
    #[doc(hidden)]
    pub fn finishing(&self, dropped: Option<&Module>, store: Option<&BlobStore>) -> Result<Demand> {
        let in_module = || {
            dropped.into_iter().flat_map(Module::nodes).filter_map(|(_, node)| match node.op() {
                Op::Constant(literal) => literal.blob(),
                _ => None,
            })
        };
        let buffers = |is_used: bool| {
            let all = self.graph.buffers.iter().map(|(_, buffer)| buffer);
            all.filter(move |buffer| buffer.address.is_some() == is_used)
        };
        let count = in_module().count()
            + self.graph.buffers.iter().filter_map(|(_, it)| it.class.blob()).count();
        let table_bytes = count * Allowance::hashed::<(BlobId, usize)>();
        let _table = Allowance::of(self.allowance.ledger(), Owner::Plans, table_bytes)?;

        // A blob is freed when as many owners have let go of it as it has now.
        let mut released = HashMap::<BlobId, usize>::new();
        let mut release = |demand: Demand, blob: &Blob| {
            let owners = released.entry(blob.id()).or_default();
            *owners += 1;
            demand.then(Demand::freeing(if *owners == blob.owners() {
                blob.reserved_bytes()
            } else {
                0
            }))
        };
        let mut demand = in_module().fold(Demand::default(), &mut release);
        demand = demand.then(Demand::keeping(self.summary.plan_bytes + self.packing_table_bytes()));
        demand = buffers(false).filter_map(|buffer| buffer.class.blob()).fold(demand, &mut release);
        demand = demand.then(Demand::freeing(self.table_bytes()));
        for buffer in buffers(true) {
            let StorageClass::Packed(blob, packing) = &buffer.class else { continue };
            let key = || packing.key(self.settings.subnormals);
            if store.is_none_or(|store| store.find_derived(blob, &key()).is_none()) {
                demand = demand.then(Demand::keeping(Blob::footprint(packing.bytes())));
            }
            demand = release(demand, blob);
        }
        Ok(demand.then(Demand::freeing(self.packing_table_bytes())))
    }

    /// For the list of the constants that are still to be packed, with their packings.
    fn packing_table_bytes(&self) -> usize {
        let used = self.graph.buffers.iter().filter(|(_, buffer)| buffer.address.is_some());
        let constants = used.filter(|(_, buffer)| buffer.class.blob().is_some());
        constants.map(|(_, buffer)| buffer.bytes()).sum::<usize>() + KEY_BYTES
    }
}

/// A packing's key, twice.
const KEY_BYTES: usize = 512;
