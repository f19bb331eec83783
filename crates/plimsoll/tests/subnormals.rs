//! The setting for subnormal numbers reaches all arithmetic, and never the caller's thread.
#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

mod common;

use std::time::Duration;

use common::{endless_step, load};
use plimsoll::optim::sgd;
use plimsoll::{Backend, Binder, Runtime, Subnormals};
use plimsoll_sync::FloatMode;

/// Each setting, and the bits that it gives for half of the least normal `f32`.
const MODES: [(Subnormals, u32); 2] = [(Subnormals::Flush, 0), (Subnormals::Keep, 0x0040_0000)];

fn runtime(subnormals: Subnormals) -> Runtime {
    Runtime::builder().threads(2).subnormals(subnormals).build().unwrap()
}

fn result_bits(binder: Binder<'_>) -> [u32; 2] {
    let mut executor = binder.bind().unwrap();
    executor.run().unwrap();
    ["run", "folded"].map(|name| executor.result::<f32>(name).unwrap()[0].to_bits())
}

#[test]
fn runs_and_every_kind_of_folding_follow_the_setting() {
    assert_eq!(Runtime::new().unwrap().subnormals(), Subnormals::Flush);
    for (subnormals, bits) in MODES {
        let runtime = runtime(subnormals);
        let (program, x) = (load(&runtime, "tiny"), || runtime.tensor([], &[f32::MIN_POSITIVE]));
        for backend in [Backend::Fused, Backend::Plain] {
            let binder = program.binder().backend(backend).argument("x", x().unwrap());
            assert_eq!(result_bits(binder), [bits; 2], "{subnormals}");
        }
        let weights = runtime.weights([("x", x().unwrap())]).unwrap();
        assert_eq!(result_bits(program.binder().weights(&weights)), [bits; 2], "{subnormals}");
        let compacted = program.compaction().weights(weights).finish().unwrap().program;
        assert_eq!(result_bits(compacted.binder()), [bits; 2], "{subnormals}");
    }
}

#[test]
fn the_optimizer_follows_the_setting() {
    for (subnormals, bits) in MODES {
        let mut trainer = endless_step(&runtime(subnormals)).optimizer(sgd(0.5)).bind().unwrap();
        trainer.input_mut::<f32>("x").unwrap()[0] = f32::MIN_POSITIVE;
        trainer.step().unwrap();
        assert_eq!(trainer.param::<f32>("w").unwrap()[0].abs().to_bits(), bits, "{subnormals}");
    }
}

/// The whole control register is compared, with the flags that an underflow would raise.
#[test]
fn the_callers_mode_is_as_it_was_after_any_run_or_step() {
    fn leaves_the_mode(callers: Subnormals, work: &mut dyn FnMut() -> bool) -> bool {
        callers.during(|| {
            let before = FloatMode::current();
            let succeeded = work();
            assert_eq!(FloatMode::current(), before);
            succeeded
        })
    }
    for ((ours, _), (callers, _)) in MODES.into_iter().flat_map(|a| MODES.map(|b| (a, b))) {
        let runtime = runtime(ours);
        let mut executor = load(&runtime, "count").binder().bind().unwrap();
        let mut trainer = endless_step(&runtime).optimizer(sgd(0.5)).bind().unwrap();
        for (until, timeout) in [(5, None), (-1, Some(Duration::from_millis(2)))] {
            executor.argument_mut::<i64>("until").unwrap()[0] = until;
            executor.set_timeout(timeout);
            assert_eq!(leaves_the_mode(callers, &mut || executor.run().is_ok()), until > 0);
        }
        // A step that underflows, one that is refused as not finite, and one that is stopped.
        let steps = [(f32::MIN_POSITIVE, true), (f32::INFINITY, false), (-1.0, false)];
        for (x, succeeds) in steps {
            trainer.input_mut::<f32>("x").unwrap()[0] = x;
            trainer.set_timeout((x < 0.0).then_some(Duration::from_millis(2)));
            assert_eq!(leaves_the_mode(callers, &mut || trainer.step().is_ok()), succeeds);
        }
    }
}
