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
use std::collections::{BinaryHeap, HashMap};

use plimsoll_tensor::{Result, Watch};
use smallvec::SmallVec;

use crate::graph::{BlockId, BufferId, Graph, Point, StorageClass, Table, Task, Use, Work};

/// Freeing fewer bytes than this is no reason to leave the program's order.
const WORTH_FREEING: i128 = 1024;

pub(crate) fn schedule(graph: &mut Graph, watch: &Watch) -> Result<()> {
    let mut pressure = Pressure::new(graph);
    schedule_block(graph, BlockId::MAIN, &mut pressure, watch)
}

fn schedule_block(
    graph: &mut Graph,
    block: BlockId,
    pressure: &mut Pressure,
    watch: &Watch,
) -> Result<()> {
    pressure.pass(&buffers(&graph.uses_at(Point::Enter(None, block))));
    let tasks = std::mem::take(&mut graph.blocks[block].tasks);
    let mut order = Vec::with_capacity(tasks.len());
    // A barrier is a run of its own.
    for run in tasks.chunk_by(|first, second| !first.is_barrier() && !second.is_barrier()) {
        let start = order.len();
        order.extend(Run::new(run, pressure).order(pressure, watch)?.iter().map(|at| start + at));
        for inner in run[0].blocks() {
            schedule_block(graph, inner, pressure, watch)?;
        }
    }
    let mut tasks: Vec<_> = tasks.into_iter().map(Some).collect();
    graph.blocks[block].tasks = order.into_iter().filter_map(|at| tasks[at].take()).collect();
    pressure.pass(&buffers(&graph.uses_at(Point::Leave(None, block))));
    Ok(())
}

/// The buffers of `uses`, each once.
fn buffers(uses: &[Use<'_>]) -> SmallVec<[BufferId; 4]> {
    let mut buffers: SmallVec<_> = uses.iter().map(|used| used.buffer).collect();
    buffers.sort_unstable();
    buffers.dedup();
    buffers
}

/// What each buffer adds to the arena, and how far through its users the schedule is.
struct Pressure(Table<BufferId, Demand>);

struct Demand {
    bytes: i128,
    users_left: usize,
    is_allocated: bool,
}

impl Pressure {
    fn new(graph: &Graph) -> Self {
        let mut demands = graph.buffers.map(|id, buffer| {
            let bytes = if buffer.class.is_external() { 0 } else { graph.bytes(id) as i128 };
            Demand { bytes, users_left: 0, is_allocated: false }
        });
        for point in graph.points() {
            buffers(&graph.uses_at(point))
                .iter()
                .for_each(|&buffer| demands[buffer].users_left += 1);
            // A value that is copied to a result will most likely be made there, at no cost.
            if let Point::Start(Task { work: Work::Copy { from, to }, .. }) = point
                && matches!(graph.buffers[to.buffer].class, StorageClass::Result { .. })
            {
                demands[from.buffer].bytes = 0;
            }
        }
        Self(demands)
    }

    /// Notes that one user of each of these buffers has run.
    fn pass(&mut self, buffers: &[BufferId]) {
        for &buffer in buffers {
            let demand = &mut self.0[buffer];
            (demand.users_left, demand.is_allocated) = (demand.users_left - 1, true);
        }
    }
}

/// Tasks with no barrier among them, as a graph of dependencies.
struct Run {
    nodes: Vec<Node>,
    /// The tasks here that use each buffer, in order.
    users: HashMap<BufferId, Users>,
}

#[derive(Default)]
struct Node {
    buffers: SmallVec<[BufferId; 4]>,
    /// How many earlier tasks must still run before it can.
    waits_for: usize,
    successors: SmallVec<[usize; 2]>,
    /// The bytes that running it now would free, less those that it would allocate.
    gain: i128,
    is_done: bool,
}

#[derive(Default)]
struct Users {
    all: SmallVec<[usize; 2]>,
    /// The place in `all` of the latest writer. All after it only read.
    latest_writer: Option<usize>,
}

impl Run {
    fn new(tasks: &[Task], pressure: &Pressure) -> Self {
        let mut run = Self { nodes: Vec::with_capacity(tasks.len()), users: HashMap::new() };
        for (position, task) in tasks.iter().enumerate() {
            let mut uses = task.uses();
            let mut node = Node { buffers: buffers(&uses), ..Node::default() };
            uses.retain(|used| used.writes());
            let written = buffers(&uses);
            for &buffer in &node.buffers {
                let (users, demand) = (run.users.entry(buffer).or_default(), &pressure.0[buffer]);
                if users.all.is_empty() && !demand.is_allocated {
                    node.gain -= demand.bytes;
                } else if demand.users_left == 1 {
                    node.gain += demand.bytes;
                }
                // A reader waits for the latest writer, and a writer for the readers since, too.
                let writes = written.binary_search(&buffer).is_ok();
                let earlier = match users.latest_writer {
                    writer if writes => &users.all[writer.unwrap_or(0)..],
                    Some(writer) => &users.all[writer..=writer],
                    None => &[],
                };
                earlier.iter().for_each(|&earlier| run.nodes[earlier].successors.push(position));
                node.waits_for += earlier.len();
                users.latest_writer = writes.then_some(users.all.len()).or(users.latest_writer);
                users.all.push(position);
            }
            run.nodes.push(node);
        }
        run
    }

    /// Those that free memory go first, and otherwise the earliest does.
    fn priority(&self, position: usize) -> (bool, Reverse<usize>) {
        (self.nodes[position].gain >= WORTH_FREEING, Reverse(position))
    }

    fn order(mut self, pressure: &mut Pressure, watch: &Watch) -> Result<Vec<usize>> {
        let first = (0..self.nodes.len()).filter(|&position| self.nodes[position].waits_for == 0);
        // A task whose priority rises is pushed again, and its older entry is skipped.
        let mut ready: BinaryHeap<_> = first.map(|position| self.priority(position)).collect();
        let mut order = Vec::with_capacity(self.nodes.len());
        while let Some((_, Reverse(position))) = ready.pop() {
            watch.check()?;
            if self.nodes[position].is_done {
                continue;
            }
            order.push(position);
            let done = Node { is_done: true, ..Node::default() };
            let Node { buffers, successors, .. } =
                std::mem::replace(&mut self.nodes[position], done);
            pressure.pass(&buffers);
            let mut changed = successors;
            changed.iter().for_each(|&successor| self.nodes[successor].waits_for -= 1);
            // The one user that is left of a buffer will free it.
            for buffer in buffers.into_iter().filter(|&buffer| pressure.0[buffer].users_left == 1) {
                let mut users = self.users[&buffer].all.iter().copied();
                if let Some(last) = users.find(|&user| !self.nodes[user].is_done) {
                    self.nodes[last].gain += pressure.0[buffer].bytes;
                    changed.push(last);
                }
            }
            changed.retain(|&mut position| self.nodes[position].waits_for == 0);
            ready.extend(changed.into_iter().map(|position| self.priority(position)));
        }
        Ok(order)
    }
}
