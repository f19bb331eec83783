//! Runs a program that may be anything, under limits that keep it small and quick.

use std::time::Duration;

use plimsoll_compact::Compactor;
use plimsoll_exec::{Backend, Bindings, Draft, Executor, evaluate_with};
use plimsoll_ir::Module;
use plimsoll_sync::{Pool, Subnormals, Watch};
use plimsoll_tensor::{BlobStore, DYNAMIC, Ledger, Limits, Result};

use crate::{awkward_inputs, options};

const MEMORY_BYTES: usize = 4 << 20;
/// The planner's own checks take time in proportion to a tensor, before any memory is reserved.
const TENSOR_BYTES: usize = 256 << 10;
/// For one op that is slow within those limits, such as a window that is mostly padding.
const TIMEOUT: Duration = Duration::from_secs(2);
/// What every symbolic dimension is given.
const SYMBOLIC_SIZE: usize = 3;

/// Plans and runs `module` as it is, and again once it is compacted, and says how many of the two
/// runs ended well. Either may be refused. A panic, as of a poisoned arena, is what this looks for.
pub fn attempt(module: &Module, backend: Backend) -> usize {
    let (store, watch) =
        (BlobStore::new(Ledger::new(MEMORY_BYTES)), Watch::start(None, Some(TIMEOUT)));
    let mut limits = Limits::default();
    (limits.ops, limits.loop_iterations) = (2000, 100);
    if !is_small(module) {
        return 0;
    }
    let evaluate = |module: &Module, store: &BlobStore, limits: &Limits| {
        evaluate_with(module, store, limits, Subnormals::Flush, &watch)
    };
    let mut compactor =
        Compactor::new(&store, &limits, &evaluate).watch(&watch).fold_limit(4 << 10);
    for (index, (_, ty)) in module.arguments().enumerate().filter(|(_, (_, ty))| !ty.is_static()) {
        let sizes =
            ty.shape().iter().map(|&size| if size == DYNAMIC { SYMBOLIC_SIZE } else { size });
        compactor = compactor.specialize(index, ty.with_shape(Vec::from_iter(sizes)));
    }
    let compacted = compactor.compact(module).ok().filter(is_small);

    let run = |module: &Module| -> Result<()> {
        let mut options = options(backend, 1, None);
        (options.limits, options.poison) = (limits.clone(), true);
        let plan = Draft::watched(module, &options, &watch)?.finish_watched(&store, &watch)?;
        let mut executor =
            Executor::bind(plan, Bindings::default(), &Pool::new(1)?, store.ledger())?;
        for (index, input) in awkward_inputs(module).iter().enumerate() {
            executor.argument_mut(index)?.copy_from_slice(input.bytes());
        }
        executor.set_timeout(Some(TIMEOUT));
        executor.run()
    };
    [Some(module), compacted.as_ref()].into_iter().flatten().filter(|&one| run(one).is_ok()).count()
}

fn is_small(module: &Module) -> bool {
    let results = module.nodes().flat_map(|(_, node)| node.results().iter()).map(|v| module.ty(v));
    let mut types = results.chain(module.arguments().map(|(_, ty)| ty));
    types.all(|ty| !ty.is_static() || ty.bytes() <= TENSOR_BYTES)
}
