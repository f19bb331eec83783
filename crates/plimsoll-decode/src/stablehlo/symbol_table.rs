//! The SSA names that are in scope.
//!
//! A name can stand for several results, and a result for several tensors if it is a tuple. After
//! `%x:2 = … -> (tensor<f32>, tuple<tensor<i32>, tensor<i1>>)` the three tables hold:
//!
//! ```text
//! names    x: 0..2
//! groups   0..1, 1..3
//! values   f32, i32, i1
//! ```
//!
//! They grow as stacks, and are cut back when a region ends.

use std::ops::Range;

use hashbrown::HashMap;
use plimsoll_tensor::{Allowance, Error, Ledger, Owner, Result};
use smol_str::SmolStr;

use crate::mlir::{Type, shape_bytes};
use crate::scanner::string_bytes;
use crate::{Value, ValueIndex, require};

pub(super) struct SymbolTable {
    /// Each name's range of `groups`: `%x#1` is the second.
    names: HashMap<SmolStr, Range<usize>>,
    /// The names in the order of their definition.
    order: Vec<SmolStr>,
    /// Each SSA value's range of `values`: one for a tensor, any number for a tuple.
    groups: Vec<Range<usize>>,
    values: Vec<Value>,
    /// How many values there have ever been, in scope or not: the next index.
    defined: usize,
    /// The most names that have been in scope, which is what `names` has grown for.
    most_names: usize,
    allowance: Allowance,
}

/// The extent of a scope at one moment.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    names: usize,
    groups: usize,
    values: usize,
}

impl SymbolTable {
    pub(super) fn new(ledger: &Ledger) -> Self {
        let (names, order, groups, values) = Default::default();
        let allowance = Allowance::new(ledger, Owner::Programs);
        Self { names, order, groups, values, defined: 0, most_names: 0, allowance }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { names: self.order.len(), groups: self.groups.len(), values: self.values.len() }
    }

    pub(super) fn values_since(&self, mark: Mark) -> &[Value] {
        &self.values[mark.values..]
    }

    /// Forgets everything defined since `mark`.
    pub(super) fn unwind(&mut self, mark: Mark) {
        for name in self.order.drain(mark.names..) {
            self.names.remove(&name);
            self.allowance.refund(string_bytes(name.len()));
        }
        self.groups.truncate(mark.groups);
        let shapes = self.values.drain(mark.values..).map(|value| shape_bytes(&value.ty)).sum();
        self.allowance.refund(shapes);
    }

    /// Defines one SSA value for each of `types`. An empty name cannot be referred to.
    pub(super) fn define(&mut self, name: &SmolStr, types: &[Type]) -> Result<()> {
        let (mut tensors, mut shapes) = (0, 0);
        for ty in types {
            ty.for_each_tensor(&mut |ty| {
                (tensors, shapes) = (tensors + 1, shapes + shape_bytes(ty));
            });
        }
        self.allowance.charge(shapes)?;
        self.allowance.make_room(&mut self.values, tensors)?;
        self.allowance.make_room(&mut self.groups, types.len())?;
        if !name.is_empty() {
            let groups = self.groups.len()..self.groups.len() + types.len();
            // Reading may go on after this error, so the first definition has to stay.
            require!(!self.names.contains_key(name), "%{name} is defined twice");
            if self.order.len() == self.most_names {
                self.allowance.charge(Allowance::hashed::<(SmolStr, Range<usize>)>())?;
                self.most_names += 1;
            }
            self.allowance.charge(string_bytes(name.len()))?;
            self.allowance.make_room(&mut self.order, 1)?;
            self.names.insert(name.clone(), groups);
            self.order.push(name.clone());
        }
        for ty in types {
            let start = self.values.len();
            ty.for_each_tensor(&mut |ty| {
                let index = ValueIndex(self.defined);
                self.defined += 1;
                self.values.push(Value { index, name: name.clone(), ty: ty.clone(), key: None });
            });
            self.groups.push(start..self.values.len());
        }
        Ok(())
    }

    /// The tensors of `%name#number`.
    pub(super) fn get(&self, name: &str, number: usize) -> Result<&[Value]> {
        let undefined = || Error::invalid(format!("%{name} is not defined here"));
        let groups = &self.groups[self.names.get(name).ok_or_else(undefined)?.clone()];
        require!(number < groups.len(), "%{name} has {} results, so no #{number}", groups.len());
        Ok(&self.values[groups[number].clone()])
    }
}
