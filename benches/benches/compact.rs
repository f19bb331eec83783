//! How the time to compact grows with a program, and how soon one that explodes is refused.
#![allow(missing_docs, reason = "criterion's macros define undocumented functions")]

mod turns;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use plimsoll_compact::Compactor;
use plimsoll_ir::op::{BinaryOp, UnaryOp};
use plimsoll_ir::{Builder, Module, Op};
use plimsoll_tensor::{BlobStore, DType, Ledger, Limits, Result, TensorType};

/// Layers of ten ops, of which some are dead, equal, constant or idle.
fn layers(ops: usize, store: &BlobStore) -> Result<Module> {
    let mut builder = Builder::new(store, &Limits::default())?;
    let mut x = builder.begin_region([&TensorType::new(DType::F32, [8, 16])])?.at(0);
    for layer in 0..ops / 10 {
        let scale = builder.constant_of(&[], &[layer as f32])?;
        let scale =
            builder.apply(Op::Broadcast { shape: [8, 16].into(), axes: [].into() }, &[scale])?;
        let scaled = builder.apply(BinaryOp::Multiply, &[x, scale])?;
        let [a, b] =
            [builder.apply(UnaryOp::Tanh, &[scaled])?, builder.apply(UnaryOp::Tanh, &[scaled])?];
        builder.apply(UnaryOp::Exp, &[a])?;
        let flat = builder.apply(Op::Reshape([128][..].into()), &[b])?;
        let b = builder.apply(Op::Reshape([8, 16][..].into()), &[flat])?;
        let sum = builder.apply(BinaryOp::Add, &[a, b])?;
        x = builder.apply(BinaryOp::Subtract, &[x, sum])?;
    }
    let body = builder.end_region(&[x])?;
    builder.finish_main(body)
}

/// Functions of which each calls the one before it twice.
fn doubling_calls(levels: usize, store: &BlobStore) -> Result<Module> {
    let (mut builder, ty) =
        (Builder::new(store, &Limits::default())?, TensorType::scalar(DType::F32));
    let mut step = Op::from(UnaryOp::Sin);
    let twice = |builder: &mut Builder, step: Op| {
        let x = builder.begin_region([&ty])?.at(0);
        let once = builder.apply(step.clone(), &[x])?;
        let twice = builder.apply(step, &[once])?;
        builder.end_region(&[twice])
    };
    for level in 0..levels {
        let callee = builder.declare_function(&format!("level{level}"))?;
        let body = twice(&mut builder, step)?;
        builder.define_function(callee, body)?;
        step = Op::Call { callee, results: [ty.clone()].into() };
    }
    let body = twice(&mut builder, step)?;
    builder.finish_main(body)
}

fn compaction(criterion: &mut Criterion) {
    let (store, limits) = (BlobStore::new(Ledger::unlimited()), Limits::default());
    let compactor = Compactor::new(&store, &limits, &plimsoll_exec::evaluate);
    let exploding = doubling_calls(40, &store).unwrap();
    criterion.bench_function("compact/refuse 40 doublings", |bencher| {
        bencher.iter(|| compactor.compact(&exploding).unwrap_err());
    });
    let mut group = criterion.benchmark_group("compact");
    let [small, large] = [10_000, 100_000].map(|ops| layers(ops, &store).unwrap());
    for module in [&small, &large] {
        let ops = module.nodes().len();
        group.sample_size(20).throughput(Throughput::Elements(ops as u64));
        group.bench_function(BenchmarkId::new("ops", ops), |bencher| {
            bencher.iter(|| compactor.compact(module).unwrap());
        });
    }
    group.finish();
    turns::print_ratio(
        "compact/100,000 ops over 10,000",
        || compactor.compact(&large).unwrap(),
        || compactor.compact(&small).unwrap(),
    );
}

criterion_group!(benches, compaction);
criterion_main!(benches);
