//! The cache's heap over repeated use, beside the leak that it exists to rule out.

use std::array::from_fn;
use std::collections::HashMap;
use std::sync::Arc;

use plimsoll_cache::{Anchor, Cache, Key, Registry};
use plimsoll_gauge::{Gauge, Report, live_bytes, review};

plimsoll_gauge::heap_tests![
    dropped_programs_leave_nothing,
    the_twin_pins_dropped_programs,
    new_keys_fill_the_budget_and_no_more,
    values_that_own_their_keys_stay_within_the_budget,
    hits_allocate_nothing,
    failures_leave_nothing,
    dropped_caches_leave_nothing_on_their_keys,
    every_operation_leaves_nothing,
    reported_bytes_cover_the_real_heap,
];

const BUDGET: usize = 64 << 10;

type Program = Key<Vec<f32>>;
type Shapes = Cache<usize, Arc<[u8]>>;

/// A program that captures a constant, as a traced `cond` branch does.
fn program() -> Program {
    Key::new(vec![1.0; 1024])
}

fn shapes(budget: usize) -> Shapes {
    Shapes::builder().max_bytes(budget).weigher(|_, value| 24 + value.len()).build()
}

fn evaluate(bytes: usize) -> Arc<[u8]> {
    vec![0; bytes].into()
}

/// Evaluates a new program for three shapes, beside weights that live on, and drops it.
fn load_and_drop<C>(
    name: &str,
    new: fn() -> C,
    lookup: fn(&mut C, [&Program; 2], usize),
) -> Report {
    Gauge::new(name).run(
        || (new(), program()),
        |(cache, weights), _| {
            let program = program();
            (0..3).for_each(|shape| lookup(cache, [&program, weights], shape));
        },
    )
}

fn dropped_programs_leave_nothing() {
    let report = load_and_drop(
        "dropped programs",
        || shapes(1 << 30),
        |cache, keys, shape| {
            cache.get_or_insert_with(keys, &shape, || evaluate(64)).unwrap();
        },
    );
    review!(report.assert_bounded());
}

/// JAX's abstract-evaluation cache: 4,096 entries, whatever their size, and keys held strongly.
fn the_twin_pins_dropped_programs() {
    let report = load_and_drop("dropped programs twin", HashMap::new, |cache, keys, shape| {
        if cache.len() < 4096 {
            let identity = (keys.map(|key| key.as_ptr()), shape);
            cache.entry(identity).or_insert_with(|| (keys.map(Key::clone), evaluate(64)));
        }
    });
    review!(report.assert_leaks());
}

fn new_keys_fill_the_budget_and_no_more() {
    let report = Gauge::new("ever new shapes").plateau_under(BUDGET).run(
        || (shapes(BUDGET), Anchor::new()),
        |(cache, program), shape| {
            cache.get_or_insert_with(&*program, &shape, || evaluate(shape % 7 * 100)).unwrap();
        },
    );
    review!(report.assert_bounded());
}

fn values_that_own_their_keys_stay_within_the_budget() {
    let weigher = |(): &(), program: &Program| 256 + size_of_val(&program[..]);
    let report = Gauge::new("values that own their keys").plateau_under(BUDGET).run(
        || Cache::builder().max_bytes(BUDGET).weigher(weigher).build(),
        |cache, _| {
            let program = program();
            cache.get_or_insert_with(&program, &(), || program.clone()).unwrap();
        },
    );
    review!(report.assert_bounded());
}

fn hits_allocate_nothing() {
    let report = Gauge::new("hits with two weak keys").quiet().run(
        || (shapes(BUDGET), program(), Anchor::new()),
        |(cache, program, weights), cycle| {
            let (weak, shape) = ((&*program, &*weights), cycle % 20);
            cache.get_or_insert_with(weak, &shape, || evaluate(64)).unwrap();
            assert!(cache.get(weak, &shape).is_some());
        },
    );
    review!(report.assert_bounded());
}

fn failures_leave_nothing() {
    let report = Gauge::new("errors, cycles and oversized values").run(
        || (shapes(BUDGET), Anchor::new()),
        |(cache, program), shape| {
            let program = &*program;
            let again = || cache.get_or_insert_with(program, &shape, || evaluate(1));
            cache.try_get_or_insert_with(program, &shape, again).unwrap_err();
            cache.get_or_insert_with(program, &shape, || evaluate(BUDGET)).unwrap();
        },
    );
    review!(report.assert_bounded());
}

fn dropped_caches_leave_nothing_on_their_keys() {
    let report = Gauge::new("dropped caches").run(
        || (Registry::new(), program()),
        |(registry, program), shape| {
            let cache = Shapes::builder().build_in(registry, "shapes");
            cache.get_or_insert_with(&*program, &shape, || evaluate(64)).unwrap();
        },
    );
    review!(report.assert_bounded());
}

/// A key whose hash says nothing.
#[derive(Clone, PartialEq, Eq)]
struct Colliding(u8);

impl std::hash::Hash for Colliding {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

/// Fills a cache under every shape of weak key, and empties it in every way.
fn every_operation_leaves_nothing() {
    let report = Gauge::new("every operation").deterministic().run(
        || (),
        |(), _| {
            let registry = &Registry::new();
            let cache = Shapes::builder().max_entries(100).build_in(registry, "shapes");
            let (program, weights) = (program(), Arc::new(Anchor::new()));
            let fill = || {
                for shape in 0..40 {
                    let value = || evaluate(8);
                    cache.get_or_insert_with((), &shape, value).unwrap();
                    cache.get_or_insert_with(Some(program.clone()), &shape, value).unwrap();
                    cache.get_or_insert_with((&program, &[&weights][..]), &shape, value).unwrap();
                }
            };
            fill();
            assert_eq!((cache.keys().len(), registry.report().len()), (100, 1));
            assert!(cache.evict(&weights) > 0 && cache.stats().entries < 100);
            assert!(cache.evict_oldest().unwrap() >= Shapes::entry_overhead(()));
            cache.clear();
            fill();
            registry.clear();
            let failure = || Err(std::fmt::Error);
            let error = cache.try_get_or_insert_with(&program, &0, failure).unwrap_err();
            std::hint::black_box(std::error::Error::source(&error));

            let colliding = Cache::<Colliding, u8>::builder().build();
            for key in [1, 2, 1] {
                assert_eq!(colliding.get_or_insert_with((), &Colliding(key), || key), Ok(key));
            }
        },
    );
    report.assert_bounded();
}

fn reported_bytes_cover_the_real_heap() {
    compare_stats_with_heap::<1, 2>(50, 5000, |shape| [shape % 50, shape % 7]);
    // A large key, and then many anchors that each have one dependent.
    compare_stats_with_heap::<100, 0>(1, 1000, |_| []);
    compare_stats_with_heap::<1, 20>(20_000, 1000, |shape| from_fn(|n| 20 * shape + n));
}

/// The reported bytes must never be under the real heap, nor so far over it that a budget is wasted.
fn compare_stats_with_heap<const KEY_WORDS: usize, const WEAK: usize>(
    anchors: usize,
    entries: usize,
    anchors_of: impl Fn(usize) -> [usize; WEAK],
) {
    let programs: Vec<_> = (0..anchors).map(|_| Anchor::new()).collect();
    let before = live_bytes();
    let cache = Cache::<[usize; KEY_WORDS], ()>::builder().build();
    let check = || {
        let real = live_bytes() - before;
        assert!((real..3 * real).contains(&cache.stats().bytes), "{real} bytes in {cache:?}");
    };
    assert!(cache.stats().bytes < 3 << 10);
    for shape in 0..entries {
        let weak = anchors_of(shape).map(|index| &programs[index]);
        cache.get_or_insert_with(weak, &[shape; KEY_WORDS], || ()).unwrap();
        check();
    }
    for program in &programs {
        cache.evict(program);
        check();
    }
}
