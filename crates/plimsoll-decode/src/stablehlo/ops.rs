//! Regions and their ops: what the generic and the pretty forms share.

use plimsoll_ir::compatible;
use plimsoll_tensor::{Error, Result, TensorType};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::types::Types;
use super::{PART_BYTES, Parser};
use crate::excerpt::Excerpt;
use crate::mlir::Type;
use crate::scanner::is_word;
use crate::{Format, LocationIndex, Node, Parameters, Region, RegionIndex, Value, require};

/// A parameter of a function or a block.
pub(super) struct Argument {
    pub(super) name: SmolStr,
    pub(super) ty: Type,
    pub(super) attributes: Parameters,
    pub(super) location: Option<LocationIndex>,
}

/// What is left of a region once it has been visited.
pub(super) struct Body {
    pub(super) index: RegionIndex,
    pub(super) arguments: Vec<Argument>,
    pub(super) results: Vec<TensorType>,
}

/// The op that is being read.
#[derive(Default)]
pub(super) struct ParsedOp {
    pub(super) name: SmolStr,
    /// Each name on the left, and how many results it stands for.
    pub(super) bindings: SmallVec<[(SmolStr, usize); 1]>,
    pub(super) operands: Vec<Value>,
    pub(super) parameters: Parameters,
    pub(super) regions: SmallVec<[RegionIndex; 2]>,
    /// The operands' types, where the text repeats them.
    pub(super) operand_types: Option<Types>,
    pub(super) result_types: Types,
    pub(super) location: Option<LocationIndex>,
}

impl ParsedOp {
    pub(super) fn result_count(&self) -> usize {
        self.bindings.iter().fold(0, |total, (_, count)| total.saturating_add(*count))
    }

    pub(super) fn is_terminator(&self) -> bool {
        self.name == "return" || self.name.ends_with(".return")
    }

    fn check_operand_types(&self) -> Result<()> {
        let Some(types) = &self.operand_types else { return Ok(()) };
        let (mut position, mut mismatch) = (0, None);
        for ty in types {
            ty.for_each_tensor(&mut |declared| {
                let operand = self.operands.get(position).filter(|v| !compatible(&v.ty, declared));
                if let Some(Value { name, ty, .. }) = operand {
                    mismatch.get_or_insert_with(|| format!("%{name} is {ty}, not {declared}"));
                }
                position += 1;
            });
        }
        let count = self.operands.len();
        require!(position == count, "it has {count} operands, but {position} types for them");
        mismatch.map_or(Ok(()), |message| Err(Error::invalid(message)))
    }

    /// Narrows the operands of a `get_tuple_element` to the tensors of that element.
    fn select_tuple_element(&mut self) -> Result<()> {
        let index: usize = self.parameters.required("index")?;
        let Some([ty]) = self.operand_types.as_deref() else { return Err(Type::not_a_tuple()) };
        ty.select_element(index, &mut self.operands)
    }
}

impl Parser<'_, '_> {
    /// `{ … }`. A pretty form has read the arguments already, and the generic form has a label.
    pub(super) fn region(&mut self, mut arguments: Vec<Argument>) -> Result<Body> {
        self.scanner.expect("{")?;
        if self.scanner.eat("^") {
            self.scanner.word("a block's label")?;
            if self.scanner.eat("(") {
                arguments = self.list(")", Self::argument)?;
            }
            self.scanner.expect(":")?;
        }
        let mark = self.symbols.mark();
        let index = self.enter_region(&arguments).map_err(|error| self.scanner.locate(error))?;
        let results = self.nested(|parser| {
            loop {
                let mark = parser.scanner.held();
                if let Some(results) = parser.op()? {
                    return Ok(results);
                }
                parser.scanner.release(mark);
            }
        })?;
        self.visitor.exit_region(&results).map_err(|error| self.scanner.locate(error))?;
        self.symbols.unwind(mark);
        self.scanner.expect("}")?;
        Ok(Body { index, arguments, results: results.into_iter().map(|value| value.ty).collect() })
    }

    pub(super) fn enter_region(&mut self, arguments: &[Argument]) -> Result<RegionIndex> {
        let (mark, index) = (self.symbols.mark(), RegionIndex(self.region_count));
        self.region_count += 1;
        for Argument { name, ty, .. } in arguments {
            self.symbols.define(name, std::slice::from_ref(ty))?;
        }
        let parameters = self.symbols.values_since(mark);
        self.visitor.enter_region(&Region { index, parameters, constants: &[] })?;
        Ok(index)
    }

    /// `%name: type {attributes} loc(…)`.
    pub(super) fn argument(&mut self) -> Result<Argument> {
        let name = self.value_name()?;
        self.scanner.expect(":")?;
        let (ty, mut attributes) = (self.ty()?, Parameters::default());
        self.optional_dictionary(&mut attributes)?;
        Ok(Argument { name, ty, attributes, location: self.trailing_location()? })
    }

    pub(super) fn value_name(&mut self) -> Result<SmolStr> {
        self.scanner.expect("%")?;
        self.scanner.hold(PART_BYTES)?;
        match self.scanner.copy_while(|byte| is_word(byte) || byte == b'-')? {
            name if name.is_empty() => Err(self.scanner.expected("a value's name")),
            name => Ok(name),
        }
    }

    /// Adds the tensors of `%name` or `%name#1` to `operands`.
    pub(super) fn operand(&mut self, operands: &mut Vec<Value>) -> Result<()> {
        self.scanner.peek();
        let start = self.scanner.pin();
        let name = self.value_name()?;
        let number = if self.scanner.eat("#") { self.scanner.count()? } else { 0 };
        self.scanner.unpin(start);
        let values = self.symbols.get(&name, number).map_err(|error| {
            self.scanner.seek(start);
            self.scanner.locate(error)
        })?;
        // Each is copied, with its shape.
        let tensors = values.len();
        let dimensions: usize = values.iter().map(|value| value.ty.rank()).sum();
        self.scanner
            .hold(tensors.saturating_sub(1) * PART_BYTES + dimensions * size_of::<usize>())?;
        operands.extend_from_slice(values);
        if tensors > 1 { self.count_copies(tensors) } else { Ok(()) }
    }

    /// Reads and visits one op. A terminator is not visited, and gives the region's results.
    fn op(&mut self) -> Result<Option<Vec<Value>>> {
        let mut op = ParsedOp::default();
        while self.scanner.sees("%") {
            let name = self.value_name()?;
            op.bindings.push((name, if self.scanner.eat(":") { self.scanner.count()? } else { 1 }));
            if !self.scanner.eat(",") {
                self.scanner.expect("=")?;
                break;
            }
        }
        let excerpt = self.scanner.excerpt();
        if self.scanner.sees("\"") {
            op.name = self.string()?;
            self.generic_op(&mut op)?;
        } else {
            op.name = self.scanner.word("an op, or the region's `return`")?;
            self.pretty_op(&mut op, &excerpt)?;
        }
        op.location = self.trailing_location()?;
        if !op.is_terminator() {
            return self.visit(&mut op, &excerpt).map(|()| None);
        }
        if let Err(error) = op.check_operand_types() {
            self.problems.note(error.at(&op.name), &excerpt, op.location)?;
        }
        Ok(Some(op.operands))
    }

    fn generic_op(&mut self, op: &mut ParsedOp) -> Result<()> {
        self.scanner.expect("(")?;
        self.separated(")", |parser| parser.operand(&mut op.operands))?;
        self.properties(&mut op.parameters)?;
        if self.scanner.eat("(") {
            self.separated(")", |parser| {
                parser.region(Vec::new()).map(|body| op.regions.push(body.index))
            })?;
        }
        self.optional_dictionary(&mut op.parameters)?;
        self.scanner.expect(":")?;
        let (operands, Some(results)) = self.signature()? else {
            return Err(self.scanner.expected("`->` and the results' types"));
        };
        (op.operand_types, op.result_types) = (Some(operands), results);
        Ok(())
    }

    /// Defines the results of `op`, and shows it to the visitor.
    pub(super) fn visit(&mut self, op: &mut ParsedOp, excerpt: &Excerpt) -> Result<()> {
        let visited = self.try_visit(op, excerpt.line);
        visited.or_else(|error| self.problems.note_node(error.at(&op.name), excerpt, op.location))
    }

    fn try_visit(&mut self, op: &mut ParsedOp, line: u32) -> Result<()> {
        self.context.watch.check()?;
        if op.bindings.is_empty() {
            op.bindings.push((SmolStr::default(), op.result_types.len()));
        }
        let (named, typed) = (op.result_count(), op.result_types.len());
        require!(named == typed, "it has {typed} results, but {named} are named");
        let (mark, mut types) = (self.symbols.mark(), &op.result_types[..]);
        for (name, count) in &op.bindings {
            self.symbols.define(name, types.split_off(..*count).unwrap_or_default())?;
        }
        op.check_operand_types()?;
        if op.name.ends_with(".get_tuple_element") {
            op.select_tuple_element()?;
        }
        self.visitor.node(&Node {
            format: Format::StableHlo,
            op: &op.name,
            operands: &op.operands,
            results: self.symbols.values_since(mark),
            parameters: &op.parameters,
            regions: &op.regions,
            line,
            location: op.location,
            place: line,
        })
    }
}
