//! The parser of printed jaxprs.
//!
//! A jaxpr may call a definition that comes later, and an old release prints literals whose type
//! only their use tells. So the text, which holds no tensor data, is read into a tree, and the
//! tree is then shown to the visitor. Both are freed when the visit ends.

mod atoms;
mod clues;
mod names;
mod reader;
mod roles;
mod shapes;
mod syntax;
mod types;
mod values;
mod walk;

use plimsoll_tensor::Result;
pub(crate) use roles::callee;

use crate::diagnostics::Problems;
use crate::locations::Locations;
use crate::scanner::Scanner;
use crate::{Context, Visitor};

/// The parameter that tells `random_*` equations how their release lays out Threefry's counters.
/// It is `None` if the text could have come from either kind of release.
pub(crate) const PARTITIONABLE: &str = "threefry_partitionable";

pub(crate) fn parse(
    context: &Context<'_>,
    scanner: &mut Scanner<'_>,
    visitor: &mut dyn Visitor,
    problems: &mut Problems,
) -> Result<()> {
    scanner.has_hash_comments = true;
    // Messages quote lines long after they were read.
    scanner.pin();
    let outcome = reader::read(context, scanner, problems)
        .and_then(|tree| walk::walk(context, &tree, scanner, problems, visitor));
    problems.summary(scanner.name(), &Locations::default()).map_or(outcome, Err)
}
