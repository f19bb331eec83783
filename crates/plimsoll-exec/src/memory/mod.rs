//! Gives every buffer an address. This is register allocation, with bytes for registers.
//!
//! 1. [`liveness`] finds the live ranges of each buffer: when it holds something that will be read.
//! 2. [`coalesce`] gives one allocation to buffers that are copied or computed into one another,
//!    where their live ranges allow. That removes the copy, or has the task work in place.
//! 3. [`place`] packs the allocations into the arena.
//!
//! [`verify`](crate::verify) checks the outcome, and uses nothing of this module.

mod coalesce;
mod liveness;
mod occupancy;
mod place;

use plimsoll_tensor::{Error, Result};

use crate::budget::Budget;
use crate::graph::{Address, BufferId, Graph, Point, StorageClass};

/// The arena over time.
#[derive(Debug)]
pub(crate) struct Timeline {
    pub(crate) allocations: Vec<Allocation>,
    /// How many program points there are.
    points: usize,
}

/// A place in the arena, which one or more buffers of one size have in turn.
#[derive(Debug)]
pub(crate) struct Allocation {
    pub(crate) bytes: usize,
    pub(crate) offset: usize,
    /// In order. Between them, others may use the bytes.
    pub(crate) ranges: Vec<LiveRange>,
}

/// From the [point](crate::graph::Point) that gives a buffer a value to the last that needs it,
/// both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LiveRange {
    pub(crate) first: usize,
    pub(crate) last: usize,
    pub(crate) buffer: BufferId,
}

/// Sets the address of each buffer that is used, and the arena's size.
pub(crate) fn plan(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<Timeline> {
    let census = budget.begin(graph)?;
    budget.charge(census.points() * size_of::<Point<'_>>())?;
    let (points, before) = (graph.points(), budget.allowance.bytes());
    let ranges = liveness::live_ranges(graph, &points, budget)?;
    let count: usize = ranges.iter().map(|(_, own)| own.len()).sum();
    let listed =
        census.buffers * size_of::<liveness::Ranges>() + 2 * count * size_of::<LiveRange>();
    budget.allowance.set(before + listed + coalesce::table_bytes(&census, count))?;
    let sets = coalesce::coalesce(graph, &points, ranges, budget.watch)?;

    let timeline_bytes =
        sets.len() * (size_of::<Allocation>() + 16) + count * size_of::<LiveRange>();
    budget.allowance.set(before + size_of_val(&*sets))?;
    budget.keep(timeline_bytes)?;
    let mut timeline =
        Timeline { allocations: Vec::with_capacity(sets.len()), points: points.len() };
    for (leader, ranges) in sets {
        if graph.buffers[leader].class.is_external() {
            set_address(graph, &ranges, Address::External(leader));
        } else {
            timeline.allocations.push(Allocation { bytes: graph.bytes(leader), offset: 0, ranges });
        }
    }
    graph.arena_bytes = place::place(&mut timeline.allocations, budget)?;
    if graph.arena_bytes > isize::MAX.unsigned_abs() {
        return Err(Error::over_limit("the arena would be larger than any address space"));
    }
    for Allocation { offset, ranges, .. } in &timeline.allocations {
        set_address(graph, ranges, Address::Arena(*offset));
    }
    Ok(timeline)
}

fn set_address(graph: &mut Graph, ranges: &[LiveRange], address: Address) {
    ranges.iter().for_each(|range| graph.buffers[range.buffer].address = Some(address));
}

impl Timeline {
    /// What [`live_bytes`](Self::live_bytes) takes.
    pub(crate) fn table_bytes(&self) -> usize {
        3 * self.points * size_of::<usize>()
    }

    /// The bytes of the arena that are live at each point.
    pub(crate) fn live_bytes(&self) -> Vec<usize> {
        self.live_bytes_of(&|_| true)
    }

    /// The same without scratch, which depends on the number of threads and on what is packed.
    pub(crate) fn live_value_bytes(&self, graph: &Graph) -> Vec<usize> {
        self.live_bytes_of(&|buffer| !matches!(graph.buffers[buffer].class, StorageClass::Scratch))
    }

    fn live_bytes_of(&self, counts: &dyn Fn(BufferId) -> bool) -> Vec<usize> {
        let (mut gained, mut lost) = (vec![0; self.points], vec![0; self.points]);
        for Allocation { bytes, ranges, .. } in &self.allocations {
            // Where one range takes over from another at a single point, the bytes count once.
            let mut uncounted = 0;
            for range in ranges {
                if range.last >= uncounted && counts(range.buffer) {
                    gained[range.first.max(uncounted)] += bytes;
                    lost[range.last] += bytes;
                    uncounted = range.last + 1;
                }
            }
        }
        let mut live = 0;
        let at_point = |(gained, lost): (usize, usize)| {
            let during = live + gained;
            live = during - lost;
            during
        };
        gained.into_iter().zip(lost).map(at_point).collect()
    }
}
