//! Shows the tree to a visitor. A shared definition is visited once, before its first use.

use hashbrown::{HashMap, HashSet};
use plimsoll_ir::Port;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Error, ErrorKind, Result, TensorType, Watch};
use smol_str::{SmolStr, format_smolstr};

use super::names::{Ambiguity, Names, VARIABLE_BYTES, Variable};
use super::roles::{Role, callee};
use super::shapes::could_be_operand;
use super::syntax::{Atom, Binder, Equation, Scalar, Tree};
use crate::diagnostics::Problems;
use crate::locations::Locations;
use crate::number::{Number, encode_complex};
use crate::scanner::{Position, Scanner};
use crate::{
    Context, Format, Node, Parameter, Parameters, Program, Region, RegionIndex, Value, ValueIndex,
    Visitor,
};

/// What is held for each operand and result of the equation that is being shown. The visitor may
/// write a `scan` out as a loop, with several lists of them.
const OPERAND_BYTES: usize = 512;

struct Walker<'w, 's> {
    tree: &'w Tree,
    scanner: &'w mut Scanner<'s>,
    problems: &'w mut Problems,
    visitor: &'w mut dyn Visitor,
    watch: &'w Watch,
    nesting: usize,
    /// The captured constants, whose indices come before those of all other values.
    constants: Vec<Value>,
    value_count: usize,
    /// For each jaxpr, the constants that it or one nested in it captures.
    captures: Vec<Option<Box<[usize]>>>,
    /// How many more of those may be listed. Each caller repeats those of its callees, which could
    /// be quadratic in the text, so they are held to about one for each of its bytes.
    capture_budget: usize,
    /// For each jaxpr that has been visited, the ambiguity of each output.
    ambiguities: Vec<Option<Box<[Option<Ambiguity>]>>>,
    definitions: HashSet<SmolStr>,
}

pub(super) fn walk(
    context: &Context<'_>,
    tree: &Tree,
    scanner: &mut Scanner<'_>,
    problems: &mut Problems,
    visitor: &mut dyn Visitor,
) -> Result<()> {
    // Each jaxpr has a place in two tables, and each port of the program a name.
    let entry = &tree.jaxprs[tree.entry.0];
    let ports = tree.constants.len() + entry.parameters.len() + entry.outputs.len();
    let outputs: usize = tree.jaxprs.iter().map(|jaxpr| jaxpr.outputs.len()).sum();
    let ambiguities = outputs * size_of::<Option<Ambiguity>>();
    scanner.keep(
        tree.jaxprs.len() * 2 * size_of::<Box<[u8]>>() + ports * OPERAND_BYTES + ambiguities,
    )?;
    let mut walker = Walker {
        tree,
        capture_budget: 4096 + scanner.position().offset,
        scanner,
        problems,
        visitor,
        watch: context.watch,
        nesting: context.limits.nesting,
        constants: Vec::new(),
        value_count: 0,
        captures: vec![None; tree.jaxprs.len()],
        ambiguities: vec![None; tree.jaxprs.len()],
        definitions: HashSet::new(),
    };
    walker.constants = walker.define(&tree.constants);
    walker.captures[tree.entry.0] = Some((0..tree.constants.len()).collect());
    walker.jaxpr(tree.entry, None, &[], 0)?;
    walker.finish()
}

impl Walker<'_, '_> {
    fn finish(&mut self) -> Result<()> {
        let entry = self.tree.entry;
        if let Some(ambiguity) = self.ambiguities[entry.0].iter().flatten().find_map(Clone::clone) {
            self.refuse(&ambiguity)?;
        }
        if !self.problems.is_empty() {
            return Ok(());
        }
        let ports = |prefix: &'static str, count: usize, is_placed: bool| {
            let position = move |index| is_placed.then_some(index as u32);
            (0..count).map(move |i| Port::new(format!("{prefix}{i}"), position(i)))
        };
        let jaxpr = &self.tree.jaxprs[entry.0];
        let constants = ports("const", self.constants.len(), false);
        let finished = self.visitor.finish(&Program {
            name: "",
            entry,
            arguments: &Vec::from_iter(ports("arg", jaxpr.parameters.len(), true).chain(constants)),
            results: &Vec::from_iter(ports("result", jaxpr.outputs.len(), true)),
            convention: &Default::default(),
            locations: &Locations::default(),
        });
        finished.map_err(|error| error.at(self.scanner.name()))
    }

    fn refuse(&mut self, ambiguity: &Ambiguity) -> Result<()> {
        self.note(ambiguity.error(), ambiguity.position)
    }

    /// Visits a jaxpr whose caller binds `results`, unless it has been visited. If the caller does
    /// nothing but call it, `call` has the value that each parameter is given, where that is known.
    fn jaxpr(
        &mut self,
        index: RegionIndex,
        call: Option<&[Option<ValueIndex>]>,
        results: &[Binder],
        depth: usize,
    ) -> Result<()> {
        if self.ambiguities[index.0].is_some() {
            return Ok(());
        }
        let jaxpr = &self.tree.jaxprs[index.0];
        self.check_depth(depth, jaxpr.position)?;
        self.find_captures(index, depth)?;
        let mark = self.scanner.held();
        let captured = self.captures[index.0].as_deref().map_or(0, <[_]>::len);
        let values = captured + jaxpr.parameters.len() + jaxpr.outputs.len();
        self.hold(values * (OPERAND_BYTES + VARIABLE_BYTES), jaxpr.position)?;
        let captures = self.captures[index.0].iter().flatten();
        let constants: Vec<_> = captures.map(|&number| self.constants[number].clone()).collect();
        let parameters = self.define(&jaxpr.parameters);
        let region = Region { index, parameters: &parameters, constants: &constants };
        self.visitor.enter_region(&region).map_err(|error| self.locate(error, jaxpr.position))?;

        let (is_called, arguments) = (call.is_some(), call.unwrap_or_default());
        let mut names = Names::new(results);
        let own = self.constants[jaxpr.constants.clone()].iter().cloned();
        own.for_each(|value| names.define_parameter(value));
        // Parameters of one name that are given the same value are as good as one: the last.
        let key = |i: usize| Some((&jaxpr.parameters.get(i)?.name, (*arguments.get(i)?)?));
        let last: HashMap<_, _> = (0..arguments.len()).filter_map(|i| Some((key(i)?, i))).collect();
        for (i, value) in parameters.into_iter().enumerate() {
            if key(i).is_none_or(|key| last[&key] == i) {
                names.define_parameter(value);
            }
        }
        for equation in &jaxpr.equations {
            let shapes: usize = equation.binders.iter().map(|it| size_of_val(it.ty.shape())).sum();
            self.hold(equation.binders.len() * VARIABLE_BYTES + shapes, equation.position)?;
            let (defined, values) =
                (self.scanner.held(), equation.operands.len() + equation.binders.len());
            self.hold(
                values * OPERAND_BYTES + equation.parameters.copying_bytes(),
                equation.position,
            )?;
            for region in equation.regions() {
                let arguments = self.arguments(equation, region, &names);
                self.jaxpr(region, arguments.as_deref(), &equation.binders, depth + 1)?;
            }
            self.equation(equation, &mut names)?;
            self.scanner.release(defined);
        }

        let (mut outputs, mut ambiguities) = (Vec::new(), Vec::new());
        for (position, atom) in jaxpr.outputs.iter().enumerate() {
            let binder = results.get(position);
            let role = Role::Other(binder.map(|binder| binder.ty.dtype()));
            let admits =
                |ty: &TensorType| !is_called || binder.is_none_or(|binder| binder.ty == *ty);
            let Variable { value, ambiguity } =
                self.atom(atom, &role, &admits, &names, jaxpr.position)?;
            outputs.push(value);
            ambiguities.push(ambiguity);
        }
        self.ambiguities[index.0] = Some(ambiguities.into());
        let mut exited = self.visitor.exit_region(&outputs);
        if let Some(mut name) = jaxpr.name.clone() {
            while !self.definitions.insert(name.clone()) {
                name = format_smolstr!("{name}_{}", index.0);
            }
            exited = exited.and_then(|()| self.visitor.function(&name, index));
        }
        exited.map_err(|error| self.locate(error, jaxpr.position))?;
        drop((names, last, constants, outputs));
        self.scanner.release(mark);
        Ok(())
    }

    /// As [`Scanner::hold`], with a refusal placed at `position`.
    fn hold(&mut self, bytes: usize, position: Position) -> Result<()> {
        self.scanner.seek(position);
        self.scanner.hold(bytes)
    }

    /// The values that `equation` hands to `region`, if it does nothing but call it.
    fn arguments(
        &self,
        equation: &Equation,
        region: RegionIndex,
        names: &Names<'_>,
    ) -> Option<Vec<Option<ValueIndex>>> {
        // A shared definition is given other values by its other callers.
        let is_shared = self.tree.jaxprs[region.0].name.is_some();
        let value = |atom: &Atom| match atom {
            Atom::Variable(name) if !is_shared => Some(names.unique(name)?.value.index),
            _ => None,
        };
        let is_call = callee(&equation.primitive, &equation.parameters) == Some(region);
        is_call.then(|| equation.operands.iter().map(value).collect())
    }

    fn equation(&mut self, equation: &Equation, names: &mut Names<'_>) -> Result<()> {
        let known = |position: usize| match equation.operands.get(position)? {
            Atom::Variable(name) => names.ty(name),
            Atom::Literal(_, ty) => ty.as_ref(),
        };
        let (mut operands, mut ambiguity) = (Vec::with_capacity(equation.operands.len()), None);
        for (position, atom) in equation.operands.iter().enumerate() {
            let role = match known(position) {
                Some(_) => Role::Other(None),
                None => self.tree.role(equation, position, known),
            };
            let admits =
                |ty: &TensorType| role.admits(ty) && could_be_operand(equation, position, ty);
            let operand = self.atom(atom, &role, &admits, names, equation.position)?;
            ambiguity = ambiguity.or(operand.ambiguity);
            operands.push(operand.value);
        }
        let has_effect = equation.parameters.get("has_side_effect") == Some(&Parameter::Bool(true))
            || matches!(&*equation.primitive, "debug_callback" | "debug_print" | "io_callback");
        if let Some(ambiguity) = ambiguity.as_ref().filter(|_| has_effect) {
            self.refuse(ambiguity)?;
        }
        let results = self.define(&equation.binders);
        let Equation { primitive, parameters, position, .. } = equation;
        match (self.show(primitive, &operands, &results, parameters, *position), &ambiguity) {
            (Ok(()), _) => {}
            // JAX's own equations are well typed, so the wrong variable was chosen.
            (Err(error), Some(ambiguity)) if error.kind() == ErrorKind::Invalid => {
                self.refuse(ambiguity)?;
            }
            (Err(error), _) => self.note_node(error, *position)?,
        }

        // A call passes on the ambiguity of each output to its own result. A loop or a branch mixes
        // them, so any ambiguity in it reaches all its results.
        let ambiguities_of =
            |region: RegionIndex| self.ambiguities[region.0].as_deref().unwrap_or_default();
        let called = callee(&equation.primitive, &equation.parameters).map(ambiguities_of);
        if called.is_none() {
            let mut nested = equation.regions().into_iter().flat_map(ambiguities_of);
            ambiguity = ambiguity.or_else(|| nested.find_map(Clone::clone));
        }
        for (position, value) in results.into_iter().enumerate() {
            let own = called.and_then(|ambiguities| ambiguities.get(position)?.clone());
            names.define_result(Variable { value, ambiguity: ambiguity.clone().or(own) });
        }
        Ok(())
    }

    /// The value of a variable or of a literal, which becomes a node with an index of its own.
    fn atom(
        &mut self,
        atom: &Atom,
        role: &Role<'_>,
        admits: &dyn Fn(&TensorType) -> bool,
        names: &Names<'_>,
        position: Position,
    ) -> Result<Variable> {
        let (scalar, ty) = match atom {
            Atom::Literal(scalar, ty) => (*scalar, ty.clone()),
            Atom::Variable(name) => {
                let found =
                    names.unique(name).cloned().or_else(|| names.resolve(name, position, admits));
                match (found, Scalar::parse(name)) {
                    (Some(variable), _) => return Ok(variable),
                    (None, Some(scalar)) => (scalar, None),
                    (None, None) => {
                        let error = Error::invalid(format!("`{name}` is not defined here"));
                        return Err(self.locate(error, position));
                    }
                }
            }
        };
        let ty = ty.unwrap_or_else(|| {
            let expected = role.dtype().filter(|_| !matches!(scalar, Scalar::Bool(_)));
            TensorType::scalar(expected.unwrap_or_else(|| self.tree.default_dtype(scalar)))
        });
        let value = self.fresh(&Binder { name: SmolStr::default(), ty, key: None });
        match literal(scalar, &value.ty) {
            Ok(literal) => {
                let given = Parameters::from([("value", Parameter::Constant(Box::new(literal)))]);
                let shown =
                    self.show("constant", &[], std::slice::from_ref(&value), &given, position);
                shown.or_else(|error| self.note_node(error, position))?;
            }
            Err(error) => self.note(error, position)?,
        }
        Ok(Variable { value, ambiguity: None })
    }

    /// Shows the visitor one node.
    fn show(
        &mut self,
        op: &str,
        operands: &[Value],
        results: &[Value],
        parameters: &Parameters,
        position: Position,
    ) -> Result<()> {
        let (format, line) = (Format::Jaxpr, position.line);
        let node = Node {
            format,
            op,
            operands,
            results,
            parameters,
            regions: &[],
            line,
            location: None,
            place: line,
        };
        self.watch.check()?;
        self.visitor.node(&node).map_err(|error| error.at(op))
    }

    fn note_node(&mut self, error: Error, position: Position) -> Result<()> {
        self.scanner.seek(position);
        self.problems.note_node(error, &self.scanner.excerpt(), None)
    }

    /// Works out the constants that a jaxpr must be handed: its own, and those of its callees.
    fn find_captures(&mut self, index: RegionIndex, depth: usize) -> Result<()> {
        let jaxpr = &self.tree.jaxprs[index.0];
        if self.captures[index.0].is_some() || self.constants.is_empty() {
            return Ok(());
        }
        self.check_depth(depth, jaxpr.position)?;
        self.scanner.keep(2 * jaxpr.constants.len() * size_of::<usize>())?;
        let regions = jaxpr.equations.iter().flat_map(Equation::regions);
        let mut regions: Vec<_> = regions.map(RegionIndex::get).collect();
        regions.sort_unstable();
        regions.dedup();
        let mut numbers: Vec<_> = jaxpr.constants.clone().collect();
        for region in regions.into_iter().map(RegionIndex) {
            self.find_captures(region, depth + 1)?;
            let nested = self.captures[region.0].as_deref().unwrap_or_default();
            self.scanner.keep(2 * size_of_val(nested))?;
            numbers.extend(nested);
            self.capture_budget =
                self.capture_budget.checked_sub(nested.len()).ok_or_else(|| {
                    let message = "captured constants are passed through too many calls";
                    Error::over_limit(message).at(self.scanner.name())
                })?;
        }
        numbers.sort_unstable();
        numbers.dedup();
        self.captures[index.0] = Some(numbers.into());
        Ok(())
    }

    /// A definition that calls itself ends here too.
    fn check_depth(&mut self, depth: usize, position: Position) -> Result<()> {
        if depth < self.nesting {
            return Ok(());
        }
        let message = format!("jaxprs nest deeper than the limit of {}", self.nesting);
        Err(self.locate(Error::over_limit(message), position))
    }

    fn define(&mut self, binders: &[Binder]) -> Vec<Value> {
        binders.iter().map(|binder| self.fresh(binder)).collect()
    }

    fn fresh(&mut self, Binder { name, ty, key }: &Binder) -> Value {
        self.value_count += 1;
        let index = ValueIndex(self.value_count - 1);
        Value { index, name: name.clone(), ty: ty.clone(), key: *key }
    }

    fn note(&mut self, error: Error, position: Position) -> Result<()> {
        self.scanner.seek(position);
        self.problems.note(error, &self.scanner.excerpt(), None)
    }

    fn locate(&mut self, error: Error, position: Position) -> Error {
        self.scanner.seek(position);
        self.scanner.locate(error)
    }
}

fn literal(scalar: Scalar, ty: &TensorType) -> Result<Literal> {
    let dtype = ty.dtype();
    let element = match scalar {
        Scalar::Bool(value) => Number::Integer(value.into()).encode(dtype),
        Scalar::Real(number) => number.encode(dtype),
        Scalar::Complex(real, imaginary) => encode_complex(real.into(), imaginary.into(), dtype),
    };
    Literal::splat(ty.clone(), &element?.to_le_bytes()[..dtype.width()])
}
