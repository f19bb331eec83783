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
mod syntax;
mod types;
mod values;
mod walk;

use plimsoll_tensor::Result;
pub(crate) use roles::callee;

use crate::diagnostics::Problems;
use crate::source::Source;
use crate::stablehlo::Locations;
use crate::{Decoder, Visitor};

/// The parameter that tells `random_*` equations how their release lays out Threefry's counters.
/// It is `None` if the text could have come from either kind of release.
pub(crate) const PARTITIONABLE: &str = "threefry_partitionable";

pub(crate) fn parse(
    decoder: &Decoder,
    source: &mut Source<'_>,
    visitor: &mut dyn Visitor,
) -> Result<()> {
    let mut problems = Problems::default();
    source.has_hash_comments = true;
    // Messages quote lines long after they were read.
    source.pin();
    let outcome = reader::read(decoder, source, &mut problems)
        .and_then(|tree| walk::walk(decoder, &tree, source, &mut problems, visitor));
    problems.verdict(source.name(), &Locations::default(), outcome)
}
