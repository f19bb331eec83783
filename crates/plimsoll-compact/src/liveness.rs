//! Finds the values and nodes that a wanted result or an effect depends on.
//!
//! Loop carries and the results of branches and barriers live one by one, so a carry that only feeds itself is
//! dead. A call lives whole: what is dead in it shows once it has been inlined.

use plimsoll_ir::{Module, NodeId, Op, ValueId};
use plimsoll_tensor::{Result, Watch};

use crate::Known;

pub(crate) struct Liveness {
    values: Vec<bool>,
    nodes: Vec<bool>,
}

impl Liveness {
    /// The most that [`of`](Self::of) takes. Each use of a value is pending once at most.
    pub(crate) fn table_bytes(module: &Module) -> usize {
        let uses = module.nodes().map(|(_, node)| {
            node.operands().len() + node.results().len() * (node.regions().len() + 1)
        });
        let by_value = module.value_count() * (1 + size_of::<Option<ValueId>>());
        let pending = 2 * (uses.sum::<usize>() + module.value_count()) * size_of::<ValueId>();
        by_value + module.nodes().len() + pending + module.effects_bytes()
    }

    /// Searches back from `results` and from every effect. A `known` value will become a constant,
    /// so the search stops there.
    pub(crate) fn of(
        module: &Module,
        results: impl IntoIterator<Item = ValueId>,
        known: &Known,
        watch: &Watch,
    ) -> Result<Self> {
        let (values, nodes) =
            (vec![false; module.value_count()], vec![false; module.nodes().len()]);
        let mut search =
            Search { module, live: Self { values, nodes }, pending: Vec::from_iter(results) };
        let carried = loop_results(module);
        module.effects().nodes().iter().for_each(|&node| search.need_node(node));
        while let Some(value) = search.pending.pop() {
            watch.check()?;
            let was_live = std::mem::replace(&mut search.live.values[value.index()], true);
            if was_live || known.contains_key(&value) {
                continue;
            }
            match module.producer_id(value) {
                Some(node) => search.need_result(node, value),
                None => search.pending.extend(carried[value.index()]),
            }
        }
        Ok(search.live)
    }

    pub(crate) fn has_value(&self, value: ValueId) -> bool {
        self.values[value.index()]
    }

    pub(crate) fn has_node(&self, node: NodeId) -> bool {
        self.nodes[node.index()]
    }
}

/// For each parameter of a loop's regions, the loop's result for the same carry.
fn loop_results(module: &Module) -> Vec<Option<ValueId>> {
    let mut results = vec![None; module.value_count()];
    for (_, node) in module.nodes().filter(|(_, node)| matches!(node.op(), Op::While)) {
        for &region in node.regions() {
            let parameters = module.region(region).parameters();
            for (parameter, result) in parameters.iter().zip(node.results().iter()) {
                results[parameter.index()] = Some(result);
            }
        }
    }
    results
}

struct Search<'a> {
    module: &'a Module,
    live: Liveness,
    pending: Vec<ValueId>,
}

impl Search<'_> {
    fn need_result(&mut self, id: NodeId, result: ValueId) {
        self.need_node(id);
        let node = self.module.node(id);
        let Some(position) = node.results().position(result) else { return };
        let returned = |&region| self.module.region(region).results()[position];
        match node.op() {
            Op::While => {
                self.pending.extend([node.operands()[position], returned(&node.regions()[1])]);
            }
            Op::Case => self.pending.extend(node.regions().iter().map(returned)),
            Op::Barrier => self.pending.push(node.operands()[position]),
            _ => {}
        }
    }

    fn need_node(&mut self, id: NodeId) {
        if std::mem::replace(&mut self.live.nodes[id.index()], true) {
            return;
        }
        let node = self.module.node(id);
        // What the node needs whichever of its results are wanted: a loop its condition, and a
        // branch its index. The rest comes result by result, in `need_result`.
        let (operands, regions) = match node.op() {
            Op::While => (&[][..], &node.regions()[..1]),
            Op::Case => (node.operands(), &[][..]),
            Op::Barrier => (&[][..], &[][..]),
            Op::Call { callee, .. } => {
                (node.operands(), &[self.module.function(*callee).body()][..])
            }
            _ => (node.operands(), node.regions()),
        };
        self.pending.extend(operands);
        self.pending.extend(regions.iter().flat_map(|&id| self.module.region(id).results()));
    }
}
