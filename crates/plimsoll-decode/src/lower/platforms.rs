//! Drops the branches of other platforms, which may use what is not supported here.
//!
//! An export for several platforms takes the running one's place in their list as its first
//! argument, and chooses with it wherever their code differs:
//!
//! ```text
//! %rule   = case(%_platform_index) { return 0 }, { return 1 }
//! %factor = case(%rule) { custom_call @lapack_spotrf_ffi }, { custom_call @cusolver_potrf_ffi }
//! ```
//!
//! A node is lowered before the `case` around it is read, and a function long before its place in
//! the call graph is known. So an unsupported node first becomes a placeholder. Afterwards the
//! program is walked once for each platform, following only the branches that it would take. A
//! platform that meets no placeholder is *viable*, and a copy is made with only their branches. The
//! text does not say which platform is the CPU, so the argument stays, and the copy checks it.
//!
//! A jaxpr is the same but for the argument: its `platform_index` has been lowered to a constant.

use hashbrown::{HashMap, HashSet};
use plimsoll_ir::op::{BinaryOp, Direction, Elementwise};
use plimsoll_ir::{Builder, FunctionId, Location, Module, Node, NodeId, Op, RegionId, ValueId};
use plimsoll_tensor::{Allowance, DType, Error, Owner, Result, TensorType, Watch};

use super::{Ids, Outcome};
use crate::Context;
use crate::format::PLATFORM_INDEX;
use crate::number::Number;

/// JAX knows four platforms. The bound is on how many times a contrived program is walked.
const MOST_PLATFORMS: usize = 16;

/// What lowering noted of the nodes that only some platforms can run.
#[derive(Default)]
pub(super) struct PlatformNotes {
    /// The placeholder of each unsupported node.
    pub(super) unsupported: HashMap<NodeId, Refused>,
    /// Nodes that JAX emits only for a CPU, such as those of a LAPACK call.
    pub(super) cpu_only: HashSet<NodeId>,
}

pub(super) struct Refused {
    /// The node's line, or its number in bytecode.
    pub(super) place: u32,
    pub(super) reason: Error,
}

/// `module` without its placeholders, or else the lines of those that a CPU would run.
pub(super) fn keep_viable(
    module: &Module,
    notes: &PlatformNotes,
    context: &Context<'_>,
) -> Result<Outcome> {
    // A walk has a table by value. What it finds is a few sets, of functions, regions and nodes.
    let found = module.functions().len() + module.region_count() + notes.unsupported.len();
    let found = found * Allowance::hashed::<(FunctionId, Option<Known>)>();
    let by_value = module.value_count() * size_of::<Option<Known>>();
    let mut tables = Allowance::of(module.ledger(), Owner::Programs, by_value + found)?;
    let has_argument = module.arguments().next().is_some_and(|(port, ty)| {
        &*port.name == PLATFORM_INDEX && ty.rank() == 0 && ty.dtype().is_integer()
    });
    // The platforms are counted by the branches that choose among them.
    let (mut walks, mut count) = (Vec::new(), 1);
    while walks.len() < count {
        let platform = has_argument.then_some(walks.len());
        tables.charge(found)?;
        let reach = Reach::of(module, notes, platform, context.watch)?;
        count = count.max(reach.platforms).min(MOST_PLATFORMS);
        walks.push(reach);
    }

    let is_cpu_known = walks.iter().any(|reach| reach.is_cpu);
    let candidates = walks.iter().filter(|reach| reach.is_cpu || !is_cpu_known);
    let best = candidates.min_by_key(|reach| reach.unsupported.len()).expect("there is a platform");
    if !best.unsupported.is_empty() {
        let mut lines: Vec<_> =
            best.unsupported.iter().map(|id| notes.unsupported[id].place as usize).collect();
        lines.sort_unstable();
        return Ok(Outcome::Unsupported { lines });
    }

    let viable = walks.iter().filter(|reach| reach.unsupported.is_empty());
    let copier = Copier {
        old: module,
        new: Builder::new(context.store, context.limits)?,
        kept: viable.flat_map(|reach| &reach.branches).copied().collect(),
        values: vec![None; module.value_count()],
        functions: HashMap::new(),
        pending: Vec::new(),
        watch: context.watch,
    };
    let refusal = |reach: &Reach| {
        let &id = reach.unsupported.first()?;
        let Refused { place, reason } = &notes.unsupported[&id];
        let unit = if module.node(id).location().line == 0 { "op" } else { "line" };
        Some(format!("{unit} {place}: {reason}"))
    };
    let refusals: Vec<_> = walks.iter().map(refusal).collect();
    copier.module(&refusals).map(|module| Outcome::Module(Box::new(module)))
}

/// What one platform would run.
#[derive(Default)]
struct Reach {
    /// The regions of `case` nodes that it may take.
    branches: HashSet<RegionId>,
    /// The placeholders that it meets.
    unsupported: Vec<NodeId>,
    is_cpu: bool,
    /// The most branches of any `case` on the platform's index itself.
    platforms: usize,
}

/// An integer that is known once the platform is.
#[derive(Clone, Copy, PartialEq)]
struct Known {
    value: i128,
    /// Whether it is the platform's index itself, rather than something chosen by it.
    is_platform: bool,
}

/// Constant propagation, of just the integers that JAX chooses branches with.
struct Walk<'a> {
    module: &'a Module,
    notes: &'a PlatformNotes,
    watch: &'a Watch,
    known: Vec<Option<Known>>,
    /// What is known of the first argument of each function that has been called. JAX passes the
    /// platform's index there.
    calls: HashMap<FunctionId, Option<Known>>,
    pending: Vec<FunctionId>,
    reach: Reach,
}

impl Reach {
    fn of(
        module: &Module,
        notes: &PlatformNotes,
        platform: Option<usize>,
        watch: &Watch,
    ) -> Result<Self> {
        let (calls, pending, reach) = Default::default();
        let known = vec![None; module.value_count()];
        let mut walk = Walk { module, notes, watch, known, calls, pending, reach };
        let index = platform.map(|index| Known { value: index as i128, is_platform: true });
        walk.call(module.entry(), index);
        while let Some(function) = walk.pending.pop() {
            let body = module.function(function).body();
            if let Some(first) = module.region(body).parameters().iter().next() {
                walk.known[first.index()] = walk.calls[&function];
            }
            walk.region(body)?;
        }
        Ok(walk.reach)
    }
}

impl Walk<'_> {
    /// A function is walked at most twice: again if a later call disagrees on its first argument.
    fn call(&mut self, function: FunctionId, first: Option<Known>) {
        let shared = match self.calls.get(&function) {
            None => first,
            Some(&earlier) if earlier.is_some() && earlier != first => None,
            Some(_) => return,
        };
        self.calls.insert(function, shared);
        self.pending.push(function);
    }

    fn region(&mut self, id: RegionId) -> Result<()> {
        for &id in self.module.region(id).nodes() {
            self.watch.check()?;
            self.reach.unsupported.extend(self.notes.unsupported.contains_key(&id).then_some(id));
            self.reach.is_cpu |= self.notes.cpu_only.contains(&id);
            let node = self.module.node(id);
            let result = self.node(node)?;
            if let Some(first) = node.results().iter().next() {
                self.known[first.index()] = result;
            }
        }
        Ok(())
    }

    /// Walks what `node` runs, and returns what is known of its first result.
    fn node(&mut self, node: &Node) -> Result<Option<Known>> {
        let operand = |i: usize| self.known[node.operands().get(i)?.index()];
        let chosen = |value| Known { value, is_platform: false };
        Ok(match (node.op(), operand(0)) {
            (Op::Constant(literal), _) if literal.ty().rank() == 0 => {
                literal.integer(0).map(chosen)
            }
            // JAX narrows the index if 64-bit types are on.
            (Op::Elementwise(Elementwise::Convert(DType::I32)), index) => {
                index.filter(|index| i32::try_from(index.value).is_ok())
            }
            (Op::Elementwise(Elementwise::Clamp), Some(low)) => {
                let bounded = operand(1).zip(operand(2));
                bounded.map(|(x, high)| chosen(x.value.max(low.value).min(high.value)))
            }
            (Op::Call { callee, .. }, first) => {
                self.call(*callee, first);
                None
            }
            (Op::Case, Some(index)) => {
                let branches = node.regions();
                if index.is_platform {
                    self.reach.platforms = self.reach.platforms.max(branches.len());
                }
                let last = branches.len() - 1;
                let taken = branches[usize::try_from(index.value).map_or(last, |i| i.min(last))];
                self.reach.branches.insert(taken);
                self.region(taken)?;
                self.module.region(taken).results().first().and_then(|x| self.known[x.index()])
            }
            _ => {
                self.reach.branches.extend(node.regions());
                node.regions().iter().try_for_each(|&region| self.region(region))?;
                None
            }
        })
    }
}

/// Copies what the viable platforms reach into a fresh module.
struct Copier<'a> {
    old: &'a Module,
    new: Builder,
    /// The branches that some viable platform may take.
    kept: HashSet<RegionId>,
    /// What each old value and function has become.
    values: Vec<Option<ValueId>>,
    functions: HashMap<FunctionId, FunctionId>,
    /// Old functions that are called and have not been copied yet.
    pending: Vec<FunctionId>,
    watch: &'a Watch,
}

impl Copier<'_> {
    /// `refusals` says for each platform why it is not viable, if it is not.
    fn module(mut self, refusals: &[Option<String>]) -> Result<Module> {
        let old = self.old;
        self.new.set_name(old.name());
        let entry = self.function(old.entry())?;
        while let Some(function) = self.pending.pop() {
            let refusals = if function == old.entry() { refusals } else { &[] };
            let body = self.region(old.function(function).body(), refusals)?;
            self.new.define_function(self.functions[&function], body)?;
        }
        let arguments = old.arguments().map(|(port, _)| port.clone()).collect();
        self.new.finish(entry, arguments, old.results().map(|(port, _)| port.clone()).collect())
    }

    fn function(&mut self, old: FunctionId) -> Result<FunctionId> {
        if let Some(&new) = self.functions.get(&old) {
            return Ok(new);
        }
        let new = self.new.declare_function(self.old.function(old).name())?;
        self.functions.insert(old, new);
        self.pending.push(old);
        Ok(new)
    }

    fn region(&mut self, id: RegionId, refusals: &[Option<String>]) -> Result<RegionId> {
        let (old, region) = (self.old, self.old.region(id));
        let parameters = self.new.begin_region(region.parameters().iter().map(|x| old.ty(x)))?;
        for (old, new) in region.parameters().iter().zip(parameters.iter()) {
            self.values[old.index()] = Some(new);
        }
        if refusals.iter().any(Option::is_some) {
            self.check_platform(parameters.at(0), refusals)?;
        }
        region.nodes().iter().try_for_each(|&node| self.node(old.node(node)))?;
        self.new.end_region(&self.copies_of(region.results()))
    }

    /// Makes a run fail if it is given a platform whose branches are gone.
    fn check_platform(&mut self, index: ValueId, refusals: &[Option<String>]) -> Result<()> {
        let (dtype, last) = (self.new.ty(index).dtype(), refusals.len() - 1);
        for (platform, refusal) in refusals.iter().enumerate() {
            let Some(refusal) = refusal else { continue };
            let number = self.scalar(dtype, platform)?;
            let is_other = if platform < last {
                self.new.apply(Direction::Ne, &[index, number])?
            } else {
                // The last branch is also taken by any index that is out of range.
                let zero = self.scalar(dtype, 0)?;
                let is_above = self.new.apply(Direction::Ge, &[index, zero])?;
                let is_below = self.new.apply(Direction::Lt, &[index, number])?;
                self.new.apply(BinaryOp::And, &[is_above, is_below])?
            };
            let message = format!(
                "`{PLATFORM_INDEX}` must be the CPU's place among the export's platforms, and \
                 platform {{0}} cannot run here: {refusal}"
            );
            self.new.push(Op::ShapeAssertion(message.into()), &[is_other, index], &[])?;
        }
        Ok(())
    }

    fn node(&mut self, node: &Node) -> Result<()> {
        self.watch.check()?;
        let (mut op, mut operands) = (node.op().clone(), self.copies_of(node.operands()));
        let kept = node.regions().iter().copied().filter(|region| self.kept.contains(region));
        let kept: Vec<_> = kept.collect();
        let regions = kept.iter().map(|&region| self.region(region, &[]));
        let regions = regions.collect::<Result<Vec<_>>>()?;

        let Location { line, origin } = node.location();
        let origin = origin.map(|origin| self.new.origin(self.old.origin(origin))).transpose()?;
        self.new.set_location(Location { line, origin });
        if let Op::Call { callee, .. } = &mut op {
            *callee = self.function(*callee)?;
        } else if 1 < kept.len() && kept.len() < node.regions().len() {
            operands[0] = self.renumber(operands[0], node.regions())?;
        }
        let results = self.new.push(op, &operands, &regions)?;
        for (old, new) in node.results().iter().zip(results.iter()) {
            self.values[old.index()] = Some(new);
        }
        Ok(())
    }

    /// Turns an index among `branches` into one among those of them that are kept.
    fn renumber(&mut self, index: ValueId, branches: &[RegionId]) -> Result<ValueId> {
        let (mut regions, mut kept_before) = (Vec::new(), 0);
        for branch in branches {
            self.new.begin_region([])?;
            let number = self.scalar(DType::I32, kept_before)?;
            regions.push(self.new.end_region(&[number])?);
            kept_before += usize::from(self.kept.contains(branch));
        }
        Ok(self.new.push(Op::Case, &[index], &regions)?.at(0))
    }

    fn scalar(&mut self, dtype: DType, number: usize) -> Result<ValueId> {
        self.new.constant(Number::from(number).splat(TensorType::scalar(dtype))?)
    }

    fn copies_of(&self, values: &[ValueId]) -> Ids {
        let copy = |old: &ValueId| self.values[old.index()].expect("a value precedes its uses");
        values.iter().map(copy).collect()
    }
}
