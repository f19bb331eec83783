//! The four promises, through the public library, against the real heap.

mod common;

use std::time::Duration;

use common::{affine, heads, load, runtime};
use plimsoll::{Deadline, Executor, Program, Runtime, TensorType, TrainerBuilder, Weights, files};
use plimsoll_gauge::{Gauge, live_bytes, measure, review};

plimsoll_gauge::heap_tests![
    steps_by_name_are_quiet,
    binds_are_flat,
    binds_that_are_kept_leak,
    shapes_stay_within_the_budget,
    shapes_with_no_budget_leak,
    swapping_models_is_flat,
    failing_is_flat,
    the_ledger_covers_the_heap,
    training_steps_are_quiet,
    checkpoints_are_flat_and_within_the_bound,
];

const BUDGET: usize = 1 << 20;

fn bind(
    (program, weights): &(Program, Weights),
    rows: usize,
) -> plimsoll::Result<Executor<'static>> {
    program.binder().weights(weights).shape("x", [rows, 3]).bind()
}

fn steps_by_name_are_quiet() {
    let set_up = || {
        let (program, weights) = heads(&Runtime::builder().threads(2).build().unwrap());
        program.binder().weights(weights).bind().unwrap()
    };
    let report =
        Gauge::new("steps by name").warm_up(0).cycles(300).quiet().run(set_up, |executor, _| {
            executor.argument_mut::<f32>("x").unwrap()[0] = 1.0;
            executor.run().unwrap();
            assert_eq!(executor.result::<f32>("result['left']").unwrap()[2], 2.0);
        });
    review!(report.assert_bounded());
}

fn binds_are_flat() {
    let gauge = Gauge::new("binds").cycles(100_000);
    let report = gauge.run(|| affine(&runtime()), |model, _| drop(bind(model, 4).unwrap()));
    review!(report.assert_bounded());
}

fn binds_that_are_kept_leak() {
    let set_up = || (affine(&runtime()), Vec::new());
    let report =
        Gauge::new("binds twin").run(set_up, |(model, kept), _| kept.push(bind(model, 4).unwrap()));
    review!(report.assert_leaks());
}

fn shapes(name: &str, cycles: usize, budget: usize) -> plimsoll_gauge::Report {
    let set_up = || affine(&Runtime::builder().threads(1).cache_budget(budget).build().unwrap());
    // The budget, and the runtime, the program and the weights themselves.
    let gauge = Gauge::new(name).cycles(cycles).plateau_under(BUDGET + (32 << 10));
    gauge.run(set_up, |model, cycle| drop(bind(model, cycle + 1).unwrap()))
}

fn shapes_stay_within_the_budget() {
    review!(shapes("rising shapes", 2000, BUDGET).assert_bounded());
}

fn shapes_with_no_budget_leak() {
    review!(shapes("rising shapes twin", 600, usize::MAX).assert_leaks());
}

fn swapping_models_is_flat() {
    let set_up = || {
        let runtime = runtime();
        (bind(&affine(&runtime), 1).unwrap(), runtime)
    };
    let report = Gauge::new("model swaps").cycles(200).run(set_up, |(executor, runtime), _| {
        let (program, weights) = affine(runtime);
        for rows in [9, 2] {
            executor.rebind(program.binder().weights(&weights).shape("x", [rows, 3])).unwrap();
        }
    });
    review!(report.assert_bounded());
}

fn failing_is_flat() {
    let set_up = || {
        let runtime = Runtime::builder().threads(1).memory_limit(1 << 20).build().unwrap();
        let mut endless = load(&runtime, "count").binder().bind().unwrap();
        endless.argument_mut::<i64>("until").unwrap()[0] = -1;
        (affine(&runtime), endless)
    };
    let report = Gauge::new("failures").cycles(200).run(set_up, |(model, endless), _| {
        let cut_short = &include_bytes!("programs/affine.mlir")[..900];
        assert!(model.0.runtime().load_from("cut short", cut_short).is_err());
        assert!(bind(model, 1 << 20).is_err());
        assert!(model.0.binder().shape("x", [1, 1]).bind().is_err());
        let expired = Deadline::after(Duration::ZERO);
        assert!(model.0.runtime().load_from_until("late", cut_short, &expired).is_err());
        assert!(model.0.binder().shape("x", [1, 3]).deadline(&expired).bind().is_err());
        endless.canceller().cancel();
        assert!(endless.run().is_err());
    });
    review!(report.assert_bounded());
}

fn the_ledger_covers_the_heap() {
    let before = live_bytes();
    let runtime = Runtime::builder().threads(8).build().unwrap();
    let check = |stage: &str| {
        let (heap, counted) = (live_bytes() - before, runtime.usage().total());
        assert!(heap <= counted, "{stage}: {heap} bytes of heap, and {counted} counted");
        assert!(counted <= 2 * heap + (32 << 10), "{stage}: {counted} counted for {heap}");
    };
    check("idle");
    let models: [_; 30] = std::array::from_fn(|_| affine(&runtime));
    check("loaded");
    let executors: [_; 30] = std::array::from_fn(|rows| bind(&models[rows / 2], rows + 1).unwrap());
    check("bound");
    drop(models);
    check("only executors");
    drop(executors);
    check("dropped");
}

/// A regression on a hundred examples, which are streamed from a file in `folder`.
fn regression(folder: &tempfile::TempDir) -> TrainerBuilder {
    let (runtime, data) = (runtime(), folder.path().join("data.safetensors"));
    let [x, y] = [&[100, 3][..], &[100]].map(|shape| TensorType::new(plimsoll::DType::F32, shape));
    files::save(&data, &[("x", &x, &[0; 1200]), ("y", &y, &[0; 400])], &[]).unwrap();
    let program = runtime.load(format!("{}/../regression/metrics.mlir", common::MODELS)).unwrap();
    (program.trainer().batch_size(8).data_budget(0))
        .param("w", runtime.tensor([3], &[1_f32; 3]).unwrap())
        .param("b", runtime.tensor([], &[1_f32]).unwrap())
        .data(runtime.open_tensors(&data).unwrap())
        .data(runtime.open_tensors(&data).unwrap())
        .eval_data(runtime.open_tensors(&data).unwrap())
}

fn training_steps_are_quiet() {
    let folder = tempfile::tempdir().unwrap();
    let set_up = || regression(&folder).snapshots(2).bind().unwrap();
    let report = Gauge::new("training steps").warm_up(0).quiet().run(set_up, |trainer, _| {
        trainer.step().unwrap();
        trainer.evaluate().unwrap();
        assert!(trainer.publish().unwrap());
    });
    review!(report.assert_bounded());
}

fn checkpoints_are_flat_and_within_the_bound() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let set_up = || regression(&folder).bind().unwrap();
    let report = Gauge::new("checkpoints").cycles(60).run(set_up, |trainer, _| {
        trainer.step().unwrap();
        trainer.save_checkpoint(&path).unwrap();
    });
    review!(report.assert_bounded());

    let (trainer, made) = measure(set_up);
    let ((), saving) = measure(|| trainer.save_checkpoint(&path).unwrap());
    let peak = made.retained_bytes.unsigned_abs() + saving.peak_bytes;
    assert!(peak <= trainer.bound_bytes() + runtime().idle_bytes(), "{peak} bytes at the peak");
}
