//! The small programs that the tests share, with their weights.
#![allow(dead_code, reason = "each test target uses some of them")]

use plimsoll::files::{self, TensorFile};
use plimsoll::{Program, Runtime, Tensor, TrainerBuilder, Weights};

pub(crate) const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/models");
/// The bytes of each weight of `heads`.
pub(crate) const HEAD_BYTES: usize = 256 * 256 * 4;

pub(crate) fn runtime() -> Runtime {
    Runtime::builder().threads(1).build().unwrap()
}

pub(crate) fn load(runtime: &Runtime, name: &str) -> Program {
    runtime.load(format!("{}/tests/programs/{name}.mlir", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// It takes the row `[1, 1, 1]` to `[19, 32]`.
pub(crate) fn affine(runtime: &Runtime) -> (Program, Weights) {
    let w = runtime.tensor([3, 2], &[1_f32, 2., 3., 4., 5., 6.]).unwrap();
    let b = runtime.tensor([2], &[10_f32, 20.]).unwrap();
    (load(runtime, "affine"), runtime.weights([("w", w), ("b", b)]).unwrap())
}

pub(crate) fn heads(runtime: &Runtime) -> (Program, Weights) {
    let weight = |modulus: u16| {
        let elements: Vec<_> = (0..=u16::MAX).map(|i| f32::from(i % modulus)).collect();
        runtime.tensor([256, 256], &elements).unwrap()
    };
    (load(runtime, "heads"), runtime.weights([("left", weight(3)), ("right", weight(5))]).unwrap())
}

/// A trainer of `endless-step.mlir`, with `w` and `count` at zero. The caller fills `x`.
pub(crate) fn endless_step(runtime: &Runtime) -> TrainerBuilder {
    let count = tensor_file(runtime, &[("count", &runtime.tensor([], &[0_f32]).unwrap())]);
    let builder = load(runtime, "endless-step").trainer().input("x", [1]);
    builder.param("w", runtime.tensor([], &[0_f32]).unwrap()).state(count)
}

/// A file in memory, called `file`.
pub(crate) fn tensor_file(runtime: &Runtime, tensors: &[(&str, &Tensor)]) -> TensorFile {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.safetensors");
    let named: Vec<_> = tensors.iter().map(|&(key, x)| (key, x.ty(), x.bytes())).collect();
    files::save(&path, &named, &[]).unwrap();
    runtime.open_tensors_from("file", std::fs::read(path).unwrap()).unwrap()
}
