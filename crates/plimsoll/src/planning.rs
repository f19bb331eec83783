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
use crate::fitting::{Choice, Drafter};
use crate::matching::frozen_arguments;
use crate::needs::Handles;
use crate::prepared::{FittedKey, PlanKey, Prepared};
use crate::program::{Program, blob_table, blobs};
use crate::room::{Fitting, Room};
use crate::runtime::FOLD_LIMIT;
use crate::weights::Weights;

/// A plan that has been asked for.
pub(crate) struct Planning {
    pub(crate) program: Program,
    pub(crate) weights: Vec<Weights>,
    pub(crate) key: PlanKey,
    pub(crate) deadline: Option<Deadline>,
    pub(crate) fitting: Fitting,
    /// What the files of inputs, and those that the caller keeps open, have asked of the ledger.
    pub(crate) open_files: Demand,
}

impl Planning {
    /// The plan, from the cache if it is there.
    pub(crate) fn prepare(self, placement: &Placement<'_>) -> Result<Arc<Prepared>> {
        self.watch().check().map_err(|stopped| self.place(stopped.into()))?;
        let (plans, room) = (
            &placement.runtime.0.caches.plans,
            Room::new(self.fitting, self.open_files, placement),
        );
        if !self.program.is_last_handle() && !self.weights.iter().any(Weights::is_last_handle) {
            return self.prepare_and_cache(room, placement);
        }
        // The program or some weights are about to drop, which would evict the plan, so it is not
        // cached. Dropping them first leaves the draft as the only owner of each weight, which it
        // frees as soon as it has packed it.
        if let Some(fastest) = plans.get(&self.anchors(), &FittedKey(self.key.clone(), None))
            && room.admits(fastest.need(&room, placement)?)
        {
            return Ok(fastest);
        }
        Ok(Arc::new(self.into_drafter(placement)?.prepare(placement)?.0))
    }

    fn prepare_and_cache(&self, room: Room, placement: &Placement<'_>) -> Result<Arc<Prepared>> {
        let plans = &placement.runtime.0.caches.plans;
        let key = |room| FittedKey(self.key.clone(), room);
        // The key does not say which buffers were lent, but what the bind needed does.
        let is_for_this_bind = |fitted: &Prepared| {
            Ok::<_, Error>(fitted.need(&room, placement)?.held == fitted.needed_bytes)
        };
        let fitted =
            (!room.is_boundless()).then(|| plans.get_or_pass(&self.anchors(), &key(Some(room))));
        let has_fitted = matches!(fitted, Some(Some(_)));
        if let Some(fitted) = fitted.flatten()
            && is_for_this_bind(&fitted)?
        {
            return Ok(fitted);
        }

        let make = || {
            let (module, specialising) = Demand::of(|| self.module());
            let module = module?;
            let folded_bytes = self.folded_bytes(&module)?;
            // The module may have come from the cache, which must not change the plan.
            let made =
                if self.is_specialised_already() { 0 } else { module.bytes() + folded_bytes };
            let before = self.loading(placement).then(specialising.as_if_keeping(made));
            let (prepared, choice) = self.drafter(module, before, placement)?.prepare(placement)?;
            let plan_bytes = prepared.plan.summary().plan_bytes + prepared.signatures.bytes();
            Ok::<_, Error>((prepared, plan_bytes + folded_bytes, choice))
        };
        // Only the fastest plan goes under the plain key. Any other gets out by way of an error.
        let (other, is_fresh) = (Cell::new(None), Cell::new(false));
        let fastest = self.cached(plans, &key(None), &|| {
            is_fresh.set(true);
            let (prepared, owned, choice) = make()?;
            if choice != Choice::default() {
                other.set(Some((prepared, owned, choice)));
                return Err(Error::over_limit("there is no room for the fastest plan"));
            }
            Ok((prepared, owned))
        });
        let (prepared, owned, choice) = match (other.take(), fastest) {
            (Some(other), _) => other,
            (None, Ok(fastest))
                if is_fresh.get() || room.admits(fastest.need(&room, placement)?) =>
            {
                return Ok(fastest);
            }
            (None, Err(error)) if is_fresh.get() => return Err(error),
            // It is another bind's plan, or its error, and that bind may have had another room.
            (None, other) => {
                drop(other);
                make()?
            }
        };
        // A plan that packs less for want of room is not kept, so that the next bind can do better.
        match choice.pack_below.is_none() && choice.squeeze.is_some() && !has_fitted {
            true => plans.insert(&self.anchors(), &key(Some(room)), prepared, owned),
            false => Ok(Arc::new(prepared)),
        }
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

    /// A drafter that neither looks in the cache of modules nor adds to it. The handles are dropped.
    pub(crate) fn into_drafter(self, placement: &Placement<'_>) -> Result<Drafter> {
        let loading = self.loading(placement);
        let (drafter, specialising) = Demand::of(|| {
            let module = match self.is_specialised_already() {
                true => self.program.module().clone(),
                false => Arc::new(self.specialise()?),
            };
            let drafter = self.drafter(module, loading, placement);
            drop(self);
            drafter
        });
        Ok(Drafter { before: loading.then(specialising), ..drafter? })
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
    fn drafter(
        &self,
        module: Arc<Module>,
        before: Demand,
        placement: &Placement<'_>,
    ) -> Result<Drafter> {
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
        let (handles, counting) = Demand::of(|| Handles::new(&self.program, &self.weights));
        Ok(Drafter {
            module,
            options,
            room: Room::new(self.fitting, self.open_files, placement),
            handles: handles.map_err(|error| self.place(error))?,
            before: before.then(counting),
            name: self.program.name().into(),
            deadline: self.deadline.clone(),
        })
    }

    /// What a new runtime is asked for: to load the program, open some files, load the weights,
    /// and be given the binder's settings.
    fn loading(&self, placement: &Placement<'_>) -> Demand {
        let idle = Demand::keeping(placement.runtime.idle_bytes());
        let program = idle.then(self.program.loading()).then(self.open_files);
        let loaded = self.weights.iter().map(Weights::loading).fold(program, Demand::then);
        loaded.then(Demand::keeping(
            placement.tables.reserved_bytes() + placement.bindings.owned_bytes(),
        ))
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
