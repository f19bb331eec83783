//! Which op of the program a task or a buffer was made for, so that a message can say.

use std::collections::HashMap;

use plimsoll_ir::{Location, Module, OriginId};
use plimsoll_tensor::Allowance;

/// An op's name, and its place in the program.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Provenance {
    pub(crate) op: &'static str,
    pub(crate) location: Location,
}

/// The lines of Python that a graph refers to, so that a draft need not keep its module.
#[derive(Debug, Default)]
pub(crate) struct Origins(HashMap<OriginId, Box<str>>);

impl Origins {
    /// The most that those of `module` take.
    pub(crate) fn bytes(module: &Module) -> usize {
        let (text, count) = module.origin_sizes();
        text + count * Allowance::hashed::<(OriginId, Box<str>)>()
    }

    pub(crate) fn new(module: &Module) -> Self {
        let mut lines = HashMap::new();
        for origin in module.nodes().filter_map(|(_, node)| node.location().origin) {
            lines.entry(origin).or_insert_with(|| module.origin(origin).into());
        }
        Self(lines)
    }

    /// Such as `add at line 7 (model.py:12:8)`.
    pub(crate) fn describe(&self, Provenance { op, location }: Provenance) -> String {
        location.describe(op, |origin| &self.0[&origin])
    }
}
