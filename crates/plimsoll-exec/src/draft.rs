//! A plan whose size is known, before any of it is reserved.

use std::collections::HashSet;

use plimsoll_ir::Module;
use plimsoll_kernels::Isa;
use plimsoll_tensor::{Blob, BlobStore, Buffer, Error, Owner, Result, Watch};

use crate::graph::{Graph, Home};
use crate::memory::{self, Memory};
use crate::plan::{Code, Plan};
use crate::report::Origins;
use crate::{
    Backend, Executor, PlanOptions, Report, Request, Subnormals, Summary, lower, optimise,
};

/// A planned program that has packed no weight and allocated no tensor, so it can be made for a
/// model that is larger than the machine. It holds the module's constants, but not the module.
#[derive(Debug)]
pub struct Draft {
    graph: Graph,
    memory: Memory,
    origins: Origins,
    summary: Summary,
    threads: usize,
    loop_iterations: u64,
    subnormals: Subnormals,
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
        watch.check()?;
        let requests = requests(module, &options.requests)?;
        let threads = if options.backend == Backend::Plain { 1 } else { options.threads.max(1) };
        let mut graph = lower::lower(module, options, &requests)?;
        optimise::optimise(&mut graph, options.isa.map_or_else(Isa::detect, Ok)?, threads)?;
        let memory = Memory::plan(&graph);
        let summary = summarise(module, requests, &graph, &memory);
        let (origins, loop_iterations) = (Origins::new(module), options.limits.loop_iterations);
        let draft = Self {
            graph,
            memory,
            origins,
            summary,
            threads,
            loop_iterations,
            subnormals: options.subnormals,
        };
        // So the checker judges every plan that a test or a fuzz target makes.
        if cfg!(debug_assertions) && draft.summary.arena_bytes < usize::MAX / 2 {
            draft.check().expect("the planner is wrong");
        }
        Ok(draft)
    }

    /// What the plan will take, give and hold.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The partition, and the arena over time.
    #[doc(hidden)]
    pub fn report(&self) -> Report {
        Report::new(&self.graph, &self.memory, &self.origins)
    }

    /// Proves that every read finds its operand, with code that the planner does not share.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        memory::check(&self.graph, &self.memory.addresses, self.memory.arena_bytes)
            .map_err(Error::invalid)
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
        let Self { mut graph, memory, summary, threads, loop_iterations, subnormals, .. } = self;
        let reservation = store.ledger().reserve(Owner::Plans, summary.plan_bytes)?;
        let code = Code::assemble(&mut graph, &memory, &summary);
        let mut constants = Vec::with_capacity(used_constants(&graph, &memory).count());
        for (buffer, address) in graph.buffers.into_iter().zip(memory.addresses) {
            watch.check()?;
            match buffer.home {
                Home::Constant(blob, None) if address.is_some() => constants.push(blob),
                Home::Constant(blob, Some(packing)) => {
                    constants.push(store.derive(&blob, &packing.key(), || {
                        let mut packed =
                            Buffer::zeroed(packing.bytes(), store.ledger(), Owner::Constants)?;
                        packing.pack(&blob, &mut packed);
                        Ok(packed)
                    })?);
                }
                _ => {}
            }
        }
        Ok(Plan::new(
            code,
            constants.into(),
            summary,
            threads,
            loop_iterations,
            subnormals,
            reservation,
        ))
    }
}

/// One request for each result, checked.
fn requests(module: &Module, given: &[Request]) -> Result<Box<[Request]>> {
    let (results, arguments): (_, Vec<_>) = (module.results(), module.arguments().collect());
    if given.is_empty() {
        return Ok(results.map(|_| Request::Write).collect());
    }
    if given.len() != results.len() {
        return Err(Error::invalid(format!(
            "{} requests for {} results",
            given.len(),
            results.len()
        )));
    }
    let mut replaced = HashSet::new();
    for ((port, ty), request) in results.zip(given) {
        let (&Request::Replace(index), name) = (request, &port.name) else { continue };
        let fault = match arguments.get(index) {
            None => format!("there is no argument {index} for it to replace"),
            Some((argument, other)) if *other != ty => {
                format!("it is {ty}, and cannot replace `{}`, which is {other}", argument.name)
            }
            Some((argument, _)) if !replaced.insert(index) => {
                format!("another result already replaces `{}`", argument.name)
            }
            Some(_) => continue,
        };
        return Err(Error::invalid(format!("`{name}`: {fault}")));
    }
    Ok(given.into())
}

fn used_constants<'a>(graph: &'a Graph, memory: &'a Memory) -> impl Iterator<Item = usize> + 'a {
    let buffers = graph.buffers.iter().zip(&memory.addresses);
    let used = buffers
        .filter(|(buffer, address)| matches!(buffer.home, Home::Constant(..)) && address.is_some());
    used.map(|(buffer, _)| buffer.ty.bytes())
}

fn summarise(module: &Module, requests: Box<[Request]>, graph: &Graph, memory: &Memory) -> Summary {
    fn total(sizes: impl Iterator<Item = usize>) -> usize {
        sizes.fold(0, usize::saturating_add)
    }
    let scratch = graph.buffers.iter().filter(|buffer| matches!(buffer.home, Home::Scratch));
    let mut summary = Summary {
        arguments: module.arguments().map(|(port, ty)| (port.clone(), ty.clone())).collect(),
        results: module.results().map(|(port, ty)| (port.clone(), ty.clone())).collect(),
        requests,
        plan_bytes: 0,
        constant_bytes: total(used_constants(graph, memory).map(Blob::footprint)),
        argument_bytes: total(module.arguments().map(|(_, ty)| Buffer::footprint(ty.bytes()))),
        result_bytes: 0,
        arena_bytes: Buffer::footprint(memory.arena_bytes),
        scratch_bytes: scratch.map(|buffer| buffer.ty.bytes()).max().unwrap_or(0),
        peak_live_bytes: memory.live_bytes(graph.tasks.len()).into_iter().max().unwrap_or(0),
        executor_bytes: 0,
    };
    let (constants, size) = (used_constants(graph, memory).count(), Code::measure(graph, memory));
    summary.result_bytes = total(summary.result_lens().map(Buffer::footprint));
    summary.plan_bytes = Plan::bytes(size.bytes + summary.heap_bytes(), constants);
    summary.executor_bytes = Executor::bytes(&summary, constants, size.places);
    summary
}
