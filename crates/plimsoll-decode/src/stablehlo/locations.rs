//! Reads `loc(…)`, and its aliases.

use plimsoll_tensor::Result;
use smol_str::SmolStr;

use super::Parser;
use crate::LocationIndex;
use crate::locations::Loc;
use crate::scanner::string_bytes;

impl Parser<'_, '_> {
    /// `loc(…)`, if it comes next.
    pub(super) fn trailing_location(&mut self) -> Result<Option<LocationIndex>> {
        if !self.scanner.eat("loc(") {
            return Ok(None);
        }
        let index = if self.scanner.eat("#") {
            Some(self.location_reference()?)
        } else {
            match self.location()? {
                Loc::Unknown => None,
                location => Some(self.locations.add(location, self.scanner)?),
            }
        };
        self.scanner.expect(")").map(|()| index)
    }

    pub(super) fn location_alias(&mut self, name: SmolStr) -> Result<()> {
        self.scanner.expect("loc(")?;
        let index = self.locations.alias(name, self.scanner)?;
        self.locations.all[index.0] = self.location()?;
        self.scanner.expect(")")
    }

    /// What follows the `#` of an alias.
    fn location_reference(&mut self) -> Result<LocationIndex> {
        let name = self.scanner.word("an alias")?;
        self.locations.alias(name, self.scanner)
    }

    fn location(&mut self) -> Result<Loc> {
        if self.scanner.eat("#") {
            let index = self.location_reference()?;
            return Ok(self.locations.all[index.0].clone());
        }
        if self.scanner.eat("callsite(") {
            let callee = self.nested(Self::location)?;
            self.scanner.expect("at")?;
            let caller = self.nested(Self::location)?;
            return self.scanner.expect(")").map(|()| callee.or(caller));
        }
        if self.scanner.eat("fused") {
            self.skip_angle_brackets()?;
            self.scanner.expect("[")?;
            let parts = self.nested(|parser| parser.list("]", Self::location))?;
            return Ok(parts.into_iter().reduce(Loc::or).unwrap_or_default());
        }
        if self.scanner.eat("unknown") {
            return Ok(Loc::Unknown);
        }
        let text = self.string()?;
        if self.scanner.eat("(") {
            let child = self.nested(Self::location)?;
            self.scanner.expect(")")?;
            return Ok(Loc::Unknown.or(child));
        }
        // A line and a column may be added to it.
        self.scanner.keep(string_bytes(text.len() + 40))?;
        if self.scanner.eat(":") { self.file_location(&text) } else { Ok(Loc::Name(text)) }
    }

    /// `line`, `line:column` or `line:column to line:column`, after a file's name.
    fn file_location(&mut self, file: &str) -> Result<Loc> {
        let line = self.scanner.count()?;
        let column = self.scanner.eat(":").then(|| self.scanner.count()).transpose()?;
        if self.scanner.eat("to") {
            self.scanner.take_while(|byte| matches!(byte, b' ' | b':' | b'0'..=b'9'));
        }
        Ok(Loc::line(file, line, column))
    }
}
