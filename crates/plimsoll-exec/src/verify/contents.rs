//! The flow checker's state: whose value each byte of memory holds.

use std::collections::BTreeMap;
use std::ops::Range;

use super::addresses::Position;
use crate::graph::BufferId;

/// Runs of bytes, by where they start, each with its end and the buffer whose value it holds. Any
/// other byte holds nothing that may be read. Neighbouring runs of one buffer are merged, so that
/// equal contents compare equal.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Contents(BTreeMap<Position, (Position, BufferId)>);

impl Contents {
    pub(super) fn holds(&self, bytes: &Range<Position>, buffer: BufferId) -> bool {
        let around = self.0.range(..=bytes.start).next_back();
        around.is_some_and(|(_, &(end, holder))| holder == buffer && bytes.end <= end)
    }

    pub(super) fn write(&mut self, bytes: Range<Position>, buffer: BufferId) {
        let mut merged = bytes.clone();
        let touching =
            self.0.range(..=bytes.end).rev().take_while(|(_, (end, _))| *end >= bytes.start);
        for (start, (end, holder)) in
            touching.map(|(&start, &run)| (start, run)).collect::<Vec<_>>()
        {
            self.0.remove(&start);
            if holder == buffer {
                merged = merged.start.min(start)..merged.end.max(end);
                continue;
            }
            // Another buffer keeps what sticks out at either end.
            for rest in
                [start..bytes.start, bytes.end..end].into_iter().filter(|rest| !rest.is_empty())
            {
                self.0.insert(rest.start, (rest.end, holder));
            }
        }
        self.0.insert(merged.start, (merged.end, buffer));
    }

    /// What both hold alike: all that is certain where two paths meet.
    pub(super) fn meet(&self, other: &Self) -> Self {
        let mut common = Self::default();
        for (&start, &(end, holder)) in &self.0 {
            let overlapping = other.0.range(..end).rev().take_while(|(_, (end, _))| *end > start);
            for (&other_start, &(other_end, _)) in overlapping.filter(|(_, (_, it))| *it == holder)
            {
                common.0.insert(start.max(other_start), (end.min(other_end), holder));
            }
        }
        common
    }
}
