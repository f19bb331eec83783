//! Locations, which are attributes of MLIR's own dialect. Each has the index of its attribute.

use plimsoll_tensor::Result;
use smol_str::SmolStr;

use super::Parser;
use super::artifact::Dialect;
use super::cursor::{Cursor, lookup};
use crate::LocationIndex;
use crate::locations::Loc;
use crate::scanner::string_bytes;

// The attributes' codes.
const CALL_SITE: u64 = 10;
const LINE_AND_COLUMN: u64 = 11;
const FUSED: u64 = 12;
const FUSED_WITH_METADATA: u64 = 13;
const NAMED: u64 = 14;
const UNKNOWN: u64 = 15;
const RANGE: u64 = 22;

/// A call stack is a chain of locations. Past this many, its outer frames are not looked at.
const DEEPEST: usize = 128;

impl<'p> Parser<'p> {
    pub(super) fn location(&mut self, attribute: usize) -> Result<LocationIndex> {
        self.resolve_location(attribute, 0).map(|_| LocationIndex(attribute))
    }

    /// Each is worked out once, since the call stacks of a program share their outer frames.
    fn resolve_location(&mut self, attribute: usize, depth: usize) -> Result<Loc> {
        match lookup(&self.locations.all, attribute, "attribute")? {
            Loc::Pending(_) if depth >= DEEPEST => return Ok(Loc::Unknown),
            Loc::Pending(_) => self.context.watch.check()?,
            known => return Ok(known.clone()),
        }
        // A damaged one that is a part of itself finds this.
        self.locations.all[attribute] = Loc::Unknown;
        let location = self.read_location(attribute, depth + 1)?;
        self.locations.all[attribute] = location.clone();
        Ok(location)
    }

    fn read_location(&mut self, attribute: usize, depth: usize) -> Result<Loc> {
        let Some((code, mut bytes)) = self.location_code(attribute)? else {
            return Ok(Loc::Unknown);
        };
        Ok(match code {
            CALL_SITE => {
                let callee = self.resolve_location(bytes.count()?, depth)?;
                callee.or(self.resolve_location(bytes.count()?, depth)?)
            }
            FUSED | FUSED_WITH_METADATA => {
                bytes.list(1)?.counts().try_fold(Loc::Unknown, |best, part| {
                    self.resolve_location(part?, depth).map(|part| best.or(part))
                })?
            }
            NAMED => {
                let (name, child) = (bytes.count()?, bytes.count()?);
                match self.location_code(child)? {
                    Some((UNKNOWN, _)) => Loc::Name(self.kept_string(name)?),
                    _ => Loc::Unknown.or(self.resolve_location(child, depth)?),
                }
            }
            LINE_AND_COLUMN | RANGE => {
                let file = self.kept_string(bytes.count()?)?;
                // A range lists its start and then its end, and leaves out the zeros that end it.
                let mut numbers = if code == RANGE { bytes.list(1)? } else { bytes }.counts();
                let mut next = || numbers.next().unwrap_or(Ok(0));
                Loc::line(&file, next()?, Some(next()?))
            }
            _ => Loc::Unknown,
        })
    }

    fn location_code(&self, attribute: usize) -> Result<Option<(u64, Cursor<'p>)>> {
        let mut entry = self.artifact.attribute_entry(attribute)?;
        if entry.dialect != Dialect::Builtin || !entry.is_encoded {
            return Ok(None);
        }
        Ok(Some((entry.bytes.varint()?, entry.bytes)))
    }

    /// A string attribute, with room for a copy that has a line and a column added to it.
    fn kept_string(&mut self, attribute: usize) -> Result<SmolStr> {
        let text = self.text(self.artifact.string_attribute(attribute)?)?;
        self.allowance.charge(string_bytes(text.len() + 42))?;
        Ok(text)
    }
}
