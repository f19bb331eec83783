//! Regions and their ops.

use plimsoll_tensor::{Error, Result, TensorType};
use smallvec::SmallVec;

use super::Parser;
use super::attributes::Attribute;
use super::cursor::{Cursor, damaged, lookup};
use super::names::{Meaning, Role};
use super::values::Typed;
use super::vhlo;
use crate::mlir::Type;
use crate::{Format, LocationIndex, Node, Parameter, Parameters, Region, RegionIndex, Value};

// The bits of the byte that says which parts an op has.
const HAS_ATTRIBUTES: u8 = 0x01;
const HAS_RESULTS: u8 = 0x02;
const HAS_OPERANDS: u8 = 0x04;
const HAS_SUCCESSORS: u8 = 0x08;
const HAS_REGIONS: u8 = 0x10;
const HAS_USE_LIST_ORDERS: u8 = 0x20;
const HAS_PROPERTIES: u8 = 0x40;

/// An op as far as its regions, which follow it. All that it refers to is still an index.
pub(super) struct Header<'p> {
    pub(super) meaning: Meaning,
    pub(super) place: Place,
    attributes: Option<usize>,
    pub(super) properties: Option<Cursor<'p>>,
    result_types: Cursor<'p>,
    operands: Cursor<'p>,
    pub(super) region_count: usize,
    pub(super) is_isolated: bool,
}

/// What a message says of where an op is.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// Its place among all the ops of the file, from 1.
    pub(super) number: u32,
    pub(super) location: Option<LocationIndex>,
}

/// The start of a block.
#[derive(Default)]
pub(super) struct Block {
    pub(super) op_count: usize,
    pub(super) types: Vec<Typed>,
    pub(super) locations: Vec<Option<LocationIndex>>,
}

/// What is left of a region once it has been visited.
pub(super) struct Body {
    pub(super) index: RegionIndex,
    pub(super) block: Block,
    pub(super) results: Vec<TensorType>,
}

impl<'p> Parser<'p> {
    pub(super) fn header(&mut self, ops: &mut Cursor<'p>) -> Result<Header<'p>> {
        self.context.watch.check()?;
        self.op_count = self.op_count.saturating_add(1);
        self.place = Place { number: self.op_count, location: None };
        let meaning = lookup(&self.meanings, ops.count()?, "op name")?.clone();
        let mask = ops.byte()?;
        self.place.location = Some(self.location(ops.count()?)?);

        let has = |part: u8| mask & part != 0;
        let attributes = has(HAS_ATTRIBUTES).then(|| ops.count()).transpose()?;
        let properties = has(HAS_PROPERTIES).then(|| self.artifact.properties(ops.count()?));
        let properties = properties.transpose()?;
        let mut list = |part| if has(part) { ops.list(1) } else { Ok(Cursor::default()) };
        let (result_types, operands) = (list(HAS_RESULTS)?, list(HAS_OPERANDS)?);
        if has(HAS_SUCCESSORS) {
            return Err(several_blocks());
        }
        if has(HAS_USE_LIST_ORDERS) && self.artifact.version.has_use_list_orders() {
            skip_use_list_orders(ops, result_types.counts().count())?;
        }
        let (region_count, is_isolated) =
            if has(HAS_REGIONS) { ops.flagged()? } else { (0, false) };
        Ok(Header {
            meaning,
            place: self.place,
            attributes,
            properties,
            result_types,
            operands,
            region_count,
            is_isolated,
        })
    }

    /// Has `read` read the regions that follow `op`.
    pub(super) fn in_regions<T>(
        &mut self,
        op: &Header<'p>,
        ops: &mut Cursor<'p>,
        read: impl FnOnce(&mut Self, &mut Cursor<'p>) -> Result<T>,
    ) -> Result<T> {
        let is_section = op.is_isolated && self.artifact.version.has_nested_sections();
        let outcome = self.nested(|parser| match is_section && op.region_count > 0 {
            true => read(parser, &mut ops.section()?),
            false => read(parser, ops),
        })?;
        self.place = op.place;
        Ok(outcome)
    }

    /// Reads as far as the ops of a region's one block, and gives how many values it defines.
    pub(super) fn region_start(&mut self, ops: &mut Cursor<'p>) -> Result<(usize, Block)> {
        match ops.count()? {
            0 => Err(damaged("a region is empty")),
            1 => Ok((ops.count()?, self.block(ops)?)),
            _ => Err(several_blocks()),
        }
    }

    pub(super) fn block(&mut self, ops: &mut Cursor<'p>) -> Result<Block> {
        let ((op_count, has_arguments), version) = (ops.flagged()?, self.artifact.version);
        let mut block = Block { op_count, ..Block::default() };
        if !has_arguments {
            return Ok(block);
        }
        for _ in 0..ops.count()? {
            let (ty, has_location) = if version.has_optional_locations() {
                ops.flagged()?
            } else {
                (ops.count()?, true)
            };
            block.types.push((ty, self.ty(ty)?));
            block.locations.push(has_location.then(|| self.location(ops.count()?)).transpose()?);
        }
        if version.has_use_list_orders() && ops.byte()? != 0 {
            skip_use_list_orders(ops, block.types.len())?;
        }
        Ok(block)
    }

    pub(super) fn region(&mut self, ops: &mut Cursor<'p>, is_isolated: bool) -> Result<Body> {
        let (value_count, block) = self.region_start(ops)?;
        let index = RegionIndex(self.region_count);
        self.region_count += 1;
        self.values.enter(value_count, is_isolated)?;
        let parameters = self.values.define(&block.types)?;
        self.visitor.enter_region(&Region { index, parameters, constants: &[] })?;
        for _ in 1..block.op_count {
            self.releasing(|parser| parser.op(ops))?;
        }
        let last = (block.op_count > 0).then(|| self.header(ops)).transpose()?;
        let last = last.filter(|op| op.meaning.role == Role::Return && op.region_count == 0);
        let last = last.ok_or_else(|| damaged("a region does not end with `return`"))?;
        let results = self.operands(&last)?;
        self.visitor.exit_region(&results)?;
        self.values.exit();
        Ok(Body { index, block, results: results.into_iter().map(|value| value.ty).collect() })
    }

    fn op(&mut self, ops: &mut Cursor<'p>) -> Result<()> {
        let op = self.header(ops)?;
        let regions: SmallVec<[_; 2]> = self.in_regions(&op, ops, |parser, ops| {
            let region = |_| {
                parser.hold_parts(1)?;
                parser.releasing(|parser| Ok(parser.region(ops, op.is_isolated)?.index))
            };
            (0..op.region_count).map(region).collect()
        })?;
        self.visit(&op, &regions)
    }

    /// Defines the results of `op`, and shows it to the visitor. It is out of line so that its
    /// variables are not on the stack at each level of nesting.
    #[inline(never)]
    fn visit(&mut self, op: &Header<'p>, regions: &[RegionIndex]) -> Result<()> {
        let (mut operands, types) = (self.operands(op)?, self.types(op.result_types)?);
        let name = &op.meaning.name;
        let parameters = match op.meaning.role {
            Role::Cast if types.len() == 1 => return self.values.alias(types[0].0, &operands),
            Role::Node => self.parameters(op),
            _ => Err(Error::unsupported("it is not supported")),
        };
        let parameters = parameters.and_then(|parameters| {
            if name == "stablehlo.get_tuple_element" {
                let number = op.operands.counts().next().ok_or_else(Type::not_a_tuple)?;
                let ty = self.ty(self.values.get(number?)?.1)?;
                ty.select_element(parameters.required("index")?, &mut operands)?;
            }
            Ok(parameters)
        });
        let results = self.values.define(&types)?;
        let parameters = match parameters {
            Ok(parameters) => parameters,
            Err(error) => return self.note(error.at(name)),
        };
        let visited = self.visitor.node(&Node {
            format: Format::StableHlo,
            op: name,
            operands: &operands,
            results,
            parameters: &parameters,
            regions,
            line: 0,
            location: op.place.location,
            place: op.place.number,
        });
        let Err(error) = visited else { return Ok(()) };
        self.problems.note_node(error.at(name), &self.excerpt(), op.place.location)
    }

    /// The tensors of all the operands, each of which is copied with its shape.
    fn operands(&mut self, op: &Header<'p>) -> Result<Vec<Value>> {
        let mut operands = Vec::new();
        for number in op.operands.counts() {
            let number = number?;
            let (tensors, _) = self.values.get(number)?;
            let dimensions: usize = tensors.iter().map(|value| value.ty.rank()).sum();
            self.hold_parts(tensors.len())?;
            self.hold(dimensions * size_of::<usize>())?;
            operands.extend_from_slice(self.values.get(number)?.0);
        }
        Ok(operands)
    }

    /// The name and the index of each attribute. Before version 5 they are all in one dictionary,
    /// and since then only those that the op does not declare.
    pub(super) fn named_attributes(&mut self, op: &Header<'p>) -> Result<Vec<(&'p [u8], usize)>> {
        let mut named = Vec::new();
        if let Some(mut values) = op.properties {
            for name in op.meaning.properties.split_ascii_whitespace() {
                self.hold_parts(1)?;
                named.push((name.as_bytes(), values.count()?));
            }
        }
        if let Some(index) = op.attributes {
            let Attribute::Dictionary(pairs) = self.artifact.attribute(index)? else {
                return Err(damaged(format_args!("attribute {index} is not a dictionary")));
            };
            for field in self.artifact.fields(pairs) {
                self.hold_parts(1)?;
                named.push(field?);
            }
        }
        Ok(named)
    }

    /// The attributes of a node, as the generic form of the text has them.
    fn parameters(&mut self, op: &Header<'p>) -> Result<Parameters> {
        let mut parameters = Parameters::default();
        for (name, index) in self.named_attributes(op)? {
            let value = match (name, self.artifact.attribute(index)?) {
                (b"value", Attribute::Tensor(tensor)) => {
                    Parameter::Constant(Box::new(self.literal(tensor)?))
                }
                _ => self.parameter(index)?,
            };
            // A user's custom call is handed its configuration as text.
            if name.ends_with(b"backend_config") && !vhlo::is_implied("", "backend_config", &value)
            {
                parameters.push("backend_config_text", Parameter::text(self.config_text(index)?));
            }
            parameters.push(self.text(name)?, value);
        }
        if let Some(op) = op.meaning.name.strip_prefix("stablehlo.") {
            vhlo::restore(op, &mut parameters);
        }
        Ok(parameters)
    }
}

fn several_blocks() -> Error {
    Error::unsupported("a region of several blocks is not supported")
}

/// Passes the order in which MLIR kept the uses of some among `values` values.
fn skip_use_list_orders(ops: &mut Cursor<'_>, values: usize) -> Result<()> {
    for _ in 0..if values > 1 { ops.count()? } else { 1 } {
        if values > 1 {
            ops.count()?;
        }
        (0..ops.flagged()?.0).try_for_each(|_| ops.varint().map(drop))?;
    }
    Ok(())
}
