//! Adds ops to the new module. Each is first simplified or folded if it can be. Otherwise it is
//! hoisted out of the loops that it does not depend on, and there replaced by an equal op if one is
//! in scope.
//!
//! The *depth* of a region is the number of regions around it, so the function's body has depth 0.

use plimsoll_ir::op::{Behaviour, Literal};
use plimsoll_ir::{Builder, Location, Module, Op, OriginId, Port, RegionId, ValueId, Values};
use plimsoll_tensor::{Allowance, Owner, Result, TensorType};

use crate::Ids;
use crate::cse::{Available, Candidate};
use crate::fold::{ConstantFolder, is_view};
use crate::region_key::RegionKey;
use crate::rules::{self, Replacement, Site};

/// The longest chain of views that is repeated outside a loop when an op that reads it is hoisted.
/// The bound keeps that copying, and its recursion, short. JAX's chains have two or three links.
const MAX_VIEW_CHAIN: u8 = 6;

/// How a region relates to the one around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nesting {
    /// A function's body or a region on scalars. Nothing leaves it, and it has its own constants.
    Closed,
    /// It may not run, so only constants leave it.
    Branch,
    /// It runs again and again, so what does not change is computed before it.
    Loop,
}

/// An open region.
struct Scope {
    nesting: Nesting,
    /// The depth of the nearest closed region, which may be this one.
    root: usize,
}

/// Where a value is, among the open regions.
#[derive(Clone, Copy)]
struct Placement {
    depth: u32,
    /// The least depth at which it can be had. That is `depth`, but for a view, which can be made
    /// again wherever its operand is in scope.
    floor: u32,
    /// The length of the chain of views that ends in it. A view, such as a broadcast, costs nothing
    /// when it is fused with its reader. Hoisted by itself, it would be stored as a large tensor.
    views: u8,
}

pub(crate) struct Emitter<'a, 'f> {
    builder: Builder,
    folder: &'a mut ConstantFolder<'f>,
    scopes: Vec<Scope>,
    /// The depth of the region that is being added to.
    here: usize,
    placements: Vec<Placement>,
    available: Available,
    changed: bool,
    /// What the largest [`RegionKey`] so far takes. `tables` has room for three of them: a node's
    /// own, and the two that are compared.
    largest_key: usize,
    tables: Allowance,
}

impl<'a, 'f> Emitter<'a, 'f> {
    pub(crate) fn new(name: &str, folder: &'a mut ConstantFolder<'f>) -> Result<Self> {
        let mut builder = Builder::new(folder.store(), folder.limits())?;
        builder.set_name(name);
        let (scopes, placements, available) = Default::default();
        let tables = Allowance::new(folder.store().ledger(), Owner::Programs);
        let (here, changed, largest_key) = (0, false, 0);
        Ok(Self {
            builder,
            folder,
            scopes,
            here,
            placements,
            available,
            changed,
            largest_key,
            tables,
        })
    }

    pub(crate) fn module(&self) -> &Module {
        self.builder.module()
    }

    /// Whether anything was rewritten, which may have left something dead.
    pub(crate) fn changed(&self) -> bool {
        self.changed
    }

    pub(crate) fn note_change(&mut self) {
        self.changed = true;
    }

    pub(crate) fn origin(&mut self, text: &str) -> Result<OriginId> {
        self.builder.origin(text)
    }

    pub(crate) fn set_location(&mut self, location: Location) {
        self.builder.set_location(location);
    }

    pub(crate) fn open<'t>(
        &mut self,
        nesting: Nesting,
        parameters: impl IntoIterator<Item = &'t TensorType>,
    ) -> Result<Values> {
        let parameters = self.builder.begin_region(parameters)?;
        self.here = self.scopes.len();
        let outer = self.scopes.last().filter(|_| nesting != Nesting::Closed);
        let root = outer.map_or(self.here, |outer| outer.root);
        self.scopes.push(Scope { nesting, root });
        self.available.open(self.builder.module());
        self.record(self.here, 0)?;
        Ok(parameters)
    }

    pub(crate) fn close(&mut self, results: &[ValueId]) -> Result<RegionId> {
        let results = self.bring_here(results)?;
        self.scopes.pop();
        self.available.close(&mut self.tables);
        self.here = self.scopes.len().saturating_sub(1);
        self.builder.end_region(&results)
    }

    pub(crate) fn finish(
        mut self,
        body: RegionId,
        arguments: Vec<Port>,
        results: Vec<Port>,
    ) -> Result<Module> {
        let main = self.builder.declare_function("main")?;
        self.builder.define_function(main, body)?;
        self.builder.finish(main, arguments, results)
    }

    pub(crate) fn constant(&mut self, literal: Literal) -> Result<ValueId> {
        let (literal, unpacking) = literal.unpacking();
        let stored = self.emit(Op::Constant(Box::new(literal)), &[], &[])?[0];
        unpacking.into_iter().try_fold(stored, |x, op| Ok(self.emit(op, &[x], &[])?[0]))
    }

    /// Values that equal the results of `op`.
    pub(crate) fn emit(
        &mut self,
        op: Op,
        operands: &[ValueId],
        regions: &[RegionId],
    ) -> Result<Ids> {
        if regions.is_empty()
            && op.behaviour() < Behaviour::External
            && !matches!(op, Op::Constant(_) | Op::Barrier)
            && let Some(simpler) = self.simplify(&op, operands)?
        {
            self.changed = true;
            return Ok(simpler);
        }
        self.place(op, operands, regions)
    }

    /// Emits `op` as the replacement of another, which counts as a change.
    pub(crate) fn rewrite_as(
        &mut self,
        op: Op,
        operands: Vec<Replacement>,
        regions: &[RegionId],
    ) -> Result<Ids> {
        self.changed = true;
        let operands =
            operands.into_iter().map(|x| self.materialise(x)).collect::<Result<Ids>>()?;
        self.emit(op, &operands, regions)
    }

    fn materialise(&mut self, replacement: Replacement) -> Result<ValueId> {
        match replacement {
            Replacement::Value(value) => Ok(value),
            Replacement::Constant(literal) => self.constant(literal),
            Replacement::Apply(op, operands) => Ok(self.rewrite_as(op, operands, &[])?[0]),
        }
    }

    fn simplify(&mut self, op: &Op, operands: &[ValueId]) -> Result<Option<Ids>> {
        let types = self.builder.infer(op, operands, &[])?;
        let module = self.builder.module();
        let is_scalar_region = self.scopes[self.here].root > 0;
        if let [ty] = &types[..]
            && let Some(replacement) =
                rules::simplify(op, &Site { module, operands, ty, is_scalar_region })
        {
            return Ok(Some(Ids::from_elem(self.materialise(replacement)?, 1)));
        }
        let folded = self.folder.fold_small(module, op, operands, &types)?;
        folded.map(|literals| literals.into_iter().map(|c| self.constant(c)).collect()).transpose()
    }

    /// Adds the node as far out as it should go, unless an equal one is in scope there.
    ///
    /// A node can go no further out than its deepest operand, and leaves only loops. Views are the
    /// subtle case. With `w` from outside the loop:
    ///
    /// ```text
    /// while {                  b = broadcast(w)      repeated by `bring_here`, for `s`
    ///   b = broadcast(w)       s = reduce(b)         hoisted, since the floor of `b` is 0
    ///   s = reduce(b)     =>   while {
    ///   y = b * x + s            b = broadcast(w)    stays, and fuses with its reader
    /// }                          y = b * x + s
    ///                          }
    /// ```
    fn place(&mut self, op: Op, operands: &[ValueId], regions: &[RegionId]) -> Result<Ids> {
        let module = self.builder.module();
        let growth = RegionKey::bytes(module, regions).saturating_sub(self.largest_key);
        self.tables.charge(3 * growth)?;
        self.largest_key += growth;
        let inside = RegionKey::of(module, regions);
        let behaviour = inside.ops().map(Op::behaviour).fold(op.behaviour(), Behaviour::max);
        let may_merge = behaviour < Behaviour::External;
        // A loop may run its body no times. What is hoisted then runs where it would not have, so
        // it has to be sure to end, and not to fail.
        let may_move = behaviour < Behaviour::Unbounded;
        let floors = operands.iter().map(|value| self.placements[value.index()].floor);
        let captured = inside.captures().map(|value| self.placements[value.index()].depth);
        let floor = floors.chain(captured).max().unwrap_or(0) as usize;
        let views = self.views(&op, operands);
        let depth = match op {
            _ if views > 0 || !may_move => self.here,
            Op::Constant(_) => self.scopes[self.here].root,
            // Outwards from here, it stops in the first region that is not a loop.
            _ => (floor + 1..=self.here)
                .rfind(|&depth| self.scopes[depth].nesting != Nesting::Loop)
                .unwrap_or(floor),
        };

        self.changed |= depth != self.here;
        let here = std::mem::replace(&mut self.here, depth);
        let operands = self.bring_here(operands)?;
        // A view is reused only within its own region, or it would have been hoisted after all.
        let outermost = if views > 0 { depth } else { floor.max(self.scopes[depth].root) };
        let (module, candidate) =
            (self.builder.module(), Candidate { op: &op, operands: &operands, regions });
        let results = match self.available.find(module, outermost..=depth, candidate) {
            Ok(equal) => {
                self.changed = true;
                module.node(equal).results()
            }
            Err(vacancy) => {
                let results = self.builder.push_at(depth, op, &operands, regions)?;
                self.record(if views > 0 { floor } else { depth }, views)?;
                if let Some((id, _)) =
                    self.builder.module().nodes().next_back().filter(|_| may_merge)
                {
                    self.available.insert(vacancy, depth, id, &mut self.tables)?;
                }
                results
            }
        };
        self.here = here;
        Ok(results.iter().collect())
    }

    /// The length of the chain of views that `op` ends, or 0 if it is no view.
    fn views(&self, op: &Op, operands: &[ValueId]) -> u8 {
        let module = self.module();
        match (op, operands) {
            (Op::Constant(literal), _) => {
                (literal.blob().is_none() && literal.ty().rank() > 0).into()
            }
            (Op::Iota { .. }, _) => 1,
            (_, &[x]) if is_view(op, module.ty(x)) => {
                let before = self.placements[x.index()].views;
                let is_worth_keeping =
                    before > 0 || matches!(op, Op::Broadcast { .. }) || module.literal(x).is_some();
                if is_worth_keeping && before < MAX_VIEW_CHAIN { before + 1 } else { 0 }
            }
            _ => 0,
        }
    }

    /// Makes `values` usable in the current region. A view from a deeper region is made again here.
    /// So is a scalar constant from outside a closed region, so that the region captures nothing.
    fn bring_here(&mut self, values: &[ValueId]) -> Result<Ids> {
        let bring = |&value: &ValueId| {
            let depth = self.placements[value.index()].depth as usize;
            let is_scalar = || self.module().literal(value).is_some_and(|c| c.ty().rank() == 0);
            let is_away = depth > self.here || (depth < self.scopes[self.here].root && is_scalar());
            let Some(node) = self.module().producer(value).filter(|_| is_away) else {
                return Ok(value);
            };
            let (op, operands) = (node.op().clone(), Ids::from_slice(node.operands()));
            self.changed = true;
            Ok(self.place(op, &operands, &[])?[0])
        };
        values.iter().map(bring).collect()
    }

    /// Records that the values added since the last call are in the current region.
    fn record(&mut self, floor: usize, views: u8) -> Result<()> {
        let place = Placement { depth: self.here as u32, floor: floor as u32, views };
        let values = self.builder.module().value_count();
        Ok(self.tables.lengthen(&mut self.placements, values, place)?)
    }
}
