//! Measures a module as if its calls were inlined, without inlining them.
//!
//! Forty functions that each call the next one twice inline to 2⁴⁰ ops. Each region is measured
//! once and the answer reused at every call, so such a program is refused at once.

use plimsoll_ir::{Module, Op, RegionId};
use plimsoll_tensor::{Error, Limits, Result, Watch};

pub(crate) fn table_bytes(module: &Module) -> usize {
    module.region_count() * size_of::<State>()
}

/// Refuses a module that is recursive, or that inlining would take over a limit. The calls count
/// among its ops.
pub(crate) fn check(module: &Module, limits: &Limits, watch: &Watch) -> Result<()> {
    let states = vec![State::Unseen; module.region_count()];
    let mut walk = Walk { module, limits, watch, states };
    let Extent { ops, .. } = walk.region(module.function(module.entry()).body(), 1)?;
    if ops > limits.ops {
        return Err(Error::over_limit(format!(
            "once its calls are inlined, the program is over the limit of {} ops",
            limits.ops
        )));
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Extent {
    ops: usize,
    /// How many levels of regions and calls lie within.
    height: usize,
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// The walk is inside it, so a call to it is a recursion.
    Entered,
    Measured(Extent),
}

struct Walk<'a> {
    module: &'a Module,
    limits: &'a Limits,
    watch: &'a Watch,
    states: Vec<State>,
}

impl Walk<'_> {
    fn region(&mut self, id: RegionId, depth: usize) -> Result<Extent> {
        if let State::Measured(extent) = self.states[id.index()] {
            return self.check_depth(depth + extent.height).map(|()| extent);
        }
        self.check_depth(depth)?;
        self.states[id.index()] = State::Entered;
        let mut whole = Extent::default();
        for &node_id in self.module.region(id).nodes() {
            let node = self.module.node(node_id);
            self.watch.check()?;
            for region in node.regions().iter().copied().chain(self.callee(node.op())?) {
                let inner = self.region(region, depth + 1)?;
                whole.ops = whole.ops.saturating_add(inner.ops);
                whole.height = whole.height.max(inner.height + 1);
            }
            whole.ops = whole.ops.saturating_add(1);
        }
        self.states[id.index()] = State::Measured(whole);
        Ok(whole)
    }

    fn callee(&self, op: &Op) -> Result<Option<RegionId>> {
        let Op::Call { callee, .. } = op else { return Ok(None) };
        let function = self.module.function(*callee);
        if matches!(self.states[function.body().index()], State::Entered) {
            let name = function.name();
            return Err(Error::unsupported(format!("@{name} is recursive, so it has no bound")));
        }
        Ok(Some(function.body()))
    }

    fn check_depth(&self, depth: usize) -> Result<()> {
        match self.limits.nesting {
            limit if depth <= limit => Ok(()),
            limit => Err(Error::over_limit(format!(
                "regions and calls nest deeper than the limit of {limit}"
            ))),
        }
    }
}
