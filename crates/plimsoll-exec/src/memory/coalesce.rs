//! Coalescing: joins buffers into sets that share one address.
//!
//! Two sets can be joined if none of their live ranges interfere. Two ranges interfere if they
//! share a point, with one exception: one ends where the other begins, at a task that may write its
//! result over its operand. A copy always may, and so may most elementwise loops.
//!
//! This is how a loop's carry is updated in place. Lowering wrote:
//!
//! ```text
//! while {…} do {
//!   copy %carry -> %new                           the last read of %carry
//!   call dynamic_update_slice … -> updated %new
//!   copy %new -> %carry                           the last read of %new
//! }
//! ```
//!
//! `%new` lives exactly in the hole of `%carry`, so the two are joined. Both copies are then from an
//! address to itself, and the assembler leaves them out. Had the body read the old `%carry` after
//! the update, the ranges would interfere and the copies would stay, which is slow but right.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plimsoll_tensor::{Result, Watch};

use super::LiveRange;
use super::liveness::Ranges;
use crate::graph::{BufferId, Census, Dense, Graph, Id, Point, Prepared, Table, Task, Work};

/// The most that [`coalesce`] takes, with its result, for a graph that has that many live ranges.
pub(super) fn table_bytes(census: &Census, ranges: usize) -> usize {
    // A B-tree's nodes, and a list of copies, may be half empty.
    let in_tree = 5 * size_of::<(RangeKey, BufferId)>() / 2;
    let in_result = size_of::<(BufferId, Vec<LiveRange>)>() + size_of::<LiveRange>();
    census.buffers * size_of::<Member>() + ranges * (in_tree + in_result) + census.tasks * 48
}

/// Each set's leader, with all its ranges in order. The leader of a set that has an external buffer
/// is that buffer.
pub(super) fn coalesce(
    graph: &Graph,
    points: &[Point<'_>],
    ranges: Table<BufferId, Ranges>,
    watch: &Watch,
) -> Result<Vec<(BufferId, Vec<LiveRange>)>> {
    let mut sets = Sets {
        graph,
        points,
        members: ranges.map(|buffer, own| Member {
            parent: buffer,
            leader: buffer,
            ranges: own.len() as u32,
        }),
        ranges: BTreeMap::new(),
    };
    for range in ranges.into_iter().flat_map(|(_, own)| own) {
        sets.ranges.insert((range.buffer, range.first, range.last), range.buffer);
    }

    // One join may rule out another, so the most valuable are tried first. A copy that goes saves
    // time as well as memory, where work in place saves only memory.
    for (from, to) in copies_by_value(points) {
        watch.check()?;
        sets.join(from, to);
    }
    for point in points.iter().rev() {
        watch.check()?;
        let Point::Start(task @ Task { work: Work::Loop(body), .. }) = point else { continue };
        for written in body.sinks.iter().map(|sink| BufferId::new(sink.to.buffer)) {
            let mut operands = body.loads().map(|load| BufferId::new(load.buffer));
            operands
                .any(|read| may_overwrite(graph, task, read, written) && sets.join(read, written));
        }
    }

    let is_root =
        |&(buffer, member): &(BufferId, &Member)| member.parent == buffer && member.ranges > 0;
    let mut listed = Vec::with_capacity(sets.members.iter().filter(is_root).count());
    for (root, member) in sets.members.iter().filter(is_root) {
        let mut ranges = Vec::with_capacity(member.ranges as usize);
        ranges.extend(sets.ranges_of(root));
        listed.push((member.leader, ranges));
    }
    listed.sort_unstable_by_key(|&(leader, _)| leader);
    Ok(listed)
}

/// The ends of each copy. Those in the most loops come first, since they are made most often, and
/// among those the later do, so that a result's buffer is handed back from task to task.
fn copies_by_value(points: &[Point<'_>]) -> impl Iterator<Item = (BufferId, BufferId)> {
    let (mut copies, mut depth) = (Vec::new(), 0_usize);
    for point in points.iter().rev() {
        match point {
            Point::Finish(Task { work: Work::While { .. }, .. }) => depth += 1,
            Point::Start(Task { work: Work::While { .. }, .. }) => depth -= 1,
            Point::Start(Task { work: Work::Copy { from, to }, .. }) => {
                copies.push((depth, from.buffer, to.buffer));
            }
            _ => {}
        }
    }
    copies.sort_by_key(|&(depth, ..)| Reverse(depth));
    copies.into_iter().map(|(_, from, to)| (from, to))
}

/// Whether `task` still works if the buffer `written` has the address of the buffer `read`.
fn may_overwrite(graph: &Graph, task: &Task, read: BufferId, written: BufferId) -> bool {
    let is_all_of =
        |buffer, elements: &Dense| elements.buffer == buffer && graph.is_whole(elements);
    match (&task.work, &task.kernel) {
        (Work::Copy { from, to }, _) => is_all_of(read, from) && is_all_of(written, to),
        (Work::Scalar(scalar), _) => {
            scalar.operands.iter().any(|operand| is_all_of(read, operand))
                && is_all_of(written, &scalar.result)
        }
        // Only the kernel knows in what order it loads and stores.
        (Work::Loop(body), Some(Prepared::Loop(kernel))) => {
            let accesses_of = |buffer: BufferId| {
                let all = body.accesses().enumerate();
                all.filter(move |(_, access)| access.buffer == buffer.index()).map(|(at, _)| at)
            };
            let Some(sink) = accesses_of(written).next() else { return false };
            let mut loads = accesses_of(read).peekable();
            loads.peek().is_some() && loads.all(|load| kernel.may_overwrite(load, sink))
        }
        _ => false,
    }
}

/// The root of a range's set, and its first and last points.
type RangeKey = (BufferId, usize, usize);

/// A union-find forest of buffers.
struct Sets<'a> {
    graph: &'a Graph,
    points: &'a [Point<'a>],
    members: Table<BufferId, Member>,
    /// Every range, with its own buffer. One tree for all sets takes far less than one for each.
    ranges: BTreeMap<RangeKey, BufferId>,
}

/// Only a root's `leader` and `ranges` are kept up to date.
struct Member {
    /// A buffer that is nearer to the set's root, or this one if it is that.
    parent: BufferId,
    leader: BufferId,
    /// How many ranges the set has.
    ranges: u32,
}

impl Sets<'_> {
    fn root(&mut self, mut buffer: BufferId) -> BufferId {
        while self.members[buffer].parent != buffer {
            self.members[buffer].parent = self.members[self.members[buffer].parent].parent;
            buffer = self.members[buffer].parent;
        }
        buffer
    }

    fn ranges_of(&self, root: BufferId) -> impl Iterator<Item = LiveRange> {
        let own = self.ranges.range((root, 0, 0)..=(root, usize::MAX, usize::MAX));
        own.map(|(&(_, first, last), &buffer)| LiveRange { first, last, buffer })
    }

    /// Joins the sets of two buffers if it can, and says whether they are one set now.
    fn join(&mut self, first: BufferId, second: BufferId) -> bool {
        let (first, second) = (self.root(first), self.root(second));
        if first == second {
            return true;
        }
        let leaders = [first, second].map(|root| self.members[root].leader);
        let [one, other] = leaders.map(|leader| &self.graph.buffers[leader]);
        // A slice that the caller lends is aligned only for its own type.
        let is_alike = one.ty.bytes() == other.ty.bytes()
            && one.ty.dtype().alignment() == other.ty.dtype().alignment();
        if !is_alike || (one.class.is_external() && other.class.is_external()) {
            return false;
        }
        // The smaller set is tested against the larger, and moved into it, to stay near-linear.
        let is_smaller = self.members[first].ranges < self.members[second].ranges;
        let (smaller, larger) = if is_smaller { (first, second) } else { (second, first) };
        if self.ranges_of(smaller).any(|range| self.interferes(range, larger)) {
            return false;
        }
        loop {
            let Some(LiveRange { first, last, buffer }) = self.ranges_of(smaller).next() else {
                break;
            };
            self.ranges.remove(&(smaller, first, last));
            self.ranges.insert((larger, first, last), buffer);
        }
        self.members[smaller].parent = larger;
        self.members[larger].ranges += self.members[smaller].ranges;
        self.members[larger].leader = leaders[usize::from(!one.class.is_external())];
        true
    }

    /// Whether a range interferes with any of the set whose root is `root`.
    fn interferes(&self, LiveRange { first, last, buffer }: LiveRange, root: BufferId) -> bool {
        let hands_over = |point: usize, read, written| match self.points[point] {
            Point::Start(task) => may_overwrite(self.graph, task, read, written),
            _ => false,
        };
        // A set's own ranges do not overlap, so those that meet this one are neighbours.
        let starting_no_later = self.ranges.range((root, 0, 0)..=(root, last, usize::MAX)).rev();
        let mut meeting = starting_no_later.take_while(|((.., end), _)| *end >= first);
        meeting.any(|(&(_, start, end), &other)| {
            let takes_over = end == first && hands_over(first, other, buffer);
            let gives_way = last == start && hands_over(last, buffer, other);
            (start, end) == (first, last) || !(takes_over || gives_way)
        })
    }
}
