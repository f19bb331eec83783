//! Live ranges: when each buffer holds a value that will be read.
//!
//! A range is a span of [program points](crate::graph::Point), from a write to the last read of
//! what it wrote. A copy gives its target a new value, and so starts a new range. Branches are
//! numbered one after the other, so what two of them make can share memory with no more thought.
//! Loops and branches each need one more rule.
//!
//! **A value from outside a loop lives until the loop ends,** since the next iteration reads it
//! again. The loop's own carries are the exception, since the next iteration reads a new value. So
//! a carry has a *hole*, from its last read to the copy that ends the body, and that hole is what
//! lets its next value be computed in the same place:
//!
//! ```text
//!                          %w   %carry  %next
//! copy %x -> %carry         │     ┬
//! while {…} do {            │     │
//!   %next = %carry * %w     │     ┴       ┬
//!   …                       │             │
//!   copy %next -> %carry    │     ┬       ┴
//! }                         ┴     │
//! ```
//!
//! **A value that dies in a branch has a hole at the end of each earlier branch,** since a run that
//! takes the earlier one skips the later. That lets any branch update the value in place:
//!
//! ```text
//!                          %cache
//! case %i {                  │
//!   copy %cache -> %a        ┴
//!   …updates %a…
//! } or {                     ┬
//!   copy %cache -> %b        ┴
//! }
//! ```

use plimsoll_tensor::{Allowance, Result};
use smallvec::{Array, SmallVec};

use super::LiveRange;
use crate::budget::Budget;
use crate::graph::{BufferId, Graph, Point, Table, Task, Work};

/// One buffer's ranges, in order.
pub(super) type Ranges = SmallVec<[LiveRange; 1]>;

pub(super) fn live_ranges(
    graph: &Graph,
    points: &[Point<'_>],
    budget: &mut Budget<'_>,
) -> Result<Table<BufferId, Ranges>> {
    let by_buffer = size_of::<History>() + size_of::<Ranges>();
    budget.charge(
        graph.buffers.ids().len() * by_buffer + points.len() * size_of::<Option<Branch>>(),
    )?;
    let (watch, allowance) = (budget.watch, &mut budget.allowance);
    let buffers = graph.buffers.map(|_, _| History::default());
    let mut liveness = Liveness { graph, buffers, loops: Vec::new(), allowance };
    let branches = Branches::new(points);
    for (now, &point) in points.iter().enumerate() {
        watch.check()?;
        liveness.visit(now, point)?;
    }
    let mut all = graph.buffers.map(|_, _| Ranges::new());
    for (buffer, History { mut ranges, uses, .. }) in liveness.buffers.into_iter() {
        // The caller reads its own buffers after the run.
        if let Some(range) = ranges.last_mut().filter(|_| graph.buffers[buffer].class.is_external())
        {
            range.last = points.len() - 1;
        }
        for piece in ranges.into_iter().flat_map(|range| branches.cut_holes(range, &uses)) {
            push(&mut all[buffer], piece, liveness.allowance)?;
        }
    }
    Ok(all)
}

/// Adds to a list, which doubles if it is full.
fn push<A: Array>(list: &mut SmallVec<A>, item: A::Item, allowance: &mut Allowance) -> Result<()> {
    if list.len() == list.capacity() {
        allowance.charge(size_of_val(&**list) * if list.spilled() { 1 } else { 2 })?;
    }
    list.push(item);
    Ok(())
}

struct Liveness<'g> {
    graph: &'g Graph,
    buffers: Table<BufferId, History>,
    /// Those around the present point, the innermost last.
    loops: Vec<OpenLoop>,
    allowance: &'g mut Allowance,
}

#[derive(Default)]
struct History {
    ranges: Ranges,
    /// Every point that has needed it, in order.
    uses: SmallVec<[usize; 2]>,
    /// If it is a carry, the point at which its loop starts.
    carried_by: Option<usize>,
}

/// A `while`, or a kernel that runs its regions again and again.
struct OpenLoop {
    start: usize,
    /// What it reads that was written before it.
    captured: SmallVec<[BufferId; 4]>,
}

impl Liveness<'_> {
    fn visit(&mut self, now: usize, point: Point<'_>) -> Result<()> {
        for used in self.graph.uses_at(point) {
            let is_copy = matches!(point, Point::Start(Task { work: Work::Copy { .. }, .. }));
            let ranges = &mut self.buffers[used.buffer].ranges;
            if ranges.is_empty() || (is_copy && used.writes()) {
                // What is read before any write is the caller's, and was there from the start.
                let first = if used.reads() { 0 } else { now };
                push(ranges, LiveRange { first, last: now, buffer: used.buffer }, self.allowance)?;
            }
            self.keep_until(now, used.buffer)?;
        }
        match point {
            Point::Start(Task { work: Work::While { body, .. }, .. }) => {
                for carry in &self.graph.blocks[*body].yields {
                    self.buffers[carry.buffer].carried_by = Some(now);
                }
                self.loops.push(OpenLoop { start: now, captured: SmallVec::new() });
            }
            // The kernel holds all its operands while its regions run.
            Point::Start(task @ Task { work: Work::Call(_), .. }) if !task.blocks().is_empty() => {
                let captured = task.uses().iter().map(|used| used.buffer).collect();
                self.loops.push(OpenLoop { start: now, captured });
            }
            // The loop may end here, and then its carries are its results.
            Point::Leave(Some(Task { work: Work::While { condition, body }, .. }), block)
                if block == *condition =>
            {
                for carry in &self.graph.blocks[*body].yields {
                    self.keep_until(now, carry.buffer)?;
                }
            }
            Point::Finish(Task { work: Work::While { .. } | Work::Call(_), .. }) => {
                let mut captured = self.loops.pop().expect("it was started").captured;
                captured.sort_unstable();
                captured.dedup();
                // That is a use in the next loop out, which may capture the value in turn.
                captured.into_iter().try_for_each(|buffer| self.keep_until(now, buffer))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Extends the buffer's latest range to `now`.
    fn keep_until(&mut self, now: usize, buffer: BufferId) -> Result<()> {
        let history = &mut self.buffers[buffer];
        // An empty carry has no bytes, and so no range.
        let Some(range) = history.ranges.last_mut() else { return Ok(()) };
        range.last = now;
        push(&mut history.uses, now, self.allowance)?;
        if let Some(inner) = self.loops.last_mut()
            && range.first < inner.start
            && history.carried_by != Some(inner.start)
        {
            push(&mut inner.captured, buffer, self.allowance)?;
        }
        Ok(())
    }
}

/// For each point, the innermost branch that it is in.
struct Branches(Vec<Option<Branch>>);

#[derive(Clone, Copy)]
struct Branch {
    /// The point at which its `case` starts.
    case: usize,
    /// Its own first point.
    start: usize,
}

impl Branches {
    fn new(points: &[Point<'_>]) -> Self {
        let is_case = |task: &Task| matches!(task.work, Work::Case { .. });
        // For each `case` around this point, its latest branch.
        let mut open = Vec::<Branch>::new();
        let around = points.iter().enumerate().map(|(now, &point)| {
            match (point, open.last_mut()) {
                (Point::Enter(Some(task), _), Some(branch)) if is_case(task) => branch.start = now,
                (Point::Finish(task), _) if is_case(task) => drop(open.pop()),
                _ => {}
            }
            let innermost = open.last().copied();
            if matches!(point, Point::Start(task) if is_case(task)) {
                open.push(Branch { case: now, start: now });
            }
            innermost
        });
        Self(around.collect())
    }

    /// `range` in pieces. If it ends in a branch, it has a hole that reaches back from the start of
    /// that branch to its last use in an earlier one, or else to the `case`. Where that use is, the
    /// value dies too, for the runs that go that way, so the same step is taken again from there.
    fn cut_holes(&self, mut range: LiveRange, uses: &[usize]) -> Ranges {
        let mut pieces = Ranges::new();
        let mut point = range.last;
        while let Some(branch) = self.0[point].filter(|branch| range.first < branch.case) {
            let earlier_uses = &uses[..uses.partition_point(|&used| used < branch.start)];
            point = earlier_uses.last().map_or(branch.case, |&used| used.max(branch.case));
            if point + 1 < branch.start {
                pieces.push(LiveRange { first: branch.start, ..range });
                range.last = point;
            }
        }
        pieces.push(range);
        pieces.reverse();
        pieces
    }
}
