//! Joins buffers into sets that share one place.
//!
//! Two sets can join when no two of their lives overlap, except at a task that may write the one
//! where it reads the other. Copies are tried first, since joining their ends removes them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Life;
use crate::graph::{BufferId, Graph, Mode, Task, Work};

struct Sets<'a> {
    graph: &'a Graph,
    /// A set's leader is its one buffer outside the arena, if it has one.
    leaders: Vec<BufferId>,
    /// For each leader, by first and last task.
    lives: Vec<BTreeMap<(usize, usize), BufferId>>,
}

/// Each set's leader, with its lives in order.
pub(super) fn share(
    graph: &Graph,
    lives: Vec<Vec<Life>>,
) -> impl Iterator<Item = (BufferId, Vec<Life>)> {
    let keyed = |lives: Vec<Life>| {
        lives.into_iter().map(|life| ((life.first, life.last), life.buffer)).collect()
    };
    let lives: Vec<_> = lives.into_iter().map(keyed).collect();
    let mut sets = Sets { graph, leaders: (0..lives.len()).collect(), lives };

    // A copy in a loop is made on every iteration.
    let mut copies = Vec::new();
    let mut starts = Vec::new();
    for task in graph.tasks.iter().rev() {
        match task.work {
            Work::Repeat(start) => starts.push(start),
            Work::Label(label) => drop(starts.pop_if(|start| *start == label)),
            Work::Copy => copies.push((starts.len(), task)),
            _ => {}
        }
    }
    copies.sort_by_key(|&(depth, _)| Reverse(depth));
    for (_, task) in copies {
        sets.join(task.uses[0].buffer, task.uses[1].buffer);
    }
    for task in graph.tasks.iter().rev().filter(|task| matches!(task.work, Work::Fused(_))) {
        for written in task.writes() {
            task.reads()
                .any(|read| may_replace(graph, task, read, written) && sets.join(read, written));
        }
    }

    let listed = |((first, last), buffer)| Life { first, last, buffer };
    let sets = sets.lives.into_iter().enumerate().filter(|(_, lives)| !lives.is_empty());
    sets.map(move |(leader, lives)| (leader, lives.into_iter().map(listed).collect()))
}

/// Whether `task` works with `written` in the place of `read`.
fn may_replace(graph: &Graph, task: &Task, read: BufferId, written: BufferId) -> bool {
    let uses_of = |buffer| (0..task.uses.len()).filter(move |&at| task.uses[at].buffer == buffer);
    let is_whole = |at: usize, mode| task.uses[at].mode == mode && graph.is_whole(&task.uses[at]);
    let allows = |from, to| {
        is_whole(from, Mode::Read) && is_whole(to, Mode::Write) && task.may_overwrite(from, to)
    };
    uses_of(read).next().is_some()
        && uses_of(written).next().is_some()
        && uses_of(read).all(|from| uses_of(written).all(|to| allows(from, to)))
}

impl Sets<'_> {
    fn leader(&mut self, mut buffer: BufferId) -> BufferId {
        while self.leaders[buffer] != buffer {
            self.leaders[buffer] = self.leaders[self.leaders[buffer]];
            buffer = self.leaders[buffer];
        }
        buffer
    }

    fn join(&mut self, first: BufferId, second: BufferId) -> bool {
        let (first, second) = (self.leader(first), self.leader(second));
        let [one, other] = [first, second].map(|leader| &self.graph.buffers[leader]);
        // A caller's slice is aligned only to its own elements.
        let alignment = |buffer: &crate::graph::Buffer| buffer.ty.dtype().real_part().width();
        let is_alike = one.ty.bytes() == other.ty.bytes() && alignment(one) == alignment(other);
        if first == second || !is_alike || !(one.home.is_in_arena() || other.home.is_in_arena()) {
            return first == second;
        }
        let (fewer, more) = if self.lives[first].len() < self.lives[second].len() {
            (first, second)
        } else {
            (second, first)
        };
        if self.lives[fewer].iter().any(|(&range, &buffer)| self.clashes(range, buffer, more)) {
            return false;
        }
        let (leader, follower) =
            if one.home.is_in_arena() { (second, first) } else { (first, second) };
        let mut lives = std::mem::take(&mut self.lives[more]);
        lives.extend(std::mem::take(&mut self.lives[fewer]));
        (self.lives[leader], self.leaders[follower]) = (lives, leader);
        true
    }

    fn clashes(&self, (first, last): (usize, usize), buffer: BufferId, set: BufferId) -> bool {
        let takes_over = |at: usize, read, written| {
            may_replace(self.graph, &self.graph.tasks[at], read, written)
        };
        let earlier = self.lives[set].range(..=(last, usize::MAX)).rev();
        earlier.take_while(|((_, end), _)| *end >= first).any(|(&(start, end), &other)| {
            let follows = end == first && takes_over(first, other, buffer);
            let precedes = last == start && takes_over(start, buffer, other);
            (start, end) == (first, last) || !(follows || precedes)
        })
    }
}

#[cfg(test)]
mod tests {
    use plimsoll_tensor::{DType, TensorType};

    use super::*;
    use crate::memory::liveness::lives;
    use crate::memory::sketch::{call, copy, graph};

    #[test]
    fn only_a_whole_operand_is_replaced_and_only_by_a_whole_result() {
        let mut graph = graph(vec![copy(2, 3), call(&[(2, Mode::Read), (3, Mode::Write)], None)]);
        let may = |graph: &Graph, at: usize, [read, written]: [BufferId; 2]| {
            may_replace(graph, &graph.tasks[at], read, written)
        };
        assert!(may(&graph, 0, [2, 3]) && !may(&graph, 1, [2, 3]));
        assert!([[3, 2], [2, 4], [4, 3]].into_iter().all(|pair| !may(&graph, 0, pair)));
        for halved in 0..2 {
            graph.tasks[0].uses[halved].len = 8;
            assert!(!may(&graph, 0, [2, 3]));
            graph.tasks[0].uses[halved].len = 16;
        }
    }

    #[test]
    fn a_copy_joins_only_buffers_of_one_size_and_alignment() {
        let sets = |dtype, len| {
            let (make, read) = (call(&[(2, Mode::Write)], None), call(&[(3, Mode::Read)], None));
            let mut graph = graph(vec![make, copy(2, 3), read]);
            graph.buffers[3].ty = TensorType::new(dtype, [len]);
            graph.tasks[1].uses[1] = graph.whole(3, Mode::Write);
            share(&graph, lives(&graph)).count()
        };
        assert_eq!([sets(DType::I32, 4), sets(DType::I32, 8), sets(DType::U8, 16)], [1, 2, 2]);
    }

    #[test]
    fn two_buffers_of_the_caller_are_never_one() {
        let graph = graph(vec![copy(0, 1)]);
        let mut sets = Sets { graph: &graph, leaders: vec![0, 1], lives: vec![BTreeMap::new(); 2] };
        assert!(!sets.join(0, 1));
    }
}
