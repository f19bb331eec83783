//! The locations that an export records. MLIR's are whole call stacks. Of each we keep a name, or
//! the one line of Python that a user would look at.

use hashbrown::HashMap;
use plimsoll_tensor::{Allowance, Result};
use smol_str::{SmolStr, format_smolstr};

use crate::LocationIndex;
use crate::scanner::{Scanner, string_bytes};

#[derive(Debug, Default)]
pub(crate) struct Locations {
    aliases: HashMap<SmolStr, LocationIndex>,
    pub(crate) all: Vec<Loc>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Loc {
    #[default]
    Unknown,
    /// A name and nothing else, which is how arguments are named.
    Name(SmolStr),
    /// A line, and whether it is the user's own rather than a library's.
    Line(SmolStr, bool),
    /// An alias whose definition comes later, or an attribute of bytecode that has not been read.
    Pending(LocationIndex),
}

impl Loc {
    pub(crate) fn line(file: &str, line: usize, column: Option<usize>) -> Self {
        let text = match column {
            Some(column) => format_smolstr!("{file}:{line}:{column}"),
            None => format_smolstr!("{file}:{line}"),
        };
        // Libraries are installed under `site-packages` or `dist-packages`.
        Self::Line(text, !file.contains("-packages"))
    }

    /// The one that a user would rather be shown, or the first if neither is better.
    pub(crate) fn or(self, other: Self) -> Self {
        let rank = |location: &Self| match location {
            Self::Unknown | Self::Name(_) => 0,
            Self::Line(_, false) => 1,
            Self::Pending(_) => 2,
            Self::Line(_, true) => 3,
        };
        if rank(&other) > rank(&self) { other } else { self }
    }
}

impl Locations {
    pub(crate) fn origin(&self, index: LocationIndex) -> Option<&str> {
        match self.resolve(index)? {
            Loc::Line(line, _) => Some(line),
            _ => None,
        }
    }

    pub(crate) fn name(&self, index: LocationIndex) -> Option<&str> {
        match self.resolve(index)? {
            Loc::Name(name) => Some(name),
            _ => None,
        }
    }

    fn resolve(&self, index: LocationIndex) -> Option<&Loc> {
        let chain = std::iter::successors(self.all.get(index.0), |location| match location {
            Loc::Pending(next) => self.all.get(next.0),
            _ => None,
        });
        // Aliases may form a cycle, so the chain is cut. JAX's have one or two links.
        chain.take(16).last()
    }

    /// The index of `#name`, which need not have been defined yet.
    pub(crate) fn alias(
        &mut self,
        name: SmolStr,
        scanner: &mut Scanner<'_>,
    ) -> Result<LocationIndex> {
        if let Some(&index) = self.aliases.get(&name) {
            return Ok(index);
        }
        scanner.keep(Allowance::hashed::<(SmolStr, LocationIndex)>() + string_bytes(name.len()))?;
        let index = self.add(Loc::Pending(LocationIndex(self.all.len())), scanner)?;
        self.aliases.insert(name, index);
        Ok(index)
    }

    /// Whoever made the text of `location` has counted that.
    pub(crate) fn add(
        &mut self,
        location: Loc,
        scanner: &mut Scanner<'_>,
    ) -> Result<LocationIndex> {
        scanner.keep(2 * size_of::<Loc>())?;
        self.all.push(location);
        Ok(LocationIndex(self.all.len() - 1))
    }
}
