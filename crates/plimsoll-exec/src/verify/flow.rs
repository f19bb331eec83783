//! Proves that every read finds the bytes that were written for it.
//!
//! It runs the graph on symbols in place of numbers. Its state says, for each byte of memory, which
//! buffer's value is there. A write puts its own buffer's name on exactly the bytes that it writes,
//! over whatever was there, and a read must find its buffer's name on every byte that it reads:
//!
//! ```text
//!                                       the arena, 4 bytes to a column
//! write %1[0..2]      %1 is at 0        1 1 . .
//! write %2            %2 is at 0        2 2 . .
//! write %1[2..4]                        2 2 1 1
//! read %1                               wrong: its first half is gone
//! ```
//!
//! Where paths meet, after a `case` or at the top of a loop, only what all of them agree on is
//! kept. The state at the top of a loop can only shrink, so the program is walked again until no
//! such state changes. The checker knows nothing of live ranges or of coalescing.

use std::ops::Range;

use plimsoll_tensor::{Result, Watch};

use super::addresses::{Position, extent};
use super::contents::Contents;
use super::wrong_plan;
use crate::graph::{BlockId, BufferId, Graph, Mode, Point, StorageClass, Table, Task, Use, Work};

/// A strided use is followed run by run. Past this many runs, its gaps are taken to be a part of
/// it, so that a debug build can still plan a large model. That misses only a gap left unwritten.
const MOST_RUNS: usize = 1 << 14;

/// The graph must have passed the other two checks.
pub(crate) fn check_flow(graph: &Graph, watch: &Watch) -> Result<()> {
    let mut given = Contents::default();
    let mut promised = Vec::new();
    for (id, buffer) in graph.buffers.iter().filter(|(_, buffer)| buffer.address.is_some()) {
        if buffer.class.is_external() && buffer.class.is_writable() {
            promised.push(id);
            if !matches!(buffer.class, StorageClass::Result { is_accumulated: false, .. }) {
                given.write(extent(graph, id), id);
            }
        }
    }

    let at_top = graph.blocks.map(|_, _| None);
    let mut checker = Checker { graph, watch, at_top, has_changed: true };
    while std::mem::take(&mut checker.has_changed) {
        let mut state = given.clone();
        checker.block(None, BlockId::MAIN, &mut state)?;
        for &buffer in &promised {
            let end = Point::Leave(None, BlockId::MAIN);
            checker.read(end, &graph.whole(buffer).used(Mode::Read), &state)?;
        }
    }
    Ok(())
}

struct Checker<'a> {
    graph: &'a Graph,
    watch: &'a Watch,
    /// For the first block of each loop, what every path to it so far agrees on.
    at_top: Table<BlockId, Option<Contents>>,
    has_changed: bool,
}

impl Checker<'_> {
    fn block(&mut self, holder: Option<&Task>, block: BlockId, state: &mut Contents) -> Result<()> {
        self.point(Point::Enter(holder, block), state)?;
        for task in &self.graph.blocks[block].tasks {
            self.point(Point::Start(task), state)?;
            match &task.work {
                Work::While { condition, body } => {
                    self.while_loop(task, *condition, *body, state)?;
                }
                Work::Case { branches, .. } => self.case(task, branches, state)?,
                _ => self.regions(task, state)?,
            }
        }
        self.point(Point::Leave(holder, block), state)
    }

    fn while_loop(
        &mut self,
        task: &Task,
        condition: BlockId,
        body: BlockId,
        state: &mut Contents,
    ) -> Result<()> {
        *state = self.arrive(condition, state);
        self.block(Some(task), condition, state)?;
        // `state` is now that of a run that leaves the loop. Another goes round.
        let mut going_on = state.clone();
        self.block(Some(task), body, &mut going_on)?;
        self.arrive(condition, &going_on);
        Ok(())
    }

    fn case(&mut self, task: &Task, branches: &[BlockId], state: &mut Contents) -> Result<()> {
        let before = state.clone();
        for (position, &branch) in branches.iter().enumerate() {
            let mut after = before.clone();
            self.block(Some(task), branch, &mut after)?;
            *state = if position == 0 { after } else { state.meet(&after) };
        }
        Ok(())
    }

    /// A kernel may run its regions in any order, any number of times, or not at all.
    fn regions(&mut self, task: &Task, state: &mut Contents) -> Result<()> {
        let regions = task.blocks();
        let Some(&first) = regions.first() else { return Ok(()) };
        *state = self.arrive(first, state);
        for region in regions {
            let mut after = state.clone();
            self.block(Some(task), region, &mut after)?;
            self.arrive(first, &after);
        }
        Ok(())
    }

    /// Adds a path to the top of a loop, and returns what is certain there.
    fn arrive(&mut self, top: BlockId, state: &Contents) -> Contents {
        let known = self.at_top[top].get_or_insert_with(|| state.clone());
        let certain = known.meet(state);
        self.has_changed |= certain != *known;
        known.clone_from(&certain);
        certain
    }

    fn point(&self, point: Point<'_>, state: &mut Contents) -> Result<()> {
        self.watch.check()?;
        let uses = self.graph.uses_at(point);
        for used in uses.iter().filter(|used| used.reads()) {
            self.read(point, used, state)?;
        }
        for used in uses.iter().filter(|used| used.writes()) {
            self.runs(used).into_iter().for_each(|run| state.write(run, used.buffer));
        }
        Ok(())
    }

    fn read(&self, point: Point<'_>, used: &Use<'_>, state: &Contents) -> Result<()> {
        let buffer = used.buffer;
        // Nothing can write over a buffer that is only to be read: its address was checked.
        if !self.graph.buffers[buffer].class.is_writable() || state.holds(&self.hull(used), buffer)
        {
            return Ok(());
        }
        let Some(lost) = self.runs(used).into_iter().find(|run| !state.holds(run, buffer)) else {
            return Ok(());
        };
        let base = extent(self.graph, buffer).start.1;
        let bytes = lost.start.1 - base..lost.end.1 - base;
        let fault =
            format!("needs bytes {bytes:?} of {buffer}, which may be unwritten or overwritten");
        Err(wrong_plan(self.graph, point, &fault))
    }

    fn hull(&self, used: &Use<'_>) -> Range<Position> {
        let hull = used.hull();
        self.locate(used.buffer, hull.start as usize, (hull.end - hull.start) as usize)
    }

    fn locate(&self, buffer: BufferId, start: usize, len: usize) -> Range<Position> {
        let (space, base) = extent(self.graph, buffer).start;
        (space, base + start)..(space, base + start + len)
    }

    /// The bytes of `used`, as runs with no gaps.
    fn runs(&self, used: &Use<'_>) -> Vec<Range<Position>> {
        let width = used.dtype.width();
        let mut axes: Vec<_> = used
            .moving_axes()
            .map(|(size, stride)| (stride.unsigned_abs() * width, size))
            .collect();
        axes.sort_unstable();
        let (mut starts, mut len) = (vec![used.hull().start as usize], width);
        for (step, size) in axes {
            if step <= len {
                // The copies along this axis touch or overlap, and so make each run longer.
                len += step * (size - 1);
            } else if starts.len().saturating_mul(size) <= MOST_RUNS {
                starts = (0..size)
                    .flat_map(|at| starts.iter().map(move |start| start + at * step))
                    .collect();
            } else {
                return vec![self.hull(used)];
            }
        }
        starts.into_iter().map(|start| self.locate(used.buffer, start, len)).collect()
    }
}
