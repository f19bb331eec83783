//! Planning, binding and stepping, and a large product beside the core's multiply-add peak.
#![allow(missing_docs, reason = "criterion's macros define undocumented functions")]

mod turns;

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use plimsoll_decode::Decoder;
use plimsoll_exec::{Backend, Bindings, Draft, Executor, Isa, Plan, PlanOptions};
use plimsoll_ir::Module;
use plimsoll_sync::Pool;
use plimsoll_tensor::{BlobStore, Ledger, Limits};
use pulp::{Simd, WithSimd};

const LAYER: &str = include_str!("../../crates/plimsoll-exec/tests/programs/layer.mlir");
/// Without optimisation the benchmarks only run once, to show that they work.
const SIDE: usize = if cfg!(debug_assertions) { 48 } else { 1536 };

fn decode(text: &str) -> Module {
    let store = BlobStore::new(Ledger::unlimited());
    Decoder::new(&store, &Limits::default()).decode("bench", text.as_bytes()).unwrap()
}

fn plan(module: &Module, backend: Backend, isa: Option<Isa>) -> Plan {
    let mut options = PlanOptions::default();
    (options.backend, options.isa) = (backend, isa);
    Draft::new(module, &options).unwrap().finish(&BlobStore::new(Ledger::unlimited())).unwrap()
}

fn bind(plan: Plan) -> Executor<'static> {
    Executor::bind(plan, Bindings::default(), &Pool::new(1).unwrap(), &Ledger::unlimited()).unwrap()
}

fn layer(criterion: &mut Criterion) {
    let (module, mut group) = (decode(LAYER), criterion.benchmark_group("exec layer"));
    for backend in [Backend::Fused, Backend::Plain] {
        let id = |name| BenchmarkId::new(name, backend);
        group.bench_function(id("plan"), |bencher| bencher.iter(|| plan(&module, backend, None)));
        let mut executor = bind(plan(&module, backend, None));
        group.bench_function(id("rebind"), |bencher| {
            bencher.iter(|| executor.rebind(executor.plan().clone(), Bindings::default()).unwrap());
        });
        group.bench_function(id("run"), |bencher| bencher.iter(|| executor.run().unwrap()));
    }
}

/// As many multiply-adds as the product has, on registers alone.
struct Peak;

impl WithSimd for Peak {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let factor = simd.splat_f32s(black_box(0.5));
        let mut sums = black_box([factor; 12]);
        for _ in 0..SIDE.pow(3) / (sums.len() * S::F32_LANES) {
            for sum in &mut sums {
                *sum = simd.mul_add_e_f32s(*sum, factor, factor);
            }
        }
        sums.into_iter().map(|sum| simd.reduce_sum_f32s(sum)).sum()
    }
}

fn peak(isa: Isa) -> f32 {
    match isa.name() {
        #[cfg(target_arch = "x86_64")]
        "avx2" => Simd::vectorize(pulp::x86::V3::try_new().unwrap(), Peak),
        _ => pulp::Arch::new().dispatch(Peak),
    }
}

fn product(criterion: &mut Criterion) {
    let module = decode(
        &"func.func @main(%a: $, %b: $) -> $ {
            %0 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : ($, $) -> $
            return %0 : $
          }"
        .replace('$', &format!("tensor<{SIDE}x{SIDE}xf32>")),
    );
    let mut group = criterion.benchmark_group("exec multiply-adds");
    group.sample_size(20).throughput(Throughput::Elements(SIDE.pow(3) as u64));
    for isa in Isa::available().filter(|isa| isa.name() != "portable") {
        let mut executor = bind(plan(&module, Backend::Fused, Some(isa)));
        for argument in 0..2 {
            executor.argument_mut(argument).unwrap().fill(0x3C);
        }
        let id = |name| BenchmarkId::new(name, isa.name());
        group.bench_function(id("product"), |bencher| bencher.iter(|| executor.run().unwrap()));
        group.bench_function(id("peak"), |bencher| bencher.iter(|| peak(isa)));
        let name = format!("exec multiply-adds/share of the peak/{}", isa.name());
        turns::print_ratio(&name, || peak(isa), || executor.run().unwrap());
    }
}

criterion_group!(benches, layer, product);
criterion_main!(benches);
