//! Works out which release of JAX printed a text, and whether 64-bit types were on.
//!
//! A jaxpr records neither, yet the first decides what random numbers a key gives, and the second
//! the type of a literal that is printed without one. Small changes in JAX's printer give it away.

use super::roles::callee;
use super::syntax::{Atom, Equation, Jaxpr, UNNAMED};
use crate::Parameter;

#[derive(Default)]
pub(super) struct Clues {
    pub(super) is_x64: bool,
    /// A typed literal, or a call whose jaxpr repeats the names of its operands: JAX 0.5.1 or
    /// later.
    pub(super) is_new: bool,
    /// A call whose jaxpr has names of its own: JAX 0.5.0 or earlier.
    is_old: bool,
    /// A literal without a type, as releases on both sides of 0.5 print it.
    pub(super) may_be_old: bool,
}

impl Clues {
    /// Notes whether a jaxpr that is printed in its call repeats the names of the operands or
    /// results.
    pub(super) fn note_call(&mut self, equation: &Equation, jaxprs: &[Jaxpr]) {
        self.is_new |= equation.primitive == "jit";
        if equation.primitive != "pjit" {
            return;
        }
        let Some(region) = callee(&equation.primitive, &equation.parameters) else { return };
        let inner = &jaxprs[region.0];
        let inputs = equation.operands.iter().zip(&inner.parameters);
        for (atom, binder) in inputs.chain(inner.outputs.iter().zip(&equation.binders)) {
            if let Atom::Variable(name) = atom
                && name != UNNAMED
            {
                self.is_new |= *name == binder.name;
                self.is_old |= *name != binder.name;
            }
        }
    }

    /// The default of the release, which JAX 0.5 changed. The setting leaves no trace in the text.
    pub(super) fn is_partitionable(&self) -> Parameter {
        match self {
            Self { is_new: true, .. } => Parameter::Bool(true),
            Self { is_old: true, .. } => Parameter::Bool(false),
            Self { may_be_old: true, .. } => Parameter::None,
            _ => Parameter::Bool(true),
        }
    }
}
