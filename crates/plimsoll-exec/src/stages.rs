//! The planner's stages in order, from a module to a graph whose buffers have addresses.

use plimsoll_ir::{Module, NodeId};
use plimsoll_kernels::Isa;
use plimsoll_tensor::{Result, Watch};

use crate::budget::Budget;
use crate::graph::{Graph, Origins};
use crate::lower::{self, SliceLoops};
use crate::memory::{self, Timeline};
use crate::passes::{self, Target};
use crate::{PlanOptions, Request, verify};

/// Is shown the graph after each stage, with the stage's name.
pub(crate) type Observer<'a> = dyn FnMut(&'static str, &Graph) + 'a;

/// The stages up to placing, which [fitting](crate::fit) may go through several times.
pub(crate) struct Stages<'a, 'o, 'w> {
    pub(crate) options: &'a PlanOptions,
    pub(crate) requests: &'a [Request],
    pub(crate) watch: &'w Watch,
    /// A kernel that can do with less keeps its scratch within this.
    pub(crate) most_scratch: usize,
    pub(crate) observe: &'a mut Observer<'o>,
}

/// A graph whose buffers have addresses.
pub(crate) struct Placed<'w> {
    pub(crate) graph: Graph,
    pub(crate) origins: Origins,
    pub(crate) timeline: Timeline,
    /// For each buffer that lowering made, the op that it was for.
    pub(crate) made_by: Vec<Option<NodeId>>,
    /// The most bytes that are alive at once, scratch aside.
    pub(crate) peak_of_values: usize,
    pub(crate) is_sliced_to_fit: bool,
    pub(crate) budget: Budget<'w>,
}

impl<'w> Stages<'_, '_, 'w> {
    /// With a `target`, values are made again if more bytes than that would be alive at once.
    pub(crate) fn place(
        &mut self,
        module: &Module,
        slice_loops: &SliceLoops,
        target: Option<usize>,
    ) -> Result<Placed<'w>> {
        let options = self.options;
        let mut budget = Budget::new(module.ledger(), self.watch)?;
        budget.keep(Origins::bytes(module))?;
        let isa = options.isa.map_or_else(Isa::detect, Ok)?;
        let origins = Origins::new(module);
        let mut after = |stage, graph: &Graph| {
            (self.observe)(stage, graph);
            // Assembly checks this in any build. Here it says which stage went wrong.
            let verdict = if options.checks_flow() {
                verify::check_types(graph, Watch::never())
            } else {
                Ok(())
            };
            verdict.unwrap_or_else(|error| panic!("after `{stage}`, {error}"));
        };

        let (mut graph, made_by) =
            lower::lower(module, slice_loops, options, self.requests, isa, &mut budget)?;
        after("lower", &graph);
        passes::find_recipes(&mut graph, &mut budget)?;
        after("recipes", &graph);
        passes::fuse(&mut graph, &mut budget)?;
        after("fuse", &graph);
        passes::prune(&mut graph, &mut budget)?;
        after("prune", &graph);
        passes::recompute_residuals(&mut graph, &mut budget)?;
        after("residuals", &graph);
        passes::scalarise(&mut graph, options.subnormals, &mut budget)?;
        after("scalarise", &graph);
        passes::accumulate(&mut graph, &mut budget)?;
        after("accumulate", &graph);
        passes::schedule(&mut graph, &mut budget)?;
        after("schedule", &graph);
        if let Some(target) = target {
            passes::recompute(&mut graph, target, &mut budget)?;
            after("recompute", &graph);
        }
        let target = Target {
            isa,
            threads: options.thread_count(),
            pack_below: options.pack_below.unwrap_or(usize::MAX),
            most_scratch: self.most_scratch,
            custom_calls: &options.custom_calls,
        };
        passes::prepare(&mut graph, &target, &origins, &mut budget)?;
        after("prepare", &graph);
        let timeline = memory::plan(&mut graph, &mut budget)?;
        after("place", &graph);
        budget.begin(&graph)?;
        budget.charge(timeline.table_bytes())?;
        let peak_of_values = timeline.live_value_bytes(&graph).into_iter().max().unwrap_or(0);
        Ok(Placed {
            graph,
            origins,
            timeline,
            made_by,
            peak_of_values,
            is_sliced_to_fit: false,
            budget,
        })
    }
}
