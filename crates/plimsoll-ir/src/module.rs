//! A module and its parts, as read by passes.

use get_size2::GetSize;
use plimsoll_tensor::{Ledger, Reservation, TensorType};

use crate::ids::TypeId;
use crate::inputs::Inputs;
use crate::op::Literal;
use crate::{FunctionId, NodeId, Op, OriginId, RegionId, ValueId, Values};

/// A program: functions, of which one is the entry point.
#[derive(Debug)]
pub struct Module {
    pub(crate) name: Box<str>,
    /// Absent until the builder has verified the module, so that nothing can run an unfinished one.
    pub(crate) entry: Option<FunctionId>,
    pub(crate) arguments: Vec<Port>,
    pub(crate) results: Vec<Port>,
    pub(crate) functions: Vec<Function>,
    pub(crate) regions: Vec<Region>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) values: Vec<ValueData>,
    pub(crate) types: Vec<TensorType>,
    pub(crate) origins: Vec<Box<str>>,
    pub(crate) reservation: Reservation,
}

/// How users refer to an argument or a result of the entry function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Port {
    /// Unique among the arguments, or among the results.
    pub name: Box<str>,
    /// Its position as first exported, which outlives the removal of others. A jaxpr's captured
    /// constants have none.
    pub position: Option<u32>,
}

/// A named region that captures nothing.
#[derive(Debug, GetSize)]
pub struct Function {
    pub(crate) name: Box<str>,
    /// Absent only while the builder waits for the definition.
    pub(crate) body: Option<RegionId>,
}

/// Nodes in execution order. They may use the values of enclosing regions.
#[derive(Debug, GetSize)]
pub struct Region {
    pub(crate) parameters: Values,
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) results: Box<[ValueId]>,
}

/// An op applied to operands.
#[derive(Debug, GetSize)]
pub struct Node {
    pub(crate) op: Op,
    pub(crate) inputs: Inputs,
    pub(crate) results: Values,
    pub(crate) location: Location,
}

/// Where a node came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, GetSize)]
pub struct Location {
    /// The line of the program's text, from 1, or 0 if there is none.
    pub line: u32,
    /// The line of Python, if the export recorded it.
    pub origin: Option<OriginId>,
}

#[derive(Debug, GetSize)]
pub(crate) struct ValueData {
    pub(crate) ty: TypeId,
    pub(crate) producer: Option<NodeId>,
}

impl Module {
    /// The module's name, such as `jit_loss`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The entry function's arguments, in order.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = (&Port, &TensorType)> {
        self.arguments.iter().zip(self.main().parameters.iter().map(|value| self.ty(value)))
    }

    /// The entry function's results, in order.
    pub fn results(&self) -> impl ExactSizeIterator<Item = (&Port, &TensorType)> {
        self.results.iter().zip(self.main().results.iter().map(|&value| self.ty(value)))
    }

    /// The ops in all its functions and regions.
    pub fn op_count(&self) -> usize {
        self.nodes.len()
    }

    /// The bytes that the ledger holds for this module. Its constants have their own.
    pub fn bytes(&self) -> usize {
        self.reservation.bytes()
    }
}

// What passes read.
#[doc(hidden)]
impl Module {
    /// The ledger that counts it.
    pub fn ledger(&self) -> &Ledger {
        self.reservation.ledger()
    }

    /// The bytes of the lines of Python that it keeps, and how many there are.
    pub fn origin_sizes(&self) -> (usize, usize) {
        (self.origins.iter().map(|line| line.len()).sum(), self.origins.len())
    }

    /// The function that a run calls.
    pub fn entry(&self) -> FunctionId {
        self.entry.expect("only a finished module has an entry function")
    }

    /// The body of the entry function.
    pub fn main(&self) -> &Region {
        self.region(self.function(self.entry()).body())
    }

    /// Whether every type is static and no op waits for a size. The builder accepts a symbolic
    /// dimension in the place of any size, so only then are all the type rules known to hold.
    pub fn is_static(&self) -> bool {
        self.types.iter().all(TensorType::is_static)
            && !self.nodes.iter().any(|node| matches!(node.op, Op::Dynamic(_)))
    }

    /// Every function.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = (FunctionId, &Function)> {
        self.functions.iter().enumerate().map(|(i, function)| (FunctionId::new(i), function))
    }

    /// Every node of every region. A node comes after those of its regions.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> + ExactSizeIterator {
        self.nodes.iter().enumerate().map(|(i, node)| (NodeId::new(i), node))
    }

    /// The number of values, for sizing side tables.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// The number of regions, for sizing side tables.
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    /// A function by id.
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }

    /// A region by id.
    pub fn region(&self, id: RegionId) -> &Region {
        &self.regions[id.index()]
    }

    /// A node by id.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// A value's type.
    pub fn ty(&self, value: ValueId) -> &TensorType {
        &self.types[self.values[value.index()].ty.index()]
    }

    /// The node that computes `value`, unless it is a parameter.
    pub fn producer(&self, value: ValueId) -> Option<&Node> {
        self.producer_id(value).map(|id| self.node(id))
    }

    /// The id of [`producer`](Self::producer).
    pub fn producer_id(&self, value: ValueId) -> Option<NodeId> {
        self.values[value.index()].producer
    }

    /// The constant that `value` is, if it is one.
    pub fn literal(&self, value: ValueId) -> Option<&Literal> {
        match &self.producer(value)?.op {
            Op::Constant(literal) => Some(literal),
            _ => None,
        }
    }

    /// A recorded line of Python, such as `model.py:12:8`.
    pub fn origin(&self, id: OriginId) -> &str {
        &self.origins[id.index()]
    }

    /// Names `node` and its place for a message: `add at line 7 (model.py:12:8)`.
    pub fn describe(&self, node: &Node) -> String {
        node.location.describe(node.op.name(), |origin| self.origin(origin))
    }

    /// The bytes that it takes, its constants aside.
    pub(crate) fn measure(&self) -> usize {
        let ports = [&self.arguments, &self.results].into_iter().flatten();
        size_of::<Self>()
            + self.name.len()
            + ports.map(|port| size_of::<Port>() + port.name.len()).sum::<usize>()
            + self.functions.get_heap_size()
            + self.regions.get_heap_size()
            + self.nodes.get_heap_size()
            + self.values.get_heap_size()
            + self.types.get_heap_size()
            + self.origins.get_heap_size()
    }
}

impl Port {
    #[doc(hidden)]
    pub fn new(name: impl Into<Box<str>>, position: Option<u32>) -> Self {
        Self { name: name.into(), position }
    }
}

impl Location {
    /// As [`Module::describe`], for a caller that has dropped the module. `text_of` stands in for
    /// [`Module::origin`].
    #[doc(hidden)]
    pub fn describe<'a>(self, op: &str, text_of: impl FnOnce(OriginId) -> &'a str) -> String {
        let mut text = op.to_owned();
        if self.line != 0 {
            text += &format!(" at line {}", self.line);
        }
        if let Some(origin) = self.origin {
            text += &format!(" ({})", text_of(origin));
        }
        text
    }
}

impl Function {
    /// The name, without `@`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The body.
    pub fn body(&self) -> RegionId {
        self.body.expect("a finished module defines every function")
    }
}

impl Region {
    /// The values that the region is given.
    pub fn parameters(&self) -> Values {
        self.parameters
    }

    /// The nodes, each after those whose results it uses.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// The values that the region returns.
    pub fn results(&self) -> &[ValueId] {
        &self.results
    }
}

impl Node {
    /// The op, with its static attributes.
    pub fn op(&self) -> &Op {
        &self.op
    }

    /// The operands, in the order that [`Op`] documents.
    pub fn operands(&self) -> &[ValueId] {
        self.inputs.operands()
    }

    /// The regions, in the order that [`Op`] documents.
    pub fn regions(&self) -> &[RegionId] {
        self.inputs.regions()
    }

    /// The results.
    pub fn results(&self) -> Values {
        self.results
    }

    /// Where the node came from.
    pub fn location(&self) -> Location {
        self.location
    }
}
