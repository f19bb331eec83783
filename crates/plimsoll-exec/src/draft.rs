//! The planner's stages in order, and their outcome: a plan whose size is known.

use std::sync::Arc;

use get_size2::GetSize;
use plimsoll_ir::Module;
use plimsoll_kernels::Isa;
use plimsoll_tensor::{Blob, BlobStore, Buffer, Owner, Result, Watch};

use crate::code::{self, Code, Settings};
use crate::graph::{Graph, Origins, StorageClass};
use crate::memory::{self, Timeline};
use crate::passes::{self, Target};
use crate::plan::{Plan, Shared};
use crate::{Backend, Executor, PlanOptions, Report, Request, Summary, lower, verify};

/// A planned program that has packed no weight and allocated no tensor, so it can be made for a
/// model that is larger than the machine. It holds the module's constants, but not the module.
#[derive(Debug)]
pub struct Draft {
    graph: Graph,
    origins: Origins,
    timeline: Timeline,
    code: Code,
    summary: Summary,
    settings: Settings,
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
        observe: &mut dyn FnMut(&'static str, &Graph),
    ) -> Result<Self> {
        let requests = Request::for_each_result(module, &options.requests)?;
        let isa = options.isa.map_or_else(Isa::detect, Ok)?;
        let threads = if options.backend == Backend::Plain { 1 } else { options.threads.max(1) };
        let origins = Origins::new(module);
        let mut after = |stage, graph: &Graph| {
            observe(stage, graph);
            // Assembly checks this in any build. Here it says which stage went wrong.
            let verdict = if cfg!(debug_assertions) {
                verify::check_types(graph, Watch::never())
            } else {
                Ok(())
            };
            verdict.unwrap_or_else(|error| panic!("after `{stage}`, {error}"));
        };

        let mut graph = lower::lower(module, options, &requests, isa, watch)?;
        after("lower", &graph);
        passes::fuse(&mut graph, watch)?;
        after("fuse", &graph);
        passes::prune(&mut graph, watch)?;
        after("prune", &graph);
        passes::schedule(&mut graph, watch)?;
        after("schedule", &graph);
        let target = Target { isa, threads, custom_calls: &options.custom_calls };
        passes::prepare(&mut graph, &target, &origins, watch)?;
        after("prepare", &graph);
        let timeline = memory::plan(&mut graph, watch)?;
        after("place", &graph);

        let ports = [module.arguments().len(), module.results().len()];
        let code = code::assemble(&mut graph, ports, threads, watch);
        // A test or a fuzz target may expect an error for other reasons, and must not miss these.
        if cfg!(debug_assertions) && !watch.is_stopped() {
            verify::check_addresses(&graph, Watch::never()).expect("the planner is right");
            verify::check_flow(&graph, Watch::never()).expect("the planner is right");
        }
        let code = code?;
        let summary = summarise(module, requests, &graph, &timeline, &code);
        let settings = Settings {
            subnormals: options.subnormals,
            most_iterations: options.limits.loop_iterations,
        };
        Ok(Self { graph, origins, timeline, code, summary, settings })
    }

    /// What the plan will take, give and hold.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The partition, and the arena over time.
    #[doc(hidden)]
    pub fn report(&self) -> Report {
        Report::new(&self.graph, &self.timeline, &self.origins)
    }

    /// Proves that every read finds its operand. A build with debug assertions has done so already.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        verify::check_flow(&self.graph, Watch::never())
    }

    /// Reserves the plan, and packs the weights that want it. A layout that `store` already has is
    /// shared. Each original is let go as soon as it has been packed.
    ///
    /// # Errors
    /// If the store's ledger has no room.
    pub fn finish(self, store: &BlobStore) -> Result<Plan> {
        self.finish_watched(store, Watch::never())
    }

    /// As [`finish`](Self::finish), but it gives up when `watch` says to stop.
    #[doc(hidden)]
    pub fn finish_watched(self, store: &BlobStore, watch: &Watch) -> Result<Plan> {
        let Self { graph, code, summary, settings, timeline, origins } = self;
        let _reservation = store.ledger().reserve(Owner::Plans, summary.plan_bytes)?;
        let mut constants = Vec::with_capacity(constant_sizes(&graph).count());
        let Graph { buffers, blocks, .. } = graph;
        drop((blocks, timeline, origins));
        for (_, buffer) in buffers.into_iter().filter(|(_, buffer)| buffer.address.is_some()) {
            match buffer.class {
                StorageClass::Constant(blob) => constants.push(blob),
                StorageClass::Packed(blob, packing) => {
                    constants.push(store.derive(&blob, &packing.key(), || {
                        let mut packed =
                            Buffer::zeroed(packing.bytes(), store.ledger(), Owner::Constants)?;
                        packing.pack_until(&blob, &mut packed, &|| watch.is_stopped());
                        watch.check()?;
                        Ok(packed)
                    })?);
                }
                _ => {}
            }
        }
        Ok(Plan(Arc::new(Shared {
            code,
            constants: constants.into(),
            summary,
            settings,
            _reservation,
        })))
    }
}

/// The bytes of each constant that the code reads, in the layout that it reads.
fn constant_sizes(graph: &Graph) -> impl Iterator<Item = usize> {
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
    let scratch =
        graph.buffers.iter().filter(|(_, buffer)| matches!(buffer.class, StorageClass::Scratch));
    let mut summary = Summary {
        arguments: module.arguments().map(|(port, ty)| (port.clone(), ty.clone())).collect(),
        results: module.results().map(|(port, ty)| (port.clone(), ty.clone())).collect(),
        requests,
        plan_bytes: 0,
        constant_bytes: total(constant_sizes(graph).map(Blob::footprint)),
        argument_bytes: total(module.arguments().map(|(_, ty)| Buffer::footprint(ty.bytes()))),
        result_bytes: 0,
        arena_bytes: Buffer::footprint(graph.arena_bytes),
        scratch_bytes: scratch.map(|(_, buffer)| buffer.ty.bytes()).max().unwrap_or(0),
        peak_live_bytes: timeline.live_bytes().into_iter().max().unwrap_or(0),
        executor_bytes: 0,
    };
    summary.result_bytes = total(summary.result_lens().map(Buffer::footprint));
    summary.plan_bytes =
        Plan::bytes(code.get_heap_size() + summary.heap_bytes(), constant_sizes(graph).count());
    summary.executor_bytes = Executor::bytes(&summary, code.addresses());
    summary
}
