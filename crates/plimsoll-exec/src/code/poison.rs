//! Finds kernels that stray outside their operands. It exists only with debug assertions.
//!
//! To a sanitizer the arena is one allocation, so it cannot see an overrun from one buffer into the
//! next. A plan made with [`PlanOptions::poison`](crate::PlanOptions::poison) looks for itself:
//!
//! - Before a kernel runs, every byte that holds no live value is filled with [`POISON`]: the gaps,
//!   the dead buffers, and the kernel's own scratch and fresh results. A stray read then spoils the
//!   results, which tests compare with the reference.
//! - All of the arena that the kernel should not write is hashed before it runs and after. A stray
//!   write changes the hash, and the run panics.
//!
//! Scalar instructions, copies, and kernels that run regions are left as they are.

use std::ops::Range;
use std::{mem, ptr};

use get_size2::GetSize;
use plimsoll_tensor::{Buffer, Ledger, Watch};

use super::windows::{self, Windows};
use super::{Base, Code, Extent, Operands, Step};
use crate::budget::Budget;
use crate::graph::{Address, BufferId, Graph, Point, Task, Work};
use crate::memory::Timeline;

/// All ones is a NaN in most float types, and so spreads to whatever is computed from it.
pub(super) const POISON: u8 = 0xFF;

/// A kernel's step, with the parts of the arena to poison and to watch around it.
#[derive(Debug, GetSize)]
pub(super) struct Poisoned {
    pub(super) step: Step,
    pub(super) dead: Operands,
    pub(super) unwritten: Operands,
    /// What a message calls it.
    pub(super) task: Box<str>,
}

impl Code {
    /// Wraps each kernel of this code, which was assembled from `graph`.
    pub(crate) fn poisoned(mut self, graph: &Graph, timeline: &Timeline) -> Self {
        let windows = match self.pointers.is_empty() {
            true => Windows::new(),
            false => Budget::new(&Ledger::unlimited(), Watch::never())
                .and_then(|mut budget| windows::find(graph, &mut budget))
                .expect("nothing limits it"),
        };
        let mut kernels = kernels(graph);
        kernels.retain(|&(_, task)| {
            let mut used = task.uses().into_iter().filter_map(|used| windows.get(&used.buffer));
            !used.any(|window| ptr::eq(task, &graph.blocks[window.block].tasks[window.copy]))
        });
        let mut poisoner = Poisoner {
            graph,
            timeline,
            windows,
            kernels: kernels.into_iter(),
            extents: mem::take(&mut self.extents).into(),
        };
        poisoner.block(&mut self.main);
        assert!(poisoner.kernels.next().is_none(), "each kernel has a step");
        Self { extents: poisoner.extents.into(), ..self }
    }
}

/// The tasks that have a kernel and are in no kernel's region, each with the number of its point.
/// Their steps come in the same order.
fn kernels(graph: &Graph) -> Vec<(usize, &Task)> {
    let (mut kernels, mut open_calls) = (Vec::new(), 0);
    for (now, point) in graph.points().into_iter().enumerate() {
        match point {
            Point::Start(
                task @ Task { work: Work::Loop(_) | Work::Product(_) | Work::Call(_), .. },
            ) => {
                kernels.extend((open_calls == 0).then_some((now, task)));
                open_calls += usize::from(!task.blocks().is_empty());
            }
            Point::Finish(Task { work: Work::Call(_), .. }) => open_calls -= 1,
            _ => {}
        }
    }
    kernels
}

struct Poisoner<'a> {
    graph: &'a Graph,
    timeline: &'a Timeline,
    windows: Windows<'a>,
    kernels: std::vec::IntoIter<(usize, &'a Task)>,
    extents: Vec<Extent>,
}

impl Poisoner<'_> {
    fn block(&mut self, steps: &mut [Step]) {
        for step in steps {
            match step {
                Step::Loop(..) | Step::Product(..) | Step::Call(_) => self.kernel(step),
                Step::While(step) => {
                    self.block(&mut step.condition);
                    self.block(&mut step.body);
                }
                Step::Case(branches, _) => branches.iter_mut().for_each(|steps| self.block(steps)),
                Step::Scalars(_) | Step::ScalarWhile(_) | Step::Copy(_) | Step::Assert(..) => {}
                Step::Native { .. } | Step::Point(_) => {}
                Step::Timed(step, _) => self.block(std::slice::from_mut(step)),
                Step::Poisoned(_) => unreachable!("code is poisoned once"),
            }
        }
    }

    fn kernel(&mut self, step: &mut Step) {
        let (now, task) = self.kernels.next().expect("each such step has a task");
        // The tasks in its regions write all over the arena while it runs.
        if !task.blocks().is_empty() {
            return;
        }
        // A range that starts now is a fresh result or scratch, and holds nothing yet.
        let live = self.timeline.allocations.iter().filter(|allocation| {
            allocation.ranges.iter().any(|range| range.first < now && now <= range.last)
        });
        let live = live.map(|live| live.offset..live.offset + live.bytes);
        // A window keeps its table alive.
        let open = self.windows.values().filter(|window| {
            let tasks = &self.graph.blocks[window.block].tasks[window.tasks.clone()];
            tasks.as_ptr_range().contains(&ptr::from_ref(task))
        });
        let live = live.chain(open.filter_map(|it| self.in_arena(it.table.buffer))).collect();
        let written = task.uses().into_iter().filter(|used| used.writes()).filter_map(|used| {
            if let Some(window) = self.windows.get(&used.buffer) {
                return self.in_arena(window.table.buffer);
            }
            let start = self.in_arena(used.buffer)?.start;
            Some(start + used.hull().start as usize..start + used.hull().end as usize)
        });
        let written = written.collect();
        *step = Step::Poisoned(Box::new(Poisoned {
            step: mem::replace(step, Step::Copy(0..0)),
            dead: self.all_but(live),
            unwritten: self.all_but(written),
            task: self.graph.describe(Point::Start(task)).into(),
        }));
    }

    fn in_arena(&self, buffer: BufferId) -> Option<Range<usize>> {
        let Address::Arena(start) = self.graph.buffers[buffer].address? else { return None };
        Some(start..start + self.graph.bytes(buffer))
    }

    /// Adds the extents that cover the arena outside `ranges`.
    fn all_but(&mut self, mut ranges: Vec<Range<usize>>) -> Operands {
        let (first, end) = (self.extents.len(), Buffer::footprint(self.graph.arena_bytes));
        ranges.sort_unstable_by_key(|range| range.start);
        let mut offset = 0;
        for range in ranges.into_iter().chain(std::iter::once(end..end)) {
            if offset < range.start {
                self.extents.push(Extent { base: Base::Arena, offset, len: range.start - offset });
            }
            offset = offset.max(range.end);
        }
        first..self.extents.len()
    }
}

/// Adds `bytes` to a hash. Each turn is a bijection, so a change to any one word changes the result.
pub(super) fn hash(so_far: u64, bytes: &[u8]) -> u64 {
    let mix =
        |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().fold(so_far, |hash, &word| mix(hash, u64::from_le_bytes(word)));
    rest.iter().fold(hash, |hash, &byte| mix(hash, byte.into()))
}
