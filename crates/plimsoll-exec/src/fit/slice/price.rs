//! Estimates what slicing a chain would save and cost, and chooses the size of its slices.

use plimsoll_ir::{Module, Node, NodeId, Op, ValueId};

use super::chain::{Chain, is_product};
use super::stages::Stage;
use super::{Aim, Search};
use crate::graph::cost::{KERNEL_CYCLES, LANES, cycles_per_byte, op_cycles, traffic};

/// With no limit, values are sliced once they take this much at a time. Products pass over their
/// operands in blocks already, and so a chain that has one must be larger.
pub(super) const WORTH_CACHING: [usize; 2] = [2 << 20, 8 << 20];
/// The sizes of slice that are tried then. The first is too small for products.
const CACHED_SLICES: [usize; 4] = [1 << 19, 1 << 20, 2 << 20, 4 << 20];
/// Kernels slow down on runs of fewer consecutive elements than this.
const SHORTEST_RUN: f64 = 64.0;

/// A size of slice, and how good it is.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    /// In the chain's units.
    pub(super) size: usize,
    /// Lower is better.
    pub(super) price: f64,
}

/// What is known of a chain, whatever the size of its slices. Time is in cycles, memory in bytes.
#[derive(Default)]
struct Estimate {
    units: usize,
    has_products: bool,
    /// The time of its members as they are.
    work: f64,
    /// The time that is added once: members that run in several stages, and copies in and out.
    added: f64,
    /// The time that is added for each slice.
    per_slice: f64,
    /// The consecutive elements in one unit of the seed.
    run: f64,
    /// The most that the values which would be sliced now take at once.
    peak: usize,
    /// All of those values together.
    sliced: f64,
    /// Those of them that are alive where the arena is over its target.
    crowding: f64,
    /// What one loop holds whole: its inputs, its outputs and its largest partial sum.
    whole: usize,
    /// The outputs that are not stored as things are.
    new: f64,
}

impl Search<'_, '_> {
    /// `None` if the chain is not worth slicing.
    pub(super) fn offer(&self, seed: NodeId, chain: &Chain, stages: &[Stage]) -> Option<Offer> {
        let estimate = self.estimate(seed, chain, stages);
        if estimate.sliced < 2.0 * estimate.new + self.stored[seed.index()].bytes as f64 / 2.0 {
            return None;
        }
        match self.aim {
            Aim::Fit { target, .. } => estimate.to_fit(target),
            Aim::Cache => estimate.to_cache(),
        }
    }

    fn estimate(&self, seed: NodeId, chain: &Chain, stages: &[Stage]) -> Estimate {
        let module = self.flow.module;
        let mut sum = Estimate {
            units: chain.units,
            run: self.run_length(seed, chain),
            ..Estimate::default()
        };
        let mut changes = Vec::with_capacity(2 * chain.members.len());
        for &id in chain.members.keys() {
            let (node, stored) = (module.node(id), &self.stored[id.index()]);
            sum.work += cycles(module, node);
            sum.has_products |= is_product(node);
            let stage = &stages[stages.partition_point(|stage| stage.last < id)];
            if stage.outputs.binary_search(&id).is_err() && stored.bytes > 0 {
                sum.sliced += stored.bytes as f64;
                sum.crowding += if self.is_crowded(id) { stored.bytes as f64 } else { 0.0 };
                changes.extend([
                    (stored.first, stored.bytes as i128),
                    (stored.last + 1, -(stored.bytes as i128)),
                ]);
            }
        }
        changes.sort_unstable();
        let live = changes.iter().scan(0, |live, (_, change)| {
            *live += change;
            Some(*live)
        });
        sum.peak = live.max().unwrap_or(0).try_into().unwrap_or(usize::MAX);

        sum.added = -sum.work;
        stages.iter().for_each(|stage| self.add_stage(&mut sum, chain, stage));
        sum
    }

    /// Adds the time and the memory of one stage's loop.
    fn add_stage(&self, sum: &mut Estimate, chain: &Chain, stage: &Stage) {
        let (flow, module) = (self.flow, self.flow.module);
        let bytes_of = |value: ValueId| module.ty(value).bytes();
        let is_made_here = |value| {
            module.producer_id(value).is_some_and(|id| stage.body.binary_search(&id).is_ok())
        };
        // What is copied in a slice at a time, and what every slice passes over whole.
        let (mut inputs, mut reread) = (Vec::new(), Vec::new());
        for &id in &stage.body {
            let (node, cut) = (module.node(id), &chain.members[&id]);
            let is_kernel =
                self.stored[id.index()].bytes > 0 || !matches!(node.op(), Op::Elementwise(_));
            sum.added += cycles(module, node);
            sum.per_slice += if is_kernel { KERNEL_CYCLES } else { 0.0 };
            for (position, &operand) in node.operands().iter().enumerate() {
                let base = flow.base(operand);
                match cut.operand(position).map(|axis| flow.source(operand, axis)) {
                    _ if flow.is_formula(base) => {}
                    Some(Some(_)) => inputs.extend((!is_made_here(base)).then_some(base)),
                    Some(None) if bytes_of(operand) <= bytes_of(base) => inputs.push(operand),
                    _ => reread.extend(
                        is_product(node).then_some((base, bytes_of(operand).min(bytes_of(base)))),
                    ),
                }
            }
        }

        let (mut whole, mut largest_part) = (0.0, 0);
        inputs.sort_unstable();
        inputs.dedup();
        for input in inputs {
            sum.added += 0.5 * traffic(bytes_of(input));
            sum.per_slice += KERNEL_CYCLES / 8.0;
            whole += module.producer_id(input).map_or(0, |id| self.stored[id.index()].bytes) as f64;
        }
        for &id in &stage.outputs {
            let (node, stored) = (module.node(id), self.stored[id.index()].bytes);
            for value in node.results().iter().filter(|&value| flow.is_used(value)) {
                let bytes = bytes_of(value);
                let in_arena =
                    if stored > 0 || !flow.is_returned(value) { bytes as f64 } else { 0.0 };
                whole += in_arena;
                if chain.members[&id].result.is_some() {
                    sum.added += 2.0 * traffic(bytes);
                    sum.new += if stored == 0 { in_arena } else { 0.0 };
                } else if !matches!(node.op(), Op::Scatter(_)) {
                    reread.push((value, bytes));
                    // A product adds straight into the sum.
                    largest_part = largest_part.max(if is_product(node) { 0 } else { bytes });
                }
            }
        }
        sum.whole = sum.whole.max((whole as usize).saturating_add(largest_part));

        // A factor is read and packed, and a sum read and written. They share the cache.
        let passed: f64 = reread.iter().map(|&(_, bytes)| bytes as f64).sum();
        reread.sort_unstable();
        reread.dedup();
        let distinct = reread.iter().map(|&(_, bytes)| bytes).fold(0, usize::saturating_add);
        sum.per_slice += 1.5 * passed * cycles_per_byte(distinct);
    }

    /// The consecutive elements that one unit has in the seed's largest sliced tensor.
    fn run_length(&self, seed: NodeId, chain: &Chain) -> f64 {
        let (module, cut) = (self.flow.module, &chain.members[&seed]);
        let node = module.node(seed);
        let results = node.results().iter().filter(|&value| self.flow.is_used(value));
        let all = results.filter_map(|value| Some((value, cut.result?))).chain(cut.sliced(node));
        let largest = all.max_by_key(|&(value, _)| module.ty(value).elements());
        let run =
            largest.map_or(1, |(value, axis)| module.ty(value).shape()[axis..].iter().product());
        run as f64 / chain.units as f64
    }
}

impl Estimate {
    /// The most units whose values take no more than `bytes`, or a few less if they divide evenly.
    fn size_for(&self, bytes: usize) -> usize {
        let most = (self.units as f64 * bytes as f64 / self.peak as f64) as usize;
        let most = most.clamp(1, self.units / 2);
        let even =
            (most - most / 3..=most).rev().take(256).find(|size| self.units.is_multiple_of(*size));
        even.unwrap_or(if most > 64 { most / 16 * 16 } else { most })
    }

    fn slice_bytes(&self, size: usize) -> f64 {
        self.peak as f64 * size as f64 / self.units as f64
    }

    fn extra_cycles(&self, size: usize) -> f64 {
        let slowdown = (SHORTEST_RUN / (self.run * size as f64) - 1.0).max(0.0) / 8.0;
        self.added + self.per_slice * self.units.div_ceil(size) as f64 + self.work * slowdown
    }

    /// The price is the time that is added for each byte that is saved.
    fn to_fit(&self, target: usize) -> Option<Offer> {
        // Other values are alive too, and the arena has gaps.
        let share = (target.saturating_sub(self.whole) / 10 * 8).max(target / 8);
        let size = self.size_for(share);
        let saved = self.crowding * (1.0 - size as f64 / self.units as f64) - self.new;
        let excess = ((self.slice_bytes(size) + self.whole as f64) / target.max(1) as f64).max(1.0);
        // An excess that is due to too few units can be mended by slicing again, inside the loop.
        let price = (self.extra_cycles(size) + self.work / 100.0) / saved * excess.min(4.0);
        (saved > 0.0).then_some(Offer { size, price })
    }

    /// The price is the time that is added, which should be negative. A cut that is nearly free is
    /// taken anyway, since another cut inside it, as of the rows of one head, may then pay.
    fn to_cache(&self) -> Option<Offer> {
        let kind = usize::from(self.has_products);
        let offer = |&bytes: &usize| {
            let size = self.size_for(bytes);
            let faster =
                cycles_per_byte(self.peak) - cycles_per_byte(self.slice_bytes(size) as usize);
            let (gain, extra) = (2.0 * self.sliced * faster, self.extra_cycles(size));
            (extra <= gain / 2.0 + self.work / 50.0).then_some(Offer { size, price: extra - gain })
        };
        let offers = CACHED_SLICES[kind..].iter().filter(|_| self.peak >= WORTH_CACHING[kind]);
        offers.filter_map(offer).min_by(|one, other| one.price.total_cmp(&other.price))
    }
}

/// The time of an op's arithmetic.
fn cycles(module: &Module, node: &Node) -> f64 {
    let values = node.operands().iter().copied().chain(node.results().iter());
    let largest = values.map(|value| module.ty(value).elements()).max().unwrap_or(0) as f64;
    let made = module.ty(node.results().at(0)).elements() as f64;
    let operand = |position: usize| module.ty(node.operands()[position]);
    match node.op() {
        Op::Elementwise(op) => largest * op_cycles(*op, operand(node.operands().len() - 1).dtype()),
        Op::DotGeneral(dot) => {
            let depth = dot.contracting[0].iter().map(|&axis| operand(0).shape()[axis] as f64);
            made * depth.product::<f64>() / LANES
        }
        Op::Convolution(conv) => {
            made * (operand(1).elements() / operand(1).shape()[conv.kernel.batch]) as f64 / LANES
        }
        Op::Gather(_) | Op::DynamicSlice(_) => made,
        Op::Scatter(_) => operand(2).elements() as f64,
        Op::Reduce(_) | Op::Pad(_) | Op::Concatenate { .. } => 2.0 * largest / LANES,
        _ => 8.0 * largest,
    }
}
