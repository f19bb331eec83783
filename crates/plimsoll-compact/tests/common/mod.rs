//! What the tests and the fuzz target share: running with a choice about subnormals, and a cycle
//! that edits a module, folds the edit and compacts.
#![allow(dead_code, reason = "each user needs only a part")]

use plimsoll_compact::Compactor;
use plimsoll_exec::Backend;
use plimsoll_ir::Module;
use plimsoll_ir::op::{BinaryOp, UnaryOp};
use plimsoll_sync::{Subnormals, Watch};
use plimsoll_tensor::{BlobStore, Limits, Result, Tensor};
use plimsoll_tests::{Copier, bind, options, result};

const WEIGHT_LEN: usize = 2048;

/// An evaluator that keeps subnormal numbers. Only then does compaction keep every bit.
pub(crate) fn evaluate_exactly(
    module: &Module,
    store: &BlobStore,
    limits: &Limits,
) -> Result<Vec<Tensor>> {
    plimsoll_exec::evaluate_with(module, store, limits, Subnormals::Keep, Watch::never())
}

/// The results of `module` under the `plain` backend.
pub(crate) fn run_with(module: &Module, inputs: &[Tensor], subnormals: Subnormals) -> Vec<Tensor> {
    let mut options = options(Backend::Plain, 1, None);
    options.subnormals = subnormals;
    let mut executor = bind(module, inputs, &options).unwrap();
    executor.run().unwrap();
    (0..module.results().len()).map(|index| result(&executor, index).unwrap()).collect()
}

/// `module` with one more result, computed from a weight that no other `revision` has.
pub(crate) fn edit(module: &Module, store: &BlobStore, revision: usize) -> Result<Module> {
    let (main, mut copier) = (module.main(), Copier::new(module, store)?);
    let arguments = copier.builder.begin_region(module.arguments().map(|(_, ty)| ty))?;
    copier.copies.extend(main.parameters().iter().zip(arguments.iter()));
    main.nodes().iter().try_for_each(|&node| copier.node(module.node(node)))?;

    let builder = &mut copier.builder;
    let elements = Vec::from_iter((0..WEIGHT_LEN).map(|index| (index + revision) as f32));
    let weight = builder.constant_of(&[WEIGHT_LEN], &elements)?;
    let root = builder.apply(UnaryOp::Sqrt, &[weight])?;
    let added = builder.apply(BinaryOp::Add, &[root, weight])?;
    let results = [copier.of(main.results()), vec![added]].concat();
    copier.finish(&results)
}

/// Folds the newest edit of `module`, and drops the result that was last before it.
pub(crate) fn compact_edit(module: &Module, store: &BlobStore) -> Result<Module> {
    let newest = module.results().len() - 1;
    let kept = Vec::from_iter((0..newest - 1).chain([newest]));
    Compactor::new(store, &Limits::default(), &evaluate_exactly).keep_results(&kept).compact(module)
}
