//! From a program, its weights and some shapes to a plan, through the caches.

use std::iter;
use std::sync::Arc;

use plimsoll_cache::Anchor;
use plimsoll_compact::Compactor;
use plimsoll_exec::{Draft, PlanOptions};
use plimsoll_ir::Module;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Blob, Error, Result, Watch};

use crate::caches::{CacheKey, CountedCache};
use crate::deadline::{self, Deadline};
use crate::matching::frozen_arguments;
use crate::prepared::{PlanKey, Prepared, Signatures};
use crate::program::{Program, blobs};
use crate::runtime::{FOLD_LIMIT, Runtime};
use crate::weights::Weights;

/// A plan that has been asked for.
pub(crate) struct Planning {
    pub(crate) program: Program,
    pub(crate) weights: Vec<Weights>,
    pub(crate) key: PlanKey,
    pub(crate) deadline: Option<Deadline>,
}

impl Planning {
    /// The plan, from the cache if it is there.
    pub(crate) fn prepare(self) -> Result<Arc<Prepared>> {
        let (runtime, deadline) = (self.program.runtime().clone(), self.deadline.clone());
        let (plans, watch) = (&runtime.0.caches.plans, deadline::watch(deadline.as_ref()));
        watch.check().map_err(|stopped| self.place(stopped.into()))?;
        if !self.program.is_last_handle() && !self.weights.iter().any(Weights::is_last_handle) {
            return self.cached(plans, &self.key, &|| {
                let module = self.module()?;
                let prepared = finish(&runtime, self.draft(&module)?, watch)?;
                let plan = prepared.plan.summary().plan_bytes + prepared.signatures.bytes();
                Ok((prepared, plan + self.folded_bytes(&module)?))
            });
        }
        // The program or some weights are about to drop, which would evict the plan, so it is not
        // cached. Dropping them first leaves the draft as the only owner of each weight, which it
        // frees as soon as it has packed it.
        if let Some(prepared) = plans.get(&self.anchors(), &self.key) {
            return Ok(prepared);
        }
        let draft = self.draft(&*self.module()?)?;
        drop(self);
        finish(&runtime, draft, watch).map(Arc::new)
    }

    /// The program with its weights frozen and its shapes static: its abstract evaluation.
    pub(crate) fn module(&self) -> Result<Arc<Module>> {
        let (program, shapes) = (&self.program, &self.key.shapes);
        if self.weights.is_empty() && shapes.is_empty() {
            return Ok(program.module().clone());
        }
        self.cached(&program.runtime().0.caches.modules, shapes, &|| {
            let frozen = frozen_arguments(program, &self.weights)?;
            let module = program.runtime().compact(program.module(), self.watch(), &|compactor| {
                let mut compactor = freeze(compactor.fold_limit(FOLD_LIMIT), &frozen);
                for (index, ty) in shapes {
                    compactor = compactor.specialize(*index, ty.clone());
                }
                compactor
            });
            let module = module.map_err(|error| self.place(error))?;
            let owned = module.bytes() + self.folded_bytes(&module)?;
            Ok((module, owned))
        })
    }

    pub(crate) fn draft(&self, module: &Module) -> Result<Draft> {
        let runtime = self.program.runtime();
        let mut options = PlanOptions::default();
        options.backend = self.key.backend;
        options.threads = runtime.threads();
        options.subnormals = runtime.subnormals();
        options.requests = self.key.requests.clone();
        options.custom_calls = runtime.0.custom_calls.clone();
        options.limits = runtime.limits().clone();
        Draft::watched(module, &options, self.watch()).map_err(|error| self.place(error))
    }

    /// The cached value, or else that of `compute`. Threads that miss at once share one
    /// computation, but one with a deadline cannot wait for another's, and so does its own.
    fn cached<K: CacheKey, V: Send + Sync>(
        &self,
        cache: &CountedCache<K, V>,
        key: &K,
        compute: &dyn Fn() -> Result<(V, usize)>,
    ) -> Result<Arc<V>> {
        match self.deadline {
            None => cache.get_or_compute(&self.anchors(), key, compute),
            Some(_) => cache.get_or_compute_alone(&self.anchors(), key, compute),
        }
    }

    /// The weak keys of its cache entries.
    fn anchors(&self) -> Vec<&Anchor> {
        iter::once(self.program.anchor()).chain(self.weights.iter().map(Weights::anchor)).collect()
    }

    /// The bytes of the constants that exist only for `module`'s shapes. Those of the program and
    /// the weights are shared by every entry, and charged to none.
    fn folded_bytes(&self, module: &Module) -> Result<usize> {
        let mut folded = blobs(module);
        let frozen = frozen_arguments(&self.program, &self.weights)?.into_iter().flatten();
        let weights = frozen.filter_map(Literal::blob).map(Blob::id);
        for shared in blobs(self.program.module()).into_keys().chain(weights) {
            folded.remove(&shared);
        }
        Ok(folded.into_values().map(Blob::footprint).sum())
    }

    fn watch(&self) -> &Watch {
        deadline::watch(self.deadline.as_ref())
    }

    fn place(&self, error: Error) -> Error {
        error.at(self.program.name())
    }
}

/// Has `compactor` replace each argument that has a weight in `frozen`.
pub(crate) fn freeze<'a>(
    mut compactor: Compactor<'a>,
    frozen: &[Option<&Literal>],
) -> Compactor<'a> {
    for (index, weight) in frozen.iter().enumerate() {
        if let Some(weight) = *weight {
            compactor = compactor.freeze(index, weight.clone());
        }
    }
    compactor
}

/// Packs the weights and assembles the code.
fn finish(runtime: &Runtime, draft: Draft, watch: &Watch) -> Result<Prepared> {
    let signatures = Signatures::new(runtime.ledger(), draft.summary())?;
    Ok(Prepared { plan: draft.finish_watched(&runtime.0.store, watch)?, signatures })
}
