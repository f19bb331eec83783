//! The visitor that turns a program into the graph of its fingerprint.

use std::mem;

use hashbrown::HashMap;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Allowance, Blob, Ledger, Result};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::graph::{Graph, VertexId};
use super::{Fingerprint, Message, hash_bytes, hash_literal};
use crate::scanner::string_bytes;
use crate::{KeyKind, Node, Parameter, Parameters, Program, Region, RegionIndex, Value, Visitor};

pub(crate) struct Recorder {
    graph: Graph,
    /// Where each value came from, by its index.
    values: Vec<Definition>,
    /// The vertex of each region that has ended, by its index.
    regions: Vec<VertexId>,
    open: Vec<OpenRegion>,
    functions: HashMap<SmolStr, VertexId>,
    resources: HashMap<SmolStr, VertexId>,
    /// An alias can put one large constant in any number of ops, and it is hashed once.
    constants: HashMap<Literal, u64>,
    entry: VertexId,
    /// The content and the edges of the vertex that is being made.
    message: Message,
    edges: Vec<VertexId>,
}

#[derive(Clone, Copy, Default)]
struct Definition {
    vertex: VertexId,
    /// Which of that vertex's results it is.
    position: u32,
    /// How many regions enclose it, or 0 for a jaxpr's captured constant, which belongs to none.
    depth: u32,
}

struct OpenRegion {
    index: RegionIndex,
    /// The hash of its parameters' types.
    signature: u64,
    /// The nodes that count even if no result depends on them, in order.
    effects: Vec<VertexId>,
}

impl Recorder {
    pub(crate) fn new(ledger: &Ledger) -> Result<Self> {
        Ok(Self {
            graph: Graph::new(ledger)?,
            values: Vec::new(),
            regions: Vec::new(),
            open: Vec::new(),
            functions: HashMap::new(),
            resources: HashMap::new(),
            constants: HashMap::new(),
            entry: VertexId::UNDEFINED,
            message: Message::default(),
            edges: Vec::new(),
        })
    }

    pub(crate) fn into_fingerprint(self) -> Result<Fingerprint> {
        self.graph.hash(self.entry).map(Fingerprint)
    }

    fn finish_vertex(&mut self) -> Result<VertexId> {
        let vertex = self.graph.add(self.message.take_hash(), &self.edges);
        self.edges.clear();
        // The parser has counted these for as long as it holds the op, and no longer.
        self.edges.shrink_to(64);
        self.message.0.shrink_to(1024);
        vertex
    }

    fn define(&mut self, values: &[Value], vertex: VertexId, depth: usize) -> Result<()> {
        for (value, position) in values.iter().zip(0..) {
            let definition = Definition { vertex, position, depth: depth as u32 };
            self.graph.set(&mut self.values, value.index().get(), definition)?;
        }
        Ok(())
    }

    fn definition(&self, value: &Value) -> Definition {
        self.values.get(value.index().get()).copied().unwrap_or_default()
    }

    fn add_types(&mut self, values: &[Value]) {
        self.message.count(values.len());
        for value in values {
            self.message.ty(value.ty()).count(match value.key() {
                None => 0,
                Some(KeyKind::Threefry) => 1,
                Some(KeyKind::Rbg) => 2,
                Some(KeyKind::UnsafeRbg) => 3,
            });
        }
    }

    fn add_uses(&mut self, values: &[Value]) {
        self.message.count(values.len());
        for value in values {
            let Definition { vertex, position, depth } = self.definition(value);
            // The first parameter of a loop's body and that of the function around it may look
            // alike. How many regions out a value is defined tells them apart: a de Bruijn index.
            let distance = if depth == 0 { 0 } else { self.open.len().abs_diff(depth as usize) };
            self.message.number(position.into()).count(distance);
            self.edges.push(vertex);
        }
    }

    fn add_region(&mut self, region: RegionIndex) {
        self.edges.push(self.regions.get(region.get()).copied().unwrap_or_default());
    }

    fn add_attributes(&mut self, attributes: &Parameters) -> Result<()> {
        let mut counted: SmallVec<[_; 8]> =
            attributes.iter().filter(|&(name, value)| counts(name, value)).collect();
        counted.sort_by_key(|&(name, _)| name);
        self.message.count(counted.len());
        for (name, value) in counted {
            self.message.text(name);
            self.add_attribute(value, names_functions(name))?;
        }
        Ok(())
    }

    fn add_attribute(&mut self, value: &Parameter, names_functions: bool) -> Result<()> {
        let message = &mut self.message;
        match value {
            Parameter::None | Parameter::Opaque => _ = message.text("none"),
            Parameter::Bool(value) => _ = message.text("bool").number((*value).into()),
            Parameter::Integer(value) => {
                message.text("integer").number(*value as u64).number((*value >> 64) as u64);
            }
            Parameter::Float(value) => _ = message.text("float").number(value.to_bits()),
            Parameter::Text(name) if names_functions => {
                message.text("function");
                self.edges.push(symbol(&mut self.functions, name, &mut self.graph)?);
            }
            Parameter::Text(text) => _ = message.text("text").text(text),
            Parameter::List(items) => {
                message.text("list").count(items.len());
                items.iter().try_for_each(|item| self.add_attribute(item, names_functions))?;
            }
            Parameter::Record(fields) => {
                message.text("record");
                self.add_attributes(fields)?;
            }
            Parameter::Constant(literal) => {
                let hash = || hash_literal(literal);
                if literal.blob().is_some() {
                    let entry = Allowance::hashed::<(Literal, u64)>();
                    self.graph.allowance.charge(entry + 2 * size_of_val(literal.ty().shape()))?;
                }
                message.text("tensor").number(match literal.blob() {
                    Some(_) => *self.constants.entry((**literal).clone()).or_insert_with(hash),
                    None => hash(),
                });
            }
            Parameter::Resource(name, ty) => {
                message.text("resource").ty(ty);
                self.edges.push(symbol(&mut self.resources, name, &mut self.graph)?);
            }
            Parameter::Region(region) => {
                message.text("region");
                self.add_region(*region);
            }
        }
        Ok(())
    }
}

impl Visitor for Recorder {
    fn enter_region(&mut self, region: &Region<'_>) -> Result<()> {
        // The outermost jaxpr lists every captured constant, and those inside it repeat some.
        if self.open.is_empty() && !region.constants.is_empty() {
            self.message.text("constants");
            self.add_types(region.constants);
            let constants = self.finish_vertex()?;
            self.define(region.constants, constants, 0)?;
        }
        self.message.text("parameters");
        self.add_types(region.parameters);
        let signature = self.message.take_hash();
        self.graph.allowance.make_room(&mut self.open, 1)?;
        self.open.push(OpenRegion { index: region.index, signature, effects: Vec::new() });
        let parameters = self.graph.add(signature, &[])?;
        self.define(region.parameters, parameters, self.open.len())
    }

    fn node(&mut self, node: &Node<'_>) -> Result<()> {
        // Inside a function, MLIR prints `func.call` as `call`.
        self.message.text("node").text(node.op.strip_prefix("func.").unwrap_or(node.op));
        self.add_uses(node.operands);
        self.add_types(node.results);
        self.add_attributes(node.parameters)?;
        node.regions.iter().for_each(|&region| self.add_region(region));
        let vertex = self.finish_vertex()?;
        let has_effect = node.parameters.get("has_side_effect") == Some(&Parameter::Bool(true));
        if let Some(region) = self.open.last_mut()
            && (has_effect || node.results.is_empty())
        {
            self.graph.allowance.make_room(&mut region.effects, 1)?;
            region.effects.push(vertex);
        }
        self.define(node.results, vertex, self.open.len())
    }

    fn exit_region(&mut self, results: &[Value]) -> Result<()> {
        let Some(region) = self.open.last_mut() else { return Ok(()) };
        let (index, effects) = (region.index, mem::take(&mut region.effects));
        self.message.text("region").number(region.signature);
        self.add_uses(results);
        self.graph.allowance.charge(2 * size_of_val(&*effects))?;
        self.edges.extend(effects);
        self.open.pop();
        let vertex = self.finish_vertex()?;
        self.graph.set(&mut self.regions, index.get(), vertex)
    }

    fn function(&mut self, name: &str, body: RegionIndex) -> Result<()> {
        let function = symbol(&mut self.functions, name, &mut self.graph)?;
        self.graph.define(function, self.regions.get(body.get()).copied().unwrap_or_default());
        Ok(())
    }

    fn resource(&mut self, name: &str, data: &Blob) -> Result<()> {
        if let Some(&resource) = self.resources.get(name) {
            let data = self.graph.add(hash_bytes(data), &[])?;
            self.graph.define(resource, data);
        }
        Ok(())
    }

    fn finish(&mut self, program: &Program<'_>) -> Result<()> {
        self.entry = self.regions.get(program.entry.get()).copied().unwrap_or_default();
        Ok(())
    }
}

/// The vertex that stands for a function or a resource, which may be defined later.
fn symbol(
    table: &mut HashMap<SmolStr, VertexId>,
    name: &str,
    graph: &mut Graph,
) -> Result<VertexId> {
    if let Some(&vertex) = table.get(name) {
        return Ok(vertex);
    }
    graph
        .allowance
        .charge(Allowance::hashed::<(SmolStr, VertexId)>() + string_bytes(name.len()))?;
    let vertex = graph.declare()?;
    table.insert(name.into(), vertex);
    Ok(vertex)
}

/// Whether an attribute's strings are symbols. A function counts by its body, not by its name.
fn names_functions(attribute: &str) -> bool {
    matches!(attribute, "callee" | "called_computations" | "decomposition" | "to_apply")
}

/// Whether an attribute can bear on a result. One that is not known here is taken to.
fn counts(name: &str, value: &Parameter) -> bool {
    let is_absent = match value {
        Parameter::None | Parameter::Opaque => true,
        Parameter::List(items) => items.is_empty(),
        _ => false,
    };
    // The names of Python functions, messages, and the raw text of an attribute that is also parsed.
    let is_remark =
        matches!(name, "name" | "fwd" | "bwd" | "jvp" | "error_message" | "backend_config_text")
            || name.ends_with("_thunk")
            || name.ends_with("_fun");
    let is_placement = name.contains("sharding") || name == "mhlo.frontend_attributes";
    !(is_absent || is_remark || is_placement)
}
