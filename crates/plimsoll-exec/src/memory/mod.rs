//! Gives every buffer its place.
//!
//! [`liveness`] finds when each buffer holds something that will be read. [`share`] joins buffers
//! that are copied or computed into one another, which removes the copy or works in place. [`place`]
//! packs what is left into the arena. [`check`] shares no code with them, and proves the outcome.

mod check;
mod liveness;
mod place;
mod share;
#[cfg(test)]
mod sketch;

pub(crate) use check::check;

use crate::graph::{BufferId, Graph};

#[derive(Debug)]
pub(crate) struct Memory {
    /// For each buffer that a task uses.
    pub(crate) addresses: Vec<Option<Address>>,
    pub(crate) arena_bytes: usize,
    /// What is in the arena, once for each set of buffers that share a place.
    pub(crate) tenants: Vec<Tenant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Address {
    Arena(usize),
    /// In this buffer's home, which is outside the arena.
    Outside(BufferId),
}

#[derive(Debug)]
pub(crate) struct Tenant {
    pub(crate) bytes: usize,
    pub(crate) offset: usize,
    pub(crate) lives: Vec<Life>,
}

/// The tasks, both included, from one that gives a buffer a value to the last that needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Life {
    pub(crate) first: usize,
    pub(crate) last: usize,
    pub(crate) buffer: BufferId,
}

impl Memory {
    pub(crate) fn plan(graph: &Graph) -> Self {
        let mut addresses = vec![None; graph.buffers.len()];
        let mut tenants = Vec::new();
        for (leader, lives) in share::share(graph, liveness::lives(graph)) {
            if graph.buffers[leader].home.is_in_arena() {
                tenants.push(Tenant { bytes: graph.bytes(leader), offset: 0, lives });
            } else {
                lives
                    .iter()
                    .for_each(|life| addresses[life.buffer] = Some(Address::Outside(leader)));
            }
        }
        let arena_bytes = place::place(&mut tenants, graph.tasks.len());
        for tenant in &tenants {
            tenant
                .lives
                .iter()
                .for_each(|life| addresses[life.buffer] = Some(Address::Arena(tenant.offset)));
        }
        Self { addresses, arena_bytes, tenants }
    }

    /// The bytes of the arena that are alive during each task.
    pub(crate) fn live_bytes(&self, tasks: usize) -> Vec<usize> {
        let mut changes = vec![0_i128; tasks + 1];
        for Tenant { bytes, lives, .. } in &self.tenants {
            // Where one life takes over from another, the bytes count once.
            let mut counted_until = 0;
            for life in lives {
                changes[life.first.max(counted_until)] += *bytes as i128;
                counted_until = life.last + 1;
                changes[counted_until] -= *bytes as i128;
            }
        }
        let running = changes[..tasks].iter().scan(0, |live, change| {
            *live += change;
            Some(usize::try_from(*live).unwrap_or(usize::MAX))
        });
        running.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::sketch::{call, copy, graph};
    use super::*;
    use crate::graph::Mode::{Read, Write};

    #[test]
    fn bytes_are_alive_from_their_write_to_their_last_read_and_count_once_across_a_copy() {
        let kernel = |from, to| call(&[(from, Read), (to, Write)], None);
        let graph = graph(vec![kernel(0, 2), copy(2, 3), kernel(3, 4), kernel(4, 1), kernel(0, 1)]);
        let memory = Memory::plan(&graph);
        assert_eq!(memory.live_bytes(5), [16, 16, 32, 16, 0]);
        assert_eq!(memory.arena_bytes, 32);
    }
}
