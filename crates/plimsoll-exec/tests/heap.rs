//! The executor's heap over repeated binds and runs, beside the leak that it exists to rule out.

mod support;

use std::time::Duration;

use plimsoll_exec::{Arena, Backend, Bindings, Draft, Executor, Plan, Storage};
use plimsoll_gauge::{Gauge, Report, measure, review};
use plimsoll_ir::Module;
use plimsoll_sync::Pool;
use plimsoll_tensor::{BlobStore, ErrorKind, Ledger};
use plimsoll_tests::Recipe;
use support::{LAYER, bind, decode, options, store};

plimsoll_gauge::heap_tests![
    binding_again_is_flat,
    the_twin_loses_an_executor_on_each_bind,
    rebinding_in_place_is_flat,
    runs_allocate_nothing,
    failed_binds_and_runs_leave_nothing,
    the_summary_states_the_real_heap,
];

struct Site {
    module: Module,
    store: BlobStore,
    pool: Pool,
}

impl Site {
    fn new() -> Self {
        Self { module: decode(LAYER), store: store(), pool: Pool::new(1).unwrap() }
    }

    fn plan(&self, backend: Backend) -> Plan {
        Draft::new(&self.module, &options(backend, 1, None)).unwrap().finish(&self.store).unwrap()
    }

    fn bind(&self, backend: Backend, bindings: Bindings<'static>) -> Executor<'static> {
        Executor::bind(self.plan(backend), bindings, &self.pool, self.store.ledger()).unwrap()
    }
}

fn bind_repeatedly(name: &str, bind: fn(&Site) -> Executor<'static>) -> Report {
    Gauge::new(name).cycles(240).run(Site::new, |site, _| drop(bind(site)))
}

fn binding_again_is_flat() {
    let report = bind_repeatedly("binds", |site| site.bind(Backend::Fused, Bindings::default()));
    review!(report.assert_bounded());
}

/// MXNet 1.7: an executor of the whole graph is built to learn the backend, and then the pointer to
/// it is overwritten by that of the partitioned one. It owns no tensors, so only bytes show it.
fn the_twin_loses_an_executor_on_each_bind() {
    let report = bind_repeatedly("binds twin", |site| {
        static INPUTS: [f32; 96 * 64] = [0.0; 96 * 64];
        let lend = |len: usize| Storage::Shared(bytemuck::cast_slice(&INPUTS[..len]));
        let lent = Bindings::default().argument(0, lend(96 * 64)).argument(1, lend(64 * 64));
        let mut unpartitioned = options(Backend::Plain, 1, None);
        unpartitioned.requests =
            vec![plimsoll_exec::Request::Discard, plimsoll_exec::Request::Write];
        let plan = Draft::new(&site.module, &unpartitioned).unwrap().finish(&site.store).unwrap();
        std::mem::forget(Executor::bind(
            plan,
            lent.without_arena(),
            &site.pool,
            site.store.ledger(),
        ));
        site.bind(Backend::Fused, Bindings::default())
    });
    review!(report.assert_leaks());
}

fn rebinding_in_place_is_flat() {
    let start = || {
        let site = Site::new();
        let (executor, arena) =
            (site.bind(Backend::Fused, Bindings::default()), Arena::new(site.store.ledger()));
        (site, executor, arena)
    };
    let report = Gauge::new("rebinds in a shared arena").cycles(120).run(
        start,
        |(site, executor, arena), _| {
            for backend in [Backend::Plain, Backend::Fused] {
                executor.rebind(site.plan(backend), Bindings::default().without_arena()).unwrap();
                arena.fit(executor.plan()).unwrap();
                executor.run_in(arena).unwrap();
            }
            arena.shrink_to(0).unwrap();
        },
    );
    review!(report.assert_bounded());
}

fn runs_allocate_nothing() {
    let start = || {
        [Backend::Fused, Backend::Plain]
            .map(|backend| bind(&decode(LAYER), &[], &options(backend, 2, None)))
    };
    let report =
        Gauge::new("runs on two threads").quiet().cycles(120).run(start, |executors, cycle| {
            for executor in executors {
                executor.argument_mut(2).unwrap()[0] = cycle as u8 % 2;
                executor.set_timeout(Some(Duration::from_secs(3600)));
                executor.run().unwrap();
            }
        });
    review!(report.assert_bounded());
}

fn failed_binds_and_runs_leave_nothing() {
    let start = || {
        let site = Site::new();
        (site.bind(Backend::Fused, Bindings::default()), site)
    };
    let report = Gauge::new("failed binds and runs").run(start, |(executor, site), _| {
        let plan = executor.plan().clone();
        let refused =
            Executor::bind(plan.clone(), Bindings::default(), &site.pool, &Ledger::new(40_000));
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::OverLimit);
        executor
            .rebind(plan, Bindings::default().argument(1, Storage::Shared(&[0; 3])))
            .unwrap_err();
        executor.canceller().cancel();
        assert_eq!(executor.run().unwrap_err().kind(), ErrorKind::Cancelled);
    });
    review!(report.assert_bounded());
}

fn the_summary_states_the_real_heap() {
    let pool = Pool::new(1).unwrap();
    for seed in 0..200_u32 {
        let bytes: Vec<_> = (0..400)
            .map(|at| {
                ((seed * 400 + at + 1_u32).wrapping_pow(3).wrapping_mul(2_654_435_761) >> 24) as u8
            })
            .collect();
        let (module, store) = (Recipe::new(&bytes).cook(&store()).module, store());
        let options = options(if seed % 4 == 0 { Backend::Plain } else { Backend::Fused }, 1, None);
        let (plan, usage) =
            measure(|| Draft::new(&module, &options).unwrap().finish(&store).unwrap());
        let (summary, held) = (plan.summary().clone(), usage.retained_bytes.unsigned_abs());
        let reserved = store.ledger().usage().total();
        assert!(
            (summary.plan_bytes..=reserved).contains(&held),
            "seed {seed}: {held} bytes for {summary:?}"
        );

        let (executor, usage) =
            measure(|| Executor::bind(plan, Bindings::default(), &pool, store.ledger()).unwrap());
        let own = summary.bound_bytes() - summary.plan_bytes - summary.constant_bytes;
        assert_eq!(usage.retained_bytes.unsigned_abs(), own, "seed {seed}");
        assert_eq!(store.ledger().usage().total(), reserved + own);
        drop(executor);
        assert_eq!(store.ledger().usage().total(), 0);
    }
}
