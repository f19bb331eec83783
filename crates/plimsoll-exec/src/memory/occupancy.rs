//! Which bytes of the arena are taken at which times, so that a free place is found quickly.
//!
//! It is a segment tree over time. A span of time is the union of about 2 log n of its nodes, and
//! each node keeps two sets of bytes: those taken *throughout* its span, and those taken at *some
//! time* in it. All that a span can collide with is then in the second set of its own nodes or in
//! the first set of their ancestors. A set merges neighbouring intervals, so ten thousand buffers
//! side by side are one interval, and are stepped over at once.

use std::ops::{Range, RangeInclusive};

use plimsoll_tensor::{Allowance, Result};
use smallvec::SmallVec;

/// How many intervals a search steps over before it settles for the top of them all. This is what
/// bounds the time for one allocation. Only an arena with this many small gaps in a row loses by it.
const MOST_STEPS: usize = 512;

pub(super) struct Occupancy {
    /// A binary heap: the root is node 1, and time `t` is the leaf `leaves + t`.
    nodes: Vec<Node>,
    leaves: usize,
}

#[derive(Clone, Default)]
struct Node {
    throughout: Intervals,
    /// Here or in any node below.
    at_some_time: Intervals,
}

/// Sorted, with a gap between each two.
#[derive(Clone, Default)]
struct Intervals(SmallVec<[Range<usize>; 1]>);

impl Intervals {
    /// The heap that one more interval may add, since a full list doubles.
    fn growth_bytes(&self) -> usize {
        if self.0.len() == self.0.capacity() { 2 * size_of_val(&*self.0) } else { 0 }
    }

    fn heap_bytes(&self) -> usize {
        if self.0.spilled() { self.0.capacity() * size_of::<Range<usize>>() } else { 0 }
    }

    fn insert(&mut self, bytes: &Range<usize>) {
        let first = self.0.partition_point(|taken| taken.end < bytes.start);
        let end = self.0.partition_point(|taken| taken.start <= bytes.end);
        if first == end {
            return self.0.insert(first, bytes.clone());
        }
        self.0[first] = self.0[first].start.min(bytes.start)..self.0[end - 1].end.max(bytes.end);
        self.0.drain(first + 1..end);
    }

    /// The end of the first interval that overlaps `bytes`.
    fn collision(&self, bytes: &Range<usize>) -> Option<usize> {
        let taken = self.0.get(self.0.partition_point(|taken| taken.end <= bytes.start))?;
        (taken.start < bytes.end).then_some(taken.end)
    }
}

impl Occupancy {
    /// What an empty one takes.
    pub(super) fn bytes(times: usize) -> usize {
        2 * times.next_power_of_two() * size_of::<Node>()
    }

    /// The most that a search takes for each of its spans.
    pub(super) fn search_bytes(times: usize) -> usize {
        2 * 4 * (times.next_power_of_two().ilog2() as usize + 1) * size_of::<&Intervals>()
    }

    /// An empty arena, for the times below `times`.
    pub(super) fn new(times: usize) -> Self {
        let leaves = times.next_power_of_two();
        Self { nodes: vec![Node::default(); 2 * leaves], leaves }
    }

    /// The lowest multiple of `alignment` at which `len` bytes are free during all of `spans`.
    pub(super) fn first_fit(
        &self,
        spans: &[RangeInclusive<usize>],
        len: usize,
        alignment: usize,
    ) -> usize {
        let mut sets = Vec::new();
        for span in spans {
            self.visit(span, &mut |node, is_inside| {
                let Node { throughout, at_some_time } = &self.nodes[node];
                sets.push(if is_inside { at_some_time } else { throughout });
            });
        }
        sets.retain(|set| !set.0.is_empty());

        let aligned =
            |offset: usize| offset.checked_next_multiple_of(alignment).unwrap_or(usize::MAX);
        let mut offset = 0_usize;
        for _ in 0..MOST_STEPS {
            let wanted = offset..offset.saturating_add(len);
            match sets.iter().filter_map(|set| set.collision(&wanted)).max() {
                Some(end) => offset = aligned(end),
                None => return offset,
            }
        }
        aligned(sets.iter().filter_map(|set| set.0.last()).map(|top| top.end).max().unwrap_or(0))
    }

    pub(super) fn take(
        &mut self,
        span: &RangeInclusive<usize>,
        bytes: &Range<usize>,
        allowance: &mut Allowance,
    ) -> Result<()> {
        let mut insert = |set: &mut Intervals| {
            let (before, most_growth) = (set.heap_bytes(), set.growth_bytes());
            allowance.charge(most_growth)?;
            set.insert(bytes);
            allowance.refund(before + most_growth - set.heap_bytes());
            Ok(())
        };
        let (mut nodes, mut outcome) = (std::mem::take(&mut self.nodes), Ok(()));
        self.visit(span, &mut |node, is_inside| {
            outcome = outcome.clone().and_then(|()| insert(&mut nodes[node].at_some_time));
            // A leaf is never an ancestor, so its first set would not be read.
            if is_inside && node < self.leaves {
                outcome = outcome.clone().and_then(|()| insert(&mut nodes[node].throughout));
            }
        });
        self.nodes = nodes;
        outcome
    }

    /// Shows the largest nodes that lie inside `span`, with `true`, and their ancestors.
    fn visit(&self, span: &RangeInclusive<usize>, show: &mut dyn FnMut(usize, bool)) {
        fn descend(
            node: usize,
            times: Range<usize>,
            span: &RangeInclusive<usize>,
            show: &mut dyn FnMut(usize, bool),
        ) {
            if times.end <= *span.start() || *span.end() < times.start {
                return;
            }
            let is_inside = span.contains(&times.start) && span.contains(&(times.end - 1));
            show(node, is_inside);
            if !is_inside {
                let middle = times.start.midpoint(times.end);
                descend(2 * node, times.start..middle, span, show);
                descend(2 * node + 1, middle..times.end, span, show);
            }
        }
        descend(1, 0..self.leaves, span, show);
    }
}
