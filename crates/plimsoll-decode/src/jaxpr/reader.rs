//! Definitions, jaxprs and equations.

use hashbrown::HashMap;
use plimsoll_tensor::{Allowance, Error, Limits, Result};
use smol_str::SmolStr;

use super::PARTITIONABLE;
use super::clues::Clues;
use super::roles::holds_jaxprs;
use super::syntax::{Binder, Equation, Jaxpr, Tree};
use crate::diagnostics::Problems;
use crate::scanner::Scanner;
use crate::{Context, Parameter, Parameters, RegionIndex};

/// The longest name of a definition.
pub(super) const NAME_BYTES: usize = 256;

pub(super) struct Reader<'r, 's> {
    pub(super) scanner: &'r mut Scanner<'s>,
    pub(super) limits: &'r Limits,
    pub(super) problems: &'r mut Problems,
    pub(super) clues: Clues,
    jaxprs: Vec<Jaxpr>,
    constants: Vec<Binder>,
    depth: usize,
}

pub(super) fn read(
    context: &Context<'_>,
    scanner: &mut Scanner<'_>,
    problems: &mut Problems,
) -> Result<Tree> {
    let mut reader = Reader {
        scanner,
        limits: context.limits,
        problems,
        clues: Clues::default(),
        jaxprs: Vec::new(),
        constants: Vec::new(),
        depth: 0,
    };
    let entry = reader.program()?;
    if !reader.scanner.is_at_end() {
        return Err(reader.scanner.expected("nothing after the jaxpr's closing `}`"));
    }
    let Reader { mut jaxprs, constants, clues, .. } = reader;

    let equations = jaxprs.iter_mut().flat_map(|jaxpr| &mut jaxpr.equations);
    for equation in equations.filter(|equation| takes_key(&equation.primitive)) {
        equation.parameters.push(PARTITIONABLE, clues.is_partitionable());
    }
    Ok(Tree { jaxprs, constants, entry, is_x64: clues.is_x64 })
}

fn takes_key(primitive: &str) -> bool {
    primitive.starts_with("random_") || primitive == "raw_bits"
}

impl Reader<'_, '_> {
    /// Any number of `let name = { … } in`, and then the jaxpr that uses them.
    pub(super) fn program(&mut self) -> Result<RegionIndex> {
        let first = self.jaxprs.len();
        // Two definitions can come to share a name, and then it stands for neither.
        let mut definitions = HashMap::<SmolStr, Option<RegionIndex>>::new();
        while let Some(name) = self.definition_name() {
            // The walk keeps a set of these names too.
            self.charge(Allowance::hashed::<(SmolStr, Option<RegionIndex>)>() + 2 * name.len())?;
            let index = self.jaxpr()?;
            self.scanner.expect("in")?;
            self.jaxprs[index.0].name = Some(name.clone());
            definitions.entry(name).and_modify(|found| *found = None).or_insert(Some(index));
        }
        let entry = self.jaxpr()?;
        if definitions.is_empty() {
            return Ok(entry);
        }
        for equation in self.jaxprs[first..].iter_mut().flat_map(|jaxpr| &mut jaxpr.equations) {
            for (_, value) in equation.parameters.iter_mut().filter(|(key, _)| holds_jaxprs(key)) {
                let values = match value {
                    Parameter::List(items) => &mut items[..],
                    single => std::slice::from_mut(single),
                };
                for value in values {
                    let Parameter::Text(name) = value else { continue };
                    match definitions.get(&name.0) {
                        Some(Some(index)) => *value = Parameter::Region(*index),
                        Some(None) => {
                            let message = format!("several jaxprs are defined as `{name}`");
                            self.scanner.seek(equation.position);
                            return Err(self.scanner.invalid(message));
                        }
                        None => {}
                    }
                }
            }
        }
        Ok(entry)
    }

    pub(super) fn sees_program(&mut self) -> bool {
        self.scanner.peek();
        let start = self.scanner.position();
        self.definition_name();
        let is_next = self.scanner.eat("{") && self.scanner.sees("lambda");
        self.scanner.seek(start);
        is_next
    }

    /// Passes `let name =`. The name is a Python function's, and may have spaces or brackets.
    fn definition_name(&mut self) -> Option<SmolStr> {
        if !self.scanner.sees("let ") {
            return None;
        }
        let ahead = self.scanner.ahead(NAME_BYTES);
        let line = ahead[..ahead.len().min(NAME_BYTES)].split(|&byte| byte == b'\n').next()?;
        let len = memchr::memmem::find(line, b" = {")?;
        let name = String::from_utf8_lossy(line[3..len].trim_ascii()).into();
        self.scanner.advance(len + 2);
        Some(name)
    }

    /// `{ lambda constants; parameters. let equations in (outputs) }`.
    fn jaxpr(&mut self) -> Result<RegionIndex> {
        self.scanner.peek();
        let (position, index) = (self.scanner.position(), RegionIndex(self.jaxprs.len()));
        self.scanner.expect("{")?;
        self.scanner.expect("lambda")?;
        let (first, constants) = (self.constants.len(), self.binders(";")?);
        self.charge(size_of_val(&*constants))?;
        self.constants.extend(constants);
        let (constants, parameters) = (first..self.constants.len(), self.binders(".")?);
        self.scanner.expect("let")?;
        self.charge(size_of::<Jaxpr>())?;
        let (equations, outputs) = Default::default();
        self.jaxprs.push(Jaxpr { position, name: None, constants, parameters, equations, outputs });

        let mut equations = Vec::new();
        while !self.sees_outputs() {
            equations.push(self.nested(Self::equation)?);
            self.scanner.eat(";");
        }
        self.scanner.expect("in")?;
        self.scanner.expect("(")?;
        let mut outputs = Vec::new();
        while !self.scanner.eat(")") {
            outputs.push(self.atom()?);
            if !self.scanner.eat(",") && !self.scanner.sees(")") {
                return Err(self.scanner.expected("`,` or `)`"));
            }
        }
        self.scanner.expect("}")?;
        let jaxpr = &mut self.jaxprs[index.0];
        (jaxpr.equations, jaxpr.outputs) = (equations.into(), outputs.into());
        Ok(index)
    }

    /// `binders = primitive[parameters] operands`, or without results only the right-hand side.
    fn equation(&mut self) -> Result<Equation> {
        self.scanner.peek();
        let start = self.scanner.position();
        let binders = if self.sees_binder() { self.binders("=")? } else { Box::default() };
        if !self.scanner.peek().is_ascii_alphabetic() {
            return Err(self.scanner.expected("an equation, or `in` and the outputs"));
        }
        let position = self.scanner.position();
        let is_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        let primitive = self.scanner.copy_while(is_name)?;
        if binders.is_empty() && self.scanner.sees("=") {
            return Err(self
                .scanner
                .invalid("a result has no type: print the jaxpr with its shapes"));
        }
        let parameters = match self.scanner.peek_raw() {
            b'[' => self.parameters()?,
            _ => Parameters::default(),
        };
        let mut operands = Vec::new();
        while self.sees_operand(start) {
            operands.push(self.atom()?);
        }
        self.charge(size_of::<Equation>())?;
        if takes_key(&primitive) {
            self.charge(parameters.iter().len().max(2) * size_of::<(SmolStr, Parameter)>())?;
        }
        let equation =
            Equation { position, binders, primitive, parameters, operands: operands.into() };
        if equation.primitive == "platform_index" {
            self.problems.note_platforms();
        }
        self.clues.note_call(&equation, &self.jaxprs);
        Ok(equation)
    }

    /// Runs `parse` one level deeper. All recursion goes through here.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // The branches of a `cond` take two levels, and a parameter of the innermost a few more.
        let limit = self.limits.nesting;
        if self.depth >= limit.saturating_mul(2).saturating_add(8) {
            let message = format!("the text nests deeper than the limit of {limit}");
            return Err(self.scanner.locate(Error::over_limit(message)));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Reserves memory for a part of the tree. It is doubled, since the part goes in a vector that
    /// may be half empty.
    pub(super) fn charge(&mut self, bytes: usize) -> Result<()> {
        self.scanner.poll()?;
        self.scanner.keep(2 * bytes)
    }
}
