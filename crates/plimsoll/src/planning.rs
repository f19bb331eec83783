//! From a program, its weights and some shapes to a plan, through the caches.

use std::iter;
use std::sync::Arc;

use get_size2::GetSize;
use plimsoll_cache::Anchor;
use plimsoll_exec::{Backend, Draft, Plan, PlanOptions, Request, Summary};
use plimsoll_ir::Module;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Blob, Error, Owner, Reservation, Result, TensorType};

use crate::program::blobs;
use crate::signature::Side;
use crate::{Program, Runtime, Signature, Weights, weights};

/// The type of each symbolic argument that is not frozen, by its index in the program.
pub(crate) type Shapes = Vec<(usize, TensorType)>;

/// All that a plan depends on, beyond its program, its weights and its runtime.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Options {
    pub(crate) shapes: Shapes,
    pub(crate) backend: Backend,
    pub(crate) requests: Vec<Request>,
}

impl GetSize for Options {
    fn get_heap_size_with_tracker<T: get_size2::GetSizeTracker>(&self, tracker: T) -> (usize, T) {
        (self.shapes.get_heap_size() + size_of_val(&*self.requests), tracker)
    }
}

/// A plan with the names of its arguments and results.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub(crate) plan: Plan,
    pub(crate) names: Names,
}

#[derive(Debug)]
pub(crate) struct Names {
    pub(crate) arguments: Signature,
    pub(crate) results: Signature,
    reservation: Reservation,
}

impl Names {
    pub(crate) fn new(runtime: &Runtime, summary: &Summary) -> Result<Self> {
        let arguments = summary.arguments().iter().map(|(port, ty)| (port, ty));
        let arguments = Signature::new(Side::Arguments, arguments);
        let results = summary.results().iter().map(|(port, ty)| (port, ty));
        let results = Signature::new(Side::Results, results);
        let shared = size_of::<Prepared>() + 2 * size_of::<usize>();
        let bytes = shared + arguments.heap_bytes() + results.heap_bytes();
        Ok(Self { arguments, results, reservation: runtime.ledger().reserve(Owner::Plans, bytes)? })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.reservation.bytes()
    }

    /// What they add to an executor, which also keeps a flag for each argument.
    pub(crate) fn executor_bytes(&self) -> usize {
        self.bytes() + self.arguments.len()
    }

    pub(crate) fn bound_bytes(&self, summary: &Summary) -> usize {
        summary.bound_bytes().saturating_add(self.executor_bytes())
    }
}

/// A plan that has been asked for.
pub(crate) struct Planning {
    pub(crate) program: Program,
    pub(crate) weights: Vec<Weights>,
    pub(crate) options: Options,
}

impl Planning {
    /// The plan, from the cache if it is there.
    pub(crate) fn prepare(self) -> Result<Arc<Prepared>> {
        let runtime = self.program.runtime().clone();
        let plans = &runtime.0.caches.plans;
        if !self.program.is_last_handle() && !self.weights.iter().any(Weights::is_last_handle) {
            return plans.get_or_compute(&self.keys(), &self.options, || {
                let module = self.module()?;
                let prepared = finish(&runtime, self.draft(&module)?)?;
                let plan = prepared.plan.summary().plan_bytes + prepared.names.bytes();
                Ok((prepared, plan + self.folded_bytes(&module)?))
            });
        }
        // A key is about to die, so nothing is worth caching. Letting go of the keys first leaves
        // the draft as the only owner of each weight, which it frees as soon as it has packed it.
        if let Some(prepared) = plans.get(&self.keys(), &self.options) {
            return Ok(prepared);
        }
        let draft = self.draft(&*self.module()?)?;
        drop(self);
        finish(&runtime, draft).map(Arc::new)
    }

    /// The program with its weights frozen and its shapes static: its abstract evaluation.
    pub(crate) fn module(&self) -> Result<Arc<Module>> {
        let (program, shapes) = (&self.program, &self.options.shapes);
        if self.weights.is_empty() && shapes.is_empty() {
            return Ok(program.module().clone());
        }
        program.runtime().0.caches.modules.get_or_compute(&self.keys(), shapes, || {
            let mut compactor = program.runtime().compactor();
            for (index, literal) in self.frozen()? {
                compactor = compactor.freeze(index, literal.clone());
            }
            for (index, ty) in shapes {
                compactor = compactor.specialize(*index, ty.clone());
            }
            let module = compactor.compact(program.module()).map_err(|error| self.place(error))?;
            let owned = module.bytes() + self.folded_bytes(&module)?;
            Ok((module, owned))
        })
    }

    pub(crate) fn draft(&self, module: &Module) -> Result<Draft> {
        let runtime = self.program.runtime();
        let mut options = PlanOptions::default();
        options.backend = self.options.backend;
        options.threads = runtime.threads();
        options.requests = self.options.requests.clone();
        options.custom_calls = runtime.0.custom_calls.clone();
        options.limits = runtime.limits().clone();
        Draft::new(module, &options).map_err(|error| self.place(error))
    }

    fn keys(&self) -> Vec<&Anchor> {
        iter::once(self.program.anchor()).chain(self.weights.iter().map(Weights::anchor)).collect()
    }

    fn frozen(&self) -> Result<impl Iterator<Item = (usize, &Literal)>> {
        let assigned = weights::assign(&self.program, &self.weights)?.into_iter().enumerate();
        Ok(assigned.filter_map(|(index, literal)| Some((index, literal?))))
    }

    /// The bytes of the constants that exist only for `module`'s shapes. Those of the program and
    /// the weights are shared by every entry, and charged to none.
    fn folded_bytes(&self, module: &Module) -> Result<usize> {
        let mut folded = blobs(module);
        let weights = self.frozen()?.filter_map(|(_, literal)| literal.blob()).map(Blob::id);
        for shared in blobs(self.program.module()).into_keys().chain(weights) {
            folded.remove(&shared);
        }
        Ok(folded.into_values().map(Blob::footprint).sum())
    }

    fn place(&self, error: Error) -> Error {
        error.at(self.program.name())
    }
}

fn finish(runtime: &Runtime, draft: Draft) -> Result<Prepared> {
    let names = Names::new(runtime, draft.summary())?;
    Ok(Prepared { plan: draft.finish(&runtime.0.store)?, names })
}
