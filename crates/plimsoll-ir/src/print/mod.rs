//! Writes a module as StableHLO text, which both JAX and plimsoll read back.
//!
//! Values, blobs and origins are numbered in the order of the text, so a module that is printed,
//! decoded and printed again gives the same bytes.

mod attributes;
mod constants;
mod lapack;
mod ops;
mod syntax;

use std::collections::VecDeque;
use std::fmt;
use std::io::{BufWriter, Write};

use hashbrown::{HashMap, HashSet};
use plimsoll_tensor::{Blob, BlobId, Error, Result, Watch};

use self::syntax::{Quoted, Symbol, Type, commas};
use crate::{Module, OriginId, Port, Region, RegionId, ValueId, Values};

/// Where the data of large constants goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constants {
    /// In each op, as a `dense` literal in hex, which is how JAX writes them.
    #[default]
    Inline,
    /// After the module, as `dense_resource` blobs. One that several ops share is written once.
    Resources,
}

impl Module {
    /// Streams the module to `out` as StableHLO text. The output is buffered here.
    ///
    /// Arguments and results keep their names, and the positions that they were first exported at.
    pub fn print(&self, mut out: impl Write, constants: Constants) -> Result<()> {
        self.print_watched(&mut out, constants, Watch::never())
    }

    /// As [`print`](Self::print), but it stops with an error when `watch` says so.
    #[doc(hidden)]
    pub fn print_watched(
        &self,
        out: &mut dyn Write,
        constants: Constants,
        watch: &Watch,
    ) -> Result<()> {
        let mut printer = Printer {
            module: self,
            out: BufWriter::with_capacity(64 * 1024, out),
            constants,
            watch,
            symbols: Vec::new(),
            taken: HashSet::new(),
            outlined: VecDeque::new(),
            numbers: HashMap::new(),
            origins: Numbering::default(),
            blobs: Numbering::default(),
            depth: 1,
        };
        printer.module()?;
        Ok(printer.out.flush()?)
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        match self.print(&mut text, Constants::Inline) {
            Ok(()) => f.write_str(&String::from_utf8_lossy(&text)),
            Err(error) => write!(f, "// {error}"),
        }
    }
}

struct Printer<'a> {
    module: &'a Module,
    out: BufWriter<&'a mut dyn Write>,
    constants: Constants,
    watch: &'a Watch,
    /// The name of each function.
    symbols: Vec<String>,
    /// Every name that a function has been given.
    taken: HashSet<String>,
    /// Regions that the text has to give as functions, since a custom call can only name one.
    outlined: VecDeque<(String, RegionId)>,
    /// The number after the `%` of each value of the current function.
    numbers: HashMap<ValueId, usize>,
    origins: Numbering<OriginId, &'a str>,
    blobs: Numbering<BlobId, &'a Blob>,
    depth: usize,
}

/// Things that are referred to by number, and written out after the module.
struct Numbering<K, T> {
    numbers: HashMap<K, usize>,
    items: Vec<T>,
}

impl<K, T> Default for Numbering<K, T> {
    fn default() -> Self {
        Self { numbers: HashMap::new(), items: Vec::new() }
    }
}

impl<K: Eq + std::hash::Hash, T> Numbering<K, T> {
    fn number(&mut self, key: K, item: T) -> usize {
        *self.numbers.entry(key).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}

impl<'a> Printer<'a> {
    fn module(&mut self) -> Result<()> {
        let module = self.module;
        self.taken.insert("main".into());
        for (id, function) in module.functions() {
            let is_entry = id == module.entry();
            let symbol = if is_entry { "main".into() } else { self.fresh_symbol(function.name()) };
            self.symbols.push(symbol);
        }

        write!(self.out, "module ")?;
        if !module.name().is_empty() {
            write!(self.out, "{} ", Symbol(module.name()))?;
        }
        if module.types.iter().any(|ty| !ty.is_static()) {
            write!(self.out, "attributes {{jax.uses_shape_polymorphism = true}} ")?;
        }
        writeln!(self.out, "{{")?;
        // In the order of their definition, which a decoder keeps.
        let mut by_body = vec![None; module.region_count()];
        module.functions().for_each(|(id, function)| by_body[function.body().index()] = Some(id));
        for id in by_body.into_iter().flatten() {
            let body = module.function(id).body();
            self.function(&self.symbols[id.index()].clone(), body, id == module.entry())?;
        }
        while let Some((symbol, body)) = self.outlined.pop_front() {
            self.function(&symbol, body, false)?;
        }
        writeln!(self.out, "}}")?;
        self.origin_aliases()?;
        self.resources()
    }

    fn fresh_symbol(&mut self, hint: &str) -> String {
        let mut symbol = if hint.is_empty() { "function".to_owned() } else { hint.to_owned() };
        while !self.taken.insert(symbol.clone()) {
            symbol += &format!("_{}", self.taken.len());
        }
        symbol
    }

    fn function(&mut self, symbol: &str, body: RegionId, is_entry: bool) -> Result<()> {
        let module = self.module;
        let body = module.region(body);
        let port = |ports: &'a [Port], index: usize| ports.get(index).filter(|_| is_entry);
        let visibility = if is_entry { "public" } else { "private" };
        self.numbers = HashMap::new();

        write!(self.out, "  func.func {visibility} {}(", Symbol(symbol))?;
        for (index, value) in body.parameters().iter().enumerate() {
            self.parameter(index, value)?;
            if let Some(port) = port(&module.arguments, index) {
                if let Some(position) = moved_position(port, index) {
                    write!(self.out, " {{{position}}}")?;
                }
                write!(self.out, " loc({})", Quoted(&port.name))?;
            }
        }
        write!(self.out, ") -> (")?;
        for (index, &value) in body.results().iter().enumerate() {
            write!(self.out, "{}{}", if index == 0 { "" } else { ", " }, Type(module.ty(value)))?;
            if let Some(port) = port(&module.results, index) {
                let name = format!("jax.result_info = {}", Quoted(&port.name));
                let attributes = [Some(name), moved_position(port, index)];
                write!(self.out, " {{{}}}", commas(attributes.iter().flatten()))?;
            }
        }
        writeln!(self.out, ") {{")?;
        self.captured_constants(body)?;
        self.block(body, "return")?;
        Ok(writeln!(self.out, "  }}")?)
    }

    /// A function captures nothing, so one that was a region repeats the constants that it used.
    fn captured_constants(&mut self, body: &Region) -> Result<()> {
        let module = self.module;
        let operands = body.nodes().iter().flat_map(|&id| module.node(id).operands());
        for &value in operands.chain(body.results()) {
            let is_outside = |id: &_| body.nodes().binary_search(id).is_err();
            if let Some(id) = module.producer_id(value).filter(is_outside)
                && module.literal(value).is_some()
                && !self.numbers.contains_key(&value)
            {
                self.depth += 1;
                self.node(module.node(id))?;
                self.depth -= 1;
            }
        }
        Ok(())
    }

    fn block(&mut self, region: &Region, terminator: &str) -> Result<()> {
        self.depth += 1;
        region.nodes().iter().try_for_each(|&id| self.node(self.module.node(id)))?;
        self.indent()?;
        write!(self.out, "{terminator}")?;
        if !region.results().is_empty() {
            write!(self.out, " ")?;
            self.operands(region.results())?;
            let types = region.results().iter().map(|&value| Type(self.module.ty(value)));
            write!(self.out, " : {}", commas(types))?;
        }
        self.depth -= 1;
        Ok(writeln!(self.out)?)
    }

    /// A region in generic form.
    fn region(&mut self, id: RegionId) -> Result<()> {
        let region = self.module.region(id);
        writeln!(self.out, "{{")?;
        if !region.parameters().is_empty() {
            self.indent()?;
            write!(self.out, "^bb0(")?;
            region.parameters().iter().enumerate().try_for_each(|(i, x)| self.parameter(i, x))?;
            writeln!(self.out, "):")?;
        }
        self.block(region, "stablehlo.return")?;
        self.indent()?;
        Ok(write!(self.out, "}}")?)
    }

    fn parameter(&mut self, index: usize, value: ValueId) -> Result<()> {
        let (separator, number) = (if index == 0 { "" } else { ", " }, self.define(value));
        Ok(write!(self.out, "{separator}%{number}: {}", Type(self.module.ty(value)))?)
    }

    fn results(&mut self, values: Values) -> Result<()> {
        for (index, value) in values.iter().enumerate() {
            let (separator, number) =
                (if index + 1 == values.len() { " = " } else { ", " }, self.define(value));
            write!(self.out, "%{number}{separator}")?;
        }
        Ok(())
    }

    fn operands(&mut self, values: &[ValueId]) -> Result<()> {
        for (index, value) in values.iter().enumerate() {
            let number = self.numbers.get(value).ok_or_else(|| {
                Error::unsupported("StableHLO has no symbolic window whose region captures a value")
            })?;
            write!(self.out, "{}%{number}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }

    fn define(&mut self, value: ValueId) -> usize {
        let number = self.numbers.len();
        self.numbers.insert(value, number);
        number
    }

    fn indent(&mut self) -> Result<()> {
        Ok(write!(self.out, "{:1$}", "", 2 * self.depth)?)
    }

    fn origin_aliases(&mut self) -> Result<()> {
        for (number, &origin) in self.origins.items.iter().enumerate() {
            let (file, line, column) = split_origin(origin);
            writeln!(self.out, "#loc{number} = loc({}:{line}:{column})", Quoted(file))?;
        }
        Ok(())
    }
}

/// The attribute that records where a port was first exported, if it is no longer there.
fn moved_position(port: &Port, index: usize) -> Option<String> {
    let position = port.position.map_or(-1, i64::from);
    (position != index as i64).then(|| format!("plimsoll.position = {position} : i64"))
}

/// The parts of `file:line:column`. Numbers that are left out are 0.
fn split_origin(origin: &str) -> (&str, u32, u32) {
    fn split_number(text: &str) -> Option<(&str, u32)> {
        let (rest, number) = text.rsplit_once(':')?;
        Some((rest, number.parse().ok()?))
    }
    let Some((rest, last)) = split_number(origin) else { return (origin, 0, 0) };
    split_number(rest).map_or((rest, last, 0), |(file, line)| (file, line, last))
}
