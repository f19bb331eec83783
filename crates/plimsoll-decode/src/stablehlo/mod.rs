//! The parser of StableHLO text. It holds one op at a time, and the names that are in scope.

mod attributes;
mod dense;
mod functions;
mod locations;
mod ops;
mod ports;
mod pretty;
mod scope;
mod types;

use hashbrown::HashMap;
pub(crate) use locations::Locations;
use plimsoll_tensor::{Error, Result};
use smol_str::SmolStr;

use self::functions::Functions;
use self::scope::Scope;
use self::types::Type;
use crate::diagnostics::{Problems, printable};
use crate::source::Source;
use crate::{Decoder, Parameter, Parameters, Program, Visitor};

struct Parser<'p, 's> {
    decoder: &'p Decoder,
    source: &'p mut Source<'s>,
    visitor: &'p mut dyn Visitor,
    scope: Scope,
    locations: Locations,
    problems: Problems,
    functions: Functions,
    attribute_aliases: HashMap<SmolStr, Parameter>,
    type_aliases: HashMap<SmolStr, Type>,
    /// How many parts the uses of aliases and tuples have copied so far.
    copies: usize,
    module_name: SmolStr,
    region_count: usize,
    depth: usize,
}

pub(crate) fn parse(
    decoder: &Decoder,
    source: &mut Source<'_>,
    visitor: &mut dyn Visitor,
) -> Result<()> {
    let name = source.name();
    let mut parser = Parser {
        decoder,
        source,
        visitor,
        scope: Scope::default(),
        locations: Locations::default(),
        problems: Problems::default(),
        functions: Functions::default(),
        attribute_aliases: HashMap::new(),
        type_aliases: HashMap::new(),
        copies: 0,
        module_name: SmolStr::default(),
        region_count: 0,
        depth: 0,
    };
    let outcome = parser.file();
    if outcome.is_err() && !parser.problems.is_empty() {
        parser.salvage_locations();
    }
    parser.problems.verdict(name, &parser.locations, outcome)?;
    parser
        .finish()
        .map_err(|error| Error::new(error.kind(), printable(&error.to_string())).at(name))
}

impl Parser<'_, '_> {
    fn file(&mut self) -> Result<()> {
        while !self.source.is_at_end() {
            if self.source.eat("#") {
                self.attribute_alias()?;
            } else if self.source.eat("!") {
                let name = self.source.word("a type's alias")?;
                self.source.expect("=")?;
                let ty = self.ty()?;
                self.type_aliases.insert(name, ty);
            } else if self.source.eat("{-#") {
                self.resources()?;
            } else {
                self.declaration()?;
            }
        }
        Ok(())
    }

    fn attribute_alias(&mut self) -> Result<()> {
        let name = self.source.word("an alias")?;
        self.source.expect("=")?;
        if self.source.sees("loc") {
            return self.location_alias(name);
        }
        let value = self.attribute()?;
        self.attribute_aliases.insert(name, value);
        Ok(())
    }

    /// After an error, reads on for the locations that its message needs.
    fn salvage_locations(&mut self) {
        self.depth = 0;
        loop {
            if self.source.ahead(4).starts_with(b"#loc") {
                self.source.advance(1);
                let _ = self.attribute_alias();
            }
            if !self.source.skip_line() {
                return;
            }
        }
    }

    /// A module, a function or a mesh.
    fn declaration(&mut self) -> Result<()> {
        if self.source.eat("module") || self.source.eat("builtin.module") {
            if self.source.sees("@") {
                self.module_name = self.symbol()?;
            }
            if self.source.eat("attributes") {
                self.dictionary(&mut Parameters::default())?;
            }
            self.module_body()?;
        } else if self.source.eat("\"builtin.module\"") {
            let attributes = self.generic_declaration(Self::module_body)?.0;
            self.module_name = attributes.or_default::<&str>("sym_name").unwrap_or("").into();
        } else if self.source.eat("func.func") {
            self.function()?;
        } else if self.source.eat("\"func.func\"") {
            self.generic_function()?;
        } else if self.source.eat("sdy.mesh") || self.source.eat("\"sdy.mesh\"") {
            self.source.skip_line();
        } else {
            return Err(self.source.expected("a StableHLO `module` or `func.func`, or a jaxpr"));
        }
        self.trailing_location().map(drop)
    }

    fn module_body(&mut self) -> Result<()> {
        self.source.expect("{")?;
        while !self.source.eat("}") {
            self.nested(Self::declaration)?;
        }
        Ok(())
    }

    /// What follows the name of a declaration in generic form: attributes around one region.
    fn generic_declaration<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Parameters, T)> {
        let mut attributes = Parameters::default();
        self.source.expect("(")?;
        self.source.expect(")")?;
        self.properties(&mut attributes)?;
        self.source.expect("(")?;
        let body = body(self)?;
        self.source.expect(")")?;
        self.optional_dictionary(&mut attributes)?;
        self.source.expect(":")?;
        self.signature()?;
        Ok((attributes, body))
    }

    fn finish(&mut self) -> Result<()> {
        let (entry, arguments, results) = self.functions.entry(&self.locations)?;
        self.visitor.finish(&Program {
            name: &self.module_name,
            entry,
            arguments: &arguments,
            results: &results,
            locations: &self.locations,
        })
    }

    /// Runs `parse` one level deeper. All recursion goes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // A module and an attribute of the innermost op take a few levels beside the regions.
        let limit = self.decoder.limits.nesting;
        if self.depth >= limit.saturating_add(8) {
            let error =
                Error::over_limit(format!("the text nests deeper than the limit of {limit}"));
            return Err(self.source.locate(error));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Items separated by commas, up to and including `close`.
    fn separated(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while !self.source.eat(close) {
            item(self)?;
            if !self.source.eat(",") && !self.source.sees(close) {
                return Err(self.source.expected(format_args!("`,` or `{close}`")));
            }
        }
        Ok(())
    }

    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.separated(close, |parser| item(parser).map(|item| items.push(item)))?;
        Ok(items)
    }

    /// Accounts for the copy that one use of an alias or a tuple makes, since either could double
    /// at each step.
    fn count_copies(&mut self, parts: usize) -> Result<()> {
        self.copies += parts;
        if self.copies > 4096 + 4 * self.source.position().offset {
            let error = Error::over_limit("aliases expand to far more than the text itself");
            return Err(self.source.locate(error));
        }
        Ok(())
    }
}
