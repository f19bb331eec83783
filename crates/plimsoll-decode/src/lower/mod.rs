//! Lowering: the visitor that builds the IR.
//!
//! Most nodes become one op. The rest, such as `scan` or `random_bits`, are written out in several,
//! with the helpers in `emit` and the notation in `formula`. The builder infers each result's type,
//! and that is then checked against the type that the text declares.

mod attributes;
mod callbacks;
mod derived;
mod emit;
mod formula;
mod jaxpr;
mod platforms;
mod special;
mod stablehlo;
mod widening;

use hashbrown::HashMap;
use plimsoll_ir::op::{BinaryOp, CustomCall, Elementwise, Literal, UnaryOp};
use plimsoll_ir::{
    Builder, FunctionId, Location, Module, NodeId, Op, Port, RegionId, ValueId, compatible,
};
use plimsoll_tensor::{Allowance, Blob, Error, ErrorKind, Owner, Result, TensorType};
use smallvec::SmallVec;
use smol_str::SmolStr;

use self::platforms::{PlatformNotes, Refused};
use crate::number::Number;
use crate::scanner::string_bytes;
use crate::{
    Context, Format, LocationIndex, Node, Parameter, Program, Region, RegionIndex, Value,
    ValueIndex, Visitor, require,
};

/// A node's operands or results in the IR.
type Ids = SmallVec<[ValueId; 4]>;

pub(crate) struct Lowering {
    builder: Builder,
    /// What each of the text's values became.
    values: Vec<Option<ValueId>>,
    /// What each of the text's regions became, once it has ended.
    regions: Vec<Option<Lowered>>,
    open: Vec<OpenRegion>,
    functions: HashMap<SmolStr, FunctionId>,
    /// The constants that wait for each resource.
    resources: HashMap<SmolStr, Vec<ValueId>>,
    /// The location of each node of the IR.
    locations: Vec<Option<LocationIndex>>,
    entry: Option<(FunctionId, Vec<Port>, Vec<Port>)>,
    platform_notes: PlatformNotes,
    /// How many callbacks into Python there have been.
    callbacks: usize,
    /// The name of the node that is being lowered.
    op: SmolStr,
    /// For all of these but the builder, which counts itself.
    tables: Allowance,
}

/// How lowering ended, when the text itself was in order.
pub(crate) enum Outcome {
    Module(Box<Module>),
    /// A CPU would run the unsupported nodes on these lines, which are in order.
    Unsupported {
        lines: Vec<usize>,
    },
}

struct OpenRegion {
    index: RegionIndex,
    /// The captured constants, each with what it stood for outside this region.
    constants: Vec<(ValueIndex, Option<ValueId>)>,
}

struct Lowered {
    id: RegionId,
    /// The captured constants, which are its last parameters.
    constants: Box<[ValueIndex]>,
    function: Option<FunctionId>,
}

impl Lowering {
    pub(crate) fn new(context: &Context<'_>) -> Result<Self> {
        let mut builder = Builder::new(context.store, context.limits)?;
        builder.omit_op_names();
        Ok(Self {
            builder,
            values: Vec::new(),
            regions: Vec::new(),
            open: Vec::new(),
            functions: HashMap::new(),
            resources: HashMap::new(),
            locations: Vec::new(),
            entry: None,
            platform_notes: PlatformNotes::default(),
            callbacks: 0,
            op: SmolStr::default(),
            tables: Allowance::new(context.store.ledger(), Owner::Programs),
        })
    }

    pub(crate) fn into_module(self, context: &Context<'_>) -> Result<Outcome> {
        let unfinished = || Error::invalid("the program has no entry point");
        let (entry, arguments, results) = self.entry.ok_or_else(unfinished)?;
        context.watch.check()?;
        let module = self.builder.finish(entry, arguments, results)?;
        if self.platform_notes.unsupported.is_empty() {
            return Ok(Outcome::Module(Box::new(module)));
        }
        platforms::keep_viable(&module, &self.platform_notes, context)
    }

    /// Returns what the value stood for before.
    fn bind(&mut self, index: ValueIndex, id: Option<ValueId>) -> Result<Option<ValueId>> {
        self.tables.lengthen(&mut self.values, index.0 + 1, None)?;
        Ok(std::mem::replace(&mut self.values[index.0], id))
    }

    fn lookup(&self, index: ValueIndex) -> Result<ValueId> {
        let id = self.values.get(index.0).copied().flatten();
        id.ok_or_else(|| Error::invalid("it uses a value that could not be decoded"))
    }

    /// The values, each of which must have been defined. After an error, one that was not gets a
    /// placeholder, so that the visit can go on to list what is unsupported.
    fn lookup_all(&mut self, values: &[Value]) -> Result<Ids> {
        let mut ids = Ids::new();
        for value in values {
            ids.push(match self.values.get(value.index.0) {
                Some(&Some(id)) => id,
                _ => self.placeholder([value.ty.clone()].into())?[0],
            });
        }
        Ok(ids)
    }

    /// Values of these types, in the place of some that could not be decoded.
    fn placeholder(&mut self, results: Box<[TensorType]>) -> Result<Ids> {
        let (target, config) = ("undecoded".into(), Box::default());
        let call = CustomCall { target, config, results, has_side_effect: true };
        self.push(Op::CustomCall(Box::new(call)), &[], &[])
    }

    /// Gives an unsupported node a placeholder, in case it is only another platform's.
    #[cold]
    fn note_unsupported(&mut self, node: &Node<'_>, error: &Error) -> Result<()> {
        let results = self.placeholder(result_types(node))?;
        for (&id, value) in results.iter().zip(node.results) {
            self.bind(value.index, Some(id))?;
        }
        let reason = error.clone().at(node.op);
        self.tables.charge(Allowance::hashed::<(NodeId, Refused)>() + reason.to_string().len())?;
        let refused = Refused { place: node.place, reason };
        self.platform_notes.unsupported.extend(self.newest_node().map(|id| (id, refused)));
        Ok(())
    }

    /// A barrier with nothing to hold back, such as one of tokens alone, is left out.
    fn barrier(&mut self, operands: &[ValueId]) -> Result<Ids> {
        if operands.is_empty() { Ok(Ids::new()) } else { self.push(Op::Barrier, operands, &[]) }
    }

    fn newest_node(&self) -> Option<NodeId> {
        self.builder.module().nodes().next_back().map(|(id, _)| id)
    }

    fn lowered(&mut self, region: RegionIndex) -> Result<&mut Lowered> {
        let lowered = self.regions.get_mut(region.0).and_then(Option::as_mut);
        lowered.ok_or_else(|| Error::invalid("it uses a region that could not be decoded"))
    }

    /// The function called `name`, which may be defined later.
    fn function_named(&mut self, name: &str) -> Result<FunctionId> {
        if let Some(&id) = self.functions.get(name) {
            return Ok(id);
        }
        let entry = Allowance::hashed::<(SmolStr, FunctionId)>();
        self.tables.charge(entry + string_bytes(name.len()))?;
        let id = self.builder.declare_function(name)?;
        self.functions.insert(name.into(), id);
        Ok(id)
    }

    /// The function whose body is `region`. If there is none yet, it is called `name`.
    fn function_of(&mut self, region: RegionIndex, name: &str) -> Result<FunctionId> {
        if let Some(id) = self.lowered(region)?.function {
            return Ok(id);
        }
        let function = self.builder.declare_function(name)?;
        self.define(function, region).map(|()| function)
    }

    fn define(&mut self, function: FunctionId, body: RegionIndex) -> Result<()> {
        let lowered = self.lowered(body)?;
        lowered.function = Some(function);
        let body = lowered.id;
        self.builder.define_function(function, body)
    }

    fn constant(&mut self, node: &Node<'_>) -> Result<ValueId> {
        match node.parameters.get("value") {
            Some(Parameter::Constant(literal)) => {
                let bytes = literal.blob().map_or(&[][..], |blob| blob);
                let packed = Literal::packed(literal.ty(), bytes, self.builder.store())?;
                let (stored, unpacking) = packed.unwrap_or_else(|| (**literal).clone()).unpacking();
                let stored = self.apply(Op::Constant(Box::new(stored)), &[])?;
                unpacking.into_iter().try_fold(stored, |x, op| self.apply(op, &[x]))
            }
            Some(Parameter::Resource(name, ty)) => {
                // The data follows the module, so zeros hold its place until then.
                let value = self.builder.constant(Number::Integer(0).splat((**ty).clone())?)?;
                let entry = Allowance::hashed::<(SmolStr, Vec<ValueId>)>();
                self.tables.charge(entry + string_bytes(name.len()) + 4 * size_of::<ValueId>())?;
                self.resources.entry(name.0.clone()).or_default().push(value);
                Ok(value)
            }
            _ => Err(Error::invalid("its `value` must be a dense tensor")),
        }
    }
}

impl Visitor for Lowering {
    fn enter_region(&mut self, region: &Region<'_>) -> Result<()> {
        let values = || region.parameters.iter().chain(region.constants);
        let ids = self.builder.begin_region(values().map(Value::ty))?;
        let mut constants: Vec<_> = values()
            .zip(ids.iter())
            .map(|(value, id)| Ok((value.index, self.bind(value.index, Some(id))?)))
            .collect::<Result<_>>()?;
        constants.drain(..region.parameters.len());
        constants.shrink_to_fit();
        self.tables.charge(size_of_val(&*constants))?;
        self.tables.make_room(&mut self.open, 1)?;
        self.open.push(OpenRegion { index: region.index, constants });
        Ok(())
    }

    fn node(&mut self, node: &Node<'_>) -> Result<()> {
        self.builder.set_location(Location { line: node.line, origin: None });
        self.op = node.op.into();
        let operands = self.lookup_all(node.operands)?;
        let results = match node.format {
            Format::StableHlo => self.stablehlo_op(node, &operands),
            Format::Jaxpr => self.primitive(node, &operands),
        };
        if let Err(error) = &results
            && error.kind() == ErrorKind::Unsupported
        {
            self.note_unsupported(node, error)?;
        }
        if node.op.ends_with("custom_call") && stablehlo::is_for_cpu_only(node) {
            self.tables.charge(Allowance::hashed::<NodeId>())?;
            self.platform_notes.cpu_only.extend(self.newest_node());
        }
        let nodes = self.builder.module().nodes().len();
        self.tables.lengthen(&mut self.locations, nodes, node.location)?;
        let results = results?;

        let (made, declared) = (results.len(), node.results.len());
        require!(made == declared, "it has {made} results, not {declared}");
        for (&id, value) in results.iter().zip(node.results) {
            let (made, declared) = (self.builder.ty(id), &value.ty);
            require!(compatible(made, declared), "its result is {made}, not {declared}");
            self.bind(value.index, Some(id))?;
        }
        Ok(())
    }

    fn exit_region(&mut self, results: &[Value]) -> Result<()> {
        let results = self.lookup_all(results)?;
        let id = self.builder.end_region(&results)?;
        let OpenRegion { index, constants } =
            self.open.pop().expect("the builder had a region open");
        for &(constant, outside) in &constants {
            self.bind(constant, outside)?;
        }
        if self.regions.len() <= index.0 {
            let more = index.0 + 1 - self.regions.len();
            self.tables.make_room(&mut self.regions, more)?;
            self.regions.resize_with(index.0 + 1, || None);
        }
        let constants = constants.into_iter().map(|(constant, _)| constant).collect();
        self.regions[index.0] = Some(Lowered { id, constants, function: None });
        Ok(())
    }

    fn function(&mut self, name: &str, body: RegionIndex) -> Result<()> {
        let function = self.function_named(name)?;
        self.define(function, body)
    }

    fn resource(&mut self, name: &str, data: &Blob) -> Result<()> {
        let Some(waiting) = self.resources.get_mut(name) else { return Ok(()) };
        require!(!waiting.is_empty(), "the resource is given twice");
        for value in std::mem::take(waiting) {
            let literal = Literal::dense(self.builder.ty(value).clone(), data.clone())?;
            self.builder.replace_constant(value, literal)?;
        }
        Ok(())
    }

    fn finish(&mut self, program: &Program<'_>) -> Result<()> {
        let waiting = self.resources.iter().filter(|(_, constants)| !constants.is_empty());
        if let Some(name) = waiting.map(|(name, _)| name).min() {
            return Err(Error::invalid(format!("the data of dense_resource<{name}> is missing")));
        }
        let ports = program.arguments.iter().chain(program.results);
        let ports: usize = ports.map(|port| size_of::<Port>() + 2 * port.name.len()).sum();
        self.tables.charge(ports + self.locations.len() * size_of::<NodeId>())?;
        let nodes: Vec<_> =
            self.builder.module().nodes().map(|(id, _)| id).take(self.locations.len()).collect();
        for (node, location) in nodes.into_iter().zip(std::mem::take(&mut self.locations)) {
            if let Some(line) = location.and_then(|location| program.origin(location)) {
                let origin = self.builder.origin(line)?;
                self.builder.set_origin(node, origin);
            }
        }
        self.builder.set_name(program.name);
        let entry = self.function_of(program.entry, "main")?;
        self.entry = Some((entry, program.arguments.to_vec(), program.results.to_vec()));
        Ok(())
    }
}

/// The elementwise op that StableHLO or CHLO calls `name`.
fn elementwise_named(name: &str) -> Option<Elementwise> {
    let binary = BinaryOp::ALL.iter().find(|op| op.name() == name).map(|&op| op.into());
    binary.or_else(|| UnaryOp::ALL.iter().find(|op| op.name() == name).map(|&op| op.into()))
}

fn exactly<const N: usize>(operands: &[ValueId]) -> Result<[ValueId; N]> {
    let wrong = |_| crate::invalid(format_args!("it takes {N} operands, not {}", operands.len()));
    operands.try_into().map_err(wrong)
}

/// The declared type of a node's result.
#[inline(never)]
fn result_type<'a>(node: &Node<'a>, position: usize) -> Result<&'a TensorType> {
    let result = node.results.get(position);
    result.map(Value::ty).ok_or_else(|| Error::invalid("it declares too few results"))
}

fn result_types(node: &Node<'_>) -> Box<[TensorType]> {
    node.results.iter().map(|value| value.ty.clone()).collect()
}

#[inline(never)]
fn one(value: ValueId) -> Ids {
    Ids::from_slice(&[value])
}

const COLLECTIVE: &str = "collectives over devices are not supported, since a program runs on one";
const MESH: &str = "a mesh of several devices is not supported";
const HOST_TRANSFER: &str = "transfers to and from the host are not supported: use a callback";
