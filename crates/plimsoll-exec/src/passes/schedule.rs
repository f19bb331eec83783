//! List scheduling: orders the tasks between two barriers so as to lower the peak of memory.
//!
//! The program's own order keeps a value near its users, and so in cache, and it stands with one
//! exception. A task that frees more than it allocates runs as soon as its operands are ready:
//!
//! ```text
//! a = tanh(x)                a = tanh(x)
//! b = sin(x)        ──▶      p = a @ v       frees `a`, whose place `b` can take
//! p = a @ v                  b = sin(x)
//! q = b @ v                  q = b @ v
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plimsoll_tensor::{Result, Watch};
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::graph::{BlockId, BufferId, Graph, Point, StorageClass, Table, Task, Use, Work};

/// Freeing fewer bytes than this is no reason to leave the program's order.
const WORTH_FREEING: i128 = 1024;

pub(crate) fn schedule(graph: &mut Graph, budget: &mut Budget<'_>) -> Result<()> {
    let census = budget.begin(graph)?;
    budget
        .charge(census.buffers * size_of::<Usage>() + census.points() * size_of::<Point<'_>>())?;
    // A task is in two orders. A use is in a node's buffers and a buffer's users, makes up to two
    // edges, and may put a task in the queue again. Those lists may be half empty.
    let by_task = size_of::<Node>() + 2 * size_of::<usize>();
    budget.charge(census.tasks * by_task + census.uses * 2 * (4 * size_of::<u32>() + 8))?;
    let mut pressure = Pressure::new(graph);
    schedule_block(graph, BlockId::MAIN, &mut pressure, budget.watch)
}

fn schedule_block(
    graph: &mut Graph,
    block: BlockId,
    pressure: &mut Pressure,
    watch: &Watch,
) -> Result<()> {
    pressure.pass(&buffers(&graph.uses_at(Point::Enter(None, block))));
    let mut tasks = std::mem::take(&mut graph.blocks[block].tasks);
    let mut order = Vec::with_capacity(tasks.len());
    // A barrier is a run of its own.
    for run in tasks.chunk_by(|first, second| !first.is_barrier() && !second.is_barrier()) {
        let start = order.len();
        order.extend(
            Run::new(run, pressure).order(pressure, watch)?.iter().map(|&at| start + at as usize),
        );
        for inner in run[0].blocks() {
            schedule_block(graph, inner, pressure, watch)?;
        }
    }
    permute(&mut tasks, order);
    graph.blocks[block].tasks = tasks;
    pressure.pass(&buffers(&graph.uses_at(Point::Leave(None, block))));
    Ok(())
}

/// Moves task `order[i]` to place `i`, one cycle of the permutation at a time, with no second list.
fn permute(tasks: &mut [Task], mut order: Vec<usize>) {
    for start in 0..tasks.len() {
        let mut place = start;
        while order[place] != start {
            let from = std::mem::replace(&mut order[place], place);
            tasks.swap(place, from);
            place = from;
        }
        order[place] = place;
    }
}

/// The buffers of `uses`, each once.
fn buffers(uses: &[Use<'_>]) -> SmallVec<[BufferId; 4]> {
    let mut buffers: SmallVec<_> = uses.iter().map(|used| used.buffer).collect();
    buffers.sort_unstable();
    buffers.dedup();
    buffers
}

/// What each buffer adds to the arena, and how far through its users the schedule is.
struct Pressure(Table<BufferId, Usage>);

struct Usage {
    bytes: i128,
    users_left: u32,
    is_allocated: bool,
    /// Those in the run that is being ordered.
    users: Users,
}

impl Pressure {
    fn new(graph: &Graph) -> Self {
        let mut usages = graph.buffers.map(|id, buffer| {
            let bytes = if buffer.class.is_external() { 0 } else { graph.bytes(id) as i128 };
            Usage { bytes, users_left: 0, is_allocated: false, users: Users::default() }
        });
        for point in graph.points() {
            buffers(&graph.uses_at(point))
                .iter()
                .for_each(|&buffer| usages[buffer].users_left += 1);
            // A value that is copied to a result will most likely be made there, at no cost.
            if let Point::Start(Task { work: Work::Copy { from, to }, .. }) = point
                && matches!(graph.buffers[to.buffer].class, StorageClass::Result { .. })
            {
                usages[from.buffer].bytes = 0;
            }
        }
        Self(usages)
    }

    /// Notes that one user of each of these buffers has run.
    fn pass(&mut self, buffers: &[BufferId]) {
        for &buffer in buffers {
            let usage = &mut self.0[buffer];
            (usage.users_left, usage.is_allocated) = (usage.users_left - 1, true);
        }
    }
}

/// Tasks with no barrier among them, as a graph of dependencies. A task is known by its position.
struct Run {
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    buffers: SmallVec<[BufferId; 4]>,
    /// How many earlier tasks must still run before it can.
    waits_for: u32,
    successors: SmallVec<[u32; 4]>,
    /// The bytes that running it now would free, less those that it would allocate.
    gain: i128,
    is_done: bool,
}

/// The tasks that use one buffer, in order.
#[derive(Default)]
struct Users {
    all: SmallVec<[u32; 4]>,
    /// The place in `all` of the latest writer. All after it only read.
    latest_writer: Option<u32>,
}

impl Run {
    fn new(tasks: &[Task], pressure: &mut Pressure) -> Self {
        let mut nodes = Vec::<Node>::with_capacity(tasks.len());
        for (task, position) in tasks.iter().zip(0..) {
            let mut uses = task.uses();
            let mut node = Node { buffers: buffers(&uses), ..Node::default() };
            uses.retain(|used| used.writes());
            let written = buffers(&uses);
            for &buffer in &node.buffers {
                let Usage { bytes, users_left, is_allocated, users } = &mut pressure.0[buffer];
                if users.all.is_empty() && !*is_allocated {
                    node.gain -= *bytes;
                } else if *users_left == 1 {
                    node.gain += *bytes;
                }
                // A reader waits for the latest writer, and a writer for the readers since, too.
                let writes = written.binary_search(&buffer).is_ok();
                let earlier = match users.latest_writer.map(|writer| writer as usize) {
                    writer if writes => &users.all[writer.unwrap_or(0)..],
                    Some(writer) => &users.all[writer..=writer],
                    None => &[],
                };
                earlier
                    .iter()
                    .for_each(|&earlier| nodes[earlier as usize].successors.push(position));
                node.waits_for += earlier.len() as u32;
                users.latest_writer =
                    writes.then_some(users.all.len() as u32).or(users.latest_writer);
                users.all.push(position);
            }
            nodes.push(node);
        }
        Self { nodes }
    }

    fn node(&mut self, position: u32) -> &mut Node {
        &mut self.nodes[position as usize]
    }

    /// Those that free memory go first, and otherwise the earliest does.
    fn priority(&self, position: u32) -> (bool, Reverse<u32>) {
        (self.nodes[position as usize].gain >= WORTH_FREEING, Reverse(position))
    }

    fn order(mut self, pressure: &mut Pressure, watch: &Watch) -> Result<Vec<u32>> {
        let first =
            (0..self.nodes.len() as u32).filter(|&at| self.nodes[at as usize].waits_for == 0);
        // A task whose priority rises is pushed again, and its older entry is skipped.
        let mut ready: BinaryHeap<_> = first.map(|position| self.priority(position)).collect();
        let mut order = Vec::with_capacity(self.nodes.len());
        while let Some((_, Reverse(position))) = ready.pop() {
            watch.check()?;
            if std::mem::replace(&mut self.node(position).is_done, true) {
                continue;
            }
            order.push(position);
            let buffers = self.node(position).buffers.clone();
            pressure.pass(&buffers);
            let mut changed = std::mem::take(&mut self.node(position).successors);
            changed.iter().for_each(|&successor| self.node(successor).waits_for -= 1);
            // The one user that is left of a buffer will free it.
            for usage in buffers.into_iter().map(|buffer| &pressure.0[buffer]) {
                let mut users = usage.users.all.iter().copied();
                if usage.users_left == 1
                    && let Some(last) = users.find(|&user| !self.node(user).is_done)
                {
                    self.node(last).gain += usage.bytes;
                    changed.push(last);
                }
            }
            changed.retain(|&mut position| self.node(position).waits_for == 0);
            ready.extend(changed.into_iter().map(|position| self.priority(position)));
        }
        for &buffer in self.nodes.iter().flat_map(|node| &node.buffers) {
            pressure.0[buffer].users = Users::default();
        }
        Ok(order)
    }
}
