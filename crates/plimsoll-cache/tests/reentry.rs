//! Computations, keys and values that fail, block or call back into the cache.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier, LazyLock};
use std::{error, fmt, thread};

use plimsoll_cache::{Anchor, Cache, Cycle, Error, Key};

type Numbers = Cache<u32, u32>;

fn panics<T>(call: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(call)).is_err()
}

#[test]
fn one_failure_and_five_good_calls_run_twice() {
    let cache = Numbers::builder().build();
    assert_eq!(cache.try_get_or_insert_with((), &0, || Err("no")), Err(Error::Failed("no")));
    (1..=5).for_each(|call| assert_eq!(cache.get_or_insert_with((), &0, || call), Ok(1)));
    assert_eq!((cache.stats().misses, cache.stats().hits), (2, 4));
}

#[test]
fn an_error_speaks_for_what_it_wraps() {
    #[derive(Debug)]
    struct Caused(Cycle);

    impl fmt::Display for Caused {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("caused")
        }
    }

    impl error::Error for Caused {
        fn source(&self) -> Option<&(dyn error::Error + 'static)> {
            Some(&self.0)
        }
    }

    let failed = Error::Failed(Caused(Cycle::SameThread));
    assert_eq!(failed.to_string(), "caused");
    assert!(error::Error::source(&failed).unwrap().to_string().contains("that same value"));
    assert!(Error::<Caused>::from(Cycle::AcrossThreads).to_string().contains("for each other"));
}

#[test]
fn a_computation_may_ask_for_other_keys_but_not_its_own() {
    fn fibonacci(cache: &Numbers, n: u32) -> u32 {
        let compute = || if n < 2 { n } else { fibonacci(cache, n - 1) + fibonacci(cache, n - 2) };
        cache.get_or_insert_with((), &n, compute).unwrap()
    }
    let cache = Numbers::builder().max_entries(3).build();
    assert_eq!(fibonacci(&cache, 40), 102_334_155);
    let own = cache.try_get_or_insert_with((), &99, || cache.get_or_insert_with((), &99, || 0));
    assert_eq!(own, Err(Error::Failed(Cycle::SameThread)));
}

#[test]
fn a_value_evicted_while_it_is_computed_is_not_kept() {
    let (cache, program) = (Numbers::builder().build(), Anchor::new());
    assert_eq!(cache.get_or_insert_with(&program, &0, || cache.evict(&program) as u32), Ok(0));
    let clear = || {
        cache.clear();
        1
    };
    assert_eq!(cache.get_or_insert_with(&program, &1, clear), Ok(1));
    assert_eq!((cache.stats().entries, cache.stats().evictions.requested), (0, 2));
}

#[test]
fn four_threads_share_one_computation_after_a_panic() {
    let (cache, runs, start) = (Numbers::builder().build(), AtomicUsize::new(0), Barrier::new(4));
    let ask = || {
        start.wait();
        cache.get_or_insert_with((), &0, || {
            thread::sleep(std::time::Duration::from_millis(20));
            assert!(runs.fetch_add(1, SeqCst) > 0, "the first run panics");
            7
        })
    };
    let results = thread::scope(|scope| [(); 4].map(|()| scope.spawn(ask)).map(|t| t.join().ok()));
    assert_eq!(results.iter().filter(|&&result| result == Some(Ok(7))).count(), 3);
    assert_eq!((runs.into_inner(), cache.stats().hits), (2, 2));
}

#[test]
fn a_ring_of_threads_through_three_caches_is_one_error() {
    let (caches, all_computing) = ([(); 3].map(|()| Numbers::builder().build()), Barrier::new(3));
    let ask = |own: usize| {
        caches[own].try_get_or_insert_with((), &0, || {
            all_computing.wait();
            caches[(own + 1) % 3].get_or_insert_with((), &0, || 1)
        })
    };
    let results = thread::scope(|scope| {
        [0, 1, 2].map(|own| scope.spawn(move || ask(own))).map(|thread| thread.join().unwrap())
    });
    let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
    assert_eq!(errors, [Error::Failed(Cycle::AcrossThreads)]);
}

/// Keys that all have one hash, and that run a hook when they are hashed or compared.
#[derive(Clone, Debug)]
struct Hooked {
    id: u32,
    on_hash: fn(),
    on_eq: fn(),
}

fn plain(id: u32) -> Hooked {
    Hooked { id, on_hash: || {}, on_eq: || {} }
}

impl Hash for Hooked {
    fn hash<H: Hasher>(&self, _: &mut H) {
        (self.on_hash)();
    }
}

impl PartialEq for Hooked {
    fn eq(&self, other: &Self) -> bool {
        (other.on_eq)();
        self.id == other.id
    }
}

impl Eq for Hooked {}

#[test]
fn a_key_with_the_same_hash_is_no_hit() {
    let cache = Cache::<Hooked, u32>::builder().build();
    for id in [1, 2, 3, 3, 2, 1] {
        assert_eq!(cache.get_or_insert_with((), &plain(id), || id), Ok(id));
    }
    assert_eq!((cache.stats().misses, cache.stats().hits), (3, 3));
}

#[test]
fn hash_and_equality_may_panic_or_use_the_cache() {
    static CACHE: LazyLock<Cache<Hooked, u32>> = LazyLock::new(|| Cache::builder().build());
    let ask = |key: Hooked| CACHE.get_or_insert_with((), &key, || key.id).unwrap();
    assert_eq!(ask(plain(1)), 1);
    assert!(panics(|| ask(Hooked { on_hash: || panic!("in hash"), ..plain(2) })));
    assert!(panics(|| ask(Hooked { on_eq: || panic!("in eq"), ..plain(2) })));
    assert_eq!(
        ask(Hooked { on_eq: || _ = CACHE.get_or_insert_with((), &plain(3), || 3), ..plain(2) }),
        2
    );
    assert_eq!(CACHE.stats().entries, 3);
    assert_eq!(ask(Hooked { on_eq: || CACHE.clear(), ..plain(4) }), 4);
    assert_eq!(CACHE.keys(), [plain(4)]);
}

#[test]
fn a_weigher_that_panics_leaves_the_key_free() {
    let cache = Numbers::builder().weigher(|_, &value| 100 / value as usize).build();
    assert!(panics(|| cache.get_or_insert_with((), &0, || 0)));
    assert_eq!(cache.get_or_insert_with((), &0, || 5), Ok(5));
}

#[test]
fn ten_threads_with_colliding_hashes_keep_the_counts_right() {
    let (cache, program) = (Cache::<Hooked, u32>::builder().max_entries(50).build(), Anchor::new());
    let empty_bytes = cache.stats().bytes;
    let work = |mut random: u32| {
        for _ in 0..1000 {
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let key = Hooked { on_eq: thread::yield_now, ..plain((random >> 8) % 80) };
            match (random >> 24) % 20 {
                0 => assert!(cache.stats().entries <= 50),
                1 => cache.clear(),
                _ => assert_eq!(cache.get_or_insert_with(&program, &key, || key.id), Ok(key.id)),
            }
        }
    };
    thread::scope(|scope| (0..10).for_each(|seed| _ = scope.spawn(move || work(seed))));
    drop(program);
    let (stats, gone) = (cache.stats(), cache.stats().evictions);
    assert_eq!((stats.entries, stats.bytes), (0, empty_bytes));
    assert_eq!(stats.misses, gone.key_died + gone.entry_limit + gone.requested);
}

struct OnDrop(Box<dyn Fn() + Send + Sync>);

impl Drop for OnDrop {
    fn drop(&mut self) {
        self.0();
    }
}

type Hooks = Cache<u32, Arc<OnDrop>>;

fn on_drop(hook: impl Fn() + Send + Sync + 'static) -> impl FnOnce() -> Arc<OnDrop> {
    || Arc::new(OnDrop(Box::new(hook)))
}

#[test]
fn a_victim_may_ask_for_the_entry_that_displaced_it() {
    static CACHE: LazyLock<Hooks> = LazyLock::new(|| Cache::builder().max_entries(1).build());
    let ask_for_next = || _ = CACHE.get_or_insert_with((), &1, || unreachable!()).unwrap();
    CACHE.get_or_insert_with((), &0, on_drop(ask_for_next)).unwrap();
    CACHE.get_or_insert_with((), &1, on_drop(|| {})).unwrap();
    assert_eq!(CACHE.stats().hits, 1);
}

/// Fills `cache` with entries whose values each own the next one's key, and returns the first key.
fn chain(cache: &Hooks, length: u32, token: &Arc<()>, panic_at: Option<u32>) -> Key<()> {
    (0..length).rev().fold(Key::new(()), |next, link| {
        let (key, owned) = (Key::new(()), (next, token.clone()));
        let hook = move || assert!(Some(link) != panic_at, "{owned:?}");
        cache.get_or_insert_with(&key, &0, on_drop(hook)).unwrap();
        key
    })
}

#[test]
fn a_long_chain_of_deaths_needs_little_stack() {
    let (cache, token) = (Hooks::builder().build(), Arc::new(()));
    let first = chain(&cache, 50_000, &token, None);
    thread::Builder::new().stack_size(128 << 10).spawn(|| drop(first)).unwrap().join().unwrap();
    assert_eq!((cache.stats().evictions.key_died, Arc::strong_count(&token)), (50_000, 1));
}

#[test]
fn a_chain_is_dropped_to_its_end_though_a_link_panics() {
    let (cache, token) = (Hooks::builder().build(), Arc::new(()));
    for link in [0, 5, 15, 16, 17, 60] {
        let first = chain(&cache, 100, &token, Some(link));
        assert!(panics(|| drop(first)));
        assert_eq!((cache.stats().entries, Arc::strong_count(&token)), (0, 1));
    }
}

#[test]
fn a_key_may_die_as_its_thread_ends() {
    thread_local!(static KEY: RefCell<Option<Key<()>>> = const { RefCell::new(None) });
    let (cache, token) = (Hooks::builder().build(), Arc::new(()));
    let first = chain(&cache, 100, &token, None);
    thread::spawn(|| KEY.set(Some(first))).join().unwrap();
    assert_eq!(Arc::strong_count(&token), 1);
}
