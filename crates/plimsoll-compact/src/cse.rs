//! Common subexpression elimination: finds a node in scope that equals one about to be added.
//!
//! The usual way is a hash table of all nodes, but in a large program every probe of it is a cache
//! miss. So there is a shortcut. Equal nodes have the same newest operand, and most values are the
//! newest operand of only one node. That *first reader* is kept in a vector beside the value, which
//! was made a moment ago and is still in the cache. Only later readers go to a hash table:
//!
//! ```text
//! c = a + b    b has no reader yet, so nothing can equal this; it becomes b's first reader
//! d = a * b    not equal to b's first reader; looked up in the table, and added to it
//! e = a + b    equal to b's first reader, so e is c
//! ```

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use hashbrown::{DefaultHashBuilder, HashTable};
use plimsoll_ir::{Module, NodeId, Op, RegionId, ValueId};
use plimsoll_tensor::{Allowance, Result};

use crate::region_key::RegionKey;

const HASHED_BYTES: usize = Allowance::hashed::<(u64, NodeId)>();

/// The available expressions: the nodes of the open regions that a later equal one may reuse.
#[derive(Default)]
pub(crate) struct Available {
    /// By value, the first node whose newest operand it is, and the depth of that node's region.
    first_readers: Vec<Option<(NodeId, u32)>>,
    regions: Vec<OpenRegion>,
    hasher: DefaultHashBuilder,
}

struct OpenRegion {
    /// The module's node count when the region opened. A first reader at this depth with a lower
    /// index belongs to an earlier region that has closed, and is out of scope.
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

impl Available {
    pub(crate) fn open(&mut self, module: &Module) {
        let first_node = module.nodes().len();
        self.regions.push(OpenRegion { first_node, others: HashTable::new() });
    }

    pub(crate) fn close(&mut self, tables: &mut Allowance) {
        let entries = self.regions.pop().map_or(0, |open| open.others.len());
        tables.refund(entries * HASHED_BYTES);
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
                && RegionKey::of(module, other.regions()) == RegionKey::of(module, regions)
        };
        if let Some(&newest) = operands.iter().max_by_key(|value| value.index()) {
            let first_reader = self.first_readers.get(newest.index()).copied().flatten();
            let (id, depth) = first_reader.ok_or(Vacancy::FirstReaderOf(newest))?;
            let is_in_scope = depths.contains(&(depth as usize))
                && id.index() >= self.regions[depth as usize].first_node;
            if is_in_scope && is_equal(id) {
                return Ok(id);
            }
        }
        let hash = self.hasher.hash_one((op, operands, RegionKey::of(module, regions)));
        let matches = |&(other_hash, id): &(u64, NodeId)| other_hash == hash && is_equal(id);
        let found = self.regions[depths].iter().find_map(|open| open.others.find(hash, matches));
        found.map(|&(_, id)| id).ok_or(Vacancy::Hashed(hash))
    }

    /// Keeps a node that was added to the open region at `depth`.
    pub(crate) fn insert(
        &mut self,
        vacancy: Vacancy,
        depth: usize,
        id: NodeId,
        tables: &mut Allowance,
    ) -> Result<()> {
        match vacancy {
            Vacancy::FirstReaderOf(value) => {
                tables.lengthen(&mut self.first_readers, value.index() + 1, None)?;
                self.first_readers[value.index()] = Some((id, depth as u32));
            }
            Vacancy::Hashed(hash) => {
                tables.charge(HASHED_BYTES)?;
                self.regions[depth].others.insert_unique(hash, (hash, id), |&(hash, _)| hash);
            }
        }
        Ok(())
    }
}
