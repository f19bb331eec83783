//! The planner's outcome: a plan whose size is known.

use get_size2::GetSize;
use plimsoll_ir::Module;
use plimsoll_tensor::{Allowance, Blob, Buffer, Owner, Result, Watch};

use crate::code::{self, Assembly, Code, Settings};
use crate::graph::{BlockId, Graph, Origins, StorageClass};
use crate::memory::Timeline;
use crate::plan::Plan;
use crate::stages::{Observer, Placed};
use crate::{Backend, Executor, PlanOptions, Report, Request, Summary, fit, verify};

/// A planned program that has packed no weight and allocated no tensor, so it can be made for a
/// model that is larger than the machine. It holds the module's constants, but not the module. The
/// module's ledger counts its tables.
#[derive(Debug)]
pub struct Draft {
    pub(crate) graph: Graph,
    pub(crate) origins: Origins,
    pub(crate) timeline: Timeline,
    pub(crate) code: Code,
    pub(crate) summary: Summary,
    pub(crate) settings: Settings,
    cycles: f64,
    is_sliced_to_fit: bool,
    /// The module's ledger counts all of the above, as it did the tables that made them.
    pub(crate) allowance: Allowance,
}

impl Draft {
    /// Plans `module`, whose shapes must be static.
    ///
    /// # Errors
    /// If a shape is symbolic, a request does not fit its result, a custom call is not registered,
    /// or a limit would be passed.
    pub fn new(module: &Module, options: &PlanOptions) -> Result<Self> {
        Self::watched(module, options, Watch::never())
    }

    /// As [`new`](Self::new), but it gives up when `watch` says to stop.
    #[doc(hidden)]
    pub fn watched(module: &Module, options: &PlanOptions, watch: &Watch) -> Result<Self> {
        Self::plan(module, options, watch, &mut |_, _| {})
    }

    /// The name of each stage of planning, with the text of the graph after it.
    #[doc(hidden)]
    pub fn listings(module: &Module, options: &PlanOptions) -> Result<Vec<(&'static str, String)>> {
        let mut listings = Vec::new();
        Self::plan(module, options, Watch::never(), &mut |stage, graph| {
            listings.push((stage, graph.to_string()));
        })?;
        Ok(listings)
    }

    fn plan(
        module: &Module,
        options: &PlanOptions,
        watch: &Watch,
        observe: &mut Observer<'_>,
    ) -> Result<Self> {
        let ports = Allowance::of(module.ledger(), Owner::Plans, Summary::most_bytes(module))?;
        let requests = Request::for_each_result(module, &options.requests)?;
        let placed = fit::place(module, options, &requests, watch, observe)?;
        let Placed { mut graph, origins, timeline, is_sliced_to_fit, mut budget, .. } = placed;
        budget.keep(ports.bytes())?;
        drop(ports);
        let (threads, is_checked) = (options.thread_count(), options.checks_flow());
        let cycles = graph.block_cycles(BlockId::MAIN);

        let assembly = Assembly {
            arguments: module.arguments().len(),
            results: module.results().len(),
            threads,
            origins: options.is_profiled.then_some(&origins),
            compiles: options.backend == Backend::Fused && !options.interprets,
            has_windows: options.backend == Backend::Fused,
        };
        let code = code::assemble(&mut graph, assembly, &mut budget);
        // A test or a fuzz target may expect an error for other reasons, and must not miss these.
        if is_checked && !watch.is_stopped() {
            verify::check_addresses(&graph, Watch::never()).expect("the planner is right");
            verify::check_flow(&graph, Watch::never()).expect("the planner is right");
        }
        let code = code?;
        #[cfg(debug_assertions)]
        let code = if options.poison { code.poisoned(&graph, &timeline) } else { code };
        budget.begin(&graph)?;
        budget.keep(code_bytes(&code))?;
        budget.charge(timeline.table_bytes())?;
        let summary = summarise(module, requests, &graph, &timeline, &code);
        let settings = Settings {
            subnormals: options.subnormals,
            most_iterations: options.limits.loop_iterations,
        };
        let allowance = budget.finish(&graph)?;
        Ok(Self {
            graph,
            origins,
            timeline,
            code,
            summary,
            settings,
            cycles,
            is_sliced_to_fit,
            allowance,
        })
    }

    /// A rough estimate of a run's work, by which two drafts of one module can be compared.
    #[doc(hidden)]
    pub fn cycles(&self) -> f64 {
        self.cycles
    }

    /// Whether its sums may be in another order than those of the draft with no squeeze.
    #[doc(hidden)]
    pub fn may_reorder_sums(&self) -> bool {
        self.is_sliced_to_fit
    }

    /// What the plan will take, give and hold.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The partition, the arena over time, and up to `values` of what the arena holds.
    #[doc(hidden)]
    pub fn into_report(self, values: usize) -> Result<Report> {
        let Self { graph, timeline, origins, code, mut allowance, .. } = self;
        // The report takes about the room that the code had.
        let bytes = code_bytes(&code);
        drop(code);
        allowance.refund(bytes);
        let own = Allowance::new(allowance.ledger(), Owner::Plans);
        Report::new(&graph, &timeline, &origins, values, own)
    }

    /// Proves that every read finds its operand. A build with debug assertions has done so already.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        verify::check_flow(&self.graph, Watch::never())
    }
}

fn largest_scratch(graph: &Graph) -> usize {
    let scratch =
        graph.buffers.iter().filter(|(_, buffer)| matches!(buffer.class, StorageClass::Scratch));
    scratch.map(|(_, buffer)| buffer.ty.bytes()).max().unwrap_or(0)
}

/// The allocator's headers for the kernels' small blocks add about a quarter.
fn code_bytes(code: &Code) -> usize {
    code.get_heap_size() * 5 / 4
}

/// The bytes of each constant that the code reads, in the layout that it reads.
pub(crate) fn constant_sizes(graph: &Graph) -> impl Iterator<Item = usize> {
    let used = graph.buffers.iter().filter(|(_, buffer)| {
        matches!(buffer.class, StorageClass::Constant(_) | StorageClass::Packed(..))
            && buffer.address.is_some()
    });
    used.map(|(_, buffer)| buffer.ty.bytes())
}

fn summarise(
    module: &Module,
    requests: Box<[Request]>,
    graph: &Graph,
    timeline: &Timeline,
    code: &Code,
) -> Summary {
    fn total(sizes: impl Iterator<Item = usize>) -> usize {
        sizes.fold(0, usize::saturating_add)
    }
    let mut summary = Summary {
        arguments: module.arguments().map(|(port, ty)| (port.clone(), ty.clone())).collect(),
        results: module.results().map(|(port, ty)| (port.clone(), ty.clone())).collect(),
        requests,
        plan_bytes: 0,
        constant_bytes: total(constant_sizes(graph).map(Blob::footprint)),
        argument_bytes: total(module.arguments().map(|(_, ty)| Buffer::footprint(ty.bytes()))),
        result_bytes: 0,
        arena_bytes: Buffer::footprint(graph.arena_bytes),
        scratch_bytes: largest_scratch(graph),
        peak_live_bytes: timeline.live_bytes().into_iter().max().unwrap_or(0),
        executor_bytes: 0,
    };
    summary.result_bytes = total(summary.result_lens().map(Buffer::footprint));
    summary.plan_bytes =
        Plan::bytes(code.get_heap_size() + summary.heap_bytes(), constant_sizes(graph).count());
    summary.executor_bytes = Executor::bytes(&summary, code);
    summary
}
