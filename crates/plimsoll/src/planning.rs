//! From a program, its weights and some shapes to a plan, through the caches.

use std::cell::Cell;
use std::iter;
use std::sync::Arc;

use plimsoll_cache::Anchor;
use plimsoll_compact::Compactor;
use plimsoll_exec::PlanOptions;
use plimsoll_ir::Module;
use plimsoll_ir::op::Literal;
use plimsoll_tensor::{Blob, Demand, Error, Result, Watch};

use crate::caches::{CacheKey, CountedCache};
use crate::deadline::{self, Deadline};
use crate::executor::Placement;
use crate::fitting::Drafter;
use crate::matching::frozen_arguments;
use crate::prepared::{PlanKey, Prepared};
use crate::program::{Program, blob_table, blobs};
use crate::room::Fitting;
use crate::runtime::FOLD_LIMIT;
use crate::weights::Weights;

/// A plan that has been asked for.
pub(crate) struct Planning {
    pub(crate) program: Program,
    pub(crate) weights: Vec<Weights>,
    pub(crate) key: PlanKey,
    pub(crate) deadline: Option<Deadline>,
    #[allow(dead_code, reason = "planning does not read it yet")]
    pub(crate) fitting: Fitting,
    /// What the files of inputs, and those that the caller keeps open, have asked of the ledger.
    #[allow(dead_code, reason = "planning does not read it yet")]
    pub(crate) open_files: Demand,
}

impl Planning {
    /// The plan, from the cache if it is there.
    pub(crate) fn prepare(self, placement: &Placement<'_>) -> Result<Arc<Prepared>> {
        let plans = &placement.runtime.0.caches.plans;
        self.watch().check().map_err(|stopped| self.place(stopped.into()))?;
        if !self.program.is_last_handle() && !self.weights.iter().any(Weights::is_last_handle) {
            return self.prepare_and_cache(placement);
        }
        // The program or some weights are about to drop, which would evict the plan, so it is not
        // cached. Dropping them first leaves the draft as the only owner of each weight, which it
        // frees as soon as it has packed it.
        if let Some(prepared) = plans.get(&self.anchors(), &self.key) {
            return Ok(prepared);
        }
        let drafter = self.drafter(self.uncached_module()?);
        drop(self);
        Ok(Arc::new(drafter.prepare(placement)?.0))
    }

    fn prepare_and_cache(&self, placement: &Placement<'_>) -> Result<Arc<Prepared>> {
        // A plan that packs less for want of room is slower. It is kept out of the cache, by way of
        // an error, so that the next bind can do better.
        let makeshift = Cell::new(None);
        let cached = self.cached(&placement.runtime.0.caches.plans, &self.key, &|| {
            let module = self.module()?;
            let folded_bytes = self.folded_bytes(&module)?;
            let (prepared, is_fastest) = self.drafter(module).prepare(placement)?;
            if !is_fastest {
                makeshift.set(Some(prepared));
                return Err(Error::over_limit("there is no room to pack every weight"));
            }
            let plan_bytes = prepared.plan.summary().plan_bytes + prepared.signatures.bytes();
            Ok((prepared, plan_bytes + folded_bytes))
        });
        makeshift.take().map_or(cached, |prepared| Ok(Arc::new(prepared)))
    }

    /// The program with its weights frozen and its shapes static: its abstract evaluation.
    pub(crate) fn module(&self) -> Result<Arc<Module>> {
        if self.is_specialised_already() {
            return Ok(self.program.module().clone());
        }
        self.cached(&self.program.runtime().0.caches.modules, &self.key.shapes, &|| {
            let module = self.specialise()?;
            let owned = module.bytes() + self.folded_bytes(&module)?;
            Ok((module, owned))
        })
    }

    /// As [`module`](Self::module), but it neither looks in the cache nor adds to it.
    pub(crate) fn uncached_module(&self) -> Result<Arc<Module>> {
        match self.is_specialised_already() {
            true => Ok(self.program.module().clone()),
            false => self.specialise().map(Arc::new),
        }
    }

    fn is_specialised_already(&self) -> bool {
        self.weights.is_empty() && self.key.shapes.is_empty()
    }

    fn specialise(&self) -> Result<Module> {
        let frozen = frozen_arguments(&self.program, &self.weights)?;
        let module =
            self.program.runtime().compact(self.program.module(), self.watch(), &|compactor| {
                let mut compactor = freeze(compactor.fold_limit(FOLD_LIMIT), &frozen);
                for (index, ty) in &self.key.shapes {
                    compactor = compactor.specialize(*index, ty.clone());
                }
                compactor
            });
        module.map_err(|error| self.place(error))
    }

    /// What plans `module` as was asked, and keeps neither the program nor the weights alive.
    pub(crate) fn drafter(&self, module: Arc<Module>) -> Drafter {
        let runtime = self.program.runtime();
        let mut options = PlanOptions::default();
        options.backend = self.key.backend;
        options.threads = runtime.threads();
        options.subnormals = runtime.subnormals();
        options.requests = self.key.requests.clone();
        options.is_profiled = self.key.is_profiled;
        options.custom_calls = runtime.0.custom_calls.clone();
        options.limits = runtime.limits().clone();
        options.skips_flow_check = runtime.0.skips_flow_check;
        Drafter {
            module,
            options,
            name: self.program.name().into(),
            deadline: self.deadline.clone(),
        }
    }

    /// What loading the program, opening some files and then loading the weights ask of the ledger.
    pub(crate) fn loading(&self, open_files: Demand) -> Demand {
        let program = self.program.loading().then(open_files);
        self.weights.iter().map(Weights::loading).fold(program, Demand::then)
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
        let _tables = (blob_table(module)?, blob_table(self.program.module())?);
        let mut folded = blobs(module);
        let frozen = frozen_arguments(&self.program, &self.weights)?.into_iter().flatten();
        let weights = frozen.filter_map(Literal::blob).map(Blob::id);
        for shared in blobs(self.program.module()).into_keys().chain(weights) {
            folded.remove(&shared);
        }
        Ok(folded.into_values().map(Blob::reserved_bytes).sum())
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
