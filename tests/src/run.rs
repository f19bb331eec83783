//! Plans, binds and runs a module.

use plimsoll_exec::{Backend, Bindings, Draft, Executor, Isa, PlanOptions, Storage};
use plimsoll_ir::Module;
use plimsoll_sync::Pool;
use plimsoll_tensor::{BlobStore, Buffer, Ledger, Owner, Result, Tensor};

/// Poisoning looks at the whole arena around each kernel, which is too slow for the largest programs.
const MOST_POISONED_OPS: usize = 4000;

/// The default options, but for these. With no `isa`, the CPU's best is used.
pub fn options(backend: Backend, threads: usize, isa: Option<Isa>) -> PlanOptions {
    let mut options = PlanOptions::default();
    (options.backend, options.threads, options.isa) = (backend, threads, isa);
    options
}

/// An executor with its own ledger and copy of `inputs`, of a plan that the checker has passed. With
/// debug assertions its arena is poisoned, so that a kernel that strays is caught.
pub fn bind(
    module: &Module,
    inputs: &[Tensor],
    options: &PlanOptions,
) -> Result<Executor<'static>> {
    let mut options = options.clone();
    options.poison = module.op_count() <= MOST_POISONED_OPS;
    let (draft, store) = (Draft::new(module, &options)?, BlobStore::new(Ledger::unlimited()));
    draft.check()?;
    let mut bindings = Bindings::default();
    for (index, input) in inputs.iter().enumerate() {
        let copy = Buffer::copy_of(input.bytes(), store.ledger(), Owner::Data)?;
        bindings = bindings.argument(index, Storage::Owned(copy));
    }
    let pool = Pool::new(options.threads)?;
    Executor::bind(draft.finish(&store)?, bindings, &pool, store.ledger())
}

/// A copy of result `index`.
pub fn result(executor: &Executor<'_>, index: usize) -> Result<Tensor> {
    let buffer = Buffer::copy_of(executor.result(index), &Ledger::unlimited(), Owner::Data)?;
    Tensor::new(executor.plan().summary().results()[index].1.clone(), buffer)
}

/// The results of one run of `module` on `inputs`.
pub fn run(
    module: &Module,
    inputs: &[Tensor],
    backend: Backend,
    threads: usize,
) -> Result<Vec<Tensor>> {
    let mut executor = bind(module, inputs, &options(backend, threads, None))?;
    executor.run()?;
    (0..module.results().len()).map(|index| result(&executor, index)).collect()
}
