//! One round: walks what lives of a module, inlining calls and trimming control flow, and hands
//! each op to an [`Emitter`].

use get_size2::GetSize;
use plimsoll_ir::op::Dynamic;
use plimsoll_ir::{Location, Module, Node, Op, OriginId, Region, RegionId, ValueId};
use plimsoll_tensor::{Allowance, Error, Owner, Result, TensorType, Watch};

use crate::emit::{Emitter, Nesting};
use crate::fold::ConstantFolder;
use crate::liveness::Liveness;
use crate::{Ids, Known, inlined_size, specialize};

/// What a round takes for each operand and result of the node that it is copying, and for each port.
/// The most is for a loop's carry, whose type is listed three times.
const OPERAND_BYTES: usize = 192;
/// For the rest of the work on one node, such as the replacement that a rule builds.
const WORKING_BYTES: usize = 4 << 10;

/// How the new module is to differ from the old.
pub(crate) struct Goal {
    pub(crate) arguments: Vec<TensorType>,
    /// The results to keep, in order.
    pub(crate) results: Vec<usize>,
    /// Values to replace by constants. An argument that is among these is removed.
    pub(crate) known: Known,
}

impl Goal {
    pub(crate) fn same_as(module: &Module) -> Self {
        Self {
            arguments: module.arguments().map(|(_, ty)| ty.clone()).collect(),
            results: (0..module.results().len()).collect(),
            known: Known::new(),
        }
    }
}

pub(crate) struct Outcome {
    pub(crate) module: Module,
    /// Whether anything was rewritten. If not, nothing in `module` is dead.
    pub(crate) changed: bool,
}

pub(crate) fn run(old: &Module, goal: &Goal, folder: &mut ConstantFolder<'_>) -> Result<Outcome> {
    let watch = folder.watch();
    let mut tables = Allowance::of(folder.store().ledger(), Owner::Programs, WORKING_BYTES)?;
    let ports = old.arguments().chain(old.results());
    tables.charge(ports.map(|(port, _)| OPERAND_BYTES + port.name.len()).sum())?;
    tables.charge(inlined_size::table_bytes(old) + Liveness::table_bytes(old))?;
    tables.charge(old.value_count() * size_of::<Option<ValueId>>())?;
    inlined_size::check(old, folder.limits(), watch)?;
    let wanted: Vec<_> = goal.results.iter().map(|&index| old.main().results()[index]).collect();
    let mut round = Round {
        old,
        known: &goal.known,
        live: Liveness::of(old, wanted.iter().copied(), &goal.known, watch)?,
        watch,
        new: Emitter::new(old.name(), folder)?,
        values: vec![None; old.value_count()],
        origins: Vec::new(),
        tables,
    };

    let parameters = old.main().parameters();
    let is_frozen = |index: &usize| goal.known.contains_key(&parameters.at(*index));
    let (frozen, open): (Vec<_>, Vec<_>) = (0..parameters.len()).partition(is_frozen);
    let arguments = round.new.open(Nesting::Closed, open.iter().map(|&i| &goal.arguments[i]))?;
    round.bind(open.iter().map(|&index| parameters.at(index)), arguments.iter());
    round.substitute(frozen.iter().map(|&index| parameters.at(index)))?;
    round.walk(old.main())?;
    let body = round.new.close(&round.translate(wanted))?;

    let arguments: Vec<_> = old.arguments().map(|(port, _)| port).collect();
    let results: Vec<_> = old.results().map(|(port, _)| port).collect();
    let changed = round.new.changed();
    let module = round.new.finish(
        body,
        open.iter().map(|&index| arguments[index].clone()).collect(),
        goal.results.iter().map(|&index| results[index].clone()).collect(),
    )?;
    if cfg!(debug_assertions) {
        // Its lists have a pointer where the module has an id, and may be half empty.
        let _tables = Allowance::of(module.ledger(), Owner::Programs, 4 * module.bytes())?;
        module.verify().expect("a round of compaction keeps a module valid");
    }
    Ok(Outcome { module, changed })
}

struct Round<'a, 'f> {
    old: &'a Module,
    known: &'a Known,
    live: Liveness,
    watch: &'a Watch,
    new: Emitter<'a, 'f>,
    /// What each old value has become. A function is copied once for each call, and each copy
    /// overwrites the entries of the one before. That is safe since nothing is recursive.
    values: Vec<Option<ValueId>>,
    origins: Vec<Option<OriginId>>,
    tables: Allowance,
}

impl Round<'_, '_> {
    fn translate(&self, old: impl IntoIterator<Item = ValueId>) -> Ids {
        let translate = |old: ValueId| self.values[old.index()].expect("what is read is live");
        old.into_iter().map(translate).collect()
    }

    fn bind(
        &mut self,
        old: impl IntoIterator<Item = ValueId>,
        new: impl IntoIterator<Item = ValueId>,
    ) {
        for (old, new) in old.into_iter().zip(new) {
            self.values[old.index()] = Some(new);
        }
    }

    /// Makes constants of those of `values` that are known and live.
    fn substitute(&mut self, values: impl Iterator<Item = ValueId>) -> Result<()> {
        for value in values.filter(|&value| self.live.has_value(value)) {
            self.values[value.index()] = Some(self.new.constant(self.known[&value].clone())?);
        }
        Ok(())
    }

    /// Emits the live nodes of `region` into the open region.
    fn walk(&mut self, region: &Region) -> Result<()> {
        for &id in region.nodes() {
            self.watch.check()?;
            let node = self.old.node(id);
            if self.live.has_node(id) {
                let values = node.operands().len() + node.results().len() + node.regions().len();
                let bytes = values * OPERAND_BYTES + 3 * node.op().get_heap_size();
                self.tables.charge(bytes)?;
                self.node(node)?;
                self.tables.refund(bytes);
            } else if node.results().iter().any(|value| self.live.has_value(value)) {
                // A dead node with a live result is one whose result has been folded.
                self.copy_location(node)?;
                self.substitute(node.results().iter())?;
            }
        }
        Ok(())
    }

    fn node(&mut self, node: &Node) -> Result<()> {
        match node.op() {
            Op::Call { callee, .. } => self.call(node, self.old.function(*callee).body()),
            Op::While => self.while_loop(node),
            Op::Case => self.case(node),
            Op::Barrier => self.barrier(node),
            _ => self.other_op(node),
        }
    }

    fn other_op(&mut self, node: &Node) -> Result<()> {
        let regions = node.regions().iter().map(|&region| self.scalar_region(region));
        let regions = regions.collect::<Result<Vec<_>>>()?;
        let operands = self.translate(node.operands().iter().copied());
        self.copy_location(node)?;
        let results = match node.op() {
            Op::ShapeAssertion(message)
                if specialize::is_upheld(self.new.module(), message, &operands)? =>
            {
                self.new.note_change();
                return Ok(());
            }
            Op::Dynamic(op) => self.dynamic(op, &operands, &regions),
            op => self.new.emit(op.clone(), &operands, &regions),
        };
        self.bind(node.results().iter(), results.map_err(|error| self.error_at(node, error))?);
        Ok(())
    }

    fn dynamic(&mut self, op: &Dynamic, operands: &[ValueId], regions: &[RegionId]) -> Result<Ids> {
        let resolved = specialize::resolve(self.new.module(), op, operands);
        let Some((resolved, operands)) = resolved.map_err(|error| error.at(op.kind.name()))? else {
            return self.new.emit(Op::Dynamic(Box::new(op.clone())), operands, regions);
        };
        let results = self.new.rewrite_as(resolved, operands, regions)?;
        specialize::check_declared(self.new.module(), op, &results)?;
        Ok(results)
    }

    fn scalar_region(&mut self, id: RegionId) -> Result<RegionId> {
        let region = self.old.region(id);
        let types = region.parameters().iter().map(|value| self.old.ty(value));
        let parameters = self.new.open(Nesting::Closed, types)?;
        self.bind(region.parameters().iter(), parameters.iter());
        self.finish_region(region, 0..region.results().len())
    }

    /// Fills and closes the open region, which returns the results at `positions`.
    fn finish_region(
        &mut self,
        region: &Region,
        positions: impl IntoIterator<Item = usize>,
    ) -> Result<RegionId> {
        self.walk(region)?;
        self.new.close(&self.translate(positions.into_iter().map(|i| region.results()[i])))
    }

    fn call(&mut self, node: &Node, callee: RegionId) -> Result<()> {
        let callee = self.old.region(callee);
        self.bind(callee.parameters().iter(), self.translate(node.operands().iter().copied()));
        self.inline(node, callee)
    }

    fn inline(&mut self, node: &Node, region: &Region) -> Result<()> {
        self.new.note_change();
        self.walk(region)?;
        for (result, returned) in node.results().iter().zip(region.results()) {
            self.values[result.index()] = self.values[returned.index()];
        }
        Ok(())
    }

    fn live_positions(&self, node: &Node) -> Vec<usize> {
        let results = node.results();
        (0..results.len()).filter(|&i| self.live.has_value(results.at(i))).collect()
    }

    /// Copies a barrier with only the values that are live.
    fn barrier(&mut self, node: &Node) -> Result<()> {
        let positions = self.live_positions(node);
        let operands = self.translate(positions.iter().map(|&i| node.operands()[i]));
        self.copy_location(node)?;
        let results = self.new.emit(Op::Barrier, &operands, &[]);
        let results = results.map_err(|error| self.error_at(node, error))?;
        self.bind(positions.iter().map(|&i| node.results().at(i)), results);
        Ok(())
    }

    fn case(&mut self, node: &Node) -> Result<()> {
        let (index, branches) = (self.translate([node.operands()[0]]), node.regions());
        let last = branches.len() - 1;
        let constant = self.new.module().literal(index[0]).and_then(|index| index.integer(0));
        if let Some(taken) = constant.or((last == 0).then_some(0)) {
            let taken = usize::try_from(taken).map_or(last, |taken| taken.min(last));
            return self.inline(node, self.old.region(branches[taken]));
        }
        let positions = self.live_positions(node);
        let mut regions = Vec::with_capacity(branches.len());
        for &branch in branches {
            self.new.open(Nesting::Branch, [])?;
            regions.push(self.finish_region(self.old.region(branch), positions.iter().copied())?);
        }
        self.copy_location(node)?;
        let results = self.new.emit(Op::Case, &index, &regions);
        let mut results = results.map_err(|error| self.error_at(node, error))?;
        // A value that every branch returns comes from outside them, and needs no branch.
        for (position, result) in results.iter_mut().enumerate() {
            let returned = |&region| self.new.module().region(region).results()[position];
            let first = returned(&regions[0]);
            if regions.iter().all(|region| returned(region) == first) {
                *result = first;
                self.new.note_change();
            }
        }
        self.bind(positions.iter().map(|&i| node.results().at(i)), results);
        Ok(())
    }

    /// Copies a loop with only the carries that are live and that change. One that never changes is
    /// replaced by its starting value, which the regions then capture.
    fn while_loop(&mut self, node: &Node) -> Result<()> {
        let [condition, body] = [0, 1].map(|i| self.old.region(node.regions()[i]));
        let (invariant, carried): (Vec<_>, Vec<_>) = (self.live_positions(node).into_iter())
            .partition(|&i| is_invariant(self.old, node.operands(), body, i));
        for &i in &invariant {
            let aliases = [condition.parameters(), body.parameters(), node.results()];
            let start = self.translate([node.operands()[i]])[0];
            self.bind(aliases.map(|values| values.at(i)), [start; 3]);
            self.new.note_change();
        }
        let starts = self.translate(carried.iter().map(|&i| node.operands()[i]));
        let types: Vec<_> = starts.iter().map(|&v| self.new.module().ty(v).clone()).collect();
        let mut rebuild = |region: &Region, returned: &[usize]| {
            let parameters = self.new.open(Nesting::Loop, &types)?;
            self.bind(carried.iter().map(|&i| region.parameters().at(i)), parameters.iter());
            self.finish_region(region, returned.iter().copied())
        };
        let regions = [rebuild(condition, &[0])?, rebuild(body, &carried)?];

        let new = self.new.module();
        let never_runs = is_always_false(new, new.region(regions[0]));
        let body = new.region(regions[1]);
        // Simplifying the body may have shown another carry to be invariant, for the next round.
        if never_runs || (0..starts.len()).any(|i| is_invariant(new, &starts, body, i)) {
            self.new.note_change();
        }
        self.copy_location(node)?;
        let results =
            if never_runs { Ok(starts) } else { self.new.emit(Op::While, &starts, &regions) };
        let results = results.map_err(|error| self.error_at(node, error))?;
        self.bind(carried.iter().map(|&i| node.results().at(i)), results);
        Ok(())
    }

    /// Gives what is emitted next the location of `node`.
    fn copy_location(&mut self, node: &Node) -> Result<()> {
        let Location { line, mut origin } = node.location();
        if let Some(old) = origin {
            self.tables.lengthen(&mut self.origins, old.index() + 1, None)?;
            origin = match self.origins[old.index()] {
                None => Some(self.new.origin(self.old.origin(old))?),
                copied => copied,
            };
            self.origins[old.index()] = origin;
        }
        self.new.set_location(Location { line, origin });
        Ok(())
    }

    /// Says where `node` is. The builder has already named the op.
    fn error_at(&self, node: &Node, error: Error) -> Error {
        match node.location() {
            Location { line: 0, origin: None } => error,
            Location { line: 0, origin: Some(origin) } => error.at(self.old.origin(origin)),
            Location { line, origin: None } => error.at(format_args!("line {line}")),
            Location { line, origin: Some(origin) } => {
                error.at(format_args!("line {line} ({})", self.old.origin(origin)))
            }
        }
    }
}

/// Whether carry `i` of a loop keeps the value that it starts with.
fn is_invariant(module: &Module, starts: &[ValueId], body: &Region, i: usize) -> bool {
    let (start, next) = (starts[i], body.results()[i]);
    let is_same_constant = module.literal(next).is_some_and(|c| Some(c) == module.literal(start));
    next == body.parameters().at(i) || next == start || is_same_constant
}

fn is_always_false(module: &Module, condition: &Region) -> bool {
    let answer = module.literal(condition.results()[0]).and_then(|answer| answer.integer(0));
    condition.nodes().is_empty() && answer == Some(0)
}
