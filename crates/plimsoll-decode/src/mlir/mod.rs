//! What StableHLO's two parsers share, that of text and that of bytecode.

mod entry;
mod literals;
mod ports;
mod types;

pub(crate) use entry::{Functions, Interface, PORT_BYTES, check_results};
pub(crate) use literals::{abbreviated_literal, short_list};
pub(crate) use ports::PortHints;
pub(crate) use types::{Type, element_type_named, shape_bytes};

/// What is held for each part of an op: an operand, a type, an attribute or an item of a list. The
/// largest is an operand, of 88 bytes in a vector that may be half empty. The rest is for visitors.
pub(crate) const PART_BYTES: usize = 224;
