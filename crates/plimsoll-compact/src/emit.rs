//! Adds ops to the new module: simplified, folded, hoisted out of loops, and merged with equal ones.

use plimsoll_ir::op::Literal;
use plimsoll_ir::{Builder, Location, Module, Op, OriginId, Port, RegionId, ValueId, Values};
use plimsoll_tensor::{Result, TensorType};

use crate::Ids;
use crate::fold::{Folder, is_view};
use crate::merge::{Candidate, Mergeable};
use crate::outline::Outline;
use crate::rules::{self, Site, Term};
use crate::survey::has_effect;

/// The longest chain of views that is repeated outside a loop when an op that reads it is hoisted.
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
struct Place {
    depth: u32,
    /// The least depth at which it can be had: less than `depth` if it is a view.
    floor: u32,
    /// How many views lead to it. A view costs an executor nothing where it is used, while hoisted
    /// by itself it would be a large tensor.
    views: u8,
}

pub(crate) struct Emitter<'a, 'f> {
    builder: Builder,
    folder: &'a mut Folder<'f>,
    scopes: Vec<Scope>,
    /// The depth of the region that is being added to.
    here: usize,
    places: Vec<Place>,
    mergeable: Mergeable,
    changed: bool,
}

impl<'a, 'f> Emitter<'a, 'f> {
    pub(crate) fn new(name: &str, folder: &'a mut Folder<'f>) -> Result<Self> {
        let mut builder = Builder::new(folder.store(), folder.limits())?;
        builder.set_name(name);
        let (scopes, places, mergeable) = Default::default();
        Ok(Self { builder, folder, scopes, here: 0, places, mergeable, changed: false })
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
        self.mergeable.open(self.builder.module());
        self.record(self.here, 0);
        Ok(parameters)
    }

    pub(crate) fn close(&mut self, results: &[ValueId]) -> Result<RegionId> {
        let results = self.bring_here(results)?;
        self.scopes.pop();
        self.mergeable.close();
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
        Ok(self.emit(Op::Constant(Box::new(literal)), &[], &[])?[0])
    }

    /// Values that equal the results of `op`.
    pub(crate) fn emit(
        &mut self,
        op: Op,
        operands: &[ValueId],
        regions: &[RegionId],
    ) -> Result<Ids> {
        if regions.is_empty()
            && !has_effect(&op)
            && !matches!(op, Op::Constant(_))
            && let Some(simpler) = self.simplify(&op, operands)?
        {
            self.changed = true;
            return Ok(simpler);
        }
        self.place(op, operands, regions)
    }

    /// Emits `op` in the stead of another.
    pub(crate) fn rewrite_as(
        &mut self,
        op: Op,
        operands: Vec<Term>,
        regions: &[RegionId],
    ) -> Result<Ids> {
        self.changed = true;
        let operands = operands.into_iter().map(|term| self.term(term)).collect::<Result<Ids>>()?;
        self.emit(op, &operands, regions)
    }

    fn term(&mut self, term: Term) -> Result<ValueId> {
        match term {
            Term::Value(value) => Ok(value),
            Term::Constant(literal) => self.constant(literal),
            Term::Apply(op, operands) => Ok(self.rewrite_as(op, operands, &[])?[0]),
        }
    }

    fn simplify(&mut self, op: &Op, operands: &[ValueId]) -> Result<Option<Ids>> {
        let types = self.builder.infer(op, operands, &[])?;
        let module = self.builder.module();
        let is_scalar_region = self.scopes[self.here].root > 0;
        if let [ty] = &types[..]
            && let Some(term) =
                rules::simplify(op, &Site { module, operands, ty, is_scalar_region })
        {
            return Ok(Some(Ids::from_elem(self.term(term)?, 1)));
        }
        let folded = self.folder.fold_small(module, op, operands, &types)?;
        folded.map(|literals| literals.into_iter().map(|c| self.constant(c)).collect()).transpose()
    }

    /// Adds the node as far out as it should go, unless an equal one is in sight.
    fn place(&mut self, op: Op, operands: &[ValueId], regions: &[RegionId]) -> Result<Ids> {
        let module = self.builder.module();
        let outline = Outline::of(module, regions);
        let is_pure = !outline.ops().chain([&op]).any(has_effect);
        // A loop that is hoisted may run, and never end, where it would not have run at all.
        let may_move = is_pure && !outline.ops().chain([&op]).any(|op| matches!(op, Op::While));
        let floors = operands.iter().map(|value| self.places[value.index()].floor);
        let captured = outline.captures().map(|value| self.places[value.index()].depth);
        let floor = floors.chain(captured).max().unwrap_or(0) as usize;
        let views = self.views(&op, operands);
        let depth = match op {
            _ if views > 0 || !may_move => self.here,
            Op::Constant(_) => self.scopes[self.here].root,
            _ => (floor + 1..=self.here)
                .rfind(|&depth| self.scopes[depth].nesting != Nesting::Loop)
                .unwrap_or(floor),
        };

        self.changed |= depth != self.here;
        let here = std::mem::replace(&mut self.here, depth);
        let operands = self.bring_here(operands)?;
        let outermost = if views > 0 { depth } else { floor.max(self.scopes[depth].root) };
        let (module, candidate) =
            (self.builder.module(), Candidate { op: &op, operands: &operands, regions });
        let results = match self.mergeable.find(module, outermost..=depth, candidate) {
            Ok(equal) => {
                self.changed = true;
                module.node(equal).results()
            }
            Err(vacancy) => {
                let results = self.builder.push_at(depth, op, &operands, regions)?;
                self.record(if views > 0 { floor } else { depth }, views);
                if let Some((id, _)) = self.builder.module().nodes().next_back().filter(|_| is_pure)
                {
                    self.mergeable.insert(vacancy, depth, id);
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
                let before = self.places[x.index()].views;
                let is_worth_keeping =
                    before > 0 || matches!(op, Op::Broadcast { .. }) || module.literal(x).is_some();
                if is_worth_keeping && before < MAX_VIEW_CHAIN { before + 1 } else { 0 }
            }
            _ => 0,
        }
    }

    /// Repeats here the views that lie further in, and the scalar constants that lie past the root.
    fn bring_here(&mut self, values: &[ValueId]) -> Result<Ids> {
        let bring = |&value: &ValueId| {
            let depth = self.places[value.index()].depth as usize;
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

    /// Notes that the newest values are here.
    fn record(&mut self, floor: usize, views: u8) {
        let place = Place { depth: self.here as u32, floor: floor as u32, views };
        self.places.resize(self.builder.module().value_count(), place);
    }
}
