//! The only way to make a module.

use std::hash::{BuildHasher, Hash};

use get_size2::GetSize;
use hashbrown::{DefaultHashBuilder, HashTable};
use plimsoll_tensor::{
    Allowance, BlobStore, Element, Error, Limits, Owner, Reservation, Result, TensorType,
};
use smallvec::SmallVec;

use crate::ids::TypeId;
use crate::infer::{infer, require};
use crate::inputs::Inputs;
use crate::module::ValueData;
use crate::op::Literal;
use crate::{
    Function, FunctionId, Location, Module, Node, NodeId, Op, OriginId, Port, Region, RegionId,
    ValueId, Values,
};

/// Builds a [`Module`], checking each op as it is added and reserving memory as it grows.
///
/// Regions are built inside out: open one, add its nodes, close it, then give its id to the node
/// or function that owns it. After an error, drop the builder; a refused [`push`](Self::push) is
/// the exception, and changes nothing.
///
/// ```
/// use plimsoll_ir::op::BinaryOp;
/// use plimsoll_ir::{Builder, Port};
/// use plimsoll_tensor::{BlobStore, DType, Ledger, Limits, TensorType};
///
/// let mut builder = Builder::new(&BlobStore::new(Ledger::unlimited()), &Limits::default())?;
/// let x = builder.begin_region([&TensorType::new(DType::F32, [3])])?.at(0);
/// let square = builder.apply(BinaryOp::Multiply, &[x, x])?;
/// let body = builder.end_region(&[square])?;
/// let module = builder.finish_main(body)?;
/// assert_eq!(module.results().next().unwrap().1.to_string(), "f32[3]");
/// # Ok::<(), plimsoll_tensor::Error>(())
/// ```
#[derive(Debug)]
pub struct Builder {
    module: Module,
    store: BlobStore,
    limits: Limits,
    /// The parameters and the nodes so far of each open region, outermost first.
    open: Vec<(Values, Vec<NodeId>)>,
    /// Whether a broken type rule is reported after the name of its op.
    names_ops: bool,
    location: Location,
    types: Interner,
    origins: Interner,
    /// For what the builder holds beside the module.
    tables: Allowance,
}

/// Keeps one copy of each distinct item. The items are in a vector of the module, which outlives
/// the builder, so the hash table holds only their indices.
#[derive(Debug, Default)]
struct Interner {
    indices: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    fn intern<T: Hash + Eq + GetSize>(
        &mut self,
        items: &mut Vec<T>,
        item: T,
        reservation: &mut Reservation,
        tables: &mut Allowance,
    ) -> Result<usize> {
        let hash = self.hasher.hash_one(&item);
        if let Some(&index) = self.indices.find(hash, |&index| items[index as usize] == item) {
            return Ok(index as usize);
        }
        tables.charge(Allowance::hashed::<u32>())?;
        let index = append(items, item, reservation)?;
        self.indices
            .insert_unique(hash, index as u32, |&i| self.hasher.hash_one(&items[i as usize]));
        Ok(index)
    }
}

/// Pushes `item`, reserving for it and for any growth of `items` first.
fn append<T: GetSize>(items: &mut Vec<T>, item: T, reservation: &mut Reservation) -> Result<usize> {
    if items.len() >= u32::MAX as usize {
        return Err(Error::over_limit("the program has too many parts"));
    }
    // The vector grows by a quarter, and by our hand, so that the ledger knows its exact capacity.
    let growth = if items.len() == items.capacity() { items.len() / 4 + 4 } else { 0 };
    let bytes = growth * size_of::<T>() + item.get_heap_size();
    if bytes > 0 {
        reservation.resize(reservation.bytes() + bytes)?;
    }
    Allowance::grow(items, growth);
    items.push(item);
    Ok(items.len() - 1)
}

impl Builder {
    /// An empty module, counted by the ledger of `store`.
    pub fn new(store: &BlobStore, limits: &Limits) -> Result<Self> {
        let module = Module {
            name: Box::default(),
            entry: None,
            arguments: Vec::new(),
            results: Vec::new(),
            functions: Vec::new(),
            regions: Vec::new(),
            nodes: Vec::new(),
            values: Vec::new(),
            types: Vec::new(),
            origins: Vec::new(),
            reservation: store.ledger().reserve(Owner::Programs, size_of::<Module>())?,
        };
        Ok(Self {
            module,
            store: store.clone(),
            limits: limits.clone(),
            open: Vec::new(),
            names_ops: true,
            location: Location::default(),
            types: Interner::default(),
            origins: Interner::default(),
            tables: Allowance::new(store.ledger(), Owner::Programs),
        })
    }

    /// What has been built so far. Its values, nodes and closed regions may be read. It has not
    /// been verified, so it has no entry function, and asking for one panics.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The store that holds the module's constants.
    pub fn store(&self) -> &BlobStore {
        &self.store
    }

    /// The limits that the module is held to.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// A value's type.
    pub fn ty(&self, value: ValueId) -> &TensorType {
        self.module.ty(value)
    }

    /// Names the module.
    pub fn set_name(&mut self, name: &str) {
        self.module.name = name.into();
    }

    /// Leaves the op's name out of the errors of [`infer`](Self::infer) and [`push`](Self::push),
    /// for a caller that has a better name for it.
    pub fn omit_op_names(&mut self) {
        self.names_ops = false;
    }

    /// Gives the nodes added from now on this location.
    pub fn set_location(&mut self, location: Location) {
        self.location = location;
    }

    /// The id of a line of Python.
    pub fn origin(&mut self, text: &str) -> Result<OriginId> {
        let Module { origins, reservation, .. } = &mut self.module;
        self.origins.intern(origins, text.into(), reservation, &mut self.tables).map(OriginId::new)
    }

    /// Sets the origin of a node that was added before its origin was known.
    pub fn set_origin(&mut self, node: NodeId, origin: OriginId) {
        self.module.nodes[node.index()].location.origin = Some(origin);
    }

    /// Gives a constant the data that was not known when it was added.
    pub fn replace_constant(&mut self, value: ValueId, literal: Literal) -> Result<()> {
        let node = self.module.producer_id(value).map(|id| &mut self.module.nodes[id.index()].op);
        match node {
            Some(Op::Constant(old)) if old.ty() == literal.ty() => {
                **old = literal;
                Ok(())
            }
            _ => Err(Error::invalid(format!("the value is not a {} constant", literal.ty()))),
        }
    }

    /// Opens a region, inside the open one if there is one, and returns its parameters.
    pub fn begin_region<'a>(
        &mut self,
        parameters: impl IntoIterator<Item = &'a TensorType>,
    ) -> Result<Values> {
        self.open_region(&mut parameters.into_iter().cloned())
    }

    fn open_region(&mut self, parameters: &mut dyn Iterator<Item = TensorType>) -> Result<Values> {
        if self.open.len() >= self.limits.nesting {
            let limit = self.limits.nesting;
            return Err(Error::over_limit(format!(
                "regions nest deeper than the limit of {limit}"
            )));
        }
        let parameters = self.add_values(parameters, None)?;
        self.tables.make_room(&mut self.open, 1)?;
        self.open.push((parameters, Vec::new()));
        Ok(parameters)
    }

    /// Closes the innermost open region.
    pub fn end_region(&mut self, results: &[ValueId]) -> Result<RegionId> {
        let (parameters, mut nodes) = self.open.pop().ok_or_else(no_open_region)?;
        let list_bytes = nodes.get_heap_size();
        nodes.shrink_to_fit();
        let region = Region { parameters, nodes, results: results.into() };
        let index = append(&mut self.module.regions, region, &mut self.module.reservation)?;
        self.tables.refund(list_bytes);
        Ok(RegionId::new(index))
    }

    /// The types of the results that a node would have, or why it would be refused.
    pub fn infer(
        &self,
        op: &Op,
        operands: &[ValueId],
        regions: &[RegionId],
    ) -> Result<SmallVec<[TensorType; 2]>> {
        let named = |error: Error| if self.names_ops { error.at(op.name()) } else { error };
        let types = infer(&self.module, op, operands, regions).map_err(named)?;
        types.iter().try_for_each(|ty| ty.check(&self.limits)).map_err(named)?;
        Ok(types)
    }

    /// Adds a node to the innermost open region, and returns its results.
    pub fn push(&mut self, op: Op, operands: &[ValueId], regions: &[RegionId]) -> Result<Values> {
        self.push_at(self.open.len().saturating_sub(1), op, operands, regions)
    }

    /// Adds a node to the open region that has `depth` others around it.
    pub fn push_at(
        &mut self,
        depth: usize,
        op: Op,
        operands: &[ValueId],
        regions: &[RegionId],
    ) -> Result<Values> {
        if self.module.nodes.len() >= self.limits.ops {
            let limit = self.limits.ops;
            return Err(Error::over_limit(format!("the program is over the limit of {limit} ops")));
        }
        if depth >= self.open.len() {
            return Err(no_open_region());
        }
        let types = self.infer(&op, operands, regions)?;
        self.tables.make_room(&mut self.open[depth].1, 1)?;
        let id = NodeId::new(self.module.nodes.len());
        let results = self.add_values(types, Some(id))?;
        let inputs = Inputs::new(operands, regions);
        let node = Node { op, inputs, results, location: self.location };
        append(&mut self.module.nodes, node, &mut self.module.reservation)?;
        self.open[depth].1.push(id);
        Ok(results)
    }

    /// Adds a node with no region and one result.
    pub fn apply(&mut self, op: impl Into<Op>, operands: &[ValueId]) -> Result<ValueId> {
        self.push_single(op.into(), operands)
    }

    fn push_single(&mut self, op: Op, operands: &[ValueId]) -> Result<ValueId> {
        let name = op.name();
        match self.push(op, operands, &[])? {
            results if results.len() == 1 => Ok(results.at(0)),
            results => Err(Error::invalid(format!("{name} has {} results", results.len()))),
        }
    }

    /// Adds a constant.
    pub fn constant(&mut self, literal: Literal) -> Result<ValueId> {
        self.apply(Op::Constant(Box::new(literal)), &[])
    }

    /// Adds a constant with a copy of `elements`.
    pub fn constant_of<T: Element>(&mut self, shape: &[usize], elements: &[T]) -> Result<ValueId> {
        self.constant(Literal::from_slice(shape, elements, &self.store)?)
    }

    /// A function that may be called before it is defined.
    pub fn declare_function(&mut self, name: &str) -> Result<FunctionId> {
        let Module { functions, reservation, .. } = &mut self.module;
        append(functions, Function { name: name.into(), body: None }, reservation)
            .map(FunctionId::new)
    }

    /// Gives a declared function its body.
    pub fn define_function(&mut self, id: FunctionId, body: RegionId) -> Result<()> {
        let function = &mut self.module.functions[id.index()];
        match function.body.replace(body) {
            None => Ok(()),
            Some(_) => Err(Error::invalid(format!("@{} is defined twice", function.name))),
        }
    }

    /// Finishes a module whose entry function is `body`, with ports named by position.
    pub fn finish_main(mut self, body: RegionId) -> Result<Module> {
        let main = self.declare_function("main")?;
        self.define_function(main, body)?;
        let ports = |prefix: &str, count: usize| {
            let port = |i| Port { name: format!("{prefix}{i}").into(), position: Some(i) };
            (0..count as u32).map(port).collect()
        };
        let body = self.module.region(body);
        let (arguments, results) = (body.parameters.len(), body.results.len());
        self.finish(main, ports("arg", arguments), ports("result", results))
    }

    /// Finishes the module, and checks how its parts fit together.
    pub fn finish(
        mut self,
        entry: FunctionId,
        arguments: Vec<Port>,
        results: Vec<Port>,
    ) -> Result<Module> {
        require!(self.open.is_empty(), "a region is still open");
        let mut module = Module { entry: Some(entry), arguments, results, ..self.module };
        module.arguments.shrink_to_fit();
        module.results.shrink_to_fit();
        module.functions.shrink_to_fit();
        module.regions.shrink_to_fit();
        module.nodes.shrink_to_fit();
        module.values.shrink_to_fit();
        module.types.shrink_to_fit();
        module.origins.shrink_to_fit();
        drop((self.types, self.origins));
        module.reservation.resize(module.measure())?;
        self.tables.set(module.verifying_bytes())?;
        module.verify_structure(self.limits.nesting)?;
        Ok(module)
    }

    fn add_values(
        &mut self,
        types: impl IntoIterator<Item = TensorType>,
        producer: Option<NodeId>,
    ) -> Result<Values> {
        let Module { values, types: known, reservation, .. } = &mut self.module;
        let start = values.len();
        for ty in types {
            ty.check(&self.limits)?;
            let ty = TypeId::new(self.types.intern(known, ty, reservation, &mut self.tables)?);
            append(values, ValueData { ty, producer }, reservation)?;
        }
        Ok(Values::new(start, values.len() - start))
    }
}

fn no_open_region() -> Error {
    Error::invalid("no region is open")
}
