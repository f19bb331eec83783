//! Finds, among the open regions, a node that equals one about to be added.
//!
//! Equal nodes have the same newest operand, and most values are the newest operand of one node
//! only. That node is kept beside the value, which was just made and is still in the cache. Only the
//! others go to a hash table, where in a large program every probe would be a miss.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use hashbrown::{DefaultHashBuilder, HashTable};
use plimsoll_ir::{Module, NodeId, Op, RegionId, ValueId};

use crate::outline::Outline;

/// The nodes that later ones may be merged into.
#[derive(Default)]
pub(crate) struct Mergeable {
    /// By value, the first node whose newest operand it is, and the depth of that node's region.
    first_readers: Vec<Option<(NodeId, u32)>>,
    regions: Vec<OpenRegion>,
    hasher: DefaultHashBuilder,
}

struct OpenRegion {
    /// An older node at this depth is in a region that has closed.
    first_node: usize,
    /// Its nodes that are not first readers, each with its hash.
    others: HashTable<(u64, NodeId)>,
}

/// A node that is not yet in the module.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub(crate) op: &'a Op,
    pub(crate) operands: &'a [ValueId],
    pub(crate) regions: &'a [RegionId],
}

/// Where a node that has no equal is to be kept.
pub(crate) enum Vacancy {
    FirstReaderOf(ValueId),
    Hashed(u64),
}

impl Mergeable {
    pub(crate) fn open(&mut self, module: &Module) {
        let first_node = module.nodes().len();
        self.regions.push(OpenRegion { first_node, others: HashTable::new() });
    }

    pub(crate) fn close(&mut self) {
        self.regions.pop();
    }

    /// An equal node in the open regions at `depths`.
    pub(crate) fn find(
        &self,
        module: &Module,
        depths: RangeInclusive<usize>,
        Candidate { op, operands, regions }: Candidate<'_>,
    ) -> Result<NodeId, Vacancy> {
        let is_equal = |id: NodeId| {
            let other = module.node(id);
            (other.op(), other.operands()) == (op, operands)
                && Outline::of(module, other.regions()) == Outline::of(module, regions)
        };
        if let Some(&newest) = operands.iter().max_by_key(|value| value.index()) {
            let first_reader = self.first_readers.get(newest.index()).copied().flatten();
            let (id, depth) = first_reader.ok_or(Vacancy::FirstReaderOf(newest))?;
            let is_in_sight = depths.contains(&(depth as usize))
                && id.index() >= self.regions[depth as usize].first_node;
            if is_in_sight && is_equal(id) {
                return Ok(id);
            }
        }
        let hash = self.hasher.hash_one((op, operands, Outline::of(module, regions)));
        let matches = |&(other_hash, id): &(u64, NodeId)| other_hash == hash && is_equal(id);
        let found = self.regions[depths].iter().find_map(|open| open.others.find(hash, matches));
        found.map(|&(_, id)| id).ok_or(Vacancy::Hashed(hash))
    }

    /// Keeps a node that was added to the open region at `depth`.
    pub(crate) fn insert(&mut self, vacancy: Vacancy, depth: usize, id: NodeId) {
        match vacancy {
            Vacancy::FirstReaderOf(value) => {
                if self.first_readers.len() <= value.index() {
                    self.first_readers.resize(value.index() + 1, None);
                }
                self.first_readers[value.index()] = Some((id, depth as u32));
            }
            Vacancy::Hashed(hash) => {
                self.regions[depth].others.insert_unique(hash, (hash, id), |&(hash, _)| hash);
            }
        }
    }
}
