//! What the executor's tests share. Here a failure to bind or run is a panic.
#![allow(dead_code, reason = "each test uses a part")]

use plimsoll_decode::Decoder;
use plimsoll_exec::{Executor, PlanOptions};
use plimsoll_ir::Module;
use plimsoll_tensor::{BlobStore, Ledger, Limits, Tensor};
pub(crate) use plimsoll_tests::options;

pub(crate) fn store() -> BlobStore {
    BlobStore::new(Ledger::unlimited())
}

/// A program with every kind of step.
pub(crate) const LAYER: &str = include_str!("../programs/layer.mlir");

pub(crate) fn decode(text: &str) -> Module {
    Decoder::new(&store(), &Limits::default()).decode("test", text.as_bytes()).unwrap()
}

pub(crate) fn floats(shape: &[usize], elements: &[f32]) -> Tensor {
    Tensor::from_slice(shape, elements, &Ledger::unlimited()).unwrap()
}

pub(crate) fn bind(module: &Module, inputs: &[Tensor], options: &PlanOptions) -> Executor<'static> {
    plimsoll_tests::bind(module, inputs, options).unwrap()
}

pub(crate) fn result(executor: &Executor<'_>, index: usize) -> Tensor {
    plimsoll_tests::result(executor, index).unwrap()
}

/// The results of a second run, which finds the arena as the first left it.
pub(crate) fn run(module: &Module, inputs: &[Tensor], options: &PlanOptions) -> Vec<Tensor> {
    let mut executor = bind(module, inputs, options);
    executor.run().unwrap();
    executor.run().unwrap();
    (0..module.results().len()).map(|index| result(&executor, index)).collect()
}
