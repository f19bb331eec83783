//! What a trial plan stores, by the op of the module that it is for.
//!
//! The module alone does not say that: fusion decides which of its values ever reach memory.

use plimsoll_ir::Module;
use plimsoll_tensor::{Allowance, Owner, Result};

use crate::graph::Id;
use crate::stages::Placed;

/// Scratch is left out, since it depends on the number of threads, and the order of a sum must not.
pub(crate) struct Survey {
    pub(super) by_node: Vec<Stored>,
    /// By [point](crate::graph::Point).
    pub(super) live_bytes: Vec<usize>,
    _allowance: Allowance,
}

/// What one op has in the arena, and from which point to which.
#[derive(Clone, Copy, Default)]
pub(super) struct Stored {
    pub(super) bytes: usize,
    pub(super) first: usize,
    pub(super) last: usize,
}

impl Stored {
    pub(super) fn join(&mut self, other: Self) {
        let first = if self.bytes == 0 { other.first } else { self.first.min(other.first) };
        let bytes = self.bytes.saturating_add(other.bytes);
        *self = Self { bytes, first, last: self.last.max(other.last) };
    }
}

impl Survey {
    pub(super) fn new(module: &Module, placed: &Placed<'_>) -> Result<Self> {
        let Placed { graph, timeline, made_by, .. } = placed;
        let bytes =
            module.op_count() * size_of::<Stored>() + timeline.table_bytes() + made_by.len();
        let _allowance = Allowance::of(module.ledger(), Owner::Plans, bytes)?;
        let mut by_node = vec![Stored::default(); module.op_count()];
        let mut is_counted = vec![false; made_by.len()];
        for allocation in &timeline.allocations {
            for range in &allocation.ranges {
                let at = range.buffer.index();
                if let Some(Some(node)) = made_by.get(at) {
                    let bytes = if std::mem::replace(&mut is_counted[at], true) {
                        0
                    } else {
                        allocation.bytes
                    };
                    by_node[node.index()].join(Stored {
                        bytes,
                        first: range.first,
                        last: range.last,
                    });
                }
            }
        }
        Ok(Self { by_node, live_bytes: timeline.live_value_bytes(graph), _allowance })
    }

    /// The most that one op stores.
    pub(super) fn largest(&self) -> usize {
        self.by_node.iter().map(|stored| stored.bytes).max().unwrap_or(0)
    }
}
