//! Leaks through caches.

use std::sync::Barrier;
use std::thread;

use plimsoll::{Backend, MIB, Runtime};
use plimsoll_gauge::{Gauge, live_bytes, review};

use super::{Affine, assert_idle, counting, load, runtime};

pub(crate) fn a_cache_pins_its_keys() {
    const LEN: usize = MIB / 4;
    let (ty, constant) = (format!("tensor<{LEN}xi32>"), counting(1, LEN));
    let text = format!(
        "func.func @main(%branch: tensor<i32>, %x: {ty}) -> {ty} {{
           %one = stablehlo.constant dense<1> : tensor<i32>
           %out:2 = stablehlo.while(%i = %branch, %sum = %x) : tensor<i32>, {ty}
           cond {{
             %more = stablehlo.compare LT, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
             stablehlo.return %more : tensor<i1>
           }} do {{
             %chosen = \"stablehlo.case\"(%i) ({{
               %captured = {constant}
               %added = stablehlo.add %sum, %captured : {ty}
               stablehlo.return %added : {ty}
             }}, {{
               stablehlo.return %sum : {ty}
             }}) : (tensor<i32>) -> {ty}
             %next = stablehlo.add %i, %one : tensor<i32>
             stablehlo.return %next, %chosen : tensor<i32>, {ty}
           }}
           return %out#1 : {ty}
         }}"
    );
    let report = Gauge::new("01 a cache pins its keys").cycles(24).run(runtime, |runtime, _| {
        let program = load(runtime, &text);
        let mut executor = program.binder().bind().unwrap();
        (0..2).for_each(|argument| executor.argument_mut::<i32>(argument).unwrap().fill(0));
        executor.run().unwrap();
        assert_eq!(executor.result::<i32>(0).unwrap()[..3], [1, 2, 3]);
        drop(executor);
        assert_eq!(runtime.cache_usage().plans, 1);

        let before = live_bytes();
        drop(program);
        assert!(before - live_bytes() >= MIB, "the constant goes at the drop");
    });
    review!(report.assert_bounded());
}

pub(crate) fn a_cached_value_pins_its_own_key() {
    let report =
        Gauge::new("02 a value pins its own key").cycles(100).run(runtime, |runtime, _| {
            let model = Affine::new(runtime);
            // A compacted program, and one that compaction leaves unchanged.
            let compacted = model.0.compaction().weights(&model.1).finish().unwrap().program;
            let unchanged = compacted.compaction().finish().unwrap().program;
            model.bind_and_run(2);
            for program in [&compacted, &unchanged] {
                program.binder().shape("x", [2, 3]).bind().unwrap();
            }
            assert_eq!((runtime.cache_usage().programs, runtime.cache_usage().plans), (3, 3));
            drop((model, compacted, unchanged));
            assert_idle(runtime);
        });
    review!(report.assert_bounded());
}

pub(crate) fn one_plan_for_each_shape() {
    const SHAPES: usize = 10_000;
    type Order = fn(usize) -> usize;
    let orders: [(&str, usize, usize, Order); 4] = [
        ("rising", MIB, SHAPES, |cycle| cycle),
        ("falling", MIB, SHAPES, |cycle| SHAPES - 1 - cycle % SHAPES),
        ("scattered", MIB, SHAPES, |cycle| cycle * 7919 % SHAPES),
        ("each over the budget", 1000, 200, |cycle| cycle),
    ];
    for (order, budget, cycles, rows) in orders {
        let set_up =
            || Affine::new(&Runtime::builder().threads(1).cache_budget(budget).build().unwrap());
        // The budget, and the runtime, the program and the weights themselves.
        let gauge = Gauge::new(format!("04 shapes, {order}")).plateau_under(budget + (32 << 10));
        let report = gauge.cycles(cycles).by_counters().run(set_up, |model, cycle| {
            model.bind_and_run(rows(cycle) + 1);
            let caches = model.0.runtime().cache_usage();
            let is_empty = caches.plans + caches.programs == 0;
            assert!(if budget < MIB { is_empty } else { caches.bytes <= budget }, "{caches:?}");
        });
        review!(report.assert_bounded());
    }
}

pub(crate) fn reclamation_is_deferred() {
    const THREADS: usize = 3;
    let set_up = || Runtime::builder().threads(1).cache_budget(32 << 10).build().unwrap();
    let report = Gauge::new("11 deferred reclamation").cycles(48).run(set_up, |runtime, _| {
        let (model, idle) = (Affine::new(runtime), Barrier::new(THREADS + 1));
        thread::scope(|scope| {
            let threads = [(); THREADS].map(|()| model.clone()).map(|model| {
                scope.spawn(|| {
                    for (rows, backend) in (1..12).zip([Backend::Fused, Backend::Plain].repeat(6)) {
                        model.binder(rows).backend(backend).bind().unwrap();
                    }
                    drop(model);
                    idle.wait();
                    idle.wait();
                })
            });
            drop(model);
            // Whichever thread dropped the model last, they are all alive and idle now.
            idle.wait();
            let held = runtime.usage().total();
            idle.wait();
            assert_eq!(held, runtime.idle_bytes());
            threads.into_iter().for_each(|thread| thread.join().unwrap());
        });
    });
    review!(report.assert_bounded());
}
