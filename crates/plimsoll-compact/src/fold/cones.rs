//! Folds large constants, where that leaves the program no larger.
//!
//! Folding op by op would be wrong both ways: it would store a broadcast in full, and it could not
//! see that a large intermediate leads to something small. So ops are judged in groups.
//!
//! A *root* is a value that depends only on constants, is read at run time, and is no larger than
//! the stored data behind it. A *cone* is one or more roots with all that they are computed from.
//! It is folded whole or not at all, one op at a time, and each intermediate is freed after its
//! last reader. With a constant `w: i8[1000,1000]` and an argument `x`:
//!
//! ```text
//! f = convert(w)   f32, 4 MB   no root, being larger than w; but it is in the cone of s
//! s = reduce(f)    f32, 4 kB   a root
//! y = s * x                    not constant
//! ```
//!
//! Folding this cone adds `s` and frees `w`.

use hashbrown::HashMap;
use plimsoll_ir::op::Literal;
use plimsoll_ir::{Module, Node, NodeId, Op, ValueId};
use plimsoll_tensor::{Allowance, ErrorKind, Owner, Result};

use super::cost::{cost, sum};
use super::{ConstantFolder, SMALL, is_computable, is_view};
use crate::Known;
use crate::region_key::RegionKey;

/// A computed table of up to this size, one page, is worth keeping whatever it comes from.
const MODEST: usize = 4 << 10;
/// An intermediate may be this many times the size of its cone's constants, so that an `i8` weight
/// can be widened to `f32` on the way.
const MAX_SWELLING: usize = 4;
/// It may be larger again by this many bytes, for a cone that starts from an iota and stores
/// nothing.
const WORKING_ROOM: usize = 1 << 20;

/// What the tables take for each value: its bytes behind, three flags, and its place in a union-find.
const BYTES_BY_VALUE: usize = 28;
/// What they take for each result of a cone's node: a constant in two maps, and an account.
const BYTES_BY_MEMBER: usize = 3 * Allowance::hashed::<(ValueId, Literal)>();

/// The constants that are worth putting in the place of values, which `tables` counts from now on.
/// Nothing in `module` may be dead.
pub(crate) fn fold_cones(
    module: &Module,
    folder: &mut ConstantFolder<'_>,
    tables: &mut Allowance,
) -> Result<Known> {
    let keys = module.nodes().map(|(_, node)| {
        RegionKey::bytes(module, node.regions()) + size_of_val(node.operands()) * 2
    });
    let by_value = module.value_count() * (BYTES_BY_VALUE + 2 * size_of::<ConeNode>());
    let _tables =
        Allowance::of(module.ledger(), Owner::Programs, by_value + keys.max().unwrap_or(0))?;
    let behind = bytes_behind(module, folder)?;
    let (mut members, is_kept) = find_members(module, &behind);
    if members.is_empty() {
        return Ok(Known::new());
    }
    folder.watch.check()?;
    let nodes = members.iter().map(|member| module.node(member.id));
    let (operands, results) = nodes.fold((0, 0), |(operands, results), node| {
        (operands + node.operands().len(), results + node.results().len())
    });
    tables.set(results * BYTES_BY_MEMBER + operands * Allowance::hashed::<(ValueId, NodeId)>())?;
    keep_affordable(module, &mut members, &is_kept, &mut folder.fuel);
    match run(module, &members, folder) {
        // Folding is never needed, so it gives way when memory is short.
        Err(error) if error.kind() == ErrorKind::OverLimit => Ok(Known::new()),
        outcome => outcome,
    }
}

/// A node of some cone.
struct ConeNode {
    id: NodeId,
    is_root: bool,
}

fn result_bytes(module: &Module, node: &Node) -> usize {
    sum(node.results().iter().map(|value| module.ty(value).bytes()))
}

/// For each value that can be computed ahead of time, the bytes of stored data behind it.
fn bytes_behind(module: &Module, folder: &ConstantFolder<'_>) -> Result<Vec<Option<usize>>> {
    let mut behind = vec![None; module.value_count()];
    for (_, node) in module.nodes() {
        folder.watch.check()?;
        let bytes = match node.op() {
            Op::Constant(literal) => Some(literal.blob().map_or(0, |blob| blob.len())),
            _ if node.operands().iter().any(|value| behind[value.index()].is_none()) => None,
            _ => can_compute(module, node, folder.limit)
                .then(|| bytes_behind_operands(node, &behind)),
        };
        for value in node.results().iter() {
            behind[value.index()] = bytes.map(|bytes| bytes.min(module.ty(value).bytes()));
        }
    }
    Ok(behind)
}

fn can_compute(module: &Module, node: &Node, limit: usize) -> bool {
    let inside = RegionKey::of(module, node.regions());
    is_computable(node.op())
        && result_bytes(module, node) <= limit.max(SMALL)
        && inside.ops().all(|op| matches!(op, Op::Constant(_) | Op::Elementwise(_)))
        && inside.captures().next().is_none()
}

fn bytes_behind_operands(node: &Node, behind: &[Option<usize>]) -> usize {
    let mut operands = Vec::from_iter(node.operands().iter().map(|value| value.index()));
    operands.sort_unstable();
    operands.dedup();
    sum(operands.iter().filter_map(|&index| behind[index]))
}

/// The nodes of every cone in order, and which values would still be read at run time.
fn find_members(module: &Module, behind: &[Option<usize>]) -> (Vec<ConeNode>, Vec<bool>) {
    let mark = |flags: &mut [bool], values: &[ValueId]| {
        values.iter().for_each(|value| flags[value.index()] = true);
    };
    let mut is_kept = vec![false; module.value_count()];
    let mut is_input = is_kept.clone();
    let mut members = Vec::new();
    // Backwards, so that every reader of a value is decided before the node that makes it.
    mark(&mut is_kept, module.main().results());
    for (id, node) in module.nodes().rev().filter(|(_, n)| !matches!(n.op(), Op::Constant(_))) {
        let any_result = |flags: &[bool]| node.results().iter().any(|value| flags[value.index()]);
        let is_constant = node.results().iter().any(|value| behind[value.index()].is_some());
        let is_read = !is_constant || any_result(&is_kept);
        let is_root = is_constant && is_read && is_worth_keeping(module, node, behind);
        if is_root || any_result(&is_input) {
            members.push(ConeNode { id, is_root });
            mark(&mut is_input, node.operands());
        }
        if is_read && !is_root {
            mark(&mut is_kept, node.operands());
            node.regions().iter().for_each(|&id| mark(&mut is_kept, module.region(id).results()));
        }
    }
    members.reverse();
    (members, is_kept)
}

fn is_worth_keeping(module: &Module, node: &Node, behind: &[Option<usize>]) -> bool {
    // A view or an iota costs nothing at run time, so storing it gains nothing.
    let is_free = node.operands().first().is_none_or(|&x| is_view(node.op(), module.ty(x)));
    let allowance = if is_free { SMALL } else { bytes_behind_operands(node, behind).max(MODEST) };
    result_bytes(module, node) <= allowance
}

/// What folding one cone would take and give, in bytes but for the fuel.
#[derive(Default)]
struct Account {
    fuel: usize,
    /// The largest tensor on the way.
    largest: usize,
    /// The stored constants that it reads.
    sources: usize,
    /// Those of them that nothing else reads.
    freed: usize,
    /// Its roots, but for the modest ones.
    added: usize,
}

/// Drops the cones that would grow the program, swell on the way, or burn more fuel than is left.
fn keep_affordable(
    module: &Module,
    members: &mut Vec<ConeNode>,
    is_kept: &[bool],
    fuel: &mut usize,
) {
    // Nodes that share a value are in one cone. A small constant such as 0 does not count, or
    // nearly everything would be.
    let is_link = |&value: &ValueId| {
        module.literal(value).is_none_or(|c| c.blob().is_some_and(|blob| blob.len() > SMALL))
    };
    let mut cones = UnionFind((0..module.nodes().len()).collect());
    for member in members.iter() {
        let links = module.node(member.id).operands().iter().copied().filter(is_link);
        links
            .filter_map(|value| module.producer_id(value))
            .for_each(|id| cones.join(id, member.id));
    }

    let mut accounts = HashMap::<usize, Account>::new();
    let mut is_counted = vec![false; module.value_count()];
    for member in members.iter() {
        let (node, account) =
            (module.node(member.id), accounts.entry(cones.of(member.id)).or_default());
        let bytes = result_bytes(module, node);
        account.fuel = account.fuel.saturating_add(cost(module, node));
        account.largest = account.largest.max(bytes);
        if member.is_root && bytes > MODEST {
            account.added = account.added.saturating_add(bytes);
        }
        for &value in node.operands() {
            account.largest = account.largest.max(module.ty(value).bytes());
            if let Some(blob) = module.literal(value).and_then(Literal::blob)
                && !std::mem::replace(&mut is_counted[value.index()], true)
            {
                account.sources += blob.len();
                account.freed += if is_kept[value.index()] { 0 } else { blob.len() };
            }
        }
    }

    let mut verdicts = HashMap::new();
    members.retain(|member| {
        *verdicts.entry(cones.of(member.id)).or_insert_with_key(|cone| {
            let Account { fuel: needed, largest, sources, freed, added } = accounts[cone];
            let fits = largest <= sources.saturating_mul(MAX_SWELLING).saturating_add(WORKING_ROOM);
            let is_affordable = added <= freed && fits && needed <= *fuel;
            *fuel -= if is_affordable { needed } else { 0 };
            is_affordable
        })
    });
}

fn run(module: &Module, members: &[ConeNode], folder: &ConstantFolder<'_>) -> Result<Known> {
    let mut last_reader = HashMap::new();
    for member in members {
        last_reader
            .extend(module.node(member.id).operands().iter().map(|&value| (value, member.id)));
    }
    let (mut roots, mut alive) = (Known::new(), Known::new());
    for member in members {
        let node = module.node(member.id);
        let literal =
            |value: &ValueId| module.literal(*value).unwrap_or_else(|| &alive[value]).clone();
        let operands: Vec<_> = node.operands().iter().map(literal).collect();
        let results = folder.evaluate(module, node, &operands)?;
        for value in node.operands().iter().filter(|&value| last_reader[value] == member.id) {
            alive.remove(value);
        }
        for (value, literal) in node.results().iter().zip(results) {
            if last_reader.contains_key(&value) {
                alive.insert(value, literal.clone());
            }
            roots.extend(member.is_root.then_some((value, literal)));
        }
    }
    Ok(roots)
}

/// Disjoint sets of nodes. Each entry leads towards the one that stands for its set.
struct UnionFind(Vec<usize>);

impl UnionFind {
    fn of(&mut self, node: NodeId) -> usize {
        let mut index = node.index();
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, a: NodeId, b: NodeId) {
        let (a, b) = (self.of(a), self.of(b));
        self.0[b] = a;
    }
}
