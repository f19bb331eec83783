//! The variables of one jaxpr, by name.
//!
//! A name need not be unique. JAX's printer names each variable once, the first time that it meets
//! it, and names those of a nested `jit` after the caller's operands and results. That goes wrong
//! in two ways:
//!
//! - A result that the caller drops is called `_`, and so is the variable that gives it, even where
//!   the nested jaxpr uses it again.
//! - Jaxprs that were derived from one function share variables, which keep the names that they got
//!   in the first. So the second may be printed as `{ lambda ; a a. let d = sub a a in (d,) }`.
//!
//! This is not shadowing: a use may mean any earlier variable of that name. Types often leave only
//! one. Where they do not, the use is *ambiguous*, and so is whatever is computed from it. That is
//! an error only if it reaches a result of the program, or a side effect.

use hashbrown::HashMap;
use plimsoll_tensor::{Allowance, Error, TensorType};
use smol_str::SmolStr;

use super::syntax::{Binder, UNNAMED};
use crate::Value;
use crate::format::with_remedy;
use crate::scanner::Position;

/// How many variables of one name are told apart by type. The bound keeps each look-up short.
const MOST_NAMESAKES: usize = 256;

/// The most that one variable adds to [`Names`], its shape aside.
pub(super) const VARIABLE_BYTES: usize =
    Allowance::hashed::<(SmolStr, Vec<Variable>)>() + size_of::<Variable>();

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) value: Value,
    /// The first ambiguous use of a name that its value depends on.
    pub(super) ambiguity: Option<Ambiguity>,
}

/// A use of a name that could mean several variables.
#[derive(Clone)]
pub(super) struct Ambiguity {
    name: SmolStr,
    pub(super) position: Position,
}

impl Ambiguity {
    pub(super) fn error(&self) -> Error {
        let name = &self.name;
        Error::invalid(with_remedy(format_args!(
            "JAX printed several values as `{name}`, so the text does not say which is meant"
        )))
    }
}

pub(super) struct Names<'t> {
    /// The variables of each name, in the order of their definition.
    named: HashMap<SmolStr, Vec<Variable>>,
    /// The types of the results that the caller drops.
    dropped: Vec<&'t TensorType>,
    /// The results called `_` that have none of those types. Nearly always they are just unused. A
    /// use means one only if it was named in another jaxpr, whose caller dropped it.
    unused: Vec<Variable>,
}

impl<'t> Names<'t> {
    /// For a jaxpr whose caller binds its outputs to `results`.
    pub(super) fn new(results: &'t [Binder]) -> Self {
        let dropped = results.iter().filter(|binder| binder.name == UNNAMED);
        let dropped = dropped.map(|binder| &binder.ty).take(MOST_NAMESAKES).collect();
        Self { named: HashMap::new(), dropped, unused: Vec::new() }
    }

    pub(super) fn define_parameter(&mut self, value: Value) {
        self.define(Variable { value, ambiguity: None });
    }

    pub(super) fn define_result(&mut self, variable: Variable) {
        let Value { name, ty, .. } = &variable.value;
        if name == UNNAMED && self.dropped.len() < MOST_NAMESAKES && !self.dropped.contains(&ty) {
            self.unused.push(variable);
        } else {
            self.define(variable);
        }
    }

    fn define(&mut self, variable: Variable) {
        let namesakes = self.named.entry(variable.value.name.clone());
        namesakes.or_insert_with(|| Vec::with_capacity(1)).push(variable);
    }

    /// The variable called `name`, if there is no doubt which it is.
    pub(super) fn unique(&self, name: &str) -> Option<&Variable> {
        match &self.named.get(name)?[..] {
            [variable] if name != UNNAMED => Some(variable),
            _ => None,
        }
    }

    /// The type of `name`, if all its variables have the same.
    pub(super) fn ty(&self, name: &str) -> Option<&TensorType> {
        let (first, others) = self.named.get(name).filter(|_| name != UNNAMED)?.split_first()?;
        let is_shared = others.len() < MOST_NAMESAKES
            && others.iter().all(|other| other.value.ty == first.value.ty);
        is_shared.then_some(&first.value.ty)
    }

    /// The variable that `name` at `position` stands for, given the types that could be used there.
    pub(super) fn resolve(
        &self,
        name: &SmolStr,
        position: Position,
        admits: &dyn Fn(&TensorType) -> bool,
    ) -> Option<Variable> {
        let choose = |variables: &[Variable], admits: &dyn Fn(&TensorType) -> bool| {
            let recent = variables.iter().rev().take(MOST_NAMESAKES);
            let mut candidates = recent.filter(|variable| admits(&variable.value.ty));
            let mut chosen = candidates.next()?.clone();
            if candidates.next().is_some() || variables.len() > MOST_NAMESAKES {
                chosen.ambiguity = Some(Ambiguity { name: name.clone(), position });
            }
            Some(chosen)
        };
        let variables = self.named.get(name).map_or(&[][..], |variables| variables);
        choose(variables, admits).or_else(|| match name == UNNAMED {
            true => choose(&self.unused, admits),
            // None fits. Lowering will say why, which is more use than calling it undefined.
            false => choose(variables, &|_| true),
        })
    }
}
