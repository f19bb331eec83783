//! Runs a program of constants once, as folding does.

use plimsoll_ir::Module;
use plimsoll_sync::{Pool, Subnormals, Watch};
use plimsoll_tensor::{BlobStore, Limits, Result, Tensor};

use crate::{Backend, Bindings, Draft, Executor, PlanOptions, Storage};

/// The results of `module` under the `plain` backend, with zeros for any arguments that it has.
/// Subnormal numbers are flushed to zero.
pub fn evaluate(module: &Module, store: &BlobStore, limits: &Limits) -> Result<Vec<Tensor>> {
    evaluate_with(module, store, limits, Subnormals::default(), Watch::never())
}

/// As [`evaluate`], with a choice about subnormals and a way to stop it.
pub fn evaluate_with(
    module: &Module,
    store: &BlobStore,
    limits: &Limits,
    subnormals: Subnormals,
    watch: &Watch,
) -> Result<Vec<Tensor>> {
    let options = PlanOptions {
        backend: Backend::Plain,
        limits: limits.clone(),
        subnormals,
        ..PlanOptions::default()
    };
    let plan = Draft::watched(module, &options, watch)?.finish_watched(store, watch)?;
    let mut executor = Executor::bind(plan, Bindings::default(), &Pool::new(1)?, store.ledger())?;
    executor.run_with(None, watch)?;
    let results = executor.into_storage().into_iter().skip(module.arguments().len());
    let tensors = results.zip(module.results()).map(|(storage, (_, ty))| match storage.0 {
        Storage::Owned(buffer) => Tensor::new(ty.clone(), buffer),
        _ => unreachable!("nothing was lent"),
    });
    tensors.collect()
}
