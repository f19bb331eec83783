//! The graph whose Merkle hash is a fingerprint.
//!
//! Hashes cannot be finished as the text is read, since a function is usually defined after its
//! calls, and a resource's data after its constant. So each vertex keeps the hash of its own
//! content and its edges, and [`Graph::hash`] joins them at the end.

use plimsoll_tensor::{Allowance, Error, Ledger, Owner, Result};

use super::Message;

/// An index into a [`Graph`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct VertexId(u32);

impl VertexId {
    /// Stands for whatever was never defined. Only a text that is refused has an edge to it.
    pub(super) const UNDEFINED: Self = Self(0);
}

#[derive(Clone, Copy)]
struct Vertex {
    /// The hash of its own content. Once it is `Done`, that of all that it leads to as well.
    hash: u64,
    /// Where its edges end in `Graph::edges`. They start where those of the vertex before it end.
    edges_end: u32,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unvisited,
    /// Its successors are being hashed.
    Open,
    Done,
}

pub(super) struct Graph {
    vertices: Vec<Vertex>,
    edges: Vec<VertexId>,
    /// It counts the side tables of the graph's maker too.
    pub(super) allowance: Allowance,
}

impl Graph {
    pub(super) fn new(ledger: &Ledger) -> Result<Self> {
        let allowance = Allowance::new(ledger, Owner::Programs);
        let mut graph = Self { vertices: Vec::new(), edges: Vec::new(), allowance };
        graph.add(0, &[])?;
        Ok(graph)
    }

    pub(super) fn add(&mut self, content: u64, edges: &[VertexId]) -> Result<VertexId> {
        let narrow = |count: usize| {
            u32::try_from(count).map_err(|_| Error::over_limit("the program has too many values"))
        };
        let id = VertexId(narrow(self.vertices.len())?);
        let edges_end = narrow(self.edges.len() + edges.len())?;
        self.allowance.make_room(&mut self.vertices, 1)?;
        self.allowance.make_room(&mut self.edges, edges.len())?;
        self.vertices.push(Vertex { hash: content, edges_end, state: State::Unvisited });
        self.edges.extend_from_slice(edges);
        Ok(id)
    }

    /// A vertex with one edge, which [`define`](Self::define) will point at its target.
    pub(super) fn declare(&mut self) -> Result<VertexId> {
        self.add(0, &[VertexId::UNDEFINED])
    }

    pub(super) fn define(&mut self, declared: VertexId, target: VertexId) {
        let edge = self.vertices[declared.0 as usize].edges_end - 1;
        self.edges[edge as usize] = target;
    }

    /// The hash of `root` and all that it leads to. The walk is depth first, with a stack of its
    /// own, since a chain of ops may be as long as the program.
    pub(super) fn hash(mut self, root: VertexId) -> Result<u64> {
        let (mut stack, mut message) = (Vec::new(), Message::default());
        // A vertex, and the next of its edges to follow.
        let mut current = Some((root, self.edges_of(root).start));
        self.vertices[root.0 as usize].state = State::Open;
        while let Some((id, edge)) = current {
            let edges = self.edges_of(id);
            if edge == edges.end {
                let more = (edges.len() + 1) * size_of::<u64>();
                self.allowance.make_room(&mut message.0, more)?;
                message.number(self.vertices[id.0 as usize].hash);
                for successor in &self.edges[edges] {
                    // One that is still open is a recursive call, and gives only its own content.
                    message.number(self.vertices[successor.0 as usize].hash);
                }
                let vertex = &mut self.vertices[id.0 as usize];
                (vertex.hash, vertex.state) = (message.take_hash(), State::Done);
                current = stack.pop();
                continue;
            }
            let successor = self.edges[edge];
            current = Some((id, edge + 1));
            if self.vertices[successor.0 as usize].state == State::Unvisited {
                self.vertices[successor.0 as usize].state = State::Open;
                self.allowance.make_room(&mut stack, 1)?;
                stack.extend(current.replace((successor, self.edges_of(successor).start)));
            }
        }
        Ok(self.vertices[root.0 as usize].hash)
    }

    /// Sets `table[index]`, in a side table that is counted with the graph.
    pub(super) fn set<T: Clone + Default>(
        &mut self,
        table: &mut Vec<T>,
        index: usize,
        item: T,
    ) -> Result<()> {
        self.allowance.lengthen(table, index + 1, T::default())?;
        table[index] = item;
        Ok(())
    }

    fn edges_of(&self, VertexId(id): VertexId) -> std::ops::Range<usize> {
        let start = id.checked_sub(1).map_or(0, |before| self.vertices[before as usize].edges_end);
        start as usize..self.vertices[id as usize].edges_end as usize
    }
}
