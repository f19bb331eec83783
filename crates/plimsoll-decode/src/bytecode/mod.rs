//! The parser of StableHLO's bytecode, bare or inside a serialized `jax.export.Exported`.
//!
//! It shows a visitor the same nodes as the parser of text does. There are three layers:
//!
//! ```text
//! Exported    a flatbuffer, of which three fields matter              exported
//! container   MLIR's: tables of strings, attributes, types and ops    artifact, ops
//! VHLO        StableHLO with a version on each op                     vhlo, attributes, types
//! ```
//!
//! The file is first read to its end, into tables. Then the ops are walked, one at a time, and
//! only the attributes and types that they refer to are decoded.

mod artifact;
mod attributes;
mod config;
mod cursor;
mod exported;
mod functions;
mod input;
mod locations;
mod names;
mod ops;
mod types;
mod values;
mod version;
mod vhlo;

use std::io::Read;

use plimsoll_tensor::{Allowance, Error, Owner, Result};
use smol_str::SmolStr;

use self::artifact::Artifact;
use self::input::Input;
use self::names::Meaning;
use self::ops::Place;
use self::values::Values;
use crate::diagnostics::Problems;
use crate::excerpt::{Excerpt, printable};
use crate::format::Binary;
use crate::locations::{Loc, Locations};
use crate::mlir::{Functions, PART_BYTES};
use crate::scanner::WORKING_BYTES;
use crate::{Context, LocationIndex, Program, Visitor};

/// Attributes refer to others by index, so a few bytes could stand for a tree of any size. What one
/// op is made of may come to this many parts for each byte of the tables, which is far more than a
/// real program needs, and to this many in any file.
const PARTS_PER_BYTE: usize = 8;
const FREE_PARTS: usize = 1024;

struct Parser<'p> {
    context: &'p Context<'p>,
    artifact: &'p Artifact,
    visitor: &'p mut dyn Visitor,
    problems: &'p mut Problems,
    /// By the index of an op's name.
    meanings: Vec<Meaning>,
    values: Values,
    locations: Locations,
    functions: Functions,
    module_name: SmolStr,
    /// The op that is being read.
    place: Place,
    op_count: u32,
    region_count: usize,
    depth: usize,
    /// The bytes that belong to the ops that are being read, and are released with them.
    held: usize,
    /// For what is held, and for what is kept to the end.
    allowance: Allowance,
}

/// The program's locations, and the allowance that counts them.
pub(crate) fn parse(
    context: &Context<'_>,
    name: &str,
    kind: Binary,
    reader: &mut dyn Read,
    visitor: &mut dyn Visitor,
    problems: &mut Problems,
) -> Result<(Locations, Allowance)> {
    let in_file = |error: Error| error.reworded(printable(&error.to_string())).at(name);
    let ledger = context.store.ledger();
    let allowance = Allowance::of(ledger, Owner::Programs, WORKING_BYTES);
    let allowance = allowance.map_err(|refusal| in_file(refusal.into()))?;
    let artifact = Input::new(reader, context).and_then(|mut input| match kind {
        Binary::Bytecode => Artifact::read(&mut input, None, context),
        Binary::Exported => exported::read(&mut input, context),
    });
    let mut parser = Parser {
        context,
        artifact: &artifact.map_err(in_file)?,
        visitor,
        problems,
        meanings: Vec::new(),
        values: Values::new(ledger),
        locations: Locations::default(),
        functions: Functions::default(),
        module_name: SmolStr::default(),
        place: Place::default(),
        op_count: 0,
        region_count: 0,
        depth: 0,
        held: 0,
        allowance,
    };
    parser.prepare().map_err(in_file)?;
    let outcome = parser.file().or_else(|error| parser.note(error));
    parser.problems.summary(name, &parser.locations).map_or(outcome, Err)?;
    parser.finish().map_err(in_file)?;
    Ok((parser.locations, parser.allowance))
}

impl Parser<'_> {
    fn prepare(&mut self) -> Result<()> {
        let Artifact { op_names, attribute_count, .. } = self.artifact;
        let unread = Loc::Pending(LocationIndex(usize::MAX));
        self.allowance.lengthen(&mut self.locations.all, *attribute_count, unread)?;
        self.allowance.make_room(&mut self.meanings, op_names.len())?;
        for name in op_names {
            self.context.watch.check()?;
            let meaning = self.releasing(|parser| parser.meaning(name))?;
            self.meanings.push(meaning);
        }
        Ok(())
    }

    fn file(&mut self) -> Result<()> {
        let mut ops = self.artifact.ops();
        let block = self.block(&mut ops)?;
        self.declarations(&mut ops, block.op_count)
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

    fn excerpt(&self) -> Excerpt {
        Excerpt::of_op(self.place.number)
    }

    /// Notes what is wrong with the current op, and fails with it unless reading should go on.
    fn note(&mut self, error: Error) -> Result<()> {
        self.problems.note(error, &self.excerpt(), self.place.location)
    }

    /// Counts `bytes` that are about to be allocated, until the current op is done.
    fn hold(&mut self, bytes: usize) -> Result<()> {
        if self.held.saturating_add(bytes) / PART_BYTES
            > FREE_PARTS + PARTS_PER_BYTE * self.artifact.len()
        {
            return Err(Error::over_limit("attributes expand to far more than the file itself"));
        }
        self.context.watch.check()?;
        self.allowance.charge(bytes)?;
        self.held += bytes;
        Ok(())
    }

    /// As [`hold`](Self::hold), for operands, types, attributes or items of a list.
    fn hold_parts(&mut self, parts: usize) -> Result<()> {
        self.hold(parts.saturating_mul(PART_BYTES))
    }

    /// Runs `read`, which drops all that it holds, and stops counting that.
    fn releasing<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.held;
        let outcome = read(self)?;
        self.allowance.refund(self.held - mark);
        self.held = mark;
        Ok(outcome)
    }

    /// Runs `read` one level deeper. All recursion but that of locations goes through here.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // A module and an attribute of the innermost op take a few levels beside the regions.
        let limit = self.context.limits.nesting;
        if self.depth >= limit.saturating_add(8) {
            return Err(Error::over_limit(format!("it nests deeper than the limit of {limit}")));
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }
}
