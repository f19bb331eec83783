//! The parser of StableHLO text, by recursive descent. It builds no tree: it holds one op at a
//! time, shows it to the visitor, and keeps only the names that are in scope.
//!
//! MLIR prints an op in one of two forms. Both are read into the same node, whose attributes have
//! the names of the generic form:
//!
//! ```text
//! pretty    %y = stablehlo.transpose %x, dims = [1, 0] : (…) -> …
//! generic   %y = "stablehlo.transpose"(%x) <{permutation = array<i64: 1, 0>}> : (…) -> …
//! ```

mod attributes;
mod dense;
mod functions;
mod locations;
mod ops;
mod pretty;
mod symbol_table;
mod types;

use hashbrown::HashMap;
use plimsoll_tensor::{Error, Result};
use smol_str::SmolStr;

use self::symbol_table::SymbolTable;
use crate::diagnostics::Problems;
use crate::excerpt::printable;
use crate::locations::Locations;
use crate::mlir::{Functions, PART_BYTES, Type};
use crate::scanner::Scanner;
use crate::{Context, Parameter, Parameters, Program, Visitor};

struct Parser<'p, 's> {
    context: &'p Context<'p>,
    scanner: &'p mut Scanner<'s>,
    visitor: &'p mut dyn Visitor,
    symbols: SymbolTable,
    locations: Locations,
    problems: &'p mut Problems,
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
    context: &Context<'_>,
    scanner: &mut Scanner<'_>,
    visitor: &mut dyn Visitor,
    problems: &mut Problems,
) -> Result<Locations> {
    let name = scanner.name();
    let mut parser = Parser {
        context,
        scanner,
        visitor,
        symbols: SymbolTable::new(context.store.ledger()),
        locations: Locations::default(),
        problems,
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
    parser.problems.summary(name, &parser.locations).map_or(outcome, Err)?;
    parser.finish().map_err(|error| error.reworded(printable(&error.to_string())).at(name))?;
    Ok(parser.locations)
}

impl Parser<'_, '_> {
    fn file(&mut self) -> Result<()> {
        while !self.scanner.is_at_end() {
            if self.scanner.eat("#") {
                self.attribute_alias()?;
            } else if self.scanner.eat("!") {
                let name = self.scanner.word("a type's alias")?;
                self.scanner.expect("=")?;
                let ty = self.ty()?;
                self.type_aliases.insert(name, ty);
            } else if self.scanner.eat("{-#") {
                self.resources()?;
            } else {
                self.declaration()?;
            }
        }
        Ok(())
    }

    fn attribute_alias(&mut self) -> Result<()> {
        let name = self.scanner.word("an alias")?;
        self.scanner.expect("=")?;
        if self.scanner.sees("loc") {
            return self.releasing(|parser| parser.location_alias(name));
        }
        // What an alias holds is never released, since any later op may use it.
        self.scanner.hold(PART_BYTES)?;
        let value = self.attribute()?;
        self.attribute_aliases.insert(name, value);
        Ok(())
    }

    /// After an error, reads on for the locations that its message needs.
    fn salvage_locations(&mut self) {
        self.depth = 0;
        loop {
            if self.scanner.ahead(4).starts_with(b"#loc") {
                self.scanner.advance(1);
                let _ = self.attribute_alias();
            }
            if !self.scanner.skip_line() {
                return;
            }
        }
    }

    /// A module, a function or a mesh.
    fn declaration(&mut self) -> Result<()> {
        if self.scanner.eat("module") || self.scanner.eat("builtin.module") {
            if self.scanner.sees("@") {
                self.module_name = self.symbol()?;
            }
            if self.scanner.eat("attributes") {
                self.dictionary(&mut Parameters::default())?;
            }
            self.module_body()?;
        } else if self.scanner.eat("\"builtin.module\"") {
            let attributes = self.generic_declaration(Self::module_body)?.0;
            self.module_name = attributes.or_default::<&str>("sym_name").unwrap_or("").into();
        } else if self.scanner.eat("func.func") {
            self.releasing(Self::function)?;
        } else if self.scanner.eat("\"func.func\"") {
            self.releasing(Self::generic_function)?;
        } else if self.scanner.eat("sdy.mesh") || self.scanner.eat("\"sdy.mesh\"") {
            self.scanner.skip_line();
        } else {
            return Err(self.scanner.expected("a StableHLO `module` or `func.func`, or a jaxpr"));
        }
        self.trailing_location().map(drop)
    }

    fn module_body(&mut self) -> Result<()> {
        self.scanner.expect("{")?;
        while !self.scanner.eat("}") {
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
        self.scanner.expect("(")?;
        self.scanner.expect(")")?;
        self.properties(&mut attributes)?;
        self.scanner.expect("(")?;
        let body = body(self)?;
        self.scanner.expect(")")?;
        self.optional_dictionary(&mut attributes)?;
        self.scanner.expect(":")?;
        self.signature()?;
        Ok((attributes, body))
    }

    fn finish(&mut self) -> Result<()> {
        let (entry, arguments, results, convention) = self.functions.entry(&self.locations)?;
        self.visitor.finish(&Program {
            name: &self.module_name,
            entry,
            arguments: &arguments,
            results: &results,
            convention: &convention,
            locations: &self.locations,
        })
    }

    /// Runs `parse`, which drops all that it builds, and releases what it held.
    fn releasing(&mut self, parse: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mark = self.scanner.held();
        parse(self).map(|()| self.scanner.release(mark))
    }

    /// Runs `parse` one level deeper. All recursion goes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn descend(&mut self) -> Result<()> {
        // A module and an attribute of the innermost op take a few levels beside the regions.
        let limit = self.context.limits.nesting;
        if self.depth >= limit.saturating_add(8) {
            let error =
                Error::over_limit(format!("the text nests deeper than the limit of {limit}"));
            return Err(self.scanner.locate(error));
        }
        self.depth += 1;
        Ok(())
    }

    /// Items separated by commas, up to and including `close`.
    fn separated(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.each_item(close, &mut item)
    }

    /// The body of [`separated`](Self::separated), which is compiled once for all its callers.
    #[inline(never)]
    fn each_item(
        &mut self,
        close: &str,
        item: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while !self.scanner.eat(close) {
            self.scanner.hold(PART_BYTES)?;
            item(self)?;
            if !self.scanner.eat(",") && !self.scanner.sees(close) {
                return Err(self.scanner.expected(format_args!("`,` or `{close}`")));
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

    /// Accounts for the copy that one use of an alias or a tuple makes. With `#b = [#a, #a]`,
    /// `#c = [#b, #b]` and so on, a short text could expand without bound. So the copies may come
    /// to a few parts for each byte that has been read, which is far more than a real program
    /// needs.
    fn count_copies(&mut self, parts: usize) -> Result<()> {
        self.copies += parts;
        if self.copies > 4096 + 4 * self.scanner.position().offset {
            let error = Error::over_limit("aliases expand to far more than the text itself");
            return Err(self.scanner.locate(error));
        }
        self.scanner.hold(parts * PART_BYTES)
    }
}
