//! The gauge against code whose behaviour is known: each kind of leak, and each false alarm.

use std::collections::VecDeque;
use std::hint::black_box;
use std::{mem, panic, thread};

use plimsoll_gauge::{Gauge, Mapping, Report, assert_quiet, assert_returned, measure, review};

plimsoll_gauge::heap_tests![
    eight_bytes_in_a_hundred_cycles_are_caught,
    a_doubling_vector_is_caught_under_a_generous_bound,
    a_cache_that_fills_late_is_not_accused,
    a_plateau_must_keep_its_bound,
    a_leak_in_the_set_up_is_not_returned,
    a_rare_allocation_is_not_quiet,
    a_reused_buffer_is_flat_and_quiet,
    three_equal_cycles_show_a_lost_byte_and_a_doubling_vector,
    sections_are_measured_exactly,
    sections_see_other_threads,
    a_leaked_mapping_is_caught_at_its_full_size,
];

#[track_caller]
fn assert_blames(report: &Report, cause: &str, line: u32) {
    let failure = report.failure().expect("a failure");
    assert!(failure.contains(cause), "{failure}");
    let first_site = failure.lines().nth(2).unwrap_or_default();
    assert!(first_site.contains(&format!("tests/heap.rs:{line}")), "{failure}");
    let (_, viewer_file) = failure.rsplit_once(": ").unwrap();
    assert!(std::fs::read_to_string(viewer_file).unwrap().contains("dhatFileVersion"));
}

fn eight_bytes_in_a_hundred_cycles_are_caught() {
    let line = line!() + 4;
    let cycle = |steady: &mut Vec<u8>, cycle: usize| {
        *steady = vec![0; 4096];
        if cycle % 100 == 99 {
            mem::forget(black_box(Box::new(0_u64)));
        }
    };
    let report = Gauge::new("slow leak").run(Vec::new, cycle);
    assert_blames(&report, "growing by 0.08 bytes a cycle", line);
    review!(report.assert_leaks());
}

fn a_doubling_vector_is_caught_under_a_generous_bound() {
    let gauge = Gauge::new("doubling vector").plateau_under(1 << 30);
    let (line, push) = (line!(), |log: &mut Vec<usize>, cycle| log.push(cycle));
    let report = gauge.run(Vec::new, push);
    assert_blames(&report, "growing", line);
    review!(report.assert_leaks());
}

fn keep_900(cache: &mut VecDeque<Vec<u8>>, _: usize) {
    cache.truncate(899);
    cache.push_front(vec![0; 100]);
}

fn a_cache_that_fills_late_is_not_accused() {
    let gauge = Gauge::new("filling cache").plateau_under(128 << 10);
    review!(gauge.run(VecDeque::new, keep_900).assert_bounded());
}

fn a_plateau_must_keep_its_bound() {
    let (line, set_up) = (line!(), || vec![1_u8; 2000]);
    let report = Gauge::new("too high").plateau_under(1999).run(set_up, |_, _| {});
    assert_blames(&report, "2000 bytes live, over a bound of 1999", line);
}

fn a_leak_in_the_set_up_is_not_returned() {
    let (line, set_up) = (line!(), || mem::forget(black_box(vec![1_u8; 24])));
    let report = Gauge::new("lost at the start").run(set_up, |(), _| {});
    assert_blames(&report, "24 bytes were not returned", line);
}

fn a_rare_allocation_is_not_quiet() {
    let line = line!() + 3;
    let cycle = |(): &mut (), cycle: usize| {
        if cycle.is_multiple_of(63) {
            black_box(Box::new(cycle));
        }
    };
    assert_blames(&Gauge::new("noisy").quiet().run(|| (), cycle), "14 allocations", line);
}

fn a_reused_buffer_is_flat_and_quiet() {
    let report = Gauge::new("reused buffer").quiet().run(Vec::new, |buffer, cycle| {
        buffer.clear();
        buffer.push(cycle);
    });
    review!(report.assert_bounded());
}

fn three_equal_cycles_show_a_lost_byte_and_a_doubling_vector() {
    let gauge = || Gauge::new("equal cycles").deterministic();
    let (line, lose) = (line!(), |_: &mut (), _| mem::forget(black_box(Box::new(0_u8))));
    assert_blames(&gauge().run(|| (), lose), "growing by 1.00 bytes a cycle", line);
    for pushes in [2, 5, 33] {
        let push = |log: &mut Vec<usize>, _| (0..pushes).for_each(|entry| log.push(entry));
        assert!(gauge().run(Vec::new, push).failure().is_some(), "{pushes} pushes a cycle");
    }
    gauge().run(|| (), |(), _| drop(black_box(vec![0_u8; 100]))).assert_bounded();
}

fn sections_are_measured_exactly() {
    let (_kept, usage) = measure(|| {
        drop(black_box(vec![0_u8; 1000]));
        black_box(vec![0_u8; 10])
    });
    assert_eq!((usage.allocations, usage.peak_bytes, usage.retained_bytes), (2, 1000, 10));
    assert_returned(|| drop(black_box(vec![1_u8; 8])));
    assert!(panics(|| assert_returned(|| mem::forget(black_box(vec![1_u8; 8])))));
}

fn sections_see_other_threads() {
    let barrier = std::sync::Barrier::new(2);
    let meet = || _ = barrier.wait();
    thread::scope(|scope| {
        scope.spawn(|| {
            for allocate in [false, true] {
                meet();
                meet();
                black_box(allocate.then(|| Box::new(0)));
                meet();
            }
        });
        meet();
        assert_quiet(|| (meet(), meet()));
        meet();
        assert!(panics(|| _ = assert_quiet(|| (meet(), meet()))));
    });
}

fn panics(section: impl FnOnce()) -> bool {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(section));
    panic::set_hook(hook);
    outcome.is_err()
}

fn a_leaked_mapping_is_caught_at_its_full_size() {
    let line = line!() + 1;
    let cycle = |(): &mut (), _| mem::forget(Mapping::new(4096));
    let failure = Gauge::new("mapping").run(|| (), cycle).failure().expect("a failure");
    assert!(failure.contains("growing by 4096.00 bytes a cycle"), "{failure}");
    assert!(failure.contains(&format!("tests/heap.rs:{line}")), "{failure}");

    let ((), usage) = measure(|| drop(Mapping::new(4096)));
    assert_eq!((usage.allocations, usage.peak_bytes, usage.retained_bytes), (1, 4096, 0));
}
