//! Shows the tree to a visitor. A shared definition is visited once, before its first use.

use hashbrown::HashSet;
use plimsoll_ir::Port;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Error, Result, TensorType};
use smol_str::{SmolStr, format_smolstr};

use super::names::{Names, Variable};
use super::roles::{Role, callee};
use super::syntax::{Atom, Binder, Equation, Scalar, Tree, UNNAMED};
use crate::diagnostics::Problems;
use crate::format::with_remedy;
use crate::number::{Number, encode_complex};
use crate::source::{Position, Source};
use crate::stablehlo::Locations;
use crate::{
    Decoder, Format, Node, Parameter, Parameters, Program, Region, RegionIndex, Value, ValueIndex,
    Visitor,
};

struct Walker<'w, 's> {
    tree: &'w Tree,
    source: &'w mut Source<'s>,
    problems: &'w mut Problems,
    visitor: &'w mut dyn Visitor,
    nesting: usize,
    /// The captured constants, whose indices come before those of all other values.
    constants: Vec<Value>,
    value_count: usize,
    /// For each jaxpr, the constants that it or one nested in it captures.
    captures: Vec<Option<Box<[usize]>>>,
    /// How many more of those may be listed, since each caller repeats those of its callees.
    capture_budget: usize,
    /// For each jaxpr that has been visited, the doubt of each output.
    doubts: Vec<Option<Box<[Option<Position>]>>>,
    definitions: HashSet<SmolStr>,
}

pub(super) fn walk(
    decoder: &Decoder,
    tree: &Tree,
    source: &mut Source<'_>,
    problems: &mut Problems,
    visitor: &mut dyn Visitor,
) -> Result<()> {
    let mut walker = Walker {
        tree,
        capture_budget: 4096 + source.position().offset,
        source,
        problems,
        visitor,
        nesting: decoder.limits.nesting,
        constants: Vec::new(),
        value_count: 0,
        captures: vec![None; tree.jaxprs.len()],
        doubts: vec![None; tree.jaxprs.len()],
        definitions: HashSet::new(),
    };
    walker.constants = walker.define(&tree.constants);
    walker.captures[tree.entry.0] = Some((0..tree.constants.len()).collect());
    walker.jaxpr(tree.entry, &[], 0)?;
    walker.finish()
}

impl Walker<'_, '_> {
    fn finish(&mut self) -> Result<()> {
        let entry = self.tree.entry;
        if let Some(&position) = self.doubts[entry.0].iter().flatten().flatten().next() {
            let cause =
                "JAX printed several values as `_`, so the text does not say which is meant";
            let error = Error::invalid(with_remedy(cause));
            self.note(error, position)?;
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
            locations: &Locations::default(),
        });
        finished.map_err(|error| error.at(self.source.name()))
    }

    /// Visits a jaxpr whose caller binds `results`, unless it has been visited.
    fn jaxpr(&mut self, index: RegionIndex, results: &[Binder], depth: usize) -> Result<()> {
        if self.doubts[index.0].is_some() {
            return Ok(());
        }
        let jaxpr = &self.tree.jaxprs[index.0];
        self.check_depth(depth, jaxpr.position)?;
        self.find_captures(index, depth)?;
        let captures = self.captures[index.0].iter().flatten();
        let constants: Vec<_> = captures.map(|&number| self.constants[number].clone()).collect();
        let parameters = self.define(&jaxpr.parameters);
        let region = Region { index, parameters: &parameters, constants: &constants };
        self.visitor.enter_region(&region).map_err(|error| self.locate(error, jaxpr.position))?;

        let mut names = Names::new(results);
        let own = self.constants[jaxpr.constants.clone()].iter().cloned();
        own.chain(parameters).for_each(|value| names.define_parameter(value));
        for equation in &jaxpr.equations {
            for region in equation.regions() {
                self.jaxpr(region, &equation.binders, depth + 1)?;
            }
            self.equation(equation, &mut names)?;
        }

        let (mut outputs, mut doubts) = (Vec::new(), Vec::new());
        for (position, atom) in jaxpr.outputs.iter().enumerate() {
            let role = match (results.get(position), atom) {
                (Some(binder), Atom::Variable(name)) if name == UNNAMED => {
                    Role::Argument(&binder.ty)
                }
                (binder, _) => Role::Other(binder.map(|binder| binder.ty.dtype())),
            };
            let Variable { value, doubt } = self.atom(atom, &role, &names, jaxpr.position)?;
            outputs.push(value);
            doubts.push(doubt);
        }
        self.doubts[index.0] = Some(doubts.into());
        let mut exited = self.visitor.exit_region(&outputs);
        if let Some(mut name) = jaxpr.name.clone() {
            while !self.definitions.insert(name.clone()) {
                name = format_smolstr!("{name}_{}", index.0);
            }
            exited = exited.and_then(|()| self.visitor.function(&name, index));
        }
        exited.map_err(|error| self.locate(error, jaxpr.position))
    }

    fn equation(&mut self, equation: &Equation, names: &mut Names<'_>) -> Result<()> {
        let known = |position: usize| match equation.operands.get(position)? {
            Atom::Variable(name) => names.get(name).map(|variable| &variable.value.ty),
            Atom::Literal(_, ty) => ty.as_ref(),
        };
        let (mut operands, mut doubt) = (Vec::with_capacity(equation.operands.len()), None);
        for (position, atom) in equation.operands.iter().enumerate() {
            let role = match known(position) {
                Some(_) => Role::Other(None),
                None => self.tree.role(equation, position, known),
            };
            let operand = self.atom(atom, &role, names, equation.position)?;
            doubt = doubt.or(operand.doubt);
            operands.push(operand.value);
        }
        let results = self.define(&equation.binders);
        self.node(
            &equation.primitive,
            &operands,
            &results,
            &equation.parameters,
            equation.position,
        )?;

        let doubts_of = |region: RegionIndex| self.doubts[region.0].as_deref().unwrap_or_default();
        let called = callee(&equation.primitive, &equation.parameters).map(doubts_of);
        if called.is_none() {
            let mut nested = equation.regions().into_iter().flat_map(doubts_of);
            doubt = doubt.or_else(|| nested.find_map(|doubt| *doubt));
        }
        for (position, value) in results.into_iter().enumerate() {
            let own = called.and_then(|doubts| *doubts.get(position)?);
            names.define(Variable { value, doubt: doubt.or(own) });
        }
        Ok(())
    }

    /// The value of a variable or of a literal, which becomes a node with an index of its own.
    fn atom(
        &mut self,
        atom: &Atom,
        role: &Role<'_>,
        names: &Names<'_>,
        position: Position,
    ) -> Result<Variable> {
        let (scalar, ty) = match atom {
            Atom::Literal(scalar, ty) => (*scalar, ty.clone()),
            Atom::Variable(name) => {
                let found = match name == UNNAMED {
                    true => names.unnamed(position, |ty| role.admits(ty)),
                    false => names.get(name).cloned(),
                };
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
                self.node("constant", &[], std::slice::from_ref(&value), &given, position)?;
            }
            Err(error) => self.note(error, position)?,
        }
        Ok(Variable { value, doubt: None })
    }

    fn node(
        &mut self,
        op: &str,
        operands: &[Value],
        results: &[Value],
        parameters: &Parameters,
        position: Position,
    ) -> Result<()> {
        let (format, line) = (Format::Jaxpr, position.line);
        let node =
            Node { format, op, operands, results, parameters, regions: &[], line, location: None };
        self.visitor.node(&node).or_else(|error| self.note(error.at(op), position))
    }

    fn find_captures(&mut self, index: RegionIndex, depth: usize) -> Result<()> {
        let jaxpr = &self.tree.jaxprs[index.0];
        if self.captures[index.0].is_some() || self.constants.is_empty() {
            return Ok(());
        }
        self.check_depth(depth, jaxpr.position)?;
        let mut regions: Vec<_> = jaxpr.equations.iter().flat_map(Equation::regions).collect();
        regions.sort_unstable();
        regions.dedup();
        let mut numbers: Vec<_> = jaxpr.constants.clone().collect();
        for region in regions {
            self.find_captures(region, depth + 1)?;
            let nested = self.captures[region.0].as_deref().unwrap_or_default();
            numbers.extend(nested);
            self.capture_budget =
                self.capture_budget.checked_sub(nested.len()).ok_or_else(|| {
                    let message = "captured constants are passed through too many calls";
                    Error::over_limit(message).at(self.source.name())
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
        self.source.seek(position);
        self.problems.note(error, &self.source.place(), None)
    }

    fn locate(&mut self, error: Error, position: Position) -> Error {
        self.source.seek(position);
        self.source.locate(error)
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
