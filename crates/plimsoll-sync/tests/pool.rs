//! The pool, on real threads.
#![cfg(not(plimsoll_loom))]

use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Barrier, LazyLock, Mutex};
use std::thread;

use plimsoll_sync::{Pool, Subnormals, Team};

fn check_job(team: &Team<'_>, threads: usize, tasks: usize) {
    let runs: Vec<_> = (0..tasks).map(|_| AtomicUsize::new(0)).collect();
    let scratch: Vec<_> = (0..threads).map(|_| Mutex::new(())).collect();
    team.run(tasks, &|worker, task| {
        let _mine = scratch[worker].try_lock().expect("two tasks at once have one worker's number");
        runs[task].fetch_add(1, Relaxed);
    });
    assert!(runs.iter().all(|runs| runs.load(Relaxed) == 1), "{runs:?}");
}

#[test]
fn each_task_runs_once_at_any_size() {
    for threads in [1, 2, 5] {
        let pool = Pool::new(threads).unwrap();
        assert_eq!(pool.threads(), threads);
        let team = pool.team();
        [0, 1, 2, 3, 64, 1000].into_iter().for_each(|tasks| check_job(&team, threads, tasks));
    }
    check_job(&Team::alone(), 1, 10);
}

#[test]
fn callers_that_share_a_pool_all_finish() {
    let pool = Pool::new(3).unwrap();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..200).for_each(|tasks| check_job(&pool.team(), 3, tasks)));
        }
    });
}

#[test]
fn a_panic_on_any_worker_reaches_the_caller_and_spares_the_pool() {
    let (pool, all_at_work) = (Pool::new(3).unwrap(), Barrier::new(3));
    for culprit in 0..3 {
        let work = |worker: usize, _| {
            all_at_work.wait();
            assert_ne!(worker, culprit, "the culprit");
        };
        let panic = catch_unwind(AssertUnwindSafe(|| pool.team().run(3, &work))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("the culprit"));
    }
    check_job(&pool.team(), 3, 100);
}

#[test]
fn a_payload_that_panics_when_it_is_dropped_leaves_no_worker_in_the_job() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }

    let (pool, all_at_work) = (Pool::new(3).unwrap(), Barrier::new(3));
    let work = |_, _| {
        all_at_work.wait();
        std::panic::panic_any(Bomb);
    };
    let panic = catch_unwind(AssertUnwindSafe(|| pool.team().run(3, &work))).unwrap_err();
    assert!(panic.is::<Bomb>());
    std::mem::forget(panic);
    check_job(&pool.team(), 3, 100);
}

#[test]
fn a_task_that_reaches_its_own_team_works_alone() {
    static POOL: LazyLock<Pool> = LazyLock::new(|| Pool::new(2).unwrap());
    thread_local! {
        static TEAM: Team<'static> = POOL.team();
    }

    let both_at_work = Barrier::new(2);
    let work = |_, _| {
        both_at_work.wait();
        let here = thread::current().id();
        TEAM.with(|team| team.run(1000, &|_, _| assert_eq!(thread::current().id(), here)));
    };
    TEAM.with(|team| {
        team.run(2, &work);
        check_job(team, 2, 100);
    });
}

#[test]
fn every_worker_has_the_floating_point_mode_of_the_caller() {
    let (pool, all_at_work) = (Pool::new(3).unwrap(), Barrier::new(3));
    for subnormals in [Subnormals::Flush, Subnormals::Keep, Subnormals::Flush] {
        let work = |_, _| {
            all_at_work.wait();
            let doubled = black_box(1e-40_f32) * black_box(2.0);
            assert_eq!(doubled.to_bits() == 0, subnormals == Subnormals::Flush);
        };
        subnormals.during(|| pool.team().run(3, &work));
    }
}
