//! Valid programs, compacted, planned and run on both backends and with every instruction set.

use std::hint::black_box;

use plimsoll_compact::Compactor;
use plimsoll_decode::Decoder;
use plimsoll_exec::{Backend, Bindings, Draft, Executor, Isa, PlanOptions, Storage, evaluate};
use plimsoll_gauge::assert_quiet;
use plimsoll_ir::{Builder, Module};
use plimsoll_sync::{Pool, Subnormals};
use plimsoll_tensor::{BlobStore, DType, Limits, Tensor, TensorType};
use plimsoll_tests::{Recipe, allowed_ops, awkward_inputs, cases, each_element, noise, options};

use super::{listed, store, sweep, text};

/// What outlives a cycle, as a runtime does.
struct Site {
    store: BlobStore,
    pool: Pool,
}

/// The plain backend, and the fused one with each instruction set.
fn every_target() -> Vec<PlanOptions> {
    let fused = Isa::available().map(|isa| options(Backend::Fused, 2, Some(isa)));
    fused.chain([options(Backend::Plain, 2, None)]).collect()
}

impl Site {
    fn new() -> Self {
        Self { store: store(), pool: Pool::new(2).unwrap() }
    }

    fn decode(&self, text: impl AsRef<[u8]>) -> Module {
        Decoder::new(&self.store, &Limits::default()).decode("case", text.as_ref()).unwrap()
    }

    fn compact(&self, module: &Module) -> Module {
        Compactor::new(&self.store, &Limits::default(), &evaluate).compact(module).unwrap()
    }

    /// The run itself must allocate nothing.
    fn run(&self, module: &Module, inputs: &[Tensor], options: &PlanOptions) {
        let plan = Draft::new(module, options).unwrap().finish(&self.store).unwrap();
        let mut bindings = Bindings::default();
        for (index, input) in inputs.iter().enumerate() {
            bindings = bindings.argument(index, Storage::Shared(input.bytes()));
        }
        let mut executor = Executor::bind(plan, bindings, &self.pool, self.store.ledger()).unwrap();
        assert_quiet(|| executor.run().unwrap());
    }
}

pub(crate) fn conformance_cases() {
    for case in super::conformance_cases() {
        sweep(&case.name, Site::new, |site| {
            let module = site.compact(&site.decode(&case.bytes));
            let inputs = cases::inputs(&case.path, &module).unwrap();
            every_target().iter().for_each(|target| site.run(&module, &inputs, target));
        });
    }
}

pub(crate) fn rare_kernels() {
    let file = include_str!("rare_kernels.txt").replace("LONG_WEIGHT", &"0102".repeat(35_000));
    for (name, text) in listed(&file) {
        sweep(name, Site::new, |site| {
            let module = site.decode(text);
            let inputs = awkward_inputs(&module);
            every_target().iter().for_each(|target| site.run(&module, &inputs, target));
            assert!(site.compact(&module).is_static());
        });
    }
}

/// What the manual and the command line show of a plan, and what compaction refuses.
pub(crate) fn listings_and_refusals() {
    let layer = text("crates/plimsoll-exec/tests/programs/layer.mlir");
    sweep("listings and refusals", Site::new, |site| {
        let (module, limits) = (site.decode(&layer), Limits::default());
        for target in every_target() {
            black_box((Draft::listings(&module, &target).unwrap(), target.isa.map(Isa::name)));
            let draft = Draft::new(&module, &target).unwrap();
            draft.check().unwrap();
            assert_eq!(draft.summary().requests().len(), module.results().len());
        }
        let compactor = || Compactor::new(&site.store, &limits, &evaluate);
        compactor().keep_results(&[9]).compact(&module).unwrap_err();
        compactor().specialize(0, TensorType::scalar(DType::U8)).compact(&module).unwrap_err();
    });
}

fn generated_programs(seeds: std::ops::Range<u64>, max_elements: usize) {
    for seed in seeds {
        let recipe = Recipe::new(&noise(seed, 400)).max_elements(max_elements);
        let recipe = recipe.with_dead_material(&noise(!seed, 40));
        let recipe = if max_elements < 100 { recipe.in_a_loop() } else { recipe };
        sweep(&format!("generated program {seed}"), Site::new, |site| {
            let sample = recipe.cook(&site.store);
            let mut targets = every_target();
            for target in &mut targets {
                target.subnormals = [Subnormals::Flush, Subnormals::Keep][seed as usize % 2];
                target.is_profiled = seed % 3 == 0;
                target.interprets = target.isa != Isa::available().next();
                site.run(&sample.module, &sample.inputs, target);
            }
            site.run(&site.compact(&sample.module), &sample.inputs, &targets[0]);
        });
    }
}

pub(crate) fn small_generated_programs() {
    generated_programs(0..48, 256);
}

/// Small enough to become scalar instructions, and machine code.
pub(crate) fn generated_loops() {
    generated_programs(200..216, 12);
}

/// Large enough for blocked products and for a second thread.
pub(crate) fn large_generated_programs() {
    generated_programs(100..112, 20_000);
}

/// A program with a result for each op that `ty` allows.
fn every_op(ty: &TensorType, store: &BlobStore) -> Module {
    let mut builder = Builder::new(store, &Limits::default()).unwrap();
    let operands = Vec::from_iter(builder.begin_region([ty; 3]).unwrap().iter());
    let ops = allowed_ops(ty.dtype()).into_iter();
    let results = Vec::from_iter(ops.map(|op| builder.apply(op, &operands[..op.arity()]).unwrap()));
    let body = builder.end_region(&results).unwrap();
    builder.finish_main(body).unwrap()
}

pub(crate) fn every_elementwise_op_on_every_type() {
    for &dtype in DType::ALL {
        sweep(&format!("elementwise ops on {dtype}"), Site::new, |site| {
            let vectors = every_op(&TensorType::new(dtype, [70]), &site.store);
            for target in every_target() {
                site.run(&vectors, &awkward_inputs(&vectors), &target);
            }
            // Single elements have instructions of their own, which are the same on every CPU.
            let scalars = every_op(&TensorType::scalar(dtype), &site.store);
            site.run(&scalars, &awkward_inputs(&scalars), &PlanOptions::default());
            let looped = each_element(&allowed_ops(dtype), dtype, 4, None, &site.store);
            site.run(&looped, &awkward_inputs(&looped), &PlanOptions::default());
        });
    }
}
