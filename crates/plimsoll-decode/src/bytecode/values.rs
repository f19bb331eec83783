//! The SSA values that are in scope, which bytecode knows by number.
//!
//! A region says how many values it defines, and those of a region inside it are numbered after all
//! of them. An *isolated* region, which captures nothing, starts again from 0:
//!
//! ```text
//! func (0, 1) {                    defines 4
//!   2 = while 0 { (4) 5 = … 1 … }  captures 1, so it goes on from 4
//!   3 = reduce 2 { (0, 1) 2 = … }  isolated
//! }
//! ```
//!
//! As in the text, a value is a group of tensors: one, or any number if it is a tuple.

use std::ops::Range;

use plimsoll_tensor::{Allowance, Ledger, Owner, Result};
use smol_str::SmolStr;

use super::cursor::damaged;
use crate::mlir::{Type, shape_bytes};
use crate::{Value, ValueIndex};

pub(super) struct Values {
    scopes: Vec<Scope>,
    /// This and the next are stacks, which are cut back when a region ends.
    groups: Vec<Group>,
    tensors: Vec<Value>,
    /// How many tensors there have ever been, in scope or not: the next index.
    defined: usize,
    allowance: Allowance,
}

/// One SSA value.
struct Group {
    tensors: Range<usize>,
    type_index: usize,
}

/// A type, with its index in the file.
pub(super) type Typed = (usize, Type);

struct Scope {
    /// The numbers of the region's values.
    numbers: Range<usize>,
    is_isolated: bool,
    first_group: usize,
    first_tensor: usize,
}

impl Values {
    pub(super) fn new(ledger: &Ledger) -> Self {
        let (scopes, groups, tensors) = Default::default();
        let allowance = Allowance::new(ledger, Owner::Programs);
        Self { scopes, groups, tensors, defined: 0, allowance }
    }

    /// Begins a region that defines `count` values.
    pub(super) fn enter(&mut self, count: usize, is_isolated: bool) -> Result<()> {
        let outer = self.scopes.last().filter(|_| !is_isolated);
        let first = outer.map_or(0, |outer| outer.numbers.end);
        self.allowance.make_room(&mut self.scopes, 1)?;
        self.scopes.push(Scope {
            numbers: first..first.saturating_add(count),
            is_isolated,
            first_group: self.groups.len(),
            first_tensor: self.tensors.len(),
        });
        Ok(())
    }

    pub(super) fn exit(&mut self) {
        let Some(scope) = self.scopes.pop() else { return };
        self.groups.truncate(scope.first_group);
        let shapes = self.tensors.drain(scope.first_tensor..).map(|value| shape_bytes(&value.ty));
        self.allowance.refund(shapes.sum());
    }

    /// Defines the next value for each of `types`, and returns all their tensors.
    pub(super) fn define(&mut self, types: &[Typed]) -> Result<&[Value]> {
        let start = self.tensors.len();
        for (type_index, ty) in types {
            let mut shapes = 0;
            ty.for_each_tensor(&mut |ty| shapes += shape_bytes(ty));
            self.add_group(*type_index, ty.tensor_count(), shapes)?;
            ty.for_each_tensor(&mut |ty| {
                let (index, name) = (ValueIndex(self.defined), SmolStr::default());
                self.defined += 1;
                self.tensors.push(Value { index, name, ty: ty.clone(), key: None });
            });
        }
        Ok(&self.tensors[start..])
    }

    /// Defines the next value as another name for `tensors`.
    pub(super) fn alias(&mut self, type_index: usize, tensors: &[Value]) -> Result<()> {
        let shapes = tensors.iter().map(|value| shape_bytes(&value.ty)).sum();
        self.add_group(type_index, tensors.len(), shapes)?;
        self.tensors.extend_from_slice(tensors);
        Ok(())
    }

    fn add_group(&mut self, type_index: usize, count: usize, shape_bytes: usize) -> Result<()> {
        self.allowance.charge(shape_bytes)?;
        self.allowance.make_room(&mut self.tensors, count)?;
        self.allowance.make_room(&mut self.groups, 1)?;
        let tensors = self.tensors.len()..self.tensors.len() + count;
        self.groups.push(Group { tensors, type_index });
        Ok(())
    }

    /// The tensors of the value with this number, and the index of its type.
    pub(super) fn get(&self, number: usize) -> Result<(&[Value], usize)> {
        let mut end = self.groups.len();
        for scope in self.scopes.iter().rev() {
            if scope.numbers.contains(&number) {
                let group = self.groups[scope.first_group..end].get(number - scope.numbers.start);
                let Some(group) = group else { break };
                return Ok((&self.tensors[group.tensors.clone()], group.type_index));
            }
            if scope.is_isolated {
                break;
            }
            end = scope.first_group;
        }
        Err(damaged(format_args!("value {number} is not defined here")))
    }
}
